//! The teacher's page, as a browser shows it.

use serde_json::{Value, json};

use crate::reports::shown_by_browser;
use crate::space::{Space, has};

const STUDENTS: usize = 450;
const LONG_NAME: &str = "Maria Fernanda de los Angeles NUMBER Gonzalez Rodriguez";

/// Uses the page as a teacher would, and writes what it sees into the page as JSON.
const VISIT: &str = r#"<script type="module">
const all = (selector) => [...document.querySelectorAll(selector)];
const [marks, sum] = all("section");
const names = (section) => [...section.querySelectorAll("tbody .name")].map((cell) => cell.textContent);
const press = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const set = (input, values) => Object.assign(input, values).dispatchEvent(new Event("input"));
const [search, tick] = marks.querySelectorAll("input");
const seen = { before_print: names(sum).length };

set(search, { value: "muller" });
seen.filtered = names(marks);
set(search, { value: "" });
set(tick, { checked: true });
seen.to_look_at = [...marks.querySelectorAll("tbody tr > *")].map((cell) => cell.textContent);
seen.reason = marks.querySelector("tbody button").title;
set(tick, { checked: false });
seen.teachers = marks.querySelector("tbody tr:nth-child(3)").textContent;

marks.querySelector("tbody button").focus();
press("ArrowDown");
const mark = document.activeElement;
mark.click();
seen.opened = [document.activeElement.textContent, sum.querySelector(".panel h3").textContent];
press("Escape");
seen.is_back = document.activeElement === mark && !sum.querySelector(".panel");

sum.querySelector(".dense button").focus();
for (const key of ["ArrowRight", "ArrowDown"]) press(key);
document.activeElement.click();
seen.small_cell = sum.querySelector(".panel h3").textContent;

dispatchEvent(new Event("beforeprint"));
seen.printed = [marks, sum].map((section) => new Set(names(section)).size);
const print = [...document.styleSheets[0].cssRules].find((rule) => rule.conditionText === "print");
print.media.mediaText = "all";
document.body.style.width = "700px";
seen.overflows = all(".scroll").some((box) => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1);
document.querySelector("main").textContent = JSON.stringify(seen);
</script>"#;

/// Makes a large class of copies of a stored student, whose run of `sum` has 50 tests.
fn large_class() -> Value {
    let mut report: Value =
        serde_json::from_str(include_str!("../../fixtures/release-2f82587/marks/report.json")).unwrap();
    let bo = report["class"]["students"][1].clone();
    let runs = report["runs"].as_array().unwrap();
    let mut run = runs.iter().find(|run| run["solution"] == "bo/sum.py").unwrap().clone();
    run["tests"] =
        (0..50).map(|test| json!({"name": format!("t{test}"), "verdict": "AC", "message": ""})).collect();

    let (mut students, mut runs) = (Vec::new(), Vec::new());
    for number in 0..STUDENTS {
        let name =
            if number == 0 { "Jo Müller".into() } else { LONG_NAME.replace("NUMBER", &number.to_string()) };
        let (mut student, label) = (bo.clone(), json!(format!("{name}/sum.py")));
        (student["name"], student["feedback"]) = (json!(name), json!(format!("{number}.html")));
        (student["work"][0]["solution"], student["work"][0]["candidates"]) = (label.clone(), json!([label]));
        (run["solution"], run["short_name"]) = (label.clone(), label);
        students.push(student);
        runs.push(run.clone());
    }
    (students[0]["total"], students[0]["work"][0]["mark"]) = (Value::Null, Value::Null);
    students[0]["owner_doubt"] = json!("two hand-ins");
    students[0]["notes"] = json!([{"text": "<b>two hand-ins", "needs_look": true, "is_private": true}]);
    students[2]["work"][0]["entered"] = json!({"text": "5", "judged": 2.0});
    (report["class"]["students"], report["runs"]) = (students.into(), runs.into());
    report
}

#[test]
fn a_large_class_is_filtered_walked_by_keyboard_and_printed_whole() {
    if !has("chromium") {
        return;
    }
    let space = Space::bare();
    space.file("report.json", large_class().to_string()).run("merge report.json --out out").exits(0);
    // The page's policy would keep the visit's script from running.
    let page = space.read("out/report.html").replace("Content-Security-Policy", "none");
    space.file("page.html", page.replace("</body>", &format!("{VISIT}</body>")));
    let shown = shown_by_browser(&space, "page.html");
    let seen: Value =
        serde_json::from_str(&shown).unwrap_or_else(|_| panic!("the visit failed: {shown:.500}"));

    let second = LONG_NAME.replace("NUMBER", "1");
    assert!(seen["before_print"].as_u64().unwrap() < STUDENTS as u64);
    assert_eq!(seen["printed"], json!([STUDENTS, STUDENTS]));
    assert_eq!(seen["overflows"], false);
    assert_eq!(seen["filtered"], json!(["Jo Müller"]));
    assert_eq!(seen["to_look_at"], json!(["Jo Müller", "?", "?", "–", "&lt;b&gt;two hand-ins"]));
    assert_eq!(seen["reason"], "no mark, since it is not clear whose work this is");
    let teachers = seen["teachers"].as_str().unwrap();
    assert!(teachers.contains("5 ✎") && teachers.contains("you set this mark, and the program earns 2"));
    assert_eq!(seen["opened"], json!(["← Back to the marks", format!("WA {second}/sum.py")]));
    assert_eq!(seen["is_back"], true);
    assert_eq!(seen["small_cell"], format!("AC {second}/sum.py on t1 "));
}
