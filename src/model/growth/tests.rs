//! Predictions from made-up timings.

use fastrand::Rng;

use super::{NoFit, Point, Timings};

const START_UP_MS: f64 = 12.0;

/// As a climb would find them, up to two seconds, with up to `noise` added.
fn timings(work_ms: impl Fn(f64) -> f64, noise: f64, random: &mut Rng) -> Timings {
    let mut timings = Timings { without_input_ms: Some(START_UP_MS), ..Timings::default() };
    let mut n = 1;
    while work_ms(n as f64) < 2000.0 {
        let cpu_ms = (START_UP_MS + work_ms(n as f64)) * (1.0 + noise * random.f64());
        timings.points.push(Point { n, cpu_ms });
        n = first_with(&work_ms, n, work_ms(n as f64) * 2.0);
    }
    timings
}

fn first_with(work_ms: impl Fn(f64) -> f64, mut n: u64, least_ms: f64) -> u64 {
    while work_ms(n as f64) < least_ms {
        n += 1 + n / 50;
    }
    n
}

#[test]
fn each_model_is_named_and_predicts_within_its_noise() {
    type Work = fn(f64) -> f64;
    let known: [(&str, Work); 9] = [
        ("sqrt n", |n| n.sqrt() * 1e-5),
        ("n", |n| n * 1e-5),
        ("n log n", |n| n * (n + 1.0).ln() * 1e-3),
        ("n^1.5", |n| n.powf(1.5) * 1e-6),
        ("n^2", |n| n * n * 1e-6),
        ("n^2.5", |n| n.powf(2.5) * 1e-6),
        ("n^3", |n| n.powi(3) * 1e-6),
        ("2.0^n", |n| n.exp2() * 1e-6),
        ("n!", |n| (1..=n as u32).map(f64::from).product::<f64>() * 1e-6),
    ];
    let mut random = Rng::with_seed(1);
    for (name, work_ms) in known {
        let n = first_with(work_ms, 1, 40_000.0);
        let exact = timings(work_ms, 0.0, &mut random).predict(n).unwrap();
        assert_eq!((exact.curve.model.to_string().as_str(), exact.range_ms), (name, None));

        for _ in 0..50 {
            let ratio = timings(work_ms, 0.1, &mut random).predict(n).unwrap().ms / work_ms(n as f64);
            assert!((0.5..2.0).contains(&ratio), "{name} is off by {ratio}");
        }
    }
}

#[test]
fn the_largest_input_within_a_limit_follows_from_the_curve() {
    let curve = timings(|n| n * n * 1e-6, 0.0, &mut Rng::with_seed(1)).predict(200_000).unwrap().curve;
    assert_eq!(curve.largest_within(START_UP_MS + 1000.0, 200_000) / 100, 316);
    assert_eq!([curve.largest_within(1e9, 200_000), curve.largest_within(1.0, 200_000)], [200_000, 0]);
}

#[test]
fn a_steeper_term_that_only_just_shows_gives_a_range() {
    let work_ms = |n: f64| n * 1e-3 + n * n * 1e-9;
    let prediction = timings(work_ms, 0.0, &mut Rng::with_seed(1)).predict(1_000_000_000).unwrap();
    assert!(prediction.range_ms.is_some(), "{prediction:?}");
}

#[test]
fn a_power_that_bends_upwards_is_not_called_exponential() {
    let mut bent = timings(|n| n * n * 1e-6, 0.0, &mut Rng::with_seed(1));
    for (point, factor) in bent.points.iter_mut().rev().zip([1.7, 1.2, 1.0, 1.0, 1.15, 1.5]) {
        point.cpu_ms *= factor;
    }
    let ratio = bent.predict(200_000).unwrap().ms / 40_000.0;
    assert!((0.5..2.0).contains(&ratio), "off by {ratio}");
}

#[test]
fn work_that_is_the_same_for_every_input_is_flat_despite_noise() {
    let times = [(1, 40.0), (2, 41.0), (3, 60.0), (50, 42.0), (1000, 58.0)];
    let points = times.map(|(n, cpu_ms)| Point { n, cpu_ms }).into();
    let timings = Timings { points, stopped: None, without_input_ms: Some(START_UP_MS) };
    assert_eq!(timings.predict(1000).unwrap().curve.model.to_string(), "1");
}

#[test]
fn times_that_jump_or_hit_a_wall_get_no_prediction() {
    let mut random = Rng::with_seed(1);
    let mut jumping = timings(|n| n * 1e-3, 0.0, &mut random);
    for point in jumping.points.iter_mut().rev().step_by(2).take(4) {
        point.cpu_ms *= 4.0;
    }
    assert_eq!(jumping.predict(1 << 40).unwrap_err(), NoFit::Irregular);

    let mut walled = timings(|n| n * 1e-3, 0.0, &mut random);
    walled.stopped = walled.points.last().map(|last| Point { n: last.n + 1, cpu_ms: last.cpu_ms * 5.0 });
    assert_eq!(walled.predict(1 << 40).unwrap_err(), NoFit::Irregular);

    walled.points.truncate(3);
    assert_eq!(walled.predict(1 << 40).unwrap_err(), NoFit::TooFewPoints);
}

#[test]
fn a_machine_that_drifts_during_the_climb_does_not_change_the_model() {
    type Work = fn(f64) -> f64;
    let known: [(&str, Work); 3] =
        [("n^1.5", |n| n.powf(1.5) * 1e-6), ("n^3", |n| n.powi(3) * 1e-6), ("2.0^n", |n| n.exp2() * 1e-6)];
    for (name, work_ms) in known {
        for drift in [0.94_f64, 1.06] {
            let mut drifting = timings(work_ms, 0.0, &mut Rng::with_seed(1));
            for (point, step) in drifting.points.iter_mut().rev().zip(0..) {
                point.cpu_ms = START_UP_MS + (point.cpu_ms - START_UP_MS) * drift.powi(step);
            }
            let prediction = drifting.predict(first_with(work_ms, 1, 40_000.0)).unwrap();
            assert_eq!(prediction.curve.model.to_string(), name, "{drift}");
        }
    }
}
