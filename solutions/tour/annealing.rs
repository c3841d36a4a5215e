//! Simulated annealing that reverses stretches of the tour. `--env` can set HEAT, STEPS and SEED.

fn parameter<T: std::str::FromStr>(name: &str, default: T) -> T {
    std::env::var(name).ok().and_then(|text| text.parse().ok()).unwrap_or(default)
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let numbers: Vec<f64> = input.split_whitespace().map(|token| token.parse().unwrap()).collect();
    let towns: Vec<_> = numbers[1..].chunks(2).collect();
    let distances_from =
        |from: &&[f64]| towns.iter().map(|to| (from[0] - to[0]).hypot(from[1] - to[1]).round()).collect();
    let distance: Vec<Vec<f64>> = towns.iter().map(distances_from).collect();

    let (heat, steps) = (parameter("HEAT", 100.0), parameter("STEPS", 300_000));
    let mut state: u64 = parameter("SEED", 1);
    let mut fraction = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1u64 << 53) as f64
    };

    let count = towns.len();
    let mut tour: Vec<_> = (0..count).collect();
    for step in 0..steps {
        let ends = [fraction(), fraction()].map(|share| (share * count as f64) as usize);
        let (before, last) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
        if before == last {
            continue;
        }
        let [a, b, c, d] = [before, before + 1, last, (last + 1) % count].map(|place| tour[place]);
        let longer_by = distance[a][c] + distance[b][d] - distance[a][b] - distance[c][d];
        let temperature = heat * (1.0 - f64::from(step) / f64::from(steps));
        if longer_by < -temperature * fraction().ln() {
            tour[before + 1..=last].reverse();
        }
    }
    for town in tour {
        println!("{}", town + 1);
    }
}
