//! `-D`, and `judge debug`. A debugger reads its commands from a pipe here, as it would from a terminal.

use crate::space::{Done, Space, has, on_numbers, sum};

/// Test 1 passes, and test 2 has an index out of range.
fn with_two_tests() -> Space {
    let space = Space::adding();
    space.test("2", "5 7\r\n", "12\n");
    space
}

fn out_of_range() -> String {
    on_numbers(r#"println!("{}", n[0] + n[1] + vec![0; 3][n[0] as usize]);"#)
}

fn typing(space: &Space, args: &str, commands: &[&str]) -> Done {
    space.file("../typed", commands.join("\n") + "\n");
    space.shell(&format!("judge debug {args} < ../typed 2>&1"))
}

#[test]
fn a_name_is_a_cfg_in_rust_and_in_a_cargo_package() {
    let space = Space::adding();
    let source = r#"fn main() {
        let is_set = cfg!(all(LOCAL, SAY, SAY = "a \"{dir}", ONLINE_JUDGE)) && option_env!("LOCAL") == Some("1");
        if is_set && std::env::var("SAY").unwrap() == "a \"{dir}" { println!("3") }
    }"#;
    space
        .file("solutions/p/file.rs", source)
        .file("solutions/p/it/Cargo.toml", "[package]\nname = 'it'\nversion = '0.1.0'\nedition = '2021'")
        .file("solutions/p/it/src/main.rs", source);
    space.json(r#"run p -DLOCAL -D SAY=first -D 'SAY=a "{dir}'"#).runs("AC AC");
    space.json("run p --no-diagnose").runs("WA WA");
    space.json("run p -D true").exits(2).runs("JE JE").says("give -D another");
    space.run("run p -D 'a b'").exits(2).says("write NAME or NAME=VALUE");
}

#[test]
fn a_name_is_defined_as_each_other_language_has_it() {
    for (program, file, source) in [
        ("gcc", "p.c", "#include <stdio.h>\nint main() { printf(\"%d\", N * PATH); }"),
        ("python3", "p.py", "import os\nprint(os.environ['N'])"),
        (
            "javac",
            "p.java",
            "class P { public static void main(String[] a) { System.out.print(System.getProperty(\"N\")); } }",
        ),
    ] {
        if has(program) {
            let space = Space::adding();
            space.file(&format!("solutions/{file}"), source);
            let more = if program == "gcc" { "-D PATH" } else { "" };
            space.json(&format!("run p -D N=3 {more}")).runs("AC");
            space.json(&format!("run p -D N=4 {more} --no-diagnose")).runs("WA");
        }
    }
}

#[test]
fn the_problems_own_programs_get_no_name() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum()).file(
        "problems/p/checker.rs",
        r#"fn main() { assert!(!cfg!(LOCAL) && std::env::var("LOCAL").is_err()) }"#,
    );
    space.json("run p -D LOCAL").runs("AC");
}

#[test]
fn gdb_stops_on_the_line_of_a_panic_in_the_first_test_that_fails() {
    if !has("gdb") {
        return;
    }
    let space = with_two_tests();
    space
        .file("solutions/p/file.rs", format!("// expect: RE\n{}", out_of_range()))
        .file(
            "solutions/p/it/Cargo.toml",
            "[package]\nname = 'it'\nversion = '0.1.0'\n[profile.release]\nstrip = true",
        )
        .file("solutions/p/it/src/main.rs", out_of_range());
    for solution in ["solutions/p/file.rs", "solutions/p/it"] {
        typing(&space, solution, &["continue", "print n", "run", "print text"])
            .exits(0)
            .says("on test 2, where it gets RE")
            .says("$1 = Vec(size=2) = {5, 7}")
            .says(r#"$2 = "5 7\n""#);
    }
    typing(&space, "solutions/p/file.rs -t 1", &["continue"]).says("\n3\n").says("exited normally");
    space
        .run("debug p")
        .exits(2)
        .says("p has 2 solutions; name one, as in `judge debug solutions/p/file.rs`");
}

#[test]
fn gdb_shows_the_real_file_of_a_module_from_an_include_path() {
    if !has("gdb") {
        return;
    }
    let space = Space::adding();
    space
        .file("judge.toml", "include_paths = ['lib']")
        .file("lib/math.rs", "pub fn less(x: u32) -> u32 {\n    x - 4\n}")
        .file("solutions/p.rs", r#"mod math; fn main() { println!("{}", math::less(3)) }"#);
    typing(&space, "p", &["continue"]).says("where it gets WA").says("less (x=3)").says("work/lib/math.rs:2");
}

#[test]
fn gdb_stops_where_cpp_misuses_memory_and_has_a_deep_stack() {
    if !has("gdb") || !has("g++") {
        return;
    }
    let space = with_two_tests();
    let source = "#include <cstdio>\nint down(int n) { return n ? down(n - 1) + 1 : 0; }\nint main() {\n\
                  int a, b, *v = new int[3]();\nfscanf(fopen(\"a.in\", \"r\"), \"%d %d\", &a, &b);\n\
                  b += down(1000000) * FACTOR;\nreturn v[a];\n}";
    space.file("solutions/p.cpp", source).file("problems/p/problem.toml", "input_file = 'a.in'");
    typing(&space, "p -t 2 -D FACTOR=2", &["continue", "print b"])
        .exits(0)
        .says("7\treturn v[a];")
        .says("$1 = 2000007");
}

#[test]
fn pdb_keeps_the_terminal_while_the_program_reads_the_test() {
    if !has("python3") {
        return;
    }
    let space = with_two_tests();
    let solve =
        "def solve():\n    a, b = map(int, open(0).read().split())\n    print(a + b + [0, 0, 0][a])\n";
    for start in ["solve()", "import threading\nthreading.Thread(target=solve).start()"] {
        space.file("solutions/p.py", format!("{solve}{start}\n"));
        let commands =
            ["break 3", "continue", "p a * 100", "run", "continue", "p b * 100", "continue", "p a * b"];
        typing(&space, "p", &commands)
            .exits(0)
            .says("solutions/p.py(3)solve()")
            .says("(Pdb) 500\n")
            .says("(Pdb) 700\n")
            .says("IndexError")
            .says("(Pdb) 35\n");
    }
}

#[test]
fn json_says_how_to_start_the_program_and_starts_nothing() {
    if !has("python3") {
        return;
    }
    let space = Space::bare();
    space.file("a.py", "import os\nprint(input() * int(os.environ['N']))").file("mine.txt", "ab\n");
    let report = space.json("debug a.py --input mine.txt -D N=2").exits(0).omits("(Pdb)").report();
    assert_eq!((&report["debugger"], &report["test"]), (&"pdb".into(), &"input".into()));

    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    let words: Vec<_> = report["program"].as_array().unwrap().iter().map(text).collect();
    let mut command = space.program(&words[0]);
    command.args(&words[1..]).current_dir(text(&report["folder"]));
    command.envs(report["env"].as_object().unwrap().iter().map(|(name, value)| (name, text(value))));
    Done::of(command.stdin(std::fs::File::open(text(&report["stdin"])).unwrap())).exits(0).says("abab");
}

#[test]
fn what_cannot_be_debugged_is_refused_with_the_reason() {
    let space = with_two_tests();
    space.file("solutions/p.rs", sum());
    Done::of(space.command("debug p").env("PATH", space.path("nowhere")))
        .exits(2)
        .says("no debugger is on the PATH");
    space.run("debug p --untrusted").exits(2).says("outside the sandbox");
    space.run("debug p -t 3").exits(2).says("there is no test `3`");
    space.run("debug p --lang java").exits(2).says("there is no debugger for java");
    if has("gdb") {
        space.run("debug p").exits(2).says("solutions/p.rs fails no test; name one, as in `-t 1`");
        space.file("solutions/p.rs", "fn main() { oops }");
        space.run("debug p").exits(2).says("does not compile").says("`oops`");
    }
    space.file("problems/p/interactor.rs", "fn main() {}");
    space.run("debug p").exits(2).says("p is interactive");
}

#[test]
fn the_compilers_warnings_are_kept_with_the_build() {
    if !has("gdb") {
        return;
    }
    let space = Space::adding().with_cold_cache();
    let source = "fn main() { let idle = 1; }";
    space
        .file("solutions/p/file.rs", source)
        .file("solutions/p/it/Cargo.toml", "[package]\nname = 'it'\nversion = '0.1.0'\nedition = '2021'")
        .file("solutions/p/it/src/main.rs", source);
    for file in ["solutions/p/file.rs", "solutions/p/it/src/main.rs"].repeat(2) {
        let report = space.json(&format!("debug {file} -t 1")).exits(0).report();
        let warnings = report["warnings"].as_str().unwrap();
        assert!(
            warnings.starts_with(&format!("warning: unused variable: `idle`\n --> {file}:1:17")),
            "{warnings}"
        );
    }
}
