//! Scoring by `accept_score`, `grader_flags` and a scorer, which is the program in `graders/`.

use std::path::Path;

use anyhow::{Result, bail};

use super::package::Package;
use super::test_settings::TestSettings;
use super::yaml::Yaml;
use crate::model::Problem;
use crate::model::groups::{Aggregate, Group, Mark, ROOT, Scorer, VerdictRule, mark_groups};
use crate::model::verdict::Verdict;
use crate::{files, walk};

pub const KEYS: &str = "on_reject accept_score reject_score range grader_flags grading";

/// Whether the package scores this way. Legacy packages do, and so do some that were written for the draft.
pub fn is_used(package: &Package, data: &Path) -> Result<bool> {
    let paths = walk::files_below(data)?;
    if !package.is_modern {
        return Ok(true);
    }

    let mut is_used = false;
    for path in paths.iter().filter(|path| files::name(path) == "testdata.yaml") {
        let file = Yaml::read(path, &package.constants)?;
        is_used |= KEYS.split(' ').any(|key| file.get(key).is_set());
    }
    Ok(is_used)
}

/// A group with no name or members yet, which scores as `settings` say.
pub fn group(package: &Package, settings: &TestSettings, warnings: &mut Vec<String>) -> Result<Group> {
    let flags = settings.get("grader_flags");
    let grading = settings.get("grading");
    let is_custom = is_custom(settings)?;
    // Without points or a scorer the first failure decides, whatever the other tests get.
    if !package.has_points && !is_custom && !flags.is_set() {
        return Ok(Group::default());
    }

    let stated_range = score_setting(package, settings, "range");
    let range = stated_range.numbers()?;
    if !matches!(range[..], [] | [_, _]) {
        return Err(stated_range.error("must be two numbers, such as `0 100`"));
    }
    let mut group = Group {
        stop_at_failure: stops_at_failure(package, settings)?,
        max_points: range.get(1).copied().filter(|most| most.is_finite()),
        verdict_rule: VerdictRule::WorstFailure,
        ..Group::default()
    };

    if is_custom {
        let source =
            package.scorer.clone().ok_or_else(|| grading.error("is custom, but graders/ has no program"))?;
        group.aggregate = Aggregate::Custom(Box::new(Scorer { source, args: flags.words()? }));
    } else {
        apply_default_scorer_flags(&flags, &mut group, warnings)?;
    }
    Ok(group)
}

fn is_custom(settings: &TestSettings) -> Result<bool> {
    Ok(settings.get("grading").choice(&["default", "custom"])? == Some("custom"))
}

/// As in problemtools, what an old package says in `problem.yaml` overrides every group.
pub fn score_setting(package: &Package, settings: &TestSettings, key: &str) -> Yaml {
    package.grading.get(key).or(settings.get(key))
}

fn stops_at_failure(package: &Package, settings: &TestSettings) -> Result<bool> {
    Ok(match package.grading.get("on_reject").text().as_deref() {
        Some("first_error") => true,
        Some("grade") => false,
        _ => settings.get("on_reject").choice(&["break", "continue"])? != Some("continue"),
    })
}

fn apply_default_scorer_flags(flags: &Yaml, group: &mut Group, warnings: &mut Vec<String>) -> Result<()> {
    for flag in flags.words()? {
        match flag.as_str() {
            "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstFailure,
            "first_error" => group.verdict_rule = VerdictRule::FirstFailure,
            "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccept,
            "sum" => group.aggregate = Aggregate::Sum,
            "avg" => group.aggregate = Aggregate::Mean,
            "min" => group.aggregate = Aggregate::Min,
            "max" => group.aggregate = Aggregate::Max,
            "accept_if_any_accepted" => group.accept_if_any = true,
            // This one changes another group; see `ignores_sample`.
            "ignore_sample" => {}
            // The format's own scorer passes over these too, and old packages have some.
            _ => {
                let warning = flags.error(format!("has the unknown flag `{flag}`, which has no effect"));
                warnings.push(warning.to_string());
            }
        }
    }
    Ok(())
}

/// Whether the settings of `data/` leave the samples out of the result. A package's own scorer gets
/// them, whatever its flags.
pub fn ignores_sample(settings: &TestSettings) -> Result<bool> {
    let has_flag = settings.get("grader_flags").words()?.iter().any(|flag| flag == "ignore_sample");
    Ok(has_flag && !is_custom(settings)?)
}

/// Returns the top of the stated range, or else what passing every test earns if no program has a say in that.
pub fn best_score(package: &Package, problem: &Problem) -> Option<f64> {
    if package.lower_score_is_better {
        return None;
    }
    if let Some(stated) = problem.groups[ROOT].max_points {
        return Some(stated);
    }
    if package.has_custom_score {
        return None;
    }

    let passed: Vec<_> = problem
        .tests
        .iter()
        .map(|test| Some((Mark { verdict: Verdict::Ac, points: test.worth? }, 1.0)))
        .collect();
    let marks = mark_groups(&problem.groups, &passed, &mut |_, _| bail!("a scorer decides")).ok()?;
    Some(marks[ROOT].points)
}
