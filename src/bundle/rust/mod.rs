//! Bundles Rust. Each step takes the text of a crate and gives a new one: `expand` joins its files, `prune` drops what
//! is unused, `edition` carries it over, and `relocate` makes it a module.

mod cfg;
pub mod crates;
mod edition;
mod edits;
mod expand;
mod exports;
mod items;
mod names;
mod outline;
mod paths;
mod prune;
mod relocate;
mod tokens;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Result, bail};

use super::{Bundle, Style, read_unchanged};
use crate::files::shown;
use crate::text::visible;
use crates::{Crate, Dependency, SOLUTION};
use edition::Move;
use items::{ItemKind, attributes_at, items_of};
use outline::Outline;
use relocate::{Hoisted, relocated};
use tokens::Token;

/// This is the module that holds the crates.
const CONTAINER: &str = "bundled";

pub struct Surroundings {
    /// The solution comes first, and then all the crates that it may use.
    pub crates: Vec<Crate>,
    /// The solution's modules may lie in these folders too.
    pub include_paths: Vec<PathBuf>,
    /// The bundle is built with this edition.
    pub edition: u16,
    /// This says what to do about a published crate that cannot be inlined.
    pub advice: String,
}

/// A crate on its way into the bundle.
struct Part<'a> {
    of: &'a Crate,
    /// This is empty if nothing names the crate.
    text: String,
    /// These parts of the text come from other files than its root.
    inlined: Vec<Range<usize>>,
    files: BTreeSet<PathBuf>,
    /// These include the names that `extern crate` gives.
    dependencies: BTreeMap<String, Dependency>,
    /// This says why it cannot be inlined, which matters only if it is needed.
    obstacle: Option<String>,
}

pub fn bundle(surroundings: &Surroundings, style: Style) -> Result<Bundle> {
    let mut parts = read_parts(surroundings, style)?;
    let pruned = prune::prune(&parts, style.pruning)?;
    let needed: Vec<_> = (0..parts.len()).filter(|&index| pruned[index].is_some()).collect();
    refuse_obstacles(&parts, &needed, &surroundings.advice)?;

    let mut bundle = Bundle::default();
    for (part, text) in parts.iter_mut().zip(pruned) {
        let Some(text) = text else {
            part.text.clear();
            continue;
        };
        let step = Move { from: part.of.edition, to: surroundings.edition };
        part.text = step.apply(&text, |name| part.dependencies.contains_key(name))?;
        bundle.is_changed |= part.text != text;
        bundle.files.append(&mut part.files);
    }
    let tokens = tokens_of(&parts)?;
    refuse_unsettled_features(&parts, &needed, &tokens)?;
    describe(&parts, &needed, surroundings.edition, &mut bundle);

    let text = join(&parts, &needed, &tokens)?;
    let own = &surroundings.crates[SOLUTION];
    let original = read_unchanged(&own.root)?;
    // A lone file may have lost its tests by now, but it needs no bundling for that.
    let is_alone = bundle.files.is_empty() && text == parts[SOLUTION].text;
    let reads_cargo = !own.variables.is_empty() && String::from_utf8_lossy(&original).contains("\"CARGO_");
    bundle.is_changed |= !is_alone || reads_cargo || !own.features.is_empty();
    bundle.text = if bundle.is_changed { text.into() } else { original };
    Ok(bundle)
}

/// Reads the solution, and each crate that something which has been read names.
fn read_parts(surroundings: &Surroundings, style: Style) -> Result<Vec<Part<'_>>> {
    let mut parts: Vec<_> = surroundings.crates.iter().map(Part::unread).collect();
    let crates = &surroundings.crates;
    let mut disputed: BTreeSet<_> = crates.iter().flat_map(|of| of.features.clone()).collect();
    disputed.retain(|feature| crates.iter().any(|of| !of.features.contains(feature)));
    let mut waiting = vec![SOLUTION];
    let mut seen = HashSet::from([SOLUTION]);
    while let Some(index) = waiting.pop() {
        let part = &mut parts[index];
        if part.obstacle.is_some() {
            continue;
        }
        let include_paths = if index == SOLUTION { &surroundings.include_paths[..] } else { &[] };
        let expanded = expand::expand(part.of, &disputed, include_paths, style.compact);
        match expanded.and_then(|expanded| expanded.with_crates_named(index, style)) {
            Ok((read, named)) => {
                *part = read;
                waiting.extend(named.into_iter().filter(|&other| seen.insert(other)));
            }
            Err(error) if index == SOLUTION => return Err(error),
            Err(error) => part.obstacle = Some(format!("{error:#}")),
        }
    }
    Ok(parts)
}

impl<'a> Part<'a> {
    fn unread(of: &'a Crate) -> Self {
        Self {
            of,
            text: String::new(),
            inlined: Vec::new(),
            files: BTreeSet::new(),
            dependencies: of.dependencies.clone(),
            obstacle: of.obstacle.clone(),
        }
    }

    /// Finishes a part that has been expanded, and returns it with the crates that it names.
    fn with_crates_named(mut self, index: usize, style: Style) -> Result<(Self, Vec<usize>)> {
        let tokens = tokens::read_again(&self.text)?;
        for (name, alias) in items_of(&tokens).iter().filter_map(items::Item::extern_crate) {
            let dependency = match self.dependencies.get(name) {
                Some(known) => known.clone(),
                None if name == "self" => Dependency::Inlined(index),
                None => Dependency::Provided { name: name.into(), version: String::new() },
            };
            // At the bundle's root, the declaration itself still gives the name.
            if index != SOLUTION || matches!(dependency, Dependency::Inlined(other) if other != SOLUTION) {
                self.dependencies.insert(alias.into(), dependency);
            }
        }

        let names = paths::first_names(&tokens);
        let named = names.into_iter().filter_map(|name| match self.dependencies.get(name)? {
            Dependency::Inlined(other) => Some(*other),
            Dependency::Provided { .. } => None,
        });
        let named = named.collect();

        if index != SOLUTION {
            self.files.insert(self.of.root.clone());
            if style.compact {
                self.text = edits::compacted(&self.text, &tokens);
            }
        }
        Ok((self, named))
    }
}

fn tokens_of<'a>(parts: &'a [Part]) -> Result<Vec<Vec<Token<'a>>>> {
    parts.iter().map(|part| tokens::read_again(&part.text)).collect()
}

fn refuse_obstacles(parts: &[Part], needed: &[usize], advice: &str) -> Result<()> {
    let mut causes = Vec::new();
    for &index in needed {
        let Part { of, obstacle: Some(obstacle), .. } = &parts[index] else { continue };
        let uses_it = |user: &&usize| {
            parts[**user].dependencies.values().any(|used| *used == Dependency::Inlined(index))
        };
        let what = match needed.iter().find(uses_it) {
            _ if index == SOLUTION => format!("the package of {}", shown(&of.root)),
            Some(&user) if user != SOLUTION => {
                format!("the crate `{}`, which `{}` uses,", of.name, parts[user].of.name)
            }
            _ => format!("the crate `{}`", of.name),
        };
        let remedy = match (&of.obstacle, &of.credit) {
            (None, _) => String::new(),
            (Some(_), Some(_)) => format!("; {advice}"),
            (Some(_), None) => "; put the code that it makes into a source file, and remove it".into(),
        };
        causes.push(format!("{what} cannot be inlined: {obstacle}{remedy}"));
    }
    if !causes.is_empty() {
        bail!(causes.join("\n"));
    }
    Ok(())
}

fn refuse_unsettled_features(parts: &[Part], needed: &[usize], tokens: &[Vec<Token>]) -> Result<()> {
    let enabled: BTreeSet<_> = needed.iter().flat_map(|&index| &parts[index].of.features).collect();
    if enabled.is_empty() {
        return Ok(());
    }
    if let Some(feature) = cfg::unsettled(tokens, &enabled) {
        let owners = needed.iter().map(|&index| parts[index].of).filter(|of| of.features.contains(feature));
        let roots: Vec<_> = owners.map(|of| shown(&of.root)).collect();
        bail!(
            "a macro asks whether the feature \"{feature}\" of {} is on, and a bundle has no features; write that \
             `#[cfg(feature = \"{feature}\")]` outside the macro, or turn the feature off",
            roots.join(" and ")
        );
    }
    Ok(())
}

fn describe(parts: &[Part], needed: &[usize], edition: u16, bundle: &mut Bundle) {
    let mut editions = BTreeMap::<_, Vec<_>>::new();
    for &index in needed {
        let Part { of, text, .. } = &parts[index];
        let name = if index == SOLUTION { shown(&of.root) } else { format!("`{}`", of.name) };
        if of.edition != edition {
            editions.entry(of.edition).or_default().push(name);
        }
        if index != SOLUTION {
            bundle.crates.push(of.name.clone());
        }
        if let Some(credit) = &of.credit {
            bundle.notes.push(format!("it holds other people's code: {credit}"));
        }
        for (alias, dependency) in &of.dependencies {
            if let Dependency::Provided { name, version } = dependency
                && text.contains(alias)
            {
                bundle.provided.insert(name.clone(), version.clone());
            }
        }
    }
    for (own, names) in editions {
        bundle.suspicions.push(format!(
            "the bundle has edition {edition}, but edition {own} is that of {}; make that code fit both (`cargo fix --edition` does), or set `edition = \"{own}\"` under [languages.rust] in judge.toml if the site offers it",
            names.join(", ")
        ));
    }
}

/// Joins the solution and one module, which holds a module for each crate.
fn join(parts: &[Part], needed: &[usize], tokens: &[Vec<Token>]) -> Result<String> {
    let outline = Outline::new(parts, tokens);
    let container = unused_name(CONTAINER, |name| tokens::mentions(&tokens[SOLUTION], name));
    let mut modules = vec![String::new(); parts.len()];
    for &index in &needed[1..] {
        modules[index] = unused_name(&parts[index].of.name, |name| {
            name == "gen" || modules.iter().any(|taken| taken == name)
        });
    }
    let home =
        |module: &String| if module.is_empty() { String::new() } else { format!("{container}::{module}") };
    let homes: Vec<_> = modules.iter().map(home).collect();

    let mut hoisted = Hoisted::default();
    let solution = relocated(&outline, &homes, SOLUTION, &mut hoisted);
    let mut library = String::new();
    for &index in &needed[1..] {
        if let Some(credit) = &parts[index].of.credit {
            library += &format!("// {}\n", visible(credit));
        }
        let text = relocated(&outline, &homes, index, &mut hoisted);
        library += &format!("pub mod {} {{\n{}\n}}\n\n", modules[index], text.trim_matches('\n'));
    }
    if !library.is_empty() {
        library = format!("#[allow(warnings)]\nmod {container} {{\n\n{library}}}\n");
    }
    arrange(&solution, hoisted, &library, &outline)
}

/// The solution comes first, unless one of its macros would then take the place of one that the library calls.
fn arrange(solution: &str, mut hoisted: Hoisted, library: &str, outline: &Outline) -> Result<String> {
    let tokens = tokens::read_again(solution)?;
    let roots = &outline.modules[SOLUTION + 1..outline.parts.len()];
    let called: HashSet<_> = roots.iter().flat_map(|root| tokens::macros_called(root.tokens)).collect();
    let mut own_macros =
        tokens::everywhere(&tokens).into_iter().filter_map(|(list, at)| tokens::macro_definition(list, at));
    let library_goes_first =
        own_macros.any(|(name, _)| called.contains(name) || outline.library_exports(name));

    for item in items_of(&tokens).iter().filter(|item| item.kind == ItemKind::ExternCrate) {
        hoisted.items.remove(&solution[tokens::span_of(item.body)]);
    }
    let lines = |lines: BTreeSet<String>| lines.into_iter().map(|line| line + "\n").collect::<String>();
    let (attributes, items) = (lines(hoisted.attributes), lines(hoisted.items));

    if library_goes_first {
        let split = attributes_at(&tokens, 0, true).last().map_or(0, |last| tokens::span_of(last.tokens).end);
        let (head, rest) = solution.split_at(split);
        return Ok(format!("{attributes}{head}\n{items}{library}\n{rest}"));
    }
    let gap = if items.is_empty() && library.is_empty() { "" } else { "\n" };
    Ok(format!("{attributes}{solution}{gap}{items}{library}"))
}

fn unused_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let mut name = wanted.to_owned();
    while is_taken(&name) {
        name.push('_');
    }
    name
}
