//! A checker that is called as in testlib, but accepts with the exit code 0 and rejects with every other.

use super::protocol::{Convention, Reply, Response, input_output, input_output_answer};
use crate::model::cause::CheckerFault;

pub const CONVENTION: Convention =
    Convention { arguments: input_output_answer, output_on_stdin: false, read };

pub const WITHOUT_ANSWER: Convention = Convention { arguments: input_output, ..CONVENTION };

fn read(reply: &Reply) -> Result<Response, CheckerFault> {
    let accepted = reply.exit_code_unless_crashed()? == 0;
    Ok(Response { accepted, message: reply.last_words(), award: None })
}
