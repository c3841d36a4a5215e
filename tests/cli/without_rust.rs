//! What a user meets who has installed a ready binary, and has no Rust. `.ci/wheel` judges solutions in that setting.

use crate::space::{Done, Space};

/// Runs `judge` with only these programs on the PATH. Starting a problem runs none of them.
fn run_with(space: &Space, programs: &[&str], args: &str) -> Done {
    let folder = format!("../only-{}", programs.join("-"));
    for program in programs {
        space.script(&format!("{folder}/{program}"), "exit 1");
    }
    Done::of(space.command(args).env("PATH", space.path(&folder)))
}

#[test]
fn a_new_problem_is_in_a_language_that_is_installed_or_says_that_it_is_not() {
    let space = Space::new();
    let new = |programs: &[&str], args: &str| run_with(&space, programs, &format!("new {args}")).exits(0);
    new(&["rustc", "g++"], "a").says("solutions/a/main.rs").omits("warning");
    new(&["g++", "python3"], "b").says("solutions/b/main.cpp").says("Rust is not installed");
    new(&["python3"], "c --checker").says("solutions/c/main.py").says("problems/c/checker.py");
    new(&["g++"], "d --lang cpp").says("solutions/d/main.cpp").omits("warning");
    new(&["g++"], "e --lang rust").says("solutions/e/main.rs").says("`rustc` was not found");
    new(&["go", "g++"], "f --lang go --checker").says("problems/f/checker.cpp").says("so it is in C++");
    new(&[], "g").says("solutions/g/main.rs").says("`rustc` was not found");

    space.file("judge.toml", "language = \"rust\"");
    new(&["g++"], "h").says("solutions/h/main.rs").says("`rustc` was not found");
}

#[test]
fn the_examples_lead_to_a_solution_of_ones_own() {
    let space = Space::bare();
    run_with(&space, &["python3"], "init --examples")
        .exits(0)
        .says("are in Rust")
        .says("judge new q58 --lang python")
        .omits("judge run q58");
    run_with(&space, &["python3"], "new q58 --lang python").exits(0).says("solutions/q58/main.py");
    run_with(&space, &["rustc"], "init --examples").exits(0).says("next: judge run q58").omits("warning");
}
