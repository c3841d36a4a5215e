//! The scheduler against a plain loop over the tests, under random orders of finishing.

use fastrand::Rng;
use proptest::collection::vec;
use proptest::prelude::{any, prop_assert_eq, proptest};

use super::order::{Queue, Scheduler, Skipping, Step};
use crate::cancel::Cancel;
use crate::model::cause::{Cause, Explanation, SkipReason};
use crate::model::expectation::Expectation;
use crate::model::groups::{Aggregate, Group};
use crate::model::results::TestResult;
use crate::model::skips::Skips;
use crate::model::summary::Entry;
use crate::model::testing::*;
use crate::model::verdict::Verdict::{self, *};
use crate::model::{Problem, Solution};

/// A solution whose verdict on every test is known beforehand.
struct Scripted {
    problem: Problem,
    solution: Solution,
    tests: Vec<usize>,
    verdicts: Vec<Verdict>,
    is_built: bool,
    first: Option<usize>,
    measured: Vec<Option<TestResult>>,
}

/// For each solution, each test's verdict and what is said of it.
type Table = Vec<Vec<(Verdict, Explanation)>>;

impl Scripted {
    fn new(problem: Problem, expectation: Expectation, verdicts: Vec<Verdict>) -> Self {
        let tests = (0..verdicts.len()).collect();
        let solution = solution(expectation);
        Self { problem, solution, tests, verdicts, is_built: true, first: None, measured: Vec::new() }
    }

    fn random(seed: u64) -> Self {
        let random = &mut Rng::with_seed(seed);
        let problem = random_problem(random);
        let verdicts = problem.tests.iter().map(|_| random_verdict(random)).collect();
        let mut scripted = Self::new(problem, random_expectation(random), verdicts);
        scripted.tests.retain(|&test| test == 0 || random.u8(..8) > 0);
        scripted.is_built = random.u8(..10) > 0;
        scripted.first = random.bool().then(|| random.usize(..scripted.tests.len()));
        scripted.measured = (0..scripted.verdicts.len())
            .map(|test| (random.u8(..8) == 0).then(|| scripted.result(test)))
            .collect();
        scripted
    }

    fn entry(&self) -> Entry<'_> {
        entry(&self.problem, &self.solution, &self.tests)
    }

    fn result(&self, test: usize) -> TestResult {
        result(&self.problem.tests[test], self.verdicts[test])
    }

    fn is_as_expected(&self, results: Vec<TestResult>) -> bool {
        self.is_built && summary(self.entry(), results).ok
    }

    /// Returns the solution's results when each test runs only after the one before it.
    fn in_order(&self, skipping: Skipping) -> Vec<TestResult> {
        let expectation = &self.solution.expectation;
        let mut skips = Skips::new(&self.problem, expectation.allows_skipping());
        let mut has_surprise = false;
        let mut results = Vec::new();
        for &test in &self.tests {
            let reason = match skipping {
                Skipping::Nothing => None,
                Skipping::FailFast if has_surprise => Some(SkipReason::FailFast),
                _ => skips.reason(&self.problem, test),
            };
            let result = match reason {
                Some(reason) => {
                    TestResult::bare(&self.problem.tests[test].name, Skip, Cause::Skipped(reason).into())
                }
                None => self.result(test),
            };
            skips.record(&self.problem, test, result.verdict);
            has_surprise |= expectation.overall.is_empty() && !expectation.permits(test, result.verdict);
            results.push(result);
        }
        results
    }
}

fn row(results: &[TestResult]) -> Vec<(Verdict, Explanation)> {
    results.iter().map(|result| (result.verdict, result.explanation.clone())).collect()
}

fn sequential(solutions: &[Scripted], skipping: Skipping) -> Table {
    let mut table = Table::new();
    let mut is_halted = false;
    for scripted in solutions {
        let results = scripted.in_order(skipping);
        let not_run = vec![(Skip, Explanation::default()); results.len()];
        table.push(if is_halted || !scripted.is_built { not_run } else { row(&results) });
        is_halted |= skipping == Skipping::FailFast && !scripted.is_as_expected(results);
    }
    table
}

fn scheduler(solutions: &[Scripted], skipping: Skipping) -> Scheduler<'_> {
    let queues = solutions.iter().map(|scripted| Queue {
        entry: scripted.entry(),
        is_built: scripted.is_built,
        first: scripted.first,
        measured: &scripted.measured,
    });
    Scheduler::new(queues, skipping)
}

/// What is announced when `workers` take steps and finish them in a random order. As in a real pool,
/// a worker that finds nothing to do leaves for good.
fn parallel(solutions: &[Scripted], skipping: Skipping, workers: usize, seed: u64) -> Table {
    let mut random = Rng::with_seed(seed);
    let mut scheduler = scheduler(solutions, skipping);
    let mut announced = vec![Vec::new(); solutions.len()];
    let mut summaries = vec![0; solutions.len()];
    let mut in_hand: Vec<Option<Step>> = (0..workers).map(|_| None).collect();
    while !in_hand.is_empty() {
        let worker = random.usize(..in_hand.len());
        match in_hand[worker].take() {
            None => {
                in_hand[worker] =
                    scheduler.next(&Cancel::default(), |run, result| announced[run].push(result.clone()));
                if in_hand[worker].is_none() {
                    in_hand.swap_remove(worker);
                }
            }
            Some(Step::Test { run, position, cancel }) => {
                let scripted = &solutions[run];
                let mut result = scripted.result(scripted.tests[position]);
                // What a cancelled test returns must never count.
                if cancel.is_raised() {
                    result.verdict = Ole;
                }
                scheduler.finish_test(run, position, result);
            }
            Some(Step::Summarise { run, results }) => {
                assert_eq!(row(&results), row(&announced[run]));
                summaries[run] += 1;
                scheduler.finish_summary(run, solutions[run].is_as_expected(results));
            }
            Some(Step::Abandon { run }) => summaries[run] += 1,
        }
    }
    assert_eq!(summaries, vec![1; solutions.len()]);
    announced.iter().map(|results| row(results)).collect()
}

#[test]
fn any_order_of_finishing_gives_the_sequential_result() {
    proptest!(seeded(1500), |(seeds in vec(any::<u64>(), 1..5), workers in 1..7usize, order: u64)| {
        let solutions: Vec<_> = seeds.into_iter().map(Scripted::random).collect();
        for skipping in [Skipping::Usual, Skipping::Nothing, Skipping::FailFast] {
            let table = parallel(&solutions, skipping, workers, order);
            prop_assert_eq!(table, sequential(&solutions, skipping), "{:?}", skipping);
        }
    });
}

#[test]
fn skipping_never_changes_a_score() {
    proptest!(seeded(3000), |(seed: u64)| {
        let mut scripted = Scripted::random(seed);
        scripted.tests = (0..scripted.verdicts.len()).collect();
        let score = |skipping| summary(scripted.entry(), scripted.in_order(skipping)).score;
        prop_assert_eq!(score(Skipping::Usual), score(Skipping::Nothing));
    });
}

/// Returns a solution that should pass, on a problem of one group that needs all of its tests.
fn in_one_group(verdicts: &[Verdict]) -> Scripted {
    let problem = problem(vec![(group("a", Aggregate::Min), verdicts.len())]);
    Scripted::new(problem, Expectation::default(), verdicts.into())
}

fn verdicts(groups: Vec<(Group, usize)>, scripted: &[Verdict]) -> Vec<Verdict> {
    let solutions = [Scripted::new(problem(groups), Expectation::default(), scripted.into())];
    let table = parallel(&solutions, Skipping::Usual, 2, 1);
    table[0].iter().map(|(verdict, _)| *verdict).collect()
}

#[test]
fn a_tle_skips_the_rest_of_its_group_unless_each_test_earns_for_itself() {
    let groups = |aggregate| vec![(group("a", aggregate), 3), (group("b", Aggregate::Sum), 1)];
    assert_eq!(verdicts(groups(Aggregate::Min), &[Wa, Tle, Ac, Ac]), [Wa, Tle, Skip, Ac]);
    assert_eq!(verdicts(groups(Aggregate::Sum), &[Wa, Tle, Ac, Ac]), [Wa, Tle, Ac, Ac]);
}

#[test]
fn a_group_is_skipped_with_the_one_that_it_requires() {
    let requiring = |name, required| (Group { requires: vec![required], ..group(name, Aggregate::Sum) }, 1);
    let groups = vec![(group("a", Aggregate::Sum), 1), requiring("b", 1), requiring("c", 2)];
    assert_eq!(verdicts(groups, &[Wa, Ac, Ac]), [Wa, Skip, Skip]);
}

#[test]
fn the_test_to_try_first_runs_first_and_one_that_is_skipped_is_cancelled() {
    let solutions = [Scripted { first: Some(2), ..in_one_group(&[Tle, Ac, Ac]) }];
    let mut scheduler = scheduler(&solutions, Skipping::Usual);
    let mut next = || scheduler.next(&Cancel::default(), |_, _| ());
    let Some(Step::Test { position: 2, cancel, .. }) = next() else { panic!("the third test is not first") };
    assert!(matches!(next(), Some(Step::Test { position: 0, .. })));

    assert!(!cancel.is_raised());
    scheduler.finish_test(0, 0, solutions[0].result(0));
    assert!(cancel.is_raised());
}

#[test]
fn workers_take_a_solution_each_before_they_share_one() {
    let solutions = [in_one_group(&[Tle; 3]), in_one_group(&[Tle; 3])];
    let mut scheduler = scheduler(&solutions, Skipping::Usual);
    for wanted in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let step = scheduler.next(&Cancel::default(), |_, _| ());
        assert!(matches!(step, Some(Step::Test { run, position, .. }) if (run, position) == wanted));
    }
}
