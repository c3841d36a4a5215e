//! Which of a student's programs is for which problem. docs/grading.md states the rules.

use std::collections::{BTreeMap, HashSet};

use super::names::{ProblemNames, listed, without_copy_number};
use super::projects::{Projects, SourceFile};
use super::unpack::{Unpacked, source_name};
use crate::config::language::Languages;
use crate::model::class::Note;

/// If a student has more programs than this for one problem, none is graded.
const MOST_CANDIDATES: usize = 10;

/// A program is the indices of its files, with the main one first.
pub type Program = Vec<usize>;

pub struct Matched {
    pub files: Vec<SourceFile>,
    /// For each problem, the programs that could be the one to count.
    pub programs: Vec<Vec<Program>>,
    pub notes: Vec<Note>,
}

/// The reasons to doubt that a file is the main file of an answer, with the gravest first.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Doubt {
    cannot_start: bool,
    is_imported: bool,
    names_no_problem: bool,
}

pub struct Matcher<'a> {
    pub names: &'a ProblemNames,
    pub ids: Vec<String>,
    pub languages: &'a Languages,
}

impl Matcher<'_> {
    pub fn sort_out(&self, unpacked: Unpacked, is_canvas: bool) -> Matched {
        let Unpacked { sources, others, mut notes, .. } = unpacked;
        let files = self.latest_copies(sources, is_canvas, &mut notes);
        let mut matched = Matched { files, programs: vec![Vec::new(); self.ids.len()], notes };
        let mut noted = self.assign(&mut matched);
        self.drop_repeats(&mut matched, &mut noted);

        let used: HashSet<_> = matched.programs.iter().flatten().flatten().chain(&noted).collect();
        let unused = matched.files.iter().enumerate().filter(|(index, _)| !used.contains(index));
        let unused: Vec<_> = unused.map(|(_, file)| file.path.clone()).collect();

        // With a problem unanswered, any file might have been meant for it.
        let needs_look = matched.programs.iter().any(Vec::is_empty);
        for (reason, paths) in [("matched to no problem", unused), ("not in a known language", others)] {
            if !paths.is_empty() {
                matched
                    .notes
                    .push(Note { needs_look, ..Note::plain(format!("{reason}: {}", listed(&paths))) });
            }
        }
        matched
    }

    /// Keeps only the latest copy of each file: of `sum.py` and `sum (1).py`, that is the second.
    fn latest_copies(
        &self,
        sources: BTreeMap<String, Vec<u8>>,
        is_canvas: bool,
        notes: &mut Vec<Note>,
    ) -> Vec<SourceFile> {
        let mut copies = BTreeMap::<String, Vec<_>>::new();
        for (path, content) in sources {
            let (mut parts, mut numbers) = (Vec::new(), Vec::new());
            for (depth, part) in path.split('/').enumerate() {
                let (plain, own_numbers) = without_copy_number(part, is_canvas && depth == 0, self.names);
                parts.push(plain);
                numbers.push(own_numbers);
            }
            let name = parts.pop().unwrap_or_default();
            parts.push(source_name(&name, self.languages).unwrap_or(name));
            copies.entry(parts.join("/")).or_default().push((numbers, path, content));
        }

        let mut files = Vec::new();
        for (plain_path, mut copies) in copies {
            copies.sort();
            let latest = copies.last().map(|(numbers, ..)| numbers.clone()).unwrap_or_default();
            // `sum.py` and `sum.py.txt` are both the latest.
            let kept = copies.split_off(copies.partition_point(|(numbers, ..)| *numbers < latest));
            if !copies.is_empty() {
                let earlier: Vec<_> = copies.iter().map(|(_, path, _)| path).collect();
                notes.push(Note::plain(format!("{} is taken as later than {}", kept[0].1, listed(&earlier))));
            }
            for (_, path, content) in kept {
                files.push(SourceFile::new(path, plain_path.clone(), content, self.languages));
            }
        }
        files
    }

    /// Gives each program to its problem. Returns the files that have got a note of their own.
    fn assign(&self, matched: &mut Matched) -> Vec<usize> {
        let files = &matched.files;
        let projects = Projects::new(files);
        let helpers = projects.helpers();

        // Each problem's main files are sorted by doubt, and it takes those with the least.
        let mut claims = vec![BTreeMap::<_, Vec<usize>>::new(); self.ids.len()];
        let mut noted = Vec::new();
        for start in projects.mains() {
            let main = &files[start];
            let is_helper = helpers.contains(&start);
            let mut problems = self.names.in_path(&main.plain_path);
            if problems.is_empty() && !is_helper {
                let program = projects.program_at(start);
                problems =
                    program.iter().flat_map(|&file| self.names.in_path(&files[file].plain_path)).collect();
                problems.sort_unstable();
                problems.dedup();
            }
            let doubt = Doubt {
                cannot_start: !main.may_start(),
                is_imported: is_helper,
                names_no_problem: problems.is_empty(),
            };
            match problems[..] {
                [problem] => claims[problem].entry(doubt).or_default().push(start),
                [] if self.ids.len() == 1 => claims[0].entry(doubt).or_default().push(start),
                [] => {}
                _ if is_helper => {}
                _ => {
                    let ids: Vec<_> = problems.iter().map(|&problem| self.ids[problem].as_str()).collect();
                    let text = format!("{} is not graded: it could be for {}", main.path, ids.join(" or "));
                    matched.notes.push(Note::urgent(text));
                    noted.extend(projects.program_at(start));
                }
            }
        }

        for (programs, mut claims) in matched.programs.iter_mut().zip(claims) {
            let surest = claims.pop_first().map(|(_, starts)| starts).unwrap_or_default();
            *programs = surest.into_iter().map(|start| projects.program_at(start)).collect();
        }
        noted
    }

    /// Drops repeated programs, which come of handing in both a zip and its unpacked folder.
    fn drop_repeats(&self, matched: &mut Matched, noted: &mut Vec<usize>) {
        let files = &matched.files;
        for (programs, id) in matched.programs.iter_mut().zip(&self.ids) {
            let mut seen = HashSet::new();
            let is_repeat = |program: &mut Program| {
                !seen.insert(program.iter().map(|&file| &files[file].content).collect::<Vec<_>>())
            };
            noted.extend(programs.extract_if(.., is_repeat).flatten());
            if programs.len() > MOST_CANDIDATES {
                let text = format!("{id} is not graded: {} programs could be for it", programs.len());
                matched.notes.push(Note::urgent(text));
                noted.extend(programs.drain(..).flatten());
            }
        }
    }
}
