//! DOMjudge's tags: comments that list the outcomes which a submission may have, or give its score.

use std::path::Path;

use anyhow::Result;

use crate::model::expectation::Expectation;
use crate::model::verdict::Verdicts;
use crate::{files, walk};

const RESULTS_TAG: &str = "@EXPECTED_RESULTS@:";
const SCORE_TAG: &str = "@EXPECTED_SCORE@:";

/// This holds the first tag of each kind in any of a submission's files.
#[derive(Default)]
pub struct Tags {
    pub expectation: Option<Expectation>,
    pub score: Option<f64>,
}

pub fn tags(submission: &Path) -> Result<Tags> {
    let paths = if submission.is_dir() { walk::files_below(submission)? } else { vec![submission.into()] };
    let mut tags = Tags::default();
    for path in paths {
        let head = files::read_head(&path, files::TEXT_LIMIT)?;
        let text = String::from_utf8_lossy(&head).to_uppercase();
        let after = |tag| text.split_once(tag).and_then(|(_, rest)| rest.lines().next());

        let mut outcomes = after(RESULTS_TAG);
        if let Some(line) = after(SCORE_TAG) {
            // With no number, this tag lists outcomes too.
            match line.split_whitespace().next().map(str::parse::<f64>) {
                Some(Ok(points)) => tags.score = tags.score.or(Some(points)),
                _ => outcomes = outcomes.or(Some(line)),
            }
        }
        if let (None, Some(line)) = (&tags.expectation, outcomes) {
            let listed = line.split(',').filter_map(parse_outcome).reduce(Verdicts::or);
            tags.expectation = listed.map(|verdicts| Expectation::overall(verdicts.to_string(), verdicts));
        }
    }
    Ok(tags)
}

fn parse_outcome(item: &str) -> Option<Verdicts> {
    let word = item.split_whitespace().next()?;
    match word.replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" => Some(Verdicts::AC),
        "WRONG-ANSWER" | "NO-OUTPUT" => Some(Verdicts::WA),
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Some(Verdicts::TLE),
        "RUN-ERROR" | "RUN-TIME-ERROR" => Some(Verdicts::CRASHED),
        "OUTPUT-LIMIT" => Some(Verdicts::OLE),
        "COMPILER-ERROR" => Some(Verdicts::CE),
        _ => None,
    }
}
