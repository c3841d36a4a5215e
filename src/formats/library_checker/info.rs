//! The keys of `info.toml`.

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::model::expectation::{Expectation, Rule};
use crate::model::verdict::Verdicts;

#[derive(Deserialize)]
pub struct InfoToml {
    pub title: Option<String>,
    pub timelimit: f64,
    pub forum: Option<String>,
    pub checker: Option<String>,
    pub verifier: Option<String>,
    pub tests: Vec<ListedGenerator>,
    #[serde(default)]
    pub solutions: Vec<ListedSolution>,
    #[serde(default)]
    pub params: toml::Table,
    #[serde(flatten)]
    unknown: toml::Table,
}

#[derive(Deserialize)]
pub struct ListedGenerator {
    /// A program in `gen/`, or `NAME.in` for inputs that lie there as `NAME_00.in` and so on.
    pub name: String,
    /// How many tests it gives.
    pub number: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ListedSolution {
    pub name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_tle: bool,
    allow_re: bool,
    /// The solution is only a function, to be linked with the problem's grader.
    pub function: bool,
    #[serde(flatten)]
    unknown: toml::Table,
}

impl InfoToml {
    pub fn unknown_keys(&self) -> impl Iterator<Item = &String> {
        let of_solutions = self.solutions.iter().flat_map(|solution| solution.unknown.keys());
        self.unknown.keys().chain(of_solutions)
    }
}

impl ListedSolution {
    /// Returns a solution that should pass every test.
    pub fn accepted(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn expectation(&self) -> Result<Expectation> {
        let required = match self.expect.as_deref() {
            None | Some("AC") => Verdicts::NONE,
            Some("WA") => Verdicts::WA,
            Some("TLE") => Verdicts::TLE,
            Some("RE") => Verdicts::CRASHED,
            Some(code) => bail!("expect = \"{code}\" is not supported"),
        };

        let allowances = [
            (self.allow_wa, Verdicts::WA),
            (self.allow_tle, Verdicts::TLE),
            (self.allow_re, Verdicts::CRASHED),
        ];
        let allowed =
            allowances.into_iter().filter_map(|(is_allowed, verdicts)| is_allowed.then_some(verdicts));
        let permitted = allowed.fold(Verdicts::AC.or(required), Verdicts::or);
        let label = if required.is_empty() { permitted } else { required };
        Ok(Expectation::new(label.to_string(), vec![Rule::new(permitted, required)]))
    }
}
