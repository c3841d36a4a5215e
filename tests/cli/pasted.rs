//! A statement as a whole problem: its samples, its limits, how it compares outputs, and the spec that it drafts.

use crate::space::{Space, on_numbers, printing, sum};

const LIMITS: &str = "Time Limit: 3 sec / Memory Limit: 128 MB\n";
const SAMPLES: &str = "Sample Input 1\n1 2\nSample Output 1\n3\nSample Input 2\n5 5\nSample Output 2\n10\n";
const LIST: &str = "Constraints\n1 ≤ N ≤ 2×10^5\n1 ≤ A_i ≤ 9\nInput\nThe input is given from Standard Input in the following format:\n\n\
                    N\nA_1 … A_N\nOutput\nPrint the sum.\nSample Input 1\n2\n3 4\nSample Output 1\n7\nThe sum is 7.\n";

fn with_statement(text: &str) -> Space {
    let space = Space::new();
    space.file("problems/p/statement.txt", text).file("solutions/p.rs", sum());
    space
}

fn names(space: &Space) -> Vec<String> {
    let report = space.json("run p").report();
    report["runs"][0]["tests"]
        .as_array()
        .unwrap()
        .iter()
        .map(|test| test["name"].as_str().unwrap().into())
        .collect()
}

#[test]
fn a_folder_with_only_a_statement_is_a_problem_however_that_is_saved() {
    let markdown = "## Sample Input\n```\n1 2\n```\n## Sample Output\n```\n3\n```\n";
    let page = "<h3>Sample Input</h3><pre>1 2</pre><h3>Sample Output</h3><pre>3</pre>";
    for (name, text) in [
        ("statement.txt", SAMPLES),
        ("statement.md", markdown),
        ("README.md", markdown),
        ("statement.html", page),
    ] {
        let text = format!("\u{feff}{LIMITS}{text}").replace('\n', "\r\n");
        for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
            let space = Space::new();
            space.file(&format!("problems/p/{name}"), bytes).file("solutions/p.rs", sum());
            let before = space.snapshot();
            space.run("run p").exits(0).says("3 s · 128 MiB · limits: statement");
            assert_eq!(names(&space)[0], "sample/1");
            assert_eq!(space.snapshot(), before);
        }
    }
}

#[test]
fn settings_beat_the_statement_which_beats_the_defaults() {
    let space = with_statement(SAMPLES);
    let from = |flags: &str, wanted: &str| {
        space.json(&format!("run p {flags}")).has("/problems", "limits_from", wanted)
    };
    from("", "default");
    space.file("judge.toml", "[defaults]\ntime_limit = \"4s\"\nmemory_limit = 64\n");
    from("", "judge.toml");
    space.file("problems/p/statement.txt", format!("{LIMITS}{SAMPLES}"));
    from("", "statement").has("/problems", "time_limit_ms", "3000");
    space.file("problems/p/problem.toml", "time_limit = \"5s\"\n");
    from("", "problem.toml").has("/problems", "memory_limit_from", "statement");
    space.run("run p").says("5 s · 128 MiB · limits: problem.toml, statement");
    from("--time-limit 6s", "flags").has("/problems", "time_limit_ms", "6000");
}

#[test]
fn stored_tests_join_the_samples_and_stored_samples_replace_them() {
    let space = with_statement(SAMPLES);
    space.test("own", "2 2\n", "4\n").test("copy", "1  2", "3\n").test("sample/3", "0 0\n", "0\n");
    assert_eq!(names(&space), ["sample/2", "sample/3", "copy", "own"]);
    space.test("sample/1", "7 7\n", "14\n");
    assert_eq!(names(&space), ["sample/1", "sample/3", "copy", "own"]);
}

#[test]
fn an_unclear_sample_stops_a_problem_that_has_no_other_tests() {
    let space = with_statement(&format!("{SAMPLES}The sum is ten.\n"));
    space
        .run("run p")
        .exits(2)
        .says("problems/p/statement.txt:9: it is unclear")
        .says(">   9 | The sum is ten.");
    space.run("show p").exits(0);
    space.file("answer", "4\n").run_with_stdin("add p --answer answer", "2 2\n").exits(0);
    space.run("run p").exits(0).says("only the stored tests are run");
}

#[test]
fn a_readme_without_samples_is_no_statement_and_says_so() {
    let space = Space::new();
    space.file("problems/p/README.md", "The trick is to add.\n").file("solutions/p.rs", sum());
    space.file("problems/notes/README.md", "These are notes.\n");
    for command in ["run p", "run", "list"] {
        space.run(command).exits(2).says("p/README.md has no samples").omits("notes");
    }
    space.test("1", "2 2\n", "4\n").run("show p").exits(0).omits("trick");
}

#[test]
fn a_statement_that_a_round_shares_gives_no_problem_its_samples() {
    let space = Space::bare();
    space.file("statement.txt", format!("{LIMITS}{SAMPLES}"));
    for name in ["a", "b"] {
        space.file(&format!("{name}.rs"), printing("0"));
        space.file(&format!("tests/{name}/1.in"), "0\n").file(&format!("tests/{name}/1.out"), "0\n");
    }
    space.run("run a").exits(0).says("1 test · 2 s · 256 MiB · limits: default");
}

#[test]
fn the_statement_says_how_outputs_are_compared() {
    let case = "Print each letter in any case.";
    for (rule, answer, output, verdict) in [
        (case, "YES", "yEs", "AC"),
        ("Print YES or NO.", "YES", "yEs", "WA"),
        ("The absolute or relative error may be 10^{-6}.", "1000.0", "1000.0005", "AC"),
        ("The absolute error may be 10^{-6}.", "1000.0", "1000.0005", "WA"),
    ] {
        let space = with_statement(&format!("Output\n{rule}\nSample Input\n1\nSample Output\n{answer}\n"));
        space.file("solutions/p.rs", printing(output)).json("run p --no-diagnose").runs(verdict);
        space.file("problems/p/problem.toml", "ignore_case = false\ntolerance = 0\n");
        space.json("run p --no-diagnose").runs("WA");
    }
    let space = with_statement(&format!("Output\nIf there are several, print any of them.\n{SAMPLES}"));
    space
        .file("solutions/p.rs", printing("0"))
        .run("run p")
        .exits(1)
        .says("statement.txt:2 allows several outputs");
}

#[test]
fn a_paste_is_all_that_the_check_at_full_size_needs() {
    let space = Space::bare();
    space.run_with_stdin("new a --from -", LIST).exits(0).says("1 sample");
    space.file("a.rs", on_numbers(r#"assert!(n[0] < 100_000); println!("{}", n[1..].iter().sum::<i64>());"#));
    let before = space.snapshot();
    space.run("run a").exits(0);
    space.run("run a --full-size").exits(1).says("RE at full size (random, N = 200000)");
    let report = space.json("spec a").exits(0).report();
    assert_eq!((&report["complete"], &report["not_understood"]), (&true.into(), &serde_json::json!([])));
    assert_eq!(space.snapshot(), before);
    // A draft is for making inputs, and forbids the user nothing.
    space.file("answer", "10\n").run_with_stdin("add a --answer answer", "1\n10\n").exits(0);
    space.run("run a --full-size").exits(1).says("2 tests").says("RE at full size");
}

#[test]
fn an_incomplete_draft_is_used_only_once_it_is_written() {
    let space = with_statement(&LIST.replacen("Input\n", "A solution exists.\nInput\n", 1));
    space.file(
        "solutions/p.rs",
        on_numbers(r#"assert!(n[0] < 100_000); println!("{}", n[1..].iter().sum::<i64>());"#),
    );
    space.run("bundle p").exits(0).says("there is no check at full size");
    space.run("run p --full-size").exits(2).says("judge spec p --write").says("A solution exists.");
    assert_eq!(space.json("spec p").report()["not_understood"][0], "A solution exists.");
    space.run("spec p --write").exits(0).says("problems/p/input.spec");
    let written = space.read("problems/p/input.spec");
    assert!(written.contains("# not understood: A solution exists."), "{written}");
    space.run("run p --full-size").exits(0).says("this fails nothing");

    space.file("problems/p/input.spec", written.replace("# not understood", "# true"));
    space.run("spec p --write").exits(2).says("is there already");
    space.run("run p --full-size").exits(1);
}

#[test]
fn a_saved_page_stays_text_and_shows_its_samples_once() {
    let space = Space::new();
    let page = "<p>&lt;script&gt;one()&lt;/script&gt;<script>two()</script><img src=http://127.0.0.1:9/x onerror=three()>\
                <h3>Sample Input</h3><pre>1234 2</pre><h3>Sample Output</h3><pre>1236</pre>";
    space.file("problems/p/statement.html", page).run("show p --html out.html").exits(0);
    let shown = space.read("out.html");
    assert!(shown.contains("one()") && shown.matches("1234 2").count() == 1, "{shown}");
    assert!(
        ["<script>one", "two()", "three()", "127.0.0.1"].iter().all(|text| !shown.contains(text)),
        "{shown}"
    );
}

#[test]
fn a_statement_hides_no_tests_that_are_packed_or_lie_loose() {
    for archive in ["problems/p.zip", "problems/p/data.zip"] {
        let space = with_statement(SAMPLES);
        space
            .file(archive, "")
            .run("run p")
            .exits(2)
            .says(&format!("{archive} is not read beside a statement"));
    }
    let space = Space::new();
    space.file("problems/p/1.in", "2 2\n").file("problems/p/1.out", "4\n").file("solutions/p.rs", sum());
    space
        .run_with_stdin("new p --from -", &format!("Output\nAn error of 0.01 is allowed.\n{SAMPLES}"))
        .exits(0)
        .says("tolerance 1e-2");
    assert_eq!(names(&space), ["sample/1", "sample/2", "1"]);
}

#[test]
fn odd_spaces_change_neither_the_samples_nor_the_draft() {
    let draft_of = |text: &str| with_statement(text).json("spec p").exits(0).report()["text"].clone();
    for text in [LIST.replace(' ', "\u{a0}"), LIST.replace('\n', " \n")] {
        assert_eq!(draft_of(&text), draft_of(LIST));
    }
}
