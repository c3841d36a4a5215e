//! Limits, true figures, and leaving nothing behind.

use crate::space::{Done, Space, eventually, files_below, has, has_sandbox, on_numbers, undisturbed};

fn figure(done: &Done, test: usize, field: &str) -> f64 {
    done.test(test)[field].as_f64().unwrap()
}

/// What the program's `usage` printed: its CPU time in microseconds and its peak memory in KiB.
fn own_figures(done: &Done, test: usize) -> Vec<f64> {
    let output = &done.test(test)["evidence"]["output"];
    output.as_str().unwrap().split(' ').map(|number| number.parse().unwrap()).collect()
}

/// The milliseconds of CPU time that the judge counts beyond the program's own figure.
fn excess_time(done: &Done, test: usize) -> f64 {
    figure(done, test, "cpu_ms") - own_figures(done, test)[0] / 1e3
}

#[test]
fn a_busy_program_is_stopped_soon_after_the_limit_and_a_sleeper_is_called_idle() {
    let space = Space::acting("time_limit = \"400ms\"", &["burn 20000", "sleep 60000", "threads 20000"]);
    // The promise is 550 ms; a starved launcher looks late.
    let done = undisturbed(
        || space.json("run p --all -j1 --no-diagnose").tests("TLE TLE TLE").says("idle"),
        |done| figure(done, 0, "cpu_ms") < 1500.0 && figure(done, 2, "cpu_ms") < 1500.0,
    );
    assert!(figure(&done, 1, "wall_ms") < 10_000.0);
}

#[test]
fn memory_over_the_limit_is_mle_wherever_it_lies() {
    let space = Space::acting(
        "memory_limit = \"64MiB\"",
        &["heap 200", "global 200", "recurse 200", "heap 200; sleep 60000", "heap 30", "assert 2"],
    );
    space.json("run p --no-diagnose").tests("MLE MLE MLE MLE AC RE");
}

#[test]
fn the_stack_may_grow_to_the_memory_limit_or_the_judge_warns() {
    let space = Space::acting("", &["recurse 60"]);
    space.json("run p").tests("AC").omits("warning: the hard stack");
    space
        .shell("ulimit -s 8192; judge run p --format json")
        .tests("JE")
        .says("8 MiB of stack (`ulimit -s`)")
        .says("warning: the hard stack limit is 8 MiB");
}

#[test]
fn an_inherited_limit_on_address_space_is_named() {
    let space = Space::acting("", &["recurse 1"]);
    space.json("run p").tests("AC");
    space.shell("ulimit -v 8388608; judge run p").exits(0).says("warning: programs may reserve only 8 GiB");
}

/// Judges under a hard limit, which must give these verdicts, and under a soft one, which the judge lifts.
#[track_caller]
fn under_limit(space: &Space, limit: &str, verdicts: &str) -> Done {
    let usual = space.json("run p --all --no-diagnose").each("/runs/0/tests", "verdict");
    let run =
        |kind| space.shell(&format!("ulimit -{kind}{limit}; judge run p --all --no-diagnose --format json"));
    assert!(!usual.contains("JE"));
    run("S").tests(&usual);
    run("").tests(verdicts)
}

#[test]
fn an_inherited_limit_on_file_size_is_je_for_what_meets_it() {
    let space = Space::acting("", &["stderr 100000", "lines 100000", "litter 1", "exit 3"]).with_cold_cache();
    let named = "64 KiB for a file (`ulimit -f`)";
    space.shell("ulimit -f 64; judge run p --format json").runs("JE").says(named);
    assert_eq!(space.leftovers().len(), 0);
    under_limit(&space, "f 64", "AC JE JE RE").says(named);
    space.json("run p -t 1 --runner portable --sandbox off").tests("AC");
    space
        .shell("ulimit -f 64; judge run p --all --format json --no-diagnose --runner portable --sandbox off")
        .tests("AC JE JE RE");

    // The judge's own copy of an input meets it first.
    space.file("problems/p/problem.toml", "input_file = \"in.txt\"").test("1", &"x".repeat(100_000), "");
    space.shell("ulimit -f 64; judge run p -t 1 --format json").tests("JE").says(named);
    assert_eq!(space.leftovers().len(), 0);
}

#[test]
fn output_that_was_cut_short_unnoticed_is_not_wa() {
    let space = Space::new();
    let body = "extern \"C\" { fn signal(signal: i32, action: usize); }
        unsafe { signal(25, 1) };
        std::io::Write::write_all(&mut std::io::stdout(), \"x\\n\".repeat(50_000).as_bytes());";
    space.test("1", "", &"x\n".repeat(50_000)).file("solutions/p.rs", on_numbers(body));
    under_limit(&space, "f 64", "JE").says("`ulimit -f`");
}

#[test]
fn inherited_limits_on_time_and_memory_are_je_for_what_meets_them() {
    let space = Space::acting("time_limit = 20\nmemory_limit = 1024", &["burn 1300", "exit 3"]);
    under_limit(&space, "t 1", "JE RE").says("of CPU time (`ulimit -t`)");
    space.test("1", "heap 450; print ok", "ok");
    under_limit(&space, "v 614400", "JE RE").says("600 MiB of reserved memory (`ulimit -v`");
}

#[test]
fn a_runtime_that_dies_or_hangs_silently_for_lack_of_address_space_is_je() {
    let java = "public class Main { public static void main(String[] words) { System.out.println(3); } }";
    for (program, file, source, limit) in
        [("javac", "p.java", java, "v 400000"), ("node", "p.js", "console.log(3)", "v 1500000")]
    {
        if has(program) {
            let space = Space::adding();
            space.file(&format!("solutions/{file}"), source).json("run p").runs("AC");
            // How much a runtime reserves differs between versions, and some may fit.
            let done = space.shell(&format!("ulimit -{limit}; judge run p --format json"));
            if done.each("/runs", "verdict") != "AC" {
                done.runs("JE").says("reserved memory (`ulimit -v`");
            }
        }
    }
}

#[test]
fn few_open_files_mean_fewer_jobs_or_a_refusal() {
    let space = Space::acting("", &["sleep 20"; 40]);
    space.shell("ulimit -n 64; judge run p -j40 --format json").exits(0).runs("AC");
    space.shell("ulimit -n 40; judge run p").exits(2).says("40 open files (`ulimit -n`)");

    let body = "let open: Vec<_> = (0..200).map(|_| std::fs::File::open(\"/dev/null\").unwrap()).collect();";
    let space = Space::new();
    space.test("1", "", "").file("solutions/p.rs", on_numbers(body));
    under_limit(&space, "n 100", "JE").says("`ulimit -n`");
}

#[test]
fn an_inherited_limit_on_processes_is_je_for_what_meets_it() {
    let body = "for _ in 0..3100 {
            std::thread::Builder::new().stack_size(1 << 16).spawn(|| loop { std::thread::park() }).unwrap();
        }";
    let space = Space::new();
    space
        .test("1", "", "")
        .file("solutions/p.rs", on_numbers(body))
        .file("problems/p/problem.toml", "time_limit = 20");
    if space.shell("id -u").stdout == "0\n" {
        // The kernel does not hold root to it.
        under_limit(&space, "u 3000", "AC");
    } else {
        under_limit(&space, "u 3000", "JE").says("`ulimit -u`");
    }
}

/// Makes every write to a file in the cache's temporary folders fail, as on a full disk.
const FULL_DISK: &str = r#"#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
ssize_t write(int descriptor, const void *bytes, size_t count) {
    char link[64], path[4096] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    if (readlink(link, path, sizeof path - 1) > 0 && strstr(path, "/judge-v1/tmp/")) {
        errno = ENOSPC;
        return -1;
    }
    return syscall(SYS_write, descriptor, bytes, count);
}"#;

#[test]
fn a_full_disk_is_je_but_only_saying_so_is_not() {
    if has("gcc") {
        let space = Space::new();
        let body = "use std::io::Write;
            match n[0] {
                1 => drop(std::io::stdout().write_all(\"x\\n\".repeat(500_000).as_bytes())),
                2 => std::fs::write(\"notes\", \"x\").unwrap(),
                _ => panic!(\"No space left on device\"),
            }";
        space.test("1", "1", &"x\n".repeat(500_000)).test("2", "2", "").test("3", "3", "");
        // Linked dynamically, so that the mock binds it too.
        let dynamic = "[languages.rust]\ncompile = [\"rustc\", \"-o\", \"{binary}\", \"{source}\"]";
        space
            .file("solutions/p.rs", on_numbers(body))
            .file("judge.toml", dynamic)
            .file("../full.c", FULL_DISK);
        space.shell("gcc -shared -fPIC -o ../full.so ../full.c").exits(0);

        let run = "judge run p --all --no-diagnose --sandbox off --format json";
        space.shell(run).tests("AC AC RE");
        space
            .shell(&format!("LD_PRELOAD=$PWD/../full.so {run} -t 1 -t 2"))
            .tests("JE JE")
            .says("No space left on device")
            .says("JUDGE_CACHE_DIR");
    }
}

#[test]
fn only_the_report_of_the_crash_can_turn_it_into_mle() {
    if has("python3") {
        let space = Space::new();
        let solution = "import sys
kind = input()
if kind == 'real': bytearray(1 << 60)
if kind == 'quoted': assert kind == '' or MemoryError is None
if kind == 'printed': print('no MemoryError so far', file=sys.stderr); 1 / 0
try: bytearray(1 << 60)
except MemoryError: [][0]
";
        for (number, kind) in (1..).zip(["real", "quoted", "printed", "handled"]) {
            space.test(&number.to_string(), kind, "");
        }
        space.file("solutions/p.py", solution).json("run p --all").tests("MLE RE RE RE");
    }
}

#[test]
fn endless_output_is_ole_and_little_of_it_is_kept() {
    let space = Space::acting("output_limit = \"8MiB\"", &["flood", "litter 200"]).with_cold_cache();
    space.json("run p").tests("OLE OLE");
    let kept = files_below(&space.cache().join("judge-v1/kept"));
    assert!(kept.iter().map(|path| path.metadata().unwrap().len()).sum::<u64>() <= 2 << 20);
    assert_eq!(space.leftovers(), [""; 0].map(std::path::PathBuf::from));
}

#[test]
fn freeing_memory_after_the_exit_is_not_the_programs_time() {
    const RUNS: usize = 4;
    let space = Space::acting("time_limit = 60", &[]);
    for test in 0..RUNS {
        space.file(&format!("problems/p/tests/{test}.in"), "heap 240; usage");
    }
    // Freeing this takes about 24 ms, and counts until the launcher gets a processor and sees the exit.
    // On a busy machine that is often late, but one prompt run shows that the time is left out.
    let done = undisturbed(
        || space.json("run p -j1").tests(&["RAN"; RUNS].join(" ")),
        |done| (0..RUNS).any(|test| excess_time(done, test) < 8.0),
    );
    for test in 0..RUNS {
        assert!(excess_time(&done, test) >= -0.1, "too much is left out: {}", done.stdout);
    }
}

#[test]
fn every_run_may_use_all_the_judges_processors() {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let ours = status.lines().find(|line| line.starts_with("Cpus_allowed:")).unwrap();
    let space = Space::acting("", &[]);
    for test in 0..40 {
        space.file(&format!("problems/p/tests/{test}.in"), "processors");
        space.file(&format!("problems/p/tests/{test}.out"), ours);
    }
    space.json("run p -j1 --no-diagnose").exits(0).runs("AC");
}

#[test]
fn figures_agree_with_the_programs_own() {
    let space = Space::acting("time_limit = 10", &[]);
    let scripts = ["heap 200; usage", "usage", "burn 300; usage", "threads 300; usage"];
    for (number, script) in (1..).zip(scripts) {
        space.file(&format!("problems/p/tests/{number}.in"), script);
    }
    // The CPU time of 200 MiB has its own test.
    let done = undisturbed(
        || space.json("run p -j1").tests("RAN RAN RAN RAN"),
        |done| (1..scripts.len()).all(|test| excess_time(done, test) < 30.0),
    );
    for test in 0..scripts.len() {
        // A debug build's launcher is a mebibyte larger.
        let own_kib = own_figures(&done, test)[1];
        let error = (figure(&done, test, "memory_kib") - own_kib).abs();
        assert!(error <= 3072.0 + 0.02 * own_kib, "{}", done.stdout);
        assert!(excess_time(&done, test) >= -0.1, "{}", done.stdout);
    }
}

#[test]
fn a_launcher_stays_small_without_faulting_its_pages_in_for_every_run() {
    const RUNS: usize = 120;
    let space = Space::acting("time_limit = 10", &[]);
    for number in 1..=RUNS {
        space.file(&format!("problems/p/tests/{number}.in"), "faults-of-parent");
    }
    let done = space.json("run p -j1").tests(&["RAN"; RUNS].join(" "));

    let mut faults: Vec<u64> = Vec::new();
    for test in done.report()["runs"][0]["tests"].as_array().unwrap() {
        // A debug build's launcher takes 4.4 MiB with the smallest pieces, and over 10 with the first.
        assert!(test["memory_kib"].as_u64().unwrap() < 7 * 1024, "{test}");
        faults.push(test["evidence"]["output"].as_str().unwrap().trim().parse().unwrap());
    }
    faults.sort_unstable();
    // Dropping the pages once costs a hundred faults or more, and happens now and then.
    let mut faults_per_run: Vec<u64> = faults[RUNS / 2..].windows(2).map(|pair| pair[1] - pair[0]).collect();
    faults_per_run.sort_unstable();
    assert!(faults_per_run[faults_per_run.len() * 3 / 4] < 20, "{faults:?}");
}

#[test]
fn children_count_where_a_language_allows_them() {
    let space = Space::acting(
        "time_limit = 1\nmemory_limit = 64",
        &["child burn 300", "child burn 20000", "child heap 200", "orphan sleep 60000"],
    );
    let done = space
        .file("judge.toml", "[languages.rust]\nprocesses = true")
        .json("run p --all --no-diagnose -j1")
        .tests("AC TLE MLE AC");
    assert!(figure(&done, 0, "cpu_ms") >= 300.0);
}

#[test]
fn too_many_jobs_change_no_verdict() {
    let space = Space::acting("time_limit = 1", &["burn 600"; 8]);
    // Only CPU time that a stall has inflated is excused. A TLE by the wall clock is not.
    undisturbed(|| space.json("run p -j8"), |done| none_took_over(done, 1000.0))
        .exits(0)
        .tests("AC AC AC AC AC AC AC AC");
}

fn none_took_over(done: &Done, cpu_ms: f64) -> bool {
    let report = done.report();
    let tests = report["runs"][0]["tests"].as_array().unwrap();
    tests.iter().all(|test| test["cpu_ms"].as_f64().is_none_or(|time| time <= cpu_ms))
}

#[test]
fn a_result_near_the_limit_is_flagged_but_not_in_doubt() {
    // A burn never ends early, so it aims just above 80% of the limit and leaves the rest for noise.
    let space = Space::acting("time_limit = 1", &["burn 805", "burn 805"]);
    // A starved run reaches the wall limit, and is rightly run again.
    let within_limit =
        |done: &Done| none_took_over(done, 1000.0) && !done.stdout.contains("reached the wall limit");
    undisturbed(|| space.json("run p -j2"), within_limit)
        .exits(0)
        .has("/runs/0/tests", "rerun_alone", "null null")
        .has("/runs/0/tests", "near_limit", "true true")
        .omits("run again alone");

    // `merge` gives the terminal report of the very run whose figures were seen.
    let alone = undisturbed(|| space.json("run p -j1 -t 1"), within_limit).exits(0);
    space
        .file("alone.json", alone.stdout)
        .run("merge alone.json")
        .exits(0)
        .says("near the limit")
        .omits("alone");
}

#[test]
fn a_slow_test_is_run_again_alone_only_if_its_company_could_be_to_blame() {
    let judged = |script: &str| {
        let space = Space::acting("time_limit = \"300ms\"", &[script, script]);
        let had_company = |done: &Done| done.test(0)["rerun_alone"] == true || !none_took_over(done, 590.0);
        undisturbed(|| space.json("run p -j2 --all --no-diagnose"), had_company).tests("TLE TLE").test(0)
    };
    assert!(judged("burn 20000")["rerun_alone"].is_null());
    assert_eq!(judged("heap 32; burn 20000")["rerun_alone"], true);

    // Alone it is stopped before it fails in another way, and so it must be in company.
    let late_failure = judged("burn 450; heap 300");
    assert_eq!(late_failure["verdict"], "TLE");
}

#[test]
fn a_child_that_holds_stdout_neither_delays_nor_survives_the_verdict() {
    let space = Space::acting("time_limit = 20", &["orphan sleep 60000"]);
    let done = space.json("run p --sandbox off").tests("AC");
    assert!(figure(&done, 0, "wall_ms") < 10_000.0);
    assert_eq!(space.live_programs(), 0);
}

#[test]
fn an_ignored_sigchld_changes_nothing() {
    let space = Space::acting("", &["sleep 1", "exit 3"]);
    for runner in ["native", "portable --sandbox off"] {
        space
            .shell(&format!("trap '' CHLD; exec judge run p --no-diagnose --format json --runner {runner}"))
            .tests("AC RE");
    }
}

#[test]
fn nothing_survives_an_interrupt_or_a_kill() {
    for (sandbox, script, processes) in
        [("auto", "litter 2; sleep 60000", 1), ("off", "litter 2; orphan sleep 60000; sleep 60000", 2)]
    {
        let space = Space::acting("time_limit = 60", &[script]);
        for (signal, code) in [("INT", Some(130)), ("KILL", None)] {
            let mut judge = space.start(&format!("run p --sandbox {sandbox}"));
            eventually("the solution runs", || space.live_programs() == processes);
            assert_eq!(judge.signal(signal), code);
            if signal == "INT" {
                assert_eq!((space.live_programs(), space.leftovers().len()), (0, 0));
            }
            let killed = std::time::Instant::now();
            eventually("the solution is gone", || space.live_programs() == 0);
            assert!(killed.elapsed().as_secs() < 30, "it ended by itself");
        }
    }
}

#[test]
fn a_test_does_not_inherit_the_files_of_the_last() {
    let space = Space::acting("", &["litter 2"]);
    space.test("2", "listing", "0").json("run p -j1").tests("AC AC");
}

#[test]
fn the_portable_runner_enforces_what_it_can_and_says_what_it_cannot() {
    let space = Space::acting(
        "time_limit = \"400ms\"\noutput_limit = 8",
        &["burn 50", "print no", "exit 3", "burn 20000", "sleep 60000", "flood"],
    );
    let done = space
        .json("run p --runner portable --sandbox off --all --no-diagnose -j1")
        .tests("AC WA RE TLE TLE OLE");
    assert!(figure(&done, 0, "cpu_ms") >= 50.0);
    space.run("run p --runner portable --sandbox require").exits(2).says("has no sandbox");
    if has_sandbox() {
        space.run("run p -t 1").exits(0).omits("warning");
    }
}

#[test]
fn a_memory_limit_that_cannot_be_measured_is_refused() {
    let space = Space::adding();
    space.file("solutions/p.rs", "fn main() { println!(\"3\"); }");
    space.run("run p --memory-limit 1").exits(2).says("1 MiB is below the 4 MiB").omits("MLE");
    space.file("problems/p/problem.toml", "memory_limit = '256KiB'");
    space.run("run p").exits(2).says("that can be measured").says("--memory-limit");
    space.json("run p --memory-limit 16").runs("AC");
}
