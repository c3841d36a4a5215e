//! The seccomp filter: what Landlock cannot deny.
//!
//! A call is allowed, refused, or referred to the launcher, which decides and remembers what it
//! refused. The program is assembled here because no maintained crate emits referrals.

mod bpf;
mod rules;

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::c_long;

use bpf::Bpf;
pub use rules::{FileArgument, Referral, referrals};
use rules::{SyscallRule, exceptions, rules};

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_003e);
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_00b7);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: Option<u32> = None;

/// `mseal`. Newer calls, unknown to these rules, answer as they would on an older kernel.
const LAST_REVIEWED_CALL: u32 = 462;
/// The index of the argument that holds the [`FilterKey`].
const KEY_ARGUMENT: u32 = 4;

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
    pub unsafe fn call(self, number: c_long, [a, b, c]: [usize; 3]) -> io::Result<()> {
        // SAFETY: the caller vouches for the arguments.
        match unsafe { libc::syscall(number, a, b, c, 0usize, self.word()) } {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        }
    }
}

/// The calls that the launcher itself makes.
const KEYED_CALLS: [c_long; 6] = [
    libc::SYS_clone,
    libc::SYS_ioctl,
    libc::SYS_setpgid,
    libc::SYS_prctl,
    libc::SYS_kill,
    libc::SYS_fchmodat,
];

fn allow_with_key(key: FilterKey) -> Bpf {
    let low_half = key.0 as u32;
    let high_half = (key.0 >> 32) as u32;
    let check_high_half =
        [bpf::load_high_half(KEY_ARGUMENT), bpf::when(libc::BPF_JEQ, high_half, bpf::allow())].concat();
    bpf::when_argument(KEY_ARGUMENT, u32::MAX, &[low_half], &check_high_half)
}

fn assemble(architecture: u32, processes: bool, key: FilterKey) -> Bpf {
    // A 32-bit call has other numbers, and would slip past every rule.
    let mut code = bpf::load_architecture();
    code.extend(bpf::unless(libc::BPF_JEQ, architecture, bpf::fail(libc::ENOSYS)));

    code.extend(bpf::load_call_number());
    code.extend(bpf::when(libc::BPF_JGT, LAST_REVIEWED_CALL, bpf::fail(libc::ENOSYS)));

    for (calls, rule) in rules() {
        for &call in calls {
            let mut body = Bpf::new();
            if KEYED_CALLS.contains(&call) {
                body.extend(allow_with_key(key));
            }
            body.extend(exceptions(call, rule, processes));
            body.extend(match rule {
                SyscallRule::Fail(errno) => bpf::fail(errno),
                SyscallRule::Refer(_) => bpf::refer(),
            });
            code.extend(bpf::when(libc::BPF_JEQ, call as u32, body));
        }
    }

    code.extend(bpf::allow());
    code
}

fn install_code(mut code: Bpf) -> io::Result<OwnedFd> {
    rustix::thread::set_no_new_privs(true)?;
    let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
    // Older kernels would otherwise slow programs down with a speculation barrier, and falsify times.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: `program` describes `code`, which outlives the call; the descriptor returned is new.
    unsafe {
        match libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program) {
            -1 => Err(io::Error::last_os_error()),
            listener => Ok(OwnedFd::from_raw_fd(listener as i32)),
        }
    }
}

fn architecture() -> io::Result<u32> {
    ARCHITECTURE.ok_or_else(|| io::Error::other("there is none for this processor"))
}

/// Confines this thread and all that it starts. Referred calls arrive on the descriptor returned.
pub fn install(processes: bool, key: FilterKey) -> io::Result<OwnedFd> {
    install_code(assemble(architecture()?, processes, key))
}

/// Installs a filter that allows everything, to learn whether filters can be installed.
pub fn try_out() -> io::Result<()> {
    architecture()?;
    install_code(bpf::allow())?;
    Ok(())
}
