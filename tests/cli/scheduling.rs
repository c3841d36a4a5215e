//! Groups, points, expectations, skips and shards.

use crate::space::{ACTOR, Space, printing, sum};

const RIGHT: &str = "print ok";
const WRONG: &str = "print no";
const SLOW: &str = "burn 20000";

fn space_with(settings: &str, tests: &[(&str, &str)]) -> Space {
    let space = Space::acting(&format!("time_limit = \"200ms\"\n{settings}"), &[]);
    for (name, script) in tests {
        space.test(name, script, "ok");
    }
    space
}

#[test]
fn verdicts_and_skips_are_the_same_at_any_number_of_jobs() {
    let space = space_with(
        "",
        &[("a/1", RIGHT), ("a/2", SLOW), ("a/3", WRONG), ("a/4", RIGHT), ("b/1", WRONG), ("b/2", RIGHT)],
    );
    space.file("solutions/p/z.rs", printing("ok"));
    for jobs in [1, 6] {
        let run = |flags: &str| space.json(&format!("run p --no-diagnose -j {jobs} {flags}")).exits(1);
        run("").runs("TLE AC").tests("AC TLE SKIP SKIP WA AC");
        run("--all").tests("AC TLE WA AC WA AC");
        run("--fail-fast").runs("TLE SKIP").tests("AC TLE SKIP SKIP SKIP SKIP");
    }
}

#[test]
fn groups_earn_by_their_rule_and_only_after_what_they_require() {
    let settings = "[groups.a]\npoints = 10\n[groups.b]\npoints = 30\nscoring = \"sum\"\n[groups.c]\npoints = 20\nrequires = [\"a\"]\n[groups.d]\npoints = 40\nrequires = [\"b\"]";
    let space = space_with(
        settings,
        &[
            ("a/1", RIGHT),
            ("a/2", RIGHT),
            ("b/1", SLOW),
            ("b/2", RIGHT),
            ("b/3", RIGHT),
            ("c/1", RIGHT),
            ("d/1", RIGHT),
        ],
    );
    space.json("run p --no-diagnose").tests("AC AC TLE AC AC AC SKIP").has("/runs", "score", "50.0").has(
        "/runs",
        "max_score",
        "100.0",
    );
    space.json("run p --all --no-diagnose").tests("AC AC TLE AC AC AC AC").has("/runs", "score", "50.0");
    space.json("run p -t a").exits(0).has("/runs", "score", "10.0").has("/runs", "complete", "false");
    space.json("run p -t a/1 -t 'b/[2]' -t c").exits(0).has("/runs", "score", "0.0");
    space.run("run p -t a").says("AC on 2 of 7");
}

#[test]
fn an_expectation_says_what_some_test_must_get_and_the_others_may() {
    let space = space_with("", &[("a/1", RIGHT), ("b/1", WRONG), ("c/1", "exit 3")]);
    for (expectation, filter, code) in [
        ("WA|RE", "", 0),
        ("WA", "", 1),
        ("b=WA c=RE", "", 0),
        ("a=WA b=WA c=RE", "", 1),
        ("a=WA b=WA c=RE", "-t b", 0),
        ("TLE", "-t a", 0),
        ("nope=WA", "", 2),
    ] {
        space
            .file("solutions/p.rs", format!("// judge: expect {expectation}\n{ACTOR}"))
            .run(&format!("run p --no-diagnose {filter}"))
            .exits(code);
    }
}

#[test]
fn shards_merge_into_the_plain_result_and_a_bad_set_is_refused_by_name() {
    let space = Space::adding();
    space.file("problems/q/tests/1.in", "2 2").file("problems/q/tests/1.out", "4");
    for (name, source) in [
        ("p/a", sum()),
        ("p/b", printing("4")),
        ("p/c", "oops".into()),
        ("q/a", sum()),
        ("q/b", printing("3")),
    ] {
        space.file(&format!("solutions/{name}.rs"), source);
    }
    let shard = |share: &str| space.json(&format!("run --no-diagnose --shard {share}")).stdout;
    for index in 1..=3 {
        space.file(&format!("../{index}.json"), shard(&format!("{index}/3")));
    }
    let (plain, merged) = (
        space.json("run --no-diagnose").exits(1),
        space.json("merge ../3.json ../1.json ../2.json").exits(1),
    );
    for field in ["solution", "verdict", "message"] {
        assert_eq!(merged.each("/runs", field), plain.each("/runs", field));
    }
    space.run("merge ../1.json ../2.json ../3.json").exits(1).says("expected `3`, got `4`");
    space.run("merge ../1.json ../3.json").exits(2).says("missing shard 2/3");
    space
        .run("merge ../1.json ../2.json ../2.json ../3.json")
        .exits(2)
        .says("2.json (shard 2/3) is repeated");
    space
        .file("../cut.json", &shard("2/3")[..90])
        .run("merge ../1.json ../cut.json ../3.json")
        .exits(2)
        .says("cut.json is cut short");
    space
        .file("../two.json", shard("2/2"))
        .run("merge ../1.json ../two.json")
        .exits(2)
        .says("two.json (shard 2/2) does not match");
    space.file("problems/q/tests/1.out", "5").file("../late.json", shard("2/3"));
    space.run("merge ../1.json ../late.json ../3.json").exits(2).says("late.json (shard 2/3) does not match");
    space.json("run --shard 9/9").exits(0).runs("");
}
