//! Taking the prompts and labels out of an output. Nothing here decides a verdict.
//!
//! A text is read as pieces: numbers, words and signs. A **value** is a piece that could be part of an answer: any
//! number, and whatever stands in the input or in one of the problem's expected outputs. The answer must be the last
//! values of the output, and each value before it must be part of a sentence. So nothing is gained by printing many.

use std::collections::HashSet;
use std::ops::Range;

use super::numbers_only::number_at;
use super::{Comparison, Spacing, is_blank};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Number,
    Word,
    Sign,
    LineEnd,
}

#[derive(Clone, Copy)]
struct Piece<'a> {
    kind: Kind,
    text: &'a [u8],
    start: usize,
}

impl Piece<'_> {
    fn end(&self) -> usize {
        self.start + self.text.len()
    }

    fn ends_prompt(&self) -> bool {
        matches!(self.text, b":" | b"=" | b"?" | b">")
    }
}

fn pieces(text: &[u8]) -> impl Iterator<Item = Piece<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].iter().position(|&byte| byte == b'\n' || !is_blank(byte))?;
        let run = |belongs: fn(&u8) -> bool| text[start..].iter().take_while(|byte| belongs(byte)).count();
        let (kind, length) = match (number_at(text, start), text[start]) {
            (Some(length), _) => (Kind::Number, length),
            (_, b'\n') => (Kind::LineEnd, 1),
            (_, b'a'..=b'z' | b'A'..=b'Z') => (Kind::Word, run(u8::is_ascii_alphabetic)),
            (_, 0x80..) => (Kind::Word, run(|byte| !byte.is_ascii())),
            _ => (Kind::Sign, 1),
        };
        at = start + length;
        Some(Piece { kind, text: &text[start..at], start })
    })
}

/// Whether the piece at this place is the number of a label, as in `x2 = 5` or `Enter number 2:`.
fn numbers_label(pieces: &[Piece], place: usize) -> bool {
    matches!(pieces[place.saturating_sub(1)..], [before, number, after, ..]
        if place > 0 && (before.kind == Kind::Word || before.text == b"#") && number.kind == Kind::Number && after.ends_prompt())
}

/// The pieces of some texts, whatever their letter case.
#[derive(Default)]
pub struct Vocabulary(HashSet<Vec<u8>>);

impl Vocabulary {
    pub fn add(&mut self, text: &[u8]) {
        self.0.extend(pieces(text).map(|piece| piece.text.to_ascii_lowercase()));
    }

    fn has(&self, piece: &Piece) -> bool {
        self.0.contains(&piece.text.to_ascii_lowercase())
    }
}

/// One test, as far as it tells a label from a value.
pub struct Context<'a> {
    pub comparison: &'a Comparison,
    pub expected: &'a [u8],
    pub input: &'a [u8],
    /// This holds the expected outputs of all the problem's tests.
    pub answers: &'a Vocabulary,
}

/// Returns `output` without its prompts and labels, if it has some and the expected answer stands among them.
pub fn strip(context: &Context, output: &[u8]) -> Option<Vec<u8>> {
    let Context { comparison, expected, .. } = *context;
    let wanted: Vec<_> = pieces(expected).filter(|piece| piece.kind != Kind::LineEnd).collect();
    let printed: Vec<_> = pieces(output).collect();
    let is_same = |wanted: &Piece, printed: &Piece| match comparison.spacing {
        Spacing::Numbers if wanted.kind == Kind::Number => comparison.same_number(wanted.text, printed.text),
        _ => comparison.same_token(wanted.text, printed.text),
    };
    let mut unread = 0..printed.len();
    let from_end = (0..wanted.len()).rev().map(|index| {
        let may_number_label = wanted.get(index + 1).is_some_and(Piece::ends_prompt);
        unread.rfind(|&at| {
            is_same(&wanted[index], &printed[at]) && (may_number_label || !numbers_label(&printed, at))
        })
    });
    let mut answer: Vec<_> = from_end.collect::<Option<_>>()?;
    answer.reverse();

    let mut input = Vocabulary::default();
    input.add(context.input);
    if !(Reading { printed: &printed, answer: &answer, input, answers: context.answers }).has_only_labels() {
        return None;
    }

    // The program's own spacing stays, except where a label has stood.
    let (mut stripped, mut wanted_end, mut next) = (Vec::new(), 0, 0);
    let gap = |between: Range<usize>, expected_gap: Range<usize>| {
        let start = between.start.checked_sub(1).map_or(0, |before| printed[before].end());
        let own = &output[start..printed.get(between.end).map_or(output.len(), |piece| piece.start)];
        if own.iter().all(|&byte| is_blank(byte)) { own } else { &expected[expected_gap] }
    };
    for (wanted, &place) in wanted.iter().zip(&answer) {
        let is_within_token = wanted_end > 0 && wanted_end == wanted.start;
        if is_within_token && place != next {
            return None;
        }
        stripped.extend(gap(next..place, wanted_end..wanted.start));
        stripped.extend(printed[place].text);
        (wanted_end, next) = (wanted.end(), place + 1);
    }
    stripped.extend(gap(next..printed.len(), wanted_end..expected.len()));
    Some(stripped)
}

/// An output in which the answer has been found.
struct Reading<'a> {
    printed: &'a [Piece<'a>],
    /// The places of the answer's pieces in `printed`, in rising order.
    answer: &'a [usize],
    input: Vocabulary,
    answers: &'a Vocabulary,
}

/// What stands after a piece, up to the end of its line or the next piece of the answer.
#[derive(Clone, Copy, Default)]
struct Sequel {
    has_word: bool,
    has_prompt_end: bool,
    ends_line: bool,
}

impl Reading<'_> {
    fn has_only_labels(&self) -> bool {
        let word_after = |place: usize| self.printed.get(place + 1).filter(|next| next.kind == Kind::Word);
        let units: HashSet<_> =
            self.answer.iter().filter_map(|&place| Some(word_after(place)?.text)).collect();
        let (mut sequel, mut has_label) = (Sequel::default(), false);
        for (place, piece) in self.printed.iter().enumerate().rev() {
            if piece.kind == Kind::LineEnd || self.answer.binary_search(&place).is_ok() {
                sequel = Sequel { ends_line: piece.kind == Kind::LineEnd, ..Sequel::default() };
                continue;
            }
            let is_value = piece.kind == Kind::Number
                || (self.answers.has(piece) && !piece.ends_prompt())
                || (self.input.has(piece) && piece.kind == Kind::Word);
            // `1 is prime` before `2 is prime` is one result too many.
            let is_like_answer = word_after(place).is_some_and(|word| units.contains(word.text));
            if is_value && (is_like_answer || !self.is_in_sentence(place, sequel)) {
                return false;
            }
            sequel.has_word |= piece.kind == Kind::Word && !is_value;
            sequel.has_prompt_end |= piece.ends_prompt();
            has_label |= sequel.has_word || sequel.has_prompt_end;
        }
        has_label
    }

    /// Whether the value at this place is part of a prompt or a label, and no result.
    fn is_in_sentence(&self, place: usize, sequel: Sequel) -> bool {
        let piece = &self.printed[place];
        let before = place.checked_sub(1).map(|before| &self.printed[before]);
        if self.answer.first().is_some_and(|&first| place > first) {
            return numbers_label(self.printed, place);
        }
        let is_result = before.is_some_and(Piece::ends_prompt) && !self.input.has(piece);
        // `not a prime` is no label on `prime`, and where nothing is expected, `1 is prime` is no prompt.
        let may_change_answer = self.answer.is_empty()
            || (piece.kind != Kind::Number && self.answers.has(piece) && !sequel.ends_line);
        !is_result && (sequel.has_prompt_end || (sequel.has_word && !may_change_answer))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first of `answers` is the test's own.
    #[track_caller]
    fn check(spacing: Spacing, input: &str, answers: &[&str], right: &[&str], wrong: &[&str]) {
        let (comparison, mut vocabulary) =
            (&Comparison { spacing, ..Comparison::default() }, Vocabulary::default());
        vocabulary.add(answers.join(" ").as_bytes());
        let expected = answers[0].as_bytes();
        let context = Context { comparison, expected, input: input.as_bytes(), answers: &vocabulary };
        for (outputs, is_right) in [(right, true), (wrong, false)] {
            for output in outputs {
                let passes =
                    strip(&context, output.as_bytes()).is_some_and(|it| comparison.accepts(expected, &it));
                assert_eq!(passes, is_right, "{output:?}");
            }
        }
    }

    #[test]
    fn a_number_is_found_among_prompts_that_hold_numbers() {
        let right = [
            "Enter n: 3",
            "Sum=3.",
            "> 3",
            "Enter a number3",
            "Enter 2 numbers\n3\nBye!",
            "Enter 2 numbers (1-100): 3",
            "Enter number 1: Enter number 2: 3",
            "The sum of 1 and 2 is 3",
            "1 + 2 = 3",
            "Введите числа: 3",
        ];
        let wrong = [
            "Sum: 4",
            "Sum: -3",
            "Sum: 3.0",
            "Enter 3 numbers: 4",
            "1 2 3",
            "You entered 1 2 3",
            "0 1 2 3 4 5",
            "difference: -1, sum: 3",
            "3 is the sum, 2 is the product",
            "[3]",
        ];
        check(Spacing::Tokens, "1 2", &["3", "7"], &right, &wrong);
        check(Spacing::Numbers, "1 2", &["3"], &["Enter 2 numbers: 3.0"], &["Enter 2 numbers: 3.1"]);
    }

    #[test]
    fn one_result_too_many_is_no_label() {
        let right = ["n? 2\n3", "2 is prime\n3 is prime", "x1 = 2, x2 = 3", "Case #1: 2\nCase #2: 3"];
        let wrong =
            ["n? 1\n2\n3", "Primes: 1 2 3", "1 is prime\n2 is prime\n3 is prime", "P 1\nP 2\nP 3", "2, 3"];
        check(Spacing::Tokens, "4", &["2 3"], &right, &wrong);
        check(Spacing::Tokens, "1", &["", "2"], &["Enter 1 number: "], &["1 is prime"]);
        check(
            Spacing::Tokens,
            "2",
            &["*\n**"],
            &["Rows: *\n**"],
            &["Rows: **\n**", "Rows: *\n***", "Rows: *\n* *"],
        );
    }

    #[test]
    fn a_word_is_found_unless_another_answer_stands_beside_it() {
        let right = [
            "Enter 1 number: 7 is prime",
            "Prime or not? prime",
            "I tell if a number is prime or not today\nprime",
        ];
        let wrong = ["not prime", "It is Not a prime", "prime or not", "Answer: primes", "Answer: Prime"];
        check(Spacing::Tokens, "7", &["prime", "not prime"], &right, &wrong);
        check(Spacing::Tokens, "7", &["YES", "NO"], &["YES or NO? YES"], &["YES NO", "NO YES", "YES or NO"]);
        let echoes = ["aa bbb c", "You typed: aa bbb c"];
        check(Spacing::Tokens, "aa bbb c", &["bbb"], &["Longest: bbb"], &echoes);
        check(Spacing::Tokens, "Ann", &["Hello, Ann!"], &["Name: Hello, Ann!"], &["Name: Hello Ann!"]);
    }

    #[test]
    fn spacing_that_is_wrong_stays_wrong() {
        check(
            Spacing::Exact,
            "",
            &["1 2\n"],
            &["Enter: 1 2\n", "min 1\nmax 2\n"],
            &["Enter: 1\n2\n", "Enter: 1 2 \n"],
        );
    }
}
