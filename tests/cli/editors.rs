//! `location`, `--format short`, and the manual's lines for editors, in those editors.

use serde_json::{Value, json};

use crate::space::{Done, Space, at_once, has, on_numbers};

const OVERFLOWING: &str = r#"println!("{}", n[0] as i32 + n[1] as i32);"#;
const BAD_INDEX: &str = r#"println!("{}", n[0] + n[2]);"#;

/// A round in `folder` whose problem `a` adds two numbers that overflow 32 bits.
fn round(folder: &str, solution: &str, text: &str) -> Space {
    let space = Space::bare();
    space.file(&format!("{folder}/tests/a/sample/1.in"), "2000000000 2000000000\n");
    space.file(&format!("{folder}/tests/a/sample/1.out"), "4000000000\n");
    space.file(&format!("{folder}/{solution}"), text);
    space
}

/// Returns the manual's listing in this language.
fn from_manual(language: &str) -> &'static str {
    let listing = include_str!("../../docs/editors.md").split(&format!("```{language}\n")).nth(1).unwrap();
    listing.split("```").next().unwrap()
}

#[test]
fn a_crash_has_its_place_in_every_format_and_keeps_it_when_stored() {
    let space = round(".", "a.rs", &on_numbers(BAD_INDEX));
    let line = "a.rs:5:28: RE on sample/1: index out of bounds: the len is 2 but the index is 2\n";
    assert_eq!(space.run("run a --format short").exits(1).stdout, line);

    let location = json!({"file": "a.rs", "line": 5, "column": 28});
    let done = space.json("run a");
    assert_eq!((&done.test(0)["location"], &done.report()["runs"][0]["location"]), (&location, &location));
    space.file("../stored.json", &done.stdout);
    assert_eq!(space.json("merge ../stored.json").test(0)["location"], location);
    assert!(
        space.run("merge ../stored.json --format short").stdout.starts_with("a.rs:5:28: RE on sample/1: ")
    );
}

#[test]
fn what_the_checked_build_finds_is_located_in_its_event() {
    let space = round(".", "a.rs", &on_numbers(OVERFLOWING));
    let events = space.run("run a --format jsonl").stdout;
    let mut events = events.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let diagnosis = events.find(|event| event["event"] == "diagnosis").unwrap();
    assert_eq!(diagnosis["location"], json!({"file": "a.rs", "line": 5, "column": 20}));
    space
        .run("run a --format short")
        .says("a.rs:5:20: WA on sample/1: attempt to add with overflow")
        .says("got `-294967296`");
}

#[test]
fn an_overflow_that_is_not_blamed_is_named_and_is_no_place_to_jump_to() {
    let hash =
        "let mut h = 7u64;\nfor _ in 0..9 { h = h * 1000003 + n[0] as u64; }\nprintln!(\"{}\", h % 2);";
    let space = round(".", "a.rs", &on_numbers(hash));
    let done = space.run("run a --format short").says("may be meant").says("a.rs:6: panic");
    assert!(done.stdout.starts_with("a.rs:0: WA on sample/1: line 1, token 1"), "{}", done.stdout);
    space.run("run a --format jsonl").says("may be meant").omits("\"location\":{");
}

#[test]
fn a_failure_with_no_line_names_the_file_from_the_current_folder() {
    let space = Space::adding();
    space.test("2", "2 2\n", "4\n").file("solutions/p.py", "print('\\x1b[2J')");
    let done = Done::of(space.command("run p --format short").current_dir(space.path("solutions"))).exits(1);
    let lines: Vec<_> = done.stdout.lines().collect();
    assert!(lines.len() == 2 && lines.iter().all(|line| line.starts_with("p.py:0: WA on ")), "{lines:?}");
    assert!(!done.stdout.contains('\x1b'));
    assert!(space.json("run p").test(0).get("location").is_none());

    space.file("solutions/p.py", "print(sum(map(int, input().split())))");
    let done = space.run("run p --format short").exits(0);
    assert!(done.stdout.is_empty() && done.stderr.starts_with("1 solution "), "{}", done.stderr);
}

#[test]
fn a_failure_that_is_expected_has_no_line_and_a_missing_one_has() {
    let space = Space::adding();
    space.file("solutions/p/wrong.py", "# judge: expect WA\nprint(0)");
    space.file("solutions/p/right.py", "# judge: expect WA\nprint(3)");
    let stdout = space.run("run p --format short").exits(1).stdout;
    assert!(stdout.lines().count() == 1 && stdout.starts_with("solutions/p/right.py:0: AC: "), "{stdout}");
}

#[test]
fn a_compile_error_is_located_in_the_users_own_file() {
    let sorting = "#include <algorithm>\nstruct P {} p[2];\nint main() {\n  std::sort(p, p + 2);\n}\n";
    let unlinked = "#warning first\nint f(void);\nint main() { return f(); }\n";
    let cases = [
        (
            "rustc",
            "a.rs",
            "fn main() {\n    let _: i32 = \"\";\n}\n",
            "a.rs:2:18: CE: error[E0308]: mismatched",
        ),
        ("g++", "a.cpp", "#warning first\nint main() {\n  return y;\n}\n", "a.cpp:3:10: CE: "),
        ("g++", "a.cpp", "int main() {\n\treturn y;\n}\n", "a.cpp:2: CE: "),
        ("g++", "a.cpp", sorting, "a.cpp:4:12: CE: no match for "),
        ("gcc", "a.c", unlinked, "a.c:0: CE: "),
        ("python3", "a.py", "x = 1\nprint(x\n", "a.py:2: CE: SyntaxError: "),
        ("javac", "a.java", "class Main {\n  int x = y;\n}\n", "a.java:2: CE: cannot find symbol"),
        ("go", "a.go", "package main\nfunc main() {\n  _ = y\n}\n", "a.go:3:7: CE: undefined: y"),
        ("node", "a.js", "let x = 1;\nlet y = (;\n", "a.js:2: CE: SyntaxError: "),
    ];
    at_once(cases.into_iter().filter(|case| has(case.0)), |(_, file, text, start)| {
        let stdout =
            round("my round", file, text).shell("judge run 'my round' --format short").exits(1).stdout;
        assert!(stdout.starts_with(&format!("my round/{start}")) && stdout.lines().count() == 1, "{stdout}");
    });
}

#[test]
fn a_finding_at_full_size_is_located() {
    let space = round(".", "a.py", "a, b = map(int, input().split())\nprint([a + b][a > 2e9])\n");
    space.file("tests/a/input.spec", "a b\nwhere\n  1 <= a, b <= 1e10\n");
    space
        .run("run a --full-size --format short")
        .exits(1)
        .says("a.py:2: RE at full size (")
        .says("IndexError");
    let run = &space.json("run a --full-size").report()["runs"][0];
    let location = json!({"file": "a.py", "line": 2});
    assert_eq!(run["location"], location);
    assert_eq!(run["full_size"].as_array().unwrap().last().unwrap()["location"], location);
}

#[test]
fn a_listing_has_the_paths_of_solutions_and_tests() {
    let space = Space::adding();
    space.file("solutions/p.py", "print(3)");
    let listing = Done::of(space.command("list --format json").current_dir(space.path("solutions"))).report();
    let problem = &listing["problems"][0];
    assert_eq!(problem["folder"], json!(space.path("problems/p")));
    assert_eq!(problem["solution_files"], json!(["p.py"]));
    assert_eq!(problem["test_files"], json!([{"name": "1", "input": space.path("problems/p/tests/1.in")}]));
}

/// Neovim's plugin for Rust sets its own `makeprg`, which the manual's lines must beat.
#[test]
fn make_jumps_to_the_line_in_vim_and_neovim() {
    at_once(["vim", "nvim"].into_iter().filter(|editor| has(editor)), |editor| {
        let space = round("contests/day 1", "a.rs", &on_numbers(BAD_INDEX));
        let settings =
            from_manual("vim").replace('~', space.path("").to_str().unwrap().trim_end_matches('/'));
        space.file("vimrc", format!("set nocompatible\n{settings}filetype plugin on\n"));
        let report =
            "call writefile([join([bufname(), line('.'), col('.'), getqflist()[0].valid])], 'seen', 'a')";
        let steps = ["silent make", report, "s/n\\[2]/0/", "normal 2G^", "silent make", report, "qall!"];
        space.file("steps.vim", steps.join("\n"));

        let mut command = space.program(editor);
        command.args(["-es", "-n", "-i", "NONE", "-u", "../../vimrc", "-S", "../../steps.vim", "a.rs"]);
        Done::of(command.current_dir(space.path("contests/day 1")));
        assert_eq!(space.read("contests/day 1/seen"), "a.rs 5 28 1\na.rs 2 1 1\n", "in {editor}");
    });
}

#[test]
fn compile_jumps_to_the_line_in_emacs() {
    if !has("emacs") {
        return;
    }
    let space = round("day 1", "a.rs", &on_numbers(BAD_INDEX));
    let steps = r#"(find-file "day 1/a.rs") (judge)
        (while compilation-in-progress (accept-process-output nil 0.1))
        (next-error)
        (with-current-buffer "a.rs" (princ (format "%d %d" (line-number-at-pos) (1+ (current-column)))))"#;
    space.file("steps.el", format!("{}{steps}", from_manual("elisp")));
    assert_eq!(space.shell("emacs --batch --no-site-file -l ./steps.el").exits(0).stdout, "5 28");
}

#[test]
fn the_manuals_problem_matcher_reads_the_lines() {
    if !has("node") {
        return;
    }
    let space = round(".", "a.rs", &on_numbers(BAD_INDEX));
    let script = "const lines = require('fs').readFileSync(0, 'utf8').trim().split('\\n');
        for (const found of lines.map((line) => line.match(pattern.regexp)).filter(Boolean))
          console.log(found[pattern.file], found[pattern.line], found[pattern.column], found[pattern.message][0]);";
    space.file("../match.js", format!("const pattern = {};\n{script}", from_manual("json")));
    space.file("a.py", "print('1:2: ')");
    let done = space.shell("judge run a --format short 2>&1 | node ../match.js");
    assert_eq!(done.stdout, "a.py 0 undefined W\na.rs 5 28 R\n");
}

#[test]
fn a_header_is_not_asked_for_tests_of_its_own() {
    round(".", "lib/sum.h", "int sum();").run("run lib/sum.h --format short").exits(2).says("is a header");
}

#[test]
fn an_untouched_solution_takes_one_line() {
    let space = Space::adding();
    space.test("2", "2 2\n", "4\n").file("solutions/p.rs", "fn main() {\n    todo!()\n}\n");
    let stdout = space.run("run p --format short").exits(1).stdout;
    assert_eq!(stdout, "solutions/p.rs:2:5: RE: the solution is not written yet\n");
}

#[test]
fn a_test_with_no_expected_output_is_listed_beside_those_that_pass() {
    let space = Space::adding();
    space.file("problems/p/tests/2.in", "2 2\n").file("solutions/p.py", "print(3)");
    let stdout = space.run("run p --format short").exits(0).stdout;
    assert!(
        stdout.starts_with("solutions/p.py:0: RAN on test 2: ") && stdout.lines().count() == 1,
        "{stdout}"
    );
}

/// Returns the paths in the `dependencies` event of a run.
fn dependencies(done: &Done) -> Vec<String> {
    let mut events = done.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    serde_json::from_value(events.find(|event| event["event"] == "dependencies").unwrap()["paths"].take())
        .unwrap()
}

fn assert_lists(paths: &[String], wanted: &[&str]) {
    for wanted in wanted {
        assert!(paths.iter().any(|path| path == wanted), "{wanted} is not among {paths:?}");
    }
}

#[test]
fn a_run_and_a_bundle_list_the_files_that_they_rest_on() {
    let space = round(".", "a.rs", "mod sum;\nfn main() { println!(\"{}\", sum::SUM); }\n");
    space.file("sum.rs", "pub const SUM: u64 = 4_000_000_000;\n").file("a.py", "print(1)\n");
    space.file("b.py", "print(1)\n").file("tests/b/1.in", "1\n").file("tests/b/1.out", "1\n");
    space.file("tests/a/input.spec", "a b\nwhere\n  1 <= a, b <= 1e10\n").file("tests/a/.1.in.swp", "");

    let [cold, warm] = [(); 2].map(|()| dependencies(&space.run("run a.rs --format jsonl").exits(0)));
    let of_bundle =
        serde_json::from_value(space.json("bundle a.rs").report()["dependencies"].take()).unwrap();
    for paths in [cold, warm, of_bundle] {
        assert_lists(&paths, &["a.rs", "sum.rs", "judge.toml", "problem.toml", "tests/a/input.spec"]);
        assert_lists(&paths, &[".", "tests", "tests/a", "tests/a/sample", "tests/a/sample/1.out"]);
        let others = ["a.py", "b.py", "tests/b", "tests/b/1.in", "tests/a/.1.in.swp"];
        assert!(!paths.iter().any(|path| others.contains(&path.as_str())), "{paths:?}");
    }
}

#[test]
fn a_module_that_is_missing_is_a_dependency() {
    let space = round(".", "a.py", "from sums.big import total\n");
    let paths = dependencies(&space.run("run a.py --format jsonl").exits(1));
    assert_lists(&paths, &["sums/__init__.py", "sums/big.py"]);
}

#[test]
fn a_package_that_does_not_build_rests_on_its_crates() {
    let space = round(".", "src/bin/a.rs", "fn main() { sums::total(); }\n");
    let manifest = |name| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2021'\n");
    space.file("Cargo.toml", manifest("round") + "[dependencies]\nsums = { path = 'sums' }\n");
    space
        .file("sums/Cargo.toml", manifest("sums"))
        .file("sums/src/lib.rs", "mod big;\n")
        .file("sums/src/big.rs", "");
    let paths =
        dependencies(&space.run("run src/bin/a.rs --format jsonl").exits(1).says(r#""verdict":"CE""#));
    assert_lists(&paths, &["src/bin/a.rs", "Cargo.toml", "sums/Cargo.toml", "sums/src/big.rs"]);
}
