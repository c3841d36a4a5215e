//! Who is wrong where a solution and the reference disagree. No test vouches for either on so large an input.

use anyhow::Result;

use crate::diagnose::{self, Failure, Subject};
use crate::engine::data::{Case, Data};
use crate::engine::{Prepared, checker};
use crate::exec::Spool;
use crate::exec::pool::Worker;
use crate::model::cause::{Explanation, Remark};
use crate::model::verdict::Verdict;
use crate::trials::answer::Reference;

/// Whether the checker rejects an output even where that is the answer too, so that the reference has no say.
pub fn is_wrong_by_itself(
    prepared: &Prepared,
    worker: &mut Worker,
    case: &Case,
    output: &Spool,
) -> Result<bool> {
    if !prepared.has_plain_checker() {
        return Ok(false);
    }
    let output = Data::from(output.head(u64::MAX)?);
    let case = Case { answer: Some(output.clone()), ..case.clone() };
    Ok(checker::check_given(prepared, worker, &case, &output)?.verdict == Verdict::Wa)
}

/// What the checked build finds in the reference, unless it has found something in the solution too.
pub fn fault_of_reference(
    prepared: &Prepared,
    reference: &Reference,
    case: &Case,
    of_solution: &Explanation,
) -> Option<Remark> {
    let is_fault = |remark: &Remark| match remark {
        Remark::CheckedBuild(crash) | Remark::UnprovenOverflow(crash) => !crash.is_stack_overflow(),
        _ => false,
    };
    if of_solution.remarks.iter().any(is_fault) {
        return None;
    }
    let subject = Subject { prepared, source: reference.source, runnable: &reference.runnable };
    let (explanation, others) =
        (&Explanation::default(), &diagnose::few_of(prepared, &prepared.problem().tests));
    let failure = Failure { case, verdict: Verdict::Wa, explanation, time_ms: None, others };
    let remarks = prepared.session().pool.with_worker(|worker| diagnose::cause(worker, &subject, &failure));
    remarks.into_iter().find(is_fault)
}
