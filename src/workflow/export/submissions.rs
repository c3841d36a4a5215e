//! `submissions/` and `include/`. A solution is filed by its expectation, or judged where that leaves a choice.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::package::{Package, Spec, plain_name, quoted};
use super::portable;
use super::subtasks::{Folder, Layout, Rule};
use crate::build::BuildError;
use crate::engine::schedule::{self, Job, ScheduleOptions};
use crate::engine::{Prepared, Submission};
use crate::files;
use crate::model::events::Events;
use crate::model::expectation::Expectation;
use crate::model::results::Run;
use crate::model::verdict::{Verdict, Verdicts};
use crate::model::{Form, Problem};
use crate::workflow::own_files::OwnFiles;

const ACCEPTED: &str = "accepted";
const FAILURES: [(&str, Verdicts); 3] = [
    ("wrong_answer", Verdicts::WA),
    ("time_limit_exceeded", Verdicts::TLE),
    ("run_time_error", Verdicts::CRASHED),
];
/// By a grader's extension: the format's name for its language, and for its main file in each version.
const GRADER_PLACES: [(&str, &str, Option<[&str; 2]>); 6] = [
    ("c", "c", None),
    ("cpp", "cpp", None),
    ("cc", "cpp", None),
    ("java", "java", None),
    ("rs", "rust", Some(["main.rs", "main.rs"])),
    ("py", "python3", Some(["main.py", "__main__.py"])),
];

#[derive(Serialize)]
pub struct Filed {
    pub solution: String,
    /// Below `submissions/`.
    pub path: String,
}

pub fn add(
    prepared: &Prepared,
    layout: &Layout,
    package: &mut Package,
    events: &Events,
) -> Result<Vec<Filed>> {
    let problem = prepared.problem();
    add_included_files(problem, package)?;
    let kept: Vec<_> =
        prepared.submissions().iter().filter(|submission| is_kept(submission, package)).collect();

    let is_scored_by_legacy = problem.scoring.has_points() && package.spec == Spec::Legacy;
    let stated = |submission: &Submission| {
        stated_folder(problem, &submission.solution.expectation, is_scored_by_legacy)
    };
    let unclear = kept.iter().filter(|submission| stated(submission).is_none());
    let jobs: Vec<_> = unclear.map(|submission| Job::new(prepared, submission)).collect();
    let mut runs = schedule::run(prepared.session(), &jobs, ScheduleOptions::default(), events)?.into_iter();

    let (mut filed, mut rules, mut taken) = (Vec::new(), Vec::new(), HashSet::new());
    for submission in kept {
        let solution = &submission.solution;
        let run = if stated(submission).is_none() { runs.next() } else { None };
        let earned = run.as_ref().and_then(|run| earned_folder(run, layout, is_scored_by_legacy, package));
        let Some(folder) = stated(submission).or(earned) else {
            package.note(format!(
                "{} is left out: it fails only samples, which count for nothing here",
                solution.label
            ));
            continue;
        };
        let path = add_files(submission, folder, &mut taken, package)?;

        let must_pass = |data: &&Folder| {
            data.tests.iter().all(|&test| permitted(&solution.expectation, test) == Verdicts::AC)
        };
        let passed: Vec<_> = layout.0.iter().filter(must_pass).collect();
        let mut lines =
            Vec::from_iter(run.and_then(|run| run.score).map(|score| format!("  score: {score}\n")));
        if folder != ACCEPTED {
            lines.extend(
                passed.iter().map(|data| format!("  {}:\n    permitted: [AC]\n", quoted(&data.path))),
            );
        }
        if !lines.is_empty() {
            rules.push(format!("{}:\n{}", quoted(&path), lines.concat()));
        }
        filed.push(Filed { solution: solution.label.clone(), path });
    }
    if package.spec == Spec::Modern && !rules.is_empty() {
        package.add("submissions/submissions.yaml", rules.concat());
    }
    if !filed.iter().any(|filed| filed.path.starts_with(ACCEPTED)) {
        package.note("it has no accepted solution, which the format's tools ask for");
    }
    Ok(filed)
}

fn is_kept(submission: &Submission, package: &mut Package) -> bool {
    let solution = &submission.solution;
    let label = &solution.label;
    match &submission.build {
        Ok(_) if matches!(solution.source.form, Form::Cargo { .. }) => {
            package.refuse(format!("{label} is part of a Cargo package; `judge bundle` makes one file of it, or -s chooses others"));
        }
        Ok(_) => return true,
        Err(error @ BuildError::Unavailable { .. }) => {
            package.note(format!("{label} is left out: {}", error.message()))
        }
        Err(BuildError::Rejected(_)) => {
            package.refuse(format!(
                "{label} does not compile, and the format has no folder for that; -s chooses others"
            ));
        }
        Err(error) => package.refuse(format!("{label}: {}", error.message())),
    }
    false
}

fn permitted(expectation: &Expectation, test: usize) -> Verdicts {
    let verdicts: Vec<_> =
        Verdict::EXPECTABLE.into_iter().filter(|&verdict| expectation.permits(test, verdict)).collect();
    Verdicts::of(&verdicts)
}

/// With points, the legacy format asks only whether a solution earns any, which few expectations tell.
fn stated_folder(
    problem: &Problem,
    expectation: &Expectation,
    is_scored_by_legacy: bool,
) -> Option<&'static str> {
    if expectation.is_accepted() {
        return Some(ACCEPTED);
    }
    let all = (0..problem.tests.len()).fold(Verdicts::AC, |all, test| all.or(permitted(expectation, test)));
    let must_fail = expectation.rules.iter().any(|rule| !rule.required.is_empty());
    let found = FAILURES.into_iter().find(|(_, class)| all.or(*class) == class.or(Verdicts::AC));
    found.filter(|_| must_fail && !is_scored_by_legacy).map(|(folder, _)| folder)
}

/// None if the format has no folder for it.
fn earned_folder(
    run: &Run,
    layout: &Layout,
    is_scored_by_legacy: bool,
    package: &mut Package,
) -> Option<&'static str> {
    if run.has_judge_error() {
        package.refuse(format!("{} cannot be judged: {}", run.solution, run.cause));
    } else if !run.ok {
        package.note(format!("{} is not as expected, and is filed by what it gets", run.solution));
    }
    let verdict_in = |data: &Folder, test: usize| match run.tests[test].verdict {
        Verdict::Pc if data.takes_shares() => Verdict::Ac,
        Verdict::Pc => Verdict::Wa,
        verdict => verdict,
    };
    if is_scored_by_legacy {
        let is_accepted = |data: &Folder| {
            let passes = |&test: &usize| verdict_in(data, test) == Verdict::Ac;
            if data.rule == Rule::Sum { data.tests.iter().any(passes) } else { data.tests.iter().all(passes) }
        };
        if layout.secret().any(is_accepted) {
            let passes_all = run.tests.iter().all(|test| test.verdict == Verdict::Ac);
            return if run.score == run.max_score {
                passes_all.then_some(ACCEPTED)
            } else {
                Some("partially_accepted")
            };
        }
    }

    // With points, the legacy format does not count the samples.
    let counted: Vec<_> =
        if is_scored_by_legacy { layout.secret().collect() } else { layout.0.iter().collect() };
    let verdicts = counted.into_iter().flat_map(|data| data.tests.iter().map(|&test| verdict_in(data, test)));
    let class =
        |verdict| FAILURES.into_iter().find(|(_, class)| class.has(verdict)).map(|(folder, _)| folder);
    let folders: Vec<_> = verdicts.filter_map(class).collect();
    Some(match folders.first() {
        None => ACCEPTED,
        Some(first) if package.spec == Spec::Modern && folders.iter().any(|other| other != first) => {
            "rejected"
        }
        Some(first) => first,
    })
}

/// Returns its path below `submissions/`.
fn add_files(
    submission: &Submission,
    folder: &str,
    taken: &mut HashSet<String>,
    package: &mut Package,
) -> Result<String> {
    let source = &submission.solution.source;
    let Ok(runnable) = &submission.build else { return Ok(String::new()) };
    let own = OwnFiles::of(source, &runnable.program)?;
    let (stem, name) = (plain_name(files::stem(&source.path)), files::name(&source.path));

    let mut path = format!("{folder}/{name}");
    if own.all.len() == 1 && own.main == name && plain_name(name) == name && taken.insert(path.clone()) {
        package.copy(format!("submissions/{path}"), &source.path)?;
        return Ok(path);
    }
    let extension = files::extension(&source.path);
    let mut names = [stem.clone(), format!("{stem}-{}", plain_name(extension))]
        .into_iter()
        .chain((2..).map(|number| format!("{stem}-{number}")));
    path = names
        .by_ref()
        .map(|name| format!("{folder}/{name}"))
        .find(|path| taken.insert(path.clone()))
        .unwrap_or(path);
    portable::copy_files(&own, &format!("submissions/{path}"), package)?;
    Ok(path)
}

fn add_included_files(problem: &Problem, package: &mut Package) -> Result<()> {
    if let Some(folder) = &problem.provided.overlays {
        package.copy_tree("include", folder)?;
    }
    if !problem.provided.flags.is_empty() {
        package.note("the format has no compiler flags, so solutions are built without -DEVAL");
    }
    let Some(graders) = &problem.provided.graders else { return Ok(()) };
    package.note(
        "graders are in include/, which Kattis and problemtools use, and DOMjudge and BAPCtools do not",
    );
    for (extension, language, main_names) in GRADER_PLACES {
        let of_language = |path: &&PathBuf| files::extension(path) == extension;
        let main = graders.mains.iter().find(of_language);
        let is_c = ["c", "cpp"].contains(&extension) && (main.is_some() || graders.mains.is_empty());
        let is_header = |path: &&PathBuf| is_c && ["h", "hpp"].contains(&files::extension(path));
        for path in graders.others.iter().filter(|path| of_language(path) || is_header(path)) {
            package.copy(format!("include/{language}/{}", files::name(path)), path)?;
        }
        let Some(main) = main else { continue };
        let name = main_names.map_or(files::name(main), |[legacy, modern]| package.spec.pick(legacy, modern));
        package.copy(format!("include/{language}/{name}"), main)?;
        if language == "java" {
            let call = format!("{}.main(args);", files::stem(main));
            let text = format!(
                "public class Main {{\n    public static void main(String[] args) throws Throwable {{\n        {call}\n    }}\n}}\n"
            );
            package.add("include/java/Main.java", text);
        }
    }
    let is_placed = |path: &&PathBuf| GRADER_PLACES.iter().any(|place| place.0 == files::extension(path));
    for path in graders.mains.iter().filter(|path| !is_placed(path)) {
        package.note(format!(
            "{} is left out, since it is not known how the format would call it",
            files::shown(path)
        ));
    }
    Ok(())
}
