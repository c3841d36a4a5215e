//! Crates become modules of one crate, so the paths that lead to them or start in them are rewritten.

use std::collections::{BTreeSet, HashSet};

use super::Part;
use super::crates::{Dependency, SOLUTION};
use super::edits::Edits;
use super::exports;
use super::items::{Import, Item, ItemKind, attributes_at, imports_of, item_at, use_tree};
use super::outline::Outline;
use super::paths::{starts_absolute_path, starts_relative_path};
use super::tokens::{self, Kind, Token, comes_after, macro_arguments, macro_definition};

/// These are a library's attributes that only a crate's root may have, and that the bundle can do without.
const DROPPED_ATTRIBUTES: [&str; 9] =
    ["no_std", "no_main", "crate_name", "crate_type", "doc", "deny", "forbid", "warn", "no_builtins"];
/// The bundle's root takes over these attributes of a library.
const HOISTED_ATTRIBUTES: [&str; 3] = ["feature", "recursion_limit", "type_length_limit"];

/// What has to stand at the bundle's root.
#[derive(Default)]
pub struct Hoisted {
    pub attributes: BTreeSet<String>,
    pub items: BTreeSet<String>,
}

struct Relocator<'a, 'b> {
    outline: &'a Outline<'a>,
    homes: &'b [String],
    part: usize,
    within: Within,
    edits: Edits<'b>,
    hoisted: &'b mut Hoisted,
    /// The crate names these parts in a `#[macro_use] extern crate`.
    macro_sources: Vec<usize>,
    /// These are the macros that the crate calls, other than from a macro.
    called_here: HashSet<&'a str>,
}

/// What a module says that may hide a crate's name.
#[derive(Default)]
struct Scope<'a> {
    types: HashSet<&'a str>,
    imports: Vec<Import<'a>>,
    called: Vec<&'a str>,
    /// These are names that only the compiler can tell the meaning of.
    unsure: BTreeSet<&'a str>,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Code,
    /// The tokens are the rules of a macro that this crate uses.
    Macro,
    /// The tokens are the rules of a macro that only other crates use, to which `crate` is the caller's.
    MacroForOthers,
}

/// Returns a part's new text. `homes` has for each part the path of its module, without `crate::`. The solution's is
/// empty.
pub fn relocated<'a>(
    outline: &'a Outline<'a>,
    homes: &[String],
    part: usize,
    hoisted: &mut Hoisted,
) -> String {
    let tokens = outline.modules[part].tokens;
    let mut relocator = Relocator {
        outline,
        homes,
        part,
        within: Within::Code,
        edits: Edits::new(&outline.parts[part].text),
        hoisted,
        macro_sources: Vec::new(),
        called_here: HashSet::new(),
    };
    for entry in outline.entries.iter().filter(|entry| entry.part == part) {
        if entry.item.kind != ItemKind::MacroRules && entry.child.is_none() {
            let lists = outline.with_macros(entry.item.body);
            relocator.called_here.extend(lists.into_iter().flat_map(tokens::macros_called));
        }
        if let (Some((name, _)), Some(_)) = (entry.item.extern_crate(), entry.item.attribute("macro_use"))
            && let Some(&Dependency::Inlined(source)) = outline.dependency(part, name)
        {
            relocator.macro_sources.push(source);
        }
    }

    if part != SOLUTION {
        relocator.crate_attributes(tokens);
        exports::reexport(tokens, &homes[part], &mut relocator.edits);
    }
    relocator.module(tokens, outline.parts[part].text.len());
    relocator.edits.finish()
}

impl<'a> Scope<'a> {
    fn gather(&mut self, tokens: &'a [Token<'a>]) {
        for (at, token) in tokens.iter().enumerate() {
            if ["mod", "struct", "enum", "trait", "type"].iter().any(|word| comes_after(tokens, at, word)) {
                self.types.extend(token.word());
            } else if let Some(tree) = use_tree(tokens, at) {
                self.imports.extend(imports_of(tree));
            } else if macro_arguments(tokens, at).is_some() {
                self.called.extend(token.word());
            } else if !is_module_block(tokens, at) {
                self.gather(&token.inner);
            }
        }
    }

    fn binds(&self, name: &str) -> impl Iterator<Item = &Import<'a>> {
        self.imports.iter().filter(move |import| !import.is_glob && import.binding() == name)
    }
}

fn is_module_block(tokens: &[Token], at: usize) -> bool {
    at >= 2 && tokens[at - 2].is("mod") && tokens[at].is_group('{')
}

impl<'a> Relocator<'a, '_> {
    fn own(&self) -> &'a Part<'a> {
        &self.outline.parts[self.part]
    }

    fn path_to(&self, dependency: &Dependency) -> String {
        match dependency {
            Dependency::Inlined(SOLUTION) => "crate".into(),
            Dependency::Inlined(part) => format!("crate::{}", self.homes[*part]),
            Dependency::Provided { name, .. } => format!("::{name}"),
        }
    }

    fn crate_attributes(&mut self, tokens: &[Token]) {
        for attribute in attributes_at(tokens, 0, true) {
            let is_one_of = |names: &[&str]| {
                let is_conditional =
                    |name| attribute.is("cfg_attr") && tokens::mentions(attribute.content, name);
                names.iter().any(|name| attribute.is(name) || is_conditional(name))
            };
            if is_one_of(&HOISTED_ATTRIBUTES) {
                self.hoisted.attributes.insert(self.edits.text[tokens::span_of(attribute.tokens)].into());
            }
            if is_one_of(&HOISTED_ATTRIBUTES) || is_one_of(&DROPPED_ATTRIBUTES) {
                self.edits.remove_attribute(&attribute);
            }
        }
    }

    /// `end` is where an item can be added to it.
    fn module(&mut self, tokens: &'a [Token<'a>], end: usize) {
        let mut scope = Scope::default();
        scope.gather(tokens);
        self.list(tokens, &mut scope);

        // A glob yields to the module's own names, just as the names of crates do.
        if !scope.unsure.is_empty() {
            let path_to = |name: &str| self.path_to(&self.own().dependencies[name]);
            let uses: String =
                scope.unsure.iter().map(|name| format!("pub use {} as {name}; ", path_to(name))).collect();
            self.edits.insert(end, format!("\nmod __crates {{ {uses}}}\nuse self::__crates::*;\n"));
        }
        self.import_macros(&scope, end);
    }

    /// Imports the macros that `#[macro_use] extern crate` gave.
    fn import_macros(&mut self, scope: &Scope<'a>, end: usize) {
        let outline = self.outline;
        let mut called: BTreeSet<_> = scope.called.iter().copied().collect();
        for name in scope.called.iter().filter(|_| !self.macro_sources.is_empty()) {
            let rules = outline.macros(name).flat_map(|(_, entry)| outline.with_macros(entry.item.body));
            called.extend(rules.flat_map(tokens::macros_called));
        }

        for name in called {
            let is_own = outline.macros(name).any(|(_, entry)| entry.part == self.part);
            // Of several, the last one counts.
            let source = self.macro_sources.iter().rfind(|&&source| outline.exports(source, name));
            if let Some(&source) = source.filter(|_| !is_own && scope.binds(name).next().is_none()) {
                self.edits.insert(end, format!("\nuse crate::{}::{name};\n", self.homes[source]));
            }
        }
    }

    fn list(&mut self, tokens: &'a [Token<'a>], scope: &mut Scope<'a>) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let may_be_extern = ["#", "pub", "extern"].contains(&token.text);
            let item = may_be_extern.then(|| item_at(tokens, at)).flatten();
            if let Some(item) = item.filter(|item| item.kind == ItemKind::ExternCrate) {
                self.extern_crate(&item);
                at += item.tokens.len();
                continue;
            }

            if let Some((name, rules)) = macro_definition(tokens, at) {
                let is_for_others = self.outline.exports(self.part, name) && !self.called_here.contains(name);
                let outer = self.within;
                self.within = if is_for_others { Within::MacroForOthers } else { Within::Macro };
                self.list(&rules.inner, scope);
                self.within = outer;
                at += 3;
            } else if let Some(tree) = use_tree(tokens, at) {
                // Such a macro is no longer public, and what is not cannot be passed on as if it were.
                if comes_after(tokens, at, "pub") && self.offers_macro(tokens, at) {
                    self.edits.insert(tokens[at - 1].end(), "(crate)");
                }
                self.tree(tree, scope);
                at += tree.len();
            } else if token.is("pub") && tokens.get(at + 1).is_some_and(|group| group.is("(crate)")) {
                // Or else it would reach the other crates too, and might hide a name or a method there.
                if self.part != SOLUTION && self.within == Within::Code && !self.offers_macro(tokens, at + 2)
                {
                    self.edits
                        .replace(tokens[at + 1].span(), format!("(in crate::{})", self.homes[self.part]));
                }
                at += 1;
            } else if token.is("crate") {
                self.own_root(token, comes_after(tokens, at, "$"));
            } else if starts_relative_path(tokens, at) {
                self.first_segment(token, None, false, scope);
            } else if at > 0 && starts_absolute_path(tokens, at - 1) {
                self.first_segment(token, Some(&tokens[at - 1]), false, scope);
            } else if is_module_block(tokens, at) {
                self.module(&token.inner, token.end() - 1);
            } else if matches!(token.kind, Kind::Group(_)) {
                self.list(&token.inner, scope);
            }
            at += 1;
        }
    }

    /// Whether a `use` starts at `at`, and names a macro that was exported.
    fn offers_macro(&self, tokens: &[Token], at: usize) -> bool {
        let tree = tokens.get(at).and_then(|_| use_tree(tokens, at)).unwrap_or_default();
        let is_exported = |import: &Import| self.outline.library_exports(import.target());
        !tree.is_empty() && imports_of(tree).iter().any(is_exported)
    }

    fn own_root(&mut self, word: &Token, has_dollar: bool) {
        if self.part != SOLUTION && (has_dollar || self.within != Within::MacroForOthers) {
            self.edits.insert(word.end(), format!("::{}", self.homes[self.part]));
        }
    }

    fn tree(&mut self, tree: &'a [Token<'a>], scope: &mut Scope<'a>) {
        let (colons, rest) = match tree {
            [colons, rest @ ..] if colons.is("::") => (Some(colons), rest),
            _ => (None, tree),
        };
        match rest {
            [dollar, word, ..] if dollar.is("$") && word.is("crate") => self.own_root(word, true),
            [word, ..] if word.is("crate") => self.own_root(word, false),
            [branches] if branches.is_group('{') => {
                for branch in tokens::comma_separated(&branches.inner) {
                    self.tree(branch, scope);
                }
            }
            [word, more @ ..] => {
                let is_replaced = self.first_segment(word, colons, true, scope);
                // `use name;` and `use name::{self};` give that very name.
                if is_replaced && more.is_empty() {
                    self.edits.insert(word.end(), format!(" as {}", word.text));
                }
                for own in more.iter().skip(1).take(1).flat_map(|group| tokens::comma_separated(&group.inner))
                {
                    if is_replaced && own.len() == 1 && own[0].is("self") {
                        self.edits.insert(own[0].end(), format!(" as {}", word.text));
                    }
                }
            }
            [] => {}
        }
    }

    /// Rewrites the start of a path if it names a crate that is called otherwise now.
    fn first_segment(
        &mut self,
        word: &Token<'a>,
        colons: Option<&Token>,
        is_in_use: bool,
        scope: &mut Scope<'a>,
    ) -> bool {
        let Some(name) = word.word() else { return false };
        // A macro may name its own crate as its callers do.
        let itself = Dependency::Inlined(self.part);
        let is_itself = self.within == Within::MacroForOthers && name == self.own().of.name;
        let Some(dependency) = self.own().dependencies.get(name).or(is_itself.then_some(&itself)) else {
            return false;
        };
        let is_there = match dependency {
            Dependency::Inlined(part) => *part == SOLUTION || !self.homes[*part].is_empty(),
            Dependency::Provided { name: real, .. } => real != name,
        };
        if !is_there || (colons.is_none() && scope.types.contains(name)) {
            return false;
        }
        if colons.is_none() && !is_itself && self.may_be_hidden(word, is_in_use, scope) {
            scope.unsure.insert(name);
            return false;
        }
        self.edits.replace(colons.unwrap_or(word).start..word.end(), self.path_to(dependency));
        true
    }

    /// Whether an import may have brought in a module with the name of a crate.
    fn may_be_hidden(&self, word: &Token, is_in_use: bool, scope: &Scope) -> bool {
        let name = word.text;
        let is_module = self.outline.definitions(name).any(|(_, entry)| entry.child.is_some());
        let mut others = scope
            .binds(name)
            .filter(|import| import.path.first().is_none_or(|first| first.start != word.start));
        // In a `use`, a glob could not hide it without an error.
        let has_glob = !is_in_use && scope.imports.iter().any(|import| import.is_glob);
        (is_module && has_glob)
            || others.any(|import| is_module || import.alias.is_some() || import.first() != name)
    }

    fn extern_crate(&mut self, item: &Item) {
        let Some((name, alias)) = item.extern_crate() else { return };
        let itself = Dependency::Inlined(self.part);
        let dependency = if name == "self" { Some(&itself) } else { self.own().dependencies.get(name) };
        let real = match dependency {
            Some(Dependency::Inlined(SOLUTION)) => return,
            Some(Dependency::Inlined(_)) => None,
            Some(Dependency::Provided { name, .. }) => Some(name.as_str()),
            None => Some(name),
        };
        if self.part == SOLUTION && real == Some(name) {
            return;
        }

        if let Some(attribute) = item.attribute("macro_use") {
            self.edits.remove_attribute(attribute);
            self.hoisted.items.extend(real.map(|real| format!("#[macro_use] extern crate {real} as _;")));
        }
        if real == Some("alloc") {
            self.hoisted.items.insert("extern crate alloc;".into());
        }
        let new = match (real, dependency) {
            (None, Some(inlined)) => format!("use {} as {alias};", self.path_to(inlined)),
            _ if real == Some(name) => return,
            _ => format!("extern crate {} as {alias};", real.unwrap_or(name)),
        };
        self.edits.replace(tokens::span_of(item.body), new);
    }
}
