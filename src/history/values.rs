//! What `judge run` does beside judging, for problems with an objective.

use std::fs::File;
use std::ops::RangeInclusive;
use std::time::SystemTime;

use anyhow::{Result, bail};

use super::identity;
use super::rated_problem::{RatedProblem, Snapshot};
use crate::engine::schedule::Job;
use crate::engine::tools::picture;
use crate::engine::{Prepared, kept};
use crate::exec::pool::Slot;
use crate::files::shown;
use crate::input::spec::generate::Order;
use crate::input::spec::generate::shape::Shape;
use crate::model::Authoring;
use crate::model::events::Events;
use crate::model::ranking::{self, losing_most};
use crate::model::results::{Evidence, FileKind, ProblemInfo, Run};
use crate::model::{Problem, Recipe, Test};

/// The SIZE that a problem's own generator gets with each seed.
const SIZE: &str = "100";
const SEEDS_FILE: &str = "seeds.txt";
/// With `-v`, the files of every test are kept if there are no more tests than this.
const FEW_TESTS: usize = 10;

/// Replaces the tests with one for each seed.
pub fn use_seeds(problem: &mut Problem, seeds: RangeInclusive<u64>) -> Result<()> {
    if problem.scoring.has_points() {
        bail!("{}: its points belong to its own tests, so --seeds cannot replace them", problem.id);
    }
    let blank = problem.blank_test(None);
    let mut tests = Vec::new();
    for seed in seeds {
        let Authoring { seed_generator, generator, spec, .. } = &problem.authoring;
        let recipe = match (seed_generator, generator, spec) {
            // AtCoder's generator numbers its files by their places in the list of seeds.
            (Some(generator), ..) => Recipe {
                given_file: Some((SEEDS_FILE, format!("{seed}\n"))),
                file: Some("in/0000.txt".into()),
                ..Recipe::new(generator.clone(), vec![SEEDS_FILE.into()])
            },
            (None, Some(generator), _) => Recipe::new(generator.clone(), vec![seed.to_string(), SIZE.into()]),
            (None, None, Some(spec)) => {
                Recipe::new(spec.clone(), Order { seed, size: None, shape: Shape::RANDOM }.words())
            }
            (None, None, None) => {
                bail!(
                    "{}: --seeds needs a generator.EXT, an input.spec, or AtCoder's tools/ with its gen",
                    problem.id
                )
            }
        };
        let answer_by_reference = problem.task.yields_answer() && problem.authoring.seed_generator.is_none();
        tests.push(Test {
            name: format!("{seed:04}"),
            recipe: Some(recipe),
            answer_by_reference,
            ..blank.clone()
        });
    }
    problem.replace_tests(tests);
    Ok(())
}

/// How runs go into the history.
#[derive(Clone, Copy)]
pub struct Storing<'a> {
    pub note: Option<&'a str>,
    /// A time before anything was built. A source that was saved after it is not stored.
    pub started: SystemTime,
}

pub struct Values<'a> {
    rated_problems: Vec<RatedProblem<'a>>,
    storing: Option<Storing<'a>>,
}

impl<'a> Values<'a> {
    pub fn open(problems: &'a [Prepared], storing: Option<Storing<'a>>, events: &Events) -> Result<Self> {
        let opened = problems.iter().filter_map(|prepared| RatedProblem::open(prepared, events).transpose());
        let rated_problems = opened.collect::<Result<Vec<_>>>()?;
        if rated_problems.is_empty()
            && !problems.is_empty()
            && storing.is_some_and(|storing| storing.note.is_some())
        {
            events.warn("--note is not kept: only a problem with an `objective` has a history");
        }
        Ok(Self { rated_problems, storing })
    }

    fn problem_of(&self, job: &Job) -> Option<&RatedProblem<'a>> {
        let id = &job.prepared.problem().id;
        self.rated_problems.iter().find(|rated| rated.prepared.problem().id == *id)
    }

    /// Gives the jobs their bests before they run. Returns, for each, the sources that are to be stored.
    pub fn attach<'j>(&'j self, jobs: &mut [Job<'j>]) -> Vec<Option<Snapshot>> {
        let mut snapshots = Vec::new();
        for (place, job) in jobs.iter_mut().enumerate() {
            job.valuing = self.problem_of(job).map(|rated| rated.valuing(place));
            snapshots.push(match (self.storing, &job.valuing, &job.runnable) {
                (Some(Storing { started, .. }), Some(_), Some(runnable)) => {
                    Some(identity::snapshot(&job.submission.solution.source, &runnable.program, started))
                }
                _ => None,
            });
        }
        snapshots
    }

    /// Rates and stores `runs`, the results of `jobs`, and sends the events that the scheduler has held back.
    pub fn conclude(
        &self,
        jobs: &[Job],
        runs: &mut [Run],
        snapshots: Vec<Option<Snapshot>>,
        events: &Events,
    ) {
        for rated in &self.rated_problems {
            ranking::rate(rated.objective, &rated.prepared.problem().id, runs);
        }

        for (place, ((job, run), snapshot)) in jobs.iter().zip(runs).zip(snapshots).enumerate() {
            let Some(rated) = self.problem_of(job) else { continue };
            rated.compare_with_previous(job.submission, run, events);
            if let (Some(storing), Some(snapshot)) = (self.storing, snapshot) {
                match rated.store(job.submission, run, snapshot, storing.note) {
                    Ok(id) => run.history_id = Some(id),
                    Err(error) => events.warn(format!("{} is not in the history: {error:#}", run.solution)),
                }
            }
            keep_notable_files(job, run, events);
            events.run(run, place);
        }
    }

    /// Adds each problem's stored runs to its description, for a page.
    pub fn add_histories(&self, infos: &mut [ProblemInfo], events: &Events) -> Result<()> {
        for rated in &self.rated_problems {
            if let Some(info) = infos.iter_mut().find(|info| info.id == rated.prepared.problem().id) {
                info.history = rated.past_runs(events)?;
            }
        }
        Ok(())
    }
}

/// Keeps the files of the tests that lose most, or else of the first test with a valid output.
fn keep_notable_files(job: &Job, run: &mut Run, events: &Events) {
    let mut positions = losing_most(run);
    let valid = (0..run.tests.len()).filter(|&position| run.tests[position].value.is_some());
    if run.tests.len() <= FEW_TESTS && run.tests.iter().any(|test| test.printed.is_some()) {
        positions = valid.collect();
    } else if positions.is_empty() {
        positions.extend(valid.take(1));
    }

    let pool = &job.prepared.session().pool;
    let kept = pool.map(&positions, |worker, &position| files_of(job, &mut worker.tools, position));
    for (position, files) in positions.into_iter().zip(kept) {
        let test = &mut run.tests[position];
        match files {
            Ok(files) => test.evidence = Some(Box::new(Evidence { files, ..Evidence::default() })),
            Err(error) => {
                events.warn(format!("the output and the picture of a test are not kept: {error:#}"))
            }
        }
    }
}

fn files_of(job: &Job, slot: &mut Slot, position: usize) -> Result<Vec<(FileKind, String)>> {
    let Some(valuing) = &job.valuing else { return Ok(Vec::new()) };
    let test = &job.prepared.problem().tests[job.prepared.tests()[position]];
    let mut paths = Vec::from_iter(test.input.clone().map(|path| (FileKind::Input, path)));
    for (kind, ending) in [(FileKind::Output, "out"), (FileKind::Stderr, "err")] {
        let path = valuing.path(position, kind);
        if path.metadata().is_ok_and(|file| file.len() > 0) {
            paths.push((kind, kept::stream(job.prepared.session().cache(), ending, || File::open(&path))?));
        }
    }
    let picture = picture::draw(job.prepared, slot, test, &valuing.path(position, FileKind::Output))?;
    paths.extend(picture.map(|path| (FileKind::Picture, path)));
    Ok(paths.into_iter().map(|(kind, path)| (kind, shown(&path))).collect())
}
