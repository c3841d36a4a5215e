//! The verdict that a run earns by how it ended.

use std::time::Duration;

use crate::model::Limits;
use crate::model::cause::Cause;
use crate::model::decision::Decision;
use crate::model::outcome::{RunOutcome, Stop};
use crate::model::testing::outcome;
use crate::model::verdict::Verdict::{self, *};

const LIMITS: Limits = Limits { time: Duration::from_secs(1), memory: 100, output: 100 };

fn verdict(outcome: &RunOutcome) -> Option<Verdict> {
    Decision::of_run(outcome, &LIMITS, &[]).map(|decision| decision.verdict)
}

#[test]
fn a_limit_may_be_reached_but_not_passed() {
    assert_eq!(verdict(&outcome(0, 1000, 100, None)), None);
    assert_eq!(verdict(&outcome(0, 1001, 100, None)), Some(Tle));
    assert_eq!(verdict(&outcome(0, 1000, 101, None)), Some(Mle));
}

#[test]
fn limits_beat_a_crash() {
    assert_eq!(verdict(&outcome(1, 1, 1, None)), Some(Re));
    assert_eq!(verdict(&outcome(1, 1001, 101, None)), Some(Tle));
    assert_eq!(verdict(&outcome(1, 1, 101, Some(Stop::Threads))), Some(Mle));
    assert_eq!(verdict(&outcome(1, 1001, 1, Some(Stop::Output))), Some(Ole));
    assert_eq!(verdict(&outcome(1, 1300, 1, Some(Stop::Output))), Some(Tle));
}

#[test]
fn a_program_that_used_up_its_time_is_not_called_idle() {
    let cause = |milliseconds| {
        let decision = Decision::of_run(&outcome(0, milliseconds, 1, Some(Stop::Idle)), &LIMITS, &[]);
        decision.and_then(|decision| decision.explanation.cause)
    };
    assert!(matches!(cause(5), Some(Cause::Idle { .. })));
    assert!(matches!(cause(1100), Some(Cause::TooSlow { is_cpu_time: true, .. })));
}

#[test]
fn wall_time_counts_where_cpu_time_is_unknown() {
    assert_eq!(verdict(&RunOutcome { cpu: None, ..outcome(0, 0, 1, None) }), Some(Tle));
}

#[test]
fn a_runtime_that_ran_out_of_memory_is_mle_only_if_it_crashed() {
    let signs = ["no more heap".to_owned()];
    let verdict =
        |code| Decision::of_run(&outcome(code, 1, 1, None), &LIMITS, &signs).map(|decision| decision.verdict);
    assert_eq!((verdict(1), verdict(0)), (Some(Mle), None));
}
