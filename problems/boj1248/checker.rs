//! Accepts any N integers from -10 to 10 whose sums have the signs of the input.

fn check(input: &str, output: &str) -> Result<(), String> {
    let (length, signs) = input.split_once('\n').expect("a valid input");
    let length: usize = length.parse().expect("a valid input");
    let number = |token: &str| {
        let number = token.parse().ok().filter(|number| (-10..=10).contains(number));
        number.ok_or(format!("`{token:.20}` is not an integer from -10 to 10"))
    };
    let sequence =
        output.split_ascii_whitespace().take(length + 1).map(number).collect::<Result<Vec<i32>, _>>()?;
    if sequence.len() != length {
        let count = if sequence.len() > length { "more".into() } else { sequence.len().to_string() };
        return Err(format!("expected {length} numbers, got {count}"));
    }
    let ranges = (0..length).flat_map(|first| (first..length).map(move |last| (first, last)));
    for ((first, last), wanted) in ranges.zip(signs.chars()) {
        let sum: i32 = sequence[first..=last].iter().sum();
        if ['-', '0', '+'][(sum.signum() + 1) as usize] != wanted {
            return Err(format!(
                "numbers {} to {} sum to {sum}, but the sign must be {wanted}",
                first + 1,
                last + 1
            ));
        }
    }
    Ok(())
}

fn main() {
    let read = |position| {
        let path = std::env::args().nth(position).expect("usage: checker INPUT OUTPUT ANSWER");
        String::from_utf8_lossy(&std::fs::read(path).expect("a readable file")).into_owned()
    };
    if let Err(reason) = check(&read(1), &read(2)) {
        eprintln!("{reason}");
        std::process::exit(1);
    }
}
