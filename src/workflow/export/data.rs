//! `data/`: the tests, and each folder's settings.

use anyhow::Result;

use super::checking::Checking;
use super::package::{Package, Spec, in_order, plain_name, quoted};
use super::subtasks::{Folder, Layout, Rule, SAMPLE, SECRET};
use super::validators::Validation;
use crate::engine::Prepared;
use crate::engine::data::Data;
use crate::files;
use crate::model::Problem;

/// Returns the number of tests.
pub fn add(
    prepared: &Prepared,
    layout: &Layout,
    checking: &Checking,
    validation: &Validation,
    package: &mut Package,
) -> Result<usize> {
    let problem = prepared.problem();
    for folder in &layout.0 {
        add_tests(prepared, folder, package)?;
        let mut lines = Vec::new();
        let [input_key, output_key] = package.spec.pick(
            ["input_validator_flags", "output_validator_flags"],
            ["input_validator_args", "output_validator_args"],
        );
        lines.extend(flags_line(input_key, &validation.flags(problem, folder, package), package));
        lines.extend(flags_line(output_key, &checking.flags(problem, folder, package), package));
        if problem.scoring.has_points() {
            lines.extend(scoring_lines(problem, folder, package));
        }
        add_settings(&folder.path, &lines, package);
    }

    if problem.scoring.has_points() {
        let total: f64 = layout.secret().map(|folder| folder.points).sum();
        if package.spec == Spec::Legacy {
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

    for dialogue in problem.description.dialogues.iter().filter_map(|test| test.input.as_ref()) {
        let name = plain_name(files::name(dialogue));
        package.add_data(format!("data/{SAMPLE}/{name}"), prepared.for_programs(Data::raw(dialogue)?)?);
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
            package.refuse(format!(
                "the tests {} and {} share a folder, and are judged unlike",
                tests[0].name, test.name
            ));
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
        package.add_data(format!("data/{}/{name}.in", folder.path), case.input);
        package.add_data(format!("data/{}/{name}.ans", folder.path), answer);
    }
    Ok(())
}

fn flags_line(key: &str, flags: &[String], package: &mut Package) -> Option<String> {
    if flags.is_empty() {
        return None;
    }
    if package.spec == Spec::Modern {
        return Some(format!(
            "{key}: [{}]",
            flags.iter().map(|flag| quoted(flag)).collect::<Vec<_>>().join(", ")
        ));
    }
    if let Some(flag) = flags.iter().find(|flag| flag.contains(char::is_whitespace)) {
        package.refuse(format!("the argument \"{flag}\" has a space, which needs --spec 2025-09"));
    }
    Some(format!("{key}: {}", quoted(&flags.join(" "))))
}

fn scoring_lines(problem: &Problem, folder: &Folder, package: &mut Package) -> Vec<String> {
    let points = folder.points;
    if package.spec == Spec::Legacy {
        let (on_reject, flags) = match folder.rule {
            _ if folder.path == SAMPLE => ("continue", "first_error"),
            Rule::Sum => ("continue", "sum first_error accept_if_any_accepted"),
            Rule::AllOrNothing | Rule::Min => ("break", "min first_error"),
        };
        // The sum of thirds may come out a hair above their whole.
        let most = if folder.rule == Rule::Sum {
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
        Rule::AllOrNothing => "pass-fail",
        Rule::Sum => "sum",
        Rule::Min => "min",
    };
    let mut lines = vec![format!("max_score: {points}"), format!("score_aggregation: {aggregation}")];
    lines.extend(flags_line("require_pass", &folder.requires, package));
    lines
}

fn add_settings(folder: &str, lines: &[String], package: &mut Package) {
    if !lines.is_empty() {
        let name = package.spec.pick("testdata.yaml", "test_group.yaml");
        let path: Vec<_> = ["data", folder, name].into_iter().filter(|part| !part.is_empty()).collect();
        package.add(path.join("/"), lines.join("\n") + "\n");
    }
}
