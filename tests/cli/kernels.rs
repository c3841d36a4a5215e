//! Kernels and file systems that lack a part of what the sandbox needs, each by a mock. Every file,
//! listener and process that a program aims at is the test's own.

use std::net::UdpSocket;
use std::os::unix::fs::MetadataExt;
use std::process::Command;

use crate::space::{Done, Running, Space, has, has_sandbox, sum};

/// `without PARTS COMMAND…` runs the command under a filter that takes those parts away.
const WITHOUT: &str = r#"#include <errno.h>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
static long failing(int call, int error, int flags) {
    struct sock_filter code[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ, call, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | error),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {4, code};
    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
}
int main(int count, char **words) {
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    if (strstr(words[1], "landlock")) failing(444, ENOSYS, 0);
    if (strstr(words[1], "lsm")) failing(444, EOPNOTSUPP, 0);
    if (strstr(words[1], "listener")) fcntl(failing(-1, 0, SECCOMP_FILTER_FLAG_NEW_LISTENER), F_SETFD, 0);
    if (strstr(words[1], "seccomp")) failing(SYS_seccomp, EINVAL, 0);
    execvp(words[2], words + 2);
    return 127;
}"#;

fn can_mock() -> bool {
    has_sandbox() && has("gcc")
}

fn without(space: &Space, parts: &str, args: &str) -> Done {
    if !space.path("../without").exists() {
        space.file("../without.c", WITHOUT).shell("gcc -o ../without ../without.c").exits(0);
    }
    space.shell(&format!("SECRET=1 ../without {parts} judge {args}"))
}

#[test]
fn what_is_left_of_the_sandbox_still_holds_and_what_is_missing_is_named() {
    if can_mock() {
        let space = Space::acting("", &[]);
        let bystander = Running(Command::new("sleep").arg("120").spawn().unwrap());
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        let scripts = [
            "threads 5; write a; chmod a; touch a".into(),
            format!("read {}", space.path("problems/p/tests/1.out").display()),
            format!("udp {}", socket.local_addr().unwrap().port()),
            "child sleep 1".into(),
            "env SECRET".into(),
        ];
        for (number, script) in (1..).zip(scripts) {
            space.test(&number.to_string(), &format!("{script}; print ok"), "ok");
        }

        let run = |parts| without(&space, parts, "run p --all --no-diagnose --format json");
        run("listener").tests("AC RE RE RE RE").says("holds the only seccomp listener").omits("all of your");
        run("landlock").tests("AC AC RE RE RE").says("CONFIG_SECURITY_LANDLOCK").says("change your files");
        run("lsm").tests("AC AC RE RE RE").says("`lsm=`");
        run("seccomp").tests("AC RE AC AC RE").says("no seccomp filter can be installed");
        run("landlock,seccomp").tests("AC AC AC AC AC").says("programs run with all of your rights");
        for parts in ["landlock", "seccomp", "landlock,listener"] {
            without(&space, parts, "run p --untrusted").exits(2).says("the sandbox is required");
        }

        space.test("1", &format!("signal {}; print ok", bystander.0.id()), "ok");
        for parts in ["listener", "landlock,listener"] {
            without(&space, parts, "run p -t 1 --no-diagnose --format json").tests("RE");
        }
    }
}

#[test]
fn with_no_listener_a_program_is_linked_signals_itself_and_changes_no_mode() {
    if can_mock() {
        let space = Space::adding().with_cold_cache();
        let answer = space.path("problems/p/tests/1.out");
        let solution = format!(
            "#include <signal.h>\n#include <stdio.h>\n#include <sys/stat.h>\n\
             static void answer(int signal) {{ puts(\"3\"); }}\n\
             int main(void) {{ chmod({answer:?}, 0); signal(SIGUSR1, answer); raise(SIGUSR1); }}"
        );
        let mode = answer.metadata().unwrap().permissions();
        for parts in ["listener", "landlock,listener"] {
            space.file("solutions/p.c", format!("// {parts}\n{solution}"));
            without(&space, parts, "run p --format json").tests("AC");
            assert_eq!(answer.metadata().unwrap().permissions(), mode);
        }
    }
}

/// Gives the file MOUNTS as the list of mounts. Rules for paths that hold the text FORGOTTEN never match.
const NINE_P: &str = r#"#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
ssize_t readlink(const char *, char *, size_t);
int open64(const char *path, int flags, int mode) {
    int (*real)(const char *, int, ...) = dlsym(RTLD_NEXT, "open64");
    return real(strcmp(path, "/proc/self/mountinfo") ? path : getenv("MOUNTS"), flags, mode);
}
long syscall(long call, long a, long b, long c, long d, long e, long f) {
    static long (*real)(long, ...);
    if (!real) real = dlsym(RTLD_NEXT, "syscall");
    if (call == 445) {
        char link[64], path[4096] = "";
        snprintf(link, sizeof link, "/proc/self/fd/%d", *(int *)(c + 8));
        if (readlink(link, path, sizeof path - 1) > 0 && strstr(path, getenv("FORGOTTEN"))) return 0;
    }
    return real(call, a, b, c, d, e, f);
}"#;

#[test]
fn a_9p_mount_on_which_rules_do_not_hold_is_je_with_the_way_out() {
    if can_mock() {
        let space = Space::adding().with_cold_cache();
        space.file("solutions/p.rs", sum()).file("../9p.c", NINE_P);
        space.shell("gcc -shared -fPIC -o ../9p.so ../9p.c -ldl").exits(0);
        let device = space.path("").metadata().unwrap().dev();
        space.file(
            "../mounts",
            format!("9 1 {}:{} / /mnt/c rw - 9p C: rw\n", libc::major(device), libc::minor(device)),
        );
        let run = |forgotten: &str, flags: &str| {
            space.shell(&format!(
                "MOUNTS=$PWD/../mounts FORGOTTEN={forgotten} LD_PRELOAD=$PWD/../9p.so judge run p --format json {flags}"
            ))
        };

        run("/work/solutions", "").runs("JE").says("p.rs lies on a 9p mount").says("--sandbox off");
        run("/work/solutions", "--sandbox off").runs("AC");
        run("/elsewhere/", "").runs("AC");
        run("/judge-v1/builds", "").tests("JE").says("lies on a 9p mount");
    }
}
