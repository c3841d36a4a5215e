//! What an ICPC package holds and the judge cannot honour gives no verdict.

use crate::packages::{package, with_tests};
use crate::space::{Space, has};

const LIMITS: &str = "limits: {time_limit: 20}\n";

fn echoing(problem_yaml: &str) -> Space {
    let space = package(&[("problem.yaml", problem_yaml), ("submissions/accepted/a.py", "print(input())")]);
    with_tests(&space, &[("secret/1", "1", "1")]);
    space
}

#[test]
fn a_misspelt_or_misplaced_key_that_decides_verdicts_is_refused() {
    for (file, text, cause) in [
        ("problem.yaml", "validator_flag: case_sensitive", "did you mean `validator_flags`"),
        ("problem.yaml", "limits: {memory_limit: 64}", "`limits.memory`"),
        ("problem.yaml", "time_limit: 3", "`time_limit` has no effect in this place"),
        ("data/testdata.yaml", "validator_flags: case_sensitive", "no effect in this place"),
        ("data/secret/test_group.yaml", "static_validation_score: pass-fail", "static validator"),
        ("submissions/submissions.yaml", "accepted: {secrte/*: {permitted: [AC]}}", "matches no test"),
        ("data/secret/1.yaml", "output_validator_flags: case_sensitive", "no effect in a legacy package"),
    ] {
        echoing(LIMITS).file(&format!("p/{file}"), text).run("run p").exits(2).says(file).says(cause);
    }
}

#[test]
fn a_package_that_has_lost_tests_is_listed_but_not_judged() {
    let custom = format!("{LIMITS}validation: custom");
    for (file, text, cause) in [
        ("data/secret/2.ans", "", "2.ans has no 2.in"),
        ("data/secret/2.in", "", "2.in has no 2.ans"),
        ("generators/generators.yaml", "data: {secret: {data: {a: g 1, b: g 2}}}", "has 1 of the 2"),
        ("generators/generators.yaml", "data: [", "cannot tell whether all tests have been generated"),
    ] {
        let space = echoing(&custom);
        space.file("p/output_validators/v.py", "exit(42)").file(&format!("p/{file}"), text);
        space.run("list p").exits(0);
        space.run("run p").exits(2).says(cause);
    }
}

#[test]
fn bapctools_must_upgrade_a_package_that_is_not_of_the_newest_version() {
    for (version, needs_upgrade) in [("legacy", true), ("2023-07-draft", true), ("2025-09", false)] {
        let space = echoing(&format!("problem_format_version: {version}"));
        space.file("p/generators/generators.yaml", "data: {secret: {data: {a: g 1, b: g 2}}}");
        let done = space.run("run p").exits(2).says("`bt generate`");
        assert_eq!(done.stderr.contains("`bt upgrade`"), needs_upgrade, "{}", done.stderr);
    }
}

#[test]
fn a_misspelt_folder_of_submissions_expects_what_it_means() {
    if has("python3") {
        let space = echoing(LIMITS);
        space.file("p/submissions/wrong-answer/b.py", "print(1)");
        space.json("run p").exits(1).runs("AC AC").has("/runs", "ok", "true false");
    }
}
