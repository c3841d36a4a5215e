//! What contestants may see of a problem's tests.

use std::path::PathBuf;

use crate::model::policies::Answers;
use crate::model::task::Task;
use crate::model::{Problem, Test, dialogue};

/// It has either a dialogue or the other two. A file that is yet to be generated is none.
#[derive(Default)]
pub struct Sample {
    pub name: String,
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub dialogue: Option<PathBuf>,
}

impl Sample {
    pub fn of(test: &Test) -> Self {
        Self {
            name: test.name.clone(),
            input: test.input.clone(),
            answer: test.answer.clone(),
            dialogue: None,
        }
    }
}

/// Whether this test's own files are public. An interactor's or a manager's input never is, since it holds what
/// a solution has to find out.
pub fn is_shown_as_it_is(problem: &Problem, test: &Test) -> bool {
    test.is_sample && problem.task.yields_answer() && stand_in(problem, test).is_none()
}

pub fn samples(problem: &Problem) -> Vec<Sample> {
    let apart = &problem.description.samples;
    if matches!(problem.task, Task::Replayed) || !apart.is_empty() {
        return apart
            .iter()
            .filter(|test| test.is_sample)
            .map(Sample::of)
            .chain(dialogues(problem))
            .collect();
    }
    let shown = |test| {
        if is_shown_as_it_is(problem, test) { Some(Sample::of(test)) } else { stand_in(problem, test) }
    };
    problem.tests.iter().filter_map(shown).chain(dialogues(problem)).collect()
}

/// The samples that are no test's own files.
pub fn stand_ins(problem: &Problem) -> Vec<Sample> {
    problem.tests.iter().filter_map(|test| stand_in(problem, test)).chain(dialogues(problem)).collect()
}

fn dialogues(problem: &Problem) -> impl Iterator<Item = Sample> {
    let written = problem.description.dialogues.iter();
    written.map(|test| Sample { name: test.name.clone(), dialogue: test.input.clone(), ..Sample::default() })
}

/// Where an answer may be a hint for the checker, files beside a sample say what is shown in its place.
fn stand_in(problem: &Problem, test: &Test) -> Option<Sample> {
    if !test.is_sample || problem.policies.answers != Answers::CheckerHints {
        return None;
    }
    let own_input = test.input.as_ref()?;
    let beside = |ending: &str| Some(own_input.with_extension(ending)).filter(|path| path.is_file());
    let name = test.name.clone();
    if let Some(dialogue) = beside(dialogue::EXTENSION) {
        return Some(Sample { name, dialogue: Some(dialogue), ..Sample::default() });
    }
    let (input, answer) = (beside("in.statement"), beside("ans.statement").or(beside("out")));
    (input.is_some() || (answer.is_some() && problem.task.yields_answer())).then(|| Sample {
        name,
        input: input.or(test.input.clone()),
        answer: answer.or(test.answer.clone().filter(|_| problem.task.yields_answer())),
        dialogue: None,
    })
}
