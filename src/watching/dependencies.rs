//! The files that verdicts rest on, for an editor that must drop a verdict when one of them changes.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::config::problem_file::PROBLEM_FILE;
use crate::config::{WORKSPACE_FILE, user_file};
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::model::Problem;
use crate::walk;

/// Lists what the session's builds and these problems were read from, and what would be read if it were there. A
/// folder stands for the names in it, so that a new test is a change too.
pub fn dependencies<'a>(session: &Session, problems: impl IntoIterator<Item = &'a Problem>) -> Vec<String> {
    let mut paths = session.builder.consulted.paths();
    paths.retain(|path| !path.is_dir());
    paths.extend(session.settings().files.iter().cloned().chain(user_file()));
    for problem in problems {
        paths.extend(of_problem(problem));
    }
    let paths: BTreeSet<_> = paths.iter().filter_map(|path| files::absolute(path).ok()).collect();
    paths.iter().filter(|path| !path.starts_with(session.cache().root())).map(|path| shown(path)).collect()
}

fn of_problem(problem: &Problem) -> Vec<PathBuf> {
    let own = problem.own_folder().unwrap_or(&problem.folder);
    let mut roots: Vec<&Path> = problem.read_from.iter().map(PathBuf::as_path).collect();
    roots.extend(problem.tests_folder().into_iter().chain([own]));

    let test_files =
        problem.tests.iter().flat_map(|test| [&test.input, &test.answer, &test.written_in]).flatten();
    let is_below_a_root = |path: &&Path| roots.iter().any(|root| path.starts_with(root));
    let mut folders: BTreeSet<&Path> = roots.iter().copied().collect();
    folders.extend(test_files.clone().flat_map(|file| file.ancestors().skip(1).take_while(is_below_a_root)));

    let mut paths = [WORKSPACE_FILE, PROBLEM_FILE].map(|name| problem.folder.join(name)).to_vec();
    // A new file in a round's folders may be a test or a checker. Edits there are to other problems.
    paths.push(problem.folder.clone());
    paths.extend(problem.tests_folder().map(|tests| files::parent(tests).into()));
    paths.extend(test_files.chain(&problem.description.read_statement).cloned());
    paths.extend(problem.checker_reads.iter().filter(|path| path.is_file()).cloned());
    let tools = problem.judging_tools().into_iter().map(|(_, source)| source);
    let solutions = problem.solutions.iter().map(|solution| &solution.source);
    paths
        .extend(tools.chain(solutions).chain(&problem.authoring.reference).map(|source| source.path.clone()));
    for folder in folders {
        // What judging needs has been read already, so a folder that cannot be listed is no reason to stop.
        paths.extend(walk::children(folder).unwrap_or_default());
        paths.push(folder.into());
    }
    paths
}
