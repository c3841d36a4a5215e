//! Finding problems, and reading each format into a [`Problem`]. Nothing else knows about formats.

mod archive;
mod icpc;
mod library_checker;
pub mod native;
mod pairing;
mod polygon;
pub mod solutions;
pub mod statement;
pub mod targets;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cache::Cache;
use crate::config::problem_file::PROBLEM_FILE;
use crate::config::{Settings, WORKSPACE_FILE};
use crate::files::{self, shown};
use crate::model::Problem;
use crate::model::results::ProblemError;
use crate::model::test_names::TEST_FOLDERS;
use crate::walk;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Native,
    Icpc,
    Polygon,
    LibraryChecker,
}

/// A problem that has been found but not yet read.
#[derive(Clone, Debug)]
pub struct Found {
    pub id: String,
    pub folder: PathBuf,
    /// The folder as reports show it, which for an archive is not where it was unpacked.
    pub label: String,
    pub format: Format,
}

impl Found {
    fn label_of(&self, path: &Path) -> String {
        let inside = files::relative(path, &self.folder).unwrap_or_default();
        if matches!(self.label.as_str(), "" | ".") { inside } else { format!("{}/{inside}", self.label) }
    }
}

#[derive(Clone, Copy)]
pub struct Finder<'a> {
    pub settings: &'a Settings,
    pub cache: &'a Cache,
}

pub fn format_of(folder: &Path) -> Option<Format> {
    let has = |name: &str| folder.join(name).exists();
    if has(PROBLEM_FILE) {
        Some(Format::Native)
    } else if has("problem.yaml") || has("domjudge-problem.ini") || has("data/secret") {
        Some(Format::Icpc)
    } else if has("problem.xml") {
        Some(Format::Polygon)
    } else if has("info.toml") && has("gen") {
        Some(Format::LibraryChecker)
    } else {
        let has_tests = TEST_FOLDERS.iter().any(|name| folder.join(name).is_dir());
        ((has_tests || native::STATEMENTS.into_iter().any(has)) && !has(WORKSPACE_FILE))
            .then_some(Format::Native)
    }
}

fn joined(prefix: &str, name: &str) -> String {
    if prefix.is_empty() { name.into() } else { format!("{prefix}/{name}") }
}

impl Finder<'_> {
    /// A path as reports show it: from the workspace, so that it is the same on every machine.
    pub fn label(&self, path: &Path) -> String {
        let in_workspace =
            self.settings.workspace.as_ref().and_then(|workspace| files::relative(path, &workspace.root));
        in_workspace.unwrap_or_else(|| shown(path))
    }

    /// The problem at `path`, or all below it. `id` is what `path` itself is called.
    pub fn search(&self, path: &Path, id: &str) -> Vec<Result<Found, ProblemError>> {
        let mut found = Vec::new();
        self.search_into(path, id, self.label(path), 0, &mut found);
        found
    }

    fn search_into(
        &self,
        path: &Path,
        id: &str,
        label: String,
        depth: usize,
        found: &mut Vec<Result<Found, ProblemError>>,
    ) {
        let mut search = || {
            if archive::is_archive(path) {
                let unpacked = archive::unpack(path, self.cache)?;
                // Many archives wrap their content in one folder.
                let inside = walk::children(&unpacked)?;
                let wrapped = format_of(&unpacked).is_none() && inside.len() == 1 && inside[0].is_dir();
                self.search_into(
                    if wrapped { &inside[0] } else { &unpacked },
                    id,
                    label.clone(),
                    depth + 8,
                    found,
                );
                return Ok(());
            }
            // Some contests keep their own scripts' tests in a folder beside the problems.
            let format = format_of(path)
                .filter(|&format| depth > 0 || format != Format::Native || !holds_packages(path));
            if let Some(format) = format.filter(|_| !id.is_empty()) {
                found.push(Ok(Found { id: id.into(), folder: path.into(), label: label.clone(), format }));
                return Ok(());
            }
            if depth > walk::DEPTH_LIMIT {
                bail!(
                    "{} nests folders or archives too deeply; the limit is {}",
                    shown(path),
                    walk::DEPTH_LIMIT
                );
            }
            for child in walk::children(path)? {
                let name = files::name(&child);
                let is_loop = child.is_symlink() && files::real(path)?.starts_with(files::real(&child)?);
                if child.is_dir() && !is_loop && !name.starts_with('_') && !TEST_FOLDERS.contains(&name) {
                    self.search_into(&child, &joined(id, name), joined(&label, name), depth + 1, found);
                } else if archive::is_archive(&child) && !child.with_extension("").is_dir() {
                    self.search_into(
                        &child,
                        &joined(id, files::stem(&child)),
                        joined(&label, name),
                        depth + 1,
                        found,
                    );
                }
            }
            Ok(())
        };
        if let Err(error) = search() {
            found.push(Err(ProblemError::new(id, error)));
        }
    }

    pub fn read(&self, found: &Found) -> Result<Problem> {
        let mut problem =
            Problem { id: found.id.clone(), folder: found.folder.clone(), ..Problem::default() };
        if found.format != Format::Native {
            problem.foreign = true;
            archive::refuse_escaping_links(&found.folder)?;
        }
        match found.format {
            Format::Native => native::read(self, &mut problem),
            Format::Icpc => icpc::read(found, &mut problem),
            Format::Polygon => polygon::read(found, &mut problem),
            Format::LibraryChecker => library_checker::read(found, self.cache, &mut problem),
        }?;
        Ok(problem)
    }
}

/// Whether a folder with nothing but `test/` to mark it is really a collection of packages.
fn holds_packages(folder: &Path) -> bool {
    let folders =
        |folder: &Path| walk::children(folder).unwrap_or_default().into_iter().filter(|path| path.is_dir());
    let is_package = |path: &Path| format_of(path).is_some_and(|format| format != Format::Native);
    let mut others = folders(folder).filter(|path| !TEST_FOLDERS.contains(&files::name(path)));
    !folder.join(PROBLEM_FILE).exists()
        && others.any(|path| is_package(&path) || folders(&path).any(|path| is_package(&path)))
}

/// A path that a package's own description gives.
fn inside_package(folder: &Path, written: &str, description: &Path) -> Result<PathBuf> {
    let written = written.trim_start_matches("./");
    if !files::stays_below(written) {
        bail!("{}: the path \"{written}\" leaves the package", shown(description));
    }
    Ok(folder.join(written))
}
