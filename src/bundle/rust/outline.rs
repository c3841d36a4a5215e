//! Lays out the modules and items of all crates as flat lists.

use std::collections::{HashMap, HashSet};

use super::Part;
use super::crates::{Dependency, SOLUTION};
use super::items::{Import, Item, ItemKind, imports_of, items_of};
use super::names::STANDARD_CRATES;
use super::tokens::{Token, macros_called};

pub struct Module<'a> {
    /// This is an index into the parts. A crate's root module has that same index.
    pub part: usize,
    pub parent: Option<usize>,
    pub tokens: &'a [Token<'a>],
    /// Its opening brace ends at this offset.
    pub opening: usize,
    pub entries: Vec<usize>,
}

/// An item, and where it is.
pub struct Entry<'a> {
    pub part: usize,
    pub module: usize,
    pub item: Item<'a>,
    /// If the item is a module, this is the module's index.
    pub child: Option<usize>,
    pub imports: Vec<Import<'a>>,
}

impl<'a> Entry<'a> {
    pub fn is_nominal(&self) -> bool {
        matches!(self.item.kind, ItemKind::Type | ItemKind::Trait)
    }
}

pub struct Outline<'a> {
    pub parts: &'a [Part<'a>],
    pub modules: Vec<Module<'a>>,
    pub entries: Vec<Entry<'a>>,
    /// This lists the entries that define each name.
    pub named: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Outline<'a> {
    /// `tokens` has those of each part.
    pub fn new(parts: &'a [Part<'a>], tokens: &'a [Vec<Token<'a>>]) -> Self {
        let mut outline = Self { parts, modules: Vec::new(), entries: Vec::new(), named: HashMap::new() };
        for (part, tokens) in tokens.iter().enumerate() {
            outline.modules.push(Module { part, parent: None, tokens, opening: 0, entries: Vec::new() });
        }

        let mut module = 0;
        while module < outline.modules.len() {
            for item in items_of(outline.modules[module].tokens) {
                outline.add(module, item);
            }
            module += 1;
        }
        outline
    }

    fn add(&mut self, module: usize, item: Item<'a>) {
        let part = self.modules[module].part;
        let mut child = None;
        if let (ItemKind::Module, Some(block)) = (item.kind, item.block()) {
            child = Some(self.modules.len());
            let (tokens, opening) = (&block.inner, block.start + 1);
            self.modules.push(Module { part, parent: Some(module), tokens, opening, entries: Vec::new() });
        }
        let imports = match item.kind {
            ItemKind::Use => imports_of(&item.body[1..item.body.len() - 1]),
            _ => Vec::new(),
        };

        if let Some(name) = item.name.filter(|_| item.kind != ItemKind::MacroCall) {
            self.named.entry(name).or_default().push(self.entries.len());
        }
        self.modules[module].entries.push(self.entries.len());
        self.entries.push(Entry { part, module, item, child, imports });
    }

    pub fn definitions(&self, name: &str) -> impl Iterator<Item = (usize, &Entry<'a>)> {
        self.named.get(name).into_iter().flatten().map(|&index| (index, &self.entries[index]))
    }

    /// Lists the `macro_rules!` of this name.
    pub fn macros(&self, name: &str) -> impl Iterator<Item = (usize, &Entry<'a>)> {
        self.definitions(name).filter(|(_, entry)| entry.item.kind == ItemKind::MacroRules)
    }

    /// Whether a part exports a macro of this name, from any of its modules.
    pub fn exports(&self, part: usize, name: &str) -> bool {
        self.macros(name)
            .any(|(_, entry)| entry.part == part && entry.item.attribute("macro_export").is_some())
    }

    /// Whether any part but the solution exports a macro of this name.
    pub fn library_exports(&self, name: &str) -> bool {
        (SOLUTION + 1..self.parts.len()).any(|part| self.exports(part, name))
    }

    pub fn imports_in(&self, module: usize) -> impl Iterator<Item = &Import<'a>> {
        self.modules[module].entries.iter().flat_map(|&entry| &self.entries[entry].imports)
    }

    pub fn dependency(&self, module: usize, name: &str) -> Option<&'a Dependency> {
        self.parts[self.modules[module].part].dependencies.get(name)
    }

    /// Whether an import leads out of the bundle, or to something that only a macro or an enum defines.
    pub fn is_foreign(&self, module: usize, import: &Import) -> bool {
        let is_provided =
            matches!(self.dependency(module, import.first()), Some(Dependency::Provided { .. }));
        is_provided || STANDARD_CRATES.contains(&import.first()) || !self.named.contains_key(import.target())
    }

    /// Returns the module that a glob imports from, if its path goes through nothing but `mod` items.
    pub fn source_of(&self, module: usize, glob: &Import) -> Option<usize> {
        let mut current = module;
        for (index, segment) in glob.path.iter().enumerate() {
            let name = segment.word()?;
            let mut children = self.definitions(name).filter(|(_, entry)| entry.module == current);
            let child =
                children.find_map(|(_, entry)| entry.child).filter(|_| index > 0 || !glob.is_absolute);
            // There are several such modules, each under a `cfg` of its own.
            if children.any(|(_, entry)| entry.child.is_some()) {
                return None;
            }
            current = match (name, child, self.dependency(module, name)) {
                ("crate", ..) => self.modules[module].part,
                ("self", ..) => current,
                ("super", ..) => self.modules[current].parent?,
                (_, Some(child), _) => child,
                (_, None, Some(&Dependency::Inlined(root)))
                    if index == 0 && !self.imports_other(module, name) =>
                {
                    root
                }
                _ => return None,
            };
        }
        Some(current)
    }

    fn imports_other(&self, module: usize, name: &str) -> bool {
        self.imports_in(module)
            .any(|import| !import.is_glob && import.binding() == name && import.first() != name)
    }

    /// Returns these tokens, and the rules of each of the user's macros that they may lead to.
    pub fn with_macros(&self, tokens: &'a [Token<'a>]) -> Vec<&'a [Token<'a>]> {
        let mut lists = vec![tokens];
        let mut seen = HashSet::new();
        let mut next = 0;
        while let Some(&list) = lists.get(next) {
            let called = macros_called(list).into_iter().flat_map(|name| self.macros(name));
            lists.extend(
                called.filter(|(index, _)| seen.insert(*index)).map(|(_, entry)| &entry.item.body[3..]),
            );
            next += 1;
        }
        lists
    }
}
