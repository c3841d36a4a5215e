//! The seccomp filter: what Landlock cannot deny.
//!
//! A call is allowed, refused, or referred to the launcher, which decides and remembers what it
//! refused. The program is assembled here because no maintained crate emits referrals.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{c_long, sock_filter};

use crate::exec::Denial;

#[cfg(target_arch = "x86_64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_003e);
#[cfg(target_arch = "aarch64")]
const ARCHITECTURE: Option<u32> = Some(0xc000_00b7);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
const ARCHITECTURE: Option<u32> = None;

/// `mseal`. Newer calls, unknown to these rules, answer as they would on an older kernel.
const LAST_REVIEWED_CALL: u32 = 462;
const SYS_FCHMODAT2: c_long = 452;
const PASS_ARGUMENT: u32 = 4;

/// The launcher lives under its own filter. This secret, in an argument that the kernel ignores, lets
/// its own calls through; `execve` leaves a program no copy of it.
#[derive(Clone, Copy)]
pub struct Pass(u64);

impl Pass {
    pub fn random() -> io::Result<Self> {
        let mut bytes = [0; 8];
        rustix::rand::getrandom(&mut bytes, rustix::rand::GetRandomFlags::empty())?;
        Ok(Self(u64::from_ne_bytes(bytes)))
    }

    pub fn word(self) -> usize {
        self.0 as usize
    }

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

/// Where a call names the file that it changes.
#[derive(Clone, Copy)]
pub enum Target {
    Descriptor,
    Path,
    /// A folder's descriptor, and a path from there.
    PathAt,
}

/// What the launcher does with a referred call.
#[derive(Clone, Copy)]
pub enum Referral {
    Refuse(Denial),
    /// Allowed if the first argument is one of the program's own processes.
    OwnProcess,
    /// Carried out if the file is the program's own; the mode follows the target.
    ChangeMode(Target),
    /// Skipped, with success, if the file is the program's own.
    Cosmetic(Target),
}

#[derive(Clone, Copy)]
enum Rule {
    Fail(i32),
    Refer(Referral),
}

fn rules() -> Vec<(&'static [c_long], Rule)> {
    use Referral::*;
    use Rule::*;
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
        // It can reserve disk space beyond the limit on file size.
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
        (
            &[
                SYS_kill,
                SYS_tkill,
                SYS_tgkill,
                SYS_rt_sigqueueinfo,
                SYS_rt_tgsigqueueinfo,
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
        (&[SYS_fchmod], Refer(ChangeMode(Target::Descriptor))),
        (&[SYS_fchmodat, SYS_FCHMODAT2], Refer(ChangeMode(Target::PathAt))),
        (&[SYS_fchown], Refer(Cosmetic(Target::Descriptor))),
        (&[SYS_fchownat, SYS_utimensat], Refer(Cosmetic(Target::PathAt))),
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
    ];
    #[cfg(target_arch = "x86_64")]
    rules.extend([
        (&[SYS_fork, SYS_vfork][..], Refer(Refuse(Denial::NewProcess))),
        (&[SYS_chmod], Refer(ChangeMode(Target::Path))),
        (&[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes], Refer(Cosmetic(Target::Path))),
        (&[SYS_futimesat], Refer(Cosmetic(Target::PathAt))),
        (&[SYS_inotify_init], Fail(ENOSYS)),
    ]);
    // Before version 3, Landlock lets any file be truncated.
    if super::landlock::version().is_none_or(|version| version < 3) {
        rules.push((&[SYS_truncate, SYS_openat], Refer(Refuse(Denial::FileAttributes))));
        rules.push((&[SYS_openat2], Fail(ENOSYS)));
        #[cfg(target_arch = "x86_64")]
        rules.push((&[SYS_open], Refer(Refuse(Denial::FileAttributes))));
    }
    rules
}

pub fn referrals() -> Vec<(c_long, Referral)> {
    let referred = rules().into_iter().filter_map(|(calls, rule)| match rule {
        Rule::Refer(referral) => Some((calls, referral)),
        Rule::Fail(_) => None,
    });
    referred.flat_map(|(calls, referral)| calls.iter().map(move |&call| (call, referral))).collect()
}

type Code = Vec<sock_filter>;

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter { code: code as u16, jt: 0, jf: 0, k }
}

fn give(action: u32) -> Code {
    vec![statement(libc::BPF_RET, action)]
}

fn allow() -> Code {
    give(libc::SECCOMP_RET_ALLOW)
}

fn fail(errno: i32) -> Code {
    give(libc::SECCOMP_RET_ERRNO | errno as u32)
}

fn load(offset: u32) -> Code {
    vec![statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)]
}

/// Runs `body` if the loaded word passes `test` against `value`.
fn when(test: u32, value: u32, body: Code) -> Code {
    [vec![sock_filter { jf: body.len() as u8, ..statement(libc::BPF_JMP | test, value) }], body].concat()
}

/// The low half of an argument, on the little-endian machines that are supported.
fn argument_offset(index: u32) -> u32 {
    16 + 8 * index
}

/// Runs `body` if an argument, masked, is one of `values`.
fn when_argument(index: u32, mask: u32, values: &[u32], body: &Code) -> Code {
    let masked =
        [load(argument_offset(index)), vec![statement(libc::BPF_ALU | libc::BPF_AND, mask)]].concat();
    masked
        .into_iter()
        .chain(values.iter().flat_map(|&value| when(libc::BPF_JEQ, value, body.clone())))
        .collect()
}

/// The harmless uses of a call that has a rule.
fn exceptions(call: c_long, rule: Rule, processes: bool) -> Code {
    use libc::*;
    const ALL: u32 = u32::MAX;
    const NAMESPACES: u32 = 0x7e02_0000;
    const F_SETSIG: i32 = 10;
    const F_SETOWN_EX: i32 = 15;
    let allow_if = |index, mask, values: &[u32]| when_argument(index, mask, values, &allow());
    let allow_unless = |index, mask, values: &[u32]| {
        [when_argument(index, mask, values, &give(SECCOMP_RET_USER_NOTIF)), allow()].concat()
    };
    let unless_truncating_read_only = |index| {
        allow_unless(index, (O_TRUNC | O_ACCMODE) as u32, &[O_TRUNC as u32, (O_TRUNC | O_ACCMODE) as u32])
    };
    match (call, rule) {
        (self::CLONE, _) if processes => allow_if(0, NAMESPACES, &[0]),
        (self::CLONE, _) => allow_if(0, NAMESPACES | CLONE_THREAD as u32, &[CLONE_THREAD as u32]),
        (_, Rule::Refer(Referral::Refuse(Denial::NewProcess))) if processes => allow(),
        (_, Rule::Refer(Referral::OwnProcess)) => allow_if(0, ALL, &[0]),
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
        _ if call == SYS_openat => unless_truncating_read_only(2),
        #[cfg(target_arch = "x86_64")]
        _ if call == SYS_open => unless_truncating_read_only(1),
        _ => Vec::new(),
    }
}

const CLONE: c_long = libc::SYS_clone;
/// The calls that the launcher itself makes.
const PASSABLE: [c_long; 6] =
    [CLONE, libc::SYS_ioctl, libc::SYS_setpgid, libc::SYS_prctl, libc::SYS_kill, libc::SYS_fchmodat];

fn assemble(architecture: u32, processes: bool, pass: Pass) -> Code {
    let high_half =
        [load(argument_offset(PASS_ARGUMENT) + 4), when(libc::BPF_JEQ, (pass.0 >> 32) as u32, allow())];
    let with_pass = when_argument(PASS_ARGUMENT, u32::MAX, &[pass.0 as u32], &high_half.concat());
    // A 32-bit call has other numbers, and would slip past every rule.
    let mut code =
        [load(4), vec![sock_filter { jt: 1, ..statement(libc::BPF_JMP | libc::BPF_JEQ, architecture) }]]
            .concat();
    code.extend(
        [fail(libc::ENOSYS), load(0), when(libc::BPF_JGT, LAST_REVIEWED_CALL, fail(libc::ENOSYS))].concat(),
    );
    for (calls, rule) in rules() {
        for &call in calls {
            let passed = if PASSABLE.contains(&call) { with_pass.clone() } else { Vec::new() };
            let otherwise = match rule {
                Rule::Fail(errno) => fail(errno),
                Rule::Refer(_) => give(libc::SECCOMP_RET_USER_NOTIF),
            };
            code.extend(when(
                libc::BPF_JEQ,
                call as u32,
                [passed, exceptions(call, rule, processes), otherwise].concat(),
            ));
        }
    }
    [code, allow()].concat()
}

fn install_code(mut code: Code) -> io::Result<OwnedFd> {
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
pub fn install(processes: bool, pass: Pass) -> io::Result<OwnedFd> {
    install_code(assemble(architecture()?, processes, pass))
}

/// Installs a filter that allows everything, to learn whether filters can be installed.
pub fn try_out() -> io::Result<()> {
    architecture().and_then(|_| install_code(allow())).map(drop)
}
