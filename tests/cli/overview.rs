//! The order of a report: verdicts at once, the best clue before the evidence, and a table after many problems.

use crate::space::{Space, has, on_numbers, printing, sum};

const OVERFLOWING: &str = "let total = n[0] as i32 + n[1] as i32;\n    println!(\"{total}\");";

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("{part:?} is not in its place in:\n{text}")).1;
    }
}

fn add_problem(space: &Space, id: &str, file: &str, source: &str) {
    space
        .file(&format!("problems/{id}/tests/1.in"), "1 2\n")
        .file(&format!("problems/{id}/tests/1.out"), "3\n");
    space.file(&format!("solutions/{file}"), source);
}

#[test]
fn what_the_checked_build_finds_comes_before_the_input_and_the_diff() {
    let space = Space::new();
    space.test("1", "2000000000 2000000000", "4000000000").file("solutions/p/a.rs", on_numbers(OVERFLOWING));
    let details = ["WA on test 1", "hint:", "5 | let total", "\n    input\n", "expected 1 │", "tests/1.in"];
    let alone = space.run("run p").exits(1).stdout;
    assert_in_order(&alone, &details);
    assert_eq!(
        (alone.matches("WA on test 1").count(), alone.matches("details of").count()),
        (1, 0),
        "{alone}"
    );

    // No verdict waits for another solution's reruns, so the details follow them all.
    let among_others = space.file("solutions/p/b.rs", sum()).run("run p").exits(1).stdout;
    assert_in_order(&among_others, &[&["✗ a.rs", "✓ b.rs", "details of a.rs"], &details[..]].concat());
}

#[cfg(unix)]
#[test]
fn the_verdict_does_not_wait_for_the_reruns_and_ctrl_c_loses_no_details() {
    let space = Space::adding();
    let stalling = "if cfg!(debug_assertions) { std::thread::sleep(std::time::Duration::from_secs(900)) }";
    space.file("solutions/p.rs", format!("fn main() {{ {stalling} println!(\"-4\") }}"));
    let mut judge = space.start("run p --time-limit 99s");
    crate::space::eventually("the cause is printed", || {
        space.read("../log").contains("expected `3`, got `-4`")
    });
    assert!(!space.read("../log").contains('│'));
    assert_eq!(judge.signal("INT"), Some(130));
    assert_in_order(&space.read("../log"), &["✗ p.rs", "│ 1 2", "expected 1 │ 3", "actual   1 │ -4"]);
}

#[test]
fn many_problems_end_in_a_table_where_an_untouched_solution_has_its_one_line() {
    let space = Space::new();
    add_problem(&space, "a", "a.rs", &sum());
    add_problem(&space, "b", "b.rs", &printing("4"));
    add_problem(&space, "c", "c.rs", "fn main() {\n    todo!()\n}\n");
    space.run("new d --lang rust").exits(0);
    space.file("problems/d/tests/1.in", "1 2\n").file("problems/d/tests/1.out", "3\n");

    let report = space.run("run").exits(1).says("1 solution passed, 1 failed, 2 not written yet").stdout;
    assert_in_order(&report, &["✓ a.rs", "✗ b.rs", "expected `3`, got `4`", "where it failed"]);
    let rows = report.lines().skip_while(|line| !line.contains("where it failed")).skip(1).take(4);
    let without_time = |row: &str| {
        let cells = row.split("  ").map(str::trim).filter(|cell| !cell.is_empty() && !cell.ends_with(" ms"));
        cells.collect::<Vec<_>>().join("|")
    };
    assert_eq!(
        rows.map(without_time).collect::<Vec<_>>(),
        [
            "✓|a|a.rs|AC",
            "✗|b|b.rs|WA|test 1",
            "-|c|c.rs|RE|not written yet",
            "-|d|main.rs|WA|not written yet"
        ]
    );
    assert_eq!((report.matches("c.rs").count(), report.matches("main.rs").count()), (1, 1), "{report}");

    space.json("run").exits(1).runs("AC WA RE WA").has("/runs", "untouched", "null null true true");
    space
        .run("run c")
        .exits(1)
        .says("not written yet: it stops at solutions/c.rs:2")
        .omits("│")
        .omits("where it failed");
    space.run("run c -v").exits(1).says("│ 1 2");
}

#[test]
fn fifty_stubs_take_fifty_lines_and_a_few_more() {
    if !has("python3") {
        return;
    }
    let space = Space::new();
    for number in 0..50 {
        add_problem(&space, &format!("p{number}"), &format!("p{number}.py"), "raise NotImplementedError\n");
    }
    let report = space.run("run").exits(1).says("50 solutions not written yet").stdout;
    assert_eq!(report.lines().count(), 53, "{report}");
}

#[test]
fn a_solution_that_is_partly_written_is_shown_in_full() {
    let space = Space::adding();
    space.test("2", "0 0", "0");
    for body in ["if n[0] == 0 { todo!() } println!(\"3\");", "dbg!(&n); todo!()", "println!(\"1\"); todo!()"]
    {
        space.file("solutions/p.rs", on_numbers(body));
        space.run("run p").exits(1).says("1 solution failed").says("    input\n").omits("not written");
    }
}
