//! Carries source over to a later edition, where its tokens alone show how. The build finds the rest.

use anyhow::Result;

use super::edits::Edits;
use super::items::{imports_of, use_tree};
use super::paths::starts_absolute_path;
use super::tokens::{self, Kind, Token, comes_after, follows, macro_definition};

/// Each keyword has the edition that reserved it.
const NEW_KEYWORDS: [(&str, u16); 4] = [("async", 2018), ("await", 2018), ("try", 2018), ("gen", 2024)];
const UNSAFE_ATTRIBUTES: [&str; 3] = ["no_mangle", "export_name", "link_section"];

#[derive(Clone, Copy)]
pub struct Move {
    pub from: u16,
    pub to: u16,
}

impl Move {
    fn reaches(self, edition: u16) -> bool {
        self.from < edition && edition <= self.to
    }

    /// `is_crate` tells whether a name is that of another crate.
    pub fn apply(self, text: &str, is_crate: impl Fn(&str) -> bool) -> Result<String> {
        let tokens = tokens::read_again(text)?;
        let mut edits = Edits::new(text);
        let mut has_static_mut = false;
        for (list, at) in tokens::everywhere(&tokens) {
            let token = &list[at];
            if NEW_KEYWORDS.iter().any(|&(word, since)| token.is(word) && self.reaches(since)) {
                edits.replace(token.span(), format!("r#{}", token.text));
            }
            if self.reaches(2018) {
                root_paths(list, at, &is_crate, &mut edits);
            }
            if self.reaches(2021) && token.is("...") && at > 0 && list[at - 1].kind == Kind::Literal {
                edits.replace(token.span(), "..=");
            }
            if self.reaches(2024) {
                mark_unsafe(list, at, &mut edits);
                has_static_mut |= follows(list, at, &["static", "mut"]) && !comes_after(list, at, "'");
            }
            if let Some((_, rules)) = macro_definition(list, at) {
                self.keep_fragments(rules, &mut edits);
            }
        }

        if has_static_mut {
            edits.insert(0, "#![allow(static_mut_refs)]\n");
        }
        Ok(edits.finish())
    }

    /// `pat` and `expr` have come to match more, which could pick another of a macro's rules.
    fn keep_fragments(self, rules: &Token, edits: &mut Edits) {
        let is_matcher = |&at: &usize| follows(&rules.inner, at + 1, &["=>"]);
        let matchers = (0..rules.inner.len()).filter(is_matcher).map(|at| &rules.inner[at].inner);
        let places: Vec<_> = matchers.flat_map(|matcher| tokens::everywhere(matcher)).collect();
        let has = |text: &str| places.iter().any(|&(list, at)| list[at].is(text));

        for &(list, at) in &places {
            if at < 3 || !list[at - 3].is("$") || !list[at - 1].is(":") {
                continue;
            }
            if list[at].is("pat") && self.reaches(2021) {
                edits.replace(list[at].span(), "pat_param");
            } else if list[at].is("expr") && self.reaches(2024) && (has("_") || has("const")) {
                edits.replace(list[at].span(), "expr_2021");
            }
        }
    }
}

/// In 2015, `use a::b` and `::a::b` start at the crate's root.
fn root_paths(list: &[Token], at: usize, is_crate: impl Fn(&str) -> bool, edits: &mut Edits) {
    let is_own = |name: &str| !["self", "super", "crate", "std", "core"].contains(&name) && !is_crate(name);
    if let Some(tree) = use_tree(list, at) {
        let imports = imports_of(tree);
        let mut firsts: Vec<_> = imports
            .iter()
            .filter(|import| !import.is_absolute)
            .filter_map(|import| import.path.first())
            .collect();
        firsts.dedup_by_key(|first| first.start);
        for first in firsts.into_iter().filter(|first| is_own(first.text) && !follows(tree, 0, &["$"])) {
            edits.insert(first.start, "crate::");
        }
    } else if starts_absolute_path(list, at) && list.get(at + 1).and_then(Token::word).is_some_and(is_own) {
        edits.insert(list[at].start, "crate");
    }
}

fn mark_unsafe(list: &[Token], at: usize, edits: &mut Edits) {
    let token = &list[at];
    if token.is("extern") && !comes_after(list, at, "unsafe") {
        let after_abi = list[at + 1..].iter().find(|next| next.kind != Kind::Literal);
        if after_abi.is_some_and(|next| next.is_group('{')) {
            edits.insert(token.start, "unsafe ");
        }
    } else if token.is_group('[')
        && comes_after(list, at, "#")
        && token.inner.first().is_some_and(|name| UNSAFE_ATTRIBUTES.contains(&name.text))
    {
        edits.insert(token.start + 1, "unsafe(");
        edits.insert(token.end() - 1, ")");
    }
}
