//! Holds the explanations against buggy contest solutions: most get their true cause, and none a misleading word.
//!
//! The solutions are in `tests/fixtures/bugs/`, each as a table whose keys are the fields of [`Bug`]. A bug that is not
//! explained stays in the set. `--nocapture` shows what came of each.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::space::{Space, has, has_sandbox};

/// Each language's file ending, its compiler and its bugs.
const SETS: [(&str, &str, &str); 3] = [
    ("rs", "rustc", include_str!("../fixtures/bugs/rust.toml")),
    ("cpp", "g++", include_str!("../fixtures/bugs/cpp.toml")),
    ("py", "python3", include_str!("../fixtures/bugs/python.toml")),
];
const LEAST_BUGS: usize = 40;
const LEAST_SHARE_EXPLAINED: f64 = 0.8;
/// Whoever follows such advice makes the wrong output pass.
const LAX_ADVICE: [&str; 4] = ["--tolerance", "--ignore-case", "--compare", "judge accept"];
/// This hint names no cause, and a checker passes no wrong output.
const NOTE_ON_CHECKERS: &str = "if the statement allows several outputs";
/// The line that follows these words is shown, and is not blamed.
const DISCLAIMER: &str = "nothing shows that it causes the failure";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Bug {
    task: String,
    /// Each is an input and its answer.
    #[serde(default)]
    tests: Vec<(String, String)>,
    /// These make one test, which starts with their count.
    #[serde(default)]
    cases: Vec<(String, String)>,
    /// The text of `problem.toml`.
    #[serde(default)]
    settings: String,
    source: String,
    /// The solution is right once the first text is replaced by the second.
    mend: (String, String),
    /// A line may be blamed if it has one of these texts: the slip is there, or takes effect there.
    lines: Vec<String>,
    /// These are words of the hints that name the cause.
    #[serde(default)]
    hints: Vec<String>,
    /// These are words of the hints that are true, but do not name the cause.
    #[serde(default)]
    asides: Vec<String>,
    /// The numbers of the cases that fail.
    #[serde(default)]
    failing: Vec<usize>,
    /// Whether those cases fail by themselves too. They do unless this says otherwise.
    fails_alone: Option<bool>,
    /// The behaviour is undefined, so some compiler may let the solution pass.
    #[serde(default)]
    is_undefined: bool,
}

/// What was said of one bug.
#[derive(Debug, Default)]
struct Assessment {
    true_causes: Vec<String>,
    misleading: Vec<String>,
}

impl Assessment {
    fn add(&mut self, is_true: bool, words: impl Into<String>) {
        if is_true { &mut self.true_causes } else { &mut self.misleading }.push(words.into());
    }
}

impl Bug {
    fn write(&self, space: &Space, name: &str, ending: &str) {
        let mut tests = self.tests.clone();
        if !self.cases.is_empty() {
            let (inputs, answers): (Vec<_>, Vec<_>) = self.cases.iter().cloned().unzip();
            tests.push((format!("{}\n{}", inputs.len(), inputs.join("\n")), answers.join("\n")));
        }
        for (number, (input, answer)) in (1..).zip(tests) {
            space.file(&format!("problems/{name}/tests/{number}.in"), input + "\n");
            space.file(&format!("problems/{name}/tests/{number}.out"), answer + "\n");
        }
        let (slip, right) = &self.mend;
        assert_eq!(self.source.matches(slip).count(), 1, "the mend of {name} must fit in one place");
        space.file(&format!("problems/{name}/problem.toml"), &self.settings);
        space.file(&format!("solutions/{name}/buggy.{ending}"), &self.source);
        space.file(&format!("solutions/{name}/mended.{ending}"), self.source.replace(slip, right));
    }

    /// `test` is the result of the first test that fails.
    fn assess(&self, test: &Value, ending: &str) -> Assessment {
        let mut assessment = Assessment::default();
        let message = test["message"].as_str().unwrap();
        let has = |text: &str, phrases: &[String]| phrases.iter().any(|phrase| text.contains(phrase));
        let mut is_disclaimed = false;
        for said in message.lines() {
            if LAX_ADVICE.iter().any(|advice| said.contains(advice)) {
                assessment.add(false, said);
            } else if has(said, &self.asides) || said.contains(NOTE_ON_CHECKERS) || is_disclaimed {
                // These neither explain nor mislead.
            } else if let Some((_, rest)) = said.split_once(&format!("buggy.{ending}:")) {
                let number: usize =
                    rest.split(|c: char| !c.is_ascii_digit()).next().unwrap().parse().unwrap();
                assessment.add(has(self.source.lines().nth(number - 1).unwrap(), &self.lines), said);
            } else if said.starts_with("hint: ") || said.contains("before it is set") {
                assessment.add(has(said, &self.hints), said);
            }
            is_disclaimed = said.contains(DISCLAIMER);
        }

        if let Some(number) = test["case"]["number"].as_u64() {
            let is_true = self.failing.contains(&(number as usize))
                && test["case"]["fails_alone"] == self.fails_alone.unwrap_or(true)
                && test["case"]["input"] == format!("1\n{}\n", self.cases[number as usize - 1].0);
            assessment.add(is_true, format!("case {number}"));
        }
        assessment
    }
}

#[test]
fn most_bugs_get_their_true_cause_and_none_a_misleading_word() {
    // Lines are sampled only where programs can be traced.
    if !SETS.iter().all(|(_, compiler, _)| has(compiler)) || !has_sandbox() {
        return;
    }
    let (space, mut bugs) = (Space::new(), Vec::new());
    for (ending, _, text) in SETS {
        for (name, bug) in toml::from_str::<BTreeMap<String, Bug>>(text).unwrap() {
            bug.write(&space, &name, ending);
            bugs.push((name, ending, bug));
        }
    }
    // A mended solution must not miss a limit that is low only to keep this test short.
    let mended = space.json("run -s mended --time-limit 10").exits(0).report();
    assert_eq!(mended["runs"].as_array().unwrap().len(), bugs.len());

    let buggy = space.json("run -s buggy").exits(1).report();
    let (mut explained, mut misled) = (0, 0);
    for (name, ending, bug) in &bugs {
        // The solutions of one command share the time in which cases are looked for.
        let alone = (!bug.cases.is_empty()).then(|| space.json(&format!("run {name} -s buggy")).report());
        let run = alone.as_ref().unwrap_or(&buggy)["runs"]
            .as_array()
            .unwrap()
            .iter()
            .find(|run| run["problem"] == **name)
            .unwrap();
        let failed = run["tests"].as_array().unwrap().iter().find(|test| test["verdict"] != "AC");
        assert!(failed.is_some() || bug.is_undefined, "{name} must fail a test: {run}");

        let assessment = failed.map(|test| bug.assess(test, ending)).unwrap_or_default();
        explained += usize::from(!assessment.true_causes.is_empty());
        misled += usize::from(!assessment.misleading.is_empty());
        println!("{name}.{ending} is {}. {}\n  {assessment:?}", run["verdict"], bug.task);
    }

    let score =
        format!("of {} bugs, {explained} are explained and {misled} get a misleading word", bugs.len());
    println!("{score}");
    let is_enough = bugs.len() >= LEAST_BUGS && explained as f64 >= LEAST_SHARE_EXPLAINED * bugs.len() as f64;
    assert!(is_enough && misled == 0, "{score}");
}
