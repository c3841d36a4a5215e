//! Reads an input on stdin. Exit code 0 means that it is valid. JUDGE_GROUP names the test's group.
//! With `--constraints_file PATH` it reports which bounds the input reaches, for `judge verify`.

use std::ops::RangeInclusive;

struct Reader {
    input: String,
    position: usize,
    report: String,
}

impl Reader {
    /// One line of exactly `count` integers, with single spaces, no plus signs and no leading zeros.
    fn numbers(&mut self, name: &str, count: usize, range: RangeInclusive<i64>) -> Result<Vec<i64>, String> {
        let (line, _) =
            self.input[self.position..].split_once('\n').ok_or("a line is missing or has no newline")?;
        self.position += line.len() + 1;

        let mut values = Vec::new();
        for token in line.split(' ') {
            match token.parse::<i64>() {
                Ok(value) if range.contains(&value) && value.to_string() == token => values.push(value),
                _ => return Err(format!("{name}: {token:?} is not an integer in {range:?}")),
            }
        }
        if values.len() != count {
            return Err(format!("a line must hold {count} numbers"));
        }

        let (low, high) = range.into_inner();
        let (least, most) =
            values.iter().fold((high, low), |(least, most), &value| (least.min(value), most.max(value)));
        let (at_low, at_high) = (u8::from(least == low), u8::from(most == high));
        self.report += &format!("{name} {name} {at_low} {at_high} {least} {most} {low} {high}\n");
        Ok(values)
    }
}

fn validate(reader: &mut Reader) -> Result<(), String> {
    reader.numbers("a,b", 2, -1_000_000_000..=1_000_000_000)?;

    if reader.position < reader.input.len() {
        return Err("the input goes on after its end".into());
    }
    Ok(())
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string());
    let validated = input.and_then(|input| {
        let mut reader = Reader { input, position: 0, report: String::new() };
        validate(&mut reader).map(|()| reader.report)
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
