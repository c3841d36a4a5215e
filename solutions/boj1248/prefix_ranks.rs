//! The sign of A[i] + ... + A[j] compares two prefix sums, so the input orders them all. Giving each
//! the number of smaller ones keeps that order, and differences of at most N. Cost: O(N^2).

/// `signs[i][j]`, for i <= j, is -1, 0 or 1.
fn read_signs() -> Vec<Vec<i32>> {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (length, text) = input.split_once('\n').unwrap();
    let length: usize = length.parse().unwrap();
    let mut signs = text.chars().map(|sign| i32::from(sign == '+') - i32::from(sign == '-'));
    (0..length)
        .map(|i| (0..length).map(|j| if j < i { 0 } else { signs.next().unwrap() }).collect())
        .collect()
}

fn main() {
    let signs = read_signs();
    let mut ranks = vec![0; signs.len() + 1];
    for (first, row) in signs.iter().enumerate() {
        for (last, &sign) in row.iter().enumerate() {
            ranks[last + 1] += i32::from(sign > 0);
            ranks[first] += i32::from(sign < 0);
        }
    }
    println!(
        "{}",
        ranks.windows(2).map(|pair| (pair[1] - pair[0]).to_string()).collect::<Vec<_>>().join(" ")
    );
}
