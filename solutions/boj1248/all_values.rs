//! Tries every value from -10 to 10 in every place, and tests only finished sequences: 21^N steps.
// judge: expect TLE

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

/// Whether every sum that ends at `last` has its sign.
fn fits_at(signs: &[Vec<i32>], sequence: &[i32], last: usize) -> bool {
    let mut sum = 0;
    (0..=last).rev().all(|first| {
        sum += sequence[first];
        sum.signum() == signs[first][last]
    })
}

fn search(signs: &[Vec<i32>], sequence: &mut [i32], next: usize) -> bool {
    if next == sequence.len() {
        return (0..next).all(|last| fits_at(signs, sequence, last));
    }
    (-10..=10).any(|value| {
        sequence[next] = value;
        search(signs, sequence, next + 1)
    })
}

fn main() {
    let signs = read_signs();
    let mut sequence = vec![0; signs.len()];
    assert!(search(&signs, &mut sequence, 0));
    println!("{}", sequence.iter().map(i32::to_string).collect::<Vec<_>>().join(" "));
}
