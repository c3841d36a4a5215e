//! Executing a solution on one test, with one file for each kind of task.

mod batch;
pub mod by_hand;
mod interactive;
pub mod replay;

use anyhow::Result;

use super::attempt::{Attempt, Execution};
use crate::exec::pool::Worker;
use crate::model::task::Task;

pub(super) fn execute(worker: &mut Worker, attempt: &Attempt) -> Result<Execution> {
    let execution = match &attempt.prepared.problem().task {
        Task::Batch(streams) => {
            batch::execute(&mut worker.solution, attempt, attempt.streams.unwrap_or(streams))
        }
        Task::Interactive(interactor) => interactive::execute(worker, attempt, interactor),
        Task::Replayed => replay::execute(worker, attempt),
    };
    // A later pass must find nothing of this one.
    worker.solution.tidy();
    execution
}

/// Whether programs run beside the solution, for which it may have to wait.
pub(super) fn waits_for_tools(task: &Task) -> bool {
    !matches!(task, Task::Batch(_))
}
