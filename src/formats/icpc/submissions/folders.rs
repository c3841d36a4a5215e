//! What the name of a submission's folder says that it should get.

use crate::formats::icpc::misspelt::is_misspelling_of;
use crate::formats::icpc::package::Package;
use crate::model::Problem;
use crate::model::expectation::{Expectation, Rule, ScoreGoal};
use crate::model::groups::ROOT;
use crate::model::scoring::CheckerScore;
use crate::model::verdict::{Verdict, Verdicts};

/// A partial score is at least this far below the best.
const PARTIAL_MARGIN: f64 = 1e-6;

/// The folders of the format that people misspell, as in `runtime_error` or `wrong-answer`.
const OFTEN_MISSPELT: [&str; 5] =
    ["accepted", "partially_accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

/// Returns what a folder's submissions should get, unless the format has no such folder.
pub fn expectation(folder: &str, package: &Package, problem: &Problem) -> Option<Expectation> {
    let folder = OFTEN_MISSPELT.into_iter().find(|name| is_misspelling_of(folder, name)).unwrap_or(folder);
    let required = match folder {
        "accepted" => Verdicts::NONE,
        "wrong_answer" | "no_output" => Verdicts::WA,
        "time_limit_exceeded" => Verdicts::TLE,
        "run_time_error" => Verdicts::CRASHED,
        "output_limit" => Verdicts::OLE,
        "rejected" => Verdicts::WA.or(Verdicts::TLE).or(Verdicts::CRASHED),
        "brute_force" => Verdicts::TLE.or(Verdicts::CRASHED),
        "partially_accepted" => return Some(partial_score(problem)),
        "compiler_error" => return Some(Expectation::overall("CE", Verdicts::CE)),
        _ => return None,
    };
    let also_permitted = match folder {
        "time_limit_exceeded" if !package.is_modern => Verdicts::WA,
        "run_time_error" if !package.is_modern => Verdicts::JUDGED,
        _ => Verdicts::NONE,
    };
    let permitted = Verdicts::SCORED.or(required).or(also_permitted);

    let label = if required.is_empty() { Verdicts::AC } else { required };
    let sets_time_limit = if package.is_modern { !permitted.has(Verdict::Tle) } else { folder == "accepted" };
    let rule = Rule { sets_time_limit, ..Rule::new(permitted, required) };
    let mut expectation = Expectation::new(label.to_string(), vec![rule]);
    if !package.is_modern {
        // The legacy tools look only at the overall verdict, and real packages rely on that.
        expectation.overall = required;
    }
    Some(expectation)
}

fn partial_score(problem: &Problem) -> Expectation {
    // Modern scoring fails the root group for any test that fails.
    let is_modern_scoring = problem.scoring.checker_gives() == Some(CheckerScore::Points);
    let overall = if is_modern_scoring { Verdicts::JUDGED } else { Verdicts::SCORED };

    let mut expectation = Expectation::overall("a partial score", overall);
    if let Some(best) = problem.scoring.max() {
        expectation.scores.push(ScoreGoal { group: ROOT, least: f64::MIN, most: best - PARTIAL_MARGIN });
    }
    expectation
}
