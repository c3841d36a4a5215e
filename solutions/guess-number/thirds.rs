//! Guesses a third of the way up. Two thirds can be left each time, which may take 50 guesses.
// judge: expect WA

use std::io::{self, Write};

fn main() {
    let mut replies = io::stdin().lines().map(Result::unwrap);
    let mut out = io::BufWriter::new(io::stdout());
    let (mut low, mut high): (u64, u64) = (1, replies.next().unwrap().parse().unwrap());
    loop {
        let guess = low + (high - low) / 3;
        writeln!(out, "{guess}").unwrap();
        out.flush().unwrap();
        match replies.next().as_deref() {
            Some("higher") => low = guess + 1,
            Some("lower") => high = guess - 1,
            _ => return,
        }
    }
}
