//! A machine that is busy, stops the judge, or kills a program. Every process that these tests load it
//! with or signal is their own.

use std::fs;
use std::process::Command;
use std::time::Duration;

use crate::space::{Done, Running, Space, at_once, eventually, has, has_sandbox, undisturbed};

/// `starve` stays ready to run for so many milliseconds, but lets any other thread go first.
const STARVING: &str = "#![allow(unused)]
use std::time::{Duration, Instant};
extern \"C\" { fn sched_setscheduler(pid: i32, policy: i32, priority: &i32) -> i32; }
fn starve(millis: u64) {
    let started = Instant::now();
    assert_eq!(unsafe { sched_setscheduler(0, 5, &0) }, 0);
    while started.elapsed() < Duration::from_millis(millis) {}
}
fn hear() -> String { std::io::stdin().lines().next().unwrap().unwrap() }";

fn starving(body: &str) -> String {
    format!("{STARVING}\nfn main() {{ {body} }}")
}

/// Builds first, and then judges on one processor that a busy process is using.
fn run_beside_busy_process(space: &Space, flags: &str) -> Done {
    space.json("run p --no-diagnose --time-limit 1ms");
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split("Cpus_allowed_list:").nth(1).unwrap().trim_start();
    let processor = allowed.split(|c: char| !c.is_ascii_digit()).next().unwrap();

    let spin = ["-c", processor, "bash", "-c", "while ((SECONDS < 120)); do :; done"];
    let _busy = Running(Command::new("taskset").args(spin).spawn().unwrap());
    space.shell(&format!("taskset -c {processor} judge run p -j1 --all --no-diagnose --format json {flags}"))
}

#[test]
fn threads_that_waited_for_a_processor_and_then_ended_were_not_idle() {
    if has("taskset") {
        let body = "let threads: u64 = hear().parse().unwrap();
            let started = Instant::now();
            while started.elapsed() < Duration::from_millis(2000) {
                std::thread::spawn(move || starve(2000 / threads)).join();
            }
            std::thread::sleep(Duration::from_millis(200));";
        let space = Space::new();
        space.test("1", "1", "").test("2", "20", "").file("solutions/p.rs", starving(body));
        run_beside_busy_process(&space, "--time-limit 300ms").tests("AC AC");
    }
}

#[test]
fn a_starved_interactor_does_not_make_the_solution_idle() {
    if has("taskset") {
        let space = Space::new();
        space
            .file("problems/p/tests/1.in", "")
            .file("problems/p/interactor.rs", starving("starve(2200); println!(\"go\");"))
            .file("solutions/p.rs", starving("hear();"));
        run_beside_busy_process(&space, "--time-limit 300ms").tests("AC");
    }
}

#[test]
fn a_starved_interactor_still_rejects_before_the_crash_that_follows() {
    if has("taskset") {
        let space = Space::new();
        space
            .file("problems/p/tests/1.in", "")
            .file(
                "problems/p/interactor.rs",
                starving("hear(); println!(\"-1\"); starve(500); std::process::exit(1)"),
            )
            .file("solutions/p.rs", starving("println!(\"99\"); assert_ne!(hear(), \"-1\");"));
        run_beside_busy_process(&space, "").tests("WA");
    }
}

#[test]
fn a_machine_too_busy_to_judge_on_gives_je() {
    if has("taskset") {
        let space = Space::new();
        space.test("1", "", "").file("solutions/p.rs", starving("starve(60_000);"));
        run_beside_busy_process(&space, "--time-limit 150ms").tests("JE").says("the machine is too busy");
    }
}

/// A process and all that descend from it, parents first.
fn family(root: u32) -> Vec<u32> {
    let mut parents = Vec::new();
    for entry in fs::read_dir("/proc").unwrap().flatten() {
        if let Ok(pid) = entry.file_name().to_string_lossy().parse::<u32>()
            && let Ok(stat) = fs::read_to_string(entry.path().join("stat"))
            && let Some((_, fields)) = stat.rsplit_once(") ")
        {
            parents.push((pid, fields.split(' ').nth(1).unwrap().parse::<u32>().unwrap()));
        }
    }

    let mut family = vec![root];
    let mut searched = 0;
    while let Some(&member) = family.get(searched) {
        family.extend(parents.iter().filter(|(_, parent)| *parent == member).map(|(pid, _)| pid));
        searched += 1;
    }
    family
}

fn member_named(root: u32, name: &str) -> Option<u32> {
    let is_named =
        |pid: &u32| fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|comm| comm.trim() == name);
    family(root).into_iter().find(is_named)
}

/// Some of them may have ended meanwhile.
fn signal(name: &str, pids: &[u32]) {
    let pids: Vec<_> = pids.iter().map(u32::to_string).collect();
    Command::new("sh").args(["-c", &format!("kill -s {name} {}", pids.join(" "))]).output().unwrap();
}

/// Runs a command, and calls `disturb` with its process id once it has started a program of this name.
fn disturbed(mut command: Command, program: &str, disturb: impl Fn(u32)) -> Done {
    let judge = command.spawn().unwrap();
    eventually("the program runs", || member_named(judge.id(), program).is_some());
    disturb(judge.id());
    judge.wait_with_output().unwrap().into()
}

fn pause(pids: &[u32]) {
    signal("STOP", pids);
    std::thread::sleep(Duration::from_secs(4));
    signal("CONT", pids);
}

/// Ctrl-Z reaches the judge alone, since launchers and programs have groups of their own.
fn ctrl_z(judge: u32) {
    pause(&[judge]);
}

/// As a batch system suspends a job.
fn suspend(judge: u32) {
    pause(&family(judge));
}

/// A dialogue of over a second, whose wall limit is 4 s.
fn slow_dialogue() -> Space {
    let space = Space::new();
    let interactor =
        "for n in 0..50 { println!(\"{n}\"); hear(); std::thread::sleep(Duration::from_millis(20)); }";
    space
        .file("problems/p/tests/1.in", "")
        .file("problems/p/problem.toml", "time_limit = 1.5")
        .file("problems/p/interactor.rs", starving(interactor))
        .file("solutions/p.rs", starving("for _ in 0..50 { println!(\"{}\", hear()); }"));
    space
}

#[test]
fn ctrl_z_or_a_suspension_in_a_dialogue_changes_no_verdict() {
    at_once([ctrl_z, suspend], |disturb| {
        let space = slow_dialogue();
        disturbed(space.command("run p -j1 --format json"), "main", disturb).tests("AC");
    });
}

#[test]
fn nor_does_ctrl_z_where_only_the_wall_clock_times_a_dialogue() {
    let space = slow_dialogue();
    let run = || {
        disturbed(space.command("run p -j1 --format json --runner portable --sandbox off"), "main", ctrl_z)
    };
    undisturbed(run, |done| done.test(0)["verdict"] == "AC");
}

#[test]
fn ctrl_z_or_a_suspension_in_a_batch_test_changes_no_verdict() {
    at_once([ctrl_z, suspend], |disturb| {
        let space = Space::acting("time_limit = 1", &[&["sleep 20"; 50].join("; ")]);
        disturbed(space.command("run p -j1 --format json"), "main", disturb).tests("AC");
    });
}

#[test]
fn ctrl_z_or_a_suspension_while_compiling_is_no_ce() {
    let language = "[languages.slow]\nextensions = [\"slow\"]\nrun = [\"cat\", \"{source}\"]\n\
        compile = [\"sh\", \"-c\", \"for n in 1 2 3 4 5; do sleep 0.2; done\"]";
    at_once([ctrl_z, suspend], |disturb| {
        let space = Space::adding().with_cold_cache();
        space
            .file("judge.toml", format!("compile_timeout = \"3s\"\n{language}"))
            .file("solutions/p.slow", "3");
        disturbed(space.command("run p --format json"), "sleep", disturb).runs("AC");
    });
}

#[test]
fn a_hang_up_ends_the_judge_except_under_nohup() {
    let space = Space::acting("time_limit = 10", &["sleep 2000"]);
    let hang_up = |judge| signal("HUP", &[judge]);
    // These tests may be under nohup themselves.
    let mut command = space.program("env");
    command.args(["--default-signal=HUP", "judge", "run", "p"]);
    disturbed(command, "main", hang_up).exits(130);

    let mut command = space.program("nohup");
    command.args(["judge", "run", "p", "--format", "json"]);
    disturbed(command, "main", hang_up).exits(0).tests("AC");
}

#[test]
fn launchers_hold_none_of_the_judges_streams_and_end_with_it_even_if_unused() {
    let space = Space::acting("time_limit = 60", &["sleep 60000"]);
    let judge = space.command("run p -j1").spawn().unwrap();
    eventually("the program runs", || member_named(judge.id(), "main").is_some());
    let is_launcher =
        |pid: &u32| fs::read_to_string(format!("/proc/{pid}/comm")).is_ok_and(|comm| comm == "launcher\n");
    let launchers: Vec<_> = family(judge.id()).into_iter().filter(is_launcher).collect();
    let stream = |pid: u32, number: u32| fs::read_link(format!("/proc/{pid}/fd/{number}")).ok();
    let held: Vec<_> =
        launchers.iter().flat_map(|&pid| (0..64).filter_map(move |number| stream(pid, number))).collect();
    let outputs = [1, 2].map(|number| stream(judge.id(), number).unwrap());

    signal("INT", &[judge.id()]);
    Done::from(judge.wait_with_output().unwrap()).exits(130);
    assert!(!launchers.is_empty());
    assert!(!outputs.iter().any(|output| held.contains(output)), "{held:?}");
    assert!(!launchers.iter().any(is_launcher), "{launchers:?}");
}

#[test]
fn a_kill_from_outside_is_je_and_one_of_its_own_is_re() {
    if has_sandbox() {
        let space = Space::acting("time_limit = 60", &["sleep 60000"]);
        let kill = |judge| signal("KILL", &[member_named(judge, "main").unwrap()]);
        disturbed(space.command("run p --format json"), "main", kill).tests("JE").says("killed from outside");

        let body = "extern \"C\" { fn kill(pid: u32, signal: i32); fn raise(signal: i32); }
            unsafe { if hear() == \"group\" { kill(0, 9) } else { raise(9) } }";
        space.test("1", "group", "").test("2", "self", "").file("solutions/p.rs", starving(body));
        space.json("run p --no-diagnose").tests("RE RE");
    }
}

#[test]
fn the_slurm_script_asks_for_whole_cores() {
    let space = Space::new();
    space.script("bin/sbatch", "echo \"$*\" >>submitted; echo 7");
    space.file("slurm.sh", include_str!("../../docs/cluster/slurm.sh"));
    space.shell("PATH=$PWD/bin:$PATH CORES=8 bash slurm.sh 2 results").exits(0);
    assert!(
        space.read("submitted").lines().next().unwrap().contains("--cpus-per-task=8 --threads-per-core=1")
    );
}
