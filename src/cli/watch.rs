//! `judge run --watch`.

use std::collections::HashSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};
use notify::{RecursiveMode, Watcher};

use super::run::Args;
use crate::cancel::{self, Cancel, Cancelled};
use crate::discover::Targets;
use crate::files;
use crate::model::Form;
use crate::model::results::ProblemError;
use crate::report::console::Console;
use crate::session::Session;
use crate::sync::lock;
use crate::workflow::judging::Options;

/// An editor's save is several events in a burst.
const QUIET: Duration = Duration::from_millis(40);

/// What counts as a change, and the round that a change makes stale.
#[derive(Default)]
struct Interest {
    /// Anything in these matters.
    trees: HashSet<PathBuf>,
    /// Elsewhere, only sources and settings do.
    extensions: HashSet<String>,
    ignored: HashSet<PathBuf>,
    round: Cancel,
}

impl Interest {
    fn covers(&self, path: &Path) -> bool {
        let name = files::name(path);
        // Vim tests a folder with the file 4913.
        let is_noise = files::is_litter(name)
            || ["Cargo.lock", "4913"].contains(&name)
            || self.ignored.iter().any(|ignored| path.starts_with(ignored));
        !is_noise
            && (self.extensions.contains(files::extension(path))
                || path.ancestors().any(|above| self.trees.contains(above)))
    }
}

struct Watch {
    watcher: notify::RecommendedWatcher,
    interest: Arc<Mutex<Interest>>,
}

impl Watch {
    /// Folders are watched, not files, because many editors save by renaming a new file over the old.
    fn beside(&mut self, file: &Path) {
        let folder = files::parent(file);
        let is_covered = folder.ancestors().any(|above| lock(&self.interest).trees.contains(above));
        if !is_covered {
            _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    fn tree(&mut self, path: &Path) {
        if path.is_dir() {
            _ = self.watcher.watch(path, RecursiveMode::Recursive);
        } else {
            self.beside(path);
        }
        lock(&self.interest).trees.insert(path.into());
    }

    fn follow(&mut self, session: &Session, targets: &Targets) {
        let settings = session.settings();
        lock(&self.interest).extensions.extend(settings.languages.extensions().cloned());
        lock(&self.interest).ignored.insert(session.cache().root().into());
        settings.files.iter().chain(&settings.include_paths).for_each(|path| self.tree(path));
        if let Some(workspace) = &settings.workspace {
            let ids = targets
                .problems
                .iter()
                .map(|problem| &problem.id)
                .chain(targets.errors.iter().map(|error| &error.problem));
            for id in ids.filter(|id| files::stays_below(id)) {
                [&workspace.problems, &workspace.solutions]
                    .iter()
                    .for_each(|folder| self.tree(&folder.join(id)));
            }
        }
        for problem in &targets.problems {
            self.tree(if problem.tests_folder().is_none() {
                &problem.folder
            } else {
                &problem.tests_folder().unwrap_or(&problem.folder)
            });
            self.beside(&problem.tests_folder().unwrap_or(&problem.folder));
            for source in problem.solutions.iter().map(|solution| &solution.source) {
                match &source.form {
                    Form::Cargo { package } => {
                        ["src", "Cargo.toml"].iter().for_each(|part| self.tree(&package.join(part)))
                    }
                    _ => self.tree(&source.path),
                }
            }
        }
    }
}

pub fn main(args: &Args, input: Option<&Path>) -> Result<u8> {
    cancel::catch_interrupts();
    let extensions = ["toml", "h", "hpp", "hh"].map(String::from).into();
    let ignored = args.output.html.iter().map(|page| files::absolute(page)).collect::<Result<_>>()?;
    let interest = Arc::new(Mutex::new(Interest { extensions, ignored, ..Interest::default() }));
    let (changed, changes) = mpsc::channel();
    let seen = interest.clone();
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let interest = lock(&seen);
        // The judge reading a file is an event too.
        if event.is_ok_and(|event| {
            !event.kind.is_access() && event.paths.iter().any(|path| interest.covers(path))
        }) {
            interest.round.raise();
            _ = changed.send(());
        }
    });
    let mut watch = Watch { watcher: watcher.context("cannot watch files")?, interest };
    let here = files::absolute(Path::new("."))?;
    watch.beside(&crate::config::find_workspace(&here).unwrap_or(&here).join(crate::config::WORKSPACE_FILE));
    input.inspect(|input| watch.tree(input));

    let mut options = Options::default();
    loop {
        let (console, round) = (args.console(), Cancel::default());
        lock(&watch.interest).round = round.clone();
        if std::io::stdout().is_terminal() {
            console.print_bytes(b"\x1b[2J\x1b[H");
        }
        match one_round(args, input, &mut watch, &mut options, round, &console) {
            Err(error) if error.is::<Cancelled>() => {}
            result => {
                console.hide_status();
                result.err().inspect(|error| console.error(&ProblemError::new("", error)));
                console.note("watching for changes; Ctrl-C ends");
            }
        }
        drop(console);
        while changes.recv_timeout(QUIET).is_err() {
            Cancel::default().check()?;
        }
        while changes.recv_timeout(QUIET).is_ok() {
            Cancel::default().check()?;
        }
    }
}

fn one_round(
    args: &Args,
    input: Option<&Path>,
    watch: &mut Watch,
    options: &mut Options,
    round: Cancel,
    console: &Console,
) -> Result<()> {
    let session = args.running.session(&args.targets, round, console)?;
    let targets = session.targets(&args.targets, input.is_none())?;
    watch.follow(&session, &targets);
    let prepared = args.prepare(&session, targets, input, console)?;
    for ready in &prepared.problems {
        let built = ready.solutions.iter().filter_map(|&index| {
            session
                .pool
                .with_worker(|worker| {
                    ready.build(&session, &mut worker.tools, &ready.problem.solutions[index])
                })
                .ok()
        });
        built.for_each(|program| program.sources.iter().for_each(|(_, pulled_in)| watch.tree(pulled_in)));
    }
    for run in args.judge(&session, &prepared, options.clone(), console)?.runs {
        match run.surprise {
            Some(test) => _ = options.try_first.insert((run.problem, run.solution), test),
            // A slip that does not compile leaves the failing test as it was.
            None if run.verdict == crate::model::verdict::Verdict::Ce => {}
            None => _ = options.try_first.remove(&(run.problem, run.solution)),
        }
    }
    Ok(())
}
