//! The table of the course systems whose downloads are known.

use anyhow::Result;

use super::listing::Listing;
use super::shape::{Meaning, Shape};
use super::{Archive, blackboard, brightspace, canvas, classroom, gradescope, moodle};

/// The first shape that knows any entry counts. Canvas is last, since its names are the easiest to match by chance.
const SHAPES: [&Shape; 6] = [
    &gradescope::SHAPE,
    &moodle::SHAPE,
    &blackboard::SHAPE,
    &brightspace::SHAPE,
    &classroom::SHAPE,
    &canvas::SHAPE,
];

pub struct Reading {
    pub shape: &'static Shape,
    pub meanings: Vec<Meaning>,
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
