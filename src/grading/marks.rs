//! From the runs of a class to its marks, and what they say of the tests.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde::Serialize;

use super::names::{ProblemNames, listed};
use super::surroundings;
use crate::engine::judging;
use crate::model::class::{Assignment, Class, Note, Student, Work, number_in};
use crate::model::results::{ProblemError, Report, Run};
use crate::model::verdict::Verdict;
use crate::units::show_score;

/// A few tests are suspect if at least `LEAST_STUDENTS` fail only those, and they are at least `LEAST_SHARE` of all
/// who pass the other tests.
const LEAST_STUDENTS: usize = 3;
const LEAST_SHARE: f64 = 0.8;
const MOST_SUSPECT_TESTS: usize = 3;

/// A report's runs, by their problem and solution.
pub type RunIndex<'a> = HashMap<(&'a str, &'a str), &'a Run>;

pub fn index(runs: &[Run]) -> RunIndex<'_> {
    runs.iter().map(|run| ((run.problem.as_str(), run.solution.as_str()), run)).collect()
}

pub fn rounded(mark: f64) -> f64 {
    (mark * 100.0).round() / 100.0 + 0.0
}

/// Returns the run's mark. It has none if it was not judged, which is no fault of the student's.
fn mark_of(run: &Run) -> Option<f64> {
    let is_judged = run.verdict.is_checked()
        && !run.has_judge_error()
        && run.count(Verdict::Ran) == 0
        && run.groups.iter().all(|group| group.verdict != Verdict::Je);
    is_judged.then(|| rounded(run.score.unwrap_or(if run.verdict == Verdict::Ac { 1.0 } else { 0.0 })))
}

pub fn give(class: &mut Class, runs: &[Run]) {
    if std::mem::replace(&mut class.is_marked, true) {
        return;
    }
    let runs = index(runs);
    surroundings::doubt(class, runs.values().copied());
    let names = ProblemNames::new(class.problems.iter().map(|problem| problem.id.as_str()));
    for student in &mut class.students {
        for (work, problem) in student.work.iter_mut().zip(&class.problems) {
            mark(work, &problem.id, &runs, class.takes_best);
        }
        doubt_misplaced(student, &names);
        sum_up(student, &class.problems, &runs);
    }
}

/// A program that only a helper's name ties to a problem, and that fails there, may be the answer to another problem
/// which has no program.
fn doubt_misplaced(student: &mut Student, names: &ProblemNames) {
    let failed = student.work.iter().filter(|work| work.verdict != Some(Verdict::Ac));
    let mut paths = failed.flat_map(|work| &work.guesses).map(|label| student.path_in(label));
    let Some(path) = paths.find(|path| names.in_path_of(path, &student.name).is_empty()) else { return };
    let doubt = format!("{path} may be meant for it");
    for work in student.work.iter_mut().filter(|work| !work.is_attempted() && work.doubts.is_empty()) {
        work.doubts.push(doubt.clone());
    }
}

/// Returns the mark of each candidate that may count, the best first. The error is the label of one that has no mark.
fn earnings<'a, 'w>(
    work: &'w Work,
    problem: &str,
    runs: &RunIndex<'a>,
) -> Result<Vec<(f64, &'a Run)>, &'w str> {
    let mut marked = Vec::new();
    for label in &work.candidates {
        let run = runs.get(&(problem, label.as_str()));
        marked.push(run.and_then(|&run| Some((mark_of(run)?, run))).ok_or(label.as_str())?);
    }
    // Of programs with one mark, the one that is likeliest to be the student's answer comes first.
    let is_guess = |run: &Run| work.guesses.contains(&run.solution);
    marked.sort_by_key(|(_, run)| (is_guess(run), Reverse(run.count(Verdict::Ac))));
    marked.sort_by(|a, b| b.0.total_cmp(&a.0));

    // A scratch file may pass a few tests by luck, so an unlikely guess must pass them all to win.
    if let Some(&(best, run)) = marked.first()
        && (!is_guess(run) || run.solution == work.candidates[0] || run.verdict == Verdict::Ac)
    {
        let gives_way = |other: &Run| is_guess(other) || (other.verdict == Verdict::Ce && !is_guess(run));
        marked.retain(|(mark, other)| *mark == best || !gives_way(other));
    }
    Ok(marked)
}

fn mark(work: &mut Work, problem: &str, runs: &RunIndex, takes_best: bool) {
    let marked = earnings(work, problem, runs).ok().filter(|_| work.verdict != Some(Verdict::Je));
    match marked.as_deref() {
        None => work.verdict = Some(Verdict::Je),
        Some([]) => work.mark = Some(0.0),
        Some([(best, run), others @ ..]) if takes_best || others.iter().all(|(mark, _)| mark == best) => {
            (work.solution, work.verdict, work.mark) =
                (Some(run.solution.clone()), Some(run.verdict), Some(*best));
        }
        Some(_) => {}
    }
}

/// Returns the sum of the student's marks, which is none while any of them is.
pub fn sum_of(student: &Student) -> Option<f64> {
    student.work.iter().map(|work| work.mark).sum::<Option<f64>>().map(rounded)
}

/// Withholds the marks that are in doubt, sets the total, and adds the notes that follow from the marks.
pub fn sum_up(student: &mut Student, problems: &[Assignment], runs: &RunIndex) {
    for (work, problem) in student.work.iter_mut().zip(problems) {
        let is_full = work.earned() == problem.worth.map(rounded);
        work.withhold(
            student.owner_doubt.is_some() || work.is_superseded || (!work.doubts.is_empty() && !is_full),
        );
    }
    student.total = student.edits.total.as_deref().and_then(number_in).or(sum_of(student));
    for note in notes_on_marks(student, problems, runs) {
        if !student.notes.contains(&note) {
            student.notes.push(note);
        }
    }
}

/// Whether a note asks the teacher to look, and the teacher has given neither the total nor every mark that is not
/// full. A note on one cell goes as soon as that cell is decided.
pub fn needs_look(student: &Student, problems: &[Assignment]) -> bool {
    let is_given = |work: &Work| work.entered.is_some() && work.mark.is_some();
    let is_final = |(work, problem): (&Work, &Assignment)| {
        is_given(work) || work.mark.is_some() && work.mark == problem.worth.map(rounded)
    };
    let is_decided = student.edits.total.is_some()
        || (student.work.iter().any(is_given) && student.work.iter().zip(problems).all(is_final));
    !is_decided && student.notes.iter().any(|note| note.needs_look)
}

/// Takes away the notes that `sum_up` has added, before the marks change.
pub fn reopen(student: &mut Student, problems: &[Assignment], runs: &RunIndex) {
    let on_marks = notes_on_marks(student, problems, runs);
    student.notes.retain(|note| !on_marks.contains(note));
}

fn notes_on_marks(student: &Student, problems: &[Assignment], runs: &RunIndex) -> Vec<Note> {
    let cells = || problems.iter().zip(&student.work).filter(|(_, work)| work.entered.is_none());
    let lacking = cells().filter(|(_, work)| !work.is_attempted() && work.mark.is_some());
    let lacking: Vec<_> = lacking.map(|(problem, _)| &problem.id).collect();

    if let Some(doubt) = student.owner_doubt.as_ref().filter(|_| cells().next().is_some()) {
        let earnings = cells()
            .filter(|(_, work)| !work.candidates.is_empty())
            .filter_map(|(problem, work)| Some(format!("{} for {}", show_score(work.withheld?), problem.id)));
        let earnings = earnings.collect::<Vec<_>>().join(", ");
        let earns = if earnings.is_empty() { earnings } else { format!("; the hand-in earns {earnings}") };
        return vec![Note::urgent(format!("no mark is entered: {doubt}{earns}")).private()];
    }

    let mut notes = Vec::new();
    if student.has_handed_in() && !lacking.is_empty() {
        notes.push(Note::plain(format!("no program for {}", listed(&lacking))));
    }
    // One file may leave many problems open, which takes only one note.
    let mut open = BTreeMap::<_, Vec<_>>::new();
    for (problem, work) in cells().filter(|(_, work)| !work.is_attempted() && work.withheld.is_some()) {
        open.entry(work.doubts.join("; ")).or_default().push(&problem.id);
    }
    for (doubts, ids) in open {
        notes.push(Note::urgent(format!("no mark for {}: no program was found, but {doubts}", listed(&ids))));
    }
    notes.extend(cells().filter_map(|(problem, work)| note_on(work, student, &problem.id, runs)));
    for (problem, work) in cells() {
        let own_runs = work.candidates.iter().filter_map(|label| runs.get(&(&*problem.id, &**label)));
        notes.extend(own_runs.filter_map(|run| super::beginners::note(student, work, run)));
    }
    notes
}

fn note_on(work: &Work, student: &Student, problem: &str, runs: &RunIndex) -> Option<Note> {
    let no_mark = |cause: String| Some(Note::urgent(format!("{problem} has no mark{cause}")));
    let marked = match earnings(work, problem, runs) {
        Ok(marked) => marked,
        Err(label) => return no_mark(format!(": {} could not be judged", student.path_in(label))),
    };
    let each = marked
        .iter()
        .map(|(mark, run)| format!("{} earns {}", student.path_in(&run.solution), show_score(*mark)));
    let each = each.take(if work.withheld.is_some() { 1 } else { usize::MAX }).collect::<Vec<_>>().join(", ");
    match (work.mark, marked.len()) {
        _ if work.verdict == Some(Verdict::Je) => no_mark(": a file of the hand-in could not be read".into()),
        (None, 0) if work.withheld.is_some() => None,
        (None, 0) => no_mark(": this hand-in has not been graded for it".into()),
        (None, _) if work.withheld.is_some() => no_mark(format!(": {each}, but {}", work.doubts.join("; "))),
        (None, _) => no_mark(format!(", since it is not clear which counts: {each}")),
        (Some(_), 0) => None,
        (Some(_), 1) => {
            let counted = &marked[0].1.solution;
            let others =
                work.candidates.iter().filter(|label| *label != counted).map(|label| student.path_in(label));
            let (others, counted) = (listed(&Vec::from_iter(others)), student.path_in(counted));
            (!others.is_empty())
                .then(|| Note::plain(format!("for {problem}, {counted} counts and not {others}")))
        }
        (Some(_), _) => Some(Note::plain(format!("for {problem} the best counts: {each}"))),
    }
}

/// Adds an error for each mark that the judge could not give, and for a class with no program at all.
pub fn report_unjudged(report: &mut Report) {
    let Some(class) = &report.class else { return };
    let runs = index(&report.runs);
    let mut errors = Vec::new();
    for student in &class.students {
        for (work, problem) in student.work.iter().zip(&class.problems) {
            if work.verdict == Some(Verdict::Je) && work.entered.is_none() {
                let own_runs = work.candidates.iter().filter_map(|label| runs.get(&(&*problem.id, &**label)));
                let known = own_runs.copied().find_map(judging::unjudged);
                errors.push(known.unwrap_or_else(|| unjudged(student, work, &problem.id, &runs)));
            }
        }
    }
    if !class.students.iter().flat_map(|student| &student.work).any(Work::is_attempted) {
        let message =
            "nothing was judged: no hand-in has a program for any problem; the notes on each student say why";
        errors.push(ProblemError::new("", message));
    }

    let known: HashSet<_> = report.errors.iter().cloned().collect();
    report.errors.extend(errors.into_iter().filter(|error| !known.contains(error)));
    report.ok = report.errors.is_empty();
}

fn unjudged(student: &Student, work: &Work, problem: &str, runs: &RunIndex) -> ProblemError {
    let run = earnings(work, problem, runs).err().and_then(|label| runs.get(&(problem, label)));
    let cause = match run {
        Some(run) if run.count(Verdict::Ran) > 0 => {
            "a test has no expected output; add it, and grade again".into()
        }
        Some(run) => format!("{} was not judged: {}", run.solution, run.cause),
        None => "the hand-in could not be read, or was not run; grade it again".into(),
    };
    ProblemError::new(problem, format!("{} has no mark: {cause}", student.name))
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
        let mut by_failures = BTreeMap::<Vec<&str>, usize>::new();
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

        for (tests, &failed) in
            by_failures.iter().filter(|(tests, count)| !tests.is_empty() && **count >= LEAST_STUDENTS)
        {
            let passing_the_rest =
                by_failures.iter().filter(|(others, _)| others.iter().all(|test| tests.contains(test)));
            let pass_the_rest = passing_the_rest.map(|(_, count)| count).sum();
            if failed as f64 >= pass_the_rest as f64 * LEAST_SHARE {
                let tests = tests.iter().map(|name| name.to_string()).collect();
                suspects.push(Suspect { problem: problem.id.clone(), tests, failed, pass_the_rest });
            }
        }
    }
    suspects
}
