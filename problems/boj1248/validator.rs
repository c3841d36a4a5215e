//! Accepts N from 1 to 10, and signs that some sequence has.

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

    let length = numbers(lines.next(), 1, 1..=10)?[0] as usize;
    let signs = lines.next().and_then(|line| line.strip_suffix('\n')).ok_or("the signs are missing")?;
    let pairs: Vec<_> = (0..length).flat_map(|low| (low + 1..=length).map(move |high| (low, high))).collect();
    // The signs order the prefix sums. Ranks of at most 11 sums differ by at most 10, so any order fits.
    let mut below = vec![0i64; length + 1];
    for (&(low, high), sign) in pairs.iter().zip(signs.chars()) {
        below[high] += i64::from(sign == '+');
        below[low] += i64::from(sign == '-');
    }
    let sign =
        |&(low, high): &(usize, usize)| ['-', '0', '+'][((below[high] - below[low]).signum() + 1) as usize];
    if pairs.iter().map(sign).collect::<String>() != signs {
        return Err("no sequence of this length has these signs".into());
    }

    lines.next().map_or(Ok(()), |_| Err("the input goes on after its end".into()))
}

fn main() {
    if let Err(objection) = validate() {
        eprintln!("{objection}");
        std::process::exit(1);
    }
}
