//! A mutant's own build, which decides whether it survives the tests, and running a survivor on new inputs.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::batches::Member;
use super::originals::Hardening;
use super::subjects::Mutant;
use crate::engine::Runnable;
use crate::engine::data::Case;
use crate::exec::pool::Worker;
use crate::model::verdict::Verdict;
use crate::mutate::Change;

/// What becomes of a mutant that is built by itself.
pub enum Fate {
    /// It does not compile, and is not counted.
    Broken,
    Killed,
    /// This is the mutant's own build, which passes every test.
    Survives(Runnable),
}

/// A mutant that has passed every test.
pub struct Survivor<'a> {
    /// An index into the originals.
    pub original: usize,
    pub change: Change,
    form: Form<'a>,
}

enum Form<'a> {
    Built(Runnable),
    /// It is run as a part of a combined program until it first fails there. Most survivors never do.
    Combined {
        mutant: Mutant<'a>,
        member: Member,
        is_begun: AtomicBool,
        late: OnceLock<LateBuild>,
    },
}

/// A survivor's own build, which was put off until the search had need of it.
pub struct LateBuild {
    pub fate: Fate,
    /// Building it and running it on the tests took this long.
    pub time: Duration,
}

/// Builds a mutant by itself, and runs it on the tests until one kills it.
pub fn fate_of(hardening: &Hardening, worker: &mut Worker, mutant: Mutant) -> Result<Fate> {
    let (prepared, subject) = (hardening.prepared, mutant.subject);
    let Ok(runnable) = subject.build(hardening, worker, &mutant.mutation.apply(&subject.text), &[])? else {
        return Ok(Fate::Broken);
    };
    for (position, original_ms) in hardening.deadliest_tests(subject.original) {
        let case = prepared.case(prepared.test_at(position))?;
        if hardening.judge_briefly(worker, &runnable, &case, original_ms)? != Verdict::Ac {
            hardening.count_kill(position);
            runnable.program.discard();
            return Ok(Fate::Killed);
        }
    }
    Ok(Fate::Survives(runnable))
}

impl<'a> Survivor<'a> {
    pub fn built(mutant: Mutant, runnable: Runnable) -> Self {
        Self::new(mutant, Form::Built(runnable))
    }

    pub fn combined(mutant: Mutant<'a>, member: Member) -> Self {
        Self::new(mutant, Form::Combined { mutant, member, is_begun: false.into(), late: OnceLock::new() })
    }

    fn new(Mutant { subject, mutation, .. }: Mutant, form: Form<'a>) -> Self {
        Self { original: subject.original, change: mutation.change(&subject.text), form }
    }

    pub fn late_build(&self) -> Option<&LateBuild> {
        if let Form::Combined { late, .. } = &self.form { late.get() } else { None }
    }

    /// A survivor has its own build once [`Self::judge_briefly`] has given it a failure.
    pub fn own_build(&self) -> Result<&Runnable> {
        let runnable = match (&self.form, self.late_build().map(|late| &late.fate)) {
            (Form::Built(runnable), _) | (_, Some(Fate::Survives(runnable))) => Some(runnable),
            _ => None,
        };
        runnable.context("a mutant with a witness has no build of its own")
    }

    /// A failure is always that of the mutant's own build, and that has passed every test. The verdict is SKIP while
    /// another worker makes the build, and if the build turns out to be no survivor.
    pub fn judge_briefly(
        &self,
        hardening: &Hardening,
        worker: &mut Worker,
        case: &Case,
        original_ms: f64,
    ) -> Result<Verdict> {
        if let Form::Combined { mutant, member, is_begun, late } = &self.form
            && !is_begun.load(Relaxed)
        {
            if hardening.judge_briefly(worker, &member.runnable, case, original_ms)? == Verdict::Ac {
                return Ok(Verdict::Ac);
            }
            if !is_begun.swap(true, Relaxed) {
                let started = Instant::now();
                let fate = fate_of(hardening, worker, *mutant)?;
                late.get_or_init(|| LateBuild { fate, time: started.elapsed() });
            }
        }
        match self.own_build() {
            Ok(runnable) => hardening.judge_briefly(worker, runnable, case, original_ms),
            Err(_) => Ok(Verdict::Skip),
        }
    }
}
