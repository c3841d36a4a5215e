//! The history, accepted answers, shards and marks of release 2f82587.

use super::{R2F82587, assert_kept};
use crate::grade::{RIGHT, gradebook};
use crate::regrading::{COMMENT, edit};
use crate::space::{Space, has, has_sandbox};

const MARKS: [&str; 2] = ["ann|10|1|11", "bo|5|0|5"];
const BOTH_PROBLEMS: &str = "--problem sum --problem echo --out out";

#[test]
fn its_history_opens_whole() {
    let space = R2F82587.workspace();
    assert_kept(&R2F82587.json("history.json"), &space.json("history low").exits(0).report());
    space.run("history low").exits(0).says("90    42.50%  first MORE=30").omits("warning");
    assert_eq!(space.run("history low --source 3").exits(0).stdout, space.read("solutions/low.py"));
    assert!(space.run("history low --source 1").exits(0).stdout.contains("MORE"));
    space.run("history low --compare 1 2").exits(0).says("won 2, lost 0");
}

#[test]
fn a_new_run_continues_its_history_and_is_held_against_its_bests() {
    if !has("python3") {
        return;
    }
    let space = R2F82587.workspace();
    let before = space.file("solutions/low.py", "print(20)").snapshot();
    let done = space.json("run low").exits(0).has("/runs", "history_id", "4");
    let done = done.has("/runs/0/tests", "best", "10.0 20.0").has("/runs/0/tests", "relative", "0.5 1.0");
    assert!(done.report()["runs"][0]["previous"].is_object(), "{}", done.stdout);

    // The new best of test 2 lowers the old runs' scores, so all four are known to have one scorer.
    let listed = space.json("history low").exits(0).has("/runs", "id", "1 2 3 4");
    listed.has("/runs", "relative", "0.325 0.5833333333333333 0.5 0.75");
    let after = space.snapshot();
    assert!(before.iter().all(|file| after.contains(file)));
}

#[test]
fn its_accepted_answer_counts_and_a_later_format_is_refused() {
    if !has("python3") {
        return;
    }
    let (space, path) = (R2F82587.workspace(), "problems/pair/tests/accepted.toml");
    space.json("run pair").exits(0).tests("AC AC");

    let stored = space.read(path);
    space.file("other.py", "print(3)").run("accept pair other.py -t 2").exits(0);
    assert!(space.read(path).starts_with(&stored));
    space.json("run pair").exits(0).tests("AC AC");

    space.file(path, stored.replace("format = 1", "format = 2"));
    space.run("run pair").exits(2).says("accepted.toml:2").says("update it");
    space.remove(path).json("run pair --no-diagnose").tests("WA AC");
}

#[test]
fn its_result_opens_whole_and_its_shards_merge() {
    let space = R2F82587.results();
    assert_kept(&R2F82587.json("run.json"), &space.json("merge run.json").exits(1).report());
    let merged = space.json("merge shard-2.json shard-1.json").exits(1).runs("AC WA RE CE AC");
    assert_kept(&R2F82587.json("merged.json"), &merged.report());
    space.run("merge shard-1.json").exits(2).says("missing shard 2/2");
}

#[test]
fn the_shards_of_its_class_merge_if_their_limits_agree() {
    let space = R2F82587.results();
    let merge = |second: &str| space.run(&format!("merge class-shard-1.json {second} --out out"));
    merge("class-shard-2-slow.json").exits(2).says("10000 ms");
    merge("class-shard-2.json").exits(0);
    assert_eq!(gradebook(&space).0, MARKS);
    R2F82587.copy_folder("marks", &space, "marks");
    assert_eq!(space.read("out/gradebook.csv"), space.read("marks/gradebook.csv"));

    // That release could leave a test unchecked.
    edit(&space, "class-shard-2.json", r#""hidden/2","verdict":"WA""#, r#""hidden/2","verdict":"RAN""#);
    merge("class-shard-2.json").exits(2).says("bo has no mark");
    assert_eq!(gradebook(&space).0, ["ann|10|1|11", "bo||0|"]);
}

#[test]
fn the_report_of_its_class_gives_the_same_marks_again() {
    let space = Space::bare();
    R2F82587.copy_folder("marks", &space, "marks");
    space.run("merge marks/report.json --out out").exits(0);
    assert_eq!(space.read("out/gradebook.csv"), space.read("marks/gradebook.csv"));
    let [stored, read] = ["marks", "out"]
        .map(|folder| serde_json::from_str(&space.read(&format!("{folder}/report.json"))).unwrap());
    assert_kept(&stored, &read);
}

/// Returns the workspace with its marks in `out`, and with a teacher's comment on Bo's page.
fn graded() -> Option<Space> {
    let space = R2F82587.workspace();
    R2F82587.copy_folder("marks", &space, "out");
    edit(&space, "out/feedback/bo.html", "</main>", COMMENT);
    (has_sandbox() && has("python3")).then_some(space)
}

#[test]
fn its_class_is_graded_again_and_only_what_changed_is_listed() {
    let Some(space) = graded() else { return };
    space.run(&format!("grade class {BOTH_PROBLEMS}")).exits(0).says("0 marks changed");
    assert_eq!(gradebook(&space).0, MARKS);

    let done = space.file("class/bo/sum.py", RIGHT).json(&format!("grade class {BOTH_PROBLEMS}")).exits(0);
    done.has("/changes", "student", "bo").has("/changes", "old", "5.0").has("/changes", "new", "10.0");
    let page = space.read("out/feedback/bo.html");
    assert!(page.contains("10 of 11") && page.contains("Good work"));
}

#[test]
fn its_marks_take_a_late_student_and_keep_the_teachers_edits() {
    let Some(space) = graded() else { return };
    edit(&space, "out/gradebook.csv", "bo,5,0,5", "bo,5,0.5,5.5");
    space.file("late/cy/sum.py", RIGHT).run(&format!("grade late {BOTH_PROBLEMS}")).exits(0);
    assert_eq!(gradebook(&space).0, ["ann|10|1|11", "bo|5|0.5|5.5", "cy|10|0|10"]);
    let page = space.read("out/feedback/bo.html");
    assert!(page.contains("5.5 of 11") && page.contains("Good work"));
}
