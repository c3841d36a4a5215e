//! The workloads of `judge harden`.

use crate::bench::{Bench, JUDGE, entrant, race};
use crate::workloads::Workload;

pub const ALL: [Workload; 2] = [("mutants", mutants), ("mutants-cpp", mutants_cpp)];

const GENERATOR: &str = r#"fn main() {
    let words: Vec<i64> = std::env::args().skip(1).flat_map(|word| word.parse()).collect();
    println!("{}", words[1]);
    for at in 0..words[1] { print!("{} ", (words[0] + at * at * 7919) % 2001 - 1000); }
}"#;
const MUTANTS: usize = 100;

/// A solution, and the plain compiler that it is compared with.
struct Subject {
    extension: &'static str,
    text: &'static str,
    compiler: &'static str,
    flags: &'static str,
    baseline: &'static str,
    /// So many plain builds are timed, and their time is scaled to that of 100.
    sample: usize,
}

fn mutants(bench: &Bench) {
    let (text, baseline) = (include_str!("../programs/statistics.rs"), "rustc -O, one by one");
    let flags = "-O --edition=2021";
    screen(bench, &Subject { extension: "rs", text, compiler: "rustc", flags, baseline, sample: 25 });
}

fn mutants_cpp(bench: &Bench) {
    let (text, baseline) = (include_str!("../programs/statistics.cpp"), "g++ -O2, one by one");
    if which::which("g++").is_ok() {
        screen(
            bench,
            &Subject { extension: "cpp", text, compiler: "g++", flags: "-O2", baseline, sample: 10 },
        );
    }
}

fn screen(bench: &Bench, subject: &Subject) {
    let Subject { extension, text, compiler, flags, baseline, sample } = *subject;
    let recipes: String = (1..=20).map(|test| format!("{test} = \"{test} {}\"\n", test * 10)).collect();
    bench.write("problems/p/problem.toml", format!("[generate]\n{recipes}"));
    bench.write("problems/p/generator.rs", GENERATOR);
    bench.write(&format!("solutions/p/reference.{extension}"), text);

    // All of them are built and judged, and the time is that of 100.
    let screen = || {
        let output = bench.command(&JUDGE, "harden p --format json --seed 1 --duration 3m").output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let figure = |name: &str| report["problems"][0][name].as_f64().unwrap();
        assert!(figure("mutants") >= MUTANTS as f64 && figure("killed") > 0.0, "{report}");
        figure("screening_ms") / 1e3 * MUTANTS as f64 / figure("mutants")
    };
    let plain = || {
        let build = |number: usize| {
            bench.write(&format!("plain.{extension}"), text.replace("131", &(200 + number).to_string()));
            bench.run(compiler, &format!("{flags} plain.{extension}"), "").0
        };
        (0..sample).map(build).sum::<f64>() * MUTANTS as f64 / sample as f64
    };
    race(
        &format!(
            "100 mutants of a 60-line .{extension} solution, built and judged on 20 tests ({sample} plain builds are timed)"
        ),
        1,
        [entrant("judge", None, screen), entrant(baseline, Some(0.1), plain)],
    );
}
