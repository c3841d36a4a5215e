//! Packages in other formats, made small and by us.

use std::io::Write;

use sha2::Digest;
use zip::write::SimpleFileOptions;

use crate::space::{Space, has, on_numbers, printing, sum};

/// Files of the package `p`, outside any workspace.
pub fn package(files: &[(&str, &str)]) -> Space {
    let space = Space::bare();
    for (name, content) in files {
        space.file(&format!("p/{name}"), content);
    }
    space
}

pub fn with_tests(space: &Space, tests: &[(&str, &str, &str)]) {
    for (name, input, answer) in tests {
        space.file(&format!("p/data/{name}.in"), input).file(&format!("p/data/{name}.ans"), answer);
    }
}

/// Right while the first number is below `bound`.
fn right_below(bound: i64) -> String {
    on_numbers(&format!("println!(\"{{}}\", if n[0] < {bound} {{ n[0] + n[1] }} else {{ 0 }});"))
}

#[test]
fn a_legacy_package_is_judged_in_place_with_a_derived_limit() {
    let space = package(&[
        ("problem.yaml", "name: Sum\nvalidator_flags: float_tolerance 1e-3\nlimits: {memory: 64, code: 1}"),
        ("submissions/accepted/a.rs", &sum()),
        ("submissions/accepted/b.rb", "puts 3"),
        ("submissions/accepted/many/main.rs", "mod other; fn main() { other::run() }"),
        ("submissions/accepted/many/other.rs", &sum().replace("fn main", "pub fn run")),
        ("submissions/run_time_error/greedy.rs", "fn main() { std::hint::black_box(vec![1u8; 200 << 20]); }"),
        ("submissions/wrong_answer/w.rs", &right_below(5)),
        ("input_validators/v.ctd", ""),
        ("input_validators/v/run", "#!/bin/sh\ngrep -qx '[0-9]* [0-9]*' && exit 42\nexit 43"),
    ]);
    with_tests(
        &space,
        &[("sample/1", "1 2\n", "3.0001"), ("secret/10", "5 5\n", "10"), ("secret/2", "4 4\n", "8")],
    );
    let before = space.snapshot();
    let done = space.json("run p").exits(0).runs("AC SKIP AC MLE WA").has(
        "/runs/0/tests",
        "name",
        "sample/1 secret/10 secret/2",
    );
    done.has("/problems", "time_limit_ms", "1000")
        .says("`limits.code` is not supported")
        .says("no language is known for .rb");
    space.run("run p").says("2 solutions passed, 2 failed as expected, 1 skipped");
    space.run("verify p").exits(0).says("skipped: the validator v.ctd: no language");
    space.run("time p --repeat 1 --write").exits(2).says("never changes a package");
    assert_eq!(space.snapshot(), before);
    space.file("p/data/secret/2.in", "4 4\r\n").run("verify p").exits(1).says("secret/2 is invalid");
    space.file("mine.rs", right_below(2)).json("run p mine.rs --no-diagnose").exits(1).runs("WA").has(
        "/runs",
        "time_limit_ms",
        "1000",
    );
}

#[test]
fn a_syntax_error_in_any_file_of_a_submission_is_ce() {
    if has("node") {
        let space = package(&[
            (".timelimit", "20"),
            ("submissions/accepted/a/main.js", "console.log(require('./other.js'))"),
            ("submissions/accepted/a/other.js", "module.exports = 3"),
            ("submissions/compiler_error/b/main.js", "console.log(require('./other.js'))"),
            ("submissions/compiler_error/b/other.js", "module.exports = (3"),
        ]);
        with_tests(&space, &[("secret/1", "", "3")]);
        // The one link that may lead outside.
        space.file("all.pdf", "").link("../all.pdf", "p/problem.pdf");
        space.json("run p").exits(0).runs("AC CE").says("other.js");
        std::fs::remove_file(space.path("all.pdf")).unwrap();
        space.json("run p").exits(0).runs("AC CE");
    }
}

#[test]
fn legacy_groups_score_by_their_flags_or_by_a_grader() {
    let space = package(&[
        ("problem.yaml", "type: scoring"),
        (".timelimit", "5"),
        ("data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample no_errors"),
        ("data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
        ("data/secret/a/testdata.yaml", "on_reject: break\naccept_score: 40\ngrader_flags: min"),
        ("data/secret/b/testdata.yaml", "on_reject: break\naccept_score: 60\ngrader_flags: min"),
        ("submissions/accepted/a.rs", &sum()),
        ("submissions/partially_accepted/b.rs", &right_below(5)),
    ]);
    with_tests(&space, &[("sample/1", "9 9", "18"), ("secret/a/1", "1 1", "2"), ("secret/b/1", "7 7", "14")]);
    space.link("../a/1.in", "p/data/secret/b/2.in");
    space.link("../a/1.ans", "p/data/secret/b/2.ans");
    space.json("run p").exits(0).omits("unknown flag").has("/runs", "score", "100.0 40.0").has(
        "/runs/1/tests",
        "verdict",
        "WA AC WA SKIP",
    );
    space
        .file("p/data/secret/testdata.yaml", "grading: custom")
        .file("p/graders/g/run", "#!/bin/sh\necho AC $(grep -c AC)");
    for group in ["a", "b"] {
        space.file(&format!("p/data/secret/{group}/testdata.yaml"), "grading: default\ngrader_flags: min");
    }
    space.json("run p").exits(0).has("/runs", "score", "2.0 1.0");
    space
        .file("p/submissions/partially_accepted/b.rs", printing("0"))
        .file("p/data/secret/testdata.yaml", "")
        .run("run p --no-diagnose")
        .exits(1);
}

#[test]
fn a_current_package_has_constants_includes_scores_and_stated_expectations() {
    let validator = "#!/bin/sh\nread got; read wanted < \"$2\"\n[ \"$4\" = strict{{step}} ] || exit 1\n[ $got = $wanted ] && exit 42\n\
                     [ $got = 0 ] && echo 0.5 > \"$3/score_multiplier.txt\" && exit 42\necho too odd > \"$3/judgemessage.txt\"; exit 43";
    let space = package(&[
        (
            "problem.yaml",
            "problem_format_version: 2025-09\ntype: [scoring]\nname: {en: Sum}\nlimits: {time_limit: 5}\nconstants: {step: 5}",
        ),
        ("output_validator/build", "#!/bin/sh\ncp source run"),
        ("output_validator/source", validator),
        ("data/secret/test_group.yaml", "output_validator_args: [\"strict{{step}}\"]"),
        ("data/secret/a/test_group.yaml", "max_score: 40"),
        ("data/secret/b/test_group.yaml", "max_score: 60\nscore_aggregation: sum\nrequire_pass: secret/a"),
        ("data/secret/b/2.yaml", "args: [hello]"),
        ("data/secret/b/2.files/extra.txt", "x"),
        ("data/invalid_output/1.in", "1 1"),
        ("data/invalid_output/1.ans", "2"),
        ("data/invalid_output/1.out", "2"),
        ("data/invalid_output/test_group.yaml", "output_validator_args: [strict5]"),
        (
            "include/rust/main.rs",
            "include!(\"f.rs\"); fn main() { assert_eq!(std::env::args().count() == 2, std::path::Path::new(\"extra.txt\").exists());\n\
             let n: i64 = std::io::stdin().lines().next().unwrap().unwrap().parse().unwrap(); println!(\"{}\", f(n)); }",
        ),
        ("submissions/accepted/f.rs", "fn f(n: i64) -> i64 { n * 2 }"),
        ("submissions/rejected/f.rs", "fn f(_: i64) -> i64 { 1 }"),
        ("submissions/some/f.rs", "fn f(n: i64) -> i64 { if n < {{step}} { n * 2 } else { 0 } }"),
        (
            "submissions/submissions.yaml",
            "some/*:\n  score: [60, 90]\n  secret/a: {permitted: [AC]}\n\"{rejected,x}/f.rs\":\n  message: too odd",
        ),
    ]);
    with_tests(&space, &[("secret/a/1", "1", "2"), ("secret/b/1", "2", "4"), ("secret/b/2", "7", "14")]);
    space.json("run p").exits(0).runs("AC WA PC").has("/runs", "score", "100.0 0.0 85.0").has(
        "/runs/1/tests",
        "verdict",
        "WA SKIP SKIP",
    );
    space.run("verify p").exits(1).says("invalid_output/1 is not rejected");
    space
        .file("p/submissions/submissions.yaml", "some: {score: 100}\nrejected/*: {message: too even}")
        .json("run p")
        .exits(1)
        .has("/runs", "ok", "true false false");
}

#[test]
fn domjudge_tags_and_multi_pass_validators_are_honoured() {
    let validator = "#!/bin/sh\nread got; read n < \"$1\"\n[ $got = $((n * 2)) ] || exit 43\n[ $n -lt 4 ] && echo $got > \"$3/nextpass.in\"\nexit 42";
    let space = package(&[
        ("problem.yaml", "validation: custom multi-pass\nlimits: {validation_passes: 3}"),
        ("domjudge-problem.ini", "timelimit = '5'\nname = Doubling"),
        ("output_validator/run", validator),
        ("submissions/accepted/a.rs", &on_numbers("println!(\"{}\", n[0] * 2);")),
        (
            "submissions/mixed/b.rs",
            &format!("// @EXPECTED_RESULTS@: TIMELIMIT, WRONG-ANSWER\n{}", printing("2")),
        ),
    ]);
    with_tests(&space, &[("secret/1", "1\n", "")]);
    space.json("run p").exits(0).runs("AC WA").says("pass 2").has("/problems", "title", "Doubling").has(
        "/runs",
        "time_limit_ms",
        "5000 5000",
    );
    space
        .file("p/problem.yaml", "validation: custom multi-pass")
        .json("run p -s a")
        .exits(2)
        .says("more than 2 passes");
    space.file("p/.timelimit", "4").run("run p").exits(2).says("different time limits");
}

#[test]
fn a_polygon_export_gets_its_missing_tests_made_in_the_cache() {
    let source = |path: &str| format!("<source path=\"{path}\" type=\"rust\"/>");
    let xml = format!(
        r#"<problem><names><name language="english" value="Sum"/></names><judging input-file="" output-file="">
        <testset name="tests"><time-limit>5000</time-limit><memory-limit>67108864</memory-limit><test-count>2</test-count>
        <input-path-pattern>tests/%02d</input-path-pattern><answer-path-pattern>tests/%02d.a</answer-path-pattern>
        <tests><test method="manual" group="a" points="30"/><test method="generated" cmd="gen 7" group="b" points="70"/></tests>
        <groups><group name="b" points-policy="complete-group"><dependencies><dependency group="a"/></dependencies></group></groups>
        </testset><testset name="pretests"/></judging><files><executables><executable>{}</executable></executables></files>
        <assets><checker>{}</checker><solutions><solution tag="main">{}</solution><solution tag="wrong-answer">{}</solution>
        <solution tag="do-not-run">{}</solution></solutions></assets></problem>"#,
        source("files/gen.rs"),
        source("files/check.rs"),
        source("solutions/a.rs"),
        source("solutions/b.rs"),
        source("solutions/c.rs"),
    );
    let space = package(&[
        ("problem.xml", &xml),
        ("tests/01", "1 2\n"),
        ("files/gen.rs", "fn main() { println!(\"{} 1\", std::env::args().nth(1).unwrap()); }"),
        ("files/check.rs", include_str!("../../src/scaffold/templates/checker.rs")),
        ("solutions/a.rs", &sum()),
        ("solutions/b.rs", &right_below(5)),
    ]);
    let before = space.snapshot();
    space
        .json("run p")
        .exits(0)
        .runs("AC WA SKIP")
        .has("/runs", "score", "100.0 30.0 null")
        .says("not `pretests`");
    assert_eq!(space.snapshot(), before);
    space
        .file("p/problem.xml", xml.replace("solutions/a.rs", "../a.rs"))
        .run("run p")
        .exits(2)
        .says("leaves the package");
    space.file("p/problem.xml", "<a>".repeat(100_000)).run("run p").exits(2).says("nests elements");
}

#[test]
fn a_library_checker_problem_is_generated_and_held_against_its_hashes() {
    if has("g++") {
        let digest = |text: &str| {
            sha2::Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>()
        };
        let info = "timelimit = 5.0\n[[tests]]\nname = \"example.in\"\nnumber = 1\n[[tests]]\nname = \"big.cpp\"\nnumber = 2\n\
                    [[solutions]]\nname = \"wa.cpp\"\nexpect = \"WA\"\nfunction = true\n[params]\nMOST = 50";
        let space = package(&[
            ("info.toml", info),
            (
                "../common/io.h",
                "#include <cstdio>\n#include <cstdlib>\nint number(FILE* f = stdin) { int n = -1; fscanf(f, \"%d\", &n); return n; }",
            ),
            ("gen/example_00.in", "1\n"),
            (
                "gen/big.cpp",
                "#include \"io.h\"\n#include \"../params.h\"\nint main(int, char** a) { printf(\"%lld\\n\", MOST - atoi(a[1])); }",
            ),
            (
                "checker.cpp",
                "#include \"io.h\"\nint main(int, char** a) { return number(fopen(a[2], \"r\")) == number(fopen(a[3], \"r\")) ? 0 : 3; }",
            ),
            ("sol/correct.cpp", "#include \"io.h\"\nint main() { printf(\"%d\\n\", number() * 2); }"),
            ("sol/wa.cpp", "int solve(int n) { return n + 1; }"),
            (
                "grader/grader.cpp",
                "#include \"io.h\"\nint solve(int);\nint main() { printf(\"%d\\n\", solve(number())); }",
            ),
            (
                "hash.json",
                &format!(r#"{{"big_01.in": "{}", "big_01.out": "{}"}}"#, digest("49\n"), digest("98\n")),
            ),
        ]);
        let before = space.snapshot();
        space.json("run p").exits(0).runs("AC WA").has("/runs/1/tests", "verdict", "AC WA WA");
        assert_eq!(space.snapshot(), before);
        space
            .file("p/info.toml", info.replace("50", "51"))
            .run("run p")
            .exits(2)
            .says("big_01")
            .says("hash.json");
    }
}

#[test]
fn an_info_toml_with_too_many_tests_is_refused() {
    let listed = |number: u32| format!("[[tests]]\nname = \"a.cpp\"\nnumber = {number}\n");
    for tests in [listed(10_000_000), listed(50_000).repeat(200)] {
        let space = package(&[("info.toml", &format!("timelimit = 1.0\n{tests}")), ("gen/a.cpp", "")]);
        space.run("run p").exits(2).says("info.toml: 10000000 tests are over the limit of 100000");
    }
}

pub fn zipped(space: &Space, name: &str, entries: &[(&str, &str)]) {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        match content.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(*name, target, SimpleFileOptions::default()).unwrap(),
            None => zip
                .start_file(*name, SimpleFileOptions::default())
                .map(|()| zip.write_all(content.as_bytes()).unwrap())
                .unwrap(),
        }
    }
    space.file(name, zip.finish().unwrap().into_inner());
}

#[test]
fn archives_are_judged_by_path_in_a_folder_or_in_problems() {
    let (space, solution) = (Space::new(), sum());
    let entries = [
        ("w/.timelimit", "5"),
        ("w/data/secret/1.in", "1 2"),
        ("w/data/secret/1.ans", "-> three"),
        ("w/data/secret/three", "3"),
        ("w/submissions/accepted/a.rs", &solution),
    ];
    for name in ["contest/a.zip", "contest/b.kpp", "problems/c.zip"] {
        zipped(&space, name, &entries);
    }
    space.json("run contest/a.zip").exits(0).has(
        "/runs",
        "solution",
        "contest/a.zip/submissions/accepted/a.rs",
    );
    space.json("run contest").exits(0).has("/runs", "problem", "contest/a contest/b");
    space.json("run c").exits(0).runs("AC");
}

#[test]
fn what_leaves_a_package_or_is_too_large_or_not_supported_is_refused_by_name() {
    let space = package(&[("data/secret/1.in", ""), ("data/secret/1.ans", "")]);
    zipped(&space, "slip.zip", &[("../../../escaped", "x")]);
    space.run("run slip.zip").exits(2).says("slip.zip").says("\"../../../escaped\" escapes");
    zipped(&space, "link.zip", &[("problem.yaml", ""), ("data/out", "-> ../../..")]);
    space.run("run link.zip").exits(2).says("the link data/out leaves the package");
    space.file("cut.zip", "PK").run("run cut.zip").exits(2).says("cannot unpack cut.zip");
    let laughs: String = (1..12)
        .map(|level| format!("k{level}: &k{level} [{}]\n", format!("*k{},", level - 1).repeat(9)))
        .collect();
    for (yaml, cause) in [
        ("# ".repeat(3 << 20), "larger than the limit of 4 MiB"),
        (format!("k0: &k0 x\n{laughs}"), "problem.yaml"),
        (format!("a: {}", "[".repeat(100_000)), "problem.yaml"),
        ("type: submit-answer".into(), "`submit-answer` are not supported"),
        ("validator_flags: fuzzy".into(), "no flag `fuzzy`"),
        ("limits: {memory: lots}".into(), "`limits.memory`"),
    ] {
        space.file("p/problem.yaml", yaml).run("run p").exits(2).says(cause);
    }
    space.link(space.file("secret", "").path("secret"), "p/data/secret/2.in");
    space.run("run p").exits(2).says("the link data/secret/2.in leaves the package");
}
