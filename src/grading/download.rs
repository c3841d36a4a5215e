//! Whose files are whose, in a download from Moodle or Canvas, or in a folder with something for each student.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use zip::ZipArchive;

use super::names::{ProblemNames, without_copy_number};
use crate::files::{self, OnPath, shown};
use crate::formats::archive;
use crate::walk::FILE_LIMIT;

pub type Archive = ZipArchive<BufReader<File>>;

/// All the hand-ins that the command line names. No student's file has been read yet.
#[derive(Default)]
pub struct Download {
    pub archives: Vec<Archive>,
    pub hand_ins: Vec<HandIn>,
    places: HashMap<(String, String), usize>,
}

#[derive(Default)]
pub struct HandIn {
    pub name: String,
    /// The course system's number for the student.
    pub id: Option<String>,
    /// The folder or zip that it came in.
    pub came_in: String,
    pub is_canvas: bool,
    pub is_late: bool,
    /// Each part with its path as the student had it. The path is empty for their own folder or zip.
    pub parts: Vec<(String, Part)>,
}

pub enum Part {
    /// A file or a folder.
    OnDisk(PathBuf),
    InArchive {
        archive: usize,
        entry: usize,
    },
}

/// What the name of an entry at the top of a download tells.
#[derive(Default)]
struct Owner<'a> {
    name: &'a str,
    id: Option<&'a str>,
    is_canvas: bool,
    is_late: bool,
    /// The rest of the name, which is what the student called the file.
    rest: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Reads `Full Name_1234_assignsubmission_file`, which some versions follow with `_` or `_FILE`.
fn moodle_owner(entry: &str) -> Option<Owner<'_>> {
    let (owner, plugin) = entry.split_once("_assignsubmission_")?;
    let (name, id) = owner.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let rest = plugin.split_once('_').map_or("", |(_, rest)| rest);
    Some(Owner { name, id: Some(id), rest, ..Owner::default() })
}

/// Reads `lastfirst_1234_56789_FILE`, which has `LATE_` before the numbers if the work is late.
fn canvas_owner(entry: &str) -> Option<Owner<'_>> {
    for (at, _) in entry.match_indices('_') {
        let (id, after) = entry[at + 1..].split_once('_')?;
        let rest = match after.split_once('_') {
            Some((file_id, rest)) if is_number(file_id) => rest,
            _ if ["text.html", "link.html"].contains(&after) => after,
            _ => continue,
        };
        if is_number(id) {
            let on_time = entry[..at].strip_suffix("_LATE").or(entry[..at].strip_suffix("_late"));
            let name = on_time.unwrap_or(&entry[..at]);
            return Some(Owner { name, id: Some(id), is_canvas: true, is_late: on_time.is_some(), rest });
        }
    }
    None
}

fn course_owner(entry: &str, is_folder: bool) -> Option<Owner<'_>> {
    moodle_owner(entry).or_else(|| canvas_owner(entry).filter(|_| !is_folder))
}

/// Returns an entry's path in a zip. Windows writes backslashes, and names in the code page of its country.
pub fn path_in_zip(raw: &[u8]) -> String {
    let name = String::from_utf8_lossy(raw).replace('\\', "/");
    name.split('/').filter(|part| !["", "."].contains(part)).collect::<Vec<_>>().join("/")
}

pub fn is_litter(path: &str) -> bool {
    path.split('/').any(|part| part != ".." && files::is_litter(part))
}

/// The files and folders of one argument, each with its path there.
type Listing = Vec<(String, Part)>;

impl Download {
    pub fn read(paths: &[PathBuf], problems: &ProblemNames) -> Result<Self> {
        let mut download = Self::default();
        for path in paths {
            if !path.exists() && problems.is_exactly_one(files::name(path)) {
                bail!("cannot find the hand-ins {}; a problem is named with --problem", shown(path));
            }
            let path = files::existing(path)?;
            let listing = match download.list(&path) {
                Ok(listing) => listing,
                // Among several arguments, this one is a single student's, who gets a note later.
                Err(_) if paths.len() > 1 => Vec::new(),
                Err(error) => return Err(error),
            };
            let tops = || listing.iter().map(|(name, part)| top_of(name, part));
            let is_from_course = tops().any(|(top, is_folder)| course_owner(top, is_folder).is_some());
            let is_program = |stem: &str| problems.is_exactly_one(stem) || stem.eq_ignore_ascii_case("main");
            let is_one_students =
                tops().all(|(top, is_folder)| !is_folder && is_program(files::stem(Path::new(top))));

            if is_from_course || (paths.len() == 1 && !is_one_students) {
                for (name, part) in listing {
                    download.add(files::name(&path), &name, part, problems);
                }
            } else if paths.len() == 1 && listing.is_empty() && (path.is_dir() || archive::is_archive(&path))
            {
                bail!("there is no hand-in in {}", shown(&path));
            } else {
                let (came_in, name) = (files::name(files::parent(&path)), files::name(&path));
                download.add(came_in, name, Part::OnDisk(path.clone()), problems);
            }
        }
        Ok(download)
    }

    fn list(&mut self, path: &Path) -> Result<Listing> {
        let mut listing = Vec::new();
        if path.is_dir() {
            for entry in fs::read_dir(path).on("read", path)? {
                let entry = entry.on("read", path)?;
                listing.push((entry.file_name().to_string_lossy().into_owned(), Part::OnDisk(entry.path())));
            }
        } else if archive::is_archive(path) {
            listing = self.list_archive(path).with_context(|| format!("cannot open {}", shown(path)))?;
        } else if ["rar", "7z", "gz", "tgz", "tar"].contains(&files::extension(path)) {
            bail!("{} is no zip; unpack it, and name its folder", shown(path));
        }
        listing.retain(|(name, _)| !is_litter(name));
        listing.sort_by(|a, b| alphanumeric_sort::compare_str(&a.0, &b.0));

        // Zipping a folder puts its name before every path, and that name is no student's.
        let wrapper = listing.first().and_then(|(name, _)| Some(format!("{}/", name.split_once('/')?.0)));
        if let Some(wrapper) = wrapper
            && moodle_owner(&wrapper).is_none()
            && listing.iter().all(|(name, _)| name.starts_with(&wrapper))
        {
            for (name, _) in &mut listing {
                name.drain(..wrapper.len());
            }
        }
        Ok(listing)
    }

    fn list_archive(&mut self, path: &Path) -> Result<Listing> {
        let mut archive = archive::open(BufReader::new(files::open(path)?))?;
        if archive.len() > FILE_LIMIT {
            bail!("it holds more than {FILE_LIMIT} files");
        }
        let mut listing = Vec::new();
        for entry in 0..archive.len() {
            let file = archive.by_index_raw(entry)?;
            let name = path_in_zip(file.name_raw());
            // An empty folder is listed too, since it shows that a student exists.
            if !file.is_dir() {
                listing.push((name, Part::InArchive { archive: self.archives.len(), entry }));
            } else if !name.is_empty() {
                listing.push((name + "/", Part::InArchive { archive: self.archives.len(), entry }));
            }
        }
        self.archives.push(archive);
        Ok(listing)
    }

    /// Gives a part to the student whom its `path` names, which starts at the top of the download.
    fn add(&mut self, came_in: &str, path: &str, part: Part, problems: &ProblemNames) {
        let (top, is_folder) = top_of(path, &part);
        if top.is_empty() {
            return;
        }
        let plain_name;
        let owner = match course_owner(top, is_folder) {
            Some(owner) => owner,
            None if is_folder => Owner { name: top, ..Owner::default() },
            None => {
                plain_name = without_copy_number(top, problems).0;
                let name = problems.student_in(files::stem(Path::new(&plain_name)));
                Owner { name, rest: top, ..Owner::default() }
            }
        };

        let key = (owner.name.to_owned(), owner.id.unwrap_or(came_in).to_owned());
        let place = *self.places.entry(key).or_insert(self.hand_ins.len());
        if place == self.hand_ins.len() {
            let (name, id) = (owner.name.trim().into(), owner.id.map(String::from));
            self.hand_ins.push(HandIn { name, id, came_in: came_in.into(), ..HandIn::default() });
        }
        let hand_in = &mut self.hand_ins[place];
        hand_in.is_canvas |= owner.is_canvas;
        hand_in.is_late |= owner.is_late;
        let own_path = format!("{}{}", owner.rest, &path[top.len()..]);
        hand_in.parts.push((own_path.trim_start_matches('/').into(), part));
    }
}

/// Returns the first part of a path, and whether that is a folder.
fn top_of<'a>(path: &'a str, part: &Part) -> (&'a str, bool) {
    match (path.split_once('/'), part) {
        (Some((top, _)), _) => (top, true),
        (None, Part::OnDisk(on_disk)) => (path, on_disk.is_dir()),
        (None, Part::InArchive { .. }) => (path, false),
    }
}

impl HandIn {
    pub fn receipt(&self, hash: String) -> crate::model::class::Receipt {
        let (name, id) = (self.name.clone(), self.id.clone());
        crate::model::class::Receipt { name, id, hash, origin: Default::default() }
    }
}

impl Download {
    pub fn report_passed_over(&self, _: &crate::model::events::Events) {}
}
