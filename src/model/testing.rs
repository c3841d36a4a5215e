//! Problems and results for the unit tests of the model and of the scheduler.

use std::path::Path;
use std::time::Duration;

use fastrand::Rng;
use proptest::test_runner::{Config, RngSeed};

use super::cause::Explanation;
use super::expectation::{Expectation, Rule};
use super::groups::{Aggregate, Group};
use super::outcome::{Exit, RunOutcome, Stop};
use super::policies::Policies;
use super::results::{Run, TestResult};
use super::scoring::{CheckerScore, Scoring};
use super::summary::Entry;
use super::verdict::{Verdict, Verdicts};
use super::{Problem, Solution, Source, Test};

/// Makes a problem of groups with so many tests each. Tests are called `GROUP/1` and so on, and are worth 1 each.
pub fn problem(groups: Vec<(Group, usize)>) -> Problem {
    let mut problem = Problem::new("p", Path::new("p"), "native", Policies::package());
    problem.scoring = Scoring::Points { max: None, checker_gives: CheckerScore::Share };
    let root = problem.add_group(None, Group::default());
    for (group, tests) in groups {
        let name = group.name.clone();
        let index = problem.add_group(Some(root), group);
        for number in 1..=tests {
            problem.add_test(
                index,
                Test { name: format!("{name}/{number}"), worth: Some(1.0), ..Test::default() },
            );
        }
    }
    problem
}

pub fn group(name: &str, aggregate: Aggregate) -> Group {
    Group { name: name.into(), aggregate, ..Group::default() }
}

pub fn solution(expectation: Expectation) -> Solution {
    Solution::new("a.rs".into(), Source::default(), expectation)
}

pub fn entry<'a>(problem: &'a Problem, solution: &'a Solution, tests: &'a [usize]) -> Entry<'a> {
    Entry { problem, solution, tests, short_name: "a.rs", language: "rust", limits: problem.limits }
}

pub fn result(test: &Test, verdict: Verdict) -> TestResult {
    let points = match verdict {
        Verdict::Ac => 1.0,
        Verdict::Pc => 0.5,
        _ => 0.0,
    };
    TestResult { points, ..TestResult::bare(&test.name, verdict, Explanation::default()) }
}

/// Summarises the results of a problem that has no scorer.
pub fn summary(entry: Entry, results: Vec<TestResult>) -> Run {
    entry.summarise(results, &mut |_, _| anyhow::bail!("there is no scorer"))
}

/// Makes a property test try the same cases on every run, and write no files.
pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub fn random_problem(random: &mut Rng) -> Problem {
    let mut groups = Vec::new();
    for index in 1..=random.usize(1..5) {
        let aggregates = [Aggregate::AllOrNothing(10.0), Aggregate::Sum, Aggregate::Min];
        let mut group = group(&format!("g{index}"), aggregates[random.usize(..aggregates.len())].clone());
        group.stop_at_failure = random.u8(..4) == 0;
        group.requires = (1..index).filter(|_| random.u8(..4) == 0).collect();
        groups.push((group, random.usize(1..5)));
    }
    let mut problem = problem(groups);
    if random.u8(..4) == 0 {
        problem.scoring = Scoring::default();
    }
    problem
}

/// Draws mostly AC, so that later tests are reached.
pub fn random_verdict(random: &mut Rng) -> Verdict {
    use Verdict::*;
    if random.u8(..4) > 0 { Ac } else { [Wa, Pc, Tle, Tle, Re, Je][random.usize(..6)] }
}

pub fn random_expectation(random: &mut Rng) -> Expectation {
    match random.u8(..5) {
        0 => Expectation::new("TLE", vec![Rule::some(Verdicts::TLE)]),
        1 => Expectation::new("any", vec![Rule::some(Verdicts::REJECTED.or(Verdicts::AC))]),
        2 => Expectation::new("WA", vec![Rule::new(Verdicts::REJECTED.or(Verdicts::AC), Verdicts::WA)]),
        3 => Expectation::overall("WA", Verdicts::WA),
        _ => Expectation::default(),
    }
}

pub fn outcome(code: i32, milliseconds: u64, memory: u64, stopped: Option<Stop>) -> RunOutcome {
    RunOutcome {
        exit: Exit::Code(code),
        stopped,
        cpu: Some(Duration::from_millis(milliseconds)),
        kernel_cpu: None,
        wall: Duration::from_secs(2),
        memory: Some(memory),
        stderr: b"error: no more heap".into(),
        denied: None,
        left_files: false,
    }
}
