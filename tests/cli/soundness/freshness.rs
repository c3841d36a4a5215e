//! Tests that programs made follow those programs.

use crate::space::{Space, has};

const SETTINGS: &str = "reference = \"ref.py\"\n[generate]\n\"sample/1\" = \"2\"\nbig = \"100\"\n";
/// This checker never reads the stored answer.
const DOUBLED: &str =
    "import sys\nn, out = (int(open(name).read()) for name in sys.argv[1:3])\nsys.exit(out != 2 * n)\n";

/// Doubles a number. Its generator and its reference each have a module, and its tests are written.
fn generated() -> Option<Space> {
    let space = Space::new().with_cold_cache();
    space.file("problems/p/problem.toml", SETTINGS).file("problems/p/statement.md", "Double it.\n");
    space.file("problems/p/generator.py", "import sys, _shift\nprint(int(sys.argv[1]) + _shift.BY)\n");
    space.file("problems/p/_shift.py", "BY = 0\n").file("solutions/p/_factor.py", "F = 2\n");
    space.file("solutions/p/ref.py", "import _factor\nprint(_factor.F * int(input()))\n");
    has("python3").then(|| {
        space.run("gen p").exits(0).says("2 tests written");
        space.run("run p").exits(0);
        space
    })
}

#[test]
fn a_change_to_anything_that_made_a_test_stops_the_verdict_until_gen_has_run() {
    let Some(space) = generated() else { return };
    for (file, content, cause) in [
        ("problems/p/problem.toml", SETTINGS.replace("100", "1000"), "its recipe now gives another input"),
        ("problems/p/_shift.py", "BY = 1\n".into(), "its recipe now gives another input"),
        ("solutions/p/_factor.py", "F = 3\n".into(), "expected `2002`, got `3003`"),
    ] {
        let before = space.file(file, content).snapshot();
        space.run("run p").exits(2).says("test big is stale").says(cause).says("`judge gen p`").omits("AC");
        assert_eq!(space.snapshot(), before);
        space.run("gen p").exits(0);
        space.json("run p").exits(0).tests("AC AC");
    }
    assert_eq!(space.read("problems/p/tests/big.out"), "3003\n");
}

#[test]
fn no_command_goes_by_a_stale_test() {
    let Some(space) = generated() else { return };
    space.file("solutions/p/_factor.py", "F = 3\n").file("class/ann.py", "print(2 * int(input()))\n");
    for command in
        ["time p", "harden p", "export p -o p.zip", "grade class --out marks", "show p --html p.html"]
    {
        space.run(command).exits(2).says("is stale");
    }
    for file in ["p.zip", "marks/gradebook.csv", "p.html"] {
        assert!(!space.path(file).exists(), "{file}");
    }
    space.json("verify p").exits(1).says("stale-test");
    space
        .shell("cp -r solutions/p problems/p/solutions && python3 -m zipfile -c old.zip problems/p")
        .exits(0);
    space.run("run old.zip").exits(2).says("is stale").says("where it was made");
}

#[test]
fn a_change_that_gives_the_same_tests_stops_nothing() {
    let Some(space) = generated() else { return };
    space.file("solutions/p/ref.py", "print(int(input()) * 2, end='  ')\n");
    space.file("problems/p/generator.py", "import sys\nprint(sys.argv[1])\n");
    space.json("run p").exits(0).tests("AC AC");
}

#[test]
fn a_new_checkout_runs_no_generator_whatever_its_line_ends() {
    let Some(space) = generated() else { return };
    space.file("problems/p/generator.py", "import random\nprint(random.randrange(10 ** 15))\n");
    space.run("gen p").exits(0);
    space.json("verify p").exits(0).says("unrepeatable-test");
    for (path, content) in space.snapshot() {
        std::fs::write(path, String::from_utf8(content).unwrap().replace('\n', "\r\n")).unwrap();
    }
    space.run("clean").exits(0);
    space.json("run p").exits(0).tests("AC AC");
    space.json("verify p").exits(0).says("unrepeatable-test");
}

#[test]
fn a_record_without_origins_is_checked_by_making_the_tests_again() {
    let Some(space) = generated() else { return };
    let record = space.read("problems/p/tests/.generated.toml");
    space.file("problems/p/tests/.generated.toml", record.split("[origins]").next().unwrap());
    space.json("run p").exits(0).tests("AC AC");
    space.file("problems/p/_shift.py", "BY = 1\n").run("run p").exits(2).says("is stale");
    space.file("problems/p/_shift.py", "BY = 0\n").run("gen p").exits(0).says("0 tests written");
    assert_eq!(space.read("problems/p/tests/.generated.toml"), record);
}

#[test]
fn an_edited_test_is_kept_but_cannot_pass_for_its_recipe() {
    let Some(space) = generated() else { return };
    space.test("big", "7\n", "14\n").run("run p").exits(2).says("big.in is not what its recipe gives");
    space.file("problems/p/problem.toml", SETTINGS.replace("big = \"100\"\n", ""));
    space.run("gen p --prune").exits(0).omits("deleted");
    space.json("run p").exits(0).tests("AC AC");
}

#[test]
fn a_test_whose_recipe_is_gone_is_deleted_only_on_request() {
    let Some(space) = generated() else { return };
    space.file("problems/p/problem.toml", SETTINGS.replace("big = \"100\"\n", ""));
    space.run("run p").exits(2).says("no longer under [generate]").says("`judge gen p --prune`");
    space.run("gen p").exits(0).says("no longer under [generate]");
    assert_eq!(space.read("problems/p/tests/big.in"), "100\n");
    space.run("gen p --prune").exits(0).says("1 deleted");
    space.json("run p").exits(0).tests("AC");
}

#[test]
fn gen_answers_inputs_that_people_wrote_and_keeps_those_answers_fresh() {
    let Some(space) = generated() else { return };
    space.file("problems/p/tests/hand.in", "7\n").test("own", "0\n", "0 \n");
    space.run("gen p").exits(0).says("1 test written");
    assert_eq!(space.read("problems/p/tests/hand.out"), "14\n");
    space.run_with_stdin("add p added", "5\n").exits(0);

    space.file("problems/p/tests/hand.in", "8\n").run("run p").exits(2).says("test hand is stale");
    space.file("solutions/p/_factor.py", "F = 3\n").run("gen p").exits(0);
    let answers = ["hand", "added", "own"].map(|test| space.read(&format!("problems/p/tests/{test}.out")));
    assert_eq!(answers, ["24\n", "15\n", "0 \n"]);

    space.file("problems/p/tests/odd.in", "seven\n").run("gen p").exits(1).says("odd is not written");
    assert!(!space.path("problems/p/tests/odd.out").exists());
}

#[test]
fn gen_leaves_no_new_input_beside_an_old_answer() {
    let Some(space) = generated() else { return };
    space.remove("solutions/p/ref.py").file("problems/p/checker.py", "");
    let before = space.file("problems/p/_shift.py", "BY = 1\n").snapshot();
    space.run("gen p").exits(1).says("big.out answers the old input");
    assert_eq!(space.snapshot(), before);
}

#[test]
fn gen_puts_back_the_line_ends_that_a_checkout_changed() {
    let Some(space) = generated() else { return };
    space.file("problems/p/tests/big.in", "100\r\n").run("gen p").exits(0).says("1 test written");
    assert_eq!(space.read("problems/p/tests/big.in"), "100\n");
}

#[test]
fn a_persons_answer_makes_a_test_theirs_once_its_recipe_is_gone() {
    let Some(space) = generated() else { return };
    space
        .file("problems/p/tests/big.out", "5\n")
        .run("run p")
        .exits(2)
        .says("take its test out of [generate]");
    space.file("problems/p/problem.toml", SETTINGS.replace("big = \"100\"\n", ""));
    space.run("gen p --prune").exits(0).omits("deleted");
    space.json("run p").tests("AC WA");
}

#[test]
fn the_record_follows_a_test_that_moves_and_forgets_one_that_is_deleted() {
    let Some(space) = generated() else { return };
    space.run_with_stdin("add p stress/moved", "5\n").exits(0);
    space.run_with_stdin("add p deleted", "6\n").exits(0);
    space.shell("cd problems/p/tests && mv stress kept && rm deleted.*").exits(0);
    space.run("gen p").exits(0);

    space.test("deleted", "06\n", "12\n").file("solutions/p/_factor.py", "F = 3\n");
    space.run("gen p").exits(0);
    let answers = ["kept/moved", "deleted"].map(|test| space.read(&format!("problems/p/tests/{test}.out")));
    assert_eq!(answers, ["15\n", "12\n"]);
}

#[test]
fn a_reference_that_fails_a_sample_or_the_checker_writes_no_answer() {
    let Some(space) = generated() else { return };
    space.test("sample/own", "4\n", "8\n").file("solutions/p/_factor.py", "F = 3\n");
    let refused = |cause: &str| {
        let before = space.snapshot();
        space.run("gen p").exits(2).says(cause);
        space.run_with_stdin("add p", "5\n").exits(2).says(cause);
        assert_eq!(space.snapshot(), before);
    };
    refused("ref.py gets WA on sample/own");
    space.remove("problems/p/tests/sample/own.in").remove("problems/p/tests/sample/own.out");
    space.file("problems/p/checker.py", DOUBLED);
    refused("the reference solution gets WA");
}

#[test]
fn a_sample_that_the_checker_rejects_is_not_printed() {
    let Some(space) = generated() else { return };
    space.file("problems/p/checker.py", DOUBLED).run_with_stdin("add p sample/added", "5\n").exits(0);
    space.file("problems/p/tests/sample/added.in", "77\n");
    space.run("show p --html p.html").exits(2).says("sample/added is stale");
}

#[test]
fn stress_stores_no_answer_of_a_reference_that_fails_a_sample_or_the_checker() {
    if !has("python3") {
        return;
    }
    let space = Space::new();
    space.test("sample/1", "4\n", "8\n").file("problems/p/generator.py", "print(5)\n");
    space.file("problems/p/brute.py", "print(3 * int(input()))\n").file("solutions/p.py", "print(8)\n");
    let before = space.snapshot();
    space.run("stress p -j1").exits(1).says("brute.py gets WA on sample/1").says("expected `15`");
    assert_eq!(space.snapshot(), before);

    space.file("problems/p/checker.py", DOUBLED).file("problems/p/brute.py", "print(8)\n");
    let before = space.snapshot();
    space.run("stress p").exits(2).says("the reference solution gets WA");
    assert_eq!(space.snapshot(), before);
}
