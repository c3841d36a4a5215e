//! `judge verify`.

use anyhow::Result;
use serde_json::json;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, Output, Running};
use crate::cancel::Cancel;
use crate::model::results::{Event, ProblemError};
use crate::report::console::{self, Console};
use crate::report::doc::{BAD, Doc, GOOD};
use crate::report::html::Note;
use crate::report::{Format, setting};
use crate::text::counted;
use crate::workflow::prepare::{Prepared, Selection};
use crate::workflow::verify::{self, Finding, Severity, Verified};

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders or packages [default: the problem you are in, else all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// Run every test, even after a TLE in its group, for a full table
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: &Args) -> Result<u8> {
    let console = Console::new(false);
    args.output.guard(&console, || {
        let (session, sink) =
            (args.running.session(&args.targets, Cancel::default(), &console)?, &|event: Event| {
                console.handle(event)
            });
        let selection = Selection { keep_unsolved: true, ..args.judging.selection(&args.filters) };
        let prepared = Prepared::new(&session, session.targets(&args.targets, true)?, &selection, sink)?;
        let mut verified = verify::run(&session, &prepared, args.all, args.output.html.is_some(), sink)?;
        console.hide_status();
        verified.report.errors.iter().for_each(|error| console.error(error));
        if args.output.is_human() {
            console.print(&describe(&verified));
        }
        let status = verified.report.exit_status();
        // JUnit has no place for findings, but a fault must fail a CI job's report.
        let faults = verified
            .findings
            .iter()
            .filter(|finding| finding.severity == Severity::Fault && args.output.format == Format::Junit);
        verified.report.errors.extend(faults.map(|fault| ProblemError::new(&fault.problem, &fault.message)));
        let note = |finding: &Finding| Note {
            problem: finding.problem.clone(),
            kind: finding.severity.name(),
            text: finding.message.clone(),
        };
        args.output.deliver(
            &console,
            &verified.report,
            json!({"findings": verified.findings}),
            &verified.findings.iter().map(note).collect::<Vec<_>>(),
        )?;
        Ok(status)
    })
}

fn describe(verified: &Verified) -> Doc {
    let (mut doc, report) = (Doc::default(), &verified.report);
    for info in &report.problems {
        let findings: Vec<_> =
            verified.findings.iter().filter(|finding| finding.problem == info.id).collect();
        let runs: Vec<_> = report.runs.iter().filter(|run| run.problem == info.id).collect();
        let is_whole = !report.errors.iter().any(|error| error.problem == info.id);
        setting::verification(&mut doc, info, &findings, is_whole, &runs, console::screen());
        doc.end();
    }
    let mut parts = vec![
        counted(verified.count(Severity::Fault), "fault"),
        counted(verified.count(Severity::Warning), "warning"),
    ];
    parts.extend(
        Some(verified.count(Severity::Skipped))
            .filter(|&count| count > 0)
            .map(|count| format!("{count} skipped")),
    );
    parts.extend(Some(report.errors.len()).filter(|&count| count > 0).map(|count| counted(count, "error")));
    doc.add(
        if report.ok { GOOD } else { BAD.bold() },
        format!("{}: {}", counted(report.problems.len(), "problem"), parts.join(", ")),
    )
    .end();
    doc
}
