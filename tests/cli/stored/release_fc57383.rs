//! The workspace, results and shards of release fc57383.

use super::{FC57383, assert_kept};

#[test]
fn its_shards_merge_into_the_result_that_it_made_of_them() {
    let merged = FC57383.results().json("merge shard-2.json shard-1.json").exits(1).report();
    assert_kept(&FC57383.json("merged.json"), &merged);
}

#[test]
fn its_shard_does_not_merge_with_one_of_today() {
    // Its fingerprint leaves out settings that decide verdicts.
    let space = FC57383.workspace();
    let today = space.json("run -j 1 --no-diagnose --shard 2/2").exits(1);
    space.file("../1.json", FC57383.result("shard-1.json")).file("../2.json", &today.stdout);
    space.run("merge ../1.json ../2.json").exits(2).says("does not match");
}

#[test]
fn its_results_of_run_and_verify_open_whole() {
    for name in ["run.json", "verify.json"] {
        let read = FC57383.results().json(&format!("merge {name}")).exits(1).report();
        assert_kept(&FC57383.json(name)["runs"], &read["runs"]);
    }
}

#[test]
fn the_old_workspace_is_judged_alike_and_gen_still_knows_its_own_files() {
    let space = FC57383.workspace();
    let before = space.snapshot();
    space
        .json("run sum --no-diagnose")
        .exits(0)
        .runs("AC WA")
        .has("/runs", "time_limit_ms", "1000 1000")
        .has("/runs/1/tests", "name", "sample/1 big/1 big/2 edge/zero stress/unsigned-1")
        .has("/runs/1/tests", "verdict", "AC AC WA AC WA");
    space.json("verify sum").exits(0).has("/findings", "check", "");
    assert_eq!(space.snapshot(), before);
    // Only the record changes, which gains the tests' origins.
    space.run("gen sum").exits(0).says("0 tests written, 2 unchanged");
    let changed: Vec<_> = space.snapshot().into_iter().filter(|file| !before.contains(file)).collect();
    assert!(matches!(&changed[..], [(path, _)] if path.ends_with(".generated.toml")));

    let settings = space.read("problems/sum/problem.toml");
    let old_input = space.read("problems/sum/tests/big/1.in");
    space.file("problems/sum/problem.toml", settings.replace("\"1 100\"", "\"3 100\""));
    space.json("verify sum").exits(1).has("/findings", "check", "stale-test");
    space.run("gen sum").exits(0).says("1 test written, 1 unchanged");
    assert_ne!(space.read("problems/sum/tests/big/1.in"), old_input);
    space.json("verify sum").exits(0).has("/findings", "check", "");

    // The old record must not be taken to cover a file that was edited since.
    space.file("problems/sum/tests/big/2.in", "7 7\n").run("gen sum").exits(1).says("has been edited");
    assert_eq!(space.read("problems/sum/tests/big/2.in"), "7 7\n");
}
