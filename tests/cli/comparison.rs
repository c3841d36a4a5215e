//! Outputs against expected outputs.

use crate::space::{ACTOR, Space};

fn space_with(tests: &[(&str, &str)]) -> Space {
    let space = Space::new();
    space.file("solutions/p.rs", ACTOR);
    for (number, (answer, script)) in (1..).zip(tests) {
        space.test(&number.to_string(), script, answer);
    }
    space
}

#[test]
fn a_tolerance_applies_to_finite_decimals() {
    let space = space_with(&[
        ("2.5", "print nan"),
        ("inf", "print inf"),
        ("inf", "print 7"),
        ("0.3", "print 0.300001"),
        ("0.3", "print 0.3000011"),
        ("0.0", "print -0.000"),
        ("1000000007 0.5", "print 1000000008 0.5"),
    ]);
    space.json("run p --tolerance 1e-6 --no-diagnose").exits(1).tests("WA AC WA AC WA AC WA");
    for tolerance in ["1e6", "-1"] {
        space.file("problems/p/problem.toml", format!("tolerance = {tolerance}"));
        space.run("run p").exits(2).says("problem.toml:1").says("tolerance");
        space.run(&format!("run p --tolerance {tolerance}")).exits(2).says("below 1");
    }
}

#[test]
fn each_mode_has_its_own_view_of_whitespace_and_case() {
    let space = space_with(&[
        ("4 5\n", "print 4; print 5"),
        ("4 5 \n\n", "print 4 5"),
        ("4 5\r\n", "print 4 5"),
        ("YES\n", "print yes"),
    ]);
    space.json("run p --no-diagnose").tests("AC AC AC WA");
    space.json("run p --no-diagnose --compare lines").tests("WA AC AC WA");
    space.file("problems/p/problem.toml", "compare = \"exact\"\nignore_case = true");
    space.json("run p --no-diagnose").tests("WA WA AC AC");
}

#[test]
fn bytes_from_a_program_are_shown_escaped() {
    let space = space_with(&[("3", "bytes 255 27 91 50 74")]);
    space.run("run p --no-diagnose").exits(1).says(r"got `\xff\x1b[2J`").omits("\x1b");
}

#[test]
fn a_long_wrong_output_shows_only_its_first_mismatch() {
    let space = space_with(&[(&"x\n".repeat(200_000), "lines 200000")]);
    let done = space.run("run p --no-diagnose").exits(1).says("line 1, token 1: expected `x`, got `0`");
    assert!(done.stdout.lines().count() < 40);
}

#[test]
fn stderr_does_not_matter_but_the_exit_code_does() {
    let space = space_with(&[("3", "print 3; stderr 1000000"), ("3", "print 3; exit 10")]);
    let done = space.json("run p --no-diagnose").tests("AC RE").says("exit code 10");
    assert_eq!(done.test(1)["exit_code"], 10);
}

#[test]
fn a_large_input_may_be_echoed_or_left_unread() {
    let text = "1234567 8\n".repeat(500_000);
    space_with(&[(&text, &format!("echo\n{text}")), ("3", &format!("print 3\n{text}"))])
        .json("run p")
        .exits(0)
        .tests("AC AC");
}

#[test]
fn a_test_with_no_answer_ran_but_is_never_accepted() {
    let space = space_with(&[]);
    space.file("problems/p/tests/2.in", "print hello");
    space.run("run p").exits(2).says("RAN").says("│ hello");
    space.json("run p").exits(2).runs("RAN").says("nothing was checked");
    space.test("1", "print 1", "1").json("run p").exits(0).runs("AC").tests("AC RAN");
}
