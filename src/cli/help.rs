//! `judge --help`, with the commands grouped by who uses them, and each command's `--help`, with the flags that
//! matter to it. `judge help COMMAND` and the manual page have every flag.

use std::fmt::Write;

const GROUPS: [(&str, &[&str]); 4] = [
    ("For contestants", &["run", "listen", "add", "accept", "stress", "debug", "bundle", "history"]),
    ("For setters", &["gen", "verify", "time", "harden", "export"]),
    ("For teachers", &["grade", "merge"]),
    ("For everyone", &["init", "new", "spec", "list", "show", "doctor", "clean", "completions", "man"]),
];

/// Most commands take all the flags under these headings, since they run programs, but few have a use for each.
const SHARED_HEADINGS: [&str; 2] = ["Judging", "Running"];

/// Returns those of the shared flags that the command's `--help` shows.
fn shared_flags_of(command: &str) -> &'static [&'static str] {
    match command {
        "run" => &["time-limit", "memory-limit", "tolerance", "site", "define", "jobs", "untrusted"],
        "stress" => &["time-limit", "tolerance", "jobs"],
        "debug" => &["define"],
        "bundle" => &["site"],
        "gen" | "verify" | "harden" => &["jobs"],
        "grade" => &["time-limit", "memory-limit", "compare", "tolerance", "ignore-case", "jobs"],
        "doctor" => &["sandbox", "runner"],
        _ => &[],
    }
}

/// Returns the command as its `--help` shows it. This is made only for that, so it slows no other use.
pub fn compact(mut cli: clap::Command, name: &str) -> Option<clap::Command> {
    cli.find_subcommand(name)?;
    cli.build();
    let command = cli.find_subcommand(name)?.clone().mut_args(|flag| {
        let is_shared = flag.get_help_heading().is_some_and(|heading| SHARED_HEADINGS.contains(&heading));
        let matters = !is_shared || flag.get_long().is_some_and(|long| shared_flags_of(name).contains(&long));
        let is_hidden = !matters || flag.is_hide_short_help_set();
        let is_format = flag.get_id() == "format";
        flag.help_heading(None).hide_short_help(is_hidden).hide_default_value(is_format)
    });

    let mut after = command.get_after_help()?.to_string();
    if command.get_arguments().any(clap::Arg::is_hide_short_help_set) {
        _ = write!(after, "\n\n`judge help {name}` also lists the flags that are seldom needed.");
    }
    Some(
        command
            .after_help(after)
            .mut_args(|flag| if flag.get_id() == "help" { flag.hide(true) } else { flag }),
    )
}

/// clap has only one heading for commands, so their list is written into its template.
pub fn grouped(cli: clap::Command) -> clap::Command {
    let (heading, literal) = (*cli.get_styles().get_header(), *cli.get_styles().get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for name in names {
            let about = cli.find_subcommand(name).and_then(clap::Command::get_about);
            _ = writeln!(template, "  {literal}{name:<12}{literal:#} {}", about.cloned().unwrap_or_default());
        }
    }
    // clap adds this command only when it parses.
    _ = writeln!(template, "  {literal}{:<12}{literal:#} Show all of a command's flags", "help");
    cli.help_template(format!("{template}\n{heading}Options:{heading:#}\n{{options}}{{after-help}}"))
}
