//! Called as `generator SEED SIZE`: twice SIZE towns, scattered evenly.

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|arg| arg.parse().expect("a number")).collect();
    let [mut state, size] = args[..] else { panic!("usage: generator SEED SIZE") };
    let mut coordinate = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % 10_001
    };

    let towns = (size * 2).clamp(3, 200);
    println!("{towns}");
    for _ in 0..towns {
        println!("{} {}", coordinate(), coordinate());
    }
}
