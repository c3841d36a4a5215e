//! The seccomp filter: what Landlock cannot deny.
//!
//! A call is allowed, refused, or referred to the launcher, which decides and remembers what it
//! refused. The program is assembled here because no maintained crate emits referrals.

mod bpf;
mod own_signals;
mod rules;

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::c_long;
use serde::{Deserialize, Serialize};

use bpf::Bpf;
pub use own_signals::OwnSignals;
pub use rules::{FileArgument, Referral, referrals, truncates_read_only};
use rules::{exceptions, rules};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_003e);
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_00b7);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: Option<u32> = None;

/// This is the number of `mseal`. Newer calls, unknown to these rules, answer as they would on an older kernel.
const LAST_REVIEWED_CALL: u32 = 462;

/// The kinds of filter, from the best to none.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Filter {
    /// The filter refers doubtful calls to the launcher.
    Supervised,
    /// The filter decides all by itself. A process can have only one listener, and WSL or a container may hold it.
    Fixed,
    Absent,
}

/// The launcher lives under its own filter. This secret, in an argument that the kernel ignores, lets
/// its own calls through; `execve` leaves a program no copy of it.
#[derive(Clone, Copy)]
pub struct FilterKey(u64);

impl FilterKey {
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    pub fn word(self) -> usize {
        self.0 as usize
    }

    /// Makes a system call that carries the key.
    ///
    /// # Safety
    ///
    /// An argument that the call takes as a pointer must be valid for it.
    pub unsafe fn call<const N: usize>(self, number: c_long, given: [usize; N]) -> io::Result<c_long> {
        let mut args = [0, 0, 0, 0, self.word(), self.word()];
        args[..N].copy_from_slice(&given);
        let [a, b, c, d, e, f] = args;
        // SAFETY: the caller vouches for the arguments.
        match unsafe { libc::syscall(number, a, b, c, d, e, f) } {
            -1 => Err(io::Error::last_os_error()),
            result => Ok(result),
        }
    }
}

/// For a call that the launcher itself makes, the index of the argument that holds the key.
fn key_argument(call: c_long) -> Option<u32> {
    use libc::*;
    const WITH_UP_TO_FOUR_ARGUMENTS: [c_long; 11] = [
        SYS_clone,
        SYS_ioctl,
        SYS_setpgid,
        SYS_prctl,
        SYS_kill,
        SYS_fchmodat,
        SYS_openat,
        SYS_unlinkat,
        SYS_seccomp,
        SYS_ptrace,
        SYS_utimensat,
    ];
    if call == SYS_linkat { Some(5) } else { WITH_UP_TO_FOUR_ARGUMENTS.contains(&call).then_some(4) }
}

fn allow_with_key(key: FilterKey, argument: u32) -> Bpf {
    let low_half = key.0 as u32;
    let high_half = (key.0 >> 32) as u32;
    let check_high_half =
        [bpf::load_high_half(argument), bpf::when(libc::BPF_JEQ, high_half, bpf::allow())].concat();
    bpf::when_argument(argument, u32::MAX, &[low_half], &check_high_half)
}

fn assemble(architecture: u32, filter: Filter, processes: bool, key: FilterKey) -> Bpf {
    // A 32-bit call has other numbers, and would slip past every rule.
    let mut code = bpf::load_architecture();
    code.extend(bpf::unless(libc::BPF_JEQ, architecture, bpf::fail(libc::ENOSYS)));

    code.extend(bpf::load_call_number());
    code.extend(bpf::when(libc::BPF_JGT, LAST_REVIEWED_CALL, bpf::fail(libc::ENOSYS)));

    for (calls, rule) in rules() {
        for &call in calls {
            let mut body = Bpf::new();
            if let Some(argument) = key_argument(call) {
                body.extend(allow_with_key(key, argument));
            }
            body.extend(exceptions(call, rule, filter, processes));
            body.extend(rule.action(filter));
            code.extend(bpf::when(libc::BPF_JEQ, call as u32, body));
        }
    }

    code.extend(bpf::allow());
    code
}

/// Older kernels would otherwise slow programs down with a speculation barrier, and falsify times.
const FLAGS: libc::c_ulong = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;

fn install_code(mut code: Bpf, filter: Filter) -> io::Result<Option<OwnedFd>> {
    let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
    let listens = filter == Filter::Supervised;
    let flags = if listens { FLAGS | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER } else { FLAGS };
    // SAFETY: `program` describes `code`, which outlives the call; a listener's descriptor is new.
    unsafe {
        match libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) {
            -1 => Err(io::Error::last_os_error()),
            listener if listens => Ok(Some(OwnedFd::from_raw_fd(listener as i32))),
            _ => Ok(None),
        }
    }
}

fn architecture() -> io::Result<u32> {
    ARCHITECTURE.ok_or_else(|| io::Error::other("there is none for this processor"))
}

/// Confines this thread and all that it starts. Referred calls arrive on the descriptor returned.
pub fn install(filter: Filter, processes: bool, key: FilterKey) -> io::Result<Option<OwnedFd>> {
    // Landlock needs this too.
    rustix::thread::set_no_new_privs(true)?;
    if filter == Filter::Absent {
        return Ok(None);
    }
    install_code(assemble(architecture()?, filter, processes, key), filter)
}

/// Whether it is plain without a trial that a supervised filter can be installed: the kernel knows its flags, and
/// there is no earlier filter that could forbid it or hold the listener.
pub fn listener_is_free() -> bool {
    let flags = FLAGS | libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // SAFETY: the first call takes no pointers. The second fails on its null pointer, once the flags have passed.
    let is_refused_late = unsafe {
        libc::prctl(libc::PR_GET_SECCOMP) == 0
            && libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, 0usize) == -1
    };
    is_refused_late
        && io::Error::last_os_error().raw_os_error() == Some(libc::EFAULT)
        && ARCHITECTURE.is_some()
}

/// Installs a filter that allows everything, to learn whether its kind can be installed.
pub fn try_out(filter: Filter) -> io::Result<()> {
    architecture()?;
    rustix::thread::set_no_new_privs(true)?;
    install_code(bpf::allow(), filter)?;
    Ok(())
}
