//! Remembering which of a student's hand-ins came later, so that grading the first again does not undo a correction.

use crate::model::class::{Attempt, Student, Work};
use crate::units::show_score;

/// Lists the attempts behind a student's work, including a lone one that it does not store.
pub fn of(work: &Work, student: &Student) -> Vec<Attempt> {
    match student.hand_in.as_ref().filter(|_| work.attempts.is_empty() && work.is_attempted()) {
        Some(receipt) => vec![Attempt { hash: receipt.hash.clone(), earned: work.earned() }],
        None => work.attempts.clone(),
    }
}

/// Adds work that has just been judged to the `earlier` attempts, and doubts it if the latest has earned more.
pub fn record(work: &mut Work, student: &Student, mut earlier: Vec<Attempt>) {
    let Some(new) = of(work, student).pop().filter(|_| work.attempts.is_empty()) else { return };
    match earlier.iter().position(|attempt| attempt.hash == new.hash) {
        Some(place) => {
            let last = earlier[place + 1..].last().and_then(|attempt| attempt.earned);
            let more = last.filter(|&last| new.earned.is_some_and(|earned| earned < last));
            work.doubts.extend(more.map(|it| format!("a hand-in that came later earned {}", show_score(it))));
            earlier[place] = new;
        }
        None => earlier.push(new),
    }
    if earlier.len() > 1 {
        work.attempts = earlier;
    }
}
