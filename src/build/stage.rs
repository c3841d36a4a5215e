//! Chooses the files that are copied into a build folder, which together are called the stage.
//!
//! Rust, C and C++ compilers report what they read, and compile a single file where it is, unless its
//! text has to be changed or it has a Rust module from an include path. Every other program is a copy of
//! its source and of the library files it needs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::graders;
use crate::config::language::{Language, LanguageKind, is_header};
use crate::files::{self, OnPath, shown};
use crate::model::{Form, Graders, Source};
use crate::syntax::{self, Code, Import};
use crate::units::{MIB, show_size};
use crate::{encoding, walk};

const SIZE_LIMIT: usize = 256 * MIB as usize;
/// With more files, searching each for the names of all the others would be too slow.
const IMPORT_SEARCH_LIMIT: usize = 200;

#[derive(Clone)]
pub struct ImportedFile {
    pub path: PathBuf,
    /// This is the source's folder, or the include folder that led to this file.
    pub base: PathBuf,
}

#[derive(Clone)]
pub struct StagedFile {
    pub origin: PathBuf,
    pub content: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Stage {
    /// The keys are the paths below the build's `src` folder.
    pub files: BTreeMap<String, StagedFile>,
    pub main: String,
    /// The problem has laid code of its own over the program.
    pub has_grader: bool,
    /// These are the files that are here only because another needs them.
    pub library: BTreeSet<String>,
    size: usize,
}

impl Stage {
    /// `find_imported` is given a lone file's text, and returns the other files that it needs.
    pub fn of(
        source: &Source,
        language: &Language,
        find_imported: impl FnOnce(&[u8]) -> Vec<ImportedFile>,
    ) -> Result<Self> {
        let mut stage = Self::default();
        let overlay = overlay_folder(source, language);

        if source.form == Form::File {
            let content = read_without_bom(&source.path)?;
            let text = String::from_utf8_lossy(&content);
            let folder =
                stage.add_imported(files::parent(&source.path), &find_imported(&content), language)?;
            stage.main = format!("{folder}{}", staged_name(source, language, &text)?);
            stage.add(stage.main.clone(), &source.path, content)?;
        } else {
            stage.add_folder(&source.path, language)?;
        }
        let grader_files = match overlay {
            Some(overlay) => stage.add_folder(&overlay, language)?,
            None => Vec::new(),
        };

        stage.has_grader = grader_files.iter().any(|name| language.has_extension(Path::new(name)));

        stage.fill_constants(source);
        let grader = match &source.graders {
            Some(graders) => stage.add_grader(graders, language)?,
            None => None,
        };
        stage.main = grader.unwrap_or_else(|| stage.choose_main(source, language, &grader_files));
        Ok(stage)
    }

    /// Puts the grader beside the solution, and returns its name there.
    fn add_grader(&mut self, graders: &Graders, language: &Language) -> Result<Option<String>> {
        let solution = self.main.clone();
        let folder = solution.rfind('/').map_or("", |at| &solution[..=at]);
        let name_of = |path: &Path| format!("{folder}{}", files::name(path));
        let main = graders::main_for(graders, language);
        // A template for contestants may lie among them, under the very name of the solution.
        for path in graders.others.iter().filter(|path| name_of(path) != solution).chain(main) {
            self.add(name_of(path), path, read(path, language)?)?;
        }
        Ok(main.map(|path| name_of(path)))
    }

    fn add(&mut self, name: String, origin: &Path, content: Vec<u8>) -> Result<()> {
        self.size += content.len();
        if self.size > SIZE_LIMIT {
            bail!("{} takes its program past the limit of {}", shown(origin), show_size(SIZE_LIMIT as u64));
        }
        self.library.remove(&name);
        self.files.insert(name, StagedFile { origin: origin.into(), content });
        Ok(())
    }

    /// Returns the names that it added.
    fn add_folder(&mut self, folder: &Path, language: &Language) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for path in walk::files_below(folder)? {
            let name = files::relative(&path, folder).unwrap_or_default();
            self.add(name.clone(), &path, read(&path, language)?)?;
            names.push(name);
        }
        Ok(names)
    }

    /// Returns what stands for `source_folder` in the copy: nothing, or a path that ends in `/`.
    fn add_imported(
        &mut self,
        source_folder: &Path,
        imported: &[ImportedFile],
        language: &Language,
    ) -> Result<String> {
        // Paths such as ../lib/io.js keep working, because the copy starts far enough up.
        let is_local = |file: &ImportedFile| file.base == source_folder;
        let holds_local_files = |top: &&Path| {
            imported.iter().filter(|file| is_local(file)).all(|file| file.path.starts_with(top))
        };
        let top = source_folder.ancestors().find(holds_local_files).unwrap_or(source_folder);
        let mut prefix = files::relative(source_folder, top).unwrap_or_default();
        if !prefix.is_empty() {
            prefix.push('/');
        }

        for file in imported {
            let name = if is_local(file) {
                files::relative(&file.path, top)
            } else {
                files::relative(&file.path, &file.base).map(|name| format!("{prefix}{name}"))
            };
            if let Some(name) = name {
                self.add(name.clone(), &file.path, read(&file.path, language)?)?;
                self.library.insert(name);
            }
        }
        Ok(prefix)
    }

    /// Replaces each `{{name}}` in the problem's own files that are text. In a user's, that may be code.
    fn fill_constants(&mut self, source: &Source) {
        for file in self.files.values_mut().filter(|file| file.origin.starts_with(&source.home)) {
            for (name, value) in source.constants.iter() {
                if let Ok(text) = std::str::from_utf8(&file.content) {
                    file.content = text.replace(&format!("{{{{{name}}}}}"), value).into();
                }
            }
        }
    }

    /// `grader_files` came with the problem; one of them with a main file's name takes over.
    fn choose_main(&self, source: &Source, language: &Language, grader_files: &[String]) -> String {
        let rank = |&name: &&String| {
            let stem = files::stem(Path::new(name));
            let is_named_main = ["__main__", "main", "Main"].contains(&stem);
            let is_grader_main = is_named_main && grader_files.contains(name);
            let is_entry = source.entry.as_ref().is_some_and(|entry| entry == name || entry == stem);
            (is_grader_main, is_entry, *name == self.main, is_named_main, !self.is_mentioned(name, language))
        };

        let candidates =
            self.files.keys().filter(|name| **name == self.main || language.has_extension(Path::new(name)));
        // The order is reversed, so that the first of equals wins.
        let best = candidates.rev().max_by_key(rank);
        best.or(self.files.keys().next()).cloned().unwrap_or_default()
    }

    /// Whether another source file mentions this one.
    pub fn is_mentioned(&self, name: &str, language: &Language) -> bool {
        if self.files.len() > IMPORT_SEARCH_LIMIT {
            return false;
        }
        let stem = files::stem(Path::new(name));
        self.files
            .iter()
            .filter(|(other, _)| *other != name && language.has_extension(Path::new(other)))
            .any(|(_, file)| memchr::memmem::find(&file.content, stem.as_bytes()).is_some())
    }

    /// Lists the files that are compiled as parts of others, and so must not be compiled by themselves.
    fn included(&self, language: &Language) -> Vec<Import> {
        let is_searched =
            |file: &&StagedFile| language.has_extension(&file.origin) || is_c_or_header(&file.origin);
        let files = self.files.values().filter(is_searched);
        files.flat_map(|file| syntax::c::imports(&String::from_utf8_lossy(&file.content))).collect()
    }

    /// Returns what `{source}` stands for in each run of the compiler.
    pub fn compiler_runs(&self, source: &Source, language: &Language) -> Vec<Vec<&String>> {
        let is_interpreted = language.run.iter().any(|word| word == "{source}");
        let has_many_files = source.form != Form::File || source.is_combined();
        let compiles_all = has_many_files && (language.whole_program || is_interpreted);
        let included = if compiles_all && self.files.len() <= IMPORT_SEARCH_LIMIT {
            self.included(language)
        } else {
            Vec::new()
        };
        let is_source = |name: &str| {
            let is_c_for_cpp = language.kind == LanguageKind::Cpp && name.ends_with(".c");
            (language.has_extension(Path::new(name)) || is_c_for_cpp)
                && !self.library.contains(name)
                && !included.iter().any(|import| is_named_by(name, import))
        };
        let names = self.files.keys().filter(|name| **name == self.main || (compiles_all && is_source(name)));

        // A syntax check, such as Node's, may look at its first file only.
        if language.whole_program { vec![names.collect()] } else { names.map(|name| vec![name]).collect() }
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        for (name, file) in &self.files {
            let path = folder.join(name);
            files::make_folder(files::parent(&path))?;
            std::fs::write(&path, &file.content).on("write", &path)?;
            files::make_executable(&path).on("write", &path)?;
        }
        Ok(())
    }
}

/// Returns the problem's files for this language, which are laid over the program's own.
fn overlay_folder(source: &Source, language: &Language) -> Option<PathBuf> {
    let root = source.overlays.as_ref()?;
    // Packages call Python `python3`.
    let name = if language.kind.is_python() { LanguageKind::Python.name() } else { &language.name };
    let names = [name, &format!("{name}3"), "default"];
    names.into_iter().map(|name| root.join(name)).find(|folder| folder.is_dir())
}

/// Code loses its BOM and becomes UTF-8. Data stays as it is.
fn read(path: &Path, language: &Language) -> Result<Vec<u8>> {
    let content = files::read_bounded(path, SIZE_LIMIT as u64)?;
    if !encoding::has_bom(&content) {
        return Ok(content);
    }
    let clean = encoding::clean(content.clone());
    let is_code = language.has_extension(path) || is_c_or_header(path) || clean.starts_with(b"#!");
    Ok(if is_code { clean } else { content })
}

/// Whether an include such as `"../lib/io.c"` may mean the staged file `lib/io.c`.
fn is_named_by(name: &str, import: &Import) -> bool {
    let Import::File(path) = import else { return false };
    Path::new(name).ends_with(path.trim_start_matches(['.', '/']))
}

fn is_c_or_header(path: &Path) -> bool {
    is_header(path) || LanguageKind::of_file(path) == LanguageKind::C
}

fn read_without_bom(path: &Path) -> Result<Vec<u8>> {
    let content = files::read_bounded(path, files::TEXT_LIMIT)?;
    Ok(if encoding::has_bom(&content) { encoding::clean(content) } else { content })
}

/// Returns the name of a single file's copy. Under an overlay it keeps its own, by which a grader may import it.
fn staged_name(source: &Source, language: &Language, text: &str) -> Result<String> {
    Ok(match (language.source_name.as_deref(), &source.graders) {
        (Some(name), _) if name.contains("{public_class}") => {
            name.replace("{public_class}", file_class(text, files::stem(&source.path)))
        }
        (_, Some(graders)) => graders::solution_file(graders, language, &source.path)?,
        (Some(name), _) if overlay_folder(source, language).is_none() => name.into(),
        _ => files::name(&source.path).into(),
    })
}

/// Returns the class after which the copy of a Java file called `stem` is named.
fn file_class<'a>(text: &'a str, stem: &'a str) -> &'a str {
    let classes = Code::new(text, LanguageKind::Java).top_classes();
    let public = classes.iter().find(|class| class.is_public);
    public.or(classes.iter().find(|class| class.name == stem)).map_or("Main", |class| class.name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_is_found_past_decoys() {
        let source = r#"// public class A
            /* public class B */ class C { public class D {} String s = "} public class E \""; char c = '}'; }
            public final class Answer {}"#;
        assert_eq!(file_class(source, "a"), "Answer");
        assert_eq!(file_class("class Main { public static class Inner {} }", "a"), "Main");
    }
}
