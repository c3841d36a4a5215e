//! Decides what a `cfg` comes to in a bundle. Features and `test` are settled here, and the site settles the rest.

use std::collections::BTreeSet;

use super::edits::Edits;
use super::items::Attribute;
use super::tokens::{Kind, Token, comma_separated, macro_arguments, macro_definition, mentions, span_of};

const NEVER_SET: [&str; 4] = ["test", "doc", "doctest", "docsrs"];

#[derive(Clone, Copy)]
pub struct Features<'a> {
    pub enabled: &'a BTreeSet<String>,
    /// These features may be on or off where the code ends up.
    pub unknown: Option<&'a BTreeSet<String>>,
}

/// Whether the macro whose definition starts at `at` has `#[macro_export]`.
pub fn is_exported(tokens: &[Token], at: usize) -> bool {
    let is_of_attribute =
        |token: &&Token| token.is("#") || token.is_group('[') || token.kind == Kind::DocComment;
    tokens[..at].iter().rev().take_while(is_of_attribute).any(|token| mentions(&token.inner, "macro_export"))
}

/// Returns one of the `enabled` features that these texts may still ask about. A bundle is built with none.
///
/// Only a macro can put together a `cfg` that has not been settled. It cannot make up the word `feature` or the
/// feature's name, though, so both stand among the rules or the arguments of some macro.
pub fn unsettled<'a>(texts: &[Vec<Token>], enabled: &BTreeSet<&'a String>) -> Option<&'a String> {
    let mut asks = false;
    let mut named = None;
    let mut lists: Vec<_> = texts.iter().map(|tokens| (&tokens[..], false)).collect();
    while let Some((list, is_in_macro)) = lists.pop() {
        for (at, token) in list.iter().enumerate() {
            let is_of_macro = (at >= 2 && macro_arguments(list, at - 2).is_some())
                || (at >= 3 && macro_definition(list, at - 3).is_some());
            lists.push((&token.inner, is_in_macro || is_of_macro));
            if is_in_macro {
                asks |= token.word() == Some("feature");
                named = named.or_else(|| enabled.get(&token.string()?).copied());
            }
        }
    }
    named.filter(|_| asks)
}

impl Features<'_> {
    /// Returns None if the predicate depends on the compiler's flags or its target.
    pub fn decide(self, predicate: &[Token]) -> Option<bool> {
        match predicate {
            [name] if NEVER_SET.contains(&name.text) => Some(false),
            [name, _equals, value] if name.is("feature") => {
                let feature = value.string()?;
                let is_known = self.unknown.is_none_or(|unknown| !unknown.contains(&feature));
                is_known.then(|| self.enabled.contains(&feature))
            }
            [predicate @ .., comma] if comma.is(",") => self.decide(predicate),
            [operator, operands] => {
                let values: Vec<_> = comma_separated(&operands.inner).map(|part| self.decide(part)).collect();
                let deciding = match operator.text {
                    "not" => return Some(!(*values.first()?)?),
                    "any" => true,
                    "all" => false,
                    _ => return None,
                };
                if values.contains(&Some(deciding)) {
                    return Some(deciding);
                }
                (!values.contains(&None)).then_some(!deciding)
            }
            _ => None,
        }
    }

    /// Whether these attributes take their item out of the build.
    pub fn rule_out(self, attributes: &[Attribute]) -> bool {
        attributes.iter().any(|attribute| {
            let is_test = attribute.content.len() == 1 && (attribute.is("test") || attribute.is("bench"));
            is_test || (attribute.is("cfg") && self.decide(attribute.arguments()) == Some(false))
        })
    }

    /// Writes what is known into a predicate: `all()` holds, and `any()` does not.
    pub fn settle(self, predicate: &[Token], edits: &mut Edits) {
        match (self.decide(predicate), predicate) {
            (Some(holds), _) => edits.replace(span_of(predicate), if holds { "all()" } else { "any()" }),
            (None, [_operator, operands]) => {
                for operand in comma_separated(&operands.inner) {
                    self.settle(operand, edits);
                }
            }
            _ => {}
        }
    }
}
