//! What `verify` shows: each problem's findings, and which tests catch which solutions.

use anyhow::Result;
use serde::Serialize;

use super::runs::heading;
use crate::commands::verify::VerifyResult;
use crate::model::results::{ProblemError, ProblemInfo, Report, Run};
use crate::model::verdict::Verdict;
use crate::report::console::{self, Console};
use crate::report::doc::{BAD, DIM, Doc, GOOD, PLAIN, WARY, verdict_style};
use crate::report::html::Note;
use crate::report::result::{ExitStatus, HasRuns, Show};
use crate::text::{clip, counted, visible, width};
use crate::verification::findings::{Finding, Severity};

/// A longer table has only the tests that catch something.
const TABLE_ROWS: usize = 60;
const CELL_WIDTH: usize = 5;

impl Show for VerifyResult {
    fn show(&self, console: &mut Console) -> Result<()> {
        console.errors(&self.report.errors);
        let mut doc = Doc::default();
        for info in &self.report.problems {
            problem(&mut doc, info, self);
            doc.end();
        }
        totals(&mut doc, self);
        console.print(&doc);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        self.report.exit()
    }
}

#[derive(Serialize)]
struct Findings<'a> {
    findings: &'a [Finding],
}

impl HasRuns for VerifyResult {
    fn report(&self) -> &Report {
        &self.report
    }

    fn json(&self) -> impl Serialize {
        self
    }

    fn conclusion(&self) -> impl Serialize {
        Findings { findings: &self.findings }
    }

    fn notes(&self) -> Vec<Note> {
        let note = |finding: &Finding| Note {
            figure: None,
            problem: finding.problem.clone(),
            kind: name_of(finding.severity),
            text: finding.defect.to_string(),
        };
        self.findings.iter().map(note).collect()
    }

    fn faults(&self) -> Vec<ProblemError> {
        let faults = self.findings.iter().filter(|finding| finding.severity == Severity::Fault);
        faults.map(|fault| ProblemError::new(&fault.problem, &fault.defect)).collect()
    }
}

fn name_of(severity: Severity) -> &'static str {
    match severity {
        Severity::Fault => "fault",
        Severity::Warning => "warning",
        Severity::Skipped => "skipped",
    }
}

fn problem(doc: &mut Doc, info: &ProblemInfo, result: &VerifyResult) {
    heading(doc, info);
    let findings: Vec<_> = result.findings.iter().filter(|finding| finding.problem == info.id).collect();
    for finding in &findings {
        let style = match finding.severity {
            Severity::Fault => BAD.bold(),
            Severity::Warning => WARY.bold(),
            Severity::Skipped => DIM,
        };
        doc.labelled(2, style, &format!("{}:", name_of(finding.severity)), &finding.defect.to_string());
    }
    // An error may have kept some checks from being made.
    let has_error = result.report.errors.iter().any(|error| error.problem == info.id);
    if findings.is_empty() && !has_error {
        doc.spaces(2).add(GOOD, "✓ sound: no faults, no warnings").end();
    }

    let is_judged = |run: &&Run| run.problem == info.id && run.verdict != Verdict::Skip;
    let runs: Vec<_> = result.report.runs.iter().filter(is_judged).collect();
    let Some(first) = runs.first() else { return };
    let test_width =
        first.tests.iter().map(|test| width(&visible(&test.name))).max().unwrap_or(0).clamp(4, 40);
    let room = console::screen().columns.unwrap_or(120).saturating_sub(test_width + 3);
    let per_table = (room / CELL_WIDTH).max(1);
    for (index, runs) in runs.chunks(per_table).enumerate() {
        doc.end();
        legend(doc, runs, 1 + index * per_table, test_width);
        table(doc, runs, test_width);
    }
}

/// Numbers the solutions, and heads their columns.
fn legend(doc: &mut Doc, runs: &[&Run], first_number: usize, test_width: usize) {
    for (number, run) in (first_number..).zip(runs) {
        doc.add(DIM, format!("{number:>4} ")).text(&run.short_name).spaces(2);
        doc.add(verdict_style(run.verdict, run.ok), run.verdict);
        let caught = run.tests.iter().filter(|test| test.verdict.is_failure()).count();
        if caught > 0 {
            doc.add(DIM, format!(", caught by {}", counted(caught, "test")));
        }
        doc.end();
    }

    doc.spaces(2).padded(DIM, "test", test_width);
    for number in first_number..first_number + runs.len() {
        doc.add(DIM, format!("{number:>CELL_WIDTH$}"));
    }
    doc.end();
}

/// Draws the verdicts, with a row for each test and a column for each solution.
fn table(doc: &mut Doc, runs: &[&Run], test_width: usize) {
    let tests = &runs[0].tests;
    let mut left_out = 0;
    for (row, test) in tests.iter().enumerate() {
        if tests.len() > TABLE_ROWS && !runs.iter().any(|run| run.tests[row].verdict.is_failure()) {
            left_out += 1;
            continue;
        }
        doc.spaces(2).padded(PLAIN, &clip(&test.name, test_width), test_width);
        for run in runs {
            let (style, cell) = match run.tests[row].verdict {
                Verdict::Ac => (GOOD, "·"),
                Verdict::Skip => (DIM, "-"),
                verdict => (verdict_style(verdict, run.ok), verdict.code()),
            };
            doc.add(style, format!("{cell:>CELL_WIDTH$}"));
        }
        doc.end();
    }
    if left_out > 0 {
        doc.spaces(2).add(DIM, format!("and {} that none of these fails", counted(left_out, "test"))).end();
    }
}

fn totals(doc: &mut Doc, result: &VerifyResult) {
    let report = &result.report;
    let mut parts = vec![
        counted(result.count(Severity::Fault), "fault"),
        counted(result.count(Severity::Warning), "warning"),
    ];
    let skipped = result.count(Severity::Skipped);
    if skipped > 0 {
        parts.push(format!("{skipped} skipped"));
    }
    if !report.errors.is_empty() {
        parts.push(counted(report.errors.len(), "error"));
    }
    let style = if report.ok { GOOD } else { BAD.bold() };
    doc.add(style, format!("{}: {}", counted(report.problems.len(), "problem"), parts.join(", "))).end();
}
