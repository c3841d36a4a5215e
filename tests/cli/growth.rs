//! `judge time --growth`. How well it fits and predicts is for the model's own tests, and for the benchmark.

use serde_json::Value;

use crate::space::{Done, Space, on_numbers, undisturbed};

/// Uses so many microseconds of CPU time, however busy the machine is.
fn burning(microseconds: &str) -> String {
    let body = format!("let until = {microseconds}; while unsafe {{ clock() }} < until {{}}");
    on_numbers(&body) + "extern \"C\" { fn clock() -> i64; }\n"
}

fn generator(input: &str) -> String {
    format!(
        "fn main() {{ let size: usize = std::env::args().nth(2).unwrap().parse().unwrap(); println!({input}); }}"
    )
}

fn lone(solution: &str, input: &str) -> Space {
    let space = Space::bare();
    space.file("a.rs", solution).file("gen.rs", generator(input));
    space
}

fn solution(done: &Done) -> Value {
    done.report()["problems"][0]["solutions"][0].take()
}

const GROWTH: &str = "time a.rs --generator gen.rs --duration 2s --growth";

#[test]
fn a_lone_file_gets_a_model_and_a_prediction_against_the_limit() {
    let space = lone(&burning("n[0] * n[0] / 1000"), r#""{}", size * 2000"#);
    let is_quadratic = |done: &Done| solution(done)["growth"]["model"] == "n^2";
    let done =
        undisturbed(|| space.json(GROWTH), is_quadratic).exits(1).has("/problems", "n_is", "first_number");
    let growth = solution(&done)["growth"].take();
    assert_eq!(growth["n"], 200_000);
    assert!((30_000.0..50_000.0).contains(&growth["predicted_ms"].as_f64().unwrap()), "{growth}");
    assert!((40_000..50_000).contains(&growth["largest_n_in_limit"].as_u64().unwrap()), "{growth}");
    assert_eq!(growth["points"][0]["n"], 2000);

    let args = format!("{GROWTH} 100 --html page.html --time-limit 200s");
    let done = undisturbed(|| space.run(&args), |done| done.stdout.contains("about n^2"));
    done.exits(0).says("at n = 200,000; within the limit").says("limit │--").says("●");
    assert!(space.read("page.html").contains("<svg class=\"growth\""));
}

#[test]
fn n_is_what_grows_with_size() {
    for (input, measure, n) in [
        (r#""1 {}", "7 ".repeat(size)"#, "tokens", 101),
        (r#""{}", "0".repeat(size)"#, "bytes", 101),
        (r#""1 {size}""#, "size", 100),
    ] {
        let space = lone(&burning("20000"), input);
        let is_flat = |done: &Done| solution(done)["growth"]["model"] == "1";
        let done = undisturbed(|| space.json(GROWTH), is_flat).exits(0).has("/problems", "n_is", measure);
        assert_eq!(
            [&solution(&done)["growth"]["n"], &solution(&done)["growth"]["measured"]],
            [&Value::from(n), &true.into()]
        );
    }
}

#[test]
fn a_cliff_or_a_crash_is_said_and_not_fitted() {
    let space = lone(&burning("if n[0] > 50 { 60_000_000 } else { 0 }"), r#""{size}""#);
    let done = space.json(GROWTH).says("stopped after");
    assert_eq!(solution(&done)["growth"], Value::Null);

    space.file("a.rs", on_numbers("assert!(n[0] < 3)"));
    let done = space.json(GROWTH).exits(1).says("it is RE at n = 3, on `generator 1 3`");
    assert_eq!(solution(&done)["growth"], Value::Null);
}

#[test]
fn what_is_missing_or_mistyped_is_named() {
    let space = lone("oops", r#""1 {}", size * 0"#);
    space.run("time a.rs --growth").exits(2).says("--generator");
    space.run("time --growth a.rs").exits(2).says("before --growth");
    space.run(&format!("{GROWTH} --format csv")).exits(2).says("--format json");
    space.run(GROWTH).exits(2).says("gen.rs prints the same for SIZE 1 and 100");
    space
        .file("gen.rs", generator(r#""{size}""#))
        .run(&format!("{GROWTH} 2e5"))
        .exits(2)
        .says("a.rs does not compile");
}

#[test]
fn an_overflow_on_the_largest_input_is_told() {
    let space = lone(&on_numbers(r#"println!("{}", n[0] as i16 * 1000);"#), r#""{size}""#);
    let growth = "time a.rs --generator gen.rs --duration 20s --growth";
    space.run(&format!("{growth} 40")).exits(0).says("a.rs:5: panic: attempt to multiply with overflow");
    space.run(&format!("{growth} 30")).exits(0).omits("overflow");
}
