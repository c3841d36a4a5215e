//! Checks of what a problem's solutions got.

use std::collections::HashSet;

use anyhow::Result;

use super::Inspection;
use super::findings::Defect;
use crate::engine::attempt::Attempt;
use crate::engine::run_test::run_test;
use crate::engine::schedule::Job;
use crate::engine::speed;
use crate::exec::pool::Worker;
use crate::model::results::{Run, slowest};
use crate::model::verdict::Verdict;
use crate::timing::assess::{FAIL_MARGIN, PASS_MARGIN};

/// Scores may differ by this much, since scorers print six decimals.
const SCORE_SLACK: f64 = 1e-5;

impl Inspection<'_> {
    pub fn are_solutions_as_expected(&mut self) {
        for run in self.runs {
            let (solution, cause) = (run.solution.clone(), run.cause.clone());
            if run.verdict == Verdict::Skip {
                self.report([Defect::SolutionSkipped { solution, cause }]);
            } else if !run.ok && run.verdict != Verdict::Ran {
                self.report([Defect::MissedExpectation { solution, expected: run.expected.clone(), cause }]);
            }
        }
        self.report(
            self.runs.iter().all(|run| run.verdict != Verdict::Ac).then_some(Defect::NoAcceptedSolution),
        );
    }

    /// One finding for each group is enough, as the fault is in the problem's points.
    pub fn are_scores_in_range(&mut self) {
        let mut named = HashSet::new();
        for run in self.runs {
            let whole = ("", run.score, run.max_score);
            let groups = run.groups.iter().map(|group| (group.name.as_str(), group.score, group.max_score));
            for (group, score, most) in groups.chain([whole]) {
                if let (Some(score), Some(most)) = (score, most)
                    && score > most + SCORE_SLACK
                    && named.insert(group)
                {
                    let (solution, group) = (run.solution.clone(), group.into());
                    self.report([Defect::ScoreOverMaximum { solution, group, score, most }]);
                }
            }
        }
    }

    pub fn is_the_timing_fresh(&mut self) {
        let pool = &self.prepared.session().pool;
        let staleness = pool.with_worker(|worker| speed::staleness(self.prepared, &mut worker.tools));
        self.report(staleness.map(Defect::StaleTiming));
    }

    pub fn are_solutions_clear_of_the_limit(&mut self) -> Result<()> {
        let judged: Vec<_> = Job::all_of(self.prepared).into_iter().zip(self.runs).collect();
        let found = self.prepared.session().pool.map(&judged, |worker, (job, run)| {
            let pass = narrow_pass(job, run);
            if pass.is_some() { Ok(pass) } else { narrow_miss(worker, job, run) }
        });
        found.into_iter().try_for_each(|defect| defect.map(|defect| self.report(defect)))
    }
}

fn narrow_pass(job: &Job, run: &Run) -> Option<Defect> {
    let Job { prepared, submission, .. } = job;
    if let Some(test) = run.too_close() {
        return Some(Defect::TooClose {
            solution: run.solution.clone(),
            test: test.name.clone(),
            range: test.cpu_ms_range?,
        });
    }
    // A derived limit has the margin that its problem asks for.
    if prepared.problem().derived_limit.is_some() {
        return None;
    }
    let must_pass = |test| !submission.solution.expectation.permits(test, Verdict::Tle);
    let results = prepared.tests().iter().zip(&run.tests);
    let passes = results.filter(|&(&test, result)| result.verdict == Verdict::Ac && must_pass(test));
    let (test, time_ms) = slowest(passes.map(|(_, result)| result))?;
    let limit_ms = run.time_limit_ms as f64;
    if time_ms * PASS_MARGIN <= limit_ms {
        return None;
    }
    Some(Defect::NearAnAc { limit_ms, solution: run.solution.clone(), time_ms, test: test.name.clone() })
}

fn narrow_miss(worker: &mut Worker, job: &Job, run: &Run) -> Result<Option<Defect>> {
    let Job { prepared, submission, runnable: Some(runnable), .. } = job else { return Ok(None) };
    let mut slow_tests = Vec::new();
    let mut has_intended_tle = false;
    for (&test, result) in prepared.tests().iter().zip(&run.tests) {
        if matches!(result.verdict, Verdict::Tle | Verdict::Skip)
            && submission.solution.expectation.is_slow_on(test)
        {
            slow_tests.push(&prepared.problem().tests[test]);
            has_intended_tle |= result.verdict == Verdict::Tle;
        }
    }
    if !run.ok || !has_intended_tle {
        return Ok(None);
    }

    // The solution was stopped just past the limit. One test on which it misses widely is enough.
    let runnable = runnable.with_time_limit(runnable.limits.time.mul_f64(FAIL_MARGIN));
    let mut time_ms = 0f64;
    for test in slow_tests {
        let case = prepared.case(test)?;
        let result = run_test(worker, Attempt::new(prepared, &runnable, &case).unchecked())?.result;
        if result.verdict == Verdict::Tle {
            return Ok(None);
        }
        time_ms = time_ms.max(result.time_ms().unwrap_or(0.0));
    }
    let limit_ms = run.time_limit_ms as f64;
    Ok(Some(Defect::NearAnIntendedTle { limit_ms, solution: run.solution.clone(), time_ms }))
}
