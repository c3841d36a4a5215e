//! `walk SEED N LEAST MOST D`: N days, on each of which the level changes by LEAST to MOST.

const HIGHEST: i64 = 1_000_000_000;

fn main() {
    let args: Vec<i64> = std::env::args().skip(1).map(|arg| arg.parse().expect("a number")).collect();
    let [seed, n, least, most, d] = args[..] else { panic!("usage: SEED N LEAST MOST D") };
    let mut state = seed as u64;
    let mut level = HIGHEST / 2;
    let mut levels = Vec::new();
    for _ in 0..n {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        level = (level + least + (state >> 33) as i64 % (most - least + 1)).clamp(0, HIGHEST);
        levels.push(level.to_string());
    }
    println!("{n} {d}\n{}", levels.join(" "));
}
