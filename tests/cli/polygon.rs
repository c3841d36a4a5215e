//! Polygon exports are judged as Polygon judges them.

use crate::space::{Space, has, on_numbers, sum};

/// Gives the solution's output as its points.
const SCORING_CHECKER: &str = r#"fn main() {
    let output = std::fs::read_to_string(std::env::args().nth(2).unwrap()).unwrap();
    eprintln!("points {}", output.trim());
    std::process::exit(if output.trim() == "wrong" { 1 } else { 7 })
}"#;
/// As strict about line ends as testlib is.
const VALIDATOR: &str = r#"fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let is_valid = text.chars().all(|c| c.is_ascii_digit() || c == ' ' || c == '\n');
    std::process::exit(if is_valid { 0 } else { 3 })
}"#;
const ECHO: &str = "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";
const MAIN: &str = r#"<solutions><solution tag="main"><source path="a.rs"/></solution></solutions>"#;

/// `testset` follows the limits, and `judging` holds attributes.
fn xml(judging: &str, testset: &str, assets: &str) -> String {
    format!(
        r#"<problem><judging {judging}><testset name="tests"><time-limit>5000</time-limit>
        <memory-limit>268435456</memory-limit>{testset}</testset></judging><assets>{assets}</assets></problem>"#
    )
}

/// Each test's answer is its input.
fn with_inputs(space: &Space, inputs: &[&str]) {
    for (index, input) in inputs.iter().enumerate() {
        space.file(&format!("p/tests/{:02}", index + 1), input);
        space.file(&format!("p/tests/{:02}.a", index + 1), input);
    }
}

#[test]
fn percentages_scale_a_group_and_cap_those_that_depend_on_it() {
    let testset = r#"<tests><test group="0" points="0"/><test group="a" points="20"/><test group="a"/>
        <test group="b" points="10"/><test group="b" points="30"/><test group="c" points="40"/></tests>
        <groups><group name="a" points="20" points-policy="complete-group"/>
        <group name="b" points-policy="each-test"><dependencies><dependency group="0"/></dependencies></group>
        <group name="c" points-policy="complete-group"><dependencies><dependency group="b"/></dependencies></group>
        </groups>"#;
    let assets = format!(r#"<checker><source path="check.rs"/></checker>{MAIN}"#);
    let space = Space::bare();
    space.file("p/problem.xml", xml(r#"treat-points-from-checker-as-percent="true""#, testset, &assets));
    space.file("p/check.rs", SCORING_CHECKER).file("p/a.rs", ECHO);

    for (percentages, verdicts, scores) in [
        (["100"; 6], "AC AC AC AC AC AC", "0.0 20.0 40.0 40.0"),
        (["100", "100", "25", "50", "100", "100"], "AC AC PC PC AC AC", "0.0 5.0 35.0 20.0"),
        (["80", "100", "100", "50", "100", "100"], "PC AC AC PC AC AC", "0.0 20.0 29.0 20.0"),
        (["100", "0", "100", "wrong", "100", "100"], "AC PC AC WA AC SKIP", "0.0 0.0 30.0 0.0"),
    ] {
        with_inputs(&space, &percentages);
        space.json("run p --no-diagnose").tests(verdicts).has("/runs/0/groups", "score", scores);
    }
    with_inputs(&space, &["150"]);
    space.json("run p").exits(2).says("gave 150 points to a test that is worth 100");
}

#[test]
fn windows_line_ends_reach_neither_validators_nor_solutions() {
    let assets = format!(r#"<validators><validator><source path="v.rs"/></validator></validators>{MAIN}"#);
    let space = Space::bare();
    space.file("p/problem.xml", xml("", "<test-count>2</test-count>", &assets)).file("p/v.rs", VALIDATOR);
    space.file(
        "p/a.rs",
        r#"fn main() { print!("{}", std::io::read_to_string(std::io::stdin()).unwrap().len()) }"#,
    );
    space.file("p/tests/01", "21\r\n").file("p/tests/01.a", "3\r\n");
    // Large enough not to be held in memory.
    space.file("p/tests/02", "1\r\n".repeat(100_000)).file("p/tests/02.a", "200000\r\n");
    space.json("verify p").exits(0).runs("AC");
    space.file("p/tests/01", "2x\r\n").run("verify p").exits(1).says("the input of test 01 is invalid");
}

#[test]
fn verify_runs_the_tests_of_the_validator_and_the_checker() {
    let assets = format!(
        r#"<checker><source path="check.rs"/><testset><tests><test verdict="ok"/><test verdict="wrong-answer"/></tests></testset></checker>
        <validators><validator><source path="v.rs"/>
        <testset><tests><test verdict="valid"/><test verdict="invalid"/></tests></testset></validator></validators>{MAIN}"#
    );
    let space = Space::bare();
    space.file("p/problem.xml", xml("", "<test-count>1</test-count>", &assets));
    space.file("p/check.rs", include_str!("../../src/scaffold/templates/checker.rs"));
    space.file("p/v.rs", VALIDATOR).file("p/a.rs", ECHO);
    with_inputs(&space, &["1\n"]);
    let with_probes = |first: &str, second: &str| {
        for (name, content) in [("01", first), ("02", second)] {
            let path = |folder: &str, ending: &str| format!("p/files/tests/{folder}-tests/{name}{ending}");
            space.file(&path("validator", ""), content).file(&path("checker", ".o"), content);
            space.file(&path("checker", ""), "1\r\n").file(&path("checker", ".a"), "1\r\n");
        }
        space.run("verify p")
    };
    with_probes("1\r\n", "x\r\n").exits(0);
    with_probes("x\r\n", "1\r\n")
        .exits(1)
        .says("validator-tests/01 is invalid")
        .says("validator-tests/02 is accepted")
        .says("checker-tests/01 is not accepted")
        .says("checker-tests/02 is not rejected");
}

#[test]
fn an_extra_tag_holds_for_its_group() {
    let assets = r#"<solutions><solution tag="rejected"><source path="a.rs"/>
        <extra-tags><extra-tag group="small" tag="accepted"/></extra-tags></solution></solutions>"#;
    let space = Space::bare();
    space.file(
        "p/problem.xml",
        xml("", r#"<tests><test group="small"/><test group="large"/></tests>"#, assets),
    );
    space.file("p/a.rs", on_numbers("println!(\"{}\", n[0] % 10);"));
    with_inputs(&space, &["1", "11"]);
    space.json("run p").exits(0).has("/runs", "expected", "rejected small=AC");
    with_inputs(&space, &["12", "11"]);
    space.json("run p --no-diagnose").exits(1).has("/runs", "surprise", "01");
}

#[test]
fn a_solution_for_pypy_runs_under_it() {
    if has("pypy3") {
        let assets = MAIN.replace(r#""a.rs""#, r#""a.py" type="python.pypy3-64""#);
        let space = Space::bare();
        space.file("p/problem.xml", xml("", "<test-count>1</test-count>", &assets));
        with_inputs(&space, &["pypy"]);
        space.file("p/a.py", "import sys\nprint(sys.implementation.name)").json("run p").exits(0).runs("AC");
    }
}

#[test]
fn a_memory_limit_out_of_range_is_refused() {
    let space = Space::bare();
    let sound = xml("", "<test-count>1</test-count>", MAIN);
    space.file("p/a.rs", sum()).file("p/tests/01", "1 2").file("p/tests/01.a", "3");
    for bytes in ["1099511627777", "18446744073709551615", "1e300", "0"] {
        space.file("p/problem.xml", sound.replace("268435456", bytes));
        space.run("run p").exits(2).says("problem.xml: <memory-limit>");
    }
    space
        .file("p/problem.xml", sound.replace("268435456", "1099511627776"))
        .json("run p")
        .exits(0)
        .runs("AC");
}

#[test]
fn resources_that_are_marked_for_solutions_are_built_with_them() {
    let resources = r#"<files><resources><file path="files/olymp.sty"/>
        <file path="files/grader.rs" type="rust" for-types="rust.*">
        <stages><stage name="compile"/></stages><assets><asset name="solution"/></assets></file>
        </resources></files></problem>"#;
    let space = Space::bare();
    space.file("p/problem.xml", xml("", "<tests><test/></tests>", MAIN).replace("</problem>", resources));
    with_inputs(&space, &["7\n"]);
    space.file("p/files/grader.rs", "mod solution;\nfn main() { println!(\"{}\", solution::ANSWER); }");
    space.file("p/a.rs", "pub const ANSWER: u8 = 7;").file("mine.rs", "pub const ANSWER: u8 = 8;");
    space.json("run p").exits(0).runs("AC");
    space.json("run p mine.rs").runs("WA");

    space.file("p/problem.xml", space.read("p/problem.xml").replace("compile", "run"));
    space.run("run p").exits(2).says("files/grader.rs is given to solutions only as they run");
}
