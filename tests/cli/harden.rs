//! `judge harden`. Each solution is tiny, so that its mutants are few and the search ends by itself.

mod combined;

use serde_json::Value;

use crate::space::{Done, Space, has, on_numbers};

/// No test is to depend on the clock.
const PATIENT: &str = "--seed 1 --duration 10m";

/// One number, from `least` to 50.
fn validator(least: i64, valid: i32) -> String {
    on_numbers(&format!(
        "std::process::exit(if text == format!(\"{{}}\\n\", n[0]) && ({least}..=50).contains(&n[0]) {{ {valid} }} else {{ 43 }});"
    ))
}

/// The one test cannot tell whether `abs` is there.
fn absolute(least: i64) -> Space {
    let space = Space::new();
    space.file("problems/p/validator.rs", validator(least, 0)).test("1", "5\n", "5\n");
    space.file("solutions/p/reference.rs", absolute_in_rust());
    space
}

fn absolute_in_rust() -> String {
    on_numbers(r#"println!("{}", n[0].abs()); // n[0].abs() < 1"#).replace("i64", "i16")
}

fn problem(done: &Done) -> Value {
    done.report()["problems"][0].clone()
}

#[test]
fn a_gap_comes_with_a_shrunk_witness_and_writing_it_closes_the_gap() {
    let space = absolute(-50);
    let before = space.snapshot();
    let done = space.json(&format!("harden p {PATIENT} --html ../gaps.html")).exits(1);
    let gap = &problem(&done)["gaps"][0];
    assert_eq!((&gap["solution"], &gap["line"]), (&"solutions/p/reference.rs".into(), &5.into()));
    assert_eq!(gap["to"], r#"println!("{}", n[0]); // n[0].abs() < 1"#);
    assert_eq!(gap["input"], "-1\n");
    assert_eq!(space.snapshot(), before);
    assert!(space.read("../gaps.html").contains("n[0]); // n[0].abs() &#60; 1"));

    space.run(&format!("harden p {PATIENT} --write")).exits(0).says("added 3 tests, closing 1 gap");
    assert!(space.read("problems/p/tests/hardened/3.in").starts_with('-'));
    assert_eq!(space.read("problems/p/tests/hardened/1.out"), "1\n");
    let after = problem(&space.json(&format!("harden p {PATIENT}")).exits(0));
    assert_eq!((&after["killed"], &after["unproven"]), (&after["mutants"], &0.into()));
}

#[test]
fn a_survivor_that_only_an_invalid_input_would_expose_is_no_gap() {
    let done = absolute(0).json(&format!("harden p {PATIENT}")).exits(0).has("/problems", "unproven", "1");
    assert_eq!(problem(&done)["gaps"], serde_json::json!([]));
}

#[test]
fn c_cpp_and_python_are_mutated_and_a_generator_is_enough() {
    let c = "#include <stdio.h>\n#include <stdlib.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%d\\n\", abs(n)); }\n";
    for (tool, name, text) in
        [("gcc", "a.c", c), ("g++", "a.cpp", c), ("python3", "a.py", "print(abs(int(input())))\n")]
    {
        if has(tool) {
            let space = Space::new();
            space.test("1", "5\n", "5\n").file(&format!("solutions/p/{name}"), text);
            space.file(
                "problems/p/generator.rs",
                r#"fn main() { println!("-{}", std::env::args().nth(2).unwrap()); }"#,
            );
            let done =
                space.json(&format!("harden p {PATIENT}")).exits(1).has("/problems/0/gaps", "verdict", "WA");
            assert!(!done.each("/problems/0/gaps", "to").contains("abs"));
        }
    }
}

#[test]
fn a_new_test_goes_where_it_counts_for_points() {
    let space = absolute(-50);
    space.remove("problems/p/tests/1.in").remove("problems/p/tests/1.out");
    space.test("sample/1", "5\n", "5\n").test("main/1", "6\n", "6\n");
    space.file("problems/p/problem.toml", "[groups.main]\npoints = 100\n");
    space.run(&format!("harden p {PATIENT} --write")).exits(0);
    assert_eq!(space.read("problems/p/tests/main/hardened-1.in"), "-1\n");
}

#[test]
fn a_package_is_not_changed_and_its_new_tests_go_to_the_cache() {
    let space = Space::bare();
    space.file("p/problem.yaml", "name: p\n").file("p/input_validators/v.rs", validator(-50, 42));
    space.file("p/data/sample/1.in", "5\n").file("p/data/sample/1.ans", "5\n");
    space.file("p/submissions/accepted/a.rs", absolute_in_rust());
    let before = space.snapshot();
    let done = space.json(&format!("harden p {PATIENT} --write")).exits(1).says("--write changes no package");
    let answer = problem(&done)["tests"][0]["answer"].as_str().unwrap().to_owned();
    assert!(answer.starts_with(space.cache().to_str().unwrap()), "{answer}");
    assert_eq!(space.read(&answer), "1\n");
    assert_eq!(space.snapshot(), before);
}

#[test]
fn accepted_solutions_that_disagree_are_reported_first() {
    let space = absolute(-50);
    space.file("solutions/p/other.rs", on_numbers(r#"println!("{}", n[0]);"#));
    let done = space.run(&format!("harden p {PATIENT} -s reference --write")).exits(1);
    done.says("other.rs is accepted, but is WA by the answer of the reference, solutions/p/reference.rs")
        .says("│ -1");
    assert!(!space.path("problems/p/tests/hardened").exists());
}

#[test]
fn an_accepted_solution_that_crashes_ends_no_search_if_it_is_not_the_reference() {
    let space = absolute(-50);
    let crashing = on_numbers(r#"assert!(n[0] != 50); println!("{}", n[0].abs());"#);
    space
        .remove("solutions/p/reference.rs")
        .file("solutions/p/a.rs", &crashing)
        .file("solutions/p/b.rs", &crashing);
    let done = space.json(&format!("harden p {PATIENT}")).exits(1);
    done.has("/problems/0/disagreements", "verdict", "RE").has("/problems/0/gaps", "input", "-1\n -1\n");
}

#[test]
fn a_validator_that_rejects_a_test_is_named() {
    let cause = "validator.rs rejects the test 1";
    absolute(6).run("harden p --duration 1ms").exits(2).says(cause);
    absolute(5).run("harden p --duration 1ms").omits(cause);
}

#[test]
fn an_edit_that_the_validator_hangs_on_is_invalid() {
    let space = absolute(-50);
    let hang = "if n[0] == 4 { std::thread::park(); } std::process::exit(";
    space.file("problems/p/validator.rs", validator(-50, 0).replace("std::process::exit(", hang));
    space.json(&format!("harden p {PATIENT}")).exits(1).has("/problems/0/gaps", "verdict", "WA");
}

#[test]
fn a_reference_that_fails_on_a_valid_input_stops_the_search_and_the_input_is_kept() {
    let space = absolute(-50);
    space.file("solutions/p/reference.rs", on_numbers(r#"assert!(n[0] >= 0); println!("{}", n[0].abs());"#));
    let done = space.json(&format!("harden p {PATIENT}")).exits(2).says("is RE on a valid input");
    let message = done.each("/errors", "message");
    let file = message.lines().next().unwrap().split_once("kept in ").unwrap().1;
    assert!(space.read(file).starts_with('-'));
}

#[test]
fn what_is_missing_is_named_and_so_is_what_the_time_did_not_reach() {
    let space = absolute(-50);
    space.run("harden p --duration 1ms").exits(2).says("--duration gives more");
    space.file("solutions/p/reference.rs", "// judge: expect WA\nfn main() {}");
    space.run("harden p").exits(2).says("no accepted solution");
    space.remove("problems/p/validator.rs").run("harden p").exits(2).says("a generator, or a validator");
}
