//! Answers guesses until one is right, or the solution has broken a rule.

use std::cmp::Ordering;
use std::io::{self, BufRead, Read};

const GUESSES: u32 = 30;

fn interact(range: u64, secret: u64) -> Result<(), String> {
    println!("{range}");
    for _ in 0..GUESSES {
        let mut line = Vec::new();
        if !matches!(io::stdin().lock().take(100).read_until(b'\n', &mut line), Ok(1..)) {
            return Err("the solution ended without finding the number".into());
        }
        let line = String::from_utf8_lossy(line.trim_ascii());
        let guess = line.parse().ok().filter(|guess| (1..=range).contains(guess));
        match secret.cmp(&guess.ok_or(format!("`{line}` is not a number from 1 to {range}"))?) {
            Ordering::Greater => println!("higher"),
            Ordering::Less => println!("lower"),
            Ordering::Equal => {
                println!("correct");
                return Ok(());
            }
        }
    }
    Err(format!("{GUESSES} guesses did not find {secret}"))
}

fn main() {
    let input =
        std::fs::read_to_string(std::env::args().nth(1).expect("an input file")).expect("a readable input");
    let numbers: Vec<u64> =
        input.split_whitespace().map(|number| number.parse().expect("a valid input")).collect();
    if let Err(reason) = interact(numbers[0], numbers[1]) {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
