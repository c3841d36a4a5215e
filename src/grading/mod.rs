//! Marking a class, from its hand-ins to a folder with a gradebook.
//!
//! `collect` makes students and their programs of a `download` and a `roster`, and `settle` decides each program's
//! files. Once the programs have run, `marks` gives the marks, `carry` joins them with the earlier grading and the
//! teacher's `edits`, the `overrides` go on top, and `folder` writes the outcome, with the `upload`, in one
//! `transaction`.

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
mod names;
pub mod overrides;
pub mod owners;
mod pairing;
pub mod programs;
pub mod roster;
mod settle;
mod sheet;
mod students;
pub mod surroundings;
mod transaction;
mod unpack;
pub mod upload;

use std::path::Path;

use anyhow::{Result, bail};
use serde::Serialize;

use crate::model::class::Class;
use crate::model::events::Events;
use crate::model::results::{ProblemInfo, Report};
use crate::model::verdict::Verdict;
use carry::{Others, Outcome};
use folder::OutFolder;
use marks::Suspect;
use upload::Upload;

#[derive(Serialize)]
pub struct Graded {
    #[serde(flatten)]
    pub report: Report,
    pub suspect_tests: Vec<Suspect>,
    #[serde(flatten)]
    pub outcome: Outcome,
    /// It is none if the class has no roster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upload: Option<Upload>,
    #[serde(skip)]
    pub folder: Option<OutFolder>,
}

/// Where a grading is written, and how it joins what is there.
#[derive(Clone, Copy)]
pub struct Destination<'a> {
    pub out: Option<&'a Path>,
    pub others: Others,
    /// The roster's column for the totals.
    pub column: Option<&'a str>,
}

/// Refuses, before a class is judged, what `conclude` would refuse of the folder and the column. It gives the class
/// the folder's roster if it has none.
pub fn foresee(class: &mut Class, infos: &[ProblemInfo], to: Destination, events: &Events) -> Result<()> {
    let folder = to.out.filter(|out| out.exists()).map(|out| OutFolder::open(out, events)).transpose()?;
    let Some(folder) = folder else { return upload::settle(class, None, to.column) };
    let overrides = folder.overrides(&[])?;
    let earlier = folder.as_edited(&overrides)?;
    let old = earlier.as_ref().and_then(|earlier| earlier.class.as_ref());
    upload::settle(class, old, to.column)?;
    if let Some(earlier) = &earlier {
        carry::check(earlier, class, infos, to.others)?;
    }
    overrides.check(class, old.filter(|_| to.others == Others::Keep))
}

/// Marks a class that has just been judged or comes from shards, and joins it with the earlier grading.
pub fn conclude(mut report: Report, to: Destination, events: &Events) -> Result<Graded> {
    let Some(class) = &mut report.class else {
        bail!("--out is for the results of `judge grade`, and these are not")
    };
    let (mut suspect_tests, mut outcome, mut upload) = (Vec::new(), Outcome::default(), None);
    if report.shard.is_some() {
        report.ok = report.errors.is_empty();
        return Ok(Graded {
            report,
            suspect_tests,
            outcome,
            upload,
            folder: to.out.map(OutFolder::for_shard),
        });
    }
    marks::give(class, &report.runs);

    // The folder is read only now, since the teacher may have gone on editing while the class was judged.
    let folder = to.out.map(|out| OutFolder::open(out, events)).transpose()?;
    if let Some(folder) = &folder {
        let overrides = folder.overrides(&class.overrides)?;
        overrides::lift(class, &report.runs);
        upload::settle(class, folder.earlier().and_then(|earlier| earlier.class.as_ref()), to.column)?;
        marks::report_unjudged(&mut report);
        if let Some(earlier) = folder.as_edited(&overrides)? {
            outcome = carry::over(earlier, &mut report, to.others)?;
        }
        if let Some(class) = &mut report.class {
            overrides.apply(class, &report.runs)?;
            report.errors.retain(|error| !is_marked_by_hand(class, &error.problem));
        }
    }
    marks::report_unjudged(&mut report);
    if let Some(class) = &report.class {
        suspect_tests = marks::suspects(class, &report.runs);
        upload = upload::of(class);
    }
    Ok(Graded { report, suspect_tests, outcome, upload, folder })
}

/// Whether some work on a problem could not be judged, and the teacher has marked all such work.
fn is_marked_by_hand(class: &Class, problem: &str) -> bool {
    let Some(place) = class.problems.iter().position(|known| known.id == problem) else { return false };
    let work = class.students.iter().map(|student| &student.work[place]);
    let mut unjudged = work.filter(|work| work.verdict == Some(Verdict::Je)).peekable();
    unjudged.peek().is_some() && unjudged.all(|work| work.entered.is_some())
}
