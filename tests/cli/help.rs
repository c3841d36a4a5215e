//! Each command's `--help` is short, and has only the flags that matter to it.

use crate::space::{Done, Space};

fn at_80_columns(space: &Space, args: &str) -> Done {
    Done::of(space.command(args).env("COLUMNS", "80")).exits(0)
}

#[test]
fn every_help_is_short_and_has_an_example() {
    let space = Space::bare();
    let listing = at_80_columns(&space, "--help").stdout;
    let names = listing.lines().filter_map(|line| Some(line.strip_prefix("  ")?.split_once("  ")?.0));
    let commands: Vec<_> =
        names.filter(|name| name.starts_with(char::is_alphabetic) && *name != "help").collect();
    assert!(commands.len() > 20, "{commands:?}");
    for command in commands {
        let help = at_80_columns(&space, &format!("{command} --help")).says("Example").stdout;
        let most = if command == "accept" { 22 } else { 48 };
        assert!(help.lines().count() <= most, "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
        assert_eq!(help, at_80_columns(&space, &format!("{command} -h")).stdout);
    }
}

#[test]
fn a_flag_that_a_command_ignores_or_refuses_is_not_shown() {
    let space = Space::bare();
    for (command, flag) in [
        ("accept", "--jobs"),
        ("accept", "--objective"),
        ("show", "--jobs"),
        ("grade", "--untrusted"),
        ("bundle", "--untrusted"),
        ("bundle", "--define"),
        ("bundle", "--env"),
    ] {
        at_80_columns(&space, &format!("{command} --help"))
            .omits(flag)
            .says(&format!("`judge help {command}`"));
    }
    at_80_columns(&space, "bundle --help").says("--site").says("--copy");
    at_80_columns(&space, "new --help").says("--time-limit").omits("judge help");
}

#[test]
fn a_flag_that_is_not_shown_still_works_and_is_in_the_full_help() {
    let space = Space::adding();
    for flag in ["--shard", "--output-limit", "--runner"] {
        at_80_columns(&space, "run --help").omits(flag);
        at_80_columns(&space, "help run").says(flag);
        space.run("man").says(&flag.replace('-', "\\-"));
    }
    space.file("solutions/p.rs", crate::space::sum());
    space.json("run p --shard 1/1 --output-limit 1MiB --runner native").exits(0).runs("AC");
}
