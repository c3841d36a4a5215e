//! A native problem's tests, on disk or generated, and the groups that their folders form.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use toml::Spanned;

use super::layers::{Layer, Layers};
use crate::config::problem_file::{GroupFile, GroupScoring, ProblemFile};
use crate::config::toml_file::TomlFile;
use crate::files;
use crate::formats::pairing::{self, Pair};
use crate::model::groups::{Aggregate, Group, Member};
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::{Problem, Recipe, Source, Test};
use crate::text::did_you_mean;

const SAMPLE: &str = "sample";

/// A test that is yet to be added to its group.
struct UnplacedTest {
    name: String,
    group: String,
    pair: Pair,
}

/// `paths` are the files below `folder`.
pub fn read(
    layers: &Layers,
    folder: &Path,
    paths: Vec<PathBuf>,
    of_other_tools: Vec<(&str, Test)>,
    problem: &mut Problem,
) -> Result<()> {
    let Layer { file, keys, .. } = layers.with(|keys| !keys.generate.is_empty());
    let recipes = recipes(file, keys, problem.authoring.generator.as_ref())?;
    let mut pairs = pairing::pair(folder, paths, |name| recipes.contains_key(name))?;
    for name in recipes.keys() {
        pairs.entry(name.clone()).or_default();
    }

    // The groups of `problem.toml`, in the order in which it lists them.
    let Layer { file, keys, .. } = layers.with(|keys| !keys.groups.is_empty());
    let mut declared: Vec<_> = keys.groups.iter().collect();
    declared.sort_by_key(|(name, _)| name.span().start);
    let positions = declared.iter().map(|(name, _)| name.get_ref().as_str()).zip(0..).collect();

    let root = problem.add_group(None, Group::default());
    add_foreign_tests(of_other_tools, &pairs, root, problem);
    let indices = add_tests(in_order(pairs, &positions), recipes, root, problem);
    for (name, group_settings) in declared {
        let index = find_group(name, &indices, file)?;
        problem.groups[index].requires = required_groups(index, group_settings, &indices, file)?;
        set_points(index, group_settings, problem);
    }

    let max = problem.groups.iter().filter_map(|group| group.max_points).reduce(|sum, points| sum + points);
    if max.is_some() {
        problem.scoring = Scoring::Points { max, checker_gives: CheckerScore::Share };
    }
    Ok(())
}

/// The entries of `[generate]`, by test name.
fn recipes(
    file: &TomlFile,
    settings: &ProblemFile,
    generator: Option<&Source>,
) -> Result<HashMap<String, Recipe>> {
    let mut recipes = HashMap::new();
    for (key, args) in &settings.generate {
        let name = key.get_ref();
        let error = |cause: &str| file.error(key.span(), cause);
        if !files::stays_below(name) || name.split('/').any(files::is_litter) {
            return Err(error("a test's name is a path below tests/, such as \"large/07\""));
        }

        let generator =
            generator.ok_or_else(|| error("[generate] needs a generator.EXT beside this file"))?;
        let args =
            shlex::split(args.get_ref()).ok_or_else(|| error("a quote in these arguments is not closed"))?;
        recipes.insert(name.clone(), Recipe { generator: generator.clone(), args, file: None });
    }
    Ok(recipes)
}

/// Samples come first, then the declared groups by their `positions`, then the rest.
fn in_order(pairs: BTreeMap<String, Pair>, positions: &HashMap<&str, usize>) -> Vec<UnplacedTest> {
    let mut tests: Vec<_> = pairs
        .into_iter()
        .map(|(name, pair)| UnplacedTest { group: group_of(&name, positions).into(), name, pair })
        .collect();

    let rank = |test: &UnplacedTest| {
        let position = positions.get(test.group.as_str()).copied().unwrap_or(usize::MAX);
        (!is_sample(&test.name), position)
    };
    tests
        .sort_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| alphanumeric_sort::compare_str(&a.name, &b.name)));
    tests
}

/// The deepest of a test's folders that is declared, or else the topmost.
fn group_of<'a>(test: &'a str, declared: &HashMap<&str, usize>) -> &'a str {
    let mut folders = test.rmatch_indices('/').map(|(at, _)| &test[..at]);
    let deepest_declared = folders.find(|folder| declared.contains_key(folder));
    let topmost = test.split_once('/').map(|(folder, _)| folder);
    deepest_declared.or(topmost).unwrap_or_default()
}

fn is_sample(name: &str) -> bool {
    name.get(..SAMPLE.len()).is_some_and(|start| start.eq_ignore_ascii_case(SAMPLE))
}

/// They come first, as samples do. One whose name is taken gets its tool's name in front.
fn add_foreign_tests(
    tests: Vec<(&str, Test)>,
    own: &BTreeMap<String, Pair>,
    root: usize,
    problem: &mut Problem,
) {
    if tests.is_empty() {
        return;
    }
    let group =
        problem.add_group(Some(root), Group { aggregate: Aggregate::AllOrNothing(0.0), ..Group::default() });
    let mut taken: HashSet<_> = own.keys().cloned().collect();
    for (tool, mut test) in tests {
        let numbered = (2..).map(|number| format!("{tool}/{}-{number}", test.name));
        let mut names = [test.name.clone(), format!("{tool}/{}", test.name)].into_iter().chain(numbered);
        test.name = names.find(|name| !taken.contains(name)).unwrap_or_default();
        taken.insert(test.name.clone());
        problem.add_test(group, test);
    }
}

/// Returns the index of each group by its name.
fn add_tests(
    tests: Vec<UnplacedTest>,
    mut recipes: HashMap<String, Recipe>,
    root: usize,
    problem: &mut Problem,
) -> HashMap<String, usize> {
    let mut indices = HashMap::new();
    for UnplacedTest { name, group, pair } in tests {
        let group = *indices.entry(group).or_insert_with_key(|name| {
            let group =
                Group { name: name.clone(), aggregate: Aggregate::AllOrNothing(0.0), ..Group::default() };
            problem.add_group(Some(root), group)
        });

        let recipe = recipes.remove(&name);
        // An answer on disk belongs to the input on disk, and not to a generated one.
        let answer = if pair.input.is_some() { pair.answer } else { None };
        let test = Test {
            is_sample: is_sample(&name),
            name,
            input: pair.input,
            answer,
            answer_by_reference: recipe.is_some() && problem.task.yields_answer(),
            recipe,
            worth: Some(0.0),
            options: problem.test_options.clone(),
            ..Test::default()
        };
        problem.add_test(group, test);
    }
    indices
}

fn find_group(key: &Spanned<String>, indices: &HashMap<String, usize>, file: &TomlFile) -> Result<usize> {
    let name = key.get_ref();
    indices.get(name).copied().ok_or_else(|| {
        let advice = did_you_mean(name, indices.keys().map(String::as_str));
        file.error(key.span(), format!("there are no tests in tests/{name}/{advice}"))
    })
}

fn required_groups(
    group: usize,
    settings: &GroupFile,
    indices: &HashMap<String, usize>,
    file: &TomlFile,
) -> Result<Vec<usize>> {
    let mut required = Vec::new();
    for name in &settings.requires {
        let index = find_group(name, indices, file)?;
        if index >= group {
            return Err(file.error(name.span(), "a group can require only groups that are listed before it"));
        }
        required.push(index);
    }
    Ok(required)
}

/// Sets what a group and each of its tests are worth.
fn set_points(group: usize, settings: &GroupFile, problem: &mut Problem) {
    let group = &mut problem.groups[group];
    group.max_points = settings.points.map(|points| points.0);

    let points = group.max_points.unwrap_or(0.0);
    let (aggregate, worth) = match settings.scoring {
        GroupScoring::All => (Aggregate::AllOrNothing(points), points),
        GroupScoring::Sum => (Aggregate::Sum, points / group.members.len() as f64),
        GroupScoring::Min => (Aggregate::Min, points),
    };
    group.aggregate = aggregate;
    for &member in &group.members {
        if let Member::Test(test) = member {
            problem.tests[test].worth = Some(worth);
        }
    }
}
