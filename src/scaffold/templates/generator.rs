//! Called as `generator SEED SIZE`, with SIZE from 1 to 100. The same arguments must give the same bytes.

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^ (bits >> 31)
    }

    /// Both ends are included.
    fn between(&mut self, low: i64, high: i64) -> i64 {
        let choices = high.abs_diff(low) + 1;
        low + (self.next_u64() % choices) as i64
    }
}

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|arg| arg.parse().expect("a number")).collect();
    let [seed, size] = args[..] else { panic!("usage: generator SEED SIZE") };
    let mut random = Random(seed);

    // The numbers grow with SIZE, up to 10^9.
    let exponent = 9.0 * size.min(100) as f64 / 100.0;
    let bound = 10f64.powf(exponent) as i64;

    let a = random.between(-bound, bound);
    let b = random.between(-bound, bound);
    println!("{a} {b}");
}
