//! `judge accept`: keeping a solution's output as one more right answer to a test.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use serde::Serialize;

use crate::discover::Tests;
use crate::engine::attempt::Attempt;
use crate::engine::prepare;
use crate::engine::prepare::select::{Choice, find_test};
use crate::engine::run_test::run_test;
use crate::engine::scope::Scope;
use crate::engine::session::Session;
use crate::files::shown;
use crate::formats::native::accepted;
use crate::model::OtherAnswer;
use crate::model::events::Events;
use crate::model::results::SCHEMA;
use crate::model::task::Role;
use crate::model::verdict::Verdict;
use crate::text::test_name;
use crate::units::{MIB, show_size};

/// Nobody can tell by eye that a longer output is right.
const OUTPUT_LIMIT: u64 = MIB;

#[derive(Serialize)]
pub struct Accepted {
    schema: u32,
    problem: String,
    pub solution: String,
    pub test: String,
    pub output: String,
    /// The file that keeps the output. There is none if the output passed already.
    pub file: Option<String>,
}

pub fn run(scope: &Scope, events: &Events) -> Result<Accepted> {
    let session = scope.open(events)?;
    let (choice, folder) = choose(scope, &session)?;
    let prepared = prepare::one(&session, choice, events)?;
    let problem = prepared.problem();
    let submission = &prepared.submissions()[0];
    let solution = &submission.solution;
    let runnable = submission
        .build
        .as_ref()
        .map_err(|error| error.of_tool(&Role::Solution.to_string(), &solution.source))?;

    let test = &problem.tests[prepared.tests()[0]];
    let case = prepared.case(test)?;
    let judged =
        session.pool.with_worker(|worker| run_test(worker, Attempt::new(&prepared, runnable, &case)))?;
    let verdict = judged.result.verdict;
    if !matches!(verdict, Verdict::Ac | Verdict::Wa | Verdict::Ran) {
        let cause = judged.result.explanation;
        bail!(
            "{} is {verdict} on {}, so it has no output to accept\n{cause}",
            solution.label,
            test_name(&test.name)
        );
    }
    if judged.output.size() > OUTPUT_LIMIT {
        bail!("its output is over {}; so long an answer needs a checker", show_size(OUTPUT_LIMIT));
    }
    let output = String::from_utf8(judged.output.head(OUTPUT_LIMIT)?)
        .map_err(|_| anyhow!("its output is not UTF-8, so it is not accepted"))?;
    if verdict == Verdict::Wa && output.trim().is_empty() {
        bail!("{} prints nothing on {}, so it is not accepted", solution.label, test_name(&test.name));
    }

    let answer = OtherAnswer { input_hash: case.input.hash()?, output };
    let file = if verdict == Verdict::Ac { None } else { Some(accepted::add(&folder, &test.name, &answer)?) };
    Ok(Accepted {
        schema: SCHEMA,
        problem: problem.id.clone(),
        solution: solution.label.clone(),
        test: test.name.clone(),
        output: answer.output,
        file: file.as_deref().map(shown),
    })
}

/// Chooses one solution and one test, and returns them with the folder of the problem's tests.
fn choose(scope: &Scope, session: &Session) -> Result<(Choice, PathBuf)> {
    let selection = &scope.selection;
    selection.check(session)?;
    let mut choice =
        selection.apply_to(session, session.targets(&scope.targets, Tests::Required)?.only_problem()?);
    let problem = &choice.problem;
    let Some(folder) = problem.tests_folder().map(PathBuf::from) else {
        bail!("{} is an archive or a package in another format, and is never written to", problem.id);
    };
    if !problem.task.yields_answer() {
        bail!("{} is interactive, so it has no answers; --by-hand records another dialogue", problem.id);
    }
    if let Some(checker) = problem.checkers.first() {
        bail!(
            "{} decides which outputs are right; if it rejects a right one, mend it",
            shown(&checker.source.path)
        );
    }
    if choice.solutions.len() != 1 {
        bail!(
            "this takes the output of one solution, but there are {}; name its file",
            choice.solutions.len()
        );
    }

    match (find_test(&selection.tests[0], problem), &choice.tests[..]) {
        (Ok(test), _) => choice.tests = vec![test],
        (Err(_), [_]) => {}
        (Err(error), []) => return Err(error),
        (Err(_), [first, second, ..]) => bail!(
            "`{}` matches both {} and {}; name one test",
            selection.tests[0],
            problem.tests[*first].name,
            problem.tests[*second].name
        ),
    }
    Ok((choice, folder))
}
