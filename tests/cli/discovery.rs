//! Finding problems, tests and solutions, and reading settings.

use crate::space::{Done, Space, on_numbers, printing, sum};

#[test]
fn a_folder_made_by_hand_is_judged_and_nothing_is_written() {
    let space = Space::adding();
    let before = space.file("solutions/p.rs", sum()).snapshot();
    space.json("run p").exits(0).runs("AC").has("/runs", "solution", "solutions/p.rs");
    assert_eq!(space.snapshot(), before);
}

#[test]
fn targets_are_ids_folders_files_or_where_one_stands() {
    let space = Space::new();
    for id in ["c/a", "c/b", "d"] {
        space
            .file(&format!("problems/{id}/tests/1.in"), "1 2")
            .file(&format!("problems/{id}/tests/1.ans"), "3");
    }
    space
        .file("solutions/c/a.rs", sum())
        .file("solutions/c/b/x.rs", sum())
        .file("solutions/d.rs", sum())
        .file("handed-in/y.rs", sum());
    space
        .file("solutions/c/b/_helper.rs", "")
        .file("solutions/c/b/lib/z.rs", "")
        .file("solutions/c/b/notes.md", "");
    for (folder, args, problems) in [
        ("", "", "c/a c/b d"),
        ("", "c", "c/a c/b"),
        ("", "problems/d solutions/c/b", "d c/b"),
        ("", "solutions/c/a.rs solutions/c/b/x.rs", "c/a c/b"),
        ("", "d handed-in", "d"),
        ("problems/c/b/tests", "", "c/b"),
        ("solutions/c/b", "", "c/b"),
        ("solutions", "d", "d"),
    ] {
        Done::of(space.command(&format!("run {args} --format json")).current_dir(space.path(folder)))
            .exits(0)
            .has("/runs", "problem", problems);
    }
    space.json("run d handed-in/y.rs").has("/runs", "solution", "handed-in/y.rs");
}

#[test]
fn a_lone_file_finds_its_own_tests_beside_it() {
    let space = Space::bare();
    space.file("a.rs", sum()).file("b.rs", sum()).run("run a.rs").exits(2).says("a.rs has no tests");
    space
        .file("test/1.in", "1 2")
        .file("test/1.out", "3")
        .file("test/b/7.in", "3 4")
        .file("test/b/7.out", "7");
    space.json("run a.rs").exits(0).has("/runs/0/tests", "name", "1");
    space.json("run b.rs").exits(0).has("/runs/0/tests", "name", "7");
}

#[test]
fn tests_come_in_natural_order_with_samples_and_listed_groups_first() {
    let space = Space::new();
    for name in ["10", "2", "a/1", "z/1", "m/1", "sample/1"] {
        space.test(name, "1 2", "3");
    }
    space.file("problems/p/problem.toml", "[groups.z]\n[groups.m]").file("solutions/p.rs", sum());
    space.json("run p").has("/runs/0/tests", "name", "sample/1 z/1 m/1 2 10 a/1");
}

#[test]
fn tests_are_paired_however_they_are_named_and_litter_is_ignored() {
    let space = Space::new();
    let pairs = [
        ("1.IN", "1.OUT"),
        ("2.in.txt", "2.out.txt"),
        ("in3.txt", "out3.txt"),
        ("input/input04.txt", "output/output04.txt"),
        ("05", "05.a"),
        ("a.in.6", "a.out.6"),
        ("in/7", "out/7"),
    ];
    for (input, answer) in pairs {
        space
            .file(&format!("problems/p/tests/{input}"), "1 2")
            .file(&format!("problems/p/tests/{answer}"), "3");
    }
    for litter in [".DS_Store", "1.in~", ".1.in.swp", "__MACOSX/9.in", "README.md"] {
        space.file(&format!("problems/p/tests/{litter}"), "junk");
    }
    space.file("solutions/p.rs", sum()).json("run p").tests("AC AC AC AC AC AC AC").has(
        "/runs/0/tests",
        "name",
        "1 2 3 04 05 7 a.6",
    );
}

#[test]
fn doubtful_test_files_are_named() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum()).file("problems/p/tests/1.ans", "3\r\n").run("run p").exits(0);
    space
        .file("problems/p/tests/1.ans", "4")
        .run("run p")
        .exits(2)
        .says("1.ans")
        .says("1.out")
        .says("differ");
    space
        .remove("problems/p/tests/1.ans")
        .file("problems/p/tests/2.out", "")
        .run("run p")
        .exits(2)
        .says("2.out is an expected output with no input");
}

#[test]
fn a_solution_reads_clean_input_whatever_the_editor_saved() {
    let space = Space::new();
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    // The second size is too large to be held in memory.
    for repeats in [1, 100_000] {
        let forms: [fn(&str) -> Vec<u8>; 4] = [
            |text| text.replace('\n', "\r\n").into(),
            |text| format!("\u{feff}{text}").into(),
            utf16,
            |text| text.trim_end().into(),
        ];
        for (index, form) in forms.iter().enumerate() {
            space.file(&format!("problems/p/tests/{repeats}-{index}.in"), form(&"1 2\n".repeat(repeats)));
            space.file(
                &format!("problems/p/tests/{repeats}-{index}.out"),
                form(&format!("{}\n", 4 * repeats)),
            );
        }
    }
    let before = space.file("solutions/p.rs", on_numbers(r#"println!("{}", text.len());"#)).snapshot();
    space.json("run p --compare exact").exits(0).tests("AC AC AC AC AC AC AC AC");
    assert_eq!(space.snapshot(), before);
}

#[test]
fn flags_beat_the_problem_which_beats_the_workspace_which_beats_the_user() {
    let space = Space::adding();
    let limit =
        |flags: &str, wanted| space.json(&format!("run p {flags}")).has("/runs", "time_limit_ms", wanted);
    space.file("solutions/p.rs", sum());
    limit("", "2000");
    space.file("../config/judge/judge.toml", "[defaults]\ntime_limit = 3");
    limit("", "3000");
    space.file("judge.toml", "\u{feff}[defaults]\r\ntime_limit = \"4 seconds\"\r\n");
    limit("", "4000");
    space.file("problems/p/problem.toml", "time_limit = \"1,5s\"");
    limit("", "1500");
    limit("--time-limit 700ms", "700");
    space.file("judge.toml", "time_factor = 2\n[languages.rust]\ntime_factor = 1.5");
    limit("", "4500");
}

#[test]
fn a_bad_setting_shows_its_file_line_and_cause() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum()).test("book/1", "1 2", "3");
    for (settings, cause) in [
        ("time_limt = 1", "did you mean `time_limit`?"),
        ("compare = \"token\"", "did you mean `tokens`?"),
        ("time_limit = 2000", "did you mean \"2000ms\""),
        ("time_limit = \"1,000ms\"", "ambiguous"),
        ("time_limit = 2s", "quotes"),
        ("memory_limit = \"1 ton\"", "unknown unit"),
        ("output_file = \"../x\"", "not a plain file name"),
        ("reference = \"q.rs\"", "no solution `q.rs`"),
        ("[groups.bok]", "did you mean `book`?"),
        ("generate = { \"../x\" = \"1\" }", "below tests/"),
    ] {
        space
            .file("problems/p/problem.toml", format!("# a comment\n{settings}"))
            .run("run p")
            .exits(2)
            .says("problems/p/problem.toml:2: ")
            .says(cause);
    }
    space
        .file("judge.toml", "[languages.cpp]\nrun = [\"{binry}\"]")
        .json("run p")
        .exits(2)
        .says("judge.toml:1")
        .says("did you mean `binary`?");
}

#[test]
fn mistakes_are_named_and_a_broken_problem_does_not_stop_the_others() {
    let space = Space::adding();
    space.file("solutions/p/good.rs", sum()).file("problems/broken/problem.toml", "oops");
    space.json("run").exits(2).runs("AC").has("/errors", "problem", "broken");
    space.file("problems/q58/tests/1.in", "").run("run q85").exits(2).says("did you mean `q58`?");
    space.run("run borken").exits(2).says("did you mean `broken`?");
    space.run("run p -s god").exits(2).says("did you mean `good`?");
    space.run("run p -t 9").exits(2).says("no test matches");
    space.file("solutions/p/odd.rs", format!("\n// judge: expect WRONG\n{}", printing("4")));
    space.json("run p").exits(2).runs("AC JE").says("odd.rs:2: unknown verdict `WRONG`");
    space.link("gone", "problems/p/tests/2.in");
    space.run("run p").exits(2).says("cannot read problems/p/tests/2.in");
}

#[test]
fn a_packages_generator_is_no_solution() {
    let space = Space::adding();
    space
        .file("solutions/p/Cargo.toml", "[package]\nname = \"p\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
    space.file("solutions/p/src/main.rs", sum()).file("solutions/p/src/bin/gen.rs", printing("1 2"));
    space.json("run p").exits(0).runs("AC");
}
