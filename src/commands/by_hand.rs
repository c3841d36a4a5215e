//! `judge run --by-hand`: the user plays the other side of one solution's dialogue.

use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::discover::Tests;
use crate::engine::schedule::Job;
use crate::engine::scope::Scope;
use crate::engine::{judging, kept, prepare};
use crate::model::dialogue;
use crate::model::events::Events;
use crate::model::results::Run;
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::playing::play;

pub struct PlayedByHand {
    pub run: Run,
    /// The dialogue's file in the cache, and the path to copy it to if it is to become a test.
    pub kept: Option<(PathBuf, PathBuf)>,
}

pub fn run(scope: &Scope, events: &Events) -> Result<PlayedByHand> {
    let session = scope.open(events)?;
    let mut problem = session.targets(&scope.targets, Tests::Optional)?.only_problem()?;
    let is_replayable = matches!(problem.task, Task::Replayed) || problem.tests.is_empty();
    let place = problem.tests_folder().filter(|_| is_replayable).and_then(|folder| {
        (1..)
            .map(|number| folder.join(format!("{number}.{}", dialogue::EXTENSION)))
            .find(|path| !path.exists())
    });
    problem.task = Task::Replayed;
    problem.try_on(kept::bytes(session.cache(), "in", b"")?, None, None);
    problem.tests[0].name = "your dialogue".into();

    scope.selection.check(&session)?;
    let choice = scope.selection.apply_to(&session, problem);
    if choice.solutions.len() != 1 {
        bail!(
            "--by-hand talks to one solution, but there are {}; name its file, or use -s",
            choice.solutions.len()
        );
    }
    let prepared = prepare::one(&session, choice, events)?;
    let job = Job::new(&prepared, &prepared.submissions()[0]);

    let played = job.runnable.as_ref().map(|runnable| play(&prepared, runnable, events)).transpose()?;
    let (result, transcript) = played.unzip();
    let results = Vec::from_iter(result);
    let mut run = session.pool.with_worker(|worker| job.summarise(&mut worker.tools, results));
    run.ok = run.verdict == Verdict::Ran;
    if let Some(error) = judging::judge_error(&run) {
        bail!(error.message);
    }

    let kept = match place.zip(transcript) {
        Some((place, transcript)) if run.ok && !transcript.is_empty() => {
            Some((kept::bytes(session.cache(), dialogue::EXTENSION, &transcript)?, place))
        }
        _ => None,
    };
    Ok(PlayedByHand { run, kept })
}
