//! Reads an input on stdin. Exit code 0 means that it is valid.

use std::ops::RangeInclusive;

/// An integer in `range`, with no plus sign and no leading zeros.
fn number(token: &str, range: &RangeInclusive<i64>) -> Result<i64, String> {
    match token.parse::<i64>() {
        Ok(value) if range.contains(&value) && value.to_string() == token => Ok(value),
        _ => Err(format!("{token:?} is not an integer in {range:?}")),
    }
}

/// One line of exactly `count` integers, with single spaces between them.
fn numbers(line: Option<&str>, count: usize, range: RangeInclusive<i64>) -> Result<Vec<i64>, String> {
    let line = line.and_then(|line| line.strip_suffix('\n')).ok_or("a line is missing or has no newline")?;

    let mut values = Vec::new();
    for token in line.split(' ') {
        values.push(number(token, &range)?);
    }

    if values.len() != count {
        return Err(format!("a line must hold {count} numbers"));
    }
    Ok(values)
}

fn validate() -> Result<(), String> {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string())?;
    let mut lines = input.split_inclusive('\n');

    numbers(lines.next(), 2, -1_000_000_000..=1_000_000_000)?;

    if lines.next().is_some() {
        return Err("the input goes on after its end".into());
    }
    Ok(())
}

fn main() {
    if let Err(reason) = validate() {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
