//! The runs of an optimisation problem, against the best values and against each other.

use super::objective::{Contrast, Objective, mean, relative};
use super::results::Run;

/// Rates and ranks the runs of one problem, which have the same tests. A test's `best` may be known already.
pub fn rate(objective: Objective, problem: &str, runs: &mut [Run]) {
    let mut runs: Vec<_> = runs.iter_mut().filter(|run| run.problem == problem).collect();
    let mut bests = Vec::new();
    for run in &runs {
        bests.resize(bests.len().max(run.tests.len()), None);
        for (best, test) in bests.iter_mut().zip(&run.tests) {
            *best = objective.best(*best, objective.best(test.best, test.value));
        }
    }

    for run in runs.iter_mut().filter(|run| run.total.is_some()) {
        for (test, &best) in run.tests.iter_mut().zip(&bests) {
            test.best = best;
            test.relative = Some(relative(test.value, best));
        }
        run.relative = mean(run.tests.iter().filter_map(|test| test.relative));
    }

    let mut relatives: Vec<_> = runs.iter().filter_map(|run| run.relative).collect();
    relatives.sort_by(|a, b| b.total_cmp(a));
    for run in runs {
        run.rank = run.relative.map(|own| 1 + relatives.partition_point(|&other| other > own));
    }
}

pub fn contrast(objective: Objective, old: &Run, new: &Run) -> Option<Contrast> {
    let pairs = old.tests.iter().zip(&new.tests);
    let changes: Vec<_> = pairs.map(|(old, new)| objective.change(old.value, new.value)).collect();
    Contrast::of(&changes)
}

/// Returns the positions of the run's valid tests that are furthest below the best, the worst first.
pub fn losing_most(run: &Run) -> Vec<usize> {
    const COUNT: usize = 3;
    let share = |position: usize| run.tests[position].relative.unwrap_or(1.0);
    let mut positions: Vec<_> = (0..run.tests.len()).collect();
    positions.retain(|&position| run.tests[position].value.is_some() && share(position) < 1.0);
    positions.sort_by(|&a, &b| share(a).total_cmp(&share(b)));
    positions.truncate(COUNT);
    positions
}
