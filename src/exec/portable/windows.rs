//! Usage figures on Windows.

use std::os::windows::io::AsRawHandle;
use std::process::{Child, Command};
use std::time::Duration;

use windows_sys::Win32::Foundation::FILETIME;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::GetProcessTimes;

use crate::exec::RunSpec;

/// Windows has no resource limits to inherit.
pub fn prepare(_command: &mut Command, _spec: &RunSpec) {}

/// Windows has no process groups to signal; a program's children are not ended.
pub fn end_group(_child: &Child) {}

pub struct Meter;

impl Meter {
    pub fn start() -> Self {
        Self
    }

    pub fn finish(self, child: &Child) -> (Option<Duration>, Option<u64>) {
        let [mut created, mut exited, mut kernel, mut user] = [FILETIME::default(); 4];
        let mut memory = PROCESS_MEMORY_COUNTERS::default();
        let handle = child.as_raw_handle();
        let size = size_of_val(&memory) as u32;

        // SAFETY: `child` keeps the handle open, and each pointer is to a local of the right type.
        let timed =
            unsafe { GetProcessTimes(handle, &mut created, &mut exited, &mut kernel, &mut user) } != 0;
        // SAFETY: as above, and `size` is that of `memory`.
        let measured = unsafe { K32GetProcessMemoryInfo(handle, &mut memory, size) } != 0;

        let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        let cpu = Duration::from_nanos(100 * (ticks(kernel) + ticks(user)));
        (timed.then_some(cpu), measured.then_some(memory.PeakWorkingSetSize as u64))
    }
}
