//! Checks that take too long for the test suite.

mod hot_lines;
mod limits;
mod predictions;
mod soak;

use serde_json::Value;

use crate::bench::{Bench, JUDGE};
use crate::workloads::Workload;

pub const ALL: [Workload; 7] = [
    ("under-load", limits::under_load),
    ("slower-machine", limits::on_slower_machine),
    ("predictions", predictions::run),
    ("hot-lines", hot_lines::run),
    ("accuracy", accuracy),
    ("soak", soak::run),
    ("shards", shards),
];

fn report(bench: &Bench, args: &str) -> Value {
    serde_json::from_slice(&bench.command(&JUDGE, &format!("{args} --format json")).output().unwrap().stdout)
        .unwrap()
}

fn items<'a>(value: &'a Value, key: &str) -> &'a [Value] {
    value[key].as_array().unwrap()
}

const ACTOR: &str = include_str!("../../tests/fixtures/actor.rs");

const REPEATS: usize = 20;

/// The judge's figures against the program's own clock and high-water mark, and when it is stopped.
/// The bounds are those of docs/performance.md.
fn accuracy(bench: &Bench) {
    bench.write("solutions/own.rs", ACTOR);
    let mut misses = 0;
    for script in [
        "sleep 0",
        "burn 300",
        "threads 300",
        "heap 20",
        "heap 200",
        "heap 20; burn 100",
        "heap 200; burn 500",
    ] {
        misses += inaccurate_runs(bench, script);
    }
    // A program's threads are company for each other, so it runs on to twice its limit.
    for (script, latest_ms) in [("burn 20000", 1000.0), ("threads 20000", 1300.0)] {
        misses += badly_stopped_runs(bench, script, latest_ms);
    }
    assert!(misses == 0, "{misses} runs had a wrong verdict or missed the stated accuracy");
}

/// The results of `REPEATS` runs of a script, after which the actor prints its own figures.
fn repeated(bench: &Bench, script: &str, limit_ms: f64) -> Vec<Value> {
    for test in 0..REPEATS {
        bench.write(&format!("problems/own/tests/{test}.in"), format!("{script}; usage"));
    }
    let result = report(bench, &format!("run own --time-limit {limit_ms}ms --all -j1"));
    let tests = items(&result["runs"][0], "tests");
    assert_eq!(tests.len(), REPEATS, "{result}");
    tests.to_vec()
}

/// By how much the judge's CPU time (ms) and memory (KiB) are off, and whether both are within bounds.
fn errors(test: &Value) -> Option<(f64, f64, bool)> {
    let (micros, kib) = test["evidence"]["output"].as_str()?.trim().split_once(' ')?;
    let (own_ms, own_kib) = (micros.parse::<f64>().ok()? / 1e3, kib.parse::<f64>().ok()?);
    let time = (test["cpu_ms"].as_f64()? - own_ms).abs();
    let memory = (test["memory_kib"].as_f64()? - own_kib).abs();
    Some((time, memory, time <= 2.0 + 0.02 * own_ms && memory <= 2048.0 + 0.02 * own_kib))
}

fn inaccurate_runs(bench: &Bench, script: &str) -> usize {
    // On a virtual machine the first touch of memory can take a second, which must not make a TLE.
    const LIMIT_MS: f64 = 20_000.0;
    let (mut worst_time, mut worst_memory, mut misses) = (0f64, 0f64, 0);
    for test in repeated(bench, script, LIMIT_MS) {
        let mut is_right = false;
        if let Some((time, memory, within_bounds)) = errors(&test) {
            worst_time = worst_time.max(time);
            worst_memory = worst_memory.max(memory);
            is_right = within_bounds && test["verdict"] == "RAN";
        }
        if !is_right {
            println!("  missed: {}", summary(&test));
            misses += 1;
        }
    }
    println!(
        "{script:<20} off by at most {worst_time:.1} ms and {worst_memory:.0} KiB; {misses} of {REPEATS} runs missed"
    );
    misses
}

fn badly_stopped_runs(bench: &Bench, script: &str, latest_ms: f64) -> usize {
    const LIMIT_MS: f64 = 600.0;
    // That is 1.5 times the limit, on an idle machine.
    const EARLIEST_MS: f64 = 900.0;
    let (mut longest, mut misses) = (0f64, 0);
    for test in repeated(bench, script, LIMIT_MS) {
        let time = test["cpu_ms"].as_f64().unwrap_or(f64::INFINITY);
        longest = longest.max(time);
        if test["verdict"] != "TLE" || !(EARLIEST_MS..=latest_ms).contains(&time) {
            println!("  missed: {}", summary(&test));
            misses += 1;
        }
    }
    println!(
        "{script:<20} ran for at most {longest:.0} ms with a limit of {LIMIT_MS} ms; {misses} of {REPEATS} runs missed"
    );
    misses
}

fn summary(test: &Value) -> String {
    format!(
        "{}, {} ms and {} KiB; its own microseconds and KiB: {}",
        test["verdict"], test["cpu_ms"], test["memory_kib"], test["evidence"]["output"]
    )
}

/// 1,000 submissions in 8 shards, against one plain run.
fn shards(bench: &Bench) {
    let bodies = ["", "", "", "b += a == 3;", "if (a == 2) return 1;", "oops", "", "a = 0;", "", ""];
    for submission in 0..1000 {
        let (problem, body) = (
            submission % 4,
            if submission % 97 == 0 { "while (a == 4) {}" } else { bodies[submission / 4 % bodies.len()] },
        );
        let source = format!(
            "#include <stdio.h>\nint main() {{ volatile int a, b; scanf(\"%d %d\", &a, &b); {body} printf(\"%d\", a + b); }}"
        );
        bench.write(&format!("solutions/p{problem}/student{submission}.c"), source);
        bench.write(&format!("problems/p{problem}/problem.toml"), "time_limit = \"200ms\"");
        bench.write(
            &format!("problems/p{problem}/tests/{}.in", submission % 5),
            format!("{} 1", submission % 5),
        );
        bench.write(
            &format!("problems/p{problem}/tests/{}.out", submission % 5),
            format!("{}", submission % 5 + 1),
        );
    }
    let verdicts = |report: Value| -> Vec<String> {
        let tests =
            |run| items(run, "tests").iter().map(|test| test["verdict"].to_string()).collect::<String>();
        items(&report, "runs")
            .iter()
            .map(|run| format!("{} {} {}", run["solution"], run["verdict"], tests(run)))
            .collect()
    };
    let run = "run --untrusted --no-diagnose";
    for shard in 1..=8 {
        bench.write(&format!("{shard}.json"), report(bench, &format!("{run} --shard {shard}/8")).to_string());
    }
    let merged = verdicts(report(bench, "merge 1.json 2.json 3.json 4.json 5.json 6.json 7.json 8.json"));
    assert_eq!((merged.len(), &merged), (1000, &verdicts(report(bench, run))));
    let count = |verdict: &str| merged.iter().filter(|run| run.contains(&format!(" \"{verdict}\" "))).count();
    println!(
        "shards: 1,000 submissions in 8 shards match one plain run: {:?}",
        ["AC", "WA", "RE", "TLE", "CE"].map(|verdict| (verdict, count(verdict)))
    );
}
