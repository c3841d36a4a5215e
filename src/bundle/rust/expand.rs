//! Makes one text of a crate: `mod` files and `include!` are put in place, and what a `cfg` rules out is dropped.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use proc_macro2::Literal;

use super::Part;
use super::cfg::{Features, is_exported};
use super::crates::Crate;
use super::edits::{Edits, compacted};
use super::items::{Attribute, Item, ItemKind, attributes_at, item_at, length_of};
use super::tokens::{
    self, BRACKET_LIMIT, Kind, Token, comes_after, comma_separated, follows, macro_arguments,
    macro_definition,
};
use crate::bundle::{Nesting, place, read_source};
use crate::files::{self, shown};
use crate::syntax::rust::ModuleHome;

/// `include_paths` are searched for a module that is not where rustc looks.
/// `disputed` are the features that are on in only some of the crates.
pub(super) fn expand<'a>(
    of_crate: &'a Crate,
    disputed: &BTreeSet<String>,
    include_paths: &[PathBuf],
    compact: bool,
) -> Result<Part<'a>> {
    let mut expander = Expander {
        of_crate,
        features: Features { enabled: &of_crate.features, unknown: None },
        disputed,
        include_paths,
        compact,
        nesting: Nesting::default(),
        files: BTreeSet::new(),
        depth: 0,
    };
    let root = &of_crate.root;
    let (text, inlined) =
        expander.file(root, &ModuleHome::at(files::parent(root)), Role::Module)?.unwrap_or_default();
    Ok(Part { text, inlined, files: expander.files, ..Part::unread(of_crate) })
}

struct Expander<'a> {
    of_crate: &'a Crate,
    features: Features<'a>,
    disputed: &'a BTreeSet<String>,
    include_paths: &'a [PathBuf],
    compact: bool,
    nesting: Nesting,
    files: BTreeSet<PathBuf>,
    /// This is the depth of brackets, counted through all the files that are being read.
    depth: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Module,
    Included,
}

/// Where a list of tokens stands.
#[derive(Clone, Copy)]
struct Position<'a> {
    file: &'a Path,
    home: &'a ModuleHome,
    /// The bracket before the tokens ends at this offset.
    opening: usize,
    /// The tokens stand directly in a module, and not in a function or the like.
    holds_items: bool,
    /// The tokens stand among a macro's rules or arguments, where dropping an item might break a pattern.
    is_in_macro: bool,
}

impl Position<'_> {
    /// Returns the position within a pair of brackets that is no module's.
    fn within(self, group: &Token) -> Self {
        Self { opening: group.start + 1, holds_items: false, ..self }
    }
}

type Text = (String, Vec<Range<usize>>);

impl Expander<'_> {
    /// Returns None if the file's own `#![cfg]` rules it out.
    fn file(&mut self, path: &Path, home: &ModuleHome, role: Role) -> Result<Option<Text>> {
        let bytes = read_source(path)?;
        let real = files::real(path)?;
        let is_root = self.nesting.open.is_empty();
        self.nesting.enter(&real, bytes.len())?;
        if !is_root {
            self.files.insert(real);
        }

        let text = std::str::from_utf8(&bytes).map_err(|error| {
            anyhow!("{}: the file is not UTF-8; save it as UTF-8", place(path, &bytes, error.valid_up_to()))
        })?;
        let text = without_shebang(text);
        let tokens = tokens::read(text)
            .map_err(|error| anyhow!("{}: {}", place(path, text.as_bytes(), error.offset), error.cause))?;

        let mut expanded = None;
        if !self.features.rule_out(&attributes_at(&tokens, 0, true)) {
            let position = Position {
                file: path,
                home,
                opening: 0,
                holds_items: role == Role::Module || item_at(&tokens, 0).is_some(),
                is_in_macro: false,
            };
            let mut edits = Edits::new(text);
            self.list(&tokens, position, &mut edits)?;
            expanded = Some(edits.finish_tracked());
        }
        if let Some((text, _)) = expanded.as_mut().filter(|_| self.compact && !is_root) {
            *text = compacted(text, &tokens::read_again(text)?);
        }
        self.nesting.leave();
        Ok(expanded)
    }

    fn list(&mut self, tokens: &[Token], position: Position, edits: &mut Edits) -> Result<()> {
        if self.depth > BRACKET_LIMIT {
            let here = place(position.file, edits.text.as_bytes(), position.opening);
            bail!("{here}: modules and brackets are nested more than {BRACKET_LIMIT} deep");
        }
        self.depth += 1;
        let mut at = 0;
        while at < tokens.len() {
            let (inner, outer) = (attributes_at(tokens, at, true), attributes_at(tokens, at, false));
            let may_be_item = !outer.is_empty() || tokens[at].is("pub") || tokens[at].is("mod");
            at += match may_be_item.then(|| item_at(tokens, at)).flatten() {
                _ if !inner.is_empty() => self.attributes(&inner, position, edits),
                Some(item) if !position.is_in_macro && self.features.rule_out(&outer) => {
                    edits.remove_item(&item, position.opening);
                    item.tokens.len()
                }
                Some(item) if item.kind == ItemKind::Module => {
                    self.module(&item, position, edits)?;
                    item.tokens.len()
                }
                _ if !outer.is_empty() => self.attributes(&outer, position, edits),
                _ => self.token(tokens, at, position, edits)?,
            };
        }
        self.depth -= 1;
        Ok(())
    }

    /// Returns how many tokens they have.
    fn attributes(&self, attributes: &[Attribute], position: Position, edits: &mut Edits) -> usize {
        for attribute in attributes {
            let predicate = comma_separated(attribute.arguments()).next().unwrap_or_default();
            let is_conditional = attribute.is("cfg") || attribute.is("cfg_attr");
            let is_idle = match self.features.decide(predicate) {
                Some(holds) if is_conditional => holds == attribute.is("cfg"),
                _ => false,
            };
            let reads_file = attribute.is("doc") && tokens::mentions(attribute.content, "include_str");
            if (is_idle && !position.is_in_macro) || reads_file {
                edits.remove_attribute(attribute);
            } else if is_conditional {
                self.features.settle(predicate, edits);
            }
        }
        length_of(attributes)
    }

    /// Returns how many tokens it has dealt with.
    fn token(&mut self, tokens: &[Token], at: usize, position: Position, edits: &mut Edits) -> Result<usize> {
        if let Some((_, rules)) = macro_definition(tokens, at) {
            // A `cfg` in a macro is settled by the features of the crate that calls it.
            let own = self.features;
            if is_exported(tokens, at) {
                self.features.unknown = Some(self.disputed);
            }
            self.list(&rules.inner, Position { is_in_macro: true, ..position.within(rules) }, edits)?;
            self.features = own;
            return Ok(4);
        }

        // A macro may have a prefix, as in `std::include_str!`.
        let has_prefix = follows(tokens, at, &["std", "::"]) || follows(tokens, at, &["core", "::"]);
        let name_at = if has_prefix { at + 2 } else { at };
        let Some(arguments) = macro_arguments(tokens, name_at) else {
            if matches!(tokens[at].kind, Kind::Group(_)) {
                self.list(&tokens[at].inner, position.within(&tokens[at]), edits)?;
            }
            return Ok(1);
        };

        let start =
            if has_prefix && comes_after(tokens, at, "::") { tokens[at - 1].start } else { tokens[at].start };
        let length = name_at + 3 - at;
        let text = edits.text;
        let here = || place(position.file, text.as_bytes(), start);
        let name = tokens[name_at].text;
        let value = self.constant(&arguments.inner);
        match (name, value) {
            _ if comes_after(tokens, at, "$") || (!has_prefix && comes_after(tokens, at, "::")) => {}
            ("cfg", _) => {
                self.features.settle(&arguments.inner, edits);
                return Ok(length);
            }
            ("env", Some(variable)) => {
                if let Some(value) = self.of_crate.variables.get(&variable) {
                    edits.replace(start..arguments.end(), format!("{value:?}"));
                    return Ok(length);
                }
            }
            ("include" | "include_str" | "include_bytes", Some(file)) => {
                let path = files::parent(position.file).join(file);
                let is_item = name == "include" && position.holds_items;
                let has_semicolon = is_item && follows(tokens, at + length, &[";"]);
                let end = if has_semicolon { tokens[at + length].end() } else { arguments.end() };
                let content = self.included(name, &path, is_item).with_context(here)?;
                if is_item {
                    edits.replace_tracked(start..end, content);
                } else {
                    edits.replace(start..end, content);
                }
                return Ok(length + usize::from(has_semicolon));
            }
            ("include" | "include_str" | "include_bytes", None) if !position.is_in_macro => bail!(
                "{}: `{name}!{}` cannot be inlined; write the file's name as a plain string",
                here(),
                arguments.text
            ),
            _ => {}
        }
        self.list(&arguments.inner, Position { is_in_macro: true, ..position.within(arguments) }, edits)?;
        Ok(length)
    }

    /// Returns the value of a string literal, or of `concat!` or `env!` if it is known.
    fn constant(&self, tokens: &[Token]) -> Option<String> {
        match tokens {
            [value @ .., comma] if comma.is(",") => self.constant(value),
            [literal] => literal.string(),
            [name, _, parts] if name.is("concat") => {
                comma_separated(&parts.inner).map(|part| self.constant(part)).collect()
            }
            [name, _, variable] if name.is("env") => {
                self.of_crate.variables.get(&self.constant(&variable.inner)?).cloned()
            }
            _ => None,
        }
    }

    fn included(&mut self, macro_name: &str, path: &Path, is_item: bool) -> Result<String> {
        if macro_name == "include" {
            let (text, _) =
                self.file(path, &ModuleHome::at(files::parent(path)), Role::Included)?.unwrap_or_default();
            return Ok(if is_item { text } else { format!("({text})") });
        }

        // Data stays as it is, line ends and all.
        let bytes = files::read_bounded(path, files::TEXT_LIMIT)?;
        self.nesting.count(path, bytes.len())?;
        self.files.insert(files::real(path)?);
        if macro_name == "include_bytes" {
            return Ok(Literal::byte_string(&bytes).to_string());
        }
        let text = String::from_utf8(bytes).map_err(|_| anyhow!("{} is not UTF-8", shown(path)))?;
        Ok(Literal::string(&text).to_string())
    }

    fn module(&mut self, module: &Item, position: Position, edits: &mut Edits) -> Result<()> {
        let name = module.name.unwrap_or_default();
        let text = edits.text;
        let here = || place(position.file, text.as_bytes(), module.body[0].start);
        let named_path = self.path_attribute(module).with_context(here)?;
        let named_path = named_path.as_deref();

        if let Some(block) = module.block() {
            self.attributes(&module.attributes, position, edits);
            let home = &position.home.inside(name, named_path);
            return self.list(
                &block.inner,
                Position { home, holds_items: true, ..position.within(block) },
                edits,
            );
        }

        let Some((file, home)) = self.module_file(name, named_path, position).with_context(here)? else {
            // The site's compiler may never look for it.
            if position.is_in_macro || module.attribute("cfg").is_some() {
                self.attributes(&module.attributes, position, edits);
                return Ok(());
            }
            let (wanted, _) = &position.home.files_of(name, named_path)[0];
            bail!(
                "{}: the module `{name}` has no file; write {}, or name its folder under `include_paths` in judge.toml",
                here(),
                shown(wanted)
            );
        };

        let Some((text, _)) = self.file(&file, &home, Role::Module)? else {
            edits.remove_item(module, position.opening);
            return Ok(());
        };
        for attribute in &module.attributes {
            if attribute.is("path") {
                edits.remove_attribute(attribute);
            } else {
                self.attributes(std::slice::from_ref(attribute), position, edits);
            }
        }
        // It is not indented, as that would change a string of several lines.
        let semicolon = &module.body[module.body.len() - 1];
        edits.replace_tracked(semicolon.span(), format!(" {{\n{}\n}}", text.trim_matches('\n')));
        Ok(())
    }

    fn path_attribute(&self, module: &Item) -> Result<Option<String>> {
        let value =
            |content: &[Token]| content.get(2).filter(|_| content[0].is("path")).and_then(Token::string);
        for attribute in &module.attributes {
            if let Some(path) = value(attribute.content) {
                return Ok(Some(path));
            }
            let mut parts = comma_separated(attribute.arguments());
            if attribute.is("cfg_attr")
                && let Some(predicate) = parts.next()
                && let Some(path) = parts.find_map(value)
            {
                match self.features.decide(predicate) {
                    Some(true) => return Ok(Some(path)),
                    Some(false) => {}
                    None => bail!(
                        "only the site can tell whether this module's file is {path}; declare the module twice, each with its own `#[cfg]` and `#[path]`"
                    ),
                }
            }
        }
        Ok(None)
    }

    fn module_file(
        &self,
        name: &str,
        named: Option<&str>,
        position: Position,
    ) -> Result<Option<(PathBuf, ModuleHome)>> {
        let included = self.include_paths.iter().map(|folder| ModuleHome::at(folder));
        for home in std::iter::once(position.home.clone()).chain(included) {
            let mut files = home.files_of(name, named);
            files.retain(|(file, _)| file.is_file());
            match &files[..] {
                [] => {}
                [(flat, _), (nested, _)] => {
                    bail!("both {} and {} are the module `{name}`; remove one", shown(flat), shown(nested))
                }
                _ => return Ok(files.pop()),
            }
        }
        Ok(None)
    }
}

/// The line stays, so that the others keep their numbers.
fn without_shebang(text: &str) -> &str {
    match text.strip_prefix("#!") {
        Some(rest) if !rest.trim_start().starts_with('[') => &text[text.find('\n').unwrap_or(text.len())..],
        _ => text,
    }
}
