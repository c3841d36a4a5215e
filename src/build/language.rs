//! Decides which language a source is written in.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{BuildError, Builder};
use crate::config::language::{Language, LanguageKind, Languages};
use crate::files::{self, shown};
use crate::model::{Form, Source};
use crate::{encoding, walk};

/// A language, and the reason for it as the log gives it.
type Choice = (Arc<Language>, &'static str);

impl Builder {
    pub fn language_of(&self, source: &Source) -> Result<Arc<Language>, BuildError> {
        Ok(self.choose_language(source)?.0)
    }

    pub(super) fn choose_language(&self, source: &Source) -> Result<Choice, BuildError> {
        let languages = &self.settings.languages;
        let (mut language, mut reason) = detect(source, languages)?;
        let package_has_pypy =
            source.rules.pypy && language.kind == LanguageKind::Python && language.stock_compile;
        if (package_has_pypy || site_has_only_pypy(source, &language)) && self.has_pypy() {
            language = languages.built_in_as(LanguageKind::PyPy).clone();
            reason = "its site or its package's system runs Python with PyPy";
        }
        if let Some(site) = source.rules.site {
            language = site.facts().adapt(language);
        }
        // PyPy claims no extension, so that it is not the default, but its files are Python's.
        if language.kind == LanguageKind::PyPy && language.extensions.is_empty() {
            let python = languages.built_in_as(LanguageKind::Python);
            Arc::make_mut(&mut language).extensions.clone_from(&python.extensions);
        }
        Ok((language, reason))
    }

    pub(super) fn has_pypy(&self) -> bool {
        let pypy = self.settings.languages.built_in_as(LanguageKind::PyPy);
        self.toolchain(&pypy.run[0], self.cache.root()).is_ok()
    }
}

fn detect(source: &Source, languages: &Languages) -> Result<Choice, BuildError> {
    let named = |name: &str| languages.named(name).cloned().map_err(BuildError::unavailable);
    let (file, reason) = match (&source.form, &source.language) {
        (Form::Scripted, _) => return Ok((Arc::new(script_language()), "it has a `build` or `run` script")),
        (Form::Outputs { .. }, _) => {
            return Ok((Arc::new(Language::new("outputs")), "the task is output-only"));
        }
        (Form::Cargo { .. }, _) => {
            return Ok((languages.built_in_as(LanguageKind::Rust).clone(), "it is in a Cargo package"));
        }
        (_, Some(name)) => return Ok((named(name)?, "--lang or its package says so")),
        (Form::File, _) => (source.path.clone(), "of its ending"),
        (Form::Folder, _) => (typical_file(&source.path, languages)?, "of the endings of its files"),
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
    if language.kind == LanguageKind::Python
        && let Some(name) = python_variant(&file)?
    {
        return Ok((named(name)?, "its `#!` line says so"));
    }
    Ok((language.clone(), reason))
}

/// Whether the site would run with PyPy what is Python by its extension. The user's own choices beat that.
pub fn site_has_only_pypy(source: &Source, language: &Language) -> bool {
    let is_as_built_in = language.stock_compile
        && language.flags.is_empty()
        && language.run.first() == language.compile.first();
    language.kind == LanguageKind::Python
        && source.language.is_none()
        && is_as_built_in
        && source.rules.site.is_some_and(|site| site.facts().pypy)
}

/// Returns the other Python that a file's `#!` line asks for.
fn python_variant(file: &Path) -> Result<Option<&'static str>> {
    let head = encoding::clean(files::read_head(file, 200)?);
    let head = String::from_utf8_lossy(&head);
    let Some(shebang) = head.lines().next().filter(|line| line.starts_with("#!")) else { return Ok(None) };
    Ok(["python2", LanguageKind::PyPy.name()].into_iter().find(|name| shebang.contains(name)))
}

/// Returns the language of a folder that brings its own `build` and `run` scripts.
fn script_language() -> Language {
    let script = |text: &str| ["sh", "-c", text, "{source_dir}"].map(String::from).to_vec();
    Language {
        compile: script(r#"cd "$0" && if [ -f build ]; then ./build; fi && chmod +x run"#),
        run: script(r#"exec "$0/run" "$@""#),
        ..Language::new("script")
    }
}

/// Finds the file that decides a folder's language, which is the first of the most common known kind.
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
        let is_cpp = name.is_some_and(|name| LanguageKind::named(name) == LanguageKind::Cpp);
        (name.is_some(), is_cpp, files::extension(path) != "txt", counts[&name])
    };
    paths.iter().rev().max_by_key(rank).cloned().with_context(|| format!("{} is empty", shown(folder)))
}
