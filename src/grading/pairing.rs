//! Telling which students and problems of a grading were in the earlier one too.

use std::collections::{HashMap, HashSet};

use crate::model::class::{Class, Student};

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

/// Finds each new student's place in the earlier grading, by their hand-in or else by their name.
pub fn recognise(old: &Class, new: &Class, old_problems: &[Option<usize>]) -> Vec<Option<usize>> {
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
