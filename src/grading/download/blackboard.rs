//! Blackboard's "Assignment File Download", which has `TITLE_USERNAME_attempt_DATE_FILE` and a receipt in `.txt`.
//!
//! Blackboard's source is closed. This was checked against two public tools that read such downloads:
//! kwurst/bb-file-cleanup for the names, and timdrysdale/parselearn for the receipt, whose first line is
//! `Name: Ann Lee (alee)`. They show only English downloads of single students' work.

use std::collections::{HashMap, HashSet};

use super::Archive;
use super::listing::{Entry, Listing};
use super::shape::{Meaning, Piece, Shape, is_number, shared_start};
use crate::model::class::System;

pub const SHAPE: Shape = Shape {
    system: System::Blackboard,
    title: "Blackboard",
    read: |listing, archives| Ok(read(listing, archives)),
};

const DATE_LENGTH: usize = "2026-03-02-10-15-00".len();

struct Name<'a> {
    /// The title and the username, each of which may have underscores.
    owner: &'a str,
    date: &'a str,
    /// The receipt has none.
    file: Option<&'a str>,
}

fn split(entry: &Entry) -> Option<Name<'_>> {
    entry.name.match_indices("_attempt_").filter(|_| !entry.is_folder).find_map(|(at, word)| {
        let (date, rest) = entry.name[at + word.len()..].split_at_checked(DATE_LENGTH)?;
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?) };
        date.split('-').all(is_number).then_some(Name { owner: &entry.name[..at], date, file })
    })
}

/// Returns the full name and the username in a receipt, if the file's own name bears them out.
fn student_in(receipt: &Entry, owner: &str, archives: &mut [Archive]) -> Option<(String, String)> {
    let line = receipt.first_line(archives)?;
    let (name, login) = line.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once(" (")?;
    owner.ends_with(&format!("_{login}")).then(|| (name.into(), login.into()))
}

fn read(listing: &Listing, archives: &mut [Archive]) -> Vec<Meaning> {
    let names: Vec<_> = listing.entries.iter().map(split).collect();
    let title_length = shared_start(names.iter().flatten().map(|name| name.owner), &['_']);
    let (mut students, mut with_files) = (HashMap::new(), HashSet::new());
    for (entry, name) in listing.entries.iter().zip(&names) {
        match name {
            Some(Name { owner, file: None, .. }) => {
                students.extend(student_in(entry, owner, archives).map(|student| (*owner, student)));
            }
            Some(name) => _ = with_files.insert(name.owner),
            None => {}
        }
    }

    let meaning = |name: Name| {
        if name.file.is_none() && with_files.contains(name.owner) {
            return Meaning::Index;
        }
        let login = &name.owner[title_length..];
        let (student, login) = students.get(name.owner).map_or((login, login), |(name, login)| (name, login));
        // A student who has uploaded nothing has typed the answer, and the receipt holds that text.
        let piece = Piece::of_user(student, login, name.file.unwrap_or("typed answer.txt"));
        Meaning::Work(Piece { attempt: name.date.into(), ..piece })
    };
    names.into_iter().map(|name| name.map_or(Meaning::Unknown, meaning)).collect()
}
