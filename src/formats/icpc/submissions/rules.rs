//! What the entries of `submissions.yaml` add to a submission's expectation.

use anyhow::Result;
use fast_glob::glob_match;

use crate::formats::icpc::yaml::Yaml;
use crate::model::Problem;
use crate::model::expectation::{Expectation, Rule, ScoreGoal};
use crate::model::groups::ROOT;
use crate::model::verdict::{Verdict, Verdicts};

/// An entry may give these keys for all tests, or under a glob for some.
const KEYS_FOR_TESTS: &str = "permitted required score message use_for_time_limit";
/// These describe the submission itself. Any other key of an entry is a glob for tests.
const KEYS_OF_SUBMISSION: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];

/// Whether a glob matches a path or a folder above it.
pub fn covers(glob: &str, path: &str) -> bool {
    let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
    folders.chain([path]).any(|part| matches(glob, part))
}

/// No name in the format has a space, so `{a, b}` means `{a,b}`, as it does in BAPCtools.
fn matches(glob: &str, name: &str) -> bool {
    let glob = glob.trim_end_matches('/');
    glob_match(glob, name) || glob_match(glob.replace(' ', ""), name)
}

pub struct ExpectationBuilder<'a> {
    problem: &'a Problem,
    /// The expectation's label is empty while nothing has been asked of the submission.
    expectation: Expectation,
    warnings: Vec<String>,
}

impl<'a> ExpectationBuilder<'a> {
    /// `initial` is what the submission's folder or tag says, if anything.
    pub fn new(initial: Option<Expectation>, problem: &'a Problem) -> Self {
        let expectation = initial.unwrap_or_else(|| Expectation::new("", Vec::new()));
        Self { problem, expectation, warnings: Vec::new() }
    }

    /// Returns the expectation, with a warning for each part of an entry that has no effect.
    pub fn finish(mut self) -> (Expectation, Vec<String>) {
        let expectation = &mut self.expectation;
        if expectation.label.is_empty() {
            expectation.label = "any".into();
            expectation.rules.push(Rule::new(Verdicts::JUDGED.or(Verdicts::CE), Verdicts::NONE));
        } else if expectation.rules.is_empty() && expectation.overall.is_empty() {
            expectation.rules.push(Rule::new(Verdicts::JUDGED, Verdicts::NONE));
        }
        (self.expectation, self.warnings)
    }

    /// An entry for the submission's whole folder, which must come first, changes that folder's rule.
    /// Others add rules.
    pub fn apply(&mut self, entry: &Yaml, is_for_folder: bool) -> Result<()> {
        let replaced = if is_for_folder { self.expectation.rules.first().cloned() } else { None };
        self.add_rule(entry, None, replaced)?;
        self.add_score_goals(entry, None)?;

        for (key, settings) in entry.entries() {
            if KEYS_FOR_TESTS.split(' ').chain(KEYS_OF_SUBMISSION).any(|known| known == key) {
                continue;
            }
            if self.problem.tests.iter().any(|test| covers(&key, &test.name)) {
                self.warnings.extend(settings.unknown_keys(KEYS_FOR_TESTS)?);
                self.add_rule(&settings, Some(&key), None)?;
                self.add_score_goals(&settings, Some(&key))?;
            } else if settings.entries().is_empty() {
                return Err(settings.error("is no known key, and matches no test"));
            } else {
                return Err(settings
                    .error("matches no test, so nothing would be held to it; correct it or remove it"));
            }
        }
        Ok(())
    }

    /// `glob` picks the tests; none picks all. The `replaced` rule gives what `settings` leave out.
    fn add_rule(&mut self, settings: &Yaml, glob: Option<&str>, replaced: Option<Rule>) -> Result<()> {
        let permitted = parse_verdicts(&settings.get("permitted"))?;
        let required = parse_verdicts(&settings.get("required"))?;
        let message = settings.get("message").text();
        let timing = settings.get("use_for_time_limit").choice(&["true", "false", "lower", "upper"])?;
        let names_verdicts =
            permitted.is_some() || required.is_some() || matches!(timing, Some("lower" | "upper"));
        if !names_verdicts && message.is_none() && replaced.is_none() {
            return Ok(());
        }

        let is_replacement = replaced.is_some();
        let mut rule = replaced.unwrap_or_else(|| self.open_rule(glob));
        rule.permitted = permitted.unwrap_or(rule.permitted);
        rule.required = required.unwrap_or(rule.required);
        rule.message = message;
        match timing {
            Some("lower") => rule.permitted = rule.permitted.without(Verdict::Tle),
            Some("upper") => rule.required = Verdicts::TLE,
            _ => {}
        }
        if names_verdicts {
            rule.sets_time_limit = !rule.permitted.has(Verdict::Tle);
        }
        // Only this rule opts out. Another that covers the same tests still counts.
        rule.sets_time_limit &= timing != Some("false");

        let expectation = &mut self.expectation;
        if is_replacement {
            expectation.rules.clear();
            expectation.label.clear();
        }
        if names_verdicts || rule.message.is_some() {
            expectation.overall = Verdicts::NONE;
        }
        if names_verdicts || expectation.label.is_empty() {
            self.add_to_label(&label(&rule, glob));
        }
        self.expectation.rules.push(rule);
        Ok(())
    }

    /// A rule that asks nothing yet of the tests that `glob` picks.
    fn open_rule(&self, glob: Option<&str>) -> Rule {
        let mut rule = Rule::new(Verdicts::JUDGED, Verdicts::NONE);
        if let Some(glob) = glob {
            let group = self.problem.groups.iter().find(|group| group.name == glob);
            rule.tests = Some(self.problem.tests.iter().map(|test| covers(glob, &test.name)).collect());
            rule.group = group.map(|group| group.name.clone());
            rule.is_for_part_of_group = group.is_none();
        }
        rule
    }

    /// `glob` picks the groups; none picks the root.
    fn add_score_goals(&mut self, settings: &Yaml, glob: Option<&str>) -> Result<()> {
        let stated = settings.get("score");
        let (least, most) = match stated.numbers()?[..] {
            [] => return Ok(()),
            [points] => (points, points),
            [least, most] if least <= most => (least, most),
            _ => return Err(stated.error("must be a number, or a range such as [40, 60]")),
        };
        if !self.problem.scoring.has_points() {
            return Err(stated.error("needs `type: scoring` in problem.yaml"));
        }

        let groups = &self.problem.groups;
        let picked = match glob {
            Some(glob) => {
                (ROOT + 1..groups.len()).filter(|&group| matches(glob, &groups[group].name)).collect()
            }
            None => vec![ROOT],
        };
        if picked.is_empty() {
            self.warnings
                .push(stated.error("is not under the name of a group, and has no effect").to_string());
        } else {
            self.expect_score(&picked, least, most);
        }
        Ok(())
    }

    pub fn expect_score(&mut self, groups: &[usize], least: f64, most: f64) {
        self.expectation.scores.extend(groups.iter().map(|&group| ScoreGoal { group, least, most }));
        let points = if least == most { least.to_string() } else { format!("{least} to {most}") };
        self.add_to_label(&format!("score {points}"));
    }

    fn add_to_label(&mut self, part: &str) {
        let label = &mut self.expectation.label;
        if !label.is_empty() {
            label.push(' ');
        }
        label.push_str(part);
    }
}

fn label(rule: &Rule, glob: Option<&str>) -> String {
    let verdicts = if rule.required.is_empty() { rule.permitted } else { rule.required };
    // The format has no PC: it is part of its AC.
    let verdicts = verdicts.without(Verdict::Pc);
    match glob {
        Some(glob) => format!("{glob}={verdicts}"),
        None => verdicts.to_string(),
    }
}

/// Reads a list of verdicts, unless it is empty or absent.
fn parse_verdicts(list: &Yaml) -> Result<Option<Verdicts>> {
    let mut verdicts = Verdicts::NONE;
    for word in list.words()? {
        let named = match word.as_str() {
            "AC" => Verdicts::SCORED,
            "WA" => Verdicts::WA,
            "TLE" => Verdicts::TLE,
            "RTE" => Verdicts::CRASHED,
            _ => return Err(list.error(format!("has the unknown verdict `{word}`"))),
        };
        verdicts = verdicts.or(named);
    }
    Ok(if verdicts.is_empty() { None } else { Some(verdicts) })
}
