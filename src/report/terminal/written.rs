//! What the commands that write or delete files show: `init`, `add`, `accept`, `gen` and `clean`.

use anyhow::Result;

use crate::commands::accept::Accepted;
use crate::commands::add::Added;
use crate::commands::clean::Cleaned;
use crate::commands::generate::GenResult;
use crate::commands::start::NewWorkspace;
use crate::files::{self, shown};
use crate::report::console::Console;
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, PLAIN};
use crate::report::result::{ExitStatus, Show};
use crate::report::words::run::{NO_POINTS, constraints_met};
use crate::scaffold::Written;
use crate::text::{counted, first_lines, shell_word, test_name};
use crate::units::show_size;

/// If there are more files than this, they are counted and not listed.
const LISTED_FILES: usize = 12;
const ANSWER_LINES: usize = 10;

pub fn list_files(written: &Written) -> Doc {
    let mut doc = Doc::default();
    for (paths, style, word) in [
        (&written.removed, PLAIN, "removed the example's"),
        (&written.created, GOOD, "created"),
        (&written.changed, GOOD, "changed"),
        (&written.kept, DIM, "kept existing"),
    ] {
        if paths.len() > LISTED_FILES {
            doc.add(style, word).text(format!(" {} files", paths.len())).end();
            continue;
        }
        for path in paths {
            doc.add(style, word).spaces(1).text(shown(path)).end();
        }
    }
    doc
}

impl Show for NewWorkspace {
    fn show(&self, console: &mut Console) -> Result<()> {
        let command = match &self.instead_of_rust {
            _ if !self.has_examples => "judge new ID".to_owned(),
            None => "judge run q58".to_owned(),
            Some(language) => {
                console.warn(
                    "the examples' solutions and checkers are in Rust, which is not installed; \
                     q58 needs none of them to judge a solution of your own",
                );
                format!("judge show q58 && judge new q58 --lang {language}")
            }
        };
        let next = match shown(&self.folder).as_str() {
            "." => command,
            folder => format!("cd {} && {command}", shell_word(folder)),
        };
        console.print(list_files(&self.written).add(DIM, "next: ").add(BOLD, next).end());
        Ok(())
    }
}

impl Show for Added {
    fn show(&self, console: &mut Console) -> Result<()> {
        if let Some(path) = &self.missing_answer {
            console.warn(&format!(
                "there is no answer and no reference solution, so this test is not checked, and the problem cannot \
                 be graded or exported, until you write {}; \
                 next time, --answer or --against gives one",
                shown(path)
            ));
        }
        if self.placement.is_for_no_points {
            console.warn(NO_POINTS);
        }
        let mut doc = Doc::default();
        for path in &self.created {
            doc.add(GOOD, "created ").text(shown(path)).end();
        }
        if let Some(groups) = &self.placement.meets {
            doc.prose(0, DIM, &constraints_met(groups));
        }
        if let Some((reference, answer)) = &self.by_reference {
            doc.add(DIM, format!("the answer, by {}:", files::name(reference))).end();
            doc.lines("│ ", PLAIN, &first_lines(answer, ANSWER_LINES));
        }
        console.print(&doc);
        Ok(())
    }
}

impl Show for Accepted {
    fn show(&self, console: &mut Console) -> Result<()> {
        let Self { solution, output, .. } = self;
        let test = test_name(&self.test);
        let mut doc = Doc::default();
        if let Some(file) = &self.file {
            doc.add(GOOD, "accepted").text(format!(" what {solution} prints on {test}")).end();
            doc.lines("│ ", PLAIN, &first_lines(output.as_bytes(), ANSWER_LINES));
            doc.add(DIM, format!("kept in {file}")).end();
        } else {
            doc.text(format!("{solution} passes {test} already, so nothing was written")).end();
        }
        console.print(&doc);
        Ok(())
    }
}

impl Show for GenResult {
    fn show(&self, console: &mut Console) -> Result<()> {
        for generated in &self.problems {
            let mut doc = Doc::default();
            doc.add(BOLD, &generated.problem).spaces(2);
            doc.add(GOOD, format!("{} written", counted(generated.written, "test")));
            doc.add(DIM, format!(", {} unchanged", generated.unchanged));
            if generated.deleted > 0 {
                doc.text(format!(", {} deleted", generated.deleted));
            }
            doc.end();
            for (test, reason) in &generated.refused {
                doc.labelled(
                    2,
                    BAD.bold(),
                    &format!("{} is not written:", test_name(test)),
                    &reason.to_string(),
                );
            }
            console.print(&doc);

            if let Some(orphans) = &generated.orphans {
                console.warn(&orphans.to_string());
            }
        }
        console.errors(&self.errors);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(self.problems.iter().all(|generated| generated.refused.is_empty()), &self.errors)
    }
}

impl Show for Cleaned {
    fn show(&self, console: &mut Console) -> Result<()> {
        console.print(
            Doc::default()
                .text(format!("removed {} from {}", show_size(self.bytes), shown(&self.cache)))
                .end(),
        );
        Ok(())
    }
}
