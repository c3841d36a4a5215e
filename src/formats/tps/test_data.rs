//! The tests of a task's own folder: those that `gen/data` lists, or that `gen/data.py` prints in its place.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow, bail};

use super::gen_data::{self, TestLine};
use super::{TaskType, find_program};
use crate::cache::{Cache, Key, content_hash};
use crate::files::{self, shown};
use crate::formats::programs;
use crate::model::task::TestLister;
use crate::model::{Problem, Recipe, Test};

/// Adds the tests. `model` is the solution that answers them.
pub fn read(cache: &Cache, task_type: TaskType, model: Option<&Path>, problem: &mut Problem) -> Result<()> {
    let folder = problem.folder.join("gen");
    let (list, script) = (folder.join("data"), folder.join("data.py"));
    // The script is used if it is newer than the list, as it is by `make`, which TPS calls there.
    let (origin, place, text) = if changed(&script) > changed(&list) {
        let lister = lister(&script, &problem.folder)?;
        let Some(text) = cache.note::<String>(&lister.note) else {
            problem.test_lister = Some(lister);
            return Ok(());
        };
        (&script, format!("the output of {}", shown(&script)), text)
    } else {
        (&list, shown(&list), files::read_text(&list)?)
    };

    let error = |number: usize, cause: String| anyhow!("{place}:{number}: {cause}");
    let lines = gen_data::parse(&text, task_type == TaskType::OutputOnly)
        .map_err(|(number, cause)| error(number, cause))?;
    let frame = frame(&folder)?;

    let mut unused = Vec::new();
    for line in lines {
        let groups = line.subtasks.iter().map(|name| problem.group_called(name));
        let groups: Vec<_> = groups
            .collect::<Result<_, _>>()
            .map_err(|cause| error(line.number, format!("in subtasks.json, {cause}")))?;
        if groups.is_empty() {
            unused.push(line.name);
            continue;
        }
        let mut test = test_of(&line, &frame, cache, problem)
            .map_err(|cause| error(line.number, format!("{cause:#}")))?;
        take_fresh_files(&mut test, origin, model, problem);
        super::add_test(problem, test, &groups);
    }
    if let Some(first) = unused.first() {
        problem.warn(format!("{} tests, such as {first}, are in no subtask, and are not run", unused.len()));
    }
    super::refuse_empty_subtasks(problem, origin)
}

/// Returns when a file was last changed. A missing file gives none, which is before any time.
fn changed(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|metadata| metadata.modified()).ok()
}

/// What the script prints is kept until it changes, or until a script beside it does, which it may import.
fn lister(script: &Path, task: &Path) -> Result<TestLister> {
    let mut key = Key::default();
    key.add_path(script);
    for path in super::entries(files::parent(script))? {
        if files::extension(&path) == "py" && path.is_file() {
            key.add_path(&path).add_content(&path)?;
        }
    }
    Ok(TestLister { source: programs::tool(script, task), note: key.name() })
}

/// What `tps gen` has left in `tests/` serves only while it is no older than what it was made from.
fn take_fresh_files(test: &mut Test, list: &Path, model: Option<&Path>, problem: &Problem) {
    let Some(input) = super::on_disk(problem, &test.name, "in") else { return };
    let is_fresh = match &test.recipe {
        Some(recipe) => changed(&input) >= changed(list).max(changed(&recipe.generator.path)),
        None => test.input.as_deref().and_then(|path| content_hash(path).ok()) == content_hash(&input).ok(),
    };
    if is_fresh {
        let answer = super::on_disk(problem, &test.name, "out");
        test.answer = answer.filter(|answer| changed(answer) >= model.and_then(changed));
        test.input = Some(input);
    }
}

type Frame = Option<Arc<[Vec<u8>; 2]>>;

/// What goes before and after every input.
fn frame(folder: &Path) -> Result<Frame> {
    let paths = ["input.header", "input.footer"].map(|name| folder.join(name));
    if !paths.iter().any(|path| path.exists()) {
        return Ok(None);
    }
    let read = |path: &Path| {
        if path.exists() { files::read_bounded(path, files::TEXT_LIMIT) } else { Ok(Vec::new()) }
    };
    Ok(Some(Arc::new([read(&paths[0])?, read(&paths[1])?])))
}

fn test_of(line: &TestLine, frame: &Frame, cache: &Cache, problem: &Problem) -> Result<Test> {
    if !files::stays_below(&line.name) {
        bail!("`{}` cannot name a test", line.name);
    }
    let folder = problem.folder.join("gen");
    let mut test = Test { name: line.name.clone(), ..Test::default() };
    match &line.words[..] {
        [command, file] if command == "manual" || command == "copy" => {
            let from = if command == "manual" { folder.join("manual") } else { folder };
            let path = files::absolute(&from.join(file))?;
            if !path.starts_with(&problem.folder) {
                bail!("the path \"{file}\" leaves the package");
            }
            test.input = Some(framed(&files::existing(&path)?, frame, cache)?);
        }
        [name, args @ ..] => {
            let generator = find_program(problem, &folder, name)?
                .or(find_program(problem, &folder, files::stem(Path::new(name)))?)
                .with_context(|| format!("there is no generator `{name}` in gen/"))?;
            test.recipe = Some(Recipe { frame: frame.clone(), ..Recipe::new(generator, args.into()) });
        }
        [] => bail!("the line names no generator"),
    }
    Ok(test)
}

fn framed(path: &Path, frame: &Frame, cache: &Cache) -> Result<PathBuf> {
    const NAME: &str = "framed.in";
    let Some([header, footer]) = frame.as_deref() else { return Ok(path.into()) };
    let mut key = Key::default();
    key.add(header).add(footer).add_content(path)?;
    let write = |folder: &Path| {
        files::replace(&folder.join(NAME), header.chain(files::open(path)?).chain(&footer[..]))
    };
    Ok(cache.data_folder(&key, write)?.join(NAME))
}
