//! A problem is judged with the tools that were meant for it, or not at all.

use super::{pair, round_in};
use crate::space::{Space, has};

const ACCEPTS_ALL: &str = "pass\n";

#[test]
fn a_rounds_checker_serves_only_where_a_setting_names_it() {
    if !has("python3") {
        return;
    }
    let space = Space::bare();
    round_in(&space, ".");
    space
        .file("a.py", "print('another')\n")
        .file("b.py", "print('nonsense')\n")
        .file("checker.py", ACCEPTS_ALL);
    let setting = "checker = \"checker.py\"";
    space.json("run").exits(2).runs("").has("/errors", "problem", "a b").says("whose checker it is");
    space.run("run b.py").exits(2).says(setting);

    space.file("tests/a/problem.toml", setting).json("run --no-diagnose").exits(1).runs("AC WA");
    space.remove("tests/a/problem.toml").file("problem.toml", setting).json("run").exits(0).runs("AC AC");
    space
        .file("problem.toml", "checker = \"checker\"")
        .run("run")
        .exits(2)
        .says("did you mean `checker.py`?");
}

#[test]
fn no_other_tool_in_a_round_is_guessed_at() {
    let space = Space::bare();
    round_in(&space, ".");
    for name in ["interactor.py", "validator.py", "a_checker.py", "graders/grader.py"] {
        space.file(name, "").run("list").exits(2).says("lies among several problems");
        space.remove(name).run("list").exits(0);
    }
    space.file("generator.py", "print(1, 2)\n").file("tests/b/brute.py", "");
    space.run("stress b").exits(2).says("--generator");

    // With tests of its own, it is a solution.
    pair(&space, "tests/check", "1\n", "1\n").file("check.py", "");
    space.json("list").exits(0).has("/problems", "id", "a b check");
}

#[test]
fn a_program_that_is_named_like_a_tool_is_used_or_is_an_error() {
    if !has("python3") {
        return;
    }
    let space = Space::adding();
    space.file("in/ann.py", "print('three')\n");
    for (name, remedy) in [
        ("check.py", "call it checker.py"),
        ("check_output.rb", "call it checker.rb"),
        ("output_validator/main.py", "call it checker. "),
        ("interact.py", "call it interactor.py"),
        ("validate.py", "call it validator.py"),
        ("graders/main.py", "call its main file grader.EXT"),
        ("grader.py", "it belongs in problems/p/graders/"),
    ] {
        let path = format!("problems/p/{name}");
        space.file(&path, ACCEPTS_ALL).run("grade in --out marks").exits(2).says(remedy);
        space.remove(&path);
    }
    assert!(!space.path("marks/gradebook.csv").exists());

    space.file("problems/p/_check.py", "").json("run p in/ann.py --no-diagnose").runs("WA");
    space.file("problems/p/Checker.py", ACCEPTS_ALL).json("run p in/ann.py").exits(0).runs("AC");
    space.remove("problems/p/Checker.py").file("problems/p/check.py", ACCEPTS_ALL);
    space
        .file("problems/p/problem.toml", "checker = \"check.py\"")
        .json("run p in/ann.py")
        .exits(0)
        .runs("AC");
}

#[test]
fn the_starter_validators_report_each_variable() {
    for (language, program) in [("rust", "rustc"), ("python", "python3"), ("cpp", "g++")] {
        if has(program) {
            let space = Space::new();
            space.test("1", "-1000000000 1000000000\n", "0\n");
            space.run(&format!("new p --validator --lang {language}")).exits(0);
            let done = space.run("verify p").says("no test has a at its maximum of 1000000000");
            done.says("no test has b at its minimum of -1000000000").omits("invalid");
        }
    }
}

#[test]
fn settings_or_a_tool_one_folder_too_deep_are_an_error() {
    let (workspace, round) = (Space::new(), Space::bare());
    workspace.test("1", "", "");
    round_in(&round, ".");
    for (space, tests) in [(&workspace, "problems/p/tests"), (&round, "tests")] {
        for name in ["checker.py", "problem.toml"] {
            let path = format!("{tests}/{name}");
            space.file(&path, "").run("list").exits(2).says(&format!("{path} is not read where it lies"));
            space.remove(&path).file(&format!("{tests}/_{name}"), "").run("list").exits(0);
        }
    }
}
