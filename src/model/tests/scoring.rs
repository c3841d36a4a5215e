//! What tests and groups earn.

use fastrand::Rng;
use proptest::prelude::{Strategy, prop_oneof, proptest};
use proptest::{option, sample::select};

use crate::model::Test;
use crate::model::decision::Award::{self, Number, Share};
use crate::model::decision::Decision;
use crate::model::groups::{Aggregate, Group, Mark, Scorer, VerdictRule, mark_groups};
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::testing::{group, problem, random_problem, random_verdict, result, seeded};
use crate::model::verdict::Verdict::{self, *};
use crate::model::{Problem, Source};

fn points_by(checker_gives: CheckerScore) -> Scoring {
    Scoring::Points { max: None, checker_gives }
}

/// The verdict, the share and the points of a test in a group of 40 points.
fn score(
    scoring: Scoring,
    worth: Option<f64>,
    verdict: Verdict,
    award: Option<Award>,
) -> (Verdict, f64, f64) {
    let test = Test { worth, reject_score: -1.0, ..Test::default() };
    let group = Group { max_points: Some(40.0), ..Group::default() };
    let score = scoring.score(&test, &group, Decision { award, ..Decision::plain(verdict) });
    (score.verdict, score.share, score.points)
}

#[test]
fn a_share_scales_the_worth_of_a_test() {
    let shares = points_by(CheckerScore::Share);
    assert_eq!(score(shares, Some(8.0), Ac, None), (Ac, 1.0, 8.0));
    assert_eq!(score(shares, Some(8.0), Ac, Some(Number(0.25))), (Pc, 0.25, 2.0));
    assert_eq!(score(shares, Some(8.0), Ac, Some(Share(0.0))), (Wa, 0.0, 0.0));
    assert_eq!(score(shares, Some(8.0), Ac, Some(Number(1.5))).0, Je);
    assert_eq!(score(shares, Some(8.0), Tle, None), (Tle, 0.0, -1.0));
}

#[test]
fn points_are_held_against_the_worth_of_a_test() {
    let points = points_by(CheckerScore::Points);
    assert_eq!(score(points, Some(8.0), Ac, Some(Number(2.0))), (Pc, 0.25, 2.0));
    assert_eq!(score(points, Some(8.0), Ac, Some(Number(0.0))), (Pc, 0.0, 0.0));
    assert_eq!(score(points, Some(8.0), Ac, Some(Number(9.0))).0, Je);
    assert_eq!(score(points, Some(8.0), Wa, Some(Number(2.0))).0, Je);
    assert_eq!(score(points, Some(0.0), Ac, Some(Number(5.0))), (Ac, 1.0, 0.0));
}

#[test]
fn a_test_with_no_worth_takes_any_points_but_needs_some() {
    let points = points_by(CheckerScore::Points);
    assert_eq!(score(points, None, Ac, Some(Number(1e6))), (Ac, 1.0, 1e6));
    assert_eq!(score(points, None, Ac, None).0, Je);
}

#[test]
fn a_replaced_score_leaves_the_verdict_alone() {
    assert_eq!(
        score(points_by(CheckerScore::Replacement), Some(1.0), Ac, Some(Number(10.0))),
        (Ac, 0.25, 10.0)
    );
}

#[test]
fn a_pass_fail_problem_takes_a_share_only_if_it_says_so() {
    assert_eq!(score(Scoring::PassFail { partial: true }, None, Ac, Some(Share(0.5))), (Pc, 0.5, 0.0));
    assert_eq!(score(Scoring::PassFail { partial: false }, None, Ac, Some(Share(0.5))).0, Je);
}

#[test]
fn scoring_never_turns_a_failure_into_a_pass() {
    let number = || (-2..12).prop_map(|quarters| f64::from(quarters) / 4.0);
    proptest!(seeded(5000), |(
        meaning in select(&[CheckerScore::Share, CheckerScore::Points, CheckerScore::Replacement]),
        worth in select(&[None, Some(0.0), Some(2.0)]),
        before in select(&[Ac, Ac, Ac, Wa, Pc, Tle, Re, Je]),
        award in option::of(prop_oneof![number().prop_map(Share), number().prop_map(Number)]),
    )| {
        let (after, share, _) = score(points_by(meaning), worth, before, award);
        assert!((0.0..=1.0).contains(&share));
        assert!(before == Ac || ([before, Je].contains(&after) && share == 0.0), "{before} became {after}");
    });
}

fn marks(problem: &Problem, verdicts: &[Verdict]) -> Vec<Mark> {
    let mark = |(test, &verdict)| Some((Mark { verdict, points: result(test, verdict).points }, 0.0));
    let tests: Vec<_> = problem.tests.iter().zip(verdicts).map(mark).collect();
    let mut count_members =
        |_: &Scorer, members: &[Mark]| Ok(Mark { verdict: Wa, points: members.len() as f64 });
    mark_groups(&problem.groups, &tests, &mut count_members).unwrap()
}

fn mark_of(group: Group, verdicts: &[Verdict]) -> (Verdict, f64) {
    let mark = marks(&problem(vec![(group, verdicts.len())]), verdicts)[1];
    (mark.verdict, mark.points)
}

#[test]
fn each_aggregate_combines_in_its_own_way() {
    let scorer = Box::new(Scorer { source: Source::default(), args: Vec::new() });
    for (aggregate, wanted) in [
        (Aggregate::AllOrNothing(30.0), (Pc, 0.0)),
        (Aggregate::Sum, (Pc, 1.5)),
        (Aggregate::Mean, (Pc, 0.75)),
        (Aggregate::Min, (Pc, 0.5)),
        (Aggregate::Max, (Pc, 1.0)),
        (Aggregate::Custom(scorer), (Wa, 2.0)),
    ] {
        assert_eq!(mark_of(group("g", aggregate), &[Ac, Pc]), wanted);
    }
    assert_eq!(mark_of(group("g", Aggregate::AllOrNothing(30.0)), &[Ac, Ac]), (Ac, 30.0));
}

#[test]
fn a_group_gets_its_verdict_by_its_rule() {
    let with = |verdict_rule| Group { verdict_rule, ..group("g", Aggregate::Sum) };
    assert_eq!(mark_of(with(VerdictRule::FirstFailure), &[Wa, Re, Ac]), (Wa, 1.0));
    assert_eq!(mark_of(with(VerdictRule::WorstFailure), &[Wa, Re, Ac]), (Re, 1.0));
    assert_eq!(mark_of(with(VerdictRule::AlwaysAccept), &[Wa, Re]), (Ac, 0.0));
    assert_eq!(
        mark_of(Group { accept_if_any: true, ..with(VerdictRule::WorstFailure) }, &[Wa, Ac]),
        (Ac, 1.0)
    );
    assert_eq!(
        mark_of(Group { stop_at_failure: true, ..with(VerdictRule::WorstFailure) }, &[Ac, Wa, Re, Ac]),
        (Wa, 1.0)
    );
}

#[test]
fn a_group_earns_nothing_without_those_that_it_requires() {
    let second = Group { requires: vec![1], ..group("b", Aggregate::Sum) };
    let problem = problem(vec![(group("a", Aggregate::Sum), 1), (second, 1)]);
    assert_eq!(marks(&problem, &[Ac, Ac])[0], Mark { verdict: Ac, points: 2.0 });
    assert_eq!(marks(&problem, &[Wa, Ac])[2], Mark { verdict: Skip, points: 0.0 });
}

#[test]
fn passing_one_more_test_never_costs_points() {
    proptest!(seeded(2000), |(seed: u64)| {
        let mut random = Rng::with_seed(seed);
        let mut problem = random_problem(&mut random);
        // In a `Min` group that stops at a failure, a pass lets a worse test count.
        for group in &mut problem.groups {
            group.stop_at_failure &= group.aggregate != Aggregate::Min;
        }
        let mut verdicts: Vec<_> = problem.tests.iter().map(|_| random_verdict(&mut random)).collect();
        let before = marks(&problem, &verdicts)[0].points;
        verdicts[random.usize(..problem.tests.len())] = Ac;
        assert!(marks(&problem, &verdicts)[0].points >= before, "{problem:?} {verdicts:?}");
    });
}
