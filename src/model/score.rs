//! Groups of tests: what they earn, and when the rest of one need not run.

use anyhow::Result;

use super::Problem;
use crate::model::verdict::Verdict;

#[derive(Clone, Copy, Debug)]
pub enum Member {
    Test(usize),
    Group(usize),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Aggregate {
    /// These points if every member passes, else none.
    AllOrNothing(f64),
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// The problem's own grader decides.
    Custom,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum VerdictRule {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccept,
}

#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub parent: Option<usize>,
    pub members: Vec<Member>,
    pub aggregate: Aggregate,
    pub verdict_rule: VerdictRule,
    pub accept_if_any: bool,
    /// Members after the first that fails do not count.
    pub stop_at_failure: bool,
    /// Its result is not part of its parent's.
    pub ignored: bool,
    /// Earlier groups that must pass.
    pub requires: Vec<usize>,
    pub max_points: Option<f64>,
    pub grader_args: Vec<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Mark {
    pub verdict: Verdict,
    pub points: f64,
}

const NOT_RUN: Mark = Mark { verdict: Verdict::Skip, points: 0.0 };

pub type CustomGrader<'a> = dyn FnMut(&Group, &[Mark]) -> Result<Mark> + 'a;

impl Problem {
    /// Adds a group below `parent`, or the root, and returns its index.
    pub fn add_group(&mut self, parent: Option<usize>, group: Group) -> usize {
        let index = self.groups.len();
        parent.inspect(|&parent| self.groups[parent].members.push(Member::Group(index)));
        self.groups.push(Group { parent, ..group });
        index
    }

    pub fn add_test(&mut self, group: usize, test: super::Test) {
        self.groups[group].members.push(Member::Test(self.tests.len()));
        self.tests.push(super::Test { group, ..test });
    }

    /// A test's group, and the groups around that.
    pub fn groups_of(&self, test: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.tests[test].group), |&group| self.groups[group].parent)
    }

    /// The mark of every group, from the mark of every test; none for a test that a filter left out.
    pub fn mark_groups(&self, tests: &[Option<Mark>], grader: &mut CustomGrader) -> Result<Vec<Mark>> {
        let mut groups = vec![NOT_RUN; self.groups.len()];
        self.mark_group(0, tests, &mut groups, grader)?;
        Ok(groups)
    }

    fn mark_group(
        &self,
        index: usize,
        tests: &[Option<Mark>],
        groups: &mut [Mark],
        grader: &mut CustomGrader,
    ) -> Result<()> {
        let group = &self.groups[index];
        let (mut marks, mut cut_short, mut stopped) = (Vec::new(), false, false);
        for member in &group.members {
            let mark = match *member {
                Member::Test(test) => {
                    cut_short |= tests[test].is_none();
                    tests[test].unwrap_or(NOT_RUN)
                }
                Member::Group(child) => {
                    self.mark_group(child, tests, groups, grader)?;
                    if self.groups[child].ignored {
                        continue;
                    }
                    groups[child]
                }
            };
            if !stopped {
                marks.push(mark);
                stopped = group.stop_at_failure && mark.verdict.is_failure();
            }
        }
        let mut mark =
            if group.aggregate == Aggregate::Custom { grader(group, &marks)? } else { group.combine(&marks) };
        let allowed = group.requires.iter().all(|&required| groups[required].verdict == Verdict::Ac);
        if cut_short || !allowed {
            mark.points = 0.0;
            mark.verdict = if mark.verdict.is_failure() { mark.verdict } else { Verdict::Skip };
        }
        groups[index] = mark;
        Ok(())
    }
}

impl Group {
    fn combine(&self, marks: &[Mark]) -> Mark {
        use Verdict::*;
        const WORST_FIRST: [Verdict; 9] = [Je, Re, Mle, Tle, Ole, Wa, Pc, Skip, Ran];
        let verdicts = || marks.iter().map(|mark| mark.verdict);
        let worst = WORST_FIRST.into_iter().find(|&worst| verdicts().any(|verdict| verdict == worst));
        let verdict = match self.verdict_rule {
            _ if self.accept_if_any && verdicts().any(|verdict| verdict == Ac) => Ac,
            VerdictRule::AlwaysAccept => Ac,
            VerdictRule::FirstFailure => {
                verdicts().find(|verdict| verdict.is_failure()).or(worst).unwrap_or(Ac)
            }
            VerdictRule::WorstFailure => worst.unwrap_or(Ac),
        };
        let points = marks.iter().map(|mark| mark.points);
        let points = match self.aggregate {
            _ if marks.is_empty() => 0.0,
            Aggregate::AllOrNothing(all) if verdict == Ac => all,
            Aggregate::AllOrNothing(_) => 0.0,
            Aggregate::Sum | Aggregate::Custom => points.sum(),
            Aggregate::Mean => points.sum::<f64>() / marks.len() as f64,
            Aggregate::Min => points.fold(f64::INFINITY, f64::min),
            Aggregate::Max => points.fold(f64::NEG_INFINITY, f64::max),
        };
        // Thirds of 100 add up to 100, not to 99.99999999999999.
        Mark { verdict, points: (points * 1e9).round() / 1e9 + 0.0 }
    }
}

/// Decides, from one solution's results so far, which of its later tests are skipped.
pub struct Skips {
    /// For each group, why the rest of its own tests are skipped.
    closed: Vec<Option<String>>,
    failed: Vec<bool>,
    after_tle: bool,
}

impl Skips {
    pub fn new(problem: &Problem, after_tle: bool) -> Self {
        Self {
            closed: vec![None; problem.groups.len()],
            failed: vec![false; problem.groups.len()],
            after_tle,
        }
    }

    pub fn record(&mut self, problem: &Problem, test: usize, verdict: Verdict) {
        if verdict.is_failure() || verdict == Verdict::Skip {
            problem.groups_of(test).for_each(|group| self.failed[group] = true);
        }
        let test = &problem.tests[test];
        let group = &problem.groups[test.group];
        // Where each test earns for itself, skipping would change the score.
        let earns_alone = problem.scored
            && group.max_points != Some(0.0)
            && !matches!(group.aggregate, Aggregate::AllOrNothing(_) | Aggregate::Min);
        if verdict.is_failure() && group.stop_at_failure
            || verdict == Verdict::Tle && self.after_tle && !earns_alone
        {
            self.closed[test.group]
                .get_or_insert_with(|| format!("skipped after {verdict} on {}", test.name));
        }
    }

    pub fn reason(&self, problem: &Problem, test: usize) -> Option<String> {
        self.closed[problem.tests[test].group].clone().or_else(|| {
            let mut required = problem.groups_of(test).flat_map(|group| &problem.groups[group].requires);
            let unmet = required.find(|&&group| self.failed[group])?;
            Some(format!("skipped: it requires the group {}", problem.groups[*unmet].name))
        })
    }
}
