//! `judge add`: one more test, from a file, a pipe or an editor.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, anyhow, bail};

use crate::commands::browse::Catalogue;
use crate::commands::given_file;
use crate::discover::Tests;
use crate::encoding;
use crate::engine::data::Case;
use crate::engine::prepare::select::Choice;
use crate::engine::session::{Session, SessionOptions};
use crate::engine::tools::validator;
use crate::engine::{Prepared, kept, prepare, reference};
use crate::exec::pool::Slot;
use crate::files::{self, OnPath, shown};
use crate::formats::{native, pairing};
use crate::model::dialogue::Turn;
use crate::model::events::Events;
use crate::model::task::Task;
use crate::model::test_names::{STRESS_GROUPS, is_sample};
use crate::model::{Problem, dialogue};
use crate::text;
use crate::trials::answer::{Answer, Reference};
use crate::trials::points::{self, Placement};
use crate::trials::save::{self, Saved, TestsFolder};
use crate::units::{GIB, MIB, show_size};

const SIZE_LIMIT: u64 = GIB;
/// So much of the reference's answer is at hand to be shown.
const SHOWN_BYTES: u64 = MIB;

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
    input_ending: &'static str,
    answer_path: PathBuf,
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

pub fn run(request: &AddRequest, events: &Events) -> Result<Added> {
    // No session yet: it would take over Ctrl-C while the user is typing.
    let catalogue = Catalogue::open(request.session.settings(request.words())?)?;
    let mut problem = request.read_problem(&catalogue)?;
    if let Some(file) = &request.against {
        reference::stand_in(file, &mut problem)?;
    }
    let Some(folder) = problem.tests_folder() else {
        bail!("{} is a package in another format, and is never written to", problem.id);
    };
    let name = free_name(&problem, request.name.as_deref(), request.group.as_deref())?;
    refuse_uncounted(&problem, &name)?;
    let input_ending = if matches!(problem.task, Task::Replayed) { dialogue::EXTENSION } else { "in" };
    let [input_path, answer_path] =
        [input_ending, "out"].map(|ending| folder.join(format!("{name}.{ending}")));
    for path in [&input_path, &answer_path] {
        if path.exists() {
            bail!("{} exists already; choose another name", shown(path));
        }
    }

    let (input, answer) = request.read_data(&problem, events)?;
    let test = NewTest { name, input_ending, answer_path, input, answer };
    request.add(&catalogue, problem, &test, events).map_err(|error| {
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

/// The problem's reader would refuse such a test, and it is kinder to say so before the user has typed it.
fn refuse_uncounted(problem: &Problem, name: &str) -> Result<()> {
    let has_points = problem.groups.iter().filter(|group| group.max_points.is_some());
    let groups: Vec<_> = has_points.map(|group| group.name.as_str()).collect();
    let folder = name.split_once('/').map(|(folder, _)| folder);
    let has_place = folder.is_some_and(|folder| STRESS_GROUPS.contains(&folder))
        || points::group_of(problem, name).is_some();
    if problem.scoring.has_points() && !has_place && !is_sample(name) {
        bail!(
            "the problem has points, so a test needs a group: use --group with one of {}, \
             or call it {}/NAME if it is to count for nothing",
            groups.join(", "),
            STRESS_GROUPS[0]
        );
    }
    Ok(())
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
            Some(encoding::clean(read(path, events)?))
        } else if is_edited && problem.authoring.reference.is_none() && problem.task.yields_answer() {
            Some(edit("expected-output")?).filter(|answer| !answer.is_empty())
        } else {
            None
        };
        // An answer that the user gives may depend on the lack of a last newline, which only a validator needs.
        let lacks_newline = input.last().is_some_and(|last| !b"\n\r\0".contains(last));
        let mut input = encoding::clean(input);
        if lacks_newline && self.answer.is_some() && problem.authoring.validators.is_empty() {
            input.pop();
        }
        Ok((input, answer))
    }

    fn add(&self, catalogue: &Catalogue, problem: Problem, test: &NewTest, events: &Events) -> Result<Added> {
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
        let reference = if test.answer.is_none() { Reference::of(&prepared)? } else { None };
        reference.iter().try_for_each(Reference::check_on_samples)?;
        let blank = points::blank_test_called(problem, &test.name);
        let case = Case { test: &blank, input: test.input.clone().into(), answer: None };
        let (placement, answer) = session.pool.with_worker(|worker| {
            let placement = validate(&prepared, &mut worker.tools, &test.name, &case)?;
            let answer = reference.as_ref().map(|reference| reference.answer(worker, &case)).transpose()?;
            anyhow::Ok((placement, answer.or_else(|| test.answer.clone().map(Answer::given))))
        })?;

        let tests = problem.tests_folder().context("the problem is never written to")?;
        let new_folders: Vec<_> =
            test.answer_path.ancestors().skip(1).take_while(|it| !it.exists()).collect();
        let saved = save::named(&prepared, &test.name, test.input_ending, &case.input, answer.as_ref())?;
        if let Err(error) = self.check_read_back(catalogue, problem, &saved) {
            TestsFolder::open(tests)?.remove([&saved.input].into_iter().chain(&saved.answer))?;
            for folder in new_folders {
                _ = std::fs::remove_dir(folder);
            }
            return Err(error);
        }

        let others_have_answers = problem.tests.iter().any(|test| test.answer.is_some());
        let needs_answers =
            problem.compares_outputs() || (problem.task.yields_answer() && others_have_answers);
        let printed = answer.as_ref().map(|answer| answer.data.head(SHOWN_BYTES)).transpose()?;
        Ok(Added {
            created: [saved.input].into_iter().chain(saved.answer).collect(),
            missing_answer: (answer.is_none() && needs_answers).then(|| test.answer_path.clone()),
            placement,
            by_reference: reference.map(|reference| reference.source.path.clone()).zip(printed),
        })
    }

    /// A test's files could also be taken for those of a neighbour, which only reading them can tell.
    fn check_read_back(&self, catalogue: &Catalogue, before: &Problem, new: &Saved) -> Result<()> {
        let name = new.test_name.as_deref().unwrap_or_default();
        let after =
            self.read_problem(catalogue).with_context(|| format!("`{name}` cannot name a test here"))?;
        let files_of = |problem: &Problem| -> HashSet<_> {
            let own = problem.tests.iter().filter(|test| test.input.is_none() || problem.stores(test));
            own.map(|test| (test.name.clone(), test.input.clone(), test.answer.clone())).collect()
        };
        let mut wanted = files_of(before);
        wanted.insert((name.into(), Some(new.input.clone()), new.answer.clone()));
        if files_of(&after) != wanted {
            bail!(
                "`{name}` cannot name a test here: it would not be read back as that test; choose another name"
            );
        }
        Ok(())
    }
}

fn is_dialogue(input: &[u8]) -> bool {
    let has_both_sides = |turns: Vec<Turn>| turns.iter().any(|turn| turn.direction != turns[0].direction);
    dialogue::turns(&String::from_utf8_lossy(input)).is_ok_and(has_both_sides)
}

fn validate(prepared: &Prepared, slot: &mut Slot, name: &str, case: &Case) -> Result<Placement> {
    let objection = validator::objection(prepared, slot, case.test, &case.input)?;
    let placement = Placement::of(prepared, slot, Some(name), &case.input)?;
    let Some(objection) = objection else { return Ok(placement) };
    match placement.meets.filter(|groups| !groups.is_empty()) {
        Some(groups) => {
            bail!("the input is invalid: {objection}\nit meets the constraints of {}", groups.join(", "))
        }
        None => bail!("the input is invalid: {objection}"),
    }
}

/// The bytes of a file or of stdin.
fn read(path: &Path, events: &Events) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    given_file::open(path, events)?.take(SIZE_LIMIT + 1).read_to_end(&mut bytes).on("read", path)?;
    if bytes.len() as u64 > SIZE_LIMIT {
        let name = if path.as_os_str() == "-" { "stdin".into() } else { shown(path) };
        bail!("{name} holds more than {}; copy so large a test into tests/", show_size(SIZE_LIMIT));
    }
    Ok(bytes)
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
