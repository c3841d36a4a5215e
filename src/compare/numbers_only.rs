//! `compare = "numbers"`: finding the numbers among an output's prompts and labels, and comparing them by value.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use super::{Comparison, LONGEST_NUMBER, Mismatch, Spacing, tokens};

const TYPESET_MINUS: &[u8] = "−".as_bytes();
/// These words are results of arithmetic. They count as numbers, and equal none.
const NOT_FINITE: [&[u8]; 3] = [b"nan", b"inf", b"infinity"];

fn digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

fn sign_length(text: &[u8]) -> usize {
    let signs = [b"-", b"+", TYPESET_MINUS];
    signs.into_iter().find(|sign| text.starts_with(sign)).map_or(0, <[u8]>::len)
}

/// Returns the length of the number that starts at `at`, if one does.
pub(super) fn number_at(text: &[u8], at: usize) -> Option<usize> {
    let start = at + sign_length(&text[at..]);
    let mut end = start + digits(&text[start..]);
    // The last dot of `No.5` or `...5` is punctuation.
    let follows_text = text[..start].last().is_some_and(|&byte| byte == b'.' || byte.is_ascii_alphanumeric());
    if let [b'.', b'0'..=b'9', ..] = text[end..]
        && (end > start || !follows_text)
    {
        end += 1 + digits(&text[end + 1..]);
    }
    if end == start {
        return None;
    }
    if let [b'e' | b'E', exponent @ ..] = &text[end..] {
        let sign = usize::from(matches!(exponent, [b'-' | b'+', ..]));
        let length = digits(&exponent[sign..]);
        end += if length > 0 { 1 + sign + length } else { 0 };
    }
    Some(end - at)
}

/// Whether the digits at this place end a name, as in `x1: 5`. Those of `Enter n3` are an answer behind a prompt.
fn is_in_name(line: &[u8], place: &Range<usize>) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || *byte == b'_';
    let mut following = line[place.end..].iter().take_while(|byte| !byte.is_ascii_digit());
    line[..place.start].last().is_some_and(is_letter)
        && line[place.clone()].iter().all(u8::is_ascii_digit)
        && following.any(|byte| is_letter(byte) || b":=".contains(byte))
}

/// Finds the places of the numbers in one line of an output.
pub(super) fn numbers_in(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        while at < line.len() {
            let number = number_at(line, at);
            let letters = || line[at..].iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
            let place = at..at + number.unwrap_or_else(letters).max(1);
            at = place.end;
            let counts = match number {
                Some(_) => !is_in_name(line, &place),
                None => NOT_FINITE.iter().any(|word| word.eq_ignore_ascii_case(&line[place.clone()])),
            };
            if counts {
                return Some(place);
            }
        }
        None
    })
}

/// Returns what keeps an expected output from being compared by numbers: its first token that is no number, or an
/// empty text if it has no token.
pub fn obstacle(expected: &[u8]) -> Option<&[u8]> {
    let word = tokens(expected).find(|token| number_at(token, 0) != Some(token.len()));
    word.or(tokens(expected).next().is_none().then_some(&[]))
}

/// A number's exact value, whatever its size. Zero has the default value.
#[derive(Default, PartialEq)]
struct Value {
    is_negative: bool,
    /// These have no zero at either end.
    digits: Vec<u8>,
    /// The power of ten that the last digit stands for.
    exponent: i128,
}

impl Value {
    fn of(number: &[u8]) -> Option<Self> {
        number_at(number, 0)?;
        let (sign, unsigned) = number.split_at(sign_length(number));
        let unsigned = std::str::from_utf8(unsigned).ok()?;
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        let significant = all.trim_matches('0');
        if significant.is_empty() {
            return Some(Self::default());
        }
        let zeros = all.len() - all.trim_end_matches('0').len();
        Some(Self {
            is_negative: !matches!(sign, b"" | b"+"),
            digits: significant.into(),
            exponent: i128::from(exponent.parse::<i64>().ok()?) + zeros as i128 - fraction.len() as i128,
        })
    }
}

impl Comparison {
    /// Whether only numbers count against this expected output. One that has words is compared by tokens.
    pub(super) fn goes_by_numbers(&self, expected: &[u8]) -> bool {
        self.spacing == Spacing::Numbers && obstacle(expected).is_none()
    }

    pub(super) fn same_number(&self, expected: &[u8], actual: &[u8]) -> bool {
        let is_short = expected.len().max(actual.len()) <= LONGEST_NUMBER;
        expected == actual
            || Value::of(expected).is_some_and(|value| Some(value) == Value::of(actual))
            || self.tolerance.is_some_and(|tolerance| is_short && tolerance.accepts(expected, actual))
    }

    /// Holds the output's numbers against `expected`, which has nothing but numbers.
    pub(super) fn first_wrong_number(
        &self,
        expected: &[u8],
        actual: impl Read,
    ) -> io::Result<Option<Mismatch>> {
        let mut wanted = numbers_in(expected);
        let mismatch = |place: Option<Range<usize>>, actual_at: usize| Mismatch {
            expected_at: place.map_or(expected.len(), |place| place.start) as u64,
            actual_at: actual_at as u64,
            in_gap: false,
        };

        let (mut actual, mut line, mut passed) = (BufReader::new(actual), Vec::new(), 0);
        while actual.read_until(b'\n', &mut line)? > 0 {
            for found in numbers_in(&line) {
                match wanted.next() {
                    Some(place) if self.same_number(&expected[place.clone()], &line[found.clone()]) => {}
                    other => return Ok(Some(mismatch(other, passed + found.start))),
                }
            }
            passed += line.len();
            line.clear();
        }
        Ok(wanted.next().map(|place| mismatch(Some(place), passed)))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::compare::{Tolerance, diff, hints};
    use crate::model::testing::seeded;

    const NUMBERS: Comparison = Comparison { spacing: Spacing::Numbers, ignore_case: false, tolerance: None };

    #[track_caller]
    fn check(comparison: Comparison, expected: &str, right: &[&str], wrong: &[&str]) {
        for (outputs, is_right) in [(right, true), (wrong, false)] {
            for output in outputs {
                let is_accepted = comparison.accepts(expected.as_bytes(), output.as_bytes());
                assert_eq!(is_accepted, is_right, "{output:?} for {expected:?}");
            }
        }
    }

    #[test]
    fn prompts_and_labels_are_passed_over() {
        let right =
            ["Sum=3.", "x1: 3", "Enter n3\n", "Enter n1, n2: 3", "No.3", "...3", "和是3。", "3cm", "--> 3"];
        let wrong =
            ["", "Sum", "33", "3 3", "Enter 2 numbers: 3", "n-3", "−3", "3.5", ".3", "x3: ", "3 -nan", "3e1"];
        check(NUMBERS, "3\n", &right, &wrong);
        check(
            NUMBERS,
            "3 4",
            &["3,4", "[3, 4]", "Enter n3 4", "a=3\r\nb=4"],
            &["4 3", "3.4", "3-4", "Enter n2 3 4"],
        );
        check(NUMBERS, "-1", &["Enter n-1", "−1"], &["1", "- 1"]);
    }

    #[test]
    fn numbers_are_compared_by_their_exact_values() {
        check(NUMBERS, "0", &["-0", "0.00", "+0e5"], &["1e-400"]);
        check(NUMBERS, "1000", &["1e3", "1.0E+3", "01000.0"], &["1,000", "100", "1e99999999999999999999"]);
        check(NUMBERS, "0.5", &[".5", "0.50", "5e-1"], &["0,5", "0.5000000000000000001"]);
        let long = "9".repeat(5000);
        check(NUMBERS, &long, &[&format!("n! = {long}.0")], &[&format!("{}8", &long[1..]), "1e5000"]);
        let tolerant = Comparison { tolerance: Some(Tolerance::new(1e-3)), ..NUMBERS };
        check(tolerant, "0.3333 100000", &["a: 0.333, b: 1e5"], &["0.33 100000", "0.3333 100001"]);
    }

    #[test]
    fn an_expected_output_with_words_or_with_nothing_is_compared_by_tokens() {
        check(NUMBERS, "YES", &["YES\n"], &["NO", "", "YES NO"]);
        check(NUMBERS, "NO 3", &["NO\n3"], &["YES 3", "3"]);
        check(NUMBERS, "\n", &[""], &["error"]);
        check(NUMBERS, "3/4", &["3/4"], &["3 4"]);
    }

    #[test]
    fn a_failure_is_explained_by_its_numbers() {
        let explained = |expected: &str, actual: &str| {
            let at = NUMBERS.first_mismatch(expected.as_bytes(), actual.as_bytes()).unwrap().unwrap();
            let (place, rows) =
                diff::describe(&NUMBERS, at, Cursor::new(expected), Cursor::new(actual)).unwrap();
            let spans = rows.iter().flat_map(|row| &row.actual).flat_map(|line| &line.spans);
            let marked: Vec<_> = spans.filter(|span| span.1).map(|span| span.0.as_str()).collect();
            let hint = hints::explain(&NUMBERS, expected.as_bytes(), actual.as_bytes());
            format!("{place} {marked:?} {}", hint.map(|hint| hint.to_string()).unwrap_or_default())
        };
        assert_eq!(
            explained("1\n3", "a: 1.0\nThe sum=4"),
            "line 2, token 2: expected `3`, got `4` [\"sum=4\"] "
        );
        assert!(explained("3", "Enter 2 numbers: 3").contains("has 2 numbers, and should have 1"));
        assert!(explained("4000000000", "Sum: -294967296").contains("overflowed"));
        assert!(explained("0.333333", "Mean: 0.33333333").contains("tolerance 1e-6"));
    }

    #[test]
    fn labelled_numbers_pass_only_if_they_are_the_expected_ones() {
        let label = || select(&[" ", "\n", ", ", " x1 = ", ". Enter n: ", "\nSum=", " (", "é"][..]);
        let printed = proptest::collection::vec((label(), -2..3i32), 0..3);
        let expected = proptest::collection::vec(-2..3i32, 1..3);
        proptest!(seeded(2000), |(printed in printed, expected in expected)| {
            let output: String = printed.iter().map(|(label, number)| format!("{label}{number}")).collect();
            let answer: String = expected.iter().map(|number| format!("{number}\n")).collect();
            let is_right = printed.iter().map(|(_, number)| number).eq(&expected);
            prop_assert_eq!(NUMBERS.accepts(answer.as_bytes(), output.as_bytes()), is_right);
        });
    }
}
