//! Marking a class, from its hand-ins to a folder with a gradebook.
//!
//! `collect` makes students and their programs of a `download` and a `roster`. Once the programs have run,
//! `marks` gives the marks, `carry` joins them with the earlier grading and the teacher's `edits`, and
//! `folder` writes the outcome in one `transaction`.

pub mod assignment;
pub mod beginners;
pub mod carry;
pub mod collect;
mod download;
mod edited_text;
mod edits;
pub mod folder;
pub mod grader_check;
pub mod marks;
mod matching;
mod names;
mod owners;
mod pairing;
mod projects;
pub mod roster;
mod sheet;
pub mod stage;
mod students;
mod transaction;
mod unpack;

use std::path::Path;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::model::events::Events;
use crate::model::results::Report;
use carry::{Others, Outcome};
use folder::OutFolder;
use marks::Suspect;

#[derive(Serialize)]
pub struct Graded {
    #[serde(flatten)]
    pub report: Report,
    pub suspect_tests: Vec<Suspect>,
    #[serde(flatten)]
    pub outcome: Outcome,
    #[serde(skip)]
    pub folder: Option<OutFolder>,
}

/// Marks a class that has just been judged or comes from shards, and joins it with the earlier grading in `out`.
pub fn conclude(mut report: Report, out: Option<&Path>, others: Others, events: &Events) -> Result<Graded> {
    let Some(class) = &mut report.class else {
        bail!("--out is for the results of `judge grade`, and these are not")
    };
    let (mut suspect_tests, mut outcome) = (Vec::new(), Outcome::default());
    if report.shard.is_some() {
        report.ok = report.errors.is_empty();
        return Ok(Graded { report, suspect_tests, outcome, folder: out.map(OutFolder::for_shard) });
    }
    marks::give(class, &report.runs);
    marks::report_unjudged(&mut report);

    // The folder is read only now, since the teacher may have gone on editing while the class was judged.
    let folder = out.map(|out| OutFolder::open(out, events)).transpose()?;
    if let Some(folder) = &folder
        && let Some(earlier) = folder.as_edited()?
    {
        outcome = carry::over(earlier, &mut report, others)?;
        marks::report_unjudged(&mut report);
    }
    if let Some(class) = &report.class {
        suspect_tests = marks::suspects(class, &report.runs);
    }
    Ok(Graded { report, suspect_tests, outcome, folder })
}
