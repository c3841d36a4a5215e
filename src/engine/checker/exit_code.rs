//! A checker or a shell's line that accepts with the exit code 0, and rejects with every other unless it has failed.

use super::protocol::{Reply, Response};
use crate::model::cause::CheckerFault;

/// From this code on, a shell says that a program is missing, is not executable, or was killed.
const FIRST_CODE_OF_SHELL: i32 = 126;

/// What shells and interpreters say when they end with an ordinary code, and have checked nothing.
const SIGNS_OF_FAILURE: [&str; 4] =
    ["Permission denied", "No such file or directory", "Traceback (most recent call last):", "syntax error"];

pub fn read(reply: &Reply) -> Result<Response, CheckerFault> {
    let accepted = reply.exit_code_unless_crashed()? == 0;
    Ok(Response { accepted, message: reply.last_words(), award: None })
}

pub fn read_shell(reply: &Reply) -> Result<Response, CheckerFault> {
    match reply.exit_code_unless(&SIGNS_OF_FAILURE)? {
        FIRST_CODE_OF_SHELL.. => Err(reply.failure()),
        code => Ok(Response { accepted: code == 0, message: reply.last_words(), award: None }),
    }
}
