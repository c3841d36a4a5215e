//! The `data/` folder of an ICPC package: its tests, their groups, and the probes.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::package::{Package, entries};
use super::test_settings::TestSettings;
use super::yaml::Yaml;
use super::{legacy_scoring, modern_scoring};
use crate::files::{self, shown};
use crate::model::groups::{Group, ROOT};
use crate::model::scoring::Scoring;
use crate::model::{Probe, ProbeKind, Problem, Source, Test, TestOptions};
use crate::walk;

const KNOWN_KEYS: &str = "on_reject accept_score reject_score range grader_flags grading \
    input_validator_flags output_validator_flags input_validator_args output_validator_args args max_score \
    score_aggregation require_pass scoring full_feedback hint description input_visualizer_args \
    output_visualizer_args";

struct DataReader<'a> {
    package: &'a Package,
    problem: &'a mut Problem,
    data: &'a Path,
    uses_legacy_scoring: bool,
    scorer: Option<Source>,
    /// Each group's own settings file, in the order of `problem.groups`.
    group_files: Vec<Yaml>,
}

/// `scorer` is the program in `graders/`.
pub fn read(package: &Package, scorer: Option<Source>, problem: &mut Problem) -> Result<()> {
    let data = &package.folder.join("data");
    let uses_legacy_scoring = legacy_scoring::is_used(package, data)?;
    let mut reader =
        DataReader { package, problem, data, uses_legacy_scoring, scorer, group_files: Vec::new() };

    reader.add_folder(data, None, &TestSettings::default())?;
    reader.set_scoring()?;

    reader.add_probes("invalid_input", |_| ProbeKind::InvalidInput)?;
    reader.add_probes("invalid_output", ProbeKind::InvalidOutput)?;
    reader.add_probes("valid_output", ProbeKind::ValidOutput)
}

fn settings_path(folder: &Path) -> Option<PathBuf> {
    ["test_group.yaml", "testdata.yaml"].into_iter().map(|name| folder.join(name)).find(|path| path.exists())
}

impl DataReader<'_> {
    fn read_settings(&mut self, path: Option<&Path>) -> Result<Yaml> {
        let Some(path) = path else { return Ok(Yaml::default()) };
        let file = Yaml::read(path, &self.package.constants)?;
        self.problem.warnings.extend(file.unknown_keys(KNOWN_KEYS));
        Ok(file)
    }

    /// `parent` is the group of the folder above, and none for `data/` itself.
    fn add_folder(&mut self, folder: &Path, parent: Option<usize>, inherited: &TestSettings) -> Result<()> {
        let name = files::relative(folder, self.data).unwrap_or_default();
        let settings_path = settings_path(folder);
        let file = self.read_settings(settings_path.as_deref())?;
        let settings = inherited.with(file.clone());

        // In the modern format a nested folder with no settings file only keeps files tidy.
        let is_group = self.uses_legacy_scoring || !name.contains('/') || settings_path.is_some();
        let group = match parent {
            Some(parent) if !is_group => parent,
            _ => self.add_group(&name, parent, file, &settings)?,
        };

        let options = Arc::new(settings.options(self.package, self.problem)?);
        let is_top = parent.is_none();
        for path in entries(folder)? {
            if path.is_dir() {
                let is_judged = !is_top || ["sample", "secret"].contains(&files::name(&path));
                if is_judged && files::extension(&path) != "files" {
                    self.add_folder(&path, Some(group), &settings)?;
                }
            } else if files::extension(&path) == "in" && !is_top {
                let test = self.read_test(&path, &settings, options.clone())?;
                if test.answer.is_none() && self.problem.compares_outputs() {
                    bail!("{} has no {}", shown(&path), files::name(&path.with_extension("ans")));
                }
                self.problem.add_test(group, test);
            }
        }

        if name == "sample" && legacy_scoring::ignores_sample(inherited)? {
            self.problem.groups[group].ignored = true;
        }
        Ok(())
    }

    fn add_group(
        &mut self,
        name: &str,
        parent: Option<usize>,
        file: Yaml,
        settings: &TestSettings,
    ) -> Result<usize> {
        let group = if self.uses_legacy_scoring {
            legacy_scoring::group(self.package, self.scorer.as_ref(), settings, &mut self.problem.warnings)?
        } else {
            Group::default()
        };
        self.group_files.push(file);
        Ok(self.problem.add_group(parent, Group { name: name.into(), ..group }))
    }

    /// `settings` and `options` are those of the test's folder.
    fn read_test(
        &mut self,
        input: &Path,
        settings: &TestSettings,
        mut options: Arc<TestOptions>,
    ) -> Result<Test> {
        let beside = |extension| Some(input.with_extension(extension)).filter(|path| path.exists());
        if let Some(path) = beside("yaml")
            && self.package.is_modern
        {
            let own_settings = settings.with(self.read_settings(Some(&path))?);
            options = Arc::new(own_settings.options(self.package, self.problem)?);
        }
        if let Some(folder) = beside("files") {
            Arc::make_mut(&mut options).files = Some(folder);
        }

        let name = files::relative(&input.with_extension(""), self.data).unwrap_or_default();
        let default_worth = if self.uses_legacy_scoring { 1.0 } else { 0.0 };
        Ok(Test {
            is_sample: name.starts_with("sample/"),
            name,
            input: Some(input.into()),
            answer: beside("ans"),
            worth: Some(settings.get("accept_score").number()?.unwrap_or(default_worth)),
            reject_score: settings.get("reject_score").number()?.unwrap_or(0.0),
            options,
            ..Test::default()
        })
    }

    fn set_scoring(&mut self) -> Result<()> {
        if !self.package.has_points {
            self.problem.scoring = Scoring::PassFail { partial: false };
        } else if self.uses_legacy_scoring {
            self.problem.scoring = legacy_scoring::scoring(self.package, self.problem);
        } else {
            modern_scoring::apply(&self.group_files, self.problem)?;
        }
        Ok(())
    }

    /// `kind` is given the path of each probe's output.
    fn add_probes(&mut self, folder: &str, kind: fn(PathBuf) -> ProbeKind) -> Result<()> {
        let inherited = TestSettings::default().with(self.group_files[ROOT].clone());
        let paths = walk::files_below(&self.data.join(folder))?;
        for input in paths.iter().filter(|path| files::extension(path) == "in") {
            let file = self.read_settings(settings_path(files::parent(input)).as_deref())?;
            let settings = inherited.with(file);
            let options = Arc::new(settings.options(self.package, self.problem)?);

            let test = self.read_test(input, &settings, options)?;
            self.problem.authoring.probes.push(Probe { test, kind: kind(input.with_extension("out")) });
        }
        Ok(())
    }
}
