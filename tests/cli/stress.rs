//! `judge stress`.

use crate::space::{Space, on_numbers, printing, sum};
use crate::spec::{self, LIST, right};

fn generator(body: &str) -> String {
    format!(
        "#![allow(unused)]\nfn main() {{ let a: Vec<i64> = std::env::args().skip(1).map(|a| a.parse().unwrap()).collect(); let (seed, size) = (a[0], a[1]); {body} }}"
    )
}

/// A count and that many numbers, to be summed. `wrong` errs on any number above 900.
fn summing() -> Space {
    let space = Space::new();
    space.file("solutions/p/brute.rs", on_numbers(r#"println!("{}", n[1..].iter().sum::<i64>());"#));
    space.file(
        "solutions/p/wrong.rs",
        on_numbers(r#"println!("{}", n[1..].iter().map(|&n| n.min(900)).sum::<i64>());"#),
    );
    space.file("problems/p/validator.rs", on_numbers("assert!(text.lines().count() == 2 && n[0] as usize == n.len() - 1 && n.iter().all(|n| (1..=1000).contains(n)));"));
    space.file("problems/p/generator.rs", generator(r#"println!("{size}"); for i in 0..size { print!("{} ", (seed * 7 + i * 31) % (10 * size) + 1); } println!();"#));
    space.test("1", "1\n5\n", "5\n");
    space
}

#[test]
fn a_failure_is_found_shrunk_saved_and_reproduced() {
    let space = summing();
    let done = space
        .run("stress p --seed 1 --iterations 400")
        .exits(1)
        .says("solutions/p/wrong.rs fails")
        .says("shrunk from");
    assert_eq!(
        [space.read("problems/p/tests/stress/wrong-1.in"), space.read("problems/p/tests/stress/wrong-1.out")],
        ["1\n901\n", "901\n"]
    );
    let command = done.stdout.lines().find_map(|line| line.strip_prefix("reproduce with ")).unwrap();
    space.shell(&format!("{command} --no-diagnose")).exits(1).says("expected `901`, got `900`");
    space.run("stress p -s brute --iterations 5").exits(0).says("no crash").says("no answer was checked");
    space
        .run("stress p -s brute --against solutions/p/wrong.rs --iterations 1")
        .exits(0)
        .says("no failure in 1 case");
}

#[test]
fn a_long_failing_test_shrinks_to_one_element() {
    let space = summing();
    let list: Vec<_> =
        (0..1000).map(|index| if index == 333 { 950 } else { index % 800 + 1 }.to_string()).collect();
    space.test("long", &format!("1000\n{}\n", list.join(" ")), "0");
    space.run("stress p --from long --duration 60s").exits(1);
    assert_eq!(space.read("problems/p/tests/stress/wrong-1.in"), "1\n901\n");
    space.run("stress p --from 1").exits(2).says("does not fail");
}

#[test]
fn the_one_bad_case_of_many_is_picked_out() {
    let space = Space::with_examples();
    space.run("stress semi-magic -s skip_unsorted --from random/2 --duration 20s").exits(1);
    let saved = space.read("problems/semi-magic/tests/stress/skip_unsorted-1.in");
    assert!(saved.starts_with("1\n") && saved.lines().count() == 2, "{saved}");
    space
        .run("stress guess-number -s thirds --seed 1 --iterations 400")
        .exits(1)
        .says("30 guesses did not find");
    space.run("stress boj1248 -s prefix_ranks --iterations 20").exits(0);
}

#[test]
fn the_problems_own_programs_take_their_own_blame() {
    let space = summing();
    space
        .file("fixed.rs", generator(r#"println!("1\n5");"#))
        .run("stress p --generator fixed.rs --duration 200ms")
        .exits(0)
        .says("ignore its seed");
    space
        .file("invalid.rs", generator(r#"println!("1\n{}", 2000 + seed);"#))
        .run("stress p --generator invalid.rs")
        .exits(2)
        .says("the generator made an invalid input");
    space
        .file("harmless.rs", generator(r#"println!("2\n{}", seed % 9);"#))
        .run("stress p --generator harmless.rs --seed 1 --iterations 3")
        .exits(2)
        .says("the generator made an invalid input");
    space.file(
        "solutions/p/brute.rs",
        on_numbers("assert!(n[0] < 3); println!(\"{}\", n[1..].iter().sum::<i64>());"),
    );
    let done =
        space.run("stress p --seed 1 --iterations 100").exits(2).says("the reference solution gets RE");
    let kept = done.stderr.split("is kept in ").nth(1).unwrap().trim();
    assert!(std::fs::read_to_string(kept).unwrap().starts_with("3\n"));
    assert!(!space.path("problems/p/tests/stress").exists());
}

#[test]
fn the_slowest_input_is_kept() {
    let space = summing().with_stock_rust();
    let slow = "if n[0] == 100 { std::hint::black_box((0..100_000_000u64).fold(0, |a, b| std::hint::black_box(a ^ b))); } println!(\"{}\", n[1..].iter().sum::<i64>());";
    space
        .file("solutions/p/slow.rs", on_numbers(slow))
        .run("stress p -s slow --slowest --iterations 5")
        .exits(0)
        .says("takes longest");
    assert!(space.read("problems/p/tests/stress/slowest-1.in").starts_with("100\n"));
}

/// The input is SIZE, and `bad.rs` fails where `fails` holds of it.
fn sized(pause_ms: u32, fails: &str) -> Space {
    let space = Space::new();
    let pause = format!("std::thread::sleep(std::time::Duration::from_millis({pause_ms}));");
    space.file("problems/p/generator.rs", generator(&format!("{pause} println!(\"{{size}} {{seed}}\");")));
    space.file("solutions/p/reference.rs", on_numbers("println!(\"{}\", n[0]);"));
    space.file(
        "solutions/p/bad.rs",
        on_numbers(&format!("println!(\"{{}}\", if {fails} {{ 0 }} else {{ n[0] }});")),
    );
    space.test("a/1", "500 0\n", "500\n");
    space
}

#[test]
fn a_seed_gives_the_same_cases_at_any_speed_and_skips_no_small_size() {
    let origin = |pause_ms, args: &str| {
        let done = sized(pause_ms, "n[0] == 3").json(&format!("stress p --seed 1 -j 1 {args}")).exits(1);
        done.report()["found"]["origin"].take()
    };
    assert_eq!(origin(0, "--duration 60s"), "generator 3 3");
    assert_eq!(origin(700, "--duration 60s"), "generator 3 3");
    assert_eq!(origin(0, "--iterations 12"), "generator 3 3");

    let space = sized(0, "n[0] == 100");
    space.run("stress p --seed 1 --duration 1ms -j 1").exits(0).says("SIZE got only as far as");
    space.run("stress p --seed 1 --iterations 40").exits(1);
}

#[test]
fn a_new_test_that_counts_for_no_points_says_so() {
    let space = sized(0, "n[0] == 1");
    space.file("problems/p/problem.toml", "[groups.a]\npoints = 100\n");
    space.run("stress p --seed 1").exits(1).says("counts for no points").says("move its files");
    space.run("run p -s bad --no-diagnose").exits(1).says("100/100").says("counts for no points");

    space.shell("mv problems/p/tests/stress/* problems/p/tests/a").exits(0);
    space.run("run p -s bad --no-diagnose").exits(1).says(" 0/100").omits("no points");
    space.run_with_stdin("add p stress/mine", "7 0\n").exits(0).says("counts for no points");
    space.run_with_stdin("add p a/more", "7 0\n").exits(0).omits("no points");
}

#[test]
fn a_packages_accepted_submission_writes_the_answers() {
    let validator = r#"fn main() {
        let answer = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
        std::process::exit(if std::io::read_to_string(std::io::stdin()).unwrap() == answer { 42 } else { 43 });
    }"#;
    let space = Space::bare();
    space.file("k/problem.yaml", "problem_format_version: 2025-09\nname: k\nlimits: {time_limit: 5}\n");
    space.file("k/data/secret/1.in", "1 2\n").file("k/data/secret/1.ans", "3\n");
    space.file("k/output_validator/v.rs", validator).file("k/submissions/accepted/a.rs", sum());
    space.file("mine.rs", sum()).file("maker.rs", generator("println!(\"{seed} {size}\");"));
    space
        .run("stress k mine.rs --generator maker.rs --iterations 5")
        .exits(0)
        .says("a.rs writes the answers");
}

#[test]
fn the_inputs_that_a_validator_filters_out_are_counted() {
    let space = spec::summing(LIST);
    space.file("solutions/p.rs", right());
    let search = "stress p --seed 1 --iterations 12";
    assert!(space.json(search).exits(0).report().get("filtered").is_none());

    let rejecting = |condition: &str| on_numbers(&format!("std::process::exit(({condition}) as i32);"));
    let report = space.file("problems/p/validator.rs", rejecting("n[1] % 2 == 0")).json(search).report();
    let count = report["filtered"].as_u64().unwrap();
    space.run(search).exits(0).says(&format!("the spec made {count} more inputs, which the validator"));
    space.file("problems/p/validator.rs", rejecting("true"));
    space.run("stress p --iterations 2").exits(2).says("the validator rejected all 60 inputs");
}

#[test]
fn a_checker_that_needs_answers_is_not_asked_without_them() {
    let space = Space::new();
    space.run("new p --checker --generator").exits(0);
    let before = space.snapshot();
    space.run("stress p --iterations 3").exits(0).says("no answer was checked");
    assert_eq!(space.snapshot(), before);

    space.run_with_stdin("add p", "1 1\n").exits(0).says("until you write problems/p/tests/1.out");
    space.run("run p --no-diagnose").exits(2).says("no expected output for test 1");
    space.file("problems/p/tests/1.out", "2\n").run("run p").exits(0);
}

#[test]
fn nothing_is_shrunk_by_a_validator_that_cannot_run() {
    let space = Space::bare();
    space.file("k/problem.yaml", "problem_format_version: 2025-09\nname: k\nlimits: {time_limit: 5}\n");
    space.file("k/data/secret/1.in", "700 800\n").file("k/data/secret/1.ans", "1500\n");
    space.file("k/submissions/accepted/a.rs", sum()).file("k/input_validators/v.hs", "main = pure ()\n");
    space.file("mine.rs", printing("-1"));
    space
        .run("stress k mine.rs --from secret/1")
        .exits(2)
        .says("needs an input.spec or a validator")
        .says("v.hs cannot run");
}

#[test]
fn a_failure_gets_the_diagnosis_that_run_gives() {
    let space = summing();
    let narrow = r#"println!("{}", n[1..].iter().map(|&n| n as i8 * 2).map(i64::from).sum::<i64>() / 2);"#;
    space.file("solutions/p/wrong.rs", on_numbers(narrow));
    let blame = "a checked build found solutions/p/wrong.rs:5: panic: attempt to multiply with overflow";
    space.json("stress p --seed 1 --iterations 400").exits(1).says(blame);
    space.json("run p -s wrong").exits(1).says(blame);
}

#[test]
fn a_solution_that_is_its_own_reference_is_searched_for_crashes() {
    let space = summing();
    space.file("a.rs", on_numbers("let mut a = [0; 3];\n    a[n[0] as usize] = 1;"));
    space.run("stress p a.rs --against a.rs --seed 1").exits(1).says("a.rs:6: panic: index out of bounds");
}
