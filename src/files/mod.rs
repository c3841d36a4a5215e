//! Reading and writing files, with errors that name them.
//!
//! A file is written in full under a hidden name (`staged`), and `aside` removes what a killed judge left of it.
//! `turns` keeps judges that change the same files from losing each other's changes.

mod aside;
mod staged;
mod turns;

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow, bail};

use crate::encoding;
use crate::units::{MIB, show_size};
pub use aside::tidy_up;
pub use staged::{Staged, StagingFolder, create_together};
pub use turns::{Turn, take_turn};

/// The most that a settings file, statement or source file may hold.
pub const TEXT_LIMIT: u64 = 16 * MIB;

/// A path as the user would type it: relative, if it lies below the current folder.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    match path.strip_prefix(&here) {
        Ok(relative) if relative.as_os_str().is_empty() => ".".into(),
        Ok(relative) => relative.display().to_string(),
        Err(_) => path.display().to_string(),
    }
}

/// Logs in one line that these files or folders were passed over, and names the first few. `reason` says for what.
pub fn log_passed_over<'a>(paths: impl Iterator<Item = &'a PathBuf>, reason: &str) {
    const NAMED: usize = 10;
    if log::log_enabled!(log::Level::Debug)
        && let names @ [_, ..] = &paths.map(|path| shown(path)).collect::<Vec<_>>()[..]
    {
        let (named, rest) = names.split_at(names.len().min(NAMED));
        let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
        log::debug!("These are {reason}: {}{more}.", named.join(", "));
    }
}

/// An error such as `cannot read tests/1.in: Permission denied; check its permissions`.
pub fn failure(action: &str, path: &Path, error: &io::Error) -> anyhow::Error {
    let cause = error.to_string();
    let cause = cause.split(" (os error").next().unwrap_or_default();
    let advice = match error.kind() {
        io::ErrorKind::PermissionDenied => "; check its permissions",
        io::ErrorKind::StorageFull => "; free some space, for instance with `judge clean`",
        io::ErrorKind::FileTooLarge => "; raise the limit on file size, `ulimit -f`",
        _ if cause == "Too many open files" => "; raise the limit, `ulimit -n`, or lower --jobs",
        _ => "",
    };
    anyhow!("cannot {action} {}: {cause}{advice}", shown(path))
}

/// Names the file in an I/O error.
pub trait OnPath<T> {
    fn on(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> OnPath<T> for io::Result<T> {
    fn on(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|error| failure(action, path, &error))
    }
}

/// Opens a regular file. It refuses a pipe or a device, for which it could wait for ever.
pub fn open(path: &Path) -> Result<File> {
    Ok(open_with_size(path)?.0)
}

/// Does as `open`, and also returns the size that the file had just before.
pub fn open_with_size(path: &Path) -> Result<(File, u64)> {
    let metadata = fs::metadata(path).on("read", path)?;
    if !metadata.is_file() && !metadata.is_dir() {
        bail!("cannot read {}: it is a pipe or a device; put a regular file there", shown(path));
    }
    Ok((open_stream(path)?, metadata.len()))
}

/// Opens a file that the user names on the command line, which may be a pipe.
pub fn open_stream(path: &Path) -> Result<File> {
    File::open(path).on("read", path)
}

/// Reads at most the first `limit` bytes.
pub fn read_head(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(limit.min(8192) as usize);
    open(path)?.take(limit).read_to_end(&mut bytes).on("read", path)?;
    Ok(bytes)
}

pub fn read_bounded(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let bytes = read_head(path, limit + 1)?;
    if bytes.len() as u64 > limit {
        bail!("{} is larger than the limit of {}", shown(path), show_size(limit));
    }
    Ok(bytes)
}

/// Reads text in any form that editors save. Bytes that are not UTF-8 are replaced.
pub fn read_text(path: &Path) -> Result<String> {
    read_bounded(path, TEXT_LIMIT).map(encoding::text_of)
}

/// Returns the absolute path of something that must be there.
pub fn existing(path: &Path) -> Result<PathBuf> {
    real(path)?;
    absolute(path)
}

pub fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).on("create", path)
}

/// Returns the absolute path with links resolved.
pub fn real(path: &Path) -> Result<PathBuf> {
    let real = dunce::canonicalize(path).on("find", path)?;
    if real.to_str().is_none() {
        bail!("the path {} is not UTF-8; rename it", shown(&real));
    }
    Ok(real)
}

/// Returns the absolute path with `.` and `..` folded away, but with links kept.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let mut folded = PathBuf::new();
    for part in std::path::absolute(path).on("find", path)?.components() {
        match part {
            Component::ParentDir if folded.is_symlink() => folded = real(&folded.join(".."))?,
            Component::ParentDir => _ = folded.pop(),
            _ => folded.push(part),
        }
    }
    Ok(folded)
}

/// Writes atomically, replacing the file if there is one.
pub fn replace(path: &Path, content: impl Read) -> Result<()> {
    Staged::write(path, content)?.replace()
}

/// Writes atomically. Returns false, and changes nothing, if the file exists.
pub fn create(path: &Path, content: impl Read) -> Result<bool> {
    Ok(!path.exists() && Staged::write(path, content)?.create()?)
}

/// Removes a file or a tree, even one whose folders a program made unreadable.
pub fn remove(path: &Path) -> io::Result<()> {
    if !fs::symlink_metadata(path)?.is_dir() {
        return fs::remove_file(path);
    }
    if fs::remove_dir_all(path).is_ok() {
        return Ok(());
    }

    restore_folder_permissions(path)?;
    fs::remove_dir_all(path)
}

fn restore_folder_permissions(root: &Path) -> io::Result<()> {
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        make_executable(&folder)?;
        for entry in fs::read_dir(folder)?.flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                folders.push(entry.path());
            }
        }
    }
    Ok(())
}

#[cfg(unix)]
pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
}

#[cfg(not(unix))]
pub fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub fn parent(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn stem(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub fn extension(path: &Path) -> &str {
    path.extension().and_then(|extension| extension.to_str()).unwrap_or_default()
}

/// Returns the part of `path` below `base`, with forward slashes on every platform.
pub fn relative(path: &Path, base: &Path) -> Option<String> {
    let parts: Vec<_> = path.strip_prefix(base).ok()?.iter().map(|part| part.to_string_lossy()).collect();
    Some(parts.join("/"))
}

/// Whether joining `name` to a folder gives something below that folder.
pub fn stays_below(name: &str) -> bool {
    !name.is_empty()
        && !name.contains(['\\', '\0'])
        && Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
}

/// Whether a file is hidden, or is of the kind that editors, archivers and file managers leave behind.
pub fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || name.ends_with('~')
        || [".bak", ".swp", ".orig", ".tmp"].iter().any(|ending| name.ends_with(ending))
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}
