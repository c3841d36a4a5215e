//! The files of a hand-in that no program has used, and the marks on which they cast doubt.

use std::path::Path;

use super::builds::{Build, Project};
use super::cargo::Package;
use super::matching::{Course, NamedFor};
use super::name_of;
use super::source_file::SourceFile;
use crate::cache::Key;
use crate::config::language::LanguageKind;
use crate::files;
use crate::formats::solutions::OTHER_LANGUAGES;
use crate::grading::names::listed;
use crate::model::class::{Note, Student};
use crate::syntax::Import;

/// A file with one of these endings holds code that cannot be judged as it is.
const PACKED_CODE: [&str; 11] = ["7z", "rar", "tar", "gz", "tgz", "bz2", "xz", "jar", "ipynb", "pyw", "tsx"];
/// Projects have files whose names start so, or that have these endings. Unless it is code, such a file holds no answer.
const ROUTINE_NAMES: [&str; 8] =
    ["input", "output", "readme", "makefile", "gnumakefile", "license", "cmakelists", "requirements"];
const ROUTINE_ENDINGS: [&str; 14] = [
    "in", "out", "ans", "toml", "lock", "json", "xml", "yml", "yaml", "gradle", "mod", "sln", "vcxproj",
    "cbp",
];

/// How likely a file is to hold an answer.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Source,
    /// It is an earlier copy of a source, and has a note that says so.
    EarlierCopy,
    /// It is an archive that is not opened, or a source in a language that is not known.
    OtherCode,
    /// It is plain text, which a program becomes if it is saved under a careless name.
    Text,
    /// It is a report, a picture or the like, into which a program may have been pasted.
    Document,
    /// It is a unit test or a tool's script, unless the student has only named it oddly.
    Tool,
    /// It is a compiled program, which may have been handed in for its source.
    Compiled,
}

/// A file of a hand-in, which may turn out not to be used.
pub struct Leftover {
    path: String,
    kind: Kind,
    named_for: NamedFor,
    /// A source counts as used if one with the same text is.
    pub hash: String,
}

pub fn hash_of(file: &SourceFile) -> String {
    Key::default().add(files::extension(Path::new(&file.plain_path))).add(&file.content).name()
}

impl Leftover {
    pub fn of_source(
        file: &SourceFile,
        course: &Course,
        is_latest: bool,
        named_for: NamedFor,
    ) -> Option<Self> {
        let kind = match (course.may_be_answer(file), is_latest) {
            (false, _) => Kind::Tool,
            (true, true) => Kind::Source,
            (true, false) => Kind::EarlierCopy,
        };
        (!file.is_blank).then(|| Self { path: file.path.clone(), kind, named_for, hash: hash_of(file) })
    }

    pub fn of_other(path: &str, named_for: NamedFor) -> Option<Self> {
        let name = name_of(path).to_lowercase();
        let ending = files::extension(Path::new(&name));
        let is_routine =
            ROUTINE_NAMES.iter().any(|start| name.starts_with(start)) || ROUTINE_ENDINGS.contains(&ending);
        // gcc writes a `.d` file beside what it compiles.
        let is_code = PACKED_CODE.contains(&ending) || (OTHER_LANGUAGES.contains(&ending) && ending != "d");
        let kind = match ending {
            _ if is_code => Kind::OtherCode,
            _ if is_routine => return None,
            "" | "txt" | "html" => Kind::Text,
            _ => Kind::Document,
        };
        Some(Self { path: path.into(), kind, named_for, hash: String::new() })
    }

    pub fn of_compiled(path: &str, named_for: NamedFor) -> Self {
        Self { path: path.into(), kind: Kind::Compiled, named_for, hash: String::new() }
    }

    /// Whether the student's answer to a problem may be in this file.
    fn may_hold(&self, problem: usize, student: &Student, has_any_program: bool) -> bool {
        let has_program = !student.work[problem].candidates.is_empty();
        let is_code = matches!(self.kind, Kind::Source | Kind::EarlierCopy | Kind::OtherCode);
        match &self.named_for {
            NamedFor::Another => false,
            NamedFor::Problems(problems) => problems.contains(&problem) && (is_code || !has_program),
            NamedFor::Nothing => is_code || !has_any_program || (self.kind == Kind::Text && !has_program),
        }
    }
}

/// Notes the files that were not used, and casts doubt on each mark that one of them might raise.
pub fn account_for(unused: &[&Leftover], student: &mut Student) {
    let paths = |is_wanted: &dyn Fn(&Leftover) -> bool| {
        let paths: Vec<_> = unused.iter().filter(|file| is_wanted(file)).map(|file| &file.path).collect();
        (!paths.is_empty()).then(|| (listed(&paths), if paths.len() == 1 { "was" } else { "were" }))
    };
    let has_any_program = student.work.iter().any(|work| !work.candidates.is_empty())
        || unused.iter().any(|file| file.kind == Kind::Source && file.named_for == NamedFor::Another);
    for problem in 0..student.work.len() {
        let found = paths(&|file| file.may_hold(problem, student, has_any_program));
        let lacks_name = student.work.len() > 1
            && student.work[problem].candidates.is_empty()
            && unused.iter().any(|file| file.kind == Kind::Source && file.named_for == NamedFor::Nothing);
        let cause =
            if lacks_name { ", since a program's name has to say which problem it is for" } else { "" };
        // A doubt that is there already says better why its file was not used.
        if student.work[problem].doubts.is_empty() {
            let doubt = found.map(|(paths, was)| format!("{paths} {was} not used{cause}"));
            student.work[problem].doubts.extend(doubt);
        }
    }
    let sources = paths(&|file| file.kind == Kind::Source && file.named_for != NamedFor::Another);
    let others = paths(&|file| matches!(file.kind, Kind::OtherCode | Kind::Text | Kind::Document));
    for (reason, found) in [("not used", sources), ("not in a known language", others)] {
        student.notes.extend(found.map(|(paths, _)| Note::plain(format!("{reason}: {paths}"))));
    }
}

/// Says what a program asks for that it has where its student builds it, and does not get here.
/// `others` are the paths of the hand-in's files that are no sources.
pub fn lacks(build: &Build, project: &Project, others: &[String], has_grader: bool) -> Vec<String> {
    let is_called = |path: &str, wanted: &str| {
        wanted.rsplit(['/', '\\']).next().is_some_and(|name| name.eq_ignore_ascii_case(name_of(path)))
    };
    let mut lacks = Vec::new();
    let main = &project.files[build.files[0]];
    if has_grader && main.kind() == LanguageKind::Java && !main.package.is_empty() {
        lacks.push(format!("{} is in a package, where the grader may not find it", main.path));
    } else if has_grader && main.may_start && main.kind().is_c_or_cpp() && !main.has_conditions {
        lacks.push(format!("{} has a `main`, and so has the grader", main.path));
    }
    for file in build.files.iter().map(|&index| &project.files[index]) {
        let path = &file.path;
        for import in file.imports.iter().filter(|import| matches!(import, Import::File(_))) {
            if project.resolver.resolve(file, import).is_empty()
                && let Some(meant) = project.files.iter().find(|it| is_called(&it.plain_path, import.name()))
            {
                lacks.push(format!("{path} asks for {}, which may mean {}", import.name(), meant.path));
            }
        }
        let is_named = |other: &&String| {
            name_of(other).contains('.') && file.strings.iter().any(|string| is_called(other, string))
        };
        lacks.extend(
            others.iter().find(is_named).map(|data| format!("{path} names {data}, which it does not get")),
        );
        let crates = Package::around(project.packages, &file.plain_path).map_or(&[][..], |it| &it.crates);
        let used = crates.iter().find(|name| file.crates.contains(*name));
        lacks.extend(
            used.map(|name| format!("{path} uses the crate {name}, which Cargo.toml does not bring here")),
        );
    }
    lacks
}
