//! Groups of tests, and what they earn.

use anyhow::Result;
use serde::Serialize;

use super::source::Source;
use super::verdict::Verdict;

/// The group that holds all others.
pub const ROOT: usize = 0;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Group {
    pub name: String,
    pub parent: Option<usize>,
    pub members: Vec<Member>,
    pub aggregate: Aggregate,
    pub verdict_rule: VerdictRule,
    pub accept_if_any: bool,
    /// Members after the first that fails do not count.
    pub stop_at_failure: bool,
    /// Whether the group's result is left out of its parent's.
    pub ignored: bool,
    /// Earlier groups that must pass.
    pub requires: Vec<usize>,
    pub max_points: Option<f64>,
    /// Whether students see the group's own tests. Unless that is stated, they see only samples.
    pub is_public: Option<bool>,
    /// What each included test is worth here, whatever it is worth in its own group.
    pub included_worth: f64,
    /// The groups that include all of this group's tests, even those that are added later.
    pub included_in: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Member {
    Test(usize),
    /// A test of another group.
    Included(usize),
    Group(usize),
}

impl Member {
    pub fn test(self) -> Option<usize> {
        match self {
            Self::Test(test) | Self::Included(test) => Some(test),
            Self::Group(_) => None,
        }
    }
}

/// How a group's points follow from its members'.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub enum Aggregate {
    /// The group earns these points if every member passes, and else none.
    AllOrNothing(f64),
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// The group earns these points times the least share of any test. See [`Aggregate::takes_shares`].
    LeastShare(f64),
    /// Each test, in order, earns its points here times its share. See [`Aggregate::takes_shares`].
    EachShare(Vec<f64>),
    Custom(Box<Scorer>),
}

impl Aggregate {
    /// Whether the group's tests are worth 1 each, so that their points are shares. Such a group does not
    /// need the groups that it requires to pass: the least share in those caps the shares of its own tests.
    pub fn takes_shares(&self) -> bool {
        matches!(self, Self::LeastShare(_) | Self::EachShare(_))
    }
}

/// A problem's own program that gives a group's verdict and points.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scorer {
    pub source: Source,
    pub args: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum VerdictRule {
    #[default]
    FirstFailure,
    WorstFailure,
    AlwaysAccept,
}

/// The verdict and points of a test or a group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mark {
    pub verdict: Verdict,
    pub points: f64,
}

const NOT_RUN: Mark = Mark { verdict: Verdict::Skip, points: 0.0 };

/// Runs a scorer on the marks of a group's members.
pub type AskScorer<'a> = dyn FnMut(&Scorer, &[Mark]) -> Result<Mark> + 'a;

/// Marks every group, from each test's mark and its share from 0 to 1. A test that a filter left out has neither.
pub fn mark_groups(
    groups: &[Group],
    tests: &[Option<(Mark, f64)>],
    ask_scorer: &mut AskScorer,
) -> Result<Vec<Mark>> {
    let mut marker =
        Marker { groups, tests, marks: vec![NOT_RUN; groups.len()], least_shares: vec![0.0; groups.len()] };
    marker.mark_group(ROOT, ask_scorer)?;
    Ok(marker.marks)
}

struct Marker<'a> {
    groups: &'a [Group],
    tests: &'a [Option<(Mark, f64)>],
    marks: Vec<Mark>,
    /// For each group that takes shares, the least share in it and in all the groups that it requires.
    least_shares: Vec<f64>,
}

impl Marker<'_> {
    fn mark_group(&mut self, index: usize, ask_scorer: &mut AskScorer) -> Result<()> {
        let group = &self.groups[index];
        let mut members = Vec::new();
        let mut is_whole = true;
        for &member in &group.members {
            match member {
                Member::Test(test) | Member::Included(test) => {
                    is_whole &= self.tests[test].is_some();
                    let (mut mark, share) = self.tests[test].unwrap_or((NOT_RUN, 0.0));
                    if matches!(member, Member::Included(_)) {
                        mark.points = share * group.included_worth;
                    }
                    members.push(mark);
                }
                Member::Group(child) => {
                    self.mark_group(child, ask_scorer)?;
                    if !self.groups[child].ignored {
                        members.push(self.marks[child]);
                    }
                }
            }
        }
        if group.stop_at_failure
            && let Some(failure) = members.iter().position(|mark| mark.verdict.is_failure())
        {
            members.truncate(failure + 1);
        }

        let is_allowed = if group.aggregate.takes_shares() {
            self.cap_shares(index, &mut members) > 0.0
        } else {
            group.requires.iter().all(|&required| self.marks[required].verdict == Verdict::Ac)
        };
        let mut mark = group.combine(&members, ask_scorer)?;
        if !is_whole || !is_allowed {
            mark.points = 0.0;
            if !mark.verdict.is_failure() {
                mark.verdict = Verdict::Skip;
            }
        }
        self.marks[index] = mark;
        Ok(())
    }

    /// Lowers the shares of a group's members to the least in the groups that it requires, and returns that.
    fn cap_shares(&mut self, index: usize, members: &mut [Mark]) -> f64 {
        let required = self.groups[index].requires.iter();
        let cap = required.map(|&group| self.least_shares[group]).fold(1.0, f64::min);
        for member in members.iter_mut() {
            member.points = member.points.min(cap);
        }
        self.least_shares[index] = members.iter().map(|mark| mark.points).fold(cap, f64::min);
        cap
    }
}

impl Group {
    fn combine(&self, members: &[Mark], ask_scorer: &mut AskScorer) -> Result<Mark> {
        let verdict = self.verdict_of(members);
        let points = members.iter().map(|mark| mark.points);
        let points = match &self.aggregate {
            _ if members.is_empty() => 0.0,
            Aggregate::Custom(scorer) => return ask_scorer(scorer, members),
            Aggregate::AllOrNothing(all) if verdict == Verdict::Ac => *all,
            Aggregate::AllOrNothing(_) => 0.0,
            Aggregate::Sum => points.sum(),
            Aggregate::Mean => points.sum::<f64>() / members.len() as f64,
            Aggregate::Min => points.fold(f64::INFINITY, f64::min),
            Aggregate::Max => points.fold(f64::NEG_INFINITY, f64::max),
            Aggregate::LeastShare(all) => all * points.fold(1.0, f64::min),
            Aggregate::EachShare(worths) => points.zip(worths).map(|(share, worth)| share * worth).sum(),
        };
        // Thirds of 100 add up to 100, not to 99.99999999999999. Adding zero turns -0 into 0.
        Ok(Mark { verdict, points: (points * 1e9).round() / 1e9 + 0.0 })
    }

    fn verdict_of(&self, members: &[Mark]) -> Verdict {
        use Verdict::*;
        const WORST_FIRST: [Verdict; 9] = [Je, Re, Mle, Tle, Ole, Wa, Pc, Skip, Ran];
        let occurs = |verdict| members.iter().any(|mark| mark.verdict == verdict);
        if self.accept_if_any && occurs(Ac) {
            return Ac;
        }
        let worst = WORST_FIRST.into_iter().find(|&verdict| occurs(verdict)).unwrap_or(Ac);
        match self.verdict_rule {
            VerdictRule::AlwaysAccept => Ac,
            VerdictRule::WorstFailure => worst,
            VerdictRule::FirstFailure => {
                members.iter().map(|mark| mark.verdict).find(|verdict| verdict.is_failure()).unwrap_or(worst)
            }
        }
    }
}
