//! JSON, JUnit, CSV and the page.

use crate::space::{ACTOR, Done, Space, has, printing};

const MARKUP: &str = "</script><img src=x onerror=document.body.remove()>]]>&\"";

/// A run in which names, output and statement are as awkward as can be.
fn hostile() -> Space {
    let space = Space::new();
    space
        .test("<b>1", &format!("print {MARKUP}; bytes 0 255 27 239 191 190; stderr 9"), "3")
        .test("2", "print 3", "3");
    space.file("solutions/p/=1+1,<i>\".rs", ACTOR).file("solutions/p/right.rs", printing("3"));
    space.file("problems/p/statement.md", format!("{MARKUP}\n\nSo $x^2 < y$."));
    space
}

#[test]
fn json_has_every_field_of_schema_one() {
    let report = hostile().json("run p -s right").exits(0).report();
    let (run, test) = (&report["runs"][0], &report["runs"][0]["tests"][0]);
    for (object, fields) in [
        (&report, "schema ok errors runs"),
        (
            run,
            "problem solution language verdict expected ok complete score max_score time_limit_ms memory_limit_kib message tests",
        ),
        (test, "name verdict score cpu_ms wall_ms memory_kib exit_code signal message"),
    ] {
        for field in fields.split(' ') {
            assert!(object.get(field).is_some(), "{field}");
        }
    }
    assert!(
        report["schema"] == 1 && run["score"].is_null() && test["score"].is_null() && test["cpu_ms"].is_f64()
    );
}

#[test]
fn a_result_of_schema_one_still_opens() {
    let space = Space::bare();
    space.file("old.json", include_str!("../fixtures/schema-1.json"));
    space.run("merge old.json --html old.html").exits(0).says("backtracking.rs  TLE  30/100");
}

#[test]
fn junit_is_valid_xml_for_any_bytes() {
    let xml = hostile().run("run p --no-diagnose --format junit").exits(1).stdout;
    let document = roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(
        [document.root_element().attribute("tests"), document.root_element().attribute("failures")],
        [Some("4"), Some("1")]
    );
    let failure = document.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert_eq!(failure.parent().unwrap().attribute("name"), Some("<b>1"));
    assert!(failure.text().unwrap().contains(MARKUP));
}

#[test]
fn csv_has_a_row_for_each_solution_and_no_formula() {
    let space = hostile();
    let text = space
        .file("=1+1,\".rs", printing("4"))
        .run("run p '=1+1,\".rs' solutions/p/right.rs --no-diagnose --format csv")
        .exits(1)
        .stdout;
    let rows: Vec<_> = csv::Reader::from_reader(text.as_bytes()).records().map(Result::unwrap).collect();
    assert_eq!(
        rows.iter().map(|row| [&row[1], &row[3]]).collect::<Vec<_>>(),
        [["'=1+1,\".rs", "WA"], ["solutions/p/right.rs", "AC"]]
    );
}

#[test]
fn every_judging_command_writes_a_page_but_never_over_a_source() {
    let space = hostile();
    space.file("../r.json", space.json("run p -s right").stdout);
    for command in ["run p -s right", "verify p -s right", "time p -s right --repeat 1", "merge ../r.json"] {
        space.file("../page.html", "").run(&format!("{command} --html ../page.html")).exits(0);
        assert!(space.read("../page.html").contains("right.rs"), "{command}");
    }
    space.run("run p --html solutions/p/right.rs").exits(2).says("not a page");
}

/// Returns what a page's `main` holds once its scripts have run in Chromium.
pub fn shown_by_browser(space: &Space, page: &str) -> String {
    let mut browser = space.program("chromium");
    browser.args("--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync --dump-dom".split(' '));
    // Chromium refuses to start as root with its own sandbox.
    if space.shell("id -u").stdout.trim() == "0" {
        browser.arg("--no-sandbox");
    }
    browser
        .arg(format!("--user-data-dir={}", space.path("../profile").display()))
        .arg(format!("file://{}", space.path(page).display()));
    let dom = Done::of(&mut browser).stdout;
    dom.split_once("<main>").unwrap().1.split_once("</main>").unwrap().0.into()
}

#[test]
fn in_a_browser_the_page_shows_the_failure_and_markup_stays_text() {
    if has("chromium") {
        let space = hostile();
        space.run("run p --no-diagnose --html page.html").exits(1);
        let shown = shown_by_browser(&space, "page.html");
        for part in [
            "<math",
            "<svg",
            "class=\"diff\"",
            "<button class=\"WA\"",
            "&lt;b&gt;1",
            "&lt;/script&gt;&lt;img",
            "eeeeeeeee",
        ] {
            assert!(shown.contains(part), "{part} is not in {shown}");
        }
        assert!(!["<img", "<script", "<i>"].iter().any(|element| shown.contains(element)), "{shown}");
    }
}
