//! Accepts N up to 10^9, and a number from 1 to N.

use std::ops::RangeInclusive;

/// One line of exactly `count` integers, with single spaces between them.
fn numbers(line: Option<&str>, count: usize, range: RangeInclusive<i64>) -> Result<Vec<i64>, String> {
    let line = line.and_then(|line| line.strip_suffix('\n')).ok_or("a line is missing or has no newline")?;
    let number = |token: &str| {
        let number = token.parse().ok().filter(|n: &i64| range.contains(n) && n.to_string() == token);
        number.ok_or(format!("{token:?} is not an integer in {range:?}"))
    };
    let numbers = line.split(' ').map(number).collect::<Result<Vec<_>, _>>()?;
    (numbers.len() == count).then_some(numbers).ok_or(format!("a line must hold {count} numbers"))
}

fn validate() -> Result<(), String> {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string())?;
    let mut lines = input.split_inclusive('\n');

    let numbers = numbers(lines.next(), 2, 1..=1_000_000_000)?;
    if numbers[1] > numbers[0] {
        return Err("the number is above N".into());
    }

    lines.next().map_or(Ok(()), |_| Err("the input goes on after its end".into()))
}

fn main() {
    if let Err(objection) = validate() {
        eprintln!("{objection}");
        std::process::exit(1);
    }
}
