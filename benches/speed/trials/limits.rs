//! Whether time limits hold under load, and on a slower machine.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::{items, report};
use crate::bench::{Bench, BusyProcesses, JUDGE, WORKLOADS, median};

const KINDS: [&str; 10] = [
    "powers",
    "matrices",
    "sorting",
    "subsequence",
    "pointers",
    "streaming",
    "hashing",
    "sieve",
    "buffered",
    "unbuffered",
];
const TESTS: usize = 20;

/// Makes a problem whose tests all ask for this amount of one kind of work.
fn add_tests(bench: &Bench, program: &Path, kind: &str, amount: usize, names: impl Iterator<Item = String>) {
    let (input, answer) =
        (bench.path(&format!("{kind}{amount}.in")), bench.path(&format!("{kind}{amount}.out")));
    fs::write(&input, format!("{kind} {amount}\n")).unwrap();
    let mut command = bench.command(program.to_str().unwrap(), "");
    command.stdin(fs::File::open(&input).unwrap()).stdout(fs::File::create(&answer).unwrap());
    assert!(command.status().unwrap().success());

    let folder = bench.path(&format!("problems/{kind}/tests"));
    fs::create_dir_all(&folder).unwrap();
    for name in names {
        fs::hard_link(&input, folder.join(format!("{name}.in"))).unwrap();
        fs::hard_link(&answer, folder.join(format!("{name}.out"))).unwrap();
    }
    bench.write(&format!("solutions/{kind}/main.rs"), WORKLOADS);
}

fn tests_of(bench: &Bench, args: &str) -> Vec<Value> {
    let result = report(bench, &format!("run --all --no-diagnose {args}"));
    items(&result["runs"][0], "tests").to_vec()
}

fn count(tests: &[Value], field: &str, wanted: impl Into<Value>) -> usize {
    let wanted = wanted.into();
    tests.iter().filter(|test| test[field] == wanted).count()
}

/// Each program's limit follows from its median time on the idle machine. It then runs 200 times at 75% of that limit,
/// and 20 times at 150%, beside a memory-hungry process for each core.
pub fn under_load(bench: &Bench) {
    const ROUNDS: usize = 10;
    let program = bench.built(WORKLOADS);
    let idle_ms = KINDS.map(|kind| {
        add_tests(bench, &program, kind, 100, (0..TESTS).map(|test| test.to_string()));
        let tests = tests_of(bench, &format!("{kind} -j1 --time-limit 20s -t ?"));
        median(tests.iter().map(|test| test["cpu_ms"].as_f64().unwrap()).collect())
    });

    let _busy = BusyProcesses::start(bench, &program, "hog 3600", num_cpus::get());
    let mut wrong = 0;
    for (kind, idle_ms) in KINDS.into_iter().zip(idle_ms) {
        let at = |share: f64| tests_of(bench, &format!("{kind} --time-limit {:.0}ms", idle_ms / share));
        let (within, over): (Vec<_>, _) = ((0..ROUNDS).flat_map(|_| at(0.75)).collect(), at(1.5));
        let (passed, failed) = (count(&within, "verdict", "AC"), count(&over, "verdict", "TLE"));
        let loaded_ms = median(within.iter().filter_map(|test| test["cpu_ms"].as_f64()).collect());
        println!(
            "{kind:<12} {idle_ms:>4.0} ms idle, {loaded_ms:>4.0} ms loaded; at 75%: {passed} of {} AC, {} run again; at 150%: {failed} of {} TLE",
            within.len(),
            count(&within, "rerun_alone", true),
            over.len()
        );
        let misjudged = within
            .iter()
            .filter(|it| it["verdict"] != "AC")
            .chain(over.iter().filter(|it| it["verdict"] != "TLE"));
        for test in misjudged {
            println!("  {}: {}", test["verdict"], test["message"]);
        }
        wrong += within.len() - passed + over.len() - failed;
    }
    assert!(wrong == 0, "{wrong} runs had a wrong verdict");
}

/// Each problem's limit is written on the machine as it is, and another amount of the same work is then judged on slower
/// machines: one that loses half of its CPU time evenly, and an emulator if there is one.
pub fn on_slower_machine(bench: &Bench) {
    const MOST_DRIFT: f64 = 0.2;
    /// Only this machine is held to that bound. The emulator is too uneven for it, and is there to show by how much.
    const HALF_SPEED: &str = "half speed";
    let program = bench.built(WORKLOADS);
    let mut machines = vec![(HALF_SPEED, "flags = ['--cfg', 'slowed']")];
    if which::which("qemu-x86_64").is_ok() {
        machines.push(("emulated", "run = ['qemu-x86_64', '{binary}']"));
    }
    let share_of_limit = |kind: &str, settings: &str| {
        bench.write("judge.toml", settings);
        let result = report(bench, &format!("run {kind} -j1 --all --no-diagnose -t judged*"));
        let run = &result["runs"][0];
        let times = items(run, "tests").iter().map(|test| test["cpu_ms"].as_f64().unwrap());
        // The least time counts, as it does for a verdict.
        let share = times.fold(f64::INFINITY, f64::min) / run["time_limit_ms"].as_f64().unwrap();
        (share, result["problems"][0]["time_factor"].as_f64())
    };

    let mut misses = 0;
    for kind in KINDS {
        bench.write("judge.toml", "");
        add_tests(bench, &program, kind, 100, ["timed".into()].into_iter());
        bench.run(&JUDGE, &format!("time {kind} --write --repeat 1"), "wrote the limit");
        add_tests(bench, &program, kind, 160, (0..6).map(|test| format!("judged{test}")));
        let (usual, _) = share_of_limit(kind, "");

        print!("{kind:<12} {:>3.0}% of its limit", usual * 100.0);
        for (name, slowing) in &machines {
            let (share, factor) =
                share_of_limit(kind, &format!("time_factor = 'auto'\n[languages.rust]\n{slowing}"));
            let drift = share / usual - 1.0;
            let factor = factor.map_or("none".into(), |factor| factor.to_string());
            print!("; {name}: factor {factor:>4}, share off by {:>+4.0}%", drift * 100.0);
            misses += usize::from(*name == HALF_SPEED && drift.abs() > MOST_DRIFT);
        }
        println!();
    }
    assert!(misses == 0, "{misses} shares are off by over {}%", MOST_DRIFT * 100.0);
}
