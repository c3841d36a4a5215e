//! Which of a student's programs is for which problem. docs/grading.md states the rules.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::builds::Project;
use super::source_file::SourceFile;
use crate::grading::names::{ProblemNames, words};

/// If a student has more programs than this for one problem, none is graded.
const MOST_CANDIDATES: usize = 10;
/// A file with one of these words in its path is likely not the one that the student means to hand in.
const SCRATCH_WORDS: [&str; 11] =
    ["test", "tests", "old", "backup", "copy", "draft", "scratch", "tmp", "temp", "debug", "demo"];
/// These files are code for a tool, and are no part of a program.
const TOOL_FILES: [&str; 5] =
    ["setup.py", "conftest.py", "build.rs", "module-info.java", "package-info.java"];

/// The problems that files can be named for.
pub struct Course {
    /// The problems that are graded come first, and then the others of the workspace.
    pub names: ProblemNames,
    pub graded: Vec<Graded>,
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
        let mut found = self.names.in_path_of(path, student);
        if found.is_empty() {
            return NamedFor::Nothing;
        }
        found.retain(|&problem| problem < self.graded.len());
        if found.is_empty() { NamedFor::Another } else { NamedFor::Problems(found) }
    }
}

/// A program that could be the one to count for a problem.
pub struct Candidate {
    pub main: usize,
    /// Whether it may be a scratch file, which it is taken to be if another earns more.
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

/// Whether a file may be the whole or a part of a student's answer.
pub fn may_be_answer(file: &SourceFile) -> bool {
    !file.is_unit_test() && !TOOL_FILES.contains(&file.name())
}

fn is_called_scratch(file: &SourceFile) -> bool {
    words(&file.plain_path).iter().any(|word| SCRATCH_WORDS.contains(&word.as_str()))
}

struct Matcher<'a> {
    course: &'a Course,
    student: &'a str,
    files: &'a [SourceFile],
    /// For each file that may start a program, the other files of that program.
    parts: HashMap<usize, Vec<usize>>,
    named: Vec<NamedFor>,
}

/// Returns the student's answer to each problem.
pub fn answers(course: &Course, student: &str, project: &Project) -> Vec<Answer> {
    let files = project.files;
    let starts = (0..files.len()).filter(|&index| files[index].may_start && may_be_answer(&files[index]));
    let parts = starts.map(|main| (main, project.likeliest_build(main).files.split_off(1))).collect();
    let named = files.iter().map(|file| course.named_for(&file.plain_path, student)).collect();
    let matcher = Matcher { course, student, files, parts, named };
    let helpers: HashSet<_> = matcher.parts.values().flatten().copied().collect();

    let mut answers: Vec<_> = course.graded.iter().map(|_| Answer::default()).collect();
    let mut claims: Vec<_> = course.graded.iter().map(|_| BTreeMap::<_, Vec<_>>::new()).collect();
    for (index, file) in files.iter().enumerate().filter(|(_, file)| !file.is_header() && may_be_answer(file))
    {
        let named = matcher.problems_of(index);
        let problem = match named[..] {
            [problem] => problem,
            [] if course.graded.len() == 1 => 0,
            [] => continue,
            _ if !file.may_start || helpers.contains(&index) => continue,
            _ => {
                let ids: Vec<_> = named.iter().map(|&problem| course.graded[problem].id.as_str()).collect();
                let doubt = format!("{} could be for {}", file.path, ids.join(" or "));
                for problem in named {
                    answers[problem].doubts.push(doubt.clone());
                }
                continue;
            }
        };
        let may_start = file.may_start || course.graded[problem].has_grader;
        if may_start || !helpers.contains(&index) {
            let claim = Claim { may_start, names_the_problem: !named.is_empty() };
            claims[problem].entry(claim).or_default().push(index);
        }
    }

    for (problem, (answer, mut claims)) in answers.iter_mut().zip(claims).enumerate() {
        let mains = claims.pop_last().map(|(_, mains)| mains).unwrap_or_default();
        let mut mains = matcher.without_repeats(matcher.with_inner_programs(mains, problem));
        mains.sort_by_key(|&main| (is_called_scratch(&files[main]), helpers.contains(&main)));
        if mains.len() > MOST_CANDIDATES {
            mains.retain(|main| !helpers.contains(main));
        }
        if mains.len() > MOST_CANDIDATES {
            answer
                .doubts
                .push(format!("{} programs could be for it, which are too many to judge", mains.len()));
        } else {
            let candidate = |&main| Candidate { main, is_guess: matcher.is_guess(main, &mains) };
            answer.candidates = mains.iter().map(candidate).collect();
        }
    }
    answers
}

impl Matcher<'_> {
    fn parts_of(&self, main: usize) -> &[usize] {
        self.parts.get(&main).map_or(&[], Vec::as_slice)
    }

    /// Returns the problems that a file's path names, or else those that the other files of its program name.
    fn problems_of(&self, main: usize) -> Vec<usize> {
        let named = |file: &usize| match &self.named[*file] {
            NamedFor::Problems(problems) => problems.clone(),
            NamedFor::Nothing | NamedFor::Another => Vec::new(),
        };
        if self.named[main] != NamedFor::Nothing {
            return named(&main);
        }
        Vec::from_iter(self.parts_of(main).iter().flat_map(named).collect::<BTreeSet<_>>())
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

    /// A program is no guess if its own name tells its problem, or if it is one of several versions, as `v2.py` is
    /// beside `v1.py`.
    fn is_guess(&self, main: usize, all: &[usize]) -> bool {
        let file = &self.files[main];
        let others = || all.iter().copied().filter(|&other| other != main);
        let shares_code = others()
            .any(|other| self.parts_of(main).contains(&other) || self.parts_of(other).contains(&main));
        let is_named = matches!(self.course.named_for(file.name(), self.student), NamedFor::Problems(_));
        let first_word = |file: &SourceFile| words(file.stem()).into_iter().next();
        let is_version = others().any(|other| first_word(&self.files[other]) == first_word(file));
        others().next().is_some() && (shares_code || is_called_scratch(file) || !(is_named || is_version))
    }
}
