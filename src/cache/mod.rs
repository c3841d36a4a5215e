//! The cache folder, whose entries are named by content, written atomically and bounded in size. Judges that run at
//! once share it. `seal` tells whether a folder is intact, and `record` whether a small file is.
//!
//! Every running judge holds a shared lock. Entries are deleted only under the exclusive one, so
//! nothing disappears while in use. The exception is an entry that is damaged, which counts as absent.

mod record;
mod seal;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::SystemTime;

use anyhow::{Context, Result, bail};
use log::{Level, debug};
use tempfile::TempDir;

use crate::files::{self, OnPath};
use crate::walk;
use seal::Seal;
pub use seal::stamp_of;

/// A folder of the cache, for one kind of entry.
#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    /// Finished programs.
    Builds,
    /// Small records: what a build pulled in, where a toolchain lives.
    Notes,
    /// Mutable compiler state.
    Work,
    /// Generated tests and unpacked archives.
    Data,
    /// Outputs of failed tests.
    Kept,
}

/// The folders' names, in the order of [`Shelf`].
const SHELVES: [&str; 5] = ["builds", "notes", "work", "data", "kept"];
/// The ledger is a file that lists the size of each write. A longer one is replaced by a measured total.
const LEDGER_LIMIT: usize = 64 * 1024;

/// A hash of everything that a cache entry depends on.
#[derive(Clone, Default)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn add(&mut self, part: impl AsRef<[u8]>) -> &mut Self {
        let part = part.as_ref();
        // The length keeps "ab", "c" apart from "a", "bc".
        self.0.update(&(part.len() as u64).to_le_bytes());
        self.0.update(part);
        self
    }

    pub fn add_all<T: AsRef<[u8]>>(&mut self, parts: impl IntoIterator<Item = T>) -> &mut Self {
        for part in parts {
            self.add(part);
        }
        self.add("")
    }

    pub fn add_path(&mut self, path: &Path) -> &mut Self {
        self.add(path.as_os_str().as_encoded_bytes())
    }

    pub fn add_content(&mut self, path: &Path) -> Result<&mut Self> {
        Ok(self.add(content_hash(path)?))
    }

    pub fn name(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}

pub fn content_hash(path: &Path) -> Result<String> {
    let mut key = Key::default();
    key.0.update_reader(files::open(path)?).on("read", path)?;
    Ok(key.name())
}

/// Returns a text that stands in for the content of an installed file, which is large and is never edited.
pub fn stamp(path: &Path) -> String {
    match fs::metadata(path) {
        Ok(metadata) => format!("{} {:?}", metadata.len(), metadata.modified().ok()),
        Err(_) => "absent".into(),
    }
}

pub struct Cache {
    root: PathBuf,
    limit: u64,
    lock: File,
    opened: SystemTime,
    /// The shelf of data has an entry for each generated test, so the log only gives its totals.
    data_hits: AtomicUsize,
    data_misses: AtomicUsize,
}

impl Cache {
    /// Returns the cache's folder, which need not exist yet.
    pub fn location() -> Result<PathBuf> {
        let base = match std::env::var_os("JUDGE_CACHE_DIR") {
            Some(chosen) if !chosen.is_empty() => PathBuf::from(chosen),
            _ => dirs::cache_dir()
                .context("there is no home folder for the cache; set JUDGE_CACHE_DIR")?
                .join("judge"),
        };
        // The cache gets a folder of its own, so that `clean` is safe wherever the variable points.
        Ok(base.join("judge-v1"))
    }

    pub fn open(limit: u64) -> Result<Self> {
        Self::open_at(&Self::location()?, limit)
            .context("the cache is not usable (JUDGE_CACHE_DIR can name another folder)")
    }

    fn open_at(root: &Path, limit: u64) -> Result<Self> {
        make_own_folder(&root.join("tmp"))?;
        let root = files::real(root)?;

        let lock = open_or_create(&root.join("lock"))?;
        // Some network file systems have no locks; there the cache is never trimmed.
        _ = lock.lock_shared();
        debug!("The cache is in {}; JUDGE_CACHE_DIR can name another folder.", root.display());
        let (data_hits, data_misses) = Default::default();
        Ok(Self { root, limit, lock, opened: SystemTime::now(), data_hits, data_misses })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn path(&self, shelf: Shelf, name: &str) -> PathBuf {
        self.root.join(SHELVES[shelf as usize]).join(name)
    }

    /// Returns the folder that was published under this name if it is intact, and marks it as recently used.
    pub fn find(&self, shelf: Shelf, name: &str) -> Option<PathBuf> {
        let path = self.path(shelf, name);
        self.note_lookup(shelf, &path, Seal::verify(&path)).map(|_| path)
    }

    /// Returns the folder of data that `key` names. If the cache lacks it, `fill` first writes it into an empty one.
    pub fn data_folder(&self, key: &Key, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        if let Some(folder) = self.find(Shelf::Data, &key.name()) {
            return Ok(folder);
        }
        let draft = self.temp_folder()?;
        fill(draft.path())?;
        self.publish(draft.path(), Shelf::Data, &key.name())
    }

    /// Logs what came of looking for an entry, and marks one that was found as recently used.
    fn note_lookup<T>(&self, shelf: Shelf, entry: &Path, found: Option<T>) -> Option<T> {
        let name = || files::relative(entry, &self.root).unwrap_or_default();
        // Whoever reads a note says what follows from it, and tests are too many for a line each.
        let level = if matches!(shelf, Shelf::Data | Shelf::Notes) { Level::Trace } else { Level::Debug };
        if shelf == Shelf::Data {
            if found.is_some() { &self.data_hits } else { &self.data_misses }.fetch_add(1, Relaxed);
        }
        if found.is_some() {
            log::log!(level, "Hit: {} is intact.", name());
            mark_as_used(entry);
        } else if log::log_enabled!(Level::Debug) && entry.exists() {
            debug!("Miss: {} is damaged, so it counts as absent.", name());
        } else {
            log::log!(level, "Miss: {} is not there.", name());
        }
        found
    }

    pub fn temp_folder(&self) -> Result<TempDir> {
        let folder = self.root.join("tmp");
        tempfile::Builder::new().prefix("").rand_bytes(10).tempdir_in(&folder).on("write in", &folder)
    }

    /// Seals a finished folder and moves it into place. If another judge was faster, its entry stays.
    pub fn publish(&self, finished: &Path, shelf: Shelf, name: &str) -> Result<PathBuf> {
        let path = self.path(shelf, name);
        make_own_folder(files::parent(&path))?;
        Seal::make(finished, &Seal::default())?;

        if fs::rename(finished, &path).is_err() {
            // Judges replace a damaged entry one at a time, or the second would throw away the first one's repair.
            let lock = open_or_create(&self.root.join("mending"))?;
            _ = lock.lock();
            if let Some(intact) = self.find(shelf, name) {
                return Ok(intact);
            }

            let bin = self.temp_folder()?;
            _ = fs::rename(&path, bin.path().join("damaged"));
            if let Err(error) = fs::rename(finished, &path) {
                return self.find(shelf, name).ok_or_else(|| files::failure("write", &path, &error));
            }
        }
        self.add_to_ledger(walk::size(&path));
        Ok(path)
    }

    /// Writes a file without a seal. The judge must write it anew whenever it needs it, or check it by itself.
    pub fn write(&self, shelf: Shelf, name: &str, content: impl Read) -> Result<PathBuf> {
        let path = self.path(shelf, name);
        make_own_folder(files::parent(&path))?;
        if path.is_dir() {
            _ = files::remove(&path);
        }
        files::replace(&path, content)?;
        self.add_to_ledger(walk::size(&path));
        Ok(path)
    }

    /// Reads a note, unless it is missing or damaged.
    pub fn note<T: serde::de::DeserializeOwned>(&self, name: &str) -> Option<T> {
        let path = self.path(Shelf::Notes, name);
        self.note_lookup(Shelf::Notes, &path, record::read(&path))
    }

    pub fn write_note(&self, name: &str, note: &impl serde::Serialize) -> Result<()> {
        self.write(Shelf::Notes, name, record::encode(note)?.as_bytes())?;
        Ok(())
    }

    /// Locks a folder for a compiler's state until the result is dropped. The folder is as its last user left it, or
    /// else empty, because compilers trust their own state.
    pub fn work_folder(&self, name: &str) -> Result<WorkFolder<'_>> {
        let (entry, lock) = self.work_entry(name)?;
        _ = lock.lock();

        let path = entry.join("state");
        let seal = Seal::verify(&path);
        if seal.is_none() && path.exists() {
            debug!("The compiler's state in work/{name} is damaged or unfinished, so it is emptied.");
            files::remove(&path).on("remove", &path)?;
        }
        files::make_folder(&path)?;
        // A judge that is killed from here on leaves no seal.
        Seal::remove(&path);

        let seal = seal.unwrap_or_default();
        Ok(WorkFolder { cache: self, size_before: walk::size(&path), path, seal, _lock: lock })
    }

    /// Takes a lock that lasts until the file is dropped, unless another judge holds it.
    pub fn try_lock(&self, name: &str) -> Option<File> {
        let (_, lock) = self.work_entry(name).ok()?;
        (!matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock))).then_some(lock)
    }

    /// Returns the folder of a work entry, and the file to lock it by.
    fn work_entry(&self, name: &str) -> Result<(PathBuf, File)> {
        let entry = self.path(Shelf::Work, name);
        make_own_folder(files::parent(&entry))?;
        make_own_folder(&entry)?;
        mark_as_used(&entry);
        let lock = open_or_create(&entry.join("lock"))?;
        Ok((entry, lock))
    }

    /// Adds to a running total, which spares most runs from measuring the whole cache.
    fn add_to_ledger(&self, bytes: u64) {
        if let Ok(mut ledger) = open_or_create(&self.root.join("ledger")) {
            _ = ledger.write_all(format!("{}\n", bytes.max(4096)).as_bytes());
        }
    }

    fn entries(&self, folder: &str) -> impl Iterator<Item = PathBuf> + use<> {
        fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten().map(|entry| entry.path())
    }

    fn try_lock_exclusively(&self) -> bool {
        _ = self.lock.unlock();
        self.lock.try_lock().is_ok()
    }

    /// Deletes everything, and returns how many bytes that freed.
    pub fn clear(&self) -> Result<u64> {
        if !self.try_lock_exclusively() {
            bail!("another judge is using {}; try again when it has finished", files::shown(&self.root));
        }

        let size = walk::size(&self.root);
        for entry in SHELVES.iter().chain(&["tmp"]).flat_map(|folder| self.entries(folder)) {
            files::remove(&entry).on("remove", &entry)?;
        }
        _ = fs::remove_file(self.root.join("ledger"));
        Ok(size)
    }

    /// Evicts the least recently used entries, but none that this judge has used.
    fn trim(&self) {
        let ledger = self.root.join("ledger");
        let records = fs::read(&ledger).unwrap_or_default();
        // A damaged line could have stood for any size.
        let size_on = |line: &str| line.parse().unwrap_or(u64::MAX);
        let recorded = String::from_utf8_lossy(&records).lines().map(size_on).fold(0, u64::saturating_add);
        if recorded <= self.limit && records.len() < LEDGER_LIMIT {
            return;
        }

        let entries = self.entries_oldest_first();
        let mut total: u64 = entries.iter().map(|entry| entry.size).sum();
        let goal = if total > self.limit { self.limit / 4 * 3 } else { total };
        for entry in entries {
            if total > goal && entry.last_used < self.opened && self.evict(&entry.path) {
                debug!("{} is old, and is deleted to fit `cache_limit`.", entry.path.display());
                total -= entry.size;
            }
        }

        _ = fs::write(ledger, format!("{total}\n"));
    }

    fn entries_oldest_first(&self) -> Vec<CacheEntry> {
        let paths = SHELVES.iter().flat_map(|shelf| self.entries(shelf));
        let mut entries: Vec<_> = paths.filter_map(CacheEntry::measure).collect();
        entries.sort();
        entries
    }

    /// Returns whether the entry is gone.
    fn evict(&self, entry: &Path) -> bool {
        // The entry is renamed first, so that a half-deleted one is never found.
        let evicted = self.root.join("tmp/evicted");
        if fs::rename(entry, &evicted).is_err() {
            return false;
        }
        _ = files::remove(&evicted);
        true
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let (hits, misses) = (*self.data_hits.get_mut(), *self.data_misses.get_mut());
        if hits + misses > 0 {
            debug!("Generated tests and unpacked files had {hits} hits and {misses} misses.");
        }
        if self.try_lock_exclusively() {
            // Anything here was left by a judge that was killed.
            for stale in self.entries("tmp") {
                _ = files::remove(&stale);
            }
            self.trim();
        }
    }
}

/// Entries sort by their last use.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct CacheEntry {
    last_used: SystemTime,
    size: u64,
    path: PathBuf,
}

impl CacheEntry {
    fn measure(path: PathBuf) -> Option<Self> {
        let last_used = fs::metadata(&path).ok()?.modified().ok()?;
        Some(Self { last_used, size: walk::size(&path), path })
    }
}

/// Makes a folder, even where a file has taken its place.
fn make_own_folder(path: &Path) -> Result<()> {
    if path.is_file() {
        _ = fs::remove_file(path);
    }
    files::make_folder(path)
}

fn mark_as_used(entry: &Path) {
    if let Ok(entry) = File::open(entry) {
        _ = entry.set_modified(SystemTime::now());
    }
}

fn open_or_create(path: &Path) -> Result<File> {
    File::options().read(true).append(true).create(true).open(path).on("write", path)
}

pub struct WorkFolder<'a> {
    pub path: PathBuf,
    cache: &'a Cache,
    size_before: u64,
    /// This is the seal that the folder had when it was locked.
    seal: Seal,
    _lock: File,
}

impl Drop for WorkFolder<'_> {
    fn drop(&mut self) {
        // Without a seal it is emptied before its next use, which only costs time.
        _ = Seal::make(&self.path, &self.seal);
        self.cache.add_to_ledger(walk::size(&self.path).saturating_sub(self.size_before));
    }
}
