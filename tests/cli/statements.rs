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
    space.file("problems/c/a/tests/small/1.in", "secret").file("problems/c/b/tests/1.in", "<i>");

    space
        .run("show c --html c.html")
        .exits(0)
        .says("c/b: it has no statement")
        .says("so 1 is printed as one");
    let page = space.read("c.html");
    for wanted in [
        "<mn>77</mn>",
        "$5 or $6",
        "<msub>",
        "40 2</pre>",
        "42</pre>",
        "2 s · 256 MiB",
        "<td>all</td><td>70</td>",
        "with those of small",
    ] {
        assert!(page.contains(wanted), "{wanted} is not in {page}");
    }
    assert_eq!(page.matches("<article").count(), 2);
    assert!(!["<b>", "<script", "<i>", "secret"].iter().any(|text| page.contains(text)));

    space.run("show c --html solutions/c/a/reference.rs").exits(2).says("is not a page");
}
