//! The release's JSON can still be read, and today's has all that it had.

use serde_json::Value;

use super::mask::masked;
use super::{assert_snapshot, old_workspace, recorded};
use crate::space::{Done, Space};

/// Of these, only that they are numbers is the same in every run.
const MEASURED: [&str; 8] =
    ["cpu_ms", "wall_ms", "memory_kib", "median_ms", "min_ms", "max_ms", "slowest_ac_ms", "fastest_tle_ms"];

fn mask_json(space: &Space, value: &mut Value) {
    match value {
        Value::String(text) => *text = masked(space, text),
        Value::Array(items) => {
            for item in items {
                mask_json(space, item);
            }
        }
        Value::Object(fields) => {
            for (name, field) in fields {
                if MEASURED.contains(&name.as_str()) && field.is_number() {
                    *field = "<number>".into();
                }
                mask_json(space, field);
            }
        }
        _ => {}
    }
}

/// Lists what `old` has and `today` lacks or gives otherwise. Fields may be added, in any order.
fn losses(place: &str, old: &Value, today: &Value) -> Vec<String> {
    let mut found = Vec::new();
    match (old, today) {
        (Value::Object(old), Value::Object(today)) => {
            for (name, old) in old {
                match today.get(name) {
                    Some(today) => found.extend(losses(&format!("{place}/{name}"), old, today)),
                    None => found.push(format!("{place}/{name} is gone")),
                }
            }
        }
        (Value::Array(old), Value::Array(today)) if old.len() == today.len() => {
            for (index, (old, today)) in old.iter().zip(today).enumerate() {
                found.extend(losses(&format!("{place}/{index}"), old, today));
            }
        }
        _ if old == today => {}
        _ => found.push(format!("{place}\n  recorded {old}\n  today    {today}")),
    }
    found
}

fn old_result(name: &str) -> Value {
    serde_json::from_str(&recorded(&format!("results/{name}.json"))).unwrap()
}

/// The losses of a fresh result, whose measurements are its own.
fn masked_losses(space: &Space, name: &str, done: &Done) -> Vec<String> {
    let (mut old, mut today) = (old_result(name), done.report());
    mask_json(space, &mut old);
    mask_json(space, &mut today);
    losses(&format!("{name}.json: "), &old, &today)
}

#[track_caller]
fn assert_none(losses: &[String]) {
    assert!(losses.is_empty(), "{}", losses.join("\n"));
}

#[test]
fn old_shards_merge_into_the_same_reports() {
    let space = Space::bare();
    space.file("1.json", recorded("results/shard-1.json")).file("2.json", recorded("results/shard-2.json"));

    // Nothing is measured here, so nothing is masked.
    let merged = space.json("merge 2.json 1.json").exits(1).report();
    assert_none(&losses("merged.json: ", &old_result("merged"), &merged));
    for (format, name) in [("human", "merged.txt"), ("csv", "merged.csv"), ("junit", "merged.xml")] {
        let done = space.run(&format!("merge 1.json 2.json --format {format}")).exits(1);
        assert_eq!(done.stderr, "");
        assert_snapshot(name, &done.stdout);
    }
}

#[test]
fn old_results_of_run_and_verify_still_open() {
    let space = Space::bare();
    for name in ["run", "verify"] {
        let old = old_result(name);
        let today = space.file("old.json", old.to_string()).json("merge old.json").exits(1).report();
        assert_none(&losses(&format!("{name}.json: /runs"), &old["runs"], &today["runs"]));
    }
}

#[test]
fn a_shard_of_today_has_all_that_an_old_one_had_and_does_not_merge_with_one() {
    let space = old_workspace();
    let today = space.json("run -j 1 --no-diagnose --shard 2/2").exits(1);
    let mut losses = masked_losses(&space, "shard-2", &today);
    losses.retain(|loss| !loss.contains("/shard/fingerprint"));
    assert_none(&losses);

    // The old fingerprint leaves out settings that decide verdicts.
    space.file("../1.json", recorded("results/shard-1.json")).file("../2.json", &today.stdout);
    space.run("merge ../1.json ../2.json").exits(2).says("does not match");
}

#[test]
fn every_field_and_value_of_the_old_json_is_still_given() {
    let (space, mut losses) = (old_workspace(), Vec::new());
    // The commands of record.sh.
    for (name, args, code) in [
        ("list", "list", 0),
        ("run", "run -j 1 --no-diagnose", 1),
        ("verify", "verify sum talk -j 1", 1),
        ("time", "time scored -s main -s slow -t large -j 1 --repeat 2", 0),
        ("stress-passed", "stress sum -s main --seed 1 --iterations 5 -j 1", 0),
        ("stress-failed", "stress sum -s unsigned --seed 7 --iterations 100 -j 1", 1),
    ] {
        losses.extend(masked_losses(&space, name, &space.json(args).exits(code)));
    }
    assert_none(&losses);
}
