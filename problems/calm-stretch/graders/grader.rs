//! Built with each solution, which is the module `solution` here.

mod solution;

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<u32> = input.split_ascii_whitespace().map(|token| token.parse().unwrap()).collect();
    println!("{}", solution::longest_calm(&numbers[2..], numbers[1]));
}
