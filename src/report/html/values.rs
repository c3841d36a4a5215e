//! The plots of an optimisation problem: its score over runs, and the change on each test.

use std::collections::HashMap;

use crate::history::listing::Comparison;
use crate::model::results::{PastRun, Run};
use crate::report::words::values::run_name;
use crate::text::visible;
use crate::units::{show_change, show_share, show_value};

/// The size of the area within the axes, as `plots.html` has it.
const WIDTH: f64 = 900.0;
const HEIGHT: f64 = 160.0;
/// The style sheet has this many colours for series.
const COLOURS: usize = 5;

/// One mark, with what is said of it under the pointer.
pub struct Figure {
    pub x: f64,
    pub y: f64,
    pub title: String,
}

pub struct Series {
    pub name: String,
    pub colour: usize,
    pub marks: Vec<Figure>,
}

pub struct Progress {
    pub series: Vec<Series>,
    pub least: String,
    pub first: u64,
    pub last: u64,
}

pub struct Changes {
    pub caption: String,
    pub most: String,
    pub least: String,
    pub bar_width: f64,
    /// There is a bar for each test, with the worst first.
    pub bars: Vec<Figure>,
}

/// Returns the place at this share of the plot's width, to a tenth of a unit.
fn across(share: f64) -> f64 {
    (share * WIDTH * 10.0).round() / 10.0
}

impl Progress {
    pub fn of(history: &[PastRun]) -> Option<Self> {
        let rated: Vec<_> = history.iter().filter_map(|run| Some((run, run.relative?))).collect();
        let [(first, _), .., (last, _)] = rated[..] else { return None };
        let least = rated.iter().map(|(_, share)| *share).fold(0.999, f64::min);

        let (mut series, mut places) = (Vec::new(), HashMap::new());
        for (index, &(run, share)) in rated.iter().enumerate() {
            let place = *places.entry(&run.solution).or_insert(series.len());
            if place == series.len() {
                series.push(Series {
                    name: visible(&run.solution),
                    colour: place % COLOURS,
                    marks: Vec::new(),
                });
            }
            let name = run_name(run.id, run.note.as_deref());
            let title =
                format!("{name}: {}, {} on {} tests", show_share(share), show_value(run.total), run.tests);
            let x = across(index as f64 / (rated.len() - 1) as f64);
            let y = ((1.0 - share) / (1.0 - least) * HEIGHT).round();
            series[place].marks.push(Figure { x, y, title: visible(title) });
        }
        Some(Self { series, least: show_share(least), first: first.id, last: last.id })
    }
}

impl Series {
    pub fn line(&self) -> String {
        self.marks.iter().map(|mark| format!("{},{} ", mark.x, mark.y)).collect()
    }
}

impl Changes {
    fn of(caption: String, mut changes: Vec<(&str, f64)>) -> Self {
        changes.sort_by(|a, b| a.1.total_cmp(&b.1));
        let most = changes.iter().map(|(_, change)| change.abs()).fold(1e-6, f64::max);
        let mut bars = Vec::new();
        for (index, &(name, change)) in changes.iter().enumerate() {
            let y = (-change / most * HEIGHT / 2.0).round();
            let title = visible(format!("{name}: {}", show_change(change)));
            bars.push(Figure { x: across((index as f64 + 0.5) / changes.len() as f64), y, title });
        }
        let bar_width = (WIDTH / changes.len() as f64 * 0.8).clamp(0.5, 30.0);
        Self {
            caption: visible(caption),
            most: show_change(most),
            least: show_change(-most),
            bar_width,
            bars,
        }
    }

    pub fn is_flat(&self) -> bool {
        self.bars.iter().all(|bar| bar.y == 0.0)
    }

    pub fn of_run(run: &Run) -> Option<Self> {
        let previous = run.previous.as_ref()?;
        let name = run_name(previous.id, previous.note.as_deref());
        let changes = run.tests.iter().filter_map(|test| Some((test.name.as_str(), test.change?)));
        Some(Self::of(format!("{} against {name}: {}", run.short_name, previous.contrast), changes.collect()))
    }

    pub fn of_comparison(comparison: &Comparison) -> Self {
        let [old, new] = [&comparison.old, &comparison.new].map(|run| run_name(run.id, run.note.as_deref()));
        let changes = comparison.tests.iter().map(|test| (test.name.as_str(), test.change));
        Self::of(format!("{new} against {old}: {}", comparison.contrast), changes.collect())
    }
}
