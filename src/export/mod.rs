//! Writes any problem as an ICPC package. What that format cannot express, or what a system that the package is for
//! would judge otherwise, is refused by name.
//!
//! `package` collects the files, notes and refusals for an `audience` of systems. `subtasks` lays out the groups, and
//! `data`, `checking`, `validators`, `submissions`, `statement` and `description` each write one part. `faults` checks
//! the problem before, and `read_back` judges the package afterwards.

mod arrange;
mod audience;
mod checking;
mod data;
mod description;
mod faults;
mod latex;
mod package;
mod portable;
mod read_back;
mod statement;
mod submissions;
mod subtasks;
mod validators;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::engine::prepare;
use crate::engine::prepare::select::Choice;
use crate::engine::prepare::soundness::Purpose;
use crate::engine::session::Session;
use crate::files::shown;
use crate::model::events::Events;
use crate::model::expectation::{Expectation, Rule};
use crate::model::results::SCHEMA;
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::task::Task;
use crate::model::verdict::Verdicts;
use crate::model::{Problem, Test};
use crate::{files, walk};
pub use audience::{Audience, Spec, System};
use package::Package;
pub use package::check_destination;
use subtasks::Layout;

pub struct ExportOptions {
    pub output: PathBuf,
    pub audience: Audience,
    pub no_points: bool,
    /// A zip that exists is replaced.
    pub force: bool,
    pub write_page: statement::PageWriter,
}

#[derive(Serialize)]
pub struct Exported {
    schema: u32,
    ok: bool,
    pub problem: String,
    pub path: String,
    pub spec: Spec,
    pub systems: Vec<System>,
    /// A test that is in several groups counts for each.
    pub tests: usize,
    pub solutions: Vec<submissions::FiledSolution>,
    /// What the package's users must know, and what has no place in it.
    pub notes: Vec<String>,
}

pub fn write(
    session: &Session,
    mut choice: Choice,
    options: &ExportOptions,
    events: &Events,
) -> Result<Exported> {
    // All that can be told without building anything comes first.
    let mut package = Package::new(options.audience.clone());
    if options.no_points {
        drop_points(&mut choice.problem, &mut package);
    }
    refuse_what_has_no_form(&choice.problem, &mut package);
    refuse_what_a_system_lacks(&choice.problem, &mut package);
    let layout = Layout::of(&choice.problem, &mut package);
    package.stop_if_refused(&choice.problem.id)?;

    let prepared = prepare::one(session, choice.with_validators(Purpose::HandingOver), events)?;
    let problem = prepared.problem();
    let runs = faults::refuse_any(&prepared, &mut package, events)?;

    let checking = checking::add(&prepared, &layout, &mut package)?;
    let validation = validators::add(&prepared, &layout, &mut package)?;
    let tests = data::add(&prepared, &layout, &checking, &validation, &mut package)?;
    statement::add(problem, options.write_page, &mut package)?;
    let solutions = submissions::add(&prepared, &runs, &layout, &mut package)?;
    description::add(problem, &checking, &mut package);
    if problem.tests_folder().is_none() {
        add_the_rest_of_a_package(problem, &mut package)?;
    }
    package.stop_if_refused(&problem.id)?;

    read_back::check(&prepared, &solutions, &mut package, events)?;
    package.stop_if_refused(&problem.id)?;
    package.deliver(&options.output, options.force)?;

    Ok(Exported {
        schema: SCHEMA,
        ok: true,
        problem: problem.id.clone(),
        path: shown(&options.output),
        spec: package.spec(),
        systems: package.audience.systems,
        tests,
        solutions,
        notes: package.notes,
    })
}

fn drop_points(problem: &mut Problem, package: &mut Package) {
    let Scoring::Points { checker_gives, .. } = problem.scoring else { return };
    if checker_gives != CheckerScore::Share && !problem.compares_outputs() {
        package.refuse("its checker gives points, so --no-points would leave open what passes");
    }
    problem.scoring = Scoring::default();
    for group in &mut problem.groups {
        group.accept_if_any = false;
    }
    for solution in &mut problem.solutions {
        // What was expected of its points says nothing of its verdict.
        let expectation = &mut solution.expectation;
        if !expectation.is_accepted()
            && (expectation.overall != Verdicts::NONE || !expectation.scores.is_empty())
        {
            *expectation =
                Expectation::new("any verdict", vec![Rule::some(Verdicts::JUDGED.or(Verdicts::SCORED))]);
        }
        expectation.scores.clear();
    }
}

fn refuse_what_has_no_form(problem: &Problem, package: &mut Package) {
    match &problem.task {
        Task::Batch(streams) => {
            for name in streams.input_file.iter().chain(&streams.output_file) {
                package.refuse(format!(
                    "solutions use the file {name}, and the format has only stdin and stdout"
                ));
            }
        }
        Task::Interactive(_) => {}
        Task::Replayed => package.refuse("it is interactive, and has no interactor"),
        Task::Communication(_) => package.refuse("it has a manager, and the format has only interactors"),
        Task::TwoSteps => package.refuse("its solutions run in two steps, with a file between them"),
        Task::OutputOnly => package.refuse("it is output-only, and the format takes only programs"),
    }
    if problem.scoring == Scoring::Values {
        package.refuse("it is scored against the best known values, and the format has only fixed points");
    }
    if problem.tests.is_empty() {
        package.refuse("it has no tests");
    }
    if problem.most_passes.is_some() && package.is_legacy() {
        package.refuse("it has several passes, which need --spec 2025-09");
    }
    if !problem.other_answers.is_empty() {
        package.refuse("it has answers from `judge accept`, and a test can have only one; write a checker");
    }
    if !problem.description.constants.is_empty() {
        package.refuse("it has constants, which are not written out");
    }
    if let Some(test) = problem.tests.iter().find(|test| test.time_limit.is_some()) {
        package.refuse(format!("the test {} has a time limit of its own", test.name));
    }
    let has_more = |test: &&Test| !test.options.solution_args.is_empty() || test.options.files.is_some();
    if let Some(test) = problem.tests.iter().find(has_more) {
        package.refuse(format!(
            "the test {} gives solutions arguments or files, which are not written out",
            test.name
        ));
    }
}

fn refuse_what_a_system_lacks(problem: &Problem, package: &mut Package) {
    if problem.scoring.has_points() {
        package.leave_out_narrow(
            "knows only pass and fail, and the problem has points",
            "--no-points drops them",
        );
    }
    if problem.provided.graders.is_some() || problem.provided.overlays.is_some() {
        package.leave_out_narrow(
            "builds a solution without the problem's graders",
            "let solutions read and print for themselves",
        );
    }
}

/// Copies a package's attachments, and names each folder with files for which the export has no place.
fn add_the_rest_of_a_package(problem: &Problem, package: &mut Package) -> Result<()> {
    let attachments = problem.folder.join("attachments");
    if attachments.is_dir() {
        package.copy_tree("attachments", &attachments)?;
    }
    let mut left_out = Vec::new();
    for folder in &walk::subfolders(&problem.folder)? {
        // A folder that cannot be listed is one that judging did not need.
        let Ok(mut paths) = walk::files_below(folder) else {
            left_out.push(format!("{}/", files::name(folder)));
            continue;
        };
        paths.retain(|path| !package.has_taken(path) && files::extension(path) != "yaml");
        let Some(first) = paths.first().and_then(|path| files::relative(path, &problem.folder)) else {
            continue;
        };
        left_out.push(if paths.len() == 1 { first } else { format!("{first} and {} more", paths.len() - 1) });
    }
    if !left_out.is_empty() {
        package.note(format!("these files are left out: {}", left_out.join("; ")));
    }
    Ok(())
}
