//! `data/`: the tests, and each folder's settings.

use anyhow::{Result, anyhow};

use super::checking::Checking;
use super::package::{Package, in_order, plain_name};
use super::subtasks::{Folder, Layout, SAMPLE, SECRET};
use super::validators::Validation;
use crate::config::problem_file::GroupScoring;
use crate::engine::Prepared;
use crate::engine::data::Data;
use crate::files;
use crate::formats::statement::{self, Sample};
use crate::model::policies::TestBytes;
use crate::model::{Problem, dialogue};

/// Adds the tests and their settings, and returns the number of tests.
pub fn add(
    prepared: &Prepared,
    layout: &Layout,
    checking: &Checking,
    validation: &Validation,
    package: &mut Package,
) -> Result<usize> {
    let problem = prepared.problem();
    for (folder, checker_flags) in layout.0.iter().zip(&checking.folder_flags) {
        add_tests(prepared, folder, package)?;
        let mut lines = Vec::new();
        let [input_key, output_key] = package.spec().pick(
            ["input_validator_flags", "output_validator_flags"],
            ["input_validator_args", "output_validator_args"],
        );
        let validator_flags = validation.flags(problem, folder, package);
        lines.extend(package.flags_line(input_key, &validator_flags));
        lines.extend(package.flags_line(output_key, checker_flags));
        if problem.scoring.has_points() {
            lines.extend(scoring_lines(problem, folder, package));
        }
        add_settings(&folder.path, &lines, package);
    }

    if problem.scoring.has_points() {
        let total: f64 = layout.secret().map(|folder| folder.points).sum();
        if package.is_legacy() {
            // On Kattis, only what is accepted earns points.
            for (path, flags) in [("", "ignore_sample"), (SECRET, "first_error accept_if_any_accepted")] {
                let lines = [
                    "on_reject: continue".into(),
                    format!("range: 0 {total}"),
                    format!("grader_flags: {flags}"),
                ];
                add_settings(path, &lines, package);
            }
        } else {
            add_settings(SECRET, &[format!("max_score: {total}"), "score_aggregation: sum".into()], package);
        }
    }

    for sample in statement::stand_ins(problem) {
        add_stand_in(problem, &sample, package)?;
    }
    if let Some(probe) = problem.authoring.probes.first() {
        package
            .note(format!("the tests of validators and checkers, such as {}, are left out", probe.test.name));
    }
    Ok(layout.0.iter().map(|folder| folder.tests.len()).sum())
}

fn add_tests(prepared: &Prepared, folder: &Folder, package: &mut Package) -> Result<()> {
    let problem = prepared.problem();
    let own_prefix = format!("{}/", problem.groups[folder.group].name);
    let tests: Vec<_> = folder.tests.iter().map(|&test| &problem.tests[test]).collect();
    let names = in_order(tests.iter().map(|test| test.name.strip_prefix(&own_prefix).unwrap_or(&test.name)));
    for (test, name) in tests.iter().zip(names) {
        if !test.options.judges_like(&tests[0].options) {
            let (first, other) = (&tests[0].name, &test.name);
            package.refuse(format!("the tests {first} and {other} share a folder, and are judged unlike"));
        }
        let case = prepared.case(test)?;
        let answer = match case.answer {
            Some(answer) if problem.compares_outputs() => prepared.for_comparison(&answer)?,
            Some(answer) => prepared.for_programs(answer)?,
            None => {
                if problem.compares_outputs() {
                    package.refuse(format!("the test {} has no expected output", test.name));
                }
                Vec::new().into()
            }
        };
        package.count_as_taken(test.input.iter().chain(&test.answer));
        package.add_data(format!("data/{}/{name}.in", folder.path), case.input);
        package.add_data(format!("data/{}/{name}.ans", folder.path), answer);
    }
    Ok(())
}

/// Adds a sample that is only shown, and not judged.
fn add_stand_in(problem: &Problem, sample: &Sample, package: &mut Package) -> Result<()> {
    let own_name = sample.name.strip_prefix(&format!("{SAMPLE}/")).unwrap_or(&sample.name);
    let base = format!("data/{SAMPLE}/{}", plain_name(own_name));
    if let Some(path) = &sample.dialogue {
        let mut text = files::read_text(path)?;
        // The format has no blank lines, and no space after a line's sign.
        if problem.policies.test_bytes == TestBytes::Cleaned {
            let turns = dialogue::turns(&text)
                .map_err(|line| anyhow!("{}:{line}: {}", files::shown(path), dialogue::RULE))?;
            text = turns.iter().map(|turn| format!("{}{}\n", turn.direction.sign(), turn.text)).collect();
        }
        package.add(format!("{base}.{}", dialogue::EXTENSION), text);
        package.count_as_taken([path]);
    }
    if package.is_legacy() {
        if sample.dialogue.is_none() {
            package.note(format!(
                "the sample {} is shown otherwise than it is judged, so only DOMjudge's page has it; --spec 2025-09 keeps it",
                sample.name
            ));
        }
        return Ok(());
    }
    // BAPCtools shows no sample that has nothing to download.
    for (ending, path) in [("in", &sample.input), ("ans", &sample.answer)] {
        let data = path.as_deref().map_or(Ok(Vec::new().into()), Data::raw)?;
        if sample.dialogue.is_none() {
            package.add_data(format!("{base}.{ending}.statement"), data.clone());
        }
        package.add_data(format!("{base}.{ending}.download"), data);
        package.count_as_taken(path);
    }
    Ok(())
}

fn scoring_lines(problem: &Problem, folder: &Folder, package: &mut Package) -> Vec<String> {
    let points = folder.points;
    if package.is_legacy() {
        let (on_reject, flags) = match folder.rule {
            _ if folder.path == SAMPLE => ("continue", "first_error"),
            GroupScoring::Sum => ("continue", "sum first_error accept_if_any_accepted"),
            GroupScoring::All | GroupScoring::Min => ("break", "min first_error"),
        };
        // The sum of thirds may come out a hair above their whole.
        let most = if folder.rule == GroupScoring::Sum {
            points.max((0..folder.tests.len()).map(|_| folder.worth()).sum())
        } else {
            points
        };
        return vec![
            format!("on_reject: {on_reject}"),
            format!("accept_score: {}", folder.worth()),
            format!("range: 0 {most}"),
            format!("grader_flags: {flags}"),
        ];
    }
    if folder.path == SAMPLE {
        return Vec::new();
    }
    if points.fract() != 0.0 {
        let name = &problem.groups[folder.group].name;
        package.refuse(format!(
            "the group {name} has {points} points, and 2025-09 has only whole ones; legacy has any"
        ));
    }
    let aggregation = match folder.rule {
        GroupScoring::All => "pass-fail",
        GroupScoring::Sum => "sum",
        GroupScoring::Min => "min",
    };
    let mut lines = vec![format!("max_score: {points}"), format!("score_aggregation: {aggregation}")];
    lines.extend(package.flags_line("require_pass", &folder.requires));
    lines
}

fn add_settings(folder: &str, lines: &[String], package: &mut Package) {
    if !lines.is_empty() {
        let name = package.spec().pick("testdata.yaml", "test_group.yaml");
        let path: Vec<_> = ["data", folder, name].into_iter().filter(|part| !part.is_empty()).collect();
        package.add(path.join("/"), lines.join("\n") + "\n");
    }
}
