//! Starting a program: a `vfork`-style clone that confines itself and then calls `execve`.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use rustix::process::{Resource, Rlimit};
use rustix::thread::{CapabilitySet, CapabilitySets, CpuSet};

use super::footprint::Footprint;
use super::landlock;
use super::seccomp::{FilterKey, OwnSignals};
use crate::exec::{RunSpec, stack_ceiling};

const CHILD_STACK_WORDS: usize = 4096;
/// How often a program is tried while its file is still open for writing.
const BUSY_FILE_ATTEMPTS: u32 = 200;

/// All that the child needs, prepared beforehand: it shares our memory and must not allocate.
struct ChildSetup<'a> {
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    folder: CString,
    streams: [BorrowedFd<'a>; 3],
    is_confined: bool,
    ruleset: Option<BorrowedFd<'a>>,
    own_signals: Option<OwnSignals>,
    limits: [(Resource, Rlimit); 2],
    fixed_addresses: bool,
    processors: Option<CpuSet>,
    key: FilterKey,
    /// Set by the child if it could not start the program.
    error: Option<io::Error>,
}

pub struct Spawner {
    stack: Vec<u128>,
    key: FilterKey,
    needs_own_signals: bool,
    stack_ceiling: Option<u64>,
    file_size_ceiling: u64,
    footprint: Footprint,
    /// The affinity that the launcher began with; it may since have been pinned.
    processors: Option<CpuSet>,
}

fn pointers(strings: &[CString]) -> Vec<*const c_char> {
    strings.iter().map(|string| string.as_ptr()).chain([null()]).collect()
}

fn environment(spec: &RunSpec) -> io::Result<Vec<CString>> {
    let inherited: Vec<_> = if spec.access.is_none() { std::env::vars_os().collect() } else { Vec::new() };
    let mut variables = BTreeMap::new();
    variables.extend(inherited.iter().map(|(name, value)| (name.as_bytes(), value.as_bytes())));
    variables.extend(spec.env.iter().map(|(name, value)| (name.as_bytes(), value.as_bytes())));

    variables.into_iter().map(|(name, value)| Ok(CString::new([name, value].join(&b'='))?)).collect()
}

impl Spawner {
    pub fn new(key: FilterKey, needs_own_signals: bool, footprint: Footprint) -> Self {
        Self {
            stack: Vec::with_capacity(CHILD_STACK_WORDS),
            key,
            needs_own_signals,
            stack_ceiling: stack_ceiling(),
            file_size_ceiling: rustix::process::getrlimit(Resource::Fsize).maximum.unwrap_or(u64::MAX),
            footprint,
            processors: rustix::thread::sched_getaffinity(None).ok(),
        }
    }

    /// Returns the process id, and the moment at which the program was started.
    pub fn spawn(
        &mut self,
        spec: &RunSpec,
        streams: [BorrowedFd; 3],
        ruleset: Option<BorrowedFd>,
    ) -> io::Result<(i32, Instant)> {
        let args =
            spec.command.iter().map(|word| CString::new(word.as_str())).collect::<Result<Vec<_>, _>>()?;
        let env = environment(spec)?;
        let mut setup = ChildSetup {
            argv: pointers(&args),
            envp: pointers(&env),
            folder: CString::new(spec.working_folder().as_os_str().as_bytes())?,
            streams,
            is_confined: spec.access.is_some(),
            ruleset,
            own_signals: self.needs_own_signals.then(OwnSignals::prepare),
            limits: self.resource_limits(spec),
            fixed_addresses: spec.fixed_addresses,
            processors: self.processors,
            key: self.key,
            error: None,
        };
        self.start_with_retries(&mut setup)
    }

    fn resource_limits(&self, spec: &RunSpec) -> [(Resource, Rlimit); 2] {
        let stack = spec.limits.stack.min(self.stack_ceiling.unwrap_or(u64::MAX));
        // One byte more than is allowed, so that a file's size shows that the limit was passed.
        let largest_file = spec.limits.output.max(spec.limits.scratch).saturating_add(1);
        let file_size = Some(largest_file.min(self.file_size_ceiling));
        [
            (Resource::Stack, Rlimit { current: Some(stack), maximum: self.stack_ceiling }),
            (Resource::Fsize, Rlimit { current: file_size, maximum: file_size }),
        ]
    }

    fn start_with_retries(&mut self, setup: &mut ChildSetup) -> io::Result<(i32, Instant)> {
        let mut attempts = 0;
        loop {
            attempts += 1;
            self.footprint.keep_small();
            let started = Instant::now();
            match self.start(setup) {
                // A copy of the descriptor that wrote the file can live on for a moment in another fork.
                Err(error)
                    if error.raw_os_error() == Some(libc::ETXTBSY) && attempts < BUSY_FILE_ATTEMPTS =>
                {
                    std::thread::sleep(Duration::from_millis(5));
                }
                result => return result.map(|pid| (pid, started)),
            }
        }
    }

    fn start(&mut self, setup: &mut ChildSetup) -> io::Result<i32> {
        let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end.cast();
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let key = self.key.word();
        // SAFETY: our only thread is suspended until the child execs or exits, so the child has `setup`
        // and the spare stack to itself. With these flags the kernel ignores the last three arguments.
        let pid = unsafe { libc::clone(child, top, flags, (&raw mut *setup).cast(), key, key, key) };
        if pid == -1 {
            return Err(io::Error::last_os_error());
        }

        match setup.error.take() {
            None => Ok(pid),
            Some(error) => {
                // SAFETY: no memory is passed.
                unsafe { libc::waitpid(pid, null_mut(), 0) };
                Err(error)
            }
        }
    }
}

extern "C" fn child(setup: *mut c_void) -> c_int {
    // SAFETY: `start` passed its setup, and does not run again until this process has exec'd or exited.
    let setup = unsafe { &mut *setup.cast::<ChildSetup>() };
    setup.error = become_program(setup).err();
    127
}

fn checked(result: impl Into<i64>) -> io::Result<()> {
    if result.into() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Runs in the child, so it may only make system calls: no allocation and no locks. Returns only on failure.
fn become_program(setup: &mut ChildSetup) -> io::Result<()> {
    for (resource, limit) in setup.limits {
        rustix::process::setrlimit(resource, limit)?;
    }
    rustix::process::chdir(&setup.folder)?;
    if let Some(processors) = &setup.processors {
        _ = rustix::thread::sched_setaffinity(None, processors);
    }

    // SAFETY: these are plain system calls, on descriptors and strings that the setup keeps alive.
    unsafe {
        setup.key.call(libc::SYS_setpgid, [0; 3])?;
        setup.key.call(libc::SYS_prctl, [libc::PR_SET_PDEATHSIG as usize, libc::SIGKILL as usize, 0])?;
        for (target, stream) in (0..).zip(setup.streams) {
            checked(libc::dup2(stream.as_raw_fd(), target))?;
        }
        if setup.fixed_addresses {
            libc::personality(libc::ADDR_NO_RANDOMIZE as _);
        }

        if setup.is_confined {
            // With no_new_privs, inherited from the launcher, not even root regains these in execve.
            let none = CapabilitySet::empty();
            rustix::thread::set_capabilities(
                None,
                CapabilitySets { effective: none, permitted: none, inheritable: none },
            )?;
        }
        if let Some(ruleset) = setup.ruleset {
            landlock::restrict_self(ruleset)?;
        }
        if let Some(own_signals) = &mut setup.own_signals {
            own_signals.install(setup.key)?;
        }

        libc::sigprocmask(libc::SIG_SETMASK, &std::mem::zeroed(), null_mut());
        checked(libc::execve(setup.argv[0], setup.argv.as_ptr(), setup.envp.as_ptr()))
    }
}
