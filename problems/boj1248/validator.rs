//! Accepts the signs that some sequence has. input.spec checks all else, and is asked first.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).expect("the input is text");
    let (length, signs) = input.trim_end().split_once('\n').expect("there are two lines");
    let length: usize = length.parse().expect("the first line is a number");

    let pairs: Vec<_> = (0..length).flat_map(|low| (low + 1..=length).map(move |high| (low, high))).collect();
    // The signs order the prefix sums. Ranks of at most 11 sums differ by at most 10, so any order fits.
    let mut below = vec![0i64; length + 1];
    for (&(low, high), sign) in pairs.iter().zip(signs.chars()) {
        below[high] += i64::from(sign == '+');
        below[low] += i64::from(sign == '-');
    }
    let sign =
        |&(low, high): &(usize, usize)| ['-', '0', '+'][((below[high] - below[low]).signum() + 1) as usize];
    if pairs.iter().map(sign).collect::<String>() != signs {
        eprintln!("no sequence of this length has these signs");
        std::process::exit(1);
    }
}
