//! Choosing, for each student and problem, what comes from the earlier grading and what from the new one.

use std::collections::HashSet;

use anyhow::{Result, bail};

use super::{Cell, Change, Others, Outcome, attempts};
use crate::grading::names::listed;
use crate::grading::pairing::{Earlier, Pair, pairs, recognise};
use crate::grading::students::{page_name, untaken};
use crate::grading::{marks, owners, upload};
use crate::model::class::{Assignment, Class, Student, System, Work};
use crate::model::results::ProblemInfo;
use crate::shards::fingerprint;

/// The two gradings, laid side by side.
pub struct Join<'a> {
    old: &'a Class,
    new: &'a Class,
    others: Others,
    pub problems: Vec<Pair>,
    pub students: Vec<Pair>,
    /// What the earlier grading has of each new student.
    earlier: Vec<Earlier>,
}

/// Whether a program was judged for it, or there is reason to think that one was handed in.
pub fn is_handed_in(work: &Work) -> bool {
    work.is_attempted() || !work.doubts.is_empty()
}

fn hash(student: &Student) -> Option<&String> {
    student.hand_in.as_ref().map(|receipt| &receipt.hash)
}

fn is_edited(student: &Student) -> bool {
    let edits = &student.edits;
    student.work.iter().any(|work| work.entered.is_some())
        || edits.total.is_some()
        || edits.own_cells.iter().chain([&edits.remark]).any(|cell| !cell.is_empty())
}

impl<'a> Join<'a> {
    pub fn new(old: &'a Class, new: &'a Class, others: Others) -> Self {
        let place = |problem: &Assignment| old.problems.iter().position(|known| known.id == problem.id);
        let old_problems: Vec<_> = new.problems.iter().map(place).collect();
        let earlier = recognise(old, new, &old_problems);
        let names: HashSet<_> = new.students.iter().map(|student| &student.name).collect();
        let contested: HashSet<_> = earlier.iter().filter_map(|earlier| earlier.rival_of).collect();
        let claimed: HashSet<_> = earlier.iter().filter_map(|earlier| earlier.stray).collect();
        let stays = |index: usize| {
            let student = &old.students[index];
            // The teacher may have settled a doubt by changing the name on this line.
            let is_renamed = new.has_roster && student.owner_doubt.is_some() && !is_edited(student);
            // A roster's row that had no hand-in gives way to the student who now has its name.
            let gives_way = !student.has_handed_in() && (names.contains(&student.name) || is_renamed);
            others == Others::Keep && !claimed.contains(&index) && (!gives_way || contested.contains(&index))
        };
        let problems = pairs(&old_problems, old.problems.len(), |_| others == Others::Keep);
        let rows: Vec<_> = earlier.iter().map(|earlier| earlier.row).collect();
        let students = pairs(&rows, old.students.len(), stays);
        Self { old, new, others, problems, students, earlier }
    }

    /// Returns the row of the earlier grading that has the student's work.
    fn source(&self, pair: Pair) -> Option<&'a Student> {
        Some(&self.old.students[pair.new.map_or(pair.old, |new| self.earlier[new].work)?])
    }

    /// Returns the earlier rows whose edits are the student's: their own, and then that of their hand-in.
    fn edited_rows(&self, pair: Pair) -> impl Iterator<Item = &'a Student> {
        let stray = pair.new.and_then(|new| self.earlier[new].stray);
        pair.old.into_iter().chain(stray).map(|row| &self.old.students[row])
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
    pub fn kept(&self, student: Pair, problem: Pair) -> Option<&'a Work> {
        let source = self.source(student).filter(|_| self.others == Others::Keep)?;
        let old = &source.work[problem.old?];
        let has_same_files = self.both(student).1.is_some_and(|new| hash(new) == hash(source));
        let is_replaced = self.new_work(student, problem).is_some_and(|new| {
            new.is_attempted()
                || !is_handed_in(old)
                || (!old.is_attempted() && (has_same_files || is_handed_in(new)))
        });
        (!is_replaced).then_some(old)
    }

    /// Marks from before and after a problem was changed must not stand in one column.
    pub fn refuse_stale_marks(&self, old_infos: &[ProblemInfo], new_infos: &[ProblemInfo]) -> Result<()> {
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
                    .is_some_and(|work| work.is_attempted() && work.earned().is_some())
            };
            let stale = self.students.iter().filter(has_stale).filter_map(|&student| self.source(student));
            let names: Vec<_> = stale.map(|student| &student.name).collect();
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

    /// Refuses hand-ins that do not go with those of the folder.
    pub fn refuse_strangers(&self) -> Result<()> {
        if self.others == Others::Keep && owners::is_other_assignment(self.old, self.new) {
            bail!(
                "the marks in this folder are for another of Moodle's assignments, and would be mixed with these; \
                 name another folder"
            );
        }
        if self.others == Others::Keep && self.is_unrelated_download() {
            bail!(
                "this download answers other problems than the marks in this folder, which would be added to its \
                 upload; name another folder, or if it is one assignment, name the earlier hand-ins too"
            );
        }
        let keeps_marks = || {
            let keeps = |student, problem| self.kept(student, problem).is_some_and(Work::is_attempted);
            self.students.iter().any(|&student| self.problems.iter().any(|&problem| keeps(student, problem)))
        };
        if let [Some(old), Some(new)] = [self.old, self.new].map(upload::title)
            && old != new
            && keeps_marks()
        {
            bail!(
                "the marks in this folder are for `{old}`, and some would be counted under `{new}`; name another \
                 folder, or if they do belong there, move them first with `judge merge` and --column"
            );
        }
        // Without the roster, a late hand-in could get a second row beside its student's.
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

    /// Whether a course system's download is graded for an upload, and shares nothing with the earlier grading.
    /// Canvas's names do not tell the assignment, so this is all that shows it to be another.
    fn is_unrelated_download(&self) -> bool {
        // A workspace may hold the problems of all assignments, so only those with programs count.
        let [old, new] = [self.old, self.new].map(|class| {
            let cells = class.students.iter().flat_map(|student| student.work.iter().zip(&class.problems));
            HashSet::<_>::from_iter(cells.filter(|(work, _)| work.is_attempted()).map(|(_, it)| &it.id))
        });
        let mut receipts = self.new.students.iter().flat_map(|student| &student.hand_in);
        let known: HashSet<_> = self.old.students.iter().filter_map(hash).collect();
        self.new.roster.is_some()
            && !old.is_empty()
            && !new.is_empty()
            && old.is_disjoint(&new)
            && receipts.clone().any(|receipt| receipt.origin.system != System::Plain)
            && receipts.all(|receipt| !known.contains(&receipt.hash))
    }

    /// Makes the students of the joined class. Those who are in the folder already keep their names and pages.
    pub fn named_students(&self) -> Vec<Student> {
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
            let is_bare = |new: &&Student| {
                new.enrolled.is_none() && receipt.is_some_and(|receipt| receipt.name == new.name)
            };
            let says_more = |old: &Student| {
                !new_names.contains(&old.name) && receipt.is_none_or(|it| it.origin.entry != old.name)
            };
            let earlier = old.filter(|old| new.is_none_or(|new| is_bare(&new) && says_more(old)));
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
            self.problems.iter().any(|&problem| self.kept(pair, problem).is_some_and(is_handed_in));
        let sources = match (self.source(pair), new) {
            (Some(old), Some(new))
                if self.others == Others::Keep && old.has_handed_in() && !new.has_handed_in() =>
            {
                vec![old]
            }
            // If fewer problems are graded now, the new notes would call the programs for the others unmatched.
            (Some(old), Some(new)) if keeps_program && hash(old) == hash(new) => vec![old],
            (Some(old), Some(new)) if keeps_program => vec![new, old],
            _ => Vec::from_iter(new.or(old)),
        };
        let mut student = Student { name, feedback, ..Student::default() };
        student.hand_in = new.into_iter().chain(sources.clone()).find_map(|source| source.hand_in.clone());
        let is_rival =
            self.others == Others::Keep && pair.new.is_some_and(|new| self.earlier[new].rival_of.is_some());
        let line = new.filter(|_| self.new.has_roster).or(old).filter(|_| !is_rival);
        student.enrolled = line.and_then(|line| line.enrolled.clone());
        student.owner_doubt = new.or(old).and_then(|latest| latest.owner_doubt.clone());
        let edited = self.edited_rows(pair).find(|row| is_edited(row));
        student.edits = edited.or(old).or(new).map(|source| source.edits.clone()).unwrap_or_default();
        for note in sources.iter().flat_map(|source| &source.notes) {
            if !student.notes.contains(note) {
                student.notes.push(note.clone());
            }
        }
        student
    }

    /// Whether the row is of a hand-in that got its marks without a line of the roster, and so keeps them.
    pub fn stands(&self, pair: Pair) -> bool {
        let (old, new) = self.both(pair);
        let is_sure = |student: &Student| student.enrolled.is_none() && student.owner_doubt.is_none();
        old.is_some_and(is_sure) && new.is_none_or(is_sure)
    }

    /// Makes a student's work on a problem, without the teacher's mark, and returns the row that it comes from.
    pub fn work(&self, pair: Pair, problem: Pair) -> (Work, Option<&'a Student>) {
        let new = self.new_work(pair, problem);
        let (source, owner) = (self.source(pair), self.both(pair).1);
        let earlier = source.zip(problem.old).filter(|_| self.others == Others::Keep);
        let earlier = earlier.map_or(Vec::new(), |(source, place)| attempts::of(&source.work[place], source));
        let Some(kept) = self.kept(pair, problem) else {
            let mut work = new.cloned().unwrap_or_default();
            if let Some(owner) = owner {
                attempts::record(&mut work, owner, earlier);
            }
            return (work, owner);
        };
        let mut work = Work { mark: kept.judged(), entered: None, ..kept.clone() };
        // The row takes the new hand-in's receipt, which does not stand for this work.
        if owner.and_then(hash).is_some_and(|new| Some(new) != source.and_then(hash)) {
            work.attempts = earlier;
        }
        // The new hand-in may hold a program that should have replaced this one.
        work.doubts
            .extend(new.iter().flat_map(|new| &new.doubts).filter(|it| !kept.doubts.contains(it)).cloned());
        (work, source)
    }

    /// Puts the marks that the teacher has entered back into the student's row, once its doubts are known.
    pub fn restore_entered(
        &self,
        pair: Pair,
        student: &mut Student,
        problems: &[Assignment],
        runs: &marks::RunIndex,
    ) {
        marks::sum_up(student, problems, runs);
        marks::reopen(student, problems, runs);
        for ((work, problem), Assignment { id, .. }) in
            student.work.iter_mut().zip(&self.problems).zip(problems)
        {
            let Some(place) = problem.old.filter(|_| pair.old.is_some()) else { continue };
            (work.mark, work.entered) = (work.judged(), None);
            if let Some(entered) = self.edited_rows(pair).find_map(|row| row.work[place].entered.as_ref()) {
                log::debug!("The mark of {} for {id} stays as the teacher entered it.", student.name);
                work.enter(&entered.text);
            }
        }
        marks::sum_up(student, problems, runs);
    }

    /// Compares the marks of the joined class with the earlier ones.
    pub fn outcome(&self, students: &[Student], problems: &[Assignment]) -> Outcome {
        let (mut changes, mut kept) = (Vec::new(), Vec::new());
        for (student, &pair) in students.iter().zip(&self.students) {
            for ((work, &problem), Assignment { id, .. }) in
                student.work.iter().zip(&self.problems).zip(problems)
            {
                let (name, new) = (student.name.clone(), work.judged());
                let old = self.old_work(pair, problem).and_then(Work::judged);
                if problem.old.is_some() && old != new {
                    log::debug!("The mark of {name} for {id} has changed from {old:?} to {new:?}.");
                    changes.push(Change { student: name, problem: id.clone(), old, new });
                } else if self.kept(pair, problem).is_some_and(Work::is_attempted) {
                    log::debug!(
                        "{name} keeps the mark for {id}, since this grading has no program in its place."
                    );
                    kept.push(Cell { student: name, problem: id.clone() });
                }
            }
        }
        changes.extend(dropped(self));
        Outcome { changes: Some(changes), kept }
    }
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
