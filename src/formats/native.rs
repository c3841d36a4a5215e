//! This judge's own format: a folder with `tests/`, and perhaps `problem.toml` and some programs.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};

use super::pairing::{self, Pair};
use super::programs;
use super::reader::{Format, Kind, Location, Surroundings};
use super::solutions::{self, TOOL_NAMES};
use crate::compare::Comparison;
use crate::config::WORKSPACE_FILE;
use crate::config::problem_file::{GroupScoring, PROBLEM_FILE, ProblemFile};
use crate::config::toml_file::TomlFile;
use crate::files::{self, shown};
use crate::model::groups::{Aggregate, Group, Member};
use crate::model::policies::Policies;
use crate::model::scoring::{CheckerScore, Scoring};
use crate::model::task::{Checker, Protocol, Streams, Task};
use crate::model::test_names::TEST_FOLDERS;
use crate::model::{Limits, Problem, Recipe, Source, Test, TestOptions, Validator};
use crate::text::did_you_mean;
use crate::walk;

const STATEMENTS: [&str; 4] = ["statement.md", "statement.txt", "statement.tex", "statement.pdf"];
const REFERENCE_NAMES: [&str; 2] = ["reference", "brute"];
const SAMPLE: &str = "sample";

pub const DECLARED: Format =
    Format { kind: Kind::Declared, is_at: is_declared_at, read, solutions_folder: "solutions" };
pub const BARE: Format = Format { kind: Kind::Bare, is_at: is_bare_at, ..DECLARED };

fn is_declared_at(folder: &Path) -> bool {
    folder.join(PROBLEM_FILE).exists()
}

fn is_bare_at(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).exists();
    let has_tests = TEST_FOLDERS.iter().any(|name| folder.join(name).is_dir());
    (has_tests || STATEMENTS.into_iter().any(has)) && !has(WORKSPACE_FILE)
}

/// Where a problem's tests are, or are to go.
pub fn tests_folder(problem: &Path) -> PathBuf {
    TEST_FOLDERS
        .iter()
        .map(|name| problem.join(name))
        .find(|path| path.is_dir())
        .unwrap_or(problem.join(TEST_FOLDERS[0]))
}

fn read(surroundings: &Surroundings, location: &Location) -> Result<Problem> {
    let tests = tests_folder(&location.folder);
    read_with_tests(surroundings, &location.id, &location.folder, &tests, |_| true)
}

/// `is_wanted` sees the path of each file below `tests`.
pub fn read_with_tests(
    surroundings: &Surroundings,
    id: &str,
    folder: &Path,
    tests: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<Problem> {
    let mut problem = Problem::new(id, folder, "native", Policies::editable(tests.into()));
    fill_in(surroundings, &mut problem, tests, is_wanted)?;
    Ok(problem)
}

fn fill_in(
    surroundings: &Surroundings,
    problem: &mut Problem,
    tests: &Path,
    is_wanted: impl Fn(&str) -> bool,
) -> Result<()> {
    let path = problem.folder.join(PROBLEM_FILE);
    let file = if path.exists() { TomlFile::read(&path)? } else { TomlFile { path, text: String::new() } };
    let settings: ProblemFile = file.parse()?;
    let rules = settings.rules().over(&surroundings.settings.defaults);
    problem.limits = rules.limits_over(Limits::default());
    problem.description.title.clone_from(&settings.title);
    problem.description.origin.clone_from(&settings.source);

    let entries = walk::children(&problem.folder)?;
    let named = |name: &str| entries.iter().find(|entry| files::name(entry) == name);
    problem.description.statement.extend(STATEMENTS.into_iter().find_map(named).cloned());
    let [checker, interactor, validator, generator] =
        TOOL_NAMES.map(|name| tool(&entries, name, &problem.folder));
    let protocol = rules.protocol.unwrap_or_default();
    problem.checkers.extend(checker?.map(|source| Checker { source, protocol }));
    problem.task = match interactor? {
        Some(source) => Task::Interactive(Checker { source, protocol }),
        None => Task::Batch(Streams {
            input_file: settings.input_file.clone().map(|name| name.0),
            output_file: settings.output_file.clone().map(|name| name.0),
        }),
    };
    let valid: &[i32] = if protocol == Protocol::Kattis { &[0, 42] } else { &[0] };
    problem.authoring.validators.extend(validator?.map(|source| Validator { source, valid }));
    problem.authoring.generator = generator?;
    if let Some(interactive) =
        settings.interactive.as_ref().filter(|flag| *flag.get_ref() && matches!(problem.task, Task::Batch(_)))
    {
        let advice = format!(
            "the problem is interactive, but has no interactor; `judge new {} --interactor` starts one",
            problem.id
        );
        return Err(file.error(interactive.span(), advice));
    }

    let recipes = recipes(&file, &settings, problem)?;
    let mut pairs = pairing::pair(tests, is_wanted, |name| recipes.contains_key(name))?;
    recipes.keys().for_each(|name| _ = pairs.entry(name.clone()).or_default());
    let options =
        TestOptions { comparison: rules.comparison_over(Comparison::default()), ..TestOptions::default() };
    problem.test_options = Arc::new(options);
    add_tests(problem, &file, &settings, pairs, recipes)?;

    let sources = solutions::of_problem(surroundings, problem)?;
    problem.authoring.reference = reference(&file, &settings, &sources, &entries, problem)?;
    problem.solutions =
        sources.into_iter().map(|source| solutions::describe(surroundings, problem, source)).collect();
    Ok(())
}

/// The program called `name`. One in an unknown language is found too, and fails by name when it is
/// built: going on without a checker would give wrong verdicts.
fn tool(entries: &[PathBuf], name: &str, home: &Path) -> Result<Option<Source>> {
    const NOT_SOURCE: [&str; 13] =
        ["", "h", "hpp", "md", "txt", "toml", "exe", "o", "d", "class", "pdb", "out", "dSYM"];
    let is_program = |path: &Path| {
        !NOT_SOURCE.contains(&files::extension(path)) || path.is_dir() && path.extension().is_none()
    };
    let mut found =
        entries.iter().filter(|path| files::stem(path).eq_ignore_ascii_case(name) && is_program(path));
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => {
            bail!("both {} and {} could be the {name}; keep one", shown(first), shown(second))
        }
        (found, _) => Ok(found.map(|path| Source {
            is_tool: true,
            ..programs::cargo_package(path, home).unwrap_or(programs::tool(path, home))
        })),
    }
}

fn recipes(file: &TomlFile, settings: &ProblemFile, problem: &Problem) -> Result<HashMap<String, Recipe>> {
    let recipe = |(name, args): (&toml::Spanned<String>, &toml::Spanned<String>)| {
        let fail = |cause: &str| file.error(name.span(), cause);
        if !files::stays_below(name.get_ref()) || name.get_ref().split('/').any(files::is_litter) {
            return Err(fail("a test's name is a path below tests/, such as \"large/07\""));
        }
        let generator = problem
            .authoring
            .generator
            .clone()
            .ok_or_else(|| fail("[generate] needs a generator.EXT beside this file"))?;
        let args =
            shlex::split(args.get_ref()).ok_or_else(|| fail("a quote in these arguments is not closed"))?;
        Ok((name.get_ref().clone(), Recipe { generator, args, file: None }))
    };
    settings.generate.iter().map(recipe).collect()
}

fn add_tests(
    problem: &mut Problem,
    file: &TomlFile,
    settings: &ProblemFile,
    pairs: BTreeMap<String, Pair>,
    mut recipes: HashMap<String, Recipe>,
) -> Result<()> {
    let mut declared: Vec<_> = settings.groups.iter().collect();
    declared.sort_by_key(|(name, _)| name.span().start);
    let places: HashMap<&str, usize> =
        declared.iter().map(|(name, _)| name.get_ref().as_str()).zip(0..).collect();
    // The deepest declared folder, or else the topmost.
    let group_of = |name: &str| {
        let declared =
            name.rmatch_indices('/').map(|(at, _)| &name[..at]).find(|folder| places.contains_key(folder));
        declared.or(name.split_once('/').map(|(top, _)| top)).unwrap_or_default().to_owned()
    };
    let mut tests: Vec<_> = pairs.into_iter().map(|(name, pair)| (group_of(&name), name, pair)).collect();
    let rank = |group: &str, name: &str| (!is_sample(name), places.get(group).copied().unwrap_or(usize::MAX));
    tests.sort_by(|a, b| {
        rank(&a.0, &a.1).cmp(&rank(&b.0, &b.1)).then_with(|| alphanumeric_sort::compare_str(&a.1, &b.1))
    });

    let root = problem.add_group(None, Group::default());
    let mut indices = HashMap::new();
    for (group, name, Pair { input, answer }) in tests {
        let group = *indices.entry(group).or_insert_with_key(|name| {
            problem.add_group(
                Some(root),
                Group { name: name.clone(), aggregate: Aggregate::AllOrNothing(0.0), ..Group::default() },
            )
        });
        let recipe = recipes.remove(&name);
        let answer_by_reference = recipe.is_some() && problem.task.yields_answer();
        // An answer on disk belongs to the input on disk.
        let answer = answer.filter(|_| input.is_some());
        let test = Test {
            is_sample: is_sample(&name),
            name,
            input,
            answer,
            recipe,
            answer_by_reference,
            worth: Some(0.0),
            options: problem.test_options.clone(),
            ..Test::default()
        };
        problem.add_test(group, test);
    }

    let find = |name: &toml::Spanned<String>| {
        indices.get(name.get_ref()).copied().ok_or_else(|| {
            let advice = did_you_mean(name.get_ref(), indices.keys().map(String::as_str));
            file.error(name.span(), format!("there are no tests in tests/{}/{advice}", name.get_ref()))
        })
    };
    for (name, settings) in declared {
        let index = find(name)?;
        for required in &settings.requires {
            if find(required)? >= index {
                return Err(
                    file.error(required.span(), "a group can require only groups that are listed before it")
                );
            }
            problem.groups[index].requires.push(find(required)?);
        }
        let group = &mut problem.groups[index];
        let points = settings.points.map_or(0.0, |points| points.0);
        let (aggregate, worth) = match settings.scoring {
            GroupScoring::All => (Aggregate::AllOrNothing(points), points),
            GroupScoring::Sum => (Aggregate::Sum, points / group.members.len() as f64),
            GroupScoring::Min => (Aggregate::Min, points),
        };
        (group.aggregate, group.max_points) = (aggregate, settings.points.map(|points| points.0));
        for member in &group.members {
            if let Member::Test(test) = member {
                problem.tests[*test].worth = Some(worth);
            }
        }
    }
    let max = problem.groups.iter().filter_map(|group| group.max_points).reduce(|sum, points| sum + points);
    if max.is_some() {
        problem.scoring = Scoring::Points { max, checker_gives: CheckerScore::Share };
    }
    Ok(())
}

fn is_sample(name: &str) -> bool {
    name.get(..SAMPLE.len()).is_some_and(|start| start.eq_ignore_ascii_case(SAMPLE))
}

fn reference(
    file: &TomlFile,
    settings: &ProblemFile,
    solutions: &[Source],
    entries: &[PathBuf],
    problem: &Problem,
) -> Result<Option<Source>> {
    let beside_tests = entries.iter().filter(|path| {
        path.is_file() && !["", "h", "hpp", "exe", "md", "txt"].contains(&files::extension(path))
    });
    let candidates: Vec<_> = solutions
        .iter()
        .cloned()
        .chain(beside_tests.map(|path| programs::plain(path, &problem.folder)))
        .collect();
    let Some(wanted) = &settings.reference else {
        let called = |name: &str| {
            candidates.iter().find(|source| files::stem(&source.path).eq_ignore_ascii_case(name))
        };
        return Ok(REFERENCE_NAMES.into_iter().find_map(called).cloned());
    };
    let name = wanted.get_ref();
    let by_stem = || candidates.iter().find(|source| files::stem(&source.path) == name);
    match candidates.iter().find(|source| source.path.ends_with(name)).or_else(by_stem) {
        // A problem that is handed out without its solutions can still be judged.
        None if !solutions.is_empty() => {
            let advice = did_you_mean(name, solutions.iter().map(|source| files::name(&source.path)));
            Err(file.error(wanted.span(), format!("the problem has no solution `{name}`{advice}")))
        }
        found => Ok(found.cloned()),
    }
}
