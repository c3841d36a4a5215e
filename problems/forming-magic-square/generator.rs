//! `generator SEED SIZE`: a magic square in which each cell is redrawn SIZE times in 100.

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

    for row in [[2, 7, 6], [9, 5, 1], [4, 3, 8]] {
        let row =
            row.map(|digit| if random.between(1, 100) <= size as i64 { random.between(1, 9) } else { digit });
        println!("{} {} {}", row[0], row[1], row[2]);
    }
}
