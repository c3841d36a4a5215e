//! What `[groups]` in problem.toml says: points, requirements, and tests that count in several groups.

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use toml::Spanned;

use crate::config::problem_file::{GroupFile, GroupScoring};
use crate::config::toml_file::TomlFile;
use crate::model::Problem;
use crate::model::groups::{Aggregate, Member};
use crate::model::scoring::{CheckerScore, Scoring};
use crate::text::did_you_mean;

/// The limit is far above any contest's, and low enough to follow `include` by recursion.
const MOST_INCLUDING_GROUPS: usize = 500;

pub type Declared<'a> = (&'a Spanned<String>, &'a GroupFile);

/// The index of each group, by its name.
type Indices = HashMap<String, usize>;

pub fn apply(file: &TomlFile, declared: &[Declared], indices: &Indices, problem: &mut Problem) -> Result<()> {
    let mut includes = Includes::read(file, declared, indices, problem)?;
    for &(name, keys) in declared {
        let index = find_group(name, indices, file)?;
        includes.follow(index, problem)?;
        problem.groups[index].requires = required_groups(index, keys, indices, file)?;
        problem.groups[index].is_public = keys.public;
        set_points(index, keys, problem);
    }

    let max = problem.groups.iter().filter_map(|group| group.max_points).reduce(|sum, points| sum + points);
    if max.is_some() {
        problem.scoring = Scoring::Points { max, checker_gives: CheckerScore::Share };
    }
    Ok(())
}

fn find_group(key: &Spanned<String>, indices: &Indices, file: &TomlFile) -> Result<usize> {
    let name = key.get_ref();
    indices.get(name).copied().ok_or_else(|| {
        let advice = did_you_mean(name, indices.keys().map(String::as_str));
        file.error(key.span(), format!("there are no tests in tests/{name}/{advice}"))
    })
}

struct Includes<'a> {
    file: &'a TomlFile,
    /// For each group, this has what it includes by name and has not been given yet.
    pending: HashMap<usize, Vec<(&'a Spanned<String>, Member)>>,
    /// For each group, this has all the groups that it includes, directly or not.
    reached: HashMap<usize, BTreeSet<usize>>,
    /// The groups that are being followed, the outermost first.
    path: Vec<usize>,
}

impl<'a> Includes<'a> {
    fn read(file: &'a TomlFile, all: &[Declared<'a>], indices: &Indices, problem: &Problem) -> Result<Self> {
        let mut pending = HashMap::<_, Vec<_>>::new();
        let mut tests = HashMap::new();
        for (group, keys) in all.iter().filter(|(_, keys)| !keys.include.is_empty()) {
            if pending.len() == MOST_INCLUDING_GROUPS {
                let cause = format!("more than {MOST_INCLUDING_GROUPS} groups have an `include`");
                return Err(file.error(group.span(), cause));
            }
            if tests.is_empty() {
                tests = problem.tests.iter().map(|test| test.name.as_str()).zip(0..).collect();
            }
            for key in &keys.include {
                let name = key.get_ref().trim_end_matches('/');
                let member = match (indices.get(name), tests.get(name.trim_end_matches(".in"))) {
                    (Some(&group), _) => Member::Group(group),
                    (None, Some(&test)) => Member::Test(test),
                    (None, None) => {
                        let known = indices.keys().map(String::as_str).chain(tests.keys().copied());
                        let cause =
                            format!("there is no group or test `{name}`{}", did_you_mean(name, known));
                        return Err(file.error(key.span(), cause));
                    }
                };
                pending.entry(indices[group.get_ref()]).or_default().push((key, member));
            }
        }
        Ok(Self { file, pending, reached: HashMap::new(), path: Vec::new() })
    }

    /// Gives a group all that it includes, and all that those include.
    fn follow(&mut self, group: usize, problem: &mut Problem) -> Result<()> {
        self.path.push(group);
        let (mut groups, mut tests) = (BTreeSet::new(), BTreeSet::new());
        for (key, named) in self.pending.remove(&group).unwrap_or_default() {
            let Member::Group(other) = named else {
                tests.extend(named.test());
                continue;
            };
            if let Some(start) = self.path.iter().position(|&outer| outer == other) {
                let circle = self.path[start..].iter().chain([&other]);
                let names: Vec<_> = circle.map(|&group| problem.groups[group].name.as_str()).collect();
                let cause = format!("these groups include each other: {}", names.join(" -> "));
                return Err(self.file.error(key.span(), cause));
            }
            self.follow(other, problem)?;
            groups.insert(other);
            groups.extend(&self.reached[&other]);
            tests.extend(problem.groups[other].members.iter().filter_map(|member| member.test()));
        }
        self.path.pop();

        for test in tests {
            problem.include_test(group, test);
        }
        // A group's first failure is the first that is run.
        problem.groups[group].members.sort_by_key(|member| member.test());
        for &inner in &groups {
            problem.groups[inner].included_in.push(group);
        }
        self.reached.entry(group).or_insert(groups);
        Ok(())
    }
}

fn required_groups(group: usize, keys: &GroupFile, indices: &Indices, file: &TomlFile) -> Result<Vec<usize>> {
    let mut required = Vec::new();
    for name in &keys.requires {
        let index = find_group(name, indices, file)?;
        if index >= group {
            return Err(file.error(name.span(), "a group can require only groups that are listed before it"));
        }
        required.push(index);
    }
    Ok(required)
}

/// Sets what a group and each of its tests are worth.
fn set_points(group: usize, keys: &GroupFile, problem: &mut Problem) {
    let group = &mut problem.groups[group];
    group.max_points = keys.points.map(|points| points.0);

    let points = group.max_points.unwrap_or(0.0);
    let (aggregate, worth) = match keys.scoring {
        GroupScoring::All => (Aggregate::AllOrNothing(points), points),
        GroupScoring::Sum => (Aggregate::Sum, points / group.members.len() as f64),
        GroupScoring::Min => (Aggregate::Min, points),
    };
    group.aggregate = aggregate;
    group.included_worth = worth;
    for test in group.own_tests() {
        problem.tests[test].worth = Some(worth);
    }
}
