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
fn an_overflow_is_blamed_only_with_evidence() {
    let space = Space::new();
    let doubling = r#"println!("{}", (n[0] as i32 * 2) % 7);"#;
    space.test("2", "2000000000", "3").file("solutions/p.rs", on_numbers(doubling));
    space.json("run p").says("nothing shows that it causes the failure").says("p.rs:5").omits("build found");

    space.test("1", "1", "2").json("run p").says("a checked build found solutions/p.rs:5");
    space.json("run p -t 2").says("a checked build found solutions/p.rs:5");

    // It overflows on this test too, and gets it right.
    space.test("1", "2147483647", "-2").json("run p").says("on a passing test too").omits("build found");
}

#[test]
fn a_hash_is_not_blamed_because_a_short_input_does_not_wrap() {
    let space = Space::new();
    space.test("1", "1", "1").test("2", "30", "30");
    let in_rust = "let mut h = 0usize;\n    for _ in 0..n[0] { h = h * 1000003 + 7; }\n    \
                   println!(\"{}\", usize::from(h > 0));";
    space.file("solutions/p.rs", on_numbers(in_rust)).json("run p").says("may be meant").omits("build found");
    if has("gcc") {
        let in_c = "#include <stdio.h>\nlong long h[99];\nint main() {\n  int n; scanf(\"%d\", &n);\n  \
                    for (int i = 0; i < n; i++) h[i + 1] = h[i] * 1000003 + 7;\n  printf(\"%d\", h[n] != 0);\n}";
        space.remove("solutions/p.rs").file("solutions/p.c", in_c);
        space.json("run p").says("may be meant").omits("build found");
    }
}

#[test]
fn a_small_float_is_named_and_no_tolerance_is_advised_for_it() {
    let space = Space::new();
    space.test("1", "3", "0.3333333333");
    space.file("solutions/p.rs", on_numbers(r#"println!("{:.10}", 1.0 / n[0] as f32);"#));
    space.json("run p").runs("WA").says("uses `f32`").omits("tolerance");
}

#[test]
fn numbers_that_are_printed_with_nothing_between_them_are_noticed() {
    let space = Space::new();
    space.test("1", "0", "9\n13\n12\n").file("solutions/p.rs", printing("91312"));
    space.json("run p").says("tokens are joined");
}

#[test]
fn an_exception_is_found_at_the_end_of_a_traceback_that_is_cut() {
    if has("python3") {
        let source = "import sys\nsys.setrecursionlimit(6000)\ndef ping(): return pong()\ndef pong(): return ping()\nping()";
        let space = Space::adding();
        space.file("solutions/p.py", source);
        assert!(message(&space.json("run p").runs("RE")).contains(": RecursionError"));
    }
}

#[test]
fn an_idiom_is_not_blamed_for_an_overflow_that_comes_after_it() {
    let body = "let last = n.len() + !0;\n    println!(\"{}\", n[0] as i32 + n[last] as i32);";
    let space = Space::new();
    space.test("1", "2000000000 2000000000", "4000000000").file("solutions/p.rs", on_numbers(body));
    space.json("run p").says("wrapped to 32 bits").says("may be meant").omits("build found");
}

#[test]
fn an_overflow_that_is_meant_hides_no_later_fault() {
    let space = Space::adding();
    let body = "let last = n.len() + !0;\n    debug_assert!(last == 0);\n    println!(\"{last}\");";
    space.file("solutions/p.rs", on_numbers(body));
    space.json("run p").says("found solutions/p.rs:6: panic: assertion failed").omits("p.rs:5");

    if has("gcc") {
        let source = "#include <stdio.h>\nint a[1];\nint main() {\n  int n; scanf(\"%d\", &n);\n  \
                      volatile int hash = n + 2147483647;\n  printf(\"%d\", a[n] == 77);\n}";
        space.remove("solutions/p.rs").file("solutions/p.c", source);
        space.json("run p").says("found solutions/p.c:6: index 1").omits("p.c:5");
        space.json("run p --debug").runs("RE").says("p.c:5: signed integer overflow");
    }
}

#[test]
fn a_variable_that_is_read_before_it_is_set_is_named() {
    // The first call leaves garbage on the stack where the second has its counts.
    let source = "#include <stdio.h>\n\
        __attribute__((noinline)) void soil(void) { volatile int a[4000]; for (int i = 0; i < 4000; i++) a[i] = i + 7; }\n\
        __attribute__((noinline)) int add(int x, int y) {\n  int sums[100];\n  \
          for (int i = 0; i < x; i++) sums[x * i] += x + y;\n  return sums[y - 2];\n}\n\
        int main() { int x, y; scanf(\"%d %d\", &x, &y); soil(); printf(\"%d\", add(x, y)); }";
    let space = Space::adding();
    if has("gcc")
        && space.shell("gcc -ftrivial-auto-var-init=zero -fsyntax-only -xc /dev/null").code == Some(0)
    {
        space.file("solutions/p.c", source).json("run p").runs("WA").says("passes if they all start at zero");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn endless_recursion_is_traced_to_its_call() {
    let space = Space::adding();
    let source = "fn depth(n: u64) -> u64 {\n    let next = n + 2;\n    depth(next) + 1\n}\n\
                  fn main() { println!(\"{}\", depth(1)); }";
    space.file("solutions/p.rs", source);
    let done = space.json("run p").runs("MLE").says("recursion too deep");
    if crate::space::has_sandbox() {
        done.says("solutions/p.rs:3: the calls on this line fill the stack");
    }
}

#[test]
fn a_validator_that_falls_over_is_not_said_to_reject() {
    let space = Space::adding();
    space.file("solutions/p.rs", crate::space::sum());
    space.file("problems/p/validator.rs", on_numbers("let third = n[2];"));
    space.run("verify p").exits(1).says("crashed, so the fault may be its own");
    space.file("problems/p/validator.rs", on_numbers("assert!(n.len() == 3);"));
    space.run("verify p").exits(1).says("assertion failed").omits("crashed");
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
