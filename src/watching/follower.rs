//! Following the files that a round of watch mode has used, and waiting until one of them is saved.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use notify::event::ModifyKind;
use notify::{EventKind, RecursiveMode, Watcher};

use crate::cancel::{self, Cancel};
use crate::config::language::HEADER_ENDINGS;
use crate::config::{WORKSPACE_FILE, find_workspace};
use crate::discover::Targets;
use crate::engine::session::Session;
use crate::files;
use crate::formats::{native, programs};
use crate::history::store::Store;
use crate::model::Form;
use crate::model::test_names::{TEST_FOLDERS, file_role};
use crate::sync::lock;

/// An editor's save is a burst of events, which is taken to be over after this much silence.
const QUIET: Duration = Duration::from_millis(40);

/// What counts as a change, and the round that a change makes stale.
#[derive(Default)]
struct Interest {
    /// Any file below these paths matters.
    trees: HashSet<PathBuf>,
    /// In these folders, only sources, settings and tests matter.
    folders: HashSet<PathBuf>,
    extensions: HashSet<String>,
    /// These single files matter, even if they do not exist yet.
    files: HashSet<PathBuf>,
    /// The folders above all of those. Moving one of them takes away or brings what is followed.
    on_the_way: HashSet<PathBuf>,
    ignored: HashSet<PathBuf>,
    round: Cancel,
}

impl Interest {
    fn is_in_a_tree(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.trees.contains(above))
    }

    fn covers(&self, path: &Path) -> bool {
        let name = files::name(path);
        // Vim tests a folder with the file 4913.
        let is_noise =
            (files::is_litter(name) && files::extension(path) != "prob" && !self.trees.contains(path))
                || ["Cargo.lock", "4913"].contains(&name)
                || self.ignored.iter().any(|ignored| path.starts_with(ignored));
        let could_matter = self.extensions.contains(files::extension(path)) || file_role(name).is_some();
        let is_beside = could_matter && self.folders.contains(files::parent(path));
        !is_noise && (is_beside || self.files.contains(path) || self.is_in_a_tree(path))
    }

    /// Whether making, removing or renaming `path` takes or brings what is followed, or a folder of tests.
    fn leads_on(&self, path: &Path) -> bool {
        let is_for_tests = TEST_FOLDERS.contains(&files::name(path))
            || TEST_FOLDERS.contains(&files::name(files::parent(path)));
        self.on_the_way.contains(path)
            || (is_for_tests && self.folders.contains(files::parent(path)) && path.is_dir())
    }

    fn is_changed_by(&self, event: &notify::Event) -> bool {
        let is_move = matches!(
            event.kind,
            EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_))
        );
        // The judge reading a file is an event too.
        !event.kind.is_access()
            && event.paths.iter().any(|path| self.covers(path) || (is_move && self.leads_on(path)))
    }
}

pub struct Follower {
    /// The workspace, or else the current folder. Below it, every folder on the way to a file is watched.
    root: PathBuf,
    watcher: notify::RecommendedWatcher,
    /// The folders that this round has asked the watcher for.
    watched: HashSet<PathBuf>,
    interest: Arc<Mutex<Interest>>,
    changed: mpsc::Sender<()>,
    changes: mpsc::Receiver<()>,
}

impl Follower {
    /// Starts to watch. Changes to `page` are ignored.
    pub fn start(page: Option<&Path>) -> Result<Self> {
        cancel::catch_interrupts();
        let mut interest = Interest::default();
        interest.extensions.extend(HEADER_ENDINGS.into_iter().chain(["toml", "spec"]).map(String::from));
        interest.ignored.extend(page.map(files::absolute).transpose()?);
        let interest = Arc::new(Mutex::new(interest));

        let (changed, changes) = mpsc::channel();
        let (shared, sender) = (interest.clone(), changed.clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            let interest = lock(&shared);
            if let Ok(event) = event
                && interest.is_changed_by(&event)
            {
                log::debug!("A new round is due, since {:?} changed.", event.paths);
                interest.round.raise();
                _ = sender.send(());
            }
        });
        let watcher = watcher.context("cannot watch files")?;

        let here = files::absolute(Path::new("."))?;
        let root = find_workspace(&here).unwrap_or(&here);
        let mut follower =
            Self { root: root.into(), watcher, watched: HashSet::new(), interest, changed, changes };
        follower.follow_beside(&root.join(WORKSPACE_FILE));
        Ok(follower)
    }

    /// Waits a moment, and tells whether a file has been saved.
    pub fn is_saved(&self) -> Result<bool> {
        let mut is_saved = false;
        while self.changes.recv_timeout(QUIET).is_ok() {
            is_saved = true;
            Cancel::default().check()?;
        }
        Ok(is_saved)
    }

    /// Follows the sources and settings in the file's folder.
    fn follow_beside(&mut self, file: &Path) {
        self.watch_folder(files::parent(file));
        lock(&self.interest).folders.insert(files::parent(file).into());
    }

    /// Watches a folder and not its files, because many editors save by renaming a new file over the old. The
    /// folders above it come first, so that it is either there already or seen when it is made.
    fn watch_folder(&mut self, folder: &Path) {
        if self.watched.contains(folder) {
            return;
        }
        lock(&self.interest).on_the_way.insert(folder.into());
        if let Some(above) = folder.parent()
            && (above.starts_with(&self.root) || !folder.exists())
        {
            self.watch_folder(above);
        }
        self.watched.insert(folder.into());
        let is_covered = lock(&self.interest).is_in_a_tree(folder);
        if !is_covered {
            _ = self.watcher.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    pub fn follow(&mut self, path: &Path) {
        if !path.is_dir() {
            self.follow_beside(path);
        } else if files::parent(path).starts_with(&self.root) {
            self.watch_folder(files::parent(path));
        }
        let is_new = lock(&self.interest).trees.insert(path.into());
        if path.is_dir() && (self.watched.insert(path.into()) || is_new) {
            _ = self.watcher.watch(path, RecursiveMode::Recursive);
        }
    }

    /// Returns the signal that the next save raises to cancel this round. `quit` raises it too.
    pub fn begin_round(&mut self, quit: &Cancel) -> Cancel {
        let cancel = quit.child();
        lock(&self.interest).round = cancel.clone();
        // A watch ends with its folder, so a folder that was removed and put back needs another.
        self.watched.clear();
        let (trees, folders) = {
            let interest = lock(&self.interest);
            (BTreeSet::from_iter(interest.trees.clone()), BTreeSet::from_iter(interest.on_the_way.clone()))
        };
        for tree in trees {
            self.follow(&tree);
        }
        for folder in folders {
            self.watch_folder(&folder);
        }
        cancel
    }

    /// Follows the usual places of tests, since a target that cannot be read does not say where its files are.
    pub fn follow_likely_tests(&mut self, targets: &[String]) -> Result<()> {
        for word in targets.iter().map(String::as_str).chain(["."]) {
            let path = files::absolute(Path::new(word))?;
            let folder = if path.is_dir() {
                &path
            } else {
                programs::package_of(&path).unwrap_or(files::parent(&path))
            };
            let tests = native::tests_folder(folder);
            self.follow(&tests);
            self.follow_beside(&tests);
        }
        Ok(())
    }

    pub fn follow_settings(&mut self, session: &Session) {
        let settings = session.settings();
        lock(&self.interest).extensions.extend(settings.languages.extensions().cloned());
        lock(&self.interest).ignored.insert(session.cache().root().into());
        for path in settings.files.iter().chain(&settings.include_paths) {
            self.follow(path);
        }
    }

    pub fn follow_targets(&mut self, session: &Session, targets: &Targets) {
        if let Some(workspace) = &session.settings().workspace {
            let broken = targets.errors.iter().map(|error| &error.problem);
            for id in targets.problems.iter().map(|problem| &problem.id).chain(broken) {
                if files::stays_below(id) {
                    self.follow(&workspace.problems.join(id));
                    self.follow(&workspace.solutions.join(id));
                }
            }
        }

        for problem in &targets.problems {
            lock(&self.interest).ignored.extend(Store::of(problem).map(|store| store.folder));
            if let Some(tests) = problem.tests_folder() {
                self.follow(tests);
                self.follow_beside(tests);
                self.follow_beside(&problem.folder.join(WORKSPACE_FILE));
            } else {
                self.follow(&problem.folder);
            }
            for path in
                problem.read_from.iter().chain(problem.checker_reads.iter().filter(|path| path.is_file()))
            {
                self.follow(path);
            }
            for solution in &problem.solutions {
                if let Form::Cargo { package } = &solution.source.form {
                    self.follow(&package.join("src"));
                    self.follow(&package.join("Cargo.toml"));
                } else {
                    self.follow(&solution.source.path);
                }
            }
        }
    }

    /// Follows what the builds read or looked for: libraries, crates, and headers that are not there yet.
    pub fn follow_consulted_files(&mut self, session: &Session, round_started: SystemTime) {
        let mut paths = BTreeSet::new();
        for path in session.builder.consulted.paths() {
            // The watcher knows a folder by its real path, and a link is edited where it leads.
            let Ok(folder) = files::real(files::parent(&path)) else { continue };
            paths.insert(folder.join(files::name(&path)));
            paths.extend(files::real(&path));
        }
        paths.retain(|path| !path.is_dir() && !path.starts_with(session.cache().root()));

        for path in &paths {
            let was_followed = lock(&self.interest).covers(path);
            self.watch_folder(files::parent(path));
            let mut interest = lock(&self.interest);
            interest.files.insert(path.clone());

            // The file was not watched yet when the first build read it, so a save since then would be missed.
            let saved = path.metadata().and_then(|file| file.modified());
            let was_saved = saved.is_ok_and(|at| (round_started..=SystemTime::now()).contains(&at));
            if was_saved && !was_followed && interest.covers(path) {
                interest.round.raise();
                _ = self.changed.send(());
            }
        }
    }
}
