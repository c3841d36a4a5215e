//! What a class's report says of one problem.

use std::path::Path;

use anyhow::Result;

use crate::cache::Key;
use crate::engine::Prepared;
use crate::model::class::{Assignment, PrivateFile};
use crate::model::task::Task;
use crate::shards::fingerprint::{self, Parts};
use crate::units::MIB;
use crate::{files, walk};

/// Of a file that programs are built with, this much is kept to know its lines by.
const PRIVATE_TEXT: u64 = MIB;

pub fn of(prepared: &Prepared, settings: &Parts) -> Result<Assignment> {
    let problem = prepared.problem();
    let public = (0..problem.tests.len()).filter(|&test| problem.is_public(test));
    let mut key = Key::default();
    key.add_all(settings.iter().flat_map(|(name, hash)| [name, hash]))
        .add(fingerprint::of_prepared(prepared)?);
    Ok(Assignment {
        id: problem.id.clone(),
        title: problem.description.title.clone(),
        worth: if problem.scoring.has_points() { problem.scoring.max() } else { Some(1.0) },
        public_tests: public.map(|test| problem.tests[test].name.clone()).collect(),
        hides_inputs: matches!(problem.task, Task::Interactive(_) | Task::Communication(_)),
        private_files: private_files(prepared)?,
        fingerprint: Some(key.name()),
    })
}

fn private_files(prepared: &Prepared) -> Result<Vec<PrivateFile>> {
    let provided = &prepared.problem().provided;
    let mut paths: Vec<_> = provided.graders.iter().flat_map(|graders| graders.files()).cloned().collect();
    if let Some(overlays) = &provided.overlays {
        paths.extend(walk::files_below(overlays)?);
    }
    let named = |path: &Path, text| PrivateFile {
        path: format!("{}/{}", files::name(files::parent(path)), files::name(path)),
        text,
    };
    let mut private = Vec::new();
    for path in paths {
        let text = crate::encoding::clean(files::read_head(&path, PRIVATE_TEXT)?);
        private.push(named(&path, String::from_utf8_lossy(&text).into_owned()));
    }
    let library = fingerprint::library_files(prepared.session())?;
    private.extend(library.iter().map(|path| named(path, String::new())));
    Ok(private)
}
