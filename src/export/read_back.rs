//! The package is built and judged from its own files, since a program may have needed a library, a flag or a
//! name that the package does not carry.

use anyhow::{Context, Result};

use super::package::Package;
use super::submissions::FiledSolution;
use crate::build::{BuildError, Profile};
use crate::engine::prepare::select::Selection;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::session::Session;
use crate::engine::{Prepared, prepare};
use crate::files::shown;
use crate::formats::{self, Location, Surroundings};
use crate::model::events::Events;
use crate::model::results::Run;
use crate::model::verdict::Verdict;
use crate::model::{Problem, Source};

/// Scores may differ by this much, since shares pass through text on their way.
const SCORE_SLACK: f64 = 1e-5;

pub fn check(
    original: &Prepared,
    solutions: &[FiledSolution],
    package: &mut Package,
    events: &Events,
) -> Result<()> {
    let session = original.session();
    let staged = session.cache().temp_folder()?;
    let folder = staged.path();
    package.write_folder(folder)?;
    let surroundings =
        Surroundings { settings: session.settings(), cache: session.cache(), untrusted: false };
    let location =
        Location { id: original.problem().id.clone(), folder: folder.into(), label: String::new() };
    let format = formats::format_of(folder).context("the package is not known for one")?;
    let problem =
        formats::read(format, &surroundings, &location).context("the package cannot be read back")?;
    if !builds(session, &problem, &location, package)? || solutions.is_empty() {
        return Ok(());
    }

    let mut choice = Selection::default().apply_to(session, problem);
    choice.measured_factor = original.measured_factor();
    let prepared = prepare::one(session, choice, events)?;
    let runs = schedule::run(session, &Job::all_of(&prepared), ScheduleOptions::default(), events)?;
    for (submission, run) in prepared.submissions().iter().zip(&runs) {
        if let Some(filed) =
            solutions.iter().find(|filed| submission.solution.source.path.ends_with(&filed.path))
        {
            compare(filed, run, package);
        }
    }
    Ok(())
}

/// Builds the package's programs, and returns whether it can be judged here.
fn builds(session: &Session, problem: &Problem, location: &Location, package: &mut Package) -> Result<bool> {
    let mut sources: Vec<&Source> = problem.judging_tools().into_iter().map(|(_, source)| source).collect();
    let tools = sources.len();
    sources.extend(problem.authoring.validators.iter().map(|validator| &validator.source));
    sources.extend(problem.solutions.iter().map(|solution| &solution.source));
    let built = session
        .pool
        .map(&sources, |worker, source| session.builder.build(&mut worker.tools, source, Profile::Fast));
    session.cancel().check()?;

    let mut can_be_judged = true;
    for (index, (source, built)) in sources.into_iter().zip(built).enumerate() {
        let name = location.label_of(&source.path);
        match built {
            Ok(_) => continue,
            Err(BuildError::Rejected(message) | BuildError::Failed(message)) => {
                let message = message.replace(&format!("{}/", shown(&location.folder)), "");
                package.refuse(format!("{name} does not build from what the package holds:\n{message}"));
                can_be_judged = false;
            }
            Err(error) => {
                package.note(format!("{name} was not tried: {}", error.message()));
                can_be_judged &= index >= tools;
            }
        }
    }
    Ok(can_be_judged)
}

fn compare(filed: &FiledSolution, run: &Run, package: &mut Package) {
    let has_same_score = filed.score.zip(run.score).is_none_or(|(was, is)| (was - is).abs() <= SCORE_SLACK);
    if run.verdict == Verdict::Skip || (run.ok && has_same_score) {
        return;
    }
    let outcome = match run.score {
        Some(score) if !has_same_score => format!("{score} points"),
        _ => format!("{} ({})", run.verdict, run.cause.to_string().replace('\n', "; ")),
    };
    let difference = format!("{} gets {outcome} as the package's {}", filed.solution, filed.path);
    // Every system has its own machines, and these run Python with PyPy.
    if !run.has_judge_error() && (filed.is_too_slow || run.count(Verdict::Tle) > 0) {
        package.note(format!("{difference}, so the time limit is too close to its time"));
    } else {
        package.refuse(format!(
            "{difference}. There it has only its own files, PyPy runs Python, and ONLINE_JUDGE is not defined; \
             -s chooses others"
        ));
    }
}
