//! What the shape of one system's download is, and what the names in it can tell.

use anyhow::Result;

use super::Archive;
use super::listing::Listing;
use crate::model::class::System;

pub struct Shape {
    pub system: System,
    pub title: &'static str,
    /// Returns the meaning of each entry. It may return none at all for a listing of another shape.
    pub read: fn(&Listing, &mut [Archive]) -> Result<Vec<Meaning>>,
}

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
