//! Printing runs while they are judged.
//!
//! A verdict is printed at once. The details of a failed test wait until the reruns have ended, since what those
//! find is the best clue, and belongs before the input and the diff.

use std::collections::{BTreeMap, HashMap};

use super::overview::{self, Overview};
use super::{findings, runs};
use crate::model::events::Event;
use crate::model::results::{ProblemInfo, Run};
use crate::report::doc::{Doc, Part, Screen};

/// Prints runs in the report's order, each as soon as all before it have come.
#[derive(Default)]
pub struct RunPrinter {
    screen: Screen,
    /// Each announced problem, with the width of its solutions' names.
    problems: HashMap<String, (ProblemInfo, usize)>,
    announced_runs: usize,
    /// The runs that came before their turn, by their places in the report.
    early: BTreeMap<usize, Run>,
    next_place: usize,
    current_problem: Option<String>,
    /// The last solution took several lines, so the next is set off from it.
    needs_gap: bool,
    /// The failed runs whose details wait for the reruns.
    waiting: Vec<Run>,
    /// If the only waiting run was the last to be printed, this much of its details stands under its verdict.
    begun: Option<String>,
    other_findings: Doc,
    overview: Overview,
}

impl RunPrinter {
    pub fn new(screen: Screen) -> Self {
        Self { screen, other_findings: Doc::within(screen.columns), ..Self::default() }
    }

    /// Returns what is to be printed on this event.
    pub fn take(&mut self, event: Event) -> Doc {
        let mut doc = Doc::within(self.screen.columns);
        match event {
            Event::Problem { info, solutions } => {
                let name_width = runs::name_width(solutions.iter().map(String::as_str));
                self.announced_runs += solutions.len();
                self.problems.insert(info.id.clone(), (info, name_width));
            }
            Event::Run { run, place } => {
                self.early.insert(place, *run);
                while let Some(run) = self.early.remove(&self.next_place) {
                    self.next_place += 1;
                    self.print(&mut doc, run);
                }
            }
            finding => findings::add(finding, self.waiting.iter_mut(), &mut self.other_findings),
        }
        doc
    }

    fn has_many_problems(&self) -> bool {
        self.problems.len() >= overview::LEAST_PROBLEMS
    }

    fn print(&mut self, doc: &mut Doc, run: Run) {
        if self.has_many_problems() {
            self.overview.add(&run);
            // Its row in the table is the one line that it gets.
            if runs::takes_one_line(&run) {
                return;
            }
        }
        let Some((problem, name_width)) = self.problems.get(&run.problem) else { return };
        let is_new_problem = self.current_problem.as_ref() != Some(&run.problem);
        if self.current_problem.is_some() && (is_new_problem || self.needs_gap) {
            doc.end();
        }
        if is_new_problem {
            runs::heading(doc, problem);
            self.current_problem = Some(run.problem.clone());
        }
        runs::headline(doc, &run, *name_width);
        (self.needs_gap, self.begun) = (false, None);

        if runs::takes_one_line(&run) {
            return;
        }
        let details = self.details(&run);
        if run.surprising_test().is_none() {
            self.needs_gap = details.as_str().lines().count() > 2;
            doc.append(details.as_str());
            return;
        }
        if self.waiting.is_empty() {
            let is_last = self.next_place == self.announced_runs;
            let start = if is_last { details.through_first(Part::Clue) } else { "" };
            doc.append(start);
            self.begun = Some(start.into());
        }
        self.waiting.push(run);
    }

    fn details(&self, run: &Run) -> Doc {
        let mut doc = Doc::within(self.screen.columns);
        runs::details(&mut doc, run, self.screen);
        doc
    }

    /// Returns all that has been held back. It is printed when the work ends, even if that was interrupted.
    pub fn finish(&mut self) -> Doc {
        let mut doc = Doc::within(self.screen.columns);
        for run in std::mem::take(&mut self.waiting) {
            let details = self.details(&run);
            match self.begun.take().and_then(|start| details.as_str().strip_prefix(&start)) {
                Some(rest) => doc.append(rest),
                None => {
                    runs::title(doc.end(), &run, self.problems.len() > 1);
                    doc.append(details.as_str())
                }
            };
        }
        doc.append(std::mem::take(&mut self.other_findings).as_str());
        if self.has_many_problems() {
            if self.current_problem.is_some() {
                doc.end();
            }
            std::mem::take(&mut self.overview).write(&mut doc);
        }
        doc
    }
}
