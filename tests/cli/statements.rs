//! `judge show --html`.

use crate::space::{Space, sum};

#[test]
fn a_contest_becomes_one_page_with_its_samples_made_and_its_text_kept_as_text() {
    let space = Space::new();
    let settings = "title = \"<b>Sum\"\n[groups.small]\npoints = 30\n[groups.all]\npoints = 70\ninclude = [\"small\"]\n\
                    [generate]\n\"sample/1\" = \"\"\n";
    space.file("problems/c/a/problem.toml", settings).file(
        "problems/c/a/statement.md",
        "Add $a_1 + a_2$. <script>x</script>\n\n| a | b |\n| - | - |\n| $|x| > 77$ | $5 or $6 |\n",
    );
    space
        .file("problems/c/a/generator.rs", "fn main() { println!(\"40 2\"); }")
        .file("solutions/c/a/reference.rs", sum());
    space.file("problems/c/a/tests/small/1.in", "secret").file("problems/c/b/tests/sample/1.in", "<i>");
    space.file("problems/c/d/tests/1.in", "secret");

    space
        .run("show c --html c.html")
        .exits(0)
        .says("c/b: it has no statement")
        .says("c/d: no test is a sample");
    let page = space.read("c.html");
    for wanted in [
        "<mn>77</mn>",
        "$5 or $6",
        "<msub>",
        "40 2</span></pre>",
        "42</span></pre>",
        "2 s · 256 MiB",
        "<td>all</td><td>70</td>",
        "with those of small",
    ] {
        assert!(page.contains(wanted), "{wanted} is not in {page}");
    }
    assert_eq!(page.matches("<article").count(), 3);
    assert!(!["<b>", "<script>", "<i>", "secret"].iter().any(|text| page.contains(text)));

    space.run("show c --html solutions/c/a/reference.rs").exits(2).says("is not a page");
}

#[test]
fn neither_a_comment_nor_an_interactors_input_is_shown() {
    let space = Space::new();
    let statement = "Guess. <!-- SECRET\n\nis 7 --> Go on.\n\n<!-- ![](SECRET.png) -->\n";
    space.file("problems/p/statement.md", statement).file("problems/p/interactor.py", "");
    space.file("problems/p/tests/sample/1.in", "SECRET\n");
    space.run("show p --html p.html").exits(0).says("its inputs are secret");
    space.file("problems/p/tests/sample/1.interaction", "< 10\n> seven\n");
    space.run("show p --html p.html").exits(0).omits("its inputs are secret");
    for text in [space.read("p.html"), space.run("show p").exits(0).stdout] {
        assert!(!text.contains("SECRET") && text.contains("Go on.") && text.contains("seven"), "{text}");
    }

    space.test("../../q/tests/1", "1 2\n", "3\n").file("solutions/q.rs", sum());
    space.file("problems/q/statement.tex", "Add. % SECRET\n\\iffalse SECRET \\fi Go on.\n");
    space.run("run q --html q.html").exits(0);
    assert!(!space.read("q.html").contains("SECRET") && space.read("q.html").contains("Go on."));

    space.file("problems/p/statement.md", "Guess.\n<!-- SECRET ->\n");
    space.run("show p --html p.html").exits(2).says("statement.md:2: this comment never ends");
}

#[test]
fn every_sample_and_picture_is_printed_whole() {
    let space = Space::new();
    for number in 1..=11 {
        space.test(&format!("sample/{number}"), &format!("{}end{number}\n", "1 ".repeat(9000)), "");
    }
    space.file("problems/p/statement.md", "![](my%20pic.png)").file("problems/p/my pic.png", "picture");
    space.run("show p --html p.html").exits(0);
    assert!(space.read("p.html").contains("end11") && space.read("p.html").contains("base64,cGljdHVyZQ=="));

    space.remove("problems/p/my pic.png");
    space
        .run("show p --html p.html")
        .exits(2)
        .says("the picture my%20pic.png is not in the statement's folder");
}

#[test]
fn a_package_shows_what_stands_in_for_a_sample() {
    let space = Space::bare();
    space.file("p/problem.yaml", "problem_format_version: 2025-09\n");
    for (name, text) in [("1.in", "1 2\n"), ("1.ans", "SECRET\n"), ("1.ans.statement", "three\n")] {
        space.file(&format!("p/data/sample/{name}"), text);
    }
    space.file("p/data/sample/2.interaction", "<hello\n");
    space.run("show p --html p.html").exits(0);
    assert!(!space.read("p.html").contains("SECRET") && space.read("p.html").contains("three"));
    assert!(space.read("p.html").contains("hello"));
}
