//! `--format jsonl`.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use crate::space::{Done, Running, Space, eventually, printing, sum};

fn events(done: &Done) -> Vec<Value> {
    done.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn kinds(events: &[Value]) -> String {
    events.iter().map(|event| event["event"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The report that the events tell of. Runs are in the order of their solutions' names.
fn assembled(events: Vec<Value>) -> Value {
    let (mut problems, mut runs, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    let mut tests = std::collections::HashMap::<_, Vec<_>>::new();
    let mut report = Value::Null;
    for mut event in events {
        assert!(report.is_null(), "{event} comes after the end");
        let fields = event.as_object_mut().unwrap();
        match fields.remove("event").unwrap().as_str().unwrap() {
            "problem" => problems.push(event),
            "dependencies" => {}
            "test" => {
                let problem = fields.remove("problem").unwrap();
                assert!(problems.iter().any(|known| known["id"] == problem), "{problem} was not announced");
                tests.entry(fields.remove("solution").unwrap()).or_default().push(event);
            }
            "run" => {
                assert!(!fields.contains_key("tests"));
                event["tests"] = tests.remove(&event["solution"]).unwrap().into();
                runs.push(event);
            }
            "error" => errors.push(event),
            "done" => report = event,
            other => panic!("unknown event {other}"),
        }
    }
    runs.sort_by_key(|run| run["solution"].to_string());
    for (name, list) in [("problems", problems), ("runs", runs), ("errors", errors)] {
        report[name] = list.into();
    }
    report
}

fn without_figures(mut report: Value) -> Value {
    for run in report["runs"].as_array_mut().unwrap() {
        for test in run["tests"].as_array_mut().unwrap() {
            for figure in ["cpu_ms", "wall_ms", "memory_kib"] {
                test[figure] = test[figure].is_null().into();
            }
        }
    }
    report
}

#[test]
fn the_events_hold_the_whole_report() {
    let space = Space::adding();
    space.test("2", "2 2\n", "4\n").test("3", "0 3\n", "3\n");
    space.file("solutions/p/a.rs", sum()).file("solutions/p/b.rs", printing("3"));
    space.file("solutions/p/c.rs", "fn main( {").file("solutions/p/d.rs", "// judge: expect XY");
    space.file("problems/broken/problem.toml", "title = 1");

    for command in ["run -j 3 --no-diagnose", "run -j 3 --no-diagnose --fail-fast", "verify -j 3"] {
        let streamed = assembled(events(&space.run(&format!("{command} --format jsonl")).exits(2)));
        assert_eq!(without_figures(streamed), without_figures(space.json(command).report()), "{command}");
    }

    space.file("result.json", space.json("run --no-diagnose").stdout);
    let stored: Value = serde_json::from_str(&space.read("result.json")).unwrap();
    assert_eq!(assembled(events(&space.run("merge result.json --format jsonl").exits(2))), stored);
}

#[test]
fn an_event_comes_while_later_tests_still_run() {
    let space = Space::acting("time_limit = \"90s\"", &["sleep 0", "sleep 150000"]);
    let mut judge = Running(space.command("run -j 1 --format jsonl").spawn().unwrap());
    let lines = BufReader::new(judge.0.stdout.take().unwrap()).lines();
    let mut events = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());

    assert_eq!(events.next().unwrap()["event"], "problem");
    assert_eq!(events.next().unwrap()["event"], "dependencies");
    let test = events.next().unwrap();
    assert_eq!((&test["name"], &test["verdict"]), (&json!("1"), &json!("AC")));
    // The test that is interrupted has no verdict, and the stream has no end.
    assert_eq!(judge.signal("INT"), Some(130));
    assert_eq!(events.next(), None);
}

#[test]
fn watch_marks_a_stale_round_and_ends_when_its_reader_has_left() {
    let space = Space::acting("time_limit = \"90s\"", &["sleep 150000"]);
    let mut judge = Running(space.command("run --watch --format jsonl").spawn().unwrap());
    let lines = BufReader::new(judge.0.stdout.take().unwrap()).lines();
    let mut kinds = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap()["event"].take());

    assert_eq!(kinds.next().unwrap(), "problem");
    assert_eq!(kinds.next().unwrap(), "dependencies");
    space.file("problems/p/tests/1.in", "print ok\n");
    assert_eq!(kinds.next().unwrap(), "cancelled");
    assert!(kinds.any(|kind| kind == "done"));

    drop(kinds);
    space.file("problems/p/tests/1.in", "print no\n");
    eventually("the judge ends", || judge.0.try_wait().unwrap().is_some());
}

#[test]
fn what_a_checked_build_finds_follows_the_verdict() {
    let space = Space::new();
    space.test("1", "9223372036854775807 1\n", "9223372036854775808\n").file("solutions/p.rs", sum());
    let events = events(&space.run("run --format jsonl").exits(1));
    assert_eq!(kinds(&events), "problem dependencies test run diagnosis done");
    assert_eq!((&events[4]["solution"], &events[4]["test"]), (&json!("solutions/p.rs"), &json!("1")));
    assert!(events[4]["message"].as_str().unwrap().contains("overflow"), "{}", events[4]);
    assert_eq!(events[5], json!({"event": "done", "schema": 1, "ok": false}));
}

#[test]
fn time_ends_with_its_proposal() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum());
    let events = events(&space.run("time --repeat 1 --format jsonl").exits(0));
    assert_eq!(kinds(&events), "problem test run done");
    assert!(events[3]["problems"][0]["suggested_time_limit_ms"].is_u64(), "{}", events[3]);
}

#[test]
fn a_command_that_fails_still_ends_its_stream() {
    let space = Space::new();
    space.file("judge.toml", "jobs = \"many\"");
    let events = events(&space.run("run --format jsonl").exits(2));
    assert_eq!(kinds(&events), "error done");
    assert!(events[0]["message"].as_str().unwrap().contains("judge.toml:1"), "{}", events[0]);
    assert_eq!(events[1]["ok"], false);
}
