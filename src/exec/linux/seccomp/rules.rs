//! Which system calls fail or are referred to the launcher. All others are allowed.

use libc::c_long;

use super::Filter;
use super::bpf::{Bpf, allow, fail, refer, when_argument};
use crate::exec::Denial;
use crate::exec::linux::landlock;

const SYS_FCHMODAT2: c_long = 452;
pub const SIGNAL_CALLS: [c_long; 5] = [
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];
/// With these flags, opening a file empties it without asking for the right to write.
const TRUNCATING_READ_ONLY: [u32; 2] = [libc::O_TRUNC as u32, (libc::O_TRUNC | libc::O_ACCMODE) as u32];
const TRUNCATION_MASK: u32 = (libc::O_TRUNC | libc::O_ACCMODE) as u32;

pub fn truncates_read_only(flags: i32) -> bool {
    TRUNCATING_READ_ONLY.contains(&(flags as u32 & TRUNCATION_MASK))
}

/// Where a call names the file that it changes.
#[derive(Clone, Copy)]
pub enum FileArgument {
    Descriptor,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only x86-64 has the older calls"))]
    Path,
    /// A folder's descriptor, and a path from there.
    PathAt,
}

/// What the launcher does with a referred call.
#[derive(Clone, Copy)]
pub enum Referral {
    Refuse(Denial),
    /// The call is allowed if its first argument is one of the program's own processes.
    OwnProcess,
    /// The same holds for a call that sends a signal.
    Signal,
    /// The call is carried out if the file is the program's own. The mode follows the target.
    ChangeMode(FileArgument),
    /// The call is skipped, with success, if the file is the program's own.
    ChangeOwnerOrTimes(FileArgument),
    /// The times are set if the file is the program's own. Cargo tells by them what it has to build again.
    SetTimes,
    /// The move is carried out if both folders are the program's own.
    Move(FileArgument),
    /// These three are carried out on a stand-in, if the path has one. The flags follow the path.
    Open {
        path: usize,
    },
    Link {
        from: usize,
        to: usize,
    },
    Unlink {
        path: usize,
    },
}

#[derive(Clone, Copy)]
pub enum SyscallRule {
    Fail(i32),
    Refer(Referral),
}

impl SyscallRule {
    /// What becomes of a use of the call that is no exception.
    pub fn action(self, filter: Filter) -> Bpf {
        use Referral::*;
        match self {
            Self::Fail(errno) => fail(errno),
            Self::Refer(_) if filter == Filter::Supervised => refer(),
            Self::Refer(Refuse(_) | OwnProcess | Open { .. }) => fail(libc::EPERM),
            // Runtimes signal their own threads. Landlock or `OwnSignals` keeps that from others.
            Self::Refer(Signal | Link { .. } | Unlink { .. } | Move(_)) => allow(),
            // The call is skipped, and succeeds.
            Self::Refer(ChangeMode(_) | ChangeOwnerOrTimes(_) | SetTimes) => fail(0),
        }
    }
}

pub fn rules() -> Vec<(&'static [c_long], SyscallRule)> {
    use Referral::*;
    use SyscallRule::*;
    use libc::*;

    let mut rules: Vec<(&[c_long], _)> = vec![
        // Runtimes try these and then do without.
        (
            &[
                SYS_clone3,
                SYS_io_uring_setup,
                SYS_pidfd_open,
                SYS_memfd_create,
                SYS_memfd_secret,
                SYS_userfaultfd,
                SYS_inotify_init1,
                SYS_fanotify_init,
                SYS_shmget,
                SYS_shmat,
                SYS_shmctl,
                SYS_msgget,
                SYS_msgsnd,
                SYS_msgrcv,
                SYS_msgctl,
                SYS_semget,
                SYS_semop,
                SYS_semtimedop,
                SYS_semctl,
                SYS_mq_open,
                SYS_mq_unlink,
                SYS_sync,
                SYS_syncfs,
                SYS_seccomp,
            ],
            Fail(ENOSYS),
        ),
        // `fallocate` can reserve disk space beyond the limit on file size.
        (&[SYS_fallocate], Fail(EOPNOTSUPP)),
        // Everyone stays in one process group, which one signal ends.
        (&[SYS_setsid, SYS_setpgid], Fail(EPERM)),
        (&[SYS_clone], Refer(Refuse(Denial::NewProcess))),
        (&[SYS_socket, SYS_socketpair, SYS_connect, SYS_bind], Refer(Refuse(Denial::Network))),
        (
            &[
                SYS_ptrace,
                SYS_process_vm_readv,
                SYS_process_vm_writev,
                SYS_process_madvise,
                SYS_pidfd_getfd,
                SYS_pidfd_send_signal,
                SYS_kcmp,
                SYS_setpriority,
                SYS_ioprio_set,
                SYS_perf_event_open,
                SYS_fcntl,
                SYS_prctl,
            ],
            Refer(Refuse(Denial::OtherProcess)),
        ),
        (&SIGNAL_CALLS, Refer(Signal)),
        (
            &[
                SYS_prlimit64,
                SYS_sched_setaffinity,
                SYS_sched_setscheduler,
                SYS_sched_setparam,
                SYS_sched_setattr,
                SYS_migrate_pages,
                SYS_move_pages,
            ],
            Refer(OwnProcess),
        ),
        (&[SYS_fchmod], Refer(ChangeMode(FileArgument::Descriptor))),
        (&[SYS_fchmodat, SYS_FCHMODAT2], Refer(ChangeMode(FileArgument::PathAt))),
        (&[SYS_fchown], Refer(ChangeOwnerOrTimes(FileArgument::Descriptor))),
        (&[SYS_fchownat], Refer(ChangeOwnerOrTimes(FileArgument::PathAt))),
        (&[SYS_utimensat], Refer(SetTimes)),
        (
            &[
                SYS_setxattr,
                SYS_lsetxattr,
                SYS_fsetxattr,
                SYS_removexattr,
                SYS_lremovexattr,
                SYS_fremovexattr,
            ],
            Fail(EOPNOTSUPP),
        ),
        (
            &[
                SYS_unshare,
                SYS_setns,
                SYS_mount,
                SYS_umount2,
                SYS_chroot,
                SYS_pivot_root,
                SYS_open_by_handle_at,
                SYS_bpf,
                SYS_keyctl,
                SYS_add_key,
                SYS_request_key,
                SYS_syslog,
                SYS_reboot,
                SYS_quotactl,
            ],
            Refer(Refuse(Denial::System)),
        ),
        (&[SYS_ioctl], Fail(ENOTTY)),
        (&[SYS_openat], Refer(Open { path: 1 })),
        (&[SYS_linkat], Refer(Link { from: 1, to: 3 })),
        (&[SYS_unlinkat], Refer(Unlink { path: 1 })),
    ];
    #[cfg(target_arch = "x86_64")]
    rules.extend([
        (&[SYS_fork, SYS_vfork][..], Refer(Refuse(Denial::NewProcess))),
        (&[SYS_chmod], Refer(ChangeMode(FileArgument::Path))),
        (&[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes], Refer(ChangeOwnerOrTimes(FileArgument::Path))),
        (&[SYS_futimesat], Refer(ChangeOwnerOrTimes(FileArgument::PathAt))),
        (&[SYS_inotify_init], Fail(ENOSYS)),
        (&[SYS_open], Refer(Open { path: 0 })),
        (&[SYS_link], Refer(Link { from: 0, to: 1 })),
        (&[SYS_unlink], Refer(Unlink { path: 0 })),
    ]);

    if landlock::forbids_moves() {
        #[cfg(target_arch = "x86_64")]
        rules.push((&[SYS_rename], Refer(Move(FileArgument::Path))));
        #[cfg(target_arch = "aarch64")]
        rules.push((&[SYS_renameat], Refer(Move(FileArgument::PathAt))));
    }
    if landlock::overlooks_truncation() {
        rules.push((&[SYS_truncate], Refer(Refuse(Denial::FileAttributes))));
        rules.push((&[SYS_openat2], Fail(ENOSYS)));
    }
    rules
}

pub fn referrals() -> Vec<(c_long, Referral)> {
    let mut referrals = Vec::new();
    for (calls, rule) in rules() {
        if let SyscallRule::Refer(referral) = rule {
            referrals.extend(calls.iter().map(|&call| (call, referral)));
        }
    }
    referrals
}

/// The harmless uses of a call that has a rule.
pub fn exceptions(call: c_long, rule: SyscallRule, filter: Filter, processes: bool) -> Bpf {
    use libc::*;
    const ALL: u32 = u32::MAX;
    const NAMESPACES: u32 = 0x7e02_0000;
    const F_SETSIG: i32 = 10;
    const F_SETOWN_EX: i32 = 15;

    let allow_if = |index, mask, values: &[u32]| when_argument(index, mask, values, &allow());
    let action = rule.action(filter);
    let allow_unless =
        |index, mask, values: &[u32]| [when_argument(index, mask, values, &action), allow()].concat();

    match rule {
        _ if call == SYS_clone && processes => allow_if(0, NAMESPACES, &[0]),
        _ if call == SYS_clone => allow_if(0, NAMESPACES | CLONE_THREAD as u32, &[CLONE_THREAD as u32]),
        SyscallRule::Refer(Referral::Refuse(Denial::NewProcess)) if processes => allow(),
        SyscallRule::Refer(Referral::Move(_)) if !processes => allow(),
        SyscallRule::Refer(Referral::OwnProcess) => allow_if(0, ALL, &[0]),
        // The C library looks for a local name service; that is not worth reporting.
        _ if call == SYS_socket => when_argument(0, ALL, &[AF_UNIX as u32, AF_NETLINK as u32], &fail(EACCES)),
        // A datagram socket could send to any address.
        _ if call == SYS_socketpair => allow_if(1, 0xf, &[SOCK_STREAM as u32, SOCK_SEQPACKET as u32]),
        _ if call == SYS_setpriority => when_argument(0, ALL, &[0], &allow_if(1, ALL, &[0])),
        // These have the kernel signal another process.
        _ if call == SYS_fcntl => {
            allow_unless(1, ALL, &[F_SETOWN, F_SETOWN_EX, F_SETSIG, F_SETLEASE].map(|c| c as u32))
        }
        _ if call == SYS_prctl => allow_unless(0, ALL, &[PR_SET_PDEATHSIG as u32]),
        _ if call == SYS_ioctl => allow_if(1, ALL, &[FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|c| c as u32)),
        SyscallRule::Refer(Referral::Open { path }) => ordinary_opens(path as u32 + 1, filter, &action),
        _ => Vec::new(),
    }
}

/// Allows all but the few opens that need a closer look, which it tells by the argument `flags`.
fn ordinary_opens(flags: u32, filter: Filter, action: &Bpf) -> Bpf {
    use libc::*;
    let mut code = Bpf::new();
    if landlock::overlooks_truncation() {
        code.extend(when_argument(flags, TRUNCATION_MASK, &TRUNCATING_READ_ONLY, action));
    }
    if filter == Filter::Supervised {
        // The C library opens temporary files, new semaphores and existing ones with these flags.
        for telling in [O_TMPFILE, O_CREAT | O_EXCL, O_NOFOLLOW | O_RDWR] {
            code.extend(when_argument(flags, telling as u32, &[telling as u32], action));
        }
    }
    code.extend(allow());
    code
}
