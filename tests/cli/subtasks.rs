//! Groups that share tests, validators that know the group, and several generators.

use crate::space::{Space, has, on_numbers, sum};

const GROUPS: &str = "[groups.small]\npoints = 30\ninclude = [\"sample/1\"]\n\
                      [groups.large]\npoints = 60\nscoring = \"sum\"\ninclude = [\"small\"]\n";

/// In `small`, the first number is at most 10.
fn validator() -> String {
    on_numbers(
        r#"assert_eq!(std::env::args().count(), 1);
        if std::env::var("JUDGE_GROUP").as_deref() == Ok("small") && n[0] > 10 {
            eprintln!("a is over 10");
            std::process::exit(1);
        }"#,
    )
}

fn with_subtasks() -> Space {
    let space = Space::new();
    space.file("problems/p/problem.toml", GROUPS).file("solutions/p/reference.rs", sum());
    space
        .test("sample/1", "1 2\n", "3\n")
        .test("small/1", "5 5\n", "10\n")
        .test("large/1", "500 1\n", "501\n");
    space
}

fn wrong_on(first: i64) -> String {
    on_numbers(&format!(r#"println!("{{}}", if n[0] == {first} {{ 0 }} else {{ n[0] + n[1] }});"#))
}

#[test]
fn an_included_test_runs_once_and_counts_in_each_group_by_that_groups_rule() {
    let space = with_subtasks();
    for first in [1, 5, 500] {
        space.file(&format!("solutions/p/on{first}.rs"), wrong_on(first));
    }
    let done = space.json("run p --no-diagnose").exits(1).has("/runs", "score", "40.0 40.0 70.0 90.0");
    done.has("/runs/0/tests", "name", "sample/1 small/1 large/1").has(
        "/runs/0/groups",
        "verdict",
        "WA WA WA",
    );
}

#[test]
fn a_test_is_skipped_only_when_no_group_has_a_use_for_it() {
    let space = Space::acting(
        "time_limit = \"200ms\"\n[groups.a]\npoints = 1\n[groups.b]\npoints = 2\ninclude = [\"a/3\"]\n",
        &[],
    );
    for (name, script) in [("a/1", "sleep 60000"), ("a/2", "print ok"), ("a/3", "print ok")] {
        space.test(name, &format!("{script}\n"), "ok\n");
    }
    space.json("run p --no-diagnose").tests("TLE SKIP AC").has("/runs", "score", "2.0");
}

#[test]
fn an_expectation_of_a_group_may_be_met_by_an_included_test() {
    let space = with_subtasks();
    space.file("solutions/p/told.rs", format!("// judge: expect small=WA large=WA\n{}", wrong_on(5)));
    space.file("solutions/p/untold.rs", format!("// judge: expect large=WA\n{}", wrong_on(5)));
    space.json("run p --no-diagnose").has("/runs", "ok", "true true false");
}

#[test]
fn a_circle_of_includes_and_an_unknown_name_are_named_with_their_line() {
    let space = with_subtasks();
    space.file("problems/p/problem.toml", GROUPS.replace("sample/1", "large"));
    space
        .run("run p")
        .exits(2)
        .says("problem.toml:7: these groups include each other: small -> large -> small");
    space.file("problems/p/problem.toml", GROUPS.replace("[\"small\"]", "[\"smal\"]"));
    space.run("run p").exits(2).says("problem.toml:7: there is no group or test `smal`").says("`small`");
}

#[test]
fn a_validator_is_asked_for_each_group_that_holds_the_test() {
    let space = with_subtasks();
    space.file("problems/p/validator.rs", validator());
    space.run("verify p").omits("a is over 10");
    space.test("sample/1", "11 2\n", "13\n");
    space.run("verify p").exits(1).says("sample/1").says("validator.rs, for the group small: a is over 10");
}

#[test]
fn only_a_validator_on_testlib_gets_the_group_as_an_argument() {
    if !has("g++") {
        return;
    }
    let space = with_subtasks();
    space.file("problems/p/testlib.h", "#include <cstdio>\n").file(
        "problems/p/validator.cpp",
        "#include \"testlib.h\"\nint main(int n, char **a) { if (n >= 3) fprintf(stderr, \"got %s %s\", a[1], a[2]); return 3; }\n",
    );
    space.run("verify p").exits(1).says("got --group large");
}

#[test]
fn a_new_test_joins_a_group_whose_constraints_it_meets() {
    let space = with_subtasks();
    space.file("problems/p/validator.rs", validator());
    let refused = space.run_with_stdin("add p --group small", "11 1\n").exits(2);
    refused.says("for the group small: a is over 10").says("it meets the constraints of large");
    space.run_with_stdin("add p --group smal", "1 1\n").exits(2).says("did you mean `small`");
    space
        .run_with_stdin("add p --group small", "9 1\n")
        .exits(0)
        .says("constraints of small, large")
        .omits("no points");
    assert_eq!(space.read("problems/p/tests/small/2.out"), "10\n");

    let generator =
        r#"fn main() { println!("{} 1", 16 - std::env::args().nth(2).unwrap().parse::<i64>().unwrap()); }"#;
    space
        .file("problems/p/generators/down.rs", generator)
        .file("solutions/p/bad.rs", on_numbers(r#"println!("0");"#));
    space.run("stress p --seed 1").exits(2).says("--generator down.rs");
    space.run("stress p --seed 1 --generator down --group small --iterations 3").exits(2).says("none of 3");
    space
        .run("stress p --seed 1 --generator down --group small")
        .exits(1)
        .says("tests/small/bad-1.in")
        .says("small, large");
    space.run("verify p").omits("a is over 10");
}

#[test]
fn each_generated_test_names_its_generator() {
    let space = Space::new();
    let printing = |factor: u32| {
        format!(
            r#"fn main() {{ println!("{{}} {factor}", std::env::args().nth(1).unwrap_or("0".into())); }}"#
        )
    };
    space.file("problems/p/generator.rs", printing(1)).file("problems/p/generators/tree.rs", printing(2));
    let entries = "[generate]\na = \"7\"\nb = { generator = \"tree.rs\", args = \"8\" }\nc = { generator = \"tree\" }\n";
    space.file("problems/p/problem.toml", entries).file("solutions/p/reference.rs", sum());
    space.run("gen p").exits(0);
    assert_eq!(
        ["a", "b", "c"].map(|name| space.read(&format!("problems/p/tests/{name}.in"))),
        ["7 1\n", "8 2\n", "0 2\n"]
    );

    for (entry, cause) in [
        ("{ generator = \"tre.rs\" }", "no generator `tre.rs` in generators/; did you mean `tree.rs`"),
        ("{ generater = \"tree.rs\" }", "did you mean `generator`"),
        ("7", "write \"ARGS\", { tests = 12 }, or"),
    ] {
        space.file("problems/p/problem.toml", format!("[generate]\na = {entry}\n"));
        space.run("run p").exits(2).says("problem.toml:2").says(cause);
    }
}

#[test]
fn the_validator_that_new_writes_tells_which_bounds_no_test_reaches() {
    for (language, program) in [("rust", "rustc"), ("cpp", "g++"), ("python", "python3")] {
        if has(program) {
            let space = with_subtasks();
            space.run(&format!("new p --validator --lang {language}")).exits(0);
            space.test("small/2", "1000000000 1000000000\n", "2000000000\n");
            space.test("large/2", "-1000000000 -1000000000\n", "-2000000000\n");
            let done =
                space.json("verify p").exits(0).says("bound-not-reached").says("no test of small has a");
            done.says("at its minimum of -1000000000\"")
                .omits("maximum")
                .omits("of large")
                .omits("of sample");
            space.run("verify p -t small/1").omits("no test of");
        }
    }
}

#[test]
fn a_validator_on_testlib_is_asked_for_its_overview() {
    if has("g++") {
        let space = Space::adding();
        let validator = r#"#include "testlib.h"
            int main(int n, char **a) {
                if (n == 3 && !strcmp(a[1], "--testOverviewLogFileName"))
                    fputs("\"a\": min-value-hit\n\"b\": min-value-hit max-value-hit\nfeature \"c\":\n", fopen(a[2], "w"));
            }"#;
        space
            .file("problems/p/testlib.h", "#include <cstdio>\n#include <cstring>\n")
            .file("problems/p/validator.cpp", validator);
        space.run("verify p").says("no test has a at its maximum").omits("has b").omits("has c");
    }
}
