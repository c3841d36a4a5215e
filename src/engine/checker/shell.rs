//! A shell's line as a checker: 0 accepts, and any other exit code rejects unless the line could not run.

use super::protocol::{Convention, Reply, Response, input_output_answer};
use crate::model::cause::CheckerFault;

pub const CONVENTION: Convention =
    Convention { arguments: input_output_answer, output_on_stdin: false, read };

/// From this code on, a shell says that a program is missing, is not executable, or was killed.
const FIRST_OWN_CODE: i32 = 126;
/// What shells and interpreters say when they end with an ordinary code, and have checked nothing.
const SIGNS_OF_FAILURE: [&str; 4] =
    ["Permission denied", "No such file or directory", "Traceback (most recent call last):", "syntax error"];

fn read(reply: &Reply) -> Result<Response, CheckerFault> {
    let code = reply.exit_code()?;
    let stderr = String::from_utf8_lossy(&reply.outcome.stderr);
    let is_own = |sign: &&str| stderr.contains(sign) && !reply.solution_printed(sign);
    if code >= FIRST_OWN_CODE || (code != 0 && SIGNS_OF_FAILURE.iter().any(is_own)) {
        return Err(reply.failure());
    }
    Ok(Response { accepted: code == 0, message: reply.last_words(), award: None })
}
