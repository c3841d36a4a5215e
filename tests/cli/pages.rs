//! Statements, values and headings, as a browser shows them on a narrow screen.

use serde_json::{Value, json};

use crate::optimisation::valued;
use crate::reports::shown_by_browser;
use crate::space::{Space, has, printing};

/// Runs `VISIT` once every frame has loaded, and writes what it returns into the page, with no sign of markup.
const VISITOR: &str = r#"<script>
const all = (root, selector) => [...root.querySelectorAll(selector)];
const texts = (root, selector) => all(root, selector).map((element) => element.textContent);
addEventListener("load", () => {
  const pages = all(document, "iframe").map((frame) => frame.contentDocument);
  const overflows = pages.some(({ documentElement: root }) => root.scrollWidth > root.clientWidth);
  const json = JSON.stringify({ overflows, seen: (() => { VISIT })() });
  const escaped = (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`;
  document.querySelector("main").textContent = json.replace(/[<>&\xa0]/g, escaped);
});
</script>"#;

/// Opens pages side by side, each 380 pixels wide and under its own policy, and fails if one is wider than that.
/// `visit` is the body of a function that has their documents as `pages`.
pub fn seen_on_a_phone(space: &Space, pages: &[&str], visit: &str) -> Value {
    let frame = |page: &&str| {
        let source = space.read(page).replace('&', "&amp;").replace('"', "&quot;");
        format!("<iframe width=380 height=800 srcdoc=\"{source}\"></iframe>")
    };
    let frames: String = pages.iter().map(frame).collect();
    let script = VISITOR.replace("VISIT", visit);
    space.file("../frames.html", format!("<!doctype html><meta charset=utf-8><main></main>{script}{frames}"));
    let shown = shown_by_browser(space, "../frames.html");
    let mut result: Value = serde_json::from_str(&shown).expect("the visit's script has failed");
    assert_eq!(result["overflows"], false, "one of {pages:?} is wider than the screen");
    result["seen"].take()
}

const MATHEMATICS: &str = r"$ab$ $a\ b$ $a~b$ $a\text{if}b$ $a\text{ if }b$ $\texttt{\#}$ $\text{5\% of $n$}$

$$\begin{cases} 1 & a \\ 1000000 & b \end{cases}$$

$$a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t + u + v + w + x + y + z$$";
const LATEX: &str = r"\texttt{\#} and \verb|a_b| are 2*3*4. \begin{tabular}{ll} a & b \\ 1 & 2 \end{tabular}";

const READING: &str = r##"
const [booklet, report] = pages;
const formulas = (page) => all(page, "math").slice(0, 7);
const widths = formulas(booklet).map((formula) => formula.getBoundingClientRect().width);
const [first, second] = all(booklet, "mtd:first-child mn").map((number) => number.getBoundingClientRect().left);
const copied = [];
Object.defineProperty(booklet.defaultView.navigator, "clipboard", { value: { writeText: (text) => copied.push(text) } });
for (const button of all(booklet, "button")) button.click();
report.querySelector(".statement").open = true;
booklet.getSelection().selectAllChildren(booklet.querySelector("figure pre"));
const arrow = (line) => booklet.defaultView.getComputedStyle(line, "::before");
return {
  formulas: pages.map((page) => formulas(page).map((formula) => formula.textContent.replaceAll("\xa0", " "))),
  has_spaces: [widths[1] > widths[0] + 2, widths[2] > widths[0] + 2, widths[4] > widths[3] + 4],
  cases_are_aligned: Math.abs(first - second) < 1,
  report_fits: report.documentElement.scrollWidth <= 380,
  latex: ["#p2 code", "#p2 p:not(header p)", "#p2 td"].map((selector) => texts(booklet, selector)),
  arrows: all(booklet, "#p1 figure:first-child span").map((line) => parseFloat(arrow(line).height) > 5),
  copied,
  selected: booklet.getSelection().toString(),
};"##;

#[test]
fn a_statement_keeps_its_spaces_and_signs_and_a_sample_is_marked_where_it_wraps_and_copied_exactly() {
    if !has("chromium") {
        return;
    }
    let space = Space::new();
    let input = format!("2\n{}\n\n<b>\t&\n\n", ["1000"; 40].join(" "));
    space.test("sample/1", &input, "3\n").file("problems/p/statement.md", MATHEMATICS);
    space.file("solutions/p.rs", printing("3")).run("run p --html report.html").exits(0);
    // The page shows this input with an escape, so it must not offer a copy of it.
    space.file("problems/q/tests/sample/1.in", "a\u{1}\n").file("problems/q/tests/sample/1.out", "4\n");
    space.file("problems/q/statement.tex", LATEX).run("show p q --html booklet.html").exits(0);

    let seen = seen_on_a_phone(&space, &["booklet.html", "report.html"], READING);
    let formulas = ["ab", "a b", "a b", "aifb", "a if b", "#", "5% of n"];
    let wanted = json!({
        "formulas": [formulas, formulas],
        "has_spaces": [true, true, true],
        "cases_are_aligned": true,
        "report_fits": true,
        "latex": [["#", "a_b"], ["# and a_b are 2*3*4."], ["1", "2"]],
        "arrows": [false, true, false, false],
        "selected": input.trim_end(),
        "copied": [input, "3\n", "4\n"],
    });
    assert_eq!(seen, wanted);
}

const COMPARING: &str = r#"
const [few, many] = pages;
const colours = (page, selector) => all(page, selector).map((cell) => page.defaultView.getComputedStyle(cell).backgroundColor);
many.querySelector("tbody .name button").click();
return {
  row: texts(few, "tbody .figure").slice(0, 2),
  cells: all(few, "td.test button").map((cell) => cell.innerText),
  shades: [new Set(colours(few, "td.test .value")).size, new Set(colours(many, ".dense .value")).size > 10],
  title: many.querySelector(".dense button").title.split(" of the best")[0],
  listed: [all(many, ".values li").length, texts(many, ".values li:first-child > *")],
};"#;

#[test]
fn an_optimisation_page_shows_each_value_and_its_share_of_the_best() {
    if !has("chromium") {
        return;
    }
    let inputs: Vec<_> = (1..=41).map(|number| (100 * number).to_string()).collect();
    let space = valued("minimize", &inputs.iter().map(String::as_str).collect::<Vec<_>>());
    space.run("run p").exits(0);
    space.run("run p --env MORE=100 --html many.html").exits(0);
    for number in 4..=41 {
        space.remove(&format!("problems/p/tests/{number}.in"));
    }
    space.file("problems/p/tests/3.in", "4900").run("run p --env MORE=100 --html few.html").exits(0);

    let wanted = json!({
        "row": ["5,500", "72.22%"],
        "cells": ["200\n50.00%", "300\n66.67%", "5,000\n100.00%"],
        "shades": [2, true],
        "title": "1: 200, 50.00%",
        "listed": [41, ["1", "200", "50.00%"]],
    });
    assert_eq!(seen_on_a_phone(&space, &["few.html", "many.html"], COMPARING), wanted);
}

#[test]
fn the_heading_of_a_verify_page_counts_its_faults_and_warnings() {
    if !has("chromium") {
        return;
    }
    let space = Space::new();
    space.test("1", "7\n", "3\n").file("solutions/p.rs", printing("3"));
    space.run("verify p --html warned.html").exits(0);
    space
        .file("problems/p/input.spec", "n\nwhere\n  1 <= n <= 5\n")
        .run("verify p --html faulty.html")
        .exits(1);

    let visit = r#"return pages.map((page) => {
        const heading = page.querySelector("header p");
        return [heading.className, heading.innerText, all(page, ".fault").length, all(page, ".warning").length];
    });"#;
    let seen = seen_on_a_phone(&space, &["warned.html", "faulty.html"], visit);
    let (warned, faulty) = (&seen[0], &seen[1]);
    assert!(
        warned[0] == "wary" && warned[1].as_str().unwrap().starts_with(&format!("{} warning", warned[3])),
        "{seen}"
    );
    assert!(
        faulty[0] == "bad" && faulty[1].as_str().unwrap().starts_with(&format!("{} fault", faulty[2])),
        "{seen}"
    );
}
