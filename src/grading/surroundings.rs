//! Doubting a failure that may come from the way in which the course builds and runs programs, and not from the
//! program.

use std::collections::HashMap;

use crate::config::language::LanguageKind;
use crate::engine::schedule::Job;
use crate::model::class::Class;
use crate::model::results::Run;
use crate::model::verdict::Verdict;

/// It takes this many programs, none of which compiles, to suspect the course's flags or its grader.
const LEAST_FAILING_BUILDS: usize = 3;
/// A compiler or a crash that says one of these things may not say it on the student's machine.
const SIGNS: [(&[&str], &str); 3] = [
    (
        &["No such file or directory", "file not found", "ModuleNotFoundError", "Cannot find module"],
        "it needs a file or a library that is not here",
    ),
    (
        &["scanf_s", "::main' must return", "::main\u{2019} must return"],
        "it may be written for Microsoft's compiler",
    ),
    (&["the file is not UTF-8"], "it is not saved as UTF-8"),
];
const NO_FILE: &str = ": No such file or directory";
/// gcc and clang end a warning so if a function may end without its `return`. In C++ the optimiser takes that for
/// impossible, so a program that works in the student's editor may do anything here.
const LOST_RETURN: &str = "[-Wreturn-type]";

/// Keeps the compiler's warnings that may explain a failure, for `doubt` to find in the report.
pub fn keep_warnings(run: &mut Run, job: &Job) {
    if let Some(runnable) = &job.runnable
        && runnable.program.language.kind == LanguageKind::Cpp
        && run.verdict.is_failure()
    {
        let warnings = runnable.program.warnings();
        let kept = Vec::from_iter(warnings.lines().filter(|line| line.ends_with(LOST_RETURN)));
        run.compiler_warnings = kept.join("\n");
    }
}

/// Says why a program that fails here may work on its student's machine.
fn doubt_of(run: &Run) -> Option<String> {
    let message = run.cause.to_string();
    let sign = SIGNS.iter().find(|(signs, _)| signs.iter().any(|sign| message.contains(sign)));
    // What a compiler says is safe to quote, but a crash's message may hold a hidden test.
    let missing = message.lines().find_map(|line| line.split_once(NO_FILE)?.0.split_once("fatal error: "));
    Some(match (run.verdict, sign, missing) {
        (Verdict::Ce, _, Some((_, header))) => {
            format!("it needs {header}, which is not here for {}", run.language)
        }
        (Verdict::Ce | Verdict::Re, Some((_, doubt)), _) => doubt.to_string(),
        (Verdict::Ce, ..) if run.solution.ends_with(".C") => "its capital `.C` makes it C++".into(),
        _ if run.compiler_warnings.contains(LOST_RETURN) => {
            "a function lacks its `return`, which may do harm only in an optimised build".into()
        }
        _ => return None,
    })
}

pub fn doubt<'a>(class: &mut Class, runs: impl Iterator<Item = &'a Run>) {
    let mut by_language = HashMap::<_, Vec<_>>::new();
    for run in runs {
        by_language.entry((&run.problem, &run.language)).or_default().push(run);
    }
    let mut doubts = HashMap::new();
    for ((problem, language), runs) in by_language {
        let all_fail =
            runs.len() >= LEAST_FAILING_BUILDS && runs.iter().all(|run| run.verdict == Verdict::Ce);
        for run in runs {
            let of_all = all_fail.then(|| format!("nobody's program in {language} compiles"));
            let doubt = of_all.or_else(|| doubt_of(run));
            doubts.extend(doubt.map(|doubt| ((problem, &run.solution), doubt)));
        }
    }
    for student in &mut class.students {
        for (work, problem) in student.work.iter_mut().zip(&class.problems) {
            let doubt = work.candidates.first().and_then(|likeliest| doubts.get(&(&problem.id, likeliest)));
            // A doubt that is there already names the file.
            work.doubts.extend(doubt.filter(|_| work.doubts.is_empty()).cloned());
        }
    }
}
