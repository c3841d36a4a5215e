//! Finds a bundle that is fit to submit: one that builds by itself and passes the tests.
//!
//! `subject` chooses the solution, `bundler` makes a bundle of it, `site_builder` builds that as a site would, and
//! `judging` runs it on the tests. `destination` writes it where it costs the user no file, and `clipboard` copies it.

pub mod bundler;
mod cargo;
pub mod clipboard;
pub mod destination;
pub mod judging;
pub mod site_builder;
pub mod subject;

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use crate::build::first_error;
use crate::bundle::{Bundle, Pruning, TooLarge};
use crate::engine::scope::Scope;
use crate::files::shown;
use crate::model::Form;
use crate::model::results::Run;
use bundler::Bundler;
use judging::{Extent, Judging, Outcome};

pub struct BundleRequest {
    pub scope: Scope,
    /// If this is None, the bundle goes to stdout, unless it is copied.
    pub output: Option<PathBuf>,
    /// This is the file that stdout leads to, if any.
    pub stdout: Option<PathBuf>,
    /// The bundle is built, but not run.
    pub no_tests: bool,
    /// The bundle goes to the clipboard.
    pub copy: bool,
}

#[derive(Serialize)]
pub struct Failure {
    pub fault: Fault,
    /// This is what the compiler said, if the build failed.
    pub compiler: Option<String>,
    /// These say what may have caused it.
    pub hints: Vec<String>,
    /// This is the bundle that failed, in the cache.
    pub attempt: Option<String>,
    /// `-o` names this earlier bundle, which stays as it was.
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

impl Failure {
    pub fn new(fault: Fault) -> Self {
        Self { fault, compiler: None, hints: Vec::new(), attempt: None, stale: None }
    }
}

/// One bundle, and how it fared.
#[derive(Default)]
pub struct Candidate {
    pub bundle: Bundle,
    pub run: Option<Run>,
    pub failure: Option<Failure>,
}

/// Leaves out less and less of the library, for as long as that may be why the bundle fails.
pub fn best_candidate(bundler: &Bundler, judging: &Judging) -> Result<Candidate> {
    let [first, others @ ..] = Pruning::ALL;
    let bundle = match bundler.make(first) {
        Ok(bundle) => bundle,
        Err(error) => return explain_refusal(error, bundler, judging),
    };
    let mut best = try_out(bundle, bundler, judging)?;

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
        let error = failure.compiler.as_deref().map(first_error::line);
        let cause = error.map_or("failed a test".into(), |line| format!("did not build ({line})"));
        bundle.notes.push(format!("it holds more of the library, as a smaller bundle {cause}"));
        best = try_out(bundle, bundler, judging)?;
    }
    Ok(best)
}

/// A compiler says better than the bundler what is wrong with a source that it cannot build either.
fn explain_refusal(error: anyhow::Error, bundler: &Bundler, judging: &Judging) -> Result<Candidate> {
    // A source that is too large to read would keep the compiler busy for nothing.
    if bundler.source.form == Form::File
        && !error.is::<TooLarge>()
        && let Ok(Outcome::Rejected(message)) = judging.original(Extent::Build)
    {
        let hints = vec![format!("{error:#}")];
        let failure = Failure { compiler: Some(message), hints, ..Failure::new(Fault::Solution) };
        return Ok(Candidate { failure: Some(failure), ..Candidate::default() });
    }
    Err(error)
}

fn try_out(bundle: Bundle, bundler: &Bundler, judging: &Judging) -> Result<Candidate> {
    if !bundler.fits(&bundle) {
        return Ok(Candidate { bundle, run: None, failure: Some(Failure::new(Fault::Size)) });
    }
    let (path, built) = bundler.site_builder.build(&bundle.text)?;
    let (compiler, run) = match judging.judge(built, Extent::Tests)? {
        Outcome::Passed(run) => return Ok(Candidate { bundle, run, failure: None }),
        Outcome::Rejected(message) => (Some(message), None),
        Outcome::Failed(run) => (None, Some(run)),
    };

    let failure = match judging.original(if run.is_some() { Extent::Tests } else { Extent::Build })? {
        Outcome::Passed(_) => {
            bundler.refuse_imports(true)?;
            let hints = [bundle.suspicions.clone(), bundler.site_builder.differences(&bundle)].concat();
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
    Ok(Candidate { bundle, run, failure: Some(failure) })
}
