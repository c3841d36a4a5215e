//! A problem's groups as the folders of `data/`. A test that is in several groups is in each one's folder.

use std::collections::BTreeSet;

use super::package::{Package, in_order};
use crate::config::problem_file::GroupScoring;
use crate::formats::statement::is_shown_as_it_is;
use crate::model::Problem;
use crate::model::groups::{Aggregate, Group, Member, ROOT};
use crate::text::counted;

#[derive(Clone)]
pub struct Folder {
    /// The path starts below `data/`.
    pub path: String,
    /// The group whose constraints its tests must meet.
    pub group: usize,
    pub tests: Vec<usize>,
    pub points: f64,
    pub rule: GroupScoring,
    /// The paths of folders that must pass.
    pub requires: Vec<String>,
}

/// The samples come first, if there are any.
pub struct Layout(pub Vec<Folder>);

pub const SAMPLE: &str = "sample";
pub const SECRET: &str = "secret";

impl Folder {
    fn new(group: usize, tests: Vec<usize>, points: f64, rule: GroupScoring) -> Self {
        Self { path: String::new(), group, tests, points, rule, requires: Vec::new() }
    }

    /// Returns what each of the folder's tests can earn.
    pub fn worth(&self) -> f64 {
        if self.rule == GroupScoring::Sum { self.points / self.tests.len() as f64 } else { self.points }
    }

    pub fn takes_shares(&self) -> bool {
        self.rule != GroupScoring::All
    }
}

impl Layout {
    pub fn of(problem: &Problem, package: &mut Package) -> Self {
        // Systems hand out all in `sample/`, so a sample whose files are secret goes with the other tests.
        let is_sample: Vec<_> = problem.tests.iter().map(|test| is_shown_as_it_is(problem, test)).collect();
        let mut secret = Vec::new();
        for index in 0..problem.groups.len() {
            if !problem.scoring.has_points() {
                secret.extend(unscored(problem, index, &is_sample, package));
                continue;
            }
            match scored(problem, index) {
                Ok(folders) => secret.extend(folders),
                Err(reason) => package.refuse(format!("the group {} {reason}", shown_name(problem, index))),
            }
        }
        secret.retain(|folder| folder.points > 0.0 || folder.tests.iter().any(|&test| !is_sample[test]));

        let samples: Vec<_> = (0..problem.tests.len()).filter(|&test| is_sample[test]).collect();
        let group = samples.first().map(|&first| problem.tests[first].group);
        let of_samples = group.map(|group| Folder::new(group, samples, 0.0, GroupScoring::All));
        if secret.is_empty() && of_samples.is_some() {
            package.note("the format needs secret tests, so the samples are those too");
            secret.extend(of_samples.clone());
        }
        name_folders(problem, &mut secret);

        let of_samples = of_samples.map(|folder| Folder { path: SAMPLE.into(), ..folder });
        let mut layout = Self(of_samples.into_iter().chain(secret).collect());
        layout.add_requirements(problem, package);

        let placed: BTreeSet<_> = layout.0.iter().flat_map(|folder| folder.tests.clone()).collect();
        let mut left_out = (0..problem.tests.len()).filter(|test| !placed.contains(test));
        if let Some(first) = left_out.next() {
            let (name, all) = (&problem.tests[first].name, counted(1 + left_out.count(), "test"));
            package.note(format!(
                "what counts for nothing and is no public sample is left out: {all}, from {name} on"
            ));
        }
        layout
    }

    pub fn secret(&self) -> impl Iterator<Item = &Folder> {
        self.0.iter().filter(|folder| folder.path != SAMPLE)
    }

    /// Where the format has no word for a requirement, a group that needs all its tests gets the required ones too.
    fn add_requirements(&mut self, problem: &Problem, package: &mut Package) {
        for index in 0..self.0.len() {
            let Folder { group, rule, ref path, .. } = self.0[index];
            let required = required_groups(problem, group);
            if required.is_empty() || path == SAMPLE {
                continue;
            }
            let holds = |test: &usize| problem.groups_of(*test).any(|holder| required.contains(&holder));
            let tests: BTreeSet<_> = (0..problem.tests.len()).filter(holds).collect();
            let is_required = |folder: &&Folder| folder.tests.iter().all(|test| tests.contains(test));
            let earlier: Vec<_> = self.0[..index].iter().filter(is_required).collect();
            let covered: BTreeSet<_> = earlier.iter().flat_map(|folder| folder.tests.clone()).collect();

            let caps_shares = problem.groups[group].aggregate.takes_shares();
            let is_plain =
                covered == tests && !caps_shares && !earlier.iter().any(|folder| folder.takes_shares());
            if !package.is_legacy() && problem.scoring.has_points() && is_plain {
                self.0[index].requires = earlier.iter().map(|folder| folder.path.clone()).collect();
            } else if rule == GroupScoring::All || (rule == GroupScoring::Min && caps_shares) {
                // Without points, the first failure decides anyway.
                if problem.scoring.has_points() {
                    let all: BTreeSet<_> = tests.iter().chain(&self.0[index].tests).copied().collect();
                    self.0[index].tests = all.into_iter().collect();
                }
            } else {
                let remedy = if is_plain { "; --spec 2025-09 --for other has that" } else { "" };
                let name = shown_name(problem, group);
                package.refuse(format!("the group {name} gives partial points and requires another{remedy}"));
            }
        }
    }
}

fn shown_name(problem: &Problem, group: usize) -> &str {
    Some(problem.groups[group].name.as_str()).filter(|name| !name.is_empty()).unwrap_or("of all tests")
}

/// Returns the groups that a group requires, directly or through others.
fn required_groups(problem: &Problem, group: usize) -> BTreeSet<usize> {
    let direct = |group: usize| {
        problem.groups_around(group).flat_map(|around| problem.groups[around].requires.clone())
    };
    let mut found = BTreeSet::new();
    let mut queue: Vec<_> = direct(group).collect();
    while let Some(next) = queue.pop() {
        if found.insert(next) {
            queue.extend(direct(next));
        }
    }
    found
}

fn name_folders(problem: &Problem, folders: &mut [Folder]) {
    if let [only] = folders
        && !problem.scoring.has_points()
    {
        only.path = SECRET.into();
        return;
    }
    let name = |folder: &Folder| match problem.groups[folder.group].name.trim_start_matches("secret/") {
        "" | SECRET => "tests",
        name => name,
    };
    let names = in_order(folders.iter().map(name));
    for (folder, name) in folders.iter_mut().zip(names) {
        folder.path = format!("{SECRET}/{name}");
    }
}

fn unscored(problem: &Problem, index: usize, is_sample: &[bool], package: &mut Package) -> Option<Folder> {
    let group = &problem.groups[index];
    if group.accept_if_any || matches!(group.aggregate, Aggregate::Custom(_)) {
        let name = shown_name(problem, index);
        package.refuse(format!("the group {name} has a rule of its own for its verdict"));
    }
    let mut tests: Vec<_> = group.members.iter().filter_map(|member| member.test()).collect();
    tests.retain(|&test| problem.tests[test].group == index && !is_sample[test]);
    (!tests.is_empty()).then(|| Folder::new(index, tests, 0.0, GroupScoring::All))
}

/// Turns a group with points into folders. The text of an error is meant to follow the group's name.
fn scored(problem: &Problem, index: usize) -> Result<Vec<Folder>, &'static str> {
    let group = &problem.groups[index];
    if problem.groups_around(index).any(|around| problem.groups[around].ignored) {
        return Ok(Vec::new());
    }
    let tests: Vec<_> = group.members.iter().filter_map(|member| member.test()).collect();
    let has_groups = tests.len() < group.members.len();
    if has_groups && group.aggregate != Aggregate::Sum {
        return Err("does not add up the points of the groups in it");
    }
    if tests.is_empty() {
        return Ok(Vec::new());
    }
    if tests.iter().any(|&test| problem.tests[test].reject_score != 0.0) {
        return Err("gives points for failing");
    }

    let worths = worths(problem, group).ok_or("has no greatest score")?;
    let is_even = worths.iter().all(|&worth| worth == worths[0]);
    let one = |points, rule| Ok(vec![Folder::new(index, tests.clone(), points, rule)]);
    let total = || group.max_points.filter(|_| index != ROOT && !has_groups).unwrap_or(worths.iter().sum());
    match group.aggregate {
        Aggregate::AllOrNothing(points) => one(points, GroupScoring::All),
        Aggregate::LeastShare(points) => one(points, GroupScoring::Min),
        Aggregate::Min if is_even && worths[0] == 0.0 => one(0.0, GroupScoring::All),
        Aggregate::Min if is_even => one(worths[0], GroupScoring::Min),
        Aggregate::Sum | Aggregate::Mean if group.stop_at_failure => {
            Err("stops counting at its first failure")
        }
        Aggregate::Mean if is_even => one(worths[0], GroupScoring::Sum),
        Aggregate::Sum | Aggregate::EachShare(_) if is_even => {
            let sum = worths[0] * worths.len() as f64;
            // Thirds of 100 add up to 100.
            one(if (total() - sum).abs() < 1e-6 { total() } else { sum }, GroupScoring::Sum)
        }
        Aggregate::Sum | Aggregate::EachShare(_) => {
            let alone = |(&test, worth)| Folder::new(index, vec![test], worth, GroupScoring::Sum);
            Ok(tests.iter().zip(worths).map(alone).collect())
        }
        Aggregate::Custom(_) => Err("has a scorer of its own"),
        _ => Err("takes neither the sum nor the least of equal tests"),
    }
}

/// Returns what each of the group's tests is worth, in their order.
fn worths(problem: &Problem, group: &Group) -> Option<Vec<f64>> {
    if let Aggregate::EachShare(worths) = &group.aggregate {
        return Some(worths.clone());
    }
    let mut worths = Vec::new();
    for member in &group.members {
        match *member {
            Member::Test(test) => worths.push(problem.tests[test].worth?),
            Member::Included(_) => worths.push(group.included_worth),
            Member::Group(_) => {}
        }
    }
    Some(worths)
}
