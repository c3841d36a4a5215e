//! The sites, and the tools of AtCoder's heuristic contests.

use crate::space::{Space, has};

/// Both end in the way that the solution's first line asks for.
const ENDINGS: &str = r#"
    match told.trim() {
        "complain" => eprintln!("out of range"),
        "misuse" => eprintln!("Usage: tester <command>"),
        "fail" => drop(std::fs::File::open("/no/such/file").unwrap()),
        number => report(number.parse::<u32>().unwrap()),
    }
}"#;
const VIS: &str = r#"fn report(score: u32) { println!("{score}") }
fn main() {
    let told = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();"#;
const TESTER: &str = r#"use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
fn report(score: u32) { eprintln!("Score = {score}") }
fn main() {
    let args: Vec<_> = std::env::args().collect();
    let mut solution = Command::new(&args[1]).args(&args[2..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut to_solution = solution.stdin.take().unwrap();
    to_solution.write_all(std::io::read_to_string(std::io::stdin()).unwrap().as_bytes()).unwrap();
    let mut told = String::new();
    BufReader::new(solution.stdout.take().unwrap()).read_line(&mut told).unwrap();"#;

/// Its solution repeats each input.
fn contest(tool: &str, start: &str, inputs: &[&str]) -> Space {
    let space = Space::bare();
    space
        .file("problem.toml", "objective = \"maximize\"\ntime_limit = \"20s\"")
        .file("a.py", "print(input())");
    space.file("tools/Cargo.toml", "[package]\nname = \"tools\"\nedition = \"2021\"\n");
    space.file(&format!("tools/src/bin/{tool}.rs"), format!("{start}{ENDINGS}"));
    for (number, input) in inputs.iter().enumerate() {
        space.file(&format!("tools/in/{number:04}.txt"), format!("{input}\n"));
    }
    space
}

#[test]
fn a_tester_may_reject_with_only_a_message() {
    if !has("python3") {
        return;
    }
    let space = contest("tester", TESTER, &["7", "complain", "nonsense"]);
    space.json("run a.py --no-diagnose").exits(1).tests("AC WA WA").says("out of range");
    space.json("history .").has("/runs", "failures", "2");
    space.file("tools/in/0001.txt", "misuse\n").json("run a.py -t 0001 --no-diagnose").exits(2).tests("JE");

    // Its words for a valid output are not known, so they must not be taken for a rejection.
    let path = "tools/src/bin/tester.rs";
    space.file(path, space.read(path).replace("Score = ", "Points: "));
    space.json("run a.py -t 0000 --no-diagnose").exits(2).tests("JE");
}

#[test]
fn a_vis_that_panics_on_an_output_rejects_it() {
    if !has("python3") {
        return;
    }
    let space = contest("vis", VIS, &["7", "nonsense"]);
    space.json("run a.py --no-diagnose").exits(1).tests("AC WA").says("ParseIntError");
    space.json("history .").has("/runs", "failures", "1");
    space.file("tools/in/0001.txt", "fail\n").json("run a.py -t 0001 --no-diagnose").exits(2).tests("JE");
}

#[test]
fn kattis_defines_no_online_judge() {
    let space = Space::new();
    space.test("1", "", "0\n");
    let rust = r#"fn main() { println!("{}", u8::from(cfg!(ONLINE_JUDGE) || std::env::var("ONLINE_JUDGE").is_ok())) }"#;
    space.file("solutions/p/a.rs", rust).file("solutions/p/b/src/main.rs", rust);
    space.file("solutions/p/b/Cargo.toml", "[package]\nname = \"b\"\nedition = \"2021\"\n");
    if has("gcc") {
        let c = "#include <stdio.h>\nint main() {\n#ifdef ONLINE_JUDGE\nputs(\"1\");\n#else\nputs(\"0\");\n#endif\n}";
        space.file("solutions/p/c.c", c);
    }
    for (site, verdict) in [("kattis", "AC"), ("codeforces", "WA")] {
        let done = space.json(&format!("run p --site {site} --no-diagnose"));
        let verdicts = done.each("/runs", "verdict");
        assert!(
            verdicts.len() >= "AC AC".len() && verdicts.split(' ').all(|got| got == verdict),
            "{site}: {verdicts}"
        );
    }
}
