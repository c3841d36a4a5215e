//! Unpacking zip archives into the cache, and keeping a package inside its own folder.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::cache::{Cache, Key, Shelf};
use crate::cancel::{self, Cancel};
use crate::files::{self, OnPath, shown};
use crate::units::{GIB, show_size};
use crate::walk::{DEPTH_LIMIT, FILE_LIMIT};

pub const ENDINGS: [&str; 2] = ["zip", "kpp"];
const SIZE_LIMIT: u64 = 64 * GIB;
const LINK_LENGTH_LIMIT: u64 = 4096;

pub fn is_archive(path: &Path) -> bool {
    ENDINGS.iter().any(|ending| files::extension(path).eq_ignore_ascii_case(ending)) && path.is_file()
}

pub fn unpack(path: &Path, cache: &Cache) -> Result<PathBuf> {
    let reader = BufReader::new(files::open(path)?);
    let unpacked =
        ZipArchive::new(reader).map_err(Into::into).and_then(|archive| unpack_archive(archive, cache));
    unpacked.with_context(|| format!("cannot unpack {}", shown(path)))
}

fn unpack_archive(mut archive: ZipArchive<BufReader<File>>, cache: &Cache) -> Result<PathBuf> {
    if archive.len() > FILE_LIMIT {
        bail!("it holds more than {FILE_LIMIT} files");
    }
    // The directory is checked whole before a byte is written. Its checksums name the result.
    let (mut key, mut names, mut total) = (Key::default(), Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let name = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let name = name.trim_start_matches("./").trim_end_matches('/').to_owned();
        if !name.is_empty() && name != "." && !files::stays_below(&name) {
            bail!("its entry \"{name}\" escapes the archive's folder");
        }
        if name.split('/').count() > DEPTH_LIMIT {
            bail!("its entry \"{name}\" is nested more than {DEPTH_LIMIT} deep");
        }
        total = total.saturating_add(entry.size());
        if total > SIZE_LIMIT {
            bail!("it unpacks to more than the limit of {}", show_size(SIZE_LIMIT));
        }
        key.add(&name)
            .add(entry.crc32().to_le_bytes())
            .add(entry.size().to_le_bytes())
            .add([u8::from(entry.is_symlink())]);
        names.push(name);
    }
    if let Some(unpacked) = cache.find(Shelf::Data, &key.name()) {
        return Ok(unpacked);
    }
    if archive.has_overlapping_files()? {
        bail!("its entries overlap, as those of a zip bomb do");
    }
    cancel::catch_interrupts();
    let folder = cache.temp_folder()?;
    let mut links = Vec::new();
    for (index, name) in names.iter().enumerate() {
        Cancel::default().check()?;
        let (entry, path) =
            (archive.by_index(index).with_context(|| name.clone())?, folder.path().join(name));
        let (size, is_link) = (entry.size(), entry.is_symlink());
        if entry.is_dir() {
            files::make_folder(&path)?;
            continue;
        }
        files::make_folder(files::parent(&path))?;
        if is_link {
            links.push((path, io::read_to_string(entry.take(LINK_LENGTH_LIMIT))?));
        } else if io::copy(&mut entry.take(size + 1), &mut File::create(&path).on("write", &path)?)
            .with_context(|| name.clone())?
            > size
        {
            bail!("its entry \"{name}\" is larger than it says");
        }
    }
    // Links come last, so that nothing is ever written through one.
    for (path, target) in &links {
        make_link(Path::new(target), path, folder.path()).on("create", path)?;
    }
    refuse_escaping_links(folder.path())?;
    cache.publish(folder.path(), Shelf::Data, &key.name())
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
    std::fs::copy(original, link).map(drop)
}

pub fn refuse_escaping_links(package: &Path) -> Result<()> {
    let root = files::real(package)?;
    let entries = WalkDir::new(&root).max_depth(DEPTH_LIMIT + 8).into_iter();
    let entries = entries.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".git").flatten();
    for link in entries.filter(|entry| entry.file_type().is_symlink()) {
        let written = std::fs::read_link(link.path()).on("read", link.path())?;
        let target = files::real(link.path())
            .or_else(|_| files::absolute(&files::parent(link.path()).join(&written)))?;
        let name = files::relative(link.path(), &root).unwrap_or_default();
        // A statement in PDF is never read, and contests do keep those elsewhere.
        if !target.starts_with(&root) && name != "problem.pdf" {
            bail!("the link {name} leaves the package: it points to {}", written.display());
        }
    }
    Ok(())
}
