//! The manual's examples, so that they cannot rot.
//!
//! In a `console` block each `$` line is run, in a workspace of the bundled examples that the page
//! has to itself. It must exit with 0, or as its `# exit N` says, and print the lines shown, figures
//! aside. In an `sh` block, each `judge` command must have flags that exist. A `toml` block that
//! starts with a file's name must be valid as that file.

use std::path::Path;

use crate::space::{Space, files_below};

/// A line without what changes from run to run.
fn gist(line: &str) -> String {
    let is_figure = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit())
            || ["ms", "s", "KiB", "MiB"].contains(&word.trim_matches([')', ',']))
    };
    line.split_whitespace()
        .filter(|word| !is_figure(word) && !word.contains(['·', '|']))
        .collect::<Vec<_>>()
        .join(" ")
}

fn run_console(space: &Space, block: &str) -> usize {
    let examples: Vec<_> = block.split("\n$ ").skip(1).collect();
    for example in &examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let code = command.split_once("# exit ").map_or(0, |(_, code)| code.trim().parse().unwrap());
        let done = space.shell(command).exits(code);
        let printed: Vec<_> = done.stdout.lines().chain(done.stderr.lines()).map(gist).collect();
        for line in shown.lines().filter(|line| !line.contains('…')).map(gist).filter(|line| !line.is_empty())
        {
            assert!(
                printed.contains(&line),
                "`{command}` does not print `{line}`:\n{}{}",
                done.stdout,
                done.stderr
            );
        }
    }
    examples.len()
}

fn check_flags(space: &Space, block: &str) {
    for line in block.lines().filter(|line| line.trim_start().starts_with("judge ")) {
        let command = line.split(['#', '>', '|']).next().unwrap();
        space.shell(&format!("{command} --help")).exits(0);
    }
}

fn check_settings(block: &str) {
    let space = Space::new();
    for group in ["book", "large"].into_iter().filter(|group| block.contains(group)).chain(["sample"]) {
        space.test(&format!("{group}/1"), "", "");
    }
    space.file("problems/p/generator.rs", "").file("lib/x", "");
    match block.trim_start().lines().next() {
        Some("# judge.toml") => space.file("judge.toml", block),
        Some("# problem.toml") => space.file("problems/p/problem.toml", block),
        _ => return,
    };
    space.run("list").exits(0);
}

#[test]
fn the_examples_work_and_the_links_lead_somewhere() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut commands = 0;
    for page in files_below(&root.join("docs"))
        .into_iter()
        .chain([root.join("README.md")])
        .filter(|page| page.extension().unwrap() == "md")
    {
        let (text, space) = (std::fs::read_to_string(&page).unwrap(), Space::with_examples());
        for fenced in text.split("```").skip(1).step_by(2) {
            match fenced.split_at(fenced.find('\n').unwrap()) {
                ("console", block) => commands += run_console(&space, block),
                ("sh", block) => check_flags(&space, block),
                ("toml", block) => check_settings(block),
                _ => {}
            }
        }
        for link in text
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            assert!(page.with_file_name("").join(link).exists(), "{}: {link}", page.display());
        }
    }
    assert!(commands >= 15, "only {commands} examples were found");
}
