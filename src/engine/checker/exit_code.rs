//! Called as testlib is, but 0 accepts and every other exit code rejects.

use super::protocol::{Convention, Paths, Reply, Response, input_output_answer};
use crate::build::Program;
use crate::model::cause::CheckerFault;

pub const CONVENTION: Convention =
    Convention { arguments: input_output_answer, output_on_stdin: false, read };

pub const WITHOUT_ANSWER: Convention = Convention { arguments: input_output, ..CONVENTION };

fn input_output(_: &Program, paths: &Paths) -> Vec<String> {
    [paths.input, paths.output].map(|path| path.display().to_string()).into()
}

fn read(reply: &Reply) -> Result<Response, CheckerFault> {
    let accepted = reply.exit_code_unless_crashed()? == 0;
    Ok(Response { accepted, message: reply.last_words(), award: None })
}
