//! TPS task folders, and their exports for CMS.

use crate::space::{Space, on_numbers};

const GRADER: &str = "mod sum;\nfn main() {\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
    let n: Vec<i64> = text.strip_prefix(\"key\\n\").unwrap().split_whitespace().map(|n| n.parse().unwrap()).collect();\n    \
    println!(\" {}\", sum::add(n[0], n[1]));\n}\n";
const RIGHT: &str = "pub fn add(a: i64, b: i64) -> i64 { a + b }";
const NARROW: &str = "pub fn add(a: i64, b: i64) -> i64 { (a + b) % 100 }";

fn task_folder() -> Space {
    let space = Space::bare();
    let problem = r#"{"name": "sum", "title": "Sum", "type": "Batch", "time_limit": 5.0, "memory_limit": 64, "has_checker": false}"#;
    let subtasks = r#"{"subtask_sensitive_validators": ["named.rs --of={subtask}"], "subtasks": {
        "samples": {"index": 0, "score": 0}, "2^n": {"index": 1, "score": 40, "validators": ["small.rs"]},
        "full": {"index": 2, "score": 60}}}"#;
    let solutions = r#"{"a.rs": {"verdict": "model_solution"}, "b.rs": {"verdict": "incorrect", "except": {"2^n": "correct"}},
        "c.rs": {"verdict": "time_limit"}, "d.pas": {"verdict": "correct"}}"#;
    space
        .file("sum/problem.json", problem)
        .file("sum/subtasks.json", subtasks)
        .file("sum/solutions.json", solutions);
    let data = "@subtask samples\nmanual s.in\n@testset tiny\necho 3 4\n@subtask 2^n\n@include tiny\n@subtask full\n@include 2^n\necho 70 80\n";
    space
        .file("sum/gen/data", data)
        .file("sum/gen/manual/s.in", "1 2\n")
        .file("sum/gen/input.header", "key\n");
    space.file(
        "sum/gen/echo.rs",
        r#"fn main() { println!("{}", std::env::args().skip(1).collect::<Vec<_>>().join(" ")); }"#,
    );
    space.file("sum/grader/rs/grader.rs", GRADER).file("sum/solution/d.pas", "");
    space.file("sum/solution/a.rs", RIGHT).file("sum/solution/b.rs", NARROW).file("sum/solution/c.rs", RIGHT);
    let reading = "let text = std::io::read_to_string(std::io::stdin()).unwrap();";
    space.file(
        "sum/validator/small.rs",
        format!("fn main() {{ {reading} assert!(!text.contains(\"70\"), \"too large\"); }}"),
    );
    space.file(
        "sum/validator/named.rs",
        r#"fn main() { assert!(std::env::args().nth(1).unwrap() != "--of=wrong"); }"#,
    );
    space
}

#[test]
fn a_task_folder_is_generated_judged_and_held_to_its_labels_in_place() {
    let space = task_folder();
    let before = space.snapshot();
    let done = space.json("run sum --no-diagnose").exits(1).runs("AC WA AC SKIP").has(
        "/runs",
        "ok",
        "true true false true",
    );
    let done =
        done.has("/runs", "score", "100.0 40.0 100.0 null").has("/runs/0/tests", "name", "0-01 tiny-01 2-01");
    done.says("no test is TLE, though one should be");
    assert!(space.snapshot() == before);
}

#[test]
fn a_subtasks_validators_see_all_of_its_tests_and_no_others() {
    let space = task_folder();
    space.run("verify sum -s a").omits("too large");
    space.file("sum/gen/data", space.read("sum/gen/data").replace("echo 3 4", "echo 3 70"));
    space.run("verify sum -s a").exits(1).says("tiny-01").says("small.rs, for the group 2^n");
}

#[test]
fn only_the_public_examples_are_shown_since_a_graders_inputs_hold_its_secret() {
    let space = task_folder();
    space.file("sum/public/examples/01.in", "1 2\n").file("sum/public/examples/01.out", "3\n");
    space.run("show sum").exits(0).says("│ 1 2").says("│ 3").omits("key");
}

#[test]
fn faults_in_a_task_folder_are_named_with_their_place() {
    for (file, from, to, cause) in [
        ("gen/data", "@include tiny", "@include tini", "gen/data:6: no test set `tini`"),
        ("gen/data", "echo 3", "ech 3", "gen/data:4: there is no generator `ech`"),
        ("gen/data", "manual s.in", "copy ../../x", "leaves the package"),
        ("gen/data", "@subtask full", "@subtask ful", "in subtasks.json, there is no group `ful`"),
        ("problem.json", "Batch", "Botch", "problem.json: unknown variant `Botch`"),
        ("solutions.json", "incorrect", "incorect", "its label `incorect` is unknown"),
    ] {
        let space = task_folder();
        let path = format!("sum/{file}");
        space.file(&path, space.read(&path).replace(from, to));
        space.run("run sum -s b").exits(2).says(cause);
    }
}

#[test]
fn in_two_steps_only_the_named_file_passes() {
    let space = Space::bare();
    space.file(
        "t/problem.json",
        r#"{"code": "t", "task_type": "TwoSteps", "time_limit": 5, "memory_limit": 67108864}"#,
    );
    space.file("t/subtasks/00-all.json", r#"{"score": 100, "testcases": ["1"]}"#);
    space.file("t/tests/1.in", "7\n").file("t/tests/1.out", "7\n");
    let passing = |file: &str| {
        format!(
            r#"fn main() {{
                let args: Vec<_> = std::env::args().collect();
                let told = std::io::read_to_string(std::io::stdin()).unwrap();
                if args[1] == "0" {{ std::fs::write({file}, told).unwrap() }}
                else {{ print!("{{told}}{{}}", std::fs::read_to_string({file}).unwrap_or_default()) }}
            }}"#
        )
    };
    space
        .file("t/solutions/correct/a.rs", passing("&args[2]"))
        .file("t/solutions/incorrect/b.rs", passing("\"own\""));
    space.json("run t").exits(0).runs("AC WA");
}

#[test]
fn an_export_has_its_tests_and_takes_lines_as_cms_does() {
    let space = Space::bare();
    space.file(
        "t/problem.json",
        r#"{"code": "t", "task_type": "Batch", "time_limit": 5, "memory_limit": 67108864}"#,
    );
    space.file("t/subtasks/00-a.json", r#"{"score": 30, "testcases": ["1"]}"#);
    space.file("t/subtasks/01-b.json", r#"{"score": 70, "testcases": ["1", "2"]}"#);
    space
        .file("t/tests/1.in", "1\n")
        .file("t/tests/1.out", "1 1\n")
        .file("t/tests/2.in", "2\n")
        .file("t/tests/2.out", "2\n2\n");
    space.file("t/solutions/incorrect/a.rs", on_numbers(r#"println!(" {0}   {0}\n", n[0]);"#));
    space.json("run t").exits(0).tests("AC WA").has("/runs/0/groups", "score", "30.0 0.0");
    space.remove("t/tests/2.in").run("run t").exits(2).says("01-b.json names the test \"2\"");
}
