//! The times of `judge time` as the page draws them: the same lines, in the same words, as the terminal has.

use crate::model::verdict::Verdict;
use crate::report::words::{full_size, timing};
use crate::text::{printable, visible};
use crate::timing::STRETCH;
use crate::timing::assess::{Contender, Margin};
use crate::timing::measure::{Caveat, SolutionTimes};
use crate::units::show_millis;

pub struct TimeRow {
    pub name: String,
    pub bar: Option<Bar>,
    pub caption: String,
}

pub struct Bar {
    /// The length is a percentage of the whole width, at which a run takes [`STRETCH`] times its limit.
    pub length: f64,
    /// The bar's CSS classes.
    pub classes: String,
    pub time: String,
}

pub fn rows(times: &SolutionTimes) -> Vec<TimeRow> {
    let row = |bar, caption: String| TimeRow {
        name: visible(&times.short_name),
        bar,
        caption: printable(&caption),
    };
    let mut rows: Vec<_> =
        Contender::all_of(times).map(|it| row(Some(bar(&it)), timing::caption(&it))).collect();
    if times.caveat != Caveat::Nothing {
        rows.push(row(None, times.caveat.to_string()));
    }
    match times.full_size.iter().find(|run| run.verdict != Verdict::Ran) {
        Some(run) => {
            let doubt = if run.advice { "perhaps " } else { "" };
            rows.push(row(None, format!("{doubt}{} {}", full_size::finding(run), full_size::place(run))));
        }
        None => rows
            .extend(full_size::summary(&times.full_size).map(|it| row(None, format!("at full size: {it}")))),
    }
    rows
}

fn bar(contender: &Contender) -> Bar {
    let tone = match contender.margin() {
        Margin::Kept if contender.should_pass => "passes",
        Margin::Kept => "fails",
        Margin::Narrow => "narrow",
        Margin::WrongSide => "wrong-side",
    };
    Bar {
        length: (100.0 * contender.timing.median_ms / contender.limit_ms / f64::from(STRETCH)).min(100.0),
        classes: if contender.timing.stopped { format!("{tone} stopped") } else { tone.into() },
        time: show_millis(contender.timing.median_ms),
    }
}
