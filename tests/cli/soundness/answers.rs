//! Tests that have no expected output.

use super::SUM;
use crate::space::{Space, has};

const FILES: &str =
    "import sys\ngiven, output, answer = (open(path).read().split() for path in sys.argv[1:4])\n";

fn class_with_an_unanswered_test() -> Option<Space> {
    let space = Space::new();
    space.test("sample/1", "1 2\n", "3\n").file("problems/p/tests/hidden/1.in", "30 5\n");
    space.file("class/right.py", SUM).file("class/cheat.py", "print(3)\n").file("class/empty.py", "pass\n");
    has("python3").then_some(space)
}

#[track_caller]
fn assert_not_handed_over(space: &Space, cause: &str) {
    for command in ["grade class --out marks", "export p -o p.zip"] {
        space.run(command).exits(2).says("no expected output for test hidden/1").says(cause);
    }
    assert!(!space.path("marks/gradebook.csv").exists() && !space.path("p.zip").exists());
}

#[test]
fn a_missing_answer_gives_no_marks_no_package_and_no_score() {
    let Some(space) = class_with_an_unanswered_test() else { return };
    assert_not_handed_over(&space, "it checks nothing");
    space.json("run p class/right.py").exits(0).tests("AC RAN");
    space.file("problems/p/problem.toml", "[groups.hidden]\npoints = 10\n");
    space.run("run p class/right.py").exits(2).says("it checks nothing");

    space.file("solutions/p/reference.py", SUM).run("run p").exits(2).says("`judge gen p`");
    space.run("gen p").exits(0);
    space.json("run p class/right.py").exits(0).has("/runs", "score", "10.0");
}

#[test]
fn a_checker_that_accepts_an_empty_output_without_an_answer_is_not_trusted() {
    let Some(space) = class_with_an_unanswered_test() else { return };
    space.file("problems/p/checker.py", format!("{FILES}sys.exit(output != answer)\n"));
    space.remove("problems/p/tests/sample/1.out");
    assert_not_handed_over(&space, "accepts an empty output");
    space.run("run p class/empty.py").exits(2).says("accepts an empty output");
    space.file("problems/p/generator.py", "print(1, 2)\n");
    space.run("stress p class/empty.py --iterations 3").exits(0).says("no answer was checked");
}

#[test]
fn a_rejection_for_lack_of_an_answer_is_no_fault_of_the_solution() {
    let Some(space) = class_with_an_unanswered_test() else { return };
    space.file("problems/p/checker.py", format!("{FILES}sys.exit(not output or output != answer)\n"));
    space.json("run p class/right.py").exits(2).tests("AC JE").says("needs an expected output");
    assert_not_handed_over(&space, "rejects a right output");
}

#[test]
fn a_checker_that_reads_no_answer_needs_none() {
    let Some(space) = class_with_an_unanswered_test() else { return };
    space.file("problems/p/checker.py", format!("{FILES}sys.exit(output != [str(sum(map(int, given)))])\n"));
    space.run("grade class --out marks").exits(0);
    let gradebook = space.read("marks/gradebook.csv");
    assert!(gradebook.contains("right,1") && gradebook.contains("cheat,0"), "{gradebook}");
}
