//! Likely causes of a wrong answer. A hint is given only when it is true of the whole output.

use super::numbers_only::numbers_in;
use super::{Comparison, Spacing, Tolerance, tokens};

/// Longer texts get no hint: finding one needs both in memory.
pub const SIZE_LIMIT: u64 = 8 << 20;
/// This much of a debug print is kept as an example.
const EXAMPLE_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    LetterCase,
    Spacing,
    JoinedOrSplit,
    /// Numbers have overflowed. The first wrong one comes along, as it should be.
    Wrapped {
        expected: Vec<u8>,
        bits: u32,
    },
    /// The output would pass at a tolerance of 10 to the minus this.
    Tolerance(i32),
    DebugPrints {
        example: Vec<u8>,
    },
    /// The output ends too soon. The lengths are counted in tokens.
    StopsEarly {
        printed: usize,
        expected: usize,
    },
    GoesOn {
        extra: usize,
    },
    /// Under `compare = "numbers"`, the output has too many numbers or too few.
    NumberCount {
        printed: usize,
        expected: usize,
    },
    LinesReordered,
    TokensReordered,
}

/// Explains why `comparison` rejects `actual`, if one known kind of mistake accounts for all of it.
pub fn explain(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Hint> {
    if comparison.goes_by_numbers(expected) {
        return explain_numbers(comparison, expected, actual);
    }
    let texts = Texts { comparison, expected, actual };
    let finders = [
        Texts::letter_case,
        Texts::spacing,
        Texts::wrapped_integers,
        Texts::tolerance,
        Texts::debug_prints,
        Texts::length,
        Texts::order,
    ];
    finders.iter().find_map(|finder| finder(&texts))
}

fn explain_numbers(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> Option<Hint> {
    let numbers = filled_lines(actual).flat_map(|line| numbers_in(line).map(|place| &line[place]));
    let numbers: Vec<_> = numbers.collect();
    let wanted = tokens(expected).count();
    if numbers.len() != wanted {
        return Some(Hint::NumberCount { printed: numbers.len(), expected: wanted });
    }
    let texts = Texts { comparison, expected, actual: &numbers.join(&b' ') };
    texts.wrapped_integers().or_else(|| texts.tolerance())
}

struct Texts<'a> {
    comparison: &'a Comparison,
    expected: &'a [u8],
    actual: &'a [u8],
}

fn filled_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii).filter(|line| !line.is_empty())
}

fn parse<T: std::str::FromStr>(token: &[u8]) -> Option<T> {
    std::str::from_utf8(token).ok()?.parse().ok()
}

/// Whether a line has a label, as `x = 3`, `dp: [1, 2]` and `DEBUG here` have.
fn looks_like_debug_print(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line).to_lowercase();
    let has_word = |word| line.split(|c: char| !c.is_alphabetic()).any(|found| found == word);
    line.contains(char::is_alphabetic) && line.contains(['=', ':'])
        || line.starts_with('[') && line.contains(',')
        || ["debug", "dbg", "here", "trace"].into_iter().any(has_word)
}

impl Texts<'_> {
    fn passes(&self, relaxed: Comparison) -> bool {
        relaxed != *self.comparison && relaxed.accepts(self.expected, self.actual)
    }

    fn letter_case(&self) -> Option<Hint> {
        self.passes(Comparison { ignore_case: true, ..*self.comparison }).then_some(Hint::LetterCase)
    }

    fn spacing(&self) -> Option<Hint> {
        if self.passes(Comparison { spacing: Spacing::Tokens, ..*self.comparison }) {
            return Some(Hint::Spacing);
        }
        // `1 23` and `12 3` are different answers; `123` and `1 2 3` are one answer spaced two ways.
        let (expected, actual) = (tokens(self.expected), tokens(self.actual));
        let per_line =
            |text| filled_lines(text).map(|line| tokens(line).flatten().copied().collect::<Vec<_>>());
        let is_respaced = expected.clone().flatten().eq(actual.clone().flatten())
            && expected.count() != actual.count()
            && per_line(self.expected).eq(per_line(self.actual));
        is_respaced.then_some(Hint::JoinedOrSplit)
    }

    fn wrapped_integers(&self) -> Option<Hint> {
        let (expected, actual) = (tokens(self.expected), tokens(self.actual));
        let pairs = expected.clone().zip(actual.clone());
        let wrong = pairs.filter(|(expected, actual)| !self.comparison.same_token(expected, actual));
        let wraps = |bits: u32, (expected, actual): (&[u8], &[u8])| {
            let (Some(expected), Some(actual)) = (parse::<i128>(expected), parse::<i128>(actual)) else {
                return false;
            };
            let fits = |number| (-(1 << (bits - 1))..1 << bits).contains(&number);
            let fits_signed = (-(1 << (bits - 1))..1 << (bits - 1)).contains(&expected);
            expected != actual
                && fits(actual)
                && !fits_signed
                && expected.wrapping_sub(actual) % (1 << bits) == 0
        };
        let (first, _) = wrong.clone().next()?;
        let bits = [64, 32].into_iter().find(|&bits| wrong.clone().all(|pair| wraps(bits, pair)))?;
        (expected.count() == actual.count()).then(|| Hint::Wrapped { expected: first.into(), bits })
    }

    fn tolerance(&self) -> Option<Hint> {
        let within = |exponent: i32| {
            self.passes(Comparison {
                tolerance: Some(Tolerance::new(10f64.powi(-exponent))),
                ..*self.comparison
            })
        };
        // Some token must be a fraction: no tolerance is the cure for `007` in place of `7`.
        let has_fraction = || self.expected.contains(&b'.') || self.actual.contains(&b'.');
        let exponent = (2..=12).take_while(|&exponent| within(exponent)).last()?;
        has_fraction().then_some(Hint::Tolerance(exponent))
    }

    fn debug_prints(&self) -> Option<Hint> {
        let mut expected = filled_lines(self.expected).peekable();
        let mut first_extra = None;
        for line in filled_lines(self.actual) {
            if expected.next_if(|&next| next == line || self.comparison.accepts(next, line)).is_some() {
                continue;
            }
            if !looks_like_debug_print(line) {
                return None;
            }
            first_extra.get_or_insert(line);
        }

        let extra = first_extra?;
        // Where the answer itself has such labels, one more line is just one more line.
        if expected.next().is_some() || filled_lines(self.expected).any(looks_like_debug_print) {
            return None;
        }
        Some(Hint::DebugPrints { example: extra[..extra.len().min(EXAMPLE_BYTES)].into() })
    }

    fn length(&self) -> Option<Hint> {
        let (expected, actual) = (tokens(self.expected), tokens(self.actual));
        if !expected.clone().zip(actual.clone()).all(|(e, a)| self.comparison.same_token(e, a)) {
            return None;
        }
        let (wanted, printed) = (expected.count(), actual.count());
        match printed.cmp(&wanted) {
            std::cmp::Ordering::Equal => None,
            std::cmp::Ordering::Less => Some(Hint::StopsEarly { printed, expected: wanted }),
            std::cmp::Ordering::Greater => Some(Hint::GoesOn { extra: printed - wanted }),
        }
    }

    fn order(&self) -> Option<Hint> {
        fn reordered<'a>(
            left: impl Iterator<Item = &'a [u8]>,
            right: impl Iterator<Item = &'a [u8]>,
        ) -> bool {
            let (mut left, mut right): (Vec<_>, Vec<_>) = (left.collect(), right.collect());
            let moved = left != right;
            left.sort_unstable();
            right.sort_unstable();
            moved && left == right
        }
        // Most wrong outputs fail this cheap test, and are spared the sorting.
        let weight = |text| tokens(text).flatten().map(|&byte| u64::from(byte).pow(2)).sum::<u64>();
        if weight(self.expected) != weight(self.actual) {
            None
        } else if reordered(filled_lines(self.expected), filled_lines(self.actual)) {
            Some(Hint::LinesReordered)
        } else if reordered(tokens(self.expected), tokens(self.actual)) {
            Some(Hint::TokensReordered)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(spacing: Spacing, phrase: &str, given: &[(&str, &str)], withheld: &[(&str, &str)]) {
        let comparison = Comparison { spacing, ..Comparison::default() };
        for (pairs, wanted) in [(given, true), (withheld, false)] {
            for (expected, actual) in pairs {
                assert!(!comparison.accepts(expected.as_bytes(), actual.as_bytes()));
                let hint = explain(&comparison, expected.as_bytes(), actual.as_bytes());
                let hint = hint.map(|hint| hint.to_string()).unwrap_or_default();
                assert_eq!(hint.contains(phrase), wanted, "{expected:?} and {actual:?} gave {hint:?}");
            }
        }
    }

    #[test]
    fn letter_case() {
        check(Spacing::Tokens, "letter case", &[("YES\nNO", "Yes\nNo")], &[("YES\nNO", "Yes\nYes")]);
    }

    #[test]
    fn spacing() {
        check(
            Spacing::Lines,
            "spacing",
            &[("4 5", "4\n5"), ("1 2 3", "123")],
            &[("4 5", "4\n6"), ("1 23", "12 3")],
        );
    }

    #[test]
    fn order() {
        check(
            Spacing::Tokens,
            "lines in another order",
            &[("1 2\n3 4", "3 4\n1 2")],
            &[("1 2\n3 4", "1 3\n2 4")],
        );
        check(
            Spacing::Tokens,
            "tokens in another order",
            &[("1 2 3", "3 1 2")],
            &[("1 1 2", "1 2 2"), ("12", "21")],
        );
    }

    #[test]
    fn length() {
        check(
            Spacing::Tokens,
            "stops early",
            &[("1 2 3", "1 2"), ("1", "")],
            &[("1 2 3", "1 3"), ("123", "12")],
        );
        check(Spacing::Tokens, "goes on", &[("1 2", "1 2 3")], &[("1 2", "1 3 3"), ("12", "123")]);
    }

    #[test]
    fn tolerance() {
        let withheld = [("0.5", "0.6"), ("1000000007", "1000000008"), ("0.5 a", "0.50001 b"), ("7", "007")];
        check(Spacing::Tokens, "tolerance", &[("0.333333", "0.3333")], &withheld);
        check(Spacing::Tokens, "tolerance 1e-4", &[("0.333333", "0.3333")], &[("0.333333", "0.333")]);
    }

    #[test]
    fn wrapped_integers() {
        let given = [("4000000000", "-294967296"), ("1 5000000000", "1 705032704")];
        let withheld = [("4000000000", "-294967295"), ("5000000000 1", "705032704 2"), ("1", "4294967297")];
        check(Spacing::Tokens, "32 bits", &given, &withheld);
        check(Spacing::Tokens, "64 bits", &[("18446744073709551617", "1")], &given);
    }

    #[test]
    fn debug_prints() {
        let withheld = [("3\n4", "3\n7\n4"), ("3", "n = 2\n4"), ("Case 1: 3", "Case 1: 3\nCase 2: 4")];
        check(
            Spacing::Tokens,
            "debug",
            &[("3\n4", "n = 2\n3\ndp: [1]\n4"), ("3", "3\nDEBUG done")],
            &withheld,
        );
    }
}
