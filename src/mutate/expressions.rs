//! Makes the mistakes within an expression: signs, numbers, names and types.

use super::{Mistake, Mutation, Mutator, Syntax, value_of};
use crate::syntax::TokenKind;

const OFF_BY_ONE: [(&str, &str); 3] = [("<", "<="), (">", ">="), ("..", "..=")];
const OPPOSITES: [(&str, &str); 12] = [
    ("min", "max"),
    ("min_element", "max_element"),
    ("min_by_key", "max_by_key"),
    ("lower_bound", "upper_bound"),
    ("bisect_left", "bisect_right"),
    ("floor", "ceil"),
    ("any", "all"),
    ("front", "back"),
    ("push_front", "push_back"),
    ("popleft", "pop"),
    ("&&", "||"),
    ("and", "or"),
];
const EXTREMES: [&str; 9] =
    ["INT_MIN", "LLONG_MIN", "INT_MAX", "LLONG_MAX", "INF", "inf", "MIN", "MAX", "oo"];
/// From here on, a number is the size of something, or a stand-in for infinity.
const LARGE: u128 = 100;

pub fn mutate_at(code: &mut Mutator, at: usize) {
    let (text, here) = (code.at(at), at..at + 1);
    let other_of = |pairs: &[(&'static str, &'static str)]| {
        pairs
            .iter()
            .find_map(|&(one, other)| (text == one).then_some(other).or((text == other).then_some(one)))
    };
    let is_open_range = text == ".." && ["]", ")", "}", ",", "{"].contains(&code.at(at + 1));
    if let Some(other) = other_of(&OFF_BY_ONE).filter(|_| !code.is_type_bracket[at] && !is_open_range) {
        code.replace(Mistake::OffByOne, here.clone(), other);
    }
    let is_call = code.at(at + 1) == "(";
    let is_joint = ["&&", "||", "and", "or"].contains(&text) && ends_a_value(code, at.wrapping_sub(1));
    if let Some(other) =
        other_of(&OPPOSITES).filter(|_| is_call && code.kind(at) == Some(TokenKind::Word) || is_joint)
        && (other != "popleft" || code.syntax == Syntax::Python)
    {
        code.replace(Mistake::Opposite, here.clone(), other);
    }

    match text {
        "+" | "-" if is_lone_one(code, at) => code.remove(Mistake::OffByOne, at..at + 2),
        "+=" | "-=" | "|=" if code.at(at + 1) != "1" => code.replace(Mistake::StartValue, here, "="),
        "%" if is_modulus(code, at + 1) => code.remove(Mistake::DroppedModulus, at..at + 2),
        "abs" | "llabs" | "fabs" if is_call && code.before(at) == "." => {
            code.remove(Mistake::DroppedCase, at - 1..at + 3)
        }
        "abs" | "llabs" | "fabs" if is_call && code.before(at) != "::" => {
            code.replace(Mistake::DroppedCase, here, "")
        }
        "sorted" | "reversed" | "set" if is_call && code.syntax == Syntax::Python => {
            code.replace(Mistake::DroppedStatement, here, "list");
        }
        "rep" | "REP" | "FOR" | "forn"
            if is_call && code.syntax == Syntax::C && code.before(at) != "define" =>
        {
            shorten_loop(code, at + 1)
        }
        "range" if is_call && code.syntax == Syntax::Python => shorten_range(code, at + 1),
        "true" | "false" | "True" | "False" if code.before(at) == "=" => {
            let opposite = other_of(&[("true", "false"), ("True", "False")]).unwrap_or(text);
            code.replace(Mistake::StartValue, here, opposite);
        }
        _ if EXTREMES.contains(&text) && code.before(at) == "::" && code.syntax == Syntax::Rust => {
            code.replace(Mistake::StartValue, at.saturating_sub(2)..at + 1, "0");
        }
        _ if EXTREMES.contains(&text) && ["=", "-"].contains(&code.before(at)) => {
            code.replace(Mistake::StartValue, here, "0")
        }
        _ if code.kind(at) == Some(TokenKind::Number) => mutate_number(code, at),
        _ => {}
    }
}

fn ends_a_value(code: &Mutator, at: usize) -> bool {
    const KEYWORDS: [&str; 6] = ["return", "in", "auto", "else", "move", "if"];
    match code.kind(at) {
        Some(TokenKind::Word) => !KEYWORDS.contains(&code.at(at)),
        Some(TokenKind::Number | TokenKind::Quoted) => true,
        _ => [")", "]"].contains(&code.at(at)),
    }
}

/// Whether a sign adds 1 to a value, or takes it away.
fn is_lone_one(code: &Mutator, sign: usize) -> bool {
    code.at(sign + 1) == "1"
        && ends_a_value(code, sign.wrapping_sub(1))
        && !["*", "/", "<<"].contains(&code.at(sign + 2))
}

fn is_modulus(code: &Mutator, at: usize) -> bool {
    let name = code.at(at);
    let is_named_so = name.to_lowercase().contains("mod") || ["M", "P", "MD", "md"].contains(&name);
    is_named_so || value_of(name).is_some_and(|value| value > 1000)
}

/// `opening` is the bracket of the call of `range`.
fn shorten_range(code: &mut Mutator, opening: usize) {
    let ends: Vec<_> = code.level(opening + 1).filter(|&at| [",", ")"].contains(&code.at(at))).collect();
    let Some(&end) = ends.get(1).or(ends.first()).filter(|_| ends.len() < 3) else { return };
    // If the range ends in `+ 1`, dropping that gives the same mutant.
    if code.at(end - 1) != "1" {
        code.replace(Mistake::OffByOne, end..end + 1, " - 1)");
    }
    if ends.len() == 1 {
        code.replace(Mistake::OffByOne, opening..opening + 1, "(1, ");
    }
}

/// Shortens a macro such as `rep(i, 0, n)`, whose bracket is at `opening`.
fn shorten_loop(code: &mut Mutator, opening: usize) {
    let ends: Vec<_> = code.level(opening + 1).filter(|&at| [",", ")"].contains(&code.at(at))).collect();
    if let [.., before, end] = ends[..] {
        code.replace(Mistake::OffByOne, end..end + 1, " - 1)");
        if ends.len() == 3 {
            code.replace(Mistake::OffByOne, before..before + 1, " + 1,");
        }
    }
}

fn mutate_number(code: &mut Mutator, at: usize) {
    let (text, here, before) = (code.at(at), at..at + 1, code.before(at));
    // A field of a tuple is no number.
    let Some(value) = value_of(text).filter(|_| before != ".") else { return };
    let suffix = &text[text.find(['u', 'U', 'l', 'L', 'i']).unwrap_or(text.len())..];
    if code.syntax == Syntax::C && suffix.to_lowercase().contains("ll") && value <= 2 {
        code.replace(Mistake::NarrowerType, here.clone(), value.to_string());
    }

    let is_start = before == "=" || (before == "-" && code.before(at - 1) == "=") || code.at(at + 1) == "..";
    let is_compared = ["<", "<=", ">", ">=", "==", "!="].contains(&before) && !code.is_type_bracket[at - 1];
    let is_filler =
        (before == "[" && [";", "]"].contains(&code.at(at + 1)) && !ends_a_value(code, at.wrapping_sub(2)))
            || (before == "(" && code.before(at - 1) == "range" && code.at(at + 1) == ",");
    let is_index = before == "[" && code.at(at + 1) == "]" && !is_filler;
    let mut change = |mistake, new: u128| code.replace(mistake, here.clone(), format!("{new}{suffix}"));
    match value {
        LARGE.. if before == "%" || value % 1_000_000_000 == 7 || value == 998_244_353 => {}
        LARGE.. if value > 1 << 32 => change(Mistake::SmallerBound, 1_000_000_000),
        LARGE.. => {
            change(Mistake::SmallerBound, value / 10);
            // 200005 is a bound with room to spare.
            change(Mistake::SmallerBound, if value % 100 == 0 { value - 1 } else { value - value % 100 });
        }
        0 | 1 if is_start || is_filler => change(Mistake::StartValue, 1 - value),
        _ if is_index && value <= 2 => change(Mistake::OffByOne, value.abs_diff(1)),
        0 if is_compared && before.contains('=') => change(Mistake::OffByOne, 1),
        1 if is_compared => change(Mistake::OffByOne, 2),
        2.. if is_start || is_compared || before == "(" || before == ".." => {
            change(Mistake::OffByOne, value - 1);
            change(Mistake::OffByOne, value + 1);
        }
        _ => {}
    }
}

/// Narrows a type everywhere at once, since types must agree. In C they need not, so each use is also narrowed alone.
pub fn narrow_types(code: &mut Mutator) {
    let narrower: &[(&[&str], &str)] = match code.syntax {
        Syntax::Rust => {
            &[(&["i128"], "i64"), (&["u128"], "u64"), (&["i64"], "i32"), (&["u64"], "u32"), (&["f64"], "f32")]
        }
        Syntax::C => &[
            (&["__int128"], "long long"),
            (&["long", "long", "int"], "int"),
            (&["long", "long"], "int"),
            (&["int64_t"], "int"),
            (&["uint64_t"], "unsigned"),
            (&["ll"], "int"),
            (&["long", "double"], "float"),
            (&["double"], "float"),
            (&["long"], "int"),
        ],
        Syntax::Python => &[],
    };
    let mut is_taken = vec![false; code.tokens.len()];
    for &(wide, narrow) in narrower {
        let mut edits = Vec::new();
        for at in 0..code.tokens.len() {
            let words = at..at + wide.len();
            // Where it is the name that is being defined, or a part of another, it must stay.
            let is_defined =
                ["define", "using"].contains(&code.before(at)) || (wide == ["ll"] && code.at(at + 1) == ";");
            if !is_defined && words.clone().zip(wide).all(|(at, word)| code.at(at) == *word && !is_taken[at])
            {
                edits.push((code.tokens[at].start..code.tokens[words.end - 1].end(), narrow.to_owned()));
                is_taken[words].fill(true);
            }
        }
        if edits.is_empty() {
            continue;
        }
        let narrowed = |edits| Mutation { mistake: Mistake::NarrowerType, edits };
        if code.syntax == Syntax::C && edits.len() > 1 {
            code.found.extend(edits.iter().map(|edit| narrowed(vec![edit.clone()])));
        } else if code.syntax == Syntax::Rust {
            // A number's suffix is its type too.
            let numbers =
                code.tokens.iter().filter(|it| it.kind == TokenKind::Number && it.text.ends_with(wide[0]));
            edits.extend(numbers.map(|number| (number.end() - wide[0].len()..number.end(), narrow.into())));
            edits.sort_by_key(|(span, _)| span.start);
        }
        code.found.push(narrowed(edits));
    }
}
