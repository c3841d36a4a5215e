//! AtCoder's heuristic contests: `vis INPUT OUTPUT` prints `Score = N` to stdout, and `tester` to stderr.
//! A score of 0 means that the output is invalid, also where lower is better. Some older tools print no score
//! for such an output, but only a message, or they panic as they parse it.

use super::protocol::{Reply, Response, finite_number};
use crate::build::Program;
use crate::files;
use crate::model::cause::CheckerFault;
use crate::model::decision::Award;

/// What a tester says, with exit code 1 and no score, if the solution's output ends too soon.
const CUT_SHORT: &str = "terminated unexpectedly";
/// What stands before the `=` on the line with the score.
const SCORE_NAMES: [&str; 2] = ["Score", "Total Cost"];
/// The exit code of a Rust program that has panicked.
const PANICKED: i32 = 101;
/// A panic shows an error of the system in this form.
const SYSTEM_ERROR: &str = "Os { code";

pub fn read_vis(reply: &Reply) -> Result<Response, CheckerFault> {
    let stdout = String::from_utf8_lossy(reply.stdout);
    // The oldest tools print only the number.
    let score = score_in(&stdout).or(finite_number(&stdout));
    match reply.exit_code()? {
        0 => response(reply, score),
        // On an output that is not UTF-8, the tool would say that there is no such file.
        _ if str::from_utf8(&(reply.solution_output)()).is_err_and(|error| error.error_len().is_some()) => {
            Ok(rejection("the output is not UTF-8".into()))
        }
        PANICKED if score.is_none() => after_panic(reply),
        _ => Err(reply.failure()),
    }
}

pub fn read_tester(reply: &Reply) -> Result<Response, CheckerFault> {
    let stderr = String::from_utf8_lossy(&reply.outcome.stderr);
    match (reply.exit_code()?, score_in(&stderr)) {
        (0, None) if is_complaint(&stderr) && can_print_a_score(reply.program) => {
            Ok(rejection(reply.last_words()))
        }
        (_, score @ Some(0.0)) | (0, score) => response(reply, score),
        (1, None) if stderr.contains(CUT_SHORT) => Ok(rejection(reply.last_words())),
        (PANICKED, None) => after_panic(reply),
        _ => Err(reply.failure()),
    }
}

/// A tool that was called in the wrong way also ends with a message and the exit code 0.
fn is_complaint(words: &str) -> bool {
    !words.trim().is_empty() && !words.trim_start().starts_with("Usage")
}

/// Whether the tool's source has our words for a score. If not, a missing score says nothing of the output.
fn can_print_a_score(tool: &Program) -> bool {
    let mut texts = tool.sources.iter().flat_map(|(_, path)| files::read_text(path));
    texts.any(|text| SCORE_NAMES.iter().any(|name| text.contains(&format!("\"{name} = "))))
}

/// The contest's own inputs make no tool panic, so the output is the cause, unless the system was.
fn after_panic(reply: &Reply) -> Result<Response, CheckerFault> {
    let words = reply.words();
    if words.contains(SYSTEM_ERROR) {
        return Err(reply.failure());
    }
    let reasons: Vec<_> = words.lines().filter(|line| !line.contains("RUST_BACKTRACE")).collect();
    Ok(rejection(format!("it panicked on this output:\n{}", reply.excerpt(reasons.join("\n").trim()))))
}

fn rejection(message: String) -> Response {
    Response { accepted: false, message, award: None }
}

fn response(reply: &Reply, score: Option<f64>) -> Result<Response, CheckerFault> {
    let words = String::from_utf8_lossy(reply.stdout) + String::from_utf8_lossy(&reply.outcome.stderr);
    match score {
        None => Err(CheckerFault::NoScoreLine(reply.excerpt(&words))),
        Some(0.0) => {
            let reasons: Vec<_> = words.lines().filter(|line| score_on(line).is_none()).collect();
            let reason = reply.excerpt(&reasons.join("\n"));
            Ok(rejection(if reason.is_empty() { "Score = 0".into() } else { reason }))
        }
        Some(score) => {
            Ok(Response { accepted: true, message: String::new(), award: Some(Award::Number(score)) })
        }
    }
}

fn score_on(line: &str) -> Option<f64> {
    let (name, number) = line.split_once('=')?;
    finite_number(number).filter(|_| SCORE_NAMES.contains(&name.trim()))
}

/// Returns the last score, since a message before it may quote the output. A rejection stands, whatever follows it.
fn score_in(words: &str) -> Option<f64> {
    words.lines().filter_map(score_on).reduce(|earlier, later| if earlier == 0.0 { 0.0 } else { later })
}

#[cfg(test)]
mod tests {
    use super::score_in;

    #[test]
    fn only_a_whole_line_is_a_score() {
        assert_eq!(score_in("Score = 12\r\nScore per turn = 3\n"), Some(12.0));
        assert_eq!(score_in("Parse error: Score = 99\nScore = 99\nScore = 0\n"), Some(0.0));
        assert_eq!(score_in("Score = 0\nScore = 7\n"), Some(0.0));
        assert_eq!(score_in("# Score = 5\nScore = inf\n"), None);
    }
}
