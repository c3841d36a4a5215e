//! Deciding the system calls that the seccomp filter refers to the launcher.

use std::ffi::{CStr, CString, OsStr};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags, RenameFlags};

use super::landlock;
use super::seccomp::{self, FileArgument, FilterKey, Referral};
use super::stand_ins::StandIns;
use crate::exec::{Denial, RunSpec};

pub struct Supervisor {
    listener: OwnedFd,
    referrals: Vec<(libc::c_long, Referral)>,
    key: FilterKey,
    seen: Seen,
}

/// What the calls of one run have shown.
#[derive(Default)]
pub struct Seen {
    pub first_denial: Option<Denial>,
    /// The program sent SIGKILL or SIGTERM to a process of its own.
    pub killed_its_own: bool,
}

enum CallHandling {
    Allow,
    /// The kernel skips the call, and the program gets this result.
    Done(io::Result<()>),
    /// The kernel skips the call, and the program gets a descriptor for this file.
    Opened {
        file: OwnedFd,
        flags: i32,
    },
    Refuse(Denial),
}

impl Supervisor {
    pub fn new(listener: OwnedFd, key: FilterKey) -> Self {
        Self { listener, referrals: seccomp::referrals(), key, seen: Seen::default() }
    }

    pub fn as_fd(&self) -> BorrowedFd<'_> {
        self.listener.as_fd()
    }

    pub fn take_seen(&mut self) -> Seen {
        std::mem::take(&mut self.seen)
    }

    /// Answers one waiting call. `group` is the process group of the program.
    pub fn answer(&mut self, spec: &RunSpec, group: i32) {
        let Ok(call) = self.receive() else { return };

        let mut reply = libc::seccomp_notif_resp { id: call.id, val: 0, error: 0, flags: 0 };
        match self.decide(&call, spec, group) {
            CallHandling::Allow => reply.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            CallHandling::Done(Ok(())) => {}
            CallHandling::Done(Err(error)) => reply.error = -errno(&error),
            CallHandling::Opened { file, flags } => match self.hand_over(&call, &file, flags) {
                Ok(descriptor) => reply.val = descriptor,
                Err(error) => reply.error = -errno(&error),
            },
            CallHandling::Refuse(denial) => {
                self.seen.first_denial.get_or_insert(denial);
                reply.error = -libc::EPERM;
            }
        }

        // This fails harmlessly if the caller has died.
        _ = self.send(&reply);
    }

    fn receive(&self) -> io::Result<libc::seccomp_notif> {
        let listener = self.listener.as_raw_fd() as usize;
        let request = libc::SECCOMP_IOCTL_NOTIF_RECV as usize;
        // SAFETY: all zeros is a valid notification, and the kernel only fills it in.
        unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            self.key.call(libc::SYS_ioctl, [listener, request, &raw mut call as usize])?;
            Ok(call)
        }
    }

    fn send(&self, reply: &libc::seccomp_notif_resp) -> io::Result<()> {
        let listener = self.listener.as_raw_fd() as usize;
        let request = libc::SECCOMP_IOCTL_NOTIF_SEND as usize;
        // SAFETY: the kernel only reads `reply`.
        unsafe { self.key.call(libc::SYS_ioctl, [listener, request, &raw const *reply as usize]) }?;
        Ok(())
    }

    /// Gives the caller a descriptor for `file`, and returns its number.
    fn hand_over(&self, call: &libc::seccomp_notif, file: &OwnedFd, flags: i32) -> io::Result<i64> {
        let listener = self.listener.as_raw_fd() as usize;
        let request = libc::SECCOMP_IOCTL_NOTIF_ADDFD as usize;
        let addition = libc::seccomp_notif_addfd {
            id: call.id,
            flags: 0,
            srcfd: file.as_raw_fd() as u32,
            newfd: 0,
            newfd_flags: (flags & libc::O_CLOEXEC) as u32,
        };
        // SAFETY: the kernel only reads `addition`.
        let number =
            unsafe { self.key.call(libc::SYS_ioctl, [listener, request, &raw const addition as usize]) }?;
        Ok(number as _)
    }

    fn decide(&mut self, call: &libc::seccomp_notif, spec: &RunSpec, group: i32) -> CallHandling {
        let args = call.data.args;
        match self.referral_for(call.data.nr.into()) {
            Referral::Refuse(denial) => CallHandling::Refuse(denial),
            // Allowing it is safe: the argument is in a register, where no thread can change it.
            Referral::OwnProcess => allow_within_group(args[0] as i32, group),
            Referral::Signal => {
                // The signal is the second argument or the third.
                let is_deadly = |&signal: &u64| [libc::SIGKILL, libc::SIGTERM].contains(&(signal as i32));
                self.seen.killed_its_own |= args[1..3].iter().any(is_deadly);
                if args[0] as i32 == 0 {
                    CallHandling::Allow
                } else {
                    allow_within_group(args[0] as i32, group)
                }
            }
            Referral::Open { path }
                if seccomp::truncates_read_only(args[path + 1] as i32)
                    && landlock::overlooks_truncation() =>
            {
                CallHandling::Refuse(Denial::FileAttributes)
            }
            // Allowing these is safe, since Landlock then decides.
            referral @ (Referral::Open { .. } | Referral::Link { .. } | Referral::Unlink { .. }) => {
                self.on_stand_in(call, referral, spec).unwrap_or(CallHandling::Allow)
            }
            Referral::ChangeMode(target) => {
                let mode = match target {
                    FileArgument::Descriptor | FileArgument::Path => args[1],
                    FileArgument::PathAt => args[2],
                };
                with_own_file(call, target, spec, |link| self.change_mode(link, mode as usize & 0o777))
            }
            Referral::ChangeOwnerOrTimes(target) => with_own_file(call, target, spec, |_| Ok(())),
            Referral::SetTimes => with_own_file(call, FileArgument::PathAt, spec, |link| {
                self.set_times(link, call.pid, args[2])
            }),
            // Landlock decides any other move.
            Referral::Move(form) => {
                move_own_file(call, form, spec).map_or(CallHandling::Allow, CallHandling::Done)
            }
        }
    }

    fn on_stand_in(
        &self,
        call: &libc::seccomp_notif,
        referral: Referral,
        spec: &RunSpec,
    ) -> Option<CallHandling> {
        if !spec.folder_is_scratch {
            return None;
        }
        let stand_ins = StandIns { scratch: &spec.folder, key: self.key };
        let path_in = |argument: usize| read_path(call.pid, call.data.args[argument]).ok();
        match referral {
            Referral::Open { path } => {
                let flags = call.data.args[path + 1] as i32;
                Some(match stand_ins.open(&path_in(path)?, flags)? {
                    Ok(file) => CallHandling::Opened { file, flags },
                    Err(error) => CallHandling::Done(Err(error)),
                })
            }
            Referral::Link { from, to } => {
                stand_ins.link(&path_in(from)?, &path_in(to)?).map(CallHandling::Done)
            }
            Referral::Unlink { path } => stand_ins.unlink(&path_in(path)?).map(CallHandling::Done),
            _ => None,
        }
    }

    fn referral_for(&self, call: libc::c_long) -> Referral {
        match self.referrals.iter().find(|(number, _)| *number == call) {
            Some(&(_, referral)) => referral,
            None => Referral::Refuse(Denial::System),
        }
    }

    fn change_mode(&self, path: String, mode: usize) -> io::Result<()> {
        let path = CString::new(path)?;
        // SAFETY: the path outlives the call.
        unsafe {
            self.key.call(libc::SYS_fchmodat, [libc::AT_FDCWD as usize, path.as_ptr() as usize, mode])
        }?;
        Ok(())
    }

    /// `address` is that of the two times in the thread's memory, or null for the present.
    fn set_times(&self, path: String, thread: u32, address: u64) -> io::Result<()> {
        let path = CString::new(path)?;
        let mut times = [0; size_of::<[libc::timespec; 2]>()];
        let mut pointer = 0;
        if address != 0 {
            File::open(format!("/proc/{thread}/mem"))?.read_exact_at(&mut times, address)?;
            pointer = times.as_ptr() as usize;
        }
        // SAFETY: the path and the times outlive the call, and the kernel only reads them.
        unsafe {
            self.key.call(libc::SYS_utimensat, [libc::AT_FDCWD as usize, path.as_ptr() as usize, pointer, 0])
        }?;
        Ok(())
    }
}

fn errno(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(libc::EINVAL)
}

/// Allows a call that is aimed at `group` or at one of its members. A negative `pid` names a group.
fn allow_within_group(pid: i32, group: i32) -> CallHandling {
    let target_group = if pid < 0 {
        pid.saturating_neg()
    } else {
        // SAFETY: getpgid takes no pointers.
        unsafe { libc::getpgid(pid) }
    };

    if target_group == -1 {
        CallHandling::Done(Err(io::Error::last_os_error()))
    } else if target_group == group {
        CallHandling::Allow
    } else {
        CallHandling::Refuse(Denial::OtherProcess)
    }
}

/// Calls `change` with a link to the file that the call names, if that file is the program's own.
fn with_own_file(
    call: &libc::seccomp_notif,
    target: FileArgument,
    spec: &RunSpec,
    change: impl FnOnce(String) -> io::Result<()>,
) -> CallHandling {
    // A path is in memory that the program can change, so the file is opened once, here, and both
    // the check and the change go through that descriptor.
    let file = match open_target(call.pid, target, call.data.args) {
        Ok(file) => file,
        Err(error) => return CallHandling::Done(Err(error)),
    };

    let link = format!("/proc/self/fd/{}", file.as_raw_fd());
    if !fs::read_link(&link).is_ok_and(|path| is_in_own_folder(&path, spec)) {
        return CallHandling::Refuse(Denial::FileAttributes);
    }
    CallHandling::Done(change(link))
}

fn own_folders(spec: &RunSpec) -> impl Iterator<Item = &PathBuf> {
    spec.access.iter().flat_map(|access| &access.write_now).chain([&spec.folder])
}

fn is_in_own_folder(path: &Path, spec: &RunSpec) -> bool {
    own_folders(spec).any(|own| path.starts_with(own) && path != own)
}

/// Carries out a move, but only if the file stays within the program's own folders.
fn move_own_file(call: &libc::seccomp_notif, form: FileArgument, spec: &RunSpec) -> Option<io::Result<()>> {
    // As in `with_own_file`, the check and the move go through the same descriptors.
    let place = |descriptor: i32, address: u64| {
        let path = read_path(call.pid, address).ok()?;
        let path = Path::new(OsStr::from_bytes(path.as_bytes()));
        let folder = open_from(call.pid, descriptor, path.parent()?).ok()?;
        let real = fs::read_link(format!("/proc/self/fd/{}", folder.as_raw_fd())).ok()?;
        let name = path.file_name()?.to_owned();
        own_folders(spec).any(|own| real.starts_with(own)).then_some((folder, name))
    };
    let args = call.data.args;
    let ((from, old_name), (to, new_name)) = match form {
        FileArgument::PathAt => (place(args[0] as i32, args[1])?, place(args[2] as i32, args[3])?),
        _ => (place(libc::AT_FDCWD, args[0])?, place(libc::AT_FDCWD, args[1])?),
    };
    // This is `renameat2`, which the filter leaves alone.
    Some(rustix::fs::renameat_with(from, old_name, to, new_name, RenameFlags::empty()).map_err(Into::into))
}

fn open_target(thread: u32, target: FileArgument, args: [u64; 6]) -> io::Result<OwnedFd> {
    let (descriptor, address) = match target {
        FileArgument::Descriptor => (args[0] as i32, 0),
        FileArgument::Path => (libc::AT_FDCWD, args[0]),
        FileArgument::PathAt => (args[0] as i32, args[1]),
    };
    let path = read_path(thread, address)?;
    open_from(thread, descriptor, Path::new(OsStr::from_bytes(path.as_bytes())))
}

/// Opens a path as a thread would from one of its descriptors. An empty path means that descriptor's file.
fn open_from(thread: u32, descriptor: i32, path: &Path) -> io::Result<OwnedFd> {
    let start = match descriptor {
        libc::AT_FDCWD => format!("/proc/{thread}/cwd"),
        _ => format!("/proc/{thread}/fd/{descriptor}"),
    };
    let flags = OFlags::PATH | OFlags::CLOEXEC;
    let start = rustix::fs::open(start, flags, Mode::empty())?;
    if path.as_os_str().is_empty() {
        return Ok(start);
    }
    Ok(rustix::fs::openat(start, path, flags, Mode::empty())?)
}

/// The path at `address` in a thread's memory; empty for a null pointer.
fn read_path(thread: u32, address: u64) -> io::Result<CString> {
    let mut bytes = [0; libc::PATH_MAX as usize];
    if address != 0 {
        File::open(format!("/proc/{thread}/mem"))?.read_at(&mut bytes, address)?;
    }
    Ok(CStr::from_bytes_until_nul(&bytes).map_err(io::Error::other)?.into())
}
