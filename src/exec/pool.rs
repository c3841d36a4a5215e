//! Workers: each runs one program at a time, or two that talk, in scratch folders of its own.

use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::Result;
use tempfile::TempDir;

use crate::cancel::Cancelled;
use crate::exec::inherited::naming_limits;
use crate::exec::{Attachments, RunOutcome, RunSpec, Runner, RunnerKind, Stop};
use crate::files::{self, OnPath};
use crate::sync::lock;

pub(super) const WARM_WORKERS: usize = 2;

/// A runner and its scratch folder.
pub struct Slot {
    runner: Runner,
    confined: bool,
    /// What the paths of this slot's files start with.
    stem: PathBuf,
    scratch: Option<PathBuf>,
    /// The scratch folder must be replaced before the next test.
    dirty: bool,
    names_used: usize,
}

impl Slot {
    /// A path for a private file that does not exist yet.
    pub fn new_path(&mut self, ending: &str) -> PathBuf {
        self.names_used += 1;
        self.stem.with_extension(format!("{}.{ending}", self.names_used))
    }

    fn scratch(&mut self) -> Result<&Path> {
        let path = match self.scratch.take() {
            Some(path) => path,
            // The folder always gets a new name, because sandbox rules for the old one may be cached.
            None => {
                let path = self.new_path("scratch");
                std::fs::create_dir(&path).on("create", &path)?;
                path
            }
        };
        Ok(self.scratch.insert(path))
    }

    /// A path in the working folder of the next or the last run.
    pub fn scratch_file(&mut self, name: &str) -> Result<PathBuf> {
        Ok(self.scratch()?.join(name))
    }

    /// A file that the last run wrote. A link does not count: it could point at the answer.
    pub fn written_file(&self, name: &str) -> Option<PathBuf> {
        if !self.dirty {
            return None;
        }
        let path = self.scratch.as_ref()?.join(name);
        std::fs::symlink_metadata(&path).is_ok_and(|file| file.is_file()).then_some(path)
    }

    /// Puts a file into the working folder of the next run.
    pub fn provide(&mut self, name: &str, mut content: impl std::io::Read) -> Result<()> {
        let path = self.scratch_file(name)?;
        self.dirty = true;

        files::make_folder(files::parent(&path))?;
        let mut file = std::fs::File::create(&path).on("write", &path)?;
        std::io::copy(&mut content, &mut file).on("write", &path).map_err(naming_limits)?;
        Ok(())
    }

    /// Runs in the scratch folder, unless the spec names another. Files stay there until `tidy`.
    pub fn run(&mut self, mut spec: RunSpec, attached: &Attachments) -> Result<RunOutcome> {
        if spec.folder_is_scratch {
            spec.folder = self.scratch()?.into();
        }
        if !self.confined {
            spec.access = None;
        }

        // Unconfined, a program keeps the user's home; confined, it could not read that.
        let names: &[&str] = if spec.access.is_some() { &["TMPDIR", "HOME"] } else { &["TMPDIR"] };
        let defaults = names.iter().map(|name| (name.to_string(), spec.folder.display().to_string()));
        spec.env.splice(0..0, defaults);

        let may_remove_scratch = spec.access.is_none() && spec.folder_is_scratch;
        let result = self.runner.run(spec, attached);
        let may_have_left_files = result.as_ref().map_or(true, |outcome| outcome.left_files);
        if may_have_left_files || (may_remove_scratch && self.scratch_is_gone()) {
            self.dirty = true;
        }
        result
    }

    fn scratch_is_gone(&self) -> bool {
        self.scratch.as_ref().is_some_and(|path| !path.is_dir())
    }

    /// Runs as `run` does, but being cancelled is an error.
    pub fn run_to_end(&mut self, spec: RunSpec, attached: &Attachments) -> Result<RunOutcome> {
        let outcome = self.run(spec, attached)?;
        if outcome.stopped == Some(Stop::Cancelled) { Err(Cancelled.into()) } else { Ok(outcome) }
    }

    /// Deletes the scratch folder if it was used.
    pub fn tidy(&mut self) {
        if std::mem::take(&mut self.dirty)
            && let Some(used) = self.scratch.take()
        {
            _ = files::remove(&used);
        }
    }

    pub fn is_confined(&self) -> bool {
        self.confined
    }

    /// Whether a program's attempts to set a file's date are passed over.
    pub fn skips_dates(&self) -> bool {
        #[cfg(target_os = "linux")]
        return self.confined && super::linux::skips_attributes();
        #[cfg(not(target_os = "linux"))]
        false
    }
}

pub struct Worker {
    /// This slot runs solutions.
    pub solution: Slot,
    /// This slot runs compilers and the problem's own programs.
    pub tools: Slot,
}

pub struct Pool {
    // The folder comes first, so that it is removed while the launchers end.
    folder: TempDir,
    idle: Mutex<Vec<Worker>>,
    slots_made: AtomicUsize,
    kind: RunnerKind,
    pub confined: bool,
    pub jobs: usize,
}

impl Drop for Pool {
    fn drop(&mut self) {
        for worker in lock(&self.idle).iter() {
            worker.solution.runner.hang_up();
            worker.tools.runner.hang_up();
        }
    }
}

impl Pool {
    pub fn new(kind: RunnerKind, confined: bool, jobs: usize, folder: TempDir) -> Self {
        Self { idle: Mutex::default(), slots_made: AtomicUsize::new(0), kind, confined, jobs, folder }
    }

    pub fn can_sample(&self) -> bool {
        cfg!(target_os = "linux") && self.kind == RunnerKind::Native
    }

    /// Returns a folder that is private to this judge, and is deleted with the pool.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    fn new_slot(&self) -> Slot {
        let stem = self.folder().join(self.slots_made.fetch_add(1, Relaxed).to_string());
        Slot {
            runner: Runner::new(self.kind),
            confined: self.confined,
            stem,
            scratch: None,
            dirty: false,
            names_used: 0,
        }
    }

    fn new_worker(&self) -> Worker {
        Worker { solution: self.new_slot(), tools: self.new_slot() }
    }

    /// Lets the first workers get ready while the problems are read.
    pub fn warm_up(&self) {
        for _ in 0..self.jobs.min(WARM_WORKERS) {
            let mut worker = self.new_worker();
            worker.solution.runner.warm_up(self.confined);
            lock(&self.idle).push(worker);
        }
    }

    pub fn with_worker<R>(&self, work: impl FnOnce(&mut Worker) -> R) -> R {
        let idle = lock(&self.idle).pop();
        let mut worker = idle.unwrap_or_else(|| self.new_worker());

        let result = work(&mut worker);

        worker.solution.tidy();
        worker.tools.tidy();
        lock(&self.idle).push(worker);
        result
    }

    /// Runs `work` on `count` workers at once, of which this thread is one.
    pub fn together(&self, count: usize, work: &(dyn Fn(&mut Worker) + Sync)) {
        std::thread::scope(|scope| {
            for _ in 1..count {
                // With fewer threads than wanted, the work is only slower.
                _ = std::thread::Builder::new().spawn_scoped(scope, || self.with_worker(work));
            }
            self.with_worker(work);
        });
    }

    /// Maps in parallel, and keeps the order.
    pub fn map<T: Sync, R: Send>(&self, items: &[T], work: impl Fn(&mut Worker, &T) -> R + Sync) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let results: Mutex<Vec<Option<R>>> = Mutex::new(items.iter().map(|_| None).collect());
        self.together(self.jobs.min(items.len()), &|worker| {
            loop {
                let index = next.fetch_add(1, Relaxed);
                let Some(item) = items.get(index) else { break };
                let result = work(worker, item);
                lock(&results)[index] = Some(result);
            }
        });

        std::mem::take(&mut *lock(&results)).into_iter().flatten().collect()
    }
}
