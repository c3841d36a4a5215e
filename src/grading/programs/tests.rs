//! Which files make a program, as far as spelling tells.

use std::collections::BTreeMap;

use super::builds::Project;
use super::copies;
use super::matching::{Candidate, Course, Graded, Matcher};
use super::source_file::SourceFile;
use crate::config::language::Languages;
use crate::grading::names::ProblemNames;

fn read(files: &[(&str, &str)]) -> Vec<SourceFile> {
    let languages = Languages::built_in().unwrap();
    let file =
        |&(name, text): &(&str, &str)| SourceFile::new(name.into(), name.into(), text.into(), &languages);
    files.iter().map(file).collect()
}

/// Lists the other files of each build of the first file's program.
fn builds(files: &[(&str, &str)]) -> Vec<String> {
    let read = read(files);
    let names = |indices: &[usize]| Vec::from_iter(indices.iter().map(|&index| files[index].0)).join(" ");
    Project::new(&read, &[]).builds(0).iter().map(|build| names(&build.files[1..])).collect()
}

#[test]
fn a_c_program_takes_what_it_declares_and_the_compiler_decides_the_rest() {
    let main = ("a.c", "#include \"b.h\"\nint main() { f(); abs(n); }");
    let header = ("include/b.h", "#ifndef B\nextern \"C\" {\nint f(void);\n}\n#endif");
    for (text, wanted) in [
        ("int f() {} // int main() {}", &["include/b.h b.c", "include/b.h"][..]),
        (
            "int f() {}\n#if 0\n#ifdef A\n#else\n#endif\nint main() {}\n#endif",
            &["include/b.h b.c", "include/b.h"],
        ),
        ("int f() {}\n#if A || B\nint main() {}\n#endif", &["include/b.h b.c", "include/b.h"]),
        ("int f() {}\nint main() {}", &["include/b.h"]),
        ("int abs(int n) {}", &["include/b.h", "include/b.h b.c"]),
        ("static int f() {}", &["include/b.h", "include/b.h b.c"]),
    ] {
        assert_eq!(builds(&[main, header, ("b.c", text)]), wanted, "{text}");
    }
    let with_another =
        builds(&[("a/a.c", "int f(); int main() {}"), ("a/f.c", "int f() {}"), ("b/f.c", "int f() {}")]);
    assert_eq!(with_another, ["a/f.c", ""]);
    let flat = [("sum.c", "int f(); int main() {}"), ("ab_io.c", "int f() {}"), ("sum_io.c", "int f() {}")];
    assert_eq!(builds(&flat)[0], "sum_io.c");
    let versions =
        builds(&[main, header, ("b2.c", "int f() {}"), ("b_old.c", "int f() {}"), ("b.c", "int f() {}")]);
    assert_eq!(versions, ["include/b.h b.c", "include/b.h b2.c", "include/b.h"]);
}

#[test]
fn a_cpp_class_and_a_global_find_their_files() {
    let files = [
        ("a.cpp", "#include \"kit.hpp\"\nint main() {}"),
        ("kit.hpp", "namespace kit { class Stack { void push(); }; extern int sizes[9]; }"),
        ("queue.cpp", "void Queue::push() {}"),
        ("one.cpp", "namespace kit { void Stack::push() const {} }"),
        ("two.cpp", "int sizes[9] = {1};"),
    ];
    assert_eq!(builds(&files)[0], "kit.hpp one.cpp two.cpp");
}

#[test]
fn a_java_class_is_taken_from_its_own_or_an_imported_package() {
    let files = [
        (
            "hw/app/Main.java",
            "package app; import kit.*; class Main { void main() { Calc.f(new Stack()); } }",
        ),
        ("hw/kit/Calc.java", "package kit; public class Calc { static void main() {} }"),
        ("lab1/Stack.java", "class Stack {}"),
    ];
    assert_eq!(builds(&files)[0], "hw/kit/Calc.java");
}

#[test]
fn an_import_means_the_file_that_its_language_would_find() {
    let rust = [
        ("src/main.rs", "#[macro_use] pub(crate) mod a; mod io; fn main() {}"),
        ("src/a.rs", "mod io;"),
        ("src/a/io.rs", ""),
        ("src/io/mod.rs", ""),
    ];
    assert_eq!(builds(&rust), ["src/a.rs src/io/mod.rs src/a/io.rs"]);
    let python = [
        ("hw/main.py", "import math, os.path\nfrom kit.io import read\nprint(1)"),
        ("hw/kit/io.py", "from . import text"),
        ("hw/kit/text.py", ""),
        ("hw/kit/__init__.py", ""),
        ("hw/path.py", ""),
        ("old/math.py", ""),
    ];
    assert_eq!(builds(&python), ["hw/kit/io.py hw/kit/__init__.py hw/kit/text.py"]);
    assert_eq!(builds(&[("a.js", "await import('./kit')"), ("kit/index.js", "")]), ["kit/index.js"]);
}

/// Lists the candidates for `sum` and for `max`, with a `?` after each guess.
fn candidates(files: &[(&str, &str)], graded: usize) -> Vec<String> {
    let ids = ["sum", "max"];
    let graded = ids[..graded].iter().map(|&id| Graded { id: id.into(), has_grader: false }).collect();
    let course =
        Course { names: ProblemNames::new(ids.into_iter()), graded, grader_files: Default::default() };
    let shown = |it: &Candidate| files[it.main].0.to_owned() + if it.is_guess { "?" } else { "" };
    let answers = Matcher::new(&course, "Ann", &Project::new(&read(files), &[])).answers();
    answers.iter().map(|answer| Vec::from_iter(answer.candidates.iter().map(shown)).join(" ")).collect()
}

#[test]
fn every_file_that_could_be_the_program_is_a_candidate() {
    let (runs, defines) = ("if __name__ == '__main__':\n  f()", "'''Adds.'''\nN = 1\ndef f():\n  print(1)");
    let imports = "import sum\nsum.f()";
    assert_eq!(candidates(&[("sum.py", runs), ("try.py", imports)], 2), ["try.py? sum.py?", ""]);
    assert_eq!(candidates(&[("sum.py", defines), ("main.py", imports)], 2), ["main.py?", ""]);
    assert_eq!(candidates(&[("sum.py", "import real\nf()"), ("real.py", runs)], 2), ["sum.py? real.py?", ""]);
    assert_eq!(candidates(&[("sum.py", runs), ("max.py", imports)], 2), ["sum.py", "max.py"]);
    assert_eq!(
        candidates(&[("sum.py", runs), ("sum2.py", "f()"), ("old/sum.py", "g()")], 1),
        ["sum.py sum2.py old/sum.py?"]
    );
    assert_eq!(
        candidates(&[("a.py", runs), ("b.py", "f()"), ("test_a.py", "import unittest\nf()")], 1),
        ["a.py? b.py?"]
    );
    assert_eq!(
        candidates(&[("v1/a.py", runs), ("v2/a.py", "f()"), ("v3/a.py", runs)], 1),
        ["v1/a.py v2/a.py"]
    );
    assert_eq!(candidates(&[("max.py", "import io\nf()"), ("io.py", runs), ("HW_max2.py", runs)], 1), [""]);
    assert_eq!(
        candidates(&[("old/sum.py", runs), ("sum.py", "def f(:\n  pass\nf()")], 2),
        ["sum.py old/sum.py?", ""]
    );
    assert_eq!(
        candidates(&[("old/sum.c", "int main() {}"), ("sum.c", "int mian() {}")], 1),
        ["sum.c old/sum.c?"]
    );
    let driver = ("SumTest.java", "class SumTest { void main() { new Sum(); } }");
    assert_eq!(candidates(&[("Sum.java", "class Sum {}"), driver], 2), ["SumTest.java", ""]);
}

#[test]
fn what_canvas_adds_to_a_name_is_taken_off_unless_it_tells_files_apart() {
    let uuid = "calc-0a1b2c3d-1111-4222-8333-444455556666.py";
    let names = [uuid, "ex-1.py", "hw-ex-2.py", "question-1.py", "question-2.py", "sum-3.py"];
    let sources = BTreeMap::from(names.map(|name| (name.into(), Vec::new())));
    let problems = ProblemNames::new(["sum", "ex1", "ex2"].into_iter());
    let copies = copies::sort_out(sources, true, &problems, &Languages::built_in().unwrap());
    let plain = Vec::from_iter(copies.latest.iter().map(|file| file.plain_path.as_str()));
    assert_eq!(plain, ["calc.py", "ex-1.py", "hw-ex-2.py", "question-1.py", "question-2.py", "sum.py"]);
}

#[test]
fn a_chain_of_imports_is_followed_with_work_in_proportion_to_its_length() {
    let course = Course {
        names: ProblemNames::new(["sum"].into_iter()),
        graded: vec![Graded { id: "sum".into(), has_grader: false }],
        grader_files: Default::default(),
    };
    let [short, long] = [29, 290].map(|length| {
        let last_line = |link| if link == 0 { "print(1)" } else { "def f(): pass" };
        let link =
            |link: usize| (format!("m{link}.py"), format!("import m{}\n{}", link + 1, last_line(link)));
        let files: Vec<_> = (0..length).map(link).collect();
        let files = read(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))));
        let project = Project::new(&files, &[]);
        assert_eq!(Matcher::new(&course, "Ann", &project).answers()[0].candidates.len(), 1);
        assert_eq!(project.builds(0)[0].files, Vec::from_iter(0..length));
        project.steps.get()
    });
    assert!(long <= short * 11, "{short} and {long} steps");
}
