//! Saving a counterexample, and the command that judges it again.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::Serialize;

use super::minimise::minimise;
use super::{Counterexample, Stress};
use crate::config::values::Time;
use crate::engine::attempt::Detail;
use crate::engine::data::Case;
use crate::exec::pool::Worker;
use crate::files::{self, shown};
use crate::formats::native;
use crate::model::cause::Remark;
use crate::model::results::TestResult;
use crate::model::test_names::STRESS_GROUPS;
use crate::model::verdict::Verdict;
use crate::model::{Problem, Solution, Source};
use crate::text::{first_lines, shell_word};
use crate::trials::answer::Answer;
use crate::trials::points::Placement;
use crate::trials::save::{self, Saved};
use crate::walk;

/// An input up to these sizes is printed, since it is what the user came for.
const SHORT_BYTES: usize = 2000;
const SHORT_LINES: usize = 40;

/// A failing input, or the slowest, as it was saved.
#[derive(Serialize)]
pub struct SavedCase {
    pub solution: String,
    /// The generator's arguments, or the test, that it was first found with.
    pub origin: String,
    pub test: TestResult,
    pub files: Vec<String>,
    /// This command judges it again.
    pub command: String,
    #[serde(skip)]
    pub original_bytes: usize,
    #[serde(skip)]
    pub bytes: usize,
    #[serde(skip)]
    pub placement: Placement,
}

pub fn minimise_and_save(
    stress: &Stress,
    worker: &mut Worker,
    mut found: Counterexample,
) -> Result<SavedCase> {
    let (trials, request) = (&stress.trials, stress.request);
    let (prepared, problem) = (trials.prepared, trials.prepared.problem());
    // A brute force that is wrong on a large sample may be right on small inputs. So its finding is shown, but is
    // not made a test.
    let doubt = stress.reference.as_ref().map(|it| it.objection_from_samples()).transpose()?.flatten();
    let is_trusted = doubt.map(|doubt| stress.events.warn(doubt)).is_none();
    // An input with no answer would make a test that checks nothing.
    let is_trusted = is_trusted && !stress.is_advice && !stress.is_for_crashes;
    if let Some(objection) = trials.objection(worker, &found.input)? {
        if let Some(test) = stress.from {
            bail!("the test {} is invalid: {objection}", test.name);
        }
        return Err(stress.error_with_input(worker, anyhow!(objection), &found.input, &found.origin));
    }

    let original_bytes = found.input.len();
    // An input that only just misses the time limit would make a flaky test.
    if !request.slowest && found.result.verdict != Verdict::Tle {
        let minimised = minimise(stress, worker, &mut found);
        minimised.map_err(|error| stress.error_with_input(worker, error, &found.input, &found.origin))?;
    }
    prepared.session().cancel().check()?;
    if stress.from.is_some() && found.input.len() == original_bytes && !trials.can_validate(worker) {
        let advice = match trials.missing_validator(worker) {
            Some((validator, reason)) => format!("{} cannot run: {reason}", shown(&validator.source.path)),
            None => native::advice_to_start("spec", problem, prepared.session().settings()),
        };
        bail!(
            "shrinking a test needs an input.spec or a validator, to tell which smaller inputs are legal; {advice}"
        );
    }

    let case = trials.case(&found.input);
    let answer = stress.reference.as_ref().map(|reference| reference.answer(worker, &case)).transpose();
    let answer =
        answer.map_err(|error| stress.error_with_input(worker, error, &found.input, &found.origin))?;
    let case = Case { answer: answer.as_ref().map(|answer| answer.data.clone()), ..case };
    let mut test = explained(stress, worker, &found, &case)?;

    let solution = &prepared.submissions()[found.solution].solution;
    let stem = if request.slowest { "slowest" } else { files::stem(&solution.source.path) };
    let saved = if is_trusted {
        as_test(stress, &solution.source, stem, &case, answer)?
    } else {
        save::in_cache(prepared, stem, &case.input, answer.as_ref())?
    };
    test.name = saved.test_name.clone().unwrap_or_else(|| "the input".into());
    Ok(SavedCase {
        solution: solution.label.clone(),
        origin: found.origin,
        files: [&saved.input].into_iter().chain(&saved.answer).map(|path| shown(path)).collect(),
        command: reproduction(stress, solution, &saved, &test),
        test,
        original_bytes,
        bytes: found.input.len(),
        placement: Placement::of(prepared, &mut worker.tools, saved.test_name.as_deref(), &case.input)?,
    })
}

/// Judges the counterexample once more, with all that shows its failure.
fn explained(
    stress: &Stress,
    worker: &mut Worker,
    found: &Counterexample,
    case: &Case,
) -> Result<TestResult> {
    let mut test = stress.judge(worker, found.solution, case, Detail::Evidence)?;
    if found.result.verdict.is_failure() && !test.verdict.is_failure() {
        test = found.result.clone();
        test.explanation.remarks.push(Remark::PassedOnRerun);
    }
    // A failure that only the checked build sees has no other cause to look for.
    if test.verdict.is_failure() && test.explanation.cause.is_some() {
        let remarks = stress.cause(worker, found, case, &test);
        test.explanation.remarks.extend(remarks);
    }
    // Cases are left only if the failure needs them, which is worth saying.
    test.case = stress.failing_case(worker, found)?.map(|case| case.describe(stress.trials.prepared).into());
    if let Some(evidence) = &mut test.evidence
        && found.input.len() <= SHORT_BYTES
        && found.input.trim_ascii_end().split(|&byte| byte == b'\n').count() <= SHORT_LINES
    {
        evidence.input = first_lines(&found.input, SHORT_LINES);
        evidence.input_is_whole = true;
    }
    Ok(test)
}

/// Where sources share a tests folder, `tests/stress/` would belong to a `stress.py` among them.
fn group_for(problem: &Problem, source: &Source) -> Result<&'static str> {
    let is_namesake = |path: &PathBuf| path.is_file() && files::stem(path) == STRESS_GROUPS[0];
    let is_taken =
        problem.holds(source) && walk::children(files::parent(&source.path))?.iter().any(is_namesake);
    Ok(STRESS_GROUPS[usize::from(is_taken)])
}

/// `source` is the solution that it was found for.
fn as_test(
    stress: &Stress,
    source: &Source,
    stem: &str,
    case: &Case,
    answer: Option<Answer>,
) -> Result<Saved> {
    let (prepared, problem) = (stress.trials.prepared, stress.trials.prepared.problem());
    let group = match &stress.request.group {
        Some(name) => name.trim_end_matches('/'),
        None => group_for(problem, source)?,
    };
    // `run --input` calls a checker only if it has an answer to give it. An empty one serves.
    let needs_empty_answer = problem.tests_folder().is_none() && !problem.compares_outputs();
    let answer = answer.or_else(|| needs_empty_answer.then(|| Answer::given(Vec::new())));
    let stem: String = stem.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    save::numbered(prepared, &format!("{group}/{stem}-"), &case.input, answer.as_ref())
}

/// The shell command that judges `solution` on what was saved, under the same rules.
fn reproduction(stress: &Stress, solution: &Solution, saved: &Saved, result: &TestResult) -> String {
    let (request, prepared) = (stress.request, stress.trials.prepared);
    let problem = prepared.problem();
    let mut words = vec!["judge".to_owned(), "run".to_owned()];
    words.extend_from_slice(&request.scope.targets);
    if request.words().is_empty() {
        let workspace = prepared.session().settings().workspace.as_ref();
        let has_id = workspace.is_some_and(|workspace| problem.folder.starts_with(&workspace.problems));
        let folder = problem.own_folder().unwrap_or(&problem.folder);
        words.push(if has_id { problem.id.clone() } else { shown(folder) });
    }
    let is_solution =
        |word: &String| files::absolute(Path::new(word)).is_ok_and(|path| path == solution.source.path);
    if !request.scope.targets.iter().any(is_solution) {
        words.push(shown(&solution.source.path));
    }

    if let Some(name) = &saved.test_name {
        words.extend(["-t".into(), name.clone()]);
    } else {
        words.extend(["--input".into(), shown(&saved.input)]);
        if let Some(answer) = &saved.answer {
            words.extend(["--answer".into(), shown(answer)]);
        }
        if let Some(model) = stress.from.or(problem.tests.last())
            && !problem.judges_tests_alike()
        {
            words.extend(["--like".into(), model.name.clone()]);
        }
        // That spares deriving the limit again.
        if problem.derived_limit.is_some() {
            words.extend(["--time-limit".into(), Time(problem.limits.time).to_string()]);
        }
    }
    // Only the checked build sees this failure.
    if result.verdict == Verdict::Re && result.explanation.cause.is_none() {
        words.push("--debug".into());
    }
    words.extend_from_slice(&request.run_flags);
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
