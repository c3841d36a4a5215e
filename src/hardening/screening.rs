//! Finding the mutants that pass every test.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;

use super::Building;
use super::batches::{self, Member, Members, Sign};
use super::originals::Hardening;
use super::subjects::Mutant;
use super::survivors::{self, Fate, Survivor};
use crate::exec::pool::Worker;
use crate::model::events::Activity;
use crate::sync::lock;
use crate::trials::Budget;
use crate::units::show_duration;

/// No combined program is begun after this share of the time.
const COMBINING_SHARE: f64 = 0.5;

#[derive(Default)]
pub struct Screened<'a> {
    killed: usize,
    pub unreached: usize,
    pub survivors: Vec<Survivor<'a>>,
}

/// The counts of the mutants. A survivor's own build has the last word, if the search has made it.
pub struct Tally {
    pub killed: usize,
    pub survived: usize,
    /// The workers together spent this long on those builds.
    pub late_time: Duration,
}

pub fn screen<'a>(
    hardening: &Hardening,
    queue: &[Mutant<'a>],
    building: Building,
    budget: Budget,
) -> Result<Screened<'a>> {
    let pool = &hardening.prepared.session().pool;
    let members = match building {
        Building::Combined => batches::build(hardening, queue, budget.share(COMBINING_SHARE))?,
        Building::OneByOne => Members::new(),
    };

    let (screened, next, error) = (Mutex::default(), AtomicUsize::new(0), Mutex::new(None));
    pool.together(pool.jobs, &|worker| {
        while !budget.is_spent() && lock(&error).is_none() {
            let index = next.fetch_add(1, Relaxed);
            let Some(&mutant) = queue.get(index) else { break };
            hardening.events.progress(index, queue.len(), || Activity::Screening);
            if let Err(cause) = try_mutant(hardening, worker, mutant, members.get(&mutant.number), &screened)
            {
                *lock(&error) = Some(cause);
            }
        }
    });
    if let Some(error) = lock(&error).take() {
        return Err(error);
    }

    let mut screened = std::mem::take(&mut *lock(&screened));
    screened.unreached = queue.len().saturating_sub(next.load(Relaxed));
    screened.survivors.sort_by_key(|it| (it.original, it.change.line, it.change.to.clone()));
    log::debug!(
        "Screening took {}: {} mutants are killed, and {} survive.",
        show_duration(budget.spent()),
        screened.killed,
        screened.survivors.len()
    );
    Ok(screened)
}

fn try_mutant<'a>(
    hardening: &Hardening,
    worker: &mut Worker,
    mutant: Mutant<'a>,
    member: Option<&Member>,
    screened: &Mutex<Screened<'a>>,
) -> Result<()> {
    let sign = member.map(|member| member.sign(hardening, worker)).transpose()?;
    match member.zip(sign) {
        Some((_, Sign::Killed)) => lock(screened).killed += 1,
        Some((member, Sign::Passes)) if member.can_stand_in() => {
            lock(screened).survivors.push(Survivor::combined(mutant, member.clone()));
        }
        _ => match survivors::fate_of(hardening, worker, mutant)? {
            Fate::Broken => {}
            Fate::Killed => lock(screened).killed += 1,
            Fate::Survives(runnable) => lock(screened).survivors.push(Survivor::built(mutant, runnable)),
        },
    }
    Ok(())
}

impl Screened<'_> {
    pub fn tally(&self) -> Tally {
        let mut tally = Tally { killed: self.killed, survived: 0, late_time: Duration::ZERO };
        for late in self.survivors.iter().map(Survivor::late_build) {
            tally.late_time += late.map_or(Duration::ZERO, |late| late.time);
            match late.map(|late| &late.fate) {
                Some(Fate::Broken) => {}
                Some(Fate::Killed) => tally.killed += 1,
                Some(Fate::Survives(_)) | None => tally.survived += 1,
            }
        }
        tally
    }
}
