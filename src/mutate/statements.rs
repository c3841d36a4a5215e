//! Makes the mistakes of leaving something out: a statement, a special case, or a part of a condition.

use std::ops::Range;

use super::{Mistake, Mutator, Syntax};
use crate::syntax::TokenKind;

/// What starts with one of these declares something, or holds other statements.
const NOT_PLAIN: [&str; 41] = [
    "let",
    "auto",
    "use",
    "mod",
    "fn",
    "pub",
    "const",
    "static",
    "type",
    "struct",
    "enum",
    "impl",
    "trait",
    "match",
    "loop",
    "if",
    "else",
    "elif",
    "for",
    "while",
    "do",
    "switch",
    "case",
    "default",
    "typedef",
    "using",
    "template",
    "class",
    "namespace",
    "def",
    "import",
    "from",
    "global",
    "nonlocal",
    "with",
    "try",
    "except",
    "finally",
    "pass",
    "public",
    "private",
];
/// Without its reading or printing, a solution fails on any test.
const INPUT_AND_OUTPUT: [&str; 18] = [
    "cin",
    "cout",
    "cerr",
    "ios",
    "ios_base",
    "scanf",
    "printf",
    "puts",
    "getline",
    "input",
    "print",
    "println",
    "eprintln",
    "writeln",
    "write",
    "stdin",
    "read_line",
    "main",
];

pub fn mutate_at(code: &mut Mutator, at: usize) {
    if let Some(condition) = condition_at(code, at) {
        if code.at(at) != "while" {
            code.replace(
                Mistake::DroppedCase,
                condition.clone(),
                match code.syntax {
                    Syntax::Rust => "false",
                    Syntax::C => "0",
                    Syntax::Python => "False",
                },
            );
        }
        drop_each_part(code, condition);
    }
    if let Some(statement) = droppable_at(code, at) {
        code.replace(
            Mistake::DroppedStatement,
            statement,
            if code.syntax == Syntax::Python { "pass" } else { "" },
        );
    }
}

fn condition_at(code: &Mutator, at: usize) -> Option<Range<usize>> {
    if !["if", "elif", "while"].contains(&code.at(at)) {
        return None;
    }
    let condition = match code.syntax {
        Syntax::C if code.at(at + 1) == "(" => at + 2..code.tokens[at + 1].partner?,
        Syntax::C => return None,
        Syntax::Rust => at + 1..code.first_of(at + 1, &["{", "=>"])?,
        Syntax::Python => at + 1..code.first_of(at + 1, &[":", "else", "]", ")", "}", "for", "\n"])?,
    };
    let declares = condition
        .clone()
        .any(|at| ["let", ";"].contains(&code.at(at)) || INPUT_AND_OUTPUT.contains(&code.at(at)));
    (!declares).then_some(condition)
}

fn drop_each_part(code: &mut Mutator, condition: Range<usize>) {
    let within = code.level(condition.start).take_while(|&at| at < condition.end);
    let joints: Vec<_> = within.filter(|&at| ["&&", "||", "and", "or"].contains(&code.at(at))).collect();
    let Some(&first) = joints.first() else { return };
    let second_part = code.at(first + 1);
    code.replace(Mistake::DroppedCase, condition.start..first + 2, second_part);
    for (index, &joint) in joints.iter().enumerate() {
        code.remove(Mistake::DroppedCase, joint..joints.get(index + 1).copied().unwrap_or(condition.end));
    }
}

/// Finds a statement that starts here and changes something, without the sign that ends it.
fn droppable_at(code: &Mutator, at: usize) -> Option<Range<usize>> {
    let first = code.at(at);
    let may_start = code.kind(at) == Some(TokenKind::Word) || ["*", "++", "--"].contains(&first);
    if !may_start || NOT_PLAIN.contains(&first) || !starts_statement(code, at) {
        return None;
    }
    let end =
        code.first_of(at, &[";", "\n", "{", "}", ")"]).filter(|&end| [";", "\n"].contains(&code.at(end)))?;
    if (at..end).any(|inner| INPUT_AND_OUTPUT.contains(&code.at(inner))) {
        return None;
    }

    let is_needed = match code.syntax {
        _ if first == "return" => end > at + 1,
        Syntax::C => {
            let name_end = (at + 1..end).step_by(2).find(|&next| code.at(next) != "::").unwrap_or(end);
            code.kind(at) == Some(TokenKind::Word)
                && (code.kind(name_end) == Some(TokenKind::Word)
                    || ["<", "*", "&"].contains(&code.at(name_end)))
        }
        // The first assignment to a name is its declaration.
        Syntax::Python => {
            ["=", ",", ":"].contains(&code.at(at + 1)) && (0..at).all(|earlier| code.at(earlier) != first)
        }
        Syntax::Rust => false,
    };
    (!is_needed).then_some(at..end)
}

fn starts_statement(code: &Mutator, at: usize) -> bool {
    let before = code.before(at);
    match code.syntax {
        Syntax::Python => {
            ["\n", ";"].contains(&before) || (before == ":" && code.first_of(at, &["\n"]).is_some())
        }
        Syntax::Rust => [";", "{", "}"].contains(&before),
        Syntax::C if before == ")" => {
            let head = code.tokens[at - 1].partner.map_or("", |opening| code.before(opening));
            ["if", "for", "while"].contains(&head)
        }
        // The middle of a `for` lies between two of these too.
        Syntax::C if before == ";" => code.level(at).last().is_none_or(|closing| code.at(closing) != ")"),
        Syntax::C => ["{", "}", "else"].contains(&before),
    }
}
