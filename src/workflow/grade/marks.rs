//! From the runs of a class to its marks, and what they say of the tests.

use std::collections::HashMap;

use serde::Serialize;

use crate::model::class::{Class, Note, Student, Work};
use crate::model::results::Run;
use crate::model::verdict::Verdict;
use crate::units::show_score;

/// A few tests are suspect if at least so many students fail only them, and that is this share of all who
/// pass the rest.
const LEAST_STUDENTS: usize = 3;
const LEAST_SHARE: f64 = 0.8;
const MOST_SUSPECT_TESTS: usize = 3;

/// By problem and solution.
pub type RunIndex<'a> = HashMap<(&'a str, &'a str), &'a Run>;

pub fn index(runs: &[Run]) -> RunIndex<'_> {
    runs.iter().map(|run| ((run.problem.as_str(), run.solution.as_str()), run)).collect()
}

pub fn rounded(mark: f64) -> f64 {
    (mark * 100.0).round() / 100.0 + 0.0
}

/// None if it was not judged, which is no fault of the student's.
fn mark_of(run: &Run) -> Option<f64> {
    let is_judged = run.verdict.is_checked() && !run.has_judge_error();
    is_judged.then(|| rounded(run.score.unwrap_or(if run.verdict == Verdict::Ac { 1.0 } else { 0.0 })))
}

pub fn give(class: &mut Class, runs: &[Run]) {
    if std::mem::replace(&mut class.is_marked, true) {
        return;
    }
    let runs = index(runs);
    for student in &mut class.students {
        let mut all_work = std::mem::take(&mut student.work);
        for (work, problem) in all_work.iter_mut().zip(&class.problems) {
            let note = mark(work, student, &problem.id, &runs, class.takes_best);
            student.notes.extend(note);
        }
        student.total = rounded(all_work.iter().filter_map(|work| work.mark).sum());
        student.work = all_work;
    }
}

fn mark(
    work: &mut Work,
    student: &Student,
    problem: &str,
    runs: &RunIndex,
    takes_best: bool,
) -> Option<Note> {
    let mut marked = Vec::new();
    for label in &work.candidates {
        let run = runs.get(&(problem, label.as_str()));
        let Some((run, mark)) = run.and_then(|run| Some((run, mark_of(run)?))) else {
            work.verdict = Some(Verdict::Je);
            return Some(Note::urgent(format!(
                "{problem} has no mark: {} could not be judged",
                student.path_in(label)
            )));
        };
        marked.push((mark, run));
    }
    marked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let Some(&(best, run)) = marked.first() else {
        work.mark = Some(0.0);
        return None;
    };

    let is_open = marked.iter().any(|(mark, _)| *mark != best);
    if takes_best || !is_open {
        (work.solution, work.verdict, work.mark) =
            (Some(run.solution.clone()), Some(run.verdict), Some(best));
    }
    let earnings = marked
        .iter()
        .map(|(mark, run)| format!("{} earns {}", student.path_in(&run.solution), show_score(*mark)));
    let earnings = earnings.collect::<Vec<_>>().join(", ");
    match marked.len() {
        1 => None,
        _ if work.mark.is_none() => Some(Note::urgent(format!(
            "{problem} has no mark, since it is not clear which counts: {earnings}"
        ))),
        _ => Some(Note::plain(format!("for {problem} the best counts: {earnings}"))),
    }
}

/// Tests that nearly everyone fails who passes the rest.
#[derive(Serialize)]
pub struct Suspect {
    pub problem: String,
    pub tests: Vec<String>,
    pub failed: usize,
    pub pass_the_rest: usize,
}

pub fn suspects(class: &Class, runs: &[Run]) -> Vec<Suspect> {
    let runs = index(runs);
    let mut suspects = Vec::new();
    for (place, problem) in class.problems.iter().enumerate() {
        let mut by_failures = HashMap::<Vec<&str>, usize>::new();
        let counted =
            class.students.iter().filter_map(|student| student.work.get(place)?.solution.as_deref());
        for run in counted.filter_map(|label| runs.get(&(problem.id.as_str(), label))) {
            let failures = run.tests.iter().filter(|test| test.verdict.is_failure());
            let failures: Vec<_> = failures.map(|test| test.name.as_str()).collect();
            if failures.len() <= MOST_SUSPECT_TESTS.min(run.count(Verdict::Ac)) && run.verdict != Verdict::Ce
            {
                *by_failures.entry(failures).or_default() += 1;
            }
        }

        let mut found = Vec::new();
        for (tests, &failed) in
            by_failures.iter().filter(|(tests, count)| !tests.is_empty() && **count >= LEAST_STUDENTS)
        {
            let passing_the_rest =
                by_failures.iter().filter(|(others, _)| others.iter().all(|test| tests.contains(test)));
            let pass_the_rest = passing_the_rest.map(|(_, count)| count).sum();
            if failed as f64 >= pass_the_rest as f64 * LEAST_SHARE {
                let tests = tests.iter().map(|name| name.to_string()).collect();
                found.push(Suspect { problem: problem.id.clone(), tests, failed, pass_the_rest });
            }
        }
        found.sort_by(|a, b| a.tests.cmp(&b.tests));
        suspects.append(&mut found);
    }
    suspects
}

/// A mark that is not what the last grading gave. None stands for no mark, or no row or column.
#[derive(Serialize)]
pub struct Change {
    pub student: String,
    pub problem: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
}

pub fn changes(earlier: &Class, class: &Class) -> Vec<Change> {
    let [old, new] = [earlier, class].map(|class| {
        let mut marks = Vec::new();
        for student in &class.students {
            for (work, problem) in student.work.iter().zip(&class.problems) {
                marks.push(((&student.name, &problem.id), work.mark));
            }
        }
        marks
    });
    let mut unseen: HashMap<_, _> = old.iter().copied().collect();
    let mut pairs: Vec<_> =
        new.into_iter().map(|(cell, mark)| (cell, unseen.remove(&cell).flatten(), mark)).collect();
    pairs.extend(
        old.into_iter().filter(|(cell, _)| unseen.contains_key(cell)).map(|(cell, mark)| (cell, mark, None)),
    );

    let mut changes = Vec::new();
    for ((student, problem), old, new) in pairs.into_iter().filter(|(_, old, new)| old != new) {
        changes.push(Change { student: student.clone(), problem: problem.clone(), old, new });
    }
    changes
}
