//! The files and folders at the top of a folder or a zip.

use std::collections::HashMap;
use std::fs;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{Archive, Part};
use crate::encoding;
use crate::files::{self, OnPath, shown};
use crate::formats::archive;
use crate::walk::FILE_LIMIT;

/// A table is about the class, whatever its name is.
const TABLE_ENDINGS: [&str; 5] = ["csv", "tsv", "xls", "xlsx", "ods"];
/// A file with one of these names and one of these endings is about the class or the assignment.
const DOCUMENT_NAMES: [&str; 10] =
    ["index", "readme", "license", "roster", "class", "students", "grades", "marks", "manifest", "metadata"];
const DOCUMENT_ENDINGS: [&str; 10] = ["", "txt", "md", "htm", "html", "pdf", "json", "xml", "yml", "yaml"];

#[derive(Clone)]
pub struct Listing {
    /// The name of the folder or zip.
    pub came_in: String,
    /// The name of the folder that holds the entries, which may be a folder in the zip.
    pub folder: String,
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    pub name: String,
    pub is_folder: bool,
    /// What it consists of, each with its path below the entry. On disk, that is the entry itself.
    pub parts: Vec<(String, Part)>,
}

/// Writes each byte that is not UTF-8 as `%E9`, so that two students' names in an old code page stay apart.
fn readable(name: &[u8]) -> String {
    let mut text = String::new();
    for chunk in name.utf8_chunks() {
        text += chunk.valid();
        text.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    text
}

/// Returns an entry's path in a zip. Windows writes backslashes, and names in the code page of its country.
pub fn path_in_zip(raw: &[u8]) -> String {
    let name = readable(raw).replace('\\', "/");
    name.split('/').filter(|part| !["", "."].contains(part)).collect::<Vec<_>>().join("/")
}

pub fn is_litter(path: &str) -> bool {
    path.split('/').any(|part| part != ".." && files::is_litter(part))
}

impl Entry {
    pub fn on_disk(path: PathBuf) -> Self {
        let name = readable(path.file_name().unwrap_or_default().as_encoded_bytes());
        Self { name, is_folder: path.is_dir(), parts: vec![(String::new(), Part::OnDisk(path))] }
    }

    pub fn stem(&self) -> &str {
        if self.is_folder { &self.name } else { files::stem(Path::new(&self.name)) }
    }

    /// Whether it is a roster, a README or the like.
    pub fn is_document(&self) -> bool {
        let ending = files::extension(Path::new(&self.name)).to_lowercase();
        let is_known = DOCUMENT_NAMES.contains(&self.stem().to_lowercase().as_str())
            && DOCUMENT_ENDINGS.contains(&ending.as_str());
        !self.is_folder && (is_known || TABLE_ENDINGS.contains(&ending.as_str()))
    }

    /// Reads at most the first `limit` bytes of a file.
    pub fn head(&self, archives: &mut [Archive], limit: u64) -> Result<Vec<u8>> {
        match self.parts[..] {
            [(_, Part::OnDisk(ref path))] => files::read_head(path, limit),
            [(_, Part::InArchive { archive, entry })] => {
                let mut bytes = Vec::new();
                archives[archive].by_index(entry)?.take(limit).read_to_end(&mut bytes)?;
                Ok(bytes)
            }
            _ => bail!("the zip has several files of this name"),
        }
    }

    pub fn first_line(&self, archives: &mut [Archive]) -> Option<String> {
        encoding::text_of(self.head(archives, 1024).ok()?).lines().next().map(String::from)
    }
}

impl Listing {
    /// Lists `path` alone, as an entry of its folder.
    pub fn of_one(path: &Path) -> Self {
        Self::new(files::name(files::parent(path)), vec![Entry::on_disk(path.into())])
    }

    fn new(name: &str, entries: Vec<Entry>) -> Self {
        Self { came_in: name.into(), folder: name.into(), entries }
    }

    /// Lists a folder or a zip, which it adds to `archives`. Any other file has no entries.
    pub fn read(path: &Path, archives: &mut Vec<Archive>) -> Result<Self> {
        let mut listing = Self::new(files::name(path), Vec::new());
        if path.is_dir() {
            for entry in fs::read_dir(path).on("read", path)? {
                listing.entries.push(Entry::on_disk(entry.on("read", path)?.path()));
            }
            listing.entries.retain(|entry| !is_litter(&entry.name));
            listing.entries.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
        } else if archive::is_archive(path) {
            let parts = in_archive(path, archives).with_context(|| format!("cannot open {}", shown(path)))?;
            (listing.folder, listing.entries) = (files::stem(path).into(), gathered(parts));
        } else if ["rar", "7z", "gz", "tgz", "tar"].contains(&files::extension(path)) {
            bail!("{} is no zip; unpack it, and name its folder", shown(path));
        }
        Ok(listing)
    }

    /// Makes this the listing of the first folder in its zip.
    pub fn enter_first_folder(&mut self) {
        let folder = self.entries.remove(0);
        (self.folder, self.entries) = (folder.name, gathered(folder.parts));
    }
}

/// Returns all that a zip holds, in order. The path of a folder ends with a slash.
fn in_archive(path: &Path, archives: &mut Vec<Archive>) -> Result<Vec<(String, Part)>> {
    let mut archive = archive::open(BufReader::new(files::open(path)?))?;
    if archive.len() > FILE_LIMIT {
        bail!("it holds more than {FILE_LIMIT} files");
    }
    let mut parts = Vec::new();
    for entry in 0..archive.len() {
        let file = archive.by_index_raw(entry)?;
        // An empty folder is listed too, since it shows that a student exists.
        let name = path_in_zip(file.name_raw()) + if file.is_dir() { "/" } else { "" };
        if !is_litter(&name) {
            parts.push((name, Part::InArchive { archive: archives.len(), entry }));
        }
    }
    archives.push(archive);
    parts.sort_by(|a, b| alphanumeric_sort::compare_str(&a.0, &b.0));
    Ok(parts)
}

/// Gathers the parts of a zip by the first name in their paths.
fn gathered(parts: Vec<(String, Part)>) -> Vec<Entry> {
    let (mut entries, mut places) = (Vec::new(), HashMap::new());
    for (path, part) in parts {
        let (name, below) = path.split_once('/').unwrap_or((&path, ""));
        let is_folder = path.contains('/');
        if !name.is_empty() {
            let place = *places.entry((name.to_owned(), is_folder)).or_insert(entries.len());
            if place == entries.len() {
                entries.push(Entry { name: name.into(), is_folder, parts: Vec::new() });
            }
            entries[place].parts.push((below.into(), part));
        }
    }
    entries
}
