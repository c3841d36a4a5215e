//! Which language a source is written in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{BuildError, outputs};
use crate::config::language::{Language, Languages};
use crate::files::{self, shown};
use crate::model::{Form, Source};
use crate::{encoding, walk};

pub fn detect(source: &Source, languages: &Languages) -> Result<Arc<Language>, BuildError> {
    let named = |name: &str| languages.named(name).cloned().map_err(BuildError::unavailable);
    let file = match (&source.form, &source.language) {
        (Form::Scripted, _) => return Ok(Arc::new(script_language())),
        (Form::Outputs { .. }, _) => return Ok(Arc::new(outputs::language())),
        (Form::Cargo { .. }, _) => return named("rust"),
        (_, Some(name)) => return named(name),
        (Form::File, _) => source.path.clone(),
        (Form::Folder, _) => typical_file(&source.path, languages)?,
    };

    let Some(language) = languages.of_file(&file) else {
        let extension = files::extension(&file);
        let is_misnamed =
            ["", "txt"].contains(&extension) || languages.named(&extension.to_lowercase()).is_ok();
        let remedy = if is_misnamed && !source.is_tool {
            "rename it, or name its language with --lang"
        } else {
            "[languages] in judge.toml can add one"
        };
        let kind =
            if extension.is_empty() { "files with no ending".into() } else { format!(".{extension} files") };
        return Err(BuildError::unavailable(format!("no language is known for {kind}; {remedy}")));
    };
    if language.name == "python"
        && let Some(name) = python_variant(&file)?
    {
        return named(name);
    }
    Ok(language.clone())
}

/// Whether the site would run with PyPy what is Python by its extension. The user's own choices beat that.
pub fn site_has_only_pypy(source: &Source, language: &Language) -> bool {
    let is_as_built_in = language.stock_compile
        && language.flags.is_empty()
        && language.run.first() == language.compile.first();
    language.name == "python"
        && source.language.is_none()
        && is_as_built_in
        && source.rules.site.is_some_and(|site| site.facts().pypy)
}

/// PyPy claims no extension, so that it is not the default, but its files are Python's.
pub fn with_python_extensions(mut language: Arc<Language>, languages: &Languages) -> Arc<Language> {
    if language.name == "pypy"
        && language.extensions.is_empty()
        && let Ok(python) = languages.named("python")
    {
        Arc::make_mut(&mut language).extensions.clone_from(&python.extensions);
    }
    language
}

/// The other Python that a file's `#!` line asks for.
fn python_variant(file: &Path) -> Result<Option<&'static str>> {
    let head = encoding::clean(files::read_head(file, 200)?);
    let head = String::from_utf8_lossy(&head);
    let Some(shebang) = head.lines().next().filter(|line| line.starts_with("#!")) else { return Ok(None) };
    Ok(["python2", "pypy"].into_iter().find(|name| shebang.contains(name)))
}

/// The language of a folder that brings its own `build` and `run` scripts.
fn script_language() -> Language {
    let script = |text: &str| ["sh", "-c", text, "{source_dir}"].map(String::from).to_vec();
    Language {
        name: "script".into(),
        compile: script(r#"cd "$0" && if [ -f build ]; then ./build; fi && chmod +x run"#),
        run: script(r#"exec "$0/run" "$@""#),
        time_factor: 1.0,
        ..Language::default()
    }
}

/// The file that decides a folder's language: the first of the most common known kind.
fn typical_file(folder: &Path, languages: &Languages) -> Result<PathBuf> {
    let paths = walk::files_below(folder)?;
    let language_name = |path: &Path| languages.of_file(path).map(|language| &language.name);

    let mut counts = BTreeMap::new();
    for path in &paths {
        *counts.entry(language_name(path)).or_insert(0) += 1;
    }

    let rank = |path: &&PathBuf| {
        let name = language_name(path);
        // C++ compiles C as well, but not the reverse.
        let is_cpp = name.is_some_and(|name| name == "cpp");
        (name.is_some(), is_cpp, files::extension(path) != "txt", counts[&name])
    };
    paths.iter().rev().max_by_key(rank).cloned().with_context(|| format!("{} is empty", shown(folder)))
}
