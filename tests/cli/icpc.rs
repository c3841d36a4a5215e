//! ICPC packages are judged as their specification and problemtools say.

use crate::packages::{package, with_tests};
use crate::space::{Space, has, on_numbers, printing, sum};

const CURRENT: &str = "problem_format_version: 2025-09\nlimits: {time_limit: 5}\n";
const ECHO: &str = "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";
/// Accepts. An answer `FILE NUMBER` makes it write that number into that feedback file.
const SCORING_VALIDATOR: &str =
    "#!/bin/sh\nread file number < \"$2\"\n[ -n \"$file\" ] && echo $number > \"$3/$file\"\nexit 42";

fn scored_by_answers() -> Space {
    package(&[
        ("problem.yaml", &format!("{CURRENT}type: scoring")),
        ("output_validator/run", SCORING_VALIDATOR),
        ("submissions/accepted/a.rs", ECHO),
    ])
}

#[test]
fn a_sample_only_has_to_be_accepted() {
    let space = scored_by_answers();
    space.file("p/data/secret/test_group.yaml", "require_pass: sample");
    for of_sample in ["score_multiplier.txt 0.5", "score_multiplier.txt 0", "score.txt 7"] {
        with_tests(&space, &[("sample/1", "", of_sample), ("secret/1", "", "score_multiplier.txt 0.5")]);
        space.json("run p").exits(0).tests("AC PC").has("/runs", "score", "50.0");
    }
}

#[test]
fn a_score_that_the_format_forbids_is_the_validators_fault() {
    let space = scored_by_answers();
    for (settings, answer, cause) in [
        ("score_aggregation: pass-fail", "score_multiplier.txt 0.5", "pass-fail"),
        ("max_score: unbounded", "score_multiplier.txt 0.5", "no maximum"),
        ("max_score: unbounded", "score.txt -1", "-1"),
    ] {
        with_tests(&space, &[("secret/1", "", answer)]);
        space.file("p/data/secret/test_group.yaml", settings).json("run p").exits(2).runs("JE").says(cause);
    }
}

#[test]
fn verify_finds_groups_that_add_up_to_too_much() {
    let space = package(&[
        ("problem.yaml", &format!("{CURRENT}type: scoring")),
        ("data/secret/a/test_group.yaml", "max_score: 40"),
        ("data/secret/b/test_group.yaml", "max_score: 70"),
        ("submissions/accepted/a.rs", ECHO),
    ]);
    with_tests(&space, &[("secret/a/1", "1", "1"), ("secret/b/1", "2", "2")]);
    space.run("verify p").exits(1).says("scores 110 in secret, which is over the maximum of 100");
    space.file("p/data/secret/b/test_group.yaml", "max_score: 60").run("verify p").exits(0);
}

#[test]
fn an_input_validator_gets_the_arguments_and_files_of_the_test() {
    let script = |args: &str| {
        format!("#!/bin/sh\n[ \"$*\" = '{args}' ] && [ -f given.txt -a -f own.txt ] && exit 42\nexit 43")
    };
    let space = package(&[
        ("problem.yaml", CURRENT),
        ("input_validators/README", "Not a program."),
        ("input_validators/named/run", &script("--small n 007")),
        ("input_validators/named/own.txt", ""),
        ("input_validators/other/run", &script("n 007")),
        ("input_validators/other/own.txt", ""),
        ("data/secret/test_group.yaml", "input_validator_args: {named: [--small]}\nargs: [n, 007]"),
        ("data/secret/1.files/given.txt", "1"),
        ("data/secret/2.files/given.txt", "2"),
        ("submissions/accepted/a.rs", ECHO),
    ]);
    with_tests(&space, &[("secret/1", "1", "1"), ("secret/2", "1", "1")]);
    space.run("verify p").exits(0).omits("duplicate").omits("README");
    space.file("p/data/secret/2.yaml", "args: [8]").run("verify p").exits(1).says("secret/2 is invalid");
}

#[test]
fn verify_validates_all_test_data_but_blames_no_validator_that_cannot_run() {
    let space = package(&[
        ("problem.yaml", CURRENT),
        ("input_validators/v/run", "#!/bin/sh\ngrep -qx '[0-9]*' && exit 42\nexit 43"),
        ("input_validators/strict.ctd", ""),
        ("data/invalid_input/large.in", "99\n"),
        ("data/sample/1.out", "1\n"),
        ("data/valid_outputs/1.out", "1\n"),
        ("submissions/accepted/a.rs", ECHO),
    ]);
    with_tests(
        &space,
        &[("sample/1", "1\n", "1"), ("secret/1", "2\n", "2"), ("valid_outputs/1", "1\n", "1")],
    );
    space.run("verify p").exits(0).says("only a skipped validator");

    space.remove("p/input_validators/strict.ctd");
    space.file("p/data/sample/1.out", "2\n").file("p/data/valid_outputs/1.in", "x\n");
    space
        .run("verify p")
        .exits(1)
        .says("invalid_input/large is accepted")
        .says("sample/1.out is not accepted")
        .says("valid_outputs/1 is invalid");
}

#[test]
fn tests_that_exist_only_as_recipes_are_missed_by_name() {
    let recipes = "data:\n  sample: {data: [{~: {in: '1'}}]}\n  secret:\n    data:\n      - one: gen.py 1\n      \
                   - more: {data: {a: {generate: gen.py, count: 2}, b: {generate: gen.py, count: 3..=3}}}";
    let space = package(&[
        ("problem.yaml", CURRENT),
        ("generators/generators.yaml", recipes),
        ("submissions/accepted/a.rs", ECHO),
    ]);
    space.run("run p").exits(2).says("tests are missing: data/secret has 0 of the 4").says("`bt generate`");
    with_tests(&space, &[("sample/1", "1", "1")]);
    space.run("run p").exits(2).says("`bt generate`").says("or rename that file");
    space.remove("p/generators/generators.yaml").run("run p").exits(0).says("only the samples are judged");
    space.file("p/generators/generators.yaml", recipes);
    space
        .file("p/data/secret/1-one.in", "1")
        .run("run p")
        .exits(2)
        .says("has no 1-one.ans")
        .says("`bt generate`");
    with_tests(&space, &[("secret/1-one", "1", "1")]);
    space.run("run p").exits(2).says("has 1 of the 4").says("`bt generate`");

    // What that command leaves.
    for name in ["a-1", "a-2", "b-3"] {
        with_tests(&space, &[(&format!("secret/2-more/{name}"), "1", "1")]);
    }
    space.run("run p").exits(0).omits("missing");
}

#[test]
fn files_that_make_no_test_are_named_and_tests_go_by_name() {
    let space = package(&[
        ("problem.yaml", CURRENT),
        ("data/sample/lost.ans", ""),
        ("data/secret/test_group.yaml", "accept_score: 5"),
        ("submissions/accepted/a.rs", ECHO),
        ("submissions/accepted/a (old).rs", ""),
    ]);
    with_tests(&space, &[("secret/a", "1", "1"), ("secret/a-big", "1", "1"), ("secret/a copy", "1", "1")]);
    space
        .json("run p")
        .exits(0)
        .runs("AC")
        .has("/runs/0/tests", "name", "secret/a secret/a-big")
        .says("lost.ans has no lost.in")
        .says("a copy.in is ignored")
        .says("a (old).rs is ignored")
        .says("`accept_score` is not supported");
}

#[test]
fn legacy_scores_come_from_a_test_a_group_or_problem_yaml() {
    let space = package(&[
        ("problem.yaml", "problem_format_version: 2023-07-draft\ntype: scoring"),
        (".timelimit", "5"),
        ("data/testdata.yaml", "on_reject: continue\naccept_score: 10\ngrader_flags: always_accept"),
        ("data/secret/1.yaml", "accept_score: 30"),
        ("data/secret/2.yaml", "reject_score: 2"),
        ("submissions/other/a.rs", &format!("// @EXPECTED_SCORE@: 42\n{ECHO}")),
    ]);
    with_tests(&space, &[("secret/1", "1", "1"), ("secret/2", "2", "0"), ("secret/3", "3", "3")]);
    space.json("run p").exits(0).has("/runs", "score", "42.0").has("/runs", "expected", "score 42");

    space.file("p/problem.yaml", "type: pass-fail\ntype: scoring\ngrading: {accept_score: 7}");
    space.json("run p --no-diagnose").exits(1).has("/runs", "score", "14.0").says("1.yaml has no effect");
    space.file("p/submissions/other/a.rs", format!("// @EXPECTED_SCORE@: CORRECT\n{ECHO}"));
    space.json("run p").exits(0).has("/runs", "expected", "AC");
}

#[test]
fn a_scorer_gets_every_result_that_problemtools_gives_it() {
    let sleepy = on_numbers("while n[0] == 1 { std::thread::park(); } println!(\"{}\", n[0]);");
    let space = package(&[
        ("problem.yaml", "type: scoring"),
        (".timelimit", "0.2"),
        ("data/testdata.yaml", "on_reject: continue\ngrader_flags: min"),
        ("data/sample/1.interaction", ""),
        ("submissions/other/a.rs", ECHO),
    ]);
    with_tests(&space, &[("secret/1", "1", "1"), ("secret/2", "2", "2")]);
    // A group with no tests is no zero among the scores.
    space.json("run p --time-limit 5s").has("/runs", "score", "1.0");

    with_tests(&space, &[("sample/1", "3", "3")]);
    space.file("p/graders/g/run", "#!/bin/sh\necho AC $(grep -c AC)");
    space.file("p/data/testdata.yaml", "on_reject: continue\ngrading: custom\ngrader_flags: ignore_sample");
    space.json("run p --time-limit 5s").has("/runs", "score", "2.0");

    space.file("p/problem.yaml", "").file("p/submissions/other/a.rs", sleepy);
    space.file("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted");
    space.json("run p").tests("AC TLE AC");
}

#[test]
fn every_entry_of_submissions_yaml_holds_in_any_order() {
    let space = package(&[
        ("problem.yaml", &format!("{CURRENT}type: scoring")),
        ("submissions/some/a.rs", &printing("1")),
    ]);
    with_tests(&space, &[("secret/1", "", "1"), ("secret/2", "", "2")]);
    let with_entries =
        |entries: &str| space.file("p/submissions/submissions.yaml", entries).json("run p --no-diagnose");

    with_entries("some: {score: 50}\nsome/a.rs: {required: [WA]}").exits(0).has(
        "/runs",
        "expected",
        "score 50 WA",
    );
    with_entries("'*/a.rs': {permitted: [AC]}\nsome: {permitted: [AC, WA]}").exits(1);
    with_entries("some:\n  'secret/{3, 2}': {permitted: [AC]}").exits(1).has("/runs", "surprise", "secret/2");
    with_entries("some:\n  secret/3: {permitted: [AC]}").exits(2).says("matches no test");
    with_entries("some: {permited: [AC]}").exits(2).says("`some.permited` is no known key");
    with_entries("some: {score: [1, 2, 3]}").exits(2).says("`some.score` must be");
    space.file("p/submissions/some/a.rs", "fn");
    with_entries("some: {score: 0}").exits(1).runs("CE");
}

#[test]
fn a_tle_skips_no_test_that_an_expectation_names() {
    let space = package(&[
        ("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 0.2}"),
        ("submissions/submissions.yaml", "time_limit_exceeded/*:\n  secret/*-easy: {permitted: [AC]}"),
        (
            "submissions/time_limit_exceeded/a.rs",
            &on_numbers("while n[0] == 1 { std::thread::park(); } println!(\"0\");"),
        ),
    ]);
    with_tests(&space, &[("secret/1-hard", "1", "1"), ("secret/2-easy", "2", "2")]);
    space.json("run p --no-diagnose").exits(1).tests("TLE WA");
}

#[test]
fn the_time_limit_follows_from_every_run_that_must_not_be_too_slow() {
    // Uses 60 ms of processor time for the input 2, and never ends for 3.
    let busy = on_numbers(
        r#"#[repr(C)] struct Time(i64, i64);
        unsafe extern "C" { fn clock_gettime(clock: i32, time: &mut Time) -> i32; }
        let mut time = Time(0, 0);
        while n[0] == 3 || (n[0] == 2 && time.0 == 0 && time.1 < 60_000_000) { unsafe { clock_gettime(2, &mut time) }; }
        println!("0");"#,
    );
    let limit_of = |folder: &str, entries: &str, tests: &[(&str, &str, &str)]| {
        let space = package(&[
            (
                "problem.yaml",
                "problem_format_version: 2025-09\nlimits: {time_resolution: 0.1, time_multipliers: {ac_to_time_limit: 10}}",
            ),
            ("submissions/submissions.yaml", entries),
            (&format!("submissions/{folder}/busy.rs"), &busy),
        ]);
        with_tests(&space, tests);
        let done = space.json("run p --no-diagnose -t 1").exits(0);
        done.each("/problems", "time_limit_ms").parse::<u64>().map(|limit| (limit, done)).unwrap()
    };
    let wrong = [("secret/1", "1", "0"), ("secret/2", "2", "2")];
    let slow = [("secret/1", "1", "0"), ("secret/2", "2", "0"), ("secret/3", "3", "0")];

    assert!(limit_of("wrong_answer", "", &wrong).0 >= 600);
    for setting in ["permitted: [AC]", "use_for_time_limit: lower"] {
        let entries = format!("time_limit_exceeded/*:\n  secret/2: {{{setting}}}");
        let (limit, done) = limit_of("time_limit_exceeded", &entries, &slow);
        assert!(limit >= 600);
        done.omits("could be timed");
    }
    limit_of("wrong_answer", "wrong_answer: {use_for_time_limit: false}", &wrong).1.says("could be timed");
    limit_of("wrong_answer", "wrong_answer/*: {use_for_time_limit: false}", &wrong).1.omits("could be timed");
}

#[test]
fn constants_fill_the_statement_but_not_a_users_solution() {
    let space = package(&[
        ("problem.yaml", &format!("{CURRENT}constants: {{n: {{value: 5, tex: five}}}}")),
        ("statement/problem.en.md", "At most {{n}}, or {{n.tex}}.{{nextsample}}"),
    ]);
    with_tests(&space, &[("secret/1", "1 2", "3")]);
    space.run("show p").says("At most 5, or five.").omits("nextsample");
    space.remove("p/statement/problem.en.md");
    space.file("p/statement/problem.en.tex", "Up to \\constant{n}.").run("show p").says("Up to 5.");

    if has("g++") {
        let source =
            "#include <cstdio>\nint main() { int n = 3, grid[1][1] = {{n}}; printf(\"%d\", grid[0][0]); }";
        space.file("mine.cpp", source).json("run p mine.cpp").exits(0).runs("AC");
    }
}

#[test]
fn only_programs_are_output_validators_and_flags_may_name_one() {
    let space = package(&[
        ("problem.yaml", "validation: custom"),
        (".timelimit", "5"),
        ("output_validators/README", "Not a program."),
        ("output_validators/v.ctd.template", "Nor this."),
        ("output_validators/v/run", "#!/bin/sh\n[ \"$4\" = strict ] && exit 42\nexit 43"),
        ("data/testdata.yaml", "output_validator_flags: {name: v, flags: strict}"),
        ("submissions/accepted/a.rs", &sum()),
    ]);
    with_tests(&space, &[("secret/1", "1 2", "")]);
    space.json("run p").exits(0).runs("AC").says("v.ctd.template is in no known language").omits("README");
    space.file("p/output_validators/w/run", "").run("run p").exits(2).says("keep only that one");
}

#[test]
fn a_setting_that_makes_no_sense_is_refused_by_name() {
    for (problem, group, cause) in [
        ("type: pass-fail scoring", "", "`type` has both"),
        ("validation: custom multi-pass\nlimits: {validation_passes: 0}", "", "`limits.validation_passes`"),
        ("type: scoring", "on_reject: stop", "`on_reject` must be one of: break, continue"),
        ("type: scoring", "grading: mine", "`grading` must be one of"),
        ("type: scoring", "range: 100", "`range` must be two numbers"),
    ] {
        let space = package(&[
            ("problem.yaml", problem),
            ("data/testdata.yaml", group),
            ("output_validators/v/run", ""),
        ]);
        with_tests(&space, &[("secret/1", "", "")]);
        space.run("run p").exits(2).says(cause);
    }
}
