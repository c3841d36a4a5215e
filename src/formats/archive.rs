//! Unpacking zip archives into the cache.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use zip::ZipArchive;
use zip::read::{ArchiveOffset, Config};

use super::links;
use crate::cache::{Cache, Key, stamp};
use crate::cancel::{self, Cancel};
use crate::files::{self, OnPath, shown};
use crate::units::{GIB, show_size};
use crate::walk::{DEPTH_LIMIT, FILE_LIMIT};

pub const ENDINGS: [&str; 2] = ["zip", "kpp"];
const SIZE_LIMIT: u64 = 64 * GIB;
const LINK_LENGTH_LIMIT: u64 = 4096;

type OpenArchive = ZipArchive<BufReader<File>>;

pub fn has_archive_ending(path: &Path) -> bool {
    ENDINGS.iter().any(|ending| files::extension(path).eq_ignore_ascii_case(ending))
}

pub fn is_archive(path: &Path) -> bool {
    has_archive_ending(path) && path.is_file()
}

pub fn is_folder_or_archive(path: &Path) -> bool {
    path.is_dir() || is_archive(path)
}

/// Opens an archive, which must start where the file does. Otherwise a cut one would pass for the last zip in it.
pub fn open<R: Read + Seek>(reader: R) -> Result<ZipArchive<R>> {
    let config = Config { archive_offset: ArchiveOffset::Known(0) };
    ZipArchive::with_config(config, reader).context("it is cut short, damaged or no zip")
}

/// Returns the folder in the cache that holds the archive's content.
pub fn unpack(path: &Path, cache: &Cache) -> Result<PathBuf> {
    let file = files::open(path)?;
    unpack_file(file, &stamp(path), cache).with_context(|| format!("cannot unpack {}", shown(path)))
}

fn unpack_file(file: File, stamp: &str, cache: &Cache) -> Result<PathBuf> {
    let mut archive = open(BufReader::new(file))?;
    let (names, mut key) = check_directory(&mut archive)?;
    // The file's stamp is part of the key, since a damaged copy lists the same checksums.
    cache.data_folder(key.add(stamp), |folder| {
        if archive.has_overlapping_files()? {
            bail!("its entries overlap, as those of a zip bomb do");
        }
        cancel::catch_interrupts();
        extract(&mut archive, &names, folder)?;
        links::refuse_escaping(folder, links::LinkScope::Archive)
    })
}

/// Checks every entry before a byte is written. Returns their names, and a key from their checksums.
fn check_directory(archive: &mut OpenArchive) -> Result<(Vec<String>, Key)> {
    if archive.len() > FILE_LIMIT {
        bail!("it holds more than {FILE_LIMIT} files");
    }

    let mut names = Vec::new();
    let mut key = Key::default();
    let mut total_size = 0u64;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = checked_name(entry.name_raw())?;
        total_size = total_size.saturating_add(entry.size());
        if total_size > SIZE_LIMIT {
            bail!("it unpacks to more than the limit of {}", show_size(SIZE_LIMIT));
        }

        key.add(&name)
            .add(entry.crc32().to_le_bytes())
            .add(entry.size().to_le_bytes())
            .add([u8::from(entry.is_symlink())]);
        names.push(name);
    }
    Ok((names, key))
}

/// An entry's path below the archive's folder.
fn checked_name(raw: &[u8]) -> Result<String> {
    let name = String::from_utf8_lossy(raw).replace('\\', "/");
    let name = name.trim_start_matches("./").trim_end_matches('/');

    let is_root = name.is_empty() || name == ".";
    if !is_root && !files::stays_below(name) {
        bail!("its entry \"{name}\" escapes the archive's folder");
    }
    if name.split('/').count() > DEPTH_LIMIT {
        bail!("its entry \"{name}\" is nested more than {DEPTH_LIMIT} deep");
    }
    Ok(name.into())
}

fn extract(archive: &mut OpenArchive, names: &[String], folder: &Path) -> Result<()> {
    let mut links = Vec::new();
    for (index, name) in names.iter().enumerate() {
        Cancel::default().check()?;
        let entry = archive.by_index(index).with_context(|| name.clone())?;
        let path = folder.join(name);
        if entry.is_dir() {
            files::make_folder(&path)?;
            continue;
        }

        files::make_folder(files::parent(&path))?;
        if entry.is_symlink() {
            let target = io::read_to_string(entry.take(LINK_LENGTH_LIMIT))?;
            links.push((path, target));
            continue;
        }

        let size = entry.size();
        let mut file = File::create(&path).on("write", &path)?;
        let written = io::copy(&mut entry.take(size + 1), &mut file).with_context(|| name.clone())?;
        if written > size {
            bail!("its entry \"{name}\" is larger than it says");
        }
    }

    // Links come last, so that nothing is ever written through one.
    for (path, target) in &links {
        make_link(Path::new(target), path, folder).on("create", path)?;
    }
    Ok(())
}

#[cfg(unix)]
fn make_link(target: &Path, link: &Path, _root: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Windows lets few users make links, so the file is copied.
#[cfg(not(unix))]
fn make_link(target: &Path, link: &Path, root: &Path) -> io::Result<()> {
    let original = dunce::canonicalize(files::parent(link).join(target))?;
    if !original.starts_with(root) {
        return Err(io::Error::other("the link leaves the package"));
    }
    std::fs::copy(original, link)?;
    Ok(())
}
