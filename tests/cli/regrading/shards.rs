//! The shards of a class agree on all that decides a mark.

use super::edit;
use crate::grade::{RIGHT, course, gradebook};
use crate::space::Space;

fn shard(space: &Space, index: usize, flags: &str) -> String {
    space.run(&format!("grade in --problem sum --shard {index}/2 {flags}")).exits(0).stdout
}

/// Its one program falls to the first shard, so the second is quick.
fn class() -> Option<Space> {
    let space = course()?;
    space.file("in/ann.py", RIGHT);
    Some(space)
}

#[test]
fn shards_that_differ_in_a_flag_or_a_setting_are_refused_by_its_name() {
    let Some(space) = class() else { return };
    space.file("1.json", shard(&space, 1, ""));
    let refused = |flags: &str, cause: &str| {
        space.file("2.json", shard(&space, 2, flags));
        space.run("merge 1.json 2.json --out out").exits(2).says("differ in").says(cause);
    };
    for (flags, cause) in [
        ("--take-best", "--take-best"),
        ("--tolerance 1e-6", "the problem sum"),
        ("--memory-limit 1GiB", "the problem sum"),
        ("-D X", "-D"),
        ("--env X=1", "--env"),
        ("--time-limit 3s", "the time limit of sum"),
    ] {
        refused(flags, cause);
    }
    for (setting, cause) in [
        ("time_factor = 5", "`time_factor`"),
        ("languages.python.time_factor = 5", "`languages.python.time_factor`"),
        ("languages.python.env.X = '1'", "`languages.python.env.X`"),
        ("compile_timeout = '9s'", "`compile_timeout`"),
    ] {
        space.file("judge.toml", setting);
        refused("", cause);
    }

    let groups = space.file("judge.toml", "").read("problems/sum/problem.toml");
    space.file("problems/sum/right.py", RIGHT);
    for setting in ["input_file = 'in.txt'", "output_file = 'out.txt'", "reference = 'right.py'"] {
        space.file("problems/sum/problem.toml", format!("{setting}\n{groups}"));
        refused("", "the problem sum");
    }
    space.file("problems/sum/problem.toml", groups).remove("problems/sum/right.py").file("in/ann.py", "");
    refused("", "the hand-ins");
    assert!(!space.path("out").exists());
}

#[test]
fn shards_from_other_places_merge_unless_a_checkers_module_differs() {
    let (Some(one), Some(other)) = (class(), class()) else { return };
    let checker =
        "import sys, rules\nsys.exit(rules.differ(*(open(name).read().split() for name in sys.argv[2:4])))";
    for space in [&one, &other] {
        space.file("problems/sum/checker.py", checker).file("problems/sum/rules.py", "differ = list.__ne__");
    }
    other.file("judge.toml", "jobs = 1\ncache_limit = '1GiB'");
    one.file("1.json", shard(&one, 1, "")).file("2.json", shard(&other, 2, ""));
    one.run("merge 1.json 2.json --out out").exits(0);
    assert_eq!(gradebook(&one).0, ["ann|10|10"]);

    other.file("problems/sum/rules.py", "def differ(a, b): return sorted(a) != sorted(b)");
    one.file("2.json", shard(&other, 2, "")).run("merge 1.json 2.json").exits(2).says("the problem sum");
}

#[test]
fn shards_that_have_used_other_versions_of_a_language_are_refused() {
    let Some(space) = class() else { return };
    space.file("in/bo.py", RIGHT).file("1.json", shard(&space, 1, "")).file("2.json", shard(&space, 2, ""));
    edit(&space, "2.json", r#""versions":{"python":"3."#, r#""versions":{"python":"2."#);
    space.run("merge 1.json 2.json --out out").exits(2).says("the version of python is 2.");
}

#[test]
fn merging_results_with_no_run_is_an_error() {
    let space = Space::bare();
    space.file("none.json", r#"{"schema":1,"ok":true,"errors":[],"runs":[]}"#);
    space.run("merge none.json").exits(2).says("nothing was checked");
}

#[test]
fn an_old_shard_undoes_no_newer_mark_and_a_new_one_replaces_only_a_shard() {
    let Some(space) = class() else { return };
    space.file("out/shard-1.json", "my notes");
    space.run("grade in --problem sum --shard 1/1 --out out").exits(2).says("it is no shard");
    space.remove("out/shard-1.json").file("in/ann.py", "print(0)");
    for _ in 0..2 {
        space.run("grade in --problem sum --shard 1/1 --out out").exits(0);
    }
    space.file("in/ann.py", RIGHT).run("grade in --problem sum --out out").exits(0);
    space.run("merge out/shard-1.json --out out").exits(2).says("older than the marks");
    assert_eq!(gradebook(&space).0, ["ann|10|10"]);
}
