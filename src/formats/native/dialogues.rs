//! An interactive problem that has no interactor, whose tests are written dialogues.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::files::{self, shown};
use crate::model::groups::{Group, ROOT};
use crate::model::scoring::Scoring;
use crate::model::task::Task;
use crate::model::{Problem, Test, dialogue};

/// `paths` are the `.interaction` files below `folder`. If they are replayed, its other tests can only be shown.
pub fn read(paths: Vec<PathBuf>, folder: &Path, is_interactive: bool, problem: &mut Problem) -> Result<()> {
    let mut dialogues = Vec::new();
    for path in paths {
        let name = files::relative(&path.with_extension(""), folder).unwrap_or_default();
        dialogues.push(Test {
            is_sample: true,
            worth: Some(0.0),
            ..problem.new_test(name, Some(path), None)
        });
    }

    let has_interactor = !problem.task.yields_answer();
    if has_interactor {
        problem.description.dialogues = dialogues;
        return Ok(());
    }
    if !is_interactive && (dialogues.is_empty() || !problem.tests.is_empty()) {
        if let Some(path) = dialogues.first().and_then(|test| test.input.as_ref()) {
            problem.warn(format!(
                "{} is not replayed beside ordinary tests; if the problem is interactive, put `interactive = true` in its problem.toml",
                shown(path)
            ));
        }
        return Ok(());
    }

    problem.task = Task::Replayed;
    problem.description.samples = std::mem::take(&mut problem.tests);
    problem.description.dialogues.clone_from(&dialogues);
    // Checkers, validators and points need an interactor's input and output.
    problem.checkers.clear();
    problem.authoring.validators.clear();
    problem.authoring.spec = None;
    problem.scoring = Scoring::default();

    problem.replace_tests(Vec::new());
    let group = problem.add_group(Some(ROOT), Group::unscored(""));
    for test in dialogues {
        if let Some(path) = &test.input
            && let Err(line) = dialogue::turns(&files::read_text(path)?)
        {
            bail!("{}:{line}: {}", shown(path), dialogue::RULE);
        }
        problem.add_test(group, test);
    }
    Ok(())
}
