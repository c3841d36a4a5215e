//! An export's statement and samples.

use super::systems::Package;
use crate::space::Space;

#[test]
fn a_statement_keeps_its_pictures_and_loses_its_comments() {
    let space = Space::adding();
    space.file("problems/p/statement.md", "Add. <!-- SECRET -->\n\n![](my%20pic.png)\n");
    space.run("export p -o p.zip").exits(2).says("the picture my%20pic.png is not in the statement's folder");

    space.file("problems/p/my pic.png", "picture").file("problems/p/problem.toml", "title = \"It\\u0092s\"");
    let package = Package::of(&space, "");
    assert_eq!(package.names_in("problem_statement/"), ["my_pic.png", "problem.en.tex", "problem.html"]);
    assert!(package.text("problem_statement/problem.en.tex").contains("{my_pic.png}"));
    assert!(package.text("problem.yaml").contains(r#"name: "It\u0092s""#));
    // Its one test is no sample.
    assert!(
        !package.has_text("SECRET") && !package.text("problem_statement/problem.html").contains("1 2</span>")
    );
}

#[test]
fn a_packages_editorial_and_hints_stay_out_of_what_is_public() {
    let space = Space::bare();
    space.file("p/problem.yaml", "problem_format_version: 2025-09\nlimits:\n  time_limit: 1\n");
    space.file("p/statement/problem.en.tex", "Add. % SECRET\n").file("p/statement/solution.en.tex", "SECRET");
    for (name, text) in [("1.in", "1 2\n"), ("1.ans", "hint\n"), ("1.ans.statement", "three\n")] {
        space.file(&format!("p/data/sample/{name}"), text);
    }
    let package = Package::of(&space, "--for bapctools");
    assert!(!package.has_text("SECRET"));
    assert_eq!(
        package.names_in("data/sample/"),
        ["1.ans.download", "1.ans.statement", "1.in.download", "1.in.statement"]
    );
    assert_eq!(package.text("data/sample/1.ans.download"), "three\n");
    assert_eq!(package.text("data/secret/1.ans"), "hint\n");
}

#[test]
fn a_pdf_has_the_name_that_domjudge_looks_for() {
    let space = Space::adding();
    space.file("problems/p/statement.pdf", "%PDF");
    assert_eq!(Package::of(&space, "").names_in("problem_statement/"), ["problem.pdf"]);
}
