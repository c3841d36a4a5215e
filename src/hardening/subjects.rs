//! The solutions that are mutated, and building a changed text in the place of one.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, bail};
use fastrand::Rng;

use super::originals::Hardening;
use crate::build::own_files::OwnFiles;
use crate::build::{BuildError, Profile};
use crate::engine::Runnable;
use crate::exec::pool::Worker;
use crate::model::{Form, Source};
use crate::mutate::{self, Mutation, SOURCE_LIMIT, Syntax};
use crate::sync::lock;
use crate::units::show_size;
use crate::{encoding, files};

/// A solution that is mutated.
pub struct Subject {
    /// An index into the originals.
    pub original: usize,
    pub files: OwnFiles,
    pub text: String,
    mutations: Vec<Mutation>,
    /// These hold copies of its files, and no build is using them. In a folder that has served before, rustc reuses
    /// what it made then.
    idle_folders: Mutex<Vec<PathBuf>>,
    builds: AtomicUsize,
}

#[derive(Clone, Copy)]
pub struct Mutant<'a> {
    /// This is its place in the order of screening.
    pub number: usize,
    pub subject: &'a Subject,
    pub mutation: &'a Mutation,
}

/// `labels` are those of the solutions to mutate.
pub fn subjects(hardening: &Hardening, labels: &[String]) -> Result<Vec<Subject>> {
    let (mut subjects, mut passed_over) = (Vec::new(), Vec::new());
    for (index, original) in hardening
        .originals
        .iter()
        .enumerate()
        .filter(|(_, it)| labels.iter().any(|label| label == it.label()))
    {
        let (source, program) = (&original.submission.solution.source, &original.runnable.program);
        if Syntax::of(program.language.kind).is_none() || source.form != Form::File {
            passed_over.push(format!("{} is not one file of Rust, C, C++ or Python", original.label()));
            continue;
        }
        let bytes = encoding::clean(files::read_bounded(&source.path, files::TEXT_LIMIT)?);
        if bytes.len() > SOURCE_LIMIT {
            passed_over.push(format!("{} is over {}", original.label(), show_size(SOURCE_LIMIT as u64)));
            continue;
        }
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let mutations = mutate::mutations(&text, program.language.kind);
        let files = OwnFiles::of(source, program)?;
        subjects.push(Subject {
            original: index,
            files,
            text,
            mutations,
            idle_folders: Mutex::default(),
            builds: 0.into(),
        });
    }
    if subjects.is_empty() {
        passed_over.insert(0, "no solution that passes can be mutated".into());
        bail!(passed_over.join("\n"));
    }
    for reason in passed_over {
        hardening.events.warn(format!("{reason}, and is not mutated"));
    }
    Ok(subjects)
}

/// Each kind of mutation in each solution takes its turn, so that a run that is cut short has seen some of all.
pub fn mixed<'a>(subjects: &'a [Subject], random: &mut Rng) -> Vec<Mutant<'a>> {
    let mut queue = Vec::new();
    for subject in subjects {
        let mut shuffled: Vec<_> = subject.mutations.iter().collect();
        random.shuffle(&mut shuffled);
        let mut turns = BTreeMap::new();
        for mutation in shuffled {
            let turn = turns.entry(mutation.mistake).or_insert(0);
            *turn += 1;
            queue.push((*turn, subject, mutation));
        }
    }
    queue.sort_by_key(|(turn, _, mutation)| (*turn, mutation.mistake));
    let numbered = queue.into_iter().enumerate();
    numbered.map(|(number, (_, subject, mutation))| Mutant { number, subject, mutation }).collect()
}

impl Subject {
    /// Builds a text in its place, with these further flags. The inner error is the compiler's message.
    pub fn build(
        &self,
        hardening: &Hardening,
        worker: &mut Worker,
        text: &str,
        flags: &[&str],
    ) -> Result<Result<Runnable, String>> {
        let prepared = hardening.prepared;
        let folder = lock(&self.idle_folders).pop().unwrap_or_else(|| worker.tools.new_path("mutants"));
        if !folder.exists() {
            for (name, path) in &self.files.all {
                files::replace(&folder.join(name), files::open(path)?)?;
            }
        }
        let path = folder.join(&self.files.main);
        files::replace(&path, text.as_bytes())?;

        let original = &hardening.originals[self.original].submission.solution.source;
        let mut source = Source { path, mutant: Some(self.builds.fetch_add(1, Relaxed)), ..original.clone() };
        source.flags.extend(flags.iter().map(|flag| flag.to_string()));
        let built = prepared.session().builder.build(&mut worker.tools, &source, Profile::Fast);
        lock(&self.idle_folders).push(folder);
        prepared.session().cancel().check()?;
        match built {
            Ok(program) => Ok(Ok(prepared.runnable(program))),
            Err(BuildError::Rejected(message)) => Ok(Err(message)),
            Err(error) => bail!("a mutant cannot be built: {}", error.message()),
        }
    }
}
