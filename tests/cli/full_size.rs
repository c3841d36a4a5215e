//! The check at full size, in `run`, `time` and `bundle`.

use serde_json::Value;

use crate::space::{Done, has, on_numbers};
use crate::spec::{LIST, SPEC, right, summing};

/// A solution that is right, but for what `body` does before it prints.
fn doing(body: &str) -> String {
    right().replace("println", &format!("{body}\n    println"))
}

fn last_entry(done: &Done) -> Value {
    done.report()["runs"][0]["full_size"].as_array().unwrap().last().unwrap().clone()
}

#[test]
fn a_right_solution_runs_on_every_shape() {
    let space = summing(LIST);
    space.file("solutions/p/a.rs", right()).file("solutions/p/reference.rs", right());
    assert!(space.json("run p").exits(0).report()["runs"][0].get("full_size").is_none());
    let done =
        space.json("run p --full-size").exits(0).has("/runs/0/full_size", "verdict", &["RAN"; 13].join(" "));
    let entry = last_entry(&done);
    assert!(
        space.read(entry["input"].as_str().unwrap()).starts_with("2000\n") && entry["cpu_ms"].is_number()
    );
    space.run("run p --full-size").exits(0).says("all agreed with solutions/p/reference.rs");
    space.remove(SPEC).run("run p --full-size").exits(2).says("`judge new p --spec` starts one");
}

#[test]
fn each_kind_of_failure_comes_with_its_input() {
    let space = summing(LIST);
    space.file("problems/p/problem.toml", "time_limit = \"300ms\"\nmemory_limit = \"32MiB\"\n");
    for (body, verdict, words) in [
        ("while n[0] > 999 { std::hint::black_box(0); }", "TLE", "the limit is 300 ms"),
        ("std::hint::black_box(vec![1u8; (n[0] * n[0] * 20) as usize]);", "MLE", "32 MiB"),
        ("std::hint::black_box([0; 2000][n[0] as usize]);", "RE", "p.rs:5: panic: index out of bounds"),
        // This one needs another shape than the first.
        ("assert!(n[0] < 9 || n[1] != n[9]);", "RE", "p.rs:5"),
    ] {
        let done = space.file("solutions/p.rs", doing(body)).json("run p --full-size").exits(1).runs("AC");
        let entry = last_entry(&done);
        assert!(entry["verdict"] == verdict && entry["message"].as_str().unwrap().contains(words), "{entry}");
        let mut again = space.command("run p --no-diagnose --input");
        Done::of(again.arg(entry["input"].as_str().unwrap())).exits(1).says(verdict);
    }
    space.run("run p --full-size").exits(1).says("✗ p.rs").says("but RE at full size").omits("✓");
    space.run("run p --full-size --format junit").exits(1).says(r#"name="full size""#);
    space.run("run p --full-size --html page.html").exits(1);
    assert!(space.read("page.html").contains(r#""verdict":"RE""#));
    space.run("time p --repeat 1").exits(1).says("RE at full size");
    space.run("bundle p -o out.rs").exits(1).says("RE at full size").says("--no-tests");
    assert!(!space.path("out.rs").exists());
    space.run("bundle p -o out.rs --no-tests").exits(0);
}

#[test]
fn an_overflow_is_shown_and_fails_only_where_a_reference_proves_it_wrong() {
    let space = summing(LIST).with_stock_rust();
    let narrow =
        on_numbers("let mut total = 0i32;\nfor x in &n[1..] { total += *x as i32; }\nprintln!(\"{total}\");");
    space.file("solutions/p/a.rs", narrow);
    for command in ["run p --full-size", "bundle p"] {
        space
            .run(command)
            .exits(0)
            .says("a.rs:6: panic: attempt to add with overflow")
            .says("with a warning");
    }
    space.file(
        "solutions/p/b.rs",
        doing(r#"if cfg!(debug_assertions) { std::fs::read("input.txt").unwrap(); }"#),
    );
    space.run("bundle p -s b.rs").exits(0).says("with a warning");
    space.file("solutions/p/brute.rs", right());
    space
        .run("run p -s a.rs --full-size")
        .exits(1)
        .says("a disagreement with the reference at full size")
        .says("a.rs:6")
        .says("by solutions/p/brute.rs");

    // A reference that is too slow, or that fails, accuses nobody.
    space.file("solutions/p/a.rs", right());
    for body in ["while n[0] > 9 { std::hint::black_box(0); }", "assert!(n[0] < 9);"] {
        space.file("solutions/p/brute.rs", doing(body));
        space.run("run p -s a.rs --full-size --time-limit 300ms").exits(0).says("no output was compared");
    }
}

#[test]
fn a_reference_that_is_wrong_on_large_inputs_convicts_nobody() {
    let space = summing(LIST).with_stock_rust();
    let cut_short = on_numbers(r#"println!("{}", n[1..].iter().take(100).sum::<i64>());"#);
    space.file("solutions/p/a.rs", right()).file("solutions/p/brute.rs", &cut_short);
    let doubt = "solutions/p/brute.rs against the solution, and either may be wrong";
    for command in ["run p -s a.rs --full-size", "bundle p"] {
        space.run(command).exits(1).says(doubt).omits("WA ").omits("fails");
    }
    assert_eq!(last_entry(&space.json("run p -s a.rs --full-size").says(doubt))["disputed"], true);

    // The checked build can tell which of the two overflows.
    let narrow = on_numbers(r#"println!("{}", n[1..].iter().fold(0i32, |sum, a| sum + *a as i32));"#);
    let done = space.file("solutions/p/brute.rs", narrow).run("run p -s a.rs --full-size").exits(0);
    done.says("brute.rs:5: panic: attempt to add with overflow").says("no output was compared");

    // So can a checker that needs no answer.
    let checker = r#"fn main() {
        let sum = |at, skip| std::fs::read_to_string(std::env::args().nth(at).unwrap()).unwrap()
            .split_whitespace().skip(skip).map(|word| word.parse::<i64>().unwrap()).sum::<i64>();
        std::process::exit((sum(1, 1) != sum(2, 0)) as i32);
    }"#;
    space.file("problems/p/checker.rs", checker).file("solutions/p/brute.rs", &cut_short);
    space.run("run p -s a.rs --full-size").exits(0).says("brute.rs writes no more answers");
    space.file("solutions/p/a.rs", &cut_short).file("solutions/p/brute.rs", right());
    space.run("run p -s a.rs --full-size").exits(1).says("WA at full size").omits("either");
}

#[test]
fn growth_is_not_within_the_limit_if_the_other_shapes_cannot_be_tried() {
    let space = summing(LIST);
    space.file("solutions/p/a.rs", right()).file("solutions/p/brute.rs", right());
    // Growth checks no output, so only the other shapes meet this checker.
    space.file("problems/p/checker.rs", "fn main() { std::process::exit(3) }");
    let done = space.run("time p -s a.rs --growth --duration 1s").exits(2);
    done.says("cannot be timed on other shapes").omits("within the limit");
}

#[test]
fn the_checked_build_finds_a_harmless_looking_index() {
    if !has("gcc") {
        return;
    }
    let space = summing(LIST);
    let with_room = |room: u32| {
        format!(
            "#include <stdio.h>\nint a[{room}], pad[99];\nint main(void) {{ int n; long long s = 0; scanf(\"%d\", &n);\n\
             for (int i = 1; i <= n; i++) {{ int x; scanf(\"%d\", &x); ((volatile int *)a)[i] = x; s += x; }}\nprintf(\"%lld\\n\", s + pad[n % 9] * 0); }}\n"
        )
    };
    space.file("solutions/p.c", with_room(2000)).run("run p").exits(0);
    space.run("run p --full-size").exits(1).says("RE at full size").says("p.c:4");
    space.file("solutions/p.c", with_room(2001)).run("run p --full-size").exits(0);

    // `bundle` needs no spec to run the tests in the checked build.
    space.remove(SPEC).file("solutions/p.c", with_room(2)).run("run p").exits(0);
    space.run("bundle p").exits(1).says("RE on sample/1").says("p.c:4");
    space.remove("problems/p/tests/sample/1.in").remove("problems/p/tests/sample/1.out");
    space.test("first", "2\n1 2\n", "3\n").run("bundle p").exits(1).says("RE on test first").says("p.c:4");
}

#[test]
fn only_the_groups_with_points_say_how_large_an_input_is() {
    let space = summing(&format!("{LIST}where few\n  n <= 5\nwhere tiny\n  |a| <= 2\n"));
    space.file("problems/p/problem.toml", "[groups.few]\npoints = 1\n[groups.tiny]\npoints = 1\n");
    space.test("few/1", "1\n9\n", "9\n").test("tiny/1", "1\n1\n", "1\n");
    space.file("solutions/p.rs", doing("assert!(n[0] <= 5 || n[1..].iter().all(|a| a.abs() <= 2));"));
    let sizes = space.json("run p --full-size").exits(0).each("/runs/0/full_size", "sizes");
    assert!(sizes.contains("n = 5") && sizes.contains("n = 2000"), "{sizes}");
}

#[test]
fn an_input_that_is_too_large_is_refused_and_stops_no_bundle() {
    let space = summing(&LIST.replace("2000", "1e9"));
    space.file("solutions/p.rs", right()).run("run p --full-size").exits(2).says("over 64 MiB");
    space.run("bundle p").exits(0).says("not checked at full size");
}
