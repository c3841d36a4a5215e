//! What must hold on every system. The programs are in Python, so that these can also run under Wine, which
//! has no compiler; on Linux they take the runner of macOS.

use std::time::Duration;

use crate::space::{Done, Space, eventually, has, path_after};

const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const SUM: &str = "print(sum(map(int, input().split())))";
/// Does what its input says.
const OBEYING: &str = "import ctypes, os, subprocess, sys, time\nexec(input())\nprint('ok')";

/// In seconds. Under Wine the wall clock counts, and Python takes long to start.
const TIME_LIMIT: f64 = if cfg!(windows) { 3.0 } else { 1.0 };

fn space() -> Option<Space> {
    has(PYTHON).then(Space::new)
}

fn judge(space: &Space, args: &str) -> Done {
    Done::of(space.command(args).args(["--sandbox", "off"]).env("JUDGE_RUNNER", "portable"))
}

fn obeying(scripts: &[&str]) -> Option<Space> {
    let space = space()?;
    space.file("solutions/p.py", OBEYING);
    for (number, script) in (1..).zip(scripts) {
        space.test(&number.to_string(), script, "ok");
    }
    Some(space)
}

#[test]
fn problems_are_found_under_names_with_spaces_and_korean() {
    let Some(space) = space() else { return };
    space
        .file("problems/첫 대회/두 수/tests/예제 1.in", "1 2\r\n")
        .file("problems/첫 대회/두 수/tests/예제 1.out", "3");
    space.file("solutions/첫 대회/두 수/내 풀이.py", format!("from _도움 import *\n{SUM}"));
    space.file("solutions/첫 대회/두 수/_도움.py", "");
    for target in ["", "'첫 대회'", "'첫 대회/두 수'", "'solutions/첫 대회/두 수/내 풀이.py'"]
    {
        let done = judge(&space, &format!("run {target} --format json")).exits(0).runs("AC");
        let done = done.has("/runs", "solution", "solutions/첫 대회/두 수/내 풀이.py").has(
            "/runs",
            "problem",
            "첫 대회/두 수",
        );
        done.has("/runs/0/tests", "name", "예제 1");
    }
    let by_own_separator = space.path("solutions").join("첫 대회").join("두 수");
    Done::of(space.command("run --sandbox off").arg(by_own_separator)).exits(0).says("내 풀이.py  AC");

    let lone = Space::bare();
    lone.file("a b.py", SUM).file("tests/1.in", "2 2").file("tests/1.out", "4");
    judge(&lone, "run 'a b.py'").exits(0);
}

#[test]
fn each_verdict_is_given_and_explained() {
    let crash =
        "ctypes.CFUNCTYPE(None)(8)() if os.name != 'nt' else ctypes.windll.kernel32.ExitProcess(-1073741819)";
    let flood = "[print('x' * 99999) for _ in range(999)]";
    let Some(space) = obeying(&["pass", "print('no')", "1 / 0", crash, flood]) else { return };
    let done = judge(&space, "run p --all --output-limit 4 --time-limit 20s --format json").exits(1);
    let done = done.tests("AC WA RE RE OLE").says("p.py:2: ZeroDivisionError");
    done.says(if cfg!(windows) { "0xC0000005 (access violation" } else { "SIGSEGV" })
        .omits(r#"\\r""#)
        .omits(r"\\r\n");
    judge(space.file("solutions/p.py", "def"), "run p --format json").exits(1).runs("CE");
}

#[test]
fn time_is_measured_and_limited_at_any_number_of_jobs() {
    let burn = |seconds: f64| format!("exec('while time.process_time() < {seconds}: pass')");
    let least_ms = (TIME_LIMIT * 1e3 / 6.0).floor();
    let quick = burn(least_ms / 1e3);
    let Some(space) = obeying(&[&quick, &quick, &burn(TIME_LIMIT + 0.2), &burn(600.0), "time.sleep(600)"])
    else {
        return;
    };
    let done =
        judge(&space, &format!("run p --all -j5 --time-limit {TIME_LIMIT}s --no-diagnose --format json"));
    let done = done.tests("AC AC TLE TLE TLE");
    for test in [0, 1] {
        // Wine does not tell it, and then wall time counts.
        match done.test(test)["cpu_ms"].as_f64() {
            Some(time) => assert!((least_ms..3.0 * least_ms).contains(&time), "{time}"),
            None => assert_eq!(std::env::consts::OS, "windows"),
        }
    }
}

#[test]
fn memory_is_limited_at_any_number_of_jobs_or_is_said_to_be_unknown() {
    let large = "data = b'x' * (200 << 20); time.sleep(0.2)";
    let Some(space) = obeying(&[large, "pass", large, "pass"]) else { return };
    let args = "run p --all -j4 --memory-limit 64 --time-limit 20s --no-diagnose";
    let done = judge(&space, &format!("{args} --format json"));
    if cfg!(windows) && done.test(1)["memory_kib"].is_null() {
        done.tests("AC AC AC AC").says("that limit was not checked");
        judge(&space, args).says("memory unknown").says("not checked on 4 tests").omits("0 B");
    } else {
        assert!(done.tests("MLE AC MLE AC").test(1)["memory_kib"].as_u64() > Some(1024));
    }
}

#[test]
fn children_end_with_their_run() {
    let Some(space) = space() else { return };
    // It goes on for a minute at most, whatever becomes of it.
    let beats = space.path("beats");
    let child = format!(
        "import time\nfor _ in range(3000):\n  with open({beats:?}, 'a') as file: file.write('.')\n  time.sleep(0.02)"
    );
    space.file("child.py", child).file("solutions/p.py", OBEYING);
    let start = format!("subprocess.Popen([sys.executable, {:?}]); ", space.path("child.py"));
    let wait = format!("[time.sleep(0.01) for _ in iter(lambda: os.path.exists({beats:?}), True)]");

    for (ending, limit, verdict) in [("", 20.0, "AC"), ("; exec('while True: pass')", TIME_LIMIT, "TLE")] {
        space.test("1", &format!("{start}{wait}{ending}"), "ok");
        judge(&space, &format!("run p --time-limit {limit}s --no-diagnose --format json")).tests(verdict);
        space.remove("beats");
        std::thread::sleep(Duration::from_millis(500));
        assert!(!beats.exists(), "a child is left after {verdict}");
    }
    eventually("nothing is left in the cache", || space.leftovers().is_empty());
}

#[test]
fn a_checker_and_an_interactor_give_verdicts() {
    let Some(space) = space() else { return };
    let checker = "import sys\nright = open(sys.argv[2]).read().split() == ['3']\nprint('seen', file=sys.stderr)\nsys.exit(not right)";
    space
        .test("1", "1 2", "")
        .test("2", "2 2", "")
        .file("solutions/p.py", SUM)
        .file("problems/p/checker.py", checker);
    judge(&space, "run p --no-diagnose --format json").tests("AC WA").says("checker: seen");

    let interactor = "import sys\nfor _ in range(50):\n  print(open(sys.argv[1]).read().strip(), flush=True)\n  if input() != '3': sys.exit(1)";
    space.remove("problems/p/checker.py").file("problems/p/interactor.py", interactor);
    space.file("solutions/p.py", "for _ in range(50): print(sum(map(int, input().split())), flush=True)");
    judge(&space, "run p --no-diagnose --format json").tests("AC WA");

    space.remove("problems/p/interactor.py").file("problems/p/tests/3.interaction", "<1 2\n>3\n".repeat(50));
    for name in ["1.in", "1.out", "2.in", "2.out"] {
        space.remove(&format!("problems/p/tests/{name}"));
    }
    judge(&space, "run p --format json").tests("AC");
}

#[test]
fn reports_and_a_history_are_written() {
    let Some(space) = space() else { return };
    let checker = "import sys\nprint('points', open(sys.argv[2]).read(), file=sys.stderr)\nsys.exit(7)";
    space.test("1", "1 2", "").file("solutions/p.py", SUM).file("problems/p/checker.py", checker);
    space.file("problems/p/problem.toml", "objective = 'maximize'");
    space.file("결과 1.json", judge(&space, "run p --format json --html '결과 1.html'").exits(0).stdout);
    assert!(space.read("결과 1.html").contains("p.py"));
    space.run("merge '결과 1.json' --format csv").exits(0).says("p,solutions/p.py,python,AC");
    assert!(roxmltree::Document::parse(&judge(&space, "run p --format junit").stdout).is_ok());
    space.json("history p").has("/runs", "total", "3.0 3.0");
    assert_eq!(space.run("history p --source 1").stdout, SUM);
}

#[test]
fn a_stub_that_only_advertises_python_is_passed_over() {
    let Some(space) = space() else { return };
    space.test("1", "1 2", "3").file("solutions/p.py", SUM);
    if cfg!(windows) {
        space.file("store/python3.bat", "@exit /b 9009\r\n");
    } else {
        space.script("store/python3", "exit 1");
    }
    Done::of(space.command("run p --sandbox off").env("PATH", path_after(&space.path("store")))).exits(0);
    Done::of(space.command("run p --sandbox off").env("PATH", space.path("store")))
        .exits(2)
        .says("does not work");
}

#[cfg(unix)]
#[test]
fn a_compiler_without_gccs_header_is_no_fault_of_the_solution() {
    let space = Space::adding();
    space.script(
        "bin/clang++",
        "echo \"p.cpp:1:10: fatal error: 'bits/stdc++.h' file not found\" >&2; exit 1",
    );
    space.file("solutions/p.cpp", "#include <bits/stdc++.h>");
    Done::of(space.command("run p --sandbox off").env("PATH", space.path("bin")))
        .exits(2)
        .says("brew install gcc");
}
