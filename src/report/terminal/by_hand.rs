//! What `run --by-hand` shows once the dialogue is over.

use anyhow::Result;

use super::runs;
use crate::commands::by_hand::PlayedByHand;
use crate::files::{self, shown};
use crate::report::console::{self, Console};
use crate::report::doc::{BOLD, DIM, Doc, PLAIN};
use crate::report::result::{ExitStatus, Show};
use crate::text::shell_word;

impl Show for PlayedByHand {
    fn show(&self, console: &mut Console) -> Result<()> {
        let mut doc = Doc::within(console::screen().columns);
        let evidence = self.run.tests.first().and_then(|test| test.evidence.as_ref());
        if let Some(evidence) = evidence.filter(|_| self.run.ok) {
            doc.lines("", PLAIN, &evidence.stderr);
        }
        runs::headline(&mut doc, &self.run, 0);
        if !self.run.ok {
            runs::details(&mut doc, &self.run, console::screen());
        }

        if let Some((kept, place)) = &self.kept {
            let word = |path| shell_word(&shown(path));
            let folder = files::parent(place);
            let start =
                if folder.is_dir() { String::new() } else { format!("mkdir -p {} && ", word(folder)) };
            doc.add(DIM, "if it went well, keep it as a test: ");
            doc.add(BOLD, format!("{start}cp {} {}", word(kept), word(place))).end();
        }
        console.remark(&doc);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(self.run.ok, &[])
    }
}
