//! Mutants that are built as one program must fare as they do when each is built by itself.

use serde_json::Value;

use super::{problem, validator};
use crate::space::{Done, Space, has, on_numbers};

/// It has only 16 lists, so the search tries them all and ends by itself. The tests' own come from larger seeds.
const GENERATOR: &str = r#"fn main() {
    let words: Vec<i64> = std::env::args().skip(1).flat_map(|word| word.parse()).collect();
    let (seed, count) = if words[1] > 1000 { (words[0], words[1] - 1000) } else { (words[0] % 16, 1 + words[0] % 16 * 4) };
    println!("{count}");
    for at in 0..count { print!("{} ", (seed * 331 + at * at * 7919) % 2001 - 1000); }
}"#;
const SETTINGS: &str = "time_limit = '500ms'\n[generate]\n1 = '21 1003'\n2 = '22 1008'\n3 = '23 1020'\n";

/// What must not depend on how the mutants are built.
#[derive(Debug, PartialEq)]
struct Findings {
    mutants: u64,
    killed: u64,
    unproven: u64,
    gaps: Vec<String>,
}

fn findings(done: &Done) -> Findings {
    let problem = problem(done);
    let count = |name: &str| problem[name].as_u64().unwrap_or_else(|| panic!("{}", done.stdout));
    assert_eq!((count("unreached"), &problem["out_of_time"]), (0, &Value::Bool(false)));
    let gaps =
        problem["gaps"].as_array().unwrap().iter().map(|gap| format!("{}: {}", gap["line"], gap["to"]));
    Findings {
        mutants: count("mutants"),
        killed: count("killed"),
        unproven: count("unproven"),
        gaps: gaps.collect(),
    }
}

/// Hardens in both ways, and returns what both have found and how many mutants the log says were combined.
#[track_caller]
fn alike(space: &Space, target: &str) -> (Findings, u64) {
    let harden = |flag: &str| {
        let mut command =
            space.command(&format!("harden {target} --seed 1 --duration 2h {flag} --format json"));
        Done::of(command.env("JUDGE_LOG", "debug"))
    };
    let (combined, plain) = (harden(""), harden("--one-by-one").omits("as one program"));
    assert_eq!(findings(&combined), findings(&plain));
    let built = combined.stderr.lines().filter(|line| line.ends_with("are built as one program."));
    let counts = built.filter_map(|line| line.split(' ').find_map(|word| word.parse::<u64>().ok()));
    (findings(&plain), counts.sum())
}

#[track_caller]
fn contest_solution_fares_alike(name: &str, text: &str) {
    let space = Space::new();
    space.file("problems/p/generator.rs", GENERATOR).file("problems/p/problem.toml", SETTINGS);
    space.file(&format!("solutions/p/{name}"), text);
    let (found, combined) = alike(&space, "p");
    assert!(found.killed > 0 && found.unproven > 0 && !found.gaps.is_empty(), "{found:?}");
    assert!(combined > found.mutants / 2, "only {combined} of {} mutants were combined", found.mutants);
}

#[test]
fn a_rust_solution_with_macros_closures_and_array_types_fares_alike() {
    contest_solution_fares_alike("reference.rs", include_str!("../../fixtures/contest/graph.rs"));
}

#[test]
fn a_c_solution_fares_alike() {
    if has("gcc") {
        contest_solution_fares_alike("reference.c", include_str!("../../fixtures/contest/sieve.c"));
    }
}

#[test]
fn a_cpp_solution_with_local_arrays_and_a_redefined_int_fares_alike() {
    if has("g++") {
        contest_solution_fares_alike("reference.cpp", include_str!("../../fixtures/contest/segtree.cpp"));
    }
}

#[test]
#[ignore = "it takes a minute to build each mutant by itself"]
fn a_cpp_solution_with_templates_and_lambdas_fares_alike() {
    if has("g++") {
        contest_solution_fares_alike("reference.cpp", include_str!("../../fixtures/contest/dijkstra.cpp"));
    }
}

#[test]
#[ignore = "each search takes a minute to end by itself"]
fn bundled_problems_fare_alike() {
    for target in ["calm-stretch --group small", "forming-magic-square"] {
        let (found, combined) = alike(&Space::with_examples(), target);
        assert!(combined > found.mutants / 2, "only {combined} of {} mutants were combined", found.mutants);
    }
}

#[test]
fn a_solution_that_a_grader_calls_is_combined_and_so_is_a_module_in_it() {
    let space = Space::new();
    space.file("problems/p/validator.rs", validator(0, 0)).test("1", "5\n", "10\n");
    space.file(
        "problems/p/graders/grader.rs",
        on_numbers(r#"println!("{}", solution::pay(n[0]));"#) + "mod solution;",
    );
    space.file(
        "solutions/p/reference.rs",
        "mod rates { pub fn of(day: isize) -> i16 { if day > 6 { 9 } else { 2 } } }
        pub fn pay(days: impl TryInto<isize>) -> i16 {
            let mut sum = 0;
            for day in 0..days.try_into().ok().unwrap() { sum += rates::of(day); }
            sum
        }",
    );
    let (found, combined) = alike(&space, "p");
    assert!(combined == found.mutants && !found.gaps.is_empty(), "{combined} were combined of {found:?}");
}

/// The solution does `quirk` only in a combined program, where `choice` is the number of the mutant. An assertion
/// has no mutants of its own.
#[track_caller]
fn quirk_changes_nothing(quirk: &str) {
    let space = Space::new();
    space.file("problems/p/validator.rs", validator(0, 0)).test("1", "5\n", "10\n");
    let body = format!(
        r#"assert!(std::env::var("JUDGE_MUTANT").map_or(true, |choice| {{ {quirk}; true }}));
        let mut sum = 0;
        for day in 0..text.trim().parse().unwrap() {{ if day > 6 {{ sum += 7; }} sum += 2; }}
        println!("{{sum}}");"#
    );
    space.file("solutions/p/reference.rs", on_numbers(&body));
    let (found, combined) = alike(&space, "p");
    assert!(combined > 0 && found.killed > 0 && !found.gaps.is_empty(), "{found:?}");
}

#[test]
fn a_combined_program_that_fails_with_no_mutant_chosen_kills_none() {
    quirk_changes_nothing(r#"println!("wrong")"#);
}

#[test]
fn a_mutant_that_is_slow_only_in_a_combined_program_is_not_killed() {
    quirk_changes_nothing(r#"while choice != "0" { std::hint::spin_loop() }"#);
}

#[test]
fn a_mutant_that_meets_a_signal_only_in_a_combined_program_is_not_killed() {
    quirk_changes_nothing(r#"if choice != "0" { std::process::abort() }"#);
}

#[test]
fn a_mutant_that_passes_the_tests_only_in_a_combined_program_is_no_gap() {
    quirk_changes_nothing(r#"if n == [5] { println!("10"); std::process::exit(0) }"#);
}

#[test]
fn a_mutant_that_fails_a_new_input_only_in_a_combined_program_is_no_gap() {
    quirk_changes_nothing(r#"if n != [5] { println!("wrong") }"#);
}
