//! Each shape of download is read into the same hand-ins from a zip, an unpacked folder, and that folder's entries.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::{Download, HandIn, path_in_zip};
use crate::grading::names::ProblemNames;

fn problems() -> ProblemNames {
    ProblemNames::new(["sum", "max", "2", "3"].into_iter())
}

/// Writes the files into `folder/dl.zip`, and returns that. A file's text follows its name after `=`.
fn zipped(folder: &Path, files: &[&str]) -> PathBuf {
    let path = folder.join("dl.zip");
    let mut archive = zip::ZipWriter::new(fs::File::create(&path).unwrap());
    for file in files {
        let (name, text) = file.split_once('=').unwrap_or((file, ""));
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    path
}

fn unpacked(folder: &Path, files: &[&str]) -> PathBuf {
    for file in files {
        let (name, text) = file.split_once('=').unwrap_or((file, ""));
        let path = folder.join("dl").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder.join("dl")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn hand_ins(files: &[&str]) -> Vec<HandIn> {
    let folder = tempfile::tempdir().unwrap();
    Download::read(&[zipped(folder.path(), files)], &problems(), &|_| false).unwrap().hand_ins
}

fn owner(hand_in: &HandIn) -> String {
    let late = if hand_in.is_late { " late" } else { "" };
    format!("{}#{}{late}", hand_in.name, hand_in.id.as_deref().unwrap_or_default())
}

fn owners(paths: &[PathBuf]) -> Vec<String> {
    let mut owners: Vec<_> =
        Download::read(paths, &problems(), &|_| false).unwrap().hand_ins.iter().map(owner).collect();
    owners.sort();
    owners
}

/// Checks each hand-in, which is shown as `name#id: paths`.
#[track_caller]
fn assert_read(files: &[&str], wanted: &[&str]) {
    let show = |it: &HandIn| {
        format!("{}: {}", owner(it), Vec::from_iter(it.parts.iter().map(|it| &*it.0)).join(", "))
    };
    assert_eq!(hand_ins(files).iter().map(show).collect::<Vec<_>>(), wanted);

    let folder = tempfile::tempdir().unwrap();
    let (in_zip, on_disk) = (owners(&[zipped(folder.path(), files)]), unpacked(folder.path(), files));
    assert_eq!(owners(&entries(&on_disk)), in_zip);
    assert_eq!(owners(&[on_disk]), in_zip);
}

#[track_caller]
fn assert_refused(files: &[&str], seen: &str) {
    let folder = tempfile::tempdir().unwrap();
    let error =
        Download::read(&[zipped(folder.path(), files)], &problems(), &|_| false).err().expect("it was read");
    assert!(format!("{error:#}").contains(seen), "{error:#}");
}

#[test]
fn moodle_names_students_groups_and_participants() {
    assert_read(
        &[
            "Ann Lee_11_assignsubmission_file/src/sum.py",
            "Ann Lee_11_assignsubmission_onlinetext/onlinetext.html",
            "Ann Lee_12_assignsubmission_file_/sum.py",
            "Default group_assignsubmission_file/sum.py",
            "Teilnehmerin_14_assignsubmission_file_my_sum.py",
            "grades.csv",
        ],
        &[
            "Ann Lee#11: src/sum.py, onlinetext.html",
            "Ann Lee#12: sum.py",
            "Default group#: sum.py",
            "Teilnehmerin#14: my_sum.py",
        ],
    );
    assert_read(&["Ann Lee_11_assignsubmission_file/hw.py"], &["Ann Lee#11: hw.py"]);
}

#[test]
fn canvas_names_late_anonymous_and_quiz_files() {
    assert_read(
        &["kimbo_12_903_question_1_2_a.py", "leeann_LATE_11_901_sum-1.py", "van_dam_13_text.html"],
        &["kimbo#12: question_1_2_a.py", "leeann#11 late: sum-1.py", "van_dam#13: text.html"],
    );
    assert_read(
        &["LATE_anon_Qw7Er_903_sum.py", "anon_aB3xZ_901_Sum.java", "anon_aB3xZ_902_Adder.java"],
        &["anon_Qw7Er#Qw7Er late: sum.py", "anon_aB3xZ#aB3xZ: Sum.java, Adder.java"],
    );
    assert_read(
        &[
            "_12_question_501_903_sum.py",
            "lee_ann11_question_501_901_sum.py",
            "lee_ann11_question_502_902_max.py",
        ],
        &["12#12: sum.py", "lee_ann#11: sum.py, max.py"],
    );
    assert_read(
        &["ann_7_8_sum.py", "bo_7_8_sum.py"],
        &["ann_7_8#: ann_7_8_sum.py", "bo_7_8#: bo_7_8_sum.py"],
    );
}

#[test]
fn blackboard_has_receipts_and_attempts() {
    assert_read(
        &[
            "HW_1_a_lee_attempt_2026-04-05-10-15-00.txt=Name: Ann Lee (a_lee)\r\nAssignment: HW_1",
            "HW_1_a_lee_attempt_2026-04-05-10-15-00_Sum.java",
            "HW_1_a_lee_attempt_2026-04-06-10-15-00_Sum.java",
            "HW_1_b_lee_attempt_2026-04-05-11-00-09.txt",
            "HW_1_b_lee_attempt_2026-04-05-11-00-09_sum.py",
            "HW_1_cy_attempt_2026-04-05-11-00-09.txt=Name: Cy Fox (cy)",
        ],
        &[
            "Ann Lee#a_lee: 2026-04-05-10-15-00/Sum.java, 2026-04-06-10-15-00/Sum.java",
            "b_lee#b_lee: sum.py",
            "Cy Fox#cy: typed answer.txt",
        ],
    );
}

#[test]
fn the_date_of_an_attempt_in_brightspace_names_no_problem() {
    assert_read(
        &[
            "501-77 - Ann Lee - Mar 2, 2026 1015 AM/main.py",
            "501-77 - Ann Lee - Mar 4, 2026 915 PM/main.py",
            "502-77 - Bo Kim - 2 maart 2026 1100 - a - b.py",
            "index.html",
        ],
        &["Ann Lee#501-77: 220261015/main.py, 42026915/main.py", "Bo Kim#502-77: a - b.py"],
    );
}

const METADATA: &str = "submission_metadata.yml=---
submission_901:
  :submitters:
  - :name: Ann Lee
    :sid: 0011
    :email:
  - :name: José
    :sid:
    :email: j@x
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: &1 2026-03-02 10:15:00.000000000 Z
    time: *1
  :results:
    output: !binary |-
      /w==
    score: .nan
";

#[test]
fn gradescope_gives_a_submission_to_each_submitter() {
    let wanted = ["Ann Lee#0011: sum.py", "José#j@x: sum.py"];
    assert_read(&["submission_901/sum.py", METADATA], &wanted);
    assert_read(&["export/submission_901/sum.py", &format!("export/{METADATA}")], &wanted);
    assert_refused(&["submission_901/sum.py", "submission_902/sum.py", METADATA], "`submission_902`");
    assert_refused(
        &["submission_901/sum.py", "submission_metadata.yml=[1"],
        "Gradescope's submission_metadata.yml",
    );
}

#[test]
fn classroom_names_a_repository_after_its_user() {
    assert_read(
        &["hw-1-submissions/hw-1-a-lee/sum.py", "hw-1-submissions/hw-1-bkim/README.md"],
        &["a-lee#a-lee: sum.py", "bkim#bkim: README.md"],
    );
    assert_eq!(hand_ins(&["hw-submissions/ann/sum.py", "hw-submissions/bo/sum.py"])[1].name, "bo");
}

#[test]
fn a_plain_folder_has_documents_that_are_nobodys() {
    let files = ["README.md", "ann/sum.py", "bo_max.py", "bo_sum (1).py", "class list.csv", "cy.pdf"];
    assert_read(&files, &["ann#: sum.py", "bo#: bo_max.py, bo_sum (1).py", "cy#: cy.pdf"]);
    let folder = tempfile::tempdir().unwrap();
    let download = Download::read(&[zipped(folder.path(), &files)], &problems(), &|_| false).unwrap();
    assert_eq!(download.passed_over, ["README.md", "class list.csv"]);

    assert_eq!(hand_ins(&["README.md", "sum.py"])[0].name, "dl");
    assert_ne!(path_in_zip(b"\xd5\xc5/sum.py"), path_in_zip(b"\xc0\xee/sum.py"));
    for names in [
        ["ann_lee.py", "ann_fox.py", "bo_lee.py"],
        ["2025-0041.py", "2025-0042.py", "2026-0041.py"],
        ["cs1010_ann.py", "cs1010_bo.py", "cs1010_cy.py"],
        ["hw_sum_ann.py", "hw_sum_bo.py", "hw_sum_cy.py"],
        ["ann_main.py", "bo_main.py", "cy_main.py"],
        ["s2/sum.py", "s3/sum.py", "max/sum.py"],
    ] {
        assert_eq!(hand_ins(&names).len(), 3, "{names:?}");
    }
}

#[test]
fn names_that_would_split_a_student_are_refused() {
    for (files, seen) in [
        (&["sum.py", "util.py"][..], "for no student: `sum.py`"),
        (
            &["ann 2026-04-05/a.py", "ann 06.04.2026/a.py", "bo/a.py"],
            "dates in their names: `ann 06.04.2026`",
        ),
        (&["alee_Sum.java", "alee_Adder.java", "bkim_sum.py"], "one already: `alee_Adder.java`;"),
        (&["ann_main.c", "ann_list.c"], "one already: `ann_list.c`;"),
        (&["4711_Ann_A.java", "4711_Ann_B.java", "4712_Bo_A.java"], "`4711_Ann_A.java`, `4711_Ann_B.java`;"),
        (&["ann_2.py", "ann_3.py"], "named for problems"),
        (&["max/ann.py", "sum/ann.py"], "named for problems"),
        (
            &["Ann_11_assignsubmission_file/sum.py", "sum.py"],
            "from Moodle, but it is not known whose these are: `sum.py`",
        ),
        (&["README.md"], "there is no hand-in"),
    ] {
        assert_refused(files, seen);
    }
    // The advice is to name the entries one by one.
    let folder = tempfile::tempdir().unwrap();
    let on_disk = unpacked(folder.path(), &["ann.py", "ann_lee.py", "Bo_11_assignsubmission_file/a.py"]);
    assert_eq!(owners(&entries(&on_disk)), ["Bo#11", "ann#", "ann_lee#"]);
}
