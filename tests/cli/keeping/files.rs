//! Writing the user's files, and watching them.

use crate::space::{Done, Space, has};

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn the_next_run_removes_what_a_killed_one_left() {
    let space = Space::adding().with_cold_cache();
    space.file("out/.judge-backup", "mine").file("result.json", include_str!("../../fixtures/schema-1.json"));
    // With this library, a judge stays for ever between writing a file and giving it its name.
    space.file("../stall.rs", "#[no_mangle] extern \"C\" fn rename() { loop { std::thread::park() } }");
    space.shell("cd .. && rustc --crate-type cdylib stall.rs").exits(0);
    let before = space.snapshot();

    let mut command = space.command("merge result.json --html out/page.html");
    let mut judge =
        crate::space::Running(command.env("LD_PRELOAD", space.path("../libstall.so")).spawn().unwrap());
    let is_writing = || space.snapshot().len() == before.len() + 1;
    crate::space::eventually("the page is being written", is_writing);
    space.run("list").exits(0);
    assert!(is_writing(), "the file of a living judge was removed");

    assert_eq!(judge.signal("KILL"), None);
    assert!(is_writing());
    space.run("list").exits(0);
    assert_eq!(space.snapshot(), before);
}

#[test]
fn html_replaces_only_a_page_as_the_judge_wrote_it() {
    let space = Space::adding();
    space.file("problems/p/statement.md", "Add.\n").file("index.html", "<!doctype html>\n<p>My course</p>\n");
    let before = space.snapshot();
    for command in ["run p", "verify p", "time p", "show p", "harden p", "history p", "merge result.json"] {
        space.run(&format!("{command} --html index.html")).exits(2).says("is not a page that judge wrote");
    }
    assert_eq!(space.snapshot(), before);

    space.file("page.html", include_str!("../../fixtures/release-2f82587/results/statement.html"));
    for _ in 0..2 {
        space.run("show p --html page.html").exits(0);
    }
    let edited = space.read("page.html").replace("Add.", "Add, and mind the overflow.");
    space.file("page.html", &edited).run("show p --html page.html").exits(2).says("has been edited");
    assert_eq!(space.read("page.html"), edited);
}

#[test]
fn accepts_at_once_are_all_kept() {
    if !has("python3") {
        return;
    }
    const COUNT: usize = 4;
    let space = Space::new();
    space.file("solutions/p.py", "print('other')\n");
    for number in 0..COUNT {
        space.test(&number.to_string(), &format!("{number}\n"), "expected\n");
    }
    // A long file keeps each of them busy between reading and writing.
    let earlier = "[[answers]]\ninput_blake3 = \"\"\noutput = \"\"\n".repeat(2000);
    space.file("problems/p/tests/accepted.toml", format!("format = 1\n{earlier}"));

    let start = |number| space.command(&format!("accept p -t {number}")).spawn().unwrap();
    for judge in Vec::from_iter((0..COUNT).map(start)) {
        Done::from(judge.wait_with_output().unwrap()).exits(0).says("kept in");
    }
    space.json("run p").exits(0).tests("AC AC AC AC");
}

#[cfg(unix)]
#[test]
fn watch_sees_tests_that_were_removed_and_put_back() {
    if !has("python3") {
        return;
    }
    for (args, removed, tests) in
        [("a", "tests", "tests/a"), ("a.py", "tests", "tests"), ("c/p", "problems", "problems/c/p/tests")]
    {
        let space = if removed == "problems" { Space::new() } else { Space::bare() };
        if args == "a" {
            super::round_in(&space, ".");
        }
        super::pair(&space, tests, "1 2\n", "3\n")
            .file("a.py", super::SUM)
            .file("solutions/c/p.py", super::SUM);
        let mut judge = space.start(&format!("run {args} --watch --no-diagnose"));
        let log = || space.read("../log");
        let last_round_has =
            |text: &str| log().rsplit("watching").nth(1).is_some_and(|round| round.contains(text));
        crate::space::eventually("the first round ends", || last_round_has("✓"));

        std::fs::remove_dir_all(space.path(removed)).unwrap();
        crate::space::eventually("the tests are missed", || last_round_has("error"));
        for answer in ["404", "505"] {
            super::pair(&space, tests, "1 2\n", answer);
            crate::space::eventually("the new test is judged", || {
                log().contains(&format!("expected `{answer}`"))
            });
        }
        assert_eq!(judge.signal("INT"), Some(130));
    }
}

#[cfg(unix)]
#[test]
fn watch_shows_the_verdicts_again_once_an_error_is_mended() {
    if !has("python3") {
        return;
    }
    let space = Space::bare();
    super::round_in(&space, ".");
    let mut judge = space.start("run --watch");
    let last_round_has =
        |text: &str| space.read("../log").rsplit("watching").nth(1).is_some_and(|round| round.contains(text));
    crate::space::eventually("the first round ends", || last_round_has("✓"));
    space.file("problem.toml", "no_such_key = 1");
    crate::space::eventually("the key is refused", || last_round_has("no_such_key"));
    space.remove("problem.toml");
    crate::space::eventually("the verdicts are back", || last_round_has("✓"));
    assert_eq!(judge.signal("INT"), Some(130));
}
