//! What the entries of `submissions.yaml` add to a submission's expectation.

use anyhow::Result;
use fast_glob::glob_match;

use crate::formats::icpc::yaml::Yaml;
use crate::model::Problem;
use crate::model::expectation::{Expectation, Rule, ScoreGoal};
use crate::model::groups::ROOT;
use crate::model::verdict::{Verdict, Verdicts};

/// Any other key of an entry is a glob for tests.
const KNOWN_KEYS: [&str; 9] = [
    "permitted",
    "required",
    "score",
    "message",
    "language",
    "entrypoint",
    "use_for_time_limit",
    "authors",
    "model_solution",
];

/// Whether a glob matches a path or a folder above it.
pub fn covers(glob: &str, path: &str) -> bool {
    let glob = glob.trim_end_matches('/');
    let folders = path.match_indices('/').map(|(at, _)| &path[..at]);
    folders.chain([path]).any(|part| glob_match(glob, part))
}

pub struct ExpectationBuilder<'a> {
    problem: &'a Problem,
    expectation: Expectation,
    /// Nothing has been asked of the submission yet, so its one rule permits any verdict.
    is_placeholder: bool,
}

impl<'a> ExpectationBuilder<'a> {
    /// `initial` is what the submission's folder or tag says, if anything.
    pub fn new(initial: Option<Expectation>, problem: &'a Problem) -> Self {
        let is_placeholder = initial.is_none();
        let expectation = initial.unwrap_or_else(|| {
            let anything = Verdicts::JUDGED.or(Verdicts::CE);
            Expectation::new("any", vec![Rule::new(anything, Verdicts::NONE)])
        });
        Self { problem, expectation, is_placeholder }
    }

    pub fn finish(self) -> Expectation {
        self.expectation
    }

    /// An entry for the submission's whole folder changes that folder's rule. Others add rules.
    pub fn apply(&mut self, entry: &Yaml, is_for_folder: bool) -> Result<()> {
        let replaced = if is_for_folder { self.expectation.rules.first().cloned() } else { None };
        self.add_rule(entry, None, replaced)?;
        self.add_score_goals(entry, None)?;
        match entry.get("use_for_time_limit").text().as_deref() {
            Some("false" | "upper") => self.expectation.sets_time_limit = false,
            Some("lower") => self.expectation.sets_time_limit = true,
            _ => {}
        }

        for (key, settings) in entry.entries() {
            if !KNOWN_KEYS.contains(&key.as_str()) {
                self.add_rule(&settings, Some(&key), None)?;
                self.add_score_goals(&settings, Some(&key))?;
            }
        }
        Ok(())
    }

    /// `glob` picks the tests; none picks all. The `replaced` rule gives what `settings` leave out.
    fn add_rule(&mut self, settings: &Yaml, glob: Option<&str>, replaced: Option<Rule>) -> Result<()> {
        let tests = glob.map(|glob| self.covered_tests(glob, settings)).transpose()?;
        let permitted = parse_verdicts(&settings.get("permitted"))?;
        let required = parse_verdicts(&settings.get("required"))?;
        let message = settings.get("message");
        let names_verdicts = permitted.is_some() || required.is_some();
        if !names_verdicts && !message.is_set() {
            return Ok(());
        }

        let starts_afresh = replaced.is_some() || self.is_placeholder;
        let defaults = replaced.unwrap_or(Rule::new(Verdicts::JUDGED, Verdicts::NONE));
        let group = self.problem.groups.iter().find(|group| glob == Some(&group.name));
        let rule = Rule {
            tests,
            group: group.map(|group| group.name.clone()),
            permitted: permitted.unwrap_or(defaults.permitted),
            required: required.unwrap_or(defaults.required),
            message: message.text(),
        };

        let expectation = &mut self.expectation;
        if starts_afresh {
            expectation.rules.clear();
            expectation.label = label(&rule, glob);
            expectation.sets_time_limit = false;
        } else if names_verdicts {
            expectation.label += &format!(" {}", label(&rule, glob));
        }
        if glob.is_none() && rule.permitted.has(Verdict::Ac) && !rule.permitted.has(Verdict::Tle) {
            expectation.sets_time_limit = true;
        }
        expectation.rules.push(rule);
        expectation.overall = Verdicts::NONE;
        self.is_placeholder = false;
        Ok(())
    }

    /// For each test, whether `glob` covers it.
    fn covered_tests(&self, glob: &str, settings: &Yaml) -> Result<Vec<bool>> {
        let covered: Vec<_> = self.problem.tests.iter().map(|test| covers(glob, &test.name)).collect();
        if !covered.contains(&true) {
            return Err(settings.error("is no known key, and matches no test"));
        }
        Ok(covered)
    }

    /// `glob` picks the groups; none picks the root.
    fn add_score_goals(&mut self, settings: &Yaml, glob: Option<&str>) -> Result<()> {
        let range = settings.get("score").numbers()?;
        let (Some(&least), Some(&most)) = (range.first(), range.last()) else { return Ok(()) };

        for (index, group) in self.problem.groups.iter().enumerate() {
            let is_picked = match glob {
                Some(glob) => glob_match(glob, &group.name),
                None => index == ROOT,
            };
            if is_picked {
                self.expectation.scores.push(ScoreGoal { group: index, least, most });
            }
        }

        let points = if least == most { least.to_string() } else { format!("{least} to {most}") };
        self.expectation.label += &format!(" score {points}");
        self.is_placeholder = false;
        Ok(())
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

/// None if the list is empty or absent.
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
