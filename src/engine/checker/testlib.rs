//! testlib: `checker INPUT OUTPUT ANSWER`, with the verdict in the exit code and points in the message.

use super::protocol::{Convention, Reply, Response, finite_number, input_output_answer};
use crate::model::cause::CheckerFault;
use crate::model::decision::Award;

pub const CONVENTION: Convention =
    Convention { arguments: input_output_answer, output_on_stdin: false, read };

fn read(reply: &Reply) -> Result<Response, CheckerFault> {
    let code = reply.exit_code_unless_crashed()?;
    let message = reply.last_words();
    // The exit codes of `_pc` collide with all the others, so its message comes first.
    if let Some(percent) = number_after("partially correct (", &message) {
        return Ok(Response { accepted: true, message, award: Some(Award::Share(percent / 100.0)) });
    }

    match code {
        0 => Ok(Response { accepted: true, message, award: None }),
        1 | 2 | 4 | 8 => Ok(Response { accepted: false, message, award: None }),
        7 => {
            let points = number_after("points ", &message).or_else(|| number_after("", &message));
            let points = points.ok_or(CheckerFault::PointsNotPrinted)?;
            Ok(Response { accepted: true, message, award: Some(Award::Number(points)) })
        }
        42 | 43 => Err(CheckerFault::KattisCodeUnderTestlib(code)),
        _ => Err(reply.failure()),
    }
}

/// The number on the first line that starts with `sign` and a number.
fn number_after(sign: &str, message: &str) -> Option<f64> {
    message.lines().find_map(|line| finite_number(line.strip_prefix(sign)?.split([' ', ')']).next()?))
}
