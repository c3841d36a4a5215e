//! Called as `checker INPUT OUTPUT ANSWER`. For a tour it prints its length, and exits with 7.

use std::process::exit;

fn length(towns: &[(f64, f64)], output: &str) -> Result<u64, String> {
    let mut tour = Vec::new();
    for token in output.split_whitespace() {
        match token.parse::<usize>() {
            Ok(town) if tour.contains(&town) => return Err(format!("town {town} is visited twice")),
            Ok(town) if (1..=towns.len()).contains(&town) => tour.push(town),
            _ => return Err(format!("token {} is no town's number", tour.len() + 1)),
        }
    }
    if tour.len() < towns.len() {
        return Err(format!("only {} of the {} towns are visited", tour.len(), towns.len()));
    }

    let mut length = 0;
    for (place, &town) in tour.iter().enumerate() {
        let (from, to) = (towns[town - 1], towns[tour[(place + 1) % tour.len()] - 1]);
        length += (from.0 - to.0).hypot(from.1 - to.1).round() as u64;
    }
    Ok(length)
}

fn main() {
    let args: Vec<_> = std::env::args().collect();
    let input = std::fs::read_to_string(&args[1]).expect("the input");
    let output = std::fs::read(&args[2]).expect("the output");
    let numbers: Vec<f64> = input.split_whitespace().map(|token| token.parse().expect("a number")).collect();
    let towns: Vec<_> = numbers[1..].chunks(2).map(|pair| (pair[0], pair[1])).collect();

    match length(&towns, &String::from_utf8_lossy(&output)) {
        Ok(length) => {
            eprintln!("points {length}");
            exit(7);
        }
        Err(reason) => {
            eprintln!("{reason}");
            exit(1);
        }
    }
}
