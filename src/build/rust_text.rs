//! What the text of one Rust file names: other files, and crates. It need not compile.

use std::collections::{BTreeSet, HashSet};

#[derive(Default)]
pub struct Outline<'a> {
    pub modules: Vec<FileModule<'a>>,
    /// The paths in `include!`, `include_str!` and `include_bytes!`, and whether each is code.
    pub included: Vec<(&'a str, bool)>,
    /// The names that start a path and may be a crate's. Some are not, but no crate is missing.
    pub path_roots: BTreeSet<&'a str>,
}

/// A `mod name;`.
pub struct FileModule<'a> {
    /// None if a macro supplies it.
    pub name: Option<&'a str>,
    /// What its `#[path]` attributes say; under `cfg_attr` there can be several.
    pub paths: Vec<&'a str>,
    /// The folders of the inline modules around it, outermost first.
    pub within: Vec<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Word(&'a str),
    Text(&'a str),
    /// `::`
    Colons,
    Sign(char),
}

use Token::{Colons, Sign, Text, Word};

/// What an opening brace has started.
enum Block<'a> {
    Module {
        folder: &'a str,
    },
    /// In `a::{b, c}`, no name is a crate's.
    ImportsBelow,
    /// In `use {a, b}`, each is.
    Imports,
    Other,
}

/// rustc gives up long before.
const DEPTH_LIMIT: usize = 256;

pub fn outline(text: &str) -> Outline<'_> {
    let tokens = tokens(text);
    let token =
        |index: Option<usize>| index.and_then(|index| tokens.get(index)).copied().unwrap_or(Sign(';'));

    let mut outline = Outline::default();
    // Each with where it starts, which tells it from all others.
    let mut blocks: Vec<(usize, Block)> = Vec::new();
    let mut own_modules = HashSet::new();
    let mut roots = Vec::new();
    // Of the attributes since the last item.
    let (mut paths, mut is_conditional) = (Vec::new(), false);

    for at in 0..tokens.len() {
        let [earlier, before] = [2, 1].map(|back| token(at.checked_sub(back)));
        let [next, after_next] = [1, 2].map(|ahead| token(Some(at + ahead)));
        match (tokens[at], next, after_next) {
            (Word("path"), Sign('='), Text(path)) if matches!(before, Sign('[' | ',')) => paths.push(path),
            (Word("cfg"), Sign('('), _) => is_conditional = true,
            (Word(name @ ("include" | "include_str" | "include_bytes")), Sign('!'), _) => {
                if let Text(path) = token(Some(at + 3)) {
                    outline.included.push((path, name == "include"));
                }
            }
            (Word("mod"), Word(name), Sign(end @ (';' | '{'))) => {
                if !is_conditional {
                    own_modules.insert((blocks.last().map(|(start, _)| *start), name));
                }
                if end == ';' {
                    let paths = std::mem::take(&mut paths);
                    outline.modules.push(FileModule { name: Some(name), paths, within: folders(&blocks) });
                }
            }
            (Word("mod"), Sign('$'), _) if token(Some(at + 3)) == Sign(';') => {
                outline.modules.push(FileModule { name: None, paths: Vec::new(), within: folders(&blocks) });
            }
            (Word(name), ..) => {
                if before == Colons && !ends_a_segment(earlier)
                    || (earlier, before) == (Word("extern"), Word("crate"))
                {
                    outline.path_roots.insert(name);
                } else if starts_a_path(before, next, blocks.last().map(|(_, block)| block)) {
                    let module = blocks.iter().rfind(|(_, block)| matches!(block, Block::Module { .. }));
                    roots.push((module.map(|(start, _)| *start), name));
                }
            }
            (Sign('{'), ..) if blocks.len() == DEPTH_LIMIT => break,
            (Sign('{'), ..) => blocks.push((at, block(earlier, before, paths.last().copied()))),
            (Sign('}'), ..) => _ = blocks.pop(),
            _ => {}
        }
        if matches!(tokens[at], Sign(';' | '{' | '}')) {
            paths.clear();
            is_conditional = false;
        }
    }

    // A module hides the crate of its name, but only from the module that declares it.
    roots.retain(|root| !own_modules.contains(root));
    outline.path_roots.extend(roots.into_iter().map(|(_, name)| name));
    outline
}

fn block<'a>(earlier: Token<'a>, before: Token<'a>, path: Option<&'a str>) -> Block<'a> {
    match (earlier, before) {
        (Word("mod"), Word(name)) => Block::Module { folder: path.unwrap_or(name) },
        (_, Word("use")) | (Word("use"), Colons) => Block::Imports,
        (_, Colons) => Block::ImportsBelow,
        _ => Block::Other,
    }
}

fn folders<'a>(blocks: &[(usize, Block<'a>)]) -> Vec<&'a str> {
    let mut folders = Vec::new();
    for (_, block) in blocks {
        if let Block::Module { folder } = block {
            folders.push(*folder);
        }
    }
    folders
}

/// Whether a `::` after this token carries a path on, and does not start one.
fn ends_a_segment(token: Token) -> bool {
    const BEFORE_PATHS: [&str; 14] = [
        "use", "as", "in", "let", "mut", "dyn", "impl", "for", "if", "while", "match", "return", "where",
        "const",
    ];
    matches!(token, Word(word) if !BEFORE_PATHS.contains(&word))
}

fn starts_a_path(before: Token, next: Token, block: Option<&Block>) -> bool {
    match (before, block) {
        (Colons | Sign('.' | '$'), _) | (_, Some(Block::ImportsBelow)) => false,
        (Word("use"), _) | (Sign('{' | ','), Some(Block::Imports)) => true,
        _ => next == Colons,
    }
}

/// Without comments and character literals.
fn tokens(text: &str) -> Vec<Token<'_>> {
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let after_first = &rest[first.len_utf8()..];
        let (token, after) = if rest.starts_with("//") {
            (None, rest.split_once('\n').map_or("", |(_, after)| after))
        } else if rest.starts_with("/*") {
            (None, after_block_comment(rest))
        } else if let Some(after) = rest.strip_prefix("::") {
            (Some(Colons), after)
        } else if let Some(after) = rest.strip_prefix("..") {
            (Some(Sign('…')), after)
        } else if let Some((inside, after)) = raw_string(rest) {
            (Some(Text(inside)), after)
        } else if first == '"' {
            let (inside, after) = until_unescaped('"', after_first);
            (Some(Text(inside)), after)
        } else if first == '\'' && (after_first.starts_with('\\') || after_first.chars().nth(1) == Some('\''))
        {
            (None, until_unescaped('\'', after_first).1)
        } else if is_in_word(first) {
            let word = rest.strip_prefix("r#").unwrap_or(rest);
            let (word, after) = word.split_at(word.find(|c| !is_in_word(c)).unwrap_or(word.len()));
            (Some(Word(word)), after)
        } else {
            (Some(Sign(first)), after_first)
        };
        tokens.extend(token);
        rest = after.trim_start();
    }
    tokens
}

/// These nest.
fn after_block_comment(mut rest: &str) -> &str {
    let mut depth = 0;
    while let Some(at) = rest.find(['/', '*']) {
        rest = &rest[at..];
        let step = match rest.get(..2) {
            Some("/*") => 1,
            Some("*/") => -1,
            _ => 0,
        };
        depth += step;
        rest = &rest[if step == 0 { 1 } else { 2 }..];
        if depth == 0 {
            return rest;
        }
    }
    ""
}

/// The inside of the `r#"…"#` that starts `code`, and what follows it.
fn raw_string(code: &str) -> Option<(&str, &str)> {
    let after_prefix = code.strip_prefix(['b', 'c']).unwrap_or(code).strip_prefix('r')?;
    let quoted = after_prefix.trim_start_matches('#');
    let inside = quoted.strip_prefix('"')?;
    let closing = format!("\"{}", "#".repeat(after_prefix.len() - quoted.len()));
    Some(inside.split_once(&closing).unwrap_or((inside, "")))
}

fn until_unescaped(quote: char, text: &str) -> (&str, &str) {
    let mut characters = text.char_indices();
    while let Some((at, character)) = characters.next() {
        if character == quote {
            return (&text[..at], &text[at + 1..]);
        }
        if character == '\\' {
            characters.next();
        }
    }
    (text, "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names_num(text: &str) -> bool {
        outline(text).path_roots.contains("num")
    }

    #[test]
    fn a_crate_is_found_however_it_is_named() {
        for text in [
            "use num::Zero;",
            "use num as n;",
            "use {std::io, num};",
            "#[macro_use] extern crate num;",
            "#[num::fast] fn main() {}",
            "fn f<'a>(x: &'a str) { for _ in 0..num::one() {} }",
            "fn f() { let q = ['\"', '\\'']; let s = r#\"\"\"#; num::one() }",
            "mod num {} fn f() { return ::num::one(); }",
            "mod lib { pub mod num {} } use num::Zero;",
            "mod num {} mod lib { use num::Zero; }",
            "#[cfg(not(atcoder))] mod num; use num::Zero;",
        ] {
            assert!(names_num(text), "{text}");
        }
    }

    #[test]
    fn what_only_shares_its_name_is_not() {
        for text in [
            "use std::num::Wrapping; use std::{io, num::NonZero};",
            "// use num::Zero;\n/* /* */ num::one() */",
            "fn f(num: i32) { x.num::<i32>(); \"\\\" num::one()\"; }",
            "fn f() { num::one() } mod num;",
            "/* num::",
        ] {
            assert!(!names_num(text), "{text}");
        }
    }

    #[test]
    fn a_module_knows_its_path_and_its_folders() {
        let outline = outline("mod a { #[path = \"x.rs\"] pub(crate) mod b; mod r#c; } // mod d;\nmod e;");
        let found: Vec<_> = outline
            .modules
            .iter()
            .map(|it| format!("{:?} {} {:?}", it.within, it.name.unwrap(), it.paths))
            .collect();
        assert_eq!(found, [r#"["a"] b ["x.rs"]"#, r#"["a"] c []"#, "[] e []"]);
    }
}
