//! The workload of `judge harden`.

use crate::bench::{Bench, JUDGE, entrant, race};
use crate::workloads::Workload;

pub const ALL: [Workload; 1] = [("mutants", mutants)];

const SOLUTION: &str = include_str!("../programs/statistics.rs");
const GENERATOR: &str = r#"fn main() {
    let words: Vec<i64> = std::env::args().skip(1).flat_map(|word| word.parse()).collect();
    println!("{}", words[1]);
    for at in 0..words[1] { print!("{} ", (words[0] + at * at * 7919) % 2001 - 1000); }
}"#;
const MUTANTS: usize = 100;

fn mutants(bench: &Bench) {
    let recipes: String = (1..=20).map(|test| format!("{test} = \"{test} {}\"\n", test * 10)).collect();
    bench.write("problems/p/problem.toml", format!("[generate]\n{recipes}"));
    bench.write("problems/p/generator.rs", GENERATOR);
    bench.write("solutions/p/reference.rs", SOLUTION);

    // All of them are built and judged, and the time is that of 100.
    let screen = || {
        let output = bench.command(&JUDGE, "harden p --format json --seed 1").output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let figure = |name: &str| report["problems"][0][name].as_f64().unwrap();
        assert!(figure("mutants") >= MUTANTS as f64 && figure("killed") > 0.0, "{report}");
        figure("screening_ms") / 1e3 * MUTANTS as f64 / figure("mutants")
    };
    let plain = || {
        let build = |number: usize| {
            bench.write("plain.rs", SOLUTION.replace("131", &(200 + number).to_string()));
            bench.run("rustc", "-O --edition=2021 plain.rs", "").0
        };
        (0..MUTANTS).map(build).sum()
    };
    race(
        "100 mutants of a 60-line solution, built and judged on 20 tests",
        1,
        [entrant("judge", None, screen), entrant("rustc -O, one by one", Some(0.5), plain)],
    );
}
