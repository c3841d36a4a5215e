//! The page of `harden`: each mutated source, with its gaps marked below their lines.

use anyhow::Result;
use askama::Template;

use crate::commands::harden::HardenResult;
use crate::files;
use crate::hardening::{Gap, Hardened};
use crate::report::words::harden as words;
use crate::text::{counted, first_lines, printable};

const INPUT_LINES: usize = 30;

#[derive(Template)]
#[template(path = "gaps.html")]
struct Page {
    errors: Vec<String>,
    problems: Vec<Section>,
}

struct Section {
    id: String,
    counts: String,
    caveats: Vec<String>,
    /// Each with its input.
    disagreements: Vec<(String, String)>,
    sources: Vec<Listing>,
}

struct Listing {
    label: String,
    gaps: usize,
    summary: String,
    lines: Vec<Line>,
}

struct Line {
    text: String,
    indent: String,
    gaps: Vec<Mark>,
}

struct Mark {
    to: String,
    verdict: &'static str,
    file: String,
    input: String,
}

pub fn render(result: &HardenResult) -> Result<String> {
    let errors = result
        .errors
        .iter()
        .map(|error| printable(format!("{}: {}", error.problem, error.message)))
        .collect();
    Ok(Page { errors, problems: result.problems.iter().map(section).collect() }.render()?)
}

fn excerpt(input: &str) -> String {
    printable(first_lines(input.as_bytes(), INPUT_LINES))
}

fn section(problem: &Hardened) -> Section {
    let told = |found| printable(words::disagreement(problem, found));
    Section {
        id: printable(&problem.problem),
        counts: words::counts(problem),
        caveats: words::caveats(problem),
        disagreements: problem
            .disagreements
            .iter()
            .map(|found| (told(found), excerpt(&found.input)))
            .collect(),
        sources: problem.sources.iter().map(|(label, text)| listing(problem, label, text)).collect(),
    }
}

fn listing(problem: &Hardened, label: &str, text: &str) -> Listing {
    let gaps: Vec<_> = problem.gaps.iter().filter(|gap| gap.solution == label).collect();
    let mark = |gap: &&Gap| Mark {
        to: printable(words::changed_line(gap)),
        verdict: gap.verdict.code(),
        file: printable(files::name(problem.tests[gap.test].input.as_ref())),
        input: excerpt(&gap.input),
    };
    let line = |(number, text): (usize, &str)| Line {
        text: printable(text),
        indent: printable(&text[..text.len() - text.trim_start().len()]),
        gaps: gaps.iter().filter(|gap| gap.change.line == number).map(mark).collect(),
    };
    Listing {
        label: printable(label),
        gaps: gaps.len(),
        summary: counted(gaps.len(), "gap"),
        lines: (1..).zip(text.lines()).map(line).collect(),
    }
}
