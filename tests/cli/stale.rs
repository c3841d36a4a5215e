//! A build is made again when anything that it came from has changed, and watch mode notices.

use crate::space::{Done, Space, eventually, has, printing};

const MANIFEST: &str = "[package]\nname = \"kit\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";

fn with_variable(space: &Space, args: &str, name: &str, value: &str) -> Done {
    Done::of(space.command(&format!("{args} --no-diagnose --format json")).env(name, value))
}

#[test]
fn a_variable_that_the_source_reads_while_it_compiles_is_an_input() {
    let source = "fn main() { println!(\"{}\", env!(\"ANSWER\")); }";
    let space = Space::adding();
    space.file("solutions/p/a.rs", source);
    space.file("solutions/p/whole/Cargo.toml", MANIFEST).file("solutions/p/whole/src/main.rs", source);
    for (value, verdicts) in [("3", "AC AC"), ("4", "WA WA")] {
        with_variable(&space, "run p --sandbox off", "ANSWER", value).runs(verdicts);
    }
}

#[test]
fn a_search_path_from_the_environment_and_a_linked_library_are_inputs() {
    if has("gcc") {
        let space = Space::adding();
        let folder = |name: &str| space.path(name).display().to_string();
        let archive = |value: u8| {
            let script = format!("echo 'int more = {value};' | gcc -xc -c - -o m.o && ar rcs libmore.a m.o");
            space.shell(&script).exits(0);
        };
        space.file("judge.toml", format!("[languages.c]\nflags = [\"-L{}\", \"-lmore\"]", folder("")));
        space.file("three/v.h", "#define V 3").file("four/v.h", "#define V 4");
        space.file(
            "solutions/p.c",
            "#include <stdio.h>\n#include <v.h>\nextern int more;\nint main() { printf(\"%d\", V + more); }",
        );

        archive(0);
        for (name, verdict) in [("four", "WA"), ("three", "AC")] {
            with_variable(&space, "run p --sandbox off", "CPATH", &folder(name)).runs(verdict);
        }
        archive(1);
        with_variable(&space, "run p --sandbox off", "CPATH", &folder("three")).runs("WA");
    }
}

#[test]
fn what_a_build_script_reads_is_an_input() {
    let space = Space::adding();
    let script =
        "fn main() { println!(\"cargo:rustc-env=V={}\", std::fs::read_to_string(\"v.txt\").unwrap()); }";
    space.file("solutions/p/Cargo.toml", MANIFEST).file("solutions/p/build.rs", script);
    space.file("solutions/p/src/main.rs", "fn main() { println!(env!(\"V\")); }");
    // The first build writes Cargo.lock, and so is not kept.
    for (value, verdict) in [("3", "AC"), ("3", "AC"), ("4", "WA")] {
        if !space.path("solutions/p/v.txt").exists() || space.read("solutions/p/v.txt") != value {
            space.file("solutions/p/v.txt", value);
        }
        space.json("run p --no-diagnose").runs(verdict);
    }
}

#[test]
fn the_headers_of_a_solution_that_is_linked_with_a_grader_are_inputs() {
    if has("g++") {
        let space = Space::bare();
        let info = "timelimit = 60.0\n[[tests]]\nname = \"example.in\"\nnumber = 1\n\
                    [[solutions]]\nname = \"f.cpp\"\nfunction = true";
        space.file("p/info.toml", info).file("p/gen/example_00.in", "1\n");
        space.file("p/checker.cpp", "int main() {}").file("p/sol/correct.cpp", "int main() {}");
        space.file("p/grader/grader.cpp", "int solve();\nint main() { return solve(); }");
        space.file("p/sol/f.cpp", "#include \"code.h\"\nint solve() { return CODE; }");
        space.file("p/sol/code.h", "#define CODE 0");
        for _ in 0..2 {
            space.json("run p").runs("AC AC");
        }
        space.file("p/sol/code.h", "#define CODE 1").json("run p --no-diagnose").runs("AC RE");
    }
}

#[test]
fn the_precompiled_header_follows_the_headers_that_it_was_made_from() {
    if has("g++") {
        let space = Space::adding().with_cold_cache();
        let system = space.outer.path().join("system");
        space.file(
            "judge.toml",
            format!("[languages.cpp]\nflags = [\"-isystem\", {system:?}]\nreadable = [{system:?}]"),
        );
        space.file("../system/bits/stdc++.h", "#include <cstdio>\n#define V 3\n");
        for version in 0..3 {
            let source =
                format!("#include <bits/stdc++.h>\nint main() {{ printf(\"%d\", V); }} // {version}");
            space.file("solutions/p.cpp", source).json("run p").runs("AC");
        }
        space.file("../system/bits/stdc++.h", "#include <cstdio>\n#define V 44\n");
        space.json("run p --no-diagnose").runs("WA");
    }
}

fn with_crate(space: &Space, body: &str) {
    space.file("judge.toml", "[languages.rust.dependencies]\nkit = { path = \"kit\" }");
    space.file("kit/Cargo.toml", MANIFEST).file("kit/src/lib.rs", "mod inner;\npub use inner::value;");
    space.file("kit/src/inner.rs", format!("pub fn value(n: u32) -> u32 {{\n    {body}\n}}"));
    space.file("solutions/p.rs", "fn main() { println!(\"{}\", kit::value(std::hint::black_box(4))); }");
}

#[test]
fn the_checked_build_checks_the_crates_too() {
    let space = Space::adding();
    with_crate(&space, "n + u32::MAX");
    space.json("run p").runs("AC");
    space.json("run p --debug").runs("RE").says("attempt to add with overflow").says("kit/src/inner.rs:2");
}

/// Makes each change while a judge watches, and waits for a round that says what goes with it.
fn watch(space: &Space, first: &str, changes: &[(&str, &str, &str)]) {
    let _judge = space.start("run p --watch --no-diagnose --time-limit 60s");
    let mut seen = 0;
    let mut wait_for = |words: &str| {
        eventually(words, || {
            let log = space.read("../log");
            log[seen..].split_once(words).is_some_and(|(_, after)| after.contains("watching"))
        });
        seen = space.read("../log").len();
    };

    wait_for(first);
    for (file, content, words) in changes {
        space.file(file, content);
        wait_for(words);
    }
}

#[test]
fn watch_follows_a_crate_even_while_it_does_not_compile() {
    let space = Space::adding();
    with_crate(&space, "oops");
    let changes = [
        ("kit/src/inner.rs", "pub fn value(n: u32) -> u32 { n - 1 }", "1 solution passed"),
        ("kit/src/lib.rs", "pub fn value(n: u32) -> u32 { n }", "WA on test 1"),
    ];
    watch(&space, "cannot find value `oops`", &changes);
}

#[test]
fn watch_follows_a_header_that_is_missing_and_one_that_the_checker_includes() {
    if has("gcc") {
        let space = Space::adding();
        space.file("solutions/p.c", "#include \"../kit/deep/v.inc\"\nint main() { return V; }");
        space.file("problems/p/checker.c", "#include \"../../rules/r.inc\"\nint main() { return R; }");
        space.file("rules/r.inc", "#define R 0").file("kit/deep/other.inc", "");
        let changes = [
            ("kit/deep/v.inc", "#define V 0", "1 solution passed"),
            ("rules/r.inc", "#define R 1", "WA on test 1"),
        ];
        watch(&space, "No such file", &changes);
    }
}

#[test]
fn a_rust_module_comes_from_the_first_folder_that_has_it() {
    let space = Space::adding();
    let value = |value: u8| format!("pub fn value() -> u8 {{ {value} }}");
    space
        .file("judge.toml", "include_paths = ['first', '../second']")
        .file("first/other.rs", "not Rust")
        .file("../second/kit.rs", "\u{feff}pub mod deep;\r\n// mod other;\r\npub use deep::end::value;")
        .file("../second/kit/deep/mod.rs", "macro_rules! all { ($m:ident) => { pub mod $m; } } all!(end);")
        .file("../second/kit/deep/end.rs", "pub fn value() -> u8 { include!(\"value.txt\") }")
        .file("../second/kit/deep/value.txt", "3")
        .file("solutions/_near.rs", "pub use crate::kit::value;")
        .file("solutions/p.rs", "mod _near;\nmod kit;\nfn main() { println!(\"{}\", _near::value()); }");
    space.json("run p").runs("AC");
    if crate::space::has_sandbox() {
        let trusted = format!("trusted = [{:?}]", space.path(""));
        space.file("../config/judge/judge.toml", trusted).json("run p --untrusted").runs("AC");
    }
    for (file, content, verdict) in [
        ("../second/kit/deep/value.txt", "4".into(), "WA"),
        ("first/kit/mod.rs", value(3), "AC"),
        ("solutions/kit.rs", value(4), "WA"),
    ] {
        space.file(file, content);
        space.json("run p --no-diagnose").runs(verdict);
    }

    space.remove("solutions/kit.rs").file("first/kit/mod.rs", "pub fn value() -> u8 {\n    todo!()\n}");
    space.run("run p -v").says("first/kit/mod.rs:2: panic: not yet implemented").says("2 | todo!()");
    space.file("first/kit/mod.rs", "\noops");
    space.json("run p").runs("CE").says("--> first/kit/mod.rs:2");
}

#[test]
fn watch_follows_a_rust_module_in_an_include_path_even_before_it_is_there() {
    let space = Space::adding();
    space.file("judge.toml", "include_paths = ['../lib']").file("../lib/kit/other.txt", "");
    space.file("solutions/p.rs", "mod kit;\nfn main() { println!(\"{}\", kit::inner::VALUE); }");
    let changes = [
        ("../lib/kit.rs", "pub mod inner;", "file not found for module `inner`"),
        ("../lib/kit/inner.rs", "pub const VALUE: u8 = 3;", "1 solution passed"),
        ("../lib/kit/inner.rs", "pub const VALUE: u8 = 4;", "WA on test 1"),
    ];
    watch(&space, "file not found for module `kit`", &changes);
}

#[test]
fn watch_follows_the_hidden_file_that_holds_a_packages_time_limit() {
    let space = Space::bare();
    space.file("p/problem.yaml", "name: p\n").file("p/submissions/accepted/a.py", "print(3)\n");
    space.file("p/data/secret/1.in", "1 2\n").file("p/data/secret/1.ans", "3\n").file("p/.timelimit", "60\n");
    watch(&space, "1 solution passed", &[("p/.timelimit", "soon\n", ".timelimit")]);
}

#[test]
fn the_page_of_watch_mode_never_replaces_a_source() {
    let space = Space::adding();
    space.file("solutions/p.rs", printing("3"));
    let _judge = space.start("run --watch --html solutions/p.rs");
    eventually("it refuses", || space.read("../log").contains("--html would replace solutions/p.rs"));
    assert_eq!(space.read("solutions/p.rs"), printing("3"));
}
