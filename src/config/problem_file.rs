//! The keys of `problem.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use log::debug;
use serde::{Deserialize, Deserializer, de};
use toml::Spanned;

use super::values::{ErrorBound, FileName, Milliseconds, Points, Size, Time};
use crate::compare::{Comparison, Spacing, Tolerance};
use crate::model::limits::Origin;
use crate::model::objective::Objective;
use crate::model::site::Site;
use crate::model::task::{Pipes, Protocol};
use crate::model::{Limits, Problem};

pub const PROBLEM_FILE: &str = "problem.toml";
/// The version of the `[timed]` table, which says how its fingerprint is made.
pub const TIMED_FORMAT: i64 = 1;

/// One layer of limits and comparison keys: from flags, from `problem.toml` or from `[defaults]`.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub time_limit: Option<Time>,
    pub memory_limit: Option<Size>,
    pub output_limit: Option<Size>,
    pub compare: Option<Spacing>,
    pub ignore_case: Option<bool>,
    pub tolerance: Option<ErrorBound>,
    pub protocol: Option<Protocol>,
    pub site: Option<Site>,
}

impl Rules {
    /// Returns the layer that would give these limits and this comparison.
    pub fn of(limits: Limits, comparison: Comparison) -> Self {
        Self {
            time_limit: Some(Time(limits.time)),
            memory_limit: Some(Size(limits.memory)),
            output_limit: Some(Size(limits.output)),
            compare: Some(comparison.spacing),
            ignore_case: Some(comparison.ignore_case),
            tolerance: comparison.tolerance.map(|it| it.bounds()).map(|(a, b)| ErrorBound(a.max(b))),
            ..Self::default()
        }
    }

    /// Logs the keys that hold for a problem because this layer sets them and no `stronger` one does.
    pub fn log(&self, problem: &str, stronger: &Self, origin: impl FnOnce() -> String) {
        if !log::log_enabled!(log::Level::Debug) {
            return;
        }
        let layers = self.entries().into_iter().zip(stronger.entries());
        let held: Vec<_> = layers.filter_map(|(own, stronger)| own.filter(|_| stronger.is_none())).collect();
        if !held.is_empty() {
            debug!("{problem} has {}, {}.", held.join(", "), origin());
        }
    }

    /// Spells out each key that is set, as `key = value`.
    fn entries(&self) -> [Option<String>; 8] {
        [
            self.time_limit.map(|time| format!("time_limit = {time}")),
            self.memory_limit.map(|size| format!("memory_limit = {size}")),
            self.output_limit.map(|size| format!("output_limit = {size}")),
            self.compare.map(|spacing| format!("compare = {spacing:?}").to_lowercase()),
            self.ignore_case.map(|ignores| format!("ignore_case = {ignores}")),
            self.tolerance.map(|ErrorBound(bound)| format!("tolerance = {bound:e}")),
            self.protocol.map(|protocol| format!("protocol = {protocol:?}").to_lowercase()),
            self.site.map(|site| format!("site = {}", site.name())),
        ]
    }

    pub fn over(&self, lower: &Self) -> Self {
        Self {
            time_limit: self.time_limit.or(lower.time_limit),
            memory_limit: self.memory_limit.or(lower.memory_limit),
            output_limit: self.output_limit.or(lower.output_limit),
            compare: self.compare.or(lower.compare),
            ignore_case: self.ignore_case.or(lower.ignore_case),
            tolerance: self.tolerance.or(lower.tolerance),
            protocol: self.protocol.or(lower.protocol),
            site: self.site.or(lower.site),
        }
    }

    /// Applies the command line's rules, which override whatever the problem says.
    pub fn impose_on(&self, problem: &mut Problem) {
        self.log(&problem.id, &Self::default(), || "from the command line, which overrides all else".into());
        problem.limits = self.limits_over(problem.limits);
        if self.memory_limit.is_some() {
            problem.description.limits_from.memory = Origin::Flags;
        }
        if self.time_limit.is_some() {
            problem.description.limits_from.time = Origin::Flags;
            problem.derived_limit = None;
            for test in &mut problem.tests {
                test.time_limit = None;
            }
        }
        // A limit that the user states holds for every language.
        for allowance in &mut problem.policies.allowances {
            if self.time_limit.is_some() {
                (allowance.time_factor, allowance.extra_time) = (1, Default::default());
            }
            if self.memory_limit.is_some() {
                (allowance.memory_factor, allowance.extra_memory) = (1, 0);
            }
        }
        let stated = problem.provided.rules.site;
        problem.provided.rules.site = self.site.or(stated);
        problem.provided.rules.stack = Some(problem.limits.memory);
        let solutions = problem.solutions.iter_mut().map(|solution| &mut solution.source);
        let timed = problem.timed.iter_mut().flatten().map(|timed| &mut timed.solution);
        for source in solutions.chain(&mut problem.authoring.reference).chain(timed) {
            source.rules.site = self.site.or(source.rules.site).or(stated);
            source.rules.stack = Some(problem.limits.memory);
        }
        let of_tests = problem.tests.iter_mut().map(|test| &mut test.options);
        for options in of_tests.chain([&mut problem.test_options]) {
            let comparison = self.comparison_over(options.comparison);
            if comparison != options.comparison {
                Arc::make_mut(options).comparison = comparison;
            }
        }
    }

    pub fn limits_over(&self, lower: Limits) -> Limits {
        Limits {
            time: self.time_limit.map_or(lower.time, |time| time.0),
            memory: self.memory_limit.map_or(lower.memory, |size| size.0),
            output: self.output_limit.map_or(lower.output, |size| size.0),
        }
    }

    pub fn comparison_over(&self, lower: Comparison) -> Comparison {
        Comparison {
            spacing: self.compare.unwrap_or(lower.spacing),
            ignore_case: self.ignore_case.unwrap_or(lower.ignore_case),
            tolerance: self.tolerance.map(|bound| Tolerance::new(bound.0)).or(lower.tolerance),
        }
    }
}

/// The keys of [`Rules`] are repeated, because serde's `flatten` loses lines and unknown keys.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProblemFile {
    pub title: Option<String>,
    pub source: Option<String>,
    time_limit: Option<Time>,
    memory_limit: Option<Size>,
    output_limit: Option<Size>,
    compare: Option<Spacing>,
    ignore_case: Option<bool>,
    tolerance: Option<ErrorBound>,
    protocol: Option<Protocol>,
    site: Option<Site>,
    pub objective: Option<Objective>,
    /// Programs get the tests byte for byte, as those of a package do.
    pub raw_tests: Option<bool>,
    pub input_file: Option<FileName>,
    pub output_file: Option<FileName>,
    pub reference: Option<Spanned<String>>,
    /// These three name a file beside the settings, or in the folder of their round.
    pub checker: Option<Spanned<String>>,
    pub interactor: Option<Spanned<String>>,
    pub validator: Option<Spanned<String>>,
    /// This marks a problem that is of no use until someone writes its interactor.
    pub interactive: Option<Spanned<bool>>,
    /// Only an output-only task is stated. The other kinds follow from the problem's files.
    pub task: Option<Spanned<StatedTask>>,
    pub processes: Option<Spanned<usize>>,
    pub pipes: Option<Spanned<Pipes>>,
    #[serde(default)]
    pub groups: BTreeMap<Spanned<String>, GroupFile>,
    #[serde(default)]
    pub generate: BTreeMap<Spanned<String>, RecipeFile>,
    pub timed: Option<Spanned<TimedFile>>,
}

/// The run that the time limit rests on, as `judge time --write` stores it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimedFile {
    pub format: Option<i64>,
    /// The end of the solution's path.
    pub solution: String,
    pub test: String,
    pub cpu_ms: Milliseconds,
    pub fingerprint: Option<String>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StatedTask {
    OutputOnly,
}

impl ProblemFile {
    pub fn rules(&self) -> Rules {
        Rules {
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            output_limit: self.output_limit,
            compare: self.compare,
            ignore_case: self.ignore_case,
            tolerance: self.tolerance,
            protocol: self.protocol,
            site: self.site,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum GroupScoring {
    #[default]
    All,
    Sum,
    Min,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupFile {
    pub points: Option<Points>,
    pub public: Option<bool>,
    #[serde(default)]
    pub scoring: GroupScoring,
    #[serde(default)]
    pub requires: Vec<Spanned<String>>,
    #[serde(default)]
    pub include: Vec<Spanned<String>>,
}

/// An entry of `[generate]`: a table, or only the arguments.
#[derive(Default, Deserialize)]
#[serde(remote = "Self", deny_unknown_fields)]
pub struct RecipeFile {
    pub generator: Option<String>,
    #[serde(default)]
    pub args: String,
    /// This many tests are made from the spec, and `seed` gives others.
    pub tests: Option<usize>,
    pub seed: Option<u64>,
}

impl<'de> Deserialize<'de> for RecipeFile {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match toml::Value::deserialize(deserializer)? {
            toml::Value::String(args) => Ok(Self { args, ..Self::default() }),
            table @ toml::Value::Table(_) => {
                Self::deserialize(table).map_err(|error| de::Error::custom(error.message()))
            }
            _ => Err(de::Error::custom(
                r#"write "ARGS", { tests = 12 }, or { generator = "NAME", args = "ARGS" }"#,
            )),
        }
    }
}
