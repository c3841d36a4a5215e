//! Tests that have no expected output and cannot do without one.

use anyhow::Result;

use super::Purpose;
use crate::cache::{Key, stamp_of};
use crate::engine::checker::{PROBED_CASES, lack_for_checker, unanswered_tests};
use crate::engine::prepared::Prepared;
use crate::model::Test;
use crate::model::flaw::{Flaw, FlawKind, Lack};

pub fn flaws(prepared: &Prepared, purpose: Purpose) -> Result<Vec<Flaw>> {
    let problem = prepared.problem();
    if !problem.task.yields_answer() || !prepared.can_check() {
        return Ok(Vec::new());
    }
    let mut unanswered = unanswered_tests(prepared)?;
    if unanswered.is_empty() {
        return Ok(Vec::new());
    }
    let lack = if problem.compares_outputs() {
        Lack::NothingToCompareWith
    } else if let Some(lack) = noted_lack_for_checker(prepared, &unanswered)? {
        lack
    } else {
        return Ok(Vec::new());
    };

    // Such a test is shown as not checked, or as JE. Only a score, or an AC that was not earned, would be wrong.
    if purpose == Purpose::Verdicts && lack != Lack::CheckerAcceptsEmptyOutput {
        unanswered.retain(|test| problem.scoring.has_points() && problem.counts_for_points(test));
    }
    let kind = FlawKind::NoAnswer { lack, has_reference: problem.authoring.reference.is_some() };
    Ok(unanswered.iter().map(|test| Flaw { test: test.name.clone(), kind: kind.clone() }).collect())
}

/// The checker is asked once, and not again on every run.
fn noted_lack_for_checker(prepared: &Prepared, unanswered: &[&Test]) -> Result<Option<Lack>> {
    let (problem, cache) = (prepared.problem(), prepared.session().cache());
    let probed = &unanswered[..unanswered.len().min(PROBED_CASES)];
    let mut key = Key::default();
    key.add("lack of answers").add(format!("{:?}", problem.scoring));
    for checker in &problem.checkers {
        key.add(&prepared.tool(&checker.source)?.key).add(format!("{:?}", checker.protocol));
    }
    for test in probed.iter().copied().chain(problem.tests.iter().find(|test| test.answer.is_some())) {
        key.add_all(test.input.iter().chain(&test.answer).map(|path| stamp_of(path)));
    }
    if let Some(lack) = cache.note(&key.name()) {
        return Ok(lack);
    }

    let cases = probed.iter().map(|test| prepared.case(test)).collect::<Result<Vec<_>>>()?;
    let lack = lack_for_checker(prepared, &cases)?;
    cache.write_note(&key.name(), &lack)?;
    Ok(lack)
}
