//! The runner for macOS, other Unix and Windows, with a file for each's own calls. It watches a program
//! from the judge itself, and has no sandbox.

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
use unix::Running;
#[cfg(windows)]
use windows::Running;

const TICK: Duration = Duration::from_millis(10);
const PROBE_DEADLINE: Duration = Duration::from_secs(60);
/// Windows's STATUS_STACK_OVERFLOW.
const STACK_OVERFLOW: Exit = Exit::Code(0xC000_00FD_u32 as i32);

/// A figure is none where the system does not tell it.
#[derive(Clone, Copy, Default)]
struct Usage {
    cpu: Option<Duration>,
    memory: Option<u64>,
}

impl Usage {
    fn max(self, other: Self) -> Self {
        Self { cpu: self.cpu.max(other.cpu), memory: self.memory.max(other.memory) }
    }
}

pub fn run(spec: &RunSpec, attached: &Attachments) -> Result<RunOutcome> {
    let mut command = Command::new(&spec.command[0]);
    command.args(&spec.command[1..]).envs(spec.env.iter().cloned()).current_dir(spec.working_folder());
    command.stdin(attached.stdin.file().try_clone()?).stdout(attached.stdout.file().try_clone()?);
    command.stderr(Stdio::piped());

    let started = Instant::now();
    let mut running =
        Running::start(&mut command, spec).with_context(|| format!("cannot start {}", spec.command[0]))?;
    // The command holds copies of the streams, which would keep a pipe open.
    drop(command);
    if let Some(ids) = attached.pid {
        ids.own.store(running.child.id(), Ordering::Relaxed);
    }

    let mut seen = Usage::default();
    let watched = StderrReader::start(&mut running.child)
        .and_then(|stderr| Ok((stderr, watch(&mut running, spec, attached, &mut seen)?)));
    let wall = started.elapsed();
    let (exit, usage) = running.end()?;
    let (stderr, stopped) = watched?;

    let Usage { cpu, memory } = seen.max(usage);
    let stopped = match stopped {
        Some(Stop::Wall) if cpu.is_some_and(|cpu| cpu < wall / 20) => Some(Stop::Idle),
        None if exit == STACK_OVERFLOW && memory > Some(spec.limits.memory / 10 * 9) => Some(Stop::Stack),
        stopped => stopped,
    };
    Ok(RunOutcome {
        exit,
        stopped,
        cpu,
        kernel_cpu: None,
        wall,
        memory,
        stderr: stderr.finish(),
        denied: None,
        left_files: scratch_used(spec).is_some(),
    })
}

/// Returns when the program has exited, or with the reason why it must be stopped.
fn watch(
    running: &mut Running,
    spec: &RunSpec,
    attached: &Attachments,
    seen: &mut Usage,
) -> Result<Option<Stop>> {
    let mut stopwatch = Stopwatch::start();
    while !running.exits_within(TICK)? {
        *seen = seen.max(running.usage());
        let stop = if attached.cancel.is_raised() {
            Some(Stop::Cancelled)
        } else if seen.memory > Some(spec.limits.memory) {
            Some(Stop::Memory)
        } else if seen.cpu >= Some(spec.limits.cpu) {
            Some(Stop::Cpu)
        } else if stopwatch.elapsed() > spec.limits.wall {
            Some(Stop::Wall)
        } else {
            exceeded_size_limit(spec, attached)
        };
        if stop.is_some() {
            return Ok(stop);
        }
    }
    Ok(exceeded_size_limit(spec, attached))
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

/// Measures the scratch folder, unless it is empty or is not the run's own.
fn scratch_used(spec: &RunSpec) -> Option<u64> {
    if spec.folder_is_scratch { scratch_size(&spec.folder) } else { None }
}

/// Runs a trusted probe, such as `rustc --print sysroot`, and returns its stdout, or else its stderr.
pub fn capture(command: &mut Command) -> Result<String> {
    run_probe(command).map_err(naming_limits)
}

fn run_probe(command: &mut Command) -> Result<String> {
    let output = Spool::empty()?;
    let name = command.get_program().to_string_lossy().into_owned();
    command.stdin(Stdio::null()).stdout(output.file().try_clone()?).stderr(Stdio::piped());

    let mut child = command.spawn().with_context(|| format!("cannot start {name}"))?;
    let waited = StderrReader::start(&mut child).and_then(|stderr| Ok((stderr, wait_for_probe(&mut child)?)));
    if !matches!(waited, Ok((_, Some(_)))) && child.kill().is_ok() {
        _ = child.wait();
    }
    let (stderr, Some(status)) = waited? else {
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
