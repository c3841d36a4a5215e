//! A plot of growth, as the page's template draws it.

use crate::report::plot::{Plot, Spot};

/// The size of the area within the axes, as `page.html` has it.
const WIDTH: f64 = 520.0;
const HEIGHT: f64 = 160.0;

pub struct Chart {
    pub plot: Plot,
    /// The points and the curve are SVG paths.
    pub points: String,
    pub curve: String,
    pub limit: f64,
}

impl Chart {
    pub fn of(plot: Plot) -> Self {
        let height = |y: f64| ((1.0 - y) * HEIGHT).round();
        let place = |&(x, y): &Spot| format!("{:.1} {:.1}", x * WIDTH, (1.0 - y) * HEIGHT);
        let points = plot.points.iter().map(|spot| format!("M{}h0", place(spot))).collect();
        let steps = plot.curve.iter().enumerate();
        let curve =
            steps.map(|(index, spot)| format!("{}{}", if index == 0 { 'M' } else { 'L' }, place(spot)));
        Self { points, curve: curve.collect(), limit: height(plot.limit), plot }
    }
}
