//! A `judge.toml` that someone else may have written. It may choose limits, flags and standards, but
//! nothing that gives a program more rights, or that has the judge start one outside the sandbox.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::language::{LanguageFile, Languages};
use super::toml_file::{TomlFile, resolve_path};
use super::{Settings, SettingsFile, WORKSPACE_FILE, user_file};
use crate::exec::readable;
use crate::files::{self, shown};

/// The keys of a dependency that take it from elsewhere than crates.io.
pub const OTHER_CRATE_SOURCES: [&str; 3] = ["git", "registry", "registry-index"];

impl Settings {
    /// Refuses the workspace's file if it widens anything, unless the user's own file vouches for it.
    pub fn distrust_workspace(&mut self) -> Result<()> {
        let Some(workspace) = &self.workspace else { return Ok(()) };
        let root = files::real(&workspace.root)?;
        if self.trusted.iter().any(|folder| files::real(folder).is_ok_and(|folder| folder == root)) {
            log::debug!("The workspace is trusted, since `trusted` in your own judge.toml lists it.");
            return Ok(());
        }

        log::debug!("The workspace may not widen the sandbox, since you are outside it or gave --untrusted.");
        let file = TomlFile::read(&workspace.root.join(WORKSPACE_FILE))?;
        let layer: SettingsFile = file.parse()?;
        let keys = ForeignFile { path: &file.path, root: &root }.widening_keys(&layer)?;
        if !keys.is_empty() {
            bail!(
                "{} would widen the sandbox with {}, which it may not do under --untrusted or from outside its \
                 folder; remove that, or if the file is your own, put `trusted = [{}]` at the top of {}",
                shown(&file.path),
                keys.join(", "),
                toml::Value::from(root.display().to_string()),
                user_file().map_or("your own judge/judge.toml".into(), |path| path.display().to_string())
            );
        }
        self.foreign_include_paths = self.include_paths[..layer.include_paths.len()].to_vec();
        Ok(())
    }
}

struct ForeignFile<'a> {
    path: &'a Path,
    /// The real path of its folder.
    root: &'a Path,
}

impl ForeignFile<'_> {
    fn widening_keys(&self, layer: &SettingsFile) -> Result<Vec<String>> {
        let leads_out = |path: &PathBuf| self.leads_out(path);
        let mut keys = set_keys([
            ("problems", layer.problems.iter().any(leads_out)),
            ("solutions", layer.solutions.iter().any(leads_out)),
            ("include_paths", layer.include_paths.iter().any(|path| leads_out(path.get_ref()))),
        ]);

        for (name, language) in &layer.languages {
            let of_language = self.widening_keys_of(language)?;
            keys.extend(of_language.iter().map(|key| format!("{key} under [languages.{}]", name.get_ref())));
        }
        Ok(keys)
    }

    fn widening_keys_of(&self, language: &LanguageFile) -> Result<Vec<String>> {
        let mut dependencies = language.dependencies.iter().flat_map(toml::Table::values);
        let foreign_keys = || OTHER_CRATE_SOURCES.iter().chain(&["path"]);
        Ok(set_keys([
            ("compile", starts_unknown_program(language.compile.as_deref())?),
            ("run", starts_unknown_program(language.run.as_deref())?),
            ("processes", language.processes == Some(true)),
            ("readable", language.readable.as_ref().is_some_and(|paths| !paths.is_empty())),
            ("template", language.template.as_ref().is_some_and(|path| self.leads_out(path))),
            ("dependencies", dependencies.any(|table| foreign_keys().any(|key| table.get(key).is_some()))),
        ]))
    }

    /// Whether a path that the file names, or a link on the way there, leaves the file's folder.
    fn leads_out(&self, written: &Path) -> bool {
        let path = resolve_path(written, self.path);
        let existing = path.ancestors().find_map(|part| files::real(part).ok());
        !existing.is_some_and(|real| real.starts_with(self.root))
    }
}

fn set_keys<const N: usize>(keys: [(&str, bool); N]) -> Vec<String> {
    keys.iter().filter(|(_, is_set)| *is_set).map(|(key, _)| format!("`{key}`")).collect()
}

/// The judge asks a command's program for its version outside the sandbox, and opens that program's folder
/// to the solution. That changes nothing for a built-in language's program, or for one of the system's.
fn starts_unknown_program(command: Option<&[String]>) -> Result<bool> {
    let Some(names) = command.and_then(<[String]>::first).filter(|word| !word.starts_with('{')) else {
        return Ok(false);
    };
    let built_in = Languages::built_in()?;
    let first_words = built_in.all().flat_map(|language| [language.compile.first(), language.run.first()]);
    let known: Vec<_> = first_words.flatten().flat_map(|word| word.split('|')).collect();

    let is_of_system = |path: &Path| readable::system().any(|folder| path.starts_with(folder));
    let is_installed_there =
        |path: PathBuf| is_of_system(&path) && files::real(&path).is_ok_and(|real| is_of_system(&real));
    let is_harmless = |name: &str| {
        let mut found = which::which_all(name).into_iter().flatten();
        let is_bare = !name.contains(['/', '\\']) && !name.starts_with(['.', '~']);
        known.contains(&name) || (is_bare && found.all(is_installed_there))
    };
    Ok(!names.split('|').all(is_harmless))
}
