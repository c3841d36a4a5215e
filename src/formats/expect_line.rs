//! The `judge: expect` comment, with which a solution says what it should get.

use crate::model::expectation::{Expectation, Rule};
use crate::model::verdict::{Verdict, Verdicts};
use crate::model::{Problem, Test};

/// How far down a source file its `expect` line may be.
const SEARCHED_LINES: usize = 20;

/// What a source expects. An error comes with its line number.
pub fn read(source: &str, problem: &Problem) -> Result<Expectation, (usize, String)> {
    let mut found = None;
    for (number, line) in (1..).zip(source.lines().take(SEARCHED_LINES)) {
        let Some(words) = stated_words(line) else { continue };
        if found.is_some() {
            return Err((number, "a solution has one `expect` line".into()));
        }
        found = Some((number, words));
    }
    match found {
        Some((number, words)) => parse(words, problem).map_err(|cause| (number, cause)),
        None => Ok(Expectation::default()),
    }
}

/// What follows `judge: expect`, if that stands in a comment.
fn stated_words(line: &str) -> Option<&str> {
    let (before, after) = line.split_once("judge:")?;
    if before.contains(|c: char| c.is_alphanumeric() || "\"'`".contains(c)) {
        return None;
    }
    let words = after.trim_start().strip_prefix("expect")?;
    let words = words.strip_prefix("ed ").or(words.strip_prefix("s ")).unwrap_or(words);
    Some(words.split("*/").next()?.trim())
}

fn without_spaces_around(text: &str, sign: &str) -> String {
    text.split(sign).map(str::trim).collect::<Vec<_>>().join(sign)
}

fn parse(words: &str, problem: &Problem) -> Result<Expectation, String> {
    let words = without_spaces_around(&without_spaces_around(words, "|"), "=");
    let mut rules = Vec::new();
    let mut named = Vec::new();
    let mut label = Vec::new();
    let mut for_the_rest = None;
    for word in words.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
        if let Some((name, codes)) = word.split_once('=') {
            let group = problem.group_called(name)?;
            let verdicts = parse_verdicts(codes)?;
            rules.extend(rules_for_group(group, verdicts, problem));
            named.push(group);
            label.push(format!("{name}={verdicts}"));
        } else if !label.is_empty() && parse_verdicts(word).is_err() {
            // What follows the verdicts is a remark, as in `expect WA (overflows)`.
            break;
        } else if for_the_rest.is_some() {
            return Err("join verdicts with `|`, as in `expect TLE|MLE`".into());
        } else {
            let verdicts = parse_verdicts(word)?;
            for_the_rest = Some(verdicts);
            label.push(verdicts.to_string());
        }
    }
    if label.is_empty() {
        return Err("`expect` needs a verdict, as in `judge: expect WA`".into());
    }

    let is_named = |test: &Test| problem.groups_around(test.group).any(|group| named.contains(&group));
    let rest: Vec<_> = problem.tests.iter().map(|test| !is_named(test)).collect();
    let tests = rest.contains(&false).then_some(rest);
    rules.push(Rule { tests, ..Rule::some(for_the_rest.unwrap_or(Verdicts::AC)) });
    Ok(Expectation::new(label.join(" "), rules))
}

/// An included test may be the one that gives a group its verdict, but its own group says what it may get.
fn rules_for_group(group: usize, verdicts: Verdicts, problem: &Problem) -> Vec<Rule> {
    let held = problem.tests_in(group);
    let is_own = |test: &Test| problem.groups_around(test.group).any(|around| around == group);
    let own: Vec<_> = problem.tests.iter().map(is_own).collect();
    let rule = Rule { group: Some(problem.groups[group].name.clone()), ..Rule::some(verdicts) };
    if own == held || verdicts == Verdicts::AC {
        return vec![Rule { tests: Some(held), ..rule }];
    }
    let of_own = Rule { tests: Some(own), required: Verdicts::NONE, ..rule.clone() };
    vec![of_own, Rule { tests: Some(held), permitted: Verdicts::JUDGED, ..rule }]
}

fn parse_verdicts(codes: &str) -> Result<Verdicts, String> {
    let mut verdicts = Verdicts::NONE;
    for code in codes.split('|') {
        let Some(verdict) =
            Verdict::EXPECTABLE.into_iter().find(|known| known.code().eq_ignore_ascii_case(code))
        else {
            let known = Verdict::EXPECTABLE.map(Verdict::code).join(", ");
            return Err(format!("unknown verdict `{code}`; the choices are {known}"));
        };
        verdicts = verdicts.or(Verdicts::of(&[verdict]));
    }
    Ok(verdicts)
}
