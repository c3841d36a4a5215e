//! The `data/` folder of an ICPC package: its tests, their groups, and the probes.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::package::{Package, entries};
use super::test_settings::TestSettings;
use super::yaml::Yaml;
use super::{generators, legacy_scoring, modern_scoring};
use crate::files::{self, shown};
use crate::model::groups::{Group, ROOT};
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::{Probe, ProbeKind, Problem, Test, TestOptions};
use crate::walk;

/// A group's settings may have these keys, and those of the package's kind of scoring.
const KNOWN_KEYS: &str = "input_validator_flags output_validator_flags input_validator_args \
    output_validator_args args full_feedback hint description input_visualizer_args output_visualizer_args";
/// Verdicts depend on these keys.
const JUDGING_KEYS: [&str; 3] = ["output_validator_flags", "output_validator_args", "args"];
const LEGACY_TEST_KEYS: &str = "accept_score reject_score";

struct DataReader<'a> {
    package: &'a Package<'a>,
    problem: &'a mut Problem,
    data: &'a Path,
    uses_legacy_scoring: bool,

    /// Each group's own settings file, in the order of `problem.groups`.
    group_files: Vec<Yaml>,
}

pub fn read(package: &Package, problem: &mut Problem) -> Result<()> {
    let data = &package.folder.join("data");
    let uses_legacy_scoring = legacy_scoring::is_used(package, data)?;
    let mut reader = DataReader { package, problem, data, uses_legacy_scoring, group_files: Vec::new() };

    reader.add_folder(data, None, &TestSettings::default())?;
    reader.set_scoring()?;

    // The draft had these names in the plural.
    for ending in ["", "s"] {
        reader.add_probes(&format!("invalid_input{ending}"), |_| ProbeKind::InvalidInput)?;
        reader.add_probes(&format!("invalid_output{ending}"), ProbeKind::InvalidOutput)?;
        reader.add_probes(&format!("valid_output{ending}"), ProbeKind::ValidOutput)?;
    }
    Ok(())
}

fn settings_path(folder: &Path) -> Option<PathBuf> {
    ["test_group.yaml", "testdata.yaml"].into_iter().map(|name| folder.join(name)).find(|path| path.exists())
}

impl DataReader<'_> {
    fn read_group_settings(&mut self, folder: &Path) -> Result<Yaml> {
        let Some(path) = settings_path(folder) else { return Ok(Yaml::default()) };
        let scoring_keys = if self.uses_legacy_scoring {
            legacy_scoring::KEYS
        } else if self.package.has_points {
            modern_scoring::KEYS
        } else {
            ""
        };
        self.read_settings(&path, scoring_keys)
    }

    fn read_settings(&mut self, path: &Path, scoring_keys: &str) -> Result<Yaml> {
        let file = Yaml::read(path, &self.package.constants)?;
        self.problem.warnings.extend(file.unknown_keys(&format!("{KNOWN_KEYS} {scoring_keys}"))?);
        Ok(file)
    }

    /// `parent` is the group of the folder above, and none for `data/` itself.
    fn add_folder(&mut self, folder: &Path, parent: Option<usize>, inherited: &TestSettings) -> Result<()> {
        let name = files::relative(folder, self.data).unwrap_or_default();
        let file = self.read_group_settings(folder)?;
        let settings = inherited.with(file.clone());

        // In the modern format a nested folder with no settings file only keeps files tidy.
        let is_group = self.uses_legacy_scoring || !name.contains('/') || settings_path(folder).is_some();
        let group = match parent {
            Some(parent) if !is_group => parent,
            _ => {
                self.group_files.push(file);
                let mut group = Group::default();
                if self.uses_legacy_scoring {
                    group = legacy_scoring::group(self.package, &settings, &mut self.problem.warnings)?;
                }
                self.problem.add_group(parent, Group { name: name.clone(), ..group })
            }
        };

        let options = Arc::new(settings.options(self.package, self.problem)?);
        let is_top = parent.is_none();
        let tests_before = self.problem.tests.len();
        for path in self.tests_and_folders(folder, is_top)? {
            if path.is_dir() {
                self.add_folder(&path, Some(group), &settings)?;
            } else {
                let test = self.read_test(&path, &settings, options.clone())?;
                self.add_test(group, test, &path)?;
            }
        }

        // problemtools gives a scorer no result for a group with no tests.
        let is_empty = self.uses_legacy_scoring && self.problem.tests.len() == tests_before;
        if is_empty || (name == "sample" && legacy_scoring::ignores_sample(inherited)?) {
            self.problem.groups[group].ignored = true;
        }
        Ok(())
    }

    /// The inputs and folders that are judged, in their order.
    fn tests_and_folders(&mut self, folder: &Path, is_top: bool) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for path in entries(folder)? {
            let is_judged = match files::extension(&path) {
                _ if is_top => path.is_dir() && ["sample", "secret"].contains(&files::name(&path)),
                "in" => true,
                "files" => false,
                "ans" if !path.with_extension("in").exists() => {
                    self.note_lone_answer(&path);
                    false
                }
                _ => path.is_dir(),
            };
            if is_judged && !self.package.ignores(&path, &mut self.problem.warnings) {
                paths.push(path);
            }
        }

        // The modern format puts `a` before `a-big`. problemtools puts `a-big.in` before `a.in`.
        if self.package.is_modern {
            let name = |path: &PathBuf| if path.is_dir() { path.clone() } else { path.with_extension("") };
            paths.sort_by_cached_key(name);
        }
        Ok(paths)
    }

    /// A sample may be only for the statement. Any other test without its input is one that was lost.
    fn note_lone_answer(&mut self, answer: &Path) {
        let lack = format!("{} has no {}", shown(answer), files::name(&answer.with_extension("in")));
        if answer.starts_with(self.data.join("sample")) {
            self.problem.warn(format!("{lack}, so it is no test"));
        } else {
            let cause = format!("tests are missing: {lack}; restore that, or remove the answer too");
            self.problem.missing_tests.get_or_insert(cause);
        }
    }

    fn add_test(&mut self, group: usize, test: Test, input: &Path) -> Result<()> {
        let is_one_run = !self.package.is_interactive && !self.package.is_multi_pass;
        if test.answer.is_none() && is_one_run {
            let lack = format!("{} has no {}", shown(input), files::name(&input.with_extension("ans")));
            if self.package.folder.join(generators::RECIPES).exists() {
                bail!("{lack}; {}", generators::remedy(self.package));
            }
            if self.problem.compares_outputs() {
                bail!(lack);
            }
            let cause =
                format!("{lack}; restore it, or make an empty one if the output validator reads none");
            self.problem.missing_tests.get_or_insert(cause);
        }

        // What the statement shows in place of the answer must be right too.
        if test.is_sample && is_one_run && self.package.is_modern && input.with_extension("out").exists() {
            let kind = ProbeKind::ValidOutput(input.with_extension("out"));
            let shown_output = Test { name: format!("{}.out", test.name), ..test.clone() };
            self.problem.authoring.probes.push(Probe { test: shown_output, kind });
        }
        self.problem.add_test(group, test);
        Ok(())
    }

    /// `settings` and `options` are those of the test's folder.
    fn read_test(
        &mut self,
        input: &Path,
        settings: &TestSettings,
        mut options: Arc<TestOptions>,
    ) -> Result<Test> {
        let beside = |extension| Some(input.with_extension(extension)).filter(|path| path.exists());
        let mut settings = Cow::Borrowed(settings);
        if let Some(path) = beside("yaml") {
            if self.package.is_modern {
                let scoring_keys = if self.uses_legacy_scoring { LEGACY_TEST_KEYS } else { "" };
                settings = Cow::Owned(settings.with(self.read_settings(&path, scoring_keys)?));
                options = Arc::new(settings.options(self.package, self.problem)?);
            } else if files::stem(input) != "testdata" {
                let futile = format!("{} has no effect in a legacy package", shown(&path));
                let file = Yaml::read(&path, &[]).unwrap_or_default();
                if JUDGING_KEYS.iter().any(|key| file.get(key).is_set()) {
                    bail!(
                        "{futile}; put the test in a folder of its own, with those keys in its testdata.yaml"
                    );
                }
                self.problem.warn(format!("{futile}; put its keys in testdata.yaml"));
            }
        }
        if let Some(folder) = beside("files") {
            Arc::make_mut(&mut options).files = Some(folder);
        }

        let name = files::relative(&input.with_extension(""), self.data).unwrap_or_default();
        let (mut worth, mut reject_score) = (0.0, 0.0);
        if self.uses_legacy_scoring {
            let score = |key| legacy_scoring::score_setting(self.package, &settings, key).number();
            worth = score("accept_score")?.unwrap_or(1.0);
            reject_score = score("reject_score")?.unwrap_or(0.0);
        }
        Ok(Test {
            is_sample: name.starts_with("sample/"),
            name,
            input: Some(input.into()),
            answer: beside("ans"),
            worth: Some(worth),
            reject_score,
            options,
            ..Test::default()
        })
    }

    fn set_scoring(&mut self) -> Result<()> {
        if !self.package.has_points {
            self.problem.scoring = Scoring::PassFail { partial: false };
        } else if self.uses_legacy_scoring {
            let max = legacy_scoring::best_score(self.package, self.problem);
            self.problem.scoring = Scoring::Points { max, checker_gives: CheckerScore::Replacement };
        } else {
            modern_scoring::apply(&self.group_files, self.problem)?;
        }
        Ok(())
    }

    /// `kind` is given the path of each probe's output.
    fn add_probes(&mut self, folder: &str, kind: fn(PathBuf) -> ProbeKind) -> Result<()> {
        let inherited = TestSettings::default().with(self.group_files[ROOT].clone());
        let folder = self.data.join(folder);
        for input in walk::files_below(&folder)? {
            let is_among_files =
                files::relative(&input, &folder).is_some_and(|name| name.contains(".files/"));
            if files::extension(&input) != "in" || is_among_files {
                continue;
            }
            let file = self.read_group_settings(files::parent(&input))?;
            let settings = inherited.with(file);
            let options = Arc::new(settings.options(self.package, self.problem)?);
            let test = self.read_test(&input, &settings, options)?;

            let kind = kind(input.with_extension("out"));
            let probes = &mut self.problem.authoring.probes;
            if !matches!(kind, ProbeKind::InvalidInput) {
                probes.push(Probe { test: test.clone(), kind: ProbeKind::ValidInput });
            }
            probes.push(Probe { test, kind });
        }
        Ok(())
    }
}
