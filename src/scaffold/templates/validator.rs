//! Reads an input on stdin. Exit code 0 means that it is valid. JUDGE_GROUP names the test's group.
//! With `--constraints_file PATH` it reports which bounds the input reaches, for `judge verify`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

struct Reader {
    input: String,
    position: usize,
    /// For each variable, at most one line for each bound, and one for neither.
    report: BTreeMap<(&'static str, u8, u8), String>,
}

impl Reader {
    /// An integer with no plus sign and no leading zeros, and then exactly the character `end`.
    fn number(&mut self, name: &'static str, range: RangeInclusive<i64>, end: char) -> Result<i64, String> {
        let (token, _) =
            self.input[self.position..].split_once(end).ok_or("a number or its separator is missing")?;
        self.position += token.len() + end.len_utf8();

        let value = match token.parse::<i64>() {
            Ok(value) if range.contains(&value) && value.to_string() == token => value,
            _ => {
                let start: String = token.chars().take(40).collect();
                return Err(format!("{name}: {start:?} is not an integer in {range:?}"));
            }
        };

        let (low, high) = range.into_inner();
        let (at_low, at_high) = (u8::from(value == low), u8::from(value == high));
        self.report
            .entry((name, at_low, at_high))
            .or_insert_with(|| format!("{name} {name} {at_low} {at_high} {value} {value} {low} {high}\n"));
        Ok(value)
    }
}

fn validate(reader: &mut Reader) -> Result<(), String> {
    reader.number("a", -1_000_000_000..=1_000_000_000, ' ')?;
    reader.number("b", -1_000_000_000..=1_000_000_000, '\n')?;

    if reader.position < reader.input.len() {
        return Err("the input goes on after its end".into());
    }
    Ok(())
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string());
    let validated = input.and_then(|input| {
        let mut reader = Reader { input, position: 0, report: BTreeMap::new() };
        validate(&mut reader).map(|()| reader.report.into_values().collect::<String>())
    });
    match (validated, std::env::args().skip_while(|word| word != "--constraints_file").nth(1)) {
        (Ok(report), Some(path)) => std::fs::write(path, report).expect("a writable report"),
        (Ok(_), None) => {}
        (Err(reason), _) => {
            eprintln!("{reason}");
            std::process::exit(1);
        }
    }
}
