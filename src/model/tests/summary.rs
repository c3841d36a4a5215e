//! A solution's verdict, and whether it is as expected.

use fastrand::Rng;
use proptest::proptest;

use crate::model::Problem;
use crate::model::cause::{Cause, Remark, RunCause, Shortfall};
use crate::model::expectation::{Expectation, Rule, ScoreGoal};
use crate::model::groups::{Aggregate, ROOT};
use crate::model::results::Run;
use crate::model::task::Role;
use crate::model::testing::*;
use crate::model::verdict::Verdict::{self, *};
use crate::model::verdict::Verdicts;

/// Two groups of two tests.
fn small_and_large() -> Problem {
    problem(vec![
        (group("small", Aggregate::AllOrNothing(30.0)), 2),
        (group("large", Aggregate::AllOrNothing(70.0)), 2),
    ])
}

/// The verdicts are those of the first tests; a filter has left out the rest.
fn run(problem: &Problem, expectation: Expectation, verdicts: &[Verdict]) -> Run {
    let tests: Vec<_> = (0..verdicts.len()).collect();
    let results = problem.tests.iter().zip(verdicts).map(|(test, &verdict)| result(test, verdict)).collect();
    summary(entry(problem, &solution(expectation), &tests), results)
}

fn slow_on_large() -> Expectation {
    let large = Rule {
        tests: Some(vec![false, false, true, true]),
        group: Some("large".into()),
        ..Rule::some(Verdicts::TLE)
    };
    let rest = Rule { tests: Some(vec![true, true, false, false]), ..Rule::some(Verdicts::AC) };
    Expectation::new("large=TLE", vec![large, rest])
}

#[test]
fn the_first_failure_is_the_verdict_and_the_surprise() {
    let run = run(&small_and_large(), Expectation::default(), &[Ac, Ac, Wa, Re]);
    assert_eq!((run.verdict, run.ok, run.score, run.must_pass), (Wa, false, Some(30.0), true));
    assert_eq!(run.surprise.as_deref(), Some("large/1"));
}

#[test]
fn a_failure_is_expected_only_in_the_group_that_is_named() {
    let problem = small_and_large();
    let expected = run(&problem, slow_on_large(), &[Ac, Ac, Tle, Skip]);
    assert_eq!((expected.ok, expected.surprise, expected.expected_in), (true, None, Some("large".into())));
    assert_eq!(run(&problem, slow_on_large(), &[Ac, Tle, Tle, Skip]).surprise.as_deref(), Some("small/2"));
}

#[test]
fn a_required_verdict_must_occur_unless_a_filter_hides_it() {
    let problem = small_and_large();
    let never = Shortfall::NeverGot { required: Verdicts::TLE, group: Some("large".into()) };
    assert_eq!(run(&problem, slow_on_large(), &[Ac; 4]).cause, RunCause::Shortfall(never));
    let filtered = run(&problem, slow_on_large(), &[Ac; 3]);
    assert_eq!((filtered.ok, filtered.complete, filtered.score), (true, false, Some(30.0)));
}

#[test]
fn the_overall_verdict_excuses_later_failures_of_another_kind() {
    let expectation =
        Expectation { overall: Verdicts::WA, ..Expectation::new("WA", vec![Rule::some(Verdicts::WA)]) };
    assert!(run(&small_and_large(), expectation.clone(), &[Wa, Re, Ac, Ac]).ok);
    assert!(!run(&small_and_large(), expectation, &[Re, Wa, Ac, Ac]).ok);
}

#[test]
fn a_score_must_be_in_its_range() {
    let mut expectation = slow_on_large();
    expectation.scores.push(ScoreGoal { group: ROOT, least: 40.0, most: 50.0 });
    let run = run(&small_and_large(), expectation, &[Ac, Ac, Tle, Tle]);
    assert_eq!(
        run.cause,
        RunCause::Shortfall(Shortfall::Score { expected: "large=TLE".into(), points: 30.0 })
    );
}

#[test]
fn an_expected_message_must_be_the_checkers_own() {
    let problem = problem(vec![(group("g", Aggregate::Sum), 1)]);
    let is_met = |wanted: &str| {
        let rule = Rule { message: Some(wanted.into()), ..Rule::some(Verdicts::WA) };
        let mut result = result(&problem.tests[0], Wa);
        result.explanation = Cause::Rejected { by: Role::Checker, message: "too few edges".into() }.into();
        result.explanation.remarks.push(Remark::RerunAfterWaiting);
        summary(entry(&problem, &solution(Expectation::new("WA", vec![rule])), &[0]), vec![result]).ok
    };
    assert_eq!(["few edges", "checker", "run again"].map(is_met), [true, false, false]);
}

#[test]
fn nothing_checked_is_no_success() {
    let problem = small_and_large();
    let unchecked = run(&problem, Expectation::default(), &[Ran; 4]);
    assert_eq!((unchecked.verdict, unchecked.ok), (Ran, false));
    assert_eq!(run(&problem, Expectation::default(), &[Ran, Ac, Ran, Ran]).verdict, Ac);
}

#[test]
fn a_summary_never_contradicts_its_tests() {
    proptest!(seeded(3000), |(seed: u64)| {
        let mut random = Rng::with_seed(seed);
        let problem = random_problem(&mut random);
        let verdicts: Vec<_> = problem.tests.iter().map(|_| random_verdict(&mut random)).collect();
        let run = run(&problem, random_expectation(&mut random), &verdicts);

        assert_eq!(run.verdict == Ac, verdicts.iter().all(|&verdict| verdict == Ac));
        assert!(!run.ok || !verdicts.contains(&Je), "a judge's error was excused");
        assert!(!run.must_pass || run.ok == (run.verdict == Ac));
        assert!(run.ok || run.cause != RunCause::Nothing, "a surprise has no cause");
        assert!(run.surprising_test().is_none_or(|test| test.verdict.is_failure() && !run.ok));
    });
}
