//! The submissions of an ICPC package, and what each should get.

use std::path::Path;

use anyhow::Result;
use fast_glob::glob_match;

use super::yaml::Yaml;
use super::{Package, entries};
use crate::files;
use crate::formats::programs;
use crate::formats::reader::Location;
use crate::model::expectation::{Expectation, Rule, ScoreGoal};
use crate::model::scoring::CheckerScore;
use crate::model::verdict::Verdict::{Ac, Ce, Ole, Tle, Wa};
use crate::model::verdict::Verdicts;
use crate::model::{Problem, Provided, Solution, Source};
use crate::walk;

const ANYTHING: Verdicts = Verdicts::REJECTED.or(Verdicts::AC);
const WA: Verdicts = Verdicts::of(&[Wa]);
const TLE: Verdicts = Verdicts::of(&[Tle]);
const DOMJUDGE_TAG: &str = "@EXPECTED_RESULTS@:";
const RULE_KEYS: &str =
    "permitted required score message language entrypoint use_for_time_limit authors model_solution";

pub fn read(location: &Location, package: &Package, problem: &mut Problem) -> Result<()> {
    let root = package.folder.join("submissions");
    let patterns = Yaml::read(&root.join("submissions.yaml"), &[])?.entries();
    let overlays = Some(package.folder.join("include")).filter(|folder| folder.is_dir());
    problem.provided = Provided { overlays, constants: package.constants.clone() };
    for folder in entries(&root)?.iter().filter(|path| path.is_dir()) {
        let kind = files::name(folder);
        for path in entries(folder)? {
            let mut source = problem.provided.added_to(programs::plain(&path, &package.folder));
            let name = format!("{kind}/{}", files::name(&path));
            let matching: Vec<_> = patterns.iter().filter(|(pattern, _)| covers(pattern, &name)).collect();
            let by_folder = by_folder(kind, package, problem);
            let tagged = domjudge_tag(&path)?.filter(|tagged| {
                by_folder.as_ref().is_none_or(|known| !known.is_accepted()) || tagged.overall != Verdicts::AC
            });
            let mut expectation = tagged.or(by_folder).unwrap_or_else(|| {
                let warning = format!(
                    "submissions/{kind} is not a folder of the format; any verdict is accepted there"
                );
                if matching.is_empty() && !problem.warnings.contains(&warning) {
                    problem.warnings.push(warning);
                }
                Expectation::new("any", vec![Rule::new(ANYTHING.or(Verdicts::of(&[Ce])), Verdicts::NONE)])
            });
            for (pattern, rules) in matching {
                apply(rules, pattern == kind, problem, &mut expectation, &mut source)?;
            }
            problem.solutions.push(Solution::new(location.label_of(&path), source, expectation));
        }
    }
    Ok(())
}

/// Whether a glob matches a path or a folder above it.
fn covers(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    path.match_indices('/').map(|(at, _)| &path[..at]).chain([path]).any(|part| glob_match(pattern, part))
}

fn by_folder(kind: &str, package: &Package, problem: &Problem) -> Option<Expectation> {
    let (required, legacy_extra) = match kind {
        "accepted" => (Verdicts::NONE, Verdicts::NONE),
        "wrong_answer" => (WA, Verdicts::NONE),
        "time_limit_exceeded" => (TLE, WA),
        "run_time_error" => (Verdicts::CRASHED, ANYTHING),
        "rejected" => (WA.or(TLE).or(Verdicts::CRASHED), Verdicts::NONE),
        "brute_force" => (TLE.or(Verdicts::CRASHED), Verdicts::NONE),
        "partially_accepted" => {
            let mut expectation = Expectation::overall("a partial score", Verdicts::SCORED);
            expectation.scores.extend(problem.scoring.max().map(|best| ScoreGoal {
                group: 0,
                least: f64::MIN,
                most: best - 1e-6,
            }));
            // The newer format fails a problem's root group for any test that fails.
            if problem.scoring.checker_gives() == Some(CheckerScore::Points) {
                expectation.overall = ANYTHING;
            }
            return Some(expectation);
        }
        "compiler_error" => return Some(Expectation::overall("CE", Verdicts::of(&[Ce]))),
        "no_output" => (WA, Verdicts::NONE),
        "output_limit" => (Verdicts::of(&[Ole]), Verdicts::NONE),
        _ => return None,
    };
    let permitted =
        Verdicts::SCORED.or(required).or(if package.modern { Verdicts::NONE } else { legacy_extra });
    let label = if required.is_empty() { "AC".into() } else { required.to_string() };
    let mut expectation = Expectation::new(label, vec![Rule::new(permitted, required)]);
    match package.modern {
        true => expectation.sets_time_limit = !permitted.has(Tle),
        // The legacy tools look only at the overall verdict, and real packages rely on that.
        false => expectation.overall = required,
    }
    Some(expectation)
}

/// DOMjudge's list of acceptable outcomes, in a comment of any of the submission's files.
fn domjudge_tag(path: &Path) -> Result<Option<Expectation>> {
    let paths = if path.is_dir() { walk::files_below(path)? } else { vec![path.into()] };
    for path in paths {
        let text = String::from_utf8_lossy(&files::read_head(&path, files::TEXT_LIMIT)?).to_uppercase();
        let Some(line) = text.split_once(DOMJUDGE_TAG).and_then(|(_, rest)| rest.lines().next()) else {
            continue;
        };
        let outcome = |word: &str| match word.split_whitespace().next()?.replace('_', "-").as_str() {
            "CORRECT" | "ACCEPTED" => Some(Verdicts::AC),
            "WRONG-ANSWER" | "NO-OUTPUT" => Some(WA),
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Some(TLE),
            "RUN-ERROR" | "RUN-TIME-ERROR" => Some(Verdicts::CRASHED),
            "OUTPUT-LIMIT" => Some(Verdicts::of(&[Ole])),
            "COMPILER-ERROR" => Some(Verdicts::of(&[Ce])),
            _ => None,
        };
        let listed = line.split(',').filter_map(outcome).reduce(Verdicts::or);
        return Ok(listed.map(|verdicts| Expectation::overall(verdicts.to_string(), verdicts)));
    }
    Ok(None)
}

fn verdicts(list: &Yaml) -> Result<Option<Verdicts>> {
    let verdict = |word: &String| match word.as_str() {
        "AC" => Ok(Verdicts::SCORED),
        "WA" => Ok(WA),
        "TLE" => Ok(TLE),
        "RTE" => Ok(Verdicts::CRASHED),
        _ => Err(list.error(format!("has the unknown verdict `{word}`"))),
    };
    Ok(list.words()?.iter().map(verdict).collect::<Result<Vec<_>>>()?.into_iter().reduce(Verdicts::or))
}

/// Adds what one entry of submissions.yaml says. A bare folder's name `replaces` that folder's rule.
fn apply(
    entry: &Yaml,
    replaces: bool,
    problem: &Problem,
    expectation: &mut Expectation,
    source: &mut Source,
) -> Result<()> {
    source.entry = entry.get("entrypoint").text().or(source.entry.take());
    source.language =
        entry.get("language").text().map(|name| name.replace("python3", "python")).or(source.language.take());
    let mut scopes = vec![(None, entry.clone())];
    let is_glob = |key: &String| !RULE_KEYS.split(' ').any(|known| known == key);
    scopes.extend(
        entry.entries().into_iter().filter(|(key, _)| is_glob(key)).map(|(glob, rules)| (Some(glob), rules)),
    );
    for (glob, rules) in scopes {
        let tests = glob
            .as_ref()
            .map(|glob| problem.tests.iter().map(|test| covers(glob, &test.name)).collect::<Vec<_>>());
        if tests.as_ref().is_some_and(|tests| !tests.contains(&true)) {
            return Err(rules.error("is no known key, and matches no test"));
        }
        let (permitted, required) = (verdicts(&rules.get("permitted"))?, verdicts(&rules.get("required"))?);
        let inherited = expectation.rules.first().filter(|_| replaces && glob.is_none()).cloned();
        if permitted.or(required).is_some() || rules.get("message").is_set() {
            let base =
                inherited.as_ref().map_or((ANYTHING, Verdicts::NONE), |rule| (rule.permitted, rule.required));
            let rule = Rule {
                tests,
                group: glob.clone().filter(|glob| problem.groups.iter().any(|group| group.name == *glob)),
                permitted: permitted.unwrap_or(base.0),
                required: required.unwrap_or(base.1),
                message: rules.get("message").text(),
            };
            let shown = if rule.required.is_empty() { rule.permitted } else { rule.required }
                .to_string()
                .replace("|PC", "");
            let shown = glob.as_ref().map_or(shown.clone(), |glob| format!("{glob}={shown}"));
            if inherited.is_some() || expectation.label == "any" {
                expectation.rules.clear();
                (expectation.label, expectation.sets_time_limit) = (shown, false);
            } else if permitted.or(required).is_some() {
                expectation.label += &format!(" {shown}");
            }
            expectation.sets_time_limit |=
                glob.is_none() && !rule.permitted.has(Tle) && rule.permitted.has(Ac);
            expectation.rules.push(rule);
            expectation.overall = Verdicts::NONE;
        }
        let range = rules.get("score").numbers()?;
        if let (Some(&least), Some(&most)) = (range.first(), range.last()) {
            let is_meant = |(index, name): &(usize, &str)| {
                glob.as_ref().map_or(*index == 0, |glob| glob_match(glob, name))
            };
            let groups = problem.groups.iter().map(|group| group.name.as_str()).enumerate().filter(is_meant);
            expectation.scores.extend(groups.map(|(group, _)| ScoreGoal { group, least, most }));
            expectation.label +=
                &if least == most { format!(" score {least}") } else { format!(" score {least} to {most}") };
        }
        match rules.get("use_for_time_limit").text().as_deref() {
            Some("false" | "upper") if glob.is_none() => expectation.sets_time_limit = false,
            Some("lower") if glob.is_none() => expectation.sets_time_limit = true,
            _ => {}
        }
    }
    Ok(())
}
