//! The main testset of a Polygon export: its limits, tests, groups and points.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use roxmltree::Node;

use super::problem_xml::{ProblemXml, child_text, elements};
use crate::files::{self, shown};
use crate::model::groups::{Aggregate, Group, ROOT};
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::{Limits, Problem, Recipe, Source, Test, TestOptions};
use crate::units::{duration_from_seconds, parse_size};
use crate::walk::FILE_LIMIT;

pub const MAIN_TESTSET: &str = "tests";

struct TestsetReader<'a> {
    xml: &'a ProblemXml<'a>,
    testset: Node<'a, 'a>,
    problem: &'a mut Problem,
    generators: Vec<Source>,
    /// By a group's name, its index and the options of its tests.
    groups: HashMap<&'a str, (usize, Arc<TestOptions>)>,
    /// Some test or group states points.
    has_points: bool,
}

pub fn read(xml: &ProblemXml, judging: Node, problem: &mut Problem) -> Result<()> {
    let testset =
        main_testset(judging, problem).ok_or_else(|| xml.error("there is no testset named `tests`"))?;
    problem.limits = limits(xml, testset)?;

    // The count may include tests that have files but no element.
    let tests = elements(testset, "tests/test");
    let stated_count = xml.number(child_text(testset, "test-count"), "test-count")?.unwrap_or(0.0);
    let count = tests.len().max(stated_count as usize);
    if count > FILE_LIMIT {
        return Err(xml.error(format!("it has more than {FILE_LIMIT} tests")));
    }

    let generators = xml.programs("files/executables/executable")?;
    problem.add_group(None, Group::default());
    let mut reader =
        TestsetReader { xml, testset, problem, generators, groups: HashMap::new(), has_points: false };
    for number in 1..=count {
        reader.add_test(number, tests.get(number - 1).copied())?;
    }
    for group in elements(testset, "groups/group") {
        reader.apply_group_settings(group)?;
    }

    let has_points = reader.has_points;
    let max = Some(problem.groups.iter().filter_map(|group| group.max_points).sum());
    if judging.attribute("treat-points-from-checker-as-percent") == Some("true") {
        score_by_shares(problem);
        problem.scoring = Scoring::Points { max, checker_gives: CheckerScore::Percent };
    } else if has_points {
        problem.scoring = Scoring::Points { max, checker_gives: CheckerScore::Points };
    }
    Ok(())
}

/// A complete group's points are usually all on one test, yet the percentage of each of its tests counts.
fn score_by_shares(problem: &mut Problem) {
    for group in problem.groups.iter_mut().skip(ROOT + 1) {
        let worths =
            group.own_tests().map(|test| problem.tests[test].worth.replace(1.0).unwrap_or(0.0)).collect();
        group.aggregate = match group.aggregate {
            Aggregate::AllOrNothing(points) => Aggregate::LeastShare(points),
            _ => Aggregate::EachShare(worths),
        };
    }
}

fn main_testset<'a>(judging: Node<'a, 'a>, problem: &mut Problem) -> Option<Node<'a, 'a>> {
    let testsets = elements(judging, "testset");
    let names = testsets.iter().filter_map(|testset| testset.attribute("name"));
    for name in names.filter(|name| *name != MAIN_TESTSET) {
        problem.warn(format!("only the testset `{MAIN_TESTSET}` is judged, not `{name}`"));
    }
    testsets.into_iter().find(|testset| testset.attribute("name") == Some(MAIN_TESTSET))
}

fn limits(xml: &ProblemXml, testset: Node) -> Result<Limits> {
    let required = |name| {
        let number = xml.number(child_text(testset, name), name)?;
        number.ok_or_else(|| xml.error(format!("<{name}> is missing")))
    };

    let milliseconds = required("time-limit")?;
    let time = duration_from_seconds(milliseconds / 1e3)
        .map_err(|cause| xml.error(format!("<time-limit> is in milliseconds, and {cause}")))?;
    let memory = parse_size(&format!("{} bytes", required("memory-limit")?))
        .map_err(|cause| xml.error(format!("<memory-limit>: {cause}")))?;
    Ok(Limits { time, memory, ..Limits::default() })
}

impl<'a> TestsetReader<'a> {
    fn add_test(&mut self, number: usize, node: Option<Node<'a, 'a>>) -> Result<()> {
        let attribute = |name| node.and_then(|node| node.attribute(name));
        let (group, options) = self.find_or_add_group(attribute("group").unwrap_or_default());
        let input = self.xml.test_path(self.testset, "input-path-pattern", "tests/%02d", number)?;
        let answer = self.xml.test_path(self.testset, "answer-path-pattern", "tests/%02d.a", number)?;

        let has_input = input.exists();
        let recipe = match node {
            Some(node) if !has_input => self.recipe(node)?,
            _ => None,
        };
        if !has_input && recipe.is_none() {
            bail!("{} is missing, and the package has no generator for it", shown(&input));
        }

        let points = self.xml.number(attribute("points"), "a test's points")?;
        self.has_points |= points.is_some();
        let worth = points.unwrap_or(0.0);
        *self.problem.groups[group].max_points.get_or_insert(0.0) += worth;

        let test = Test {
            name: files::name(&input).into(),
            input: has_input.then_some(input),
            answer: answer.exists().then_some(answer),
            recipe,
            answer_by_reference: true,
            is_sample: attribute("sample") == Some("true"),
            worth: Some(worth),
            options,
            ..Test::default()
        };
        self.problem.add_test(group, test);
        Ok(())
    }

    fn find_or_add_group(&mut self, name: &'a str) -> (usize, Arc<TestOptions>) {
        let group = self.groups.entry(name).or_insert_with(|| {
            let index = self.problem.add_group(Some(ROOT), Group { name: name.into(), ..Group::default() });
            (index, Arc::new(validator_options(MAIN_TESTSET, name)))
        });
        group.clone()
    }

    /// Returns the test's recipe, unless it has no command or the package lacks its generator.
    fn recipe(&self, test: Node) -> Result<Option<Recipe>> {
        let Some(command) = test.attribute("cmd") else { return Ok(None) };
        let words =
            shlex::split(command).unwrap_or_else(|| command.split_whitespace().map(String::from).collect());
        let (program, args) =
            words.split_first().ok_or_else(|| self.xml.error("a test has an empty command"))?;
        let file = test.attribute("from-file").map(|name| self.xml.checked_name(name)).transpose()?;

        let name = files::stem(Path::new(program));
        let generator = self.generators.iter().find(|source| files::stem(&source.path) == name);
        Ok(generator.map(|generator| Recipe { file, ..Recipe::new(generator.clone(), args.to_vec()) }))
    }

    /// The index of the group that an attribute names, unless that group has no tests.
    fn named_group(&self, node: Node, attribute: &str) -> Option<usize> {
        self.groups.get(node.attribute(attribute)?).map(|(index, _)| *index)
    }

    fn apply_group_settings(&mut self, node: Node) -> Result<()> {
        let Some(index) = self.named_group(node, "name") else { return Ok(()) };
        let points = self.xml.number(node.attribute("points"), "a group's points")?;
        self.has_points |= points.is_some();

        let dependencies = elements(node, "dependencies/dependency");
        let requires =
            dependencies.into_iter().filter_map(|other| self.named_group(other, "group")).collect();
        let group = &mut self.problem.groups[index];
        group.requires = requires;
        if group.requires.iter().any(|&required| required >= index) {
            let cause = format!("the group {} depends on a later one, which is not supported", group.name);
            return Err(self.xml.error(cause));
        }

        if node.attribute("points-policy") == Some("complete-group") {
            group.max_points = points.or(group.max_points);
            group.aggregate = Aggregate::AllOrNothing(group.max_points.unwrap_or(0.0));
        }
        Ok(())
    }
}

/// A validator is told the testset and the group, whose bounds may differ.
pub fn validator_options(testset: &str, group: &str) -> TestOptions {
    let mut args = Vec::new();
    for (flag, name) in [("--testset", testset), ("--group", group)] {
        if !name.is_empty() {
            args.extend([flag.into(), name.into()]);
        }
    }
    TestOptions { validator_args: vec![(String::new(), args)], ..TestOptions::default() }
}
