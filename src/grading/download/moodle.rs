//! Moodle's "Download all submissions", which has `NAME_NUMBER_assignsubmission_PLUGIN` as a folder or before a file.
//!
//! This was checked against `mod/assign/classes/downloader.php` of moodle/moodle, and against the code that it
//! replaced, which wrote `GROUP-NAME` for each member of a group and ended a folder's name with `_`. The name is
//! a student's, a group's, or the word for "Participant" in blind marking. The number is the participant's or the
//! group's, and the default group has none. Nothing here tells a group from a student, so the roster has to.

use super::shape::{Piece, Shape, is_number};
use crate::model::class::System;

pub const SHAPE: Shape = Shape {
    system: System::Moodle,
    title: "Moodle",
    read: |listing, _| Ok(listing.entries.iter().map(|entry| piece(&entry.name).into()).collect()),
};

fn piece(entry: &str) -> Option<Piece> {
    let (owner, plugin) = entry.split_once("_assignsubmission_")?;
    let file = plugin.split_once('_').map_or("", |(_, file)| file);
    Some(match owner.rsplit_once('_') {
        Some((name, number)) if is_number(number) => Piece::new(name, Some(number), file),
        // Moodle makes a space of each underscore in a name.
        Some(_) => return None,
        None => Piece::new(owner, None, file),
    })
}
