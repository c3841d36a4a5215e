//! The runner for every platform, on std and wait-timeout. It enforces the wall and output limits,
//! and reports whatever usage the platform gives.

use std::io::Read;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use wait_timeout::ChildExt;

use super::{Attachments, Exit, HeadAndTail, RunOutcome, RunSpec, Spool, Stop, scratch_size};
use crate::sync::lock;
use crate::text::last_lines;

const TICK: Duration = Duration::from_millis(10);
const PROBE_DEADLINE: Duration = Duration::from_secs(60);

pub fn run(spec: &RunSpec, attached: &Attachments) -> Result<RunOutcome> {
    let mut command = Command::new(&spec.command[0]);
    command.args(&spec.command[1..]).envs(spec.env.iter().cloned()).current_dir(&spec.folder);
    command.stdin(attached.stdin.file().try_clone()?).stdout(attached.stdout.file().try_clone()?);
    platform::prepare(command.stderr(Stdio::piped()), spec);
    let meter = platform::Meter::start();
    let started = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {}", spec.command[0]))?;
    drop(command);
    attached.pid.inspect(|pid| pid.store(child.id(), Ordering::Relaxed));
    let stderr = Drain::start(&mut child);

    let scratch = || scratch_size(&spec.folder).filter(|_| spec.folder_is_scratch);
    let overflow = || {
        let output = (attached.stdout.size() > spec.limits.output).then_some(Stop::Output);
        output.or_else(|| (scratch()? > spec.limits.scratch).then_some(Stop::Scratch))
    };
    let (status, stopped) = loop {
        if let Some(status) = child.wait_timeout(TICK)? {
            break (status, overflow());
        }
        let cancelled = attached.cancel.is_raised().then_some(Stop::Cancelled);
        let late = (started.elapsed() > spec.limits.wall).then_some(Stop::Wall);
        if let Some(stop) = cancelled.or(late).or_else(overflow) {
            _ = child.kill();
            break (child.wait()?, Some(stop));
        }
    };
    let wall = started.elapsed();
    platform::end_group(&child);
    let (cpu, memory) = meter.finish(&child);
    let stopped = match stopped {
        Some(Stop::Wall) if cpu.is_some_and(|cpu| cpu < wall / 20) => Some(Stop::Idle),
        other => other,
    };
    let (exit, left_files) = (exit_of(status), scratch().is_some());
    Ok(RunOutcome { exit, stopped, cpu, wall, memory, stderr: stderr.finish(), denied: None, left_files })
}

fn exit_of(status: ExitStatus) -> Exit {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Exit::Signal(signal);
    }
    Exit::Code(status.code().unwrap_or(-1))
}

/// Runs a trusted probe, such as `rustc --print sysroot`, and returns its stdout and stderr.
pub fn capture(command: &mut Command) -> Result<String> {
    let output = Spool::empty()?;
    let name = command.get_program().to_string_lossy().into_owned();
    command.stdin(Stdio::null()).stdout(output.file().try_clone()?).stderr(Stdio::piped());
    let _meter = platform::Meter::start();
    let mut child = command.spawn().with_context(|| format!("cannot start {name}"))?;
    let stderr = Drain::start(&mut child);
    let Some(status) = child.wait_timeout(PROBE_DEADLINE)? else {
        _ = child.kill().and_then(|()| child.wait());
        bail!("{name} did not answer within {} s", PROBE_DEADLINE.as_secs());
    };
    let (stdout, stderr) = (output.head(1 << 20)?, stderr.finish());
    if !status.success() {
        bail!("{name} failed: {}", last_lines(&stderr, 5));
    }
    Ok(String::from_utf8_lossy(if stdout.is_empty() { &stderr } else { &stdout }).trim().to_owned())
}

/// Reads a child's stderr in the background.
struct Drain {
    kept: Arc<Mutex<HeadAndTail>>,
    ended: mpsc::Receiver<()>,
}

impl Drain {
    fn start(child: &mut Child) -> Self {
        let kept = Arc::<Mutex<HeadAndTail>>::default();
        let (alive, ended) = mpsc::channel();
        if let Some(mut pipe) = child.stderr.take() {
            let kept = kept.clone();
            std::thread::spawn(move || {
                let mut buffer = [0; 16 * 1024];
                while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                    lock(&kept).push(&buffer[..count]);
                }
                drop(alive);
            });
        }
        Self { kept, ended }
    }

    fn finish(self) -> Vec<u8> {
        // A process that escaped may hold the pipe open for ever.
        _ = self.ended.recv_timeout(Duration::from_millis(500));
        std::mem::take(&mut *lock(&self.kept)).finish()
    }
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
    use std::time::Duration;

    use crate::exec::{RunSpec, stack_ceiling};

    static STARTED: AtomicUsize = AtomicUsize::new(0);
    static FINISHED: AtomicUsize = AtomicUsize::new(0);

    pub fn prepare(command: &mut Command, spec: &RunSpec) {
        let ceiling = stack_ceiling().unwrap_or(libc::RLIM_INFINITY);
        let stack = libc::rlimit { rlim_cur: spec.limits.stack.min(ceiling), rlim_max: ceiling };
        let bytes = spec.limits.output.max(spec.limits.scratch) + 1;
        let file_size = libc::rlimit { rlim_cur: bytes, rlim_max: bytes };
        // Past the limit and rounded up: the kernel counts whole seconds, and sends SIGXCPU then.
        let seconds = spec.limits.cpu.as_secs() + 1;
        let cpu = libc::rlimit { rlim_cur: seconds, rlim_max: seconds + 1 };
        // SAFETY: setrlimit is safe between fork and exec, and reads only these copied values.
        unsafe {
            command.process_group(0).pre_exec(move || {
                libc::setrlimit(libc::RLIMIT_STACK, &stack);
                libc::setrlimit(libc::RLIMIT_FSIZE, &file_size);
                libc::setrlimit(libc::RLIMIT_CPU, &cpu);
                Ok(())
            });
        }
    }

    pub fn end_group(child: &Child) {
        // SAFETY: no memory is involved. The id is not reused while the group has a member.
        unsafe { libc::killpg(child.id() as i32, libc::SIGKILL) };
    }

    /// CPU time and peak bytes.
    fn usage(of: libc::c_int) -> (Duration, u64) {
        // SAFETY: all zeros is a valid rusage, and getrusage only fills it in.
        let usage = unsafe {
            let mut usage = std::mem::zeroed::<libc::rusage>();
            libc::getrusage(of, &mut usage);
            usage
        };
        let unit = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
        (crate::exec::cpu_time(&usage), usage.ru_maxrss as u64 * unit)
    }

    /// wait-timeout drops a child's own usage, so this reads the total of all children. That tells
    /// about one child only if no other ended meanwhile.
    pub struct Meter {
        before: (Duration, u64),
        alone_as: Option<usize>,
    }

    impl Meter {
        pub fn start() -> Self {
            let earlier = STARTED.fetch_add(1, SeqCst);
            let alone_as = (FINISHED.load(SeqCst) == earlier).then_some(earlier + 1);
            Self { before: usage(libc::RUSAGE_CHILDREN), alone_as }
        }

        pub fn finish(self, _child: &Child) -> (Option<Duration>, Option<u64>) {
            let (cpu, peak) = usage(libc::RUSAGE_CHILDREN);
            if self.alone_as != Some(STARTED.load(SeqCst)) {
                return (None, None);
            }
            // The peak is a maximum over all children, and starts from this process's own.
            let is_its_own = peak > self.before.1.max(usage(libc::RUSAGE_SELF).1);
            (Some(cpu.saturating_sub(self.before.0)), is_its_own.then_some(peak))
        }
    }

    impl Drop for Meter {
        fn drop(&mut self) {
            FINISHED.fetch_add(1, SeqCst);
        }
    }
}

#[cfg(windows)]
mod platform {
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
            let (handle, size) = (child.as_raw_handle(), size_of_val(&memory) as u32);
            // SAFETY: `child` keeps the handle open, and each pointer is to a local of the right type.
            let (timed, measured) = unsafe {
                let timed = GetProcessTimes(handle, &mut created, &mut exited, &mut kernel, &mut user);
                (timed != 0, K32GetProcessMemoryInfo(handle, &mut memory, size) != 0)
            };
            let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
            let cpu = Duration::from_nanos(100 * (ticks(kernel) + ticks(user)));
            (timed.then_some(cpu), measured.then_some(memory.PeakWorkingSetSize as u64))
        }
    }
}
