//! How a solution's time grows with its input: the model that fits its timings, and what that predicts.
//!
//! Models are fitted to the logarithms of the times, less start-up, so that every point counts by its
//! relative error. Only the slowest points are used, since lower-order terms and caches bend the others.

mod curve;
#[cfg(test)]
mod tests;

use curve::slope;
pub use curve::{Curve, Model, Point};

/// A point is clear of the noise if it is this far above start-up: in milliseconds, and as a share of that.
const CLEAR_MS: f64 = 0.5;
const CLEAR_SHARE: f64 = 0.3;
/// The largest input shows no growth if it takes less than this multiple of the fastest.
const FLAT: f64 = 2.0;
const LEAST_SLOWEST_MS: f64 = 5.0;
/// The points within this factor of the slowest are fitted, or else the last few.
const WINDOW: f64 = 40.0;
const LEAST_WINDOW: usize = 4;
/// These are relative errors: what timing always has, what a model may have, and what a second parameter must save.
const NOISE: f64 = 0.05;
const WORST_ERROR: f64 = 0.35;
const PARAMETER_COST: f64 = 0.05;
/// A machine's speed drifts, which moves a fitted exponent. So near a usual one, it is taken for that: by
/// this share of it, and at most by so much.
const DRIFT: (f64, f64) = (0.25, 0.35);
/// Predictions that are further apart than this are given as a range.
const AGREEMENT: f64 = 2.5;
const STEEPEST_POWER: f64 = 6.0;
/// Where b^n makes a program slow it rises like n^(n ln b), and n ln b is the logarithm of its many steps.
const FLATTEST_EXPONENTIAL: f64 = 4.0;

#[derive(Clone, Debug, Default)]
pub struct Timings {
    /// The points are in the order of rising n.
    pub points: Vec<Point>,
    /// A larger input on which the solution was stopped.
    pub stopped: Option<Point>,
    pub without_input_ms: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Prediction {
    pub curve: Curve,
    pub ms: f64,
    /// The least and the most time, if other models fit too and predict very different times.
    pub range_ms: Option<(f64, f64)>,
    pub is_measured: bool,
    /// It rests on two points, or its power or base was fitted to at most two that are clear of the start-up.
    pub is_rough: bool,
}

/// Why there is no prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoFit {
    TooFewPoints,
    Irregular,
}

struct Candidate {
    curve: Curve,
    /// The error includes the cost of its parameters.
    error: f64,
    /// The same model, at the ends of what is known of its second parameter.
    extremes: Vec<Curve>,
    /// It is too near a usual model to be named, but may widen the range.
    is_only_rival: bool,
}

impl Timings {
    /// Where even the smallest inputs take time, only a run with none shows the start-up.
    pub fn start_up_ms(&self) -> f64 {
        let least = self.points.iter().map(|point| point.cpu_ms).fold(f64::INFINITY, f64::min);
        let starts_flat = self.points.get(2).is_some_and(|third| third.cpu_ms < least * (1.0 + CLEAR_SHARE));
        if starts_flat { least } else { least.min(self.without_input_ms.unwrap_or(least)) }
    }

    /// Work that takes less than this does not show beside the start-up.
    pub fn noise_ms(&self) -> f64 {
        CLEAR_MS.max(self.start_up_ms() * CLEAR_SHARE)
    }

    /// The last points, as far as they are all clear of the noise, without start-up.
    pub fn clear_points(&self) -> Vec<Point> {
        let start_up = self.start_up_ms();
        let net = self.points.iter().map(|point| Point { cpu_ms: point.cpu_ms - start_up, ..*point });
        let noise_ms = self.noise_ms();
        let mut points: Vec<_> = net.rev().take_while(|point| point.cpu_ms >= noise_ms).collect();
        points.reverse();
        points
    }

    /// How many of the clear points are mostly work, and not start-up.
    pub fn steady_points(&self) -> usize {
        let start_up_ms = self.start_up_ms();
        self.clear_points().iter().rev().take_while(|point| point.cpu_ms >= start_up_ms).count()
    }

    /// A quick guess from the last two points, to choose the next input by.
    pub fn extrapolated(&self, n: u64) -> Option<f64> {
        let points = self.clear_points();
        let last = &points[points.len().checked_sub(2)?..];
        let model = Model::Power(slope(last, self.start_up_ms(), f64::ln).0.max(0.0));
        Some(Curve::through(model, last, self.start_up_ms()).ms_at(n))
    }

    pub fn predict(&self, n: u64) -> Result<Prediction, NoFit> {
        let start_up_ms = self.start_up_ms();
        let measured = self.points.last().filter(|last| last.n >= n).map(|last| last.cpu_ms);
        let clear = self.clear_points();
        // What it does for every input alike is no growth either.
        let smaller = self.points.iter().rev().skip(1).map(|point| point.cpu_ms);
        let floor_ms = smaller.reduce(f64::min).unwrap_or(start_up_ms);
        if let Some(ms) = measured.filter(|&ms| ms < floor_ms * FLAT + CLEAR_MS * 2.0) {
            let curve = Curve::flat(ms);
            return Ok(Prediction { curve, ms, range_ms: None, is_measured: true, is_rough: false });
        }
        let [.., _, slowest] = clear[..] else { return Err(NoFit::TooFewPoints) };
        if slowest.cpu_ms < LEAST_SLOWEST_MS {
            return Err(NoFit::TooFewPoints);
        }
        let within = clear.iter().rev().take_while(|point| point.cpu_ms * WINDOW >= slowest.cpu_ms).count();
        let count = within.max(LEAST_WINDOW).min(self.steady_points().max(LEAST_WINDOW - 1));
        let window = &clear[clear.len().saturating_sub(count)..];

        let mut candidates = candidates(window, start_up_ms);
        // It was seen to need more than such a model allows.
        if let Some(stopped) = self.stopped {
            candidates.retain(|candidate| candidate.curve.ms_at(stopped.n) * 2.0 >= stopped.cpu_ms);
        }
        let best = candidates.iter().find(|candidate| !candidate.is_only_rival);
        let best = best.filter(|best| best.error <= WORST_ERROR).ok_or(NoFit::Irregular)?;

        // The slowest points know best where the curve goes on from.
        let anchor = &window[window.len() - 2..];
        let curve = Curve::through(best.curve.model, anchor, start_up_ms);
        let mut rivals = Vec::new();
        for candidate in &candidates {
            if candidate.error <= best.error.max(NOISE) * 1.5 {
                rivals.push(candidate.curve.model);
            }
        }
        if let Model::Power(_) | Model::NLogN = best.curve.model {
            // A steeper term may only just be showing.
            let last = &window[window.len().saturating_sub(3)..];
            rivals.push(Model::Power(slope(last, start_up_ms, f64::ln).0));
        }
        let mut times: Vec<_> =
            rivals.into_iter().map(|model| Curve::through(model, anchor, start_up_ms).ms_at(n)).collect();
        times.extend(best.extremes.iter().map(|curve| curve.ms_at(n)));
        let ms = curve.ms_at(n);
        let (least, most) =
            times.into_iter().fold((ms, ms), |(least, most), ms| (least.min(ms), most.max(ms)));

        Ok(Prediction {
            curve,
            ms: measured.unwrap_or(ms),
            range_ms: (measured.is_none() && most > least * AGREEMENT).then_some((least, most)),
            is_measured: measured.is_some(),
            is_rough: window.len() == 2 || (!best.extremes.is_empty() && self.steady_points() < 3),
        })
    }
}

/// The models that may fit the points. The best comes first.
fn candidates(points: &[Point], start_up_ms: f64) -> Vec<Candidate> {
    let through = |model| Curve::through(model, points, start_up_ms);
    let steepness = slope(points, start_up_ms, f64::ln).0;
    let is_likely = |model| match model {
        Model::Exponential(_) => steepness >= FLATTEST_EXPONENTIAL,
        Model::Power(exponent) => exponent <= STEEPEST_POWER,
        Model::NLogN | Model::Factorial => true,
    };

    let mut candidates = Vec::new();
    for curve in Model::FIXED.into_iter().filter(|&model| is_likely(model)).map(through) {
        let error = curve.error(points, 1).unwrap_or(f64::INFINITY);
        candidates.push(Candidate { curve, error, extremes: Vec::new(), is_only_rival: false });
    }

    type Family = (fn(f64) -> f64, fn(f64) -> Model);
    let families: [Family; 2] = [(f64::ln, Model::Power), (|n| n, |slope| Model::Exponential(slope.exp()))];
    for (x, model_with) in families {
        let (slope, leverage) = slope(points, start_up_ms, x);
        let curve = through(model_with(slope));
        if slope <= 0.0 || !is_likely(curve.model) {
            continue;
        }
        // Through two points it fits exactly, which says nothing.
        let error = curve.error(points, 2).unwrap_or(2.0 * NOISE);
        let doubt = 2.0 * leverage * error.max(NOISE);
        let extremes = [slope - doubt, slope + doubt].map(|slope| through(model_with(slope))).into();
        let is_only_rival = Model::FIXED.into_iter().any(|usual| has_drifted_from(usual, curve.model));
        candidates.push(Candidate { curve, error: error + PARAMETER_COST, extremes, is_only_rival });
    }
    candidates.sort_by(|a, b| a.error.total_cmp(&b.error));
    candidates
}

fn has_drifted_from(usual: Model, fitted: Model) -> bool {
    let (usual, fitted) = match (usual, fitted) {
        (Model::Power(usual), Model::Power(fitted)) => (usual, fitted),
        (Model::Exponential(usual), Model::Exponential(fitted)) => (usual.ln(), fitted.ln()),
        _ => return false,
    };
    (fitted - usual).abs() <= (usual * DRIFT.0).min(DRIFT.1)
}
