//! What a class's report says of its problems, and what the shards of a class must agree on.

use std::path::Path;

use anyhow::Result;

use crate::cache::Key;
use crate::engine::Prepared;
use crate::engine::prepare::select::Selection;
use crate::engine::session::Session;
use crate::model::class::{Assignment, Class, PrivateFile};
use crate::model::results::Shard;
use crate::model::task::Task;
use crate::shards::Share;
use crate::shards::fingerprint::{self, Parts};
use crate::units::MIB;
use crate::{files, walk};

/// This much of each of the teacher's files is stored, so that its lines can be kept out of feedback.
const PRIVATE_TEXT: u64 = MIB;

/// The problems of one grading, with hashes of all that decides their marks.
pub struct Assignments<'a> {
    problems: &'a [Prepared<'a>],
    /// The hash of each problem. It takes reading every test, so it is made once.
    hashes: Vec<String>,
    settings: Parts,
}

impl<'a> Assignments<'a> {
    pub fn new(session: &Session, selection: &Selection, problems: &'a [Prepared]) -> Result<Self> {
        let settings = fingerprint::of_settings(session, selection, &[])?;
        let hashes = problems.iter().map(fingerprint::of_prepared).collect::<Result<_>>()?;
        Ok(Self { problems, hashes, settings })
    }

    pub fn describe(&self) -> Result<Vec<Assignment>> {
        let mut assignments = Vec::new();
        for (prepared, hash) in self.problems.iter().zip(&self.hashes) {
            let problem = prepared.problem();
            let public = (0..problem.tests.len()).filter(|&test| problem.is_public(test));
            assignments.push(Assignment {
                id: problem.id.clone(),
                title: problem.description.title.clone(),
                worth: if problem.scoring.has_points() { problem.scoring.max() } else { Some(1.0) },
                public_tests: public.map(|test| problem.tests[test].name.clone()).collect(),
                hides_inputs: matches!(problem.task, Task::Interactive(_) | Task::Communication(_)),
                private_files: private_files(prepared)?,
                fingerprint: Some(fingerprint::of_assignment(&self.settings, hash)),
            });
        }
        Ok(assignments)
    }

    pub fn shard(self, share: Share, positions: Vec<usize>, class: &Class) -> Result<Shard> {
        let mut parts = self.settings;
        parts.insert("--take-best".into(), class.takes_best.to_string());
        let students = Key::default().add(serde_json::to_vec(&class.students)?).name();
        parts.insert("the hand-ins or the roster".into(), students);
        let ids = class.problems.iter().map(|problem| &problem.id);
        parts.insert("the list of problems".into(), Key::default().add_all(ids).name());
        for (prepared, hash) in self.problems.iter().zip(self.hashes) {
            let problem = prepared.problem();
            let timing = format!("the stored timing of {}, or whether it can be used", problem.id);
            parts.extend(fingerprint::of_timing(prepared).map(|hash| (timing, hash)));
            parts.insert(format!("the problem {}", problem.id), hash);
            let limit = format!("the time limit of {} (--time-limit sets it)", problem.id);
            parts.insert(limit, problem.limits.time.as_millis().to_string());
        }
        Ok(Shard { versions: versions(self.problems), ..share.shard(parts, positions) })
    }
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

/// Finds each language's version number, since a program that one compiler accepts may fail with another.
fn versions(problems: &[Prepared]) -> Parts {
    let mut versions = Parts::new();
    for prepared in problems {
        let session = prepared.session();
        let workspace = session.settings().workspace.as_ref();
        let folder = workspace.map_or(session.cache().root(), |workspace| &workspace.root);
        for submission in prepared.submissions() {
            if !versions.contains_key(&submission.language)
                && let Ok(language) = session.settings().languages.named(&submission.language)
                && let Some(program) = language.compile.first().or(language.run.first())
                && let Ok(toolchain) = session.builder.toolchain(program, folder)
            {
                let said = toolchain.stated_version();
                let mut words = said.split(|c: char| !c.is_ascii_digit() && c != '.');
                let number = words.find(|word| word.trim_matches('.').contains('.'));
                versions.insert(language.name.clone(), number.unwrap_or(&said).into());
            }
        }
    }
    versions
}
