//! Problems with no right answer, only better and worse ones: how raw values compare.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    #[serde(alias = "maximise", alias = "max")]
    Maximize,
    #[serde(alias = "minimise", alias = "min")]
    Minimize,
}

impl Objective {
    /// Returns the better value. None stands for a failed test, which is worse than any value.
    pub fn best(self, first: Option<f64>, second: Option<f64>) -> Option<f64> {
        let values = first.into_iter().chain(second);
        values.reduce(if self == Self::Maximize { f64::max } else { f64::min })
    }

    /// Returns the change from -1 to 1, which is above 0 if `new` is better. Both are taken as shares of the better
    /// one, so that a gain and the loss that undoes it cancel out; as shares of `old`, mere noise would look like a
    /// gain.
    pub fn change(self, old: Option<f64>, new: Option<f64>) -> f64 {
        let best = self.best(old, new);
        relative(new, best) - relative(old, best)
    }
}

/// Returns the smaller of the two over the larger. It is 0 for a failure, or if they differ in sign.
pub fn relative(value: Option<f64>, best: Option<f64>) -> f64 {
    let (Some(value), Some(best)) = (value, best) else { return 0.0 };
    if value == best {
        1.0
    } else if value * best > 0.0 {
        (value / best).min(best / value)
    } else {
        0.0
    }
}

/// Adds values up. Failed tests add nothing.
pub fn total(values: impl IntoIterator<Item = Option<f64>>) -> f64 {
    values.into_iter().flatten().fold(0.0, |sum, value| sum + value)
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0), |(sum, count), value| (sum + value, count + 1));
    (count > 0).then(|| sum / f64::from(count))
}

/// How two runs compare, test by test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contrast {
    pub wins: usize,
    pub losses: usize,
    pub ties: usize,
    /// The mean of [`Objective::change`].
    pub change: f64,
    /// The 95% confidence interval of that mean. A single test gives none.
    pub interval: Option<(f64, f64)>,
    pub verdict: Standing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Better,
    Worse,
    #[serde(rename = "not distinguishable")]
    NotDistinguishable,
}

impl Contrast {
    /// Compares by Student's paired interval. It returns none if there is no test in common.
    pub fn of(changes: &[f64]) -> Option<Self> {
        let change = mean(changes.iter().copied())?;
        let count = changes.len();
        let interval = (count > 1).then(|| {
            let squares: f64 = changes.iter().map(|one| (one - change).powi(2)).sum();
            let margin = students_t(count - 1) * (squares / (count - 1) as f64 / count as f64).sqrt();
            ((change - margin).max(-1.0), (change + margin).min(1.0))
        });
        let verdict = match interval {
            Some((low, _)) if low > 0.0 => Standing::Better,
            Some((_, high)) if high < 0.0 => Standing::Worse,
            _ => Standing::NotDistinguishable,
        };

        let wins = changes.iter().filter(|&&one| one > 0.0).count();
        let losses = changes.iter().filter(|&&one| one < 0.0).count();
        Some(Self { wins, losses, ties: count - wins - losses, change, interval, verdict })
    }
}

/// Returns the 97.5th percentile of Student's t: from a table, and then by a series that is off by less than 0.005.
fn students_t(freedom: usize) -> f64 {
    const FIRST: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];
    let inverse = (freedom as f64).recip();
    let series = 1.96 + 2.372 * inverse + 2.823 * inverse.powi(2) + 2.556 * inverse.powi(3);
    FIRST.get(freedom - 1).copied().unwrap_or(series)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    #[test]
    fn a_share_is_from_0_to_1_whatever_the_signs() {
        for (value, best, share) in [
            (50.0, 200.0, 0.25),
            (200.0, 50.0, 0.25),
            (-200.0, -50.0, 0.25),
            (0.0, 0.0, 1.0),
            (3.0, 0.0, 0.0),
            (-1.0, 1.0, 0.0),
        ] {
            assert_eq!(relative(Some(value), Some(best)), share);
        }
        assert_eq!(Objective::Minimize.change(Some(100.0), Some(75.0)), 0.25);
        assert_eq!(Objective::Minimize.change(Some(75.0), Some(100.0)), -0.25);
        assert_eq!(Objective::Minimize.change(Some(75.0), None), -1.0);
        assert_eq!(Objective::Maximize.change(None, None), 0.0);
    }

    #[test]
    fn the_interval_is_students() {
        for (freedom, published) in [(6, 2.447), (10, 2.228), (30, 2.042), (120, 1.980)] {
            assert!((students_t(freedom) - published).abs() < 0.005, "{freedom}");
        }
        let (low, high) = Contrast::of(&[0.01, 0.02, 0.03]).unwrap().interval.unwrap();
        assert!((low + 0.00484).abs() < 1e-5 && (high - 0.04484).abs() < 1e-5, "{low} {high}");
        assert_eq!(Contrast::of(&[0.5]).unwrap().verdict, Standing::NotDistinguishable);
    }

    /// How often in 100 trials a solver that gains so much gets this verdict. Its values are skewed, its
    /// tests differ in scale, and one in fifty fails.
    fn trials(tests: usize, gain: f64, verdict: Standing) -> usize {
        let mut random = Rng::with_seed(1);
        let mut count = 0;
        for _ in 0..100 {
            let mut changes = Vec::new();
            for _ in 0..tests {
                let scale = 10f64.powf(random.f64() * 6.0);
                let mut value = |factor: f64| {
                    (random.u8(..50) > 0).then(|| scale * factor * (random.f64().powi(3) * 0.7).exp())
                };
                changes.push(Objective::Maximize.change(value(1.0), value(gain)));
            }
            count += usize::from(Contrast::of(&changes).unwrap().verdict == verdict);
        }
        count
    }

    #[test]
    fn noise_is_not_called_a_gain_but_a_gain_is() {
        for tests in [5, 20, 100, 1000] {
            assert!(trials(tests, 1.0, Standing::NotDistinguishable) >= 90, "{tests}");
        }
        assert!(trials(1000, 1.05, Standing::Better) >= 90);
        assert!(trials(1000, 0.95, Standing::Worse) >= 90);
    }
}
