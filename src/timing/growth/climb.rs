//! Timing one solution on ever larger inputs, each about twice as slow as the last, until its time is used up.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::inputs::Inputs;
use crate::engine::Runnable;
use crate::engine::data::{Case, Data};
use crate::exec::pool::Worker;
use crate::model::Limits;
use crate::model::events::{Activity, Events};
use crate::model::growth::{Point, Timings};
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::trials::RunPurpose;

/// A short run is repeated, and the least time counts: noise only ever adds.
const MOST_REPEATS: u32 = 5;
/// The repeats of one run may take the time that is left, divided by this.
const REPEAT_DIVISOR: f64 = 100.0;
/// With this many clear points, a second look at them is worth more than one more size.
const ENOUGH_POINTS: usize = 5;
const START_UP_POINTS: usize = 3;
/// One run may take this much of the time that is left, so that some remains for the cheap points.
const RUN_SHARE: f64 = 0.9;
/// A larger size is not tried with less than this multiple of the last one's time.
const LEAST_ROOM: f64 = 2.0;
/// While nothing is known of its growth, a run is stopped after this much more than start-up.
const FIRST_CAP_MS: f64 = 300.0;
/// Up to here SIZE rises by one, since one more may cost a hundred times as much.
const SMALL_SIZE: u64 = 12;
/// Finding a size at which growth shows may take the time that is left, divided by this.
const SEARCH_DIVISOR: f64 = 3.0;
const LONGEST_STEP: f64 = 30.0;

/// The first input that a solution did not get through.
pub struct Failure {
    pub n: u64,
    /// The call that makes it.
    pub origin: String,
    pub result: TestResult,
}

pub struct Climb<'a, 'p> {
    pub worker: &'a mut Worker,
    pub runnable: &'a Runnable,
    pub label: &'a str,
    pub inputs: &'a mut Inputs<'p>,
    pub events: &'a Events,
    /// What the generator may take, beside the time that is left for the solution.
    pub time_for_inputs: Duration,
    pub left_ms: f64,
    pub timings: Timings,
    /// The SIZE of each point.
    pub sizes: Vec<u64>,
    pub failure: Option<Failure>,
}

impl Climb<'_, '_> {
    pub fn run(&mut self) -> Result<()> {
        let mut factor = 1.0;
        let mut is_patient = false;
        let mut stopped_at = None;
        while let Some((size, n)) = self.next_input(factor)? {
            let expected = self.timings.extrapolated(n);
            let share = if self.timings.steady_points() >= ENOUGH_POINTS { 0.5 } else { RUN_SHARE };
            if self.left_ms <= 0.0 || expected.is_some_and(|expected| expected > self.left_ms * share) {
                break;
            }

            let first_cap =
                self.timings.points.last().map_or(f64::INFINITY, |last| last.cpu_ms * 4.0 + FIRST_CAP_MS);
            let cap = if is_patient { f64::INFINITY } else { first_cap.max(expected.unwrap_or(0.0) * 4.0) };
            let cap = cap.min(self.left_ms * RUN_SHARE);
            if self.timings.points.last().is_some_and(|last| cap < last.cpu_ms * LEAST_ROOM) {
                break;
            }
            let result = self.time_at(size, cap)?;
            if result.verdict == Verdict::Tle && result.time_ms() >= Some(cap * 0.9) {
                self.timings.stopped = Some(Point { n, cpu_ms: cap });
                if is_patient || self.sizes.is_empty() {
                    break;
                }
                is_patient = self.next_input(1.0)?.is_none_or(|(_, least)| least == n);
                stopped_at = Some(size);
                factor = factor.sqrt();
            } else if self.take(size, n, result)? {
                is_patient = false;
                // After a leap out of the noise, the next step would be blind and might use up the time.
                if self.timings.clear_points().len() == 1 && self.timings.steady_points() == 1 {
                    self.fill_a_gap()?;
                }
                // A search that has leapt too far once goes halfway there.
                let halfway = stopped_at.map_or(f64::INFINITY, |stop| (stop as f64 / size as f64).sqrt());
                factor = self.doubling_factor().unwrap_or_else(|| self.searching_factor().min(halfway));
            } else {
                break;
            }
        }
        for _ in 0..ENOUGH_POINTS {
            self.fill_a_gap()?;
        }
        for _ in 0..MOST_REPEATS {
            self.look_again()?;
        }
        Ok(())
    }

    /// The SIZE and n of the first input from `factor` times the last SIZE on that is larger than the last.
    fn next_input(&mut self, factor: f64) -> Result<Option<(u64, u64)>> {
        let largest = self.inputs.largest_size;
        let last_size = self.sizes.last().copied().unwrap_or(0);
        let last_n = self.timings.points.last().map_or(0, |point| point.n);

        let mut size = (last_size as f64 * factor) as u64;
        let mut tried = last_size;
        while tried < largest {
            tried = size.clamp(tried + 1, largest);
            // The largest input was made first, and may be the only one that is left to try.
            let Some(affordable) = [tried, largest].into_iter().find(|&size| self.can_afford(size)) else {
                break;
            };
            tried = affordable;
            let n = self.inputs.n_at(self.worker, tried)?;
            if n > last_n {
                return Ok(Some((tried, n)));
            }
            size = tried.saturating_add(tried / 8);
        }
        Ok(None)
    }

    fn can_afford(&self, size: u64) -> bool {
        self.inputs.making_time < self.time_for_inputs || self.inputs.is_at_hand(size)
    }

    /// By the last two points, what SIZE must be multiplied by to double the time.
    fn doubling_factor(&self) -> Option<f64> {
        let (before_ms, last) = match self.timings.clear_points()[..] {
            [.., before, last] => (before.cpu_ms, last),
            // It has risen at least so far, out of the noise.
            [last] => (self.timings.noise_ms(), last),
            [] => return None,
        };
        // Below that, the two may be noise.
        if last.cpu_ms < self.timings.start_up_ms() {
            return None;
        }
        let [.., size_before, size] = self.sizes[..] else { return None };
        let steps = (last.cpu_ms / before_ms).log2().max(0.1);
        Some((size as f64 / size_before as f64).powf(1.0 / steps).min(4.0))
    }

    /// The step to take while no growth shows. A slow start-up leaves time for only a few steps, which must then be long.
    fn searching_factor(&self) -> f64 {
        let (Some(&size), Some(last)) = (self.sizes.last(), self.timings.points.last()) else { return 1.0 };
        let making_time = self.inputs.making_time;
        let affordable_inputs = self.time_for_inputs.saturating_sub(making_time).as_secs_f64()
            / (making_time.as_secs_f64() / self.sizes.len() as f64).max(1e-6);
        let affordable = (self.left_ms / last.cpu_ms).min(affordable_inputs) / SEARCH_DIVISOR;
        let to_go = self.inputs.largest_size as f64 / size as f64;
        let usual_steps = SMALL_SIZE.saturating_sub(size) as f64 + to_go.log2();
        if affordable < usual_steps {
            to_go.powf(1.0 / affordable.max(1.0)).min(LONGEST_STEP)
        } else if size < SMALL_SIZE {
            1.0
        } else {
            2.0
        }
    }

    /// Adds a point, unless its failure ends the climb.
    fn take(&mut self, size: u64, n: u64, result: TestResult) -> Result<bool> {
        let mut cpu_ms = result.time_ms().unwrap_or(0.0);
        if result.verdict.is_failure() && self.failure.is_none() {
            // A solution that crashes from the start may do so after all its work, as a search that finds nothing does.
            let goes_on = result.verdict == Verdict::Re && self.timings.clear_points().is_empty();
            self.failure = Some(Failure { n, origin: self.inputs.origin(self.worker, size)?, result });
            if !goes_on {
                return Ok(false);
            }
        }

        let repeats = (self.left_ms / REPEAT_DIVISOR / cpu_ms) as u32;
        for _ in 1..repeats.min(MOST_REPEATS) {
            cpu_ms = cpu_ms.min(self.time_at(size, cpu_ms * 2.0)?.time_ms().unwrap_or(cpu_ms));
        }
        self.timings.points.push(Point { n, cpu_ms });
        self.timings.stopped.take_if(|stopped| stopped.n <= n);
        self.sizes.push(size);
        if self.sizes.len() == 1 {
            self.timings.without_input_ms = self.time_on(Vec::new().into(), cpu_ms * 2.0)?.time_ms();
        }
        Ok(true)
    }

    /// Steep growth leaves few clear points. A size that the climb leapt over is cheap, and tells as much.
    fn fill_a_gap(&mut self) -> Result<()> {
        let steady = self.timings.steady_points();
        if steady >= ENOUGH_POINTS {
            return Ok(());
        }
        for above in (1..self.sizes.len()).rev().take(steady) {
            let size = self.sizes[above - 1].midpoint(self.sizes[above]);
            if !self.can_afford(size) {
                break;
            }
            let n = self.inputs.n_at(self.worker, size)?;
            let (lower, upper) = (self.timings.points[above - 1], self.timings.points[above]);
            if n <= lower.n || n >= upper.n || upper.cpu_ms > self.left_ms {
                continue;
            }
            let result = self.time_at(size, upper.cpu_ms * 2.0)?;
            if let Some(cpu_ms) = result.time_ms().filter(|_| result.verdict != Verdict::Tle) {
                self.timings.points.insert(above, Point { n, cpu_ms });
                self.sizes.insert(above, size);
            }
            break;
        }
        Ok(())
    }

    /// A busy moment spoils all the repeats of a point. So the time that is left goes to more of each, in turn.
    /// Of those that only show the start-up, the first few are enough.
    fn look_again(&mut self) -> Result<()> {
        let (count, clear) = (self.sizes.len(), self.timings.clear_points().len().max(1));
        for index in (0..count).filter(|index| *index < START_UP_POINTS || index + clear >= count) {
            let before = self.timings.points[index].cpu_ms;
            if before > self.left_ms || !self.can_afford(self.sizes[index]) {
                break;
            }
            let again = self.time_at(self.sizes[index], before * 1.1)?.time_ms();
            self.timings.points[index].cpu_ms = before.min(again.unwrap_or(before));
        }
        Ok(())
    }

    fn time_at(&mut self, size: u64, cap_ms: f64) -> Result<TestResult> {
        self.events.progress(0, 0, || Activity::Timing {
            solution: self.label.into(),
            test: format!("SIZE {size}"),
        });
        let input = self.inputs.data(self.worker, size)?;
        self.time_on(input, cap_ms)
    }

    fn time_on(&mut self, input: Data, cap_ms: f64) -> Result<TestResult> {
        let trials = self.inputs.trials;
        let case = Case { test: &trials.like, input, answer: None };
        let purpose =
            RunPurpose::Observe(Limits::time_stopped_at(Duration::from_secs_f64(cap_ms.max(1.0) / 1e3)));
        let started = Instant::now();
        let mut result = trials.run(self.worker, self.runnable, &case, purpose)?.result;
        self.left_ms -= started.elapsed().as_secs_f64() * 1e3;

        // It has ended between the limit and the stop, and so has a time.
        if result.verdict == Verdict::Tle && result.exit_code == Some(0) {
            result.verdict = Verdict::Ran;
        }
        Ok(result)
    }
}
