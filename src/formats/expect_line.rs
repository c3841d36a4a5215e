//! The `judge: expect` comment, with which a solution says what it should get.

use crate::model::Problem;
use crate::model::expectation::{Expectation, Rule};
use crate::model::verdict::{Verdict, Verdicts};
use crate::text::did_you_mean;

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
    Some(words.split("*/").next()?.trim())
}

fn without_spaces_around(text: &str, sign: &str) -> String {
    text.split(sign).map(str::trim).collect::<Vec<_>>().join(sign)
}

fn parse(words: &str, problem: &Problem) -> Result<Expectation, String> {
    let words = without_spaces_around(&without_spaces_around(words, "|"), "=");
    let mut rules = Vec::new();
    let mut label = Vec::new();
    let mut for_the_rest = None;
    for word in words.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
        if let Some((name, codes)) = word.split_once('=') {
            let tests = tests_of_group(name, problem)?;
            let verdicts = parse_verdicts(codes)?;
            rules.push(Rule { tests: Some(tests), group: Some(name.into()), ..Rule::some(verdicts) });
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

    let rest: Vec<_> =
        (0..problem.tests.len()).map(|test| !rules.iter().any(|rule| rule.covers(test))).collect();
    let tests = rest.contains(&false).then_some(rest);
    rules.push(Rule { tests, ..Rule::some(for_the_rest.unwrap_or(Verdicts::AC)) });
    Ok(Expectation::new(label.join(" "), rules))
}

/// For each test, whether the named group holds it.
fn tests_of_group(name: &str, problem: &Problem) -> Result<Vec<bool>, String> {
    let names = || problem.groups.iter().map(|group| group.name.as_str());
    let Some(wanted) = names().position(|known| known == name && !name.is_empty()) else {
        return Err(format!("there is no group `{name}`{}", did_you_mean(name, names())));
    };
    Ok((0..problem.tests.len()).map(|test| problem.groups_of(test).any(|group| group == wanted)).collect())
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
