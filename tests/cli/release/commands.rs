//! Every command and flag of the release is still offered. New ones are welcome.

use std::collections::BTreeSet;

use super::recorded;
use crate::space::Space;

/// What help pages offer, one fact an item: `judge run --format`, `judge run --format = csv` and so on.
fn offers(help: &str) -> BTreeSet<String> {
    let mut offers = BTreeSet::new();
    let (mut command, mut section, mut subject) = (String::new(), "", String::new());
    for line in help.lines() {
        let text = line.trim();
        let indent = line.len() - line.trim_start().len();
        if let Some(usage) = line.strip_prefix("Usage: ") {
            command = usage.split(['[', '<']).next().unwrap().trim().into();
        } else if indent == 0 && !text.is_empty() {
            section = text;
        } else if (section == "Commands:" || section.starts_with("For ")) && indent == 2 {
            offers.insert(format!("{command} {}", text.split(' ').next().unwrap()));
        } else if indent <= 6 && text.starts_with('-') {
            // As in `-j, --jobs <N>`, which a description may follow after two spaces.
            let names: Vec<_> = text.split("  ").next().unwrap().split([',', ' ']).collect();
            let long = names.iter().find(|name| name.starts_with("--")).unwrap_or(&names[0]);
            let takes_value = names.iter().any(|name| name.starts_with('<'));
            subject = format!("{command} {long}{}", if takes_value { " VALUE" } else { "" });
            offers.insert(subject.clone());
            if names[0] != *long {
                offers.insert(format!("{subject}, short {}", names[0]));
            }
        } else if section == "Arguments:" && indent == 2 {
            subject = format!("{command} ARGUMENT");
            offers.insert(subject.clone());
        } else if let Some(value) = text.strip_prefix("- ") {
            offers.insert(format!("{subject}, value {}", value.split(':').next().unwrap()));
        }

        for (opening, kind) in [
            ("[possible values: ", "value"),
            ("[alias: ", "alias"),
            ("[aliases: ", "alias"),
            ("[env: ", "env"),
        ] {
            if let Some((_, rest)) = text.split_once(opening) {
                for item in rest.split([']', '=']).next().unwrap().split(", ") {
                    offers.insert(format!("{subject}, {kind} {item}"));
                }
            }
        }
    }
    offers
}

#[test]
fn every_command_flag_alias_value_and_variable_is_still_offered() {
    let old_help = recorded("help.txt");
    let old = offers(&old_help);
    // One of each kind, so that a fault in `offers` cannot empty the comparison.
    for offer in [
        "judge stress",
        "judge run --watch",
        "judge run --jobs VALUE, short -j",
        "judge run --format VALUE, value junit",
        "judge run --runner VALUE, env JUDGE_RUNNER",
        "judge add --answer VALUE, alias --output",
        "judge completions ARGUMENT, value zsh",
    ] {
        assert!(old.contains(offer), "{offer} is not in {old:#?}");
    }

    let (space, mut help) = (Space::bare(), String::new());
    for usage in old_help.lines().filter_map(|line| line.strip_prefix("Usage: ")) {
        let command = usage.split(['[', '<']).next().unwrap();
        // Wide enough that no list is wrapped.
        help += &space.shell(&format!("COLUMNS=1000 {command} --help")).exits(0).stdout;
    }
    let today = offers(&help);
    let lost: Vec<_> = old.difference(&today).collect();
    assert!(lost.is_empty(), "no longer offered: {lost:#?}");
}
