//! `late SEED SIZE`: the signs of 1 to 10 numbers that a brute force finds late, whatever their count.

fn main() {
    let size: usize = std::env::args().nth(2).and_then(|size| size.parse().ok()).expect("usage: SEED SIZE");
    let length = size.clamp(1, 100).div_ceil(10);

    // No sequence that starts with 1 fits, so all of those are tried first.
    let mut sequence = vec![2, -1];
    sequence.resize(length, 10);
    let ranges = (0..length).flat_map(|first| (first..length).map(move |last| first..=last));
    let sign = |sum: i64| ['-', '0', '+'][(sum.signum() + 1) as usize];
    println!("{length}\n{}", ranges.map(|range| sign(sequence[range].iter().sum())).collect::<String>());
}
