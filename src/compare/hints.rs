//! Likely causes of a wrong answer. A hint is given only when it is true of the whole output.

use std::collections::{HashMap, HashSet};

use super::numbers_only::numbers_in;
use super::{Comparison, Spacing, Tolerance, tokens};

/// Longer texts get no hint: finding one needs both in memory.
pub const SIZE_LIMIT: u64 = 8 << 20;
/// This much of a debug print is kept as an example.
const EXAMPLE_BYTES: usize = 200;
/// One wrong number is enough to recognise these moduli.
const USUAL_MODULI: [i128; 3] = [1_000_000_007, 998_244_353, 1_000_000_009];
/// Problems seldom allow a larger error than 10 to the minus this.
const USUAL_TOLERANCE: i32 = 6;
/// Fewer wrong numbers are too often off by one by chance.
const LEAST_OFF_BY_ONE: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    LetterCase {
        /// The expected output itself spells a word in several ways, so the case cannot matter.
        is_free: bool,
    },
    Spacing,
    JoinedOrSplit,
    /// The output has the brackets, commas and quotes with which a language prints a whole list.
    PrintedAsList,
    /// The expected output has only these two words, and the output has each in the other's place.
    Swapped(Vec<u8>, Vec<u8>),
    /// Numbers have overflowed. The first wrong one comes along, as it should be.
    Wrapped {
        expected: Vec<u8>,
        bits: u32,
    },
    /// The wrong numbers leave the right remainder, but lie below zero or else above the modulus.
    Unreduced {
        modulus: i128,
        is_negative: bool,
    },
    /// Each wrong number is too large by one, or each is too small by one.
    OffByOne {
        is_too_large: bool,
    },
    /// Integers are expected, and the output has them with a point or an exponent, as in the example.
    IntegerAsFloat {
        example: Vec<u8>,
    },
    /// The wrong numbers are the expected ones, rounded to fewer digits.
    FewerDigits,
    /// No tolerance is set, and the output would pass at a usual one, of 10 to the minus this.
    Tolerance(i32),
    /// The error is below 10 to the minus this, which is more than the problem allows or than problems usually do.
    Close(i32),
    /// The output is as close as that, and the source has this name of a 32-bit float.
    SinglePrecision(i32, &'static str),
    DebugPrints {
        example: Vec<u8>,
    },
    /// The output ends too soon. The lengths are counted in tokens.
    StopsEarly {
        printed: usize,
        expected: usize,
    },
    /// The output is the expected one without its first line.
    LacksFirstLine,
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
        Texts::list,
        Texts::swapped_words,
        Texts::wrapped_integers,
        Texts::remainders,
        Texts::precision,
        Texts::debug_prints,
        Texts::length,
        Texts::first_line,
        Texts::order,
        Texts::off_by_one,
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
    texts.wrapped_integers().or_else(|| texts.remainders()).or_else(|| texts.precision())
}

/// Whether the output could be another solution of a problem that asks for any one. It then has the lines and the tokens
/// of the expected output by their count, and differs in a line that lists several things.
pub fn may_be_another_construction(expected: &[u8], actual: &[u8]) -> bool {
    let shape = |text| filled_lines(text).map(|line| tokens(line).count());
    let mut lines = filled_lines(expected).zip(filled_lines(actual));
    // One wrong token is far more often a slip.
    let differences = tokens(expected).zip(tokens(actual)).filter(|(e, a)| e != a);
    shape(expected).eq(shape(actual))
        && differences.count() > 1
        && lines.find(|(e, a)| !tokens(e).eq(tokens(a))).is_some_and(|(line, _)| tokens(line).count() > 1)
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

fn is_integer(token: &[u8]) -> bool {
    let digits = token.strip_prefix(b"-").unwrap_or(token);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}

/// A number as it was printed.
struct Printed {
    value: f64,
    /// The power of ten that its last digit stands for.
    last_place: i32,
}

impl Printed {
    fn parse(token: &[u8]) -> Option<Self> {
        let text = std::str::from_utf8(token).ok()?;
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let decimals = i32::try_from(digits.split_once('.').map_or(0, |(_, rest)| rest.len())).ok()?;
        Some(Self {
            value: text.parse().ok().filter(|value: &f64| value.is_finite())?,
            last_place: exponent.parse::<i32>().ok()?.checked_sub(decimals)?,
        })
    }

    /// Whether this is `exact`, as far as its digits go. A little is added for the rounding to binary.
    fn rounds(&self, exact: &Self) -> bool {
        let error = 10f64.powi(self.last_place) / 2.0 + exact.value.abs() * 1e-15;
        (self.value - exact.value).abs() <= error
    }
}

/// Whether a line has a label, as `x = 3`, `dp: [1, 2]` and `DEBUG here` have.
fn looks_like_debug_print(line: &[u8]) -> bool {
    let line = String::from_utf8_lossy(line).to_lowercase();
    let has_word = |word| line.split(|c: char| !c.is_alphabetic()).any(|found| found == word);
    line.contains(char::is_alphabetic) && line.contains(['=', ':'])
        || line.starts_with('[') && line.contains(',')
        || ["debug", "dbg", "here", "trace"].into_iter().any(has_word)
}

impl<'a> Texts<'a> {
    /// Each expected token that the output has wrong, with the output's. There is at least one, and the texts have
    /// equally many tokens.
    fn wrong_tokens(&self) -> Option<impl Iterator<Item = (&'a [u8], &'a [u8])> + Clone + use<'a>> {
        let (comparison, expected, actual) = (self.comparison, tokens(self.expected), tokens(self.actual));
        let are_as_many = expected.clone().count() == actual.clone().count();
        let wrong =
            expected.zip(actual).filter(|(expected, actual)| !comparison.same_token(expected, actual));
        (are_as_many && wrong.clone().next().is_some()).then_some(wrong)
    }

    /// The same, if all of those tokens are integers.
    fn wrong_integers(&self) -> Option<Vec<(i128, i128)>> {
        self.wrong_tokens()?.map(|(expected, actual)| Some((parse(expected)?, parse(actual)?))).collect()
    }

    fn passes(&self, relaxed: Comparison) -> bool {
        relaxed != *self.comparison && relaxed.accepts(self.expected, self.actual)
    }

    fn letter_case(&self) -> Option<Hint> {
        self.passes(Comparison { ignore_case: true, ..*self.comparison }).then(|| {
            let mut spellings = HashMap::new();
            // Single letters in both cases are data, and no word in two spellings.
            let mut words = tokens(self.expected).filter(|word| word.len() > 1);
            let is_free =
                words.any(|word| *spellings.entry(word.to_ascii_lowercase()).or_insert(word) != word);
            Hint::LetterCase { is_free }
        })
    }

    fn spacing(&self) -> Option<Hint> {
        if self.passes(Comparison { spacing: Spacing::Tokens, ..*self.comparison }) {
            return Some(Hint::Spacing);
        }
        // `1 23` and `12 3` are different answers; `123` and `1 2 3` are one answer spaced two ways.
        let (expected, actual) = (tokens(self.expected), tokens(self.actual));
        let per_line =
            |text| filled_lines(text).map(|line| tokens(line).flatten().copied().collect::<Vec<_>>());
        let (expected_count, actual_count) = (expected.clone().count(), actual.clone().count());
        let lacks_all_breaks = actual_count == 1 && expected_count > 2;
        let is_respaced = expected.flatten().eq(actual.flatten())
            && expected_count != actual_count
            && (lacks_all_breaks || per_line(self.expected).eq(per_line(self.actual)));
        is_respaced.then_some(Hint::JoinedOrSplit)
    }

    fn list(&self) -> Option<Hint> {
        let is_punctuation = |byte: &u8| b"[](){},'\"".contains(byte);
        let has_bracket = self.actual.iter().any(|byte| b"[({".contains(byte));
        if !has_bracket || self.expected.iter().any(is_punctuation) {
            return None;
        }
        let bare: Vec<_> =
            self.actual.iter().map(|byte| if is_punctuation(byte) { b' ' } else { *byte }).collect();
        let by_tokens = Comparison { spacing: Spacing::Tokens, ..*self.comparison };
        by_tokens.accepts(self.expected, &bare).then_some(Hint::PrintedAsList)
    }

    fn first_line(&self) -> Option<Hint> {
        let rest = filled_lines(self.expected).skip(1).flat_map(tokens);
        rest.eq(tokens(self.actual)).then_some(Hint::LacksFirstLine)
    }

    fn swapped_words(&self) -> Option<Hint> {
        let mut wrong = self.wrong_tokens()?;
        let (first, second) = wrong.clone().next()?;
        let is_word = |token: &[u8]| token.iter().all(u8::is_ascii_alphabetic);
        let is_swapped = is_word(first)
            && is_word(second)
            && wrong.clone().count() == tokens(self.expected).count()
            && wrong.clone().all(|pair| pair == (first, second) || pair == (second, first))
            && wrong.any(|pair| pair == (second, first));
        is_swapped.then(|| Hint::Swapped(first.into(), second.into()))
    }

    fn wrapped_integers(&self) -> Option<Hint> {
        let wrong = self.wrong_integers()?;
        let wraps = |bits: u32, &(expected, actual): &(i128, i128)| {
            let fits = |number| (-(1 << (bits - 1))..1 << bits).contains(&number);
            let fits_signed = (-(1 << (bits - 1))..1 << (bits - 1)).contains(&expected);
            expected != actual
                && fits(actual)
                && !fits_signed
                && expected.wrapping_sub(actual) % (1 << bits) == 0
        };
        let bits = [64, 32].into_iter().find(|&bits| wrong.iter().all(|pair| wraps(bits, pair)))?;
        Some(Hint::Wrapped { expected: self.wrong_tokens()?.next()?.0.into(), bits })
    }

    fn remainders(&self) -> Option<Hint> {
        let wrong = self.wrong_integers()?;
        let is_negative = wrong.iter().all(|&(_, actual)| actual < 0);
        // Any one negative number is the remainder by some modulus, so an unusual modulus needs a second.
        let &(expected, actual) = wrong.first()?;
        let has_second = is_negative && wrong.iter().any(|&(other, _)| other != expected);
        let inferred = expected.checked_sub(actual).filter(|&modulus| has_second && modulus > 2);
        let fits = |&modulus: &i128| {
            wrong
                .iter()
                .all(|&(expected, actual)| actual != expected && actual.rem_euclid(modulus) == expected)
        };
        let modulus = USUAL_MODULI.into_iter().chain(inferred).find(fits)?;
        Some(Hint::Unreduced { modulus, is_negative })
    }

    fn off_by_one(&self) -> Option<Hint> {
        let wrong = self.wrong_integers().filter(|wrong| wrong.len() >= LEAST_OFF_BY_ONE)?;
        let is_error = |&error: &i128| wrong.iter().all(|(e, a)| a.checked_sub(*e) == Some(error));
        [1, -1].into_iter().find(is_error).map(|error| Hint::OffByOne { is_too_large: error > 0 })
    }

    /// Faults of printing come first, since a tolerance would hide them.
    fn precision(&self) -> Option<Hint> {
        let wrong = self.wrong_tokens()?;
        let numbers = wrong.clone().map(|(e, a)| Some((Printed::parse(e)?, Printed::parse(a)?)));
        let numbers: Vec<_> = numbers.collect::<Option<_>>()?;
        // Nothing about precision explains `007` or `8` in place of `7`.
        if wrong.clone().any(|(expected, actual)| is_integer(expected) && is_integer(actual)) {
            return None;
        }

        let is_rounded = numbers.iter().all(|(expected, actual)| actual.rounds(expected));
        let expects_fraction =
            tokens(self.expected).any(|it| !is_integer(it) && Printed::parse(it).is_some());
        if !expects_fraction && self.comparison.tolerance.is_none() {
            let (_, example) = wrong.clone().next()?;
            return is_rounded.then(|| Hint::IntegerAsFloat { example: example.into() });
        }
        // An integer may be right for a fraction only by chance.
        let is_cut_short = |(expected, actual): &(Printed, Printed)| {
            actual.last_place > expected.last_place
                && (actual.last_place != 0
                    || (actual.value - expected.value).abs() <= expected.value.abs() * 1e-5)
        };
        if is_rounded && numbers.iter().all(is_cut_short) {
            return Some(Hint::FewerDigits);
        }

        let within = |exponent: i32| {
            let tolerance = Some(Tolerance::new(10f64.powi(-exponent)));
            self.passes(Comparison { tolerance, ..*self.comparison })
        };
        let exponent = (2..=12).take_while(|&exponent| within(exponent)).last()?;
        let may_be_right = self.comparison.tolerance.is_none() && exponent >= USUAL_TOLERANCE;
        Some(if may_be_right { Hint::Tolerance(exponent) } else { Hint::Close(exponent) })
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
            // Two values that repeat, such as YES and NO, often come equally often by chance.
            let kinds = left.iter().collect::<HashSet<_>>().len();
            moved && left == right && (kinds > 2 || kinds == left.len())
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
            &[("1 1 2", "1 2 2"), ("12", "21"), ("YES NO NO", "NO YES NO"), ("YES NO", "NO YES")],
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
    fn only_a_small_error_in_a_fraction_asks_for_a_tolerance() {
        let withheld = [
            ("0.5", "0.6"),
            ("1000000007", "1000000008"),
            ("0.5 a", "0.50000001 b"),
            ("7", "007"),
            ("847288609443", "8.47289e+11"),
            ("0.3333333333", "0.333333"),
            ("0.333333", "0.333433"),
        ];
        check(Spacing::Tokens, "tolerance", &[("0.333333", "0.33333333"), ("2 0.5", "2.0 0.50")], &withheld);
        check(Spacing::Tokens, "within 1e-3", &[("0.333333", "0.333833")], &[("0.333333", "0.343833")]);

        let strict = Comparison { tolerance: Some(Tolerance::new(1e-9)), ..Comparison::default() };
        assert_eq!(explain(&strict, b"0.50000000", b"0.50000005"), Some(Hint::Close(7)));
    }

    #[test]
    fn faults_of_printing() {
        let as_floats = [("847288609443", "8.47289e+11"), ("3 4", "3 4.0")];
        check(Spacing::Tokens, "floating-point", &as_floats, &[("3", "4.0"), ("3", "3.4"), ("7", "007")]);
        let cut_short = [("0.3333333333", "0.333333"), ("2.50", "2.5"), ("1234567.891", "1.23457e+06")];
        check(
            Spacing::Tokens,
            "fewer digits",
            &cut_short,
            &[("0.3333", "0.34"), ("2.4", "2"), ("2.5", "2.50")],
        );
    }

    #[test]
    fn list() {
        let given = [("3 2 1", "[3, 2, 1]"), ("a b", "('a', 'b')")];
        check(
            Spacing::Tokens,
            "brackets",
            &given,
            &[("3 2 1", "[3, 2, 2]"), ("(1) 2", "[(1), 2]"), ("1 2", "1, 2")],
        );
    }

    #[test]
    fn first_line() {
        check(
            Spacing::Tokens,
            "first line",
            &[("2\n1 5", "1 5")],
            &[("2\n1 5", "1 6"), ("2 1 5", "1 5"), ("2", "")],
        );
    }

    #[test]
    fn swapped_words() {
        let withheld = [("YES", "NO"), ("YES NO NO", "NO YES NO"), ("1 2", "2 1")];
        check(Spacing::Tokens, "swapped", &[("YES\nNO\nNO", "NO\nYES\nYES")], &withheld);
    }

    #[test]
    fn remainders() {
        let negative = [("1000000004", "-3"), ("4 5 1", "-3 -2 1")];
        check(Spacing::Tokens, "negative", &negative, &[("4", "-3"), ("4 5", "-3 -3"), ("4 4", "-3 -3")]);
        check(Spacing::Tokens, "not reduced", &[("5", "998244358")], &[("5", "998244359"), ("5", "05")]);
    }

    #[test]
    fn off_by_one() {
        check(Spacing::Tokens, "1 too small", &[("3 1 2 9", "2 0 1 9")], &[("3", "2"), ("3 1 7", "2 2 6")]);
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
