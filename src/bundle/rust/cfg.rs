//! What a `cfg` comes to in a bundle. Features and `test` are settled here; the site's compiler settles the rest.

use std::collections::BTreeSet;

use super::edits::Edits;
use super::items::Attribute;
use super::tokens::{Token, comma_separated, span_of};

const NEVER_SET: [&str; 4] = ["test", "doc", "doctest", "docsrs"];

#[derive(Clone, Copy)]
pub struct Features<'a>(pub &'a BTreeSet<String>);

impl Features<'_> {
    /// None if it depends on the compiler's flags or its target.
    pub fn decide(self, predicate: &[Token]) -> Option<bool> {
        match predicate {
            [name] if NEVER_SET.contains(&name.text) => Some(false),
            [name, _equals, value] if name.is("feature") => Some(self.0.contains(&value.string()?)),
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
