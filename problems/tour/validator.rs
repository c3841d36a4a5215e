//! Exits with 0 if the input on stdin is valid.

fn numbers(line: &str, most: u32) -> Result<Vec<u32>, String> {
    let line = line.strip_suffix('\n').ok_or("the last line has no newline")?;
    let number = |token: &str| match token.parse::<u32>() {
        Ok(value) if value <= most && value.to_string() == token => Ok(value),
        _ => Err(format!("{token:?} is not an integer from 0 to {most}")),
    };
    line.split(' ').map(number).collect()
}

fn validate() -> Result<(), String> {
    let input = std::io::read_to_string(std::io::stdin()).map_err(|error| error.to_string())?;
    let lines: Vec<_> = input.split_inclusive('\n').collect();
    let [first, towns @ ..] = &lines[..] else { return Err("it is empty".into()) };
    if towns.len() < 3 || numbers(first, 200)? != [towns.len() as u32] {
        return Err("the first line must count the towns, of which there are 3 to 200".into());
    }
    for town in towns {
        if numbers(town, 10_000)?.len() != 2 {
            return Err("a town has two coordinates".into());
        }
    }
    Ok(())
}

fn main() {
    if let Err(reason) = validate() {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
