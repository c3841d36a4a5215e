//! A heuristic contest's daily work: a thousand seeds, and a long history.

use std::fs;

use crate::bench::{Bench, JUDGE, entrant, race};
use crate::workloads::Workload;

pub const ALL: [Workload; 2] = [("seeds", seeds), ("noise", noise)];

const COUNT: usize = 1000;
const VIS: &str = include_str!("../../tests/fixtures/ahc/vis.rs");
const PAHCER: &str = r#"
general = { version = "0.3.0" }
problem = { problem_name = "p", objective = "Max", score_regex = '(?m)^\s*Score\s*=\s*(?P<score>\d+)\s*$' }

[test]
start_seed = 0
end_seed = 1000
threads = 2
out_dir = "./pahcer"
compile_steps = []

[[test.test_steps]]
program = "./solver"
args = []
stdin = "./new/tools/in/{SEED04}.txt"
stdout = "./out/{SEED04}.txt"
stderr = "./err/{SEED04}.txt"
measure_time = true

[[test.test_steps]]
program = "./vis"
args = ["./new/tools/in/{SEED04}.txt", "./out/{SEED04}.txt"]
measure_time = false
"#;

fn seeds(bench: &Bench) {
    for folder in ["new", "old"] {
        bench.write(&format!("{folder}/problem.toml"), "objective = \"maximize\"");
        bench.write(&format!("{folder}/a.rs"), include_str!("../programs/copy.rs"));
        bench.write(
            &format!("{folder}/tools/Cargo.toml"),
            "[package]\nname = \"tools\"\nedition = \"2021\"\n[workspace]\n",
        );
        bench.write(&format!("{folder}/tools/src/bin/vis.rs"), VIS);
        for seed in 0..COUNT {
            bench.write(&format!("{folder}/tools/in/{seed:04}.txt"), format!("{}\n", seed + 1));
        }
    }
    bench.judge("run old");
    for id in 2..=COUNT {
        fs::copy(bench.path("old/.history/1.json"), bench.path(&format!("old/.history/{id}.json"))).unwrap();
    }
    let with_no_history = || {
        _ = fs::remove_dir_all(bench.path("new/.history"));
        bench.judge("run new -j2")
    };

    bench.write("pahcer_config.toml", PAHCER);
    bench.run("rustc", "-O --edition=2021 -o solver new/a.rs", "");
    bench.run("rustc", "-O --edition=2021 -o vis new/tools/src/bin/vis.rs", "");
    let pahcer = entrant("pahcer", Some(1.0), || bench.run("pahcer", "run", "1000 / 1000").0);
    race(
        "1,000 seeds",
        7,
        [entrant("judge", None, with_no_history), pahcer.filter(|_| which::which("pahcer").is_ok())],
    );
    race(
        "the same, after 1,000 such runs",
        7,
        [
            entrant("with that history", None, || bench.judge("run old -j2")),
            entrant("with none", Some(1.1), with_no_history),
        ],
    );
}

/// The bundled solver against itself, with two random seeds in each trial.
fn noise(bench: &Bench) {
    fs::remove_file(bench.path("judge.toml")).unwrap();
    bench.run(&JUDGE, "init --examples", "");
    let mut undecided = 0;
    for trial in 0..100 {
        let run = |seed| bench.run(&JUDGE, &format!("run tour -s annealing --env SEED={seed}"), "AC").1;
        run(2 * trial);
        undecided += usize::from(run(2 * trial + 1).contains("not distinguishable"));
    }
    println!("a solver against itself\n  not distinguishable in {undecided} of 100 trials, target 90");
    assert!(undecided >= 90);
}
