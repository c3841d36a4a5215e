//! Holds what is particular to JavaScript: the files that Node may load for a module's name.

use std::path::Path;

use super::conventions::Conventions;
use super::imports::needs::{Clues, Needs};
use super::plan::BuildPlan;
use crate::config::language::LanguageKind;
use crate::files;
use crate::syntax::{Code, Import};

const MODULES: &str = "**/*.{js,mjs,cjs,json}";
const OWN_PLACE: [&str; 3] = ["__dirname", "__filename", "import.meta"];
/// A module's `package.json` is looked for this many folders above it.
const PACKAGE_DEPTH: usize = 8;

pub struct JavaScript;

impl Conventions for JavaScript {
    fn needs(&self, text: &str) -> Option<Needs> {
        let code = Code::new(text, LanguageKind::JavaScript);
        let clues = Clues::of(&code);
        let is_computed = clues.imports.contains(&Import::Computed);

        let mut needs = Needs::default();
        for import in &clues.imports {
            let Import::File(name) = import else { continue };
            needs.files.extend(modules_for(name));
            needs.mentioned.insert(name.clone());
        }
        for path in clues.paths.iter().filter(|path| path.starts_with("./") || path.starts_with("../")) {
            // `require` may go by another name.
            needs.mentioned.extend(modules_for(path));
            if is_computed && let Some((folder, _)) = path.rsplit_once('/') {
                needs.add_tree(folder, MODULES);
            }
        }
        if is_computed {
            needs.add_tree(".", MODULES);
        }
        if OWN_PLACE.iter().any(|word| code.mentions(word)) {
            needs.mentioned.extend(clues.joined_paths());
        }

        // The nearest of these says whether a .js file is an ES module.
        needs.beside.extend((0..PACKAGE_DEPTH).map(|levels| "../".repeat(levels) + "package.json"));
        Some(needs)
    }

    /// Any value in a `package.json` may be the package's `main`, or one of its `exports`.
    fn needs_of_data(&self, path: &Path) -> Option<Needs> {
        let json = (files::name(path) == "package.json").then(|| files::read_text(path))?.ok()?;
        let beside = Code::new(&json, LanguageKind::JavaScript).strings().flat_map(modules_for).collect();
        Some(Needs { beside, ..Needs::default() })
    }

    /// Node always prefers its own modules.
    fn may_hide_standard(&self, _: &Path, _: &BuildPlan) -> bool {
        false
    }
}

/// Lists the files of code that Node tries for a module's name.
fn modules_for(name: &str) -> impl Iterator<Item = String> {
    let paths = ["", ".js", ".json", "/index.js", "/index.json", "/package.json"]
        .map(|ending| format!("{name}{ending}"));
    paths
        .into_iter()
        .filter(|path| [".js", ".mjs", ".cjs", ".json"].iter().any(|ending| path.ends_with(ending)))
}
