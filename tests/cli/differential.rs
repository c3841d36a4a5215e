//! Awkward programs, judged cold, warm and after an edit, beside the plain compiler and runtime.
//!
//! tests/fixtures/awkward has them, a file for each language. `=== title` starts a program, and
//! `--- path` one of its files, the main one first. The edit turns each `EDIT` from 1 into 2, and
//! creates the files that start with `+++ path`. `HERE` is the program's folder, and `include` in it is
//! on the search path.

use std::path::Path;

use crate::space::{Done, Space, files_below, has};

/// This stands in for `bits/stdc++.h`, and compiles in a tenth of the time. `builds` has a test of the real one.
const SMALL_HEADER: &str = "#include <cassert>\n#include <cstdio>\n#include <vector>\n";

struct AwkwardProgram {
    title: &'static str,
    files: Vec<AwkwardFile>,
}

struct AwkwardFile {
    path: &'static str,
    text: String,
    comes_with_edit: bool,
}

/// The exit code and the output. None if the program does not compile.
type Behaviour = Option<(i64, String)>;

/// Shell commands, in which `$1` is the source and `$2` an empty folder.
struct PlainTools {
    compile: &'static str,
    run: &'static str,
}

fn parse(fixture: &'static str) -> Vec<AwkwardProgram> {
    let mut programs: Vec<AwkwardProgram> = Vec::new();
    for line in fixture.lines() {
        if let Some(title) = line.strip_prefix("=== ") {
            programs.push(AwkwardProgram { title, files: Vec::new() });
            continue;
        }
        let files = &mut programs.last_mut().unwrap().files;
        match line.split_once(' ') {
            Some((sign @ ("---" | "+++"), path)) => {
                files.push(AwkwardFile { path, text: String::new(), comes_with_edit: sign == "+++" });
            }
            _ => files.last_mut().unwrap().text += &format!("{line}\n"),
        }
    }
    programs
}

/// Touches only the files that the edit changes.
fn write(space: &Space, program: &AwkwardProgram, is_edited: bool) {
    for file in &program.files {
        let is_due = if is_edited {
            file.comes_with_edit || file.text.contains("EDIT")
        } else {
            !file.comes_with_edit
        };
        if is_due {
            let text = file.text.replace("EDIT", if is_edited { "2" } else { "1" });
            space.file(file.path, text.replace("HERE", space.path("").to_str().unwrap()));
        }
    }
}

fn plainly(space: &Space, tools: &PlainTools, source: &Path) -> Behaviour {
    let folder = tempfile::tempdir().unwrap();
    let shell = |script: &str| {
        let mut command = space.program("bash");
        command.args(["-c", script, "bash"]).arg(source).arg(folder.path());
        Done::of(command.env("GOCACHE", space.outer.path().join("go")))
    };
    if shell(tools.compile).code != Some(0) {
        return None;
    }
    let ran = shell(tools.run);
    Some((ran.code.expect("no program here dies of a signal").into(), ran.stdout))
}

fn judged(space: &Space, source: &str) -> (Behaviour, Done) {
    let done = space.json(&format!("run {source} --input ../empty --time-limit 60s --no-diagnose"));
    if done.each("/runs", "verdict") == "CE" {
        return (None, done);
    }
    let test = done.test(0);
    let kept = test["evidence"]["files"].as_array().into_iter().flatten().find(|file| file[0] == "output");
    let output = kept.map(|file| std::fs::read_to_string(file[1].as_str().unwrap()).unwrap());
    (Some((test["exit_code"].as_i64().unwrap_or(-1), output.unwrap_or_default())), done)
}

/// All programs of a language share a cache, as a user's do.
fn compare(fixture: &'static str, tools: &PlainTools) -> Space {
    let space = Space::new().with_cold_cache().with_users_python().with_stock_rust();
    space.file("../empty", "").file("../system/bits/stdc++.h", SMALL_HEADER);
    let system = space.outer.path().join("system");
    let cpp = format!("[languages.cpp]\nflags = ['-isystem', {system:?}]\nreadable = [{system:?}]");
    let mut differences = Vec::new();
    for program in parse(fixture) {
        std::fs::remove_dir_all(space.path("")).unwrap();
        std::fs::create_dir_all(space.path("include")).unwrap();
        // Without include paths, the judge has to guess whether a source uses the library.
        let has_include = program.files.iter().any(|file| file.path.starts_with("include/"));
        let include_paths = if has_include { "include_paths = [\"include\"]" } else { "" };
        space.file("judge.toml", format!("compile_timeout = \"10m\"\n{include_paths}\n{cpp}"));

        let source = program.files[0].path;
        let mut plain_results = Vec::new();
        for (is_edited, rounds) in [(false, &["cold", "warm"]), (true, &["edited", "edited and warm"])] {
            write(&space, &program, is_edited);
            let plain = plainly(&space, tools, &space.path(source));
            for round in rounds {
                let (ours, done) = judged(&space, source);
                if ours != plain {
                    differences.push(format!(
                        "{}, {round}: {ours:?}, not {plain:?}\n{}",
                        program.title, done.stdout
                    ));
                }
            }
            plain_results.push(plain);
        }
        assert!(plain_results[0].is_some(), "{}: it does not compile", program.title);
        assert_ne!(plain_results[0], plain_results[1], "{}: the edit changes nothing", program.title);
    }
    assert!(differences.is_empty(), "{}", differences.join("\n\n"));
    space
}

#[test]
fn cpp() {
    if has("g++") {
        let compile = r#"g++ -O2 -std=gnu++20 -pthread -I include -isystem ../system -o "$2/main" "$1""#;
        let space = compare(
            include_str!("../fixtures/awkward/cpp.txt"),
            &PlainTools { compile, run: r#""$2/main""# },
        );
        assert!(files_below(&space.cache()).iter().any(|path| path.ends_with("stdc++.h.gch")));
    }
}

#[test]
fn c() {
    if has("gcc") {
        let compile = r#"gcc -O2 -std=gnu17 -pthread -I include -o "$2/main" "$1" -lm"#;
        compare(include_str!("../fixtures/awkward/c.txt"), &PlainTools { compile, run: r#""$2/main""# });
    }
}

#[test]
fn rust() {
    let compile = r#"rustc --edition=2021 -O -o "$2/main" "$1""#;
    compare(include_str!("../fixtures/awkward/rust.txt"), &PlainTools { compile, run: r#""$2/main""# });
}

#[test]
fn python() {
    if has("python3") {
        let tools = PlainTools { compile: "", run: r#"PYTHONPATH=include python3 -B "$1""# };
        compare(include_str!("../fixtures/awkward/python.txt"), &tools);
    }
}

#[test]
fn pypy() {
    if has("pypy3") {
        let fixture =
            include_str!("../fixtures/awkward/python.txt").replace("a.py\n", "a.py\n#!/usr/bin/env pypy3\n");
        compare(fixture.leak(), &PlainTools { compile: "", run: r#"PYTHONPATH=include pypy3 -B "$1""# });
    }
}

#[test]
fn java() {
    if has("javac") {
        let compile =
            r#"javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -sourcepath .:include -d "$2" "$1""#;
        let run = r#"class=${1#"$PWD"/}; java -cp "$2" "${class%.java}""#;
        compare(include_str!("../fixtures/awkward/java.txt"), &PlainTools { compile, run });
    }
}

#[test]
fn kotlin() {
    if has("kotlinc") {
        let compile =
            r#"kotlinc -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -include-runtime -d "$2/main.jar" "$1""#;
        let run = r#"java -cp "$2/main.jar" round.a.Main"#;
        compare(include_str!("../fixtures/awkward/kotlin.txt"), &PlainTools { compile, run });
    }
}

#[test]
fn go() {
    if has("go") {
        let compile = r#"GO111MODULE=off go build -o "$2/main" "$1""#;
        compare(include_str!("../fixtures/awkward/go.txt"), &PlainTools { compile, run: r#""$2/main""# });
    }
}

#[test]
fn javascript() {
    if has("node") {
        let tools = PlainTools { compile: r#"node --check "$1""#, run: r#"node "$1""# };
        compare(include_str!("../fixtures/awkward/javascript.txt"), &tools);
    }
}
