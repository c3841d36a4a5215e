//! Tests of `JUDGE_LOG`, which says why each target, setting and cache entry was chosen.

use std::fs;

use crate::space::{Done, Space, files_below, sum};

fn logged(space: &Space, args: &str) -> Done {
    Done::of(space.command(args).env("JUDGE_LOG", "debug"))
}

#[test]
fn each_setting_is_logged_with_where_it_comes_from() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum());
    space.file("judge.toml", "jobs = 1\n[defaults]\ntime_limit = 3\nmemory_limit = 100\n");
    space.file("problems/p/problem.toml", "time_limit = 4\n");
    logged(&space, "run p --tolerance 1e-6 --sandbox off")
        .exits(0)
        .says("jobs = 1, from judge.toml.")
        .says("time_factor = 1, by default.")
        .says("without the sandbox, because of --sandbox off")
        .says("p has time_limit = 4s, from problems/p/problem.toml.")
        .says("p has memory_limit = 100MiB, from judge.toml.")
        .says("p has output_limit = 256MiB, compare = tokens, ignore_case = false, by default.")
        .says("p has tolerance = 1e-6, from the command line")
        .omits("time_limit = 3s");
}

#[test]
fn each_word_is_logged_with_its_rule_and_with_what_was_passed_over() {
    let space = Space::adding();
    space.file("solutions/p/a.py", "").file("solutions/p/_old.py", "").file("solutions/p/notes.md", "");
    space.file("problems/p/checker.py", "").file("problems/p/tests/1.png", "");
    logged(&space, "list p")
        .exits(0)
        .says("`p` is an id")
        .says("p is read from problems/p, which has tests")
        .says("The checker is problems/p/checker.py, since it has that name.")
        .says("p has the solution solutions/p/a.py")
        .says("start with `_`: solutions/p/_old.py.")
        .says("a known language: solutions/p/notes.md.")
        .says("an input or an answer: problems/p/tests/1.png.");

    space.file("round/b.py", "").file("round/tests/b/1.in", "").file("round/tests/b/1.out", "");
    logged(&space, "list round/b.py")
        .says("`round/b.py` is a source")
        .says("round/b.py is judged on round/tests/b, since that folder of tests has its name.");
}

#[test]
fn hits_misses_and_damage_are_logged_in_few_lines_however_many_tests_there_are() {
    let space = Space::adding().with_cold_cache();
    space.file("solutions/p.rs", sum());
    logged(&space, "run p").exits(0).says("is not in the cache");
    let lines = logged(&space, "run p").says("Hit: builds/").omits("damaged").stderr.lines().count();
    assert!(lines < 40, "{lines}");

    for number in 2..30 {
        space.test(&number.to_string(), "1 2\n", "3\n");
    }
    assert_eq!(logged(&space, "run p").exits(0).stderr.lines().count(), lines);

    for note in files_below(&space.cache().join("judge-v1/notes")) {
        fs::write(note, "junk").unwrap();
    }
    logged(&space, "run p").exits(0).says("is damaged, so it counts as absent.");
}

#[test]
fn the_log_changes_nothing_on_stdout_and_is_silent_unless_asked_for() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum());
    let without_figures = |done: &Done| done.stdout.replace(|c: char| c.is_ascii_digit() || c == '.', "");
    for args in ["list", "show p", "run p --format json"] {
        let (plain, logged) = (space.run(args).exits(0), logged(&space, args).exits(0));
        assert_eq!(without_figures(&plain), without_figures(&logged));
        assert!(logged.stderr.contains("[discover]") && !plain.stderr.contains("[discover]"));
    }
}

#[test]
fn a_wrong_level_is_an_error() {
    let space = Space::new();
    Done::of(space.command("list").env("JUDGE_LOG", "loud"))
        .exits(2)
        .says("set it to `debug`, `trace` or `off`");
}

#[test]
fn a_name_with_control_characters_stays_text() {
    let space = Space::adding();
    space.file("solutions/p/a\x1b[2J\n[cache] b.py", "");
    let done = logged(&space, "list p").says(r"the solution solutions/p/a\x1b[2J\n[cache] b.py");
    assert!(!done.stderr.contains('\x1b'));
}
