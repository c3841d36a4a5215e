//! The marks on their way back into a course system, and the teacher's overrides.

use std::collections::BTreeMap;

use crate::grade::{RIGHT, WRONG, course, gradebook, zipped};
use crate::regrading::edit;
use crate::space::Space;

const MERGE: &str = "merge out/report.json --out out";
const TITLES: &str = "student,problem,mark,comment\n";

/// Splits a file at commas. Like Moodle, it drops a byte order mark, and refuses rows of different lengths.
fn table(text: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader.has_headers(false).from_reader(text.trim_start_matches('\u{feff}').as_bytes());
    reader.into_records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
}

/// Returns the grades that a German Moodle takes from a worksheet, by the participants' numbers. It needs three titles
/// on the first line, and passes over a grade that is empty, locked or out of range.
fn moodle_takes(text: &str) -> Vec<(u32, f64)> {
    let rows = table(text);
    let [id, grade, _] = ["ID", "Bewertung", "Zuletzt geändert (Bewertung)"]
        .map(|title| rows[0].iter().position(|cell| cell == title).unwrap());
    let open = rows[1..].iter().filter(|row| !row[grade].is_empty() && row[grade + 2] != "Nein");
    open.map(|row| {
        (row[id]["Teilnehmer/in".len()..].parse().unwrap(), row[grade].replace(',', ".").parse().unwrap())
    })
    .filter(|(_, grade)| (0.0..=100.0).contains(grade))
    .collect()
}

/// Returns the cells that Canvas sets from a file, by user and assignment. An empty one removes a grade, and the row
/// "Points Possible" sets what each assignment is worth.
fn canvas_takes(text: &str) -> BTreeMap<(String, String), String> {
    let rows = table(text);
    assert!(rows[0][0].contains("Student") && rows[0][1].contains("ID") && rows[0][4].contains("Section"));
    let cells = rows[1..].iter().flat_map(|row| (5..row.len()).map(move |column| (row, column)));
    cells.map(|(row, column)| ((row[1].clone(), rows[0][column].clone()), row[column].clone())).collect()
}

/// Lists what importing the upload changes in a Canvas whose gradebook is `export`.
fn canvas_changes(space: &Space, export: &str) -> Vec<String> {
    let (before, after) = (canvas_takes(export), canvas_takes(&space.read("out/upload.csv")));
    assert!(before.keys().eq(after.keys()));
    let changed = after.iter().filter(|(cell, grade)| before[cell] != **grade);
    changed.map(|((user, assignment), grade)| format!("{user} {assignment} {grade}")).collect()
}

#[test]
fn a_moodle_worksheet_goes_back_with_the_totals_and_the_teachers_decisions() {
    let Some(space) = course() else { return };
    let mut worksheet =
        "\u{feff}ID,\"Vollständiger Name\",Status,Bewertung,Bestwertung,\"Bewertung kann geändert werden\",\
                         \"Zuletzt geändert (Bewertung)\",\"Feedback als Kommentar\"\n"
            .to_owned();
    let persian = "علی\u{200c}رضا";
    let lines =
        [("Ann Lee", "", "Ja"), ("Bo Kim", "20,00", "Ja"), ("Cy Fox", "70,00", "Ja"), ("Di Roe", "", "Nein")];
    let more = [("Ed Poe", "55,00", "Ja"), (persian, "", "Ja"), ("Gil Ray", "", "Ja")];
    for (number, (name, grade, is_open)) in (11..).zip(lines.into_iter().chain(more)) {
        worksheet += &format!("Teilnehmer/in{number},{name},Abgegeben,\"{grade}\",\"100,00\",{is_open},-,\n");
    }
    let download = zipped(&[
        ("Ann Lee_11_assignsubmission_file/sum.py", RIGHT.as_bytes()),
        ("Bo Kim_12_assignsubmission_file/sum.py", WRONG.as_bytes()),
        ("Cy Fox_13_assignsubmission_file/sum_a.py", WRONG.as_bytes()),
        ("Cy Fox_13_assignsubmission_file/sum_b.py", RIGHT.as_bytes()),
        ("Di Roe_14_assignsubmission_file/sum.py", RIGHT.as_bytes()),
        ("Gil Ray_17_assignsubmission_file/sum_a.py", WRONG.as_bytes()),
        ("Gil Ray_17_assignsubmission_file/sum_b.py", RIGHT.as_bytes()),
    ]);
    space.file("in.zip", download).file("roster.csv", &worksheet).file("out/upload.csv", "mine");
    space
        .run("grade in.zip --problem sum --roster roster.csv --out out")
        .exits(0)
        .says("Cy Fox; Gil Ray: sum has no mark")
        .says("2 marks are left empty")
        .says("scaled from 10 to 100")
        .says("2 students with no total yet: Cy Fox; Gil Ray")
        .says("who handed in nothing: Ed Poe")
        .says("negative: Di Roe")
        .says("earlier grade for 1 student: Bo Kim");
    let upload = space.read("out/upload.csv");
    assert_eq!(moodle_takes(&upload), [(11, 100.0), (12, 33.3), (13, 70.0), (15, 55.0), (16, 0.0)]);
    let without_grades =
        |text: &str| Vec::from_iter(table(text).iter().map(|row| [&row[..3], &row[4..]].concat()));
    assert_eq!(without_grades(&upload), without_grades(&worksheet));
    assert_eq!([space.read("out/upload-1.csv"), space.read("out/overrides.csv")], ["mine", TITLES]);
    assert_eq!(gradebook(&space).0[5], format!("{persian}|0|0"));

    let overrides = format!("{TITLES}Cy Fox,sum,8,Hand in <one> file.\n15,,0,\n");
    space.file("out/overrides.csv", &overrides).remove("roster.csv");
    for command in [MERGE, "grade in.zip --problem sum --out out"] {
        space
            .run(command)
            .exits(0)
            .says("1 student to look at")
            .says("1 mark is left empty")
            .omits("upload-");
        let upload = space.read("out/upload.csv");
        assert_eq!(moodle_takes(&upload)[2..4], [(13, 80.0), (15, 0.0)]);
        assert_eq!(table(&upload)[3][7], "<p>sum: Hand in &lt;one&gt; file.</p>");
        assert_eq!(space.read("out/overrides.csv"), overrides);
    }
    space.run("merge out/report.json --out copy").exits(0);
    assert_eq!(space.read("copy/upload.csv"), space.read("out/upload.csv"));
    assert!(space.read("copy/overrides.csv").contains("Cy Fox,sum,8,Hand in"));

    space.file("out/overrides.csv", TITLES).run(MERGE).exits(0).says("undid 2 lines");
    assert_eq!(space.read("out/upload.csv"), upload);
}

#[test]
fn a_canvas_export_changes_only_in_the_chosen_column() {
    let Some(space) = course() else { return };
    let export = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (4),Lab 1 (5),Current Score\n\
                  \x20   Points Possible,,,,,3.00,10.00,(read only)\n\
                  \"Lee, Ann\",21,s1,al,A,2.00,,66.67\n\
                  \"Kim, Bo\",22,s2,bk,A,,EX,\n\
                  \"Fox, Cy\",23,s3,cf,A,1.00,,33.33\n\
                  \"Student, Test\",99,,3f9c,A,,,\n";
    let download =
        zipped(&[("leeann_21_901_sum.py", RIGHT.as_bytes()), ("kimbo_22_902_sum.py", WRONG.as_bytes())]);
    space.file("in.zip", download).file("roster.csv", export);
    let grade =
        |more: &str| space.run(&format!("grade in.zip --problem sum --roster roster.csv --out out {more}"));
    grade("--column Lab2").exits(2).says("did you mean `Lab 1 (5)`?");
    assert!(!space.path("out").exists());

    grade("--shard 1/2").exits(0);
    grade("--shard 2/2").exits(0);
    let merged = space.run("merge out/shard-1.json out/shard-2.json --out out").exits(0);
    merged.says("`Quiz (4)`, `Lab 1 (5)`").says(&format!("judge {MERGE} --column NAME"));
    assert!(!space.path("out/upload.csv").exists());
    space
        .run(&format!("{MERGE} --column lab1"))
        .exits(0)
        .says("excused or negative: Kim, Bo")
        .omits("scaled");
    assert_eq!(canvas_changes(&space, export), ["21 Lab 1 (5) 10", "23 Lab 1 (5) 0"]);

    // The column is remembered, and an upload that the teacher has edited is kept.
    edit(&space, "out/upload.csv", "66.67", "mine");
    grade("").exits(0).says("upload-2.csv");
    assert_eq!(canvas_changes(&space, export), ["21 Lab 1 (5) 10", "23 Lab 1 (5) 0"]);
    assert!(space.read("out/upload-2.csv").contains("mine"));

    space.file("roster.csv", export.replace("Lab 1 (5)", "Lab 2 (6)"));
    grade("").exits(0).says("upload.csv is not written");
    assert!(!space.path("out/upload.csv").exists());
}

#[test]
fn overrides_count_from_the_first_grading_and_never_drop_a_later_edit() {
    let Some(space) = course() else { return };
    space.file("in/ann/sum.py", RIGHT).file("in/bo/sum.py", WRONG);
    let overrides = |lines: &str| space.file("out/overrides.csv", format!("{TITLES}{lines}"));
    let before = overrides("ann,sum,9,\nbob,sum,5,\n").snapshot();
    space.run("grade in --out out").exits(2).says("overrides.csv: line 3").says("did you mean `bo`?");
    assert_eq!(space.snapshot(), before);

    overrides("ann,sum,9,\nbo,echo,1,\n").run("grade in --out out").exits(0).says("took 2 marks");
    assert_eq!(gradebook(&space).0, ["ann|0|9|9", "bo|1|3.33|4.33"]);
    edit(&space, "out/gradebook.csv", "bo,1,3.33", "bo,1,4");
    space.run("grade in/bo --problem sum --out out").exits(0).says("kept 1 mark that you entered");
    assert_eq!(gradebook(&space).0, ["ann|0|9|9", "bo|1|4|5"]);

    overrides("ann,sum,9,\nbo,sum,6,\nbo,total,2,\n").run(MERGE).exits(0).says("in place of the `4`");
    assert_eq!(gradebook(&space).0, ["ann|0|9|9", "bo|0|6|2"]);
    edit(&space, "out/gradebook.csv", "ann,0,9", "ann,0,10");
    let before = space.snapshot();
    space.run(MERGE).exits(2).says("line 2 gives ann 9 under `sum`");
    assert_eq!(space.snapshot(), before);

    overrides("").run(MERGE).exits(0);
    assert_eq!(gradebook(&space).0, ["ann|0|10|10", "bo|0|4|4"]);
    edit(&space, "out/gradebook.csv", "bo,0,4", "bo,0,\"1,000\"");
    space.run(MERGE).exits(2).says("may mean 1000 or 1");
}

#[test]
fn one_assignments_marks_never_count_in_anothers_column() {
    let Some(space) = course() else { return };
    let export = "Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (7),HW 2 (8)\n\
                  Points Possible,,,,,10,1\n\"Lee, Ann\",11,,,A,,\n";
    space.file("canvas.csv", export);
    space.file("c1/leeann_11_901_sum.py", RIGHT).file("c2/leeann_11_902_echo.py", WRONG);
    space.run("grade c1 --problem sum --roster canvas.csv --column hw2 --out out").exits(0);
    // The same hand-ins may go to another column.
    space.run("grade c1 --problem sum --column hw1 --out out").exits(0);
    for flags in ["", "--problem echo", "--problem echo --column hw2"] {
        let command = format!("grade c2 --roster canvas.csv {flags} --out out");
        space.run(&command).exits(2).says("answers other problems");
    }
    space.file("c3/leebo_12_904_sum.py", WRONG);
    space.run("grade c3 --roster canvas.csv --column hw2 --out out").exits(2).says("are for `HW 1 (7)`");
    assert_eq!(canvas_changes(&space, export), ["11 HW 1 (7) 10"]);
    // One download may be graded problem by problem.
    space.file("c1/leeann_11_903_echo.py", WRONG);
    for problem in ["sum", "echo"] {
        space.run(&format!("grade c1 --problem {problem} --out out")).exits(0);
    }

    for (number, problem, status) in [(21, "sum", 0), (31, "echo", 2)] {
        space.file(&format!("m{number}/Ann Lee_{number}_assignsubmission_file/{problem}.py"), RIGHT);
        let titles = "Identifier,Full name,Grade,Maximum Grade,Grade can be changed,Last modified (grade)";
        space.file("moodle.csv", format!("{titles}\nParticipant {number},Ann Lee,,10,Yes,-\n"));
        space
            .run(&format!("grade m{number} --problem {problem} --roster moodle.csv --out moodle"))
            .exits(status);
    }
}

#[test]
fn grading_the_first_hand_in_again_does_not_undo_a_correction() {
    let Some(space) = course() else { return };
    space.file("in/ann/sum.py", WRONG).file("in/ann/echo.py", "print(0)").file("in/bo/sum.py", RIGHT);
    space.file("mail/ann/sum.py", RIGHT).file("mail/bo/sum.py", WRONG);
    for hand_ins in ["in", "mail/ann mail/bo"] {
        space.run(&format!("grade {hand_ins} --out out")).exits(0).omits("to look at");
    }
    assert_eq!(gradebook(&space).0, ["ann|0|10|10", "bo|0|3.33|3.33"]);
    for command in ["grade in --out out", "grade in --out out", MERGE] {
        space.run(command).exits(0).says("came later has to be graded again");
        assert_eq!(gradebook(&space).0, ["ann|0||", "bo|0||"]);
    }

    let is_flagged = || space.read("out/report.html").contains("\"needs_look\":true");
    assert!(is_flagged());
    space.file("out/overrides.csv", format!("{TITLES}ann,total,9,\n"));
    space.run("grade mail/bo --out out").exits(0);
    assert_eq!(gradebook(&space).0[1], "bo|0|3.33|3.33");
    space.run(MERGE).exits(0).omits("to look at");
    let page = space.read("out/feedback/ann.html");
    assert!(page.contains("a total instead") && !page.contains("not marked yet") && !is_flagged());
    space.run("grade mail/ann --out out").exits(0).says("still counts instead for ann");
    assert_eq!(gradebook(&space).0[0], "ann|0|10|9");
}
