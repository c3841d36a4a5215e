//! From the results of a solution's tests to its verdict, its score, and whether it is as expected.

use super::cause::{Explanation, RunCause, Shortfall};
use super::groups::{AskScorer, Mark, ROOT, mark_groups};
use super::limits::Limits;
use super::objective::total;
use super::problem::{Problem, Solution};
use super::results::{GroupResult, Run, TestResult};
use super::scoring::Scoring;
use super::verdict::Verdict;
use crate::units::KIB;

/// One solution, entered for the chosen tests of one problem.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Solution,
    /// Indices into the problem's tests, in rising order.
    pub tests: &'a [usize],
    pub short_name: &'a str,
    pub language: &'a str,
    /// The limits, with the factors of the solution's language applied.
    pub limits: Limits,
}

impl Entry<'_> {
    /// Makes the run of a solution that met no test.
    pub fn not_run(&self, verdict: Verdict, cause: RunCause, ok: bool) -> Run {
        let skipped = |&test: &usize| {
            TestResult::bare(&self.problem.tests[test].name, Verdict::Skip, Explanation::default())
        };
        let score = (self.problem.scoring.has_points() && verdict == Verdict::Ce).then_some(0.0);
        Run { cause, ok, score, ..self.run_with(verdict, self.tests.iter().map(skipped).collect()) }
    }

    /// Makes the solution's run from `results`, which has one result for each chosen test.
    pub fn summarise(&self, results: Vec<TestResult>, ask_scorer: &mut AskScorer) -> Run {
        let (problem, expectation) = (self.problem, &self.solution.expectation);
        let mut marks = vec![None; problem.tests.len()];
        let mut seen = vec![None; problem.tests.len()];
        for (&test, result) in self.tests.iter().zip(&results) {
            marks[test] =
                Some((Mark { verdict: result.verdict, points: result.points }, result.score.unwrap_or(0.0)));
            seen[test] = Some(result);
        }
        let groups = match mark_groups(&problem.groups, &marks, ask_scorer) {
            Ok(groups) => groups,
            Err(error) => {
                return Run {
                    cause: RunCause::Quoted(format!("{error:#}").into()),
                    ..self.run_with(Verdict::Je, results)
                };
            }
        };

        // No expectation excuses a judge's error.
        let judge_error = results.iter().find(|result| result.verdict == Verdict::Je);
        let shortfall = expectation.shortfall(&seen, &groups);
        let is_as_expected = judge_error.is_none() && shortfall.is_none();
        let surprise = if is_as_expected { None } else { judge_error.or(self.first_surprise(&results)) };

        let verdict = overall_verdict(&results);
        let first_failure = results.iter().position(|result| result.verdict.is_failure());
        let has_values = problem.scoring == Scoring::Values && verdict.is_checked();
        let expected_in = first_failure.and_then(|position| expectation.named_group(self.tests[position]));
        Run {
            ok: is_as_expected && verdict != Verdict::Ran,
            score: problem.scoring.has_points().then_some(groups[ROOT].points),
            total: has_values.then(|| total(results.iter().map(|result| result.value))),
            cause: cause_of(surprise, shortfall, first_failure.map(|position| &results[position])),
            surprise: surprise.map(|result| result.name.clone()),
            expected_in: expected_in.map(String::from),
            groups: self.named_groups(&groups),
            ..self.run_with(verdict, results)
        }
    }

    fn first_surprise<'r>(&self, results: &'r [TestResult]) -> Option<&'r TestResult> {
        let is_surprise = |test, verdict| self.solution.expectation.is_surprised_by(test, verdict);
        let mut pairs = self.tests.iter().zip(results);
        pairs.find_map(|(&test, result)| is_surprise(test, result.verdict).then_some(result))
    }

    fn named_groups(&self, marks: &[Mark]) -> Vec<GroupResult> {
        let groups = &self.problem.groups;
        let unmet = |index: usize| {
            let required = self.problem.groups_around(index).flat_map(|around| &groups[around].requires);
            let failed = required.filter(|&&required| marks[required].verdict != Verdict::Ac);
            failed.map(|&required| groups[required].name.clone()).collect()
        };
        let named = groups.iter().zip(marks).enumerate().filter(|(_, (group, _))| !group.name.is_empty());
        let results = named.map(|(index, (group, mark))| GroupResult {
            name: group.name.clone(),
            verdict: mark.verdict,
            score: self.problem.scoring.has_points().then_some(mark.points),
            max_score: group.max_points,
            unmet: if mark.verdict == Verdict::Skip { unmet(index) } else { Vec::new() },
        });
        results.collect()
    }

    fn run_with(&self, verdict: Verdict, tests: Vec<TestResult>) -> Run {
        Run {
            problem: self.problem.id.clone(),
            solution: self.solution.label.clone(),
            source: Some(self.solution.source.path.clone()),
            short_name: self.short_name.into(),
            language: self.language.into(),
            verdict,
            expected: self.solution.expectation.label.clone(),
            must_pass: self.solution.expectation.is_plain_pass(),
            complete: self.tests.len() == self.problem.tests.len(),
            max_score: self.problem.scoring.max(),
            time_limit_ms: self.limits.time.as_millis() as u64,
            memory_limit_kib: self.limits.memory / KIB,
            output_limit_kib: tests
                .iter()
                .any(|test| test.verdict == Verdict::Ole)
                .then_some(self.limits.output / KIB),
            total_tests: self.problem.tests.len(),
            tests,
            ..Run::default()
        }
    }
}

/// Returns the first failure's verdict; else AC if any test was checked, RAN if any ran, and SKIP if none did.
fn overall_verdict(results: &[TestResult]) -> Verdict {
    let verdicts = || results.iter().map(|result| result.verdict);
    if let Some(failure) = verdicts().find(|verdict| verdict.is_failure()) {
        return failure;
    }
    let occurs = |wanted: &Verdict| verdicts().any(|verdict| verdict == *wanted);
    [Verdict::Ac, Verdict::Ran].into_iter().find(occurs).unwrap_or(Verdict::Skip)
}

fn cause_of(
    surprise: Option<&TestResult>,
    shortfall: Option<Shortfall>,
    first_failure: Option<&TestResult>,
) -> RunCause {
    let test = match (surprise, shortfall, first_failure) {
        (Some(test), ..) | (None, None, Some(test)) => test,
        (None, Some(shortfall), _) => return RunCause::Shortfall(shortfall),
        (None, None, None) => return RunCause::Nothing,
    };
    RunCause::Test { name: test.name.clone(), verdict: test.verdict, explanation: test.explanation.clone() }
}
