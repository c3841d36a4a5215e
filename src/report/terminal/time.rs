//! What `time` shows: a bar for each solution, and the proposed limit.

use anyhow::Result;
use serde::Serialize;

use super::full_size;
use super::runs::heading;
use crate::commands::time::TimeResult;
use crate::files::shown;
use crate::model::results::{ProblemError, ProblemInfo, Report, SCHEMA};
use crate::report::console::{self, Console};
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, HINT, PLAIN, WARY};
use crate::report::html::Note;
use crate::report::result::{ExitStatus, HasRuns, Show};
use crate::text::{visible, width};
use crate::timing::STRETCH;
use crate::timing::measure::{Caveat, SolutionTimes, Timing};
use crate::timing::propose::ProblemTimes;
use crate::units::show_millis;

/// Cells of a bar for each multiple of the limit.
const CELLS_PER_LIMIT: usize = 8;
const EIGHTHS: [char; 8] = ['▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'];

impl Show for TimeResult {
    fn show(&self, console: &mut Console) -> Result<()> {
        let mut doc = Doc::within(console::screen().columns);
        for (index, (info, times)) in self.report.problems.iter().zip(&self.problems).enumerate() {
            if index > 0 {
                doc.end();
            }
            problem(&mut doc, info, times);
        }
        console.print(&doc);
        for path in &self.written {
            console.note(&format!("wrote the limit to {}", shown(path)));
        }
        console.errors(&self.report.errors);
        Ok(())
    }

    fn exit(&self) -> ExitStatus {
        ExitStatus::of(self.is_settled(), &self.report.errors)
    }
}

#[derive(Serialize)]
struct Proposals<'a> {
    problems: &'a [ProblemTimes],
}

#[derive(Serialize)]
struct TimeJson<'a> {
    schema: u32,
    ok: bool,
    errors: &'a [ProblemError],
    problems: &'a [ProblemTimes],
}

impl HasRuns for TimeResult {
    fn report(&self) -> &Report {
        &self.report
    }

    fn json(&self) -> impl Serialize {
        TimeJson {
            schema: SCHEMA,
            ok: self.is_settled(),
            errors: &self.report.errors,
            problems: &self.problems,
        }
    }

    fn conclusion(&self) -> impl Serialize {
        Proposals { problems: &self.problems }
    }

    fn notes(&self) -> Vec<Note> {
        let mut notes = Vec::new();
        for times in &self.problems {
            let (kind, text) = match times.suggested_time_limit_ms {
                Some(limit) => {
                    ("proposed", format!("a limit of {}: {}", show_millis(limit as f64), times.bounds))
                }
                None => ("warning", times.bounds.to_string()),
            };
            let note = |kind, text| Note { chart: None, problem: times.problem.clone(), kind, text };
            notes.push(note(kind, text));
            notes.extend(doubt_at_full_size(times).map(|text| note("warning", text)));
        }
        notes
    }
}

fn problem(doc: &mut Doc, info: &ProblemInfo, problem: &ProblemTimes) {
    heading(doc, info);
    let name_width =
        problem.solutions.iter().map(|times| width(&visible(&times.short_name))).max().unwrap_or(0);
    for times in &problem.solutions {
        solution(doc, times, name_width);
    }

    if let Some(limit) = problem.suggested_time_limit_ms {
        doc.spaces(2).add(GOOD.bold(), format!("proposed limit: {}", show_millis(limit as f64))).end();
        doc.spaces(2).add(DIM, problem.bounds).end();
    } else {
        doc.spaces(2).add(WARY, problem.bounds).end();
    }
    if let Some(doubt) = doubt_at_full_size(problem) {
        doc.prose(2, WARY, &doubt);
    }
}

/// The proposal rests on the tests, which may be far easier than the largest inputs.
fn doubt_at_full_size(problem: &ProblemTimes) -> Option<String> {
    let proposal = problem.suggested_time_limit_ms? as f64;
    let is_over = |times: &&SolutionTimes| {
        let limit = proposal * times.time_limit_ms as f64 / problem.time_limit_ms as f64;
        times.full_size.iter().any(|run| run.cpu_ms.is_some_and(|ms| ms > limit))
    };
    let name = &problem.solutions.iter().find(is_over)?.short_name;
    Some(format!(
        "{name} is over that at full size, so the tests lack its worst case; `\"large\" = {{ tests = 14 }}` under [generate] adds it"
    ))
}

fn solution(doc: &mut Doc, times: &SolutionTimes, name_width: usize) {
    let limit = times.time_limit_ms as f64;
    // Only its first line has the name.
    let mut name = times.short_name.as_str();
    for (timing, meant_to_pass) in [(&times.slowest_pass, true), (&times.intended_tle, false)] {
        let Some(timing) = timing else { continue };
        doc.spaces(2).padded(PLAIN, std::mem::take(&mut name), name_width).spaces(1);
        bar(doc, timing, limit, meant_to_pass);
        doc.text(format!(" {:>7} ", show_millis(timing.median_ms))).add(DIM, caption(timing, limit)).end();
    }
    if times.caveat != Caveat::Nothing {
        doc.spaces(2).padded(PLAIN, name, name_width).spaces(1).add(DIM, &times.caveat).end();
    }
    full_size::show(doc, &times.full_size, console::screen());
}

fn caption(timing: &Timing, limit: f64) -> String {
    let spread = (timing.max_ms - timing.min_ms) / 2.0;
    let mut parts =
        vec![if timing.stopped { "stopped".into() } else { format!("±{}", show_millis(spread)) }];
    let multiple = timing.median_ms / limit;
    if multiple > 1.0 {
        parts.push(format!("{}{multiple:.1}x", if timing.stopped { "over " } else { "" }));
    }
    parts.push(timing.test.clone());
    parts.join(", ")
}

fn bar(doc: &mut Doc, timing: &Timing, limit: f64, meant_to_pass: bool) {
    let multiple = timing.median_ms / limit;
    let (is_clear, is_on_its_side) =
        if meant_to_pass { (multiple < 0.5, multiple < 1.0) } else { (multiple >= 1.5, multiple >= 1.0) };
    let style = if is_clear && meant_to_pass {
        GOOD
    } else if is_clear {
        HINT
    } else if is_on_its_side {
        WARY
    } else {
        BAD
    };

    let eighths = |time: f64| (time / limit * (8 * CELLS_PER_LIMIT) as f64).ceil().max(1.0) as usize;
    for cell in 0..CELLS_PER_LIMIT * STRETCH as usize {
        if cell == CELLS_PER_LIMIT {
            doc.add(BOLD, "|");
        }
        match eighths(timing.median_ms).saturating_sub(8 * cell).min(8) {
            0 if eighths(timing.max_ms) > 8 * cell => doc.add(style, "░"),
            0 => doc.add(DIM, if cell < CELLS_PER_LIMIT { "·" } else { " " }),
            filled => doc.add(style, EIGHTHS[filled - 1]),
        };
    }
}
