//! `judge grade`: whose files are whose, what they earn, and what a student gets to see.

use std::io::{Cursor, Write};

use zip::CompressionMethod::{Deflated, Stored};

use crate::space::{Space, has, has_sandbox};

pub const RIGHT: &str = "print(sum(map(int, input().split())))\n";
pub const WRONG: &str = "print(3)\n";

pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        // As zip tools do, it leaves a zip as it is.
        let method = if name.ends_with(".zip") { Stored } else { Deflated };
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default().compression_method(method))
            .unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// `sum` has a sample and three hidden tests, and is worth 10. `echo` has no points.
pub fn course() -> Option<Space> {
    let space = Space::new();
    space.file("problems/sum/problem.toml", "[groups.hidden]\npoints = 10\nscoring = \"sum\"");
    for (test, input, answer) in [
        ("sum/tests/sample/1", "1 2", "3"),
        ("sum/tests/hidden/secret1", "2 1", "3"),
        ("sum/tests/hidden/secret2", "70707 1", "70708"),
        ("sum/tests/hidden/secret3", "80808 1", "80809"),
        ("echo/tests/1", "5", "5"),
    ] {
        space.file(&format!("problems/{test}.in"), input).file(&format!("problems/{test}.out"), answer);
    }
    (has_sandbox() && has("python3")).then_some(space)
}

/// Each row up to its notes, and its notes.
pub fn gradebook(space: &Space) -> (Vec<String>, Vec<String>) {
    let text = space.read("out/gradebook.csv");
    let mut reader = csv::Reader::from_reader(text.strip_prefix('\u{feff}').unwrap().as_bytes());
    let cells = |row: csv::StringRecord| {
        let cells: Vec<_> = row.iter().collect();
        (cells[..cells.len() - 1].join("|"), cells[cells.len() - 1].to_owned())
    };
    reader.records().map(Result::unwrap).map(cells).unzip()
}

#[track_caller]
fn assert_notes(notes: &[String], wanted: &[&str]) {
    assert_eq!(notes.len(), wanted.len());
    for (note, part) in notes.iter().zip(wanted) {
        assert!(note.contains(part) && note.is_empty() == part.is_empty(), "{part:?} is not in {note:?}");
    }
}

#[test]
fn a_moodle_download_gives_everyone_on_the_roster_a_row() {
    let Some(space) = course() else { return };
    let inner = zipped(&[
        ("hw/Sum.PY", RIGHT.as_bytes()),
        ("hw/echo.py.txt", RIGHT.as_bytes()),
        ("__MACOSX/._sum.py", b""),
    ]);
    let download = zipped(&[
        ("Ann Lee_11_assignsubmission_file/HW1_sum_final.py", RIGHT.as_bytes()),
        ("Ann Lee_12_assignsubmission_file_/sum.py", WRONG.as_bytes()),
        ("Ann Lee_12_assignsubmission_file_/sum (1).py", RIGHT.as_bytes()),
        ("Jose\u{301} Ruiz_13_assignsubmission_file_hw.zip", &inner),
        ("=Bo;@x_14_assignsubmission_file/report.pdf", b""),
        ("Cy Ng_15_assignsubmission_file/sum.py", WRONG.as_bytes()),
        ("Cy Ng_15_assignsubmission_file/sum_v2.py", RIGHT.as_bytes()),
        ("Cy Ng_15_assignsubmission_file/main.py", b"print(0)"),
    ]);
    let roster = "Identifier;Full name\r\nParticipant 12;Ann Lee\r\nParticipant 11;Ann Lee\r\n;Ruiz, José\r\n;Di Fox\r\n;Cy Ng\r\n";
    space.file("download.zip", download).file("roster.csv", roster);
    space
        .run("grade download.zip --roster roster.csv --out out")
        .exits(0)
        .says("3 students to look at")
        .says("--take-best");

    let (rows, notes) = gradebook(&space);
    let wanted = [
        "Ann Lee (12)|0|10|10",
        "Ann Lee (11)|0|10|10",
        "Ruiz, José|1|10|11",
        "Di Fox|||",
        "Cy Ng|||",
        "'=Bo,@x|||",
    ];
    assert_eq!(rows, wanted);
    assert_notes(
        &notes,
        &["later than sum.py", "no program for echo", "", "=Bo", "sum_v2.py earns 10", "report.pdf"],
    );
    assert!(notes[4].contains("not used: main.py") && notes[5].contains("does not say who"));
    assert!(!space.read("out/feedback/Di Fox.html").contains("0 of 11"));

    let before = space.read("out/gradebook.csv");
    let done = space.json("grade download.zip --roster roster.csv --out out --take-best").exits(0);
    done.has("/changes", "student", "Cy Ng").has("/changes", "new", "10.0");
    assert_eq!(space.read("out/gradebook-1.csv"), before);
}

#[test]
fn a_canvas_download_is_graded_in_shards_as_in_one_piece() {
    let Some(space) = course() else { return };
    let download = zipped(&[
        ("leeann_21_901_sum-1.py", b"import calc\nprint(calc.total(input()))"),
        ("leeann_21_902_calc-1.py", b"def total(line): return sum(map(int, line.split()))"),
        ("van_dambo_LATE_22_903_sum.py", WRONG.as_bytes()),
        ("van_dambo_LATE_22_904_echo.py", RIGHT.as_bytes()),
    ]);
    space.file("download.zip", download).file("roster.csv", "Student,ID\n\"Lee, Ann\",21\nBo van Dam,\n");
    for shard in [1, 2] {
        space.run(&format!("grade download.zip --roster roster.csv --shard {shard}/2 --out out")).exits(0);
    }
    space.run("merge out/shard-1.json --out out").exits(2).says("judge grade --shard 2/2");
    space.run("merge out/shard-1.json out/shard-2.json --out out").exits(0);
    let (rows, notes) = gradebook(&space);
    assert_eq!(rows, ["Lee, Ann|0|10|10", "Bo van Dam|1|3.33|4.33"]);
    assert_notes(&notes, &["no program for echo", "late"]);

    let merged = ["out/gradebook.csv", "out/feedback/Bo van Dam.html"].map(|name| space.read(name));
    space.run("grade download.zip --roster roster.csv --out out").exits(0).says("0 marks changed");
    assert_eq!(merged, ["out/gradebook.csv", "out/feedback/Bo van Dam.html"].map(|name| space.read(name)));
}

#[test]
fn a_project_of_several_files_is_one_program_and_brings_nothing_else() {
    let Some(space) = course().filter(|_| has("javac") && has("gcc")) else { return };
    let main = "package hw; public class Main { public static void main(String[] w) { var in = new java.util.Scanner(System.in); \
                System.out.println(Calc.add(in.nextInt(), in.nextInt())); } }";
    space.file("in/ann/src/hw/Main.java", main);
    space.file(
        "in/ann/src/hw/Calc (1).java",
        "package hw; class Calc { static int add(int a, int b) { return a + b; } }",
    );
    space.file("in/ann/test/CalcTest.java", "import org.junit.Test; class CalcTest {}");
    let main = "#include <stdio.h>\n#include \"add.h\"\n#include \"id.c\"\n\
                int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", id(add(a, b))); }";
    space
        .file("in/bo/prog.c", main)
        .file("in/bo/add.h", "int add(int, int);")
        .file("in/bo/id.c", "int id(int a) { return a; }");
    space.file("in/bo/add.c", "int add(int a, int b) { return a + b; }").file("in/bo/scratch.c", "broken");
    space.file("in/cy/sum.py", WRONG).file("in/cy/problem.yaml", "").file("in/cy/data/secret/1.in", "1 2");
    space.file("in/di.py", format!("# judge: expect WA\n{RIGHT}"));

    let before = space.snapshot();
    space.run("grade in --problem sum --out ../out").exits(0);
    assert_eq!(space.snapshot(), before);
    space.run("grade in/ann in/bo in/cy in/di.py --problem sum --out out").exits(0);
    assert_eq!(gradebook(&space).0, ["ann|10|10", "bo|10|10", "cy|3.33|3.33", "di|10|10"]);
    assert_eq!(space.read("out/gradebook.csv"), space.read("../out/gradebook.csv"));
}

#[test]
fn a_bad_hand_in_gets_a_note_and_stops_nobody() {
    let Some(space) = course() else { return };
    let mut deep = zipped(&[("sum.py", RIGHT.as_bytes())]);
    for _ in 0..3 {
        deep = zipped(&[("inner.zip", &deep)]);
    }
    // The directory at a zip's end says how large each entry is.
    let mut bomb = zipped(&[("sum.py", RIGHT.as_bytes())]);
    let directory = bomb.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    bomb[directory + 24..directory + 28].copy_from_slice(&(1u32 << 30).to_le_bytes());

    space.file("in/a.zip", "not a zip").file("in/b/hw.zip", deep).file("in/c.zip", bomb);
    space.file("in/d.zip", zipped(&[("../../sum.py", RIGHT.as_bytes())])).file("in/f/sum.py", RIGHT);
    space
        .file("solutions/sum.py", RIGHT)
        .file("in/e/.keep", "")
        .link("../../solutions/sum.py", "in/e/sum.py");
    space.run("grade in --problem sum --out out").exits(0).says("5 students to look at");
    let (rows, notes) = gradebook(&space);
    assert_eq!(rows, ["a||", "b||", "c||", "d||", "e||", "f|10|10"]);
    assert_notes(
        &notes,
        &["a.zip is not read", "only 3 deep", "limit of 256 MiB", "leaves the zip", "a link", ""],
    );

    space.run("grade in --out in/out").exits(2).says("beside it");
    space.file("mine/gradebook.csv", "").run("grade in --out mine").exits(2).says("would be replaced");
    space
        .file("roster.csv", b"name\nJos\xe9")
        .run("grade in --out out --roster roster.csv")
        .exits(2)
        .says("CSV UTF-8");
}

#[test]
fn feedback_explains_public_tests_and_holds_nothing_of_hidden_ones_or_of_others() {
    let Some(space) = course() else { return };
    space.file(
        "problems/sum/problem.toml",
        "[groups.hidden]\npoints = 8\n[groups.open]\npoints = 2\npublic = true",
    );
    space.file("problems/sum/tests/open/1.in", "606 60").file("problems/sum/tests/open/1.out", "666");
    let checker = "import sys\ngiven, said, right = (open(name).read() for name in sys.argv[1:4])\n\
                   print('for', given, 'it is', right, file=sys.stderr)\nsys.exit(said.split() != right.split())";
    space.file("in/printer/sum.py", "print(input())");
    space.file(
        "in/crasher/sum.py",
        "import sys\nline = input()\nprint(line, file=sys.stderr)\nsys.exit(int(line[:2]) + 100)",
    );
    space.file("in/thrower/sum.py", "raise Exception('<b>' + input())");

    for _ in 0..2 {
        space.run("grade in --problem sum --out out").exits(0);
        assert!(space.read("out/report.html").contains("70707"));
        for student in ["printer", "crasher", "thrower"] {
            let page = space.read(&format!("out/feedback/{student}.html"));
            assert!(page.contains("606 60") && page.contains("hidden") && page.contains("0 of 8"), "{page}");
            let others = ["printer", "crasher", "thrower"].into_iter().filter(|other| *other != student);
            for secret in others.chain(["7070", "8080", "code 170", "secret", "<b>", "my cache"]) {
                assert!(!page.contains(secret), "{secret} is in {page}");
            }
        }
        space.file("problems/sum/checker.py", checker);
    }
    assert!(space.read("out/feedback/thrower.html").contains("sum.py:1: Exception"));
}

#[test]
fn a_test_that_the_good_students_fail_is_pointed_out_and_its_mending_is_listed() {
    let Some(space) = course() else { return };
    for student in ["a", "b", "c", "d"] {
        space.file(&format!("in/{student}_sum.py"), RIGHT);
    }
    space.file("in/e_sum.py", WRONG).file("problems/sum/tests/hidden/secret3.out", "1");
    let done = space.run("grade in --problem sum --out out").exits(0);
    done.says("hidden/secret3 may be broken: of the 4 who pass all other tests, 4 fail it");

    space.file("problems/sum/tests/hidden/secret3.out", "80809").remove("in/d_sum.py");
    space.run("grade in --problem sum --out out").exits(2).says("since the marks of d in this folder");
    let done = space.json("grade in --problem sum --out out --drop-others").exits(0).has(
        "/suspect_tests",
        "tests",
        "",
    );
    done.has("/changes", "student", "a b c d").has("/changes", "new", "10.0 10.0 10.0 null");
    assert!(!space.path("out/feedback/d.html").exists());
}

#[test]
fn a_test_with_no_expected_output_stops_the_grading_unless_the_checker_needs_none() {
    let Some(space) = course() else { return };
    let grade = || space.run("grade in --problem sum --out out");
    space.file("in/ann_sum.py", RIGHT).file("in/empty_sum.py", "pass");
    space.remove("problems/sum/tests/hidden/secret2.out");
    grade().exits(2).says("hidden/secret2");

    let checker = |right: &str| {
        format!(
            "import sys\nasked, output, answer = (open(name).read().split() for name in sys.argv[1:4])\nsys.exit(output != {right})\n"
        )
    };
    space.file("problems/sum/checker.py", checker("answer"));
    grade().exits(2).says("hidden/secret2");
    for test in ["sample/1", "hidden/secret1", "hidden/secret3"] {
        space.remove(&format!("problems/sum/tests/{test}.out"));
    }
    grade().exits(2).says("expected output");
    assert!(!space.path("out").exists());

    space.file("problems/sum/checker.py", checker("[str(sum(map(int, asked)))]"));
    grade().exits(0);
    assert_eq!(gradebook(&space).0, ["ann|10|10", "empty|0|0"]);
}

#[test]
fn a_zip_that_is_cut_short_does_not_pass_for_a_zip_inside_it() {
    let Some(space) = course() else { return };
    let inner = zipped(&[("sum.py", RIGHT.as_bytes())]);
    let mut cut = zipped(&[("ann.zip", &inner), ("bo_sum.py", RIGHT.as_bytes())]);
    cut.truncate(cut.len() - 30);
    space.file("download.zip", &cut).file("in/cy.zip", &cut);

    space.run("grade download.zip --problem sum --out out").exits(2).says("download.zip: it is cut short");
    space.run("run download.zip").exits(2).says("download.zip: it is cut short");
    space.run("grade in --problem sum --out out").exits(2).says("nothing was judged");
    assert_notes(&gradebook(&space).1, &["it is cut short"]);
}

#[test]
fn a_teacher_who_has_not_named_the_problem_is_told_how() {
    let Some(space) = course() else { return };
    space.file("in/ann_sum.py", RIGHT);
    space.run("grade in sum --out out").exits(2).says("a problem is named with --problem");
    space.remove("judge.toml").run("grade in --out out").exits(2).says("folder with --problem");
    space.run("grade in --problem problems/sum --out out").exits(0);
}
