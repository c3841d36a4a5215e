//! What a second grading does to the folder of the first.

use super::{COMMENT, edit};
use crate::grade::{RIGHT, WRONG, course, gradebook, zipped};
use crate::space::Space;

/// Ann has both problems right, and Bo a third of `sum`.
fn graded() -> Option<Space> {
    let space = course()?;
    space.file("in/ann/sum.py", RIGHT).file("in/ann/echo.py", RIGHT).file("in/bo/sum.py", WRONG);
    space.run("grade in --out out").exits(0);
    Some(space)
}

#[test]
fn a_late_student_joins_the_others_and_changes_nothing_of_theirs() {
    let Some(space) = graded() else { return };
    edit(&space, "out/feedback/ann.html", "</main>", COMMENT);
    let pages = || ["ann", "bo"].map(|name| space.read(&format!("out/feedback/{name}.html")));
    let before = pages();

    space.file("late/cy/sum.py", RIGHT).file("roster.csv", "name\nann\nbo\ncy\n");
    for roster in ["", "--roster roster.csv"] {
        space.run(&format!("grade late --out out {roster}")).exits(0).says("kept 3 earlier marks");
        assert_eq!(gradebook(&space).0, ["ann|1|10|11", "bo|0|3.33|3.33", "cy|0|10|10"]);
        assert_eq!(pages(), before);
    }

    space
        .file("later/bo/echo.py", RIGHT)
        .json("grade later --out out")
        .exits(0)
        .has("/changes", "problem", "echo");
    assert_eq!((&*gradebook(&space).0[1], &*gradebook(&space).1[1]), ("bo|1|3.33|4.33", ""));
    assert!(space.read("out/feedback/bo.html").contains("4.33 of 11"));
}

#[test]
fn grading_fewer_problems_changes_no_mark() {
    let Some(space) = graded() else { return };
    let before = ["out/gradebook.csv", "out/feedback/ann.html"].map(|name| space.read(name));
    space.run("grade in --problem sum --out out").exits(0).says("0 marks changed");
    assert_eq!(["out/gradebook.csv", "out/feedback/ann.html"].map(|name| space.read(name)), before);

    space.run("grade in --problem sum --out out --drop-others").exits(0).says("0 marks changed");
    assert_eq!(gradebook(&space).0, ["ann|10|10", "bo|3.33|3.33"]);
}

#[test]
fn edits_of_the_gradebook_stay_and_reach_the_pages() {
    let Some(space) = graded() else { return };
    let saved = "student;sum;echo;total;notes;group\nbo;3,33;0;2;no program for echo | see me;B\n\
                 ann;7,5;1;11;;A\ncy;;1;;;C\nmean;5;;;;\n";
    space.file("out/gradebook.csv", saved).file("in/bo/sum.py", RIGHT).file("in/cy/sum.py", RIGHT);
    let wanted = "\u{feff}student,echo,sum,total,notes,group\nann,1,7.5,8.5,,A\n\
                  bo,0,10,2,no program for echo | see me,B\ncy,1,10,11,,C\nmean,,5,,,\n";
    for _ in 0..2 {
        space.run("grade in --out out").exits(0).says("kept 3 marks that you entered").says("`mean`");
        assert_eq!(space.read("out/gradebook.csv"), wanted);
    }
    assert_eq!(space.read("out/gradebook-1.csv"), saved);
    assert!(space.read("out/feedback/ann.html").contains("7.5 of 10"));
    let page = space.read("out/feedback/bo.html");
    assert!(page.contains(">2 of 11") && !page.contains("see me"));

    edit(&space, "out/gradebook.csv", "7.5", "10");
    space.run("merge out/report.json --out out").exits(0).says("kept 2 marks that you entered");
    assert!(space.read("out/feedback/ann.html").contains("11 of 11"));

    space.file("out/gradebook.csv", b"student\nJos\xe9").run("grade in --out out").exits(2).says("CSV UTF-8");
}

#[test]
fn an_edited_page_keeps_its_edits_or_is_set_aside() {
    let Some(space) = graded() else { return };
    edit(&space, "out/feedback/bo.html", "</main>", COMMENT);
    edit(&space, "out/feedback/ann.html", "11 of 11", "12 of 11");
    space.file("in/bo/sum.py", RIGHT).run("grade in --out out").exits(0).says("feedback-1/ann.html");
    let page = space.read("out/feedback/bo.html");
    assert!(page.contains("Good work") && page.contains("10 of 11"));
    assert!(space.read("out/feedback/ann.html").contains("11 of 11"));
    assert!(space.read("out/feedback-1/ann.html").contains("12 of 11"));

    space.run("grade in/ann --out out --drop-others").exits(0);
    assert!(!space.path("out/feedback/bo.html").exists());
    assert_eq!(space.read("out/feedback-2/bo.html"), page);
}

#[test]
fn students_are_known_by_their_hand_ins_whatever_they_are_called() {
    let Some(space) = course() else { return };
    let grade = |entry: &str, program: &str, roster: &str| {
        space.file(
            "in.zip",
            zipped(&[(&format!("{entry}_assignsubmission_file/sum.py"), program.as_bytes())]),
        );
        space.run(&format!("grade in.zip --problem sum --out out {roster}")).exits(0);
        gradebook(&space).0
    };
    grade("Ann Lee_11", RIGHT, "");
    assert_eq!(grade("Ann Lee_12", WRONG, ""), ["Ann Lee|10|10", "Ann Lee (12)|3.33|3.33"]);
    assert_eq!(grade("Ann Lee_12", RIGHT, ""), ["Ann Lee|10|10", "Ann Lee (12)|10|10"]);
    space.file("roster.csv", "name,id\nLee Ann,12\n");
    assert_eq!(grade("Ann Lee_12", RIGHT, "--roster roster.csv"), ["Ann Lee|10|10", "Lee Ann|10|10"]);
    assert!(!space.path("out/feedback/Ann Lee (12).html").exists());
    assert!(space.read("out/feedback/Lee Ann.html").contains("<code>sum.py"));
}

#[test]
fn a_grading_that_fails_leaves_the_folder_as_it_was() {
    let Some(space) = graded() else { return };
    space.file("in/bo/sum.py", RIGHT).file("in/cy/sum.py", RIGHT).file("out/feedback/cy.html/mine", "");
    let before = space.snapshot();
    space.run("grade in --out out").exits(2).says("cy.html").says("is as it was");
    assert_eq!(space.snapshot(), before);

    std::fs::remove_dir_all(space.path("out/feedback/cy.html")).unwrap();
    let before = space.file("problems/sum/checker.py", "def").snapshot();
    space.run("grade in --out out").exits(2).says("checker.py");
    assert_eq!(space.snapshot(), before);

    space
        .remove("problems/sum/checker.py")
        .json("grade in --out out")
        .exits(0)
        .has("/changes", "student", "bo cy cy");
}

#[test]
fn what_the_judge_could_not_judge_is_an_error_and_no_mark() {
    let Some(space) = course() else { return };
    space.file("judge.toml", "[languages.odd]\nextensions = ['odd']\nrun = ['no-such-program', '{source}']");
    space.file("in/ann.odd", "add").file("in/bo.py", RIGHT);
    space.run("grade in --problem sum --out out").exits(2).says("no-such-program");
    assert_eq!(gradebook(&space).0, ["ann||", "bo|10|10"]);
    space.run("grade in/bo.py --problem sum --out out").exits(2).says("no-such-program");
    space.file("out/overrides.csv", "student,problem,mark\nann,sum,3\n");
    space.run("merge out/report.json --out out").exits(0).omits("to look at");
    space.remove("out/overrides.csv").run("merge out/report.json --out out").exits(2).says("no-such-program");
    edit(&space, "out/gradebook.csv", "ann,,", "ann,4,");
    space.run("grade in/bo.py --problem sum --out out").exits(0);
}

#[test]
fn a_grader_that_does_not_compile_stops_the_grading() {
    let Some(space) = course() else { return };
    let add = "def add(a, b): return a + b";
    space
        .file("in/ann.py", add)
        .file("solutions/sum.py", add)
        .file("problems/sum/graders/grader.py", "print(");
    space.run("grade in --problem sum --out out").exits(2).says("mend the grader");
    assert!(!space.path("out").exists());
}

#[test]
fn a_mistyped_mark_stops_the_next_grading() {
    let Some(space) = graded() else { return };
    for (row, fault) in [
        ("ann,1,1O,11", "`1O`, which ann has under `sum`, is not a number"),
        ("ann,1,100,11", "is more than the 10 that can be earned"),
        ("ann,1,10,=B2+C2", "under `total`, is not a number"),
    ] {
        let before = space.file("out/gradebook.csv", format!("student,echo,sum,total\n{row}\n")).snapshot();
        space.run("merge out/report.json --out out").exits(2).says("out/gradebook.csv").says(fault);
        assert_eq!(space.snapshot(), before);
    }
    space.file("out/gradebook.csv", "student,sum\ncy,1O\n").file("late/cy/sum.py", RIGHT);
    space.run("grade late --out out").exits(2).says("`1O`, which cy has under `sum`");
}

#[test]
fn a_late_student_is_not_given_a_second_row_for_lack_of_the_roster() {
    let Some(space) = course() else { return };
    space.file("roster.csv", "name,id\nAnn Fox,ann\nIvy Lee,ivy\n").file("in/ann.py", RIGHT);
    let grade = |more: &str| space.run(&format!("grade {more} --problem sum --out out"));
    grade("in --roster roster.csv").exits(0);
    space.file("late/ivy.py", RIGHT);
    grade("late").exits(2).says("give --roster again");
    grade("late --roster roster.csv").exits(0);
    assert_eq!(gradebook(&space).0, ["Ann Fox|10|10", "Ivy Lee|10|10"]);
}
