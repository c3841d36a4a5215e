//! Brightspace's download, which has a folder `501-77 - NAME - DATE` for each upload, or that before ` - FILE`.
//!
//! Brightspace's source is closed. The folders were checked against cgmb/d2lmf, a public tool that reads them.
//! It does not tell what the two numbers stand for, so they only keep namesakes apart, and match no roster.

use super::listing::Entry;
use super::shape::{Meaning, Piece, Shape, is_number};
use crate::model::class::System;

pub const SHAPE: Shape = Shape {
    system: System::Brightspace,
    title: "Brightspace",
    read: |listing, _| {
        let is_known = listing.entries.iter().any(|entry| piece(entry).is_some());
        let is_index = |entry: &Entry| is_known && entry.name == "index.html";
        let meaning = |entry| if is_index(entry) { Meaning::Index } else { piece(entry).into() };
        Ok(listing.entries.iter().map(meaning).collect())
    },
};

fn piece(entry: &Entry) -> Option<Piece> {
    let mut fields = entry.name.splitn(4, " - ");
    let (id, name, date, file) = (fields.next()?, fields.next()?, fields.next()?, fields.next());
    let is_id = id.split_once('-').is_some_and(|(first, second)| is_number(first) && is_number(second));
    // The date is in the teacher's language, so only its year and its further numbers are looked for.
    let numbers: Vec<_> = date.split(|c: char| !c.is_ascii_digit()).filter(|part| !part.is_empty()).collect();
    let is_date = numbers.len() >= 3 && numbers.iter().any(|year| year.len() == 4 && year.starts_with("20"));
    (is_id && is_date && file.is_none() == entry.is_folder)
        .then(|| Piece { attempt: date.into(), ..Piece::new(name, Some(id), file.unwrap_or_default()) })
}
