//! Hints and errors name their remedy. Each test here follows the advice as it is printed.

use std::fs;

use crate::space::{Done, Space, has, printing, sum};

/// The first text in backticks that starts with `start`.
#[track_caller]
fn quoted(done: &Done, start: &str) -> String {
    let all = format!("{}\n{}", done.stdout, done.stderr);
    let found =
        all.lines().flat_map(|line| line.split('`').skip(1).step_by(2)).find(|text| text.starts_with(start));
    found.unwrap_or_else(|| panic!("no `{start}…` in:\n{all}")).into()
}

/// Runs the command that `done` advises.
#[track_caller]
fn follow(space: &Space, done: &Done) -> Done {
    space.shell(&quoted(done, "judge "))
}

/// Puts the keys that `done` advises at the top of the file that it names.
#[track_caller]
fn set_keys(space: &Space, done: &Done) {
    let line = done.stdout.lines().find(|line| line.contains(" at the top of ")).expect("advice on a file");
    let (advice, file) = line.split_once(" at the top of ").unwrap();
    let keys: Vec<_> = advice.split('`').filter(|text| text.contains(" = ")).collect();
    let rest = fs::read_to_string(space.path(file)).unwrap_or_default();
    let kept =
        rest.lines().filter(|line| !keys.iter().any(|key| key.split(' ').next() == line.split(' ').next()));
    space.file(file, keys.iter().copied().chain(kept).collect::<Vec<_>>().join("\n"));
}

#[test]
fn a_hint_that_a_setting_would_mend_gives_the_flag_the_key_and_the_file() {
    for (answer, output) in [("YES yEs", "Yes Yes"), ("0.333333", "0.33333333")] {
        let space = Space::new();
        space.test("g/1", "", answer).file("solutions/p.rs", printing(output));
        space.file("problems/p/problem.toml", "[groups.g]\npoints = 1\n");

        let done = space.run("run p --no-diagnose").exits(1);
        space.run(&format!("run p {}", quoted(&done, "--"))).exits(0);
        set_keys(&space, &done);
        space.run("run p").exits(0);
    }
}

#[test]
fn no_setting_is_advised_that_would_hide_a_wrong_output() {
    let cases = [
        ("847288609443", "8.47289e+11", "", "where an integer is expected"),
        ("0.3333333333", "0.333333", "", "fewer digits"),
        ("0.50000000", "0.50000005", "tolerance = 1e-9", "not close enough"),
        ("YES", "Yes", "", "letter case"),
        ("1 2", "1\n2", "compare = \"lines\"", "spacing"),
        ("YES\nNO", "NO\nYES", "", "every `YES` and `NO` swapped"),
    ];
    for (answer, output, settings, hint) in cases {
        let space = Space::new();
        space.test("1", "", answer).file("solutions/p.rs", printing(output));
        let done =
            space.file("problems/p/problem.toml", settings).run("run p --no-diagnose").exits(1).says(hint);
        assert_eq!(done.stdout.matches("hint:").count(), 1, "{}", done.stdout);
    }
}

#[test]
fn an_output_that_may_be_another_right_one_is_told_of_checkers() {
    let space = Space::new();
    space.test("1", "5\n", "2 3\n").file("solutions/p.rs", printing("1 4"));
    let done = space.run("run p --no-diagnose").exits(1).says("only a checker can tell").omits("accept");
    // A statement that asks for no such thing settles it.
    space.file("problems/p/statement.md", "Print the two halves of n, the smaller first.\n");
    space.run("run p --no-diagnose").exits(1).omits("checker");
    space.remove("problems/p/statement.md");
    follow(&space, &done).exits(0).says("checker.rs");
}

#[test]
fn a_solution_that_opens_files_is_told_which_settings_name_them() {
    if !has("gcc") || !has("python3") {
        return;
    }
    let adding = "long a = 0, b = 0; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\\n\", a + b + BIAS);";
    let in_c = |opening: &str, bias: i32| {
        format!(
            "#include <stdio.h>\n#define BIAS {bias}\n#define NAME \"cow\"\nint main() {{\n{opening}\n{adding} }}"
        )
    };
    let plain = "freopen(\"a.in\", \"r\", stdin); freopen(\"a.out\", \"w\", stdout);";
    let sources = [
        ("a.c", in_c(plain, 0)),
        ("a.c", in_c("freopen(\"input.txt\", \"r\", stdin);", 0)),
        ("a.c", in_c("freopen(NAME \".in\", \"r\", stdin); freopen(NAME \".out\", \"w\", stdout);", 0)),
        ("a.py", "print(sum(map(int, open('in.txt').read().split())), file=open('out.txt', 'w'))".into()),
    ];
    for (name, source) in sources {
        let space = Space::bare();
        space.file(name, source).file("tests/1.in", "1 2\n").file("tests/1.out", "3\n");
        set_keys(&space, &space.run(&format!("run {name}")).exits(1).says("input_file"));
        space.run(&format!("run {name}")).exits(0);
    }

    let space = Space::adding();
    space.file("solutions/p.c", in_c(plain, 1)).run("run p").says("output_file");
    for guarded in [
        format!("#ifndef ONLINE_JUDGE\n{plain}\n#endif"),
        format!("if (fopen(\"a.in\", \"r\")) {{ {plain} }}"),
    ] {
        space.file("solutions/p.c", in_c(&guarded, 1)).run("run p").exits(1).omits("input_file");
    }
}

#[test]
fn a_character_that_only_looks_plain_is_named_with_its_file() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum());
    let cases = [
        ("1\n2\u{2212}\n", "3\n", "1.in:2 holds a typeset minus sign (U+2212); replace it with `-`"),
        ("1 2\n\u{1a}", "3\n", "1.in:2 holds Ctrl-Z (U+001A); delete it"),
        ("1 2\n", "3\u{a0}\n", "1.out:1 holds a no-break space (U+00A0); replace it with a plain space"),
        ("1 2\n", "3\u{2007}\n", "1.out:1 holds a typeset space (U+2007); replace it with a plain space"),
        ("1 2\n", "\u{2060}3\n", "1.out:1 holds an invisible character (U+2060); delete it"),
        ("1 2\n", "\n3\u{3000}\n", "1.out:2 holds an ideographic space"),
    ];
    for (input, answer, hint) in cases {
        space.test("1", input, answer).run("run p --no-diagnose").exits(1).says(hint);
    }
    space.test("1", "1 2\n", "答え\u{3000}3\n").run("run p --no-diagnose").exits(1).omits("U+3000");
}

#[test]
fn a_command_from_another_tool_is_answered_with_ours() {
    let space = Space::bare();
    space.file("my a.rs", sum()).file("tests/1.in", "1 2\n").file("tests/1.out", "3\n");
    for args in ["test 'my a.rs'", "'my a.rs' -t 1"] {
        follow(&space, &space.run(args).exits(2)).exits(0).says("AC");
    }
    space.run("watch 'my a.rs'").exits(2).says("`judge run 'my a.rs' --watch`");
    space.run("rum").exits(2).says("'run'");

    space.file("brute.rs", printing("3")).file("gen.rs", printing("2 2"));
    let done = space.run("stress 'my a.rs' brute.rs gen.rs").exits(2);
    follow(&space, &done).exits(1).says("my a.rs fails");
    space.file("x.jsonl", "{}").run("run x.jsonl").exits(2).says("not a format that judge reads");
}

#[test]
fn a_source_with_no_tests_is_told_where_they_go() {
    for source in ["a.rs", "src/bin/a.rs", "src/bin/a/main.rs", "src/main.rs"] {
        let space = Space::bare();
        if source.starts_with("src") {
            space
                .file("Cargo.toml", "[package]\nname = \"round\"\nversion = \"0.1.0\"\nedition = \"2021\"\n");
        }
        let done = space.file(source, sum()).run(&format!("run {source}")).exits(2);
        let folder = done.stderr.split("1.out in ").nth(1).unwrap().split(',').next().unwrap();
        space.file(&format!("{folder}1.in"), "1 2\n").file(&format!("{folder}1.out"), "3\n");
        space.run(&format!("run {source}")).exits(0);
    }
}

#[test]
fn a_missing_program_can_be_started_in_or_outside_a_workspace() {
    for (workspace, folder) in [(false, "."), (false, "day 1/p"), (true, "aside/p"), (true, "problems/p")] {
        let space = if workspace { Space::new() } else { Space::bare() };
        let path = |name: &str| format!("{folder}/{name}");
        space.file("wrong.rs", printing("0")).file("right.rs", sum());
        space.file(&path("tests/1.in"), "1 2\n").file(&path("tests/1.out"), "3\n");

        let stress = format!("stress '{folder}' wrong.rs --against right.rs --from 1");
        follow(&space, &space.run(&stress).exits(2)).exits(0).says("input.spec");
        space.run(&stress).exits(1).says("reproduce with");

        let run = format!("run '{folder}' talks.rs -t 1");
        space.file("talks.rs", printing("3"));
        space.file(&path("problem.toml"), "interactive = true\n");
        follow(&space, &space.run(&run).exits(2)).exits(0).says("interactor.rs");
        space.run(&run).exits(0);
    }
}

#[test]
fn new_programs_come_in_the_language_that_is_asked_for() {
    for (language, program, extension) in [("python", "python3", "py"), ("cpp", "g++", "cpp")] {
        if !has(program) {
            continue;
        }
        let space = Space::new();
        space.run("new p --spec").exits(0);
        space.remove("problems/p/input.spec").remove("problems/p/problem.toml");
        space
            .run(&format!("new p --checker --validator --generator --lang {language}"))
            .exits(0)
            .omits("main.");
        assert!(space.path(&format!("problems/p/checker.{extension}")).exists());
        let checks = space.json("verify p").exits(0).each("/findings", "check");
        assert!(checks.split(' ').all(|check| check == "bound-not-reached"), "{checks}");

        space.file("wrong.rs", printing("0"));
        space
            .run("stress p wrong.rs --against solutions/p/main.rs --seed 1")
            .exits(1)
            .says("checker: expected");

        space.run(&format!("new q --interactor --lang {language}")).exits(0);
        space.json("run q").exits(0).runs("AC");
        space.remove("problems/q/problem.toml");
        space.json("run q wrong.rs --no-diagnose").runs("WA").says("expected 5, got 0");
    }

    let space = Space::adding();
    space.run("new p --checker --lang java").exits(0).says("so it is in Rust").says("checker.rs");
}

#[test]
fn a_csv_message_names_the_exception_or_the_error() {
    if !has("python3") || !has("g++") {
        return;
    }
    let space = Space::adding();
    space.file("solutions/p/a.py", "print(1 // 0)").file("solutions/p/b.py", "def f(:\n");
    space.file("solutions/p/c.cpp", "int main() {\n  return missing;\n}\n");
    let done = space.run("run p --format csv --no-diagnose").exits(1);
    let rows: Vec<_> = done.stdout.lines().skip(1).collect();
    assert_eq!(rows.len(), 3);
    for (row, wanted) in rows.iter().zip(["ZeroDivisionError", "SyntaxError", "c.cpp:2:10: error:"]) {
        assert!(row.contains(wanted), "{wanted} is not in {row}");
    }
}

#[test]
fn a_long_hint_wraps_between_words() {
    let space = Space::new();
    space.test("1", "", "0.333333").file("solutions/p.rs", printing("0.33333333"));
    let hints = |done: Done| -> Vec<String> {
        let lines = done.stdout.lines().skip_while(|line| !line.contains("hint:"));
        lines.take_while(|line| !line.contains("expected")).map(String::from).collect()
    };
    let whole = hints(space.run("run p --no-diagnose"));
    let wrapped = hints(Done::of(space.command("run p --no-diagnose").env("COLUMNS", "80")));

    assert!(whole.iter().any(|line| line.len() > 80) && wrapped.iter().all(|line| line.len() <= 80));
    assert!(whole.concat().split_whitespace().eq(wrapped.concat().split_whitespace()));
}

#[test]
fn a_pipe_in_place_of_a_file_is_refused_by_name() {
    for name in ["problems/p/problem.toml", "judge.toml", "problems/p/statement.md"] {
        let space = Space::adding();
        space.file("solutions/p.rs", sum());
        space.shell(&format!("rm -f {name}; mkfifo {name}; timeout 60 judge show p")).exits(2).says(name);
    }
}

#[test]
fn results_that_powershell_saved_are_merged() {
    let space = Space::adding();
    let json = space.file("solutions/p.rs", sum()).json("run p").stdout.replace('\n', "\r\n");
    let utf16: Vec<_> = format!("\u{feff}{json}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    space.file("wide.json", utf16).json("merge wide.json").exits(0).runs("AC");
    space.file("marked.json", format!("\u{feff}{json}")).json("merge marked.json").exits(0).runs("AC");
    space.shell("judge merge <(cat wide.json)").exits(0);
}

#[test]
fn an_input_from_a_pipe_is_still_there_when_the_report_names_it() {
    let space = Space::adding();
    space.file("solutions/p.rs", sum()).file("answer", "9\n");
    let done = space.run_with_stdin("run p --input - --answer answer --no-diagnose --format json", "3 4\n");
    let path = done.test(0)["evidence"]["files"][0][1].take();
    assert_eq!(fs::read_to_string(path.as_str().unwrap()).unwrap(), "3 4\n");
}

#[test]
fn a_file_that_just_misses_its_name_is_an_error() {
    let space = Space::adding();
    space.file("solutions/p.rs", printing("three")).file("problems/p/check.rs", "fn main() {}");
    space.file("problems/p/problem.toml.txt", "time_limit = 7");
    space.run("run p").exits(2).says("rename it to problem.toml");
    space.shell("cd problems/p && mv problem.toml.txt problem.toml && mv check.rs _check.rs").exits(0);

    for name in ["checker.rs.txt", "p_checker.rs"] {
        space
            .file(&format!("problems/p/{name}"), "")
            .run("run p")
            .exits(2)
            .says(&format!("{name} is not used"));
        space.remove(&format!("problems/p/{name}"));
    }

    space.shell("cd problems/p && mv _check.rs checker.rs").exits(0);
    space.run("run p").exits(0).says("7 s").omits("rename").omits("call it");
}

#[test]
fn a_git_lfs_pointer_is_not_taken_for_a_test() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n";
    let space = Space::new();
    space.test("1", pointer, "3\n").test("2", "1 2\n", pointer).file("solutions/p.rs", sum());
    space.json("run p").exits(2).tests("JE JE").says("git lfs pull");
}
