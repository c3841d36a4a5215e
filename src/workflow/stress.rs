//! `judge stress`: hunting for an input on which a solution fails, and making it small.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};

use super::generate;
use super::shrink::{Trial, shrink};
use crate::cache::Key;
use crate::cancel::Cancelled;
use crate::exec::Spool;
use crate::exec::pool::Worker;
use crate::files::{self, shown};
use crate::grade::data::Data;
use crate::grade::{Case, Contestant, Manner, Referee};
use crate::model::results::{Event, Sink, TestResult};
use crate::model::verdict::Verdict;
use crate::model::{Recipe, Solution, Source, Test};
use crate::sync::lock;
use crate::units::{MIB, show_size};

const LARGEST_SIZE: u64 = 100;
/// SIZE reaches its largest after this many cases, or this share of the time, and starts again.
const RAMP: (u64, f64) = (400, 0.5);
const INPUT_LIMIT: u64 = 256 * MIB;
const SMALLER_SIZES_TIME: Duration = Duration::from_secs(1);
const SEEDS_PER_SMALLER_SIZE: u64 = 20;
const SHRINK_TIME: Duration = Duration::from_secs(5);

pub struct Plan<'a> {
    pub solutions: Vec<&'a Solution>,
    pub reference: Option<Source>,
    pub generator: Option<Source>,
    pub iterations: Option<u64>,
    pub duration: Option<Duration>,
    pub seed: u64,
    pub from: Option<&'a Test>,
    pub slowest: bool,
    /// What new cases take their options from.
    pub model: Test,
}

pub struct Finding {
    pub solution: String,
    pub result: TestResult,
    /// The generator's arguments, or the test, that it was first found with.
    pub origin: String,
    pub original_bytes: usize,
    pub bytes: usize,
    /// None in a foreign package, whose folder is not ours to write in.
    pub test_name: Option<String>,
    pub saved: Vec<PathBuf>,
}

pub struct Outcome {
    pub cases: u64,
    pub elapsed: Duration,
    pub finding: Option<Finding>,
}

/// An input on which a solution fails, or in a search for the slowest, any input.
struct Catch {
    solution: usize,
    input: Vec<u8>,
    result: TestResult,
    origin: String,
    size: u64,
}

struct Hunt<'a> {
    referee: &'a Referee<'a>,
    plan: &'a Plan<'a>,
    contestants: Vec<Contestant>,
    reference: Option<Contestant>,
    sink: Sink<'a>,
}

pub fn run(referee: &Referee, plan: &Plan, sink: Sink) -> Result<Outcome> {
    let (session, problem) = (referee.session, referee.problem);
    let needs_reference = !plan.slowest && problem.compares_outputs();
    let uses_reference = needs_reference || plan.reference.is_some() && problem.task.yields_answer();
    let sources =
        plan.solutions.iter().map(|solution| &solution.source).chain(&plan.reference).chain(&plan.generator);
    let sources: Vec<_> =
        sources.chain(problem.authoring.validators.iter().map(|validator| &validator.source)).collect();
    sink(Event::Progress { doing: "building", done: 0, total: 0 });
    session.pool.map(&sources, |worker, source| {
        _ = session.builder.build(&mut worker.tools, source, crate::build::Profile::Fast)
    });
    let hunt = session.pool.with_worker(|worker| -> Result<_> {
        let build = |solution: &&Solution| {
            Ok(referee.contestant(session.builder.build_tool(
                &mut worker.tools,
                "solution",
                &solution.source,
            )?))
        };
        let contestants = plan.solutions.iter().map(build).collect::<Result<_>>()?;
        let reference = uses_reference
            .then(|| generate::reference(referee, worker, plan.reference.as_ref()))
            .transpose()?;
        Ok(Hunt { referee, plan, contestants, reference, sink })
    })?;
    let started = Instant::now();
    let (cases, catch) = match plan.from {
        Some(test) => (1, Some(session.pool.with_worker(|worker| hunt.existing_failure(worker, test))?)),
        None => hunt.search(started)?,
    };
    let elapsed = started.elapsed();
    let finding =
        catch.map(|catch| session.pool.with_worker(|worker| hunt.work_up(worker, catch))).transpose()?;
    Ok(Outcome { cases, elapsed, finding })
}

impl Hunt<'_> {
    fn generate(&self, worker: &mut Worker, seed: u64, size: u64) -> Result<Vec<u8>> {
        let generator = self
            .plan
            .generator
            .clone()
            .context("there is no generator; add generator.EXT to the problem, or use --generator")?;
        let recipe = Recipe { generator, args: vec![seed.to_string(), size.to_string()], file: None };
        let made = self.referee.generate(&mut worker.tools, &recipe, Spool::empty()?)?;
        if made.size() > INPUT_LIMIT {
            bail!("the generator printed more than {} for `{seed} {size}`", show_size(INPUT_LIMIT));
        }
        Ok(made.head(INPUT_LIMIT)?)
    }

    /// The input with the reference's answer.
    fn case(&self, worker: &mut Worker, input: &[u8], with_answer: bool) -> Result<Case<'_>> {
        let mut case = Case { test: &self.plan.model, input: input.to_vec().into(), answer: None };
        if let Some(reference) = self.reference.as_ref().filter(|_| with_answer) {
            let answer = self.referee.answer_by(worker, reference, &case, self.referee.session.cancel())?;
            case.answer = Some(answer.head(u64::MAX)?.into());
        }
        Ok(case)
    }

    fn grade(&self, worker: &mut Worker, solution: usize, case: &Case, explain: bool) -> Result<TestResult> {
        let manner = Manner {
            explain,
            check: !self.plan.slowest || case.answer.is_some(),
            ..Manner::new(self.referee.session.cancel())
        };
        let result =
            self.referee.grade_fairly(worker, &self.contestants[solution], case, manner, false)?.result;
        if result.verdict == Verdict::Je { Err(anyhow!(result.message)) } else { Ok(result) }
    }

    fn objection(&self, worker: &mut Worker, input: &[u8]) -> Result<Option<String>> {
        self.referee.objection(&mut worker.tools, &self.plan.model, &input.to_vec().into())
    }

    /// Keeps the input on which something other than a solution went wrong.
    fn blame(&self, worker: &mut Worker, error: anyhow::Error, input: &[u8], origin: &str) -> anyhow::Error {
        if error.is::<Cancelled>() {
            return error;
        }
        let error = match self.objection(worker, input) {
            Ok(Some(objection)) => anyhow!("the generator made an invalid input: {objection}"),
            _ => error,
        };
        // Not among the tests, where it would spoil every later run.
        let name = format!("{}.in", &Key::default().add(input).name()[..12]);
        match self.referee.session.cache().write(crate::cache::Shelf::Kept, &name, input) {
            Ok(path) => anyhow!("{error:#}\nthe input, from {origin}, is kept in {}", shown(&path)),
            Err(_) => error,
        }
    }

    /// The first solution that fails on a generated input; in a search for the slowest, the slowest.
    fn try_seed(
        &self,
        worker: &mut Worker,
        seed: u64,
        size: u64,
        input: Vec<u8>,
        solutions: std::ops::Range<usize>,
    ) -> Result<Option<Catch>> {
        let origin = || format!("generator {seed} {size}");
        let results = self.case(worker, &input, !self.plan.slowest).and_then(|case| {
            solutions
                .map(|solution| Ok((solution, self.grade(worker, solution, &case, false)?)))
                .collect::<Result<Vec<_>>>()
        });
        let mut results = results.map_err(|error| self.blame(worker, error, &input, &origin()))?;
        results.sort_by(|a, b| {
            b.1.verdict.is_failure().cmp(&a.1.verdict.is_failure()).then(if self.plan.slowest {
                time(&b.1).total_cmp(&time(&a.1))
            } else {
                a.0.cmp(&b.0)
            })
        });
        let worst =
            results.into_iter().next().filter(|(_, result)| self.plan.slowest || result.verdict.is_failure());
        Ok(worst.map(|(solution, result)| Catch { solution, input, result, origin: origin(), size }))
    }

    fn size_of_case(&self, index: u64, elapsed: Duration) -> u64 {
        let ramp = self.plan.iterations.map_or(RAMP.0, |iterations| iterations.min(RAMP.0));
        let by_count = 1 + index % ramp * (LARGEST_SIZE - 1) / (ramp - 1).max(1);
        // Slow programs get through few cases, and would otherwise never see a large one.
        let by_time = self
            .plan
            .duration
            .filter(|_| index < ramp)
            .map_or(0.0, |duration| elapsed.div_duration_f64(duration) / RAMP.1);
        match self.plan.slowest {
            true if !index.is_multiple_of(4) => LARGEST_SIZE,
            _ => by_count.max((by_time.min(1.0) * LARGEST_SIZE as f64) as u64),
        }
    }

    fn search(&self, started: Instant) -> Result<(u64, Option<Catch>)> {
        let (plan, session) = (self.plan, self.referee.session);
        session.pool.with_worker(|worker| self.warn_if_seed_is_ignored(worker))?;
        let (next, done, first_failure) = (AtomicU64::new(0), AtomicU64::new(0), AtomicU64::new(u64::MAX));
        // By case number, so that the same seed finds the same case however many workers there are.
        let (failures, slowest) = (Mutex::new(Vec::new()), Mutex::new(None::<Catch>));
        session.pool.together(session.pool.jobs, |worker| {
            while let index = next.fetch_add(1, Relaxed)
                && index < plan.iterations.unwrap_or(u64::MAX).min(first_failure.load(Relaxed))
                && plan.duration.is_none_or(|duration| started.elapsed() < duration || index == 0)
            {
                let (seed, size) =
                    (plan.seed.wrapping_add(index), self.size_of_case(index, started.elapsed()));
                let tried = self
                    .generate(worker, seed, size)
                    .and_then(|input| self.try_seed(worker, seed, size, input, 0..self.contestants.len()));
                let count = done.fetch_add(1, Relaxed) + 1;
                (self.sink)(Event::Rate { cases: count, elapsed: started.elapsed(), size });
                match tried.transpose() {
                    None => {}
                    Some(Ok(catch)) if !catch.result.verdict.is_failure() => {
                        let mut slowest = lock(&slowest);
                        *slowest = slowest
                            .take()
                            .filter(|slowest| time(&slowest.result) >= time(&catch.result))
                            .or(Some(catch));
                    }
                    Some(failure) => {
                        first_failure.fetch_min(index, Relaxed);
                        lock(&failures).push((index, failure));
                    }
                }
            }
        });
        session.cancel().check()?;
        let failure = std::mem::take(&mut *lock(&failures)).into_iter().min_by_key(|(index, _)| *index);
        let cases = failure.as_ref().map_or(done.into_inner(), |(index, _)| index + 1);
        let catch = failure.map(|(_, failure)| failure).transpose()?.or(lock(&slowest).take());
        Ok((cases, catch))
    }

    fn warn_if_seed_is_ignored(&self, worker: &mut Worker) -> Result<()> {
        let mut inputs = HashSet::new();
        for offset in 0..6 {
            inputs.insert(self.generate(worker, self.plan.seed.wrapping_add(offset), LARGEST_SIZE / 4)?);
            if inputs.len() > 1 {
                return Ok(());
            }
        }
        (self.sink)(Event::Warning(
            "the generator seems to ignore its seed, the first argument: six seeds gave the same input",
        ));
        Ok(())
    }

    fn existing_failure(&self, worker: &mut Worker, test: &Test) -> Result<Catch> {
        let input =
            self.referee.case(&generate::completed(self.referee, worker, test)?)?.input.head(INPUT_LIMIT)?;
        if self.referee.problem.authoring.validators.is_empty() {
            bail!(
                "shrinking a test needs a validator, to tell which smaller inputs are legal; `judge new {} --validator` starts one",
                self.referee.problem.id
            );
        }
        let case = self.case(worker, &input, true)?;
        for solution in 0..self.contestants.len() {
            let result = self.grade(worker, solution, &case, false)?;
            if result.verdict.is_failure() {
                return Ok(Catch {
                    solution,
                    input,
                    result,
                    origin: format!("the test {}", test.name),
                    size: 0,
                });
            }
        }
        bail!(
            "{} does not fail on the test {}, so there is nothing to shrink",
            self.plan.solutions[0].label,
            test.name
        )
    }

    fn with_smaller_size(&self, worker: &mut Worker, catch: &Catch) -> Option<Catch> {
        let deadline = Instant::now() + SMALLER_SIZES_TIME;
        let sizes = std::iter::successors(Some(1), |size| Some(size + 1 + size / 3))
            .take_while(|&size| size < catch.size);
        let tries = sizes.flat_map(|size| (0..SEEDS_PER_SMALLER_SIZE).map(move |offset| (size, offset)));
        tries.take_while(|_| Instant::now() < deadline).find_map(|(size, offset)| {
            let seed = self.plan.seed.wrapping_add(1000 * size + offset);
            let input =
                self.generate(worker, seed, size).ok().filter(|input| input.len() < catch.input.len())?;
            let smaller =
                self.try_seed(worker, seed, size, input, catch.solution..catch.solution + 1).ok()??;
            (smaller.result.verdict == catch.result.verdict
                && self.objection(worker, &smaller.input).ok()?.is_none())
            .then_some(smaller)
        })
    }

    fn shrunk(&self, worker: &mut Worker, catch: &Catch) -> Option<Vec<u8>> {
        let text = std::str::from_utf8(&catch.input)
            .ok()
            .filter(|_| !self.referee.problem.authoring.validators.is_empty())?;
        let deadline =
            Instant::now() + self.plan.duration.filter(|_| self.plan.from.is_some()).unwrap_or(SHRINK_TIME);
        let mut tried = HashSet::new();
        let mut smallest = text.len();
        let mut test = |candidate: &str| {
            if Instant::now() > deadline || self.referee.session.cancel().is_raised() {
                return Trial::OutOfTime;
            }
            (self.sink)(Event::Progress {
                doing: &format!("shrinking: {}", show_size(smallest as u64)),
                done: 0,
                total: 0,
            });
            if !tried.insert(Key::default().add(candidate).name()) {
                return Trial::Passes;
            }
            if !matches!(self.objection(worker, candidate.as_bytes()), Ok(None)) {
                return Trial::Invalid;
            }
            let result = self
                .case(worker, candidate.as_bytes(), true)
                .and_then(|case| self.grade(worker, catch.solution, &case, false));
            let ending = |result: &TestResult| {
                (result.verdict, (result.verdict == Verdict::Re).then_some((result.exit_code, result.signal)))
            };
            if !result.is_ok_and(|result| ending(&result) == ending(&catch.result)) {
                return Trial::Passes;
            }
            smallest = candidate.len();
            Trial::StillFails
        };
        Some(shrink(text, &mut test).into())
    }

    /// Shrinks a catch, explains it and saves it.
    fn work_up(&self, worker: &mut Worker, mut catch: Catch) -> Result<Finding> {
        if let Some(objection) = self.objection(worker, &catch.input)? {
            return Err(match self.plan.from {
                Some(test) => anyhow!("the test {} is invalid: {objection}", test.name),
                None => self.blame(worker, anyhow!(objection), &catch.input, &catch.origin),
            });
        }
        let original_bytes = catch.input.len();
        // An input that only just misses the time limit would make a flaky test.
        if !self.plan.slowest && catch.result.verdict != Verdict::Tle {
            catch = self.with_smaller_size(worker, &catch).unwrap_or(catch);
            catch.input = self.shrunk(worker, &catch).unwrap_or(catch.input);
        }
        self.referee.session.cancel().check()?;
        let case = self
            .case(worker, &catch.input, true)
            .map_err(|error| self.blame(worker, error, &catch.input, &catch.origin))?;
        let mut result = self.grade(worker, catch.solution, &case, true)?;
        if catch.result.verdict.is_failure() && !result.verdict.is_failure() {
            result = catch.result;
            result.add_to_message("it passed when run again: the solution does not always do the same");
        }
        let solution = self.plan.solutions[catch.solution];
        let (test_name, saved) = self.save(
            if self.plan.slowest { "slowest" } else { files::stem(&solution.source.path) },
            &catch.input,
            case.answer.as_ref(),
        )?;
        result.name = test_name.clone().unwrap_or_else(|| "the input".into());
        Ok(Finding {
            solution: solution.label.clone(),
            result,
            origin: catch.origin,
            original_bytes,
            bytes: catch.input.len(),
            test_name,
            saved,
        })
    }

    fn save(
        &self,
        stem: &str,
        input: &[u8],
        answer: Option<&Data>,
    ) -> Result<(Option<String>, Vec<PathBuf>)> {
        let problem = self.referee.problem;
        let folder = match problem.tests_folder().is_none() {
            true => self
                .referee
                .session
                .cache()
                .path(crate::cache::Shelf::Kept, &Key::default().add(input).name()[..12]),
            false => problem.tests_folder().unwrap_or(&problem.folder).join("stress"),
        };
        let stem: String = stem.chars().map(|c| if c.is_alphanumeric() { c } else { '_' }).collect();
        for name in (1..).map(|number| format!("{stem}-{number}")) {
            let [input_path, answer_path] =
                ["in", "out"].map(|ending| folder.join(format!("{name}.{ending}")));
            let is_saved =
                files::read_head(&input_path, input.len() as u64 + 1).is_ok_and(|saved| saved == input);
            if is_saved || !answer_path.exists() && files::create(&input_path, input)? {
                answer.map(|answer| files::create(&answer_path, answer.reader()?)).transpose()?;
                let saved = [input_path, answer_path].into_iter().filter(|path| path.exists()).collect();
                return Ok(((!problem.tests_folder().is_none()).then(|| format!("stress/{name}")), saved));
            }
        }
        bail!("there is no free name in {}", shown(&folder))
    }
}

fn time(result: &TestResult) -> f64 {
    result.time_ms().unwrap_or(0.0)
}
