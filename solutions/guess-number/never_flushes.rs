//! Halves the range, but its guesses stay in a buffer, so both sides wait for each other.
// judge: expect TLE

use std::io::{self, Write};

fn main() {
    let mut replies = io::stdin().lines().map(Result::unwrap);
    let mut out = io::BufWriter::new(io::stdout());
    let (mut low, mut high): (u64, u64) = (1, replies.next().unwrap().parse().unwrap());
    loop {
        let guess = low + (high - low) / 2;
        writeln!(out, "{guess}").unwrap();
        match replies.next().as_deref() {
            Some("higher") => low = guess + 1,
            Some("lower") => high = guess - 1,
            _ => return,
        }
    }
}
