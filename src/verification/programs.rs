//! Checks of a problem's validators and checkers, and of its data by them.

use std::path::Path;

use anyhow::Result;

use super::bounds;
use super::findings::{Defect, Junk};
use crate::engine::Prepared;
use crate::engine::checker::check_given;
use crate::engine::data::Data;
use crate::engine::tools::validator;
use crate::exec::pool::Worker;
use crate::files;
use crate::model::policies::Answers;
use crate::model::verdict::Verdict;
use crate::model::{Probe, ProbeKind, Test};
use crate::units::MIB;

/// On how many tests the checker is given junk.
const PROBED_TESTS: usize = 3;
/// How much of a valid file junk is made from.
const VALID_BYTES: u64 = 64 * MIB;
const JUNK_INPUTS: [Junk; 3] = [Junk::GarbageBytes, Junk::InputThenGarbage, Junk::EmptyInput];
const JUNK_OUTPUTS: [Junk; 5] =
    [Junk::EmptyOutput, Junk::CutOutput, Junk::GarbageText, Junk::GarbageBytes, Junk::HugeNumbers];

pub fn are_inputs_valid(prepared: &Prepared, tests: &[&Test], defects: &mut Vec<Defect>) -> Result<()> {
    let pool = &prepared.session().pool;
    let mut usable = 0;
    for validator in &prepared.problem().authoring.validators {
        match pool.with_worker(|worker| validator::reason_to_skip(prepared, &mut worker.tools, validator)) {
            Some(reason) => defects.push(Defect::ValidatorSkipped {
                validator: files::name(&validator.source.path).into(),
                reason,
            }),
            None => usable += 1,
        }
    }
    if usable == 0 {
        defects.push(Defect::NoValidator);
        return Ok(());
    }

    let answers = pool.map(tests, |worker, test| -> Result<_> {
        let mut seen = Vec::new();
        Ok((
            validator::inspect(
                prepared,
                &mut worker.tools,
                test,
                &Data::input_of(test)?,
                Some(&mut seen),
                prepared.problem().tool_time(),
            )?,
            seen,
        ))
    });
    let mut sightings = Vec::new();
    for (test, answer) in tests.iter().zip(answers) {
        let (objection, seen) = answer?;
        defects
            .extend(objection.map(|objection| Defect::InvalidInput { test: test.name.clone(), objection }));
        sightings.extend(seen);
    }
    // A test that a filter left out may be the one at the bound.
    if tests.len() == prepared.problem().tests.len() {
        bounds::are_reached(sightings, defects);
    }
    match tests.first() {
        Some(test) => pool.with_worker(|worker| is_junk_invalid(prepared, worker, test, defects)),
        None => Ok(()),
    }
}

fn is_junk_invalid(
    prepared: &Prepared,
    worker: &mut Worker,
    test: &Test,
    defects: &mut Vec<Defect>,
) -> Result<()> {
    let valid = Data::input_of(test)?.head(VALID_BYTES)?;
    let mut accepted = Vec::new();
    for junk in JUNK_INPUTS {
        let input = junk.bytes(&valid);
        if input != valid && validator::objection(prepared, &mut worker.tools, test, &input.into())?.is_none()
        {
            accepted.push(junk);
        }
    }
    if !accepted.is_empty() {
        defects.push(Defect::LaxValidator(accepted));
    }
    Ok(())
}

/// Only then is an answer file an output that the checker can be asked about.
fn has_plain_checker(prepared: &Prepared) -> bool {
    let problem = prepared.problem();
    prepared.can_check()
        && !problem.checkers.is_empty()
        && problem.task.yields_answer()
        && problem.most_passes.is_none()
}

pub fn are_answers_accepted(prepared: &Prepared, tests: &[&Test], defects: &mut Vec<Defect>) -> Result<()> {
    let problem = prepared.problem();
    if !has_plain_checker(prepared) {
        return Ok(());
    }

    let decisions = prepared.session().pool.map(tests, |worker, test| -> Result<_> {
        let case = prepared.case(test)?;
        let Some(answer) = case.answer.clone() else { return Ok(None) };
        Ok(Some(check_given(prepared, worker, &case, &prepared.for_programs(answer)?)?))
    });
    let may_be_a_hint = problem.policies.answers == Answers::CheckerHints;
    for (test, decision) in tests.iter().zip(decisions) {
        if let Some(decision) = decision?
            && decision.verdict != Verdict::Ac
        {
            defects.push(Defect::RejectedAnswer {
                test: test.name.clone(),
                explanation: decision.explanation,
                may_be_a_hint,
            });
            // If one answer is a hint, all are.
            if may_be_a_hint {
                break;
            }
        }
    }
    Ok(())
}

pub fn does_the_checker_withstand_junk(
    prepared: &Prepared,
    tests: &[&Test],
    defects: &mut Vec<Defect>,
) -> Result<()> {
    if !has_plain_checker(prepared) {
        return Ok(());
    }
    let (mut crashed_on, mut accepted) = (Vec::new(), Vec::new());
    for test in tests.iter().step_by((tests.len() / PROBED_TESTS).max(1)).take(PROBED_TESTS) {
        let case = prepared.case(test)?;
        let answer = match &case.answer {
            Some(answer) => answer.head(VALID_BYTES)?,
            None => Vec::new(),
        };
        for junk in JUNK_OUTPUTS {
            let output = junk.bytes(&answer).into();
            let decision = prepared
                .session()
                .pool
                .with_worker(|worker| check_given(prepared, worker, &case, &output))?;
            // A prefix of an answer, or a huge number, can be right.
            let is_never_right = matches!(junk, Junk::GarbageText | Junk::GarbageBytes);
            let test = test.name.clone();
            if decision.verdict == Verdict::Je && !crashed_on.contains(&junk) {
                crashed_on.push(junk);
                defects.push(Defect::FragileChecker { junk, test, explanation: decision.explanation });
            } else if is_never_right && decision.earns_something() && !accepted.contains(&junk) {
                accepted.push(junk);
                defects.push(Defect::LaxChecker { junk, test, explanation: decision.explanation });
            }
        }
    }
    Ok(())
}

pub fn are_probes_judged_rightly(prepared: &Prepared, defects: &mut Vec<Defect>) -> Result<()> {
    let probes = &prepared.problem().authoring.probes;
    for defect in prepared.session().pool.map(probes, |worker, probe| try_probe(prepared, worker, probe)) {
        defects.extend(defect?);
    }
    Ok(())
}

fn try_probe(prepared: &Prepared, worker: &mut Worker, probe: &Probe) -> Result<Option<Defect>> {
    let test = &probe.test;
    let mut objection = || validator::objection(prepared, &mut worker.tools, test, &Data::input_of(test)?);
    let is_misjudged = match &probe.kind {
        ProbeKind::ValidInput => {
            let invalid = |objection| Defect::InvalidInput { test: test.name.clone(), objection };
            return Ok(objection()?.map(invalid));
        }
        ProbeKind::InvalidInput => {
            let is_accepted = objection()?.is_none();
            // The validator that rejects it may be one that cannot run here.
            if is_accepted && skips_a_validator(prepared, worker) {
                return Ok(Some(Defect::ProbeSkipped { test: test.name.clone() }));
            }
            is_accepted
        }
        _ if !prepared.can_check() => false,
        ProbeKind::InvalidOutput(output) => verdict_on(prepared, worker, test, output)? != Verdict::Wa,
        ProbeKind::ValidOutput(output) => verdict_on(prepared, worker, test, output)? != Verdict::Ac,
    };
    Ok(is_misjudged.then(|| Defect::MisjudgedProbe { test: test.name.clone(), kind: probe.kind.clone() }))
}

fn skips_a_validator(prepared: &Prepared, worker: &mut Worker) -> bool {
    let mut validators = prepared.problem().authoring.validators.iter();
    validators.any(|validator| validator::reason_to_skip(prepared, &mut worker.tools, validator).is_some())
}

fn verdict_on(prepared: &Prepared, worker: &mut Worker, test: &Test, output: &Path) -> Result<Verdict> {
    let output = prepared.for_programs(Data::raw(output)?)?;
    Ok(check_given(prepared, worker, &prepared.case(test)?, &output)?.verdict)
}
