//! Finding the problems in a folder or an archive.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::files::{self, shown};
use crate::formats::programs::{self, MANIFEST};
use crate::formats::solutions::{self, TOOL_NAMES};
use crate::formats::{
    Format, Kind, Location, Surroundings, archive, format_of, loose, native, pairing, testcase_ac,
    unsupported,
};
use crate::model::dialogue;
use crate::model::results::ProblemError;
use crate::model::test_names::{TEST_FOLDERS, file_role};
use crate::walk::{self, DEPTH_LIMIT};

/// An archive counts as this many levels of folders, so that archives in archives soon meet the limit.
const ARCHIVE_DEPTH: usize = 8;

/// A problem that has been found but not yet read.
#[derive(Clone)]
pub struct FoundProblem {
    pub location: Location,
    pub format: &'static Format,
}

impl FoundProblem {
    /// Whether the folder has nothing of a problem but a subfolder called `tests`.
    pub fn is_without_tests(&self) -> bool {
        let folder = &self.location.folder;
        let is_test = |path: &PathBuf| {
            file_role(files::name(path)).or(file_role(files::name(files::parent(path)))).is_some()
                || files::extension(path) == dialogue::EXTENSION
        };
        self.format.kind == Kind::Bare
            && !programs::has_atcoder_tools(folder)
            && !native::has_statement(folder)
            && !(loose::FORMAT.is_at)(folder)
            && walk::files_below(&native::tests_folder(folder)).is_ok_and(|paths| !paths.iter().any(is_test))
    }
}

pub type Matches = Vec<Result<FoundProblem, ProblemError>>;

pub fn kind_of(folder: &Path) -> Option<Kind> {
    format_of(folder).map(|format| format.kind)
}

/// Whether a match is only a folder of inputs and answers.
pub fn is_loose(found: &Result<FoundProblem, ProblemError>) -> bool {
    found.as_ref().is_ok_and(|found| found.format.kind == Kind::Loose)
}

/// Whether a source is named as one of a problem's own programs, and so solves nothing.
pub fn is_tool(path: &Path) -> bool {
    TOOL_NAMES.contains(&files::stem(path))
}

/// How far a search goes.
#[derive(Clone, Copy)]
pub enum Depth {
    /// The search goes to any depth and into archives, as it should in a folder that the user has named.
    Whole,
    /// The search goes only this many folders down.
    Levels(usize),
}

/// What lies in and below a folder.
#[derive(Default)]
pub struct Contents {
    pub problems: Matches,
    /// The folders of flat rounds.
    pub rounds: Vec<PathBuf>,
}

impl Contents {
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        let problems = self.problems.iter().flatten().map(|found| &found.location.folder);
        self.rounds.iter().chain(problems).map(PathBuf::as_path)
    }
}

/// Finds the problem at `path`, or all problems below it. `id` is what `path` itself is called.
pub fn search(surroundings: &Surroundings, path: &Path, id: &str) -> Matches {
    with_rounds(surroundings, path, id, Depth::Whole, &|_| false).problems
}

/// Finds flat rounds too. The search stops at a problem's folder, but a round may hold more rounds and problems.
pub fn with_rounds(
    surroundings: &Surroundings,
    path: &Path,
    id: &str,
    limit: Depth,
    is_round: &dyn Fn(&Path) -> bool,
) -> Contents {
    let start = Location { id: id.into(), folder: path.into(), label: surroundings.label(path) };
    let mut search = FolderSearch { surroundings, limit, is_round, found: Contents::default() };
    search.visit(start, 0);

    // Beside sources, problems or rounds, a folder of tests is somebody's data. In a workspace's problems it is not.
    let Contents { problems, rounds } = &mut search.found;
    let is_named = |found: &FoundProblem| found.location.folder == path;
    if problems.iter().any(is_loose)
        && !surroundings.settings.is_among_problems(path)
        && !problems.iter().flatten().any(is_named)
        && (!rounds.is_empty() || has_sure_problem(problems) || !sources_in(surroundings, path).is_empty())
    {
        let passed_over = problems.extract_if(.., |found| is_loose(found)).flatten();
        let folders: Vec<_> = passed_over.map(|found| found.location.folder).collect();
        files::log_passed_over(
            folders.iter(),
            "no problems unless you name them, since they hold only tests",
        );
    }
    search.found
}

/// Says why a folder with a README is no problem.
pub fn lack_of_samples(folder: &Path) -> Option<String> {
    let readme = Some(folder.join(native::README)).filter(|readme| readme.is_file())?;
    Some(format!(
        "it has no tests, and {} has no samples; a sample stands under `Sample Input` and `Sample Output`",
        shown(&readme)
    ))
}

fn has_sure_problem(matches: &[Result<FoundProblem, ProblemError>]) -> bool {
    matches.iter().any(|found| found.is_ok() && !is_loose(found))
}

fn sources_in(surroundings: &Surroundings, folder: &Path) -> Vec<PathBuf> {
    solutions::in_folder(surroundings, folder, &mut Vec::new()).unwrap_or_default()
}

struct FolderSearch<'a> {
    surroundings: &'a Surroundings<'a>,
    limit: Depth,
    is_round: &'a dyn Fn(&Path) -> bool,
    found: Contents,
}

impl FolderSearch<'_> {
    fn visit(&mut self, location: Location, depth: usize) {
        let id = location.id.clone();
        let visited = if archive::is_archive(&location.folder) {
            self.visit_archive(location, depth)
        } else {
            self.visit_folder(location, depth)
        };
        if let Err(error) = visited {
            self.found.problems.push(Err(ProblemError::new(&id, error)));
        }
    }

    fn visit_archive(&mut self, location: Location, depth: usize) -> Result<()> {
        let mut folder = archive::unpack(&location.folder, self.surroundings.cache)?;
        // Many archives wrap their content in one folder.
        if let [only] = &walk::children(&folder)?[..]
            && only.is_dir()
            && format_of(&folder).is_none()
        {
            folder = only.clone();
        }
        self.visit(Location { folder, ..location }, depth + ARCHIVE_DEPTH);
        Ok(())
    }

    fn visit_folder(&mut self, location: Location, depth: usize) -> Result<()> {
        let folder = &location.folder;
        if let Some(problems) = testcase_ac::problems_of_checkout(folder) {
            let label = joined(&location.label, files::name(&problems));
            return self.visit_folder(Location { folder: problems, label, ..location }, depth);
        }
        if let Some(refusal) = unsupported::refusal(folder) {
            bail!(refusal);
        }
        let (problems_before, rounds_before) = (self.found.problems.len(), self.found.rounds.len());
        if (self.is_round)(folder) {
            self.found.rounds.push(folder.clone());
            // Hand-ins may lie in the round's folder, and their tests must not be taken.
            if self.surroundings.untrusted {
                return Ok(());
            }
        } else if let Some(format) = format_of(folder)
            && !location.id.is_empty()
            // Some contests keep their own scripts' tests in a folder beside the problems.
            && !(depth == 0 && format.kind == Kind::Bare && holds_packages(folder))
        {
            self.found.problems.push(Ok(FoundProblem { location, format }));
            return Ok(());
        }
        if matches!(self.limit, Depth::Levels(levels) if depth >= levels)
            || (depth > 0 && is_of_build_tool(folder))
        {
            return Ok(());
        }
        let children = self.visit_children(&location, depth)?;

        // A few tests that lie above other problems make no problem of their folder.
        let holds_others = self.found.rounds.len() > rounds_before
            || has_sure_problem(&self.found.problems[problems_before..]);
        let is_in_workspace = self.surroundings.settings.is_among_problems(files::parent(folder));
        if !holds_others
            && !location.id.is_empty()
            && loose::is_at(self.surroundings, folder)
            && (is_in_workspace || sources_in(self.surroundings, folder).iter().all(|path| is_tool(path)))
        {
            self.found.problems.truncate(problems_before);
            self.found.problems.push(Ok(FoundProblem { location, format: &loose::FORMAT }));
        } else if is_in_workspace && let Some(input) = pairing::numbered_inputs(folder, &children).first() {
            bail!(
                "{} belongs to no problem; move it into the folder tests/ of one, or start the name of {} with `_`",
                shown(input),
                shown(folder)
            );
        } else if is_in_workspace
            && !holds_others
            && let Some(lack) = lack_of_samples(folder)
            && self.has_solution(&location.id)
        {
            bail!(lack);
        }
        Ok(())
    }

    /// Whether the workspace has a solution with this id, which shows that a problem was meant.
    fn has_solution(&self, id: &str) -> bool {
        let Some(workspace) = &self.surroundings.settings.workspace else { return false };
        let named = workspace.solutions.join(id);
        let beside = sources_in(self.surroundings, files::parent(&named));
        beside.iter().any(|source| source.with_extension("") == named)
            || !sources_in(self.surroundings, &named).is_empty()
    }

    /// Searches the entries of a folder, and returns them.
    fn visit_children(&mut self, location: &Location, depth: usize) -> Result<Vec<PathBuf>> {
        let folder = &location.folder;
        if depth > DEPTH_LIMIT {
            bail!("{} nests folders or archives too deeply; the limit is {DEPTH_LIMIT}", shown(folder));
        }

        let children = walk::children(folder)?;
        let hidden = children.iter().filter(|child| files::name(child).starts_with('_') && child.is_dir());
        files::log_passed_over(hidden, "not searched for problems, since their names start with `_`");
        for child in &children {
            let name = files::name(child);
            let is_loop = child.is_symlink() && files::real(folder)?.starts_with(files::real(child)?);
            let id = if child.is_dir() && !is_loop && !name.starts_with('_') && !TEST_FOLDERS.contains(&name)
            {
                name
            } else if matches!(self.limit, Depth::Whole)
                && archive::is_archive(child)
                && !child.with_extension("").is_dir()
            {
                files::stem(child)
            } else {
                continue;
            };
            let (id, label) = (joined(&location.id, id), joined(&location.label, name));
            self.visit(Location { id, folder: child.clone(), label }, depth + 1);
        }
        Ok(children)
    }
}

/// Whether a build tool made the folder. Such a folder is large, and holds nothing of the user's.
fn is_of_build_tool(folder: &Path) -> bool {
    match files::name(folder) {
        "target" => folder.with_file_name(MANIFEST).is_file(),
        name => name == "node_modules",
    }
}

fn joined(prefix: &str, name: &str) -> String {
    if prefix.is_empty() { name.into() } else { format!("{prefix}/{name}") }
}

/// Whether packages lie one or two levels below a folder.
fn holds_packages(folder: &Path) -> bool {
    let is_package = |path: &PathBuf| kind_of(path) == Some(Kind::Package);
    let subfolders = |folder: &Path| walk::subfolders(folder).unwrap_or_default();
    let mut children =
        subfolders(folder).into_iter().filter(|child| !TEST_FOLDERS.contains(&files::name(child)));
    children.any(|child| is_package(&child) || subfolders(&child).iter().any(is_package))
}
