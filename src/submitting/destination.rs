//! Writes a bundle where it costs the user no file.

use std::path::Path;

use anyhow::{Result, bail};

use super::BundleRequest;
use crate::bundle::{Bundle, mark, read_unchanged};
use crate::cache::Key;
use crate::discover::Tests;
use crate::engine::session::Session;
use crate::files::{self, shown};
use crate::formats::solutions;
use crate::model::Source;
use crate::model::events::Events;

pub struct Destination<'a> {
    pub request: &'a BundleRequest,
    pub session: &'a Session,
    pub source: &'a Source,
}

impl Destination<'_> {
    pub fn check(&self, bundle: &Bundle) -> Result<()> {
        // A package stands for its main file.
        let main = self.source.path.join("src/main.rs");
        let is_input = |path: &Path| {
            let mut inputs = bundle.files.iter().chain([&self.source.path, &main]);
            files::real(path)
                .is_ok_and(|real| inputs.any(|input| files::real(input).is_ok_and(|input| input == real)))
        };
        if let Some(path) = self.request.stdout.as_deref().filter(|path| is_input(path)) {
            let name = shown(path);
            if files::read_head(path, 1)?.is_empty() {
                bail!(
                    "the shell emptied {name} for `>` before judge could read it; get it back from your editor or from git, and use -o, which overwrites no source"
                );
            }
            bail!("stdout is {name}, which is part of the solution; name another file with -o");
        }

        let Some(path) = &self.request.output else { return Ok(()) };
        let name = shown(path);
        if is_input(path) {
            bail!("-o would replace {name}, which is part of the solution; name another file");
        }
        if path.is_dir() {
            bail!("-o names the folder {name}; name a file in it");
        }
        if solutions::is_helper(path) && self.session.settings().languages.of_file(path).is_some() {
            bail!("a file called {name} is taken for one of a problem's own programs; give -o another name");
        }
        let languages = &self.session.settings().languages;
        if let Some((other, own)) = languages.of_file(path).zip(languages.of_file(&self.source.path))
            && !own.has_extension(path)
        {
            bail!(
                "{name} would be taken for {}, and the solution is in {}; give -o its ending",
                other.name,
                own.name
            );
        }
        if path.symlink_metadata().is_ok() && !self.is_own(path) && !self.is_there_already(path, bundle) {
            let is_edited = read_unchanged(path).is_ok_and(|text| mark::is_marked(&text));
            let cause = if is_edited { "has been edited since it was bundled" } else { "is not a bundle" };
            bail!("-o would replace {name}, which {cause}; name another file, or remove it");
        }
        Ok(())
    }

    /// Whether the judge wrote this file, and nobody has changed it since.
    fn is_own(&self, path: &Path) -> bool {
        read_unchanged(path).is_ok_and(|text| {
            mark::is_intact(&text) || self.session.cache().note::<bool>(&note_name(path, &text)).is_some()
        })
    }

    /// A solution that needs no bundling is its own bundle, so a copy of it can stay as it is.
    fn is_there_already(&self, path: &Path, bundle: &Bundle) -> bool {
        let (there, own) = (files::read_bounded(path, files::TEXT_LIMIT), read_unchanged(&self.source.path));
        !bundle.is_changed && there.is_ok_and(|there| own.is_ok_and(|own| own == there))
    }

    /// Returns the file's name, or None if the bundle is for stdout.
    pub fn write(&self, text: &[u8], problem_folder: &Path, events: &Events) -> Result<Option<String>> {
        if let Some(path) = &self.request.output {
            let is_written = if self.is_own(path) {
                files::replace(path, text).map(|()| true)
            } else {
                files::create(path, text)
            }?;
            if !is_written && files::read_bounded(path, files::TEXT_LIMIT)? != text {
                bail!(
                    "-o would replace {}, which is not a bundle; name another file, or remove it",
                    shown(path)
                );
            }
            // A solution that is handed over unchanged has no first line to be known by.
            if is_written && !mark::is_intact(text) {
                self.session.cache().write_note(&note_name(path, text), &true)?;
            }
        }
        if let Some(path) = self.request.output.as_ref().or(self.request.stdout.as_ref())
            && self.is_taken_for_solution(path, problem_folder)
        {
            let hidden = path.with_file_name(format!("_{}", files::name(path)));
            events.warn(format!(
                "`judge run` will take {} for one more solution; it passes over a name such as {}",
                shown(path),
                shown(&hidden)
            ));
        }
        Ok(self.request.output.as_deref().map(shown))
    }

    fn is_taken_for_solution(&self, path: &Path, problem_folder: &Path) -> bool {
        let Ok(real) = files::real(path) else { return false };
        if self.session.settings().languages.of_file(path).is_none() {
            return false;
        }
        let targets = self.session.targets(&[problem_folder.display().to_string()], Tests::Required);
        let problems = targets.map(|targets| targets.problems).unwrap_or_default();
        let mut found = problems.iter().flat_map(|problem| &problem.solutions);
        found.any(|solution| files::real(&solution.source.path).is_ok_and(|path| path == real))
    }
}

fn note_name(path: &Path, text: &[u8]) -> String {
    let real = files::real(path).unwrap_or_else(|_| path.into());
    Key::default().add("handed over").add_path(&real).add(text).name()
}
