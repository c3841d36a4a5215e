//! A Polygon export, described by `problem.xml`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use roxmltree::{Document, Node};

use super::programs;
use super::reader::{Format, Kind, Location, Surroundings, inside_package};
use crate::files::{self, shown};
use crate::model::expectation::{Expectation, Rule};
use crate::model::groups::{Aggregate, Group};
use crate::model::policies::Policies;
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::task::{Checker, Protocol, Streams, Task};
use crate::model::verdict::Verdict::{Ac, Mle, Pc, Tle, Wa};
use crate::model::verdict::Verdicts;
use crate::model::{Limits, Problem, Recipe, Solution, Source, Test, TestOptions, Validator};
use crate::units::duration_from_seconds;
use crate::walk;

pub const FORMAT: Format = Format { kind: Kind::Package, is_at, read, solutions_folder: "solutions" };

const MAIN_TESTSET: &str = "tests";
const NESTING_LIMIT: usize = 64;

/// The elements at a path such as `assets/solutions/solution`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    let below = |nodes: Vec<Node<'a, 'a>>, name: &str| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(name)).collect()
    };
    path.split('/').fold(vec![node], below)
}

fn text<'a>(node: Node<'a, 'a>, name: &str) -> Option<&'a str> {
    all(node, name).first()?.text().map(str::trim)
}

/// Fills in a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
    Some(format!("{before}{number:0width$}{after}"))
}

/// The parser recurses, so depth is bounded before it starts.
fn nests_too_deeply(xml: &str) -> bool {
    let mut depth = 0usize;
    xml.split('<').skip(1).any(|tag| {
        let is_empty = tag
            .split_once('>')
            .is_some_and(|(inside, _)| inside.ends_with('/') && inside.matches('"').count() % 2 == 0);
        match tag.chars().next() {
            Some('/') => depth = depth.saturating_sub(1),
            Some('?' | '!') => {}
            _ => depth += usize::from(!is_empty),
        }
        depth > NESTING_LIMIT
    })
}

struct Reader<'a> {
    folder: &'a Path,
    description: PathBuf,
    root: Node<'a, 'a>,
}

fn is_at(folder: &Path) -> bool {
    folder.join("problem.xml").exists()
}

fn read(_: &Surroundings, location: &Location) -> Result<Problem> {
    let description = location.folder.join("problem.xml");
    let xml = files::read_text(&description)?;
    if nests_too_deeply(&xml) {
        bail!("{} nests elements more than {NESTING_LIMIT} deep", shown(&description));
    }
    let document = Document::parse(&xml).map_err(|error| anyhow!("{}: {error}", shown(&description)))?;
    let reader = Reader { folder: &location.folder, description, root: document.root_element() };
    let mut problem = Problem::new(&location.id, &location.folder, "polygon", Policies::package());
    reader.read(location, &mut problem)?;
    Ok(problem)
}

impl<'a> Reader<'a> {
    fn fault(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: {cause}", shown(&self.description))
    }

    fn read(&self, location: &Location, problem: &mut Problem) -> Result<()> {
        problem.description.origin = self.root.attribute("url").map(String::from);
        let names = all(self.root, "names/name");
        let name = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
        problem.description.title = name.and_then(|name| name.attribute("value")).map(String::from);
        let sections = format!(
            "statement-sections/{}",
            name.and_then(|name| name.attribute("language")).unwrap_or("english")
        );
        let sections = inside_package(self.folder, &sections, &self.description)?;
        let parts = ["legend", "input", "output", "interaction", "scoring", "notes"]
            .map(|part| sections.join(format!("{part}.tex")));
        problem.description.statement = parts.into_iter().filter(|path| path.exists()).collect();

        let judging = *all(self.root, "judging").first().ok_or_else(|| self.fault("<judging> is missing"))?;
        if judging.attribute("run-count").is_some_and(|count| count != "1") {
            return Err(self.fault("running a solution several times (run-count) is not supported"));
        }
        if all(self.root, "files/resources/file/assets/asset")
            .iter()
            .any(|asset| asset.attribute("name") == Some("solution"))
        {
            return Err(self.fault("resources that are compiled into solutions (graders) are not supported"));
        }
        let mut streams = Streams::default();
        for (attribute, place) in
            [("input-file", &mut streams.input_file), ("output-file", &mut streams.output_file)]
        {
            let name = judging.attribute(attribute).filter(|name| !["", "stdin", "stdout"].contains(name));
            name.map(|name| inside_package(self.folder, name, &self.description)).transpose()?;
            *place = name.map(String::from);
        }
        let tool = |source| Checker { source, protocol: Protocol::Testlib };
        problem.checkers = self.programs("assets/checker")?.into_iter().map(tool).collect();
        problem.task = match self.programs("assets/interactor")?.pop() {
            Some(interactor) => Task::Interactive(tool(interactor)),
            None => Task::Batch(streams),
        };
        problem.authoring.validators = self
            .programs("assets/validators/validator")?
            .into_iter()
            .map(|source| Validator { source, valid: &[0] })
            .collect();
        for node in all(self.root, "assets/solutions/solution") {
            self.add_solution(location, node, problem)?;
        }
        let (main, others): (Vec<_>, Vec<_>) =
            all(judging, "testset").into_iter().partition(|set| set.attribute("name") == Some(MAIN_TESTSET));
        let unused = others.iter().filter_map(|set| set.attribute("name"));
        problem
            .warnings
            .extend(unused.map(|name| format!("only the testset `{MAIN_TESTSET}` is judged, not `{name}`")));
        self.add_tests(*main.first().ok_or_else(|| self.fault("there is no testset named `tests`"))?, problem)
    }

    fn programs(&self, path: &str) -> Result<Vec<Source>> {
        all(self.root, path).into_iter().map(|node| self.program(node)).collect()
    }

    fn program(&self, node: Node<'a, 'a>) -> Result<Source> {
        let source = all(node, "source").pop().filter(|source| source.has_attribute("path"));
        let source =
            source.ok_or_else(|| self.fault(format!("a <{}> has no source", node.tag_name().name())))?;
        let path =
            inside_package(self.folder, source.attribute("path").unwrap_or_default(), &self.description)?;
        let kind = source.attribute("type").unwrap_or_default();
        let standard = ["11", "14", "17", "23"].into_iter().find(|year| kind.contains(&format!("++{year}")));
        Ok(Source {
            language: ["python.2", "python.pypy2"].contains(&kind).then(|| "python2".into()),
            flags: standard.map(|year| format!("-std=gnu++{year}")).into_iter().collect(),
            include_dirs: vec![self.folder.join("files")],
            ..programs::tool(&path, self.folder)
        })
    }

    fn add_solution(&self, location: &Location, node: Node<'a, 'a>, problem: &mut Problem) -> Result<()> {
        let source = Source { is_tool: false, ..self.program(node)? };
        let tag = node.attribute("tag").unwrap_or_default();
        let verdicts = match tag {
            "main" | "accepted" | "do-not-run" | "failed" => Verdicts::AC,
            "wrong-answer" | "presentation-error" => Verdicts::of(&[Wa, Pc]),
            "time-limit-exceeded" => Verdicts::of(&[Tle]),
            "time-limit-exceeded-or-accepted" => Verdicts::of(&[Tle, Ac]),
            "time-limit-exceeded-or-memory-limit-exceeded" => Verdicts::of(&[Tle, Mle]),
            "memory-limit-exceeded" => Verdicts::of(&[Mle]),
            "rejected" => Verdicts::REJECTED,
            _ => return Err(self.fault(format!("the solution tag `{tag}` is not supported"))),
        };
        if tag == "main" {
            problem.authoring.reference = Some(source.clone());
        }
        let label = if tag == "rejected" { tag.into() } else { verdicts.to_string().replace("|PC", "") };
        let skip = ["do-not-run", "failed"].contains(&tag).then(|| format!("it is tagged {tag}"));
        let solution = Solution::new(
            location.label_of(&source.path),
            source,
            Expectation::new(label, vec![Rule::some(verdicts)]),
        );
        problem.solutions.push(Solution { skip, ..solution });
        Ok(())
    }

    fn recipe(&self, test: Node<'a, 'a>, generators: &[Source]) -> Result<Option<Recipe>> {
        let Some(command) = test.attribute("cmd") else { return Ok(None) };
        let words =
            shlex::split(command).unwrap_or_else(|| command.split_whitespace().map(String::from).collect());
        let (name, args) = words.split_first().ok_or_else(|| self.fault("a test has an empty command"))?;
        let generator =
            generators.iter().find(|source| files::stem(&source.path) == files::stem(Path::new(name)));
        let file = test.attribute("from-file").map(String::from);
        file.iter().try_for_each(|name| inside_package(self.folder, name, &self.description).map(drop))?;
        Ok(generator.map(|generator| Recipe { generator: generator.clone(), args: args.to_vec(), file }))
    }

    fn number(&self, written: Option<&str>, what: &str) -> Result<Option<f64>> {
        let parse =
            |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
        written
            .map(|text| {
                parse(text).ok_or_else(|| self.fault(format!("{what} is \"{text}\", which is no number")))
            })
            .transpose()
    }

    fn add_tests(&self, testset: Node<'a, 'a>, problem: &mut Problem) -> Result<()> {
        let required = |name| {
            self.number(text(testset, name), name)?.ok_or_else(|| self.fault(format!("<{name}> is missing")))
        };
        let time = duration_from_seconds(required("time-limit")? / 1e3).map_err(|cause| self.fault(cause))?;
        problem.limits = Limits { time, memory: required("memory-limit")? as u64, ..Limits::default() };
        let nodes = all(testset, "tests/test");
        let count =
            nodes.len().max(self.number(text(testset, "test-count"), "test-count")?.unwrap_or(0.0) as usize);
        if count > walk::FILE_LIMIT {
            return Err(self.fault(format!("it has more than {} tests", walk::FILE_LIMIT)));
        }
        let path = |pattern: &str, default: &str, number| {
            let name = numbered(text(testset, pattern).unwrap_or(default), number)
                .with_context(|| self.fault(format!("<{pattern}> has no %d")))?;
            inside_package(self.folder, &name, &self.description)
        };
        let generators = self.programs("files/executables/executable")?;
        let root = problem.add_group(None, Group::default());
        let mut groups: HashMap<&str, (usize, Arc<TestOptions>)> = HashMap::new();
        let mut has_points = false;
        for number in 1..=count {
            let node = nodes.get(number - 1);
            let attribute = |name| node.and_then(|node| node.attribute(name));
            let (group, options) =
                groups.entry(attribute("group").unwrap_or_default()).or_insert_with_key(|&name| {
                    let args = ["--testset", MAIN_TESTSET, "--group", name].map(String::from)
                        [..if name.is_empty() { 2 } else { 4 }]
                        .to_vec();
                    let options =
                        TestOptions { validator_args: vec![(String::new(), args)], ..TestOptions::default() };
                    (
                        problem.add_group(Some(root), Group { name: name.into(), ..Group::default() }),
                        Arc::new(options),
                    )
                });
            let (input, answer) = (
                path("input-path-pattern", "tests/%02d", number)?,
                path("answer-path-pattern", "tests/%02d.a", number)?,
            );
            let recipe = node
                .filter(|_| !input.exists())
                .map(|&node| self.recipe(node, &generators))
                .transpose()?
                .flatten();
            if recipe.is_none() && !input.exists() {
                bail!("{} is missing, and the package has no generator for it", shown(&input));
            }
            let points = self.number(attribute("points"), "a test's points")?;
            has_points |= points.is_some();
            *problem.groups[*group].max_points.get_or_insert(0.0) += points.unwrap_or(0.0);
            let test = Test {
                name: files::name(&input).into(),
                input: input.exists().then_some(input),
                answer: answer.exists().then_some(answer),
                recipe,
                answer_by_reference: true,
                is_sample: attribute("sample") == Some("true"),
                worth: Some(points.unwrap_or(0.0)),
                options: options.clone(),
                ..Test::default()
            };
            problem.add_test(*group, test);
        }
        for node in all(testset, "groups/group") {
            let index_of = |name: Option<&str>| groups.get(name?).map(|(index, _)| *index);
            let Some(index) = index_of(node.attribute("name")) else { continue };
            let stated = self.number(node.attribute("points"), "a group's points")?;
            has_points |= stated.is_some();
            let group = &mut problem.groups[index];
            if node.attribute("points-policy") == Some("complete-group") {
                group.max_points = stated.or(group.max_points);
                group.aggregate = Aggregate::AllOrNothing(group.max_points.unwrap_or(0.0));
            }
            group.requires = all(node, "dependencies/dependency")
                .iter()
                .filter_map(|other| index_of(other.attribute("group")))
                .collect();
            if group.requires.iter().any(|&required| required >= index) {
                return Err(self.fault(format!(
                    "the group {} depends on a later one, which is not supported",
                    group.name
                )));
            }
        }
        if has_points {
            let max = problem.groups.iter().filter_map(|group| group.max_points).sum();
            problem.scoring = Scoring::Points { max: Some(max), checker_gives: CheckerScore::Points };
        }
        Ok(())
    }
}
