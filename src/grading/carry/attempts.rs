//! Remembering which of a student's hand-ins came later, so that grading the first again does not undo a correction.

use crate::model::class::{Student, Work};

/// Lists the attempts behind a student's work, including a lone one that it does not store.
pub fn of(work: &Work, student: &Student) -> Vec<String> {
    match student.hand_in.as_ref().filter(|_| work.attempts.is_empty() && work.is_attempted()) {
        Some(receipt) => vec![receipt.hash.clone()],
        None => work.attempts.clone(),
    }
}

/// Adds work that has just been judged to the `earlier` attempts, and doubts it if it is not the last of them.
/// Their marks are not compared, since the tests may have changed in between.
pub fn record(work: &mut Work, student: &Student, mut earlier: Vec<String>) {
    let Some(new) = of(work, student).pop().filter(|_| work.attempts.is_empty()) else { return };
    if !earlier.contains(&new) {
        earlier.push(new);
    } else if earlier.last() != Some(&new) {
        work.is_superseded = true;
        work.doubts.push("a hand-in that came later has to be graded again".into());
    }
    if earlier.len() > 1 {
        work.attempts = earlier;
    }
}
