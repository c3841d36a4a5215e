//! The JSON of each command, field by field.

use serde_json::Value;

use super::assert_snapshot;
use super::mask::masked;
use crate::space::{Done, Space};
use crate::stored::FC57383;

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

#[track_caller]
fn assert_json(space: &Space, name: &str, done: &Done) {
    let mut report = done.report();
    mask_json(space, &mut report);
    insta::with_settings!({ filters => [(r#""[0-9a-f]{32}""#, r#""<hash>""#)] }, {
        assert_snapshot(&format!("json-{name}"), &format!("{report:#}"));
    });
}

#[test]
fn every_field_and_value_of_each_command() {
    let space = FC57383.workspace().with_stock_rust();
    for (name, args, code) in [
        ("list", "list", 0),
        ("run", "run -j 1 --no-diagnose", 1),
        ("shard", "run -j 1 --no-diagnose --shard 2/2", 1),
        ("verify", "verify sum talk -j 1", 1),
        ("time", "time scored -s main -s slow -t large -j 1 --repeat 2", 0),
        ("stress-passed", "stress sum -s main --seed 1 --iterations 5 -j 1", 0),
        ("stress-failed", "stress sum -s unsigned --seed 7 --iterations 100 -j 1", 1),
    ] {
        assert_json(&space, name, &space.json(args).exits(code));
    }
}
