//! Changes a text in a few places, so that the rest stays as its author wrote it.

use std::ops::Range;

use super::items::{Attribute, Item};
use super::tokens::{Kind, Token, span_of};

pub struct Edits<'a> {
    pub text: &'a str,
    changes: Vec<Change>,
}

struct Change {
    span: Range<usize>,
    new: String,
    is_tracked: bool,
}

impl<'a> Edits<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, changes: Vec::new() }
    }

    pub fn replace(&mut self, span: Range<usize>, new: impl Into<String>) {
        self.changes.push(Change { span, new: new.into(), is_tracked: false });
    }

    /// Replaces a span, and has `finish_tracked` tell where the new text has come to lie.
    pub fn replace_tracked(&mut self, span: Range<usize>, new: String) {
        self.changes.push(Change { span, new, is_tracked: true });
    }

    pub fn insert(&mut self, at: usize, new: impl Into<String>) {
        self.replace(at..at, new);
    }

    /// Removes an item, and if it has its lines to itself, those lines and the comment on them too.
    /// `opening` is where the opening bracket of its list ends.
    pub fn remove_item(&mut self, item: &Item, opening: usize) {
        let (after, span) = (item.previous.map_or(opening, Token::end), span_of(item.tokens));
        let rest_of_line = self.text[span.end..].split('\n').next().unwrap_or_default();
        let rest = rest_of_line.trim_start();
        let ends_line = rest.is_empty() || (rest.starts_with("//") && !rest.starts_with("///"));

        let gap = &self.text[after..span.start];
        let attached_from = if gap.contains("/*") {
            Some(gap.trim_end().len())
        } else {
            gap.rfind("\n\n").or(gap.find('\n')).or((after == 0).then_some(0))
        };
        match attached_from {
            Some(from) if ends_line => {
                let start = after + gap[..from].trim_end().len();
                self.replace(start..span.end + rest_of_line.len(), "");
            }
            _ => self.replace(span.start..span.end + rest_of_line.len() - rest.len(), ""),
        }
    }

    /// The comment above an attribute belongs to its item, and stays.
    pub fn remove_attribute(&mut self, attribute: &Attribute) {
        let span = span_of(attribute.tokens);
        let rest = &self.text[span.end..];
        self.replace(span.start..span.end + rest.len() - rest.trim_start().len(), "");
    }

    pub fn finish(self) -> String {
        self.finish_tracked().0
    }

    pub fn finish_tracked(mut self) -> (String, Vec<Range<usize>>) {
        self.changes.sort_by_key(|change| (change.span.start, !change.span.is_empty()));
        let mut result = String::with_capacity(self.text.len());
        let mut tracked = Vec::new();
        let mut copied = 0;
        for Change { span, new, is_tracked } in self.changes {
            // Removals may overlap in the space between their tokens.
            result += &self.text[copied..span.start.max(copied)];
            if is_tracked {
                tracked.push(result.len()..result.len() + new.len());
            }
            result += &new;
            copied = copied.max(span.end);
        }
        (result + &self.text[copied..], tracked)
    }
}

/// Returns the same tokens on the same lines, but with no comments, indentation or empty lines.
pub fn compacted(text: &str, tokens: &[Token]) -> String {
    let mut pieces = Vec::new();
    flatten(tokens, &mut pieces);
    let mut result = String::new();
    let mut copied = 0;
    for span in pieces {
        let gap = &text[copied..span.start];
        if !gap.is_empty() && !result.is_empty() {
            result.push(if gap.contains('\n') { '\n' } else { ' ' });
        }
        copied = span.end;
        result += &text[span];
    }
    result + "\n"
}

fn flatten(tokens: &[Token], pieces: &mut Vec<Range<usize>>) {
    for token in tokens {
        match token.kind {
            Kind::DocComment => {}
            Kind::Group(_) => {
                pieces.push(token.start..token.start + 1);
                flatten(&token.inner, pieces);
                pieces.push(token.end() - 1..token.end());
            }
            _ => pieces.push(token.span()),
        }
    }
}
