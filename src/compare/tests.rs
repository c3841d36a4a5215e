//! Holds the streamed comparison, with and without its fast paths, against a naive model.

use std::io::{self, Cursor, Read};

use fastrand::Rng;

use super::*;

const SPACINGS: [Spacing; 8] = [
    Spacing::Tokens,
    Spacing::Lines,
    Spacing::Exact,
    Spacing::Bytes,
    Spacing::TokensByLine,
    Spacing::TokensOfEveryLine,
    Spacing::WholeLines,
    Spacing::TrimmedLines,
];

/// Hands out bytes in pieces of random size, so that buffer boundaries fall everywhere.
struct Trickle<'a>(&'a [u8], Rng);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let most = if self.1.bool() { 7 } else { 9000 };
        let count = self.1.usize(1..=most).min(buffer.len());
        self.0.read(&mut buffer[..count])
    }
}

fn model(comparison: &Comparison, expected: &[u8], actual: &[u8]) -> bool {
    let blank = |byte: &u8| b" \t\n\x0b\x0c\r".contains(byte);
    let pieces = |text: &[u8]| -> Vec<Vec<u8>> {
        let text = text.iter().map(|&byte| byte as char).collect::<String>();
        let trim = |text: &str| text.trim_end_matches(|c| blank(&(c as u8))).to_owned();
        let trim_both = |text: &str| trim(text.trim_start_matches(|c| blank(&(c as u8))));
        let words = |line: &str| {
            let words = line.split(|c: char| blank(&(c as u8))).filter(|word| !word.is_empty());
            words.collect::<Vec<_>>().join(" ")
        };
        let text = match comparison.spacing {
            Spacing::Lines => trim(&text.split('\n').map(trim).collect::<Vec<_>>().join("\n")),
            Spacing::TokensByLine => trim(&text.split('\n').map(words).collect::<Vec<_>>().join("\n")),
            Spacing::TokensOfEveryLine => text.lines().map(|line| words(line) + "\n").collect(),
            Spacing::WholeLines => text.lines().flat_map(|line| [line, "\n"]).collect(),
            Spacing::TrimmedLines => {
                trim_both(&text).split('\n').map(trim_both).collect::<Vec<_>>().join("\n")
            }
            Spacing::Exact => text.replace("\r\n", "\n"),
            Spacing::Tokens | Spacing::Bytes => text,
        };
        let bytes: Vec<u8> = text.chars().map(|c| c as u8).collect();
        let runs = bytes.chunk_by(|a, b| blank(a) == blank(b));
        runs.filter(|run| comparison.spacing != Spacing::Tokens || !blank(&run[0])).map(Vec::from).collect()
    };
    let same = |e: &Vec<u8>, a: &Vec<u8>| {
        let short = e.len().max(a.len()) <= LONGEST_NUMBER;
        e == a
            || comparison.ignore_case && e.eq_ignore_ascii_case(a)
            || comparison.tolerance.is_some_and(|tolerance| short && tolerance.accepts_parsed(e, a))
    };
    let equal =
        |e: Vec<Vec<u8>>, a: Vec<Vec<u8>>| e.len() == a.len() && e.iter().zip(&a).all(|(e, a)| same(e, a));
    let ended = |mut pieces: Vec<Vec<u8>>| {
        match pieces.last_mut() {
            Some(last) if last.ends_with(b"\n") => {}
            Some(last) if blank(&last[0]) => last.push(b'\n'),
            Some(_) => pieces.push(vec![b'\n']),
            None => {}
        }
        pieces
    };
    equal(pieces(expected), pieces(actual))
        || comparison.spacing == Spacing::Exact && equal(ended(pieces(expected)), pieces(actual))
}

fn random_token(rng: &mut Rng) -> Vec<u8> {
    const WORDS: [&str; 14] =
        ["0", "-0", "7", "07", "1e0", "yes", "YES", "nan", "inf", ".", "0.5", "0.5000001", "-", "\u{ff}"];
    match rng.u32(..400) {
        0 => vec![b'1'; LONGEST_NUMBER - 2 + rng.usize(..5)],
        1 => vec![b'x'; rng.usize(8000..20_000)],
        2..150 => format!("{:.1$}", (rng.f64() - 0.5) * 10f64.powi(rng.i32(-2..12)), rng.usize(..14)).into(),
        _ => WORDS[rng.usize(..WORDS.len())].into(),
    }
}

fn random_gap(rng: &mut Rng) -> Vec<u8> {
    const GAPS: [&str; 12] = [" ", " ", " ", "\n", "\n", "\r\n", " \n", "\t", "  ", "\n\n", "\r", "\x0b\x0c"];
    GAPS[rng.usize(..GAPS.len())].repeat(if rng.u32(..2000) == 0 { 5000 } else { 1 }).into()
}

fn random_pair(rng: &mut Rng) -> (Vec<u8>, Vec<u8>) {
    let count = if rng.u32(..20) == 0 { rng.usize(..4000) } else { rng.usize(..24) };
    let (first_is_gap, style) = (rng.usize(..2), rng.u32(..5));
    let (mut expected, mut actual) = (Vec::new(), Vec::new());
    for index in 0..count {
        let is_gap = index % 2 != first_is_gap;
        let fresh = if is_gap { random_gap } else { random_token };
        let mut piece = fresh(rng);
        expected.extend(&piece);
        match style {
            _ if rng.usize(..2 * count) == 0 => piece = if rng.bool() { fresh(rng) } else { Vec::new() },
            0 if is_gap => piece = fresh(rng),
            1 if piece.starts_with(b"\n") => piece.insert(0, if rng.bool() { b'\r' } else { b' ' }),
            2 if piece.iter().rev().skip(8).any(|&byte| byte == b'.') => *piece.last_mut().unwrap() ^= 1,
            3 => piece.make_ascii_uppercase(),
            _ => {}
        }
        actual.extend(piece);
    }
    if rng.u32(..8) == 0 {
        actual.extend(random_gap(rng));
    }
    (expected, actual)
}

#[test]
fn agrees_with_the_model_across_buffer_boundaries() {
    let mut accepted = 0;
    for seed in 0..4000 {
        let rng = &mut Rng::with_seed(seed);
        let comparison = Comparison {
            spacing: SPACINGS[rng.usize(..SPACINGS.len())],
            ignore_case: rng.bool(),
            tolerance: [None, Some(Tolerance::new(1e-6)), Some(Tolerance::plain_floats(1e-6, 0.0))]
                [rng.usize(..3)],
        };
        let (expected, actual) = random_pair(rng);
        let [fast, plain] = [true, false].map(|skip_ahead| {
            let [mut e, mut a] = [&expected, &actual].map(|text| Stream::new(Trickle(text, rng.fork())));
            comparison.walk(&mut e, &mut a, skip_ahead).unwrap()
        });
        assert_eq!(fast, plain, "seed {seed}");
        assert_eq!(fast.is_none(), model(&comparison, &expected, &actual), "seed {seed}");
        match fast {
            Some(at) => {
                _ = diff::describe(&comparison, at, Cursor::new(&expected), Cursor::new(&actual)).unwrap()
            }
            None => accepted += 1,
        }
    }
    assert!((1000..3000).contains(&accepted), "the cases are lopsided: {accepted} accepted");
}

#[test]
fn agrees_with_the_model_on_all_texts_of_three_bytes() {
    let mut texts = vec![Vec::new()];
    for index in 0..1 + 4 + 16 {
        let longer = b"a \r\n".map(|byte| [&texts[index][..], &[byte]].concat());
        texts.extend(longer);
    }
    for spacing in SPACINGS {
        let comparison = Comparison { spacing, ..Comparison::default() };
        for (expected, actual) in texts.iter().flat_map(|one| texts.iter().map(move |other| (one, other))) {
            let wanted = model(&comparison, expected, actual);
            assert_eq!(comparison.accepts(expected, actual), wanted, "{spacing:?} {expected:?} {actual:?}");
        }
    }
}

#[test]
fn the_shortcut_for_close_decimals_agrees_with_parsing() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..50_000 {
        let error = 10f64.powi(-rng.i32(1..14)) * [1.0, 0.7, 5.0][rng.usize(..3)];
        let choices =
            [Tolerance::new(error), Tolerance::plain_floats(error, 0.0), Tolerance::plain_floats(0.0, error)];
        let tolerance = choices[rng.usize(..3)];
        let expected = random_token(rng);
        let mut actual = expected[..expected.len() - rng.usize(..expected.len().min(8))].to_vec();
        actual.extend((0..rng.usize(..8)).map(|_| b"0123456789990e."[rng.usize(..15)]));
        assert_eq!(tolerance.accepts(&expected, &actual), tolerance.accepts_parsed(&expected, &actual));
    }
}

#[test]
fn numbers_within_a_tolerance() {
    let comparison = Comparison { tolerance: Some(Tolerance::new(1e-6)), ..Comparison::default() };
    for (expected, actual, accepted) in [
        ("2.5", "nan", false),
        ("inf", "inf", true),
        ("inf", "7", false),
        ("1e999", "2e999", false),
        ("0.3", "0.300001", true),
        ("0.3", "0.3000011", false),
        ("0.0", "-0.000", true),
        ("1e9", "1000000999", true),
        ("1000000007 0.5", "1000000008 0.5", false),
        ("16.0", "0x10", false),
    ] {
        assert_eq!(
            comparison.accepts(expected.as_bytes(), actual.as_bytes()),
            accepted,
            "{expected} {actual}"
        );
    }
}

#[test]
fn a_mismatch_is_named_by_line_and_token() {
    let message = |spacing, expected: &str, actual: &str| {
        let comparison = Comparison { spacing, ..Comparison::default() };
        let at = comparison.first_mismatch(expected.as_bytes(), actual.as_bytes()).unwrap().unwrap();
        diff::describe(&comparison, at, Cursor::new(expected), Cursor::new(actual)).unwrap().0.to_string()
    };
    assert_eq!(message(Spacing::Tokens, "1\n2 3\n", "1\n2 4\n"), "line 2, token 2: expected `3`, got `4`");
    assert_eq!(
        message(Spacing::Tokens, "1 2\n", "1\n"),
        "line 1, token 2: expected `2`, got the end of the output"
    );
    assert_eq!(message(Spacing::Lines, "4 5\n", "4\n5\n"), "line 1, token 2: expected `5`, got `\\n`");
}
