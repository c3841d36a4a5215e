//! Which test runs next, and which results count. This starts no program and reads no clock.
//!
//! Tests are handed out in order and may finish in any. A result counts only once all before it do;
//! if one of those says that it should have been skipped, it is cancelled or thrown away.

use std::collections::{BTreeMap, VecDeque};

use super::evidence::EvidenceBudget;
use crate::cancel::Cancel;
use crate::model::cause::{Cause, Explanation, SkipReason};
use crate::model::results::TestResult;
use crate::model::skips::Skips;
use crate::model::summary::Entry;
use crate::model::verdict::Verdict;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Skipping {
    /// Tests are skipped as the problem's groups say, and after a TLE.
    #[default]
    Usual,
    Nothing,
    /// Everything after the first surprise is skipped too.
    FailFast,
}

/// One solution's tests, as the scheduler needs to know them.
pub struct Queue<'a> {
    pub entry: Entry<'a>,
    pub is_built: bool,
    /// The position of a test to run before the others.
    pub first: Option<usize>,
    /// Results that need no run, by test index.
    pub measured: &'a [Option<TestResult>],
}

/// `run` indexes the queues, and `position` a queue's chosen tests.
pub enum Step {
    Test {
        run: usize,
        position: usize,
        cancel: Cancel,
    },
    Summarise {
        run: usize,
        results: Vec<TestResult>,
    },
    /// An earlier solution has stopped the rest, under `--fail-fast`.
    Abandon {
        run: usize,
    },
}

pub struct Scheduler<'a> {
    runs: Vec<RunState<'a>>,
    skipping: Skipping,
    /// How many runs have been begun.
    begun: usize,
    /// These runs have been begun and may still have tests to hand out. They are in order.
    open: Vec<usize>,
    /// Under `--fail-fast`, how many runs from the first on are known to be as expected.
    cleared: usize,
    /// Under `--fail-fast`, the run after the cleared ones is known not to be as expected.
    is_halted: bool,
    /// Runs whose tests are all counted, and that have not been handed out for their summaries.
    complete: VecDeque<usize>,
    /// Runs and positions whose results have not been announced.
    newly_counted: Vec<(usize, usize)>,
}

struct RunState<'a> {
    queue: Queue<'a>,
    waiting: VecDeque<usize>,
    running: Vec<(usize, Cancel)>,
    /// Results whose turn has not come.
    finished: BTreeMap<usize, TestResult>,
    counted: Vec<TestResult>,
    skips: Skips,
    budget: EvidenceBudget,
    /// Under `--fail-fast`, one of its own tests was a surprise.
    has_surprise: bool,
    is_complete: bool,
}

impl<'a> RunState<'a> {
    fn new(queue: Queue<'a>) -> Self {
        let Entry { problem, solution, tests, .. } = queue.entry;
        let others = (0..tests.len()).filter(|&position| Some(position) != queue.first);
        Self {
            waiting: queue.first.into_iter().chain(others).collect(),
            running: Vec::new(),
            finished: BTreeMap::new(),
            counted: Vec::new(),
            skips: Skips::new(problem, solution.expectation.allows_skipping()),
            budget: EvidenceBudget::default(),
            has_surprise: false,
            is_complete: false,
            queue,
        }
    }

    fn count(&mut self, test: usize, mut result: TestResult, skipping: Skipping) {
        let Entry { problem, solution, .. } = self.queue.entry;
        let expectation = &solution.expectation;
        self.skips.record(problem, test, result.verdict);
        // Where the overall verdict may excuse a test, only the summary can tell a surprise.
        if skipping == Skipping::FailFast
            && expectation.overall.is_empty()
            && !expectation.permits(test, result.verdict)
        {
            self.has_surprise = true;
        }
        self.budget.admit(&self.queue.entry, test, &mut result);
        self.counted.push(result);
    }
}

impl<'a> Scheduler<'a> {
    pub fn new(queues: impl IntoIterator<Item = Queue<'a>>, skipping: Skipping) -> Self {
        Self {
            runs: queues.into_iter().map(RunState::new).collect(),
            skipping,
            begun: 0,
            open: Vec::new(),
            cleared: 0,
            is_halted: false,
            complete: VecDeque::new(),
            newly_counted: Vec::new(),
        }
    }

    /// Returns the next step, or none if all have been handed out. `announce` gets each result that has come to count
    /// since the last call, with its run.
    pub fn next(&mut self, cancel: &Cancel, mut announce: impl FnMut(usize, &TestResult)) -> Option<Step> {
        let test = self.next_test(cancel);
        for (run, position) in self.newly_counted.drain(..) {
            announce(run, &self.runs[run].counted[position]);
        }
        if test.is_some() {
            return test;
        }

        let run = self.complete.pop_front()?;
        let results = std::mem::take(&mut self.runs[run].counted);
        Some(if self.is_abandoned(run) { Step::Abandon { run } } else { Step::Summarise { run, results } })
    }

    /// Returns the next test, or none while a summary is due, since that goes first.
    fn next_test(&mut self, cancel: &Cancel) -> Option<Step> {
        while let Some(run) = self.next_run() {
            self.advance(run);
            if !self.complete.is_empty() {
                return None;
            }
            let Some(position) = self.runs[run].waiting.pop_front() else {
                self.open.retain(|&open| open != run);
                continue;
            };
            if self.skip(run, position).is_some() {
                continue;
            }

            let state = &mut self.runs[run];
            let test = state.queue.entry.tests[position];
            if let Some(Some(measured)) = state.queue.measured.get(test) {
                state.finished.insert(position, measured.clone());
                continue;
            }
            let cancel = cancel.child();
            state.running.push((position, cancel.clone()));
            return Some(Step::Test { run, position, cancel });
        }
        None
    }

    /// A test that starts beside an earlier one of its solution is wasted if that turns out too slow. So each
    /// worker has a solution of its own while there are enough. Under `--fail-fast`, later ones may be wasted too.
    fn next_run(&mut self) -> Option<usize> {
        let running = |&run: &usize| self.runs[run].running.len();
        let least_busy = self.open.iter().copied().min_by_key(running);
        let is_good = |run: &usize| running(run) == 0 || self.skipping != Skipping::Usual;
        if least_busy.as_ref().is_some_and(is_good) || self.begun == self.runs.len() {
            return least_busy;
        }
        self.open.push(self.begun);
        self.begun += 1;
        self.open.last().copied()
    }

    pub fn finish_test(&mut self, run: usize, position: usize, result: TestResult) {
        let state = &mut self.runs[run];
        state.running.retain(|(running, _)| *running != position);
        if !state.is_complete && position >= state.counted.len() {
            state.finished.insert(position, result);
            self.advance(run);
        }
    }

    pub fn finish_summary(&mut self, run: usize, is_as_expected: bool) {
        if self.skipping != Skipping::FailFast {
            return;
        }
        if is_as_expected {
            self.cleared = run + 1;
        } else {
            self.is_halted = true;
        }
        let released = if self.is_halted { self.runs.len() } else { self.runs.len().min(run + 2) };
        for later in run + 1..released {
            self.advance(later);
        }
    }

    fn is_abandoned(&self, run: usize) -> bool {
        self.is_halted && run > self.cleared
    }

    /// Returns the explanation for a test that is not to run. A test that is skipped now stays so.
    fn skip(&self, run: usize, position: usize) -> Option<Explanation> {
        let state = &self.runs[run];
        if !state.queue.is_built || self.is_abandoned(run) {
            return Some(Explanation::default());
        }
        let reason = match self.skipping {
            Skipping::Nothing => return None,
            _ if state.has_surprise => SkipReason::FailFast,
            _ => state.skips.reason(state.queue.entry.problem, state.queue.entry.tests[position])?,
        };
        Some(Cause::Skipped(reason).into())
    }

    /// Counts every result of a run whose turn has come.
    fn advance(&mut self, run: usize) {
        // An earlier run may yet turn all of this one into skips.
        let must_wait = self.skipping == Skipping::FailFast && run > self.cleared && !self.is_halted;
        if must_wait || self.runs[run].is_complete {
            return;
        }

        let Entry { problem, tests, .. } = self.runs[run].queue.entry;
        for (position, &test) in tests.iter().enumerate().skip(self.runs[run].counted.len()) {
            let skip = self.skip(run, position);
            let state = &mut self.runs[run];
            let result = match (skip, state.finished.remove(&position)) {
                (Some(explanation), _) => {
                    if let Some((_, cancel)) = state.running.iter().find(|(running, _)| *running == position)
                    {
                        cancel.raise();
                    }
                    TestResult::bare(&problem.tests[test].name, Verdict::Skip, explanation)
                }
                (None, Some(result)) => result,
                (None, None) => return,
            };
            state.count(test, result, self.skipping);
            self.newly_counted.push((run, position));
        }

        self.runs[run].waiting.clear();
        self.runs[run].is_complete = true;
        self.complete.push_back(run);
    }
}
