//! A failure names its cause, down to the line of source.

use crate::space::{Done, Space, has, on_numbers, printing};

fn message(done: &Done) -> String {
    done.test(0)["message"].as_str().unwrap().into()
}

#[test]
fn an_overflow_in_rust_is_traced_to_its_line() {
    let space = Space::new().with_stock_rust();
    space.test("1", "2000000000 2000000000", "4000000000");
    space.file(
        "solutions/p.rs",
        on_numbers("let total = n[0] as i32 + n[1] as i32;\n    println!(\"{total}\");"),
    );
    let done = space
        .run("run p")
        .exits(1)
        .says("wrapped to 32 bits")
        .says("solutions/p.rs:5: panic: attempt to add with overflow")
        .says("5 | let total");
    assert!(done.stdout.find("WA on test 1") < done.stdout.find("checked build"));
    let message = message(&space.json("run p").runs("WA"));
    assert!(message.contains("wrapped to 32 bits") && message.contains("solutions/p.rs:5"), "{message}");
    space.run("run p --no-diagnose").omits("checked build");
    space.json("run p --debug").runs("RE");
    // The overflow happens inside the standard library, but the line to mend is the user's.
    space
        .file("solutions/p.rs", on_numbers("println!(\"{}\", n.iter().map(|&n| n as i32).sum::<i32>());"))
        .run("run p")
        .says("solutions/p.rs:5: panic");
}

#[test]
fn an_index_past_a_vector_or_an_array_is_traced_to_its_line() {
    let cpp = "#include <cstdio>\n#include <vector>\nint main() {\n  int n; scanf(\"%d\", &n); std::vector<int> v(n);\n  printf(\"%d\", v[n] & 0);\n}";
    let c = "#include <stdio.h>\nint a[1];\nint main() {\n  int n; scanf(\"%d\", &n);\n  printf(\"%d\", a[n]);\n}";
    for (compiler, file, source) in [("g++", "p.cpp", cpp), ("gcc", "p.c", c)] {
        if has(compiler) {
            Space::adding()
                .file(&format!("solutions/{file}"), source)
                .run("run p")
                .exits(1)
                .says("WA")
                .says(&format!("solutions/{file}:5: "))
                .says("index");
        }
    }
}

#[test]
fn a_crash_is_named_with_its_line_in_each_language() {
    for (compiler, file, source, cause) in [
        (
            "rustc",
            "p.rs",
            "fn main() {\n  dbg!(1);\n  None::<u8>.unwrap();\n}",
            "p.rs:3: panic: called `Option::unwrap()`",
        ),
        (
            "gcc",
            "p.c",
            "#include <assert.h>\nint main() {\n  assert(1 > 2);\n}",
            "p.c:3: assertion `1 > 2' failed",
        ),
        ("python3", "p.py", "def f():\n  x = 0\n  return 1 // x\nf()", "p.py:3: ZeroDivisionError"),
        (
            "javac",
            "p.java",
            "public class X {\n  public static void main(String[] a) {\n    a[0] = null; } }",
            "p.java:3: java.lang.ArrayIndexOutOfBounds",
        ),
        ("node", "p.js", "const a = null;\n\na.b = 1;", "p.js:3: TypeError"),
        ("go", "p.go", "package main\nfunc main() { var a []int\n  a[1] = 1 }", "p.go:3: index out of range"),
    ] {
        if has(compiler) {
            let message = message(
                &Space::adding()
                    .file(&format!("solutions/{file}"), source)
                    .json("run p --no-diagnose")
                    .runs("RE"),
            );
            assert!(
                message.contains(&format!("solutions/{cause}")) && message.contains("\n  3 | "),
                "{message}"
            );
        }
    }
}

#[test]
fn a_signal_is_named_in_plain_words() {
    let space = Space::adding();
    space.file("solutions/p.rs", "fn main() { unsafe { std::ptr::write_volatile(8 as *mut u8, 1) } }");
    assert_eq!(
        space.json("run p --no-diagnose").runs("RE").says("SIGSEGV (segmentation fault").test(0)["signal"],
        11
    );
}

#[test]
fn the_diff_is_side_by_side_where_there_is_room() {
    let space = Space::new();
    space
        .test("1", "x", "木木木 1\nab 2 and a tail that needs room\n")
        .file("solutions/p.rs", printing("木木木 1\nab\u{a0}2 and a tail that needs room"));
    let at = |columns: &str| Done::of(space.command("run p --no-diagnose").env("COLUMNS", columns));
    let wide = at("160").says(r"ab\u{a0}2");
    let right_side = |sign: &str| {
        let line = wide.stdout.lines().find(|line| line.contains(sign)).unwrap();
        unicode_width::UnicodeWidthStr::width(&line[..line.rfind(sign).unwrap()])
    };
    assert_eq!(right_side("1 │ 木"), right_side("2 │ ab"));
    let narrow = at("60").says("    expected 2 │ ab 2 and a tail that needs room\n                 ^^ ^\n");
    let kept = narrow.stdout.lines().find_map(|line| line.trim().strip_prefix("output ")).unwrap().trim();
    assert!(std::fs::read_to_string(kept).unwrap().ends_with("needs room\n"));
}
