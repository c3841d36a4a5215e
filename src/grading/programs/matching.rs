//! Which of a student's programs is for which problem. docs/grading.md states the rules.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::builds::Project;
use super::source_file::SourceFile;
use crate::grading::names::{ProblemNames, words};

/// If a student has more programs than this for one problem, none is graded.
const MOST_CANDIDATES: usize = 10;
/// These files are code for a tool, and are no part of a program.
const TOOL_FILES: [&str; 5] =
    ["setup.py", "conftest.py", "build.rs", "module-info.java", "package-info.java"];

/// The problems that files can be named for.
pub struct Course {
    /// The problems that are graded come first, and then the others of the workspace.
    pub names: ProblemNames,
    pub graded: Vec<Graded>,
    /// The names of the graders' files, of which students may have been given copies.
    pub grader_files: HashSet<String>,
}

pub struct Graded {
    pub id: String,
    /// Whether the problem brings its own `main`, so that a program needs none.
    pub has_grader: bool,
}

/// What a path tells of the problem that its file is for.
#[derive(Clone, PartialEq)]
pub enum NamedFor {
    Nothing,
    /// It names only problems that are not being graded.
    Another,
    Problems(Vec<usize>),
}

impl Course {
    pub fn named_for(&self, path: &str, student: &str) -> NamedFor {
        let found = self.names.in_path_of(path, student).into_iter();
        let (graded, others): (Vec<_>, Vec<_>) = found.partition(|&problem| problem < self.graded.len());
        if !graded.is_empty() {
            NamedFor::Problems(graded)
        } else if others.iter().all(|&problem| self.names.may_be_chance(problem, path)) {
            NamedFor::Nothing
        } else {
            NamedFor::Another
        }
    }

    /// Whether a file may be the whole or a part of a student's answer.
    pub fn may_be_answer(&self, file: &SourceFile) -> bool {
        !file.is_unit_test() && !TOOL_FILES.contains(&file.name()) && !self.grader_files.contains(file.name())
    }
}

/// A program that could be the one to count for a problem.
pub struct Candidate {
    pub main: usize,
    /// Whether it may be a scratch file or another problem's. It gives way to a program that earns more.
    pub is_guess: bool,
}

/// What a hand-in has for one problem.
#[derive(Default)]
pub struct Answer {
    /// The likeliest is first.
    pub candidates: Vec<Candidate>,
    pub doubts: Vec<String>,
}

/// How strong a file's claim to a problem is. Only those with the strongest are judged, and the first field counts most.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    may_start: bool,
    names_the_problem: bool,
}

pub struct Matcher<'a> {
    course: &'a Course,
    student: &'a str,
    files: &'a [SourceFile],
    /// For each file that may start a program, the other files of that program.
    parts: HashMap<usize, Vec<usize>>,
    /// The files that are a part of some program.
    helpers: HashSet<usize>,
    named: Vec<NamedFor>,
}

impl<'a> Matcher<'a> {
    pub fn new(course: &'a Course, student: &'a str, project: &Project<'a>) -> Self {
        let files = project.files;
        let starts =
            (0..files.len()).filter(|&index| files[index].may_start && course.may_be_answer(&files[index]));
        let parts: HashMap<_, _> =
            starts.map(|main| (main, project.likeliest_build(main).files.split_off(1))).collect();
        let helpers = parts.values().flatten().copied().collect();
        let named = files.iter().map(|file| course.named_for(&file.plain_path, student)).collect();
        Self { course, student, files, parts, helpers, named }
    }

    /// Lists the files of the programs for problems that are not being graded.
    pub fn for_others(&self) -> HashSet<usize> {
        let mains = self.parts.iter().filter(|(main, _)| self.named[**main] == NamedFor::Another);
        mains.flat_map(|(main, parts)| parts.iter().chain([main])).copied().collect()
    }

    /// Returns the student's answer to each problem.
    pub fn answers(&self) -> Vec<Answer> {
        let Self { course, files, helpers, .. } = self;
        let mut answers: Vec<_> = course.graded.iter().map(|_| Answer::default()).collect();
        let mut claims: Vec<_> = course.graded.iter().map(|_| BTreeMap::<_, Vec<_>>::new()).collect();
        let for_others = self.for_others();
        let answering = files
            .iter()
            .enumerate()
            .filter(|(_, file)| !file.is_header() && !file.is_blank && course.may_be_answer(file));
        for (index, file) in answering.clone() {
            let named = self.program_named_for(index);
            let problem = match &named {
                NamedFor::Problems(problems) if problems.len() == 1 => problems[0],
                NamedFor::Nothing if course.graded.len() == 1 && !for_others.contains(&index) => 0,
                NamedFor::Problems(problems) if file.may_start && !helpers.contains(&index) => {
                    let ids =
                        Vec::from_iter(problems.iter().map(|&problem| course.graded[problem].id.as_str()));
                    for &problem in problems {
                        answers[problem].doubts.push(format!(
                            "{} could be for {}",
                            file.path,
                            ids.join(" or ")
                        ));
                    }
                    continue;
                }
                _ => continue,
            };
            let may_start = file.may_start || course.graded[problem].has_grader;
            if may_start || !helpers.contains(&index) {
                let claim = Claim { may_start, names_the_problem: named != NamedFor::Nothing };
                claims[problem].entry(claim).or_default().push(index);
            }
        }

        for (problem, (answer, claims)) in answers.iter_mut().zip(claims).enumerate() {
            let mains = self.likeliest(claims, problem);
            if mains.len() > MOST_CANDIDATES {
                answer
                    .doubts
                    .push(format!("{} programs could be for it, which are too many to judge", mains.len()));
            } else {
                let candidate = |&main| Candidate { main, is_guess: self.is_guess(main, &mains) };
                answer.candidates = mains.iter().map(candidate).collect();
                answer.doubts.extend(mains.iter().find_map(|&main| self.doubt_of_purpose(main)));
            }
        }

        // A project that was copied from another exercise may still have that one's name on its file.
        for (_, file) in answering.filter(|(_, file)| file.may_start) {
            let NamedFor::Problems(problems) = course.named_for(&format!("{}/", file.folder()), self.student)
            else {
                continue;
            };
            for problem in problems {
                let Answer { candidates, doubts } = &mut answers[problem];
                if candidates.is_empty() && doubts.is_empty() {
                    doubts.push(format!("{} lies in a folder for {}", file.path, course.graded[problem].id));
                }
            }
        }
        answers
    }

    /// Returns the main files of the programs to judge, with the likeliest first.
    fn likeliest(&self, mut claims: BTreeMap<Claim, Vec<usize>>, problem: usize) -> Vec<usize> {
        let is_scratch = |main: &usize| self.files[*main].is_called_scratch();
        let mut mains = claims.pop_last().map(|(_, mains)| mains).unwrap_or_default();
        // An old version must not stand in for a newer one that has lost its `main`.
        if mains.iter().all(is_scratch) {
            mains.extend(claims.into_values().flatten().filter(|main| !is_scratch(main)));
        }
        let mut mains = self.without_repeats(self.with_inner_programs(mains, problem));
        // A grader calls the code that a student's own `main` only tries out.
        let has_grader = self.course.graded[problem].has_grader;
        let is_aside =
            |main: &usize| if has_grader { self.files[*main].may_start } else { self.helpers.contains(main) };
        mains.sort_by_key(|main| (is_scratch(main), is_aside(main)));
        if mains.len() > MOST_CANDIDATES {
            mains.retain(|main| !self.helpers.contains(main));
        }
        mains
    }

    fn parts_of(&self, main: usize) -> &[usize] {
        self.parts.get(&main).map_or(&[], Vec::as_slice)
    }

    /// Returns what a file's path names, or else the problems that the other files of its program name.
    fn program_named_for(&self, main: usize) -> NamedFor {
        let problems = self.parts_of(main).iter().flat_map(|&part| match &self.named[part] {
            NamedFor::Problems(problems) => problems.clone(),
            NamedFor::Nothing | NamedFor::Another => Vec::new(),
        });
        match (&self.named[main], BTreeSet::from_iter(problems)) {
            (NamedFor::Nothing, problems) if !problems.is_empty() => {
                NamedFor::Problems(Vec::from_iter(problems))
            }
            (own, _) => own.clone(),
        }
    }

    /// Doubts a program with no name of its own that uses a file of a problem which is not being graded.
    fn doubt_of_purpose(&self, main: usize) -> Option<String> {
        let part = self.parts_of(main).iter().find(|&&part| self.named[part] == NamedFor::Another)?;
        let (path, part) = (&self.files[main].path, &self.files[*part].path);
        (self.program_named_for(main) == NamedFor::Nothing)
            .then(|| format!("{path} may be for the problem that {part} is named for"))
    }

    /// A file that runs by itself may be the real program, and the one that imports it only a trial.
    fn with_inner_programs(&self, mains: Vec<usize>, problem: usize) -> Vec<usize> {
        let is_free = |file: usize| match &self.named[file] {
            NamedFor::Problems(problems) => problems.contains(&problem),
            NamedFor::Nothing => true,
            NamedFor::Another => false,
        };
        let parts = mains.iter().flat_map(|&main| self.parts_of(main)).copied();
        let inner: BTreeSet<_> =
            parts.filter(|part| self.parts.contains_key(part) && is_free(*part)).collect();
        let outer = mains.iter().copied().filter(|main| !inner.contains(main));
        outer.chain(inner.iter().copied()).collect()
    }

    /// Drops repeated programs, which come of handing in both a zip and its unpacked folder.
    fn without_repeats(&self, mut mains: Vec<usize>) -> Vec<usize> {
        let mut seen = HashSet::new();
        mains.retain(|main| {
            let program = [main].into_iter().chain(self.parts_of(*main));
            let language = self.files[*main].language.as_ref().map(|language| &language.name);
            seen.insert((language, Vec::from_iter(program.map(|&file| &self.files[file].content))))
        });
        mains
    }

    /// A program is no guess if its own name is `main` or tells its problem, or if it is one of several versions, as
    /// `v2.py` is beside `v1.py`.
    fn is_guess(&self, main: usize, all: &[usize]) -> bool {
        let file = &self.files[main];
        let others = || all.iter().copied().filter(|&other| other != main);
        let shares_code = others()
            .any(|other| self.parts_of(main).contains(&other) || self.parts_of(other).contains(&main));
        let is_named = file.stem().eq_ignore_ascii_case("main")
            || matches!(self.course.named_for(file.name(), self.student), NamedFor::Problems(_));
        let first_word = |file: &SourceFile| words(file.stem()).into_iter().next();
        let is_version = others().any(|other| first_word(&self.files[other]) == first_word(file));
        // A helper's name says little: `stack.c` may well serve a program for another problem than `stack`.
        let is_named_by_helper = self.named[main] != self.program_named_for(main);
        is_named_by_helper
            || (others().next().is_some()
                && (shares_code || file.is_called_scratch() || !(is_named || is_version)))
    }
}
