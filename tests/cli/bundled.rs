//! The bundled problems, judged for real.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use crate::space::{Space, files_below};

/// Verifies one problem, whose solutions must get these verdicts, and returns their runs by file name.
#[track_caller]
fn verified(args: &str, verdicts: &str) -> HashMap<String, Value> {
    let done = Space::with_examples().json(&format!("verify {args} -j1")).exits(0).runs(verdicts);
    // A busy machine can make a limit look tight, but nothing else.
    let checks = done.each("/findings", "check");
    assert!(checks.split_whitespace().all(|check| check == "tight-limit"), "{checks}");

    let report = done.report();
    assert!(report["problems"][0]["tests"].as_u64() >= Some(10));
    let name = |run: &Value| run["solution"].as_str().unwrap().rsplit('/').next().unwrap().to_owned();
    report["runs"].as_array().unwrap().iter().map(|run| (name(run), run.clone())).collect()
}

#[test]
fn each_problem_has_its_test_here() {
    let all = "boj1248 calm-stretch forming-magic-square guess-number q58 semi-magic tour";
    Space::with_examples().json("list").exits(0).has("/problems", "id", all);
}

#[test]
fn boj1248() {
    verified("boj1248 -s backtracking -s prefix_ranks", "AC AC");
    // The slow solutions use up the limit on many tests, so they get the whole of it only on one.
    let slow = "boj1248 -s all_values -s signed_values";
    verified(&format!("{slow} -s prefix_ranks --time-limit 200ms"), "TLE AC TLE");
    Space::with_examples().json(&format!("run {slow} -t large/01-hardest")).exits(0).runs("TLE TLE");
}

#[test]
fn calm_stretch() {
    let runs = verified("calm-stretch", "AC WA TLE");
    assert_eq!(runs["every_start.rs"]["score"], 20.0);
    assert_eq!(runs["ends_only.rs"]["score"], 30.0);
}

#[test]
fn forming_magic_square() {
    verified("forming-magic-square", "AC AC");
}

#[test]
fn guess_number() {
    verified("guess-number", "AC TLE WA");
}

#[test]
fn q58() {
    let runs = verified("q58", "TLE AC");
    assert_eq!(runs["profile.rs"]["score"], 100.0);
    assert_eq!(runs["backtracking.rs"]["score"], 30.0);
    assert_eq!(runs["backtracking.rs"]["expected"], "book=AC large=TLE");
}

#[test]
fn semi_magic() {
    let runs = verified("semi-magic", "WA AC WA");
    for (solver, count) in [("all_permutations.rs", "got `8640`"), ("skip_unsorted.rs", "got `720`")] {
        assert!(runs[solver]["tests"][0]["message"].as_str().unwrap().contains(count));
    }
}

#[test]
fn tour() {
    verified("tour", "AC AC");
    Space::with_examples().json("run tour").exits(0).has("/runs", "rank", "1 2");
}

#[test]
fn the_answers_of_q58_are_the_published_ones() {
    let space = Space::with_examples();
    for (test, published) in [
        ("book/07", "70878\n1208\n"),
        ("large/01", "535236230270\n90466909\n"),
        ("large/03", "3250879178100782348462\n"),
    ] {
        assert!(space.read(&format!("problems/q58/tests/{test}.out")).starts_with(published));
    }
}

#[test]
fn init_writes_exactly_the_bundled_files() {
    let (space, checkout) = (Space::with_examples(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let mut bundled =
        [files_below(&checkout.join("problems")), files_below(&checkout.join("solutions"))].concat();
    bundled.retain(|path| path.iter().all(|part| part != ".history"));
    for path in &bundled {
        assert_eq!(
            std::fs::read(path).unwrap(),
            std::fs::read(space.path("").join(path.strip_prefix(checkout).unwrap())).unwrap()
        );
    }
    assert_eq!(space.snapshot().len(), bundled.len() + 1);
}
