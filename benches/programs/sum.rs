//! The trivial solution.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", input.split_whitespace().map(|number| number.parse::<i64>().unwrap()).sum::<i64>());
}
