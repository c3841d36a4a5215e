//! Running a program that takes over the terminal, such as a debugger. It has no limits and no sandbox.

use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result};
use wait_timeout::ChildExt;

use crate::cancel::Cancel;

const CANCEL_POLL: Duration = Duration::from_millis(100);

/// Runs the program with a stack of up to `stack` bytes, and waits for it. Until it ends, Ctrl-C is left to it.
pub fn run(mut command: Command, stack: u64, cancel: &Cancel) -> Result<ExitStatus> {
    #[cfg(unix)]
    let _keys = unix::hand_over(&mut command, stack);
    #[cfg(not(unix))]
    let _ = stack;

    let mut child =
        command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    loop {
        if let Some(status) = child.wait_timeout(CANCEL_POLL)? {
            return Ok(status);
        }
        if cancel.is_raised() {
            _ = child.kill();
        }
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    /// The judge ignores Ctrl-C for as long as this lives.
    pub struct IgnoredInterrupts(libc::sigaction);

    pub fn hand_over(command: &mut Command, stack: u64) -> IgnoredInterrupts {
        // SAFETY: the child makes only system calls before its exec, and each struct is initialised
        // before it is read.
        unsafe {
            command.pre_exec(move || {
                libc::signal(libc::SIGINT, libc::SIG_DFL);
                let mut limit: libc::rlimit = std::mem::zeroed();
                libc::getrlimit(libc::RLIMIT_STACK, &mut limit);
                limit.rlim_cur = limit.rlim_max.min(stack);
                libc::setrlimit(libc::RLIMIT_STACK, &limit);
                Ok(())
            });
            let mut before = std::mem::zeroed();
            libc::sigaction(libc::SIGINT, std::ptr::null(), &mut before);
            libc::signal(libc::SIGINT, libc::SIG_IGN);
            IgnoredInterrupts(before)
        }
    }

    impl Drop for IgnoredInterrupts {
        fn drop(&mut self) {
            // SAFETY: this is the action that was in place before.
            unsafe { libc::sigaction(libc::SIGINT, &self.0, std::ptr::null_mut()) };
        }
    }
}
