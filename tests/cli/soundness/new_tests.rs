//! A test that `add`, `stress` or `harden` saves is whole, has the reference's answer, and is in the right group.

use crate::space::{Space, files_below, has};

/// No test is to depend on the clock.
const PATIENT: &str = "--seed 1 --duration 10m";

/// Each saved test's number and its answer.
fn saved(space: &Space, folder: &str) -> Vec<(i64, i64)> {
    let number = |path: std::path::PathBuf| {
        std::fs::read_to_string(path).unwrap().split_whitespace().next().unwrap().parse().unwrap()
    };
    let mut inputs = files_below(&space.path("problems/p/tests").join(folder));
    inputs.retain(|path| path.to_str().is_some_and(|it| it.contains("hardened") && it.ends_with(".in")));
    inputs.into_iter().map(|input| (number(input.clone()), number(input.with_extension("out")))).collect()
}

/// A program in C, where mutants are built soonest. It reads `n`.
fn printing_in_c(before: &str, value: &str) -> String {
    format!(
        "#include <stdio.h>\n#include <stdlib.h>\nint main() {{ int n; scanf(\"%d\", &n); {before}printf(\"%d\\n\", {value}); }}\n"
    )
}

/// The answer is a number's absolute value. The generator's numbers are negative, and `fast.c` prints `value`.
fn absolute(value: &str) -> Option<Space> {
    let space = Space::new();
    let generator =
        "#include <stdio.h>\nint main(int count, char **words) { printf(\"-1%.1s\\n\", words[2]); }\n";
    space.file("problems/p/generator.c", generator).file("solutions/p/fast.c", printing_in_c("", value));
    has("gcc").then_some(space)
}

fn add_brute_force(space: &Space, before: &str) {
    space.test("1", "5\n", "5\n").file("problems/p/problem.toml", "time_limit = \"200ms\"\n");
    space.file("solutions/p/brute.c", format!("// judge: expect TLE\n{}", printing_in_c(before, "abs(n)")));
}

#[test]
fn harden_asks_a_reference_that_expects_tle_and_stores_no_answer_against_it() {
    let Some(space) = absolute("abs(n) & 7") else { return };
    add_brute_force(&space, "");
    let done = space.json(&format!("harden p --write {PATIENT}")).exits(1);
    done.has("/problems/0/disagreements", "against", "solutions/p/brute.c");
    assert_eq!(saved(&space, ""), []);

    space.file("solutions/p/fast.c", printing_in_c("", "abs(n)"));
    space.run(&format!("harden p --write {PATIENT}")).exits(0).says("by the reference, solutions/p/brute.c");
    let tests = saved(&space, "");
    assert!(!tests.is_empty() && tests.iter().all(|(n, answer)| *answer == -n), "{tests:?}");
    space
        .file("solutions/p/brute.c", printing_in_c("", "n"))
        .run("run p")
        .exits(2)
        .says("hardened/1 is stale");
}

#[test]
fn harden_says_who_answered_where_the_reference_is_too_slow() {
    let Some(space) = absolute("abs(n)") else { return };
    add_brute_force(&space, "extern int pause(void); if (n < 0) pause(); ");
    // The duration is what ends the reference. Finding the witness takes a tenth of it.
    let done = space.run("harden p --seed 1 --duration 6s").exits(1);
    done.says("answered by solutions/p/fast.c; the reference").says("too slow");
}

#[test]
fn harden_searches_every_group_and_puts_each_test_where_it_is_valid() {
    let Some(space) = absolute("abs(n)") else { return };
    space.file("problems/p/problem.toml", "[groups.signed]\npoints = 70\n[groups.positive]\npoints = 30\n");
    space.test("signed/1", "6\n", "6\n").test("positive/1", "13\n", "13\n");
    space.run("harden p --write").exits(2).says("nothing tells which group");

    let rule = "char *group = getenv(\"JUDGE_GROUP\"); if (getchar() != 10 || getchar() != EOF || abs(n) > 19 || (n < 1 && *group == 'p')) return 1; ";
    space.file("problems/p/validator.c", printing_in_c(rule, "n"));
    space.run(&format!("harden p --write {PATIENT}")).exits(0);
    assert!(saved(&space, "signed").iter().any(|(n, _)| *n < 0));
    assert_eq!(saved(&space, "positive"), []);
}

#[cfg(unix)]
#[test]
fn a_test_whose_answer_cannot_be_written_does_not_appear() {
    let space = Space::adding();
    let before = space.file("in", "1\n").file("out", "1\n".repeat(500_000)).snapshot();
    space.shell("trap '' XFSZ; ulimit -f 100; judge add p --input in --answer out").exits(2).says("2.out");
    assert_eq!(space.snapshot(), before);
}
