//! The tests that editors and command-line tools keep beside a source.

use serde_json::json;

use crate::space::{Space, has};

const ECHO: &str = "import sys\nsys.stdout.buffer.write(sys.stdin.buffer.read())";

#[test]
fn cph_trims_each_line_and_nothing_else() {
    if !has("python3") {
        return;
    }
    let outputs = ["1 2\n3", "\n 1 2 \r\n\t3\n\n", "1 2 3", "1  2\n3", "1 2\n\n3"];
    let tests = outputs.map(|output| json!({"input": output, "output": "1 2\n3\n"}));
    let space = Space::bare();
    space
        .file("a.py", ECHO)
        .file(".cph/.a.py_00.prob", json!({"timeLimit": 20_000, "tests": tests}).to_string());
    space.json("run a.py --no-diagnose").tests("AC AC WA WA WA");
    space.json("run a.py --compare tokens").exits(0);
}

#[test]
fn an_editors_answer_with_no_input_file_has_an_empty_input() {
    if !has("python3") {
        return;
    }
    for [input, answer, lone_answer] in
        [["a_input0.txt", "a_output0.txt", "a_output1.txt"], ["a_1.in", "a_1.ans", "a_2.ans"]]
    {
        let space = Space::bare();
        space.file("a.py", ECHO).file(input, "1\n").file(answer, "1\n").file(lone_answer, "2\n");
        // A program may have written this one.
        space.file("a3.out", "3\n").json("run a.py --no-diagnose").exits(1).tests("AC WA");
    }
}

#[test]
fn atcoder_tools_compares_exactly_and_what_it_cannot_judge_is_refused() {
    if !has("python3") {
        return;
    }
    let metadata = |judge_type: &str| {
        let judge = json!({"judge_type": judge_type});
        json!({"sample_in_pattern": "in_*.txt", "sample_out_pattern": "out_*.txt", "judge": judge})
            .to_string()
    };
    let space = Space::bare();
    space.file("main.py", ECHO).file("metadata.json", metadata("normal"));
    space
        .file("in_1.txt", "1 2\n")
        .file("out_1.txt", "1 2\n")
        .file("in_2.txt", "1\n2\n")
        .file("out_2.txt", "1 2\n");
    space.json("run main.py --no-diagnose").tests("AC WA");
    space
        .remove("in_2.txt")
        .run("run main.py")
        .exits(2)
        .says("out_2.txt is an expected output with no input");
    space
        .file("metadata.json", metadata("other"))
        .run("run main.py")
        .exits(2)
        .says("`other` is not supported");
}

#[test]
fn too_many_tests_are_refused_before_the_rest_is_parsed() {
    let space = Space::bare();
    // Each file is cut short, which only a parser that went on to its end would find.
    let list_of_empty_tables = [&b"\xdd\x00\x40\x00\x00"[..], &[0x80; 10_001]].concat();
    space.file("a.rs", "").file("a.testcases", list_of_empty_tables);
    space.run("run a.rs").exits(2).says("a.testcases: it holds more than 10000 tests");
    let cases = r#"{"input": "1", "output": "1"},"#.repeat(10_001);
    space.file("b.rs", "").file(".cph/.b.rs_00.prob", format!("{{\"tests\": [{cases}"));
    space.run("run b.rs").exits(2).says("it holds more than 10000 tests");
}
