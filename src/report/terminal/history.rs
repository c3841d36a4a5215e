//! What `history` shows.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::values::style_of;
use crate::commands::history::{History, Sources};
use crate::history::listing::Comparison;
use crate::model::results::PastRun;
use crate::report::console::{self, Console};
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, PLAIN};
use crate::report::html;
use crate::report::result::{HasPage, Show};
use crate::report::table::Table;
use crate::text::{clip, counted, printable, shell_word};
use crate::units::{show_change, show_share, show_value};

const NOTE_COLUMNS: usize = 60;
/// A comparison shows this many of the tests that lose most, and as many of those that gain most.
const SHOWN_TESTS: usize = 5;

impl Show for History {
    fn show(&self, console: &mut Console) -> Result<()> {
        let Some(objective) = self.objective.filter(|_| !self.runs.is_empty()) else {
            let id = shell_word(&self.problem);
            console.note(&match self.objective {
                Some(_) => format!("there are no runs yet; `judge run {id}` stores one"),
                None => format!("there are no runs: {id} has no `objective`, so its runs are not stored"),
            });
            return Ok(());
        };

        let mut doc = Doc::within(console::screen().columns);
        let facts = format!("{} · {objective}", counted(self.runs.len(), "run"));
        doc.add(BOLD, &self.problem).spaces(2).add(DIM, facts).end();
        match &self.comparison {
            Some(comparison) => compared(&mut doc, comparison, self.verbose),
            None => listed(&mut doc, &self.runs),
        }
        console.print(&doc);
        Ok(())
    }
}

impl HasPage for History {
    fn page(&self) -> Result<String> {
        html::history(self)
    }
}

fn listed(doc: &mut Doc, runs: &[PastRun]) {
    // Only runs with the most tests compete for the best, so that a lucky run of one test does not win.
    let most_tests = runs.iter().filter(|run| run.relative.is_some()).map(|run| run.tests).max();
    let full = runs.iter().filter(|run| Some(run.tests) == most_tests);
    let best = full.filter_map(|run| run.relative).reduce(f64::max);

    let mut table =
        Table::new([">run", "when (UTC)", "solution", ">tests", ">failed", ">total", ">relative", "note"]);
    for run in runs {
        let is_best = run.relative.is_some() && run.relative == best && Some(run.tests) == most_tests;
        let variables = run.env.iter().map(|(name, value)| format!("{name}={value}"));
        let note: Vec<_> = run.note.iter().cloned().chain(variables).collect();
        table.row([
            (BOLD, run.id.to_string()),
            (DIM, run.time.get(..16).unwrap_or_default().replace('T', " ")),
            (PLAIN, run.solution.clone()),
            (PLAIN, run.tests.to_string()),
            (BAD, if run.failures > 0 { run.failures.to_string() } else { String::new() }),
            (PLAIN, show_value(run.total)),
            (if is_best { GOOD.bold() } else { PLAIN }, run.relative.map_or("-".into(), show_share)),
            (PLAIN, clip(&note.join(" "), NOTE_COLUMNS)),
        ]);
    }
    table.write(doc, 2);
    if runs.iter().any(|run| run.relative.is_none()) {
        doc.prose(2, DIM, "- stands where the scorer or the objective has changed since");
    }
}

fn compared(doc: &mut Doc, comparison: &Comparison, verbose: bool) {
    let Comparison { old, new, contrast, tests } = comparison;
    listed(doc, &[old.clone(), new.clone()]);
    doc.end().prose(2, style_of(contrast), &format!("run {} against run {}: {contrast}", new.id, old.id));

    let mut shown: Vec<_> = tests.iter().collect();
    if !verbose {
        shown.retain(|test| test.change != 0.0);
        shown.sort_by(|a, b| a.change.total_cmp(&b.change));
        if shown.len() > 2 * SHOWN_TESTS {
            shown.drain(SHOWN_TESTS..shown.len() - SHOWN_TESTS);
        }
    }
    let mut table =
        Table::new(["test".into(), format!(">run {}", old.id), format!(">run {}", new.id), ">change".into()]);
    for test in &shown {
        let value = |value: Option<f64>| (PLAIN, value.map_or("failed".into(), show_value));
        let style = if test.change < 0.0 { BAD } else { PLAIN };
        table.row([
            (PLAIN, test.name.clone()),
            value(test.old),
            value(test.new),
            (style, show_change(test.change)),
        ]);
    }
    if !shown.is_empty() {
        table.write(doc.end(), 2);
    }
    if shown.len() < contrast.wins + contrast.losses {
        doc.prose(2, DIM, "these are the two ends; -v lists every test");
    }
}

impl Show for Sources {
    fn show(&self, console: &mut Console) -> Result<()> {
        if let Some(folder) = &self.written_to {
            console.note(&format!("wrote {} into {folder}", counted(self.files.len(), "file")));
            return Ok(());
        }
        let [main, others @ ..] = &self.files[..] else { return Ok(()) };
        if console.is_for_people() {
            let text = io::stdout().is_terminal().then(|| printable(&main.content));
            console.print_bytes(text.as_ref().map_or(&main.content[..], |text| text.as_bytes()));
            if !others.is_empty() {
                let more = counted(others.len(), "more file");
                console.note(&format!(
                    "this is {}, and the run has {more}; -o FOLDER writes them all",
                    main.path
                ));
            }
        }
        Ok(())
    }
}
