//! `judge export`: any problem as an ICPC package. What that format cannot express is refused by name.

mod checking;
mod data;
mod latex;
mod package;
mod portable;
mod statement;
mod submissions;
mod subtasks;
mod validators;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::scope::Scope;
use crate::build::{BuildError, Profile};
use crate::cache::Key;
use crate::discover::Tests;
use crate::engine::{Prepared, prepare};
use crate::files::shown;
use crate::formats::{self, Location, Surroundings};
use crate::model::events::Events;
use crate::model::results::SCHEMA;
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::task::Task;
use crate::model::{Problem, Source, Test};
use crate::units::{MIB, show_size};
pub use package::Spec;
use package::{Package, quoted};
use subtasks::Layout;

pub struct ExportRequest {
    pub scope: Scope,
    pub output: PathBuf,
    pub spec: Spec,
    pub no_points: bool,
    /// Replace a zip that exists.
    pub force: bool,
}

#[derive(Serialize)]
pub struct Exported {
    schema: u32,
    ok: bool,
    pub problem: String,
    pub path: String,
    pub spec: Spec,
    /// A test that is in several groups counts for each.
    pub tests: usize,
    pub solutions: Vec<submissions::Filed>,
    /// What the package's users must know, and what has no place in it.
    pub notes: Vec<String>,
}

pub fn run(request: &ExportRequest, events: &Events) -> Result<Exported> {
    package::check_destination(&request.output, request.force)?;
    let session = request.scope.open(events)?;
    let problem = session.targets(&request.scope.targets, Tests::Required)?.only_problem()?;
    for warning in &problem.warnings {
        events.warn(format!("{}: {warning}", problem.id));
    }
    let mut choice = request.scope.selection.apply_to(&session, problem);
    if choice.solutions.is_empty() && !request.scope.selection.solutions.is_empty() {
        bail!("no solution matches `{}`", request.scope.selection.solutions.join("`, `"));
    }

    // All that can be told without building anything comes first.
    let mut package = Package::new(request.spec);
    if request.no_points {
        drop_points(&mut choice.problem, &mut package);
    } else if choice.problem.scoring.has_points() {
        package.note("BAPCtools takes no problem with points; --no-points makes it pass-fail");
    }
    refuse_what_has_no_form(&choice.problem, &mut package);
    let layout = Layout::of(&choice.problem, &mut package);
    package.stop_if_refused(&choice.problem.id)?;

    let validators = &choice.problem.authoring.validators;
    choice.also_build.extend(validators.iter().map(|validator| validator.source.clone()));
    let prepared = prepare::one(&session, choice, events)?;
    let problem = prepared.problem();

    let checking = checking::add(&prepared, &layout, &mut package)?;
    let validation = validators::add(&prepared, &layout, &mut package)?;
    let tests = data::add(&prepared, &layout, &checking, &validation, &mut package)?;
    statement::add(problem, &mut package)?;
    let solutions = submissions::add(&prepared, &layout, &mut package, events)?;
    add_description(problem, &checking, &mut package);
    package.stop_if_refused(&problem.id)?;

    let staged = session.cache().temp_folder()?;
    package.write_folder(staged.path())?;
    build_as_read_back(&prepared, staged.path(), &mut package)?;
    package.stop_if_refused(&problem.id)?;
    package.deliver(&request.output, request.force)?;

    Ok(Exported {
        schema: SCHEMA,
        ok: true,
        problem: problem.id.clone(),
        path: shown(&request.output),
        spec: request.spec,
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
        solution.expectation.scores.clear();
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
    if problem.most_passes.is_some() && package.spec == Spec::Legacy {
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

fn add_description(problem: &Problem, checking: &checking::Checking, package: &mut Package) {
    let name = quoted(problem.description.title.as_deref().unwrap_or(&problem.id));
    let has_points = problem.scoring.has_points();
    let is_interactive = matches!(problem.task, Task::Interactive(_));
    let present = |words: [(bool, &'static str); 3]| {
        words.into_iter().filter(|it| it.0).map(|it| it.1).collect::<Vec<_>>()
    };

    let mut lines = vec![format!("problem_format_version: {}", package.spec.name()), format!("name: {name}")];
    lines.push(format!("uuid: {}", uuid(problem)));
    lines.extend(problem.description.origin.iter().map(|origin| format!("source: {}", quoted(origin))));
    let scoring = if has_points { "scoring" } else { "pass-fail" };
    if package.spec == Spec::Legacy {
        lines.push(format!("type: {scoring}"));
        let kinds = [(true, "custom"), (is_interactive, "interactive"), (checking.gives_scores, "score")];
        let validation = if checking.is_custom { present(kinds).join(" ") } else { "default".into() };
        lines.push(format!("validation: {validation}"));
        if has_points {
            lines.push("grading:\n  show_test_data_groups: true".into());
        }
    } else {
        let kinds =
            [(true, scoring), (is_interactive, "interactive"), (problem.most_passes.is_some(), "multi-pass")];
        lines.push(format!("type: [{}]", present(kinds).join(", ")));
    }

    lines.push("limits:".into());
    for (key, bytes) in [("memory", problem.limits.memory), ("output", problem.limits.output)] {
        lines.push(format!("  {key}: {}", bytes.div_ceil(MIB)));
        if !bytes.is_multiple_of(MIB) {
            package.note(format!("the {key} limit of {} is rounded up to whole MiB", show_size(bytes)));
        }
    }
    let seconds = problem.limits.time.as_secs_f64();
    if package.spec == Spec::Legacy {
        package.add("domjudge-problem.ini", format!("timelimit = '{seconds}'\n"));
        package.note(
            "the legacy format has no time limit: it is in DOMjudge's file, and Kattis derives its own",
        );
    } else {
        lines.push(format!("  time_limit: {seconds:?}"));
        if seconds.fract() != 0.0 {
            lines.push(format!("  time_resolution: {seconds:?}"));
        }
        lines.extend(problem.most_passes.map(|passes| format!("  validation_passes: {passes}")));
    }
    package.add("problem.yaml", lines.join("\n") + "\n");
}

/// It stays the same from one export to the next, so that a contest system takes the second for an update.
fn uuid(problem: &Problem) -> String {
    let description = &problem.description;
    let hex = Key::default().add(&problem.id).add_all(&description.title).add_all(&description.origin).name();
    format!("{}-{}-4{}-8{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..32])
}

/// A program may have needed a library or a flag that the package does not carry.
fn build_as_read_back(original: &Prepared, folder: &Path, package: &mut Package) -> Result<()> {
    let session = original.session();
    let surroundings =
        Surroundings { settings: session.settings(), cache: session.cache(), untrusted: false };
    let location =
        Location { id: original.problem().id.clone(), folder: folder.into(), label: String::new() };
    let format = formats::format_of(folder).context("the package is not known for one")?;
    let problem =
        formats::read(format, &surroundings, &location).context("the package cannot be read back")?;

    let mut sources: Vec<&Source> = problem.judging_tools().into_iter().map(|(_, source)| source).collect();
    sources.extend(problem.authoring.validators.iter().map(|validator| &validator.source));
    sources.extend(problem.solutions.iter().map(|solution| &solution.source));
    let built = session
        .pool
        .map(&sources, |worker, source| session.builder.build(&mut worker.tools, source, Profile::Fast));
    session.cancel().check()?;
    for (source, built) in sources.into_iter().zip(built) {
        if let Err(BuildError::Rejected(message) | BuildError::Failed(message)) = built {
            let name = location.label_of(&source.path);
            let message = message.replace(&format!("{}/", shown(folder)), "");
            package.refuse(format!("{name} does not build from what the package holds:\n{message}"));
        }
    }
    Ok(())
}
