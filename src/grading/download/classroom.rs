//! The clones of GitHub Classroom: a folder `SLUG-submissions` with a repository `SLUG-USERNAME` for each student.
//!
//! This was checked against `clone/student-repos/student-repos.go` of github/gh-classroom, and against what its
//! users report of the repositories' names. A team's repository has the team's name in place of the username.

use super::listing::Entry;
use super::shape::{Piece, Shape};
use crate::model::class::System;

pub const SHAPE: Shape = Shape {
    system: System::Classroom,
    title: "GitHub Classroom",
    read: |listing, _| Ok(listing.entries.iter().map(|entry| piece(&listing.folder, entry).into()).collect()),
};

fn piece(folder: &str, entry: &Entry) -> Option<Piece> {
    let login = entry.name.strip_prefix(folder.strip_suffix("-submissions")?)?.strip_prefix('-')?;
    (entry.is_folder && !login.is_empty()).then(|| Piece::of_user(login, login, ""))
}
