//! `judge accept`: one more right answer for a test.

use crate::space::{Space, printing};

fn with_two_answers() -> Space {
    let space = Space::new();
    space.test("1", "1 2\n", "1 2\n").test("2", "3\n", "2 1\n").file("solutions/p.rs", printing("2 1"));
    space
}

#[test]
fn an_accepted_output_passes_beside_the_expected_one_and_only_for_its_input() {
    let space = with_two_answers();
    space.json("run p --no-diagnose").tests("WA AC").omits("judge accept");
    space.run("accept p -t 1").exits(0).says("problems/p/tests/accepted.toml");
    assert_eq!(space.read("problems/p/tests/1.out"), "1 2\n");
    space.json("run p").exits(0).tests("AC AC");

    let before = space.snapshot();
    space.run("accept p -t 1").exits(0);
    assert_eq!(space.snapshot(), before);

    space.file("other.rs", printing("1 2")).json("run p other.rs --no-diagnose").tests("AC WA");
    space.test("1", "5 6\n", "1 2\n").json("run p --no-diagnose").tests("WA AC");
}

#[test]
fn only_the_output_of_a_clean_run_is_accepted() {
    let space = with_two_answers();
    space.run("accept p -t 3").exits(2).says("there is no test `3`");
    space.file("solutions/p.rs", "fn main() {}").run("accept p -t 1").exits(2).says("prints nothing");
    space
        .file("solutions/p.rs", "fn main() { panic!() }")
        .run("accept p -t 1")
        .exits(2)
        .says("is RE on test 1");
    space
        .file("problems/p/checker.rs", "fn main() {}")
        .run("accept p -t 1")
        .exits(2)
        .says("checker.rs decides");
    assert!(!space.path("problems/p/tests/accepted.toml").exists());
}
