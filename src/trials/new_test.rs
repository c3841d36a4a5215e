//! A test that the user adds: its name, its checks, and its answer.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use super::Trials;
use super::answer::{Answer, Reference};
use super::points::{self, Placement};
use super::save::{self, Saved, TestsFolder};
use crate::engine::Prepared;
use crate::files::shown;
use crate::formats::{native, pairing};
use crate::model::Problem;
use crate::model::dialogue::{self, Turn};
use crate::model::task::Task;
use crate::model::test_names::{STRESS_GROUPS, is_sample};
use crate::units::MIB;

/// This much of the reference's answer is at hand to be shown.
const SHOWN_BYTES: u64 = MIB;

pub struct Added {
    pub created: Vec<PathBuf>,
    /// The reference solution's path and what it printed, if that is the answer.
    pub by_reference: Option<(PathBuf, Vec<u8>)>,
    /// Where the answer would go, if the test has none and needs one.
    pub missing_answer: Option<PathBuf>,
    pub placement: Placement,
}

/// A test that is yet to be written.
pub struct NewTest {
    name: String,
    input_ending: &'static str,
    folder: PathBuf,
}

impl NewTest {
    /// Without a name, the test gets the first free number.
    pub fn named(problem: &Problem, name: Option<&str>, group: Option<&str>) -> Result<Self> {
        let Some(folder) = problem.tests_folder() else {
            bail!("{} is a package in another format, and is never written to", problem.id);
        };
        let name = free_name(problem, name, group)?;
        refuse_uncounted(problem, &name)?;
        let input_ending = if matches!(problem.task, Task::Replayed) { dialogue::EXTENSION } else { "in" };
        let test = Self { name, input_ending, folder: folder.into() };
        if let Some(path) = [test.path(input_ending), test.path("out")].iter().find(|path| path.exists()) {
            bail!("{} exists already; choose another name", shown(path));
        }
        Ok(test)
    }

    fn path(&self, ending: &str) -> PathBuf {
        self.folder.join(format!("{}.{ending}", self.name))
    }

    /// Validates, answers and saves the test. `reread` reads the problem from its files again.
    pub fn add(
        &self,
        prepared: &Prepared,
        input: &[u8],
        answer: Option<Vec<u8>>,
        reread: impl FnOnce() -> Result<Problem>,
    ) -> Result<Added> {
        let problem = prepared.problem();
        let reference = if answer.is_none() { Reference::of(prepared)? } else { None };
        reference.iter().try_for_each(Reference::check_on_samples)?;
        let trials = Trials { prepared, like: points::blank_test_called(problem, &self.name) };
        let case = trials.case(input);
        let (placement, answer) = prepared.session().pool.with_worker(|worker| {
            let objection = trials.objection(worker, input)?;
            let placement = Placement::of(prepared, &mut worker.tools, Some(&self.name), &case.input)?;
            if let Some(objection) = objection {
                let groups = placement.meets.filter(|groups| !groups.is_empty());
                let meets =
                    groups.map(|groups| format!("\nit meets the constraints of {}", groups.join(", ")));
                bail!("the input is invalid: {objection}{}", meets.unwrap_or_default());
            }
            let written = reference.as_ref().map(|reference| reference.answer(worker, &case)).transpose()?;
            Ok((placement, written.or_else(|| answer.map(Answer::given))))
        })?;

        let answer_path = self.path("out");
        let new_folders: Vec<_> = answer_path.ancestors().skip(1).take_while(|it| !it.exists()).collect();
        let saved = save::named(prepared, &self.name, self.input_ending, &case.input, answer.as_ref())?;
        if let Err(error) = self.check_read_back(problem, reread(), &saved) {
            TestsFolder::open(&self.folder)?.remove([&saved.input].into_iter().chain(&saved.answer))?;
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
            missing_answer: (answer.is_none() && needs_answers).then_some(answer_path),
            placement,
            by_reference: reference.map(|reference| reference.source.path.clone()).zip(printed),
        })
    }

    /// A test's files could also be taken for those of a neighbour, which only reading them can tell.
    fn check_read_back(&self, before: &Problem, after: Result<Problem>, new: &Saved) -> Result<()> {
        let name = &self.name;
        let after = after.with_context(|| format!("`{name}` cannot name a test here"))?;
        let files_of = |problem: &Problem| -> HashSet<_> {
            let own = problem.tests.iter().filter(|test| test.input.is_none() || problem.stores(test));
            own.map(|test| (test.name.clone(), test.input.clone(), test.answer.clone())).collect()
        };
        let mut wanted = files_of(before);
        wanted.insert((name.clone(), Some(new.input.clone()), new.answer.clone()));
        if files_of(&after) != wanted {
            bail!(
                "`{name}` cannot name a test here: it would not be read back as that test; choose another name"
            );
        }
        Ok(())
    }
}

/// Refuses a plain input where a test is a dialogue, and a dialogue where it is a plain input.
pub fn refuse_wrong_kind(problem: &Problem, input: &[u8], has_answer: bool) -> Result<()> {
    let has_both_sides = |turns: Vec<Turn>| turns.iter().any(|turn| turn.direction != turns[0].direction);
    let text = || String::from_utf8_lossy(input);
    if matches!(problem.task, Task::Replayed) {
        if let Err(line) = dialogue::turns(&text()) {
            bail!(
                "the problem has no interactor, so a test is a dialogue; but see line {line}: {}",
                dialogue::RULE
            );
        }
        if has_answer {
            bail!("a dialogue takes no --answer");
        }
    } else if problem.task.yields_answer()
        && !has_answer
        && dialogue::turns(&text()).is_ok_and(has_both_sides)
    {
        let file = native::settings_file(problem).map(|path| shown(&path)).unwrap_or_default();
        bail!(
            "this looks like a dialogue; if it is one, put `interactive = true` in {file}, and if not, give its --answer"
        );
    }
    Ok(())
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
