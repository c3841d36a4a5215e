//! TPS's task folders, and what CMS makes of their exports.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::space::{Space, has};

const ADDING: &str = "print(sum(map(int, input().split())))";
const ADDING_IN_FILES: &str =
    "print(sum(map(int, open('add.in').read().split())), file=open('add.out', 'w'))";

/// The export `t`, with one test and one solution.
fn export(task_type: &str, parameters: Value, solution: &str) -> Space {
    let space = Space::bare();
    let problem = json!({
        "code": "t", "time_limit": 20, "memory_limit": 1 << 28, "task_type": task_type, "task_type_params": parameters,
    });
    space.file("t/problem.json", problem.to_string());
    space.file("t/subtasks/01-all.json", r#"{"score": 100, "testcases": ["1"]}"#);
    space
        .file("t/tests/1.in", "1 2\n")
        .file("t/tests/1.out", "3\n")
        .file("t/solutions/correct/a.py", solution);
    space
}

/// The task folder `t`, with a subtask `all` that has no tests yet.
fn task_folder(task_type: &str, solution: &str) -> Space {
    let space = Space::bare();
    let problem = json!({
        "name": "t", "type": task_type, "time_limit": 20, "memory_limit": 256, "has_grader": false, "has_checker": false,
    });
    space.file("t/problem.json", problem.to_string());
    space.file("t/subtasks.json", r#"{"subtasks": {"all": {"index": 0, "score": 100}}}"#);
    space.file("t/solutions.json", r#"{"a.py": {"verdict": "model_solution"}}"#);
    space.file("t/solution/a.py", solution).file("t/gen/manual/1.in", "1 2\n");
    space
}

fn backdate(space: &Space, name: &str) {
    let file = std::fs::File::options().write(true).open(space.path(name)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
}

#[test]
fn an_exports_parameters_are_read_in_every_form() {
    if !has("python3") {
        return;
    }
    let in_files = json!({
        "task_type_parameters_Batch_io_0_inputfile": "add.in", "task_type_parameters_Batch_io_1_outputfile": "add.out",
    });
    for (task_type, parameters, solution) in [
        ("Batch", json!(in_files.to_string()), ADDING_IN_FILES),
        ("Batch", json!(["alone", ["add.in", "add.out"], "diff"]), ADDING_IN_FILES),
        ("Batch", json!(["alone", ["", ""], "diff"]), ADDING),
        ("batch", json!(""), ADDING),
        ("BatchAndOutput", Value::Null, ADDING),
    ] {
        export(task_type, parameters, solution).json("run t").exits(0).tests("AC");
    }
    let leaving = export("Batch", json!(["alone", ["../add.in", ""], "diff"]), ADDING);
    leaving.run("run t").exits(2).says("problem.json: task_type_params");
}

#[test]
fn an_export_that_is_built_alone_gets_no_grader() {
    if has("python3") {
        let space = export("Batch", json!(["alone", ["", ""], "diff"]), ADDING);
        space.file("t/graders/grader.py", "print(0)").json("run t").exits(0).tests("AC");
    }
}

#[test]
fn batch_and_output_tells_its_checker_the_kind_of_test_and_refuses_what_takes_only_outputs() {
    if !has("python3") {
        return;
    }
    let space = export("BatchAndOutput", json!("{}"), ADDING);
    space.file("t/checker/checker.py", "import sys\nprint(int(sys.argv[4] == 'batch'))");
    space.json("run t").exits(0).tests("AC");
    space.file("t/subtasks/02-big.json", r#"{"score": 1, "testcases": ["1"], "output_only": true}"#);
    space.run("run t").exits(2).says("02-big.json takes only outputs");
}

#[test]
fn without_subtasks_the_tests_share_a_hundred_points() {
    if !has("python3") {
        return;
    }
    let space = export("Batch", Value::Null, ADDING);
    std::fs::remove_dir_all(space.path("t/subtasks")).unwrap();
    space.file("t/tests/2.in", "2 2\n").file("t/tests/2.out", "5\n");
    space.json("run t --no-diagnose").tests("AC WA").has("/runs", "score", "50.0");
}

#[test]
fn a_subtask_with_points_and_no_test_is_refused() {
    let space = export("Batch", Value::Null, ADDING);
    space.file("t/subtasks/02-big.json", r#"{"score": 1, "testcases": []}"#);
    space.run("run t").exits(2).says("the subtask big has points but no test");
}

#[test]
fn only_the_first_line_of_a_cms_checker_is_its_score() {
    if !has("python3") {
        return;
    }
    let space = export("Batch", Value::Null, ADDING);
    space.file("t/checker/checker.py", "print('1.0\\nall is well')").json("run t").exits(0).tests("AC");
    let wordy = "import sys\nprint('0\\n1')\nprint('too few' + '\\nmore' * 20, file=sys.stderr)";
    space.file("t/checker/checker.py", wordy).json("run t --no-diagnose").tests("WA").says("too few");
}

#[cfg(unix)]
#[test]
fn a_lone_process_is_started_as_the_tasks_own_script_starts_it() {
    if !has("python3") {
        return;
    }
    let manager = "import sys\nto = open(sys.argv[2], 'w')\nprint(int(open(sys.argv[1]).readline() == sys.stdin.readline()))";
    let telling = "import sys\nwords = sys.argv[1:]\nif len(words) > 1:\n    \
                   source, sys.stdout = open(words[0]), open(words[1], 'w')\n\
                   print(len(words), *words[len(words) // 2 * 2:], flush=True)";
    for (script, arguments, told) in [
        ("unrelated.sh", "", "1 0\n"),
        ("run.judge.communication.sh", r#""${to}" "${from}" "$i" < "${in}""#, "3 0\n"),
        ("run.judge.communication.sh", r#""$i" < "${to}" > "${from}""#, "1 0\n"),
        ("run.judge.sh", r#""${m2g}" "${g2m}" < "${in}""#, "2\n"),
    ] {
        let space = task_folder("Communication", telling);
        space.file("t/grader/manager.py", manager).file("t/gen/manual/1.in", told);
        space.file(
            &format!("t/scripts/templates/{script}"),
            format!("\"${{sandbox}}/exec.sh\" {arguments}\n"),
        );
        space.file("t/gen/data", "@subtask all\nmanual 1.in\n").json("run t").exits(0).tests("AC");
    }
}

#[test]
fn the_list_of_tests_may_be_printed_by_a_script() {
    if !has("python3") {
        return;
    }
    let space = task_folder("Batch", ADDING);
    space.file("t/gen/data.py", "from sizes import COUNT\nprint('@subtask all' + '\\nmanual 1.in' * COUNT)");
    let before = space.file("t/gen/sizes.py", "COUNT = 1").snapshot();
    space.json("run t").exits(0).tests("AC");
    assert!(space.snapshot() == before);

    // A list from before the script's last change is out of date.
    backdate(space.file("t/gen/data", "@subtask all\nmanual 1.in\n"), "t/gen/data");
    space.file("t/gen/sizes.py", "COUNT = 2");
    if crate::space::has_sandbox() {
        space.json("list t").exits(0).has("/problems", "tests", "2");
    }
    space.json("run t").exits(0).tests("AC AC");

    space.file("t/gen/sizes.py", "COUNT = 1 / 0");
    space.run("run t").exits(2).says("data.py did not list the tests").says("ZeroDivisionError");
}

#[cfg(unix)]
#[test]
fn links_into_a_missing_submodule_matter_only_where_they_are_needed() {
    if !has("python3") {
        return;
    }
    let space = task_folder("Batch", ADDING);
    space.file("contest.yaml", "").file("t/gen/data", "@subtask all\necho 3 4\n");
    space.file("t/gen/echo.py", "import sys\nprint(*sys.argv[1:])").file("t/checker/notes.md", "");
    space.link("../../tps/Makefile", "t/gen/Makefile").link("../../tps/Makefile", "t/checker/Makefile");
    space.link("../tps/scripts", "t/scripts").json("run t").exits(0).tests("AC").omits("submodule");
    space.link("../../tps/testlib.h", "t/gen/testlib.h").run("run t").says("git submodule update --init");
}

#[test]
fn tests_that_an_earlier_generation_left_are_not_judged() {
    if !has("python3") {
        return;
    }
    let space = task_folder("Batch", ADDING);
    space.file("t/gen/echo.py", "import sys\nprint(*sys.argv[1:])");
    space.file("t/gen/data", "@subtask all\nmanual 1.in\necho 3 4\n");
    for name in ["t/tests/0-01.in", "t/tests/0-02.in"] {
        space.file(name, "5 5\n").file(&name.replace(".in", ".out"), "11\n");
    }
    space.json("run t --no-diagnose").tests("AC WA");
    backdate(&space, "t/tests/0-02.in");
    space.json("run t").exits(0).tests("AC AC");
}

#[test]
fn a_validator_that_is_missing_fails_verify_and_no_run() {
    if !has("python3") {
        return;
    }
    let space = task_folder("Batch", ADDING);
    space.file(
        "t/subtasks.json",
        space.read("t/subtasks.json").replacen('{', r#"{"global_validators": ["gone.cpp"], "#, 1),
    );
    space.file("t/gen/data", "@subtask all\nmanual 1.in\n").run("run t").exits(0);
    assert_ne!(space.run("verify t").says("gone.cpp").code, Some(0));
}
