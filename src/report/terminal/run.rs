//! What `run` and `merge` show at the end.

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read};

use anyhow::Result;

use super::{runs, summary, values};
use crate::commands::run::{Printed, RunResult};
use crate::model::results::{Evidence, Report, Run};
use crate::report::console::{self, Console};
use crate::report::doc::{DIM, Doc, PLAIN, Part, WARY};
use crate::report::result::{ExitStatus, HasRuns, Show};
use crate::report::words::run::too_close;
use crate::text::printable;

/// A report by itself is the result of `merge`, and of a command that failed.
impl Show for Report {
    fn show(&self, console: &mut Console) -> Result<()> {
        console.errors(&self.errors);
        console.print(&values::rankings(self));
        console.print(&summary::line(self, None));
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(self.ok, &self.errors)
    }
}

impl HasRuns for Report {
    fn report(&self) -> &Report {
        self
    }
}

impl Show for RunResult {
    fn show(&self, console: &mut Console) -> Result<()> {
        let report = &self.report;
        if !console.is_for_people() {
            // People have seen the errors of single runs with those runs.
            console.errors(&report.errors);
        } else if let Some(outputs) = &self.outputs {
            let name_width = runs::name_width(report.runs.iter().map(|run| run.short_name.as_str()));
            for (run, printed) in report.runs.iter().zip(outputs) {
                show_output(console, run, printed, name_width)?;
            }
        } else if !report.runs.is_empty() || report.errors.is_empty() {
            console.print(&values::rankings(report));
            console.print(&summary::line(report, Some(console.elapsed())));
        }
        if !self.unaffected.is_empty() {
            let mut doc = Doc::default();
            doc.part(Part::Outcome).add(DIM, "not affected: ");
            console.print(summary::tally(&mut doc, &self.unaffected).end());
        }
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        self.report.exit()
    }
}

impl HasRuns for RunResult {
    fn report(&self) -> &Report {
        &self.report
    }
}

/// The program's own output goes to stdout, so that it can be piped; all else goes to stderr.
fn show_output(console: &mut Console, run: &Run, printed: &Printed, name_width: usize) -> Result<()> {
    if let Some(stdout) = &printed.stdout {
        copy_to_stdout(stdout, console)?;
    }

    let mut doc = Doc::default();
    doc.lines("", PLAIN, &printed.stderr);
    runs::headline(&mut doc, run, name_width);
    if run.ok {
        values::details(&mut doc, run, false);
        doc.prose(4, WARY, &too_close(run).unwrap_or_default());
    } else {
        // All of the evidence but a dialogue has just been shown whole.
        let mut run = run.clone();
        for evidence in run.tests.iter_mut().filter_map(|test| test.evidence.as_deref_mut()) {
            *evidence = Evidence { dialogue: std::mem::take(&mut evidence.dialogue), ..Evidence::default() };
        }
        runs::details(&mut doc, &run, console::screen());
    }
    console.remark(&doc);
    Ok(())
}

fn copy_to_stdout(file: &File, console: &mut Console) -> Result<()> {
    let mut reader = io::BufReader::new(file);
    let is_terminal = io::stdout().is_terminal();
    let mut ends_line = true;
    loop {
        // Chunks are whole lines where possible, so that no character is cut in two.
        let mut chunk = Vec::new();
        reader.by_ref().take(1 << 16).read_to_end(&mut chunk)?;
        reader.by_ref().take(1 << 20).read_until(b'\n', &mut chunk)?;
        if chunk.is_empty() {
            break;
        }
        ends_line = chunk.ends_with(b"\n");
        if is_terminal {
            chunk = printable(&chunk).into();
        }
        console.print_bytes(&chunk);
    }
    if is_terminal && !ends_line {
        console.print_bytes(b"\n");
    }
    Ok(())
}
