//! CMS: `checker INPUT ANSWER OUTPUT`. The first line that it prints is a score from 0 to 1, and its message
//! goes to stderr.

use super::protocol::{MESSAGE_LINES, Reply, Response, finite_number};
use crate::model::cause::CheckerFault;
use crate::model::decision::Award;
use crate::text::first_lines;

const STOCK_MESSAGES: [(&str, &str); 3] = [
    ("translate:success", "the output is correct"),
    ("translate:wrong", "the output is not correct"),
    ("translate:partial", "the output is partly correct"),
];
/// The protocol has no word for a checker's own failure, so testlib's port prints this, with a score of 0.
const TESTLIB_FAILURE: &str = "Judge Failure";

pub fn read(reply: &Reply) -> Result<Response, CheckerFault> {
    if reply.exit_code()? != 0 {
        return Err(reply.failure());
    }
    let stderr = String::from_utf8_lossy(&reply.outcome.stderr);
    // The first line is the message proper.
    let mut message = first_lines(&reply.outcome.stderr, MESSAGE_LINES);
    if stderr.starts_with(TESTLIB_FAILURE) && reply.program.is_built_on_testlib() {
        return Err(CheckerFault::GaveUp(message));
    }
    for (code, text) in STOCK_MESSAGES {
        message = message.replace(code, text);
    }

    let first_line = reply.stdout.split(|&byte| byte == b'\n').next().unwrap_or_default();
    match finite_number(&String::from_utf8_lossy(first_line)) {
        Some(0.0) => Ok(Response { accepted: false, message, award: None }),
        Some(score) => Ok(Response { accepted: true, message, award: Some(Award::Number(score)) }),
        None if reply.stdout.trim_ascii().is_empty() => Err(CheckerFault::NoScoreOnStdout),
        None => Err(CheckerFault::ScoreIsNoNumber(first_lines(first_line, 1))),
    }
}
