//! DOMjudge's tag, a comment that lists the outcomes which a submission may have.

use std::path::Path;

use anyhow::Result;

use crate::model::expectation::Expectation;
use crate::model::verdict::Verdicts;
use crate::{files, walk};

const TAG: &str = "@EXPECTED_RESULTS@:";

/// What the first tag in any of the submission's files says.
pub fn expectation(submission: &Path) -> Result<Option<Expectation>> {
    let paths = if submission.is_dir() { walk::files_below(submission)? } else { vec![submission.into()] };
    for path in paths {
        let head = files::read_head(&path, files::TEXT_LIMIT)?;
        let text = String::from_utf8_lossy(&head).to_uppercase();
        if let Some((_, after_tag)) = text.split_once(TAG)
            && let Some(line) = after_tag.lines().next()
        {
            let listed = line.split(',').filter_map(parse_outcome).reduce(Verdicts::or);
            return Ok(listed.map(|verdicts| Expectation::overall(verdicts.to_string(), verdicts)));
        }
    }
    Ok(None)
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
