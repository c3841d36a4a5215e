//! `judge export`: a package gives the verdicts and scores that its problem gave.

use serde_json::Value;

use crate::space::{Done, Space, has, on_numbers, sum};

const SPECS: [&str; 2] = ["legacy", "2025-09"];

/// For each solution by its name: its verdict and its score.
fn outcomes(done: &Done) -> Vec<(String, Value, Value)> {
    let outcome = |run: &Value| {
        let name = run["solution"].as_str().unwrap().rsplit('/').next().unwrap().trim_end_matches(".rs");
        (name.to_owned(), run["verdict"].clone(), run["score"].clone())
    };
    let mut all: Vec<_> = done.report()["runs"].as_array().unwrap().iter().map(outcome).collect();
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all
}

/// The verdicts of the first solution's tests, in the problem and then in each version's package.
fn verdicts_there_and_back(space: &Space) -> [String; 3] {
    let verdicts = |target: &str| {
        space.json(&format!("run {target} --all --no-diagnose")).each("/runs/0/tests", "verdict")
    };
    let [legacy, modern] = SPECS.map(|spec| {
        space.run(&format!("export p -o {spec}.zip --spec {spec} --for other --force")).exits(0);
        verdicts(&format!("{spec}.zip"))
    });
    [verdicts("p"), legacy, modern]
}

#[test]
fn bundled_problems_come_back_with_the_same_verdicts_and_scores() {
    let space = Space::with_examples().with_rust_at_level(1);
    // The slow solution is judged seven times, so it gets a shorter limit, and one large test in each group.
    let settings = space.read("problems/calm-stretch/problem.toml").replace("\"1s\"", "\"300ms\"");
    let is_spare = |line: &&str| ["rising/3", "full/2", "full/3"].iter().any(|test| line.contains(test));
    let kept: Vec<_> = settings.lines().filter(|line| !is_spare(line)).collect();
    space.file("problems/calm-stretch/problem.toml", kept.join("\n"));

    // A function task with subtasks, and an interactor.
    for id in ["calm-stretch", "guess-number"] {
        let original = outcomes(&space.json(&format!("run {id} -j1")).exits(0));
        for spec in SPECS {
            space.run(&format!("export {id} -o {id}-{spec} --spec {spec} --for other -j1")).exits(0);
            let done = space.json(&format!("run {id}-{spec} -j1")).exits(0);
            assert_eq!(outcomes(&done), original, "{id} as {spec}");
        }
    }
}

#[test]
fn the_same_problem_gives_the_same_bytes_and_nothing_is_replaced_unasked() {
    let space = Space::adding().with_cold_cache();
    space.file("solutions/p.rs", sum());
    space.json("export p -o a.zip").exits(0).has("/solutions", "path", "accepted/p.rs");
    space.file("problems/p/tests/1.in", "1 2\r\n").run("clean").exits(0);
    space.run("export p -o other/b.zip").exits(0);
    assert!(std::fs::read(space.path("a.zip")).unwrap() == std::fs::read(space.path("other/b.zip")).unwrap());

    let before = space.snapshot();
    space.run("export p -o a.zip").exits(2).says("--force replaces it");
    space.run("export p -o other --force").exits(2).says("name a new folder");
    space.run("export p -o solutions/p.rs --force").exits(2);
    assert!(space.snapshot() == before);
}

#[test]
fn every_comparison_rule_carries_over() {
    if !has("python3") || !has("gcc") {
        return;
    }
    // The input is what the solution prints, so each pair is an output and its answer.
    let pairs = [
        ("yes\n", "YES\n"),
        ("1  2\n", "1 2\n"),
        ("1\n2\n", "1 2\n"),
        ("1 2 \r\n\n", "1 2\n"),
        ("1 2\r\n", "1 2"),
        ("1 2", "1 2\n"),
        ("1000000008\n", "1000000007\n"),
        ("+07 -0\n", "7 0\n"),
        ("0.300001\n", "0.3\n"),
        ("0.300002\n", "0.3\n"),
        ("0x1p0 1_0\n", "1.0 10.0\n"),
    ];
    let space = Space::new();
    let echo = "int getchar(), putchar(int);\nint main() { for (int c; (c = getchar()) >= 0;) putchar(c == 'R' ? 13 : c); }";
    space.file("solutions/p.c", format!("// judge: expect WA\n{echo}"));
    for (letter, (output, answer)) in ('a'..).zip(pairs) {
        space.test(&letter.to_string(), &output.replace('\r', "R"), answer);
    }
    let mut seen = Vec::new();
    for rule in ["", "ignore_case = true", "compare = \"lines\"", "compare = \"exact\"", "tolerance = 1e-6"] {
        space.file("problems/p/problem.toml", rule);
        let [own, legacy, modern] = verdicts_there_and_back(&space);
        assert_eq!([&legacy, &modern], [&own; 2], "{rule}");
        assert!(!seen.contains(&own), "{rule} changes nothing");
        seen.push(own);
    }
}

#[test]
fn a_wrapped_checker_keeps_its_verdicts_and_its_shares() {
    if !has("gcc") {
        return;
    }
    // The answer holds the checker's exit code, and what it prints.
    let checker = |answer_at: usize| {
        format!(
            r#"#include <stdio.h>
            #include <stdlib.h>
            #include <string.h>
            int main(int count, char **words) {{
                static char answer[99], output[99];
                fread(answer, 1, 98, fopen(words[{answer_at}], "r"));
                fread(output, 1, 98, fopen(words[5 - {answer_at}], "r"));
                // `verify` offers the answer as an output, and also junk.
                char *reply = {answer_at} == 2 ? "0 0" : "1 no";
                if (!strcmp(output, answer)) reply = "0 1";
                if (!strcmp(output, "x\n")) reply = answer;
                puts(strchr(reply, ' ') + 1);
                return atoi(reply);
            }}"#
        )
    };
    let solution = "// judge: expect WA|PC\nint puts(const char *);\nint main() { puts(\"x\"); }";
    let testlib = ["0 ok", "1 no", "7 points 0.25", "50 partially correct (50)", "7 points 0"];
    for (protocol, answer_at, answers) in
        [("testlib", 3, testlib), ("cms", 2, ["0 1", "0 0", "0 0.25", "0 0.5", "0 0.0"])]
    {
        let settings = format!("protocol = \"{protocol}\"\n[groups.a]\npoints = 100\nscoring = \"sum\"\n");
        let space = Space::new();
        space
            .file("problems/p/problem.toml", settings)
            .file("problems/p/checker.c", checker(answer_at))
            .file("solutions/p.c", solution);
        for (number, answer) in (1..).zip(answers) {
            space.test(&format!("a/{number}"), &format!("{number}\n"), answer);
        }
        // The legacy format calls a share AC.
        assert_eq!(verdicts_there_and_back(&space), ["AC WA PC PC WA", "AC WA AC AC WA", "AC WA PC PC WA"]);
        for target in ["p", "legacy.zip", "2025-09.zip"] {
            space.json(&format!("run {target}")).exits(0).has("/runs", "score", "35.0");
        }

        space.file("problems/p/problem.toml", format!("protocol = \"{protocol}\""));
        assert_eq!(verdicts_there_and_back(&space)[1..], ["AC WA WA WA WA"; 2]);
        // A checker that fails is not taken for one that rejects.
        space.run("export p -o broken").exits(0);
        space.file("broken/data/secret/1.ans", "3 broken\n").json("run broken --all").tests("JE WA WA WA WA");
    }
}

#[test]
fn requirements_and_constraints_of_groups_carry_over() {
    let space = Space::new();
    space.file(
        "problems/p/problem.toml",
        "[groups.small]\npoints = 30\n[groups.large]\npoints = 70\nrequires = [\"small\"]\n",
    );
    space.test("small/1", "1 1\n", "2\n").test("large/1", "50 1\n", "51\n");
    space
        .file("solutions/p/a.rs", "// judge: expect small=WA\nfn main() { println!(\"51\"); }")
        .file("solutions/p/b.rs", sum());
    let limit = r#"assert!(n[0] <= 10 || std::env::var("JUDGE_GROUP").unwrap() != "small", "over 10");"#;
    space.file("problems/p/validator.rs", on_numbers(limit));
    for spec in SPECS {
        space.run(&format!("export p -o {spec} --spec {spec} --for other")).exits(0);
        space.json(&format!("verify {spec}")).exits(0).has("/runs", "score", "100.0 0.0");
        space.file(&format!("{spec}/data/secret/1-small/1.in"), "11 -9\n");
        space.run(&format!("verify {spec}")).exits(1).says("over 10");
    }
    space.test("sample/1", "3 3\n", "6\n").test("small/2", "9 1\n", "10\n").remove("solutions/p/a.rs");
    space.file(
        "solutions/p/c.rs",
        format!("// judge: expect sample=WA\n{}", on_numbers(r#"println!("{}", n[0] + 1);"#)),
    );
    space.run("export p -o noted --for kattis").exits(0).says("c.rs is left out");
    space.run("export p -o plain --no-points").exits(0);
    space.json("run plain").exits(0).has("/runs", "score", "null null");
}

#[test]
fn all_that_cannot_be_expressed_is_named_and_nothing_is_written() {
    let space = Space::new();
    let settings = "input_file = \"in.txt\"\n[groups.a]\npoints = 1\n[groups.b]\npoints = 2\nscoring = \"sum\"\nrequires = [\"a\"]\n";
    space.file("problems/p/problem.toml", settings).test("a/1", "", "").test("b/1", "", "");
    let done = space.run("export p -o p.zip --for kattis").exits(2).says("solutions use the file in.txt");
    done.says("the group b gives partial points and requires another; --spec 2025-09 --for other has that");

    space.run("new m --manager").exits(0);
    space.run("export m -o p.zip").exits(2).says("it has a manager");
    space.run("new o --output-only").exits(0);
    space.run("export o -o p.zip").exits(2).says("it is output-only");

    // The package has no include paths.
    space.test("../../q/tests/1", "", "").file("judge.toml", "include_paths = [\"lib\"]\n");
    space.file("lib/io.rs", "").file("problems/q/validator.rs", "mod io;\nfn main() {}");
    space.run("export q -o p.zip").exits(2).says("does not build from what the package holds");
    assert!(!space.path("p.zip").exists());
}
