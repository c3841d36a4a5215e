//! How long the machine's processors have been busy, with anybody's programs. Only Linux tells.

use std::time::{Duration, Instant};

/// `/proc/stat` counts in hundredths of a second, whatever the kernel's own tick is.
const TICK: Duration = Duration::from_millis(10);
/// A desktop is never quite idle, so the others may keep one part in this many of a processor busy.
const BACKGROUND_PART: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct BusyTime {
    read_at: Instant,
    total: Duration,
}

impl BusyTime {
    pub fn now() -> Option<Self> {
        let stat = std::fs::read_to_string("/proc/stat").ok().filter(|_| cfg!(target_os = "linux"))?;
        Some(Self { read_at: Instant::now(), total: total_in(&stat)? })
    }

    pub fn age(self) -> Duration {
        self.read_at.elapsed()
    }

    /// Returns the busy time since this reading that is not due to one run. A run may keep one processor busy all the
    /// time, with its tools and the judge's own work, or more if `own_cpu` says so.
    pub fn of_others_since(self, own_cpu: Duration) -> Option<Duration> {
        let now = Self::now()?;
        let passed = now.read_at - self.read_at;
        let explained = passed.max(own_cpu) + passed / BACKGROUND_PART + TICK * 2;
        Some(now.total.saturating_sub(self.total + explained))
    }
}

/// Adds up the first line, but for the idle times. What a virtual machine's host has taken away counts as busy.
fn total_in(stat: &str) -> Option<Duration> {
    let fields = stat.strip_prefix("cpu ")?.split_whitespace().map_while(|field| field.parse::<u64>().ok());
    let [user, nice, system, _idle, _waiting, interrupts, soft_interrupts, stolen, ..] =
        fields.collect::<Vec<_>>()[..]
    else {
        return None;
    };
    Some(TICK.mul_f64((user + nice + system + interrupts + soft_interrupts + stolen) as f64))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_but_idle_time_is_busy() {
        let stat = "cpu  100 20 30 9000 500 4 6 40 77 0\ncpu0 1 2 3 4 5 6 7 8 9 0\n";
        assert_eq!(total_in(stat), Some(Duration::from_secs(2)));
        assert_eq!(total_in("cpu  1 2 3\ncpu0 1 2 3 4 5 6 7 8\n"), None);
    }
}
