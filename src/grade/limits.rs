//! The verdict of a run that broke a limit or crashed: a pure function of its outcome.

use super::{Contestant, Ruling, crash};
use crate::exec::{Exit, PROCESS_LIMIT, RunOutcome, Stop, THREAD_LIMIT};
use crate::model::verdict::Verdict;
use crate::report::words::signal::describe_signal;
use crate::units::{show_duration, show_size};

pub fn how_it_ended(exit: Exit) -> String {
    match exit {
        Exit::Code(code) => format!("exit code {code}"),
        Exit::Signal(signal) => describe_signal(signal),
    }
}

pub fn failure(outcome: &RunOutcome, contestant: &Contestant, explain: bool) -> Option<Ruling> {
    use Verdict::{Mle, Ole, Re, Tle};
    let limits = &contestant.limits;
    let (time, memory) = (outcome.time(), outcome.memory.unwrap_or(0));
    let time_limit = || show_duration(limits.time);
    let wall_limit = || show_duration(limits.wall());
    let memory_limit = || show_size(limits.memory);
    let clock = if outcome.cpu.is_some() { "CPU time" } else { "wall time" };
    let (verdict, message) = match outcome.stopped {
        Some(Stop::Cpu) => {
            (Tle, format!("stopped after {} of CPU time; the limit is {}", show_duration(time), time_limit()))
        }
        Some(Stop::Memory) => {
            (Mle, format!("stopped at {} of memory; the limit is {}", show_size(memory), memory_limit()))
        }
        Some(Stop::Stack) => (
            Mle,
            format!(
                "its stack outgrew the memory limit of {}: recursion too deep, or endless",
                memory_limit()
            ),
        ),
        Some(Stop::Output) => (Ole, format!("its output is over the limit of {}", show_size(limits.output))),
        Some(Stop::Scratch) => {
            let limit = show_size(limits.scratch());
            (
                Ole,
                format!(
                    "its files are over the scratch folder's limit of {limit} and 10,000 files, or cannot be listed"
                ),
            )
        }
        Some(Stop::Idle) if outcome.cpu.is_none_or(|cpu| cpu <= limits.time) => (
            Tle,
            format!(
                "idle until the wall limit of {}: it slept or waited, and used {} of CPU time",
                wall_limit(),
                show_duration(time)
            ),
        ),
        Some(Stop::Wall) if outcome.cpu.is_none_or(|cpu| cpu <= limits.time) => (
            Tle,
            format!(
                "still running at the wall limit of {}; the time limit is {}",
                wall_limit(),
                time_limit()
            ),
        ),
        _ if time > limits.time => {
            (Tle, format!("{clock} {} is over the limit of {}", show_duration(time), time_limit()))
        }
        _ if memory > limits.memory => {
            (Mle, format!("peak memory {} is over the limit of {}", show_size(memory), memory_limit()))
        }
        Some(Stop::Threads) => (Re, format!("it started more than {THREAD_LIMIT} threads")),
        Some(Stop::Processes) => (Re, format!("it started more than {PROCESS_LIMIT} processes")),
        _ if outcome.exit == Exit::Code(0) => return None,
        _ => {
            let (program, stderr) = (&contestant.program, String::from_utf8_lossy(&outcome.stderr));
            let cause = explain
                .then(|| crash::finding(program, &stderr))
                .flatten()
                .map(|cause| format!("\n{cause}"))
                .unwrap_or_default();
            match program.language.out_of_memory.iter().any(|sign| stderr.contains(sign)) {
                true => (
                    Mle,
                    format!(
                        "it asked for more memory than it could get; the limit is {}{cause}",
                        memory_limit()
                    ),
                ),
                false => (Re, how_it_ended(outcome.exit) + &cause),
            }
        }
    };
    Some(Ruling::plain(verdict, message))
}
