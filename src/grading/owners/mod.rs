//! Telling which student of the roster a hand-in belongs to.
//!
//! `lookup` finds the lines that fit one hand-in, and a line gets a hand-in only if no other one fits it too.
//! `doubts` explains all that is left over. It needs only the rows of a class, so that it gives the same result
//! for one grading as for several that were joined.

pub mod doubts;
mod likeness;
pub mod lookup;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use crate::model::class::{Class, Receipt, Student, System};
use crate::model::roster::{CourseNumber, Enrolled};
use likeness::{is_spelling, loose, spellings};
use lookup::{Fit, Lookup, numbers_differ};

/// Returns the index of each line's hand-in. The members of a group share one.
pub fn pair_up(lines: &[Enrolled], receipts: &[Receipt]) -> Vec<Option<usize>> {
    let lookup = Lookup::new(lines.iter().collect(), receipts.iter());
    let mut claims = vec![Vec::new(); lines.len()];
    for (index, receipt) in receipts.iter().enumerate() {
        if let Fit::Sure { lines: owners, by } = lookup.fit(receipt) {
            for line in owners {
                log::debug!("The hand-in {} fits {}, by {}.", label(receipt), lines[line].name, by.as_str());
                claims[line].push(index);
            }
        }
    }
    claims.iter().map(|claims| claims.first().copied().filter(|_| claims.len() == 1)).collect()
}

/// Returns what the teacher writes into the roster to say whose a hand-in is.
fn label(receipt: &Receipt) -> String {
    match &receipt.id {
        Some(id) if *id != receipt.name && !lookup::is_anonymous_in_canvas(receipt) => {
            format!("{}_{id}", receipt.name)
        }
        _ => receipt.name.clone(),
    }
}

/// The names and ids by which the roster and the folder's earlier grading know students.
#[derive(Default)]
pub struct KnownNames(HashSet<String>);

impl KnownNames {
    pub fn new(lines: &[Enrolled], earlier: &[Student]) -> Self {
        let lines = || lines.iter().chain(earlier.iter().flat_map(|student| &student.enrolled));
        let names = lines().map(|line| &line.name).chain(earlier.iter().map(|student| &student.name));
        let ids = lines().flat_map(|line| &line.ids).flat_map(|id| id.split('@').next()).map(loose);
        Self(names.flat_map(|name| spellings(name)).chain(ids).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(&loose(name))
    }
}

/// Says, for each student whose own hand-in came from Moodle, whether its number is the one on their line.
fn agreements(class: &Class) -> impl Iterator<Item = bool> {
    class.students.iter().filter_map(|student| {
        let (receipt, line) = student.hand_in.as_ref().zip(student.enrolled.as_ref())?;
        let is_comparable = receipt.origin.system == System::Moodle
            && matches!(line.number, Some(CourseNumber::Moodle(_)))
            && is_spelling(&receipt.name, &line.name);
        is_comparable.then(|| !numbers_differ(receipt, line))
    })
}

/// Moodle numbers students anew for each assignment, so a worksheet with none of the hand-ins' numbers is another's.
pub fn has_other_worksheet(class: &Class) -> bool {
    agreements(class).next().is_some() && agreements(class).all(|agrees| !agrees)
}

/// Whether a class that was graded with its own worksheet is now joined with another assignment's.
pub fn is_other_assignment(old: &Class, new: &Class) -> bool {
    let numbers = |class: &Class| -> HashSet<_> {
        class.students.iter().filter_map(|student| student.enrolled.as_ref()?.number.clone()).collect()
    };
    let is_sure = |class| agreements(class).any(|agrees| agrees);
    let (old_numbers, names) = (numbers(old), KnownNames::new(&[], &old.students));
    // Two courses may be graded into one folder, and they have other students.
    let returning = new.students.iter().filter(|student| names.has(&student.name)).count();
    is_sure(old)
        && is_sure(new)
        && old_numbers.is_disjoint(&numbers(new))
        && 2 * returning > new.students.len()
}
