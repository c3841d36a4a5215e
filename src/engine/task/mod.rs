//! Executing a solution on one test, with one file for each kind of task.

mod batch;
pub mod by_hand;
#[cfg(unix)]
mod communication;
mod interactive;
mod outputs;
mod processes;
pub mod replay;
pub mod tester;
mod two_steps;

use anyhow::Result;

use super::attempt::{Attempt, Execution};
use crate::exec::pool::Worker;
use crate::model::task::{Streams, Task};

pub(super) fn execute(worker: &mut Worker, attempt: &Attempt) -> Result<Execution> {
    let execution = match &attempt.prepared.problem().task {
        Task::Batch(streams) => {
            batch::execute(&mut worker.solution, attempt, attempt.streams.unwrap_or(streams))
        }
        Task::Interactive(interactor) => interactive::execute(worker, attempt, interactor),
        Task::Replayed => replay::execute(worker, attempt),
        #[cfg(unix)]
        Task::Communication(task) => communication::execute(worker, attempt, task),
        #[cfg(not(unix))]
        Task::Communication(_) => {
            anyhow::bail!("a manager needs named pipes, which this system lacks; use WSL")
        }
        Task::TwoSteps => two_steps::execute(&mut worker.solution, attempt),
        Task::OutputOnly => match &attempt.runnable.outputs {
            Some(assignment) => outputs::execute(&mut worker.solution, attempt, assignment),
            None => batch::execute(&mut worker.solution, attempt, &Streams::default()),
        },
    };
    // A later pass must find nothing of this one.
    worker.solution.tidy();
    execution
}
