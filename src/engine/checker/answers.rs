//! Tests that have no expected output, and whether the checker can do without one.

use anyhow::Result;

use super::{check_given, other_answers};
use crate::cache::{Key, stamp_of};
use crate::engine::data::Case;
use crate::engine::prepared::Prepared;
use crate::exec::pool::Worker;
use crate::model::Test;
use crate::model::decision::Award;
use crate::model::flaw::Lack;
use crate::model::scoring::Scoring;
use crate::model::verdict::Verdict;

/// This many cases are enough for [`lack_for_checker`].
pub const PROBED_CASES: usize = 3;

/// Returns the chosen tests that have neither an answer file nor an accepted output, if they cannot be judged so.
pub fn unanswered_tests<'p>(prepared: &'p Prepared) -> Result<Option<(Vec<&'p Test>, Lack)>> {
    let problem = prepared.problem();
    if !problem.task.yields_answer() || !prepared.can_check() {
        return Ok(None);
    }
    let mut unanswered = Vec::new();
    for test in prepared.chosen_tests().filter(|test| test.answer.is_none()) {
        // Making a case reads the whole input.
        if problem.other_answers.is_empty() || other_answers(problem, &prepared.case(test)?)?.is_empty() {
            unanswered.push(test);
        }
    }
    let lack = match unanswered[..] {
        [] => None,
        _ if problem.compares_outputs() => Some(Lack::NothingToCompareWith),
        _ => noted_lack_for_checker(prepared, &unanswered)?,
    };
    Ok(lack.map(|lack| (unanswered, lack)))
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

/// Says why the problem's checkers cannot judge these cases without an answer, or nothing if they can.
pub fn lack_for_checker(prepared: &Prepared, cases: &[Case]) -> Result<Option<Lack>> {
    prepared.session().pool.with_worker(|worker| {
        Ok(if accepts_empty_output(prepared, worker, cases)? {
            Some(Lack::CheckerAcceptsEmptyOutput)
        } else {
            rejects_right_output(prepared, worker)?.then_some(Lack::CheckerRejectsRightOutput)
        })
    })
}

/// An empty output may be right for some inputs, but hardly for all. It may still have a value or earn a few points.
fn accepts_empty_output(prepared: &Prepared, worker: &mut Worker, cases: &[Case]) -> Result<bool> {
    if prepared.problem().scoring == Scoring::Values {
        return Ok(false);
    }
    for case in cases {
        let decision = check_given(prepared, worker, case, &Vec::new().into())?;
        if decision.verdict != Verdict::Ac || decision.award.is_some_and(|award| award != Award::Share(1.0)) {
            return Ok(false);
        }
    }
    Ok(!cases.is_empty())
}

/// Whether the checker takes a stored answer for right only when it is also given as the answer.
fn rejects_right_output(prepared: &Prepared, worker: &mut Worker) -> Result<bool> {
    let mut tests = prepared.problem().tests.iter();
    let Some(test) = tests.find(|test| test.input.is_some() && test.answer.is_some()) else {
        return Ok(false);
    };
    let with_answer = prepared.case(test)?;
    let without = Case { answer: None, ..with_answer.clone() };
    let Some(output) = &with_answer.answer else { return Ok(false) };

    let mut accepts = |case| anyhow::Ok(check_given(prepared, worker, case, output)?.earns_something());
    Ok(accepts(&with_answer)? && !accepts(&without)?)
}
