//! From the results of a solution's tests to its verdict, its score, and whether it is as expected.

use super::Job;
use crate::build::BuildError;
use crate::exec::pool::Worker;
use crate::model::expectation::Seen;
use crate::model::groups::Mark;
use crate::model::results::{GroupResult, Run, TestResult};
use crate::model::verdict::Verdict;
use crate::units::KIB;

fn blank(job: &Job, verdict: Verdict, tests: Vec<TestResult>) -> Run {
    let (problem, builder) = (job.referee.problem, &job.referee.session.builder);
    let limits = job.contestant.as_ref().map_or(problem.limits, |contestant| contestant.limits);
    let language = match &job.contestant {
        Ok(contestant) => contestant.program.language.name.clone(),
        Err(_) => builder
            .language_of(&job.solution.source)
            .map_or_else(|_| "unknown".into(), |language| language.name.clone()),
    };
    Run {
        problem: problem.id.clone(),
        solution: job.solution.label.clone(),
        language,
        verdict,
        expected: job.solution.expectation.label.clone(),
        ok: false,
        complete: job.tests.len() == problem.tests.len(),
        score: None,
        max_score: problem.scoring.max(),
        time_limit_ms: limits.time.as_millis() as u64,
        memory_limit_kib: limits.memory / KIB,
        message: String::new(),
        total_tests: problem.tests.len(),
        surprise: None,
        groups: Vec::new(),
        tests,
    }
}

pub fn not_run(job: &Job, verdict: Verdict, message: &str, ok: bool) -> Run {
    let problem = job.referee.problem;
    let tests = job
        .tests
        .iter()
        .map(|&test| TestResult::bare(&problem.tests[test].name, Verdict::Skip, String::new()));
    let score = (problem.scoring.has_points() && verdict == Verdict::Ce).then_some(0.0);
    Run { message: message.into(), ok, score, ..blank(job, verdict, tests.collect()) }
}

pub fn summarise(job: &Job, results: Vec<TestResult>, worker: &mut Worker) -> Run {
    let (problem, expectation) = (job.referee.problem, &job.solution.expectation);
    match &job.contestant {
        Ok(_) => {}
        Err(BuildError::Rejected(message)) => {
            return not_run(job, Verdict::Ce, message, expectation.permits_compile_error());
        }
        Err(error @ BuildError::Unavailable { .. })
            if problem.tests_folder().is_none() && job.solution.source.path.starts_with(&problem.folder) =>
        {
            return not_run(job, Verdict::Skip, &error.message(), true);
        }
        Err(error) => return not_run(job, Verdict::Je, &error.message(), false),
    }
    let mut by_test = vec![None; problem.tests.len()];
    job.tests.iter().zip(&results).for_each(|(&test, result)| by_test[test] = Some(result));
    let marks: Vec<_> = by_test
        .iter()
        .map(|result| result.map(|result| Mark { verdict: result.verdict, points: result.points }))
        .collect();
    let groups = match crate::model::groups::mark_groups(&problem.groups, &marks, &mut |group, marks| {
        job.referee.ask_grader(&mut worker.tools, group, marks)
    }) {
        Ok(groups) => groups,
        Err(error) => return Run { message: format!("{error:#}"), ..blank(job, Verdict::Je, results) },
    };
    let seen: Vec<_> = by_test
        .iter()
        .map(|result| {
            result.map(|result| Seen {
                verdict: result.verdict,
                name: &result.name,
                checker_message: &result.message,
            })
        })
        .collect();
    let fault = results.iter().find(|result| result.verdict == Verdict::Je);
    let shortfall = fault
        .map(|result| format!("JE on {}", result.name))
        .or_else(|| expectation.shortfall(&seen, &groups).map(|shortfall| shortfall.to_string()));

    let failure = results.iter().find(|result| result.verdict.is_failure());
    let unexpected =
        job.tests.iter().zip(&results).find(|(test, result)| !expectation.permits(**test, result.verdict));
    let surprise =
        fault.or(unexpected.map(|(_, result)| result)).or(failure.filter(|_| expectation.rules.is_empty()));
    let surprise = surprise.filter(|_| shortfall.is_some());
    let first_of = |verdicts: [Verdict; 2]| {
        verdicts.into_iter().find(|&verdict| results.iter().any(|result| result.verdict == verdict))
    };
    let verdict = failure
        .map(|result| result.verdict)
        .or(first_of([Verdict::Ac, Verdict::Ran]))
        .unwrap_or(Verdict::Skip);
    let about = |result: &TestResult| format!("{} on {}: {}", result.verdict, result.name, result.message);
    let message = surprise.map(about).or(shortfall.clone()).or(failure.map(about)).unwrap_or_default();
    let surprise = surprise.map(|result| result.name.clone());

    let named = problem.groups.iter().zip(&groups).filter(|(group, _)| !group.name.is_empty());
    let named = named.map(|(group, mark)| GroupResult {
        name: group.name.clone(),
        verdict: mark.verdict,
        score: problem.scoring.has_points().then_some(mark.points),
        max_score: group.max_points,
    });
    Run {
        ok: shortfall.is_none() && verdict != Verdict::Ran,
        score: problem.scoring.has_points().then_some(groups[0].points),
        message,
        surprise,
        groups: named.collect(),
        ..blank(job, verdict, results)
    }
}
