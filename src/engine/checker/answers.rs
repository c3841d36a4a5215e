//! Tests that have no expected output, and whether the checker can do without one.

use anyhow::Result;

use super::{check_given, other_answers};
use crate::engine::data::Case;
use crate::engine::prepared::Prepared;
use crate::model::Test;
use crate::model::verdict::Verdict;

/// Of the chosen tests.
pub fn unanswered_tests<'p>(prepared: &'p Prepared) -> Result<Vec<&'p Test>> {
    let problem = prepared.problem();
    let mut unanswered = Vec::new();
    for &index in prepared.tests() {
        let test = &problem.tests[index];
        if test.answer.is_some() {
            continue;
        }
        // Making a case reads the whole input.
        if problem.other_answers.is_empty() || other_answers(problem, &prepared.case(test)?)?.is_empty() {
            unanswered.push(test);
        }
    }
    Ok(unanswered)
}

/// Whether the checker takes a stored answer for right only when it is also given as the answer.
pub fn checker_needs_answer(prepared: &Prepared) -> Result<bool> {
    let mut tests = prepared.problem().tests.iter();
    let Some(test) = tests.find(|test| test.input.is_some() && test.answer.is_some()) else {
        return Ok(false);
    };
    let with_answer = prepared.case(test)?;
    let without = Case { answer: None, ..with_answer.clone() };
    let Some(output) = &with_answer.answer else { return Ok(false) };

    prepared.session().pool.with_worker(|worker| {
        let mut accepts =
            |case| anyhow::Ok(check_given(prepared, worker, case, output)?.verdict == Verdict::Ac);
        Ok(accepts(&with_answer)? && !accepts(&without)?)
    })
}
