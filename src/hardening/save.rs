//! What is proven goes into the result, and its witnesses among the problem's tests or into the cache.

use anyhow::Result;

use super::originals::Hardening;
use super::proof::{AnsweredBy, Confirmed, Failure, Proven};
use super::survivors::Survivor;
use super::{Disagreement, Gap, Hardened, NewTest};
use crate::files::shown;
use crate::model::location::Location;
use crate::trials::save;

/// The group of the new tests in a problem with no points, and how their names start in one with points.
const NAME: &str = "hardened";

pub fn record(
    hardening: &Hardening,
    survivors: &[Survivor],
    mut proven: Proven,
    write: bool,
    hardened: &mut Hardened,
) -> Result<()> {
    let problem = hardening.prepared.problem();
    let text = |input: &[u8]| String::from_utf8_lossy(input).into_owned();
    let authors = |answered_by| match (&hardening.reference, answered_by) {
        (Some(reference), AnsweredBy::Reference) => vec![hardening.label_of(reference)],
        _ => hardening.originals.iter().map(|original| original.label().to_owned()).collect(),
    };
    for Failure { original, input, result, answered_by } in proven.disagreements {
        hardened.disagreements.push(Disagreement {
            solution: hardening.originals[original].label().into(),
            against: authors(answered_by).swap_remove(0),
            verdict: result.verdict,
            message: result.explanation.to_string(),
            file: hardening.trials().keep(&input)?,
            input: text(&input),
        });
    }

    hardened.is_writable = problem.tests_folder().is_some();
    hardened.written = hardened.is_writable && write;
    hardened.reference = hardening.reference.as_ref().map(|reference| hardening.label_of(reference));
    proven.witnesses.sort_by_cached_key(|it| (it.witness.input.bytes.len(), it.witness.input.bytes.clone()));
    for (test, confirmed) in proven.witnesses.into_iter().chain(proven.spares).enumerate() {
        let Confirmed { witness, answer, answered_by, shape } = confirmed;
        let answer = answer.filter(|_| problem.task.yields_answer() || !hardened.is_writable);
        let case = hardening.case_of(&witness.input);
        let saved = if hardened.written {
            let prefix = match problem.groups[case.test.group].name.as_str() {
                "" => format!("{NAME}/"),
                group => format!("{group}/{NAME}-"),
            };
            save::numbered(hardening.prepared, &prefix, &case.input, answer.as_ref())?
        } else {
            save::in_cache(hardening.prepared, &format!("{NAME}-{}", test + 1), &case.input, answer.as_ref())?
        };
        hardened.tests.push(NewTest {
            input: shown(&saved.input),
            answer: saved.answer.as_deref().map(shown),
            answered_by: if answer.is_some() { authors(answered_by) } else { Vec::new() },
            shape,
        });

        for (survivor, verdict) in witness.exposes {
            let Survivor { original, change, .. } = &survivors[survivor];
            let solution = &hardening.originals[*original].submission.solution;
            hardened.gaps.push(Gap {
                solution: solution.label.clone(),
                change: change.clone(),
                location: Location { file: shown(&solution.source.path), line: change.line, column: None },
                verdict,
                input: text(&witness.input.bytes),
                test,
            });
        }
    }
    hardened.gaps.sort_by_cached_key(|gap| (gap.solution.clone(), gap.change.line, gap.change.to.clone()));
    Ok(())
}
