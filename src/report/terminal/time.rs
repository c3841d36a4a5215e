//! What `time` shows: a bar for each solution, and the proposed limit.

use anyhow::Result;
use serde::Serialize;

use super::full_size;
use super::runs::heading;
use crate::commands::time::{TimeResult, Written};
use crate::files::shown;
use crate::model::results::{ProblemError, ProblemInfo, Report, SCHEMA};
use crate::report::console::{self, Console};
use crate::report::doc::{BAD, BOLD, DIM, Doc, GOOD, HINT, PLAIN, WARY};
use crate::report::html::{Figure, Note, bars};
use crate::report::result::{ExitStatus, HasRuns, Show};
use crate::report::words::timing::{basis, caption, doubt_at_full_size, proposal};
use crate::text::{visible, width};
use crate::timing::STRETCH;
use crate::timing::assess::{Contender, Margin};
use crate::timing::measure::{Caveat, SolutionTimes};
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
        for Written { path, .. } in &self.written {
            console.note(&format!("wrote the limit, and the timing that it rests on, to {}", shown(path)));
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
            let note = |kind, text| Note { figure: None, problem: times.problem.clone(), kind, text };
            let kind = if times.limit_is_good == Some(true) { "good" } else { "warning" };
            let figure = Figure::Times(times.solutions.iter().flat_map(bars::rows).collect());
            notes.push(Note { figure: Some(figure), ..note(kind, times.assessment.to_string()) });
            notes.push(match times.suggested_time_limit_ms {
                Some(limit) => note("proposed", format!("{}; {}", proposal(times, limit), basis(times))),
                None => note("warning", basis(times)),
            });
            notes.extend(doubt_at_full_size(times).map(|text| note("warning", text)));
            let written = self.written.iter().find(|written| written.problem == times.problem);
            notes.extend(
                written.map(|it| note("written", format!("{} now has the proposed limit", shown(&it.path)))),
            );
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

    let style = if problem.limit_is_good == Some(true) { GOOD } else { WARY };
    doc.prose(2, style, &problem.assessment.to_string());
    if let Some(limit) = problem.suggested_time_limit_ms {
        doc.spaces(2).add(GOOD.bold(), format!("proposed {}", proposal(problem, limit))).end();
        doc.prose(2, DIM, &basis(problem));
    } else {
        doc.prose(2, WARY, &basis(problem));
    }
    if let Some(doubt) = doubt_at_full_size(problem) {
        doc.prose(2, WARY, &doubt);
    }
}

fn solution(doc: &mut Doc, times: &SolutionTimes, name_width: usize) {
    // Only its first line has the name.
    let mut name = times.short_name.as_str();
    for contender in Contender::all_of(times) {
        doc.spaces(2).padded(PLAIN, std::mem::take(&mut name), name_width).spaces(1);
        bar(doc, &contender);
        doc.text(format!(" {:>7} ", show_millis(contender.timing.median_ms)))
            .add(DIM, caption(&contender))
            .end();
    }
    if times.caveat != Caveat::Nothing {
        doc.spaces(2).padded(PLAIN, name, name_width).spaces(1).add(DIM, &times.caveat).end();
    }
    full_size::show(doc, &times.full_size, console::screen());
}

fn bar(doc: &mut Doc, contender: &Contender) {
    let (timing, limit) = (&contender.timing, contender.limit_ms);
    let style = match contender.margin() {
        Margin::Kept if contender.should_pass => GOOD,
        Margin::Kept => HINT,
        Margin::Narrow => WARY,
        Margin::WrongSide => BAD,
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
