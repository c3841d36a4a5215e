//! `judge add`: one more test, from a file, a pipe or an editor.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail};

use super::browse::Catalogue;
use super::input;
use super::points::{self, Placement};
use crate::discover::Tests;
use crate::encoding;
use crate::engine::data::Case;
use crate::engine::prepare::select::Choice;
use crate::engine::session::{Session, SessionOptions};
use crate::engine::tools::validator;
use crate::engine::{Prepared, kept, prepare, reference};
use crate::files::{self, OnPath, shown};
use crate::formats::{native, pairing};
use crate::model::dialogue::Turn;
use crate::model::events::Events;
use crate::model::task::Task;
use crate::model::{Problem, Test, dialogue};
use crate::text;
use crate::units::{GIB, show_size};

const SIZE_LIMIT: u64 = GIB;

pub struct AddRequest {
    pub target: Option<String>,
    pub name: Option<String>,
    pub group: Option<String>,
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    /// Writes the answer in place of the problem's reference.
    pub against: Option<PathBuf>,
    pub edit: bool,
    pub session: SessionOptions,
}

pub struct Added {
    pub created: Vec<PathBuf>,
    /// The reference solution's path and what it printed, if that is the answer.
    pub by_reference: Option<(PathBuf, Vec<u8>)>,
    /// Where the answer would go, if the test has none and needs one.
    pub missing_answer: Option<PathBuf>,
    pub placement: Placement,
}

/// A test that is yet to be written.
struct NewTest {
    name: String,
    input_path: PathBuf,
    answer_path: PathBuf,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

pub fn run(request: &AddRequest, events: &Events) -> Result<Added> {
    // No session yet: it would take over Ctrl-C while the user is typing.
    let catalogue = Catalogue::open(request.session.settings(request.words())?)?;
    let mut problem = request.read_problem(&catalogue)?;
    if let Some(file) = &request.against {
        problem.authoring.reference = Some(reference::named(file, &problem)?);
    }
    let Some(folder) = problem.tests_folder() else {
        bail!("{} is a package in another format, and is never written to", problem.id);
    };
    let name = free_name(&problem, request.name.as_deref(), request.group.as_deref())?;
    let is_dialogue = matches!(problem.task, Task::Replayed);
    let input_ending = if is_dialogue { dialogue::EXTENSION } else { "in" };
    let [input_path, answer_path] =
        [input_ending, "out"].map(|ending| folder.join(format!("{name}.{ending}")));
    for path in [&input_path, &answer_path] {
        if path.exists() {
            bail!("{} exists already; choose another name", shown(path));
        }
    }

    let (input, answer) = request.read_data(&problem, events)?;
    let mut test = NewTest { name, input_path, answer_path, input, answer };
    request.add(&catalogue, problem, &mut test, events).map_err(|error| {
        // What was typed is not to be lost.
        match kept::bytes(&catalogue.cache, "in", &test.input) {
            Ok(path) => anyhow!("{error:#}\nno test was added; the input is kept in {}", shown(&path)),
            Err(_) => error,
        }
    })
}

fn free_name(problem: &Problem, wanted: Option<&str>, group: Option<&str>) -> Result<String> {
    let folder = match group {
        Some(name) => format!("{}/", problem.groups[points::chosen_group(problem, name)?].name),
        None => String::new(),
    };
    let taken: HashSet<_> = problem.tests.iter().map(|test| test.name.as_str()).collect();
    let Some(wanted) = wanted else {
        let mut numbers = (1u64..).map(|number| format!("{folder}{number}"));
        return Ok(numbers.find(|name| !taken.contains(name.as_str())).unwrap_or_default());
    };
    let name = wanted.trim_end_matches(".in").trim_end_matches(".interaction");
    if let Some((own, _)) = name.rsplit_once('/').filter(|_| group.is_some() && !name.starts_with(&folder))
        && problem.group_called(own).is_ok()
    {
        bail!("`{name}` is a name in the group {own}, but --group names another; leave one of them out");
    }
    let name = format!("{folder}{}", name.strip_prefix(&folder).unwrap_or(name));
    if taken.contains(name.as_str()) {
        bail!("the test {name} exists already; choose another name");
    }
    pairing::check_name(&name)?;
    Ok(name)
}

impl AddRequest {
    fn words(&self) -> &[String] {
        self.target.as_slice()
    }

    fn read_problem(&self, catalogue: &Catalogue) -> Result<Problem> {
        catalogue.targets(self.words(), Tests::Optional)?.only_problem()
    }

    /// The input, and the answer if the user gives one.
    fn read_data(&self, problem: &Problem, events: &Events) -> Result<(Vec<u8>, Option<Vec<u8>>)> {
        let is_edited =
            self.edit || (self.input.is_none() && io::stdin().is_terminal() && editor().is_some());
        let input = if is_edited {
            edit("input")?
        } else {
            read(self.input.as_deref().unwrap_or(Path::new("-")), events)?
        };
        if input.is_empty() && self.input.is_none() {
            bail!("the input is empty, so no test was added");
        }

        let answer = if let Some(path) = &self.answer {
            Some(read(path, events)?)
        } else if is_edited && problem.authoring.reference.is_none() && problem.task.yields_answer() {
            Some(edit("expected-output")?).filter(|answer| !answer.is_empty())
        } else {
            None
        };
        Ok((input, answer))
    }

    fn add(
        &self,
        catalogue: &Catalogue,
        problem: Problem,
        test: &mut NewTest,
        events: &Events,
    ) -> Result<Added> {
        if matches!(problem.task, Task::Replayed) {
            if let Err(line) = dialogue::turns(&String::from_utf8_lossy(&test.input)) {
                bail!(
                    "the problem has no interactor, so a test is a dialogue; but see line {line}: {}",
                    dialogue::RULE
                );
            }
            if test.answer.is_some() {
                bail!("a dialogue takes no --answer");
            }
        }
        if problem.task.yields_answer() && test.answer.is_none() && is_dialogue(&test.input) {
            let file = native::settings_file(&problem).map(|path| shown(&path)).unwrap_or_default();
            bail!(
                "this looks like a dialogue; if it is one, put `interactive = true` in {file}, and if not, give its --answer"
            );
        }
        let session = Session::open(self.words(), &self.session, events)?;
        let prepared = prepare::one(&session, Choice::nothing_of(problem), events)?;
        let problem = prepared.problem();
        let wants_answer = test.answer.is_none() && problem.task.yields_answer();
        let reference = if wants_answer { problem.authoring.reference.as_ref() } else { None };
        let placement = validate_and_answer(&prepared, test, reference.is_some())?;

        let mut new_files = NewFiles::default();
        new_files.create(&test.input_path, &test.input)?;
        if let Some(answer) = &test.answer {
            new_files.create(&test.answer_path, answer)?;
        }
        // Its files could also be taken for those of a neighbour, which only reading them can tell.
        let reread = self
            .read_problem(catalogue)
            .with_context(|| format!("`{}` cannot name a test here", test.name))?;
        if !has_gained_only(problem, &reread, test) {
            bail!(
                "`{}` cannot name a test here: it would not be read back as that test; choose another name",
                test.name
            );
        }

        let others_have_answers = problem.tests.iter().any(|test| test.answer.is_some());
        let needs_answers =
            problem.compares_outputs() || (problem.task.yields_answer() && others_have_answers);
        Ok(Added {
            created: new_files.keep(),
            missing_answer: (test.answer.is_none() && needs_answers).then(|| test.answer_path.clone()),
            placement,
            by_reference: reference.map(|source| source.path.clone()).zip(test.answer.take()),
        })
    }
}

fn is_dialogue(input: &[u8]) -> bool {
    let has_both_sides = |turns: Vec<Turn>| turns.iter().any(|turn| turn.direction != turns[0].direction);
    dialogue::turns(&String::from_utf8_lossy(input)).is_ok_and(has_both_sides)
}

fn validate_and_answer(prepared: &Prepared, test: &mut NewTest, by_reference: bool) -> Result<Placement> {
    let blank = points::blank_test_called(prepared.problem(), &test.name);
    let case = Case { test: &blank, input: test.input.clone().into(), answer: None };
    prepared.session().pool.with_worker(|worker| {
        let objection = validator::objection(prepared, &mut worker.tools, &blank, &case.input)?;
        let placement = Placement::of(prepared, &mut worker.tools, Some(&test.name), &case.input)?;
        if let Some(objection) = objection {
            match placement.meets.filter(|groups| !groups.is_empty()) {
                Some(groups) => {
                    bail!(
                        "the input is invalid: {objection}\nit meets the constraints of {}",
                        groups.join(", ")
                    )
                }
                None => bail!("the input is invalid: {objection}"),
            }
        }
        if by_reference {
            let solution = reference::build(prepared, &mut worker.tools)?;
            test.answer = Some(reference::answer(prepared, worker, &solution, &case)?.head(SIZE_LIMIT)?);
        }
        Ok(placement)
    })
}

/// Whether `after` has the tests of `before`, with the same files, and the new one.
fn has_gained_only(before: &Problem, after: &Problem, new: &NewTest) -> bool {
    let is_own = |problem: &Problem, test: &Test| match (&test.input, problem.tests_folder()) {
        (Some(input), Some(folder)) => input.starts_with(folder),
        _ => true,
    };
    let files_of = |problem: &Problem| -> HashSet<_> {
        problem
            .tests
            .iter()
            .filter(|test| is_own(problem, test))
            .map(|test| (test.name.clone(), test.input.clone(), test.answer.clone()))
            .collect()
    };
    let mut wanted = files_of(before);
    let answer_path = new.answer.is_some().then(|| new.answer_path.clone());
    wanted.insert((new.name.clone(), Some(new.input_path.clone()), answer_path));
    files_of(after) == wanted
}

/// Files that are taken away again, with the folders that were made for them, unless they are kept.
#[derive(Default)]
struct NewFiles {
    files: Vec<PathBuf>,
    /// The innermost comes first.
    folders: Vec<PathBuf>,
}

impl NewFiles {
    fn create(&mut self, path: &Path, content: &[u8]) -> Result<()> {
        self.folders
            .extend(path.ancestors().skip(1).take_while(|folder| !folder.exists()).map(PathBuf::from));
        if !files::create(path, content)? {
            bail!("{} exists already", shown(path));
        }
        self.files.push(path.into());
        Ok(())
    }

    fn keep(mut self) -> Vec<PathBuf> {
        self.folders.clear();
        std::mem::take(&mut self.files)
    }
}

impl Drop for NewFiles {
    fn drop(&mut self) {
        for file in &self.files {
            _ = std::fs::remove_file(file);
        }
        for folder in &self.folders {
            _ = std::fs::remove_dir(folder);
        }
    }
}

/// Clean text from a file or from stdin.
fn read(path: &Path, events: &Events) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input::open(path, events)?.take(SIZE_LIMIT + 1).read_to_end(&mut bytes).on("read", path)?;
    if bytes.len() as u64 > SIZE_LIMIT {
        let name = if path.as_os_str() == "-" { "stdin".into() } else { shown(path) };
        bail!("{name} holds more than {}; copy so large a test into tests/", show_size(SIZE_LIMIT));
    }
    Ok(encoding::clean(bytes))
}

fn editor() -> Option<Vec<String>> {
    let commands = ["VISUAL", "EDITOR"].map(|name| text::command_words(&std::env::var(name).ok()?));
    commands.into_iter().flatten().find(|words| !words.is_empty())
}

/// Clean text that the user writes in an editor.
fn edit(what: &str) -> Result<Vec<u8>> {
    let editor = editor().context("$EDITOR is not set; pipe the input in, or use --input")?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(format!("{what}.txt"));
    std::fs::write(&path, "").on("write", &path)?;

    let status = Command::new(&editor[0]).args(&editor[1..]).arg(&path).status();
    if !status.with_context(|| format!("cannot start the editor {}", editor[0]))?.success() {
        bail!("the editor failed, so no test was added");
    }
    Ok(encoding::clean(files::read_bounded(&path, SIZE_LIMIT)?))
}
