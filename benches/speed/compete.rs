//! The workload of a whole cargo-compete repository.

use std::fs;

use crate::bench::{Bench, JUDGE, entrant, race, seconds};
use crate::workloads::Workload;

pub const ALL: [Workload; 1] = [("cargo-compete", repository)];

const CONTESTS: usize = 10;
const PROBLEMS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
/// So many problems of each contest are solved, and the others are still `todo!()`.
const SOLVED: usize = 4;

/// This stands for proconio, so that nothing has to be downloaded.
const READER: &str = include_str!("../programs/reader.rs");
const UNSOLVED: &str = "fn main() {\n    let _values: Vec<i64> = reader::list();\n    todo!();\n}\n";
/// Each of these prints the number of distinct values, and they take longer and longer to compile.
const SOLUTIONS: [&str; SOLVED] = [
    "let count = (0..values.len()).filter(|&at| !values[..at].contains(&values[at])).count();",
    "let mut values = values;\n    values.sort();\n    values.dedup();\n    let count = values.len();",
    "let count = values.into_iter().collect::<std::collections::HashSet<_>>().len();",
    "let mut tally = std::collections::BTreeMap::new();\n    \
     for value in values {\n        *tally.entry(value).or_insert(0) += 1;\n    }\n    let count = tally.len();",
];

fn suite(problem: &str) -> String {
    let case = |count: usize| {
        let values = "7 ".repeat(count) + "9";
        format!(
            "  - name: sample{count}\n    in: |\n      {}\n      {values}\n    out: |\n      2\n",
            count + 1
        )
    };
    format!(
        "---\ntype: Batch\ntimelimit: 2s\nmatch: Lines\n\ncases:\n{}\nextend:\n  - type: Text\n    \
         path: \"./{problem}\"\n    in: /in/*.txt\n    out: /out/*.txt\n",
        String::from_iter((1..=3).map(case))
    )
}

/// Each package is a workspace of its own, or cargo would look for one in this project's folder.
fn manifest(name: &str) -> String {
    format!("[package]\nname = \"{name}\"\nversion = \"0.1.0\"\nedition = \"2021\"\n\n[workspace]\n\n")
}

fn write_contest(bench: &Bench, contest: &str) {
    let (mut aliases, mut binaries) = (String::new(), String::new());
    for (index, problem) in PROBLEMS.iter().enumerate() {
        let address = format!("https://atcoder.jp/contests/{contest}/tasks/{contest}_{problem}");
        aliases += &format!("{contest}-{problem} = {{ alias = \"{problem}\", problem = \"{address}\" }}\n");
        binaries += &format!("[[bin]]\nname = \"{contest}-{problem}\"\npath = \"src/bin/{problem}.rs\"\n\n");
        let source = SOLUTIONS.get(index).map_or(UNSOLVED.into(), |body| {
            format!(
                "fn main() {{\n    let values: Vec<i64> = reader::list();\n    {body}\n    println!(\"{{count}}\");\n}}\n"
            )
        });
        bench.write(&format!("{contest}/src/bin/{problem}.rs"), source);
        bench.write(&format!("{contest}/testcases/{problem}.yml"), suite(problem));
    }
    bench.write(
        &format!("{contest}/Cargo.toml"),
        format!(
            "{}[package.metadata.cargo-compete.bin]\n{aliases}\n{binaries}\
             [dependencies]\nreader = {{ path = \"../reader\" }}\n",
            manifest(contest)
        ),
    );
    bench.run("cargo", &format!("generate-lockfile --offline --manifest-path {contest}/Cargo.toml"), "");
}

fn repository(bench: &Bench) {
    bench.write("compete.toml", "test-suite = \"{{ manifest_dir }}/testcases/{{ bin_alias }}.yml\"\n");
    bench.write("reader/Cargo.toml", manifest("reader"));
    bench.write("reader/src/lib.rs", READER);
    let contests = Vec::from_iter((0..CONTESTS).map(|number| format!("abc{}", 300 + number)));
    for contest in &contests {
        write_contest(bench, contest);
    }

    let judge = || {
        _ = fs::remove_dir_all(bench.path(".cache"));
        let mut printed = Vec::new();
        let time =
            seconds(|| printed = bench.command(&JUDGE, "run . --format json").output().unwrap().stdout);
        let report: serde_json::Value = serde_json::from_slice(&printed).unwrap();
        let runs = report["runs"].as_array().unwrap();
        let count = |verdict: &str| runs.iter().filter(|run| run["verdict"] == verdict).count();
        let unsolved = PROBLEMS.len() - SOLVED;
        assert_eq!((count("AC"), count("RE")), (CONTESTS * SOLVED, CONTESTS * unsolved), "{}", runs[0]);
        time
    };
    // cargo-compete gives all its contests one target folder too.
    let cargo = || {
        _ = fs::remove_dir_all(bench.path("target"));
        let build = |contest| {
            let args =
                format!("build --release --offline --target-dir target --manifest-path {contest}/Cargo.toml");
            bench.run("cargo", &args, "Finished").0
        };
        contests.iter().map(build).sum()
    };
    race(
        "a cargo-compete repository of 60 binaries, cold",
        3,
        [entrant("judge", None, judge), entrant("cargo build --release", Some(1.1), cargo)],
    );
}
