//! A crate that reads a contest's input.

/// Reads a count, and then so many values.
pub fn list<T: std::str::FromStr>() -> Vec<T> {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_ascii_whitespace();
    let count = words.next().unwrap().parse().unwrap();
    words.take(count).map(|word| word.parse().ok().unwrap()).collect()
}
