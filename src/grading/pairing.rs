//! Telling which students and problems of a grading were in the earlier one too.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::owners::lookup::{Evidence, Fit, Lookup, numbers_differ};
use crate::model::class::{Class, Student};
use crate::model::roster::Enrolled;

/// A student or a problem, by its index in each of the gradings that has it.
#[derive(Clone, Copy)]
pub struct Pair {
    pub old: Option<usize>,
    pub new: Option<usize>,
}

/// Pairs the two lists. If something stays that is only in the earlier one, its order is kept; else the new order
/// is.
pub fn pairs(old_of_new: &[Option<usize>], old_count: usize, stays: impl Fn(usize) -> bool) -> Vec<Pair> {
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

/// What the earlier grading has of a new student. The teacher's edits follow the student, and work follows the
/// hand-in, so the two come from different rows once the roster has given a hand-in another owner.
#[derive(Clone, Copy, Default)]
pub struct Earlier {
    /// The student's own row.
    pub row: Option<usize>,
    /// The row with the student's earlier work.
    pub work: Option<usize>,
    /// The row that the student's hand-in had to itself, while it was not known to be theirs.
    pub stray: Option<usize>,
    /// The row of the line that the hand-in fits only by name, if an earlier one fits it too. It is then not theirs.
    pub rival_of: Option<usize>,
}

type Key<'a> = (&'a str, Option<&'a str>);

fn key(student: &Student) -> Option<Key<'_>> {
    student.hand_in.as_ref().map(|receipt| (receipt.name.as_str(), receipt.id.as_deref()))
}

/// Returns the places of the students that have each key.
fn places<'a, K: Eq + Hash>(
    class: &'a Class,
    key_of: impl Fn(usize, &'a Student) -> Option<K>,
) -> HashMap<K, Vec<usize>> {
    let mut places = HashMap::<_, Vec<_>>::new();
    for (place, student) in class.students.iter().enumerate() {
        if let Some(key) = key_of(place, student) {
            places.entry(key).or_default().push(place);
        }
    }
    places
}

/// Finds each new student in the earlier grading: by their line of the roster, their hand-in, or else their name.
pub fn recognise(old: &Class, new: &Class, old_problems: &[Option<usize>]) -> Vec<Earlier> {
    let mut search = Search {
        old,
        new,
        shared_problems: old_problems.iter().flatten().copied().collect(),
        hand_ins: places(new, |_, student| key(student)),
        found: vec![Earlier::default(); new.students.len()],
    };
    search.by_line(|line| Some((line.name.clone(), line.ids.first().cloned())));
    search.by_line(|line| Some(line.name.to_lowercase()));
    search.by_line(|line| line.ids.first().cloned());
    search.by_roster();
    search.by_hand_in();
    search.by_name();
    search.found
}

struct Search<'a> {
    old: &'a Class,
    new: &'a Class,
    /// The places in the earlier grading of the problems that are graded again.
    shared_problems: Vec<usize>,
    /// The new students who have each hand-in.
    hand_ins: HashMap<Key<'a>, Vec<usize>>,
    found: Vec<Earlier>,
}

impl Search<'_> {
    fn taken(&self) -> HashSet<usize> {
        self.found.iter().flat_map(|found| [found.row, found.stray]).flatten().collect()
    }

    fn is_graded_again(&self, earlier: &Student) -> bool {
        key(earlier).is_some_and(|key| self.hand_ins.contains_key(&key))
    }

    /// Moodle numbers a student anew for each assignment, so numbers tell namesakes apart only within one.
    fn is_namesake(&self, earlier: &Student, student: &Student) -> bool {
        let ids = key(earlier).and_then(|(_, id)| id).zip(key(student).and_then(|(_, id)| id));
        ids.is_some_and(|(old, new)| old != new)
            && self.shared_problems.iter().any(|&problem| earlier.work[problem].is_attempted())
    }

    /// Pairs the lines that are alone in having a key, in both rosters.
    fn by_line<K: Eq + Hash>(&mut self, key_of: fn(&Enrolled) -> Option<K>) {
        let taken = self.taken();
        let of_line = |student: &Student| key_of(student.enrolled.as_ref()?);
        let old = places(self.old, |place, student| of_line(student).filter(|_| !taken.contains(&place)));
        let new =
            places(self.new, |place, student| of_line(student).filter(|_| self.found[place].row.is_none()));
        for (shared, new) in new {
            let (&[new], Some(&[old])) = (&new[..], old.get(&shared).map(Vec::as_slice)) else { continue };
            let (earlier, student) = (&self.old.students[old], &self.new.students[new]);
            // The rosters of two sections may each have an Ann Lee.
            let is_other =
                earlier.enrolled.as_ref().zip(student.enrolled.as_ref()).is_some_and(|(old, new)| {
                    !old.ids.is_empty()
                        && !new.ids.is_empty()
                        && old.ids.iter().all(|id| !new.ids.contains(id))
                });
            if !is_other || self.shared_problems.is_empty() {
                let has_lost_work = self.is_graded_again(earlier) && key(earlier) != key(student);
                self.found[new] =
                    Earlier { row: Some(old), work: (!has_lost_work).then_some(old), ..Earlier::default() };
            }
        }
    }

    /// Asks the new roster about the earlier hand-ins that are not graded again.
    fn by_roster(&mut self) {
        let lines =
            self.new.students.iter().enumerate().filter_map(|(at, it)| Some((at, it.enrolled.as_ref()?)));
        let (rows, lines): (Vec<_>, Vec<_>) = lines.unzip();
        let everyone = self.old.students.iter().chain(&self.new.students);
        let lookup = Lookup::new(lines, everyone.flat_map(|student| &student.hand_in));
        let (taken, mut claims) = (self.taken(), vec![Vec::new(); rows.len()]);
        for (place, earlier) in self.old.students.iter().enumerate() {
            if let Some(receipt) = &earlier.hand_in
                && !taken.contains(&place)
                && !self.is_graded_again(earlier)
                && let Fit::Sure { lines, .. } = lookup.fit(receipt)
            {
                for line in lines {
                    claims[line].push(place);
                }
            }
        }

        for (place, claims) in rows.into_iter().zip(claims) {
            let (student, found) = (&self.new.students[place], self.found[place]);
            let own = found.work.map(|row| &self.old.students[row]).filter(|own| own.has_handed_in());
            match (&student.hand_in, &claims[..]) {
                (None, &[stray]) if own.is_none() && !student.has_handed_in() => {
                    self.found[place] = Earlier {
                        row: found.row.or(Some(stray)),
                        work: Some(stray),
                        stray: Some(stray),
                        ..found
                    };
                }
                (Some(receipt), _)
                    if found.row.is_some() && own.is_none_or(|own| key(own) != key(student)) =>
                {
                    let mut others = claims.iter().map(|&row| &self.old.students[row]).chain(own);
                    if matches!(lookup.fit(receipt), Fit::Sure { by: Evidence::Name, .. })
                        && others.any(|other| self.is_namesake(other, student))
                    {
                        self.found[place] = Earlier { rival_of: found.row, ..Earlier::default() };
                    }
                }
                _ => {}
            }
        }
    }

    fn by_hand_in(&mut self) {
        let (taken, earlier) = (self.taken(), places(self.old, |_, student| key(student)));
        // A version that did not know the download's shape called the student after their folder.
        let by_folder = places(self.old, |_, student| {
            (student.enrolled.is_none() && student.has_handed_in()).then_some(&student.name)
        });
        for (student, found) in self.new.students.iter().zip(&mut self.found) {
            let (Some(key), Some(receipt)) = (key(student), &student.hand_in) else { continue };
            let is_shared = student.enrolled.is_none() && self.hand_ins[&key].len() > 1;
            let rows = earlier.get(&key).or(by_folder.get(&receipt.origin.entry));
            let (Some(&[old]), false) = (rows.map(Vec::as_slice), is_shared) else { continue };
            if found.work.is_none_or(|row| !self.old.students[row].has_handed_in()) {
                found.work = Some(old);
            }
            if !taken.contains(&old) {
                (found.row, found.stray) = (found.row.or(Some(old)), Some(old));
            }
        }
    }

    /// Pairs the rows that are left, which one of the gradings has made without a roster, or an older version has.
    fn by_name(&mut self) {
        let taken = self.taken();
        let free = self.old.students.iter().enumerate().filter(|(place, _)| !taken.contains(place));
        let mut by_name: HashMap<_, _> =
            free.map(|(place, student)| (student.name.to_lowercase(), place)).collect();
        for (place, student) in self.new.students.iter().enumerate() {
            let may_be = |earlier: &Student| match (&earlier.enrolled, &student.enrolled) {
                (None, None) => true,
                (None, Some(_)) => earlier.owner_doubt.is_none(),
                (Some(line), None) => {
                    !self.new.has_roster
                        && student.hand_in.as_ref().is_none_or(|it| !numbers_differ(it, line))
                }
                (Some(_), Some(_)) => !earlier.has_handed_in(),
            };
            let name = student.name.to_lowercase();
            if let Earlier { row: None, rival_of: None, work, .. } = self.found[place]
                && let Some(&old) = by_name.get(&name)
                && may_be(&self.old.students[old])
                && !self.is_namesake(&self.old.students[old], student)
            {
                by_name.remove(&name);
                self.found[place] =
                    Earlier { row: Some(old), work: work.or(Some(old)), ..Earlier::default() };
            }
        }
    }
}
