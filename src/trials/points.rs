//! The group that a new test joins, and whether it bears on the problem's score.

use std::cmp::Reverse;

use anyhow::{Result, anyhow};

use crate::engine::Prepared;
use crate::engine::data::Data;
use crate::engine::tools::validator;
use crate::exec::pool::Slot;
use crate::model::{Problem, Test};
use crate::walk;

#[derive(Default)]
pub struct Placement {
    /// The problem has points, and the test is in no group that has any.
    pub is_for_no_points: bool,
    /// The groups with points whose constraints it meets, if a validator can tell.
    pub meets: Option<Vec<String>>,
}

impl Placement {
    /// An input that is not among the problem's tests has no `name`.
    pub fn of(prepared: &Prepared, slot: &mut Slot, name: Option<&str>, input: &Data) -> Result<Self> {
        let problem = prepared.problem();
        Ok(Self {
            is_for_no_points: name
                .is_some_and(|name| !problem.counts_for_points(&blank_test_called(problem, name))),
            meets: validator::groups_met(prepared, slot, input)?,
        })
    }
}

/// The group that `--group` names.
pub fn chosen_group(problem: &Problem, name: &str) -> Result<usize> {
    problem.group_called(name.trim_end_matches('/')).map_err(|cause| anyhow!(cause))
}

/// A test with no data, in the groups that its name puts it in.
pub fn blank_test_called(problem: &Problem, name: &str) -> Test {
    match group_of(problem, name) {
        Some(group) => problem.blank_test_in(group),
        None => problem.blank_test(None),
    }
}

/// A blank test for each group with points, or else one for the whole problem. A group that another includes has
/// none, since that one takes all of its inputs. The group with the largest test is the likeliest to take any.
pub fn widest_groups(problem: &Problem) -> Vec<Test> {
    let tests_of = |group: usize| problem.groups[group].members.iter().filter_map(|member| member.test());
    let has_points = |group: &usize| {
        problem.groups[*group].max_points.is_some_and(|points| points > 0.0)
            && tests_of(*group).next().is_some()
    };
    let mut groups: Vec<_> = (0..problem.groups.len()).filter(has_points).collect();
    groups.retain(|&group| !problem.groups[group].included_in.iter().any(has_points));
    if groups.is_empty() {
        return vec![problem.blank_test(None)];
    }
    let size_of = |test: usize| problem.tests[test].input.as_deref().map(walk::size);
    groups.sort_by_cached_key(|&group| Reverse((tests_of(group).map(size_of).max(), group)));
    groups.into_iter().map(|group| problem.blank_test_in(group)).collect()
}

/// The group in whose folder a test of this name lies.
pub fn group_of(problem: &Problem, test_name: &str) -> Option<usize> {
    let mut folders = test_name.rmatch_indices('/').map(|(at, _)| &test_name[..at]);
    folders.find_map(|folder| problem.groups.iter().position(|group| group.name == folder))
}
