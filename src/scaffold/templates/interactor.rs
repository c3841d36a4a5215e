//! Called as `interactor INPUT LOG ANSWER`, with stdin and stdout connected to the solution.
//! Exit code 0 accepts and 1 rejects, with the reason on stderr. A checker, if there is one, then judges LOG.

use std::io::{self, BufRead, Read};

const MAX_LINE_BYTES: u64 = 1 << 20;

/// The solution's next line. It may be anything, or may never come.
fn read_reply() -> Result<String, String> {
    let mut line = Vec::new();
    match io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line) {
        Ok(1..) => Ok(String::from_utf8_lossy(&line).trim().into()),
        _ => Err("the solution ended too early".into()),
    }
}

/// Returns what to write to LOG.
fn interact(input: &str) -> Result<String, String> {
    let numbers = input.split_whitespace().map(|token| token.parse::<i64>().expect("a valid input"));
    let sum: i64 = numbers.sum();
    println!("{}", input.trim());

    let reply = read_reply()?;
    if reply.parse() != Ok(sum) {
        return Err(format!("expected {sum}, got {reply:.40}"));
    }
    Ok(reply)
}

fn main() {
    let path = |position| std::env::args().nth(position).expect("usage: interactor INPUT LOG ANSWER");
    let input = std::fs::read_to_string(path(1)).expect("a readable input");

    match interact(&input) {
        Ok(log) => std::fs::write(path(2), log).expect("a writable log"),
        Err(reason) => {
            eprintln!("{reason}");
            std::process::exit(1);
        }
    }
}
