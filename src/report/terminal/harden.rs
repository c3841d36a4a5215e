//! What `harden` shows: disagreements first, and then the gaps by the input that exposes them.

use anyhow::Result;

use crate::commands::harden::HardenResult;
use crate::hardening::{Gap, Hardened};
use crate::report::console::Console;
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, HINT, PLAIN};
use crate::report::html;
use crate::report::result::{ExitStatus, HasPage, Show};
use crate::report::words::harden as words;
use crate::text::{clip, counted, first_lines};

const INPUT_LINES: usize = 8;
const CODE_COLUMNS: usize = 110;

impl Show for HardenResult {
    fn show(&self, console: &mut Console) -> Result<()> {
        let mut doc = Doc::default();
        for problem in &self.problems {
            hardened(&mut doc, problem);
            doc.end();
        }
        if !self.problems.is_empty() {
            let gaps: usize = self.problems.iter().map(|problem| problem.gaps.len()).sum();
            let closed: usize = self.problems.iter().filter(|it| it.written).map(|it| it.gaps.len()).sum();
            let ending = if closed > 0 { format!(", {closed} closed") } else { String::new() };
            doc.add(
                if self.ok { GOOD } else { BAD.bold() },
                format!("{} proven{ending}", counted(gaps, "gap")),
            );
            doc.add(DIM, format!(" (seed {})", self.seed)).end();
        }
        console.print(&doc);
        console.errors(&self.errors);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(self.ok, &self.errors)
    }
}

fn hardened(doc: &mut Doc, problem: &Hardened) {
    doc.add(BOLD, &problem.problem).spaces(2).add(DIM, words::counts(problem)).end();
    for found in &problem.disagreements {
        doc.labelled(2, BAD.bold(), "✗", &words::disagreement(problem, found));
        doc.lines("    ", PLAIN, &found.message);
        input(doc, &found.input, &found.file);
    }

    let mut spares = Vec::new();
    for (index, test) in problem.tests.iter().enumerate().filter(|(_, test)| test.shape.is_none()) {
        let gaps: Vec<_> = problem.gaps.iter().filter(|gap| gap.test == index).collect();
        if gaps.is_empty() {
            spares.push(test);
            continue;
        }
        doc.end();
        for found in &gaps {
            gap(doc, found);
        }
        input(doc, gaps.first().map_or("", |gap| &gap.input), &test.input);
        if let Some(answer) = &test.answer {
            doc.spaces(4).add(DIM, "answer ").text(answer).end();
            doc.prose(4, DIM, &words::authors(problem, test));
        }
    }

    if !spares.is_empty() {
        doc.end().prose(2, DIM, "more witnesses, not shrunk, for slips that are only like these:");
        for test in spares {
            doc.spaces(4).add(DIM, "input  ").text(&test.input).end();
            if test.answer.is_some() {
                doc.prose(4, DIM, &words::authors(problem, test));
            }
        }
    }

    let of_spec: Vec<_> = problem.tests.iter().filter(|test| test.shape.is_some()).collect();
    if let [first, .., last] | [first @ last] = of_spec[..] {
        let tests = counted(of_spec.len(), "test");
        doc.end().prose(
            2,
            DIM,
            &format!(
                "{tests} of every size and shape from input.spec, for wrong ideas that no slip is like:"
            ),
        );
        doc.spaces(4)
            .add(DIM, "from   ")
            .text(&first.input)
            .end()
            .spaces(4)
            .add(DIM, "to     ")
            .text(&last.input)
            .end();
    }

    if !problem.tests.is_empty() {
        let (tests, gaps) = (counted(problem.tests.len(), "test"), counted(problem.gaps.len(), "gap"));
        if problem.written {
            doc.end().spaces(2).add(GOOD, format!("added {tests}, closing {gaps}")).end();
        } else if problem.is_writable {
            doc.end().spaces(2).add(HINT, format!("{tests} would close {gaps}; --write adds them")).end();
        } else {
            doc.end()
                .spaces(2)
                .add(HINT, format!("{tests} would close {gaps}; copy them into the package"))
                .end();
        }
    }
    for caveat in words::caveats(problem) {
        doc.prose(2, DIM, &caveat);
    }
}

fn gap(doc: &mut Doc, gap: &Gap) {
    doc.spaces(2).add(BAD.bold(), "✗ ").text(format!("{}:{}", gap.solution, gap.change.line));
    doc.add(DIM, format!("  passes every test with this slip, and is {} on the input below", gap.verdict))
        .end();
    for (sign, style, text) in [("- ", GOOD, gap.change.from.clone()), ("+ ", BAD, words::changed_line(gap))]
    {
        for line in text.lines() {
            doc.spaces(4).add(style, sign).add(style, clip(line.trim(), CODE_COLUMNS)).end();
        }
    }
}

fn input(doc: &mut Doc, text: &str, file: &str) {
    doc.lines("    │ ", PLAIN, &first_lines(text.as_bytes(), INPUT_LINES));
    doc.spaces(4).add(DIM, "input  ").text(file).end();
}

impl HasPage for HardenResult {
    fn page(&self) -> Result<String> {
        html::gaps::render(self)
    }
}
