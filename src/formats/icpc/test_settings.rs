//! The settings of an ICPC package's tests, which pass down from folder to folder.

use anyhow::{Result, anyhow};

use super::default_validator;
use super::package::Package;
use super::yaml::Yaml;
use crate::compare::Comparison;
use crate::files::{self, shown};
use crate::model::{Problem, TestOptions};

/// The settings files from `data/` down to a folder or a test. The nearest that has a key gives it.
#[derive(Clone, Default)]
pub struct TestSettings(Vec<Yaml>);

impl TestSettings {
    pub fn get(&self, key: &str) -> Yaml {
        self.0.iter().rev().map(|file| file.get(key)).find(Yaml::is_set).unwrap_or_default()
    }

    /// These settings, overridden by a nearer file.
    pub fn with(&self, file: Yaml) -> Self {
        let mut files = self.0.clone();
        files.push(file);
        Self(files)
    }

    pub fn options(&self, package: &Package, problem: &Problem) -> Result<TestOptions> {
        let own_flags = self.get("output_validator_args").or(self.get("output_validator_flags"));
        let checker_args = [package.validator_flags.clone(), checker_args(&own_flags, problem)?].concat();

        let mut comparison = Comparison::default();
        if problem.compares_outputs() {
            let file = if own_flags.is_set() {
                own_flags.file().to_owned()
            } else {
                shown(&package.folder.join("problem.yaml"))
            };
            comparison = default_validator::comparison(&checker_args, package.is_modern)
                .map_err(|cause| anyhow!("{file}: {cause}"))?;
        }

        let solution_args = self.get("args").words()?;
        // Every input validator gets the solution's arguments after its own, if it has any.
        let mut validator_args = self.validator_args()?;
        validator_args.push((String::new(), Vec::new()));
        for (_, args) in &mut validator_args {
            args.extend_from_slice(&solution_args);
        }
        Ok(TestOptions { comparison, solution_args, checker_args, validator_args, files: None })
    }

    /// Input validators' arguments are written as `{name, flags}` for one, as words for all, or as a table by name.
    fn validator_args(&self) -> Result<Vec<(String, Vec<String>)>> {
        let stated = self.get("input_validator_args").or(self.get("input_validator_flags"));
        if let Some(name) = stated.get("name").text() {
            return Ok(vec![(name, stated.get("flags").words()?)]);
        }

        let by_name = stated.entries();
        if by_name.is_empty() {
            return Ok(vec![(String::new(), stated.words()?)]);
        }
        by_name.into_iter().map(|(name, args)| Ok((name, args.words()?))).collect()
    }
}

/// Output validators' arguments are written as words, or as `{name, flags}` to pick one of the validators.
fn checker_args(stated: &Yaml, problem: &Problem) -> Result<Vec<String>> {
    let Some(name) = stated.get("name").text() else { return stated.words() };
    let is_another = |path| ![files::name(path), files::stem(path)].contains(&name.as_str());
    if problem.checkers.iter().any(|checker| is_another(&checker.source.path)) {
        return Err(stated.error(format!(
            "picks `{name}`, but a choice among output validators is not supported; keep only that one"
        )));
    }
    stated.get("flags").words()
}
