//! Saving a counterexample, and the command that judges it again.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::request::StressRequest;
use crate::config::values::Time;
use crate::engine::Prepared;
use crate::files::{self, shown};
use crate::model::test_names::STRESS_GROUPS;
use crate::model::{Problem, Solution, Source};
use crate::text::shell_word;
use crate::trials::answer::Answer;
use crate::trials::save::{self, Saved};
use crate::walk;

/// Where sources share a tests folder, `tests/stress/` would belong to a `stress.py` among them.
fn group_for(problem: &Problem, source: &Source) -> Result<&'static str> {
    let is_namesake = |path: &PathBuf| path.is_file() && files::stem(path) == STRESS_GROUPS[0];
    let is_taken =
        problem.holds(source) && walk::children(files::parent(&source.path))?.iter().any(is_namesake);
    Ok(STRESS_GROUPS[usize::from(is_taken)])
}

/// `source` is the solution that it was found for.
pub fn save(
    prepared: &Prepared,
    source: &Source,
    group: Option<&str>,
    stem: &str,
    input: &[u8],
    answer: Option<Answer>,
) -> Result<Saved> {
    let problem = prepared.problem();
    let group = match group {
        Some(name) => name.trim_end_matches('/'),
        None => group_for(problem, source)?,
    };
    // `run --input` calls a checker only if it has an answer to give it. An empty one serves.
    let needs_empty_answer = problem.tests_folder().is_none() && !problem.compares_outputs();
    let answer = answer.or_else(|| needs_empty_answer.then(|| Answer::given(Vec::new())));
    let stem: String = stem.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
    save::numbered(prepared, &format!("{group}/{stem}-"), &input.to_vec().into(), answer.as_ref())
}

/// The shell command that judges `solution` on what was saved, under the same rules.
pub fn reproduction(
    request: &StressRequest,
    prepared: &Prepared,
    solution: &Solution,
    saved: &Saved,
) -> String {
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
        let from = prepared.tests().first().map(|&test| &problem.tests[test]);
        if let Some(model) = from.or(problem.tests.last())
            && !problem.judges_tests_alike()
        {
            words.extend(["--like".into(), model.name.clone()]);
        }
        // That spares deriving the limit again.
        if problem.derived_limit.is_some() {
            words.extend(["--time-limit".into(), Time(problem.limits.time).to_string()]);
        }
    }
    words.extend_from_slice(&request.run_flags);
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
