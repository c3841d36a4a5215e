//! Joining a grading with the earlier one in its folder. A mark stays until a program is judged in its place.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::names::listed;
use super::pairing::{Pair, pairs, recognise};
use super::students::{page_name, untaken};
use super::{edits, marks};
use crate::model::class::{Assignment, Class, Student, Work};
use crate::model::results::{ProblemInfo, Report, Run, RunId};
use crate::shards::fingerprint;

/// What becomes of the earlier marks for which this grading has no program.
#[derive(Clone, Copy, PartialEq)]
pub enum Others {
    Keep,
    Drop,
}

/// A mark that is not what the last grading gave. None stands for no mark, or no row.
#[derive(Serialize)]
pub struct Change {
    pub student: String,
    pub problem: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
}

#[derive(Serialize)]
pub struct Cell {
    pub student: String,
    pub problem: String,
}

/// How the marks compare with those of the folder's earlier grading.
#[derive(Default, Serialize)]
pub struct Outcome {
    /// The marks that have changed. It is none if the folder has no earlier grading.
    pub changes: Option<Vec<Change>>,
    /// The marks that an earlier grading gave, to programs that this one has not judged.
    pub kept: Vec<Cell>,
}

/// The two gradings, laid side by side.
struct Join<'a> {
    old: &'a Class,
    new: &'a Class,
    others: Others,
    problems: Vec<Pair>,
    students: Vec<Pair>,
}

impl<'a> Join<'a> {
    fn new(old: &'a Class, new: &'a Class, others: Others) -> Self {
        let place = |problem: &Assignment| old.problems.iter().position(|known| known.id == problem.id);
        let old_problems: Vec<_> = new.problems.iter().map(place).collect();
        let names: HashSet<_> = new.students.iter().map(|student| &student.name).collect();
        // A roster's row that had no hand-in gives way to the student who now has its name.
        let stays = |index: usize| {
            let student = &old.students[index];
            others == Others::Keep && (student.has_handed_in() || !names.contains(&student.name))
        };
        let problems = pairs(&old_problems, old.problems.len(), |_| others == Others::Keep);
        let students = pairs(&recognise(old, new, &old_problems), old.students.len(), stays);
        Self { old, new, others, problems, students }
    }

    /// Returns the student as the earlier grading has them, and as the new one does.
    fn both(&self, pair: Pair) -> (Option<&'a Student>, Option<&'a Student>) {
        (pair.old.map(|index| &self.old.students[index]), pair.new.map(|index| &self.new.students[index]))
    }

    fn old_work(&self, student: Pair, problem: Pair) -> Option<&'a Work> {
        Some(&self.old.students[student.old?].work[problem.old?])
    }

    fn new_work(&self, student: Pair, problem: Pair) -> Option<&'a Work> {
        Some(&self.new.students[student.new?].work[problem.new?])
    }

    /// Returns the earlier work, unless this grading replaces or drops it.
    fn kept(&self, student: Pair, problem: Pair) -> Option<&'a Work> {
        let old = self.old_work(student, problem).filter(|_| self.others == Others::Keep)?;
        let is_replaced =
            self.new_work(student, problem).is_some_and(|new| new.is_attempted() || !old.is_attempted());
        (!is_replaced).then_some(old)
    }

    /// Marks from before and after a problem was changed must not stand in one column.
    fn refuse_stale_marks(&self, old_infos: &[ProblemInfo], new_infos: &[ProblemInfo]) -> Result<()> {
        for &problem in &self.problems {
            let Pair { old: Some(old), new: Some(new) } = problem else { continue };
            let (old, new) = (&self.old.problems[old], &self.new.problems[new]);
            let figures = |infos: &[ProblemInfo]| {
                let info = infos.iter().find(|info| info.id == new.id)?;
                Some((info.tests, info.time_limit_ms, info.memory_limit_kib))
            };
            let fingerprints = old.fingerprint.as_ref().zip(new.fingerprint.as_ref());
            let has_same_figures = old.worth == new.worth && figures(old_infos) == figures(new_infos);
            let change = match fingerprints.filter(|(old, new)| old != new) {
                None if has_same_figures => continue,
                Some((old, new)) if has_same_figures && !fingerprint::is_of_one_version(old, new) => {
                    "this is another version of judge, and cannot tell whether it has"
                }
                _ => "its tests, limits or settings have",
            };
            let has_stale = |student: &&Pair| {
                self.kept(**student, problem)
                    .is_some_and(|work| work.is_attempted() && work.judged().is_some())
            };
            let stale = self.students.iter().filter(has_stale).filter_map(|student| student.old);
            let names: Vec<_> = stale.map(|index| &self.old.students[index].name).collect();
            if !names.is_empty() {
                bail!(
                    "{}: {change} changed since the marks of {} in this folder were given; \
                     name their hand-ins too, as in `judge grade in/* late/*`, or drop their marks with --drop-others",
                    new.id,
                    listed(&names)
                );
            }
        }
        Ok(())
    }

    /// Without the roster, a late hand-in could get a second row beside its student's.
    fn refuse_strangers(&self) -> Result<()> {
        let is_unmatched = self.others == Others::Keep && self.old.has_roster && !self.new.has_roster;
        let strangers = self.students.iter().filter(|pair| is_unmatched && pair.old.is_none());
        let names: Vec<_> = strangers.filter_map(|pair| Some(&self.new.students[pair.new?].name)).collect();
        if !names.is_empty() {
            bail!(
                "this folder was graded with a roster, and has no row called {}; give --roster again",
                listed(&names)
            );
        }
        Ok(())
    }

    /// Makes the students of the joined class. Those who are in the folder already keep their names and pages.
    fn named_students(&self) -> Vec<Student> {
        let new_names: HashSet<_> = self.new.students.iter().map(|student| &student.name).collect();
        let mut order: Vec<_> = (0..self.students.len()).collect();
        // Names go first to those who are only in the folder, then to those in both gradings, and last to the new.
        order.sort_by_key(|&place| (self.students[place].new.is_some(), self.students[place].old.is_none()));

        let mut all = vec![Student::default(); order.len()];
        let mut names = HashSet::new();
        // A dropped student's page may have the teacher's comments, which must not pass to a namesake.
        let mut pages: HashSet<_> = self
            .old
            .students
            .iter()
            .map(|student| student.feedback.trim_end_matches(".html").to_lowercase())
            .collect();
        for place in order {
            let (old, new) = self.both(self.students[place]);
            let receipt = new.and_then(|new| new.hand_in.as_ref());
            // The name in a download says less than one that a roster has given before.
            let is_bare = |new: &&Student| receipt.is_some_and(|receipt| receipt.name == new.name);
            let earlier =
                old.filter(|old| new.is_none_or(|new| is_bare(&new) && !new_names.contains(&old.name)));
            let mut name = earlier.or(new).map(|student| student.name.clone()).unwrap_or_default();
            if let Some(id) = receipt
                .and_then(|receipt| receipt.id.as_ref())
                .filter(|_| names.contains(&name.to_lowercase()))
            {
                name = format!("{name} ({id})");
            }
            let name = untaken(&name, &mut names);
            let page = match old {
                Some(old) if old.name == name => old.feedback.clone(),
                _ => page_name(&name, &mut pages),
            };
            all[place] = self.student(self.students[place], name, page);
        }
        all
    }

    /// Makes a student with the notes on their hand-ins and the teacher's edits, but with no work yet.
    fn student(&self, pair: Pair, name: String, feedback: String) -> Student {
        let (old, new) = self.both(pair);
        let keeps_program =
            self.problems.iter().any(|&problem| self.kept(pair, problem).is_some_and(Work::is_attempted));
        let sources = match (old, new) {
            (Some(old), Some(new))
                if self.others == Others::Keep && old.has_handed_in() && !new.has_handed_in() =>
            {
                vec![old]
            }
            // If fewer problems are graded now, the new notes would call the programs for the others unmatched.
            (Some(old), Some(new)) if keeps_program && old.hand_in == new.hand_in => vec![old],
            (Some(old), Some(new)) if keeps_program => vec![new, old],
            _ => Vec::from_iter(new.or(old)),
        };
        let mut student = Student { name, feedback, ..Student::default() };
        student.hand_in = sources.iter().find_map(|source| source.hand_in.clone());
        student.enrolled = new.into_iter().chain(old).find_map(|source| source.enrolled.clone());
        student.edits = old.or(new).map(|source| source.edits.clone()).unwrap_or_default();
        for note in sources.iter().flat_map(|source| &source.notes) {
            if !student.notes.contains(note) {
                student.notes.push(note.clone());
            }
        }
        student
    }
}

/// Refuses now what `over` would refuse after the class has been judged.
pub fn check(earlier: &Report, class: &Class, infos: &[ProblemInfo], others: Others) -> Result<()> {
    let Some(old) = &earlier.class else { return Ok(()) };
    let join = Join::new(old, class, others);
    join.refuse_strangers()?;
    join.refuse_stale_marks(&earlier.problems, infos)
}

/// Takes a report's class, less the notes on its marks, and its runs out of it.
fn take_apart(report: &mut Report) -> Result<(Class, HashMap<RunId, Run>)> {
    let mut class = report.class.take().context("these are not the results of `judge grade`")?;
    let index = marks::index(&report.runs);
    for student in &mut class.students {
        marks::reopen(student, &class.problems, &index);
    }
    Ok((class, report.runs.drain(..).map(|run| (run.id(), run)).collect()))
}

/// Adds to `report` all that stays of `earlier`.
pub fn over(mut earlier: Report, report: &mut Report, others: Others) -> Result<Outcome> {
    let (old, mut old_runs) = take_apart(&mut earlier)?;
    let (new, mut new_runs) = take_apart(report)?;
    let join = Join::new(&old, &new, others);
    join.refuse_strangers()?;
    join.refuse_stale_marks(&earlier.problems, &report.problems)?;

    let mut students = join.named_students();
    let (mut changes, mut kept_cells) = (Vec::new(), Vec::new());
    let latest = |pair: &Pair| {
        pair.new.map(|index| &new.problems[index]).or(pair.old.map(|index| &old.problems[index]))
    };
    let problems: Vec<_> = join.problems.iter().filter_map(latest).cloned().collect();
    for (student, &pair) in students.iter_mut().zip(&join.students) {
        let (as_before, as_now) = join.both(pair);
        for (&problem, Assignment { id, .. }) in join.problems.iter().zip(&problems) {
            let (before, kept) = (join.old_work(pair, problem), join.kept(pair, problem));
            let (owner, runs) =
                if kept.is_some() { (as_before, &mut old_runs) } else { (as_now, &mut new_runs) };
            let mut work = kept.or(join.new_work(pair, problem)).cloned().unwrap_or_default();
            if let Some(owner) = owner {
                report.runs.extend(relabel(&mut work, id, owner, student, runs));
            }
            // A student who has handed in nothing gets 0 in the earlier problems too.
            let is_blank = !work.is_attempted() && work.mark.is_none() && work.entered.is_none();
            if is_blank && !student.has_handed_in() && problem.new.is_none() {
                work.mark = Some(0.0);
            }
            if let Some(before) = before {
                (work.mark, work.entered) = (work.judged(), None);
                if let Some(entered) = &before.entered {
                    log::debug!("The mark of {} for {id} stays as the teacher entered it.", student.name);
                    work.enter(&entered.text);
                }
            }

            let (name, old, new) = (student.name.clone(), before.and_then(Work::judged), work.judged());
            if kept.is_some_and(Work::is_attempted) {
                log::debug!(
                    "{name} keeps the mark for {id}, since this grading has no program in its place."
                );
                kept_cells.push(Cell { student: name, problem: id.clone() });
            } else if problem.old.is_some() && old != new {
                let reason = if work.is_attempted() { "was judged anew" } else { "is not in this grading" };
                log::debug!("The mark of {name} for {id} has changed, since the program {reason}.");
                changes.push(Change { student: name, problem: id.clone(), old, new });
            }
            student.work.push(work);
        }
    }
    changes.extend(dropped(&join));
    if new.graded_at < old.graded_at && !changes.is_empty() {
        bail!(
            "these results are older than the marks in this folder, and would undo some; grade again, or name another folder"
        );
    }

    let place = |id: &str| problems.iter().position(|problem: &Assignment| problem.id == id);
    report.runs.sort_by_cached_key(|run| place(&run.problem));
    earlier
        .problems
        .retain(|info| place(&info.id).is_some() && new.problems.iter().all(|it| it.id != info.id));
    report.problems.append(&mut earlier.problems);
    report.problems.sort_by_cached_key(|info| place(&info.id));

    let mut class = Class { problems, students, own_columns: old.own_columns.clone(), ..new.clone() };
    class.graded_at = new.graded_at.max(old.graded_at);
    class.has_roster |= old.has_roster && others == Others::Keep;
    let runs = marks::index(&report.runs);
    for student in &mut class.students {
        marks::sum_up(student, &class.problems, &runs);
    }
    adopt_rows(&mut class, &old, &runs);
    // A row may have found its student only now, and a problem may be worth less than before.
    edits::check(&class).context(edits::GRADEBOOK)?;
    report.class = Some(class);
    Ok(Outcome { changes: Some(changes), kept: kept_cells })
}

/// Gives the work and its runs the name that its student now has, and returns those runs.
fn relabel(
    work: &mut Work,
    problem: &str,
    owner: &Student,
    student: &Student,
    runs: &mut HashMap<RunId, Run>,
) -> Vec<Run> {
    let mut own = Vec::new();
    for label in &mut work.candidates {
        let run = runs.remove(&RunId::new(problem, label));
        *label = student.label(owner.path_in(label));
        own.extend(run.map(|run| Run { solution: label.clone(), short_name: label.clone(), ..run }));
    }
    work.solution = work.solution.as_deref().map(|label| student.label(owner.path_in(label)));
    own
}

/// Lists the marks that are lost with the students who are dropped, in the problems that stay.
fn dropped(join: &Join) -> Vec<Change> {
    let staying: HashSet<_> = join.students.iter().filter_map(|student| student.old).collect();
    let gone = join.old.students.iter().enumerate().filter(|(index, _)| !staying.contains(index));
    let mut changes = Vec::new();
    for (_, student) in gone.filter(|(_, student)| student.has_handed_in()) {
        for place in join.problems.iter().filter_map(|problem| problem.old) {
            let (problem, old) = (join.old.problems[place].id.clone(), student.work[place].judged());
            changes.extend(old.map(|_| Change { student: student.name.clone(), problem, old, new: None }));
        }
    }
    changes
}

/// Enters a row that the teacher added for a student who has only now been graded. Its empty cells are ignored.
fn adopt_rows(class: &mut Class, old: &Class, runs: &marks::RunIndex) {
    let known: HashSet<_> = old.students.iter().map(|student| &student.name).collect();
    let (repeats, mut rows): (Vec<_>, Vec<_>) =
        old.own_rows.iter().cloned().partition(|row| known.contains(&row.name));
    for row in &mut rows {
        row.marks.retain(|_, cell| !cell.trim().is_empty());
    }
    edits::enter_rows(class, rows, runs);
    class.own_rows.extend(repeats);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_stay_unless_a_fingerprint_casts_doubt_on_them() {
        let refusal = |stored: Option<&str>| {
            let text = include_str!("../../tests/fixtures/release-2f82587/marks/report.json");
            let mut earlier: Report = serde_json::from_str(text).unwrap();
            let old = earlier.class.as_mut().unwrap();
            let mut new = Class { students: Vec::new(), ..old.clone() };
            old.problems[0].fingerprint = stored.map(String::from);
            new.problems[0].fingerprint = Some("11111111aa".into());
            check(&earlier, &new, &earlier.problems, Others::Keep).err().map(|error| error.to_string())
        };
        assert_eq!([refusal(None), refusal(Some("11111111aa"))], [None, None]);
        assert!(refusal(Some("11111111bb")).unwrap().contains("settings have changed"));
        assert!(refusal(Some("22222222bb")).unwrap().contains("another version"));
    }
}
