//! Building the mutants, and finding those that pass every test.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Result, bail};
use fastrand::Rng;

use super::originals::Hardening;
use crate::build::own_files::OwnFiles;
use crate::build::{BuildError, Profile};
use crate::engine::Runnable;
use crate::exec::pool::Worker;
use crate::model::events::Activity;
use crate::model::verdict::Verdict;
use crate::model::{Form, Source};
use crate::mutate::{self, Change, Mutation, SOURCE_LIMIT, Syntax};
use crate::sync::lock;
use crate::trials::Budget;
use crate::units::show_size;
use crate::{encoding, files};

/// A mutant that passes every test.
pub struct Survivor {
    /// An index into the originals.
    pub original: usize,
    pub change: Change,
    pub runnable: Runnable,
}

#[derive(Default)]
pub struct Screened {
    pub killed: usize,
    pub unreached: usize,
    pub survivors: Vec<Survivor>,
    /// Each mutated solution's label and text.
    pub sources: Vec<(String, String)>,
}

/// A solution that is mutated.
struct Subject {
    original: usize,
    files: OwnFiles,
    text: String,
}

struct Screening<'a> {
    hardening: &'a Hardening<'a>,
    /// How many mutants each of the chosen tests has killed.
    kills: Vec<AtomicUsize>,
    screened: Mutex<Screened>,
}

/// `labels` are those of the solutions to mutate.
pub fn screen(hardening: &Hardening, labels: &[String], seed: u64, budget: Budget) -> Result<Screened> {
    let session = hardening.prepared.session();
    let subjects = subjects(hardening, labels)?;
    let queue = mixed(&subjects, &mut Rng::with_seed(seed));
    let kills = hardening.prepared.tests().iter().map(|_| AtomicUsize::new(0)).collect();
    let screening = Screening { hardening, kills, screened: Mutex::default() };

    let (next, error) = (AtomicUsize::new(0), Mutex::new(None));
    session.pool.together(session.pool.jobs, &|worker| {
        // One path for all of a worker's mutants lets rustc reuse what it made for the last.
        let folder = worker.tools.new_path("mutants");
        while !budget.is_spent() && lock(&error).is_none() {
            let index = next.fetch_add(1, Relaxed);
            let Some((subject, mutation)) = queue.get(index) else { break };
            hardening.events.progress(index, queue.len(), || Activity::Screening);
            if let Err(cause) = screening.try_mutant(worker, &folder, subject, mutation, index) {
                *lock(&error) = Some(cause);
            }
        }
    });
    if let Some(error) = lock(&error).take() {
        return Err(error);
    }

    let mut screened = std::mem::take(&mut *lock(&screening.screened));
    screened.unreached = queue.len().saturating_sub(next.load(Relaxed));
    screened.survivors.sort_by_key(|it| (it.original, it.change.line, it.change.to.clone()));
    let with_label =
        |subject: &Subject| (hardening.originals[subject.original].label().to_owned(), subject.text.clone());
    screened.sources = subjects.iter().map(|(subject, _)| with_label(subject)).collect();
    Ok(screened)
}

fn subjects(hardening: &Hardening, labels: &[String]) -> Result<Vec<(Subject, Vec<Mutation>)>> {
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
        subjects.push((Subject { original: index, files: OwnFiles::of(source, program)?, text }, mutations));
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
fn mixed<'a>(subjects: &'a [(Subject, Vec<Mutation>)], random: &mut Rng) -> Vec<(&'a Subject, &'a Mutation)> {
    let mut queue = Vec::new();
    for (subject, mutations) in subjects {
        let mut shuffled: Vec<_> = mutations.iter().collect();
        random.shuffle(&mut shuffled);
        let mut turns = BTreeMap::new();
        for mutation in shuffled {
            let turn = turns.entry(mutation.mistake).or_insert(0);
            *turn += 1;
            queue.push((*turn, subject, mutation));
        }
    }
    queue.sort_by_key(|(turn, _, mutation)| (*turn, mutation.mistake));
    queue.into_iter().map(|(_, subject, mutation)| (subject, mutation)).collect()
}

impl Screening<'_> {
    fn try_mutant(
        &self,
        worker: &mut Worker,
        folder: &Path,
        subject: &Subject,
        mutation: &Mutation,
        number: usize,
    ) -> Result<()> {
        let prepared = self.hardening.prepared;
        let folder = folder.join(subject.original.to_string());
        if !folder.exists() {
            for (name, path) in &subject.files.all {
                files::replace(&folder.join(name), files::open(path)?)?;
            }
        }
        let path = folder.join(&subject.files.main);
        files::replace(&path, mutation.apply(&subject.text).as_bytes())?;

        let original = &self.hardening.originals[subject.original].submission.solution.source;
        let source = Source { path, mutant: Some(number), ..original.clone() };
        let built = prepared.session().builder.build(&mut worker.tools, &source, Profile::Fast);
        prepared.session().cancel().check()?;
        let runnable = match built {
            Ok(program) => prepared.runnable(program),
            // A mutant that does not compile is not counted.
            Err(BuildError::Rejected(_)) => return Ok(()),
            Err(error) => bail!("a mutant cannot be built: {}", error.message()),
        };
        if self.passes_all(worker, &runnable, subject.original)? {
            let change = mutation.change(&subject.text);
            lock(&self.screened).survivors.push(Survivor { original: subject.original, change, runnable });
        } else {
            runnable.program.discard();
            lock(&self.screened).killed += 1;
        }
        Ok(())
    }

    fn passes_all(&self, worker: &mut Worker, mutant: &Runnable, original: usize) -> Result<bool> {
        let (prepared, times_ms) = (self.hardening.prepared, &self.hardening.originals[original].times_ms);
        let promise =
            |position: usize| (self.kills[position].load(Relaxed) as f64 + 0.5) / (times_ms[position] + 5.0);
        let mut order: Vec<_> = (0..times_ms.len()).map(|position| (promise(position), position)).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        for (_, position) in order {
            let case = prepared.case(&prepared.problem().tests[prepared.tests()[position]])?;
            if self.hardening.judge_briefly(worker, mutant, &case, times_ms[position])? != Verdict::Ac {
                self.kills[position].fetch_add(1, Relaxed);
                return Ok(false);
            }
        }
        Ok(true)
    }
}
