//! Scoring by `max_score`, `score_aggregation` and `require_pass`.

use anyhow::{Result, anyhow};

use super::yaml::Yaml;
use crate::model::groups::{Aggregate, Group, ROOT};
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::{Problem, ScoreUse};

/// The group whose score is the problem's.
const SECRET: &str = "secret";
pub const KEYS: &str = "max_score score_aggregation require_pass scoring";

/// Gives the groups and tests their points. `group_files` holds each group's own settings file.
pub fn apply(group_files: &[Yaml], problem: &mut Problem) -> Result<()> {
    let mut max = None;
    for (index, file) in group_files.iter().enumerate().skip(ROOT + 1) {
        let group = &mut problem.groups[index];
        if group.name.starts_with("sample") {
            group.ignored = true;
            group.max_points = Some(0.0);
            set_worth_of_tests(index, problem);
            continue;
        }

        let is_secret = group.name == SECRET;
        group.max_points = max_points(file, is_secret)?;
        group.aggregate = aggregate(file, is_secret, group.max_points)?;
        if is_secret {
            max = group.max_points;
        }

        problem.groups[index].requires = required_groups(file, &problem.groups[..index])?;
        set_worth_of_tests(index, problem);
    }

    problem.scoring = Scoring::Points { max, checker_gives: CheckerScore::Points };
    Ok(())
}

/// The draft kept these keys under `scoring`, some by other names.
fn setting(file: &Yaml, key: &str, draft_key: &str) -> Yaml {
    file.get(key).or(file.get("scoring").get(draft_key))
}

fn max_points(file: &Yaml, is_secret: bool) -> Result<Option<f64>> {
    let stated = setting(file, "max_score", "score");
    if stated.text().as_deref() == Some("unbounded") {
        return Ok(None);
    }
    let default = if is_secret { Some(100.0) } else { None };
    match stated.number()? {
        Some(points) if points < 0.0 => Err(stated.error("must not be negative")),
        points => Ok(points.or(default)),
    }
}

fn aggregate(file: &Yaml, is_secret: bool, max_points: Option<f64>) -> Result<Aggregate> {
    let stated = setting(file, "score_aggregation", "aggregation");
    let default = if is_secret { "sum" } else { "pass-fail" };
    match stated.text().as_deref().unwrap_or(default) {
        "sum" => Ok(Aggregate::Sum),
        "min" => Ok(Aggregate::Min),
        "pass-fail" => match max_points {
            Some(points) => Ok(Aggregate::AllOrNothing(points)),
            None => Err(anyhow!("{}: a pass-fail group needs `max_score`", file.file())),
        },
        other => Err(stated.error(format!("has the unknown value `{other}`"))),
    }
}

fn required_groups(file: &Yaml, earlier: &[Group]) -> Result<Vec<usize>> {
    let stated = setting(file, "require_pass", "require_pass");
    let mut required = Vec::new();
    for name in stated.words()? {
        let is_named =
            |group: &Group| group.name == name || group.name.strip_prefix("secret/") == Some(&name);
        let Some(index) = earlier.iter().position(is_named) else {
            return Err(stated.error(format!("names `{name}`, which is no earlier group")));
        };
        required.push(index);
    }
    Ok(required)
}

/// Members that are summed share the group's points. Otherwise each test is worth them all.
fn set_worth_of_tests(group: usize, problem: &mut Problem) {
    let group = &problem.groups[group];
    let shares = if group.aggregate == Aggregate::Sum { group.members.len() as f64 } else { 1.0 };
    let score_use = match group.aggregate {
        _ if group.ignored => ScoreUse::Ignored,
        Aggregate::AllOrNothing(_) => ScoreUse::Forbidden,
        _ => ScoreUse::Counts,
    };
    for test in group.own_tests() {
        problem.tests[test].worth = group.max_points.map(|points| points / shares);
        problem.tests[test].score_use = score_use;
    }
}
