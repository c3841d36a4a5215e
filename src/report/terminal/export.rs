//! What `export` shows.

use anyhow::Result;

use crate::export::Exported;
use crate::report::console::Console;
use crate::report::doc::{BOLD, DIM, Doc, GOOD, HINT};
use crate::report::result::Show;
use crate::text::counted;

impl Show for Exported {
    fn show(&self, console: &mut Console) -> Result<()> {
        let mut doc = Doc::default();
        let systems: Vec<_> = self.systems.iter().map(|system| system.name()).collect();
        let facts = [
            format!("ICPC {} for {}", self.spec.name(), systems.join(" and ")),
            counted(self.tests, "test"),
            counted(self.solutions.len(), "solution"),
        ];
        doc.add(GOOD, "wrote ").add(BOLD, &self.path).spaces(2).add(DIM, facts.join(" · ")).end();
        for filed in &self.solutions {
            doc.spaces(2).text(&filed.path).end();
        }
        for note in &self.notes {
            doc.labelled(0, HINT, "note", note);
        }
        console.print(&doc);
        Ok(())
    }
}
