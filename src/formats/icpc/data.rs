//! The `data/` folder of an ICPC package: tests, groups and how they score.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::yaml::Yaml;
use super::{Package, entries};
use crate::compare::{Comparison, Spacing, Tolerance};
use crate::files::{self, shown};
use crate::model::groups::{Aggregate, Group, Mark, Member, Scorer, VerdictRule, mark_groups};
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::verdict::Verdict;
use crate::model::{Probe, ProbeKind, Problem, Source, Test, TestOptions};
use crate::walk;

const LEGACY_SCORING_KEYS: [&str; 6] =
    ["on_reject", "accept_score", "reject_score", "range", "grader_flags", "grading"];
const KNOWN_KEYS: &str = "on_reject accept_score reject_score range grader_flags grading input_validator_flags \
    output_validator_flags input_validator_args output_validator_args args max_score score_aggregation require_pass \
    scoring full_feedback hint description input_visualizer_args output_visualizer_args";

/// The settings files from `data/` down to a folder or a case. The nearest that has a key gives it.
#[derive(Clone, Default)]
struct Inherited(Vec<Yaml>);

impl Inherited {
    fn get(&self, key: &str) -> Yaml {
        self.0.iter().rev().map(|file| file.get(key)).find(Yaml::is_set).unwrap_or_default()
    }

    fn with(&self, file: Yaml) -> Self {
        Self(self.0.iter().cloned().chain([file]).collect())
    }
}

struct Reader<'a> {
    package: &'a Package,
    data: PathBuf,
    /// Scoring goes by `accept_score` and graders, which packages of the draft's era still use.
    legacy_scoring: bool,
    /// The program in `graders/`.
    scorer: Option<Source>,
    /// Each group's own settings file.
    group_files: HashMap<usize, Yaml>,
}

fn group_file(folder: &Path) -> Option<PathBuf> {
    ["test_group.yaml", "testdata.yaml"].map(|name| folder.join(name)).into_iter().find(|path| path.exists())
}

pub fn read(package: &Package, problem: &mut Problem) -> Result<()> {
    let data = package.folder.join("data");
    let mut legacy_scoring = !package.modern;
    for path in
        walk::files_below(&data)?.iter().filter(|path| package.modern && files::name(path) == "testdata.yaml")
    {
        let file = Yaml::read(path, &package.constants)?;
        legacy_scoring |= LEGACY_SCORING_KEYS.iter().any(|key| file.get(key).is_set());
    }
    let scorer = package.programs(&["graders", "grader"])?.into_iter().next();
    let mut reader =
        Reader { package, scorer, data: data.clone(), legacy_scoring, group_files: HashMap::new() };
    reader.add_folder(problem, &data, None, &Inherited::default())?;
    if !package.has_points {
        problem.scoring = Scoring::PassFail { partial: false };
    } else if legacy_scoring {
        let max = problem.groups[0]
            .max_points
            .filter(|_| !package.minimise)
            .or_else(|| best_score(package, problem));
        problem.scoring = Scoring::Points { max, checker_gives: CheckerScore::Replacement };
    } else {
        problem.scoring = Scoring::Points { max: None, checker_gives: CheckerScore::Points };
        reader.apply_modern_scoring(problem)?;
    }
    reader.add_probes(problem)
}

/// What passing every test earns, where no program has a say in it.
fn best_score(package: &Package, problem: &Problem) -> Option<f64> {
    let passed: Vec<_> =
        problem.tests.iter().map(|test| Some(Mark { verdict: Verdict::Ac, points: test.worth? })).collect();
    let marks = mark_groups(&problem.groups, &passed, &mut |_, _| bail!("a custom grader")).ok()?;
    (!package.custom_score && !package.minimise).then_some(marks[0].points)
}

impl Reader<'_> {
    fn settings_file(&self, path: Option<PathBuf>, problem: &mut Problem) -> Result<Yaml> {
        let file =
            path.map(|path| Yaml::read(&path, &self.package.constants)).transpose()?.unwrap_or_default();
        problem.warnings.extend(file.unknown_keys(KNOWN_KEYS));
        Ok(file)
    }

    fn add_folder(
        &mut self,
        problem: &mut Problem,
        folder: &Path,
        parent: Option<usize>,
        above: &Inherited,
    ) -> Result<()> {
        let name = files::relative(folder, &self.data).unwrap_or_default();
        let file = self.settings_file(group_file(folder), problem)?;
        let settings = above.with(file.clone());
        // In the newer format a folder with no settings file only keeps files tidy.
        let is_group = self.legacy_scoring || !name.contains('/') || group_file(folder).is_some();
        let group = match parent.filter(|_| !is_group) {
            Some(parent) => parent,
            None => {
                let group = self.group(name.clone(), &settings, problem)?;
                problem.add_group(parent, group)
            }
        };
        self.group_files.entry(group).or_insert(file);
        let options = Arc::new(self.options(&settings, problem)?);
        for path in entries(folder)? {
            if path.is_dir() {
                let is_judged = parent.is_some() || ["sample", "secret"].contains(&files::name(&path));
                if is_judged && files::extension(&path) != "files" {
                    self.add_folder(problem, &path, Some(group), &settings)?;
                }
            } else if files::extension(&path) == "in" && parent.is_some() {
                let test = self.test(&path, &settings, &options, problem)?;
                if test.answer.is_none() && problem.compares_outputs() {
                    bail!("{} has no {}", shown(&path), files::name(&path.with_extension("ans")));
                }
                problem.add_test(group, test);
            }
        }
        if name == "sample" && above.get("grader_flags").words()?.iter().any(|flag| flag == "ignore_sample") {
            problem.groups[group].ignored = true;
        }
        Ok(())
    }

    fn test(
        &self,
        input: &Path,
        settings: &Inherited,
        shared: &Arc<TestOptions>,
        problem: &mut Problem,
    ) -> Result<Test> {
        let name = files::relative(&input.with_extension(""), &self.data).unwrap_or_default();
        let beside = |ending| Some(input.with_extension(ending)).filter(|path| path.exists());
        let mut options = shared.clone();
        if let Some(own) = beside("yaml").filter(|_| self.package.modern) {
            options =
                Arc::new(self.options(&settings.with(self.settings_file(Some(own), problem)?), problem)?);
        }
        beside("files").into_iter().for_each(|files| Arc::make_mut(&mut options).files = Some(files));
        Ok(Test {
            is_sample: name.starts_with("sample/"),
            name,
            input: Some(input.into()),
            answer: beside("ans"),
            worth: Some(settings.get("accept_score").number()?.unwrap_or(if self.legacy_scoring {
                1.0
            } else {
                0.0
            })),
            reject_score: settings.get("reject_score").number()?.unwrap_or(0.0),
            options,
            ..Test::default()
        })
    }

    fn options(&self, settings: &Inherited, problem: &Problem) -> Result<TestOptions> {
        let own_flags = settings.get("output_validator_args").or(settings.get("output_validator_flags"));
        let checker_args = [self.package.validator_flags.clone(), own_flags.words()?].concat();
        let mut comparison = Comparison::default();
        if problem.compares_outputs() {
            let place = if own_flags.is_set() {
                own_flags.place()
            } else {
                shown(&self.package.folder.join("problem.yaml"))
            };
            comparison = default_validator(&checker_args, self.package.modern)
                .map_err(|cause| anyhow!("{place}: {cause}"))?;
        }
        let for_inputs = settings.get("input_validator_args").or(settings.get("input_validator_flags"));
        let validator_args = match for_inputs.get("name").text() {
            Some(name) => vec![(name, for_inputs.get("flags").words()?)],
            None if for_inputs.entries().is_empty() => vec![(String::new(), for_inputs.words()?)],
            None => for_inputs
                .entries()
                .into_iter()
                .map(|(name, args)| Ok((name, args.words()?)))
                .collect::<Result<_>>()?,
        };
        Ok(TestOptions {
            comparison,
            solution_args: settings.get("args").words()?,
            checker_args,
            validator_args,
            files: None,
        })
    }

    fn group(&self, name: String, settings: &Inherited, problem: &mut Problem) -> Result<Group> {
        let mut group = Group { name, ..Group::default() };
        let (flags, is_custom) =
            (settings.get("grader_flags"), settings.get("grading").text().as_deref() == Some("custom"));
        // Without points or a grader the first failure decides, whatever the other tests get.
        if !self.legacy_scoring || !self.package.has_points && !is_custom && !flags.is_set() {
            return Ok(group);
        }
        group.stop_at_failure = settings.get("on_reject").text().as_deref() != Some("continue");
        group.max_points = settings.get("range").numbers()?.get(1).copied().filter(|most| most.is_finite());
        group.verdict_rule = VerdictRule::WorstFailure;
        if is_custom {
            let source = self
                .scorer
                .clone()
                .ok_or_else(|| settings.get("grading").error("is custom, but graders/ has no program"))?;
            return Ok(Group {
                aggregate: Aggregate::Custom(Box::new(Scorer { source, args: flags.words()? })),
                ..group
            });
        }
        for flag in flags.words()? {
            match flag.as_str() {
                "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstFailure,
                "first_error" => group.verdict_rule = VerdictRule::FirstFailure,
                "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccept,
                "sum" => group.aggregate = Aggregate::Sum,
                "avg" => group.aggregate = Aggregate::Mean,
                "min" => group.aggregate = Aggregate::Min,
                "max" => group.aggregate = Aggregate::Max,
                "accept_if_any_accepted" => group.accept_if_any = true,
                "ignore_sample" => {}
                // The format's own grader passes over these too, and old packages have some.
                _ => problem.warnings.push(
                    flags.error(format!("has the unknown flag `{flag}`, which has no effect")).to_string(),
                ),
            }
        }
        Ok(group)
    }

    fn apply_modern_scoring(&self, problem: &mut Problem) -> Result<()> {
        for index in 1..problem.groups.len() {
            let file = &self.group_files[&index];
            // The draft kept these keys under `scoring`.
            let key = |name, draft_name| file.get(name).or(file.get("scoring").get(draft_name));
            let name = problem.groups[index].name.clone();
            if name.starts_with("sample") {
                (problem.groups[index].ignored, problem.groups[index].max_points) = (true, Some(0.0));
                continue;
            }
            let most = match key("max_score", "score") {
                most if most.text().as_deref() == Some("unbounded") => None,
                most => most.number()?.or((name == "secret").then_some(100.0)),
            };
            let aggregation = key("score_aggregation", "aggregation");
            let aggregate = match aggregation.text().as_deref().unwrap_or(if name == "secret" {
                "sum"
            } else {
                "pass-fail"
            }) {
                "sum" => Aggregate::Sum,
                "min" => Aggregate::Min,
                "pass-fail" => Aggregate::AllOrNothing(
                    most.ok_or_else(|| anyhow!("{}: a pass-fail group needs `max_score`", file.place()))?,
                ),
                other => return Err(aggregation.error(format!("has the unknown value `{other}`"))),
            };
            let required = key("require_pass", "require_pass");
            for wanted in required.words()? {
                let is_it = |group: &Group| {
                    group.name == wanted || group.name.strip_prefix("secret/") == Some(&wanted)
                };
                let earlier = problem.groups[..index].iter().position(is_it);
                problem.groups[index].requires.push(
                    earlier.ok_or_else(|| {
                        required.error(format!("names `{wanted}`, which is no earlier group"))
                    })?,
                );
            }
            let group = &mut problem.groups[index];
            let shares = if aggregate == Aggregate::Sum { group.members.len() as f64 } else { 1.0 };
            (group.aggregate, group.max_points) = (aggregate, most);
            for member in &group.members {
                if let Member::Test(test) = member {
                    problem.tests[*test].worth = most.map(|most| most / shares);
                }
            }
            if name == "secret" {
                problem.scoring = Scoring::Points { max: most, checker_gives: CheckerScore::Points };
            }
        }
        Ok(())
    }

    fn add_probes(&self, problem: &mut Problem) -> Result<()> {
        let top = Inherited::default().with(self.group_files[&0].clone());
        for (name, accepted) in
            [("invalid_input", None), ("invalid_output", Some(false)), ("valid_output", Some(true))]
        {
            for input in
                walk::files_below(&self.data.join(name))?.iter().filter(|path| files::extension(path) == "in")
            {
                let settings = top.with(self.settings_file(group_file(files::parent(input)), problem)?);
                let test =
                    self.test(input, &settings, &Arc::new(self.options(&settings, problem)?), problem)?;
                problem.authoring.probes.push(Probe {
                    test,
                    kind: match accepted {
                        None => ProbeKind::InvalidInput,
                        Some(false) => ProbeKind::InvalidOutput(input.with_extension("out")),
                        Some(true) => ProbeKind::ValidOutput(input.with_extension("out")),
                    },
                });
            }
        }
        Ok(())
    }
}

/// The comparison that the format's default output validator makes with these flags.
fn default_validator(flags: &[String], strict: bool) -> Result<Comparison, String> {
    let mut comparison = Comparison { ignore_case: true, ..Comparison::default() };
    let (mut absolute, mut relative) = (None, None);
    let mut flags = flags.iter();
    while let Some(flag) = flags.next() {
        let places = match flag.as_str() {
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.spacing = Spacing::Bytes;
                continue;
            }
            "float_absolute_tolerance" => vec![&mut absolute],
            "float_relative_tolerance" => vec![&mut relative],
            "float_tolerance" => vec![&mut absolute, &mut relative],
            _ => return Err(format!("the default output validator has no flag `{flag}`")),
        };
        let error = flags
            .next()
            .and_then(|word| word.parse().ok())
            .filter(|error: &f64| error.is_finite() && *error >= 0.0);
        let error = error.ok_or_else(|| format!("`{flag}` needs a number that is not negative"))?;
        for place in places {
            if place.replace(error).is_some() && strict {
                return Err(format!("`{flag}` sets a tolerance for the second time"));
            }
        }
    }
    comparison.tolerance = absolute
        .or(relative)
        .map(|_| Tolerance::plain_floats(absolute.unwrap_or(0.0), relative.unwrap_or(0.0)));
    Ok(comparison)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_validator_follows_its_flags() {
        for (flags, answer, output, accepted) in [
            ("", "Yes 1", "yES\n1\n", true),
            ("case_sensitive", "Yes", "yes", false),
            ("space_change_sensitive", "a b\n", "A b\n", true),
            ("space_change_sensitive", "a b\n", "a b", false),
            ("space_change_sensitive", "a\n", "a\r\n", false),
            ("", "1.0", "1", false),
            ("float_tolerance 1e-6", "1000000007", "1000000008", true),
            ("float_absolute_tolerance 0.1", "1000", "1001", false),
            ("float_relative_tolerance 0.1", "0", "0.01", false),
            ("float_relative_tolerance 0.1", "1000", "1.05e3", true),
            ("float_tolerance 1", "inf", "INF", true),
            ("float_tolerance 1", "1", "one", false),
        ] {
            let comparison =
                default_validator(&flags.split_whitespace().map(String::from).collect::<Vec<_>>(), true);
            assert_eq!(
                comparison.unwrap().accepts(answer.as_bytes(), output.as_bytes()),
                accepted,
                "{flags}: {output}"
            );
        }
    }
}
