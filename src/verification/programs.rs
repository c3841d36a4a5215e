//! Checks of a problem's validators and checkers, and of its data by them.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::Result;

use super::Inspection;
use super::findings::{Defect, Junk};
use crate::engine::Prepared;
use crate::engine::checker::check_given;
use crate::engine::data::Data;
use crate::engine::tools::bounds::Sighting;
use crate::engine::tools::validator::{Validation, objection, reason_to_skip};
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

impl Inspection<'_> {
    pub fn are_inputs_valid(&mut self) -> Result<()> {
        let Self { prepared, tests, .. } = *self;
        let (pool, validators) = (&prepared.session().pool, &prepared.problem().authoring.validators);
        let skipped = pool.with_worker(|worker| skipped_validators(prepared, worker));
        let spec = prepared.spec()?;
        spec.iter().try_for_each(|spec| spec.require_plan(&[]))?;
        let is_none_usable = skipped.len() == validators.len() && spec.is_none();
        self.report(spec.filter(|spec| !spec.is_complete()).map(|_| Defect::IncompleteSpec));
        self.report(skipped);
        if is_none_usable {
            self.report([Defect::NoValidator]);
            return Ok(());
        }

        let answers = pool.map(tests, |worker, test| -> Result<_> {
            let mut validation = Validation::new(prepared, test);
            validation.sightings = Some(Vec::new());
            Ok((validation.run(&mut worker.tools, &Data::input_of(test)?)?, validation.sightings))
        });
        let mut sightings = Vec::new();
        for (test, answer) in tests.iter().zip(answers) {
            let (objection, seen) = answer?;
            self.report(
                objection.map(|objection| Defect::InvalidInput { test: test.name.clone(), objection }),
            );
            sightings.extend(seen.into_iter().flatten());
        }
        // A test that a filter left out may be the one at the bound.
        if tests.len() == prepared.problem().tests.len() {
            self.report(unreached_bounds(sightings));
        }
        tests.first().map_or(Ok(()), |test| pool.with_worker(|worker| self.is_junk_invalid(worker, test)))
    }

    fn is_junk_invalid(&mut self, worker: &mut Worker, test: &Test) -> Result<()> {
        let valid = Data::input_of(test)?.head(VALID_BYTES)?;
        let mut accepted = Vec::new();
        for junk in JUNK_INPUTS {
            let input = junk.bytes(&valid);
            if input != valid && objection(self.prepared, &mut worker.tools, test, &input.into())?.is_none() {
                accepted.push(junk);
            }
        }
        self.report((!accepted.is_empty()).then_some(Defect::LaxValidator(accepted)));
        Ok(())
    }

    pub fn are_answers_accepted(&mut self) -> Result<()> {
        let Self { prepared, tests, .. } = *self;
        let decisions = prepared.session().pool.map(tests, |worker, test| -> Result<_> {
            let case = prepared.case(test)?;
            let Some(answer) = case.answer.clone() else { return Ok(None) };
            Ok(Some(check_given(prepared, worker, &case, &prepared.for_programs(answer)?)?))
        });
        let may_be_a_hint = prepared.problem().policies.answers == Answers::CheckerHints;
        for (test, decision) in tests.iter().zip(decisions) {
            let Some(decision) = decision?.filter(|it| it.verdict != Verdict::Ac) else { continue };
            let (test, explanation) = (test.name.clone(), decision.explanation);
            self.report([Defect::RejectedAnswer { test, explanation, may_be_a_hint }]);
            // If one answer is a hint, all are.
            if may_be_a_hint {
                break;
            }
        }
        Ok(())
    }

    pub fn does_the_checker_withstand_junk(&mut self) -> Result<()> {
        let Self { prepared, tests, .. } = *self;
        let pool = &prepared.session().pool;
        let (mut crashed_on, mut accepted) = (HashSet::new(), HashSet::new());
        for test in tests.iter().step_by((tests.len() / PROBED_TESTS).max(1)).take(PROBED_TESTS) {
            let case = prepared.case(test)?;
            let answer = case.answer.as_ref().map_or(Ok(Vec::new()), |answer| answer.head(VALID_BYTES))?;
            for junk in JUNK_OUTPUTS {
                let output = junk.bytes(&answer).into();
                let decision = pool.with_worker(|worker| check_given(prepared, worker, &case, &output))?;
                // A prefix of an answer, or a huge number, can be right.
                let is_never_right = matches!(junk, Junk::GarbageText | Junk::GarbageBytes);
                let test = test.name.clone();
                if decision.verdict == Verdict::Je && crashed_on.insert(junk) {
                    self.report([Defect::FragileChecker { junk, test, explanation: decision.explanation }]);
                } else if is_never_right && decision.earns_something() && accepted.insert(junk) {
                    self.report([Defect::LaxChecker { junk, test, explanation: decision.explanation }]);
                }
            }
        }
        Ok(())
    }

    pub fn are_probes_judged_rightly(&mut self) -> Result<()> {
        let (prepared, probes) = (self.prepared, &self.prepared.problem().authoring.probes);
        for defect in prepared.session().pool.map(probes, |worker, probe| try_probe(prepared, worker, probe))
        {
            self.report(defect?);
        }
        Ok(())
    }
}

fn try_probe(prepared: &Prepared, worker: &mut Worker, probe: &Probe) -> Result<Option<Defect>> {
    let test = &probe.test;
    let mut objection = || objection(prepared, &mut worker.tools, test, &Data::input_of(test)?);
    let is_misjudged = match &probe.kind {
        ProbeKind::ValidInput => {
            let invalid = |objection| Defect::InvalidInput { test: test.name.clone(), objection };
            return Ok(objection()?.map(invalid));
        }
        ProbeKind::InvalidInput => {
            let is_accepted = objection()?.is_none();
            // The validator that rejects it may be one that cannot run here.
            if is_accepted && !skipped_validators(prepared, worker).is_empty() {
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

fn skipped_validators(prepared: &Prepared, worker: &mut Worker) -> Vec<Defect> {
    let skipped = prepared.problem().authoring.validators.iter().filter_map(|validator| {
        let reason = reason_to_skip(prepared, &mut worker.tools, validator)?;
        Some(Defect::ValidatorSkipped { validator: files::name(&validator.source.path).into(), reason })
    });
    skipped.collect()
}

fn verdict_on(prepared: &Prepared, worker: &mut Worker, test: &Test, output: &Path) -> Result<Verdict> {
    let output = prepared.for_programs(Data::raw(output)?)?;
    Ok(check_given(prepared, worker, &prepared.case(test)?, &output)?.verdict)
}

/// Finds the bounds that validators state, and that no test reaches. `sightings` are those of all tests.
fn unreached_bounds(sightings: Vec<Sighting>) -> impl Iterator<Item = Defect> {
    let mut by_variable = BTreeMap::new();
    for Sighting { group, variable, bounds } in sightings {
        let known = by_variable.entry((group, variable)).or_insert_with(|| bounds.clone());
        for (known, seen) in known.iter_mut().zip(bounds) {
            known.is_reached |= seen.is_reached;
            // A bound that follows from the input has no one value.
            known.value.take_if(|value| Some(&*value) != seen.value.as_ref());
        }
    }
    by_variable.into_iter().filter_map(|((group, variable), bounds)| {
        let missed = ["minimum", "maximum"].into_iter().zip(bounds).filter(|(_, bound)| !bound.is_reached);
        let missed: Vec<_> = missed.map(|(name, bound)| (name, bound.value)).collect();
        (!missed.is_empty()).then_some(Defect::BoundNotReached { variable, group, missed })
    })
}
