//! The failing case of an input that starts with a count of cases.

use serde_json::{Value, json};

use crate::space::Space;

/// Reads cases of a length and a list, and runs `body` on each list `v`. `kept` outlives a case.
fn on_lists(body: &str) -> String {
    format!(
        "#![allow(unused)]\nfn main() {{\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
         let mut n = text.split_whitespace().map(|n| n.parse::<i64>().unwrap());\n    let mut kept = 0;\n    \
         for _ in 0..n.next().unwrap() {{\n        let length = n.next().unwrap();\n        \
         let v: Vec<i64> = (0..length).map(|_| n.next().unwrap()).collect();\n        {body}\n    }}\n}}\n"
    )
}

const RIGHT: &str = r#"println!("{}", v.iter().max().unwrap());"#;
const FROM_ZERO: &str = r#"println!("{}", v.iter().fold(0, |a, b| a.max(*b)));"#;
const NOT_RESET: &str = r#"kept = v.iter().fold(kept, |a, b| a.max(*b)); println!("{kept}");"#;

/// Forty cases whose answers rise, but for the 27th.
fn forty(odd_one: &[i64]) -> Space {
    let (mut input, mut answer) = ("40\n".to_owned(), String::new());
    for number in 1..=40 {
        let list = if number == 27 {
            odd_one.to_vec()
        } else {
            (0..=number % 3).map(|back| number + 9 - back).collect()
        };
        let words: Vec<_> = list.iter().map(i64::to_string).collect();
        input += &format!("{}\n{}\n", list.len(), words.join(" "));
        answer += &format!("{}\n", list.iter().max().unwrap());
    }
    let space = Space::new();
    space.test("1", &input, &answer);
    space
}

/// Judges `solution`, and returns the case that the report blames.
#[track_caller]
fn with_case(space: &Space, solution: &str) -> Value {
    let done = space.file("solutions/p.rs", solution).json("run p");
    assert!(done.test(0)["case"].is_object(), "{}", done.stdout);
    done.test(0)["case"].take()
}

#[test]
fn a_wrong_case_is_named_and_shown_alone() {
    let space = forty(&[-5, -3]);
    let case = with_case(&space, &on_lists(FROM_ZERO));
    assert_eq!([&case["number"], &case["of"], &case["fails_alone"]], [&json!(27), &json!(40), &json!(true)]);
    assert_eq!([&case["input"], &case["expected"], &case["output"]], ["1\n2\n-5 -3\n", "-3", "0"]);
    assert_eq!(std::fs::read_to_string(space.path(case["file"].as_str().unwrap())).unwrap(), "1\n2\n-5 -3\n");

    let shown = space
        .run("run p --html page.html")
        .exits(1)
        .says("case 27 of 40")
        .says("fails. Here it is by itself:")
        .says("│ -5 -3")
        .stdout;
    assert!(shown.find("case 27 of 40") < shown.find("actual"), "{shown}");
    assert!(space.read("page.html").contains("case 27 of 40"));
    space.run("run p --no-diagnose").exits(1).omits("case 27");
}

#[test]
fn state_that_is_not_reset_is_told_apart() {
    let case = with_case(&forty(&[3, 1]), &on_lists(NOT_RESET));
    assert_eq!(
        [&case["number"], &case["fails_alone"], &case["fails_after"]],
        [&json!(27), &json!(false), &json!(26)]
    );
}

#[test]
fn a_crash_has_its_case_too() {
    let case =
        with_case(&forty(&[7, 0]), &on_lists(&format!("std::hint::black_box(9 / v[v.len() - 1]); {RIGHT}")));
    assert_eq!([&case["number"], &case["input"]], [&json!(27), &json!("1\n2\n7 0\n")]);
}

#[test]
fn a_checker_decides_which_case_is_wrong() {
    let space = forty(&[-5, -3]);
    let checker = r#"fn main() {
        let read = |n| std::fs::read_to_string(std::env::args().nth(n).unwrap()).unwrap();
        std::process::exit(i32::from(!read(2).split_whitespace().eq(read(3).split_whitespace())));
    }"#;
    space.file("problems/p/checker.rs", checker);
    assert_eq!(with_case(&space, &on_lists(FROM_ZERO))["number"], 27);
}

#[test]
fn cases_of_no_known_shape_are_cut_by_what_the_solution_reads() {
    let space = Space::new();
    space.test("1", "5\n4\n0\n1\n2\n3\n0\n9\n9\n0\n7\n50\n0\n1\n0\n", "4\n6\n18\n57\n1\n");
    let until_zero = r#"fn main() {
        let mut n = std::io::stdin().lines().map(|line| line.unwrap().parse::<i64>().unwrap());
        for _ in 0..n.next().unwrap() {
            let mut sum = 0;
            while let number @ 1.. = n.next().unwrap() { sum += number % 50; }
            println!("{sum}");
        }
    }"#;
    let case = with_case(&space, until_zero);
    assert_eq!([&case["number"], &case["input"]], [&json!(4), &json!("1\n7\n50\n0\n")]);
}

#[test]
fn nothing_is_claimed_of_an_input_that_only_looks_like_cases() {
    let space = Space::new();
    let reading = |body: &str| {
        format!(
            "fn main() {{ let n: Vec<i64> = std::io::stdin().lines().map(|l| l.unwrap().parse().unwrap()).collect(); {body} }}"
        )
    };
    // Queries on one running total, and one list that has one answer.
    let totals = r#"let mut t = 0; for v in &n[1..=n[0] as usize] { t += v % 50; println!("{t}"); }"#;
    let total = r#"println!("{}", n[1..=n[0] as usize].iter().map(|v| v % 50).sum::<i64>());"#;
    for (body, answer) in [(totals, "1\n3\n6\n10\n60\n66\n"), (total, "66\n")] {
        space.test("1", "6\n1\n2\n3\n4\n50\n6\n", answer).file("solutions/p.rs", reading(body));
        assert_eq!(space.json("run p").tests("WA").test(0)["case"], Value::Null, "{body}");
    }
}

#[test]
fn queries_are_no_cases_even_for_a_solution_that_forgets_them() {
    let space = Space::new();
    let echo = r#"println!("{}", v[0]);"#;
    space
        .test("1", "5\n1\n3\n1\n5\n1\n7\n1\n3\n1\n9\n", "3\n5\n7\n7\n9\n")
        .file("solutions/p/a.rs", on_lists(echo));
    assert_eq!(space.json("run p").tests("WA").test(0)["case"], Value::Null);

    space.test("1", "5\n1\n3\n1\n5\n1\n7\n1\n2\n1\n9\n", "3\n5\n7\n7\n9\n");
    space.file("solutions/p/brute.rs", on_lists(NOT_RESET));
    assert_eq!(space.json("run p -s a").tests("WA").test(0)["case"], Value::Null);
}

#[test]
fn errors_that_cancel_out_in_the_count_of_lines_mislead_nobody() {
    let space = Space::new();
    let parities = r#"for x in v { if x < 0 { println!("0") } if x != 0 { println!("{}", x & 1) } }"#;
    space
        .test("1", "3\n2\n2 0\n2\n4 3\n2\n-2 5\n", "0\n0\n0\n1\n0\n1\n")
        .file("solutions/p.rs", on_lists(parities));
    assert_eq!(space.json("run p").tests("WA").test(0)["case"], Value::Null);

    space.test("1", "5\n1\n2\n1\n8\n1\n3\n1\n4\n1\n6\n", "YES\n1\nYES\n4\nNO\nYES\n2\nYES\n3\n");
    let halves = r#"if v[0] == 6 { println!("NO") } else { println!("YES\n{}", v[0] / 2) }"#;
    let case = with_case(&space, &on_lists(halves));
    assert_eq!([&case["number"], &case["expected"]], [&json!(3), &Value::Null]);
}

#[test]
fn stress_cuts_an_input_down_to_its_case_and_prints_it() {
    let space = forty(&[-5, -3]);
    let input = space.read("problems/p/tests/1.in");
    space.file("problems/p/generator.rs", format!("fn main() {{ print!({input:?}); }}"));
    space.file("solutions/p/brute.rs", on_lists(RIGHT)).file("solutions/p/main.rs", on_lists(FROM_ZERO));
    space.run("stress p --seed 1").exits(1).says("│ -5 -3").omits("│ 40");
}
