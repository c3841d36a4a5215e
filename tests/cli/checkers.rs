//! Checkers in both protocols.

use crate::space::{Space, has, printing};

/// Reads its orders from the test's input: an exit code, a message, and perhaps a feedback file.
const OBEDIENT: &str = r#"fn main() {
    let args: Vec<_> = std::env::args().collect();
    let orders = std::fs::read_to_string(&args[1]).unwrap();
    let orders: Vec<_> = orders.trim().split('|').collect();
    let is_kattis = args[3].ends_with('/');
    let output = if is_kattis { std::io::read_to_string(std::io::stdin()) } else { std::fs::read_to_string(&args[2]) };
    assert_eq!(output.unwrap(), "output\n");
    assert_eq!(std::fs::read(&args[if is_kattis { 2 } else { 3 }]).unwrap(), b"answer\n");
    match orders[..] {
        ["hang"] => std::thread::sleep(std::time::Duration::from_secs(90)),
        [_, text] => eprintln!("{text}"),
        [_, file, text] => std::fs::write(format!("{}{file}", args[3]), text).unwrap(),
        _ => {}
    }
    std::process::exit(orders[0].parse().unwrap());
}"#;

fn space_with(settings: &str, orders: &[&str]) -> Space {
    let space = Space::new();
    space
        .file("problems/p/checker.rs", OBEDIENT)
        .file("problems/p/problem.toml", settings)
        .file("solutions/p.rs", printing("output"));
    for (number, orders) in (1..).zip(orders) {
        space.test(&format!("g/{number}"), orders, "answer");
    }
    space
}

#[test]
fn testlib_exit_codes_messages_and_scores() {
    let space = space_with(
        "[groups.g]\npoints = 50\nscoring = \"sum\"",
        &["0", "1|too small", "2", "7|points 0.5 half", "25|partially correct (25) a bit"],
    );
    let done = space.json("run p --no-diagnose").exits(1).tests("AC WA WA PC PC").says("checker: too small");
    done.has("/runs/0/tests", "score", "1.0 0.0 0.0 0.5 0.25").has("/runs", "score", "17.5");
}

#[test]
fn kattis_exit_codes_messages_and_scores() {
    let settings = "protocol = \"kattis\"\n[groups.g]\npoints = 50\nscoring = \"min\"";
    let space = space_with(settings, &["42", "42|score.txt|0.5", "42|score_multiplier.txt|0.8"]);
    space.json("run p").exits(1).tests("AC PC PC").has("/runs", "score", "25.0");
    space.test("g/4", "43|judgemessage.txt|too small", "answer").test("g/5", "0", "answer");
    space.json("run p --no-diagnose").exits(2).tests("AC PC PC WA JE").says("checker: too small");
}

#[test]
fn a_checker_that_fails_crashes_or_hangs_is_never_the_solutions_fault() {
    let space = space_with("", &["3|the answer is wrong", "panic", "7|points 2", "42", "hang"]);
    space
        .json("run p")
        .exits(2)
        .tests("JE JE JE JE JE")
        .says("checker.rs:")
        .says("did not finish")
        .says("kattis");
    space
        .file("problems/p/checker.rs", "oops")
        .run("run p")
        .exits(2)
        .says("the checker problems/p/checker.rs does not compile");
    space
        .remove("problems/p/checker.rs")
        .file("problems/p/checker.rb", "")
        .run("run p")
        .exits(2)
        .says("no language is known for .rb");
}

#[test]
fn a_python_checker_that_raises_has_crashed_though_it_exits_with_one() {
    if has("python3") {
        let space = Space::adding();
        space.test("2", "1", "4").test("3", "1", "x").file("solutions/p.rs", printing("3"));
        space.file(
            "problems/p/checker.py",
            "import sys\nsys.exit(int(open(sys.argv[2]).read()) != int(open(sys.argv[3]).read()))",
        );
        space.json("run p --no-diagnose").exits(2).tests("AC WA JE");
    }
}

#[test]
fn a_checkers_header_is_found_beside_it_or_on_an_include_path() {
    if has("g++") {
        let space = Space::adding();
        space
            .file("solutions/p.rs", printing("3"))
            .file("problems/p/checker.cpp", "#include \"testlib.h\"\nint main() { return CODE; }");
        space
            .file("../headers/testlib.h", "#define CODE 1")
            .file("judge.toml", "include_paths = [\"../headers\"]")
            .json("run p --no-diagnose")
            .runs("WA");
        space.file("problems/p/testlib.h", "#define CODE 0").json("run p").runs("AC");
    }
}
