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

/// What all the crates of a bundle share.
pub struct Layout<'a> {
    pub outline: &'a Outline<'a>,
    /// This has for each part the path of its module, without `crate::`. The solution's is empty.
    pub homes: Vec<String>,
    /// This has for each part the macros that it exports.
    pub macros: Vec<Vec<&'a str>>,
}

/// What has to stand at the bundle's root.
#[derive(Default)]
pub struct Hoisted {
    pub attributes: BTreeSet<String>,
    pub items: BTreeSet<String>,
}

struct Relocator<'a, 'b> {
    layout: &'b Layout<'a>,
    part: usize,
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

impl<'a> Layout<'a> {
    pub fn relocated(&self, part: usize, hoisted: &mut Hoisted) -> String {
        let tokens = self.outline.modules[part].tokens;
        let mut relocator = Relocator {
            layout: self,
            part,
            edits: Edits::new(&self.outline.parts[part].text),
            hoisted,
            macro_sources: Vec::new(),
            called_here: HashSet::new(),
        };
        for entry in
            self.outline.entries.iter().filter(|entry| self.outline.modules[entry.module].part == part)
        {
            if entry.item.kind != ItemKind::MacroRules && entry.child.is_none() {
                let lists = self.outline.with_macros(entry.item.body);
                relocator.called_here.extend(lists.into_iter().flat_map(tokens::macros_called));
            }
            if let (Some((name, _)), Some(_)) = (entry.item.extern_crate(), entry.item.attribute("macro_use"))
                && let Some(&Dependency::Inlined(source)) = self.outline.dependency(part, name)
            {
                relocator.macro_sources.push(source);
            }
        }

        if part != SOLUTION {
            relocator.crate_attributes(tokens);
            exports::reexport(tokens, &self.homes[part], &mut relocator.edits);
        }
        relocator.module(tokens, self.outline.parts[part].text.len(), Within::Code);
        relocator.edits.finish()
    }

    fn path_to(&self, dependency: &Dependency) -> String {
        match dependency {
            Dependency::Inlined(SOLUTION) => "crate".into(),
            Dependency::Inlined(part) => format!("crate::{}", self.homes[*part]),
            Dependency::Provided { name, .. } => format!("::{name}"),
        }
    }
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
        &self.layout.outline.parts[self.part]
    }

    fn crate_attributes(&mut self, tokens: &[Token]) {
        for attribute in attributes_at(tokens, 0, true) {
            let own_tokens = &tokens[attribute.range.clone()];
            let is_one_of = |names: &[&str]| {
                let is_conditional =
                    |name| attribute.is("cfg_attr") && tokens::mentions(attribute.content, name);
                names.iter().any(|name| attribute.is(name) || is_conditional(name))
            };
            if is_one_of(&HOISTED_ATTRIBUTES) {
                self.hoisted.attributes.insert(self.edits.text[tokens::span_of(own_tokens)].into());
            }
            if is_one_of(&HOISTED_ATTRIBUTES) || is_one_of(&DROPPED_ATTRIBUTES) {
                self.edits.remove_attribute(own_tokens);
            }
        }
    }

    /// `end` is where an item can be added to it.
    fn module(&mut self, tokens: &'a [Token<'a>], end: usize, within: Within) {
        let mut scope = Scope::default();
        scope.gather(tokens);
        self.list(tokens, within, &mut scope);

        // A glob yields to the module's own names, just as the names of crates do.
        if !scope.unsure.is_empty() {
            let path_to = |name: &str| self.layout.path_to(&self.own().dependencies[name]);
            let uses: String =
                scope.unsure.iter().map(|name| format!("pub use {} as {name}; ", path_to(name))).collect();
            self.edits.insert(end, format!("\nmod __crates {{ {uses}}}\nuse self::__crates::*;\n"));
        }
        self.import_macros(&scope, end);
    }

    /// Imports the macros that `#[macro_use] extern crate` gave.
    fn import_macros(&mut self, scope: &Scope<'a>, end: usize) {
        let outline = self.layout.outline;
        let mut called: BTreeSet<_> = scope.called.iter().copied().collect();
        for name in scope.called.iter().filter(|_| !self.macro_sources.is_empty()) {
            for (_, entry) in
                outline.definitions(name).filter(|(_, entry)| entry.item.kind == ItemKind::MacroRules)
            {
                called
                    .extend(outline.with_macros(entry.item.body).into_iter().flat_map(tokens::macros_called));
            }
        }

        for name in called {
            let is_own = outline.definitions(name).any(|(_, entry)| {
                entry.item.kind == ItemKind::MacroRules && outline.modules[entry.module].part == self.part
            });
            // Of several, the last one counts.
            let source =
                self.macro_sources.iter().rfind(|&&source| self.layout.macros[source].contains(&name));
            if let Some(&source) = source.filter(|_| !is_own && scope.binds(name).next().is_none()) {
                self.edits.insert(end, format!("\nuse crate::{}::{name};\n", self.layout.homes[source]));
            }
        }
    }

    fn list(&mut self, tokens: &'a [Token<'a>], within: Within, scope: &mut Scope<'a>) {
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            let may_be_extern = ["#", "pub", "extern"].contains(&token.text);
            let item = may_be_extern.then(|| item_at(tokens, at)).flatten();
            if let Some(item) = item.filter(|item| item.kind == ItemKind::ExternCrate) {
                self.extern_crate(tokens, &item);
                at = item.range.end;
                continue;
            }

            if let Some((name, rules)) = macro_definition(tokens, at) {
                let is_for_others =
                    self.layout.macros[self.part].contains(&name) && !self.called_here.contains(name);
                self.list(
                    &rules.inner,
                    if is_for_others { Within::MacroForOthers } else { Within::Macro },
                    scope,
                );
                at += 3;
            } else if let Some(tree) = use_tree(tokens, at) {
                self.declaration(tokens, at, tree, within, scope);
                at += tree.len();
            } else if token.is("pub") && tokens.get(at + 1).is_some_and(|group| group.is("(crate)")) {
                // Or else it would reach the other crates too, and might hide a name or a method there.
                if self.part != SOLUTION && within == Within::Code && !self.offers_macro(tokens, at + 2) {
                    self.edits.replace(
                        tokens[at + 1].span(),
                        format!("(in crate::{})", self.layout.homes[self.part]),
                    );
                }
                at += 1;
            } else if token.is("crate") {
                self.own_root(token, comes_after(tokens, at, "$"), within);
            } else if starts_relative_path(tokens, at) {
                self.first_segment(token, None, false, within, scope);
            } else if at > 0 && starts_absolute_path(tokens, at - 1) {
                self.first_segment(token, Some(&tokens[at - 1]), false, within, scope);
            } else if is_module_block(tokens, at) {
                self.module(&token.inner, token.end() - 1, within);
            } else if matches!(token.kind, Kind::Group(_)) {
                self.list(&token.inner, within, scope);
            }
            at += 1;
        }
    }

    /// Whether a `use` starts at `at`, and names a macro that was exported.
    fn offers_macro(&self, tokens: &[Token], at: usize) -> bool {
        let tree = tokens.get(at).and_then(|_| use_tree(tokens, at)).unwrap_or_default();
        let mut inlined = self.layout.macros.iter().skip(SOLUTION + 1).flatten();
        !tree.is_empty() && inlined.any(|name| imports_of(tree).iter().any(|import| import.target() == *name))
    }

    fn own_root(&mut self, word: &Token, has_dollar: bool, within: Within) {
        if self.part != SOLUTION && (has_dollar || within != Within::MacroForOthers) {
            self.edits.insert(word.end(), format!("::{}", self.layout.homes[self.part]));
        }
    }

    fn declaration(
        &mut self,
        tokens: &'a [Token<'a>],
        at: usize,
        tree: &'a [Token<'a>],
        within: Within,
        scope: &mut Scope<'a>,
    ) {
        // Such a macro is no longer public, and what is not cannot be passed on as if it were.
        if comes_after(tokens, at, "pub") && self.offers_macro(tokens, at) {
            self.edits.insert(tokens[at - 1].end(), "(crate)");
        }
        self.tree(tree, within, scope);
    }

    fn tree(&mut self, tree: &'a [Token<'a>], within: Within, scope: &mut Scope<'a>) {
        let (colons, rest) = match tree {
            [colons, rest @ ..] if colons.is("::") => (Some(colons), rest),
            _ => (None, tree),
        };
        match rest {
            [dollar, word, ..] if dollar.is("$") && word.is("crate") => self.own_root(word, true, within),
            [word, ..] if word.is("crate") => self.own_root(word, false, within),
            [branches] if branches.is_group('{') => {
                for branch in tokens::comma_separated(&branches.inner) {
                    self.tree(branch, within, scope);
                }
            }
            [word, more @ ..] => {
                let is_replaced = self.first_segment(word, colons, true, within, scope);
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
        within: Within,
        scope: &mut Scope<'a>,
    ) -> bool {
        let Some(name) = word.word() else { return false };
        // A macro may name its own crate as its callers do.
        let itself = Dependency::Inlined(self.part);
        let is_itself = within == Within::MacroForOthers && name == self.own().of.name;
        let Some(dependency) = self.own().dependencies.get(name).or(is_itself.then_some(&itself)) else {
            return false;
        };
        let is_there = match dependency {
            Dependency::Inlined(part) => *part == SOLUTION || !self.layout.homes[*part].is_empty(),
            Dependency::Provided { name: real, .. } => real != name,
        };
        if !is_there || (colons.is_none() && scope.types.contains(name)) {
            return false;
        }
        if colons.is_none() && !is_itself && self.may_be_hidden(word, is_in_use, scope) {
            scope.unsure.insert(name);
            return false;
        }
        self.edits.replace(colons.unwrap_or(word).start..word.end(), self.layout.path_to(dependency));
        true
    }

    /// Whether an import may have brought in a module with the name of a crate.
    fn may_be_hidden(&self, word: &Token, is_in_use: bool, scope: &Scope) -> bool {
        let name = word.text;
        let is_module = self.layout.outline.definitions(name).any(|(_, entry)| entry.child.is_some());
        let mut others = scope
            .binds(name)
            .filter(|import| import.path.first().is_none_or(|first| first.start != word.start));
        // In a `use`, a glob could not hide it without an error.
        let has_glob = !is_in_use && scope.imports.iter().any(|import| import.is_glob);
        (is_module && has_glob)
            || others.any(|import| is_module || import.alias.is_some() || import.first() != name)
    }

    fn extern_crate(&mut self, tokens: &[Token], item: &Item) {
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
            self.edits.remove_attribute(&tokens[attribute.range.clone()]);
            self.hoisted.items.extend(real.map(|real| format!("#[macro_use] extern crate {real} as _;")));
        }
        if real == Some("alloc") {
            self.hoisted.items.insert("extern crate alloc;".into());
        }
        let new = match (real, dependency) {
            (None, Some(inlined)) => format!("use {} as {alias};", self.layout.path_to(inlined)),
            _ if real == Some(name) => return,
            _ => format!("extern crate {} as {alias};", real.unwrap_or(name)),
        };
        self.edits.replace(tokens::span_of(item.body), new);
    }
}
