//! `submissions/` and `include/`. A solution is filed by its expectation, or by what it gets where that leaves a choice.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::arrange::{self, Arranged};
use super::audience::{Spec, System};
use super::package::{Package, plain_name, quoted};
use super::subtasks::{Folder, Layout};
use crate::build::{BuildError, Program};
use crate::config::language::is_header;
use crate::config::problem_file::GroupScoring;
use crate::engine::{Prepared, Submission};
use crate::files;
use crate::model::expectation::Expectation;
use crate::model::results::Run;
use crate::model::verdict::{Verdict, Verdicts};
use crate::model::{Form, Problem, Source};
use crate::text::numbered;

const ACCEPTED: &str = "accepted";
const FAILURES: [(&str, Verdicts); 3] = [
    ("wrong_answer", Verdicts::WA),
    ("time_limit_exceeded", Verdicts::TLE),
    ("run_time_error", Verdicts::CRASHED),
];
/// For each ending of a grader, this has the format's name for the language, and for the main file in each version.
const GRADER_PLACES: [(&str, &str, Option<[&str; 2]>); 6] = [
    ("c", "c", None),
    ("cpp", "cpp", None),
    ("cc", "cpp", None),
    ("java", "java", None),
    ("rs", "rust", Some(["main.rs", "main.rs"])),
    ("py", "python3", Some(["main.py", "__main__.py"])),
];

#[derive(Serialize)]
pub struct FiledSolution {
    pub solution: String,
    /// The path starts below `submissions/`.
    pub path: String,
    #[serde(skip)]
    pub score: Option<f64>,
    /// The solution got TLE on some test.
    #[serde(skip)]
    pub is_too_slow: bool,
}

/// `runs` are those of the problem's submissions.
pub fn add(
    prepared: &Prepared,
    runs: &[Run],
    layout: &Layout,
    package: &mut Package,
) -> Result<Vec<FiledSolution>> {
    let problem = prepared.problem();
    add_included_files(problem, package)?;
    let is_scored_by_legacy = problem.scoring.has_points() && package.is_legacy();

    let (mut filed, mut rules, mut taken, mut entries) = (Vec::new(), Vec::new(), HashSet::new(), Map::new());
    for (submission, run) in prepared.submissions().iter().zip(runs) {
        let (solution, label) = (&submission.solution, &submission.solution.label);
        let Some(program) = program_to_file(submission, package) else { continue };
        // With points, the legacy format asks only whether a solution earns any, which few expectations tell.
        let stated = stated_folder(problem, &solution.expectation)
            .filter(|&it| it == ACCEPTED || !is_scored_by_legacy);
        let Some(folder) = stated.or_else(|| earned_folder(run, layout, is_scored_by_legacy, package.spec()))
        else {
            package.note(format!("{label} is left out: it fails only samples, which count for nothing here"));
            continue;
        };
        let arranged = match arrange::solution(prepared.session(), &solution.source, program, package) {
            Ok(arranged) => arranged,
            Err(error) => {
                package.refuse(format!("{label}: {error:#}"));
                continue;
            }
        };
        if let Some(nested) = arranged.files.keys().find(|name| name.contains('/')) {
            let lack = format!("takes no solution with a subfolder, and {label} has {nested}");
            package.refuse_if_narrow(&lack, "put its files side by side, choose others with -s");
        }
        let path = add_files(&solution.source, &arranged, folder, &mut taken, package);

        let mut lines = Vec::new();
        if let Some(entry) = &arranged.entry {
            entries.insert(format!("submissions/{path}/"), json!({ "entry_point": entry }));
            // The format's own default is `__main__.py`.
            if entry.ends_with(".py") && arranged.files.contains_key(entry) {
                lines.push(format!("  entrypoint: {entry}\n"));
            }
        }
        lines.extend(run.score.filter(|_| stated.is_none()).map(|score| format!("  score: {score}\n")));
        let must_pass = |data: &&Folder| {
            data.tests.iter().all(|&test| permitted(&solution.expectation, test) == Verdicts::AC)
        };
        if folder != ACCEPTED {
            let passed = layout.0.iter().filter(must_pass);
            lines.extend(passed.map(|data| format!("  {}:\n    permitted: [AC]\n", quoted(&data.path))));
        }
        if !lines.is_empty() {
            rules.push(format!("{}:\n{}", quoted(&path), lines.concat()));
        }
        let is_too_slow = run.count(Verdict::Tle) > 0;
        filed.push(FiledSolution { solution: solution.label.clone(), path, score: run.score, is_too_slow });
    }
    if package.audience.has(System::Domjudge) && !entries.is_empty() {
        package.add("submissions.json", format!("{:#}\n", Value::from(entries)));
    }
    if !package.is_legacy() && !rules.is_empty() {
        package.add("submissions/submissions.yaml", rules.concat());
    }
    if let Some(system) = package.audience.narrow_system()
        && filed.iter().any(|filed| filed.path.ends_with(".rs"))
    {
        package
            .note(format!("{} builds Rust with an old edition, unless it is set otherwise", system.name()));
    }
    if !filed.iter().any(|filed| filed.path.starts_with(ACCEPTED)) {
        package.note("it has no accepted solution, which the format's tools ask for");
    }
    Ok(filed)
}

/// Returns the solution's program, unless the solution is refused or left out.
fn program_to_file<'a>(submission: &'a Submission, package: &mut Package) -> Option<&'a Program> {
    let solution = &submission.solution;
    let label = &solution.label;
    match &submission.build {
        Ok(_) if matches!(solution.source.form, Form::Cargo { .. }) => {
            package.refuse(format!("{label} is part of a Cargo package; `judge bundle` makes one file of it, or -s chooses others"));
        }
        Ok(runnable) => return Some(&runnable.program),
        Err(BuildError::Unavailable { .. }) => {
            package.note(format!("{label} is left out, since it was not judged"));
        }
        Err(BuildError::Rejected(_)) => {
            package.refuse(format!(
                "{label} does not compile, and the format has no folder for that; -s chooses others"
            ));
        }
        Err(error) => package.refuse(format!("{label}: {}", error.message())),
    }
    None
}

fn permitted(expectation: &Expectation, test: usize) -> Verdicts {
    let verdicts: Vec<_> =
        Verdict::EXPECTABLE.into_iter().filter(|&verdict| expectation.permits(test, verdict)).collect();
    Verdicts::of(&verdicts)
}

/// Returns the folder that an expectation names, unless it leaves a choice.
fn stated_folder(problem: &Problem, expectation: &Expectation) -> Option<&'static str> {
    if expectation.is_accepted() {
        return Some(ACCEPTED);
    }
    let all = (0..problem.tests.len()).fold(Verdicts::AC, |all, test| all.or(permitted(expectation, test)));
    let must_fail = expectation.rules.iter().any(|rule| !rule.required.is_empty());
    let found = FAILURES.into_iter().find(|(_, class)| all.or(*class) == class.or(Verdicts::AC));
    found.filter(|_| must_fail).map(|(folder, _)| folder)
}

/// Returns the folder that a solution's verdicts earn, unless the format has none for them.
fn earned_folder(run: &Run, layout: &Layout, is_scored_by_legacy: bool, spec: Spec) -> Option<&'static str> {
    let verdict_in = |data: &Folder, test: usize| match run.tests[test].verdict {
        Verdict::Pc if data.takes_shares() => Verdict::Ac,
        Verdict::Pc => Verdict::Wa,
        verdict => verdict,
    };
    if is_scored_by_legacy {
        let is_accepted = |data: &Folder| {
            let passes = |&test: &usize| verdict_in(data, test) == Verdict::Ac;
            if data.rule == GroupScoring::Sum {
                data.tests.iter().any(passes)
            } else {
                data.tests.iter().all(passes)
            }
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
        Some(first) if spec == Spec::Modern && folders.iter().any(|other| other != first) => "rejected",
        Some(first) => first,
    })
}

/// Adds a solution and returns its path below `submissions/`. That is a folder, unless one file has its name.
fn add_files(
    source: &Source,
    arranged: &Arranged,
    folder: &str,
    taken: &mut HashSet<String>,
    package: &mut Package,
) -> String {
    let stem = plain_name(files::stem(&source.path));
    if let Some((name, text)) = arranged.files.first_key_value().filter(|_| arranged.files.len() == 1)
        && files::stem(name.as_ref()) == stem
        && taken.insert(format!("{folder}/{name}").to_lowercase())
    {
        package.add_data(format!("submissions/{folder}/{name}"), text.clone());
        return format!("{folder}/{name}");
    }
    let extension = plain_name(files::extension(&source.path));
    let names = [stem.clone(), format!("{stem}-{extension}")].into_iter().chain(numbered(stem).skip(1));
    let mut paths = names.map(|name| format!("{folder}/{name}"));
    let path = paths.find(|path| taken.insert(path.to_lowercase())).unwrap_or_default();
    for (name, text) in &arranged.files {
        package.add_data(format!("submissions/{path}/{name}"), text.clone());
    }
    path
}

fn add_included_files(problem: &Problem, package: &mut Package) -> Result<()> {
    if let Some(folder) = &problem.provided.overlays {
        package.copy_tree("include", folder)?;
    }
    if !problem.provided.flags.is_empty() {
        package.note("the format has no compiler flags, so solutions are built without -DEVAL");
    }
    let Some(graders) = &problem.provided.graders else { return Ok(()) };
    for (extension, language, main_names) in GRADER_PLACES {
        let of_language = |path: &&PathBuf| files::extension(path) == extension;
        let main = graders.mains.iter().find(of_language);
        let is_c = ["c", "cpp"].contains(&extension) && (main.is_some() || graders.mains.is_empty());

        for path in graders.others.iter().filter(|path| of_language(path) || (is_c && is_header(path))) {
            package.copy(format!("include/{language}/{}", files::name(path)), path)?;
        }
        let Some(main) = main else { continue };
        let name =
            main_names.map_or(files::name(main), |[legacy, modern]| package.spec().pick(legacy, modern));
        package.copy(format!("include/{language}/{name}"), main)?;
        if language == "java" {
            package.add("include/java/Main.java", arrange::java_main(files::stem(main)));
        }
    }
    let is_placed = |path: &&PathBuf| GRADER_PLACES.iter().any(|place| place.0 == files::extension(path));
    for path in graders.mains.iter().filter(|path| !is_placed(path)) {
        let path = files::shown(path);
        package.note(format!("{path} is left out, since it is not known how the format would call it"));
    }
    Ok(())
}
