//! What a student's page explains, and what it keeps back.

use serde_json::{Value, json};

use crate::grade::{RIGHT, WRONG, course};
use crate::pages::seen_on_a_phone;
use crate::space::{Space, has};

/// A browser must show each of these texts on the student's page.
#[track_caller]
fn assert_shown(space: &Space, pages: &[(&str, &[&str])]) {
    if has("chromium") {
        let files: Vec<_> = pages.iter().map(|(file, _)| *file).collect();
        let seen = seen_on_a_phone(space, &files, "return pages.map((page) => page.body.innerText);");
        for (index, (_, wanted)) in pages.iter().enumerate() {
            let shown = seen[index].as_str().unwrap();
            assert!(wanted.iter().all(|text| shown.contains(text)), "one of {wanted:?} is not in {shown}");
        }
    }
}

#[track_caller]
fn assert_page(space: &Space, page: &str, wanted: &[&str], unwanted: &[&str]) {
    let page = space.read(&format!("{page}.html"));
    let body = page.split_once("<body").unwrap().1;
    for text in wanted {
        assert!(body.contains(text), "{text:?} is not in {body}");
    }
    for text in unwanted {
        assert!(!body.contains(text), "{text:?} is in {body}");
    }
}

#[test]
fn a_page_tells_of_hidden_tests_skipped_groups_and_limits() {
    let Some(space) = course() else { return };
    let groups = "[groups.hidden]\npoints = 4\n[groups.large]\npoints = 6\nrequires = [\"hidden\"]";
    space.file(
        "problems/sum/problem.toml",
        format!("time_limit = \"700ms\"\noutput_limit = \"1MiB\"\n{groups}"),
    );
    space.file("problems/sum/tests/large/1.in", "5 5").file("problems/sum/tests/large/1.out", "10");
    space.file("in/ann/sum.py", RIGHT).file("in/ann/echo.py", WRONG).file("in/bo/sum.py", WRONG);
    space.file("in/cy/sum.py", "line = input()\nwhile line == '2 1': pass\nprint(3)");
    space.file("in/di/sum.py", "line = input()\nprint('3' * (1 if line == '1 2' else 9999999))");
    space.run("grade in --out out").exits(0);

    let (hidden, fails) = ("Some tests of this problem are hidden", "fails at least one of the hidden tests");
    let skipped = "“large” was not run, because your program must first pass “hidden”";
    let ungrouped =
        format!("All tests of this problem are hidden, so they are not shown here. Your program {fails}");
    assert_page(
        &space,
        "out/feedback/ann",
        &[&format!("{hidden}, so they are not shown here.<"), &ungrouped],
        &["not run"],
    );
    assert_page(
        &space,
        "out/feedback/bo",
        &[hidden, fails, skipped, "No program of yours"],
        &["limit", "secret"],
    );
    assert_page(&space, "out/feedback/cy", &["time limit, which is 700 ms"], &["secret", "memory"]);
    assert_page(&space, "out/feedback/di", &["output limit, which is 1 MiB"], &["secret", "333"]);
    assert_shown(
        &space,
        &[("out/feedback/bo.html", &[hidden, fails, skipped]), ("out/feedback/cy.html", &["700 ms"])],
    );
}

/// Writes the pages of a stored class into `out`, after `change` has had Bo, who has a program only for `sum`.
fn with_changed_student(change: impl FnOnce(&mut Value)) -> Space {
    let mut report: Value =
        serde_json::from_str(include_str!("../../fixtures/release-2f82587/marks/report.json")).unwrap();
    change(&mut report["class"]["students"][1]);
    let space = Space::bare();
    space.file("report.json", report.to_string()).run("merge report.json --out out").says("2 students");
    space
}

#[test]
fn an_empty_mark_has_a_reason_and_is_no_zero() {
    let space = with_changed_student(|bo| {
        (bo["total"], bo["work"][0]["mark"], bo["work"][1]["mark"]) = (Value::Null, Value::Null, Value::Null);
        bo["work"][0]["doubts"] = json!(["<b>.py was not used"]);
        bo["work"][1]["verdict"] = json!("JE");
        bo["notes"] = json!([{"text": "for the teacher", "needs_look": true, "is_private": true}]);
    });
    let wanted =
        ["not marked yet", "once every problem has a mark", ".py was not used", "could not be judged"];
    assert_page(&space, "out/feedback/bo", &wanted, &["of 11", "0 of 1<", "for the teacher", "<b>"]);
    assert_shown(&space, &[("out/feedback/bo.html", &["bo\n\nnot marked yet", "<b>.py was not used"])]);
}

#[test]
fn a_hand_in_that_may_be_anothers_is_not_shown_even_beside_the_teachers_mark() {
    let space = with_changed_student(|bo| {
        bo["owner_doubt"] = json!("the number is Ann's");
        bo["notes"] = json!([{"text": "ann.txt was not used", "needs_look": false}]);
        bo["work"][0]["entered"] = json!({"text": "5", "judged": null});
        bo["work"][0]["comment"] = json!("See <i>me.\nSoon.");
        bo["work"][1]["mark"] = Value::Null;
        bo["work"][1]["doubts"] = json!(["ann.c was not used"]);
        (bo["edits"], bo["comment"]) =
            (json!({"total": "5", "remark": "", "own_cells": []}), json!("Well done"));
    });
    let wanted =
        ["which hand-in is yours", "has set this mark", "has set this total", "me.\nSoon.", "Well done"];
    assert_page(&space, "out/feedback/bo", &wanted, &["Ann", "ann.", "sum.py", "verdict", "sample", "<i>"]);
}

#[test]
fn the_pages_of_an_older_release_get_the_new_sentences_and_keep_their_edits() {
    let space = Space::bare();
    space.file("out/report.json", include_str!("../../fixtures/release-2f82587/marks/report.json"));
    space.file(
        "out/feedback/ann.html",
        include_str!("../../fixtures/release-2f82587/marks/feedback/ann.html"),
    );
    let page = include_str!("../../fixtures/release-2f82587/marks/feedback/bo.html");
    space.file("out/feedback/bo.html", page.replace("</main>", crate::regrading::COMMENT));
    space.run("merge out/report.json --out out").exits(0).omits("ann.html");
    assert_page(&space, "out/feedback/ann", &["are hidden"], &[]);
    assert_page(&space, "out/feedback/bo", &["one of the hidden tests", "Good work"], &[]);
}
