//! The `judge: expect` comment, with which a solution says what it should get.

use crate::model::expectation::{Expectation, Rule};
use crate::model::verdict::{Verdict, Verdicts};
use crate::model::{Problem, Test};
use crate::text::is_within_one_typo;

/// What starts a comment, or a line within one, in the languages that people use.
const COMMENT_MARKS: [&str; 9] = ["//", "#", "/*", "* ", "-- ", ";", "%", "\"\"\"", "'''"];
const QUOTES: [char; 3] = ['"', '\'', '`'];
const WORD_SEPARATORS: [char; 3] = [' ', '\t', ','];

/// What a line says of the verdict that its solution should get.
#[derive(Debug, PartialEq)]
enum Statement<'a> {
    /// The line is an `expect` line, and these words follow `judge: expect`.
    Plain(&'a str),
    /// The line is no `expect` line, but was surely meant as one for these verdicts.
    Misspelt(&'a str),
}

/// Reads what a source expects. An error comes with its line number.
pub fn read(source: &str, problem: &Problem) -> Result<Expectation, (usize, String)> {
    let (mut found, mut misspelt) = (None, None);
    for (number, line) in (1..).zip(source.lines()) {
        match statement_in(line) {
            Some(Statement::Plain(_)) if found.is_some() => {
                return Err((number, "a solution has one `expect` line".into()));
            }
            Some(Statement::Plain(words)) => found = Some((number, words)),
            Some(Statement::Misspelt(words)) => misspelt = misspelt.or(Some((number, words))),
            None => {}
        }
    }
    match (found, misspelt) {
        (Some((number, words)), _) => parse(words, problem).map_err(|cause| (number, cause)),
        (None, Some((number, words))) => Err((
            number,
            format!("this comment looks like an expectation; write `judge: expect {words}`, or reword it"),
        )),
        (None, None) => Ok(Expectation::default()),
    }
}

fn statement_in(line: &str) -> Option<Statement<'_>> {
    let comment = comment_in(line);
    let text = comment.unwrap_or(line.trim()).split("*/").next()?.trim_end_matches(QUOTES);
    let (first, rest) = next_word(text);
    let (second, after_second) = next_word(rest);

    let is_expect = ["expect", "expects", "expected"].iter().any(|word| second.eq_ignore_ascii_case(word));
    if first.eq_ignore_ascii_case("judge") && is_expect {
        let words = without_lead_in(after_second);
        let has_colon = rest.trim_start().starts_with(':');
        let is_meant = match comment {
            Some(_) => has_colon || is_verdicts(words),
            // A line within a block comment may have no mark.
            None => has_colon && !text.split(first).next()?.contains(QUOTES),
        };
        return is_meant.then_some(Statement::Plain(words));
    }
    comment?;

    let is_near = |word: &str, meant: &str| is_within_one_typo(&word.to_lowercase(), meant);
    let is_like_expect =
        |word| ["expect", "expected", "expectation"].iter().any(|meant| is_near(word, meant));
    let words = if is_near(first, "judge") && is_like_expect(second) {
        without_lead_in(after_second)
    } else if is_near(first, "judge") || is_like_expect(first) {
        without_lead_in(rest)
    } else {
        return None;
    };
    // Every solution expects AC anyway.
    (is_verdicts(words) && !words.eq_ignore_ascii_case("AC")).then_some(Statement::Misspelt(words))
}

/// Returns the comment: the whole line, or what follows its code. After a quote, a mark could stand in a string.
fn comment_in(line: &str) -> Option<&str> {
    let line = line.trim();
    if COMMENT_MARKS.iter().any(|mark| line.starts_with(mark)) {
        return Some(line);
    }
    let start = ["//", "#", "/*"].iter().filter_map(|mark| line.find(mark)).min()?;
    (!line[..start].contains(QUOTES)).then(|| &line[start..])
}

/// The first run of letters and digits, and all that follows it.
fn next_word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len()))
}

fn without_lead_in(words: &str) -> &str {
    words.trim_start_matches([':', '=', ' ', '\t']).trim_end()
}

/// Whether the words are only verdicts, perhaps by group and with a remark in brackets, and so are no prose.
fn is_verdicts(words: &str) -> bool {
    let words = tightened(words.split('(').next().unwrap_or_default());
    let mut words = words.split(WORD_SEPARATORS).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some()
        && words.all(|word| parse_verdicts(word.rsplit('=').next().unwrap_or(word)).is_ok())
}

fn tightened(words: &str) -> String {
    without_spaces_around(&without_spaces_around(words, "|"), "=")
}

fn without_spaces_around(text: &str, sign: &str) -> String {
    text.split(sign).map(str::trim).collect::<Vec<_>>().join(sign)
}

fn parse(words: &str, problem: &Problem) -> Result<Expectation, String> {
    let words = tightened(words);
    let mut rules = Vec::new();
    let mut named = Vec::new();
    let mut label = Vec::new();
    let mut for_the_rest = None;
    for word in words.split(WORD_SEPARATORS).filter(|word| !word.is_empty()) {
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
        let is_meant = |known: &Verdict| known.code().eq_ignore_ascii_case(code);
        let Some(verdict) = Verdict::EXPECTABLE.into_iter().find(is_meant) else {
            let known = Verdict::EXPECTABLE.map(Verdict::code).join(", ");
            return Err(format!("unknown verdict `{code}`; the choices are {known}"));
        };
        verdicts = verdicts.or(Verdicts::of(&[verdict]));
    }
    Ok(verdicts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_expectation_is_read_in_any_case_and_in_any_comment() {
        for line in [
            "// judge: expect WA",
            "# Judge: Expect WA",
            "# judge expect WA",
            "# judge: expected: WA",
            "/* JUDGE : EXPECTS WA */",
            "(* judge: expect WA",
            "judge: expect WA",
            "\"\"\"judge: expect WA\"\"\"",
            "int main() { // judge: expect WA",
        ] {
            assert_eq!(statement_in(line), Some(Statement::Plain("WA")), "{line}");
        }
    }

    #[test]
    fn a_misspelling_is_noticed_and_prose_and_code_are_not() {
        for line in
            ["# expect: WA", "// Expected WA", "// judge: WA", "# jugde: expect WA", "# judge: expcet WA"]
        {
            assert_eq!(statement_in(line), Some(Statement::Misspelt("WA")), "{line}");
        }
        assert_eq!(statement_in("# expect big = TLE (slow)"), Some(Statement::Misspelt("big = TLE (slow)")));
        for line in [
            "// Judge: Codeforces",
            "// the judge expects sorted output",
            "// judge expects sorted output",
            "// expected TLE, but it passes",
            "// expect AC",
            "// expected",
            "expected = WA",
            "print(\"# judge: expect WA\")",
            "\"judge: expect WA\",",
        ] {
            assert_eq!(statement_in(line), None, "{line}");
        }
    }
}
