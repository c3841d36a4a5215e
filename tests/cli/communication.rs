//! Managers, their processes, and the CMS protocol.

use crate::space::{ACTOR, Done, Space, has, has_sandbox};

/// Sends the test's lines to the processes in turn, each after the reply of the one before. The first line
/// is for the manager itself. It accepts if the last reply is `ok`.
const MANAGER: &str = r#"use std::{fs::File, io::*};
fn main() {
    let input = read_to_string(stdin()).unwrap();
    let (own, scripts) = input.split_once('\n').unwrap();
    if own == "never opens" { loop { std::thread::park() } }
    let mut reply = String::new();
    for (pair, script) in std::env::args().skip(1).collect::<Vec<_>>().chunks(2).zip(scripts.lines()) {
        let mut to = File::options().write(true).open(&pair[1]).unwrap();
        writeln!(to, "{}", script.replace("PIPE", &std::env::args().nth(1).unwrap())).unwrap();
        match own {
            "crashes" => panic!("broken"),
            "hangs" => loop { std::thread::park() },
            "rejects" => return println!("0"),
            "floods" => to.write_all(&vec![b' '; 1 << 20]).unwrap(),
            _ => {}
        }
        let _open = (own == "waits").then_some(to);
        reply.clear();
        BufReader::new(File::open(&pair[0]).unwrap()).read_line(&mut reply).unwrap();
    }
    eprintln!("got {}", reply.trim());
    println!("{}", match reply.trim() { "ok" => "1", "half" => "0.5", _ => "0" });
}"#;

/// Each test has the manager's line, and a script of the actor for each process.
fn managed(settings: &str, tests: &[&str]) -> Space {
    let space = Space::new();
    space
        .file("problems/p/manager.rs", MANAGER)
        .file("problems/p/problem.toml", settings)
        .file("solutions/p.rs", ACTOR.replace("std::env::args().nth(1)", "None"));
    for (number, test) in (1..).zip(tests) {
        space.file(&format!("problems/p/tests/{number}.in"), format!("{test}\n"));
    }
    space
}

fn message(done: &Done, test: usize) -> String {
    done.test(test)["message"].as_str().unwrap().into()
}

#[test]
fn the_start_that_new_writes_works_with_any_number_of_processes() {
    for (language, program) in [("rust", "rustc"), ("cpp", "g++"), ("python", "python3")] {
        if has(program) {
            let space = Space::new();
            space.run(&format!("new p --manager --grader --lang {language}")).exits(0);
            space.json("run p").exits(0).runs("AC");
            space.file("problems/p/problem.toml", "processes = 3\n");
            space.json("run p").exits(0).runs("AC");
            space.run("show p").says("3 processes with a manager, through stdin and stdout");
        }
    }
}

#[test]
fn the_managers_word_counts_unless_a_process_fails_first() {
    let tests = [
        "\nprint 1\nprint ok",
        "\nprint 1\nprint half",
        "\nprint 1\nprint no",
        "\nexit 3\nprint ok",
        "\nprint 1\nprint ok; exit 3",
        "rejects\nread /dev/stdin; exit 3",
        "\nexit 0\nexit 0",
        "floods\nprint 1\nprint ok",
    ];
    let done = managed("processes = 2\ntime_limit = \"20s\"\n", &tests).json("run p --no-diagnose");
    let done = done.tests("AC PC WA RE RE WA WA AC");
    assert_eq!(message(&done, 1), "manager: 0.5 of 1\ngot half");
    assert_eq!(message(&done, 2), "manager: got no");
    assert_eq!(message(&done, 3), "exit code 3\nthis was process 0");
}

#[test]
fn the_times_of_the_processes_are_added() {
    let space =
        managed("processes = 2\ntime_limit = \"500ms\"\n", &["\nburn 300; print 1\nburn 300; print ok"]);
    let done = space.json("run p --no-diagnose").tests("TLE");
    assert!(done.test(0)["cpu_ms"].as_f64().unwrap() > 500.0);
    assert!(message(&done, 0).contains("the times of its processes are added"));
}

#[test]
fn a_manager_that_crashes_or_hangs_is_a_judge_error() {
    let space = managed(
        "time_limit = \"200ms\"\n",
        &["crashes\nread /dev/stdin; exit 3", "hangs\nprint ok", "never opens\nprint ok"],
    );
    let done = space.json("run p -j3").exits(2).tests("JE JE JE");
    assert!(message(&done, 0).contains("manager.rs:") && message(&done, 0).contains("broken"));
    assert!(
        message(&done, 1).contains("the manager did not finish")
            && message(&done, 2).contains("did not finish")
    );
    assert_eq!(space.live_programs(), 0);
}

#[test]
fn a_process_that_never_answers_gets_a_verdict() {
    let space = managed("time_limit = \"100s\"\n", &["waits\nread /dev/stdin"]);
    space.run("run p --no-diagnose").exits(1).says("TLE").says("both sides wait to read");

    // With named pipes, these two never open theirs.
    let space = managed("pipes = \"named\"\ntime_limit = \"200ms\"\n", &["\n-"]);
    space.remove("solutions/p.rs").file("solutions/p/quits.rs", "fn main() {}");
    space.file("solutions/p/sleeps.rs", "fn main() { loop { std::thread::park() } }");
    space.json("run p --no-diagnose").runs("WA TLE");
}

#[test]
fn opening_the_pipes_in_another_order_is_named() {
    let space = managed("pipes = \"named\"\ntime_limit = \"100s\"\n", &["\n-"]);
    let opening = "fn main() { drop(std::fs::File::open(std::env::args().nth(1).unwrap())); }";
    space.file("problems/p/manager.rs", opening).file("solutions/p.rs", opening);
    space.run("run p --no-diagnose").exits(1).says("both sides wait to open a pipe");
}

#[test]
fn a_grader_that_takes_paths_gets_named_pipes_and_its_index() {
    let space = managed("processes = 2\n", &["\n0\n1"]);
    let grader = r#"mod solution;
        fn main() {
            let args: Vec<_> = std::env::args().collect();
            // The manager has written and closed by now.
            std::thread::sleep(std::time::Duration::from_millis(100));
            let told = std::fs::read_to_string(&args[1]).unwrap();
            std::fs::write(&args[2], if told.trim() == args[3] { solution::WORD } else { "no" }).unwrap();
        }"#;
    space
        .file("problems/p/graders/grader.rs", grader)
        .file("solutions/p.rs", "pub const WORD: &str = \"ok\";");
    space.json("run p").runs("AC");
    space.run("show p").says("named pipes");
}

#[test]
fn a_process_cannot_reach_the_pipes_of_another() {
    if has_sandbox() {
        let space = managed("processes = 2\n", &["\nprint 1\nopen PIPE"]);
        space.file("solutions/p.rs", r#"fn main() {
            let line = std::io::stdin().lines().next().unwrap().unwrap();
            let opened = line.strip_prefix("open ").map(|path| std::fs::File::options().write(true).open(path));
            println!("{}", if matches!(opened, Some(Err(e)) if e.kind() == std::io::ErrorKind::PermissionDenied) { "ok" } else { "1" });
        }"#);
        space.json("run p").runs("AC");
        space.json("run p --sandbox off --no-diagnose").runs("WA");
    }
}

#[test]
fn settings_that_do_not_fit_are_named() {
    managed("processes = 0\n", &["\n"])
        .run("run p")
        .exits(2)
        .says("problem.toml:1: there can be 1 to 64 processes");
    let space = managed("task = \"output-only\"\n", &["\n"]);
    space.run("run p").exits(2).says("make it two kinds of task");
    space.remove("problems/p/manager.rs").file("problems/p/problem.toml", "processes = 2\n");
    space.run("run p").exits(2).says("this needs a manager.EXT");
}

#[test]
fn a_cms_checker_gets_the_answer_before_the_output_and_prints_its_score() {
    let scripts = ["1", "0.25", "0", "2", "much", ""];
    let space = Space::acting("protocol = \"cms\"\n", &[]);
    for (number, score) in (1..).zip(scripts) {
        space.test(&number.to_string(), "print mine\n", &format!("{score}\n"));
    }
    space.file(
        "problems/p/checker.rs",
        r#"fn main() {
        let read = |at| std::fs::read_to_string(std::env::args().nth(at).unwrap()).unwrap();
        assert_eq!(read(3), "mine\n");
        print!("{}", read(2));
        eprintln!("translate:wrong");
    }"#,
    );
    let done = space.json("run p").tests("AC PC WA JE JE JE");
    assert_eq!(message(&done, 2), "checker: the output is not correct");
    assert!(message(&done, 5).contains("printed no score"));
}
