//! A test that `add`, `stress` or `harden` saves is whole, has the reference's answer, and is in the right group.

use crate::space::{Space, files_below, has};

/// Each saved test's number and its answer.
fn saved(space: &Space, folder: &str) -> Vec<(i64, i64)> {
    let number = |path: std::path::PathBuf| std::fs::read_to_string(path).unwrap().trim().parse().unwrap();
    let mut inputs = files_below(&space.path("problems/p/tests").join(folder));
    inputs.retain(|path| path.to_str().is_some_and(|it| it.contains("hardened") && it.ends_with(".in")));
    inputs.into_iter().map(|input| (number(input.clone()), number(input.with_extension("out")))).collect()
}

/// Doubles a number up to 100. Its only test is small, and `fast.py` has `body` for larger numbers.
fn doubling(body: &str, brute: &str) -> Space {
    let space = Space::new();
    space.test("1", "1\n", "2\n").file("problems/p/problem.toml", "time_limit = \"300ms\"\n");
    space.file("problems/p/generator.py", "import sys\nprint(10 + int(sys.argv[1]) % 90)\n");
    space.file("solutions/p/fast.py", format!("n = int(input())\nprint({body} if n > 5 else 2 * n)\n"));
    space.file(
        "solutions/p/brute.py",
        format!("# judge: expect TLE\nn = int(input())\n{brute}print(2 * n)\n"),
    );
    space
}

#[test]
fn harden_asks_a_reference_that_expects_tle_and_stores_no_answer_against_it() {
    if !has("python3") {
        return;
    }
    let space = doubling("n + n + 1", "");
    let done = space.json("harden p --write --seed 1 --duration 8s").exits(1);
    done.has("/problems/0/disagreements", "against", "solutions/p/brute.py");
    assert_eq!(saved(&space, ""), []);

    let space = doubling("n + n", "");
    space
        .run("harden p --write --seed 1 --duration 8s")
        .exits(0)
        .says("by the reference, solutions/p/brute.py");
    let tests = saved(&space, "");
    assert!(!tests.is_empty() && tests.iter().all(|(n, answer)| *answer == 2 * n), "{tests:?}");
    space.file("solutions/p/brute.py", "print(3)\n").run("run p").exits(2).says("hardened/1 is stale");
}

#[test]
fn harden_says_who_answered_where_the_reference_is_too_slow() {
    if !has("python3") {
        return;
    }
    let space = doubling("n + n", "while n > 5: pass\n");
    let done = space.run("harden p --write --seed 1 --duration 6s").exits(0);
    done.says("answered by solutions/p/fast.py; the reference").says("too slow");
}

#[test]
fn harden_searches_every_group_and_puts_each_test_where_it_is_valid() {
    if !has("python3") {
        return;
    }
    let space = Space::new();
    space.file("problems/p/problem.toml", "[groups.large]\npoints = 70\n[groups.small]\npoints = 30\n");
    space.test("large/1", "6\n", "6\n").test("small/1", "3\n", "3\n");
    space.file("problems/p/generator.py", "import sys\nprint(90 + int(sys.argv[1]) % 10)\n");
    space.file("solutions/p.py", "n = int(input())\nprint(n - 1 if n > 50 else n)\n");
    space.run("harden p --write").exits(2).says("nothing tells which group");

    let validator =
        "import os\nassert 1 <= int(input()) <= (5 if os.getenv('JUDGE_GROUP') == 'small' else 99)\n";
    space.file("problems/p/validator.py", validator).run("harden p --write --seed 1 --duration 8s").exits(0);
    assert!(saved(&space, "large").iter().any(|(n, _)| *n > 50));
    assert!(saved(&space, "small").iter().all(|(n, _)| *n <= 5));
}

#[cfg(unix)]
#[test]
fn a_test_whose_answer_cannot_be_written_does_not_appear() {
    let space = Space::adding();
    let before = space.file("in", "1\n").file("out", "1\n".repeat(500_000)).snapshot();
    space.shell("trap '' XFSZ; ulimit -f 100; judge add p --input in --answer out").exits(2).says("2.out");
    assert_eq!(space.snapshot(), before);
}
