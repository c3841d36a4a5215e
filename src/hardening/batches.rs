//! Building many mutants as one combined program, and what may be concluded from running it.
//!
//! A combined program is slower than a plain build, and its memory is laid out otherwise. So a broken limit or a signal
//! proves nothing there, and a mutant that meets one gets a build of its own. So does every mutant that is reported.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use super::originals::Hardening;
use super::subjects::Mutant;
use crate::config::language::LanguageKind;
use crate::engine::Runnable;
use crate::engine::data::Case;
use crate::exec::Exit;
use crate::exec::pool::Worker;
use crate::model::events::Activity;
use crate::model::verdict::Verdict;
use crate::mutate::combined::{CHOICE_VARIABLE, Combiner};
use crate::sync::Memo;
use crate::trials::Budget;
use crate::{files, syntax};

/// Fewer mutants are as quick to build one by one.
const FEWEST_MUTANTS: usize = 6;
/// This bounds the time of one build, and the work that is lost if it fails.
const MOST_MUTANTS: usize = 100;
/// A mutant that survives may have to run again in its own build. So it runs in a combined program only on as many
/// tests as take its original this long, which is about the time of a build.
const TESTS_MS: f64 = 400.0;
/// With these, rustc gives each error on one line as gcc does, and nothing else.
const RUSTC_FLAGS: [&str; 2] = ["--error-format=short", "-Awarnings"];

/// A combined program. Its place in the cache is freed when it is dropped.
struct Batch {
    /// An index into the originals.
    original: usize,
    runnable: Runnable,
    /// Its source is safe Rust, in which no mutant has undefined behaviour.
    is_defined: bool,
    /// Whether it passes the test at a position when no mutant is chosen.
    passes: Memo<usize, bool>,
}

/// A mutant as a part of a combined program.
#[derive(Clone)]
pub struct Member {
    batch: Arc<Batch>,
    pub runnable: Runnable,
}

/// The mutants that are in combined programs, by their numbers.
pub type Members = HashMap<usize, Member>;

/// What a combined program says of a mutant.
#[derive(Clone, Copy, PartialEq)]
pub enum Sign {
    Passes,
    /// It gives a wrong answer or exits with an error, on a test that the program passes with no mutant chosen.
    Killed,
    /// It fails in another way, or some tests were too slow to try.
    Unclear,
}

/// No build is started once the budget is spent.
pub fn build(hardening: &Hardening, mutants: &[Mutant], budget: Budget) -> Result<Members> {
    let pool = &hardening.prepared.session().pool;
    let combiners = Vec::from_iter(hardening.originals.iter().enumerate().filter_map(|(index, original)| {
        let subject = mutants.iter().find(|mutant| mutant.subject.original == index)?.subject;
        Some((index, Combiner::new(&subject.text, original.runnable.program.language.kind)?))
    }));
    let mut groups = Vec::new();
    for (original, combiner) in &combiners {
        let is_taken = |it: &Mutant| it.subject.original == *original && combiner.takes(it.mutation);
        let taken: Vec<_> = mutants.iter().copied().filter(is_taken).collect();
        let for_workers = pool.jobs.div_ceil(combiners.len()).min(taken.len() / (2 * FEWEST_MUTANTS));
        let count = taken.len().div_ceil(MOST_MUTANTS).max(for_workers).max(1);
        groups
            .extend(taken.chunks(taken.len().div_ceil(count).max(1)).map(|group| (combiner, group.to_vec())));
    }
    groups.sort_by_key(|(_, group)| group[0].number);

    hardening.events.progress(0, mutants.len(), || Activity::Screening);
    let built =
        pool.map(&groups, |worker, (combiner, group)| members(hardening, worker, combiner, group, budget));
    Ok(built.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Builds as many of one subject's mutants together as will compile. Those that the compiler blames are left out, and
/// if it blames none, each half is tried.
fn members(
    hardening: &Hardening,
    worker: &mut Worker,
    combiner: &Combiner,
    group: &[Mutant],
    budget: Budget,
) -> Result<Members> {
    let subject = group[0].subject;
    let original = &hardening.originals[subject.original];
    let (label, language) = (original.label(), &original.runnable.program.language);
    let is_rust = language.kind == LanguageKind::Rust;
    let flags: &[&str] = if is_rust && language.stock_compile { &RUSTC_FLAGS } else { &[] };
    let is_defined = is_rust && syntax::words(&subject.text).all(|word| word != "unsafe");

    let (mut waiting, mut members) = (vec![group.to_vec()], Members::new());
    while let Some(mut group) = waiting.pop().filter(|_| !budget.is_spent()) {
        let count = group.len();
        if count < FEWEST_MUTANTS {
            continue;
        }
        let combined = combiner.combine(&Vec::from_iter(group.iter().map(|it| it.mutation)));
        match subject.build(hardening, worker, &combined.text, flags)? {
            Ok(runnable) => {
                log::debug!("{count} mutants of {label} are built as one program.");
                let batch = Arc::new(Batch {
                    original: subject.original,
                    runnable,
                    is_defined,
                    passes: Memo::default(),
                });
                let member = |choice| Member { batch: batch.clone(), runnable: batch.choosing(choice) };
                let held = group.iter().enumerate().filter(|&(position, _)| combined.holds(position));
                members.extend(held.map(|(position, mutant)| (mutant.number, member(position + 1))));
            }
            Err(message) => {
                let blamed = combined.blamed_by(&message, files::name(subject.files.main.as_ref()));
                log::debug!(
                    "{count} mutants of {label} do not compile as one program, and {} of them are blamed: {}",
                    blamed.len(),
                    message.lines().find(|line| line.contains("error")).unwrap_or(&message)
                );
                if blamed.is_empty() {
                    waiting.push(group.split_off(count / 2));
                }
                for &position in blamed.iter().rev() {
                    group.remove(position);
                }
                waiting.push(group);
            }
        }
    }
    Ok(members)
}

impl Batch {
    fn choosing(&self, choice: usize) -> Runnable {
        let mut runnable = self.runnable.clone();
        Arc::make_mut(&mut runnable.variables).insert(CHOICE_VARIABLE.into(), choice.to_string());
        runnable
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        self.runnable.program.discard();
    }
}

impl Member {
    /// Whether an input that the mutant passes here is one that its own build would pass too.
    pub fn can_stand_in(&self) -> bool {
        self.batch.is_defined
    }

    pub fn sign(&self, hardening: &Hardening, worker: &mut Worker) -> Result<Sign> {
        let (prepared, mut left_ms, mut so_far) = (hardening.prepared, TESTS_MS, Sign::Passes);
        for (position, original_ms) in hardening.deadliest_tests(self.batch.original) {
            if original_ms > left_ms {
                so_far = Sign::Unclear;
                continue;
            }
            left_ms -= original_ms;
            let case = prepared.case(prepared.test_at(position))?;
            match sign_of_run(hardening, worker, &self.runnable, &case, original_ms) {
                Sign::Passes => {}
                Sign::Unclear => return Ok(Sign::Unclear),
                Sign::Killed => {
                    let unchanged = self.batch.choosing(0);
                    let passes =
                        || sign_of_run(hardening, worker, &unchanged, &case, original_ms) == Sign::Passes;
                    if !self.batch.passes.get(position, passes) {
                        return Ok(Sign::Unclear);
                    }
                    hardening.count_kill(position);
                    return Ok(Sign::Killed);
                }
            }
        }
        Ok(so_far)
    }
}

/// A failure of the judge is unclear too, and shows again when the mutant's own build is run.
fn sign_of_run(
    hardening: &Hardening,
    worker: &mut Worker,
    program: &Runnable,
    case: &Case,
    original_ms: f64,
) -> Sign {
    let Ok(judged) = hardening.run_briefly(worker, program, case, original_ms) else { return Sign::Unclear };
    let has_exited = judged.outcome.stopped.is_none() && matches!(judged.outcome.exit, Exit::Code(_));
    match judged.result.verdict {
        Verdict::Ac => Sign::Passes,
        Verdict::Wa | Verdict::Pc | Verdict::Re if has_exited => Sign::Killed,
        _ => Sign::Unclear,
    }
}
