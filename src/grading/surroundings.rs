//! Doubting a failure that may come from the way in which the course builds and runs programs, and not from the
//! program.

use std::collections::HashMap;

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

pub fn doubt<'a>(class: &mut Class, runs: impl Iterator<Item = &'a Run>) {
    let mut by_language = HashMap::<_, Vec<_>>::new();
    for run in runs {
        by_language.entry((&run.problem, &run.language)).or_default().push(run);
    }
    let mut doubts = HashMap::new();
    for ((problem, language), runs) in by_language {
        let all_fail =
            runs.len() >= LEAST_FAILING_BUILDS && runs.iter().all(|run| run.verdict == Verdict::Ce);
        for run in runs.into_iter().filter(|run| matches!(run.verdict, Verdict::Ce | Verdict::Re)) {
            let message = run.cause.to_string();
            let sign = SIGNS.iter().find(|(signs, _)| signs.iter().any(|sign| message.contains(sign)));
            let of_all = all_fail.then(|| format!("nobody's program in {language} compiles"));
            doubts.extend(
                of_all.or(sign.map(|(_, doubt)| doubt.to_string())).map(|it| ((problem, &run.solution), it)),
            );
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
