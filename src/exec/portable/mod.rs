//! The runner for every platform, on std and wait-timeout. It enforces the wall and output limits,
//! and reports whatever usage the platform gives.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io::Read;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use wait_timeout::ChildExt;

use super::head_and_tail::HeadAndTail;
use super::inherited::naming_limits;
use super::scratch::scratch_size;
use super::{Attachments, Exit, RunOutcome, RunSpec, Spool, Stop, Stopwatch};
use crate::sync::lock;
use crate::text::last_lines;
#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;

const TICK: Duration = Duration::from_millis(10);
const PROBE_DEADLINE: Duration = Duration::from_secs(60);

pub fn run(spec: &RunSpec, attached: &Attachments) -> Result<RunOutcome> {
    let mut command = Command::new(&spec.command[0]);
    command.args(&spec.command[1..]).envs(spec.env.iter().cloned()).current_dir(&spec.folder);
    command.stdin(attached.stdin.file().try_clone()?).stdout(attached.stdout.file().try_clone()?);
    command.stderr(Stdio::piped());
    platform::prepare(&mut command, spec);

    let meter = platform::Meter::start();
    let started = Instant::now();
    let stopwatch = Stopwatch::start();
    let mut child = command.spawn().with_context(|| format!("cannot start {}", spec.command[0]))?;
    // It holds copies of the streams, which would keep a pipe open.
    drop(command);
    if let Some(ids) = attached.pid {
        ids.own.store(child.id(), Ordering::Relaxed);
    }
    let stderr = StderrReader::start(&mut child)?;

    let (status, mut stopped) = wait_within_limits(&mut child, spec, attached, stopwatch)?;
    let wall = started.elapsed();
    platform::end_group(&child);

    let (cpu, memory) = meter.finish(&child);
    if stopped == Some(Stop::Wall) && cpu.is_some_and(|cpu| cpu < wall / 20) {
        stopped = Some(Stop::Idle);
    }
    let exit = exit_of(status);
    let left_files = scratch_used(spec).is_some();
    Ok(RunOutcome {
        exit,
        stopped,
        cpu,
        kernel_cpu: None,
        wall,
        memory,
        stderr: stderr.finish(),
        denied: None,
        left_files,
    })
}

/// Waits until the program exits, or kills it and says why.
fn wait_within_limits(
    child: &mut Child,
    spec: &RunSpec,
    attached: &Attachments,
    mut stopwatch: Stopwatch,
) -> Result<(ExitStatus, Option<Stop>)> {
    loop {
        let status = child.wait_timeout(TICK)?;
        let elapsed = stopwatch.elapsed();
        if let Some(status) = status {
            return Ok((status, exceeded_size_limit(spec, attached)));
        }

        let stop = if attached.cancel.is_raised() {
            Some(Stop::Cancelled)
        } else if elapsed > spec.limits.wall {
            Some(Stop::Wall)
        } else {
            exceeded_size_limit(spec, attached)
        };
        if stop.is_some() {
            _ = child.kill();
            return Ok((child.wait()?, stop));
        }
    }
}

fn exceeded_size_limit(spec: &RunSpec, attached: &Attachments) -> Option<Stop> {
    if attached.stdout.size() > spec.limits.output {
        Some(Stop::Output)
    } else if scratch_used(spec).is_some_and(|bytes| bytes > spec.limits.scratch) {
        Some(Stop::Scratch)
    } else {
        None
    }
}

/// None if the folder is empty, or is not the run's own.
fn scratch_used(spec: &RunSpec) -> Option<u64> {
    if spec.folder_is_scratch { scratch_size(&spec.folder) } else { None }
}

fn exit_of(status: ExitStatus) -> Exit {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Exit::Signal(signal);
    }
    Exit::Code(status.code().unwrap_or(-1))
}

/// Runs a trusted probe, such as `rustc --print sysroot`, and returns its stdout, or else its stderr.
pub fn capture(command: &mut Command) -> Result<String> {
    run_probe(command).map_err(naming_limits)
}

fn run_probe(command: &mut Command) -> Result<String> {
    let output = Spool::empty()?;
    let name = command.get_program().to_string_lossy().into_owned();
    command.stdin(Stdio::null()).stdout(output.file().try_clone()?).stderr(Stdio::piped());

    // Tells the meters of other runs that this child's usage is mixed into theirs.
    let _meter = platform::Meter::start();
    let mut child = command.spawn().with_context(|| format!("cannot start {name}"))?;
    let stderr = StderrReader::start(&mut child)?;
    let Some(status) = wait_for_probe(&mut child)? else {
        if child.kill().is_ok() {
            _ = child.wait();
        }
        bail!("{name} did not answer within {} s", PROBE_DEADLINE.as_secs());
    };

    let stdout = output.head(1 << 20)?;
    let stderr = stderr.finish();
    if !status.success() {
        bail!("{name} failed: {}", last_lines(&stderr, 5));
    }
    let answer = if stdout.is_empty() { stderr } else { stdout };
    Ok(String::from_utf8_lossy(&answer).trim().to_owned())
}

fn wait_for_probe(child: &mut Child) -> Result<Option<ExitStatus>> {
    let mut stopwatch = Stopwatch::start();
    while stopwatch.elapsed() < PROBE_DEADLINE {
        if let Some(status) = child.wait_timeout(TICK)? {
            return Ok(Some(status));
        }
    }
    Ok(None)
}

/// Reads a child's stderr in the background.
struct StderrReader {
    kept: Arc<Mutex<HeadAndTail>>,
    ended: mpsc::Receiver<()>,
}

impl StderrReader {
    /// Ends the child if it cannot be read.
    fn start(child: &mut Child) -> Result<Self> {
        let kept = Arc::<Mutex<HeadAndTail>>::default();
        let (alive, ended) = mpsc::channel();
        if let Some(mut pipe) = child.stderr.take() {
            let kept = kept.clone();
            let started = std::thread::Builder::new().spawn(move || {
                let mut buffer = [0; 16 * 1024];
                while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                    lock(&kept).push(&buffer[..count]);
                }
                drop(alive);
            });
            if started.is_err() && child.kill().is_ok() {
                _ = child.wait();
            }
            started.context("cannot start a thread")?;
        }
        Ok(Self { kept, ended })
    }

    fn finish(self) -> Vec<u8> {
        // A process that escaped may hold the pipe open for ever.
        _ = self.ended.recv_timeout(Duration::from_millis(500));
        std::mem::take(&mut *lock(&self.kept)).finish()
    }
}
