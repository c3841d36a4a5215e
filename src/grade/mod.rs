//! One test, one verdict.

mod checker;
pub mod crash;
pub mod data;
mod interactive;
mod limits;
pub mod tools;

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use crate::build::Program;
use crate::cancel::Cancel;
use crate::compare::{diff, hints};
use crate::exec::pool::Worker;
use crate::exec::relay::DialogueLine;
use crate::exec::{Attachments, Exit, RunOutcome, RunSpec, Spool, Stop};
use crate::files;
use crate::model::limits::NEAR_LIMIT;
use crate::model::results::{Evidence, TestResult};
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::model::{Limits, Problem, Test};
use crate::session::Session;
use crate::text::{first_lines, last_lines};
use crate::units::{KIB, millis, show_duration};
use crate::walk;
pub use checker::Ruling;
use checker::Umpire;
use data::Data;

const SHOWN_INPUT: (usize, u64) = (10, 600);
const SHOWN_OUTPUT: (usize, u64) = (20, 4096);
const SHOWN_STDERR_LINES: usize = 10;
const NEXT_PASS_FILE: &str = "nextpass.in";

/// A built solution, and the limits that apply to it.
#[derive(Clone)]
pub struct Contestant {
    pub program: Arc<Program>,
    pub limits: Limits,
}

/// A test with its data at hand.
#[derive(Clone)]
pub struct Case<'a> {
    pub test: &'a Test,
    pub input: Data,
    pub answer: Option<Data>,
}

#[derive(Clone, Copy)]
pub struct Manner<'a> {
    pub cancel: &'a Cancel,
    /// Wait out a busy machine; for runs that are not going to be repeated.
    pub patient: bool,
    /// Work out the cause of a failure, and not only its verdict.
    pub explain: bool,
    /// Compare or check the output.
    pub check: bool,
}

impl<'a> Manner<'a> {
    pub fn new(cancel: &'a Cancel) -> Self {
        Self { cancel, patient: true, explain: true, check: true }
    }
}

/// One run of a solution, before anyone has looked at its output.
struct Attempt {
    outcome: RunOutcome,
    output: Spool,
    dialogue: Vec<DialogueLine>,
    /// What the interactor, or a failure of the run, has already decided.
    ruling: Option<Ruling>,
}

pub struct Graded {
    pub result: TestResult,
    pub outcome: RunOutcome,
    /// The solution's output; in a dialogue, what the interactor wrote for the checker.
    pub output: Spool,
}

/// A problem with its own programs built.
pub struct Referee<'a> {
    pub session: &'a Session,
    pub problem: &'a Problem,
    checkers: Vec<Umpire>,
    interactor: Option<Umpire>,
}

impl<'a> Referee<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem, worker: &mut Worker) -> Result<Self> {
        let mut umpire = |role, tool| Umpire::build(session, &mut worker.tools, role, tool);
        let checkers = problem.checkers.iter().map(|tool| umpire("checker", tool)).collect::<Result<_>>()?;
        let interactor = match &problem.task {
            Task::Interactive(tool) => Some(umpire("interactor", tool)?),
            Task::Batch(_) => None,
        };
        Ok(Self { session, problem, checkers, interactor })
    }

    pub fn contestant(&self, program: Arc<Program>) -> Contestant {
        let mut limits = self.problem.limits;
        let factor = self.session.settings().time_factor * program.language.time_factor;
        limits.time =
            Duration::from_millis(((limits.time.as_millis() as f64 * factor).round() as u64).max(1));
        // Checks cost time and memory, which are not the solution's fault.
        if program.checked {
            (limits.time, limits.memory) = (limits.time * 5, limits.memory * 4 + 512 * KIB * KIB);
        }
        Contestant { program, limits }
    }

    fn for_programs(&self, data: Data) -> Result<Data> {
        if self.problem.tests_folder().is_none() { Ok(data) } else { self.session.cleaner.clean(data) }
    }

    pub fn case<'t>(&self, test: &'t Test) -> Result<Case<'t>> {
        let input = Data::raw(test.input.as_ref().context("its input has not been generated")?)?;
        let answer = test.answer.as_deref().map(Data::raw).transpose()?;
        Ok(Case { test, input: self.for_programs(input)?, answer })
    }

    /// Grades beside other tests, and again alone if their company may have decided the verdict.
    /// `slow_by_design` spares the second run to a solution that is meant to miss the limit.
    pub fn grade_fairly(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        case: &Case,
        manner: Manner,
        slow_by_design: bool,
    ) -> Result<Graded> {
        let (gate, patient) = (&self.session.gate, self.session.pool.jobs == 1);
        let (first, shared) =
            gate.shared(|| self.grade(worker, contestant, case, Manner { patient, ..manner }));
        let first = first?;
        let (outcome, time) = (&first.outcome, first.outcome.time());
        let is_near = time > contestant.limits.time.mul_f64(NEAR_LIMIT);
        let in_doubt = match outcome.stopped {
            Some(Stop::Wall) => {
                !(patient || slow_by_design && outcome.cpu.is_none_or(|cpu| cpu > contestant.limits.time))
            }
            // In a dialogue, the solution also waits while the interactor waits for a processor.
            Some(Stop::Idle) => shared && self.interactor.is_some() && !slow_by_design,
            Some(Stop::Cpu) => shared && !slow_by_design,
            Some(_) => false,
            None => is_near && (shared || outcome.cpu.is_none() && !patient),
        };
        if !in_doubt {
            return Ok(first);
        }
        let before = match outcome.stopped {
            Some(Stop::Wall | Stop::Idle) => "reached the wall limit".into(),
            _ => format!("took {}", show_duration(time)),
        };
        drop(first);
        let mut second = gate.alone(|| {
            manner.cancel.check()?;
            self.grade(worker, contestant, case, manner)
        })?;
        second.result.rerun_alone = true;
        second
            .result
            .add_to_message(&format!("run again alone, after it {before} while sharing the machine"));
        Ok(second)
    }

    pub fn grade(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        case: &Case,
        manner: Manner,
    ) -> Result<Graded> {
        let graded = self.grade_passes(worker, contestant, case.clone(), manner);
        worker.solution.tidy();
        worker.tools.tidy();
        graded
    }

    fn grade_passes(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        mut case: Case,
        manner: Manner,
    ) -> Result<Graded> {
        let (mut pass, mut slowest, mut largest) = (1, None, None);
        loop {
            let mut attempt = match &self.interactor {
                Some(interactor) => self.converse(worker, interactor, contestant, &case, manner)?,
                None => self.run_batch(worker, contestant, &case, manner)?,
            };
            worker.solution.tidy();
            let mut rows = Vec::new();
            let mut ruling = match attempt.ruling.take() {
                Some(ruling)
                    if ruling.verdict != Verdict::Ac || self.checkers.is_empty() || !manner.check =>
                {
                    ruling
                }
                _ if !manner.check => Ruling::plain(Verdict::Ran, ""),
                _ => self.check_output(worker, &case, &attempt.output, manner, &mut rows)?,
            };
            slowest = slowest.max(attempt.outcome.cpu);
            largest = largest.max(attempt.outcome.memory);
            if let (Some(most), Some(next)) =
                (self.problem.most_passes, worker.tools.written_file(NEXT_PASS_FILE))
            {
                if ruling.by_umpire && ruling.verdict == Verdict::Wa {
                    ruling = Ruling::plain(
                        Verdict::Je,
                        "the validator rejected the output, yet asked for another pass",
                    );
                } else if !ruling.verdict.is_failure() && pass == most {
                    ruling = Ruling::plain(
                        Verdict::Je,
                        format!("the validator asked for more than {most} passes"),
                    );
                } else if !ruling.verdict.is_failure() {
                    case.input = files::read_bounded(&next, tools::OUTPUT_LIMIT)?.into();
                    files::remove(&next)?;
                    pass += 1;
                    continue;
                }
            }
            if self.problem.most_passes.is_some() && ruling.verdict.is_failure() {
                ruling.message = format!("pass {pass}: {}", ruling.message);
            }
            (attempt.outcome.cpu, attempt.outcome.memory) = (slowest, largest);
            return self.conclude(contestant, &case, attempt, ruling, rows, manner);
        }
    }

    fn solution_spec(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        case: &Case,
        manner: Manner,
    ) -> Result<RunSpec> {
        let options = &case.test.options;
        if let Some(folder) = &options.files {
            for path in walk::files_below(folder)? {
                worker
                    .solution
                    .provide(&files::relative(&path, folder).unwrap_or_default(), files::open(&path)?)?;
            }
        }
        Ok(contestant.program.spec(&options.solution_args, contestant.limits.enforced(manner.patient)))
    }

    fn run_batch(
        &self,
        worker: &mut Worker,
        contestant: &Contestant,
        case: &Case,
        manner: Manner,
    ) -> Result<Attempt> {
        let mut spec = self.solution_spec(worker, contestant, case, manner)?;
        let Task::Batch(streams) = &self.problem.task else { bail!("the task is not a batch task") };
        let stdin = match &streams.input_file {
            None => case.input.as_stdin()?,
            Some(name) => {
                worker.solution.provide(name, case.input.reader()?)?;
                spec.limits.scratch += walk::size(&worker.solution.scratch_file(name)?);
                Spool::empty()?
            }
        };
        // A checker needs a path, and a large output is better off on disk.
        let in_memory = self.checkers.is_empty() && case.answer.as_ref().unwrap_or(&case.input).is_small();
        let mut output =
            if in_memory { Spool::empty()? } else { Spool::create(worker.solution.new_path("out"))? };
        let attached = Attachments { stdin: &stdin, stdout: &output, cancel: manner.cancel, pid: None };
        let mut outcome = worker.solution.run_to_end(spec, &attached)?;
        let mut unwritten = None;
        if let Some(name) = &streams.output_file {
            match worker.solution.written_file(name) {
                Some(written) => output = Spool::adopt(&written, worker.solution.new_path("out"))?,
                None => {
                    unwritten =
                        Some(Ruling::plain(Verdict::Wa, format!("it did not write the output file {name}")))
                }
            }
            outcome.stopped =
                outcome.stopped.or((output.size() > contestant.limits.output).then_some(Stop::Output));
        }
        let ruling = limits::failure(&outcome, contestant, manner.explain).or(unwritten);
        Ok(Attempt { outcome, output, dialogue: Vec::new(), ruling })
    }

    /// Judges an output that did not come from a solution.
    pub fn check(&self, worker: &mut Worker, case: &Case, output: &Data) -> Result<Ruling> {
        let output = output.on_disk(&mut worker.solution)?;
        let ruling = self.check_output(
            worker,
            case,
            &Spool::open(&output.path)?,
            Manner::new(self.session.cancel()),
            &mut Vec::new(),
        );
        worker.tools.tidy();
        ruling
    }

    fn check_output(
        &self,
        worker: &mut Worker,
        case: &Case,
        output: &Spool,
        manner: Manner,
        rows: &mut Vec<diff::Row>,
    ) -> Result<Ruling> {
        if let Some((last, others)) = self.checkers.split_last() {
            for checker in others {
                let ruling = self.ask_checker(worker, checker, case, output, manner.cancel)?;
                if ruling.verdict != Verdict::Ac {
                    return Ok(ruling);
                }
            }
            return self.ask_checker(worker, last, case, output, manner.cancel);
        }
        let Some(answer) = &case.answer else {
            return Ok(Ruling::plain(Verdict::Ran, "there is no expected output to compare with"));
        };
        let answer = if self.problem.tests_folder().is_none() {
            answer.clone()
        } else {
            self.session.cleaner.decoded(answer)?
        };
        let comparison = &case.test.options.comparison;
        let Some(mismatch) = comparison.first_mismatch(answer.reader()?, output.rewound()?)? else {
            return Ok(Ruling::plain(Verdict::Ac, ""));
        };
        let mut message = String::new();
        if manner.explain {
            (message, *rows) = diff::describe(comparison, mismatch, answer.reader()?, output.file())?;
            let expected = if output.size() <= hints::SIZE_LIMIT {
                Some(answer.head(hints::SIZE_LIMIT + 1)?)
            } else {
                None
            };
            if let Some(expected) = expected.filter(|expected| expected.len() as u64 <= hints::SIZE_LIMIT) {
                message.extend(
                    hints::explain(comparison, &expected, &output.head(hints::SIZE_LIMIT)?)
                        .map(|hint| format!("\nhint: {hint}")),
                );
            }
        }
        Ok(Ruling::plain(Verdict::Wa, message))
    }

    fn conclude(
        &self,
        contestant: &Contestant,
        case: &Case,
        attempt: Attempt,
        ruling: Ruling,
        diff: Vec<diff::Row>,
        manner: Manner,
    ) -> Result<Graded> {
        let Attempt { outcome, output, dialogue, .. } = attempt;
        let (ruling, share, points) = self.score(case.test, ruling);
        let mut result = TestResult {
            score: self.problem.scoring.has_points().then_some(share),
            points,
            cpu_ms: outcome.cpu.map(millis),
            wall_ms: Some(millis(outcome.wall)),
            memory_kib: outcome.memory.map(|bytes| bytes / KIB),
            ..TestResult::bare(&case.test.name, ruling.verdict, ruling.message)
        };
        match outcome.exit {
            Exit::Code(code) => result.exit_code = Some(code),
            Exit::Signal(signal) => result.signal = Some(signal),
        }
        let used = outcome.time().div_duration_f64(contestant.limits.time);
        if result.verdict == Verdict::Ac && used > NEAR_LIMIT {
            result.near_limit = true;
            result
                .add_to_message(&format!("near the limit: it took {:.0}% of the time allowed", used * 100.0));
        }
        if result.verdict != Verdict::Ac && manner.explain {
            if self.session.pool.confined && result.verdict.is_failure() && result.verdict != Verdict::Je {
                crash::denial(&outcome).inspect(|note| result.add_to_message(note));
            }
            let input = case.input.head(SHOWN_INPUT.1 + 1)?;
            let input_is_whole = input.len() as u64 <= SHOWN_INPUT.1
                && input.trim_ascii_end().split(|&byte| byte == b'\n').count() <= SHOWN_INPUT.0;
            let shows_output = diff.is_empty() && self.interactor.is_none();
            result.evidence = Some(Box::new(Evidence {
                input: first_lines(&input, SHOWN_INPUT.0),
                input_is_whole,
                output: if shows_output {
                    first_lines(&output.head(SHOWN_OUTPUT.1)?, SHOWN_OUTPUT.0)
                } else {
                    String::new()
                },
                diff,
                dialogue,
                stderr: contestant.program.with_real_paths(&last_lines(&outcome.stderr, SHOWN_STDERR_LINES)),
                files: Vec::new(),
            }));
        }
        Ok(Graded { result, outcome, output })
    }

    /// The right output for a case, as the reference solution writes it.
    pub fn answer_by(
        &self,
        worker: &mut Worker,
        reference: &Contestant,
        case: &Case,
        cancel: &Cancel,
    ) -> Result<Spool> {
        let graded = self.grade(worker, reference, case, Manner { check: false, ..Manner::new(cancel) })?;
        if graded.result.verdict.is_failure() {
            bail!("the reference solution gets {}: {}", graded.result.verdict, graded.result.message);
        }
        Ok(graded.output)
    }
}
