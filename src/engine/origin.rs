//! What a test's file was made from, in a form that is the same on every machine.
//!
//! The cache's keys cannot serve here: they depend on the toolchain, and to learn one a program must be built.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::prepared::Prepared;
use super::tools;
use crate::cache::Key;
use crate::exec::pool::Slot;
use crate::formats::native::generated::{GeneratedFiles, Origin};
use crate::formats::pairing::text_hash;
use crate::model::task::Role;
use crate::model::{Form, Problem, Source};
use crate::{files, walk};

/// A generator or a reference solution, known by the text of its sources.
#[derive(Clone)]
pub struct Maker {
    name: String,
    /// The paths of the sources start at the problem's folder.
    sources: Vec<String>,
    hash: String,
}

impl Maker {
    /// Builds the program, to learn which files it consists of.
    pub fn built(prepared: &Prepared, slot: &mut Slot, role: Role, source: &Source) -> Result<Self> {
        let mut paths = Vec::new();
        if source.is_spec() {
            // The validators filter what a spec makes.
            let validators = prepared.problem().authoring.validators.iter();
            paths.extend(validators.map(|it| it.source.path.clone()).filter(|path| path.is_file()));
        } else {
            paths.extend(
                tools::build(prepared, slot, role, source)?.sources.iter().map(|(_, real)| real.clone()),
            );
        }
        paths.extend_from_slice(&source.companions);
        match &source.form {
            Form::File => paths.push(source.path.clone()),
            Form::Cargo { package } => {
                paths.push(package.join("Cargo.toml"));
                paths.extend(walk::files_below(&package.join("src"))?);
            }
            _ => paths.extend(walk::files_below(&source.path)?),
        }
        let problem = prepared.problem();
        let mut sources = paths.iter().map(|path| name_of(problem, path)).collect::<Result<Vec<_>>>()?;
        sources.sort();
        sources.dedup();
        Self::new(problem, name_of(problem, &source.path)?, sources)
    }

    /// Takes the files that the record lists for this program as they are now, and builds nothing. It returns none if
    /// the record does not know the program, or if one of the files is gone.
    pub fn recorded(problem: &Problem, record: &GeneratedFiles, source: &Source) -> Option<Self> {
        let name = name_of(problem, &source.path).ok()?;
        let sources = record.sources_of(&name)?.to_vec();
        Self::new(problem, name, sources).ok()
    }

    fn new(problem: &Problem, name: String, sources: Vec<String>) -> Result<Self> {
        let mut key = Key::default();
        for source in &sources {
            key.add(text_hash(&problem.folder.join(source))?);
        }
        Ok(Self { name, sources, hash: key.name() })
    }

    pub fn paths(&self, problem: &Problem) -> impl Iterator<Item = PathBuf> {
        self.sources.iter().map(|source| problem.folder.join(source))
    }

    /// `given` is a generator's arguments, or the hash of the text that a solution reads.
    pub fn origin(&self, given: &[String]) -> Origin {
        let hash = Key::default().add(&self.hash).add_all(given).name();
        Origin { program: self.name.clone(), sources: self.sources.clone(), hash, input: None }
    }
}

/// The way from the problem's folder to a file, such as `../../solutions/sum/main.rs`.
fn name_of(problem: &Problem, path: &Path) -> Result<String> {
    let (folder, path) = (files::real(&problem.folder)?, files::real(path)?);
    let mut ways = folder.ancestors().enumerate();
    let way = ways.find_map(|(up, top)| Some("../".repeat(up) + &files::relative(&path, top)?));
    Ok(way.unwrap_or_else(|| path.display().to_string()))
}
