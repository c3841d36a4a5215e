//! Sources and flags as people write and save them.

use crate::space::{Done, Space, files_below, has, printing};

const RUN: &str = "run p --time-limit 60s --no-diagnose";

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{feff}{text}").replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn java(class: &str, body: &str) -> String {
    format!("class {class} {{ public static void main(String[] a) {{ {body} }} }}\n")
}

#[test]
fn a_source_in_utf16_is_as_the_clean_file_and_so_is_its_library() {
    let java = java("A", "System.out.println(_V.V);");
    for (compiler, [main, library], [main_text, library_text]) in [
        (
            "rustc",
            ["a.rs", "_v.rs"],
            ["mod _v;\nfn main() { println!(\"{}\", _v::V); }", "pub const V: u8 = 3;"],
        ),
        (
            "gcc",
            ["a.c", "v.h"],
            ["#include <stdio.h>\n#include \"v.h\"\nint main() { puts(V); }", "#define V \"3\""],
        ),
        ("python3", ["a.py", "_v.py"], ["# 木\nimport _v\nprint(_v.V)", "V = 3"]),
        ("javac", ["a.java", "_V.java"], [&java, "class _V { static int V = 3; }"]),
        ("node", ["a.js", "_v.js"], ["console.log(require('./_v'))", "module.exports = 3"]),
    ] {
        if has(compiler) {
            let space = Space::adding();
            space.file(&format!("solutions/p/{main}"), utf16(main_text));
            space.file(&format!("solutions/p/{library}"), utf16(library_text));
            space.json(RUN).runs("AC");
        }
    }
}

#[test]
fn an_error_in_a_utf16_source_names_the_users_file() {
    let space = Space::adding();
    space.file("solutions/p.rs", utf16("fn main() {\n    oops\n}"));
    space.json(RUN).runs("CE").says("--> solutions/p.rs:2");
}

#[test]
fn a_bom_does_not_hide_the_first_line() {
    if has("pypy3") {
        let source = "#!/usr/bin/env pypy3\nimport __pypy__\nprint(3)";
        let space = Space::adding();
        space.file("solutions/p/a.py", format!("\u{feff}{source}")).file("solutions/p/b.py", utf16(source));
        space.json(RUN).runs("AC AC").has("/runs", "language", "pypy pypy");
    }

    let space = Space::bare();
    space.file("p/problem.yaml", "validation: custom").file("p/.timelimit", "60");
    space.file("p/data/secret/1.in", "").file("p/data/secret/1.ans", "");
    space.file("p/output_validators/v/run", "\u{feff}#!/bin/bash\n[[ -n $BASH ]] && exit 42");
    space.file("p/submissions/accepted/a/main.rs", utf16(&printing("3")));
    space.json("run p").exits(0).runs("AC");
}

#[test]
fn python_that_is_not_utf8_is_ce_until_it_names_its_encoding() {
    if has("python3") {
        let space = Space::adding();
        let source = b"print(3)\n# r\xe9sum\xe9\n";
        let done = space.file("solutions/p.py", source).json(RUN).runs("CE");
        done.says("solutions/p.py:2: the file is not UTF-8 (byte 0xE9)").says("`# coding: cp1252`");

        for (first_lines, verdict) in [
            ("# coding: cp1252\n", "AC"),
            ("#!/usr/bin/env python3\n# -*- coding: latin-1 -*-\n", "AC"),
            ("# coding: utf-8\n", "CE"),
            ("import sys\n# coding: cp1252\n", "CE"),
        ] {
            space.file("solutions/p.py", [first_lines.as_bytes(), source].concat()).json(RUN).runs(verdict);
        }
    }
}

#[test]
fn java_that_is_not_utf8_is_ce_until_the_flags_name_its_encoding() {
    if has("javac") {
        let space = Space::adding();
        space.file("solutions/p.java", [java("A", "System.out.println(3);").as_bytes(), b"// \xe9"].concat());
        let done = space.json(RUN).runs("CE").says("solutions/p.java:2: the file is not UTF-8");

        let message = done.each("/runs", "message");
        let advice = message.split('`').nth(1).unwrap();
        space.file("judge.toml", format!("[languages.java]\n{advice}")).json(RUN).runs("AC");
    }
}

#[test]
fn what_a_source_only_mentions_is_not_copied() {
    let java =
        java("A", "/* big.txt is in samples */ String s = \"big.txt samples\"; System.out.println(3);");
    let node = "const fs = require('fs'); // from big.txt or ./samples\n/* require('./big.txt') */\n\
                if (!fs) fs.readFileSync(__dirname + '/big.txt'), require('samples');\nconsole.log(3);";
    let python = "import sys  # import samples, big.txt\nprint(3)";
    let shell = "# see big.txt\necho 3";
    for (program, file, source) in [
        ("javac", "a.java", &*java),
        ("node", "a.js", node),
        ("python3", "a.py", python),
        ("sh", "a.sh", shell),
    ] {
        if has(program) {
            let space = Space::adding().with_cold_cache();
            space
                .file("judge.toml", "[languages.shell]\nextensions = [\"sh\"]\nrun = [\"sh\", \"{source}\"]");
            space.file("solutions/p/big.txt", vec![b'1'; 20 << 20]);
            for extension in ["java", "js", "py"] {
                space.file(&format!("solutions/p/samples/unused.{extension}"), "");
            }
            space.file(&format!("solutions/p/{file}"), source).json(RUN).runs("AC");

            let is_unused = |name: &str| name.ends_with("big.txt") || name.contains("unused");
            assert!(
                !files_below(&space.cache()).iter().any(|path| is_unused(path.to_str().unwrap())),
                "{file}"
            );
        }
    }
}

#[test]
fn another_solution_can_be_imported_unless_it_would_hide_a_standard_module() {
    if has("python3") {
        let space = Space::adding();
        space.file("solutions/p/a.py", "import heapq, brute\nprint(heapq.nsmallest(1, [brute.X])[0])");
        space.file("solutions/p/brute.py", "X = 3").file("solutions/p/heapq.py", "print(3)");
        space.json(&format!("{RUN} -s a.py")).runs("AC");
    }
    if has("javac") {
        let space = Space::adding();
        let body = "System.out.println(Calc.X + new Stack<Integer>().size());";
        space.file("solutions/p/A.java", format!("import java.util.*;\n{}", java("A", body)));
        space.file("solutions/p/Calc.java", "class Calc { static int X = 3; }");
        space.file("solutions/p/Stack.java", java("Stack", ""));
        space.json(&format!("{RUN} -s A.java")).runs("AC");
    }
}

#[test]
fn a_source_that_a_package_adds_to_keeps_its_library() {
    if has("gcc") {
        let space = Space::bare();
        space.file("p/problem.yaml", "").file("p/.timelimit", "60");
        space.file("p/data/secret/1.in", "").file("p/data/secret/1.ans", "3");
        space.file(
            "p/include/c/driver.c",
            "#include <stdio.h>\nint solve();\nint main() { printf(\"%d\", solve()); }",
        );
        space.file("mine.c", "#include \"kit/three.c\"\nint solve() { return three(); }");
        space.file("kit/three.c", "int three() { return 3; }");
        space.json("run p mine.c").runs("AC");
    }
}

#[test]
fn two_main_methods_with_nothing_to_choose_by_are_named() {
    if has("javac") {
        let space = Space::adding();
        let [test, real] = ["System.out.println(0);", "System.out.println(3);"];
        space.file("solutions/p.java", java("Bits", test) + &java("Zed", real));
        space.json(RUN).runs("CE").says("a `main` method: Bits, Zed; call the one to start `Main`");
        space.file("solutions/p.java", java("Bits", test) + &java("Main", real)).json(RUN).runs("AC");

        // Neither a library's own test nor a method that is merely called `main` is a rival.
        space.file("solutions/Bits.java", java("Bits", test));
        let source = java("Zed", &format!("new Bits(); {real}")) + "class Aaa { void main() {} }";
        space.file("judge.toml", "include_paths = [\"solutions\"]").remove("solutions/p.java");
        space.file("solutions/p/x.java", source).json(RUN).runs("AC");
    }
}

#[test]
fn of_a_folder_the_class_starts_that_has_its_own_file_and_is_used_by_no_other() {
    if has("javac") {
        let space = Space::bare();
        space.file("p/problem.yaml", "").file("p/.timelimit", "60");
        space.file("p/data/secret/1.in", "").file("p/data/secret/1.ans", "3");
        let source = java("Zed", "new Bits(); System.out.println(3);") + &java("Aaa", "");
        space.file("p/submissions/accepted/a/Zed.java", source);
        space.file("p/submissions/accepted/a/Bits.java", java("Bits", "")).json("run p").runs("AC");
    }
}

#[test]
fn a_cargo_package_with_more_binaries_means_its_main_one() {
    let manifest = "[package]\nname = \"whole\"\nversion = \"0.1.0\"\nedition = \"2021\"\n";
    let space = Space::adding();
    space.file("solutions/p/whole/Cargo.toml", manifest).file("solutions/p/whole/src/main.rs", printing("3"));
    space.file("solutions/p/whole/src/bin/gen.rs", printing("1 2")).json(RUN).runs("AC");
    space.json("run p solutions/p/whole/src/main.rs").runs("AC");

    space.remove("solutions/p/whole/src/main.rs").file("solutions/p/whole/src/bin/real.rs", printing("3"));
    space.json(RUN).runs("JE").says("choose one with `default-run` under [package]");
    space
        .file("solutions/p/whole/Cargo.toml", format!("{manifest}default-run = \"real\""))
        .json(RUN)
        .runs("AC");
}

#[test]
fn the_users_flag_wins_over_the_same_one_of_ours() {
    let rust = "fn main() { if let Some(n) = Some(3) && cfg!(debug_assertions) { println!(\"{n}\"); } }";
    let c =
        "#include <stdio.h>\nint main() { if (__STDC_VERSION__ == 199901) printf(\"%d\", ONLINE_JUDGE); }";
    let go = "package main\nimport \"os\"\nvar v = \"0\"\nfunc main() { os.Stdout.WriteString(v) }";
    for (compiler, language, file, source, flags) in [
        ("rustc", "rust", "p.rs", rust, r#""--edition=2024", "-Copt-level=0""#),
        ("rustc", "rust", "p.rs", rust, r#""--edition", "2024", "-O", "-C", "debug-assertions", "-g""#),
        ("gcc", "c", "p.c", c, r#""-std=c99", "-DONLINE_JUDGE=3", "-Werror""#),
        // This one cannot be linked statically.
        ("gcc", "c", "p.c", c, r#""-std=c99", "-D", "ONLINE_JUDGE=3", "-Wl,-Bdynamic""#),
        ("go", "go", "p.go", go, r#""-tags", "mine", "-ldflags", "-X main.v=3""#),
        ("python3", "python", "p.py", "print(3)", r#""-W", "error""#),
    ] {
        if has(compiler) {
            let space = Space::adding();
            space.file("judge.toml", format!("[languages.{language}]\nflags = [{flags}]"));
            space.file(&format!("solutions/{file}"), source).json(RUN).runs("AC");
        }
    }

    let space = Space::adding();
    space
        .file("solutions/p.rs", printing("3"))
        .file("judge.toml", "[languages.rust]\nflags = [\"-o\", \"a\"]");
    space.run(RUN).exits(2).says("judge.toml").says("remove `-o` from the flags");
    space.file("judge.toml", "[languages.rust]\nflags = []").run(RUN).exits(0);
}

#[test]
fn debug_flags_add_to_the_checks_and_an_empty_list_turns_them_off() {
    let space = Space::adding();
    let source = "fn main() { let n = std::hint::black_box(if cfg!(local) { 4u8 } else { 0 }); println!(\"{}\", n + 255); }";
    space
        .file("solutions/p.rs", source)
        .file("judge.toml", "[languages.rust]\ndebug_flags = [\"--cfg=local\"]");
    space.json("run p --debug").runs("RE").says("attempt to add with overflow");
    space.file("judge.toml", "[languages.rust]\ndebug_flags = []\nflags = [\"--cfg=local\"]");
    space.json("run p --debug").runs("AC");
}

/// Judges with a `g++` that first runs `script`. Returns the arguments of each call.
fn with_wrapped_compiler(space: &Space, script: &str) -> (Done, Vec<String>) {
    let (log, real) = (space.path("../calls"), which::which("g++").unwrap());
    if !space.path("../bin/g++").exists() {
        space.script("../bin/g++", &format!("echo \"$*\" >> {log:?}\n{script}\nexec {real:?} \"$@\""));
    }
    space.file("../calls", "");
    let path = format!("{}:/usr/bin:/bin", space.path("../bin").display());
    let done = Done::of(space.command(&format!("{RUN} --sandbox off --format json")).env("PATH", path));
    let calls = space.read("../calls");
    (done, calls.lines().filter(|call| call.contains("p.cpp")).map(String::from).collect())
}

/// A workspace with a small `bits/stdc++.h`, which is quick to precompile.
fn with_small_header() -> Space {
    let space = Space::adding().with_cold_cache();
    let system = space.outer.path().join("system");
    space.file("../system/bits/stdc++.h", "#include <cstdio>\n");
    space.file("judge.toml", format!("[languages.cpp]\nflags = [\"-isystem\", {system:?}]"));
    space
}

fn twice_included(version: u8) -> String {
    format!("#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() {{ puts(\"3\"); }} // {version}")
}

#[test]
fn an_ordinary_program_is_compiled_once_with_every_shortcut_and_then_never() {
    if has("g++") {
        let space = with_small_header();
        for version in 0..3 {
            space.file("solutions/p.cpp", twice_included(version));
            let (done, calls) = with_wrapped_compiler(&space, "");
            done.runs("AC");
            assert!(calls.len() == 1 && calls[0].contains("-static"), "{calls:?}");
            assert_eq!(calls[0].contains("judge-v1/builds"), version > 0, "{calls:?}");
        }
        assert_eq!(with_wrapped_compiler(&space, "").1, [""; 0]);
    }

    let space = Space::adding().with_stock_rust();
    let is_static = "extern \"C\" { fn getauxval(kind: u64) -> u64; }\n\
                     fn main() { const AT_BASE: u64 = 7; println!(\"{}\", 3 + unsafe { getauxval(AT_BASE) }); }";
    space.file("solutions/p.rs", is_static).json(RUN).runs("AC");
}

#[test]
fn where_a_shortcut_fails_the_plain_build_decides() {
    if has("g++") {
        for sign in ["-static", "judge-v1/builds"] {
            let space = with_small_header();
            let script = format!("case \"$*\" in *{sign}*) echo 'internal error' >&2; exit 1;; esac");
            for version in 0..2 {
                space.file("solutions/p.cpp", twice_included(version));
                with_wrapped_compiler(&space, &script).0.runs("AC");
            }
            space.file("solutions/p.cpp", twice_included(2) + "\noops");
            with_wrapped_compiler(&space, &script).0.runs("CE").says("oops").omits("internal error");
        }
    }
}

#[test]
fn a_compiler_that_the_system_kills_is_not_the_sources_fault() {
    if has("g++") {
        let space = Space::adding().with_cold_cache();
        space.file("solutions/p.cpp", "int main() {}");
        let script = "case \"$*\" in *p.cpp*) kill -s KILL $$;; esac";
        with_wrapped_compiler(&space, script).0.runs("JE").says("out of memory");
    }
}
