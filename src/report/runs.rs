//! The human report of `run`: a line for each solution, and more only for a surprise.

use std::collections::HashMap;
use std::time::Duration;

use super::doc::{BAD, BOLD, DIM, Doc, GOOD, PLAIN, Screen, WARY, verdict_style};
use super::failure;
use crate::model::results::{ProblemInfo, Report, Run, TestResult};
use crate::model::verdict::Verdict;
use crate::text::{counted, visible, width};
use crate::units::{KIB, show_duration, show_millis, show_score, show_size};

const NAME_COLUMNS: usize = 44;
const SHOWN_UNCHECKED: usize = 5;

/// A solution's label without the folders that its problem implies.
pub fn short_name<'a>(problem: &str, label: &'a str) -> &'a str {
    let own = label.split_once(&format!("{problem}/")).map_or(label, |(_, rest)| rest);
    ["submissions/", "solutions/", "sol/"]
        .iter()
        .find_map(|folder| own.split_once(folder))
        .map_or(own, |(_, rest)| rest)
}

pub fn heading(doc: &mut Doc, problem: &ProblemInfo) {
    let derived = if problem.time_limit_derived { " (derived)" } else { "" };
    let facts = [
        counted(problem.tests, "test"),
        show_millis(problem.time_limit_ms as f64) + derived,
        show_size(problem.memory_limit_kib.saturating_mul(KIB)),
    ];
    doc.add(BOLD, &problem.id).spaces(2);
    problem
        .title
        .iter()
        .filter(|title| **title != problem.id)
        .for_each(|title| _ = doc.text(title).spaces(2));
    doc.add(DIM, facts.join(" · ")).end();
}

pub fn score(run: &Run) -> Option<String> {
    let earned = show_score(run.score?);
    Some(run.max_score.map_or(earned.clone(), |most| format!("{earned}/{}", show_score(most))))
}

#[derive(Default)]
pub struct RunPrinter {
    screen: Screen,
    name_widths: HashMap<String, usize>,
    current_problem: Option<String>,
    /// The last solution took several lines, so the next is set off from it.
    needs_gap: bool,
}

impl RunPrinter {
    pub fn new<'a>(screen: Screen, names: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let mut name_widths = HashMap::new();
        for (problem, label) in names {
            let widest: &mut usize = name_widths.entry(problem.to_owned()).or_default();
            *widest = width(&visible(short_name(problem, label))).clamp(*widest, NAME_COLUMNS);
        }
        Self { screen, name_widths, ..Self::default() }
    }

    pub fn run(&mut self, doc: &mut Doc, problem: &ProblemInfo, run: &Run) {
        let is_new_problem = self.current_problem.as_ref() != Some(&run.problem);
        if self.current_problem.replace(run.problem.clone()).is_some() && (is_new_problem || self.needs_gap) {
            doc.end();
        }
        if is_new_problem {
            heading(doc, problem);
        }
        self.headline(doc, run);
        let before = doc.as_str().len();
        self.details(doc, run);
        self.needs_gap = doc.as_str()[before..].lines().count() > 2;
    }

    /// A run on one input of the user's, whose output has been shown already.
    pub fn lone_run(&self, doc: &mut Doc, run: &Run) {
        self.headline(doc, run);
        if !run.ok {
            self.details(doc, run);
        }
    }

    fn headline(&self, doc: &mut Doc, run: &Run) {
        let (mark, style) = match run.verdict {
            Verdict::Skip => ("-", DIM),
            Verdict::Ran if !run.ok => ("?", WARY),
            _ if run.ok => ("✓", GOOD),
            _ => ("✗", BAD.bold()),
        };
        let name_width = self.name_widths.get(&run.problem).copied().unwrap_or(0);
        doc.spaces(2)
            .add(style, mark)
            .spaces(1)
            .padded(PLAIN, short_name(&run.problem, &run.solution), name_width)
            .spaces(2);
        let ran = run.tests.len() - run.count(Verdict::Skip);
        let scope = if run.complete || ran == 0 {
            String::new()
        } else {
            format!(" on {} of {}", run.tests.len(), run.total_tests)
        };
        doc.padded(
            verdict_style(run.verdict, run.ok),
            run.verdict.code(),
            if scope.is_empty() { 3 } else { 0 },
        )
        .text(scope);
        score(run).inspect(|score| _ = doc.text(format!(" {score:>7}")));
        if let Some((slowest, time)) = run.slowest() {
            let style = if slowest.near_limit { WARY } else { PLAIN };
            doc.add(style, format!(" {:>7}", show_millis(time)))
                .add(DIM, format!(" / {}", show_millis(run.time_limit_ms as f64)));
        }
        run.peak_memory_kib()
            .inspect(|kib| _ = doc.text(format!(" {:>8}", show_size(kib.saturating_mul(KIB)))));
        match (run.first_failure(), run.ok) {
            _ if run.verdict == Verdict::Skip => {
                doc.spaces(1).add(DIM, run.message.lines().next().unwrap_or_default())
            }
            (Some(first), true) => {
                let group = run.groups.iter().find(|group| {
                    run.expected.contains(&format!("{}=", group.name))
                        && first.name.starts_with(&format!("{}/", group.name))
                });
                doc.spaces(2)
                    .add(DIM, format!("on {}, as expected", group.map_or(&first.name, |group| &group.name)))
            }
            (None, true) if run.verdict == Verdict::Ce => doc.spaces(2).add(DIM, "as expected"),
            (_, false) if run.expected != "AC" => {
                doc.spaces(2).add(BAD, format!("expected {}", run.expected))
            }
            _ => doc,
        }
        .end();
    }

    fn details(&self, doc: &mut Doc, run: &Run) {
        if let Some(test) = run.surprising_test() {
            let failed = run.tests.iter().filter(|test| test.verdict.is_failure()).count();
            let skipped = Some(run.count(Verdict::Skip))
                .filter(|&count| count > 0)
                .map(|count| format!(", {count} skipped"));
            let tally = format!(
                "{failed} of {} failed{}",
                counted(run.tests.len(), "test"),
                skipped.unwrap_or_default()
            );
            failure::show(doc, test, &tally, self.screen);
        } else if !run.ok && !matches!(run.verdict, Verdict::Skip | Verdict::Ran) {
            doc.lines("    ", PLAIN, &run.message);
        }
        let unchecked: Vec<_> = run.tests.iter().filter(|test| test.verdict == Verdict::Ran).collect();
        for test in unchecked.iter().take(SHOWN_UNCHECKED) {
            failure::show(doc, test, "", self.screen);
        }
        if unchecked.len() > SHOWN_UNCHECKED {
            doc.spaces(4)
                .add(
                    DIM,
                    format!(
                        "and {} with no expected output",
                        counted(unchecked.len() - SHOWN_UNCHECKED, "more test")
                    ),
                )
                .end();
        }
        if let Some((slowest, time)) = run
            .tests
            .iter()
            .filter(|test| test.near_limit)
            .filter_map(|test| Some((test, test.time_ms()?)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
        {
            doc.spaces(4)
                .add(
                    WARY,
                    format!(
                        "near the limit: {} takes {:.0}% of it",
                        slowest.name,
                        100.0 * time / run.time_limit_ms as f64
                    ),
                )
                .end();
        }
        let rerun = run
            .tests
            .iter()
            .filter(|test| test.rerun_alone && Some(&test.name) != run.surprise.as_ref())
            .count();
        if rerun > 0 {
            doc.spaces(4)
                .add(DIM, format!("{} run again alone, for a fair time", counted(rerun, "test")))
                .end();
        }
    }

    pub fn retried(doc: &mut Doc, solution: &str, test: &TestResult) {
        let state = if test.verdict.is_failure() { "still fails" } else { "now passes" };
        doc.add(verdict_style(test.verdict, false), test.verdict)
            .text(format!(" {solution} {state} {}", test.name))
            .end();
    }

    pub fn diagnosis(doc: &mut Doc, run: &Run, finding: &str) {
        doc.end().labelled(2, BOLD, &format!("{}:", short_name(&run.problem, &run.solution)), finding);
    }
}

pub fn summary(doc: &mut Doc, report: &Report, elapsed: Option<Duration>) {
    let count = |test: fn(&Run) -> bool| report.runs.iter().filter(|run| test(run)).count();
    let (skipped, unchecked) =
        (count(|run| run.verdict == Verdict::Skip), count(|run| run.verdict == Verdict::Ran));
    let surprises = count(|run| !run.ok && !matches!(run.verdict, Verdict::Skip | Verdict::Ran));
    let fine = report.runs.len() - skipped - unchecked - surprises;
    let parts = [
        (fine, GOOD, format!("{} as expected", counted(fine, "solution"))),
        (
            surprises,
            BAD.bold(),
            format!(
                "{} not as expected",
                if fine == 0 { counted(surprises, "solution") } else { surprises.to_string() }
            ),
        ),
        (unchecked, WARY, format!("{unchecked} not checked, for want of an expected output")),
        (skipped, WARY, format!("{skipped} skipped")),
        (report.errors.len(), BAD.bold(), counted(report.errors.len(), "error")),
    ];
    doc.end();
    for (index, (_, style, text)) in parts.iter().filter(|(count, ..)| *count > 0).enumerate() {
        doc.text(if index == 0 { "" } else { ", " }).add(*style, text);
    }
    report
        .shard
        .iter()
        .for_each(|shard| _ = doc.add(DIM, format!(" in shard {}/{}", shard.index, shard.count)));
    elapsed.inspect(|&elapsed| _ = doc.add(DIM, format!(" ({})", show_duration(elapsed))));
    doc.end();
}
