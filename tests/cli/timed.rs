//! A time limit on a machine of another speed, and what `time` says of the present limit.

use std::fs;
use std::path::Path;

use crate::reports::shown_by_browser;
use crate::space::{Done, Space, files_below, has, undisturbed};

const SETTINGS: &str = "problems/p/problem.toml";
const SOLUTION: &str = "solutions/p/main.rs";

/// The problem `p` as `judge time --write` has left it: a limit of 1 s, which rests on a run of 100 ms.
fn timed() -> Space {
    let (space, fixture) =
        (Space::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/timed-1"));
    for path in files_below(&fixture) {
        let name = format!("problems/p/{}", path.strip_prefix(&fixture).unwrap().display());
        space.file(&name.replace("problems/p/solutions", "solutions/p"), fs::read(&path).unwrap());
    }
    space
}

/// The fixture's solution takes so many times as long from now on.
fn slow_down<'a>(space: &'a Space, times: f64, settings: &str) -> &'a Space {
    space.file("judge.toml", format!("{settings}\nlanguages.rust.env.SLOWDOWN = '{times}'"))
}

fn factor_of(done: &Done) -> Option<f64> {
    done.report()["problems"][0]["time_factor"].as_f64()
}

fn with_factor(space: &Space, args: &str, wanted: f64) -> Done {
    let is_near = |done: &Done| factor_of(done).is_some_and(|factor| (factor / wanted - 1.0).abs() < 0.15);
    undisturbed(|| space.json(args), is_near)
}

fn stored_ms(space: &Space) -> i64 {
    space.read(SETTINGS).parse::<toml::Table>().unwrap()["timed"]["cpu_ms"].as_integer().unwrap()
}

#[test]
fn a_tle_that_a_slower_machine_explains_says_so_and_auto_lifts_it() {
    let space = timed();
    space.test("2", "160\n", "ok\n").test("3", "60000\n", "ok\n");
    let args = |test| format!("run p --no-diagnose --time-limit 200ms -t {test}");
    slow_down(&space, 3.0, "");
    undisturbed(|| space.json(&args(2)), |done| done.stdout.contains("this machine is 3x as slow"))
        .tests("TLE")
        .has("/runs", "time_limit_ms", "200")
        .says("the limit would be 600 ms here");
    space.json(&args(3)).tests("TLE").omits("as slow");

    slow_down(&space, 3.0, "time_factor = 'auto'");
    let done = with_factor(&space, &args(2), 3.0).tests("AC");
    assert_eq!(done.report()["runs"][0]["time_limit_ms"], (200.0 * factor_of(&done).unwrap()).round() as u64);
    space.run("run p -t 1").exits(0).says("1 s × ").says(" here · ");
    // The timed test need not be among those that are judged.
    with_factor(
        space.file("own.in", "1\n").file("own.out", "ok\n"),
        "run p --input own.in --answer own.out",
        3.0,
    );

    slow_down(&space, 0.5, "time_factor = 'auto'");
    with_factor(&space, "run p -t 1", 0.5);
}

#[test]
fn a_timing_that_no_longer_fits_is_not_used() {
    let space = timed();
    slow_down(&space, 2.0, "time_factor = 'auto'");
    let (solution, settings) = (space.read(SOLUTION), space.read(SETTINGS));
    let stored = format!("cpu_ms = {}", stored_ms(&space));
    for (file, content, cause) in [
        (
            SOLUTION,
            format!("{solution}// A remark.\n"),
            "the test 1, main.rs or a file that goes with it has changed",
        ),
        (
            "problems/p/tests/1.in",
            "90\n".into(),
            "the test 1, main.rs or a file that goes with it has changed",
        ),
        (SETTINGS, settings.replace("main.rs", "gone.rs"), "the solution gone.rs, which is not here"),
        (SETTINGS, settings.replace("test = \"1\"", "test = '7'"), "the test 7, which is gone"),
        (SETTINGS, settings.replace(&stored, "cpu_ms = 0.7"), "took only 0.7 ms"),
        (SETTINGS, settings.replace(&stored, "cpu_ms = 5"), "by over 20 times"),
    ] {
        let before = space.read(file);
        let done = space.file(file, content).json("run p").exits(0).has("/runs", "time_limit_ms", "1000");
        assert_eq!(factor_of(&done.says("is not scaled to this machine").says(cause)), None);
        space.file(file, before);
    }

    space.run("verify p").omits("cannot scale");
    space.file(SOLUTION, format!("{solution}// A remark.\n")).json("verify p").says("stale-timing");

    // A checkout on Windows changes neither of the two.
    space.file(SOLUTION, solution.replace('\n', "\r\n")).file("problems/p/tests/1.in", "\u{feff}100\r\n");
    with_factor(&space, "run p", 2.0);
    space
        .file(SETTINGS, settings.replace("format = 1", "format = 2"))
        .run("run p")
        .exits(2)
        .says("newer judge");
    space
        .file(SETTINGS, format!("{settings}tolerance = 1e-6\n"))
        .run("run p")
        .exits(2)
        .says("above the first table");
    space.file(SETTINGS, "time_limit = '50ms'").run("run p --no-diagnose").exits(1).says("has no timing");
}

#[test]
fn the_stored_time_is_that_of_the_machine_which_the_limit_is_for() {
    let space = timed();
    space.file("solutions/p/quick.rs", "fn main() { println!(\"ok\"); }");
    let commented = space.read(SETTINGS).replace("[timed]", "# Timed at home.\n[timed]");
    space.file(SETTINGS, commented).file("problems/p/tests/1.in", "50\n");
    for settings in ["time_factor = 4", "time_factor = 'auto'"] {
        slow_down(&space, 4.0, settings);
        undisturbed(
            || space.run("time p --write --repeat 1").exits(0),
            |_| (45..60).contains(&stored_ms(&space)),
        );
    }
    assert!(space.read(SETTINGS).contains("# Timed at home.\n[timed]\nformat = 1\nsolution = \"main.rs\""));
    with_factor(&space, "run p", 4.0).omits("not scaled");
}

#[test]
fn the_shards_of_a_class_may_each_have_their_own_factor() {
    let space = timed();
    let solution = space.read(SOLUTION);
    space
        .file("in/ann.rs", &solution)
        .file("in/bob.rs", &solution)
        .file("judge.toml", "time_factor = 'auto'");
    let shard = |index: usize| space.run(&format!("grade in --problem p --shard {index}/2")).exits(0).stdout;
    let first = shard(1);
    let mut second: serde_json::Value = serde_json::from_str(&shard(2)).unwrap();
    assert!(second["problems"][0]["time_factor"].is_number());
    (second["problems"][0]["time_factor"], second["runs"][0]["time_limit_ms"]) = (7.into(), 7000.into());
    space
        .file("1.json", first)
        .file("2.json", second.to_string())
        .run("merge 1.json 2.json --out out")
        .exits(0);

    space.file(SOLUTION, format!("{solution}// A remark.\n")).file("2.json", shard(2));
    space.run("merge 1.json 2.json --out other").exits(2).says("the stored timing of p");
}

#[test]
fn a_teacher_is_told_of_marks_that_a_slower_machine_has_cost() {
    let space = timed();
    space.file("in/ann.rs", space.read(SOLUTION));
    slow_down(&space, 3.0, "");
    let graded = || space.run("grade in --problem p --time-limit 150ms --out out");
    undisturbed(graded, |done| done.stderr.contains("which explains a TLE of ann"));
    space.file(SOLUTION, space.read(SOLUTION) + "// A remark.\n");
    graded().says("it is not known whether a slower machine explains a TLE of ann");
}

#[test]
fn the_page_and_the_terminal_both_assess_the_limit_and_mark_a_stopped_run() {
    let space = timed();
    let slow = space.read(SOLUTION).replace("millis * slowdown", "millis * slowdown * 99.0");
    space.file("solutions/p/slow.rs", format!("// judge: expect TLE\n{slow}"));
    let assessed = |limit: &str, words: &str| {
        let timed = || space.run(&format!("time p --repeat 1 --time-limit {limit} --html page.html"));
        let done = undisturbed(timed, |done| done.stdout.contains(words));
        assert!(space.read("page.html").contains(words));
        done
    };
    assessed("70ms", "the present limit of 70 ms is too tight: main.rs should pass, but takes");
    assessed("150ms", "the present limit of 150 ms is too tight: main.rs takes");
    let done =
        assessed("300ms", "the present limit of 300 ms is good: main.rs takes").says("stopped, over 3.");
    if has("chromium") {
        let page = shown_by_browser(&space, "page.html");
        let line = done.stdout.lines().find(|line| line.contains("stopped")).unwrap();
        let time = line.split(" stopped").next().unwrap().rsplit("  ").next().unwrap();
        assert!(
            page.contains(&format!("<td class=\"figure\">{time}</td><td class=\"facts\">stopped, over 3."))
        );
        assert!(page.contains("title=\"1: TLE stopped at ") && page.contains("An arrowhead"));
    }

    space.file("solutions/p/slow.rs", format!("// judge: expect TLE\n{}", space.read(SOLUTION)));
    assessed("1s", "is too loose: slow.rs should be too slow");
    space.json("time p --repeat 1").has("/problems", "limit_is_good", "false");
}

#[test]
fn the_limit_is_not_called_good_on_a_part_of_the_evidence() {
    let space = timed();
    space.test("2", "1\n", "ok\n");
    space
        .json("time p --repeat 1 -t 2")
        .has("/problems", "limit_is_good", "null")
        .says("on the chosen tests alone");
    space.file("solutions/p/wrong.rs", "fn main() {}");
    space.json("time p --repeat 1").has("/problems", "limit_is_good", "null").says("wrong.rs was not timed");
    space
        .file("judge.toml", "time_factor = 2")
        .run("time p --repeat 1 -s main")
        .says("the 2 s that its time factor");
}

#[test]
fn a_timing_rests_on_the_interactor_and_on_no_other_binary_of_its_package() {
    let space = Space::new();
    let interactor = "fn main() { println!(\"ok\"); }";
    space.test("1", "", "ok\n").file("problems/p/interactor.rs", interactor);
    space.file("solutions/p/c/Cargo.toml", "[package]\nname = 'c'\nversion = '0.1.0'\ndefault-run = 'a'\n");
    space
        .file("solutions/p/c/src/bin/a.rs", "fn main() {}")
        .file("solutions/p/c/src/bin/b.rs", "fn main() {}");
    space.run("time p --repeat 1 --write").exits(0);
    space.file("solutions/p/c/src/bin/b.rs", "fn main() { /* A remark. */ }");
    space.json("verify p").omits("stale-timing");
    space
        .file("problems/p/interactor.rs", interactor.replace("ok", "more"))
        .json("verify p")
        .says("stale-timing");
}

#[test]
fn an_exported_package_is_tried_with_the_factor_of_its_problem() {
    let space = timed();
    space
        .file(SETTINGS, space.read(SETTINGS).replace("1s", "300ms"))
        .file("problems/p/statement.md", "# P\n");
    slow_down(&space, 4.0, "time_factor = 'auto'").run("export p -o package").exits(0).omits("TLE");
}

#[test]
fn an_input_of_the_users_is_scaled_by_a_timed_test_that_a_spec_makes_for_a_group() {
    let space = timed();
    space.remove("problems/p/tests/1.in").remove("problems/p/tests/1.out");
    space.file("problems/p/input.spec", "n\nwhere\n  1 <= n <= 900\nwhere small\n  40 <= n <= 50\n");
    let recipe = "[generate]\n'small/auto' = { tests = 1 }";
    space.file(SETTINGS, format!("reference = 'main.rs'\n[groups.small]\npoints = 100\n{recipe}\n"));
    space.run("time p --write --repeat 1").exits(0);
    slow_down(&space, 2.0, "time_factor = 'auto'").file("own.in", "1\n").file("own.out", "ok\n");
    let done = space.json("run p --input own.in --answer own.out").omits("not scaled");
    assert!(factor_of(&done).is_some());
}
