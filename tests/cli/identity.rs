//! One thing is never taken for another: two problems, two inputs, two limits or two tests.

use crate::space::{Done, Space, on_numbers, printing, sum};

/// A Rust program that adds its input, after using `millis` of CPU time if the first number is `when`.
fn slow_sum(when: i64, millis: u32) -> String {
    on_numbers(&format!(
        "extern \"C\" {{ fn clock() -> i64; }}
        while n[0] == {when} && unsafe {{ clock() }} < {millis} * 1000 {{}}
        println!(\"{{}}\", n.iter().sum::<i64>());"
    ))
}

/// Two problem folders called `a`, with one test and with three. Neither solution fits the other's.
fn two_days() -> Space {
    let space = Space::bare();
    space.file("day1/a/tests/1.in", "1 2\n").file("day1/a/tests/1.out", "3\n");
    space.file("day1/a/main.rs", printing("3")).file("day1/a/problem.toml", "# one\ntime_limit = 7\n");
    for test in 1..=3 {
        space.file(&format!("day2/a/tests/{test}.in"), format!("{test} 10\n"));
        space.file(&format!("day2/a/tests/{test}.out"), format!("{}\n", test + 10));
    }
    space.file("day2/a/main.rs", sum()).file("day2/a/problem.toml", "# two\ntime_limit = 9\n");
    space
}

#[test]
fn problems_of_one_name_are_told_apart_by_their_parents() {
    let space = two_days();
    space
        .json("run day1/a day2/a")
        .exits(0)
        .has("/problems", "id", "day1/a day2/a")
        .has("/runs", "problem", "day1/a day2/a")
        .has("/runs", "total_tests", "1 3")
        .has("/runs", "time_limit_ms", "7000 9000");
    space.run("run day1/a day2/a").exits(0).says("day1/a  1 test · 7 s").says("day2/a  3 tests · 9 s");
    // With no clash, the short id stays.
    space.json("run day2/a").exits(0).has("/problems", "id", "a");
}

#[test]
fn as_many_parents_are_named_as_it_takes() {
    let space = Space::bare();
    for (year, answer) in [("2024", "3"), ("2025", "4")] {
        space.file(&format!("{year}/final/a/tests/1.in"), "");
        space.file(&format!("{year}/final/a/tests/1.out"), answer);
        space.file(&format!("{year}/final/a/main.rs"), printing(answer));
    }
    space.json("run 2024/final/a 2025/final/a").exits(0).has("/runs", "problem", "2024/final/a 2025/final/a");
}

#[test]
fn lone_sources_of_one_name_are_two_problems() {
    let space = Space::bare();
    for (day, answer) in [("day1", "3"), ("day2", "4")] {
        space.file(&format!("{day}/tests/1.in"), "").file(&format!("{day}/tests/1.out"), answer);
        space.file(&format!("{day}/a.rs"), printing(answer));
    }
    space.json("run day1/a.rs day2/a.rs").exits(0).runs("AC AC").has("/problems", "id", "day1/a day2/a").has(
        "/runs",
        "problem",
        "day1/a day2/a",
    );
}

#[test]
fn time_writes_each_limit_into_its_own_problem() {
    let space = two_days();
    // Twice 510 ms is over a second, so the two proposals differ.
    space.file("day2/a/main.rs", slow_sum(1, 510));
    let done = space.json("time day1/a day2/a --repeat 1 --write").exits(0);

    let seconds = done.report()["problems"][1]["suggested_time_limit_ms"].as_u64().unwrap() / 1000;
    assert!(seconds >= 2, "{}", done.stdout);
    assert!(space.read("day1/a/problem.toml").starts_with("# one\ntime_limit = \"1s\"\n\n[timed]"));
    let second = space.read("day2/a/problem.toml");
    assert!(second.starts_with(&format!("# two\ntime_limit = \"{seconds}s\"\n\n[timed]")));
    done.has("/problems", "problem", "day1/a day2/a");
}

#[test]
fn verify_keeps_the_tests_and_findings_of_each_problem_apart() {
    let space = two_days();
    space.file("day1/a/statement.md", "Print 3.");
    for targets in ["day1/a day2/a", "day2/a day1/a"] {
        space.run(&format!("verify {targets}")).exits(0).says("day1/a  1 test").says("day2/a  3 tests");
    }
    space.json("verify day1/a day2/a").has("/findings", "problem", "day1/a day2/a day2/a").has(
        "/findings",
        "check",
        "no-validator no-statement no-validator",
    );
}

#[test]
fn runs_on_different_inputs_at_once_each_print_their_own_output() {
    const JUDGES: usize = 4;
    const ROUNDS: usize = 25;
    let space = Space::bare();
    space.file("a.rs", on_numbers(r#"println!("{}", n[0]); eprintln!("note {}", n[0]);"#));
    for number in 0..JUDGES {
        space.file(&format!("{number}.txt"), number.to_string());
    }
    space.run("run a.rs --input 0.txt").exits(0);

    for round in 0..ROUNDS {
        let start = |number| space.command(&format!("run a.rs --input {number}.txt")).spawn().unwrap();
        let judges: Vec<_> = (0..JUDGES).map(start).collect();
        let outputs: Vec<_> = judges.into_iter().map(|judge| judge.wait_with_output().unwrap()).collect();
        for (number, output) in outputs.into_iter().enumerate() {
            let done = Done::from(output).exits(0);
            assert_eq!(done.stdout, format!("{number}\n"), "in round {round}");
            done.says(&format!("note {number}"));
        }
    }
}

/// An ICPC package that states no limit, and beside it a generator whose only input is `7 1`.
fn package(accepted: &str) -> Space {
    let space = Space::bare();
    space.file("p/problem.yaml", "name: Sum").file("p/submissions/accepted/a.rs", accepted);
    space.file("p/data/secret/1.in", "1 2\n").file("p/data/secret/1.ans", "3\n");
    space.file("generator.rs", printing("7 1")).file("brute.rs", sum());
    space
}

const STRESS_PACKAGE: &str =
    "stress p mine.rs --generator generator.rs --against brute.rs --iterations 1 -j 1";

#[test]
fn stress_allows_the_time_that_run_derives() {
    // Five times 410 ms gives at least 3 s, and the default limit is 2 s.
    let space = package(&slow_sum(1, 410));
    space.file("mine.rs", slow_sum(7, 2050));
    let limit = space.json("run p mine.rs").exits(0).report()["runs"][0]["time_limit_ms"].as_u64();
    assert!(limit >= Some(3000), "{limit:?}");
    space.run(STRESS_PACKAGE).exits(0).says("no failure");
}

#[test]
fn stress_allows_no_more_than_the_time_that_run_derives() {
    let space = package(&sum());
    space.file("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 0.2}");
    space.file("mine.rs", slow_sum(7, 400));
    space.json("run p mine.rs").exits(0).has("/runs", "time_limit_ms", "200");
    reproduced(&space, STRESS_PACKAGE, "TLE").has("/runs", "time_limit_ms", "200");
}

/// Runs a `stress` that must find `verdict`, and then the command that it gives, which must too.
#[track_caller]
fn reproduced(space: &Space, stress: &str, verdict: &str) -> Done {
    let done = space.json(stress).exits(1);
    let found = &done.report()["found"];
    assert_eq!(found["test"]["verdict"], verdict, "{}", done.stdout);
    let command = found["command"].as_str().unwrap();
    space.run(stress).exits(1).says(&format!("reproduce with {command}\n"));

    let again = space.shell(&format!("{command} --no-diagnose --format json"));
    assert_eq!(again.each("/runs", "verdict"), verdict, "`{command}`:\n{}{}", again.stdout, again.stderr);
    again.exits(1)
}

/// The problem `p`, whose generator gives only `7 1`. The reference prints `answer`.
fn stressed(answer: &str) -> Space {
    let space = Space::adding();
    space.file("problems/p/generator.rs", printing("7 1")).file("solutions/p/brute.rs", printing(answer));
    space
}

const STRESS: &str = "stress p --seed 1 --iterations 1 -j 1";

#[test]
fn the_command_to_reproduce_keeps_the_limits() {
    let space = stressed("8");
    let greedy = "fn main() { std::hint::black_box(vec![1u8; 64 << 20]); println!(\"8\"); }";
    let wordy = "fn main() { println!(\"8{}\", \" \".repeat(2 << 20)); }";
    for (source, flag, verdict) in [
        (slow_sum(7, 600).as_str(), "--time-limit 150ms", "TLE"),
        (greedy, "--memory-limit 32MiB", "MLE"),
        (wordy, "--output-limit 1MiB", "OLE"),
    ] {
        space.file("solutions/p/mine.rs", source);
        reproduced(&space, &format!("{STRESS} {flag}"), verdict);
    }
}

#[test]
fn the_command_to_reproduce_keeps_a_strict_comparison() {
    let space = stressed("8 8");
    space.file("solutions/p/mine.rs", printing("8  8"));
    reproduced(&space, &format!("{STRESS} --compare exact"), "WA");
}

#[test]
fn the_command_to_reproduce_keeps_a_lenient_comparison() {
    // Without either flag, an earlier token would be the one to blame.
    let space = stressed("YES 0.5 8");
    space.file("solutions/p/mine.rs", printing("yes 0.5001 9"));
    reproduced(&space, &format!("{STRESS} --ignore-case --tolerance 1e-3"), "WA")
        .says("expected `8`, got `9`");
}

#[test]
fn the_command_to_reproduce_keeps_the_language() {
    let space = stressed("8");
    space.file("my solution.txt", printing("9"));
    let stress = format!("{STRESS} 'my solution.txt' --lang rust --against solutions/p/brute.rs");
    reproduced(&space, &stress, "WA");
}

#[test]
fn the_command_to_reproduce_checks_the_answer_in_a_package_too() {
    let space = package(&sum());
    space.file("mine.rs", printing("3"));
    let before = space.snapshot();
    reproduced(&space, STRESS_PACKAGE, "WA").says("expected `8`, got `3`");
    assert_eq!(space.snapshot(), before);

    space.file("mine.rs", slow_sum(7, 600));
    reproduced(&space, &format!("{STRESS_PACKAGE} --time-limit 150ms"), "TLE");
}

#[test]
fn a_saved_input_is_not_taken_for_a_test_of_a_neighbour() {
    let space = Space::bare();
    space.file("tests/1.in", "1 2\n").file("tests/1.out", "3\n").file("stress.rs", "fn main() {}");
    space.file("a.rs", printing("3")).file("brute.rs", sum()).file("gen.rs", printing("7 1"));
    reproduced(&space, "stress a.rs --against brute.rs --generator gen.rs --iterations 1 -j 1", "WA");
    space.json("run a.rs --no-diagnose").tests("AC WA");
}

#[test]
fn what_a_package_lacks_for_one_input_is_said() {
    let space = package(&sum());
    space.file("mine.rs", sum()).file("in", "1 2\n").file("out", "3\n");
    space.run("run p mine.rs --input in --answer out").exits(0);
    space.run("run p mine.rs --input - --answer -").exits(2).says("cannot both be stdin");

    let stress = "stress p mine.rs --generator generator.rs --iterations 1";
    space.run(stress).exits(0).says("a.rs writes the answers");
    space.remove("p/submissions/accepted/a.rs").run(stress).exits(0).says("no answer was checked");
    space.file("p/problem.yaml", "validation: custom");
    space.file("p/output_validators/v.rs", "fn main() { std::process::exit(42) }");
    space.run(stress).exits(0).says("no answer was checked");
    space.run(&format!("{stress} --against brute.rs")).exits(0);
}

#[test]
fn one_input_is_judged_by_the_rules_of_the_test_that_it_came_from() {
    let space = package(&sum());
    space.file("p/data/secret/loose/testdata.yaml", "output_validator_flags: float_tolerance 0.1");
    space.file("p/data/secret/loose/1.in", "1 2\n").file("p/data/secret/loose/1.ans", "3\n");
    space.file("p/input_validators/v.rs", "fn main() { std::process::exit(42) }");
    space.file("mine.rs", printing("3.01")).file("three.rs", printing("3"));
    reproduced(&space, "stress p mine.rs --from secret/1 --against three.rs --time-limit 9s -j 1", "WA");

    let run = "run p mine.rs --input p/data/secret/1.in --answer p/data/secret/1.ans --no-diagnose";
    space.run(run).exits(0).says("uses those of secret/loose/1");
    space.run(&format!("{run} --like secret/1")).exits(1).omits("different rules");
    space.run(&format!("{run} --like secret/9")).exits(2).says("there is no test `secret/9`");
}

#[test]
fn one_input_earns_none_of_the_points_of_a_problem() {
    let space = adding_to();
    space
        .test("big/1", "2 2\n", "4\n")
        .file("problems/p/problem.toml", "[groups.big]\npoints = 70\ninclude = [\"1\"]\n");
    let done = space.json("run p --input input.txt --answer answer.txt").exits(0).runs("AC");
    done.has("/runs", "score", "null").has("/runs", "max_score", "null");
}

#[test]
fn time_writes_no_limit_that_two_problems_would_share() {
    let space = Space::bare();
    space.file("tests/1.in", "1 2\n").file("tests/1.out", "3\n").file("a.rs", sum()).file("b.rs", sum());
    space.file("a1.in", "2 2\n").file("a1.out", "4\n");
    space.run("time a.rs b.rs --repeat 1 --write").exits(2).says("would set that of b too");
    assert!(!space.path("problem.toml").exists());
}

#[test]
fn the_solutions_folder_means_every_problem_whatever_lies_in_it() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum()).file("problems/q/tests/1.in", "").file("solutions/q/main.rs", sum());
    space.json("list solutions").exits(0).has("/problems", "id", "p q");
}

#[test]
fn gen_writes_no_test_that_would_be_read_back_as_something_else() {
    let space = stressed("8");
    space.file("problems/p/problem.toml", "[generate]\n\"output/big\" = \"1\"\nfine = \"2\"\n");
    space.run("gen p").exits(1).says("1 test written").says("output/big is not written");
    space.json("run p").exits(1).has("/runs/0/tests", "name", "1 fine output/big");
}

/// The problem `p` with its test `1`, and the files of another test to add.
fn adding_to() -> Space {
    let space = Space::adding();
    space.file("solutions/p.rs", sum()).file("input.txt", "4 5\n").file("answer.txt", "9\n");
    space
}

fn add(space: &Space, name: &str) -> Done {
    space.run(&format!("add p {name} --input input.txt --answer answer.txt"))
}

#[test]
fn add_refuses_a_name_that_would_be_read_back_as_something_else() {
    let space = adding_to();
    let before = space.snapshot();
    for name in ["output/big", "in/3", "out/3", "input/1", "edge/OUT/3", "edge//3", "./3"] {
        add(&space, name).exits(2).says(name);
        assert_eq!(space.snapshot(), before, "{name}");
    }
    space.json("run p").exits(0).has("/runs/0/tests", "name", "1");
}

#[test]
fn add_writes_no_input_beside_an_answer_that_is_there_already() {
    // `in2.txt` and `in2.out` are the test `2`.
    let space = adding_to();
    space.file("problems/p/tests/in2.txt", "2 2\n").file("problems/p/tests/in2.out", "4\n");
    let before = space.snapshot();
    add(&space, "in2").exits(2);
    assert_eq!(space.snapshot(), before);
    space.json("run p").exits(0).has("/runs/0/tests", "name", "1 2");
}

#[test]
fn whatever_add_accepts_is_read_back_under_that_name() {
    let space = adding_to();
    let mut count = 1;
    // The first two must be accepted; the others may be refused.
    for name in ["2", "edge/big", "input3", "output4", "5.out", "6.a", "7.txt", "a.in.8", "ans/9", "in/10"] {
        let before = space.snapshot();
        let done = add(&space, name);
        if done.code == Some(0) || count < 3 {
            done.exits(0);
            count += 1;
            space.json(&format!("run p -t {name}")).exits(0).has("/runs/0/tests", "name", name).tests("AC");
        } else {
            done.exits(2);
            assert_eq!(space.snapshot(), before, "{name}");
        }
        space.json("run p").exits(0).has("/runs", "total_tests", &count.to_string());
    }
}
