//! `judge run`: every chosen solution on every chosen test, and then a closer look at surprises.

use std::collections::HashMap;

use anyhow::Result;

use super::prepare::{Prepared, Ready};
use crate::build::Profile;
use crate::exec::pool::Worker;
use crate::formats::statement;
use crate::grade::{Manner, Referee, crash};
use crate::model::results::{Event, ProblemError, ProblemInfo, Report, Run, Sink};
use crate::model::verdict::Verdict;
use crate::schedule::{self, Job, Policy};
use crate::session::Session;

#[derive(Clone, Default)]
pub struct Options {
    pub policy: Policy,
    pub diagnose: bool,
    /// The user only wants to see the output, so a clean RAN is a success.
    pub unchecked_is_fine: bool,
    /// Include statements, for a page.
    pub statements: bool,
    /// By problem and solution, the test to run first.
    pub try_first: HashMap<(String, String), String>,
}

/// The problems whose own programs build, each with its referee.
pub fn referees<'a>(
    session: &'a Session,
    prepared: &'a Prepared,
    errors: &mut Vec<ProblemError>,
    sink: Sink,
) -> Vec<(&'a Ready, Referee<'a>)> {
    let referee = |ready: &'a Ready| match session
        .pool
        .with_worker(|worker| Referee::new(session, &ready.problem, worker))
    {
        Ok(referee) => Some((ready, referee)),
        Err(error) => {
            errors.push(ProblemError::new(&ready.problem.id, error));
            sink(Event::Error(&errors[errors.len() - 1]));
            None
        }
    };
    prepared.problems.iter().filter_map(referee).collect()
}

pub fn problem_info(ready: &Ready, with_statement: bool) -> ProblemInfo {
    let statement = with_statement
        .then(|| statement::markdown(&ready.problem).unwrap_or_else(|error| Some(error.to_string())))
        .flatten();
    let images = statement.as_ref().map(|text| statement::images(&ready.problem, text)).unwrap_or_default();
    ProblemInfo { statement, images, ..ready.info.clone() }
}

pub fn judge(session: &Session, prepared: &Prepared, options: &Options, sink: Sink) -> Result<Report> {
    let mut errors = prepared.errors.clone();
    let referees = referees(session, prepared, &mut errors, sink);
    let mut jobs: Vec<_> = session.pool.with_worker(|worker| {
        referees.iter().flat_map(|(ready, referee)| ready.jobs(referee, &mut worker.tools)).collect()
    });
    for job in jobs.iter_mut().filter(|_| !options.try_first.is_empty()) {
        job.try_first =
            options.try_first.get(&(job.info.id.clone(), job.solution.label.clone())).map(String::as_str);
    }
    let mut runs = schedule::run(session, &jobs, options.policy, sink)?;
    if options.diagnose {
        diagnose(session, &jobs, &mut runs, sink)?;
    }
    runs.iter_mut()
        .filter(|run| options.unchecked_is_fine && run.verdict == Verdict::Ran)
        .for_each(|run| run.ok = true);
    errors.extend(runs.iter().filter_map(unjudged));
    if prepared.shard.is_none()
        && errors.is_empty()
        && !runs.is_empty()
        && runs.iter().all(|run| run.verdict == Verdict::Skip)
    {
        errors.push(ProblemError::new("", "nothing was checked: every solution was skipped"));
        sink(Event::Error(&errors[0]));
    }
    let problems = referees.iter().map(|(ready, _)| problem_info(ready, options.statements)).collect();
    Ok(Report { shard: prepared.shard.clone(), ..Report::new(runs, errors, problems) })
}

/// The error for a run that says nothing about its solution.
fn unjudged(run: &Run) -> Option<ProblemError> {
    let cause = match run.verdict {
        Verdict::Ran if !run.ok => {
            "nothing was checked: no test has an expected output, and there is no checker"
        }
        _ if run.verdict == Verdict::Je || run.count(Verdict::Je) > 0 => &run.message,
        _ => return None,
    };
    Some(ProblemError::new(&run.problem, format!("{}: {cause}", run.solution)))
}

/// Reruns each surprising WA or RE in a checked build. What that finds is added; no verdict changes.
fn diagnose(session: &Session, jobs: &[Job], runs: &mut [Run], sink: Sink) -> Result<()> {
    let is_suspect = |index: &usize| {
        let has_checks = jobs[*index]
            .contestant
            .as_ref()
            .is_ok_and(|c| !c.program.checked && !c.program.language.debug_flags.is_empty());
        has_checks
            && runs[*index]
                .surprising_test()
                .is_some_and(|test| matches!(test.verdict, Verdict::Wa | Verdict::Re))
    };
    let suspects: Vec<_> = (0..runs.len()).filter(is_suspect).enumerate().collect();
    let findings = session.pool.map(&suspects, |worker, &(done, index)| {
        sink(Event::Progress {
            doing: "looking for the cause in a checked build",
            done,
            total: suspects.len(),
        });
        checked_run(&jobs[index], &runs[index], worker)
    });
    session.cancel().check()?;
    for ((_, index), finding) in suspects.into_iter().zip(findings) {
        let run = &mut runs[index];
        if let Some(finding) = finding
            .filter(|finding| !run.message.contains(finding))
            .map(|finding| format!("a checked build found {finding}"))
        {
            run.tests
                .iter_mut()
                .filter(|test| Some(&test.name) == run.surprise.as_ref())
                .for_each(|test| test.add_to_message(&finding));
            run.message += &format!("\n{finding}");
            sink(Event::Diagnosed(run, &finding));
        }
    }
    Ok(())
}

fn checked_run(job: &Job, run: &Run, worker: &mut Worker) -> Option<String> {
    let (referee, session) = (job.referee, job.referee.session);
    let test = referee.problem.tests.iter().find(|test| Some(&test.name) == run.surprise.as_ref())?;
    let contestant = referee
        .contestant(session.builder.build(&mut worker.tools, &job.solution.source, Profile::Checked).ok()?);
    let manner = Manner { check: false, explain: false, ..Manner::new(session.cancel()) };
    let outcome = referee.grade(worker, &contestant, &referee.case(test).ok()?, manner).ok()?.outcome;
    crash::finding(&contestant.program, &String::from_utf8_lossy(&outcome.stderr))
        .filter(|_| outcome.stopped.is_none() && !outcome.succeeded())
}
