//! The contestant's smaller commands.

use crate::space::{Done, Space, eventually, printing, sum};

#[test]
fn init_and_new_give_a_problem_and_never_overwrite() {
    let space = Space::bare();
    space.run("init").exits(0);
    space.run("list").exits(0).says("no problems yet");
    space.run("new c/a").exits(0);
    space.file("problems/c/a/tests/sample/1.in", "").file("problems/c/a/tests/sample/1.out", "1\n");
    space.json("run c/a --no-diagnose").exits(1).runs("WA");
    let before = space.file("judge.toml", "# mine").file("solutions/c/a/main.rs", "mine").snapshot();
    space.run("init").exits(0).says("kept existing");
    space.run("new c/a --lang rust").exits(0).says("kept existing");
    for id in ["c/a", "c", "c/a/b", "../x", "/x", "_x"] {
        space.run(&format!("new {id}")).exits(2);
    }
    assert_eq!(space.snapshot(), before);
    space.json("list").exits(0).has("/problems", "id", "c/a");
}

#[test]
fn new_uses_the_users_language_and_template() {
    let space = Space::new();
    space
        .file("../config/judge/judge.toml", "language = \"cpp\"\n[languages.cpp]\ntemplate = \"mine.cpp\"")
        .file("../config/judge/mine.cpp", "// mine");
    space.run("new a").exits(0);
    assert_eq!(space.read("solutions/a/main.cpp"), "// mine");
}

#[test]
fn add_takes_a_test_from_stdin_files_or_the_editor() {
    let space = Space::adding();
    space.run_with_stdin("add p", "4 4").exits(0).says("not checked");
    space.file("solutions/p/brute.rs", sum()).run_with_stdin("add p", "5 5").exits(0);
    space.file("i", "6 6\r\n").file("o", "12").run("add p edge/a --input i --answer o").exits(0);
    Done::of(
        space
            .script("../editor", "echo 7 7 > \"$1\"")
            .command("add p typed --edit")
            .env("EDITOR", space.path("../editor")),
    )
    .exits(0);
    let saved = ["2.in", "3.out", "edge/a.in", "edge/a.out", "typed.out"]
        .map(|name| space.read(&format!("problems/p/tests/{name}")));
    assert_eq!(saved, ["4 4\n", "10\n", "6 6\n", "12\n", "14\n"]);
    let before = space.file("problems/p/validator.rs", "fn main() { std::process::exit(1) }").snapshot();
    for (name, cause) in
        [("1", "exists already"), ("../x", "cannot name a test"), ("bad", "the input is kept in")]
    {
        space.run_with_stdin(&format!("add p {name}"), "9 9").exits(2).says(cause);
    }
    assert_eq!(space.snapshot(), before);
}

#[test]
fn input_runs_once_and_passes_the_output_on() {
    let space = Space::bare();
    assert_eq!(
        space.file("a.rs", sum()).run_with_stdin("run a.rs --input -", "20 22").exits(0).says("RAN").stdout,
        "42\n"
    );
    space.file("bad.txt", "x").run("run a.rs --input bad.txt --no-diagnose").exits(1).says("a.rs:4: panic");
    space.run("run a.rs --input gone.txt").exits(2).says("gone.txt");
}

#[test]
fn show_renders_the_statement_limits_and_samples() {
    let space = Space::with_examples();
    space.run("show q58").exits(0).says("1 s · 256 MiB").says("1 ≤ R, C ≤ 8").says("│ 2 2").omits("$");
    space.file("problems/q58/statement.md", "a\x1b[2Jb").run("show q58").says("a\\x1b[2Jb").omits("\x1b");
}

#[test]
fn watch_follows_saves_cancels_stale_runs_and_retries_the_failure_first() {
    let space = Space::adding();
    space.test("2", "2 2", "4").file("solutions/p/a.rs", printing("3"));
    let mut judge = space.start("run p --watch --no-diagnose --time-limit 99s -j1");
    let save = |source: &str| {
        std::fs::rename(
            space.file("solutions/p/.new", source).path("solutions/p/.new"),
            space.path("solutions/p/a.rs"),
        )
        .unwrap()
    };
    eventually("the first round ends", || space.read("../log").contains("watching"));
    save("fn main() { std::thread::sleep(std::time::Duration::from_secs(190)) }");
    eventually("the stale round runs", || space.live_programs() == 1);
    save(&sum());
    eventually("the last round ends", || space.read("../log").contains("1 solution passed"));
    assert!(space.read("../log").contains("now passes test 2"));
    space.test("3", "1 1", "9");
    eventually("the new test is judged", || space.read("../log").contains("WA on test 3"));
    assert_eq!(judge.signal("INT"), Some(130));
}

#[test]
fn a_closed_pipe_is_no_error_but_a_full_disk_is() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(Done::of(space.command("run p --sandbox off").stdout(writer)).exits(0).stderr, "");
    space.shell("judge run p --format json > /dev/full").exits(2).says("cannot write the report");
}

#[test]
fn colour_follows_the_usual_variables() {
    let space = Space::with_examples();
    space.run("list").omits("\x1b");
    space.shell("CLICOLOR_FORCE=1 judge list").says("\x1b[1m");
    space.shell("CLICOLOR_FORCE=1 NO_COLOR=1 judge list").omits("\x1b");
}

#[test]
fn doctor_says_what_is_missing_and_what_to_do() {
    let space = Space::new();
    // Kotlin is left out only because its compiler takes seconds.
    space.file(
        "judge.toml",
        "languages.go.compile = ['no-such-go']\nlanguages.kotlin.compile = ['no-kotlin']",
    );
    space
        .run("doctor")
        .exits(0)
        .says("rustc 1.")
        .says("`no-such-go` was not found")
        .says("install it")
        .says("sandbox")
        .says("noise");
}

#[test]
fn the_shell_completes_problem_ids_and_the_manual_covers_every_command() {
    let space = Space::with_examples();
    let script = "source <(judge completions bash); COMP_WORDS=(judge run se); COMP_CWORD=2; COMP_TYPE=9; \
                  $(complete -p judge | sed 's/.*-F \\([^ ]*\\).*/\\1/') judge se run; echo \"${COMPREPLY[@]}\"";
    space.shell(script).says("semi-magic");
    space.run("man").exits(0).says(".TH judge 1").says("JUDGE STRESS").says("\\-\\-time\\-limit");
    space.run("--version").exits(0).says(env!("CARGO_PKG_VERSION"));
}
