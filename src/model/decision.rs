//! A test's verdict before scoring, and the one that a run earns by how it ended.

use super::cause::{Cause, CheckerFault, Explanation};
use super::limits::Limits;
use super::outcome::{Exit, RunOutcome, Stop};
use super::task::Role;
use super::verdict::Verdict;

#[derive(Clone, Debug)]
pub struct Decision {
    pub verdict: Verdict,
    pub explanation: Explanation,
    pub award: Option<Award>,
}

/// A number that a checker gave with its verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    /// A share of the test from 0 to 1, whatever the format.
    Share(f64),
    /// A number whose meaning depends on the problem's scoring.
    Number(f64),
}

impl Decision {
    pub fn new(verdict: Verdict, cause: Cause) -> Self {
        Self { verdict, explanation: cause.into(), award: None }
    }

    /// A verdict of which there is nothing more to say.
    pub fn plain(verdict: Verdict) -> Self {
        Self { verdict, explanation: Explanation::default(), award: None }
    }

    pub fn fault(role: Role, fault: CheckerFault) -> Self {
        Self::new(Verdict::Je, Cause::CheckerFault { role, fault })
    }

    /// Whether the output is accepted, and not merely for a score of zero.
    pub fn earns_something(&self) -> bool {
        self.verdict == Verdict::Ac && !matches!(self.award, Some(Award::Share(0.0) | Award::Number(0.0)))
    }

    /// Returns the failure of a run that broke a limit or crashed. A crash is MLE if its report holds one of the
    /// texts in `out_of_memory`.
    pub fn of_run(outcome: &RunOutcome, limits: &Limits, out_of_memory: &[String]) -> Option<Self> {
        use Verdict::{Mle, Ole, Re, Tle};
        let time = outcome.time();
        let memory = outcome.memory.unwrap_or(0);
        let is_cpu_in_limit = outcome.cpu.is_none_or(|cpu| cpu <= limits.time);

        let (verdict, cause) = match outcome.stopped {
            Some(Stop::Cpu) => (Tle, Cause::StoppedAtCpuLimit { used: time, limit: limits.time }),
            // What a program does when it is let run on must not change its verdict.
            Some(_) if outcome.cpu > Some(limits.overrun()) => {
                (Tle, Cause::TooSlow { used: time, limit: limits.time, is_cpu_time: true })
            }
            Some(Stop::Memory) => (Mle, Cause::StoppedAtMemoryLimit { used: memory, limit: limits.memory }),
            Some(Stop::Stack) => (Mle, Cause::StackTooDeep { limit: limits.memory }),
            Some(Stop::Output) => (Ole, Cause::TooMuchOutput { limit: limits.output }),
            Some(Stop::Scratch) => (Ole, Cause::TooManyFiles { limit: limits.scratch() }),
            Some(Stop::Idle) if is_cpu_in_limit => {
                (Tle, Cause::Idle { used: time, wall_limit: limits.wall() })
            }
            Some(Stop::Wall) if is_cpu_in_limit => {
                (Tle, Cause::StoppedAtWallLimit { limit: limits.time, wall_limit: limits.wall() })
            }
            _ if time > limits.time => {
                (Tle, Cause::TooSlow { used: time, limit: limits.time, is_cpu_time: outcome.cpu.is_some() })
            }
            _ if memory > limits.memory => (Mle, Cause::TooMuchMemory { used: memory, limit: limits.memory }),
            Some(Stop::Threads) => (Re, Cause::TooManyThreads),
            Some(Stop::Processes) => (Re, Cause::TooManyProcesses),
            _ if outcome.exit == Exit::Code(0) => return None,
            _ if ran_out_of_memory(outcome, out_of_memory) => {
                (Mle, Cause::AllocationFailed { limit: limits.memory })
            }
            _ => (Re, Cause::Exited(outcome.exit)),
        };
        Some(Self::new(verdict, cause))
    }
}

/// Reads the last crash report, since a runtime with its own bound on memory says only in words that it was
/// reached. What the solution printed before that is ignored.
fn ran_out_of_memory(outcome: &RunOutcome, signs: &[String]) -> bool {
    /// These are SIGFPE and SIGSEGV, which come without a report.
    const FAULTS: [Exit; 2] = [Exit::Signal(8), Exit::Signal(11)];
    const REPORT_HEADINGS: [&str; 7] = [
        "Traceback (most recent call last):",
        "Exception in thread \"",
        "terminate called ",
        " panicked at ",
        ": Assertion ",
        "\npanic: ",
        "\nFATAL ERROR: ",
    ];
    if FAULTS.contains(&outcome.exit) {
        return false;
    }

    let stderr = String::from_utf8_lossy(&outcome.stderr);
    let start = REPORT_HEADINGS.iter().filter_map(|heading| stderr.rfind(heading)).max();
    let last_report = &stderr[start.unwrap_or(0)..];
    // A traceback quotes source lines, indented by four.
    let unquoted: String =
        last_report.split_inclusive('\n').filter(|line| !line.starts_with("    ")).collect();
    signs.iter().any(|sign| unquoted.contains(sign))
}
