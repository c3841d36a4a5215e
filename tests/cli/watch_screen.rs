//! Watch mode on a real terminal of 80 by 24, which tmux provides: what is in view, the keys, and the way out.

use std::process::Command;
use std::time::{Duration, Instant};

use crate::space::{Done, Space, eventually, has, on_numbers, path_after, printing, sum};

const WAITING: &str = "watching for changes";

/// An interactive shell in a tmux server of its own. Unlike bash, `sh` does not mend a terminal's settings.
struct Terminal<'a> {
    space: &'a Space,
    folder: tempfile::TempDir,
}

impl<'a> Terminal<'a> {
    fn open(space: &'a Space) -> Self {
        space.file("../tmux.conf", "set -g status off\nset -g set-clipboard on\n");
        let terminal = Self { space, folder: tempfile::tempdir().unwrap() };
        terminal.tmux(&["-f", "../tmux.conf", "new-session", "-d", "-x", "80", "-y", "24", "sh", "-i"]);
        terminal
    }

    fn command(&self) -> Command {
        let mut command = self.space.program("tmux");
        for name in ["TMUX", "DISPLAY", "WAYLAND_DISPLAY", "ENV"] {
            command.env_remove(name);
        }
        command.env("LC_ALL", "C.UTF-8").arg("-S").arg(self.folder.path().join("socket"));
        command
    }

    fn tmux(&self, args: &[&str]) -> String {
        Done::of(self.command().args(args)).exits(0).stdout
    }

    fn enter(&self, line: &str) {
        self.tmux(&["send-keys", line, "Enter"]);
    }

    fn press(&self, key: &str) {
        self.tmux(&["send-keys", key]);
    }

    /// Waits until all these texts are in view, and returns the screen.
    #[track_caller]
    fn shows(&self, texts: &[&str]) -> String {
        let deadline = Instant::now() + Duration::from_secs(120);
        loop {
            let screen = self.tmux(&["capture-pane", "-p", "-J"]);
            if texts.iter().all(|text| screen.contains(text)) {
                return screen;
            }
            assert!(Instant::now() < deadline, "not all of {texts:?} are in view:\n{screen}");
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn settings(&self) -> String {
        let device = self.tmux(&["display-message", "-p", "#{pane_tty}"]);
        Done::of(self.space.program("stty").args(["-g", "-F", device.trim()])).exits(0).stdout
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        _ = self.command().arg("kill-server").output();
    }
}

fn save(space: &Space, name: &str, text: &str) {
    std::fs::rename(space.file("../saved", text).path("../saved"), space.path(name)).unwrap();
}

#[test]
fn every_kind_of_failure_fits_with_its_verdict_and_its_best_clue() {
    if !has("tmux") {
        return;
    }
    let space = Space::new();
    space.test("1", &format!("2000000000 2000000000\n{}", "0 0 0\n".repeat(9)), "4000000000\n");
    let chatter = r#"for _ in 0..40 { eprintln!("{}", "木".repeat(90)); }"#;
    let overflowing =
        format!("{chatter}\n    let total = n[0] as i32 + n[1] as i32;\n    println!(\"{{total}}\");");
    space.file("solutions/p.rs", on_numbers(&overflowing));
    let terminal = Terminal::open(&space);
    terminal.enter("judge run p --watch --time-limit 1s");

    let fitted =
        ["p  1 test", "✗ p.rs  WA", "6 | let total", "-294967296", "1 solution failed", "m shows the rest"];
    terminal.shows(&fitted);
    terminal.press("m");
    terminal.shows(&["expected problems/p/tests/1.out", "changes · b bundles"]);
    terminal.press("m");
    terminal.shows(&fitted);
    terminal.tmux(&["resize-window", "-x", "60", "-y", "14"]);
    terminal.shows(&["✗ p.rs  WA", "6 | let total", WAITING]);
    terminal.tmux(&["resize-window", "-x", "80", "-y", "24"]);

    let errors: String = (0..30).map(|number| format!("    missing_{number}();\n")).collect();
    save(&space, "solutions/p.rs", &format!("fn main() {{\n{errors}}}\n"));
    terminal.shows(&["✗ p.rs  CE", "cannot find function `missing_0`", "more lines", WAITING]);

    let tracing = r#"eprintln!("{}", std::backtrace::Backtrace::force_capture()); let far = n[99];"#;
    save(&space, "solutions/p.rs", &on_numbers(&format!("{chatter}\n    {tracing}")));
    terminal.shows(&["✗ p.rs  RE", "p.rs:6: panic: index out of bounds", "6 | eprintln", WAITING]);

    save(
        &space,
        "solutions/p.rs",
        &on_numbers(&format!("{chatter}\n    loop {{ std::hint::black_box(1); }}")),
    );
    terminal.shows(&["✗ p.rs  TLE", "hot lines", WAITING]);
}

#[test]
fn an_error_in_a_template_keeps_the_users_line_in_view() {
    if !has("tmux") || !has("g++") {
        return;
    }
    let space = Space::adding();
    let sorting = "#include <algorithm>\nstruct P {} all[3];\nint main() { std::sort(all, all + 3); }\n";
    space.file("solutions/p.cpp", sorting);
    let terminal = Terminal::open(&space);
    terminal.enter("judge run p --watch");
    terminal.shows(&["✗ p.cpp  CE", "p.cpp:3:", "error: no match", WAITING]);
}

#[test]
fn of_several_failures_every_verdict_and_the_first_clue_are_in_view() {
    if !has("tmux") {
        return;
    }
    let space = Space::adding();
    for name in ["a", "b", "c", "d"] {
        space.file(&format!("solutions/p/{name}.rs"), printing(&format!("{name}\n").repeat(30)));
    }
    let terminal = Terminal::open(&space);
    terminal.enter("judge run p --watch --no-diagnose");
    terminal.shows(&[
        "✗ a.rs",
        "✗ b.rs",
        "✗ c.rs",
        "✗ d.rs",
        "expected `3`, got `a`",
        "4 solutions failed",
        WAITING,
    ]);
}

#[test]
fn a_key_copies_the_bundle_of_the_saved_solution_or_says_why_not() {
    if !has("tmux") {
        return;
    }
    let space = Space::adding();
    space
        .test("2", "2 2", "4")
        .file("solutions/p/a.rs", printing("3"))
        .file("solutions/p/b.rs", printing("3"));
    let terminal = Terminal::open(&space);
    terminal.enter("judge run p --watch -t 1 -D LOCAL");
    terminal.shows(&["2 solutions passed", "b bundles and copies"]);
    terminal.press("b");
    terminal.shows(&["a bundle is one solution", WAITING]);

    // The bundle must pass the test that the watch leaves out.
    save(&space, "solutions/p/b.rs", &printing("3"));
    terminal.shows(&["not affected", WAITING]);
    terminal.press("b");
    terminal.shows(&["b.rs  WA", "WA on test 2", "no bundle:", WAITING]);
    assert_eq!(terminal.tmux(&["list-buffers"]), "");

    save(&space, "solutions/p/b.rs", &sum());
    terminal.shows(&["not affected", WAITING]);
    terminal.press("b");
    terminal.shows(&["b.rs  AC", "the terminal was asked to copy it", WAITING]);
    assert_eq!(terminal.tmux(&["show-buffer"]), sum());
}

#[test]
fn bundle_copies_through_the_systems_program_and_fails_if_nothing_can() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum()).script("../bin/wl-copy", "cat > ../clipboard");
    let copy = || {
        let mut command = space.command("bundle p --copy");
        command
            .env("PATH", path_after(&space.path("../bin")))
            .env("WAYLAND_DISPLAY", "none")
            .env_remove("DISPLAY");
        Done::of(&mut command)
    };
    assert_eq!(copy().exits(0).says("copied to the clipboard").stdout, "");
    assert_eq!(space.read("../clipboard"), sum());

    space.file("solutions/p.rs", printing("4"));
    copy().exits(1).omits("copied");
    assert_eq!(space.read("../clipboard"), sum());

    space.file("solutions/p.rs", sum()).script("../bin/wl-copy", "echo no compositor >&2; exit 1");
    let refused = copy().exits(2).says("the bundle is not copied, since wl-copy failed: no compositor");
    assert_eq!(space.read(refused.stderr.split_once("it is in ").unwrap().1.trim()), sum());
}

#[test]
fn the_terminal_gets_its_settings_back_on_every_way_out() {
    if !has("tmux") {
        return;
    }
    let space = Space::adding();
    space.file("solutions/p.rs", sum()).script("../watch", "echo $$ > ../pid; exec judge run p --watch");
    let terminal = Terminal::open(&space);
    terminal.enter("echo $((6 * 7))");
    terminal.shows(&["42"]);
    let users = terminal.settings();
    let start = |line: &str| {
        terminal.enter(line);
        eventually("the keys are taken", || terminal.settings() != users);
        terminal.shows(&["q quits"]);
    };
    let ends_with = |status: &str| {
        terminal.shows(&[status]);
        assert_eq!(terminal.settings(), users);
    };

    start("../watch; echo quit $?");
    terminal.press("q");
    ends_with("quit 0");

    start("../watch");
    terminal.press("C-c");
    eventually("the settings are back", || terminal.settings() == users);
    terminal.enter("echo interrupted $?");
    ends_with("interrupted 130");

    start("../watch; echo terminated $?");
    space.shell("kill $(cat ../pid)").exits(0);
    ends_with("terminated 130");

    start("../watch");
    terminal.press("C-z");
    ends_with("Stopped");
    start("fg; echo resumed $?");
    terminal.press("q");
    ends_with("resumed 0");

    terminal.enter("clear; ../watch &");
    ends_with("Ctrl-C ends");
    start("fg; echo from the background $?");
    terminal.press("q");
    ends_with("from the background 0");

    terminal.enter("clear; ../watch < /dev/null");
    ends_with("Ctrl-C ends");
}

#[test]
fn q_ends_a_round_that_is_under_way() {
    if !has("tmux") {
        return;
    }
    let space = Space::adding();
    space.file("solutions/p.rs", "fn main() { std::thread::sleep(std::time::Duration::from_secs(900)) }");
    let terminal = Terminal::open(&space);
    terminal.enter("judge run p --watch --time-limit 99s; echo quit $?");
    eventually("the solution runs", || space.live_programs() == 1);
    terminal.press("q");
    terminal.shows(&["quit 0"]);
    assert_eq!(space.live_programs(), 0);
}
