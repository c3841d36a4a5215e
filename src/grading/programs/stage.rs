//! Copying one program of a student's into a folder that holds nothing else, and hiding that folder afterwards.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::builds::{Build, Project};
use super::cargo::Package;
use super::links::SearchFolder;
use super::source_file::SourceFile;
use super::{common_folder, folder_of, followed, inside, name_of, upwards};
use crate::cache::{Cache, Key};
use crate::config::MANIFEST;
use crate::config::language::LanguageKind;
use crate::files::{self, OnPath, shown};
use crate::formats::programs;
use crate::grading::unpack::NODE_MANIFEST;
use crate::model::cause::{HiddenPaths, Remark, RunCause};
use crate::model::results::Run;
use crate::model::{Form, Problem, Source};

const PYTHON_STARTER: &str = "start-package.py";

/// A program's files as they lie in its folder.
struct Layout<'a> {
    /// The folder of the hand-in that the program's folder stands for.
    root: &'a str,
    /// All the files are put into this folder, unless it is empty.
    wrapper: String,
    contents: BTreeMap<String, Cow<'a, [u8]>>,
}

impl Layout<'_> {
    /// Returns the place of a file or a folder of the hand-in.
    fn place(&self, path: &str) -> String {
        followed(&self.wrapper, inside(path, self.root).unwrap_or_default()).unwrap_or_default()
    }

    /// Java's public class must be in a file of its name, whatever the student has renamed that to.
    fn place_of(&self, file: &SourceFile) -> String {
        let renamed =
            file.public_class.as_ref().and_then(|class| followed(file.folder(), &format!("{class}.java")));
        self.place(renamed.as_ref().unwrap_or(&file.plain_path))
    }
}

/// Copies a build to a folder that is named by its content, so grading again builds nothing. `manifests` holds the
/// text of each Cargo.toml and package.json of the hand-in.
pub fn stage(
    build: &Build,
    project: &Project,
    manifests: &BTreeMap<String, Vec<u8>>,
    problem: &Problem,
    cache: &Cache,
) -> Result<Source> {
    let files: Vec<_> = build.files.iter().map(|&index| &project.files[index]).collect();
    let (main, home) = (files[0], &problem.folder);
    let python_package = python_package(&files);
    let folders =
        files.iter().map(|file| file.folder()).chain(build.search.iter().map(|it| it.folder.as_str()));
    let root = common_folder(folders.chain(python_package));
    let mut layout = Layout { root, wrapper: String::new(), contents: BTreeMap::new() };
    if python_package == Some(root) {
        layout.wrapper = if root.is_empty() { "program".into() } else { name_of(root).replace('.', "_") };
    }
    for file in &files {
        layout.contents.entry(layout.place_of(file)).or_insert(Cow::from(&file.content));
    }

    let (mut entry, mut flags) = (layout.place_of(main), Vec::new());
    let mut is_cargo = false;
    match main.kind() {
        LanguageKind::C | LanguageKind::Cpp => {
            let option = |search: &SearchFolder| if search.is_last { "-idirafter" } else { "-iquote" };
            let flag = |search| format!("{}{{dir}}/src/{}", option(search), layout.place(&search.folder));
            flags = build.search.iter().map(flag).collect();
        }
        LanguageKind::Python | LanguageKind::PyPy
            if python_package.is_some() || build.search.iter().any(|it| it.folder != main.folder()) =>
        {
            let starter = python_starter(&layout, main, python_package, &build.search)?;
            entry = PYTHON_STARTER.into();
            layout.contents.insert(entry.clone(), starter.into_bytes().into());
        }
        LanguageKind::Rust => match Package::around(project.packages, &main.plain_path) {
            // A grader is built with one file, and not by cargo.
            Some(package)
                if problem.provided.graders.is_none()
                    && files[1..].iter().any(|file| file.plain_path == package.library_path) =>
            {
                let manifest = package.manifest_for(&entry, &layout.place(&package.library_path));
                layout.contents.insert(MANIFEST.into(), manifest.into_bytes().into());
                is_cargo = true;
            }
            package => {
                flags.extend(package.and_then(|it| it.edition).map(|year| format!("--edition={year}")))
            }
        },
        // The nearest manifest says whether a .js file is an ES module.
        LanguageKind::JavaScript => {
            let nearest =
                upwards(main.folder()).find_map(|folder| manifests.get(&followed(folder, NODE_MANIFEST)?));
            let manifest = nearest.and_then(|text| serde_json::from_slice::<serde_json::Value>(text).ok());
            if manifest.is_some_and(|manifest| manifest["type"] == "module") {
                layout.contents.insert(NODE_MANIFEST.into(), br#"{"type":"module"}"#.into());
            }
        }
        _ => {}
    }

    let folder = write(&layout, cache)?;
    let source = if is_cargo {
        Source { form: Form::Cargo { package: folder.clone() }, ..programs::plain(&folder.join(entry), home) }
    } else if layout.contents.len() == 1 {
        programs::plain(&folder.join(entry), home)
    } else {
        Source { entry: Some(entry), ..programs::plain(&folder, home) }
    };
    Ok(Source { flags, ..source })
}

fn write(layout: &Layout, cache: &Cache) -> Result<PathBuf> {
    let mut key = Key::default();
    key.add("hand-in").add_all(layout.contents.keys()).add_all(layout.contents.values());
    cache.data_folder(&key, |folder| {
        for (name, content) in &layout.contents {
            let path = folder.join(name);
            files::make_folder(files::parent(&path))?;
            std::fs::write(&path, content).on("copy", Path::new(name))?;
        }
        Ok(())
    })
}

/// Returns the folder of the outermost package around a main file that has a relative import, and so must be run as a
/// module. The main file is the first of `files`.
fn python_package<'a>(files: &[&'a SourceFile]) -> Option<&'a str> {
    let main = files[0];
    let levels =
        main.imports.iter().map(|import| import.name().bytes().take_while(|&byte| byte == b'.').count());
    let levels_up = levels.max().filter(|_| main.kind().is_python() && files.len() > 1)?.checked_sub(1)?;
    let is_package =
        |folder: &&str| files.iter().any(|file| file.name() == "__init__.py" && file.folder() == *folder);
    let innermost = upwards(main.folder()).nth(levels_up)?;
    Some(upwards(innermost).skip(1).take_while(is_package).last().unwrap_or(innermost))
}

/// Writes a script that starts a program as `python -m` or an editor would, with the folders that its imports need.
fn python_starter(
    layout: &Layout,
    main: &SourceFile,
    package: Option<&str>,
    search: &[SearchFolder],
) -> Result<String> {
    let places = |is_last: bool| -> Vec<_> {
        search.iter().filter(|it| it.is_last == is_last).map(|it| layout.place(&it.folder)).collect()
    };
    let (mut first, mut last) = (places(false), places(true));
    last.push(layout.place(main.folder()));
    let file = layout.place_of(main);
    // A string of JSON's is also one of Python's.
    let start = match package.map(|package| layout.place(package)) {
        Some(package) => {
            let above = folder_of(&package);
            first.insert(0, above.into());
            let module =
                inside(&file, above).and_then(|path| Some(path.rsplit_once('.')?.0.replace('/', ".")));
            format!("run_module({}, alter_sys=True", serde_json::to_string(&module)?)
        }
        None => format!("run_path(place({})", serde_json::to_string(&file)?),
    };
    let (first, last) = (serde_json::to_string(&first)?, serde_json::to_string(&last)?);
    Ok(format!(
        "import os, runpy, sys\n\
         def place(path): return os.path.join(os.path.dirname(os.path.abspath(__file__)), path)\n\
         sys.path[:] = [*map(place, {first}), *sys.path[1:], *map(place, {last})]\n\
         runpy.{start}, run_name=\"__main__\")\n"
    ))
}

/// Makes a run's messages call the student's files by their own names, and leaves out advice for setters.
pub fn tidy_messages(run: &mut Run, source: &Source, cache: &Cache) {
    let folder = match &source.form {
        Form::Cargo { package } => package,
        Form::File => files::parent(&source.path),
        _ => &source.path,
    };
    let folder = folder.join("");
    // A linker also names its own files in the cache, whose path is the teacher's own affair.
    let shown_folder = shown(&folder) + std::path::MAIN_SEPARATOR_STR;
    let hidden = HiddenPaths(vec![
        folder.display().to_string(),
        shown_folder,
        cache.root().join("").display().to_string(),
    ]);

    run.compiler_warnings = hidden.remove_from(std::mem::take(&mut run.compiler_warnings));
    match &mut run.cause {
        RunCause::Test { explanation, .. } => explanation.hidden = hidden.clone(),
        RunCause::Quoted(message) => {
            let file = message.location.as_mut().map(|location| &mut location.file);
            for text in file.into_iter().chain([&mut message.text]) {
                *text = hidden.remove_from(std::mem::take(text));
            }
        }
        RunCause::Nothing | RunCause::Shortfall(_) | RunCause::FailFast => {}
    }
    for test in run.tests.iter_mut().filter(|test| test.verdict.is_failure()) {
        test.explanation.remarks.retain(|remark| !matches!(remark, Remark::Suggestion { .. }));
        test.explanation.hidden = hidden.clone();
        if let Some(evidence) = &mut test.evidence {
            evidence.stderr = hidden.remove_from(std::mem::take(&mut evidence.stderr));
        }
    }
}
