//! Lists the files that a built program is made of, so that it can be copied elsewhere.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Program;
use crate::model::{Form, Source};
use crate::{files, walk};

/// A program's own files, by their paths in a folder of its own.
pub struct OwnFiles {
    pub all: BTreeMap<String, PathBuf>,
    pub main: String,
    /// This is the folder that those paths start from.
    pub top: PathBuf,
}

impl OwnFiles {
    /// This leaves out the files that the problem lays beside every solution.
    pub fn of(source: &Source, program: &Program) -> Result<Self> {
        let mut paths =
            if source.path.is_dir() { walk::files_below(&source.path)? } else { vec![source.path.clone()] };
        paths.extend(program.sources.iter().map(|(_, real)| real.clone()).chain(source.companions.clone()));
        let mut paths: Vec<_> = paths.iter().map(|path| files::absolute(path)).collect::<Result<_>>()?;
        paths.retain(|path| !source.is_provided(path));

        let start = if source.path.is_dir() { &source.path } else { files::parent(&source.path) };
        let top =
            start.ancestors().find(|top| paths.iter().all(|path| path.starts_with(top))).unwrap_or(start);
        let name_of = |path: &Path| files::relative(path, top).unwrap_or_default();
        let main = program.sources.iter().find(|(known_as, _)| known_as == program.main_file());
        let main =
            main.map(|(_, real)| real).filter(|real| !source.is_provided(real)).unwrap_or(&source.path);
        let mut files = Self {
            all: paths.iter().map(|path| (name_of(path), path.clone())).collect(),
            main: name_of(main),
            top: top.into(),
        };

        // A public class is known by its file's name, and so is what a grader imports.
        let is_name_fixed = program.language.kind.names_file_after_class()
            || (source.graders.is_some() && !program.language.whole_program);
        if is_name_fixed
            && source.form == Form::File
            && let Some((known_as, _)) = program.sources.iter().find(|(_, real)| *real == source.path)
        {
            files.all.remove(&files.main);
            files.main = name_of(&source.path.with_file_name(files::name(known_as)));
            files.all.insert(files.main.clone(), source.path.clone());
        }
        Ok(files)
    }
}
