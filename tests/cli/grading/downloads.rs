//! The downloads of course systems, and whose work each hand-in is, in one grading and over several.

use crate::grade::{RIGHT, WRONG, course, gradebook, zipped};
use crate::regrading::edit;
use crate::space::{Done, Space};

/// Grades a download of these files, in which a name that ends with `!` has a wrong program.
fn grade(space: &Space, files: &[impl AsRef<str>], flags: &str) -> Done {
    let entries = files.iter().map(|file| match file.as_ref() {
        file if file.ends_with('!') => (file.trim_end_matches('!'), WRONG.as_bytes()),
        file => file.split_once('=').map_or((file, RIGHT.as_bytes()), |(name, text)| (name, text.as_bytes())),
    });
    space.file("dl.zip", zipped(&entries.collect::<Vec<_>>())).run(&format!("grade dl.zip --out out {flags}"))
}

/// Grades `sum` with a roster, unless that is empty, and returns each student with their mark.
#[track_caller]
fn marks(space: &Space, files: &[impl AsRef<str>], roster: &str) -> String {
    let flags = if roster.is_empty() { "--problem sum" } else { "--problem sum --roster roster.csv" };
    grade(space.file("roster.csv", roster), files, flags).exits(0);
    marks_in(space)
}

fn marks_in(space: &Space) -> String {
    let rows = gradebook(space).0;
    rows.iter().map(|row| row.rsplit_once('|').unwrap().0).collect::<Vec<_>>().join("; ")
}

fn moodle(owners: &[&str]) -> Vec<String> {
    let file = |owner: &&str| match owner.strip_suffix('!') {
        Some(owner) => format!("{owner}_assignsubmission_file/sum.py!"),
        None => format!("{owner}_assignsubmission_file/sum.py"),
    };
    owners.iter().map(file).collect()
}

#[test]
fn each_systems_download_gives_each_student_their_own_mark() {
    let Some(space) = course() else { return };
    let check = |files: &[&str], roster: &str, wanted: &str| {
        assert_eq!(marks(&space, files, roster), wanted, "{files:?}");
        std::fs::remove_dir_all(space.path("out")).unwrap();
    };
    check(
        &["Red_12_assignsubmission_file/sum.py", "Default group_assignsubmission_file/sum.py!"],
        "Identifier,Full name,Status,Group,Grade\nParticipant 11,Ann,,Red,\nParticipant 12,Bo,,Default group,\nParticipant 13,Cy,,Red,\n",
        "Ann|10; Bo|3.33; Cy|10",
    );
    check(
        &["Ann Lee_11_assignsubmission_file/sum.py", "Bo Kim_12_assignsubmission_file/sum.py!"],
        "ID,Vollständiger Name,Status,Bewertung\nTeilnehmer/in11,Ann Lee,,\nTeilnehmer/in12,Bo Kim,,\n",
        "Ann Lee|10; Bo Kim|3.33",
    );
    let (main, helper) =
        ("=import calc\nprint(calc.total(input()))", "=total = lambda line: sum(map(int, line.split()))");
    check(
        &[
            &format!("anon_aB3xZ_901_sum.py{main}"),
            &format!("anon_aB3xZ_902_calc.py{helper}"),
            "LATE_anon_Qw7Er_903_sum.py!",
        ],
        "",
        "anon_Qw7Er|3.33; anon_aB3xZ|10",
    );
    let uuid = "5f0c2a1e-9b3d-4c7e-8a21-0d6e4b7c9f10";
    check(
        &[
            "kimbo_12_903_question-1.py",
            "kimbo_12_904_question-2.py!",
            &format!("leeann_11_901_sum-{uuid}.py{main}"),
            &format!("leeann_11_902_calc-{uuid}.py{helper}"),
        ],
        "",
        "kimbo|; leeann|10",
    );
    let roster = "Student,ID,SIS Login ID\n\"Lee, Ann\",11,alee\n\"Kim, Bo\",12,bkim\n";
    let both = "Lee, Ann|10; Kim, Bo|3.33";
    check(&["lee_ann11_question_501_901_sum.py", "kim_bo12_question_501_902_sum.py!"], roster, both);
    check(&["team1_11_901_sum.py"], roster, "Lee, Ann|; Kim, Bo|; team1|");
    check(&["hw1-submissions/hw1-alee/sum.py", "hw1-submissions/hw1-bkim/sum.py!"], roster, both);
    check(
        &[
            &format!("HW 1_alee_attempt_2026-03-02-10-15-00_sum.py{main}"),
            &format!("HW 1_alee_attempt_2026-03-02-10-15-00_calc.py{helper}"),
            "HW 1_alee_attempt_2026-03-02-10-15-00.txt=Name: Ann Lee (alee)",
            "HW 1_bkim_attempt_2026-03-02-11-00-09_sum.py!",
        ],
        roster,
        both,
    );
    check(
        &[
            "501-77 - Ann Lee - Mar 2, 2026 1015 AM/sum.py",
            "502-77 - Bo Kim - Mar 2, 2026 1100 AM/sum.py!",
            "502-77 - Bo Kim - Mar 3, 2026 915 PM/sum.py",
            "index.html=",
        ],
        roster,
        "Lee, Ann|10; Kim, Bo|",
    );
    let metadata =
        "submission_metadata.yml=submission_901:\n  :submitters:\n  - :name: Ann Lee\n  - :name: Bo Kim\n";
    check(&["submission_901/sum.py", metadata], "", "Ann Lee|10; Bo Kim|10");

    grade(&space, &["ann.py", "README.md="], "--problem sum").exits(0).says("hand-in: README.md");
    grade(&space, &["ann_sum.py", "ann_calc.py"], "")
        .exits(2)
        .says("shape of dl.zip is not known")
        .says("`ann_calc.py`");
}

#[test]
fn an_absentees_doubt_lasts_until_the_roster_is_mended() {
    let Some(space) = course() else { return };
    let roster = "name,ID number\nAnn Lee,10\nCy Fox,11\nBo Kim,12\nDi Roe,13\n";
    let doubted = "Ann Lee|; Cy Fox|0; Bo Kim|3.33; Di Roe|0; Ann Marie Lee|";
    let class = moodle(&["Ann Marie Lee_11", "Bo Kim_12!"]);
    for shard in [1, 2] {
        let flags = format!("--problem sum --roster roster.csv --shard {shard}/2");
        grade(space.file("roster.csv", roster), &class, &flags).exits(0);
    }
    space.run("merge out/shard-1.json out/shard-2.json --out out").exits(0);
    let merged = space.read("out/gradebook.csv");
    assert_eq!(marks(&space, &class, roster), doubted);
    assert_eq!(space.read("out/gradebook.csv"), merged);
    assert!(merged.contains("write `Ann Marie Lee_11` into a column `login`"), "{merged}");
    assert!(space.read("out/feedback/Cy Fox.html").contains("0 of 10"));
    let page = space.read("out/feedback/Ann Lee.html");
    assert!(!page.contains("Marie") && !page.contains("nothing was handed in"));

    // The late stranger may be Cy or Di, but not Bo, who has a hand-in. The teacher knows that it is not Di.
    let doubted = "Ann Lee|; Cy Fox|; Bo Kim|3.33; Di Roe|; Ann Marie Lee|; Bo Kim Jr|";
    assert_eq!(marks(&space, &moodle(&["Bo Kim Jr_14"]), roster), doubted);
    edit(&space, "out/gradebook.csv", "Di Roe,,", "Di Roe,0,");
    let doubted = doubted.replace("Di Roe|", "Di Roe|0");
    assert_eq!(marks(&space, &class[1..], roster), doubted);
    assert_eq!(marks(&space, &class[1..], ""), doubted);
    space.run("merge out/report.json --out out").exits(0);
    assert_eq!(marks_in(&space), doubted);

    // Of the two hand-ins that get an owner, only one is graded again.
    let mended =
        "name,ID number,login\nAnn Lee,10,Ann Marie Lee_11\nCy Fox,11,Bo Kim Jr_14\nBo Kim,12,\nDi Roe,13,\n";
    assert_eq!(marks(&space, &class, mended), "Ann Lee|10; Cy Fox|10; Bo Kim|3.33; Di Roe|0");
    assert_eq!(gradebook(&space).1[..3], ["", "", ""]);
    assert!(space.read("out/feedback/Cy Fox.html").contains("10 of 10"));
    assert!(!space.path("out/feedback/Ann Marie Lee.html").exists());

    // Work follows its hand-in when the teacher corrects a slip.
    let corrected = mended.replace("11,Bo Kim Jr_14", "11,").replace("13,", "13,Bo Kim Jr_14");
    let moved = marks(&space, &moodle(&["Bo Kim Jr_14"]), &corrected);
    assert_eq!(moved, "Ann Lee|10; Cy Fox|0; Bo Kim|3.33; Di Roe|10");
}

#[test]
fn a_late_namesake_replaces_nobodys_work() {
    let Some(space) = course() else { return };
    let roster = "name\nAnn Lee\nBo Kim\n";
    assert_eq!(marks(&space, &moodle(&["Ann Lee_11"]), roster), "Ann Lee|10; Bo Kim|0");
    let late = moodle(&["Ann Lee_12!"]);
    for _ in 0..2 {
        assert_eq!(marks(&space, &late, roster), "Ann Lee|10; Bo Kim|0; Ann Lee (12)|");
    }
    let mended = "name,login\nAnn Lee,\nBo Kim,Ann Lee_12\n";
    assert_eq!(marks(&space, &late, mended), "Ann Lee|10; Bo Kim|3.33");
}

#[test]
fn a_groups_row_gives_way_to_its_members_with_all_its_marks() {
    let Some(space) = course() else { return };
    let files = ["red_11_901_sum.py", "red_11_902_echo.py"];
    let flags = "--roster roster.csv";
    grade(space.file("roster.csv", "name\nAnn\nBo\nCy\n"), &files, flags).exits(0);
    assert_eq!(gradebook(&space).0, ["Ann|||", "Bo|||", "Cy|||", "red|||"]);
    edit(&space, "out/gradebook.csv", "red,,,", "red,,7,");

    space.file("roster.csv", "name,group\nAnn,red_11\nBo,red_11\nCy,\n");
    grade(&space, &files, &format!("{flags} --problem sum")).exits(0);
    assert_eq!(gradebook(&space).0, ["Ann|1|7|8", "Bo|1|7|8", "Cy|0|0|0"]);
}

#[test]
fn a_student_whom_an_older_version_called_after_a_folder_keeps_one_row() {
    let Some(space) = course() else { return };
    assert_eq!(marks(&space, &["hw-alee/sum.py!", "hw-bkim/sum.py"], ""), "hw-alee|3.33; hw-bkim|10");
    assert_eq!(marks(&space, &["hw-submissions/hw-alee/sum.py"], ""), "alee|10; hw-bkim|10");
    let roster = "name,login\nAnn Lee,alee\nBo Kim,bkim\n";
    assert_eq!(marks(&space, &["hw-submissions/hw-bkim/sum.py!"], roster), "Ann Lee|10; Bo Kim|3.33");
}

#[test]
fn the_assignments_of_two_weeks_are_not_mixed() {
    let Some(space) = course() else { return };
    let worksheet = |week: u32| {
        format!("Identifier,Full name,Status,Grade\nParticipant {week}1,Ann,,\nParticipant {week}2,Bo,,\n")
    };
    let flags = "--problem sum --roster roster.csv";
    let first = moodle(&["Ann_11", "Bo_12!"]);
    grade(space.file("roster.csv", worksheet(2)), &first, flags)
        .exits(0)
        .says("worksheet is another assignment's");
    assert!(!space.path("out/upload.csv").exists());
    assert_eq!(marks(&space, &first, &worksheet(1)), "Ann|10; Bo|3.33");
    assert!(space.read("out/upload.csv").contains("Participant 12,Bo,,3.33"));
    grade(space.file("roster.csv", worksheet(2)), &moodle(&["Ann_21!"]), flags)
        .exits(2)
        .says("name another folder");
}

#[test]
fn a_late_students_folder_is_theirs_and_an_older_gradebook_does_not_undo_it() {
    let Some(space) = course() else { return };
    assert_eq!(marks(&space, &["Ann Lee/sum.py", "Bo Kim/sum.py!"], ""), "Ann Lee|10; Bo Kim|3.33");
    let older = space.read("out/gradebook.csv");
    space.file("late/kim_bo/HW1_sum.py", RIGHT).file("roster.csv", "name\nAnn Lee\nBo Kim\n");
    space.run("grade late/kim_bo --problem sum --roster roster.csv --out out").exits(0);
    assert_eq!(marks_in(&space), "Ann Lee|10; Bo Kim|10");
    space
        .file("out/gradebook.csv", older)
        .run("merge out/report.json --out out")
        .exits(2)
        .says("may be an older copy");
    space.remove("out/gradebook.csv").run("merge out/report.json --out out").exits(0);
    assert_eq!(marks_in(&space), "Ann Lee|10; Bo Kim|10");
}
