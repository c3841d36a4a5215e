//! `gen`, `verify` and `time`.

use crate::space::{Done, Space, burning, printing, sum, undisturbed};

/// A scaffolded problem with one generated test.
fn scaffolded(tools: &str) -> Space {
    let space = Space::new().with_cold_cache();
    space.run(&format!("new p --generator --validator {tools}")).exits(0);
    space.file(
        "problems/p/problem.toml",
        "reference = \"main.rs\"\ntime_limit = 20\n[generate]\n\"big/1\" = \"1 100\"",
    );
    space
}

#[test]
fn gen_is_repeatable_and_never_replaces_anyones_work() {
    let space = scaffolded("");
    space.json("run p").exits(0).tests("AC AC");
    assert!(!space.path("problems/p/tests/big").exists());
    space.run("gen p").exits(0).says("1 test written");
    let first = space.snapshot();
    space.run("clean").exits(0);
    space.run("gen").exits(0).says("0 tests written, 1 unchanged");
    assert_eq!(space.snapshot(), first);

    let settings = space.read("problems/p/problem.toml");
    space.file("problems/p/problem.toml", settings.replace("1 100", "2 100") + "\n\"sample/1\" = \"3 3\"");
    space.run("gen p").exits(1).says("1 test written").says("sample/1 is not written");
    assert_eq!(space.read("problems/p/tests/sample/1.in"), "2 3\n");
    space
        .file("problems/p/problem.toml", settings)
        .file("problems/p/tests/big/1.in", "7 7\n")
        .run("gen p")
        .exits(1)
        .says("has been edited");
    assert_eq!(space.read("problems/p/tests/big/1.in"), "7 7\n");
}

#[test]
fn gen_writes_nothing_invalid_and_nothing_when_interrupted() {
    let space = scaffolded("");
    space
        .file("problems/p/generator.rs", printing("1 2 3"))
        .run("gen p")
        .exits(1)
        .says("the input is invalid");
    space.file(
        "problems/p/generator.rs",
        "fn main() { println!(\"1\"); std::thread::sleep(std::time::Duration::from_secs(60)); }",
    );
    let (before, mut judge) = (space.snapshot(), space.start("gen p"));
    crate::space::eventually("the generator runs", || space.live_programs() == 1);
    assert_eq!(judge.signal("INT"), Some(130));
    assert_eq!(space.snapshot(), before);
    assert!(!space.path("problems/p/tests/big").exists());
}

#[test]
fn each_fault_and_warning_of_verify_is_provoked() {
    let space = scaffolded("--checker");
    space.run("gen p").exits(0);
    space.json("verify p").exits(0).has("/findings", "check", "bound-not-reached bound-not-reached");
    space.test("ends", "-1000000000 1000000000\n", "0\n").test("ends2", "1000000000 -1000000000\n", "0\n");
    space.run("verify p").exits(0).says("sound").says("big/1");
    let (echoing, lax) = (space.read("problems/p/checker.rs"), "fn main() {}".to_owned());
    let fragile =
        echoing.replace("printed.next().ok_or(\"the output ends early\")?", "printed.next().unwrap()");
    for (file, content, code, check) in [
        ("problems/p/tests/sample/1.in", "2  3\n".to_owned(), 1, "invalid-input"),
        (
            "problems/p/checker.rs",
            echoing.replace("got != wanted", "got != wanted || got == \"5\""),
            1,
            "rejected-answer",
        ),
        ("solutions/p/other.rs", printing("0"), 1, "missed-expectation"),
        ("problems/p/checker.rs", lax.clone(), 1, "lax-checker"),
        ("problems/p/checker.rs", fragile, 1, "fragile-checker"),
        ("problems/p/tests/again.in", "2 3\n".into(), 1, "duplicate-test"),
        (
            "problems/p/problem.toml",
            space.read("problems/p/problem.toml").replace("1 100", "2 100"),
            1,
            "stale-test",
        ),
        ("problems/p/problem.toml", "time_limit = 20".into(), 1, "stale-test"),
        ("problems/p/validator.rs", lax, 0, "lax-validator"),
    ] {
        let before = space.path(file).exists().then(|| space.read(file));
        let checks = space.file(file, content).json("verify p").exits(code).each("/findings", "check");
        assert!(checks.split(' ').any(|found| found == check), "{check} is not among {checks}");
        before.map_or_else(|| space.remove(file), |before| space.file(file, before));
    }
    space.test("again", "2 3\n", "5\n").remove("problems/p/statement.md").json("verify p").exits(0).has(
        "/findings",
        "check",
        "no-statement duplicate-test",
    );
}

/// `fast` burns as long as its test says, and `slow`, which is meant to miss the limit, for `slow_ms`.
fn timed(fast_ms: u32, slow_ms: u32) -> Space {
    let space = Space::acting("# keep me\ntime_limit = \"600ms\"  # and me\n", &[&format!("burn {fast_ms}")]);
    space.file("solutions/p/slow.rs", format!("// judge: expect TLE\n{}", burning(slow_ms)));
    space
}

#[test]
fn verify_warns_of_a_limit_near_either_side() {
    // The windows are 300 to 600 ms and 600 to 900 ms. Noise only adds time, so aim at their starts.
    // No report has the time of a slow run that left its window, so its warning has to tell.
    let space = timed(305, 605);
    let both_near = |done: &Done| {
        done.stdout.contains("is near an AC") && done.stdout.contains("is near an intended TLE")
    };
    undisturbed(|| space.run("verify p -j1"), both_near).exits(0).says("0 faults");

    let space = timed(10, 20_000);
    undisturbed(|| space.run("verify p -j1"), |done| !done.stdout.contains("is near an AC"))
        .exits(0)
        .omits("is near")
        .says("slow.rs  TLE, caught by 1 test");
}

#[test]
fn time_proposes_a_limit_between_the_solutions_or_says_that_none_fits() {
    let space = timed(100, 20_000);
    let report = space
        .json("time p --repeat 2 --write")
        .exits(0)
        .has("/problems", "suggested_time_limit_ms", "1000")
        .report();
    assert_eq!(report["problems"][0]["solutions"][1]["intended_tle"]["stopped"], true);
    assert!(report["problems"][0]["fastest_tle_ms"].as_f64() >= Some(1800.0));
    assert!(
        space
            .read("problems/p/problem.toml")
            .starts_with("# keep me\ntime_limit = \"1s\"  # and me\n\n[timed]\n")
    );
    // A limit would fit only if the slow one took more than twice as long as it does.
    timed(500, 605)
        .run("time p --repeat 1 --write")
        .exits(1)
        .says("no limit separates them")
        .says("█")
        .omits("wrote");
}

#[test]
fn a_limit_is_stored_only_if_all_that_it_applies_to_was_timed() {
    let space = Space::adding();
    space.test("2", "2 2\n", "4\n").file("solutions/p/fast.rs", sum()).file("solutions/p/other.rs", sum());
    space.file("solutions/p/wrong.rs", format!("// judge: expect WA\n{}", printing("0")));

    for args in ["p -s fast", "solutions/p/fast.rs"] {
        space.run(&format!("time {args} --repeat 1 --write")).exits(2).says("other.rs, which was not timed");
    }
    space
        .file("solutions/p/broken.rs", "oops")
        .run("time p --repeat 1 --write")
        .exits(2)
        .says("broken.rs, which");
    let first_only = space.file("solutions/p/broken.rs", printing("3"));
    first_only.run("time p --repeat 1 --write").exits(2).says("broken.rs gets WA on test 2");
    assert!(!space.path("problems/p/problem.toml").exists());

    let done = space.remove("solutions/p/broken.rs").run("time p -s fast -s other -t 1 --repeat 1 --write");
    done.exits(0).says("in spite of -t");
    assert!(space.read("problems/p/problem.toml").contains("time_limit"));
}
