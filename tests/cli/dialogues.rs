//! Interactive problems that have no interactor: replayed dialogues, and playing by hand.

use crate::space::Space;

const DIALOGUE: &str = "< 3\n> ? 3\n<7\n> ! 7\n";

fn asking(query: &str, more: &str) -> String {
    format!(
        "#![allow(unused)]\nfn main() {{ let mut lines = std::io::stdin().lines().map(Result::unwrap); \
         let n = lines.next().unwrap(); {query} println!(\"! {{}}\", lines.next().unwrap()); {more} }}"
    )
}

fn round() -> Space {
    let space = Space::bare();
    space
        .file("a.rs", asking(r#"println!("? {n}");"#, ""))
        .file("tests/a/problem.toml", "interactive = true\n");
    space
}

#[test]
fn a_dialogue_is_replayed_and_a_departure_is_named() {
    let space = round();
    space
        .run("run a")
        .exits(2)
        .says("--by-hand")
        .says("tests/a/1.interaction")
        .says("judge new a --interactor");
    space.file("tests/a/1.interaction", format!("\u{feff}{}", DIALOGUE.replace('\n', "\r\n")));
    space.json("run a").exits(0).tests("AC");
    space.run("show a").exits(0).says("? 3");

    for (query, more, verdict, cause) in [
        (r#"println!("? 1");"#, "", "WA", "line 2 of the dialogue: expected `? 3`, got `? 1`"),
        (
            r#"println!("? {n}");"#,
            r#"println!("bye");"#,
            "WA",
            "the dialogue is over, but it went on with `bye`",
        ),
        ("return;", "", "WA", "expected `? 3`, but the output ends"),
        (r#"print!("? {n}");"#, "", "TLE", "flush the output"),
    ] {
        space.file("a.rs", asking(query, more)).json("run a --no-diagnose").tests(verdict).says(cause);
    }
    space.file("tests/a/1.interaction", "< 3\n? 3\n").run("run a").exits(2).says("tests/a/1.interaction:2:");
}

#[test]
fn a_dialogue_that_was_played_by_hand_can_be_kept() {
    let space = round();
    let done = space.run_with_stdin("run a --by-hand", "3\n7\n").exits(0).says("tests/a/1.interaction");
    assert!(done.stdout.starts_with("? 3\n! 7\n"), "{}", done.stdout);
    space.run_with_stdin("run a --by-hand", "3\n").exits(1).says("RE");

    space.run_with_stdin("add a", DIALOGUE).exits(0).says("1.interaction");
    space.json("run a").exits(0).tests("AC");
}
