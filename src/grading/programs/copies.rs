//! Taking off what a browser or Canvas adds to the name of a file, and keeping the latest copy of each.

use std::collections::{BTreeMap, HashMap};

use super::source_file::SourceFile;
use crate::config::language::Languages;
use crate::grading::names::{ProblemNames, listed, without_copy_number};
use crate::grading::unpack::source_name;
use crate::model::class::Note;

/// The lengths of the parts of a UUID.
const UUID: [usize; 5] = [8, 4, 4, 4, 12];

pub struct Copies {
    pub latest: Vec<SourceFile>,
    pub earlier: Vec<SourceFile>,
    pub notes: Vec<Note>,
}

/// Canvas adds `-1` to a name that the student has used before in the course, and after `-7` it adds a UUID.
fn without_canvas_ending(name: &str, problems: &ProblemNames) -> Option<String> {
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let parts: Vec<_> = stem.split('-').collect();
    let is_uuid = |parts: &[&str]| {
        let fits = |(part, length): (&&str, usize)| {
            part.len() == length && part.bytes().all(|byte| byte.is_ascii_hexdigit())
        };
        parts.iter().zip(UUID).all(fits)
    };
    let kept = match parts.len().checked_sub(UUID.len()).filter(|&start| start > 0) {
        Some(start) if is_uuid(&parts[start..]) => return Some(parts[..start].join("-") + ending),
        _ => stem.rsplit_once('-').filter(|(_, number)| number.parse::<u32>().is_ok())?.0,
    };
    let plain = format!("{kept}{ending}");
    // In `question-2.py`, the number may be what names the problem.
    let loses_problem = problems.in_path(&plain).is_empty() && !problems.in_path(name).is_empty();
    (!kept.is_empty() && !loses_problem && !problems.is_exactly_one(stem)).then_some(plain)
}

/// Gives Canvas's files the names that their student gave them. A download holds only one attempt, so two files that
/// would get one name are two files, and keep theirs.
fn canvas_names<'a>(
    paths: impl Iterator<Item = &'a String>,
    problems: &ProblemNames,
) -> HashMap<String, String> {
    let mut by_plain_name = HashMap::<_, Vec<_>>::new();
    for name in paths.filter(|path| !path.contains('/')) {
        let plain = without_canvas_ending(name, problems).unwrap_or(name.clone());
        by_plain_name.entry(plain).or_default().push(name.clone());
    }
    let unique = by_plain_name.into_iter().filter(|(_, names)| names.len() == 1);
    unique.map(|(plain, mut names)| (names.remove(0), plain)).collect()
}

/// Of `sum.py` and `sum (1).py`, the second is the latest.
pub fn sort_out(
    sources: BTreeMap<String, Vec<u8>>,
    is_canvas: bool,
    problems: &ProblemNames,
    languages: &Languages,
) -> Copies {
    let renamed = canvas_names(sources.keys().filter(|_| is_canvas), problems);
    let mut by_plain_path = BTreeMap::<String, Vec<_>>::new();
    for (path, content) in sources {
        let parts = renamed.get(&path).unwrap_or(&path).split('/');
        let (mut parts, numbers): (Vec<_>, Vec<_>) =
            parts.map(|part| without_copy_number(part, problems)).unzip();
        let name = parts.pop().unwrap_or_default();
        parts.push(source_name(&name, languages).unwrap_or(name));
        by_plain_path.entry(parts.join("/")).or_default().push((numbers, path, content));
    }

    let mut copies = Copies { latest: Vec::new(), earlier: Vec::new(), notes: Vec::new() };
    for (plain_path, mut all) in by_plain_path {
        all.sort();
        let highest = all.last().map(|(numbers, ..)| numbers.clone()).unwrap_or_default();
        // `sum.py` and `sum.py.txt` are both the latest.
        let latest = all.split_off(all.partition_point(|(numbers, ..)| *numbers < highest));
        if !all.is_empty() {
            let earlier: Vec<_> = all.iter().map(|(_, path, _)| path).collect();
            copies.notes.push(Note::plain(format!(
                "{} is taken as later than {}",
                latest[0].1,
                listed(&earlier)
            )));
        }
        let read = |(_, path, content)| SourceFile::new(path, plain_path.clone(), content, languages);
        copies.earlier.extend(all.into_iter().map(read));
        copies.latest.extend(latest.into_iter().map(read));
    }
    copies
}
