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

use crate::model::class::Receipt;
use crate::model::roster::Enrolled;
use lookup::{Fit, Lookup};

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
