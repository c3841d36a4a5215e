//! The ways in which time can grow, and curves of them through measured points.

use std::fmt::{self, Display, Formatter};

use serde::Serialize;

/// The logarithm of a time is capped at this, so that the time stays finite.
const LARGEST_LOG: f64 = 690.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    pub n: u64,
    pub cpu_ms: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Model {
    Power(f64),
    NLogN,
    /// The number is the base.
    Exponential(f64),
    Factorial,
}

/// A model with its factor, and the start-up that is added to it.
#[derive(Clone, Copy, Debug)]
pub struct Curve {
    pub model: Model,
    log_factor: f64,
    start_up_ms: f64,
}

impl Display for Model {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Power(0.0) => f.write_str("1"),
            Self::Power(0.5) => f.write_str("sqrt n"),
            Self::Power(1.0) => f.write_str("n"),
            Self::Power(exponent) if exponent.fract() == 0.0 => write!(f, "n^{exponent}"),
            Self::Power(exponent) => write!(f, "n^{exponent:.1}"),
            Self::NLogN => f.write_str("n log n"),
            Self::Exponential(base) if base < 1.05 => write!(f, "{base:.4}^n"),
            Self::Exponential(base) => write!(f, "{base:.1}^n"),
            Self::Factorial => f.write_str("n!"),
        }
    }
}

impl Model {
    pub(super) const FIXED: [Self; 9] = [
        Self::Power(0.5),
        Self::Power(1.0),
        Self::NLogN,
        Self::Power(1.5),
        Self::Power(2.0),
        Self::Power(3.0),
        Self::Power(4.0),
        Self::Exponential(2.0),
        Self::Factorial,
    ];

    fn log_at(self, n: f64) -> f64 {
        match self {
            Self::Power(exponent) => exponent * n.ln(),
            Self::NLogN => n.ln() + (n + 1.0).ln().ln(),
            Self::Exponential(base) => n * base.ln(),
            // Stirling's formula, but for its constant.
            Self::Factorial => (n + 0.5) * n.ln() - n + 1.0 / (12.0 * n),
        }
    }
}

impl Curve {
    pub(super) fn flat(ms: f64) -> Self {
        Self { model: Model::Power(0.0), log_factor: f64::NEG_INFINITY, start_up_ms: ms }
    }

    /// `points` are without start-up.
    pub(super) fn through(model: Model, points: &[Point], start_up_ms: f64) -> Self {
        let log_factor = mean(points, start_up_ms, |point| point.cpu_ms.ln() - model.log_at(point.n as f64));
        Self { model, log_factor, start_up_ms }
    }

    fn log_at(&self, n: f64) -> f64 {
        self.log_factor + self.model.log_at(n)
    }

    pub fn ms_at(&self, n: u64) -> f64 {
        self.ms_between(n as f64)
    }

    pub fn ms_between(&self, n: f64) -> f64 {
        self.start_up_ms + self.log_at(n).min(LARGEST_LOG).exp()
    }

    /// The largest n up to `most` that takes no more than `ms`; 0 if there is none.
    pub fn largest_within(&self, ms: f64, most: u64) -> u64 {
        let (mut within, mut beyond) = (0, most.saturating_add(1));
        while beyond - within > 1 {
            let middle = within.midpoint(beyond);
            if self.ms_at(middle) <= ms {
                within = middle;
            } else {
                beyond = middle;
            }
        }
        within
    }

    /// The relative error of the fit, which is unknown unless there are more points than parameters.
    pub(super) fn error(&self, points: &[Point], parameters: usize) -> Option<f64> {
        let square = |point: &Point| (point.cpu_ms.ln() - self.log_at(point.n as f64)).powi(2);
        let squares: f64 = points.iter().map(|point| point.weight(self.start_up_ms) * square(point)).sum();
        (points.len() > parameters).then(|| (squares / (points.len() - parameters) as f64).sqrt())
    }
}

impl Point {
    /// A point that is mostly start-up counts for little, since the noise of the whole run stays in what is left.
    fn weight(&self, start_up_ms: f64) -> f64 {
        (self.cpu_ms / (self.cpu_ms + start_up_ms)).powi(2)
    }
}

fn mean(points: &[Point], start_up_ms: f64, value: impl Fn(&Point) -> f64) -> f64 {
    let sum: f64 = points.iter().map(|point| point.weight(start_up_ms) * value(point)).sum();
    sum / points.iter().map(|point| point.weight(start_up_ms)).sum::<f64>()
}

/// The slope of the logarithms of the times against `x`, and by how much an error of 1 in them moves it.
pub(super) fn slope(points: &[Point], start_up_ms: f64, x: fn(f64) -> f64) -> (f64, f64) {
    let middle = mean(points, start_up_ms, |point| x(point.n as f64));
    let (mut spread, mut rise) = (0.0, 0.0);
    for point in points {
        let (offset, weight) = (x(point.n as f64) - middle, point.weight(start_up_ms));
        spread += weight * offset.powi(2);
        rise += weight * offset * point.cpu_ms.ln();
    }
    (rise / spread, spread.sqrt().recip())
}
