//! A right answer that fails only for its prompts, its labels or its exit status.

use crate::grade::{RIGHT, course, gradebook};
use crate::space::{Space, has};

const PROMPTING: &str = "print('Sum:', sum(map(int, input('Enter numbers: ').split())))\n";
const READ: &str = "a, b = map(int, input().split())\n";

/// In `sum`, a failure of the sample keeps the hidden tests from running.
fn course_with_skips() -> Option<Space> {
    let space = course()?;
    let groups = "[groups.sample]\npoints = 0\n[groups.hidden]\npoints = 10\nrequires = [\"sample\"]";
    space.file("problems/sum/problem.toml", groups);
    Some(space)
}

#[test]
fn only_a_program_that_is_right_on_every_test_is_noticed() {
    let Some(space) = course_with_skips() else { return };
    let wrong = [
        ("echo", "print(a, b, a + b)"),
        ("everything", "print('Sum:', *range(100000))"),
        ("late-crash", "print('Sum:', a + b)\nassert a < 80000"),
        ("late-error", "print('Sum:', (a + b) % 80000)"),
        ("raises", "print(a + b)\nraise ValueError"),
        ("signal", "import os\nprint(a + b, flush=True)\nos.abort()"),
        ("stray", "print('Sum:' * (a != 2), a + b)"),
        ("stray-late", "print(a + b, 'oops' * (a > 2))"),
        ("status", "print(a - b)\nraise SystemExit(1)"),
    ];
    let right = [
        ("both", "print('Sum =', a + b)\nraise SystemExit(3)", "labels, and ends with an exit status"),
        ("counts", "print('Enter 2 numbers:', a + b)", "labels: it would earn 10,"),
        ("exits", "print(a + b)\nraise SystemExit(1)", "but ends with an exit status"),
        ("labels", "print(f'The sum is {a + b}.')", "or set compare = \"numbers\""),
    ];
    for (name, program) in wrong {
        space.file(&format!("in/wrong-{name}/sum.py"), format!("{READ}{program}"));
    }
    for (name, program, _) in right {
        space.file(&format!("in/right-{name}/sum.py"), format!("{READ}{program}"));
    }
    for shard in ["1/2", "2/2"] {
        space.run(&format!("grade in --problem sum --shard {shard} --out out")).exits(0);
    }
    space.run("merge out/shard-1.json out/shard-2.json --out out").exits(0).says("4 students to look at");

    let (rows, notes) = gradebook(&space);
    assert!(rows.iter().all(|row| row.ends_with("|0|0")), "{rows:?}");
    for ((name, _, wanted), note) in right.iter().zip(&notes) {
        assert!(note.contains(wanted) && note.contains("numbers") == (*name == "labels"), "{name}: {note}");
        let page = space.read(&format!("out/feedback/right-{name}.html"));
        assert!(page.contains("finds the right answer in every test"), "{page}");
        assert_eq!(page.contains("exit status"), note.contains("exit status"), "{name}");
        assert!(!["overrides", "secret", "7070"].iter().any(|private| page.contains(private)), "{page}");
    }
    assert_eq!(notes[right.len()..], [""; 9]);
    assert!(!space.read("out/feedback/wrong-late-error.html").contains("finds the right answer"));
}

#[test]
fn words_are_noticed_and_a_wrong_program_does_not_run_again() {
    let Some(space) = course() else { return };
    space.test("1", "2", "even").test("2", "3", "odd");
    let parity = "['even', 'odd'][int(input()) % 2]";
    space.file("in/ann/p.py", format!("print('Is it even or odd?', {parity})"));
    space.file("in/bo/p.py", "print('even or odd')").file("in/cy/p.py", "print('It is even')");
    space.run("grade in --problem p --out out").exits(0);
    let notes = gradebook(&space).1;
    assert!(notes[0].contains("it would earn 1,") && !notes[0].contains("numbers"), "{notes:?}");
    assert_eq!(notes[1..], ["", ""]);

    let mut logged = space.command("grade in --problem p --out out");
    let done = crate::space::Done::of(logged.env("JUDGE_LOG", "debug"));
    done.says("ann/p.py runs again").says("cy/p.py runs again").omits("bo/p.py runs again");
}

#[test]
fn a_main_that_returns_no_zero_is_noticed() {
    let Some(space) = course().filter(|_| has("gcc")) else { return };
    let body = "int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a + b); return 1;";
    space.file("in/ann/sum.c", format!("#include <stdio.h>\nint main() {{ {body} }}"));
    space.run("grade in --problem sum --out out").exits(0).says("1 student to look at");
    assert!(space.read("out/feedback/ann.html").contains("return 0;"));
}

#[test]
fn comparing_numbers_allows_prompts_and_refuses_answers_that_it_cannot_check() {
    let Some(space) = course() else { return };
    space.file("problems/sum/problem.toml", "compare = \"numbers\"");
    space.file("in/ann/sum.py", PROMPTING).file("in/bo/sum.py", PROMPTING.replace("Enter", "Enter 2"));
    space.run("grade in --problem sum --out out").exits(0).says("1 student to look at");
    assert_eq!(gradebook(&space).0, ["ann|1|1", "bo|0|0"]);
    assert!(space.read("out/feedback/bo.html").contains("a number in a prompt or a label counts too"));

    space.file("solutions/sum.py", RIGHT).file("problems/sum/statement.md", "Add.");
    space.run("export sum --output sum.zip").exits(2).says("compare = \"numbers\"");
    for (answer, cause) in [("NO 3", "expects `NO`"), ("\n", "expects no number")] {
        space.file("problems/sum/tests/sample/1.out", answer);
        space.run("run sum").exits(2).says(cause).says("compare = \"tokens\"");
    }
    space.json("verify sum").exits(1).says("not-numbers");
}
