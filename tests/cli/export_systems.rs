//! An export, called as the systems that import it call it.

mod statements;
mod systems;

use crate::space::{Space, has};
use systems::{Package, System};

const SUM: &str = "print(sum(map(int, input().split())))\n";

fn wrong(text: &str) -> String {
    format!("# judge: expect WA\n{text}\n")
}

/// Each system gives these verdicts to the solutions of `p`, in the order of their paths in the package.
#[track_caller]
fn is_judged_everywhere(space: &Space, verdicts: &str) {
    let legacy = Package::of(space, "");
    for system in [System::Domjudge, System::Problemtools] {
        assert_eq!(legacy.verdicts(system), verdicts, "{system:?}");
    }
    assert_eq!(Package::of(space, "--for bapctools").verdicts(System::Bapctools), verdicts);
}

#[test]
fn the_rules_of_comparison_reach_every_system() {
    if !has("python3") || !has("sh") {
        return;
    }
    let space = Space::new();
    space.test("1", "1\n", "YES 0.500000\n").file("solutions/p/a.py", "print('YES 0.500000')");
    space.file("solutions/p/b.py", wrong("print('yes 0.500000')"));
    is_judged_everywhere(&space, "AC WA");

    space.file("problems/p/problem.toml", "tolerance = 1e-6").file("solutions/p/a.py", "print('YES 0.5')");
    is_judged_everywhere(&space, "AC WA");
}

#[test]
fn a_checker_needs_no_flags_and_no_subfolders() {
    if !has("python3") || !has("sh") {
        return;
    }
    let space = Space::adding();
    let checker =
        "import sys\nfrom _lib.read import words\nsys.exit(words(sys.argv[2]) != words(sys.argv[3]))";
    space.file("problems/p/checker.py", checker);
    space.file("problems/p/_lib/read.py", "def words(path): return open(path, 'rb').read().split()");
    space.file("solutions/p/a.py", SUM).file("solutions/p/b.py", wrong("print(4)"));
    is_judged_everywhere(&space, "AC WA");
}

#[test]
fn an_interactor_needs_no_flags_and_outlives_no_crash() {
    if !has("python3") || !has("timeout") {
        return;
    }
    let space = Space::new();
    let interactor = "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\nsys.exit(int(input()) != 2 * n)";
    space.file("problems/p/interactor.py", interactor).file("problems/p/tests/sample/1.in", "4242\n");
    space.file("problems/p/tests/sample/1.interaction", "< 1\n\n> 2\n");
    space
        .file("solutions/p/a.py", "print(2 * int(input()))")
        .file("solutions/p/c.py", wrong("print(input())"));
    // The interactor then fails on the end of its input.
    space.file("solutions/p/b.py", "# judge: expect RE\ninput()\nraise SystemExit(3)");
    is_judged_everywhere(&space, "AC RE WA");

    let package = Package::of(&space, "");
    assert_eq!(package.names_in("data/sample/"), ["1.interaction"]);
    assert_eq!(package.text("data/sample/1.interaction"), "<1\n>2\n");
    assert!(!package.text("problem_statement/problem.html").contains("4242"));
}

#[test]
fn a_packages_own_validator_gets_its_flags_and_its_other_files() {
    if !has("python3") || !has("sh") {
        return;
    }
    let space = Space::bare();
    space.file("p/problem.yaml", "validation: custom\nvalidator_flags: times 2\n");
    space
        .file("p/domjudge-problem.ini", "timelimit=5\n")
        .file("p/attachments/tool.py", "")
        .file("p/notes/a.txt", "");
    space.file("p/data/secret/1.in", "1 2\n").file("p/data/secret/1.ans", "6\n");
    let main = "import sys\nfrom a_rule import holds\nsys.exit(42 if holds(sys.stdin.buffer.read(), int(sys.argv[5])) else 43)";
    space.file("p/output_validators/v/main.py", main);
    space.file(
        "p/output_validators/v/a_rule.py",
        "def holds(said, times): return said == b'%d\\n' % (6 // times)",
    );
    space.file("p/submissions/accepted/a.py", SUM).file("p/submissions/wrong_answer/b.py", "print(6)");
    is_judged_everywhere(&space, "AC WA");
    space.run("export p -o out").exits(0).says("these files are left out: notes/a.txt\n");
    assert!(space.path("out/attachments/tool.py").exists());

    space.file("p/data/secret/more/1.in", "1 2\n").file("p/data/secret/more/1.ans", "6\n");
    space.file("p/data/secret/more/testdata.yaml", "output_validator_flags: more\n");
    space.run("export p -o p.zip").exits(2).says("DOMjudge checks all tests alike");
    assert_eq!(Package::of(&space, "--for kattis").verdicts(System::Problemtools), "AC WA");
}

#[test]
fn every_system_starts_the_right_file_of_a_solution() {
    if !has("python3") || !has("g++") {
        return;
    }
    let space = Space::adding();
    for (name, text) in [
        ("two.py", "import _adder\n_adder.add()"),
        ("_adder.py", &format!("def add(): {SUM}")),
        ("my sol.py", SUM),
        ("bisect.py", &format!("from bisect import bisect_left\n{SUM}")),
        ("uses.rs", "mod _kit;\nfn main() { println!(\"{}\", _kit::THREE); }"),
        ("_kit.rs", "pub const THREE: i32 = 3;"),
        ("header.cpp", "#include \"_lib/a.h\"\nint main() { puts(\"3\"); }"),
        ("_lib/a.h", "#include <stdio.h>"),
    ] {
        space.file(&format!("solutions/p/{name}"), text);
    }
    is_judged_everywhere(&space, "AC AC AC AC AC");

    space.file("solutions/p/deep.py", "import _lib.b").file("solutions/p/_lib/b.py", SUM);
    space.run("export p -o p.zip -s deep").exits(2).says("DOMjudge takes no solution with a subfolder");
    assert_eq!(Package::of(&space, "--for kattis -s deep").verdicts(System::Problemtools), "AC");
}

#[test]
fn a_java_file_is_named_for_the_class_that_starts() {
    if !has("javac") {
        return;
    }
    let space = Space::adding();
    let text = "class Solver { public static void main(String[] args) { System.out.println(3); } }";
    space.file("solutions/p/plain.java", text);
    assert_eq!(Package::of(&space, "").names_in("submissions/"), ["accepted/plain/Solver.java"]);
}

#[test]
fn what_a_system_would_judge_otherwise_needs_another_to_be_named() {
    let space = Space::new();
    space.test("a/1", "1 2\n", "3\n").file("problems/p/problem.toml", "[groups.a]\npoints = 10\n");
    space
        .run("export p -o p.zip --for domjudge")
        .exits(2)
        .says("DOMjudge knows only pass")
        .says("--for kattis");
    space.run("export p -o p.zip --for bapctools").exits(2).says("BAPCtools knows only").says("--for other");
    space.run("export p -o plain").exits(0).says("legacy for Kattis").says("not for DOMjudge");
    space
        .run("export p -o p.zip --for domjudge --spec 2025-09")
        .exits(2)
        .says("DOMjudge needs a legacy package");
    assert!(!space.path("p.zip").exists());
    space.run("export p -o a --for kattis").exits(0).says("legacy for Kattis");
    space.run("export p -o b --no-points").exits(0).says("legacy for DOMjudge and Kattis");

    space.file("problems/p/graders/grader.py", "import solution");
    space.run("export p -o p.zip --no-points --for domjudge").exits(2).says("without the problem's graders");

    std::fs::remove_dir_all(space.path("problems/p/graders")).unwrap();
    space.run("new p --checker").exits(0);
    space.file("problems/p/problem.toml", "[groups.a]\npoints = 10\nscoring = \"sum\"\n");
    space.run("export p -o p.zip").exits(2).says("DOMjudge would judge without that checker");
}

#[test]
fn a_solution_that_the_package_would_judge_otherwise_is_refused() {
    let space = Space::adding();
    space.file(
        "solutions/p.rs",
        "fn main() { println!(\"{}\", if file!().contains(\"accepted\") { 4 } else { 3 }); }",
    );
    space.run("export p -o p.zip").exits(2).says("gets WA").says("as the package's accepted/p.rs");
    assert!(!space.path("p.zip").exists());
}

#[test]
fn what_verify_faults_is_not_exported() {
    if !has("python3") {
        return;
    }
    let space = Space::adding();
    space.file("solutions/p.py", SUM).file("problems/p/validator.py", "assert input() != '1 2', 'too easy'");
    space.run("export p -o p.zip").exits(2).says("p has faults").says("too easy");

    space.remove("problems/p/validator.py").file("problems/p/checker.py", "");
    space.run("export p -o p.zip").exits(2).says("p has faults").says("accepts");

    space.remove("problems/p/checker.py").file("solutions/p.py", "print(4)");
    space.run("export p -o p.zip").exits(2).says("p has faults").says("p.py");

    space.file("solutions/p.py", SUM).file("problems/p/tests/2.in", "2 2\n");
    space.run("export p -o p.zip").exits(2).says("expected output");
    assert!(!space.path("p.zip").exists());
}

#[test]
fn no_checkout_changes_the_line_ends_of_an_embedded_script() {
    let rules = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/.gitattributes")).unwrap();
    assert!(rules.lines().any(|rule| rule == "* -text"));
    assert!(!include_str!("../../src/export/adapter.sh").contains('\r'));
}
