//! The tests that other tools keep, read where they lie.

use serde_json::json;

use crate::space::{ACTOR, Space, has, printing, sum};

const SUITE: &str = "---\ntype: Batch\ntimelimit: 1s 500ms\nmatch: Lines\n\ncases:\n  - name: sample1\n    \
                     in: |\n      1 2\n    out: |\n      3\n\nextend:\n  - type: Text\n    path: \"./a\"\n    \
                     in: /in/*.txt\n    out: /out/*.txt\n";

/// A repository as cargo-compete makes it, with the binary `a` in each contest.
fn compete(contests: &[&str]) -> Space {
    let space = Space::bare();
    space.file("compete.toml", "test-suite = \"{{ manifest_dir }}/testcases/{{ bin_alias }}.yml\"\n");
    for contest in contests {
        let manifest = format!(
            "[package]\nname = \"{contest}\"\nversion = \"0.1.0\"\nedition = \"2018\"\n\n\
             [package.metadata.cargo-compete.bin]\n\
             {contest}-a = {{ alias = \"a\", problem = \"https://atcoder.jp/contests/{contest}/tasks/{contest}_a\" }}\n\n\
             [[bin]]\nname = \"{contest}-a\"\npath = \"src/bin/a.rs\"\n"
        );
        space.file(&format!("{contest}/Cargo.toml"), manifest);
        space
            .file(&format!("{contest}/src/bin/a.rs"), sum())
            .file(&format!("{contest}/testcases/a.yml"), SUITE);
    }
    space
}

fn prob(source: &str, input: &str, output: &str) -> String {
    json!({
        "name": "A. Sum", "url": "https://judge.example/a", "interactive": false, "memoryLimit": 64,
        "timeLimit": 3000, "srcPath": source, "tests": [{"id": 1, "input": input, "output": output}],
    })
    .to_string()
}

#[test]
fn a_cargo_compete_suite_gives_tests_and_limits_and_is_not_changed() {
    let space = compete(&["abc1"]);
    space.file("abc1/testcases/a/in/big.txt", "5 6\n").file("abc1/testcases/a/out/big.txt", "11\n");
    let before = space.snapshot();
    for command in
        ["cd abc1 && judge run a", "cd abc1/src/bin && judge run a.rs", "judge run abc1/a", "judge run"]
    {
        let done = space.shell(&format!("{command} --format json")).exits(0).tests("AC AC");
        let done = done.has("/runs/0/tests", "name", "sample1 big").has("/runs", "time_limit_ms", "1500");
        done.has("/runs", "memory_limit_kib", "1048576");
    }
    assert_eq!(space.remove("abc1/Cargo.lock").snapshot(), before);

    space.file("abc1/testcases/a.yml", format!("\u{feff}{}", SUITE.replace('\n', "\r\n")));
    space.json("run abc1/a").exits(0).tests("AC AC");
}

#[test]
fn each_match_mode_decides_as_in_cargo_compete() {
    let space = compete(&["abc1"]);
    let case = |mode: &str, answer: &str| format!("  - {{ in: \"\", out: \"{answer}\", match: {mode} }}\n");
    let float = "{ Float: { relative_error: ~, absolute_error: 0.01 } }";
    let relative = "{ Float: { relative_error: 0.5, absolute_error: ~ } }";
    let cases = [
        case("Exact", "1.0 2\\n"),
        case("Exact", "1.0 2 \\n"),
        case("Lines", "1.0 2"),
        case("Lines", "1.0\\n2"),
        case("SplitWhitespace", "1.0\\n2"),
        case("SplitWhitespace", "1 2"),
        case(float, "1.005 2"),
        case(float, "1.02 2"),
        case("Exact", "1.0 2"),
        case("Lines", "1.0 2 \\n"),
        case("Lines", "1.0 2\\n\\n"),
        case(float, "1\\n2"),
        case(float, "1 2\\n\\n"),
        case(float, " 1  2 \\n"),
        // The error is a part of the output's number.
        case(relative, "1.9 2"),
        case(relative, "0.55 2"),
    ];
    space.file("abc1/src/bin/a.rs", printing("1.0 2"));
    space.file("abc1/testcases/a.yml", format!("type: Batch\ntimelimit: ~\ncases:\n{}", cases.concat()));
    space.json("run abc1/a --no-diagnose").tests("AC WA AC WA AC WA AC WA WA WA WA WA WA AC WA AC").has(
        "/runs",
        "time_limit_ms",
        "2000",
    );

    let checked = |line: &str| {
        let suite = format!(
            "type: Batch\nmatch: {{ Checker: {{ cmd: '{line}', shell: Bash }} }}\ncases: [{{ in: \"1.0\" }}, {{ in: \"7\" }}]\n"
        );
        space.file("abc1/testcases/a.yml", suite).json("run abc1/a --no-diagnose")
    };
    checked("grep -qFf \"$INPUT\" \"$ACTUAL_OUTPUT\"").tests("AC WA");
    checked("no-such-checker").exits(2).runs("JE");
}

#[test]
fn system_tests_that_are_not_downloaded_are_not_passed_over() {
    let space = compete(&["abc1"]);
    space.file("abc1/testcases/a.yml", format!("{SUITE}  - type: SystemTestCases\n"));
    space.run("run abc1/a").exits(2).says("are not downloaded").says("`cargo compete test`");
}

#[test]
fn a_cases_own_time_limit_holds_unless_a_flag_beats_it() {
    let space = compete(&["abc1"]);
    let suite =
        "type: Batch\ntimelimit: 20s\ncases: [{ in: \"burn 100; print ok\", out: ok, timelimit: 10ms }]\n";
    space.file("abc1/src/bin/a.rs", ACTOR).file("abc1/testcases/a.yml", suite);
    space.json("run abc1/a --no-diagnose").tests("TLE");
    space.json("run abc1/a --time-limit 30s").tests("AC");
}

#[test]
fn a_suite_that_cannot_be_read_is_named_with_its_line() {
    let space = compete(&["abc1"]);
    for (right, wrong, line) in
        [("1s 500ms", "soon", 3), ("Lines", "Line", 4), ("    out: |", "    otu: |", 10)]
    {
        space.file("abc1/testcases/a.yml", SUITE.replace(right, wrong));
        space.run("run abc1/a").exits(2).says(&format!("abc1/testcases/a.yml:{line}:"));
    }
    space.remove("abc1/testcases/a.yml").run("run abc1/src/bin/a.rs").exits(2).says("a.yml, is missing");

    space.file("b.rs", sum()).file(".cph/.b.rs_0f.prob", "{\n\"tests\": [\n{\"input\": 1}]}");
    space.run("run b.rs").exits(2).says(".cph/.b.rs_0f.prob:3:");
}

#[test]
fn contests_that_their_workspace_does_not_list_are_built_alone() {
    let space = compete(&["abc1", "abc2", "abc3"]);
    space.file("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"abc1\"]\n");
    space.file("abc3/src/bin/a.rs", printing("4"));
    space.json("run --no-diagnose").runs("AC AC WA");

    // Neither an edit nor a copy with the same names may meet an earlier build.
    space.file("abc2/src/bin/a.rs", printing("5")).file("abc3/src/bin/a.rs", printing("3"));
    space.json("run --no-diagnose").runs("AC WA AC");
    space.shell("cp -a abc3 copy && cp -a abc2/src copy").exits(0);
    space.json("run copy --no-diagnose").runs("WA");
    assert_eq!(space.run("bundle abc3/a").exits(0).stdout.trim(), printing("3"));

    let manifest = space.read("abc2/Cargo.toml") + "\n[dependencies]\nlib = { path = \"../lib\" }\n";
    space
        .file("lib/Cargo.toml", "[package]\nname = \"lib\"\nversion = \"0.1.0\"\n")
        .file("lib/src/lib.rs", "");
    space
        .file("abc2/Cargo.toml", manifest)
        .json("run abc2")
        .exits(2)
        .runs("JE")
        .says("`members` or `exclude`");
}

#[test]
fn a_pinned_toolchain_that_is_missing_is_named() {
    let space = compete(&["abc1"]);
    space.script("../bin/rustc", "echo \"error: toolchain '1.1.0' is not installed\" >&2; exit 1");
    space.file("rust-toolchain.toml", "[toolchain]\nchannel = \"1.1.0\"\n");
    let done = space.shell("PATH=$PWD/../bin:$PATH judge run abc1/a").exits(2);
    done.says("'1.1.0' is not installed").says("rust-toolchain.toml chooses the toolchain");
}

#[test]
fn cphs_tests_are_found_after_the_folder_has_moved() {
    let space = Space::bare();
    space.file("a.rs", sum()).file("b.rs", sum());
    space.file(".cph/.a.rs_0f.prob", prob("e:\\old\\a.rs", "1 2\r\n", "3\r\n"));
    let done =
        space.json("run").exits(0).has("/runs", "solution", "a.rs").has("/problems", "title", "A. Sum");
    done.has("/runs", "time_limit_ms", "3000").has("/runs", "memory_limit_kib", "65536");

    space.file(".cph/.a.rs_1e.prob", prob("/elsewhere/a.rs", "2 2", "5"));
    space.run("run a").exits(2).says("delete the one that is out of date");
    space.file(".cph/.a.rs_2d.prob", prob(space.path("a.rs").to_str().unwrap(), "2 2", "4"));
    space.json("run a").exits(0).tests("AC");
}

#[test]
fn cphs_tests_of_a_renamed_source_are_offered_but_not_guessed() {
    let space = Space::bare();
    space.file("7A. Sum.rs", sum()).file(".cph/.sum.rs_0f.prob", prob("sum.rs", "1 2", "3"));
    space.run("run").exits(2).says("`judge run sum FILE`");
    space.run("run '7A. Sum.rs'").exits(2).says("`judge run sum '7A. Sum.rs'`");
    space.json("run sum '7A. Sum.rs'").exits(0).tests("AC");
}

#[test]
fn cphs_checker_gets_the_input_and_the_output() {
    if !has("python3") {
        return;
    }
    let space = Space::bare();
    let file = prob("/old/a.rs", "1 2", "other")
        .replace("\"tests\"", "\"customCheckerPath\":\"/old/check.py\",\"tests\"");
    space
        .file("check.py", "import sys\nsys.exit(len(sys.argv) != 3 or open(sys.argv[2]).read() != '3\\n')\n");
    space.file(".cph/.a.rs_0f.prob", file).file("a.rs", sum()).json("run a.rs").tests("AC");
    space.file("a.rs", printing("4")).json("run a.rs --no-diagnose").tests("WA");
}

#[test]
fn pairs_beside_a_source_are_its_tests() {
    for (input, answer) in [
        ("a1.in", "a1.out"),
        ("a_1.in", "a_1.ans"),
        ("a_input0.txt", "a_output0.txt"),
        ("in1.txt", "out1.txt"),
        ("a.in", "a.ans"),
    ] {
        let space = Space::bare();
        space.file("a.rs", sum()).file(input, "1 2\r\n").file(answer, "\u{feff}3\r\n");
        space.json("run a").exits(0).tests("AC");
    }
}

#[test]
fn a_pair_that_may_be_something_else_is_not_taken() {
    let space = Space::bare();
    space.file("a.rs", sum()).file("a.in", "1 2\n").file("a.out", "3\n");
    space.run("run a.rs").exits(2).says("a program may have written it").says("a.ans");

    space.file("b.rs", sum()).file("b1.in", "1 2\n").file("b1.out", "3\n");
    space.remove("a.out").file("in1.txt", "1 2\n").file("out1.txt", "3\n");
    space.run("run a.rs").exits(2).says("could be another problem's");
}

#[test]
fn competitests_single_file_is_read() {
    let space = Space::bare();
    space.file("a.rs", sum()).file("a.testcases", b"\x81\x00\x82\xa5input\xa31 2\xa6output\xa13");
    space.json("run a").exits(0).tests("AC");
    space.file("a.testcases", b"\x81\x00\x82\xa5inp").run("run a").exits(2).says("a.testcases is damaged");
}

#[test]
fn atcoder_tools_metadata_gives_the_limit_and_the_tolerance() {
    let space = Space::bare();
    let metadata = json!({
        "code_filename": "main.rs", "sample_in_pattern": "in_*.txt", "sample_out_pattern": "out_*.txt",
        "timeout_ms": 4000, "judge": {"judge_type": "decimal", "error_type": "absolute", "diff": 0.1},
    });
    space.file("abc1/A/metadata.json", metadata.to_string()).file("abc1/A/main.rs", printing("100.05"));
    space.file("abc1/A/in_1.txt", "").file("abc1/A/out_1.txt", "100.0\n");
    space.file("abc1/A/in_2.txt", "").file("abc1/A/out_2.txt", "101.0\n");
    let done = space.json("run abc1 --no-diagnose").tests("AC WA");
    done.has("/runs", "problem", "A").has("/runs", "time_limit_ms", "4000");
}

#[test]
fn tests_that_are_added_join_another_tools_and_own_settings_beat_its() {
    let space = Space::bare();
    space.file("a.rs", sum()).file(".cph/.a.rs_0f.prob", prob("a.rs", "1 2", "3"));
    space.file("answer", "9\n").run_with_stdin("add a --answer answer", "4 5\n").exits(0).says("tests/a/");
    space.file("tests/a/problem.toml", "time_limit = \"7s\"\n");
    space.json("run a").exits(0).tests("AC AC").has("/runs", "time_limit_ms", "7000");
}
