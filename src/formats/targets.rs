//! From the words of a command line to problems and their solutions.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::{Finder, Format, Found, archive, format_of, native, solutions};
use crate::files::{self, shown};
use crate::model::results::ProblemError;
use crate::model::test_names::TEST_FOLDERS;
use crate::model::{Problem, Solution};
use crate::text::nearest;
use crate::walk;

#[derive(Default)]
pub struct Targets {
    pub problems: Vec<Problem>,
    pub errors: Vec<ProblemError>,
    /// The problems that were asked for one by one, rather than found in a folder.
    pub named: HashSet<String>,
}

/// Where a lone source file's tests are.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Home {
    Problem(PathBuf),
    /// A folder that is not a problem of its own, and the tests folder in it.
    Beside(PathBuf, PathBuf),
}

type Search = Vec<Result<Found, ProblemError>>;

impl Finder<'_> {
    /// `needs_tests` is false where a source file can be run with no problem at all.
    pub fn targets(&self, words: &[String], needs_tests: bool) -> Result<Targets> {
        let here = files::absolute(Path::new("."))?;
        let (mut targets, mut found, mut sources) = (Targets::default(), Vec::new(), Vec::new());
        for word in words {
            let path = files::absolute(Path::new(word))?;
            let by_id = self
                .by_id(word)
                .filter(|_| !path.is_file() || self.settings.languages.of_file(&path).is_none());
            let is_source = path.is_file() && !archive::is_archive(&path)
                || path.is_dir() && self.is_solution_folder(&path);
            let search = match by_id {
                Some(search) => search,
                None if is_source && path.is_file() => {
                    sources.push(path);
                    continue;
                }
                None if is_source => {
                    sources.extend(solutions::in_folder(self, &path, &mut Vec::new())?);
                    continue;
                }
                None if path.exists() => self.by_path(&path),
                None => vec![Err(ProblemError::new(word, self.unknown(word)))],
            };
            match &search[..] {
                [] => targets.errors.push(ProblemError::new(word, format!("there is no problem in {word}"))),
                [Ok(only)] => _ = targets.named.insert(only.id.clone()),
                _ => {}
            }
            found.extend(search);
        }
        if words.is_empty() {
            found = self.around(&here)?;
            if let [Ok(only)] = &found[..] {
                targets.named.insert(only.id.clone());
            }
        }
        if found.is_empty() && targets.errors.is_empty() {
            self.add_lone_sources(&sources, needs_tests, &mut targets);
            return Ok(targets);
        }
        let mut seen = HashSet::new();
        for found in found
            .into_iter()
            .filter(|found| found.as_ref().map_or(true, |found| seen.insert(found.label.clone())))
        {
            let read = |found: Found| self.read(&found).map_err(|error| ProblemError::new(&found.id, error));
            self.add(found.and_then(read), &sources, &mut targets);
        }
        Ok(targets)
    }

    fn add(&self, problem: Result<Problem, ProblemError>, sources: &[PathBuf], targets: &mut Targets) {
        match problem {
            Err(error) => targets.errors.push(error),
            Ok(mut problem) => {
                if !sources.is_empty() {
                    let replacements = self.replacements(&problem, sources);
                    problem.solutions.retain(|_| problem.derived_limit.is_some());
                    problem.solutions.iter_mut().for_each(|own| own.only_for_timing = true);
                    problem.solutions.extend(replacements);
                }
                targets.problems.push(problem);
            }
        }
    }

    /// Solutions for these files. One that the problem knows keeps what the problem says of it.
    fn replacements(&self, problem: &Problem, paths: &[PathBuf]) -> Vec<Solution> {
        let known: HashMap<_, _> =
            problem.solutions.iter().map(|solution| (&solution.source.path, solution)).collect();
        // A package's drivers and constants are for everyone's solutions.
        let model = problem.solutions.first().filter(|_| problem.foreign).map(|solution| &solution.source);
        let fresh = |path: &PathBuf| {
            let mut source = solutions::source_at(path, &problem.folder);
            if let Some(model) = model {
                (source.overlays, source.constants) = (model.overlays.clone(), model.constants.clone());
            }
            solutions::describe(self, problem, source)
        };
        let mut seen = HashSet::new();
        paths
            .iter()
            .filter(|path| seen.insert(*path))
            .map(|path| known.get(path).map_or_else(|| fresh(path), |&known| known.clone()))
            .collect()
    }

    /// A folder of source files, given beside a problem.
    fn is_solution_folder(&self, folder: &Path) -> bool {
        let is_own = self
            .settings
            .workspace
            .as_ref()
            .is_some_and(|w| folder.starts_with(&w.problems) || folder == w.root);
        let has_sources =
            || solutions::in_folder(self, folder, &mut Vec::new()).is_ok_and(|found| !found.is_empty());
        let stands_for_its_problem = self.id_of_solution(folder).is_some_and(|id| folder.ends_with(id));
        !is_own
            && !stands_for_its_problem
            && format_of(folder).is_none()
            && has_sources()
            && self.search(folder, "any").is_empty()
    }

    pub fn all(&self) -> Search {
        self.settings.workspace.iter().flat_map(|workspace| self.search(&workspace.problems, "")).collect()
    }

    /// Looks only where the id points, however many problems the workspace has.
    fn by_id(&self, word: &str) -> Option<Search> {
        let (problems, id) = (&self.settings.workspace.as_ref()?.problems, word.trim_end_matches('/'));
        if !files::stays_below(id) {
            return None;
        }
        if problems.join(id).is_dir() {
            return Some(self.by_path(&problems.join(id)));
        }
        // An archive, or a problem inside one.
        Path::new(id).ancestors().filter_map(Path::to_str).filter(|outer| !outer.is_empty()).find_map(
            |outer| {
                let archive = ["zip", "kpp"]
                    .map(|ending| problems.join(format!("{outer}.{ending}")))
                    .into_iter()
                    .find(|path| path.is_file())?;
                let mut search = self.search(&archive, outer);
                search.retain(|found| {
                    found.as_ref().map_or(true, |found| Path::new(&found.id).starts_with(id))
                });
                Some(search)
            },
        )
    }

    fn id_at(&self, path: &Path) -> String {
        let path = if archive::is_archive(path) { &path.with_extension("") } else { path };
        let in_workspace =
            self.settings.workspace.as_ref().and_then(|workspace| files::relative(path, &workspace.problems));
        in_workspace.unwrap_or_else(|| files::name(path).into())
    }

    fn by_path(&self, path: &Path) -> Search {
        match &self.settings.workspace {
            Some(workspace) if path == workspace.root || path == workspace.solutions => self.all(),
            Some(workspace) if path.starts_with(&workspace.problems) => {
                let mut inwards: Vec<_> =
                    path.ancestors().take_while(|folder| *folder != workspace.problems).collect();
                inwards.reverse();
                let path = inwards.into_iter().find(|folder| format_of(folder).is_some()).unwrap_or(path);
                self.search(path, &self.id_at(path))
            }
            _ => match self.id_of_solution(path).and_then(|id| self.by_id(&id)) {
                Some(search) => search,
                None => self.search(path, &self.id_at(path)),
            },
        }
    }

    /// The problem, or the folder of problems, that a path under `solutions/` belongs to.
    fn id_of_solution(&self, path: &Path) -> Option<String> {
        let workspace = self.settings.workspace.as_ref()?;
        let in_contest = solutions::package_of(path).map(|package| {
            package.join(if files::name(path) == "main.rs" {
                files::name(files::parent(path))
            } else {
                files::stem(path)
            })
        });
        let short_form = path.is_file().then(|| path.with_extension(""));
        let places = in_contest.into_iter().chain(short_form).chain(path.ancestors().map(PathBuf::from));
        let mut ids = places
            .filter_map(|place| files::relative(&place, &workspace.solutions))
            .filter(|id| !id.is_empty());
        ids.find(|id| {
            workspace.problems.join(id).is_dir() || workspace.problems.join(format!("{id}.zip")).is_file()
        })
    }

    /// With no target: the problem that one is in, or else all.
    fn around(&self, here: &Path) -> Result<Search> {
        let workspace = self.settings.workspace.as_ref();
        let is_inside =
            workspace.is_some_and(|w| here.starts_with(&w.problems) || self.id_of_solution(here).is_some());
        let search = match self.enclosing_problem(here) {
            _ if is_inside => self.by_path(here),
            Some(folder) => self.by_path(folder),
            None if workspace.is_some() => self.all(),
            // Searching all of a home folder would take long and surprise.
            None => {
                let is_package =
                    |path: &PathBuf| format_of(path).is_some_and(|format| format != Format::Native);
                let packages = walk::children(here)?.into_iter().filter(is_package);
                packages.flat_map(|path| self.by_path(&path)).collect()
            }
        };
        (!search.is_empty()).then_some(search).ok_or_else(|| match workspace {
            Some(workspace) => anyhow!("there are no problems in {}; `judge new ID` makes one", shown(&workspace.problems)),
            None => anyhow!("there is no judge.toml here or above; name a source file or a package, or start a workspace with `judge init`"),
        })
    }

    /// The problem whose folder is `path` or holds it. A bare tests folder counts only from close by,
    /// since any project might have one.
    fn enclosing_problem<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let root = self.settings.workspace.as_ref().map(|workspace| workspace.root.as_path());
        let is_problem = |folder: &&Path| match format_of(folder) {
            Some(Format::Native) if !folder.join("problem.toml").exists() => {
                let way_in = path.strip_prefix(folder).ok().and_then(|way| way.iter().next()?.to_str());
                way_in.is_none_or(|name| name == "solutions" || TEST_FOLDERS.contains(&name))
            }
            format => format.is_some(),
        };
        path.ancestors().take_while(|folder| Some(*folder) != root).find(is_problem)
    }

    fn unknown(&self, word: &str) -> String {
        let ids: Vec<_> = self.all().into_iter().flatten().map(|found| found.id).collect();
        let path = Path::new(word);
        let siblings = walk::children(files::parent(path)).unwrap_or_default();
        let siblings: Vec<_> = siblings
            .iter()
            .map(|sibling| path.with_file_name(files::name(sibling)).display().to_string())
            .collect();
        let by_last_part =
            ids.iter().find(|id| files::name(Path::new(id)).eq_ignore_ascii_case(word)).map(String::as_str);
        let looks_like_file = path.extension().is_some() || ids.is_empty();
        let candidates = if looks_like_file { &siblings } else { &ids };
        match by_last_part.or_else(|| nearest(word, candidates.iter().map(String::as_str))) {
            Some(near) => format!("there is no problem or file `{word}`; did you mean `{near}`?"),
            None if self.settings.workspace.is_none() => {
                format!(
                    "there is no file `{word}`, and no judge.toml here or above; `judge init` starts a workspace"
                )
            }
            None => format!("there is no problem or file `{word}`; `judge list` shows the problems"),
        }
    }

    fn home_of(&self, file: &Path) -> Option<Home> {
        let workspace = self.settings.workspace.as_ref();
        let in_workspace =
            |id: &str| Some(workspace?.problems.join(id)).filter(|folder| format_of(folder).is_some());
        let by_path = self.id_of_solution(file).and_then(|id| {
            in_workspace(&id)
                .or(Some(workspace?.problems.join(format!("{id}.zip"))).filter(|zip| zip.is_file()))
        });
        let folder = solutions::package_of(file).unwrap_or(files::parent(file));
        let shared = TEST_FOLDERS.map(|name| folder.join(name));
        let own = shared.iter().map(|tests| tests.join(files::stem(file))).find(|tests| tests.is_dir());
        let enclosing = self
            .enclosing_problem(folder)
            .filter(|home| *home != folder || format_of(home) != Some(Format::Native));
        let is_problem_of_workspace =
            workspace.is_some_and(|workspace| folder.starts_with(&workspace.problems));
        let beside = |tests: PathBuf| Home::Beside(folder.into(), tests);
        (by_path.or(is_problem_of_workspace.then(|| folder.into())).map(Home::Problem))
            .or(own.map(beside))
            .or(enclosing.map(|home| Home::Problem(home.into())))
            .or_else(|| {
                in_workspace(files::stem(file)).filter(|_| format_of(folder).is_none()).map(Home::Problem)
            })
            .or_else(|| shared.into_iter().find(|tests| tests.is_dir()).map(beside))
            .or_else(|| format_of(folder).map(|_| beside(native::tests_folder(folder))))
    }

    fn add_lone_sources(&self, sources: &[PathBuf], needs_tests: bool, targets: &mut Targets) {
        let (mut homes, mut sharing) = (Vec::new(), HashMap::<_, Vec<_>>::new());
        for file in sources {
            let nowhere = || {
                Home::Beside(
                    files::parent(file).into(),
                    files::parent(file).join("tests").join(files::stem(file)),
                )
            };
            match self.home_of(file).or_else(|| (!needs_tests).then(nowhere)) {
                Some(home) => sharing.entry(home).or_insert_with_key(|home| {
                    homes.push(home.clone());
                    Vec::new()
                }).push(file.clone()),
                None => targets.errors.push(ProblemError::new(files::stem(file), format!(
                    "{0} has no tests: put 1.in and 1.out in tests/ beside it, name its problem (`judge run ID {0}`), or use --input",
                    shown(file)
                ))),
            }
        }
        for home in homes {
            let sources = &sharing[&home];
            let problem = self
                .read_home(&home, &sources[0])
                .map_err(|error| ProblemError::new(files::stem(&sources[0]), error));
            problem.iter().for_each(|problem| _ = targets.named.insert(problem.id.clone()));
            self.add(problem, sources, targets);
        }
    }

    fn read_home(&self, home: &Home, file: &Path) -> Result<Problem> {
        let (folder, tests) = match home {
            Home::Beside(folder, tests) => (folder, tests),
            Home::Problem(folder) => {
                let found = self
                    .by_path(folder)
                    .into_iter()
                    .next()
                    .with_context(|| format!("there is no problem in {}", shown(folder)))?;
                return self.read(&found.map_err(|error| anyhow!(error.message))?);
            }
        };
        let is_shared = files::parent(tests) == folder;
        let id = if is_shared && folder.join("problem.toml").exists() {
            files::name(folder)
        } else {
            files::stem(file)
        };
        let mut problem = Problem { id: id.into(), folder: folder.clone(), ..Problem::default() };
        // tests/b/ holds the tests of b.cpp, and is no group of a.cpp's.
        let neighbours = walk::children(files::parent(file))?;
        let others: HashSet<_> = neighbours
            .iter()
            .filter(|path| self.settings.languages.of_file(path).is_some())
            .map(|path| files::stem(path))
            .collect();
        let is_wanted = |relative: &str| {
            !is_shared || relative.split_once('/').is_none_or(|(top, _)| !others.contains(top))
        };
        native::read_with_tests(self, &mut problem, tests, is_wanted)?;
        Ok(problem)
    }
}
