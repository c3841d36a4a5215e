//! What a task's own copy of TPS's scripts says. They have changed over the years, and contests change them too.

use std::path::Path;

use crate::files;
use crate::model::task::Pipes;

/// How the script starts a process that talks to the manager.
pub struct Start {
    pub pipes: Pipes,
    pub with_index: bool,
}

/// The text of the first of these scripts that the task has. Today's name comes first.
fn script(task: &Path, names: [&str; 2]) -> Option<String> {
    names.iter().find_map(|name| files::read_text(&task.join("scripts").join(name)).ok())
}

/// Returns the standard of C++ that the task's script asks for, as a flag.
pub fn cpp_standard(task: &Path) -> Option<String> {
    let script = script(task, ["internal/compile_solution.sh", "compile.sh"])?;
    let (_, rest) = script.split_once("-std=")?;
    Some(format!("-std={}", rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '+').next()?))
}

pub fn start_of_process(task: &Path) -> Option<Start> {
    let script = script(task, ["templates/run.judge.communication.sh", "templates/run.judge.sh"])?;
    let (_, rest) = script.split_once("/exec.sh\"")?;
    let arguments = rest.split(['<', '>', '&', '\n']).next()?.split_whitespace().count();
    // The arguments are the two pipes, the index, or both.
    Some(Start {
        pipes: if arguments >= 2 { Pipes::Named } else { Pipes::Stdio },
        with_index: arguments % 2 == 1,
    })
}
