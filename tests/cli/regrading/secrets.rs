//! What the teacher's own programs hold or say does not reach a student's page.

use crate::grade::course;
use crate::space::{Space, has};

/// Grades each program of the problem `add`, and looks for `wanted` and for no secret on its student's page.
#[track_caller]
fn assert_pages(space: &Space, programs: &[(&str, &str, &str)]) {
    space.file("problems/add/tests/sample/1.in", "0").file("problems/add/tests/sample/1.out", "3");
    for (student, (name, program, _)) in programs.iter().enumerate() {
        space.file(&format!("in/s{student}/{name}"), program);
    }
    space.run("grade in --problem add --out out").exits(0);
    assert!(space.read("out/report.html").contains("31337"));
    for (student, (_, _, wanted)) in programs.iter().enumerate() {
        let page = space.read(&format!("out/feedback/s{student}.html"));
        let body = page.split_once("<main>").unwrap().1;
        assert!(body.contains(wanted) && !body.contains("31337") && !body.contains("secret"), "{body}");
    }
}

#[test]
fn a_compiler_quotes_only_the_students_lines() {
    let Some(space) = course().filter(|_| has("gcc")) else { return };
    let rust = "mod solution;\nfn main() {\n    let secret = solution::add(31337, \"secret\".len());\n}\n";
    let c = "#include \"add.h\"\nint main() {\n    return add(31337, \"secret\");\n}\n";
    space.file("problems/add/graders/grader.rs", rust).file("problems/add/graders/grader.c", c);
    space.file("problems/add/graders/add.h", "int add(int, char *); /* secret 31337 */\n");
    assert_pages(
        &space,
        &[
            ("add.rs", "fn add(a: i64, b: usize) {}", "is private"),
            ("add.rs", "pub fn add(a: String, b: usize) {}", "pub fn add(a: String"),
            ("add.rs", "pub fn add(a: i64, b: usize) { oops }", "{ oops }"),
            ("add.rs", "compile_error!(include_str!(\"grader.rs\"));", "not shown"),
            ("add.c", "#include \"add.h\"\nlong add(long a) { return a; }", "long add(long a)"),
            ("add.c", "int plus(int a) { return a; }", "undefined reference"),
        ],
    );
}

#[test]
fn a_crash_on_a_sample_quotes_only_the_students_lines() {
    let Some(space) = course() else { return };
    let grader = "import solution\nprint(solution.add(*{'0': (1, 2), 'secret': (31337, 5)}[input()]))\n";
    space.file("problems/add/graders/grader.py", grader);
    let reader = "import sys\ndef add(a, b): return open(sys.argv[0]).read()";
    assert_pages(
        &space,
        &[
            ("add.py", "def add(a): return a", "takes 1 positional argument"),
            ("add.py", "def plus(a, b): return a", "has no attribute"),
            ("add.py", "def add(a, b): return a / 0", "return a / 0"),
            ("add.py", reader, "not shown"),
        ],
    );
}

#[test]
fn an_interactors_input_is_secret_even_in_a_sample() {
    let Some(space) = course() else { return };
    space.file("problems/add/tests/sample/2.in", "31337").file("problems/add/tests/sample/2.out", "");
    space.file(
        "problems/add/interactor.py",
        "import sys\nsys.exit(input() != open(sys.argv[1]).read().strip())",
    );
    assert_pages(&space, &[("add.py", "print(0)", "you: 0"), ("add.py", "import os\nprint(1)", "you: 1")]);
}
