//! Rewrites the exported macros of a crate that has become a module. `#[macro_export]` would put them at the bundle's
//! root, where they could clash with each other and with the solution's own.

use super::edits::Edits;
use super::items::{Item, ItemKind, items_of};
use super::tokens::{self, Token, comes_after, macro_arguments};

/// A macro that a module offers to its parent.
struct Export<'a> {
    name: &'a str,
    /// These are the `#[cfg]` attributes that it depends on.
    conditions: String,
    /// This leads from that module to the one that holds the macro's name.
    path: String,
}

/// Makes each exported macro a plain one, which a path through the crate's module leads to.
/// `home` is that path, without `crate::`.
pub fn reexport(tokens: &[Token], home: &str, edits: &mut Edits) {
    for Export { name, conditions, path } in exports_of(tokens, home, edits) {
        edits.insert(edits.text.len(), format!("\n{conditions}pub(crate) use self::{path}::{name};"));
    }
}

fn exports_of<'a>(tokens: &'a [Token<'a>], home: &str, edits: &mut Edits) -> Vec<Export<'a>> {
    let mut exports = Vec::new();
    for item in items_of(tokens) {
        let conditions = conditions_of(&item, edits.text);
        match (item.kind, item.block()) {
            (ItemKind::MacroRules, _) => {
                let Some(attribute) = item.attribute("macro_export") else { continue };
                edits.remove_attribute(attribute);
                if tokens::mentions(attribute.content, "local_inner_macros") {
                    qualify_calls(&item.body[3].inner, home, edits);
                }
                // In a module of its own, so that `use` takes no function of the same name along.
                let name = item.body[2].text;
                let path = format!("__{}", item.name.unwrap_or_default());
                let holder = format!("\n{conditions}pub(crate) mod {path} {{ pub(crate) use {name}; }}");
                edits.insert(tokens::span_of(item.tokens).end, holder);
                exports.push(Export { name, conditions, path });
            }
            (ItemKind::Module, Some(block)) => {
                for Export { name, conditions: own, path } in exports_of(&block.inner, home, edits) {
                    // The modules on the way may be private.
                    let holder = path.rsplit("::").next().unwrap_or_default();
                    if holder != path {
                        edits.insert(block.end() - 1, format!("{own}pub(crate) use self::{path};\n"));
                    }
                    let path = format!("{}::{holder}", item.body[1].text);
                    exports.push(Export { name, conditions: format!("{conditions}{own}"), path });
                }
            }
            _ => {}
        }
    }
    exports
}

fn conditions_of(item: &Item, text: &str) -> String {
    let conditions = item.attributes.iter().filter(|attribute| attribute.is("cfg"));
    conditions.map(|attribute| format!("{} ", &text[tokens::span_of(attribute.tokens)])).collect()
}

/// Under `local_inner_macros`, `helper!` means `$crate::helper!`.
fn qualify_calls(rules: &[Token], home: &str, edits: &mut Edits) {
    for (list, at) in tokens::everywhere(rules) {
        if macro_arguments(list, at).is_some() && !comes_after(list, at, "::") && !comes_after(list, at, "$")
        {
            edits.insert(list[at].start, format!("$crate::{home}::"));
        }
    }
}
