//! `judge add`.

use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};

use super::completions::targets_completer;
use super::flags::{Running, one_problem};
use crate::cache::{Key, Shelf};
use crate::cancel::Cancel;
use crate::encoding;
use crate::files::{self, OnPath, shown};
use crate::grade::{Case, Referee};
use crate::model::Problem;
use crate::report::console::Console;
use crate::report::doc::{DIM, Doc, GOOD, PLAIN};
use crate::session::Session;
use crate::text::first_lines;
use crate::units::{GIB, show_size};
use crate::workflow::generate;

const SIZE_LIMIT: u64 = GIB;

#[derive(clap::Args)]
pub struct Args {
    /// A problem's id or folder, or a source file with its tests beside it
    #[arg(add = targets_completer())]
    id: String,
    /// The test's name, such as edge/empty [default: the next free number]
    name: Option<String>,
    /// The input [default: stdin, or $EDITOR on a terminal]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The expected output [default: what the reference solution prints]
    #[arg(long, visible_alias = "output", value_name = "FILE")]
    answer: Option<PathBuf>,
    /// Write the input in $EDITOR, and the answer too if no reference can
    #[arg(long, conflicts_with = "input")]
    edit: bool,
    #[command(flatten)]
    running: Running,
}

fn read(path: &Path) -> Result<Vec<u8>> {
    if path.as_os_str() != "-" {
        return files::read_bounded(path, SIZE_LIMIT);
    }
    let mut bytes = Vec::new();
    if io::stdin().take(SIZE_LIMIT + 1).read_to_end(&mut bytes).context("cannot read stdin")? as u64
        > SIZE_LIMIT
    {
        bail!("stdin holds more than {}; copy so large a test into tests/", show_size(SIZE_LIMIT));
    }
    Ok(bytes)
}

fn editor() -> Option<Vec<String>> {
    ["VISUAL", "EDITOR"]
        .iter()
        .filter_map(|name| shlex::split(&std::env::var(name).ok()?))
        .find(|words| !words.is_empty())
}

fn edit(what: &str) -> Result<Vec<u8>> {
    let editor = editor().context("$EDITOR is not set; pipe the input in, or use --input")?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join(format!("{what}.txt"));
    std::fs::write(&path, "").on("write", &path)?;
    let status = Command::new(&editor[0])
        .args(&editor[1..])
        .arg(&path)
        .status()
        .with_context(|| format!("cannot start the editor {}", editor[0]))?;
    if !status.success() {
        bail!("the editor failed, so no test was added");
    }
    read(&path)
}

fn free_name(problem: &Problem, wanted: Option<&str>) -> Result<String> {
    let taken: std::collections::HashSet<_> = problem.tests.iter().map(|test| test.name.as_str()).collect();
    match wanted.map(|name| name.trim_end_matches(".in")) {
        None => Ok((1..)
            .map(|number: u64| number.to_string())
            .find(|name| !taken.contains(name.as_str()))
            .unwrap_or_default()),
        Some(name) if taken.contains(name) => bail!("the test {name} exists already; choose another name"),
        Some(name) if !files::stays_below(name) || name.split('/').any(files::is_litter) => {
            bail!("`{name}` cannot name a test: use a path below tests/, such as edge/empty")
        }
        Some(name) => Ok(name.into()),
    }
}

pub fn main(args: &Args) -> Result<u8> {
    let (console, words) = (Console::new(false), [args.id.clone()]);
    let settings = super::flags::settings(&words)?;
    let cache = crate::cache::Cache::open(settings.cache_limit)?;
    let problem = one_problem(crate::discover::targets(
        crate::formats::Surroundings { settings: &settings, cache: &cache },
        &words,
        crate::discover::Tests::Optional,
    )?)?;
    if problem.tests_folder().is_none() {
        bail!("{} is a package in another format, and is never written to", problem.id);
    }
    let name = free_name(&problem, args.name.as_deref())?;
    let is_edited = args.edit || args.input.is_none() && io::stdin().is_terminal() && editor().is_some();
    if !is_edited && args.input.is_none() && io::stdin().is_terminal() {
        console.note("Type the input, then Ctrl-D.");
    }
    let input = encoding::clean(if is_edited {
        edit("input")?
    } else {
        read(args.input.as_deref().unwrap_or(Path::new("-")))?
    });
    if input.is_empty() && args.input.is_none() {
        bail!("the input is empty, so no test was added");
    }
    let mut answer = args.answer.as_deref().map(read).transpose()?;
    if is_edited && answer.is_none() && problem.authoring.reference.is_none() && problem.task.yields_answer()
    {
        answer = Some(edit("expected-output")?).filter(|answer| !answer.is_empty());
    }
    let session = args.running.session(&words, Cancel::default(), &console)?;
    save(&session, &problem, &name, &input, answer.map(encoding::clean), &console).map_err(|error| {
        // What was typed is not to be lost.
        match cache.write(
            Shelf::Kept,
            &format!("{}.in", &Key::default().add(&input).name()[..12]),
            &input[..],
        ) {
            Ok(path) => {
                anyhow::anyhow!("{error:#}\nno test was added; the input is kept in {}", shown(&path))
            }
            Err(_) => error,
        }
    })
}

fn save(
    session: &Session,
    problem: &Problem,
    name: &str,
    input: &[u8],
    given: Option<Vec<u8>>,
    console: &Console,
) -> Result<u8> {
    let (test, by_reference) = (
        problem.blank_test(),
        given.is_none() && problem.authoring.reference.is_some() && problem.task.yields_answer(),
    );
    let case = Case { test: &test, input: input.to_vec().into(), answer: None };
    let answer = session.pool.with_worker(|worker| {
        let referee = Referee::new(session, problem, worker)?;
        if let Some(objection) = referee.objection(&mut worker.tools, &test, &case.input)? {
            bail!("the input is invalid: {objection}");
        }
        if !by_reference {
            return Ok(given);
        }
        let reference = generate::reference(&referee, worker, problem.authoring.reference.as_ref())?;
        Ok(Some(referee.answer_by(worker, &reference, &case, session.cancel())?.head(SIZE_LIMIT)?))
    })?;
    let mut doc = Doc::default();
    for (ending, content) in [("in", Some(input)), ("out", answer.as_deref())] {
        let (path, Some(content)) =
            (problem.tests_folder().unwrap_or(&problem.folder).join(format!("{name}.{ending}")), content)
        else {
            continue;
        };
        if !files::create(&path, content)? {
            bail!("{} exists already", shown(&path));
        }
        doc.add(GOOD, "created ").text(shown(&path)).end();
    }
    match (&answer, &problem.authoring.reference) {
        (Some(answer), Some(reference)) if by_reference => {
            _ = doc.add(DIM, format!("the answer, by {}:", files::name(&reference.path))).end().lines(
                "│ ",
                PLAIN,
                &first_lines(answer, 10),
            );
        }
        (None, _) if problem.compares_outputs() => {
            console.warn("there is no answer and no reference solution, so this test will be run but not checked; --answer gives one");
        }
        _ => {}
    }
    console.print(&doc);
    console.finish().map(|()| 0)
}
