//! `generator SEED SIZE`: SIZE days with levels from 0 to 9, in no order.

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|arg| arg.parse().expect("a number")).collect();
    let [mut state, size] = args[..] else { panic!("usage: SEED SIZE") };
    let mut digit = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) % 10
    };
    let levels: Vec<_> = (0..size.max(1)).map(|_| digit().to_string()).collect();
    println!("{} {}\n{}", levels.len(), digit(), levels.join(" "));
}
