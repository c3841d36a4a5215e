//! `judge --help`, with the commands grouped by who uses them.

use std::fmt::Write;

const GROUPS: [(&str, &[&str]); 4] = [
    ("For contestants", &["run", "listen", "add", "accept", "stress", "debug", "bundle", "history"]),
    ("For setters", &["new", "spec", "gen", "verify", "time", "harden", "export"]),
    ("For teachers", &["grade", "merge"]),
    ("For everyone", &["init", "list", "show", "doctor", "clean", "completions", "man"]),
];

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
    _ = writeln!(template, "  {literal}{:<12}{literal:#} Show a command's flags and examples", "help");
    cli.help_template(format!("{template}\n{heading}Options:{heading:#}\n{{options}}{{after-help}}"))
}
