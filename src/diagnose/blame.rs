//! Deciding which of the checked build's findings explain a WA or an RE.
//!
//! A bad index is a fault wherever it happens. An overflow may be meant, so it is held against inputs that the solution
//! passes: one that happens there too is harmless, and one that does not is blamed.

use std::time::Duration;

use super::checked_build::{self, Findings};
use super::{Failure, Subject, uninitialised};
use crate::compare::hints::Hint;
use crate::config::language::LanguageKind;
use crate::engine::Runnable;
use crate::engine::attempt::{Attempt, Detail};
use crate::engine::data::Case;
use crate::engine::run_test::run_test;
use crate::exec::pool::Worker;
use crate::model::cause::{Crash, CrashKind, Explanation, Remark};
use crate::model::verdict::Verdict;
use crate::syntax;

/// An input is compared with only if the solution passes it in this time, since the checked build takes far longer.
const QUICK: Duration = Duration::from_millis(100);
const QUICK_WHEN_CHECKED: Duration = Duration::from_secs(1);
/// These give a Rust solution its checks, but for those of overflow.
const RUST_WRAPPING: [&str; 2] = ["-Cdebug-assertions=on", "-Coverflow-checks=off"];

/// What the checked build finds on inputs that the solution passes.
#[derive(Default)]
struct WhenPassing {
    crashes: Vec<Crash>,
    /// Some run came to its end, and so would have shown any crash.
    has_whole_run: bool,
}

impl WhenPassing {
    fn find(worker: &mut Worker, subject: &Subject, checked: &Runnable, cases: &[Case]) -> Self {
        let plain = subject.runnable.with_time_limit(QUICK);
        let checked = checked.with_time_limit(QUICK_WHEN_CHECKED);
        let mut found = Self::default();
        for case in cases {
            let attempt = Attempt::new(subject.prepared, &plain, case).with_detail(Detail::Verdict);
            if run_test(worker, attempt).is_ok_and(|judged| judged.result.verdict == Verdict::Ac) {
                let Findings { crashes, output } =
                    checked_build::findings(worker, subject.prepared, &checked, case);
                found.crashes.extend(crashes);
                found.has_whole_run |= output.is_some();
            }
        }
        found
    }

    fn has(&self, crash: &Crash) -> bool {
        self.crashes.iter().any(|other| other.line() == crash.line())
    }
}

/// What the checked build adds to what is known of the failure.
pub fn find(worker: &mut Worker, subject: &Subject, failure: &Failure) -> Vec<Remark> {
    let known = failure.explanation;
    // Such a crash is its own explanation.
    if known.crash().is_some_and(Crash::is_unwritten_code) {
        return Vec::new();
    }
    let Some(checked) = checked_build::of(worker, subject) else { return Vec::new() };
    let Findings { mut crashes, output } =
        checked_build::findings(worker, subject.prepared, &checked, failure.case);
    // An unset variable can overflow, so it is looked for first.
    if let Some(remark) =
        output.and_then(|output| uninitialised::find(worker, subject, failure.case, &output))
    {
        return vec![remark];
    }

    let stops_at_overflow = subject.runnable.program.language.kind == LanguageKind::Rust;
    if stops_at_overflow && crashes.iter().any(Crash::is_overflow) {
        crashes.extend(past_overflows_in_rust(worker, subject, failure.case));
    }
    // The checks need stack of their own, so a run that ended well without them had enough.
    crashes.retain(|crash| !crash.is_stack_overflow() || failure.verdict == Verdict::Re);
    crashes.retain(|crash| !is_known(crash, known));

    let mut passing = WhenPassing::default();
    if crashes.iter().any(Crash::may_be_meant) {
        passing = WhenPassing::find(worker, subject, &checked, failure.others);
    }
    let (harmless, suspects): (Vec<_>, Vec<_>) =
        crashes.into_iter().partition(|crash| crash.may_be_meant() && passing.has(crash));
    let (overflows, mut blamed): (Vec<_>, Vec<_>) = suspects.into_iter().partition(Crash::is_overflow);
    // An overflow spreads, so only the first tells anything.
    let mut overflow = overflows.into_iter().next();
    if let Some(proven) = overflow.take_if(|overflow| has_evidence(subject, overflow, known, &passing)) {
        blamed.insert(0, proven);
    }

    if !blamed.is_empty() || known.crash().is_some() {
        return blamed.into_iter().map(Remark::CheckedBuild).collect();
    }
    let obstacle = harmless.into_iter().find(|crash| stops_at_overflow && crash.is_overflow());
    let obstacle = obstacle.and_then(|crash| crash.place).map(Remark::HarmlessOverflow);
    Vec::from_iter(overflow.map(Remark::UnprovenOverflow).or(obstacle))
}

/// Whether anything ties an overflow to the failure.
fn has_evidence(subject: &Subject, overflow: &Crash, known: &Explanation, passing: &WhenPassing) -> bool {
    let is_in_output =
        known.remarks.iter().any(|remark| matches!(remark, Remark::Hint(Hint::Wrapped { .. })));
    let crashes_there = known.crash().is_some_and(|crash| crash.line() == overflow.line());
    let is_only_in_failure = passing.has_whole_run && !may_be_hash(subject, overflow);
    crashes_there || ((is_in_output || is_only_in_failure) && !may_be_step_back(subject, overflow))
}

/// `i + !0` is `i - 1`, and wraps unless `i` is 0. So it may come before the true overflow, and a tiny test may lack it.
fn may_be_step_back(subject: &Subject, overflow: &Crash) -> bool {
    matches!(&overflow.kind, CrashKind::Panic(message) if message.contains("to add"))
        && subject.runnable.program.source_texts().any(|text| text.contains("!0"))
}

/// A hash wraps only on an input that is long enough, so small tests that pass prove nothing against it. It multiplies
/// its own last value with no modulus, or else it multiplies unsigned numbers, which only Rust checks.
fn may_be_hash(subject: &Subject, overflow: &Crash) -> bool {
    let is_product = matches!(&overflow.kind, CrashKind::Panic(message) if message.contains("multiply"));
    (is_product && mentions(subject, &["u32", "u64", "u128"]))
        || overflow.place.as_ref().is_some_and(|line| line.text.split(';').any(multiplies_itself))
}

/// Whether a statement is like `h *= p`, `h = h * p + c` or `h[i + 1] = h[i] * p`, with no `%`.
fn multiplies_itself(statement: &str) -> bool {
    let Some((target, value)) = statement.rsplit_once('=') else { return false };
    let name = syntax::words(without_indices(target)).last();
    let is_of_itself = value.contains('*') && syntax::words(value).any(|word| Some(word) == name);
    !value.contains('%') && (target.ends_with('*') || is_of_itself)
}

fn without_indices(target: &str) -> &str {
    match target.trim_end().strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
        Some((rest, _)) => without_indices(rest),
        None => target,
    }
}

/// Rust cannot go on after an overflow. Its other checks are tried in a build that wraps, if the source has any.
fn past_overflows_in_rust(worker: &mut Worker, subject: &Subject, case: &Case) -> Vec<Crash> {
    if !mentions(subject, &["unsafe", "debug_assert", "debug_assert_eq", "debug_assert_ne"]) {
        return Vec::new();
    }
    let Some(wrapping) = subject.built_with(worker, &RUST_WRAPPING) else { return Vec::new() };
    checked_build::findings(worker, subject.prepared, &wrapping, case).crashes
}

fn mentions(subject: &Subject, words: &[&str]) -> bool {
    // A literal such as `0u64` ends in its type.
    subject
        .runnable
        .program
        .source_texts()
        .any(|text| syntax::words(&text).any(|word| words.iter().any(|wanted| word.ends_with(wanted))))
}

fn is_known(crash: &Crash, known: &Explanation) -> bool {
    known.crash().is_some_and(|known| {
        known.kind == crash.kind && (crash.place.is_none() || known.line() == crash.line())
    })
}
