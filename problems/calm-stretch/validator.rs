//! Exits with 0 if the input on stdin is valid, and meets the constraints of the group in JUDGE_GROUP.

const MOST: u32 = 1_000_000_000;

fn numbers(line: Option<&str>) -> Result<Vec<u32>, String> {
    let line = line.and_then(|line| line.strip_suffix('\n')).ok_or("a line is missing or has no newline")?;
    let number = |token: &str| match token.parse::<u32>() {
        Ok(value) if value <= MOST && value.to_string() == token => Ok(value),
        _ => Err(format!("{token:?} is not an integer from 0 to {MOST}")),
    };
    line.split(' ').map(number).collect()
}

fn validate(group: &str) -> Result<(), String> {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string())?;
    let mut lines = input.split_inclusive('\n');
    let [n, _] = numbers(lines.next())?[..] else { return Err("the first line must hold n and d".into()) };
    let levels = numbers(lines.next())?;

    let most_days = if group == "small" { 100 } else { 300_000 };
    if levels.len() != n as usize || lines.next().is_some() {
        Err("the second line must hold n levels, and be the last".into())
    } else if n > most_days {
        Err(format!("n is {n}, which is more than {most_days}"))
    } else if group == "rising" && levels.windows(2).any(|pair| pair[0] > pair[1]) {
        Err("the levels fall".into())
    } else {
        Ok(())
    }
}

fn main() {
    if let Err(reason) = validate(&std::env::var("JUDGE_GROUP").unwrap_or_default()) {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
