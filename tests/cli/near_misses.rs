//! A near miss is measured again, and the least time counts.

use serde_json::Value;

use crate::reports::shown_by_browser;
use crate::space::{Done, Space, has, undisturbed};

/// Its input has a file, in which it counts its runs, and the CPU time of each run. The last time holds from then on.
const UNSTEADY: &str = r#"
extern "C" { fn clock() -> i64; }
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (counter, times) = input.split_once('\n').unwrap();
    let before = std::fs::read_to_string(counter).unwrap();
    std::fs::write(counter, format!("{before}x")).unwrap();
    let millis: i64 = times.split_whitespace().take(before.len() + 1).last().unwrap().parse().unwrap();
    while unsafe { clock() } < millis * 1000 {
        std::hint::black_box((0..20_000u64).fold(1, |mixed, step| std::hint::black_box(mixed ^ step)));
    }
    println!("ok");
}"#;

/// The limit is 400 ms.
fn unsteady(expect_line: &str, times: &str) -> Space {
    let space = Space::new();
    space.file("solutions/p.rs", format!("{expect_line}{UNSTEADY}"));
    space.file("problems/p/problem.toml", "time_limit = '400ms'");
    space.test("1", &format!("{}\n{times}\n", space.path("runs").display()), "ok\n");
    space
}

fn judge(space: &Space, args: &str) -> Done {
    space.file("runs", "").json(&format!("{args} -j1 --sandbox off"))
}

fn range_of(test: &Value) -> Option<(f64, f64)> {
    serde_json::from_value(test["cpu_ms_range"].clone()).unwrap()
}

#[test]
fn the_least_time_counts_and_times_on_both_sides_are_too_close_to_call() {
    let space = unsteady("", "520 460 200");
    let done = undisturbed(|| judge(&space, "run p --no-diagnose"), |_| space.read("runs") == "xxx");
    let test = done.test(0);
    let (least, most) = range_of(&test).unwrap();
    assert!((200.0..400.0).contains(&least) && most >= 520.0, "{test}");
    assert_eq!((test["cpu_ms"].as_f64(), test["too_close"].as_bool()), (Some(least), Some(true)));

    space.file("result.json", done.tests("AC").exits(0).stdout);
    space.run("merge result.json").says("too close to call: test 1 took ").omits("near the limit");
    space.run("merge result.json --format csv --html page.html").says("too close to call: test 1 took ");
    if has("chromium") {
        assert!(shown_by_browser(&space, "page.html").contains("> too close to call<"));
    }
    for command in ["verify p", "run p --input problems/p/tests/1.in"] {
        let run = || space.file("runs", "").run(&format!("{command} -j1 --sandbox off"));
        undisturbed(run, |done| format!("{}{}", done.stdout, done.stderr).contains("too close to call"));
    }
}

#[test]
fn a_miss_in_every_run_is_a_tle_with_its_least_time() {
    let space = unsteady("", "540 440 500");
    let is_as_planned = |done: &Done| done.test(0)["cpu_ms"].as_f64() < Some(490.0);
    let done = undisturbed(|| judge(&space, "run p --no-diagnose"), is_as_planned).tests("TLE");
    let test = done.omits("too close").test(0);
    assert_eq!(range_of(&test).map(|range| range.0), test["cpu_ms"].as_f64());
    assert!((3..=15).contains(&space.read("runs").len()), "{test}");
}

#[test]
fn a_run_that_is_far_over_gets_no_second_try() {
    let space = unsteady("", "60000 100");
    // Company that comes only as the run is stopped is a reason to doubt it.
    let done = undisturbed(|| judge(&space, "run p --no-diagnose"), |_| space.read("runs") == "x");
    let test = done.tests("TLE").test(0);
    assert_eq!((range_of(&test), test["stopped"].as_bool()), (None, Some(true)));
}

#[test]
fn an_intended_tle_that_can_pass_is_found_out() {
    let space = unsteady("// judge: expect TLE", "420 200");
    let done = undisturbed(|| judge(&space, "run p --no-diagnose"), |_| space.read("runs") == "xx");
    done.tests("AC").exits(1).has("/runs/0/tests", "too_close", "true");
}

#[test]
fn time_gives_a_test_the_figures_of_its_proposal() {
    let space = unsteady("", "100 100 100 450");
    let timed = || {
        let done = space.file("runs", "").run("time p -j1 --sandbox off --repeat 3 --format jsonl");
        let events: Vec<Value> =
            done.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let test = events.iter().find(|event| event["cpu_ms_range"].is_array()).unwrap();
        assert_eq!(
            test["cpu_ms"],
            events.last().unwrap()["problems"][0]["solutions"][0]["slowest_pass"]["median_ms"]
        );
        done
    };
    undisturbed(timed, |done| done.stdout.contains("\"too_close\":true"))
        .says("is too tight: p.rs should pass, but takes up to");
}
