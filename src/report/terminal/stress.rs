//! What `stress` shows.

use anyhow::Result;

use super::failure;
use crate::commands::stress::StressResult;
use crate::report::console::{self, Console};
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, HINT, WARY};
use crate::report::result::{ExitStatus, Show};
use crate::report::words::full_size::INCOMPLETE_SPEC;
use crate::report::words::run::{NO_POINTS, constraints_met};
use crate::stress::save::SavedCase;
use crate::text::counted;
use crate::units::{show_duration, show_millis, show_size};

impl Show for StressResult {
    fn show(&self, console: &mut Console) -> Result<()> {
        let mut doc = Doc::within(console::screen().columns);
        let Some(found) = &self.found else {
            doc.add(GOOD, if self.only_crashes { "✓ no crash" } else { "✓ no failure" });
            doc.text(format!(" in {}", effort(self))).end();
            filtered(&mut doc, self);
            if self.only_crashes {
                doc.prose(
                    0,
                    WARY,
                    "no answer was checked, since that takes another solution as the reference; --against names one",
                );
            }
            console.print(&doc);
            return Ok(());
        };

        if !found.test.verdict.is_failure() {
            let time = show_millis(found.test.time_ms().unwrap_or(0.0));
            doc.add(BOLD, &found.solution).text(" takes longest, ").add(BOLD, time);
            doc.text(format!(", on `{}`", found.origin)).end();
            filtered(doc.add(DIM, effort(self)).end(), self);
        } else {
            doc.add(BAD.bold(), "✗ ").add(BOLD, &found.solution).text(" fails");
            if self.cases > 1 {
                doc.text(format!(" on case {} (--seed {})", self.cases, self.seed));
            }
            failure::show_clues(doc.end(), &found.test, &provenance(found));
            if let Some(case) = &found.test.case {
                doc.prose(4, HINT, &case.to_string());
            }
            failure::show_evidence(&mut doc, &found.test, console::screen());
        }

        doc.end();
        if self.advice {
            doc.prose(0, WARY, INCOMPLETE_SPEC);
        }
        for path in &found.files {
            doc.add(DIM, "saved ").text(path).end();
        }
        if let Some(groups) = &found.placement.meets {
            doc.prose(0, DIM, &constraints_met(groups));
        }
        if found.placement.is_for_no_points {
            doc.prose(0, HINT, NO_POINTS);
        }
        console.print(doc.add(DIM, "reproduce with ").add(BOLD, &found.command).end());
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(self.ok, &[])
    }
}

fn effort(result: &StressResult) -> String {
    let cases = counted(result.cases as usize, "case");
    let rate = result.cases as f64 / result.elapsed.as_secs_f64();
    format!("{cases} in {} ({rate:.0} a second, --seed {})", show_duration(result.elapsed), result.seed)
}

fn filtered(doc: &mut Doc, result: &StressResult) {
    if let Some(count) = result.filtered {
        let inputs = counted(count as usize, "more input");
        doc.prose(0, WARY, &format!("the spec made {inputs}, which the validator filtered out"));
    }
}

fn provenance(found: &SavedCase) -> String {
    if found.bytes >= found.original_bytes {
        return format!("from {}", found.origin);
    }
    let (before, after) = (show_size(found.original_bytes as u64), show_size(found.bytes as u64));
    format!("from {}, shrunk from {before} to {after}", found.origin)
}
