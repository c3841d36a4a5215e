//! Gradescope's "Export Submissions", whose `submission_metadata.yml` names the submitters of each folder.
//!
//! Gradescope's source is closed, and no documentation of this file was found. Its keys were checked against the
//! code and the test data of several public scripts that read it.

use std::collections::HashMap;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::Archive;
use super::listing::{Entry, Listing};
use super::shape::{Meaning, Owner, Piece, Shape};
use crate::encoding;
use crate::model::class::System;
use crate::units::{MIB, show_size};

pub const SHAPE: Shape = Shape { system: System::Gradescope, title: "Gradescope", read };

const METADATA: &str = "submission_metadata.yml";
/// The file also holds an autograder's output for each attempt.
const SIZE_LIMIT: u64 = 256 * MIB;

#[derive(Deserialize)]
struct Submission {
    #[serde(rename = ":submitters")]
    submitters: Option<Vec<Submitter>>,
}

#[derive(Deserialize)]
struct Submitter {
    #[serde(rename = ":name")]
    name: Option<String>,
    #[serde(rename = ":sid")]
    school_id: Option<String>,
    #[serde(rename = ":email")]
    email: Option<String>,
}

impl Submitter {
    fn owner(&self) -> Option<Owner> {
        let given = |text: &Option<String>| text.clone().filter(|text| !text.trim().is_empty());
        // The address is the account's own, while anyone may have typed the school's id.
        let logins: Vec<_> = [&self.email, &self.school_id].into_iter().filter_map(given).collect();
        let id = logins.first().cloned();
        Some(Owner { name: given(&self.name).or(id.clone())?, id, logins })
    }
}

fn submissions(metadata: &Entry, archives: &mut [Archive]) -> Result<HashMap<String, Submission>> {
    let bytes = metadata.head(archives, SIZE_LIMIT + 1)?;
    if bytes.len() as u64 > SIZE_LIMIT {
        bail!("it is larger than the limit of {}", show_size(SIZE_LIMIT));
    }
    let most = SIZE_LIMIT as usize;
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_events: most, max_nodes: most, max_total_scalar_bytes: most },
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::AsString,
    };
    Ok(serde_saphyr::from_str_with_options(&encoding::text_of(bytes), options)?)
}

fn read(listing: &Listing, archives: &mut [Archive]) -> Result<Vec<Meaning>> {
    let is_metadata = |entry: &Entry| entry.name == METADATA && !entry.is_folder;
    let Some(metadata) = listing.entries.iter().find(|entry| is_metadata(entry)) else {
        return Ok(Vec::new());
    };
    let submissions = submissions(metadata, archives)
        .with_context(|| format!("cannot read who handed in what from Gradescope's {METADATA}"))?;
    let piece = |entry: &Entry| {
        let submitters = submissions.get(&entry.name)?.submitters.as_ref().filter(|all| !all.is_empty())?;
        let owners = submitters.iter().map(Submitter::owner).collect::<Option<_>>()?;
        let file = if entry.is_folder { String::new() } else { entry.name.clone() };
        Some(Piece { owners, file, ..Piece::default() })
    };
    let meaning = |entry| if is_metadata(entry) { Meaning::Index } else { piece(entry).into() };
    Ok(listing.entries.iter().map(meaning).collect())
}
