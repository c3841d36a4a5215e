//! `judge bundle`: one file to submit, which is built alone and judged before it is handed over.

mod alone;
mod bundler;
mod cargo;
mod destination;
mod subject;
mod trial;

use std::path::PathBuf;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::bundle::{Bundle, Pruning, TooLarge};
use crate::engine::scope::Scope;
use crate::files::shown;
use crate::model::events::Events;
use crate::model::results::{Run, SCHEMA};
use crate::model::site::Site;
use alone::Alone;
use bundler::Bundler;
use destination::Destination;
use subject::Subject;
use trial::{Outcome, Trial};

pub struct BundleRequest {
    pub scope: Scope,
    /// None for stdout.
    pub output: Option<PathBuf>,
    /// The file that stdout leads to, if any.
    pub stdout: Option<PathBuf>,
    /// Build it, but run nothing.
    pub no_tests: bool,
}

#[derive(Default, Serialize)]
pub struct BundleResult {
    pub schema: u32,
    pub ok: bool,
    pub problem: String,
    pub solution: String,
    pub language: String,
    #[serde(serialize_with = "site_name")]
    pub site: Option<Site>,
    pub bytes: u64,
    pub limit_bytes: Option<u64>,
    /// False if the solution was one file already.
    pub changed: bool,
    /// The user's other files that were read for it.
    pub files: Vec<String>,
    pub crates: Vec<String>,
    /// Whether its output was checked on any test.
    pub judged: bool,
    /// None if it was not run.
    pub run: Option<Run>,
    pub failure: Option<Failure>,
    pub notes: Vec<String>,
    /// The file that was written.
    pub output: Option<String>,
    /// None if it failed.
    #[serde(serialize_with = "lossy")]
    pub text: Option<Vec<u8>>,
    /// It has to go to stdout.
    #[serde(skip)]
    pub is_for_stdout: bool,
}

#[derive(Serialize)]
pub struct Failure {
    pub fault: Fault,
    /// What the compiler said, if the build failed.
    pub compiler: Option<String>,
    /// What may have caused it.
    pub hints: Vec<String>,
    /// The bundle that failed, in the cache.
    pub attempt: Option<String>,
    /// A bundle that `-o` names, and that stays as it was.
    pub stale: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fault {
    /// It fails before it is bundled too.
    Solution,
    Bundling,
    Size,
}

fn site_name<S: serde::Serializer>(site: &Option<Site>, serializer: S) -> Result<S::Ok, S::Error> {
    site.map(Site::name).serialize(serializer)
}

fn lossy<S: serde::Serializer>(text: &Option<Vec<u8>>, serializer: S) -> Result<S::Ok, S::Error> {
    text.as_deref().map(String::from_utf8_lossy).serialize(serializer)
}

impl Failure {
    fn new(fault: Fault) -> Self {
        Self { fault, compiler: None, hints: Vec::new(), attempt: None, stale: None }
    }
}

/// One bundle, and how it fared.
#[derive(Default)]
struct Attempt {
    bundle: Bundle,
    run: Option<Run>,
    failure: Option<Failure>,
}

pub fn run(request: &BundleRequest, events: &Events) -> Result<BundleResult> {
    if request.scope.session.untrusted {
        bail!(
            "bundling reads whatever file a source names, so it is for your own code; leave out --untrusted"
        );
    }
    if let Some(define) = request.scope.selection.defines.first() {
        bail!(
            "a site builds with no -D, and so does this; leave out `-D {define}`, or define it in the source"
        );
    }
    if let Some(name) = request.scope.selection.variables.keys().next() {
        bail!(
            "a site sets no {name}, and so neither does this; leave out --env, and put the value in the source"
        );
    }
    let session = request.scope.open(events)?;
    let subject = Subject::find(request, &session, events)?;
    let source = subject.solution.source.clone();
    let destination = Destination { request, session: &session, source: &source };
    destination.check(&Bundle::default())?;

    let alone = Alone::new(&session, &source)?;
    let bundler = Bundler::new(&session, &source, &alone)?;
    let mut result = BundleResult {
        schema: SCHEMA,
        problem: subject.choice.problem.id.clone(),
        solution: subject.solution.label.clone(),
        language: alone.language.name.clone(),
        site: source.rules.site,
        limit_bytes: bundler.limit,
        ..BundleResult::default()
    };
    let trial = Trial::new(&session, subject, events);
    let Attempt { bundle, run, mut failure } = best_attempt(&bundler, &alone, &trial)?;
    destination.check(&bundle)?;

    result.ok = failure.is_none();
    result.judged = run.as_ref().is_some_and(|run| run.tests.iter().any(|test| test.verdict.is_checked()));
    if let Some(failure) = &mut failure {
        failure.stale = request.output.as_deref().filter(|path| path.exists()).map(shown);
    } else {
        trial.warn_if_unjudged(result.judged);
        result.output = destination.write(&bundle.text, &trial.problem_folder, events)?;
        result.is_for_stdout = result.output.is_none();
    }
    Ok(BundleResult {
        bytes: bundle.text.len() as u64,
        changed: bundle.is_changed,
        files: bundle.files.iter().map(|path| shown(path)).collect(),
        crates: bundle.crates,
        notes: bundle.notes,
        text: result.ok.then_some(bundle.text),
        run,
        failure,
        ..result
    })
}

/// Leaves out less and less of the library, for as long as that may be why the bundle fails.
fn best_attempt(bundler: &Bundler, alone: &Alone, trial: &Trial) -> Result<Attempt> {
    let [first, others @ ..] = Pruning::ALL;
    let bundle = match bundler.make(first) {
        Ok(bundle) => bundle,
        Err(error) => return explain_refusal(error, bundler, trial),
    };
    let mut best = try_out(bundle, bundler, alone, trial)?;

    for pruning in others {
        let Some(failure) = best.failure.as_mut().filter(|failure| failure.fault == Fault::Bundling) else {
            break;
        };
        let mut bundle = match bundler.make(pruning) {
            Ok(bundle) if bundle.text == best.bundle.text => continue,
            Ok(bundle) => bundle,
            Err(error) => {
                failure.hints.push(format!("it may need code that was left out as unused, but {error:#}"));
                break;
            }
        };
        let first_error =
            failure.compiler.iter().flat_map(|text| text.lines()).find(|line| line.contains("error"));
        let cause =
            first_error.map_or("failed a test".into(), |line| format!("did not build ({})", line.trim()));
        bundle.notes.push(format!("it holds more of the library, as a smaller bundle {cause}"));
        best = try_out(bundle, bundler, alone, trial)?;
    }
    Ok(best)
}

/// A compiler says better than the bundler what is wrong with a source that it cannot build either.
fn explain_refusal(error: anyhow::Error, bundler: &Bundler, trial: &Trial) -> Result<Attempt> {
    // A source that is too large to read would keep the compiler busy for nothing.
    if bundler.is_lone_file()
        && !error.is::<TooLarge>()
        && let Ok(Outcome::Rejected(message)) = trial.original(false)
    {
        let hints = vec![format!("{error:#}")];
        let failure = Failure { compiler: Some(message), hints, ..Failure::new(Fault::Solution) };
        return Ok(Attempt { failure: Some(failure), ..Attempt::default() });
    }
    Err(error)
}

fn try_out(bundle: Bundle, bundler: &Bundler, alone: &Alone, trial: &Trial) -> Result<Attempt> {
    if !bundler.fits(&bundle) {
        return Ok(Attempt { bundle, run: None, failure: Some(Failure::new(Fault::Size)) });
    }
    let (path, built) = alone.build(&bundle.text)?;
    let (compiler, run) = match trial.judge(built, true)? {
        Outcome::Passed(run) => return Ok(Attempt { bundle, run, failure: None }),
        Outcome::Rejected(message) => (Some(message), None),
        Outcome::Failed(run) => (None, Some(run)),
    };

    let failure = match trial.original(run.is_some())? {
        Outcome::Passed(_) => {
            bundler.refuse_imports(true)?;
            let hints = [bundle.suspicions.clone(), alone.differences(&bundle)].concat();
            Failure { compiler, hints, attempt: Some(shown(&path)), ..Failure::new(Fault::Bundling) }
        }
        // Its message has the user's own files and lines.
        Outcome::Rejected(message) if run.is_none() => {
            Failure { compiler: Some(message), ..Failure::new(Fault::Solution) }
        }
        _ => {
            bundler.refuse_imports(run.is_none())?;
            Failure { compiler, ..Failure::new(Fault::Solution) }
        }
    };
    Ok(Attempt { bundle, run, failure: Some(failure) })
}
