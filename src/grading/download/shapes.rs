//! The table of the course systems whose downloads are known, and what their names can tell.

use anyhow::Result;

use super::listing::Listing;
use super::{Archive, blackboard, brightspace, canvas, classroom, gradescope, moodle};
use crate::model::class::System;

pub struct Shape {
    pub system: System,
    pub title: &'static str,
    /// Returns the meaning of each entry. It may return none at all for a listing of another shape.
    pub read: fn(&Listing, &mut [Archive]) -> Result<Vec<Meaning>>,
}

/// The first shape that knows any entry counts. Canvas is last, since its names are the easiest to match by chance.
const SHAPES: [&Shape; 6] = [
    &gradescope::SHAPE,
    &moodle::SHAPE,
    &blackboard::SHAPE,
    &brightspace::SHAPE,
    &classroom::SHAPE,
    &canvas::SHAPE,
];

/// What an entry at the top of a download is.
pub enum Meaning {
    Work(Piece),
    /// The system has written it to describe the hand-ins.
    Index,
    Unknown,
}

/// An entry that is a hand-in, or a part of one.
#[derive(Default)]
pub struct Piece {
    /// There are several if the system names a group's members.
    pub owners: Vec<Owner>,
    /// What the student called the file. It is empty for a folder that the system has made.
    pub file: String,
    /// The date of the attempt, if the download may have several.
    pub attempt: String,
    pub is_late: bool,
}

#[derive(Clone, Default)]
pub struct Owner {
    pub name: String,
    pub id: Option<String>,
    pub logins: Vec<String>,
}

pub struct Reading {
    pub shape: &'static Shape,
    pub meanings: Vec<Meaning>,
}

impl Piece {
    pub fn new(name: &str, id: Option<&str>, file: &str) -> Self {
        let owner = Owner { name: name.into(), id: id.map(String::from), logins: Vec::new() };
        Self { owners: vec![owner], file: file.into(), ..Self::default() }
    }

    /// Makes the piece of a student whom the system knows by a username.
    pub fn of_user(name: &str, login: &str, file: &str) -> Self {
        let mut piece = Self::new(name, Some(login), file);
        piece.owners[0].logins.push(login.into());
        piece
    }
}

impl From<Option<Piece>> for Meaning {
    fn from(piece: Option<Piece>) -> Self {
        piece.map_or(Self::Unknown, Self::Work)
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns the length of the start that all these names share, up to and with the last of `signs` in it.
pub fn shared_start<'a>(mut names: impl Iterator<Item = &'a str>, signs: &[char]) -> usize {
    let shorten = |text: &'a str| &text[..text.rfind(signs).map_or(0, |at| at + 1)];
    let mut start = shorten(names.next().unwrap_or_default());
    for name in names {
        while !name.starts_with(start) {
            start = shorten(&start[..start.len() - 1]);
        }
    }
    start.len()
}

/// Finds the system that has named a listing's entries.
pub fn recognise(listing: &Listing, archives: &mut [Archive]) -> Result<Option<Reading>> {
    for shape in SHAPES {
        let meanings = (shape.read)(listing, archives)?;
        if meanings.iter().any(|meaning| !matches!(meaning, Meaning::Unknown)) {
            return Ok(Some(Reading { shape, meanings }));
        }
    }
    Ok(None)
}
