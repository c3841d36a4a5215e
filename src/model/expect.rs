//! What a solution should get.

use super::Problem;
use super::score::Mark;
use crate::model::verdict::{Verdict, Verdicts};
use crate::text::did_you_mean;
use crate::units::show_score;

/// How far down a source file its `expect` line may be.
const EXPECT_LINES: usize = 20;

#[derive(Clone, Debug)]
pub struct Rule {
    /// For each test, whether the rule covers it; none covers all.
    pub tests: Option<Vec<bool>>,
    pub permitted: Verdicts,
    /// Unless empty, some test must get one of these.
    pub required: Verdicts,
    /// Some test's message must hold this.
    pub message: Option<String>,
}

impl Rule {
    pub fn new(permitted: Verdicts, required: Verdicts) -> Self {
        Self { tests: None, permitted, required, message: None }
    }

    /// Some test gets one of `verdicts`, and the others get one of them or AC.
    pub fn some(verdicts: Verdicts) -> Self {
        Self::new(
            verdicts.or(Verdicts::AC),
            if verdicts.has(Verdict::Ac) { Verdicts::NONE } else { verdicts },
        )
    }

    fn demands_all_pass(&self) -> bool {
        self.tests.is_none()
            && self.required.is_empty()
            && self.permitted.or(Verdicts::SCORED) == Verdicts::SCORED
    }

    pub fn covers(&self, test: usize) -> bool {
        self.tests.as_ref().is_none_or(|tests| tests.get(test) == Some(&true))
    }
}

/// A bound on the points of a group; the root is group 0.
#[derive(Clone, Debug)]
pub struct ScoreGoal {
    pub group: usize,
    pub least: f64,
    pub most: f64,
}

#[derive(Clone, Debug)]
pub struct Expectation {
    pub label: String,
    pub rules: Vec<Rule>,
    /// If the root group's verdict is one of these, the rules need not hold. With no rules, it must be.
    pub overall: Verdicts,
    pub scores: Vec<ScoreGoal>,
    /// Its times count towards a derived time limit.
    pub sets_time_limit: bool,
}

impl Default for Expectation {
    fn default() -> Self {
        Self::new("AC", vec![Rule::some(Verdicts::AC)])
    }
}

/// One test's result, as far as an expectation cares.
pub struct Seen<'a> {
    pub verdict: Verdict,
    pub message: &'a str,
}

impl Expectation {
    pub fn new(label: impl Into<String>, rules: Vec<Rule>) -> Self {
        let sets_time_limit = rules.iter().any(Rule::demands_all_pass);
        Self { label: label.into(), rules, overall: Verdicts::NONE, scores: Vec::new(), sets_time_limit }
    }

    /// Judged by the root group's verdict alone.
    pub fn overall(label: impl Into<String>, verdicts: Verdicts) -> Self {
        Self { overall: verdicts, ..Self::new(label, Vec::new()) }
    }

    /// Reads the `judge: expect` comment of a source. An error comes with its line number.
    pub fn from_comment(source: &str, problem: &Problem) -> Result<Self, (usize, String)> {
        let stated = |line: &str| {
            let (before, after) = line.split_once("judge:")?;
            let in_comment = !before.contains(|c: char| c.is_alphanumeric() || "\"'`".contains(c));
            let words = after.trim_start().strip_prefix("expect").filter(|_| in_comment)?;
            Some(words.split("*/").next()?.trim().to_owned())
        };
        let mut lines =
            source.lines().take(EXPECT_LINES).zip(1..).filter_map(|(line, at)| Some((at, stated(line)?)));
        match (lines.next(), lines.next()) {
            (None, _) => Ok(Self::default()),
            (Some((at, words)), None) => Self::parse(&words, problem).map_err(|cause| (at, cause)),
            (_, Some((at, _))) => Err((at, "a solution has one `expect` line".into())),
        }
    }

    fn parse(words: &str, problem: &Problem) -> Result<Self, String> {
        let words = words.split('|').map(str::trim).collect::<Vec<_>>().join("|");
        let words = words.split('=').map(str::trim).collect::<Vec<_>>().join("=");
        let (mut rules, mut label, mut rest) = (Vec::new(), Vec::new(), None);
        let mut unnamed = vec![true; problem.tests.len()];
        for word in words.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
            match word.split_once('=') {
                Some((name, codes)) => {
                    let names = || problem.groups.iter().map(|group| group.name.as_str());
                    let group = names().position(|known| known == name && !name.is_empty());
                    let group = group.ok_or_else(|| {
                        format!("there is no group `{name}`{}", did_you_mean(name, names()))
                    })?;
                    let tests: Vec<_> =
                        (0..unnamed.len()).map(|test| problem.groups_of(test).any(|g| g == group)).collect();
                    unnamed.iter_mut().zip(&tests).for_each(|(unnamed, covered)| *unnamed &= !covered);
                    let verdicts = parse_verdicts(codes)?;
                    rules.push(Rule { tests: Some(tests), ..Rule::some(verdicts) });
                    label.push(format!("{name}={verdicts}"));
                }
                // What follows the verdicts is a remark, as in `expect WA (overflows)`.
                None if !label.is_empty() && parse_verdicts(word).is_err() => break,
                None if rest.is_some() => return Err("join verdicts with `|`, as in `expect TLE|MLE`".into()),
                None => label.push(rest.insert(parse_verdicts(word)?).to_string()),
            }
        }
        if label.is_empty() {
            return Err("`expect` needs a verdict, as in `judge: expect WA`".into());
        }
        let tests = unnamed.contains(&false).then_some(unnamed);
        rules.push(Rule { tests, ..Rule::some(rest.unwrap_or(Verdicts::AC)) });
        Ok(Self::new(label.join(" "), rules))
    }

    pub fn permits(&self, test: usize, verdict: Verdict) -> bool {
        matches!(verdict, Verdict::Ran | Verdict::Skip)
            || self.rules.iter().all(|rule| !rule.covers(test) || rule.permitted.has(verdict))
    }

    /// Whether a TLE on this test is what its author intends.
    pub fn is_slow_on(&self, test: usize) -> bool {
        self.rules.iter().any(|rule| rule.covers(test) && rule.required.has(Verdict::Tle))
            && self.permits(test, Verdict::Tle)
    }

    pub fn permits_compile_error(&self) -> bool {
        self.overall.has(Verdict::Ce)
            || !self.rules.is_empty() && self.rules.iter().all(|rule| rule.permitted.has(Verdict::Ce))
    }

    /// Whether it should pass every test.
    pub fn is_accepted(&self) -> bool {
        self.rules.iter().any(Rule::demands_all_pass)
    }

    /// Skipping after a TLE must not hide another verdict that is required.
    pub fn allows_skipping(&self) -> bool {
        let hides = |rule: &Rule| {
            rule.permitted.has(Verdict::Tle) && !rule.required.has(Verdict::Tle) && !rule.required.is_empty()
        };
        !self.rules.iter().any(hides)
    }

    /// Why the results fall short, if they do. `tests` has none where a filter left a test out.
    pub fn shortfall(&self, problem: &Problem, tests: &[Option<Seen>], groups: &[Mark]) -> Option<String> {
        let complete = tests.iter().all(Option::is_some);
        let broken = match self.rules.is_empty() {
            true => {
                complete.then(|| format!("expected {}, but it is {} overall", self.label, groups[0].verdict))
            }
            false => self.rules.iter().find_map(|rule| broken_rule(rule, problem, tests)),
        };
        broken.filter(|_| !self.overall.has(groups[0].verdict)).or_else(|| {
            let points = |goal: &ScoreGoal| groups[goal.group].points;
            let missed = |goal: &&ScoreGoal| !(goal.least - 1e-9..=goal.most + 1e-9).contains(&points(goal));
            let goal = self.scores.iter().find(missed).filter(|_| complete)?;
            Some(format!("expected {}, but it scored {}", self.label, show_score(points(goal))))
        })
    }
}

fn broken_rule(rule: &Rule, problem: &Problem, tests: &[Option<Seen>]) -> Option<String> {
    let covered = || tests.iter().enumerate().filter(|(test, _)| rule.covers(*test));
    let seen = || covered().filter_map(|(test, seen)| Some((test, seen.as_ref()?)));
    let counted = |verdict| !matches!(verdict, Verdict::Ran | Verdict::Skip);
    if let Some((test, seen)) =
        seen().find(|(_, seen)| counted(seen.verdict) && !rule.permitted.has(seen.verdict))
    {
        return Some(format!("{} on {}", seen.verdict, problem.tests[test].name));
    }
    if covered().any(|(_, seen)| seen.is_none()) || !seen().any(|(_, seen)| counted(seen.verdict)) {
        return None;
    }
    if !rule.required.is_empty() && !seen().any(|(_, seen)| rule.required.has(seen.verdict)) {
        let place = seen().next().filter(|_| rule.tests.is_some());
        let place = place.map(|(test, _)| format!(" of {}", problem.groups[problem.tests[test].group].name));
        return Some(format!(
            "no test{} is {}, though one should be",
            place.unwrap_or_default(),
            rule.required
        ));
    }
    let wanted =
        rule.message.as_ref().filter(|wanted| !seen().any(|(_, seen)| seen.message.contains(*wanted)))?;
    Some(format!("no test's message holds \"{wanted}\""))
}

fn parse_verdicts(codes: &str) -> Result<Verdicts, String> {
    codes.split('|').try_fold(Verdicts::NONE, |set, code| {
        let verdict =
            Verdict::EXPECTABLE.into_iter().find(|verdict| verdict.code().eq_ignore_ascii_case(code));
        let known = Verdict::EXPECTABLE.map(Verdict::code).join(", ");
        Ok(set.or(Verdicts::of(&[
            verdict.ok_or_else(|| format!("unknown verdict `{code}`; the choices are {known}"))?
        ])))
    })
}
