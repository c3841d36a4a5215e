//! A solution's timings and its curve in a unit square, for the terminal and the page to draw.

use crate::model::growth::{Model, Point};
use crate::timing::growth::SolutionGrowth;
use crate::units::{show_count, show_estimate};

const CURVE_STEPS: u32 = 120;
/// The curve is followed up to this multiple of the highest time or limit.
const HEADROOM: f64 = 1000.0;

/// A place in the plot from the left and from the bottom, each from 0 to 1.
pub type Spot = (f64, f64);

pub struct Plot {
    pub points: Vec<Spot>,
    pub curve: Vec<Spot>,
    pub limit: f64,
    /// The labels of the axes' ends.
    pub least_n: String,
    pub most_n: String,
    pub least_time: String,
    pub most_time: String,
}

impl Plot {
    /// Plots times on a logarithmic scale. So it does n, unless the growth is exponential or factorial.
    pub fn of(growth: &SolutionGrowth) -> Option<Self> {
        let all = &growth.timings.points;
        let clear = growth.timings.clear_points().len();
        // Of the points that show only start-up time, the last two are enough.
        let points = &all[all.len().saturating_sub(clear + 2)..];
        let least_n = points.first().filter(|_| clear >= 2)?.n;
        let most_n = growth.n.max(points.last()?.n);
        let curve = growth.prediction.as_ref().ok().map(|prediction| prediction.curve);

        let times = || points.iter().map(|point| point.cpu_ms).chain([growth.limit_ms]);
        let (least_ms, seen_ms) = (times().fold(f64::INFINITY, f64::min), times().fold(0.0, f64::max));
        let most_ms = curve.map_or(seen_ms, |curve| curve.ms_at(most_n).clamp(seen_ms, seen_ms * HEADROOM));
        let y = |ms: f64| (ms / least_ms).log(most_ms / least_ms);

        let is_linear =
            curve.is_some_and(|curve| matches!(curve.model, Model::Exponential(_) | Model::Factorial));
        let scaled = |n: f64| if is_linear { n } else { n.ln() };
        let (left, right) = (scaled(least_n as f64), scaled(most_n as f64));
        let spot = |point: &Point| ((scaled(point.n as f64) - left) / (right - left), y(point.cpu_ms));

        let mut spots = Vec::new();
        for step in 0..=CURVE_STEPS {
            let x = f64::from(step) / f64::from(CURVE_STEPS);
            let n = left + x * (right - left);
            let ms = curve.map(|curve| curve.ms_between(if is_linear { n } else { n.exp() }));
            spots.extend(ms.map(|ms| (x, y(ms))).filter(|(_, y)| (0.0..=1.001).contains(y)));
        }
        Some(Self {
            points: points.iter().map(spot).collect(),
            curve: spots,
            limit: y(growth.limit_ms),
            least_n: show_count(least_n),
            most_n: show_count(most_n),
            least_time: show_estimate(least_ms),
            most_time: show_estimate(most_ms),
        })
    }
}
