//! Reads C and C++ as the preprocessor does: as lines, which a comment or a backslash may carry on, and directives.

use std::ops::Range;

use super::Import;
use super::lexer::{TokenKind, tokens};
use crate::config::language::LanguageKind;

/// With these operators, a condition asks whether a file exists.
const QUESTIONS: [&str; 2] = ["__has_include", "__has_embed"];

#[derive(Default)]
pub struct Line {
    /// This includes its line end.
    pub span: Range<usize>,
    /// This is its text, with a space for each comment.
    pub code: Vec<u8>,
    pub comments: Vec<Range<usize>>,
}

/// A line such as `#ifdef LOCAL`.
pub struct Directive {
    pub name: String,
    pub rest: String,
}

impl Line {
    pub fn is_blank(&self) -> bool {
        self.code.trim_ascii().is_empty()
    }

    pub fn directive(&self) -> Option<Directive> {
        let after_hash = self.code.trim_ascii().strip_prefix(b"#")?;
        let text = String::from_utf8_lossy(after_hash).replace("\\\n", "");
        let name = first_word(text.trim());
        Some(Directive { name: name.into(), rest: text.trim()[name.len()..].trim().into() })
    }
}

impl Directive {
    pub fn reads_file(&self) -> bool {
        ["include", "include_next", "import", "embed"].contains(&self.name.as_str())
    }

    /// Lists the file of each `__has_include` in it.
    pub fn asked_for(&self) -> impl Iterator<Item = Import> {
        let after_questions = QUESTIONS.iter().flat_map(|question| self.rest.split(question).skip(1));
        after_questions.filter_map(|after| {
            after.trim_start_matches("_next").trim_start().strip_prefix('(').map(file_named)
        })
    }
}

/// Names that start with `_` are the compiler's, but for two that contestants define themselves.
pub fn is_compilers_macro(name: &str) -> bool {
    name.starts_with('_') && !["_DEBUG", "_LOCAL"].contains(&name)
}

pub fn first_word(text: &str) -> &str {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next().unwrap_or_default()
}

/// Tells which file an operand such as `"a.h"` or `<a.h>` names.
pub fn file_named(operand: &str) -> Import {
    let between =
        |opening, closing| Some(operand.trim_start().strip_prefix(opening)?.split_once(closing)?.0.into());
    let named = between('"', '"').map(Import::File).or_else(|| between('<', '>').map(Import::SystemHeader));
    named.unwrap_or(Import::Computed)
}

/// Divides a source, which may be in any encoding that extends ASCII, into its lines.
pub fn lines(text: &[u8]) -> Vec<Line> {
    let ascii: String = text.iter().map(|&byte| if byte.is_ascii() { byte.into() } else { '_' }).collect();
    let mut lines = Vec::new();
    let mut line = Line::default();
    for token in tokens(&ascii, LanguageKind::Cpp) {
        let end = token.end();
        line.span.end = end;
        match token.kind {
            TokenKind::LineEnd => {
                lines.push(std::mem::replace(&mut line, Line { span: end..end, ..Line::default() }))
            }
            TokenKind::Comment => {
                line.comments.push(token.start..end);
                line.code.push(b' ');
            }
            _ => line.code.extend_from_slice(&text[token.start..end]),
        }
    }
    lines.extend((!line.span.is_empty()).then_some(line));
    lines
}

pub fn directives(text: &str) -> impl Iterator<Item = Directive> {
    lines(text.as_bytes()).into_iter().filter_map(|line| line.directive())
}

/// Returns a source without what `#if 0` has turned into a comment.
pub fn without_comment_branches(text: &str) -> String {
    let (mut kept, mut depth, mut dropped_at) = (String::new(), 0_usize, None);
    for line in lines(text.as_bytes()) {
        if let Some(directive) = line.directive() {
            if directive.name.starts_with("if") {
                depth += 1;
                dropped_at =
                    dropped_at.or((directive.name == "if" && directive.rest == "0").then_some(depth));
            } else if directive.name.starts_with("el") || directive.name == "endif" {
                dropped_at.take_if(|&mut at| at == depth);
                depth = depth.saturating_sub(usize::from(directive.name == "endif"));
            }
        }
        kept += if dropped_at.is_none() { &text[line.span] } else { "" };
    }
    kept
}

/// Lists the files that a source includes or asks about, whatever the conditions around them.
pub fn imports(text: &str) -> Vec<Import> {
    let mut imports = Vec::new();
    for directive in directives(text) {
        imports.extend(directive.reads_file().then(|| file_named(&directive.rest)));
        imports.extend(directive.asked_for());
    }
    imports
}
