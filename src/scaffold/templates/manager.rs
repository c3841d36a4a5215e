//! Called as `manager FROM_0 TO_0 [FROM_1 TO_1 …]`, with two named pipes for each process of the solution,
//! and the test on stdin. It prints a score from 0 to 1, and its reason to stderr.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};

const MAX_LINE_BYTES: u64 = 1 << 20;

/// Asks one process for the sum. Its reply may be anything, or may never come.
fn talk(from: &str, to: &str, input: &str) -> Result<(), String> {
    let mut to = File::options().write(true).open(to).expect("a pipe to write to");
    let from = BufReader::new(File::open(from).expect("a pipe to read from"));
    let numbers = input.split_whitespace().map(|token| token.parse::<i64>().expect("a valid input"));
    let sum: i64 = numbers.sum();
    writeln!(to, "{}", input.trim()).map_err(|_| "the solution ended too early")?;

    let mut line = Vec::new();
    _ = from.take(MAX_LINE_BYTES).read_until(b'\n', &mut line);
    let reply = String::from_utf8_lossy(&line);
    if reply.trim().parse() != Ok(sum) {
        return Err(format!("expected {sum}, got `{:.40}`", reply.trim()));
    }
    Ok(())
}

fn main() {
    let input = io::read_to_string(io::stdin()).expect("a readable input");
    let pipes: Vec<String> = std::env::args().skip(1).collect();
    for pair in pipes.chunks(2) {
        if let Err(reason) = talk(&pair[0], &pair[1], &input) {
            eprintln!("{reason}");
            println!("0");
            return;
        }
    }
    println!("1");
}
