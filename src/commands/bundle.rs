//! `judge bundle` makes one file to submit, which is built alone and judged before it is handed over.

use anyhow::{Result, bail};
use serde::Serialize;

use crate::build::Profile;
use crate::bundle::Bundle;
use crate::diagnose::Subject;
use crate::engine::Prepared;
use crate::files::{self, shown};
use crate::model::events::Events;
use crate::model::full_size::FullSizeRun;
use crate::model::results::{Run, SCHEMA};
use crate::model::site::Site;
use crate::submitting::bundler::Bundler;
use crate::submitting::clipboard::{self, Copying};
use crate::submitting::destination::Destination;
use crate::submitting::judging::Judging;
use crate::submitting::{BundleRequest, Candidate, Failure, Fault, best_candidate, subject};
use crate::{full_size, watching};

#[derive(Serialize)]
pub struct BundleResult {
    pub schema: u32,
    pub ok: bool,
    pub problem: String,
    pub solution: String,
    pub language: String,
    pub site: Option<Site>,
    pub bytes: u64,
    pub limit_bytes: Option<u64>,
    /// This is false if the solution was one file already.
    pub changed: bool,
    /// These are the user's other files that were read for it.
    pub files: Vec<String>,
    pub crates: Vec<String>,
    /// Whether its output was checked on any test.
    pub judged: bool,
    /// This is None if the bundle was not run.
    pub run: Option<Run>,
    /// The files and folders that the run rests on.
    pub dependencies: Vec<String>,
    pub failure: Option<Failure>,
    pub notes: Vec<String>,
    /// This is the file that was written. Without one, the text goes to stdout.
    pub output: Option<String>,
    /// This is None unless a bundle was to be copied.
    #[serde(skip)]
    pub copying: Option<Copying>,
    /// This is None if the bundle failed.
    #[serde(serialize_with = "lossy")]
    pub text: Option<Vec<u8>>,
}

fn lossy<S: serde::Serializer>(text: &Option<Vec<u8>>, serializer: S) -> Result<S::Ok, S::Error> {
    text.as_deref().map(String::from_utf8_lossy).serialize(serializer)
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
    let judging = Judging::new(&session, subject::choose(request, &session, events)?, events);
    let source = &judging.solution.source;
    let destination = Destination { request, session: &session, source };
    destination.check(&Bundle::default())?;

    let bundler = Bundler::new(&session, source)?;
    let Candidate { bundle, mut run, mut failure } = best_candidate(&bundler, &judging)?;
    destination.check(&bundle)?;
    if let Some(run) = run.as_mut().filter(|_| failure.is_none()) {
        full_size::record(run, last_checks(&judging, events)?);
        failure = (!run.ok).then(|| Failure::new(Fault::Solution));
    }

    let ok = failure.is_none();
    let judged = run.as_ref().is_some_and(|run| run.tests.iter().any(|test| test.verdict.is_checked()));
    let prepared = run.as_ref().map(|_| judging.prepared()).transpose()?;
    let (mut output, mut copying) = (None, None);
    if let Some(failure) = &mut failure {
        failure.stale = request.output.as_deref().filter(|path| path.exists()).map(shown);
    } else {
        judging.warn_if_unjudged(judged);
        output = destination.write(&bundle.text, &judging.problem_folder, events)?;
        if request.copy {
            // A package is a folder, and its bundle is Rust.
            let ending = if source.path.is_dir() { "rs" } else { files::extension(&source.path) };
            copying = Some(clipboard::copy(&bundle.text, session.cache(), ending)?);
        }
    }
    Ok(BundleResult {
        schema: SCHEMA,
        ok,
        problem: judging.problem_id.clone(),
        solution: judging.solution.label.clone(),
        language: bundler.site_builder.language.name.clone(),
        site: source.rules.site,
        bytes: bundle.text.len() as u64,
        limit_bytes: bundler.limit,
        changed: bundle.is_changed,
        files: bundle.files.iter().map(|path| shown(path)).collect(),
        crates: bundle.crates,
        judged,
        run,
        dependencies: watching::dependencies(&session, prepared.map(Prepared::problem)),
        failure,
        notes: bundle.notes,
        output,
        copying,
        text: ok.then_some(bundle.text),
    })
}

/// Runs the tests in the checked build, and then the largest inputs. The solution is run in place of its bundle,
/// so that a finding names the user's own line.
fn last_checks(judging: &Judging, events: &Events) -> Result<Vec<FullSizeRun>> {
    let (prepared, source) = (judging.prepared()?, &judging.solution.source);
    let Ok(program) = prepared.session().build(source, Profile::Fast) else { return Ok(Vec::new()) };
    let subject = Subject { prepared, source, runnable: &prepared.runnable(program) };
    let mut runs = full_size::check_tests(&subject, events)?;
    if full_size::is_possible(prepared.problem()) && !runs.iter().any(FullSizeRun::is_finding) {
        match full_size::check_all(prepared, &[subject], events) {
            Ok(checked) => runs.extend(checked.into_iter().flatten()),
            Err(error) => events.warn(format!("it is not checked at full size: {error:#}")),
        }
    }
    prepared.session().cancel().check()?;
    Ok(runs)
}
