//! Hidden places in which a file or folder is made before it gets its name.
//!
//! Each has a note in the cache, which says where it is and which its maker holds locked. A note that
//! nobody holds is that of a judge that was killed, and the next judge removes what it names. So nothing
//! is removed for its name alone, and no folder of the user's is searched.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use tempfile::TempPath;

const PREFIX: &str = ".judge-";
/// This subfolder of a hidden folder holds complete files that must all appear, even if their judge is killed.
pub(super) const FINISHED: &str = "finished-files";
const RANDOM_LETTERS: usize = 12;
/// The folder of the cache that holds the notes.
const NOTES: &str = "aside";
/// A note holds one path, and no path is longer than this.
const NOTE_LIMIT: u64 = 64 * 1024;

static CACHE: OnceLock<PathBuf> = OnceLock::new();

/// Removes what killed judges left, and from now on keeps notes in this cache.
pub fn tidy_up(cache: &Path) {
    let cache = CACHE.get_or_init(|| dunce::canonicalize(cache).unwrap_or_else(|_| cache.into()));
    remove_abandoned(&cache.join(NOTES));
}

fn remove_abandoned(notes: &Path) {
    for entry in fs::read_dir(notes).into_iter().flatten().flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_file()) {
            _ = remove_if_abandoned(&entry.path());
        }
    }
}

fn remove_if_abandoned(note: &Path) -> io::Result<()> {
    let file = File::options().read(true).write(true).open(note)?;
    // Two judges that both finished the same work would undo each other's.
    file.try_lock()?;
    let mut folder = Vec::new();
    (&file).take(NOTE_LIMIT).read_to_end(&mut folder)?;
    let folder = PathBuf::from(String::from_utf8_lossy(&folder).as_ref());
    if folder.is_absolute() {
        let hidden = hidden_in(&folder, super::name(note));
        _ = move_finished(&hidden);
        _ = super::remove(&hidden);
    }
    fs::remove_file(note)
}

/// Moves the files in `hidden/FINISHED` to the folder that holds `hidden`, all or none. Each is called by its
/// place in the order, a dash, and the name that it is to get.
pub(super) fn move_finished(hidden: &Path) -> io::Result<()> {
    let mut moves = Vec::new();
    for entry in fs::read_dir(hidden.join(FINISHED))? {
        let from = entry?.path();
        let (_, name) = super::name(&from).split_once('-').ok_or(io::ErrorKind::InvalidFilename)?;
        moves.push((from.clone(), hidden.with_file_name(name)));
    }
    moves.sort();
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(refused) = TempPath::try_from_path(from)?.persist_noclobber(to) {
            for (_, moved) in &moves[..done] {
                _ = fs::remove_file(moved);
            }
            return Err(refused.error);
        }
    }
    Ok(())
}

fn hidden_in(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{PREFIX}{name}"))
}

/// An unused, hidden path. Whatever is there is removed when this is dropped, or else by the next judge.
pub struct Aside {
    path: PathBuf,
    _note: Option<Note>,
}

impl Aside {
    pub fn in_folder(folder: &Path) -> Self {
        // The cache tidies up within itself.
        let cache = CACHE.get().filter(|cache| !folder.starts_with(cache));
        Self::noted_in(cache.map(|cache| cache.join(NOTES)).as_deref(), folder)
    }

    fn noted_in(notes: Option<&Path>, folder: &Path) -> Self {
        let name: String = std::iter::repeat_with(fastrand::alphanumeric).take(RANDOM_LETTERS).collect();
        // Writing a user's file must not depend on the cache.
        let note = notes.and_then(|notes| Note::write(&notes.join(&name), folder).ok());
        Self { path: hidden_in(folder, &name), _note: note }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Aside {
    fn drop(&mut self) {
        _ = super::remove(&self.path);
    }
}

struct Note {
    path: PathBuf,
    file: File,
}

impl Note {
    fn write(path: &Path, folder: &Path) -> io::Result<Self> {
        fs::create_dir_all(super::parent(path))?;
        let mut note = Self { file: File::create_new(path)?, path: path.into() };
        // The note names nothing until it is locked, so another judge can remove nothing by it.
        note.file.lock()?;
        note.file.write_all(std::path::absolute(folder)?.as_os_str().as_encoded_bytes())?;
        Ok(note)
    }
}

impl Drop for Note {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_next_judge_finishes_what_one_was_killed_in_the_middle_of_moving() {
        let root = tempfile::tempdir().unwrap();
        let (notes, folder) = (root.path().join("notes"), root.path());
        let dead = Aside::noted_in(Some(&notes), folder);
        let hidden = dead.path().to_owned();
        fs::create_dir_all(hidden.join(FINISHED)).unwrap();
        fs::write(folder.join("a-1.out"), "3").unwrap();
        fs::write(hidden.join(FINISHED).join("1-a-1.in"), "1 2").unwrap();
        dead._note.as_ref().unwrap().file.unlock().unwrap();
        std::mem::forget(dead);

        remove_abandoned(&notes);
        assert_eq!(fs::read_to_string(folder.join("a-1.in")).unwrap(), "1 2");
        assert!(!hidden.exists());
    }

    #[test]
    fn only_what_a_dead_judge_left_is_removed() {
        let root = tempfile::tempdir().unwrap();
        let (notes, folder) = (root.path().join("notes"), root.path());
        let [living, dead] = [(); 2].map(|()| Aside::noted_in(Some(&notes), folder));
        let (own, abandoned) = (folder.join(".judge-AbCdEf123456"), dead.path().to_owned());
        fs::write(&own, "mine").unwrap();
        fs::write(living.path(), "half").unwrap();
        fs::create_dir_all(abandoned.join("tests")).unwrap();

        // A killed process gives up its locks, and does nothing more.
        dead._note.as_ref().unwrap().file.unlock().unwrap();
        std::mem::forget(dead);
        remove_abandoned(&notes);
        assert_eq!([&own, living.path(), &abandoned].map(Path::exists), [true, true, false]);

        let path = living.path().to_owned();
        drop(living);
        assert!(!path.exists() && fs::read_dir(&notes).unwrap().next().is_none());
    }
}
