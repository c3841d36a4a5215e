//! Shows what `judge debug` says before the debugger takes over.

use anyhow::Result;

use crate::debugging::Launch;
use crate::report::console::Console;
use crate::report::doc::{BOLD, DIM, Doc, verdict_style};
use crate::report::result::Show;
use crate::text::test_name;

impl Show for Launch {
    fn show(&self, console: &mut Console) -> Result<()> {
        let mut doc = Doc::default();
        doc.add(BOLD, &self.solution)
            .text(format!(" in {}, on ", self.debugger))
            .add(BOLD, test_name(&self.test));
        if let Some(verdict) = self.verdict {
            doc.text(", where it gets ").add(verdict_style(verdict, false), verdict);
        }
        doc.end()
            .add(DIM, "`continue` runs until a crash or a breakpoint, `run` starts again, `quit` ends")
            .end();
        console.print(&doc);
        Ok(())
    }
}
