//! What `spec` shows. Stdout has the spec or the input alone, so that it can be piped.

use anyhow::Result;

use crate::commands::spec::SpecResult;
use crate::report::console::{self, Console};
use crate::report::doc::{BAD, Doc, GOOD, WARY};
use crate::report::result::{ExitStatus, Show};
use crate::text::counted;

const SHOWN_TESTS: usize = 5;

impl Show for SpecResult {
    fn show(&self, console: &mut Console) -> Result<()> {
        if console.is_for_people() {
            console.print_text(self.example.as_ref().unwrap_or(&self.text).as_bytes());
        }
        if self.example.is_some() {
            return Ok(());
        }

        let mut doc = Doc::within(console::screen().columns);
        doc.end();
        for rejected in self.rejected.iter().take(SHOWN_TESTS) {
            doc.labelled(0, BAD.bold(), &format!("✗ {}:", rejected.test), &rejected.message);
        }
        let tests = counted(self.tests, "stored test");
        match (self.tests, self.rejected.len()) {
            (0, _) => doc
                .add(GOOD, "✓")
                .text(format!(" {} can be met; there is no test to hold it against", self.path)),
            (_, 0) => doc.add(GOOD, "✓").text(format!(" {} can be met, and accepts {tests}", self.path)),
            (_, count) => doc.add(BAD.bold(), format!("{} rejects {count} of {tests}", self.path)),
        };
        doc.end();
        if !self.not_understood.is_empty() {
            let lines = counted(self.not_understood.len(), "`# not understood` line");
            doc.prose(0, WARY, &format!("it has {lines}, so what is found with it is only advice"));
        }
        console.remark(&doc);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(self.ok, &[])
    }
}
