//! Whose files are whose, in a course system's download or in a folder with something for each student.
//!
//! A `listing` has the entries at the top of a folder or zip. Each `shape` in the `table` reads the names that
//! one system gives to such entries, and `plain` reads those that people give. docs/downloads.md describes them.

mod blackboard;
mod brightspace;
mod canvas;
mod classroom;
mod gradescope;
mod listing;
mod moodle;
mod plain;
mod shape;
mod table;
#[cfg(test)]
pub mod tests;

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use zip::ZipArchive;

use super::names::{ProblemNames, listed};
use crate::files::{self, shown};
use crate::formats::archive;
use crate::model::class::{Origin, Receipt, System};
use crate::model::events::Events;
use listing::{Entry, Listing};
pub use listing::{is_litter, path_in_zip};
use shape::{Meaning, Piece};
use table::Reading;

pub type Archive = ZipArchive<BufReader<File>>;

/// All the hand-ins that the command line names. No student's file has been read yet.
#[derive(Default)]
pub struct Download {
    pub archives: Vec<Archive>,
    pub hand_ins: Vec<HandIn>,
    /// The documents that lie beside the hand-ins, and that no system has put there.
    passed_over: Vec<String>,
    /// The index of each hand-in, by its name and its id or else its folder.
    places: HashMap<(String, String), usize>,
}

#[derive(Default)]
pub struct HandIn {
    pub name: String,
    /// What the course system tells namesakes apart by.
    pub id: Option<String>,
    pub origin: Origin,
    /// The folder or zip that it came in.
    pub came_in: String,
    pub is_canvas: bool,
    pub is_late: bool,
    /// Each part with its path as the student had it. The path is empty for their own folder or zip.
    pub parts: Vec<(String, Part)>,
    /// For each part, the date of the attempt that it belongs to. It is empty if the system gives none.
    attempts: Vec<String>,
}

#[derive(Clone)]
pub enum Part {
    /// A file or a folder.
    OnDisk(PathBuf),
    InArchive {
        archive: usize,
        entry: usize,
    },
}

impl HandIn {
    pub fn receipt(&self, hash: String) -> Receipt {
        Receipt { name: self.name.clone(), id: self.id.clone(), hash, origin: self.origin.clone() }
    }

    /// Gives each of several attempts a folder, so that their files are not mixed into one program.
    fn keep_attempts_apart(&mut self, problems: &ProblemNames) {
        let dates: BTreeSet<_> = self.attempts.iter().collect();
        if dates.len() < 2 {
            return;
        }
        // The 2 of March 2 must not give the files to a problem that is called 2.
        let names_problem = dates.iter().any(|date| !problems.in_path(&format!("{date}/")).is_empty());
        let folder = |date: &String| {
            if names_problem { date.replace(|c: char| !c.is_numeric(), "") } else { date.clone() }
        };
        for ((path, _), date) in self.parts.iter_mut().zip(&self.attempts) {
            *path = format!("{}/{path}", folder(date)).trim_matches('/').into();
        }
    }
}

impl Download {
    /// `is_student` says whether a name is known to be a student's.
    pub fn read(
        paths: &[PathBuf],
        problems: &ProblemNames,
        is_student: &dyn Fn(&str) -> bool,
    ) -> Result<Self> {
        let mut download = Self::default();
        // These hold the arguments that are no downloads, by the folder that they lie in.
        let (mut siblings, mut folders) = (Vec::<Listing>::new(), HashMap::new());
        for path in paths {
            if !path.exists() && problems.is_exactly_one(files::name(path)) {
                bail!("cannot find the hand-ins {}; a problem is named with --problem", shown(path));
            }
            let path = files::existing(path)?;
            let (is_alone, archives) = (paths.len() == 1, download.archives.len());
            if (!is_alone && is_litter(files::name(&path)))
                || download.take_whole(&path, is_alone, problems, is_student)?
            {
                continue;
            }
            download.archives.truncate(archives);
            let place = *folders.entry(files::parent(&path).to_owned()).or_insert(siblings.len());
            match siblings.get_mut(place) {
                Some(listing) => listing.entries.push(Entry::on_disk(path)),
                None => siblings.push(Listing::of_one(&path)),
            }
        }
        for listing in siblings {
            let reading = table::recognise(&listing, &mut download.archives)?;
            download.add(listing, reading, problems);
        }

        if let ([], [path, ..]) = (&download.hand_ins[..], paths) {
            bail!("there is no hand-in in {}", shown(path));
        }
        for hand_in in &mut download.hand_ins {
            hand_in.keep_attempts_apart(problems);
        }
        Ok(download)
    }

    pub fn report_passed_over(&self, events: &Events) {
        if !self.passed_over.is_empty() {
            events.warn(format!("not taken for a student's hand-in: {}", listed(&self.passed_over)));
        }
    }

    fn list(&mut self, path: &Path) -> Result<Listing> {
        let mut listing = Listing::read(path, &mut self.archives)?;
        // Zipping a folder puts its name before every path, and that name is no student's.
        if archive::is_archive(path)
            && matches!(&listing.entries[..], [only] if only.is_folder)
            && table::recognise(&listing, &mut self.archives)?.is_none()
        {
            listing.enter_first_folder();
        }
        Ok(listing)
    }

    /// Adds the hand-ins that an argument holds. Returns false if it is itself a hand-in, or a part of one.
    fn take_whole(
        &mut self,
        path: &Path,
        is_alone: bool,
        problems: &ProblemNames,
        is_student: &dyn Fn(&str) -> bool,
    ) -> Result<bool> {
        let listing = match self.list(path) {
            Ok(listing) => listing,
            // Among several arguments, this one is a single student's, who gets a note later.
            Err(_) if !is_alone => return Ok(false),
            Err(error) => return Err(error),
        };
        if self.take_from_system(path, &listing, problems)? {
            return Ok(true);
        }
        // A download may have been saved or unpacked into a folder of its own.
        if let [only] = &listing.entries[..]
            && let [(_, Part::OnDisk(inner))] = &only.parts[..]
            && !inner.is_symlink()
            && let Ok(inside) = self.list(inner)
            && self.take_from_system(inner, &inside, problems)?
        {
            return Ok(true);
        }

        let is_named_by_system =
            path.is_dir() && table::recognise(&Listing::of_one(path), &mut [])?.is_some();
        let holds_student = |entry| is_student(&plain::piece(entry, problems).owners[0].name);
        let own_name = plain::piece(&Entry::on_disk(path.into()), problems).owners.remove(0).name;
        if !is_alone
            || (is_student(&own_name) && !listing.entries.iter().any(holds_student))
            || !archive::is_folder_or_archive(path)
            || is_named_by_system
            || plain::is_one_students(&listing, problems)
        {
            log::debug!("{} is taken for one student's, since it is no download of a class.", shown(path));
            return Ok(false);
        }
        plain::check(&listing, path, problems)?;
        log::debug!("{} has a folder, a zip or a file for each student.", shown(path));
        self.add(listing, None, problems);
        Ok(true)
    }

    /// Adds the hand-ins of a course system's download. Returns false if the listing is none.
    fn take_from_system(&mut self, path: &Path, listing: &Listing, problems: &ProblemNames) -> Result<bool> {
        let reading = table::recognise(listing, &mut self.archives).with_context(|| shown(path))?;
        let Some(reading) = reading else { return Ok(false) };
        let title = reading.shape.title;
        let misfits = listing.entries.iter().zip(&reading.meanings);
        let misfits =
            misfits.filter(|(entry, meaning)| matches!(meaning, Meaning::Unknown) && !entry.is_document());
        let misfits: Vec<_> = misfits.map(|(entry, _)| format!("`{}`", entry.name)).collect();
        if !misfits.is_empty() {
            bail!(
                "{} is a download from {title}, but it is not known whose these are: {}; move each into the \
                 hand-in that it belongs to, or out of the download, and name a further hand-in as a further argument",
                shown(path),
                listed(&misfits)
            );
        }
        log::debug!("{} is a download from {title}, by the names in it.", shown(path));
        self.add(listing.clone(), Some(reading), problems);
        Ok(true)
    }

    /// Gives each entry to its owners. An entry that no system has named is read as a plain one.
    fn add(&mut self, listing: Listing, reading: Option<Reading>, problems: &ProblemNames) {
        let system = reading.as_ref().map_or(System::Plain, |reading| reading.shape.system);
        let mut meanings = reading.into_iter().flat_map(|reading| reading.meanings);
        for entry in &listing.entries {
            match meanings.next().unwrap_or(Meaning::Unknown) {
                Meaning::Index => log::debug!("{} is the system's own file, and no hand-in.", entry.name),
                Meaning::Work(piece) => self.give(entry, piece, system, &listing.came_in),
                Meaning::Unknown if entry.is_document() => self.passed_over.push(entry.name.clone()),
                Meaning::Unknown => {
                    self.give(entry, plain::piece(entry, problems), System::Plain, &listing.came_in)
                }
            }
        }
    }

    fn give(&mut self, entry: &Entry, piece: Piece, system: System, came_in: &str) {
        for owner in piece.owners {
            let name = owner.name.trim().to_owned();
            let key = (name.clone(), owner.id.as_deref().unwrap_or(came_in).to_owned());
            let place = *self.places.entry(key).or_insert(self.hand_ins.len());
            if place == self.hand_ins.len() {
                self.hand_ins.push(HandIn {
                    name,
                    id: owner.id,
                    origin: Origin { system, logins: owner.logins, entry: entry.name.clone() },
                    came_in: came_in.into(),
                    is_canvas: system == System::Canvas,
                    ..HandIn::default()
                });
            }
            let hand_in = &mut self.hand_ins[place];
            hand_in.is_late |= piece.is_late;
            for (below, part) in &entry.parts {
                let path = format!("{}/{below}", piece.file);
                hand_in.parts.push((path.trim_matches('/').into(), part.clone()));
                hand_in.attempts.push(piece.attempt.clone());
            }
        }
    }
}
