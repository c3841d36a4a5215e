//! Reading one student's sources into memory, through folders and zips, within that student's limits.
//!
//! Nothing is written while a zip is read, and no link is followed, so a hand-in reaches no other file.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek};
use std::path::Path;

use anyhow::{Result, anyhow, bail};
use walkdir::WalkDir;
use zip::ZipArchive;

use super::download::{Archive, HandIn, Part, is_litter, path_in_zip};
use crate::cache::Key;
use crate::config::MANIFEST;
use crate::config::language::{Languages, is_header};
use crate::files::{self, TEXT_LIMIT};
use crate::formats::archive;
use crate::model::test_names::without_txt;
use crate::units::{MIB, show_size};
use crate::walk::DEPTH_LIMIT;

pub const NODE_MANIFEST: &str = "package.json";

const SIZE_LIMIT: u64 = 256 * MIB;
const FILE_LIMIT: usize = 10_000;
const SOURCE_LIMIT: usize = 300;
/// Zips in zips are opened this deep, not counting the download itself.
const ARCHIVE_DEPTH: usize = 3;

/// Tools make these of a project, so they hold nothing that the student wrote.
const MADE_FOLDERS: [&str; 6] =
    ["target", "node_modules", "venv", "site-packages", "CMakeFiles", "nbproject"];
const MADE_FILES: [&str; 5] = ["o", "obj", "pdb", "iml", "ilk"];
/// A beginner may hand in one of these in place of its source.
const COMPILED_PROGRAMS: [&str; 3] = ["class", "pyc", "exe"];

#[derive(Default)]
pub struct Unpacked {
    /// The content of each source and header, by its path.
    pub sources: BTreeMap<String, Vec<u8>>,
    /// The paths of compiled programs. They are no part of the `hash`.
    pub compiled: Vec<String>,
    /// The paths of all else.
    pub others: Vec<String>,
    /// The content of each Cargo.toml and package.json, which are among the others.
    pub manifests: BTreeMap<String, Vec<u8>>,
    /// Each of these says why some file has not been read.
    pub failures: Vec<String>,
    /// The system has failed to give some file, which is no fault of the student's.
    pub is_incomplete: bool,
}

impl Unpacked {
    pub fn hash(&self) -> String {
        let mut key = Key::default();
        for (path, content) in &self.sources {
            key.add(path).add(content);
        }
        key.add_all(&self.others).add_all(&self.failures).name()
    }
}

struct Unpacker<'a> {
    languages: &'a Languages,
    unpacked: Unpacked,
    size: u64,
    files: usize,
}

/// Returns the name that tells a source's language: `sum.py` for `sum.PY`, or for Notepad's `sum.py.txt`.
pub fn source_name(name: &str, languages: &Languages) -> Option<String> {
    let name = without_txt(name);
    let (stem, extension) = name.rsplit_once('.')?;
    let is_source =
        |name: &String| languages.of_file(Path::new(name)).is_some() || is_header(Path::new(name));
    [name.into(), format!("{stem}.{}", extension.to_lowercase())].into_iter().find(is_source)
}

pub fn unpack(hand_in: &HandIn, archives: &mut [Archive], languages: &Languages) -> Unpacked {
    let mut unpacker = Unpacker { languages, unpacked: Unpacked::default(), size: 0, files: 0 };
    for (path, part) in &hand_in.parts {
        match part {
            Part::OnDisk(on_disk) => unpacker.take_from_disk(path, on_disk),
            Part::InArchive { archive, entry } => {
                unpacker.take_entry(path, &mut archives[*archive], *entry, 0)
            }
        }
    }

    let excess = if unpacker.files > FILE_LIMIT {
        format!("{FILE_LIMIT} files")
    } else if unpacker.unpacked.sources.len() > SOURCE_LIMIT {
        format!("{SOURCE_LIMIT} source files")
    } else {
        return unpacker.unpacked;
    };
    // Grading only a part of the hand-in might grade an older version of a program.
    let failure = format!("the hand-in has more than the limit of {excess}");
    Unpacked { failures: vec![failure], ..Unpacked::default() }
}

fn below(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { format!("{folder}{name}") } else { format!("{folder}/{name}") }
}

fn is_passed_over(path: &str) -> bool {
    let mut folders = path.split('/').rev().skip(1);
    is_litter(path)
        || folders.any(|name| MADE_FOLDERS.contains(&name))
        || MADE_FILES.contains(&files::extension(Path::new(path)))
}

impl Unpacker<'_> {
    fn note_failure(&mut self, path: &str, result: Result<()>) {
        if let Err(error) = result {
            let of_system = error.downcast_ref::<io::Error>().and_then(io::Error::raw_os_error);
            self.unpacked.is_incomplete |= of_system.is_some();
            let name = if path.is_empty() { "the hand-in" } else { path };
            self.unpacked.failures.push(format!("{name} is not read: {error}"));
        }
    }

    fn take_from_disk(&mut self, path: &str, root: &Path) {
        let own_path = |found: &Path| below(path, &files::relative(found, root).unwrap_or_default());
        let walk = WalkDir::new(root).follow_root_links(false).max_depth(DEPTH_LIMIT + 1).sort_by_file_name();
        let is_wanted = |entry: &walkdir::DirEntry| {
            !entry.file_type().is_dir() || !is_passed_over(&below(&own_path(entry.path()), "any"))
        };
        for entry in walk.into_iter().filter_entry(is_wanted) {
            let path =
                own_path(entry.as_ref().map_or_else(|error| error.path().unwrap_or(root), |it| it.path()));
            let taken = match entry {
                _ if self.files > FILE_LIMIT => return,
                _ if is_passed_over(&path) => continue,
                Err(error) => Err(error.into_io_error().map_or(anyhow!("it loops"), Into::into)),
                Ok(entry) if entry.file_type().is_dir() && entry.depth() <= DEPTH_LIMIT => continue,
                Ok(entry) if entry.depth() > DEPTH_LIMIT => {
                    Err(anyhow!("it lies over {DEPTH_LIMIT} folders deep"))
                }
                Ok(entry) if !entry.file_type().is_file() => Err(anyhow!("it is a link, or no regular file")),
                Ok(entry) => std::fs::File::open(entry.path())
                    .and_then(|file| Ok((file.metadata()?.len(), file)))
                    .map_err(Into::into)
                    .and_then(|(size, mut file)| self.take(&path, size, &mut file, 0)),
            };
            self.note_failure(&path, taken);
        }
    }

    /// Reads one entry of a zip. `depth` counts the student's own zips around it.
    fn take_entry(
        &mut self,
        path: &str,
        archive: &mut ZipArchive<impl Read + Seek>,
        entry: usize,
        depth: usize,
    ) {
        if is_passed_over(path) || self.files > FILE_LIMIT {
            return;
        }
        let taken = match archive.by_index(entry) {
            Err(error) => Err(error.into()),
            Ok(file) if file.is_dir() => Ok(()),
            Ok(file) if file.is_symlink() => Err(anyhow!("it is a link")),
            Ok(_) if !files::stays_below(path) => Err(anyhow!("its path leaves the zip")),
            Ok(_) if path.split('/').count() > DEPTH_LIMIT => {
                Err(anyhow!("it lies over {DEPTH_LIMIT} folders deep"))
            }
            Ok(mut file) => self.take(path, file.size(), &mut file, depth),
        };
        self.note_failure(path, taken);
    }

    fn take(&mut self, path: &str, size: u64, content: &mut dyn Read, depth: usize) -> Result<()> {
        self.files += 1;
        if COMPILED_PROGRAMS.contains(&files::extension(Path::new(path))) {
            self.unpacked.compiled.push(path.into());
            return Ok(());
        }
        let is_zip = files::extension(Path::new(path)).eq_ignore_ascii_case("zip");
        let name = files::name(Path::new(path));
        let is_manifest = [MANIFEST, NODE_MANIFEST].contains(&name);
        if !is_zip && source_name(name, self.languages).is_none() {
            self.unpacked.others.push(path.into());
            if !is_manifest {
                return Ok(());
            }
        }
        if !is_zip && size > TEXT_LIMIT {
            bail!("it is over the limit of {} for a source", show_size(TEXT_LIMIT));
        }
        if is_zip && depth == ARCHIVE_DEPTH {
            bail!("zips in zips are opened only {ARCHIVE_DEPTH} deep");
        }
        self.check_room(size)?;
        self.size += size;

        let mut bytes = Vec::new();
        content.take(size + 1).read_to_end(&mut bytes)?;
        if bytes.len() as u64 > size {
            bail!("it is larger than it says");
        }
        if is_zip {
            return self.take_archive(path, bytes, depth + 1);
        }
        if is_manifest {
            self.unpacked.manifests.insert(path.into(), bytes);
            return Ok(());
        }
        // Two downloads may each have a file of this name.
        let mut path = path.to_owned();
        while self.unpacked.sources.get(&path).is_some_and(|earlier| *earlier != bytes) {
            path = below("again", &path);
        }
        self.unpacked.sources.insert(path, bytes);
        Ok(())
    }

    fn check_room(&self, size: u64) -> Result<()> {
        if self.size.saturating_add(size) > SIZE_LIMIT {
            bail!("it takes the hand-in past the limit of {}, unpacked", show_size(SIZE_LIMIT));
        }
        Ok(())
    }

    fn take_archive(&mut self, path: &str, bytes: Vec<u8>, depth: usize) -> Result<()> {
        let mut archive = archive::open(Cursor::new(bytes))?;
        let (mut entries, mut size) = (Vec::new(), 0u64);
        for entry in 0..archive.len() {
            let file = archive.by_index_raw(entry)?;
            let name = below(path, &path_in_zip(file.name_raw()));
            if !is_passed_over(&name) {
                size = size.saturating_add(file.size());
                entries.push((name, entry));
            }
        }
        self.check_room(size)?;
        for (name, entry) in entries {
            self.take_entry(&name, &mut archive, entry, depth);
        }
        Ok(())
    }
}
