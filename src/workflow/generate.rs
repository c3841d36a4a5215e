//! Generated tests: made in the cache whenever they are needed, and copied out by `judge gen`.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::cache::{Key, Shelf, content_hash};
use crate::config::toml_file::TomlFile;
use crate::exec::Spool;
use crate::exec::pool::Worker;
use crate::files::{self, OnPath, shown};
use crate::grade::data::Data;
use crate::grade::{Contestant, Referee};
use crate::model::results::{Event, Sink};
use crate::model::{Problem, Source, Test};
use crate::session::Session;
use crate::units::GIB;

const RECORD_FILE: &str = ".generated.toml";
const RECORD_FORMAT: u32 = 1;

/// A reference may be a brute force, so it gets far more than the problem's limits.
pub fn reference<'a>(
    referee: &Referee<'a>,
    worker: &mut Worker,
    source: Option<&Source>,
) -> Result<Contestant> {
    let source = source.context("there is no reference solution to write answers; set `reference` in problem.toml, or call one reference.EXT or brute.EXT")?;
    let mut reference = referee.contestant(referee.session.builder.build_tool(
        &mut worker.tools,
        "reference solution",
        source,
    )?);
    let limits = &mut reference.limits;
    (limits.time, limits.memory, limits.output) =
        ((limits.time * 10).max(Duration::from_secs(20)), limits.memory.max(2 * GIB), limits.output.max(GIB));
    Ok(reference)
}

fn check_digest(mut content: impl Read, wanted: Option<&crate::model::Digest>, what: &str) -> Result<()> {
    let Some(wanted) = wanted else { return Ok(()) };
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 64 * 1024]);
    while let count @ 1.. = content.read(&mut buffer)? {
        hasher.update(&buffer[..count]);
    }
    let digest: String = hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    if !digest.eq_ignore_ascii_case(&wanted.sha256) {
        bail!("its {what} does not have the SHA-256 that {} gives", wanted.listed_in);
    }
    Ok(())
}

/// The test with whatever it lacked made in the cache.
pub fn completed(referee: &Referee, worker: &mut Worker, test: &Test) -> Result<Test> {
    let (session, problem, mut test) = (referee.session, referee.problem, test.clone());
    let cached = |key: &mut Key,
                  digest: Option<&crate::model::Digest>,
                  what: &str,
                  make: &mut dyn FnMut() -> Result<Spool>| {
        let name = format!(
            "{}.{}",
            key.add_all(digest.map(|digest| &digest.sha256)).name(),
            if what == "input" { "in" } else { "out" }
        );
        if let Some(path) = session.cache().find(Shelf::Data, &name) {
            return Ok(path);
        }
        let made = make()?;
        check_digest(made.rewound()?, digest, what)?;
        session.cache().write(Shelf::Data, &name, made.rewound()?)
    };
    match (&test.input, &test.recipe) {
        (None, Some(recipe)) => {
            let generator = session.builder.build_tool(&mut worker.tools, "generator", &recipe.generator)?;
            let mut make = || {
                let into = Spool::create(worker.tools.new_path("in"))?;
                referee.generate(&mut worker.tools, recipe, into)
            };
            test.input = Some(cached(
                Key::default().add(&generator.key).add_all(&recipe.args).add_all(&recipe.file),
                test.input_digest.as_ref(),
                "input",
                &mut make,
            )?);
        }
        (Some(input), _) if test.input_digest.is_some() => {
            check_digest(files::open(input)?, test.input_digest.as_ref(), "input")?
        }
        _ => {}
    }
    // A checker may need no answer.
    if test.answer.is_none()
        && test.answer_by_reference
        && (problem.authoring.reference.is_some() || problem.compares_outputs())
    {
        let reference = reference(referee, worker, problem.authoring.reference.as_ref())?;
        let input = test.input.as_deref().context("it has no input")?;
        let mut key = Key::default();
        // A file in the cache is named by its content already.
        if input.starts_with(session.cache().root()) {
            key.add_path(input)
        } else {
            key.add_content(input)?
        };
        problem.task.tools().iter().try_for_each(|(_, tool)| {
            session
                .builder
                .build_tool(&mut worker.tools, "interactor", tool)
                .map(|program| _ = key.add(&program.key))
        })?;
        key.add(&reference.program.key);
        if let crate::model::task::Task::Batch(streams) = &problem.task {
            key.add_all(&streams.input_file).add_all(&streams.output_file);
        }
        let answer = cached(&mut key, test.answer_digest.as_ref(), "answer", &mut || {
            referee.answer_by(worker, &reference, &referee.case(&test)?, session.cancel())
        })?;
        test.answer = Some(answer);
    }
    Ok(test)
}

fn complete_all(referee: &Referee, tests: &[Test], sink: Sink) -> Vec<Result<Test>> {
    let done = AtomicUsize::new(0);
    referee.session.pool.map(tests, |worker, test| {
        referee.session.cancel().check()?;
        sink(Event::Progress {
            doing: &format!("generating {}", test.name),
            done: done.fetch_add(1, Relaxed),
            total: tests.len(),
        });
        completed(referee, worker, test).with_context(|| format!("the test {} cannot be made", test.name))
    })
}

/// Makes what the chosen tests lack.
pub fn fill_in(session: &Session, problem: &mut Problem, chosen: &[usize], sink: Sink) -> Result<()> {
    let is_lacking = |test: &Test| test.input.is_none() || test.answer.is_none() && test.answer_by_reference;
    let lacking: Vec<_> = chosen.iter().copied().filter(|&test| is_lacking(&problem.tests[test])).collect();
    if lacking.is_empty() {
        return Ok(());
    }
    let referee = session.pool.with_worker(|worker| Referee::new(session, problem, worker))?;
    let tests: Vec<_> = lacking.iter().map(|&test| problem.tests[test].clone()).collect();
    for (index, test) in lacking.into_iter().zip(complete_all(&referee, &tests, sink)) {
        problem.tests[index] = test?;
    }
    Ok(())
}

/// Each test that has a recipe, as that recipe gives it now, whatever is on disk.
pub fn afresh(referee: &Referee, wanted: impl Fn(&Test) -> bool, sink: Sink) -> Result<Vec<Test>> {
    let with_recipe = referee.problem.tests.iter().filter(|test| test.recipe.is_some() && wanted(test));
    let blank: Vec<_> = with_recipe.map(|test| Test { input: None, answer: None, ..test.clone() }).collect();
    complete_all(referee, &blank, sink).into_iter().collect()
}

/// The hashes of the files that `gen` wrote, by their paths below `tests/`. A file with any other
/// content is someone's own work.
#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    files: BTreeMap<String, Vec<String>>,
}

impl Record {
    fn read(tests: &Path) -> Result<Self> {
        let path = tests.join(RECORD_FILE);
        let record = if path.exists() {
            TomlFile::read(&path)?.parse()?
        } else {
            Self { format: RECORD_FORMAT, files: BTreeMap::new() }
        };
        if record.format > RECORD_FORMAT {
            bail!("{} was written by a newer judge", shown(&path));
        }
        Ok(record)
    }

    fn write(&self, tests: &Path) -> Result<()> {
        let text = format!("# What `judge gen` wrote, and so may replace.\n{}", toml::to_string(self)?);
        files::replace(&tests.join(RECORD_FILE), text.as_bytes())
    }
}

#[derive(Default)]
pub struct Generated {
    pub written: Vec<String>,
    pub unchanged: usize,
    /// Tests that were not written, each with the reason.
    pub refused: Vec<(String, String)>,
    /// Files that `gen` once wrote, but whose recipe is gone.
    pub orphans: Vec<PathBuf>,
}

/// Files in `tests/` that `gen` wrote for a recipe that no longer exists.
pub fn orphans(problem: &Problem) -> Result<Vec<PathBuf>> {
    let recipes: std::collections::HashSet<_> =
        problem.tests.iter().filter(|test| test.recipe.is_some()).map(|test| test.name.as_str()).collect();
    let record = Record::read(&problem.tests_folder().unwrap_or(&problem.folder))?;
    let names = record
        .files
        .keys()
        .filter(|file| file.strip_suffix(".in").is_some_and(|name| !recipes.contains(name)));
    Ok(names
        .map(|name| problem.tests_folder().unwrap_or(&problem.folder).join(name))
        .filter(|path| path.exists())
        .collect())
}

/// `judge gen`: writes each generated test that is valid, unless that would replace someone's own.
pub fn write_out(referee: &Referee, wanted: impl Fn(&Test) -> bool, sink: Sink) -> Result<Generated> {
    let (problem, session) = (referee.problem, referee.session);
    let (folder, fresh) =
        (&problem.tests_folder().unwrap_or(&problem.folder), afresh(referee, wanted, sink)?);
    let objections = session.pool.map(&fresh, |worker, test| {
        referee.objection(
            &mut worker.tools,
            test,
            &Data::raw(test.input.as_deref().context("it has no input")?)?,
        )
    });
    let on_disk: BTreeMap<_, _> = problem.tests.iter().map(|test| (&test.name, test)).collect();
    let (mut record, mut generated, mut copies) = (Record::read(folder)?, Generated::default(), Vec::new());
    'tests: for (test, objection) in fresh.iter().zip(objections) {
        if let Some(objection) = objection? {
            generated.refused.push((test.name.clone(), format!("the input is invalid: {objection}")));
            continue;
        }
        let (old, mut changes) = (on_disk[&test.name], Vec::new());
        // The answer first: an answer with no input is ignored, but the reverse would look like a test.
        for (ending, made, existing) in [("out", &test.answer, &old.answer), ("in", &test.input, &old.input)]
        {
            let Some(made) = made else { continue };
            let path = existing.clone().unwrap_or_else(|| folder.join(format!("{}.{ending}", test.name)));
            let (name, hash) = (files::relative(&path, folder).unwrap_or_default(), content_hash(made)?);
            let present = path.exists().then(|| content_hash(&path)).transpose()?;
            if present.as_ref().is_some_and(|present| {
                *present != hash && !record.files.get(&name).is_some_and(|ours| ours.contains(present))
            }) {
                generated.refused.push((
                    test.name.clone(),
                    format!(
                        "{} was not made by `judge gen`, or has been edited; delete it to have it made",
                        shown(&path)
                    ),
                ));
                continue 'tests;
            }
            changes.extend((present.as_ref() != Some(&hash)).then_some((name, hash, made, path)));
        }
        if changes.is_empty() {
            generated.unchanged += 1
        } else {
            generated.written.push(test.name.clone())
        }
        copies.extend(changes);
    }
    if !copies.is_empty() {
        // Both versions are on record while files change, so an interrupted run can be repeated.
        copies
            .iter()
            .for_each(|(name, hash, ..)| record.files.entry(name.clone()).or_default().push(hash.clone()));
        record.write(folder)?;
        for (name, hash, made, path) in copies {
            // Never between a test's answer and its input.
            if !name.ends_with(".in") {
                session.cancel().check()?;
            }
            files::replace(&path, std::fs::File::open(made).on("read", made)?)?;
            record.files.insert(name, vec![hash]);
        }
        record.write(folder)?;
    }
    Ok(Generated { orphans: orphans(problem)?, ..generated })
}
