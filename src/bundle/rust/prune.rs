//! Leaves out what the solution does not lead to.
//!
//! An item stays if its name is used and a path can reach its module. An `impl` has no name, and stays
//! unless its trait or one of its types goes. What is dropped wrongly is therefore missed by the compiler,
//! rather than replaced by something else.

use std::collections::HashSet;

use anyhow::Result;

use super::crates::{Dependency, SOLUTION};
use super::edits::Edits;
use super::items::{Import, Item, ItemKind, angle_change, items_of};
use super::names::{Names, STANDARD_CRATES};
use super::outline::{Entry, Outline};
use super::paths::first_names;
use super::tokens::{Token, comes_after, mentions, span_of};
use super::{Part, tokens_of};
use crate::bundle::Pruning;

/// An item with one of these has an effect though nothing names it.
const LINKER_ATTRIBUTES: [&str; 6] =
    ["global_allocator", "no_mangle", "export_name", "link_section", "used", "panic_handler"];
/// A macro with one of these may define a name.
const DEFINING_WORDS: [&str; 8] = ["pub", "struct", "enum", "trait", "static", "mod", "use", "macro_rules"];
const TYPE_WORDS: [&str; 3] = ["struct", "enum", "trait"];
const MACROS_WITHOUT_IMPLS: [&str; 2] = ["thread_local", "lazy_static"];

/// Returns the text of each part that is needed.
pub fn prune(parts: &[Part], pruning: Pruning) -> Result<Vec<Option<String>>> {
    let tokens = tokens_of(parts)?;
    let outline = Outline::new(parts, &tokens);
    let mut pruner = Pruner {
        outline: &outline,
        pruning,
        used: Names::default(),
        open: vec![false; outline.modules.len()],
        needed: vec![false; outline.modules.len()],
        whole: vec![false; outline.modules.len()],
        kept: vec![false; outline.entries.len()],
        kept_imports: HashSet::new(),
        has_grown: true,
    };
    pruner.used.items.insert("main");
    pruner.need(SOLUTION);
    while std::mem::take(&mut pruner.has_grown) {
        for index in 0..outline.entries.len() {
            pruner.visit(index);
        }
    }
    Ok((0..parts.len()).map(|part| pruner.needed[part].then(|| pruner.text_of(part))).collect())
}

struct Pruner<'a> {
    outline: &'a Outline<'a>,
    pruning: Pruning,
    /// The items that are kept use these names.
    used: Names<'a>,
    /// This tells for each module whether a path may lead into it.
    open: Vec<bool>,
    /// This tells for each module whether it is in the bundle.
    needed: Vec<bool>,
    /// This tells for each module whether all its items are in the bundle.
    whole: Vec<bool>,
    kept: Vec<bool>,
    /// Each import is given as its entry and its index there.
    kept_imports: HashSet<(usize, usize)>,
    has_grown: bool,
}

impl<'a> Pruner<'a> {
    fn open(&mut self, module: usize) {
        if !std::mem::replace(&mut self.open[module], true) {
            self.has_grown = true;
            self.open(self.outline.modules[module].part);
        }
    }

    fn need(&mut self, module: usize) {
        if !std::mem::replace(&mut self.needed[module], true) {
            self.has_grown = true;
            self.open(module);
            if let Some(parent) = self.outline.modules[module].parent {
                self.need(parent);
            }
        }
    }

    fn need_crate(&mut self, module: usize, name: &str) {
        if let Some(&Dependency::Inlined(root)) = self.outline.dependency(module, name) {
            self.need(root);
        }
    }

    fn visit(&mut self, index: usize) {
        let outline = self.outline;
        let entry = &outline.entries[index];
        // A call of a method names no trait, but needs the import that leads to one.
        if let (ItemKind::Trait, Some(name)) = (entry.item.kind, entry.item.name)
            && !self.used.items.contains(name)
            && self.uses_member_of(&entry.item)
        {
            self.used.items.insert(name);
            self.has_grown = true;
        }
        if self.kept[index] || !self.open[entry.part] {
            return;
        }

        let last_token = &entry.item.tokens[entry.item.tokens.len() - 1];
        let is_own_text = entry.part == SOLUTION
            && !outline.parts[SOLUTION].inlined.iter().any(|span| span.contains(&last_token.start));
        let is_in_whole = self.whole[entry.module] && entry.child.is_none();
        if is_own_text || is_in_whole || self.pruning == Pruning::Nothing || self.is_wanted(index) {
            self.keep(index);
        } else {
            for (position, import) in entry.imports.iter().enumerate() {
                if !self.kept_imports.contains(&(index, position)) && self.is_import_wanted(entry, import) {
                    self.keep_import(index, position);
                }
            }
        }
    }

    fn keep(&mut self, index: usize) {
        let entry = &self.outline.entries[index];
        self.kept[index] = true;
        self.has_grown = true;
        self.need(entry.child.unwrap_or(entry.module));

        if entry.item.kind == ItemKind::Use {
            for position in 0..entry.imports.len() {
                self.keep_import(index, position);
            }
        } else if entry.child.is_none() {
            self.whole[entry.module] |= self.pruning == Pruning::Modules;
            self.used.add(entry.item.tokens);
            for name in first_names(entry.item.tokens) {
                self.need_crate(entry.module, name);
            }
        }
    }

    fn keep_import(&mut self, index: usize, position: usize) {
        let entry = &self.outline.entries[index];
        let import = &entry.imports[position];
        self.kept_imports.insert((index, position));
        self.has_grown = true;
        self.need(entry.module);

        match self.outline.source_of(entry.module, import).filter(|_| import.is_glob) {
            Some(source) => self.need(source),
            None => self.used.add_import(import),
        }
        self.need_crate(entry.module, import.first());
    }

    /// What is private serves only the module's own code.
    fn is_in_reach(&self, entry: &Entry) -> bool {
        if entry.item.visibility.is_empty() { self.needed[entry.module] } else { self.open[entry.module] }
    }

    fn is_import_wanted(&mut self, entry: &Entry, import: &Import) -> bool {
        if !self.is_in_reach(entry) {
            return false;
        }
        if !import.is_glob {
            let is_used =
                [import.binding(), import.target()].iter().any(|name| self.used.items.contains(name));
            return is_used || self.outline.is_foreign(entry.module, import);
        }
        let Some(source) = self.outline.source_of(entry.module, import) else { return true };
        self.open(source);
        // Nothing is known of a crate that could not be read, so it has to be named.
        self.needed[source] || self.outline.parts.get(source).is_some_and(|part| part.obstacle.is_some())
    }

    fn is_wanted(&self, index: usize) -> bool {
        let entry = &self.outline.entries[index];
        let item = &entry.item;
        let name = item.name.unwrap_or_default();
        let has_attribute =
            |name: &&str| item.attributes.iter().any(|attribute| mentions(attribute.content, name));
        if LINKER_ATTRIBUTES.iter().any(has_attribute) {
            return true;
        }

        let is_open = self.open[entry.module];
        match item.kind {
            ItemKind::Use => false,
            ItemKind::Module => is_open && self.used.modules.contains(name),
            ItemKind::ExternCrate => self.is_in_reach(entry),
            ItemKind::MacroRules => self.used.macros.contains(name),
            ItemKind::Impl => self.may_apply(entry),
            ItemKind::MacroCall => self.may_matter(entry),
            ItemKind::Value if name == "_" => self.may_matter(entry),
            ItemKind::Type | ItemKind::Trait | ItemKind::Alias | ItemKind::Value => {
                is_open && self.used.items.contains(name)
            }
            ItemKind::Other => is_open,
        }
    }

    fn uses_member_of(&self, of_trait: &Item) -> bool {
        let members = of_trait.block().map(|block| items_of(&block.inner)).unwrap_or_default();
        members.iter().any(|member| {
            member.kind == ItemKind::MacroCall
                || member.name.is_some_and(|name| self.used.members.contains(name))
        })
    }

    /// Whether the type or trait of this name that the module itself defines is kept.
    fn is_local_kept(&self, module: usize, name: &str) -> Option<bool> {
        let local =
            self.outline.definitions(name).filter(|(_, entry)| entry.is_nominal() && entry.module == module);
        local.map(|(index, _)| self.kept[index]).max()
    }

    /// Whether what a module means by `name` may be kept. The answer is None if it is no type or trait of the user's.
    fn is_alive(&self, module: usize, name: &str) -> Option<bool> {
        if let Some(is_kept) = self.is_local_kept(module, name) {
            return Some(is_kept);
        }
        if self.seems_generated(module, name) {
            return Some(self.used.items.contains(name));
        }
        self.outline.definitions(name).find(|(_, entry)| entry.is_nominal())?;
        let is_other = |import: &Import| {
            import.binding() == name && (import.alias.is_some() || STANDARD_CRATES.contains(&import.first()))
        };
        let is_alias = self.outline.definitions(name).any(|(_, entry)| entry.item.kind == ItemKind::Alias);
        (!is_alias && !self.outline.imports_in(module).any(is_other)).then(|| self.used.items.contains(name))
    }

    /// Whether `name` seems to be a type that a macro defines, in a module that no path reaches.
    fn seems_generated(&self, module: usize, name: &str) -> bool {
        let mut entries =
            self.outline.modules[module].entries.iter().map(|&index| &self.outline.entries[index]);
        let defines_it = |entry: &Entry<'a>| {
            let defines_type = |rules: &[Token]| TYPE_WORDS.iter().any(|word| mentions(rules, word));
            entry.item.kind == ItemKind::MacroCall
                && mentions(entry.item.body, name)
                && self.outline.with_macros(entry.item.body).into_iter().any(defines_type)
        };
        !self.open[module] && name.starts_with(char::is_uppercase) && entries.any(defines_it)
    }

    fn may_apply(&self, entry: &Entry<'a>) -> bool {
        let (parameters, subject) = split_header(entry.item.body);
        let is_parameter = |name: &str| {
            let declares =
                |at: usize| ["<", ",", "const"].iter().any(|before| comes_after(parameters, at, before));
            (0..parameters.len()).any(|at| parameters[at].is(name) && declares(at))
        };
        let is_dropped = |name: &str| !is_parameter(name) && self.is_alive(entry.module, name) == Some(false);
        !Names::of(subject).items.into_iter().any(is_dropped)
    }

    /// Whether a macro's call is needed. It may define names, and may hold an `impl`.
    fn may_matter(&self, entry: &Entry<'a>) -> bool {
        let name = entry.item.name.unwrap_or_default();
        let mut names = Names::default();
        for tokens in self.outline.with_macros(entry.item.body) {
            names.add(tokens);
        }
        let has = |word: &&str| names.members.contains(word);
        let is_known = name == "_" || self.outline.macros(name).next().is_some();
        let only_implements = is_known && has(&"impl") && !DEFINING_WORDS.iter().any(has);
        if (self.open[entry.module] && !only_implements) || LINKER_ATTRIBUTES.iter().any(has) {
            return true;
        }
        if MACROS_WITHOUT_IMPLS.contains(&name) || (is_known && !has(&"impl")) {
            return false;
        }
        // Its impls are taken to be for the type that it defines, which no path reaches.
        if name != "_" && TYPE_WORDS.iter().any(has) && !has(&"Drop") {
            return false;
        }

        let states =
            |state: &dyn Fn(&str) -> Option<bool>| names.items.iter().filter_map(|name| state(name)).max();
        let any = states(&|name| self.is_alive(entry.module, name));
        let local = states(&|name| self.is_local_kept(entry.module, name));
        // The compiler would not miss a destructor.
        if has(&"Drop") { any.unwrap_or(true) } else { local.or(any).unwrap_or(has(&"impl")) }
    }

    fn text_of(&self, part: usize) -> String {
        let mut edits = Edits::new(&self.outline.parts[part].text);
        for (index, entry) in self.outline.entries.iter().enumerate() {
            let stays = self.kept[index] || entry.child.is_some_and(|child| self.needed[child]);
            if entry.part != part || !self.needed[entry.module] || stays {
                continue;
            }
            let positions =
                (0..entry.imports.len()).filter(|&position| self.kept_imports.contains(&(index, position)));
            let imports: Vec<_> = positions.map(|position| &entry.imports[position]).collect();
            if imports.is_empty() {
                edits.remove_item(&entry.item, self.outline.modules[entry.module].opening);
            } else if imports.len() < entry.imports.len() {
                edits.replace(span_of(entry.item.body), declaration_of(&imports));
            }
        }
        edits.finish()
    }
}

/// Splits `impl<PARAMETERS> TRAIT for TYPE where …` into the parameters, and the trait with the type.
fn split_header<'a>(body: &'a [Token<'a>]) -> (&'a [Token<'a>], &'a [Token<'a>]) {
    let header = &body[1..body.iter().position(|token| token.is("where")).unwrap_or(body.len() - 1).max(1)];
    let mut angles = 0;
    for (at, token) in header.iter().enumerate() {
        angles += angle_change(token);
        if angles <= 0 {
            return header.split_at(if at == 0 { 0 } else { at + 1 });
        }
    }
    (&[], &[])
}

/// Writes a declaration such as `use a::{b, c::D};`.
fn declaration_of(imports: &[&Import]) -> String {
    let first = imports[0];
    let is_shared = |&at: &usize| {
        imports.iter().all(|import| {
            let is_before_last = at + usize::from(!import.is_glob) < import.path.len();
            is_before_last
                && import.is_absolute == first.is_absolute
                && import.path[at].text == first.path[at].text
        })
    };
    let shared = (0..first.path.len()).take_while(is_shared).count();

    let root = |import: &Import| if import.is_absolute { "::" } else { "" };
    let mut branches = Vec::new();
    for import in imports {
        let mut segments: Vec<_> = import.path[shared..].iter().map(|token| token.text).collect();
        segments.extend(import.is_glob.then_some("*"));
        let path = segments.join("::");
        let alias = import.alias.map(|alias| format!(" as {}", alias.text)).unwrap_or_default();
        let branch = match path.strip_suffix("::self") {
            Some(parent) => format!("{parent}::{{self{alias}}}"),
            None => path + &alias,
        };
        branches.push(if shared == 0 { format!("{}{branch}", root(import)) } else { branch });
    }

    let mut prefix: String = first.path[..shared].iter().map(|token| format!("{}::", token.text)).collect();
    if shared > 0 {
        prefix.insert_str(0, root(first));
    }
    match &branches[..] {
        [only] if !only.starts_with("self") => format!("use {prefix}{only};"),
        _ => format!("use {prefix}{{{}}};", branches.join(", ")),
    }
}
