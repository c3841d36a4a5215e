//! What is proven goes into the result, and its witnesses among the problem's tests or into the cache.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::arena::Arena;
use super::proof::Proven;
use super::screening::Survivor;
use super::{Disagreement, Gap, Hardened, NewTest};
use crate::cache::Shelf;
use crate::engine::data::Data;
use crate::engine::kept;
use crate::files::{self, shown};

/// The group of the new tests in a problem with no points, and how their names start in one with points.
const NAME: &str = "hardened";

pub fn record(
    arena: &Arena,
    survivors: &[Survivor],
    mut proven: Proven,
    write: bool,
    hardened: &mut Hardened,
) -> Result<()> {
    let (problem, cache) = (arena.prepared.problem(), arena.prepared.session().cache());
    let text = |input: &[u8]| String::from_utf8_lossy(input).into_owned();
    for (original, input, result) in proven.disagreements {
        hardened.disagreements.push(Disagreement {
            solution: arena.originals[original].label().into(),
            against: arena.originals[0].label().into(),
            verdict: result.verdict,
            message: result.explanation.to_string(),
            file: shown(&kept::bytes(cache, "in", &input)?),
            input: text(&input),
        });
    }

    let own_folder = problem.tests_folder().filter(|_| write);
    hardened.is_writable = problem.tests_folder().is_some();
    hardened.written = own_folder.is_some();
    proven.witnesses.sort_by(|(a, _), (b, _)| (a.input.len(), &a.input).cmp(&(b.input.len(), &b.input)));
    for (test, (witness, answer)) in proven.witnesses.into_iter().chain(proven.spares).enumerate() {
        let answer = answer.filter(|_| problem.task.yields_answer() || problem.tests_folder().is_none());
        let (stem, ending) = match own_folder {
            Some(folder) => (free_stem(arena, folder), "out"),
            None => {
                let answer_name = answer.as_ref().map(Data::hash).transpose()?.unwrap_or_default();
                let name = kept::name_for(&[&witness.input, answer_name.as_bytes()].concat()[..])?;
                (cache.path(Shelf::Kept, &name).join(format!("{NAME}-{}", test + 1)), "ans")
            }
        };
        // An answer with no input would be an error, and an input with none only goes unchecked.
        let (input_path, answer_path) = (stem.with_extension("in"), stem.with_extension(ending));
        files::create(&input_path, &witness.input[..])?;
        if let Some(answer) = &answer {
            files::create(&answer_path, answer.reader()?)?;
        }
        hardened
            .tests
            .push(NewTest { input: shown(&input_path), answer: answer.map(|_| shown(&answer_path)) });

        for (survivor, verdict) in witness.exposes {
            let Survivor { original, change, .. } = &survivors[survivor];
            let solution = arena.originals[*original].label().into();
            hardened.gaps.push(Gap {
                solution,
                change: change.clone(),
                verdict,
                input: text(&witness.input),
                test,
            });
        }
    }
    hardened.gaps.sort_by_cached_key(|gap| (gap.solution.clone(), gap.change.line, gap.change.to.clone()));
    Ok(())
}

fn free_stem(arena: &Arena, tests: &Path) -> PathBuf {
    let problem = arena.prepared.problem();
    let name = |number: u32| match problem.groups[arena.template.group].name.as_str() {
        "" => format!("{NAME}/{number}"),
        group => format!("{group}/{NAME}-{number}"),
    };
    let is_free = |name: &String| {
        let is_on_disk = ["in", "out"].iter().any(|ending| tests.join(format!("{name}.{ending}")).exists());
        !is_on_disk && problem.tests.iter().all(|test| test.name != *name)
    };
    tests.join((1..).map(name).find(is_free).unwrap_or_default())
}
