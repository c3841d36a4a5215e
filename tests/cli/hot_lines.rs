//! Where the time of a slow solution goes.

use crate::space::{Done, Space, has, sum};

/// Its time goes into the standard library, on behalf of line 5.
const SORTING: &str = "fn main() {\n    std::thread::spawn(|| loop {\n        \
    let mut v: Vec<u32> = (0..9000).map(|i| i * 7919 % 10007).collect();\n        std::hint::black_box(&mut v);\n        \
    v.sort();\n    }).join().unwrap()\n}\n";

fn slow(file: &str, source: &str) -> Space {
    let space = Space::adding().with_stock_rust();
    space
        .file("problems/p/problem.toml", "time_limit = \"300ms\"")
        .file(&format!("solutions/p/{file}"), source);
    space
}

#[track_caller]
fn top_line(done: &Done) -> String {
    let message = done.test(0)["message"].as_str().unwrap().to_owned();
    let line = message.lines().skip_while(|line| !line.starts_with("hot lines")).nth(1);
    line.unwrap_or_else(|| panic!("no hot lines in:\n{message}")).split_whitespace().nth(1).unwrap().into()
}

#[test]
fn a_surprising_tle_gets_the_line_that_called_the_library() {
    let space = slow("a.rs", SORTING);
    assert_eq!(top_line(&space.json("run p").exits(1).tests("TLE")), "solutions/p/a.rs:5");
    space
        .run("run p")
        .says("    hot lines, by their share of the time:")
        .says("| v.sort();")
        .omits("system calls");
    space.run("run p --no-diagnose").omits("hot lines");
    space
        .file("solutions/p/a.rs", format!("// judge: expect TLE\n{SORTING}"))
        .run("run p")
        .exits(0)
        .omits("hot lines");
    assert_eq!(space.live_programs(), 0);
}

#[test]
fn a_cargo_package_is_sampled_with_its_shared_libraries() {
    let source = "fn main() {\n    let mut v = vec![1u8; 1 << 20];\n    loop {\n        v.copy_within(1.., 0);\n        \
                  std::hint::black_box(&mut v);\n    }\n}\n";
    let space = slow("src/main.rs", source);
    space
        .file("solutions/p/Cargo.toml", "[package]\nname = \"p\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    assert_eq!(top_line(&space.json("run p")), "solutions/p/src/main.rs:4");
}

#[test]
fn c_and_its_headers_and_the_kernels_clock_are_sampled() {
    if !has("gcc") {
        return;
    }
    let space = slow("a.c", "#include \"_wait.h\"\nint main() { for (;;) pause_a_little(); }\n");
    let header = "#include <time.h>\nvoid pause_a_little() {\n  struct timespec now;\n  \
                  for (int i = 0; i < 99; i++) clock_gettime(CLOCK_MONOTONIC, &now);\n}\n";
    assert_eq!(top_line(&space.file("solutions/p/_wait.h", header).json("run p")), "solutions/p/_wait.h:4");
}

#[test]
fn python_is_charged_for_a_long_operation_on_its_own_line() {
    if !has("python3") {
        return;
    }
    let source = "v = list(range(99999))\nif __name__ == '__main__':\n  while True:\n    found = -1 in v\n    found += 1\n";
    let space = slow("답.py", source);
    assert_eq!(top_line(&space.json("run p")), "solutions/p/답.py:4");
}

#[test]
fn unbuffered_output_and_debug_prints_get_a_hint() {
    for (print, hint) in [("println", "`BufWriter`"), ("eprintln", "remove the debug prints")] {
        let space = slow("a.rs", &format!("fn main() {{ loop {{ {print}!(\"1\") }} }}"));
        space.json("run p").tests("TLE").says("of the time is system calls").says(hint);
    }
}

#[test]
fn profile_shows_the_slowest_test_and_changes_no_verdict() {
    let space = Space::acting("time_limit = 20", &["burn 300", "print"]);
    let done = space.json("run p --profile").exits(0).tests("AC AC");
    assert!(top_line(&done).starts_with("solutions/p.rs:"));
    assert_eq!(done.test(1)["message"], "");

    let quick = Space::adding();
    quick.file("solutions/p.rs", sum()).run("run p --profile").exits(0).says("no hot lines");
}

#[test]
fn where_sampling_is_not_possible_that_is_said() {
    slow("a.rs", SORTING)
        .json("run p --runner portable --sandbox off --time-limit 150ms")
        .tests("TLE")
        .says("sampling needs Linux");
    if has("node") {
        slow("a.js", "for (;;);").json("run p").tests("TLE").says("can be sampled, but not javascript");
    }
    let asleep = Space::acting("time_limit = \"100ms\"", &["sleep 20000"]);
    asleep.json("run p").tests("TLE").omits("hot lines");
}
