//! Deciding the system calls that the seccomp filter refers to the launcher.

use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;

use rustix::fs::{Mode, OFlags};

use super::seccomp::{self, Pass, Referral, Target};
use crate::exec::{Denial, RunSpec};

pub struct Supervisor {
    listener: OwnedFd,
    referrals: Vec<(libc::c_long, Referral)>,
    pass: Pass,
    first_denial: Option<Denial>,
}

enum Decision {
    LetThrough,
    Done(io::Result<()>),
    Refuse(Denial),
}

impl Supervisor {
    pub fn new(listener: OwnedFd, pass: Pass) -> Self {
        Self { listener, referrals: seccomp::referrals(), pass, first_denial: None }
    }

    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    pub fn take_denial(&mut self) -> Option<Denial> {
        self.first_denial.take()
    }

    /// Answers one waiting call. `group` is the process group of the program.
    pub fn answer(&mut self, spec: &RunSpec, group: i32) {
        let request =
            |code: libc::Ioctl, data: usize| [self.listener.as_raw_fd() as usize, code as usize, data];
        // SAFETY: all zeros is a valid notification, and the kernel only fills it in.
        let call = unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            if self
                .pass
                .call(libc::SYS_ioctl, request(libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut call as usize))
                .is_err()
            {
                return;
            }
            call
        };
        let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        match self.decide(&call, spec, group) {
            Decision::LetThrough => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Decision::Done(result) => {
                reply.error = result.map_or_else(|e| -e.raw_os_error().unwrap_or(libc::EINVAL), |()| 0)
            }
            Decision::Refuse(denial) => {
                self.first_denial.get_or_insert(denial);
                reply.error = -libc::EPERM;
            }
        }
        // SAFETY: the kernel only reads `reply`. It fails harmlessly if the caller has died.
        _ = unsafe {
            self.pass
                .call(libc::SYS_ioctl, request(libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const reply as usize))
        };
    }

    fn decide(&self, call: &libc::seccomp_notif, spec: &RunSpec, group: i32) -> Decision {
        let args = call.data.args;
        let referral = self.referrals.iter().find(|(number, _)| *number == libc::c_long::from(call.data.nr));
        let (target, changes_mode) = match referral.map_or(Referral::Refuse(Denial::System), |found| found.1)
        {
            Referral::Refuse(denial) => return Decision::Refuse(denial),
            // Letting it through is safe: the argument is in a register, where no thread can change it.
            Referral::OwnProcess => {
                let pid = args[0] as i32;
                // SAFETY: getpgid takes no pointers.
                return match if pid < 0 { pid.saturating_neg() } else { unsafe { libc::getpgid(pid) } } {
                    -1 => Decision::Done(Err(io::Error::last_os_error())),
                    its_group if its_group == group => Decision::LetThrough,
                    _ => Decision::Refuse(Denial::OtherProcess),
                };
            }
            Referral::ChangeMode(target) => (target, true),
            Referral::Cosmetic(target) => (target, false),
        };
        // A path is in memory that the program can change, so the file is opened once, here, and both
        // the check and the change go through that descriptor.
        let file = match open_target(call.pid, target, args) {
            Ok(file) => file,
            Err(error) => return Decision::Done(Err(error)),
        };
        let link = format!("/proc/self/fd/{}", file.as_raw_fd());
        let mut own_folders = spec.access.iter().flat_map(|access| &access.write_now).chain([&spec.folder]);
        if !fs::read_link(&link)
            .is_ok_and(|path| own_folders.any(|own| path.starts_with(own) && path != *own))
        {
            return Decision::Refuse(Denial::FileAttributes);
        }
        if !changes_mode {
            return Decision::Done(Ok(()));
        }
        let mode = args[if matches!(target, Target::PathAt) { 2 } else { 1 }] as usize & 0o777;
        // SAFETY: the path outlives the call.
        Decision::Done(CString::new(link).map_err(Into::into).and_then(|link| unsafe {
            self.pass.call(libc::SYS_fchmodat, [libc::AT_FDCWD as usize, link.as_ptr() as usize, mode])
        }))
    }
}

fn open_target(thread: u32, target: Target, args: [u64; 6]) -> io::Result<OwnedFd> {
    let (descriptor, address) = match target {
        Target::Descriptor => (args[0] as i32, 0),
        Target::Path => (libc::AT_FDCWD, args[0]),
        Target::PathAt => (args[0] as i32, args[1]),
    };
    let start = match descriptor {
        libc::AT_FDCWD => format!("/proc/{thread}/cwd"),
        _ => format!("/proc/{thread}/fd/{descriptor}"),
    };
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    let start = rustix::fs::open(start, flags, Mode::empty())?;
    let mut bytes = [0; libc::PATH_MAX as usize];
    if address != 0 {
        File::open(format!("/proc/{thread}/mem"))?.read_at(&mut bytes, address)?;
    }
    match CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)? {
        path if path.is_empty() => Ok(start),
        path => Ok(rustix::fs::openat(start, path, flags, Mode::empty())?),
    }
}
