//! Making the inputs and answers that tests lack, in the cache.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sha2::{Digest as _, Sha256};

use super::prepared::Prepared;
use super::tools::{self, generator};
use super::{kept, reference};
use crate::cache::{Cache, Key};
use crate::exec::Spool;
use crate::exec::pool::{Slot, Worker};
use crate::input::spec::generate::VERSION;
use crate::model::events::{Activity, Events};
use crate::model::task::Role;
use crate::model::{Digest, Recipe, Test};
use crate::text::printable;
use crate::{files, walk};

/// Gives the chosen tests whatever they lack.
pub(super) fn complete_all(prepared: &mut Prepared, events: &Events) -> Result<()> {
    let all = &prepared.problem.tests;
    let mut lacking = prepared.tests.clone();
    lacking.retain(|&index| all[index].input.is_none() || all[index].lacks_answer());

    let activity = |&index: &usize| Activity::Generating { test: all[index].name.clone() };
    let completed = prepared.session.work_through(&lacking, events, activity, |worker, &index| {
        complete(prepared, worker, all[index].clone())
            .with_context(|| format!("the test {} cannot be made", all[index].name))
    });
    for (index, test) in lacking.into_iter().zip(completed) {
        prepared.problem.tests[index] = test?;
    }
    Ok(())
}

fn complete(prepared: &Prepared, worker: &mut Worker, mut test: Test) -> Result<Test> {
    if let Some(input) = &test.input {
        if let Some(digest) = &test.input_digest {
            check_digest(files::open(input)?, digest, INPUT)?;
        }
    } else if let Some(recipe) = &test.recipe {
        test.input = Some(make_input(prepared, &mut worker.tools, recipe, &test)?);
    }

    // A checker may need no answer.
    let problem = prepared.problem();
    let is_answer_of_use = problem.authoring.reference.is_some() || problem.compares_outputs();
    if test.lacks_answer() && is_answer_of_use && prepared.can_check() {
        let input = test.input.as_deref().context("it has no input")?;
        test.answer = Some(make_answer(prepared, worker, &test, input)?);
    }
    Ok(test)
}

/// Returns the input that a recipe gives, as a file in the cache.
pub fn make_input(prepared: &Prepared, slot: &mut Slot, recipe: &Recipe, test: &Test) -> Result<PathBuf> {
    let mut key = Key::default();
    if recipe.generator.is_spec() {
        add_spec(&mut key, prepared, slot, recipe, test)?;
    } else {
        key.add(&tools::build(prepared, slot, Role::Generator, &recipe.generator)?.key);
    }
    key.add_all(&recipe.args).add_all(&recipe.file);
    if let Some((_, text)) = &recipe.given_file {
        key.add(text);
    }
    if let Some(frame) = &recipe.frame {
        key.add_all(frame.iter());
    }
    cached(prepared.session().cache(), key, test.input_digest.as_ref(), INPUT, || {
        let into = Spool::create(slot.new_path("in"))?;
        generator::run(prepared, slot, recipe, test, into)
    })
}

/// Adds all that a spec's input depends on. The validators are among that, since they filter it.
fn add_spec(key: &mut Key, prepared: &Prepared, slot: &mut Slot, recipe: &Recipe, test: &Test) -> Result<()> {
    let (spec, problem) = (prepared.spec_in(&recipe.generator)?, prepared.problem());
    if let Some(condition) = spec.not_understood.first() {
        bail!(
            "{} is incomplete, so its inputs may be illegal, and cannot be tests; say `{}` in it or in a validator.EXT, and delete its `# not understood` line",
            files::shown(&spec.path),
            printable(condition)
        );
    }
    key.add(VERSION.to_string()).add(&spec.text).add_all(problem.group_names(test));
    for validator in &problem.authoring.validators {
        key.add(&tools::build(prepared, slot, Role::Validator, &validator.source)?.key);
    }
    Ok(())
}

/// Returns the reference's answer to a test whose input is `input`, as a file in the cache.
pub fn make_answer(prepared: &Prepared, worker: &mut Worker, test: &Test, input: &Path) -> Result<PathBuf> {
    let (cache, task) = (prepared.session().cache(), &prepared.problem().task);
    let solution = reference::build(prepared, &mut worker.tools)?;
    let mut key = Key::default();
    // A file in the cache is named by its content already.
    if input.starts_with(cache.root()) {
        key.add_path(input);
    } else {
        key.add_content(input)?;
    }
    key.add(&solution.program.key).add(format!("{task:?}"));
    for (_, source) in task.tools() {
        key.add(&prepared.tool(source)?.key);
    }
    cached(cache, key, test.answer_digest.as_ref(), ANSWER, || {
        reference::answer(prepared, worker, &solution, &prepared.case(test)?)
    })
}

/// One of a test's two files.
#[derive(Clone, Copy)]
struct TestFile {
    name: &'static str,
    ending: &'static str,
}

const INPUT: TestFile = TestFile { name: "input", ending: "in" };
const ANSWER: TestFile = TestFile { name: "answer", ending: "out" };

fn cached(
    cache: &Cache,
    mut key: Key,
    digest: Option<&Digest>,
    kind: TestFile,
    make: impl FnOnce() -> Result<Spool>,
) -> Result<PathBuf> {
    key.add_all(digest.map(|digest| &digest.sha256));
    let folder = cache.data_folder(key.add(kind.ending), |folder| {
        let made = make()?;
        if let Some(digest) = digest {
            check_digest(made.rewound()?, digest, kind)?;
        }
        // The file is named by its content, because a generator may give another input when it is run again.
        let name = format!("{}.{}", kept::name_for(made.rewound()?)?, kind.ending);
        files::replace(&folder.join(name), made.rewound()?)
    })?;
    let file = walk::children(&folder)?.into_iter().find(|path| files::extension(path) == kind.ending);
    file.with_context(|| format!("{} has lost its {}; run `judge clean`", files::shown(&folder), kind.name))
}

fn check_digest(mut content: impl Read, wanted: &Digest, kind: TestFile) -> Result<()> {
    let mut hasher = Sha256::new();
    let mut buffer = vec![0; 64 * 1024];
    while let count @ 1.. = content.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    let digest: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    if !digest.eq_ignore_ascii_case(&wanted.sha256) {
        bail!("its {} does not have the SHA-256 that {} gives", kind.name, wanted.listed_in);
    }
    Ok(())
}
