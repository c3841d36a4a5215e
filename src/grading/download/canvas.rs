//! Canvas's "Download Submissions" of an assignment, and "Download All Files" of a quiz.
//!
//! This was checked against `lib/content_zipper.rb` and `app/models/quizzes/quiz_submission_zipper.rb` of
//! instructure/canvas-lms. A group's files have the group's name, and the user id of only one member.

use std::collections::HashMap;

use super::listing::{Entry, Listing};
use super::shape::{Meaning, Piece, Shape, is_number};
use crate::model::class::System;

pub const SHAPE: Shape =
    Shape { system: System::Canvas, title: "Canvas", read: |listing, _| Ok(read(listing)) };

fn read(listing: &Listing) -> Vec<Meaning> {
    let pieces: Vec<_> = listing.entries.iter().map(piece).collect();
    // People put two numbers into a name too, as in `ann_1_2_sum.py`, but then students share the first.
    let mut names = HashMap::new();
    let mut owners = pieces.iter().flatten().flat_map(|piece| &piece.owners);
    let are_ids = owners.all(|owner| *names.entry(&owner.id).or_insert(&owner.name) == &owner.name);
    let hand_ins = listing.entries.iter().filter(|entry| !entry.is_document()).count();
    if !are_ids || 2 * pieces.iter().flatten().count() <= hand_ins {
        return Vec::new();
    }
    pieces.into_iter().map(Meaning::from).collect()
}

fn piece(entry: &Entry) -> Option<Piece> {
    let name = Some(entry.name.as_str()).filter(|_| !entry.is_folder)?;
    let mut piece = anonymous(name).or_else(|| of_quiz(name)).or_else(|| of_assignment(name))?;
    // A quiz drops all letters outside ASCII, which may be the whole name.
    let owner = &mut piece.owners[0];
    if !owner.name.contains(char::is_alphanumeric) {
        owner.name = owner.id.clone()?;
    }
    Some(piece)
}

fn is_id(text: &str) -> bool {
    is_number(text) && !text.starts_with('0')
}

/// Reads what follows the owner: the id and the name of a file, or the page with a text or a link.
fn file_in(rest: &str) -> Option<&str> {
    match rest.split_once('_') {
        Some((id, file)) if is_id(id) => Some(file),
        _ => ["text.html", "link.html"].contains(&rest).then_some(rest),
    }
}

/// Reads `anon_aB3xZ_901_FILE`, which has `LATE_` before it if the work is late.
fn anonymous(name: &str) -> Option<Piece> {
    let late = name.strip_prefix("LATE_");
    let (id, rest) = late.unwrap_or(name).strip_prefix("anon_")?.split_once('_')?;
    Some(Piece { is_late: late.is_some(), ..Piece::new(&format!("anon_{id}"), Some(id), file_in(rest)?) })
}

/// Reads `lee_ann11_question_501_901_FILE`, where 11 is the user's id.
fn of_quiz(name: &str) -> Option<Piece> {
    let (owner, rest) = name.split_once("_question_")?;
    let (_, rest) = rest.split_once('_').filter(|(question, _)| is_id(question))?;
    let name = owner.trim_end_matches(|c: char| c.is_ascii_digit());
    let id = Some(&owner[name.len()..]).filter(|id| !id.is_empty())?;
    // In an assignment, a student may call a file `question_1_2_a.py`.
    if of_assignment(&format!("{owner}_")).is_some() {
        return None;
    }
    Some(Piece::new(name, Some(id), file_in(rest)?))
}

/// Reads `leeann_11_901_FILE`, which has `LATE_` before the numbers if the work is late.
fn of_assignment(name: &str) -> Option<Piece> {
    name.match_indices('_').find_map(|(at, _)| {
        let (id, rest) = name[at + 1..].split_once('_').filter(|(id, _)| is_id(id))?;
        let late = name[..at].strip_suffix("_LATE").or(name[..at].strip_suffix("_late"));
        Some(Piece {
            is_late: late.is_some(),
            ..Piece::new(late.unwrap_or(&name[..at]), Some(id), file_in(rest)?)
        })
    })
}
