//! The workloads of `input.spec`.

use std::fs::File;

use crate::bench::{Bench, JUDGE, entrant, race, seconds};
use crate::workloads::Workload;

pub const ALL: [Workload; 3] = [("spec", beside_testlib), ("spec-memory", memory), ("full-size", full_size)];

const LIST: &str = "n\na[n]\nwhere\n1 <= n <= 2e5\n-1e9 <= a <= 1e9\n";
const TREE: &str = "n\nrepeat n - 1\n  u v\nwhere\n2 <= n <= 2e5\ntree(n, u, v)\n";
const ROUNDS: usize = 21;

/// Times a command whose stdin is a file, if any. What it prints goes through a pipe, so that no disk is timed.
fn piped(bench: &Bench, program: &str, args: &str, from: Option<&str>) -> f64 {
    let mut command = bench.command(program, args);
    if let Some(from) = from {
        command.stdin(File::open(bench.path(from)).unwrap());
    }
    seconds(|| assert!(command.output().unwrap().status.success(), "{program} {args} failed"))
}

/// Each side validates what the other has generated.
fn beside_testlib(bench: &Bench) {
    for (name, spec, source) in [
        ("list", LIST, include_str!("../programs/testlib_list.cpp")),
        ("tree", TREE, include_str!("../programs/testlib_tree.cpp")),
    ] {
        bench.write(&format!("problems/{name}/input.spec"), spec);
        bench.write(&format!("problems/{name}/tests/1.in"), "");
        bench.write("peer.cpp", source);
        let built = bench.command("g++", "-O2 -std=c++17 -o peer peer.cpp").output();
        if !built.is_ok_and(|output| output.status.success()) {
            return println!(
                "a spec beside testlib: skipped, since g++ finds no testlib.h; set CPLUS_INCLUDE_PATH"
            );
        }
        let (peer, test) = (bench.path("peer").display().to_string(), format!("problems/{name}/tests/1.in"));

        let [example, tiny] = ["full", "2"].map(|size| format!("spec {name} --example {size}"));
        bench.write("own.in", bench.run(&JUDGE, &example, "200000").1);
        bench.write(&test, bench.run(&peer, "1", "200000").1);
        race(
            &format!("generating a {name} of 200,000"),
            ROUNDS,
            [
                entrant("judge", None, || piped(bench, &JUDGE, &example, None)),
                entrant("testlib", Some(1.0), || piped(bench, &peer, "1", None)),
                entrant("judge, with an input of 2", None, || piped(bench, &JUDGE, &tiny, None)),
            ],
        );
        race(
            &format!("validating a {name} of 200,000"),
            ROUNDS,
            [
                entrant("judge", None, || {
                    bench.run(&JUDGE, &format!("spec {name}"), "accepts 1 stored test").0
                }),
                entrant("testlib", Some(1.0), || piped(bench, &peer, "", Some("own.in"))),
            ],
        );
    }
}

fn memory(bench: &Bench) {
    println!("the judge's peak memory, as a multiple of the input (target 10x)");
    let digits = LIST.replace("-1e9 <= a <= 1e9", "0 <= a <= 9").replace("2e5", "1e7");
    for (name, spec) in
        [("list", LIST.replace("2e5", "2e6")), ("digits", digits), ("tree", TREE.replace("2e5", "2e6"))]
    {
        let test = format!("problems/{name}/tests/1.in");
        bench.write(&format!("problems/{name}/input.spec"), spec);
        bench.write(&test, "");
        let mut generate = bench.command(&JUDGE, &format!("spec {name} --example full"));
        let generating = Bench::peak_kib(generate.stdout(File::create(bench.path(&test)).unwrap()));
        let mut validate = bench.command(&JUDGE, &format!("spec {name}"));
        let validating = Bench::peak_kib(validate.stdout(File::create(bench.path("said")).unwrap()));

        let input_kib = std::fs::metadata(bench.path(&test)).unwrap().len() as f64 / 1024.0;
        let [generating, validating] = [generating, validating].map(|kib| f64::from(kib) / input_kib);
        let verdict = if generating.max(validating) <= 10.0 { "met" } else { "MISSED" };
        println!(
            "  {name:<8}{:>6.0} MiB: generating {generating:.1}x, validating {validating:.1}x {verdict}",
            input_kib / 1024.0
        );
    }
}

fn full_size(bench: &Bench) {
    bench.write("problems/sum/input.spec", LIST);
    bench.write("problems/sum/tests/1.in", "1\n2\n");
    bench.write("problems/sum/tests/1.out", "3\n");
    bench.write("solutions/sum.rs", include_str!("../programs/sum.rs"));
    race(
        "a linear solution on 200,000 numbers (target: 1,000 ms more)",
        7,
        [
            entrant("judge --full-size", None, || {
                bench.run(&JUDGE, "run sum --full-size", "13 inputs ran").0
            }),
            entrant("the sample alone", None, || bench.judge("run sum")),
        ],
    );
}
