//! A workspace that the release wrote still works. `results` has its verdicts, test by test.

use super::old_workspace;

#[test]
fn the_old_workspace_is_judged_alike_and_gen_still_knows_its_own_files() {
    let space = old_workspace();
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
