//! `judge init` and `judge new`.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::config::problem_file::PROBLEM_FILE;
use crate::model::events::Events;
use crate::scaffold::{self, NewRequest, Written};
use crate::{discover, files};

pub struct NewWorkspace {
    pub folder: PathBuf,
    pub has_examples: bool,
    pub written: Written,
}

pub struct NewProblem {
    pub id: String,
    /// A problem has been started with nothing that describes its input.
    pub lacks_spec: bool,
    pub written: Written,
}

pub fn workspace(folder: &Path, with_examples: bool) -> Result<NewWorkspace> {
    let folder = files::absolute(folder)?;
    Ok(NewWorkspace { written: scaffold::init(&folder, with_examples)?, folder, has_examples: with_examples })
}

pub fn problem(request: &NewRequest, events: &Events) -> Result<NewProblem> {
    let written = scaffold::new_problem(&discover::settings(&[])?, request, events)?;
    let is_new = written.created.iter().any(|path| files::name(path) == PROBLEM_FILE);
    Ok(NewProblem { id: request.id.clone(), lacks_spec: is_new && !request.has_extras(), written })
}
