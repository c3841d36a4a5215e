//! A folder that a person has filled with a folder, a zip or a file for each student.
//!
//! Any name can be a student's, so this shape cannot be recognised. It is refused if its names show that one
//! student would be taken for several, as they would in the download of a system that is not known.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::{Result, bail};

use super::listing::{Entry, Listing};
use super::shape::{Piece, shared_start};
use crate::files::{self, shown};
use crate::grading::names::{ProblemNames, listed, without_copy_number};

/// These signs join a student's name with the name of a file.
const SIGNS: [char; 3] = ['_', '-', ' '];
/// A number of this many digits is taken for a student's, and a shorter one for that of a course or an exercise.
const ID_DIGITS: usize = 4;

pub fn piece(entry: &Entry, problems: &ProblemNames) -> Piece {
    if entry.is_folder {
        return Piece::new(&entry.name, None, "");
    }
    let name = without_copy_number(&entry.name, problems).0;
    Piece::new(problems.student_in(files::stem(Path::new(&name))).trim(), None, &entry.name)
}

/// Whether a file's name says only what the program is.
fn is_program(entry: &Entry, problems: &ProblemNames) -> bool {
    !entry.is_folder && (problems.is_exactly_one(entry.stem()) || entry.stem().eq_ignore_ascii_case("main"))
}

fn hand_ins(listing: &Listing) -> impl Iterator<Item = &Entry> {
    listing.entries.iter().filter(|entry| !entry.is_document())
}

pub fn is_one_students(listing: &Listing, problems: &ProblemNames) -> bool {
    hand_ins(listing).next().is_some() && hand_ins(listing).all(|entry| is_program(entry, problems))
}

/// An entry, with the student whom it would be given to.
struct Named<'a> {
    entry: &'a Entry,
    student: String,
}

/// Returns the entries that show the fault, or none if the listing does not have it.
type Search = for<'a> fn(&'a [Named<'a>], &ProblemNames) -> Vec<&'a Named<'a>>;

const FAULTS: [(&str, Search); 5] = [
    ("these are named for a program and for no student", unnamed),
    ("these have dates in their names", dated),
    ("these may be further files of students who have one already", further_files),
    ("these begin with the same student's number or address", sharing_an_id),
    ("these are named for problems, in a way that does not tell the student", by_problem),
];

/// Refuses a listing whose entries may not be one for each student.
pub fn check(listing: &Listing, path: &Path, problems: &ProblemNames) -> Result<()> {
    let named = |entry| Named { entry, student: piece(entry, problems).owners.remove(0).name };
    let all: Vec<_> = hand_ins(listing).map(named).collect();
    for (fault, search) in FAULTS {
        let seen: Vec<_> = search(&all, problems).iter().map(|it| format!("`{}`", it.entry.name)).collect();
        if !seen.is_empty() {
            bail!(
                "the shape of {} is not known, and {fault}: {}; put each student's files into a folder with \
                 the student's name. If each name there is a different student's, give them one by one, as in \
                 `judge grade FOLDER/*`",
                shown(path),
                listed(&seen)
            );
        }
    }
    Ok(())
}

fn unnamed<'a>(all: &'a [Named<'a>], problems: &ProblemNames) -> Vec<&'a Named<'a>> {
    all.iter().filter(|it| is_program(it.entry, problems)).collect()
}

fn numbers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_digit()).filter(|number| !number.is_empty())
}

fn has_date(text: &str) -> bool {
    let is_year = |number: &str| number.len() == 4 && number.starts_with("20");
    let is_day = |number: &str| number.len() == 2 && ("01"..="31").contains(&number);
    let numbers: Vec<_> = numbers(text).collect();
    numbers
        .windows(3)
        .any(|it| is_day(it[1]) && (is_year(it[0]) && is_day(it[2]) || is_day(it[0]) && is_year(it[2])))
}

/// A system that dates its names gives each attempt another one.
fn dated<'a>(all: &'a [Named<'a>], _: &ProblemNames) -> Vec<&'a Named<'a>> {
    let dated: Vec<_> = all.iter().filter(|it| has_date(&it.student)).collect();
    if dated.len() >= 2 && 2 * dated.len() > all.len() { dated } else { Vec::new() }
}

/// Returns each start of a name that one of the signs follows.
fn starts(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices(SIGNS).map(|(at, _)| &name[..at])
}

/// Returns the files whose whole name is taken for a student's.
fn bare_files<'a>(all: &'a [Named<'a>]) -> impl Iterator<Item = &'a Named<'a>> {
    all.iter().filter(|it| !it.entry.is_folder && it.student == it.entry.stem())
}

/// Finds `ann_util.py` beside `ann_sum.py`, `ann.py` or `ann_main.py`.
fn further_files<'a>(all: &'a [Named<'a>], _: &ProblemNames) -> Vec<&'a Named<'a>> {
    let without_main =
        |name: String| name.strip_suffix("main").and_then(|it| it.strip_suffix(SIGNS)).map(String::from);
    let names = || all.iter().map(|it| it.student.to_lowercase());
    let (students, mains): (HashSet<_>, HashSet<_>) =
        (names().collect(), names().filter_map(without_main).collect());
    let is_further = |it: &&Named| {
        let name = it.student.to_lowercase();
        let is_main = without_main(name.clone()).is_some();
        starts(&name).any(|start| students.contains(start) || (!is_main && mains.contains(start)))
    };
    bare_files(all).filter(is_further).collect()
}

/// Finds `4711_Ann_Shape.java` and `4711_Ann_Circle.java`, unless everyone's name starts so.
fn sharing_an_id<'a>(all: &'a [Named<'a>], _: &ProblemNames) -> Vec<&'a Named<'a>> {
    let shared = shared_start(all.iter().map(|it| it.student.as_str()), &SIGNS);
    let id_of = |it: &'a Named| {
        let own = &it.student[shared..];
        let is_id =
            |start: &&str| start.contains('@') || numbers(start).any(|number| number.len() >= ID_DIGITS);
        // The id may go on, as in `2026-0042`.
        starts(own).filter(|start| !own[start.len() + 1..].starts_with(char::is_numeric)).find(is_id)
    };
    let mut students = HashMap::<_, HashSet<_>>::new();
    for it in all.iter().filter(|it| !it.entry.is_folder) {
        students.entry(id_of(it)).or_default().insert(&it.student);
    }
    bare_files(all).filter(|it| id_of(it).is_some() && students[&id_of(it)].len() > 1).collect()
}

/// Finds `ann_a.py` and `ann_b.py`, `hw_sum_ann.py` and `hw_max_ann.py`, or the folders `ann_sum` and `ann_max`.
fn by_problem<'a>(all: &'a [Named<'a>], problems: &ProblemNames) -> Vec<&'a Named<'a>> {
    let may_tell = |it: &&Named| {
        let name = it.student.as_str();
        !it.entry.is_folder
            || problems.student_in(name) != name
            || (name.len() > 1 && problems.is_exactly_one(name))
    };
    let problems_in = |it: &Named| problems.in_path(&format!("{}/", it.student));
    let found: Vec<_> = all.iter().filter(may_tell).filter(|it| !problems_in(it).is_empty()).collect();
    let named: HashSet<_> = found.iter().map(|it| problems_in(it)).collect();
    // A few students may be called as problems are.
    if named.len() >= 2 && 2 * found.len() > all.len() { found } else { Vec::new() }
}
