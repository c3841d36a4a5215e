//! `generator SEED SIZE`: up to 50 cases, many of which have a grid.

/// SplitMix64.
struct Random(u64);

impl Random {
    fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + ((bits ^ (bits >> 31)) % (high.abs_diff(low) + 1)) as i64
    }
}

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|arg| arg.parse().expect("a number")).collect();
    let [seed, size] = args[..] else { panic!("usage: generator SEED SIZE") };
    let mut random = Random(seed);

    let cases = size.clamp(1, 100).div_ceil(2);
    println!("{cases}");
    for _ in 0..cases {
        let mut digits = [1; 9];
        if random.between(0, 2) == 0 {
            digits = digits.map(|_| random.between(1, 9));
        } else {
            // Adding one to a cell in each row and column keeps all the sums equal.
            for _ in 0..random.between(0, 8) {
                let (start, step) = (random.between(0, 2), random.between(1, 2));
                (0..3).for_each(|row| digits[(3 * row + (start + step * row) % 3) as usize] += 1);
            }
        }
        (1..9).for_each(|last| digits.swap(last, random.between(0, last as i64) as usize));
        println!("{}", digits.map(|digit| digit.to_string()).join(" "));
    }
}
