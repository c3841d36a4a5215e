//! What a solution may use.

use std::time::Duration;

use serde::Serialize;

use super::outcome::RunLimits;
use crate::units::{GIB, MIB};

/// An accepted run above this share of the time limit is flagged.
pub const NEAR_LIMIT: f64 = 0.8;
/// A run that takes this multiple of its limit is clearly too slow. One that takes less is a near miss.
pub const FAR_OVER: f64 = 1.5;
/// Any program may run on to this multiple of its limit.
const OVERRUN: f64 = 1.2;
/// The stack may outgrow the memory limit by this much, so that endless recursion is always MLE and never RE.
const STACK_HEADROOM: u64 = 64 * MIB;
const MOST_STACK: u64 = 4 * GIB;
const LEAST_SCRATCH: u64 = 64 * MIB;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Limits {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

/// Where a limit was set. The strongest comes first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Origin {
    Flags,
    ProblemFile,
    Tool(&'static str),
    Statement,
    /// Readers of other systems' formats need not say so.
    #[default]
    Package,
    Settings,
    Default,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct LimitsFrom {
    pub time: Origin,
    pub memory: Origin,
}

impl LimitsFrom {
    pub fn is_package(&self) -> bool {
        [self.time, self.memory] == [Origin::Package; 2]
    }
}

impl Origin {
    pub fn name(self) -> &'static str {
        match self {
            Self::Flags => "flags",
            Self::ProblemFile => "problem.toml",
            Self::Tool(name) => name,
            Self::Statement => "statement",
            Self::Package => "package",
            Self::Settings => "judge.toml",
            Self::Default => "default",
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 * MIB, output: 256 * MIB }
    }
}

impl Limits {
    pub fn wall(&self) -> Duration {
        self.time * 2 + Duration::from_secs(1)
    }

    pub fn scratch(&self) -> u64 {
        self.output.max(LEAST_SCRATCH)
    }

    /// Returns the time limit under which a program is stopped at about `cpu`.
    pub fn time_stopped_at(cpu: Duration) -> Duration {
        cpu.div_f64(OVERRUN)
    }

    /// Returns the CPU time that any program may reach before it is stopped.
    pub fn overrun(&self) -> Duration {
        self.time.mul_f64(OVERRUN) + Duration::from_millis(5)
    }

    /// Returns the limits at which the runner stops a program.
    pub fn enforced(&self, patient: bool) -> RunLimits {
        RunLimits {
            cpu: self.overrun(),
            wall: self.wall(),
            patient,
            memory: self.memory,
            stack: self.memory.min(MOST_STACK) + STACK_HEADROOM,
            output: self.output,
            scratch: self.scratch(),
        }
    }
}

/// A time limit that follows from the accepted solutions.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct DerivedLimit {
    pub multiplier: f64,
    pub step: Duration,
}

impl DerivedLimit {
    /// Returns the slowest run's time times the multiplier, rounded up to a whole number of steps.
    pub fn given_slowest(&self, milliseconds: f64) -> Duration {
        let steps = (milliseconds / 1e3 * self.multiplier / self.step.as_secs_f64()).ceil();
        self.step * steps.max(1.0) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_derived_limit_is_a_whole_number_of_steps() {
        let rule = DerivedLimit { multiplier: 5.0, step: Duration::from_millis(500) };
        for (slowest, limit) in [(0.0, 500), (100.0, 500), (101.0, 1000), (950.0, 5000)] {
            assert_eq!(rule.given_slowest(slowest), Duration::from_millis(limit));
        }
    }
}
