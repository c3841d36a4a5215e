//! Each denial, shown by a program that succeeds without the sandbox and fails in it. Every file,
//! listener and process that they aim at is the test's own.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::process::Command;

use crate::skips::note_missing;
use crate::space::{Done, Running, Space, has, has_sandbox, printing};

#[track_caller]
fn denied(space: &Space, scripts: &[(String, &str)]) {
    for (number, (script, _)) in (1..).zip(scripts) {
        space.test(&number.to_string(), &format!("{script}; print ok"), "ok");
    }
    let run = |sandbox| {
        Done::of(
            space
                .command(&format!("run p --no-diagnose --format json --sandbox {sandbox}"))
                .env("SECRET", "1"),
        )
    };
    let confined = run("require").tests(&vec!["RE"; scripts.len()].join(" "));
    for (index, (script, note)) in scripts.iter().enumerate() {
        let message = confined.test(index)["message"].to_string();
        assert!(
            note.is_empty() || message.contains(note) && message.contains("--sandbox off"),
            "{script}: {message}"
        );
    }
    run("off").exits(0);
}

#[test]
fn files_outside_the_scratch_folder_are_out_of_reach() {
    if has_sandbox() {
        let space = Space::acting("", &[]);
        space.file("../private.txt", "mine").file("notes.txt", "mine");
        let on = |verb: &str, name: &str| {
            (format!("{verb} {}", space.path(name).display()), "outside its scratch folder")
        };
        let private = "../private.txt";
        denied(
            &space,
            &[
                on("read", "problems/p/tests/1.out"),
                on("read", "notes.txt"),
                on("read", private),
                on("write", private),
                on("write", "new.txt"),
                on("chmod", private),
                on("touch", private),
            ],
        );
    }
}

#[test]
fn there_is_no_network() {
    if has_sandbox() {
        let space = Space::acting("", &[]);
        let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
        let _unix = UnixListener::bind(space.path("socket")).unwrap();
        let [tcp_port, udp_port] =
            [tcp.local_addr(), udp.local_addr()].map(|address| address.unwrap().port());
        denied(
            &space,
            &[
                (format!("tcp {tcp_port}"), "network"),
                (format!("udp {udp_port}"), "network"),
                (format!("unix {}", space.path("socket").display()), ""),
            ],
        );
    }
}

#[test]
fn other_processes_and_the_environment_are_out_of_reach() {
    if has_sandbox() {
        let victim = Running(Command::new("sleep").arg("120").spawn().unwrap());
        let on = |verb: &str| (format!("{verb} {}", victim.0.id()), "another process");
        let mut scripts =
            vec![on("signal"), on("renice"), (format!("read /proc/{}/environ", victim.0.id()), "")];
        scripts.extend([("child sleep 1".into(), "start a process"), ("env SECRET".into(), "")]);
        // Where the system itself forbids tracing, the sandbox's part cannot be shown.
        if std::fs::read_to_string("/proc/sys/kernel/yama/ptrace_scope")
            .map_or(true, |scope| scope.trim() == "0")
        {
            scripts.push(on("trace"));
        } else {
            note_missing("leave to trace (kernel.yama.ptrace_scope is not 0)");
        }
        denied(&Space::acting("", &[]), &scripts);
    }
}

#[test]
fn threads_own_files_and_own_streams_are_allowed_but_no_privileges() {
    if has_sandbox() {
        let space = Space::acting("", &["threads 5", "write a; chmod a; touch a; read a", "read /dev/stdin"]);
        space
            .test("4", &format!("read /dev/stdin; print ok\n{}", "x\n".repeat(200_000)), "ok")
            .file("problems/p/tests/5.in", "capabilities");
        let done = space.json("run p --sandbox require").tests("AC AC AC AC RAN");
        assert!(done.test(4)["evidence"]["output"].as_str().unwrap().trim().starts_with("0000000000000000"));
    }
}

#[test]
fn an_output_file_that_links_to_the_answer_does_not_count() {
    let space = Space::acting("output_file = \"answer.txt\"", &[]);
    space.test("1", &format!("link {}", space.path("problems/p/tests/1.out").display()), "ok");
    space.json("run p --no-diagnose").tests("WA").says("did not write the output file");
}

fn including(path: &str) -> String {
    format!("fn main() {{ print!(\"{{}}\", include_str!({path:?})); }}")
}

#[test]
fn a_compiler_reads_the_library_but_not_the_answers() {
    if has_sandbox() {
        let space = Space::adding();
        space.file("lib/three.txt", "3").file("../elsewhere/three.txt", "3");
        space.file("solutions/p/a_answer.rs", including("../../problems/p/tests/1.out"));
        space.file("solutions/p/b_library.rs", including("../../lib/three.txt"));
        space.file("solutions/p/c_elsewhere.rs", including("../../../elsewhere/three.txt"));
        space.json("run p --sandbox off").runs("AC AC AC");
        space.json("run p").runs("CE AC CE").says("include_paths");
        space.file("judge.toml", "include_paths = [\"../elsewhere\", \".\"]").json("run p").runs("CE AC AC");
    }
}

#[test]
fn a_header_beside_a_lone_source_compiles_but_its_tests_do_not() {
    if has_sandbox() && has("gcc") {
        let space = Space::bare();
        let including = |name: &str| {
            format!("#include <stdio.h>\nint main() {{ printf(\"%d\",\n#include \"{name}\"\n); }}")
        };
        space
            .file("tests/1.in", "")
            .file("tests/1.out", "3")
            .file("three.h", "3")
            .file("a.c", including("three.h"))
            .file("b.c", including("tests/1.out"));
        space.json("run a.c b.c --sandbox off").runs("AC AC");
        space.json("run a.c b.c").runs("AC CE").says("include_paths");
    }
}

#[test]
fn untrusted_code_cannot_borrow_a_solution_or_excuse_itself() {
    if has_sandbox() {
        let space = Space::adding();
        space
            .file("solutions/p/alice.rs", printing("3"))
            .file("solutions/p/bob.rs", "include!(\"alice.rs\");");
        space.file("solutions/p/carol.rs", format!("// judge: expect WA\n{}", printing("4")));
        space.json("run p").exits(0).runs("AC AC WA");
        space.json("run p --untrusted --no-diagnose").exits(1).runs("AC CE WA").has(
            "/runs",
            "ok",
            "true false false",
        );
        space.run("run p --untrusted --sandbox off").exits(2);
    }
}

#[test]
fn a_checker_gets_only_the_files_of_its_test() {
    if has_sandbox() {
        let space = Space::adding();
        let checker =
            format!("fn main() {{ std::fs::read({:?}).unwrap(); }}", space.path("problems/p/tests/1.out"));
        space.test("2", "", "").file("problems/p/checker.rs", checker).file("solutions/p.rs", printing("3"));
        space.json("run p --sandbox off").tests("AC AC");
        space.json("run p").tests("AC JE").says("--sandbox off");
    }
}

#[test]
fn thread_pools_work_and_process_pools_do_once_allowed() {
    if has_sandbox() && has("python3") {
        let space = Space::adding();
        let threads = "from multiprocessing.pool import ThreadPool\nprint(sum(ThreadPool(2).map(int, input().split())))";
        let processes = |method: &str| {
            format!(
                "import multiprocessing\nif __name__ == '__main__':\n    \
                 context = multiprocessing.get_context('{method}')\n    total = context.Value('i')\n    \
                 with context.Pool(2) as pool: total.value = sum(pool.map(int, input().split()))\n    \
                 print(total.value)"
            )
        };
        space.file("solutions/p/a.py", threads).file("solutions/p/b.py", processes("fork"));
        space.file("problems/p/problem.toml", "time_limit = 20");
        space.json("run p --untrusted").runs("AC RE").says("`processes = true` under [languages.NAME]");
        space
            .file("../config/judge/judge.toml", "[languages.python]\nprocesses = true")
            .json("run p --untrusted")
            .runs("AC AC");
    }
}

#[test]
fn temporary_files_and_shared_memory_are_each_runs_own_and_bounded() {
    if has_sandbox() && has("gcc") {
        let space = Space::new();
        let name = format!("judge-test-{}", std::process::id());
        let solution = r#"#include <fcntl.h>
#include <semaphore.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
int main(void) {
    static char block[1 << 20], path[4096];
    char kind;
    scanf("%c %[^\n]", &kind, path);
    if (kind == 's') {
        if (sem_open("/NAME", O_CREAT | O_EXCL, 0600, 3) == SEM_FAILED) return 1;
        int value;
        sem_getvalue(sem_open("/NAME", 0), &value);
        printf("%d", value);
    } else if (kind == 'l') {
        symlink(path, ".shm-NAME");
        return shm_open("/NAME", O_RDWR, 0) < 0 ? 2 : 0;
    } else if (kind == 't') {
        FILE *file = tmpfile();
        fputs("3", file);
        rewind(file);
        putchar(fgetc(file));
    } else {
        for (int files = 0; files < 100; files++) fwrite(block, 1, sizeof block, tmpfile());
        sleep(60);
    }
}"#;
        let link = format!("l {}", space.path("problems/p/tests/1.out").display());
        for (number, kind) in (1..).zip(["t", "s", "s", &link, "fill"]) {
            space.test(&number.to_string(), kind, "3");
        }
        space.file("solutions/p.c", solution.replace("NAME", &name));
        space.file("problems/p/problem.toml", "output_limit = 1\ntime_limit = 10");
        space.json("run p --all -j1 --no-diagnose --sandbox require").tests("AC AC AC RE OLE");
        assert!(!std::path::Path::new(&format!("/dev/shm/sem.{name}")).exists());
    }
}
