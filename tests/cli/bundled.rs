//! The bundled problems, judged for real.

use std::path::Path;

use crate::space::{Done, Space, files_below};

#[test]
fn every_solver_gets_what_its_problem_documents_and_every_problem_is_sound() {
    let space = Space::bare();
    let in_checkout = |args| Done::of(space.command(args).current_dir(env!("CARGO_MANIFEST_DIR")));
    let done = in_checkout("run --no-history --format json")
        .exits(0)
        .runs("TLE AC AC TLE AC WA TLE AC AC AC TLE WA TLE AC WA AC WA AC AC");
    let report = done.report();
    let run = |name: &str| {
        report["runs"]
            .as_array()
            .unwrap()
            .iter()
            .find(|run| run["solution"] == format!("solutions/{name}"))
            .unwrap()
    };
    assert_eq!(run("q58/profile.rs")["score"], 100.0);
    assert_eq!(run("q58/backtracking.rs")["score"], 30.0);
    assert_eq!(run("calm-stretch/every_start.rs")["score"], 20.0);
    assert_eq!(run("calm-stretch/ends_only.rs")["score"], 30.0);
    assert_eq!([&run("tour/annealing.rs")["rank"], &run("tour/nearest.rs")["rank"]], [1, 2]);
    assert_eq!(run("q58/backtracking.rs")["expected"], "book=AC large=TLE");
    for (solver, count) in [("all_permutations", "got `8640`"), ("skip_unsorted", "got `720`")] {
        assert!(
            run(&format!("semi-magic/{solver}.rs"))["tests"][0]["message"].as_str().unwrap().contains(count)
        );
    }
    assert!(
        report["problems"].as_array().unwrap().iter().all(|problem| problem["tests"].as_u64() >= Some(10))
    );

    // A busy machine can make a limit look tight, but nothing else.
    let checks = in_checkout("verify --format json").exits(0).each("/findings", "check");
    assert!(checks.split_whitespace().all(|check| check == "tight-limit"), "{checks}");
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
