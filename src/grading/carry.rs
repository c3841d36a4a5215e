//! Joining a grading with the earlier one in its folder. A mark stays until a program is judged in its place.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, bail};
use serde::Serialize;

use super::names::listed;
use super::students::{file_stem, untaken};
use super::{edits, marks};
use crate::commands::run::{Entrant, entrant};
use crate::model::class::{Assignment, Class, Student, Work};
use crate::model::results::{ProblemInfo, Report, Run};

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

#[derive(Default)]
pub struct Outcome {
    pub changes: Vec<Change>,
    pub kept: Vec<Cell>,
}

/// A student or a problem, by its index in each of the gradings that has it.
#[derive(Clone, Copy)]
struct Pair {
    old: Option<usize>,
    new: Option<usize>,
}

/// The earlier ones in their order and then the new, or only the new if nothing else stays.
fn pairs(old_of_new: &[Option<usize>], old_count: usize, stays: impl Fn(usize) -> bool) -> Vec<Pair> {
    let mut pairs: Vec<_> =
        old_of_new.iter().enumerate().map(|(new, &old)| Pair { old, new: Some(new) }).collect();
    let paired: HashSet<_> = old_of_new.iter().flatten().collect();
    let others = (0..old_count).filter(|old| !paired.contains(old) && stays(*old));
    pairs.extend(others.map(|old| Pair { old: Some(old), new: None }));
    if pairs.len() > old_of_new.len() {
        pairs.sort_by_key(|pair| pair.old.unwrap_or(usize::MAX));
    }
    pairs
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
        Self {
            problems: pairs(&old_problems, old.problems.len(), |_| others == Others::Keep),
            students: pairs(&recognise(old, new, &old_problems), old.students.len(), stays),
            old,
            new,
            others,
        }
    }

    fn old_work(&self, student: Pair, problem: Pair) -> Option<&'a Work> {
        Some(&self.old.students[student.old?].work[problem.old?])
    }

    fn new_work(&self, student: Pair, problem: Pair) -> Option<&'a Work> {
        Some(&self.new.students[student.new?].work[problem.new?])
    }

    /// The earlier work, if it stays.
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
            let is_same =
                old.fingerprint.as_ref().zip(new.fingerprint.as_ref()).is_none_or(|(old, new)| old == new)
                    && old.worth == new.worth
                    && figures(old_infos) == figures(new_infos);
            let has_stale = |student: &&Pair| {
                self.kept(**student, problem)
                    .is_some_and(|work| work.is_attempted() && work.judged().is_some())
            };
            let stale = self.students.iter().filter(has_stale).filter_map(|student| student.old);
            let names: Vec<_> = stale.map(|index| &self.old.students[index].name).collect();
            if !is_same && !names.is_empty() {
                bail!(
                    "{}: its tests, limits or settings have changed since the marks of {} in this folder were given; \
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

    /// Each student's name and page. Those who are in the folder already keep theirs.
    fn names(&self) -> Vec<(String, String)> {
        let new_names: HashSet<_> = self.new.students.iter().map(|student| &student.name).collect();
        let mut order: Vec<_> = (0..self.students.len()).collect();
        order.sort_by_key(|&place| (self.students[place].new.is_some(), self.students[place].old.is_none()));

        let mut all = vec![Default::default(); order.len()];
        let mut names = HashSet::new();
        // A dropped student's page may have the teacher's comments, which must not pass to a namesake.
        let mut pages: HashSet<_> = self
            .old
            .students
            .iter()
            .map(|student| student.feedback.trim_end_matches(".html").to_lowercase())
            .collect();
        for place in order {
            let old = self.students[place].old.map(|index| &self.old.students[index]);
            let new = self.students[place].new.map(|index| &self.new.students[index]);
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
                _ => untaken(&file_stem(&name), &mut pages) + ".html",
            };
            all[place] = (name, page);
        }
        all
    }

    /// With the notes on their hand-ins and the teacher's edits, but no work yet.
    fn student(&self, pair: Pair, name: String, feedback: String) -> Student {
        let old = pair.old.map(|index| &self.old.students[index]);
        let new = pair.new.map(|index| &self.new.students[index]);
        let keeps_program =
            self.problems.iter().any(|&problem| self.kept(pair, problem).is_some_and(Work::is_attempted));
        let sources = match (old, new) {
            (Some(old), Some(new))
                if self.others == Others::Keep && old.has_handed_in() && !new.has_handed_in() =>
            {
                vec![old]
            }
            // With fewer problems, the notes would call the programs for the others unmatched.
            (Some(old), Some(new)) if keeps_program && old.hand_in == new.hand_in => vec![old],
            (Some(old), Some(new)) if keeps_program => vec![new, old],
            _ => Vec::from_iter(new.or(old)),
        };
        let mut student = Student { name, feedback, ..Student::default() };
        student.hand_in = sources.iter().find_map(|source| source.hand_in.clone());
        student.edits = old.or(new).map(|source| source.edits.clone()).unwrap_or_default();
        for note in sources.iter().flat_map(|source| &source.notes) {
            if !student.notes.contains(note) {
                student.notes.push(note.clone());
            }
        }
        student
    }
}

/// For each new student, their place in the earlier grading: by their hand-in, or else by their name.
fn recognise(old: &Class, new: &Class, old_problems: &[Option<usize>]) -> Vec<Option<usize>> {
    fn receipt(student: &Student) -> Option<(&str, Option<&str>)> {
        student.hand_in.as_ref().map(|receipt| (receipt.name.as_str(), receipt.id.as_deref()))
    }
    let [old_places, new_places] = [old, new].map(|class| {
        let mut places = HashMap::<_, Vec<_>>::new();
        for (place, student) in class.students.iter().enumerate() {
            places.entry(receipt(student)).or_default().push(place);
        }
        places
    });
    let mut found = vec![None; new.students.len()];
    for (key, places) in new_places.iter().filter(|(key, _)| key.is_some()) {
        if let (&[new], Some(&[old])) = (&places[..], old_places.get(key).map(Vec::as_slice)) {
            found[new] = Some(old);
        }
    }

    let taken: HashSet<_> = found.iter().flatten().copied().collect();
    let free = old.students.iter().enumerate().filter(|(place, _)| !taken.contains(place));
    let mut by_name: HashMap<_, _> =
        free.map(|(place, student)| (student.name.to_lowercase(), place)).collect();
    for (student, found) in new.students.iter().zip(&mut found).filter(|(_, found)| found.is_none()) {
        // Moodle numbers a student anew for each assignment, so numbers tell namesakes apart only within one.
        let is_namesake = |earlier: &Student| {
            let ids = receipt(earlier).and_then(|(_, id)| id).zip(receipt(student).and_then(|(_, id)| id));
            ids.is_some_and(|(old, new)| old != new)
                && (old_problems.iter().flatten().any(|&problem| earlier.work[problem].is_attempted()))
        };
        *found =
            by_name.remove(&student.name.to_lowercase()).filter(|&place| !is_namesake(&old.students[place]));
    }
    found
}

/// Refuses now what `over` would refuse after the class has been judged.
pub fn check(earlier: &Report, class: &Class, infos: &[ProblemInfo], others: Others) -> Result<()> {
    let Some(old) = &earlier.class else { return Ok(()) };
    let join = Join::new(old, class, others);
    join.refuse_strangers()?;
    join.refuse_stale_marks(&earlier.problems, infos)
}

/// One grading's class with no notes on its marks, and its runs by problem and solution.
fn take_apart(report: &mut Report) -> Result<(Class, HashMap<Entrant, Run>)> {
    let mut class = report.class.take().context("these are not the results of `judge grade`")?;
    let index = marks::index(&report.runs);
    for student in &mut class.students {
        marks::reopen(student, &class.problems, &index);
    }
    Ok((class, report.runs.drain(..).map(|run| (entrant(&run), run)).collect()))
}

/// Adds to `report` all that stays of `earlier`.
pub fn over(mut earlier: Report, report: &mut Report, others: Others) -> Result<Outcome> {
    let (old, mut old_runs) = take_apart(&mut earlier)?;
    let (new, mut new_runs) = take_apart(report)?;
    let join = Join::new(&old, &new, others);
    join.refuse_strangers()?;
    join.refuse_stale_marks(&earlier.problems, &report.problems)?;

    let named = join.students.iter().zip(join.names());
    let mut students: Vec<_> = named.map(|(&pair, (name, page))| join.student(pair, name, page)).collect();
    let (mut problems, mut outcome) = (Vec::new(), Outcome::default());
    for &problem in &join.problems {
        let assignment =
            problem.new.map(|index| &new.problems[index]).or(problem.old.map(|index| &old.problems[index]));
        problems.extend(assignment.cloned());
    }
    for (student, &pair) in students.iter_mut().zip(&join.students) {
        for (&problem, Assignment { id, .. }) in join.problems.iter().zip(&problems) {
            let (before, kept) = (join.old_work(pair, problem), join.kept(pair, problem));
            let (class, index, runs) = if kept.is_some() {
                (&old, pair.old, &mut old_runs)
            } else {
                (&new, pair.new, &mut new_runs)
            };
            let mut work = kept.or(join.new_work(pair, problem)).cloned().unwrap_or_default();
            if let Some(owner) = index.map(|index| &class.students[index]) {
                report.runs.extend(relabel(&mut work, id, owner, student, runs));
            }
            if !work.is_attempted()
                && work.mark.is_none()
                && work.entered.is_none()
                && !student.has_handed_in()
                && problem.new.is_none()
            {
                work.mark = Some(0.0);
            }
            if let Some(before) = before {
                (work.mark, work.entered) = (work.judged(), None);
                if let Some(entered) = &before.entered {
                    work.enter(&entered.text);
                }
            }

            let (name, was) = (student.name.clone(), before.and_then(Work::judged));
            if kept.is_some_and(Work::is_attempted) {
                outcome.kept.push(Cell { student: name, problem: id.clone() });
            } else if problem.old.is_some() && was != work.judged() {
                outcome.changes.push(Change {
                    student: name,
                    problem: id.clone(),
                    old: was,
                    new: work.judged(),
                });
            }
            student.work.push(work);
        }
    }
    outcome.changes.extend(dropped(&join));
    if new.graded_at < old.graded_at && !outcome.changes.is_empty() {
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
    Ok(outcome)
}

/// Gives the work and its runs the name that its student now has, and returns those runs.
fn relabel(
    work: &mut Work,
    problem: &str,
    owner: &Student,
    student: &Student,
    runs: &mut HashMap<(String, String), Run>,
) -> Vec<Run> {
    let mut own = Vec::new();
    for label in &mut work.candidates {
        let run = runs.remove(&(problem.into(), label.clone()));
        *label = student.label(owner.path_in(label));
        own.extend(run.map(|run| Run { solution: label.clone(), short_name: label.clone(), ..run }));
    }
    work.solution = work.solution.as_deref().map(|label| student.label(owner.path_in(label)));
    own
}

/// The marks of the students who are gone, in the problems that are not.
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

/// The teacher may have added a row for a student who has only now been graded. Its empty cells say nothing.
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
