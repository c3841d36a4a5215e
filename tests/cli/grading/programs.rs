//! Which files make a program, and when that is in doubt.

use crate::grade::{RIGHT, WRONG, course, gradebook};
use crate::space::{Space, has};

/// Each file has its path and its text.
type Files<'a> = &'a [(&'a str, &'a str)];

/// A way to lay out a program that reads `a` and `b` and prints `a OP b`.
pub struct Layout {
    pub name: &'static str,
    /// The program that has to be installed.
    pub tool: &'static str,
    /// In a path, `NAME` stands for what names the problem.
    pub files: Files<'static>,
}

const C_MAIN: &str = "#include <stdio.h>\n#include \"calc.h\"\n\
                      int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", calc(a, b)); }\n";
const C_HEADER: &str = "#pragma once\nint calc(int a, int b);\n";
const C_CALC: &str =
    "/* int main() calls this. */\n#include \"calc.h\"\nint calc(int a, int b) { return a OP b; }\n";
const RUST_CALC: &str = "pub fn calc(line: &str) -> i64 {\n\
    let n: Vec<i64> = line.split_whitespace().map(|word| word.parse().unwrap()).collect();\n    n[0] OP n[1]\n}\n";
const PYTHON_CALC: &str = "def calc(a, b):\n    return a OP b\n";
const JAVA_CALC: &str = "package kit;\npublic class Calc { public static int calc(int a, int b) { return a OP b; }\n\
                         public static void main(String[] words) { System.out.println(calc(2, 2)); } }\n";

pub const LAYOUTS: &[Layout] = &[
    Layout {
        name: "c file",
        tool: "gcc",
        files: &[(
            "NAME.c",
            "#include <stdio.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\\n\", a OP b); }\n",
        )],
    },
    Layout {
        name: "c folder",
        tool: "gcc",
        files: &[("NAME/main.c", C_MAIN), ("NAME/calc.h", C_HEADER), ("NAME/calc.c", C_CALC)],
    },
    Layout {
        name: "c with include",
        tool: "gcc",
        files: &[
            ("NAME/src/main.c", C_MAIN),
            ("NAME/src/calc.c", C_CALC),
            ("NAME/include/calc.h", C_HEADER),
            ("NAME/Makefile", "all:\n\tcc -Iinclude src/*.c\n"),
        ],
    },
    Layout {
        name: "c with a trial main",
        tool: "gcc",
        files: &[
            ("NAME/main.c", C_MAIN),
            ("NAME/calc.h", C_HEADER),
            (
                "NAME/calc.c",
                "int calc(int a, int b) { return a OP b; }\n#if defined(A) || B > 1\nint main() {}\n#endif\n",
            ),
        ],
    },
    Layout {
        name: "c with an included source",
        tool: "gcc",
        files: &[
            ("NAME/main.c", C_MAIN),
            ("NAME/calc.h", "#include \"lib/calc.c\"\n"),
            ("NAME/lib/calc.c", "int calc(int a, int b) { return a OP b; }\n"),
        ],
    },
    Layout {
        name: "cpp with an operator",
        tool: "g++",
        files: &[
            (
                "NAME/app/main.cpp",
                "#include <cstdio>\n#include <kit/pair.hpp>\n\
                 int main() { Pair p; std::scanf(\"%d %d\", &p.a, &p.b); std::printf(\"%d\\n\", *p); }\n",
            ),
            ("NAME/include/kit/pair.hpp", "struct Pair { int a, b; };\nint operator*(Pair p);\n"),
            ("NAME/src/ops.cpp", "#include \"kit/pair.hpp\"\nint operator*(Pair p) { return p.a OP p.b; }\n"),
        ],
    },
    Layout {
        name: "python file",
        tool: "python3",
        files: &[(
            "NAME.py",
            "def main():\n    a, b = map(int, input().split())\n    print(a OP b)\n\nif __name__ == '__main__':\n    main()\n",
        )],
    },
    Layout {
        name: "python with a package",
        tool: "python3",
        files: &[
            ("NAME/main.py", "from kit.ops import calc\nprint(calc(*map(int, input().split())))\n"),
            ("NAME/kit/__init__.py", ""),
            ("NAME/kit/ops.py", PYTHON_CALC),
        ],
    },
    Layout {
        name: "python in a package",
        tool: "python3",
        files: &[
            ("NAME/app/__main__.py", "from .app import calc\nprint(calc(*map(int, input().split())))\n"),
            ("NAME/app/__init__.py", ""),
            ("NAME/app/app.py", "from app.ops import calc\n"),
            ("NAME/app/ops.py", PYTHON_CALC),
        ],
    },
    Layout {
        name: "python from the project's folder",
        tool: "python3",
        files: &[
            ("NAME/src/main.py", "from lib import ops\nprint(ops.calc(*map(int, input().split())))\n"),
            ("NAME/lib/ops.py", PYTHON_CALC),
        ],
    },
    Layout {
        name: "rust with a module",
        tool: "rustc",
        files: &[
            (
                "NAME/main.rs",
                "pub(crate) mod ops;\nfn main() { println!(\"{}\", ops::calc(&std::io::read_to_string(std::io::stdin()).unwrap())); }\n",
            ),
            ("NAME/ops/mod.rs", RUST_CALC),
        ],
    },
    Layout {
        name: "cargo with a library",
        tool: "cargo",
        files: &[
            ("NAME/Cargo.toml", "[package]\nname = \"my-kit\"\nversion = \"0.1.0\"\nedition = \"2024\"\n"),
            ("NAME/build.rs", "fn main() { panic!() }\n"),
            (
                "NAME/src/main.rs",
                "fn main() { println!(\"{}\", my_kit::calc(&std::io::read_to_string(std::io::stdin()).unwrap())); }\n",
            ),
            ("NAME/src/lib.rs", "mod ops;\npub use crate::ops::calc;\n"),
            ("NAME/src/ops.rs", RUST_CALC),
            ("NAME/tests/ops.rs", "#[test]\nfn works() { assert!(my_kit::calc(\"1 0\") >= 0); }\n"),
        ],
    },
    Layout {
        name: "java packages",
        tool: "javac",
        files: &[
            (
                "NAME/src/main/java/app/Ann_App.java",
                "package app;\nimport kit.Calc;\npublic class App { public static void main(String[] words) {\n\
                 var in = new java.util.Scanner(System.in); System.out.println(Calc.calc(in.nextInt(), in.nextInt())); } }\n",
            ),
            ("NAME/src/main/java/kit/Calc.java", JAVA_CALC),
            (
                "NAME/src/test/java/kit/CalcTest.java",
                "package kit;\nimport org.junit.Test;\nclass CalcTest {}\n",
            ),
            ("NAME/pom.xml", "<project/>\n"),
        ],
    },
    Layout {
        name: "javascript modules",
        tool: "node",
        files: &[
            (
                "NAME/index.js",
                "import fs from 'node:fs';\nconst { calc } = await import('./lib/ops.js');\n\
                 console.log(calc(...fs.readFileSync(0, 'utf8').trim().split(' ').map(Number)));\n",
            ),
            ("NAME/lib/ops.js", "export const calc = (a, b) => a OP b;\n"),
            ("NAME/package.json", "{\"type\": \"module\"}\n"),
        ],
    },
];

impl Layout {
    pub fn files(&self, name: &str, operator: &str) -> impl Iterator<Item = (String, String)> {
        self.files.iter().map(move |(path, text)| (path.replace("NAME", name), text.replace("OP", operator)))
    }
}

fn hand_in(space: &Space, student: &str, files: Files) {
    for (path, text) in files {
        space.file(&format!("in/{student}/{path}"), text);
    }
}

#[test]
fn the_usual_layouts_earn_full_marks_and_list_nobody() {
    let Some(space) = course() else { return };
    let layouts = Vec::from_iter(LAYOUTS.iter().filter(|layout| has(layout.tool)));
    for layout in &layouts {
        for (path, text) in layout.files("sum", "+") {
            space.file(&format!("in/{}/{path}", layout.name), text);
        }
    }
    space.run("grade in --out out").exits(0).omits("to look at");
    let (rows, notes) = gradebook(&space);
    assert_eq!(rows.len(), layouts.len());
    assert!(rows.iter().all(|row| row.ends_with("|0|10|10")), "{rows:#?}\n{notes:#?}");
}

#[test]
fn a_mark_below_full_is_not_entered_beside_a_file_that_may_hold_the_answer() {
    let Some(space) = course() else { return };
    let importable =
        "def add(a, b): return a + b\nif __name__ == '__main__': print(add(*map(int, input().split())))";
    // Each case has its marks for `echo` and `sum`, and a part of its notes.
    let cases: [(Files, &str, &str); 27] = [
        (
            &[("sum.py", importable), ("try.py", "from sum import add\nprint(add(1, 2))")],
            "0|10|10",
            "sum.py counts and not try.py",
        ),
        (&[("sum.py", RIGHT), ("sum_old.py", WRONG), ("sum2.py", "print(")], "0|10|10", "sum.py counts"),
        (&[("sum/main.py", "print(0)"), ("sum/scratch.py", WRONG)], "0||", "not clear which counts"),
        (&[("sum.py", WRONG), ("sum_old.py", RIGHT)], "0||", "not clear which counts"),
        (
            &[("sum.py", WRONG), ("echo.py", RIGHT), ("main.py", "print(7)")],
            "1||",
            "sum.py earns 3.33, but main.py was not used",
        ),
        (
            &[("sum.py", RIGHT), ("main.py", WRONG)],
            "|10|",
            "no mark for echo: no program was found, but main.py was",
        ),
        (&[("sum.py", RIGHT), ("sum (1).py", "print(")], "0||", "earns 0, but sum.py was not used"),
        (
            &[("sum.py", WRONG), ("Makefile", ""), ("README.md", ""), ("report.pdf", ""), ("a.py", "# todo")],
            "0|3.33|3.33",
            "report.pdf",
        ),
        (&[("sum.py", "print("), ("old/sum.py", RIGHT)], "0||", "not clear which counts"),
        (&[("sum/main.py", "print(0)"), ("sum/example.py", RIGHT)], "0||", "not clear which counts"),
        (&[("sum.py", RIGHT), ("task2.txt", RIGHT)], "|10|", "but task2.txt was not used"),
        (&[("sum/sum.py", RIGHT), ("echo/sum.py", RIGHT)], "|10|", "echo/sum.py lies in a folder for echo"),
        (&[("sum.py", "import not_installed\nprint(3)")], "0||", "a library that is not here"),
        (
            &[("main.py", &format!("import echo\n{RIGHT}print(1)")), ("echo.py", "N = 1")],
            "0||",
            "main.py may be meant for it",
        ),
        (
            &[("sum/app.py", "import kit\nprint(0)"), ("sum/kit.py", "print(0)")],
            "0|0|0",
            "no program for echo",
        ),
        (&[("main.py", "# todo")], "0|0|0", "main.py has no code in it"),
        (&[("sum.py", ""), ("sum.txt", RIGHT), ("echo.py", "print(input())")], "1||", "sum.txt was not used"),
        (&[("sum.py", WRONG), ("sum.pyc", ""), ("Echo.class", "")], "|3.33|", "Echo.class was not used"),
        (&[("q1.py", RIGHT)], "||", "has to say which problem it is for"),
        (&[("README.md", "")], "0|0|0", "no program for echo, sum"),
        (
            &[("report.pdf", "")],
            "||",
            "no mark for echo, sum: no program was found, but report.pdf was not used",
        ),
        (&[("sum.py", WRONG), ("sum.ipynb", "{}")], "0||", "but sum.ipynb was not used"),
        (&[("sum.py", RIGHT), ("input_output.ipynb", "{}")], "|10|", "but input_output.ipynb was not used"),
        (&[("sum.py", "print(open('Data.txt').read())"), ("data.txt", "3")], "||", "names data.txt"),
        (&[("sum_or_echo.py", RIGHT)], "||", "sum_or_echo.py could be for echo or sum"),
        (
            &[
                ("sum/main.py", "from .ops import add\nprint(add(input()))"),
                ("sum/ops.py", "def add(line): return sum(map(int, line.split()))"),
            ],
            "0|10|10",
            "no program for echo",
        ),
        (
            &[("sum.py", WRONG), ("test_sum.py", "import unittest, sum\nunittest.main()")],
            "0|3.33|3.33",
            "no program for echo",
        ),
    ];
    for (number, (files, ..)) in cases.iter().enumerate() {
        hand_in(&space, &format!("s{number}"), files);
    }
    let done = space.json("grade in --out out").exits(0);
    let (rows, notes) = gradebook(&space);
    for (number, (_, marks, note)) in cases.iter().enumerate() {
        assert_eq!(rows[number], format!("s{number}|{marks}"), "{}", notes[number]);
        assert!(notes[number].contains(note), "{note:?} is not in {:?}", notes[number]);
        let own_notes = done.report()["class"]["students"][number]["notes"].clone();
        let is_listed = own_notes.as_array().unwrap().iter().any(|note| note["needs_look"] == true);
        assert_eq!(is_listed, marks.ends_with('|'), "{}", notes[number]);
    }
}

#[test]
fn the_compiler_chooses_among_files_and_a_failure_that_may_be_ours_is_a_doubt() {
    let Some(space) = course().filter(|_| has("gcc") && has("rustc")) else { return };
    let calc = C_CALC.replace("OP", "+");
    let project = [("main.c", C_MAIN), ("calc.h", C_HEADER)];
    for (student, more) in [
        ("a", &[("calc.c", "int calc(int a, int b) { broken }"), ("calc2.c", &*calc)][..]),
        ("b", &[("calc.c", &calc), ("calc_old.c", "int calc(int a, int b) { return 0; }")]),
        ("c", &[("calc.c", "int calc(int a, int b) { return 0; }"), ("calc2.c", &calc)]),
        ("d", &[("calc.c", "int calc(int a, int b) { broken }"), ("Makefile", "")]),
    ] {
        hand_in(&space, student, &[&project, more].concat());
    }
    hand_in(
        &space,
        "e",
        &[("main.c", &C_MAIN.replace("calc.h", "Calc.h")), ("calc.h", C_HEADER), ("calc.c", &calc)],
    );
    let manifest = "[package]\nname = \"hw\"\n[dependencies]\nproconio = \"0.4\"\n";
    hand_in(&space, "f", &[("Cargo.toml", manifest), ("src/main.rs", "use proconio::input;\nfn main() {}")]);
    hand_in(&space, "g", &[("sum.py", WRONG), ("echo.py", RIGHT)]);

    hand_in(&space, "h", &[("HW1_echo.py", "import kit\nprint(3)"), ("kit.py", "N = 1"), ("report.pdf", "")]);
    hand_in(&space, "j", &[("main.py", &format!("import echo\n{RIGHT}")), ("echo.py", "N = 1")]);
    hand_in(&space, "k", &[("main.py", &format!("import echo\n{WRONG}")), ("echo.py", "N = 1")]);
    hand_in(&space, "i", &[("sum.c", "#include <conio.h>\nint main() {}")]);

    space.run("grade in --problem sum --out out").exits(0).says("5 students to look at");
    let (rows, notes) = gradebook(&space);
    assert_eq!(
        rows,
        ["a|10|10", "b|10|10", "c||", "d|0|0", "e||", "f||", "g|3.33|3.33", "h|0|0", "i||", "j|10|10", "k||"]
    );
    assert!(
        notes[2].contains("calc2.c was not used") && notes[4].contains("which may mean calc.h"),
        "{notes:#?}"
    );
    assert!(notes[8].contains("it needs conio.h"), "{notes:#?}");
    assert!(notes[5].contains("the crate proconio") && notes[6].is_empty(), "{notes:#?}");

    space.file("judge.toml", "[languages.c]\nflags = [\"-include\", \"missing.h\"]");
    space.run("grade in/a in/b in/d --problem sum --out other").says("nobody's program in c compiles");
}

#[test]
fn a_program_that_works_as_its_student_builds_it_gets_no_0() {
    let Some(space) = course().filter(|_| has("g++")) else { return };
    let program = |start: &str, end: &str| {
        format!(
            "#include <stdio.h>\n#include <stdlib.h>\nint add() {{ int *n = {start}malloc(8);\n\
             scanf(\"%d %d\", n, n + 1); printf(\"%d\\n\", n[0] + n[1]); {end} }}\nint main() {{ add(); }}\n"
        )
    };
    hand_in(&space, "ann", &[("SUM.C", &program("", "return 0;"))]);
    hand_in(&space, "bo", &[("SUM.CPP", &program("(int *) ", ""))]);
    hand_in(&space, "cy", &[("sum.cpp", &program("(int *) ", "abort();"))]);
    hand_in(&space, "di", &[("SUM.C", &program("(int *) ", "return 0;"))]);
    space.run("grade in --problem sum --out out").exits(0).says("2 students to look at");
    let (rows, notes) = gradebook(&space);
    assert_eq!(rows, ["ann||", "bo||", "cy|0|0", "di|10|10"]);
    assert!(notes[0].contains("makes it C++") && notes[1].contains("lacks its `return`"), "{notes:#?}");
}

#[test]
fn with_a_grader_the_function_counts_and_not_the_main_that_tries_it() {
    let Some(space) = course().filter(|_| has("gcc")) else { return };
    space.file("problems/sum/graders/grader.c", C_MAIN).file("problems/sum/graders/calc.h", C_HEADER);
    let trial = "int calc(int, int);\nint main() { return calc(1, 2); }";
    hand_in(&space, "ann", &[("sum.c", &C_CALC.replace("OP", "+")), ("main.c", trial)]);
    hand_in(&space, "bo", &[("sum.c", &format!("{}{trial}", C_CALC.replace("OP", "+")))]);
    hand_in(&space, "cy", &[("sum/work.c", &C_CALC.replace("OP", "-")), ("sum/grader.c", C_MAIN)]);
    space.run("grade in --problem sum --out out").exits(0).says("sum.c has a `main`, and so has the grader");
    assert_eq!(gradebook(&space).0, ["ann|10|10", "bo||", "cy|0|0"]);
}

#[test]
fn a_program_that_needs_the_last_newline_fails_only_where_tests_are_raw() {
    let Some(space) = course() else { return };
    hand_in(&space, "ann", &[("echo.py", "import sys\nprint(sys.stdin.read()[:-1])")]);
    space.run("grade in --problem echo --out out").exits(0);
    assert_eq!(gradebook(&space).0, ["ann|1|1"]);
    space
        .file("problems/echo/problem.toml", "raw_tests = true")
        .run("grade in --problem echo --out out")
        .exits(0);
    assert_eq!(gradebook(&space).0, ["ann|0|0"]);
}
