//! Running many tests in parallel, with the results that running them in order would give.
//!
//! Tests are handed out in order and may finish in any. A result counts only once all before it do;
//! if one of those says that it should have been skipped, it is cancelled or thrown away.

mod keep;
mod summary;

use std::collections::{BTreeMap, VecDeque};
use std::sync::Mutex;

use anyhow::Result;

use crate::build::{BuildError, Built};
use crate::cancel::Cancel;
use crate::exec::pool::Worker;
use crate::grade::{Contestant, Manner, Referee};
use crate::model::Solution;
use crate::model::results::{Event, ProblemInfo, Run, Sink, TestResult};
use crate::model::skips::Skips;
use crate::model::verdict::Verdict;
use crate::session::Session;
use crate::sync::lock;
use keep::Keeper;

const HALTED: &str = "not run: --fail-fast stopped at an earlier surprise";

/// One solution on one problem.
pub struct Job<'a> {
    pub referee: &'a Referee<'a>,
    pub info: &'a ProblemInfo,
    pub solution: &'a Solution,
    /// The tests to run, as indices into the problem's.
    pub tests: &'a [usize],
    pub contestant: Result<Contestant, BuildError>,
    /// The name of a test to run before the others.
    pub try_first: Option<&'a str>,
    /// Results that this command has already measured, by test index.
    pub measured: &'a [Option<TestResult>],
}

impl<'a> Job<'a> {
    pub fn new(
        referee: &'a Referee,
        info: &'a ProblemInfo,
        solution: &'a Solution,
        tests: &'a [usize],
        built: Built,
    ) -> Self {
        let contestant = built.map(|program| referee.contestant(program));
        Self { referee, info, solution, tests, contestant, try_first: None, measured: &[] }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Policy {
    /// Skip nothing.
    pub all: bool,
    pub fail_fast: bool,
    /// Only times matter: keep no files, and run nothing twice.
    pub timing_only: bool,
}

/// How far one job has come. Positions index the job's `tests`.
struct Progress {
    waiting: VecDeque<usize>,
    running: Vec<(usize, Cancel)>,
    finished: BTreeMap<usize, TestResult>,
    counted: Vec<TestResult>,
    skips: Skips,
    halted: bool,
    closed: bool,
}

enum Task {
    Test(usize, usize, Cancel),
    Summarise(usize, Vec<TestResult>),
}

struct Board<'a> {
    jobs: &'a [Job<'a>],
    policy: Policy,
    progress: Vec<Progress>,
    /// The first job that still has tests to hand out.
    current: usize,
    /// The first job known to hold a surprise, under `--fail-fast`.
    halt_after: usize,
    summarised: BTreeMap<usize, Run>,
    runs: Vec<Run>,
    tests_done: usize,
}

impl Board<'_> {
    fn skip_reason(&self, job: usize, position: usize) -> Option<String> {
        let (Job { referee, tests, contestant, .. }, progress) = (&self.jobs[job], &self.progress[job]);
        match () {
            () if contestant.is_err() => Some(String::new()),
            () if progress.halted || job > self.halt_after => Some(HALTED.into()),
            () if self.policy.all => None,
            () => progress.skips.reason(referee.problem, tests[position]).map(|reason| reason.to_string()),
        }
    }

    /// Counts every result whose turn has come. Returns the summarising, if the job is now complete.
    fn advance(&mut self, index: usize) -> Option<Task> {
        let job = &self.jobs[index];
        let problem = job.referee.problem;
        while let position = self.progress[index].counted.len()
            && let Some(&test) = job.tests.get(position).filter(|_| !self.progress[index].closed)
        {
            let skip = self.skip_reason(index, position);
            let progress = &mut self.progress[index];
            let result = match (skip, progress.finished.remove(&position)) {
                (Some(reason), _) => {
                    progress
                        .running
                        .iter()
                        .filter(|(running, _)| *running == position)
                        .for_each(|(_, cancel)| cancel.raise());
                    TestResult::bare(&problem.tests[test].name, Verdict::Skip, reason)
                }
                (None, finished) => finished?,
            };
            progress.skips.record(problem, test, result.verdict);
            let expectation = &job.solution.expectation;
            if self.policy.fail_fast
                && expectation.overall.is_empty()
                && !expectation.permits(test, result.verdict)
            {
                progress.halted = true;
                self.halt_after = self.halt_after.min(index);
            }
            progress.counted.push(result);
            self.tests_done += 1;
        }
        let progress = &mut self.progress[index];
        progress.waiting.clear();
        (!std::mem::replace(&mut progress.closed, true))
            .then(|| Task::Summarise(index, std::mem::take(&mut progress.counted)))
    }

    fn next_task(&mut self, cancel: &Cancel) -> Option<Task> {
        while let Some(job) = self.jobs.get(self.current) {
            let index = self.current;
            if let Some(summarise) = self.advance(index) {
                return Some(summarise);
            }
            let Some(position) = self.progress[index].waiting.pop_front() else {
                self.current += 1;
                continue;
            };
            let is_settled =
                position < self.progress[index].counted.len() || self.skip_reason(index, position).is_some();
            match job.measured.get(job.tests[position]).cloned().flatten() {
                _ if is_settled => {}
                Some(measured) => _ = self.progress[index].finished.insert(position, measured),
                None => {
                    let cancel = cancel.child();
                    self.progress[index].running.push((position, cancel.clone()));
                    return Some(Task::Test(index, position, cancel));
                }
            }
        }
        None
    }

    fn finish_test(&mut self, job: usize, position: usize, result: TestResult) -> Option<Task> {
        let progress = &mut self.progress[job];
        progress.running.retain(|(running, _)| *running != position);
        if !progress.closed && position >= progress.counted.len() {
            progress.finished.insert(position, result);
        }
        self.advance(job)
    }

    /// Reports runs in order, as soon as all before them are reported.
    fn publish(&mut self, job: usize, run: Run, sink: Sink) {
        if self.policy.fail_fast && !run.ok {
            self.halt_after = self.halt_after.min(job);
        }
        self.summarised.insert(job, run);
        while let Some(mut run) = self.summarised.remove(&self.runs.len()) {
            let job = &self.jobs[self.runs.len()];
            if self.runs.len() > self.halt_after {
                run = summary::not_run(job, Verdict::Skip, HALTED, false);
            }
            sink(Event::Judged(job.info, &run));
            self.runs.push(run);
        }
    }
}

pub fn run(session: &Session, jobs: &[Job], policy: Policy, sink: Sink) -> Result<Vec<Run>> {
    let progress = |job: &Job| {
        let problem = job.referee.problem;
        let first =
            job.tests.iter().position(|&test| Some(problem.tests[test].name.as_str()) == job.try_first);
        Progress {
            waiting: first
                .into_iter()
                .chain((0..job.tests.len()).filter(|&position| Some(position) != first))
                .collect(),
            running: Vec::new(),
            finished: BTreeMap::new(),
            counted: Vec::new(),
            skips: Skips::new(problem, job.solution.expectation.allows_skipping()),
            halted: false,
            closed: false,
        }
    };
    let board = Mutex::new(Board {
        jobs,
        policy,
        progress: jobs.iter().map(progress).collect(),
        current: 0,
        halt_after: usize::MAX,
        summarised: BTreeMap::new(),
        runs: Vec::new(),
        tests_done: 0,
    });
    let keepers: Vec<_> = jobs.iter().map(|_| Keeper::default()).collect();
    let total = jobs.iter().map(|job| job.tests.len()).sum();
    session.pool.together(session.pool.jobs.min(total), |worker| {
        let mut handed_on = None;
        while !session.cancel().is_raised()
            && let Some(task) = handed_on.take().or_else(|| lock(&board).next_task(session.cancel()))
        {
            match task {
                Task::Summarise(job, results) => {
                    let mut run = summary::summarise(&jobs[job], results, worker);
                    keepers[job].settle(&mut run);
                    if !session.cancel().is_raised() {
                        lock(&board).publish(job, run, sink);
                    }
                }
                Task::Test(job, position, cancel) => {
                    let result = run_test(&jobs[job], position, &keepers[job], policy, worker, &cancel);
                    if jobs[job].try_first == Some(&result.name) && !cancel.is_raised() {
                        sink(Event::Retried(&jobs[job].solution.label, &result));
                    }
                    let mut board = lock(&board);
                    handed_on = board.finish_test(job, position, result);
                    sink(Event::Progress { doing: &jobs[job].solution.label, done: board.tests_done, total });
                }
            }
        }
    });
    session.cancel().check()?;
    Ok(std::mem::take(&mut lock(&board).runs))
}

fn run_test(
    job: &Job,
    position: usize,
    keeper: &Keeper,
    policy: Policy,
    worker: &mut Worker,
    cancel: &Cancel,
) -> TestResult {
    let (referee, index) = (job.referee, job.tests[position]);
    let test = &referee.problem.tests[index];
    let mut graded = || {
        let contestant = job.contestant.as_ref().map_err(|error| anyhow::anyhow!(error.message()))?;
        let slow_by_design = policy.timing_only || job.solution.expectation.is_slow_on(index);
        let mut graded = referee.grade_fairly(
            worker,
            contestant,
            &referee.case(test)?,
            Manner::new(cancel),
            slow_by_design,
        )?;
        if !policy.timing_only {
            keeper.keep(job, index, &mut graded);
        }
        Ok::<_, anyhow::Error>(graded.result)
    };
    graded().unwrap_or_else(|error| TestResult::bare(&test.name, Verdict::Je, format!("{error:#}")))
}
