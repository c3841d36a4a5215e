//! `judge init` and `judge new`.

use std::path::{Path, PathBuf};

use anyhow::Result;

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
    pub written: Written,
}

pub fn workspace(folder: &Path, with_examples: bool) -> Result<NewWorkspace> {
    let folder = files::absolute(folder)?;
    Ok(NewWorkspace { written: scaffold::init(&folder, with_examples)?, folder, has_examples: with_examples })
}

pub fn problem(request: &NewRequest, events: &Events) -> Result<NewProblem> {
    let written = scaffold::new_problem(&discover::settings(&[])?, request, events)?;
    Ok(NewProblem { id: request.id.clone(), written })
}
