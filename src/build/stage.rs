//! Choosing the files that are copied into a build folder.
//!
//! Rust, C and C++ compilers report what they read, and compile a single file where it is. Every
//! other program is a copy of its source and of the library files that the source names.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::library::Library;
use super::{Builder, java};
use crate::cache::Key;
use crate::config::language::{Language, Languages};
use crate::files::{self, OnPath, shown};
use crate::model::{Form, Source};
use crate::units::{MIB, show_size};
use crate::{encoding, walk};

const SIZE_LIMIT: usize = 256 * MIB as usize;

pub struct StagedFile {
    pub origin: PathBuf,
    pub content: Vec<u8>,
}

#[derive(Default)]
pub struct Stage {
    /// By their paths below the build's `src` folder.
    pub files: BTreeMap<String, StagedFile>,
    pub main: String,
    size: usize,
}

/// The language of a folder that brings its own `build` and `run` scripts.
pub fn script_language() -> Language {
    let script = |text: &str| ["sh", "-c", text, "{source_dir}"].map(String::from).to_vec();
    Language {
        name: "script".into(),
        compile: script(r#"cd "$0" && if [ -f build ]; then ./build; fi && chmod +x run"#),
        run: script(r#"exec "$0/run" "$@""#),
        time_factor: 1.0,
        ..Language::default()
    }
}

/// The file that tells a folder's language: one of the most common known kind.
pub fn telling_file(folder: &Path, languages: &Languages) -> Result<PathBuf> {
    let paths = walk::files_below(folder)?;
    let kind = |path: &Path| languages.of_file(path).map(|language| &language.name);
    let mut counts = BTreeMap::new();
    paths.iter().for_each(|path| *counts.entry(kind(path)).or_insert(0) += 1);
    // C++ compiles C as well, but not the reverse.
    let rank = |path: &&PathBuf| {
        let kind = kind(path);
        (
            kind.is_some(),
            kind.is_some_and(|name| name == "cpp"),
            files::extension(path) != "txt",
            counts[&kind],
        )
    };
    paths.iter().rev().max_by_key(rank).cloned().with_context(|| format!("{} is empty", shown(folder)))
}

impl Stage {
    pub fn of(builder: &Builder, source: &Source, language: &Language, follow_names: bool) -> Result<Self> {
        let mut stage = Self::default();
        let overlay = source.overlays.iter().flat_map(|root| {
            [&language.name, &format!("{}3", language.name), "default"].map(|name: &str| root.join(name))
        });
        let overlay = overlay.into_iter().find(|folder| folder.is_dir());
        if source.form == Form::File {
            stage.add_single_file(builder, source, language, overlay.is_none(), follow_names)?;
        } else {
            stage.add_folder(&source.path)?;
        }
        let mut drivers = Vec::new();
        if let Some(overlay) = overlay {
            drivers = stage.add_folder(&overlay)?;
        }
        for file in stage.files.values_mut() {
            for (name, value) in source.constants.iter() {
                if let Ok(text) = std::str::from_utf8(&file.content) {
                    file.content = text.replace(&format!("{{{{{name}}}}}"), value).into();
                }
            }
        }
        stage.choose_main(source, language, &drivers);
        Ok(stage)
    }

    fn add(&mut self, name: String, origin: &Path, content: Vec<u8>) -> Result<()> {
        self.size += content.len();
        if self.size > SIZE_LIMIT {
            bail!("{} takes its program past the limit of {}", shown(origin), show_size(SIZE_LIMIT as u64));
        }
        self.files.insert(name, StagedFile { origin: origin.into(), content });
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path) -> Result<Vec<String>> {
        let mut names = Vec::new();
        for path in walk::files_below(folder)? {
            names.push(files::relative(&path, folder).unwrap_or_default());
            self.add(names[names.len() - 1].clone(), &path, files::read_bounded(&path, SIZE_LIMIT as u64)?)?;
        }
        Ok(names)
    }

    fn add_single_file(
        &mut self,
        builder: &Builder,
        source: &Source,
        language: &Language,
        rename: bool,
        follow_names: bool,
    ) -> Result<()> {
        let mut content = files::read_bounded(&source.path, files::TEXT_LIMIT)?;
        if encoding::has_bom(&content) {
            content = encoding::clean(content);
        }
        let text = String::from_utf8_lossy(&content).into_owned();
        let named = if follow_names { named_files(builder, source, language, &text)? } else { Vec::new() };
        // Paths such as ../lib/io.js keep working, because the copy starts far enough up.
        let beside = files::parent(&source.path);
        let is_local = |base: &&PathBuf| *base == beside;
        let locals = || named.iter().filter(|(_, base)| is_local(&base)).map(|(path, _)| path);
        let top = beside.ancestors().find(|top| locals().all(|path| path.starts_with(top))).unwrap_or(beside);
        let prefix = files::relative(beside, top)
            .filter(|path| !path.is_empty())
            .map(|path| path + "/")
            .unwrap_or_default();
        for (path, base) in &named {
            let name = if is_local(&base) {
                files::relative(path, top)
            } else {
                files::relative(path, base).map(|name| format!("{prefix}{name}"))
            };
            if let Some(name) = name {
                self.add(name, path, files::read_bounded(path, files::TEXT_LIMIT)?)?;
            }
        }
        let name = match language.source_name.as_deref() {
            Some(name) if name.contains("{public_class}") => {
                name.replace("{public_class}", java::public_class(&text).unwrap_or("Main"))
            }
            Some(name) if rename => name.into(),
            _ => files::name(&source.path).into(),
        };
        self.main = prefix + &name;
        self.add(self.main.clone(), &source.path, content)
    }

    /// `drivers` came with the problem; one of them with a main file's name takes over.
    fn choose_main(&mut self, source: &Source, language: &Language, drivers: &[String]) {
        let rank = |name: &&String| {
            let is_named_main = ["__main__", "main", "Main"].contains(&files::stem(Path::new(name)));
            let is_entry = source
                .entry
                .as_ref()
                .is_some_and(|entry| entry == *name || entry == files::stem(Path::new(name)));
            let stem = files::stem(Path::new(name)).as_bytes();
            let mut others = self
                .files
                .iter()
                .filter(|(other, _)| other != name && language.has_extension(Path::new(other)));
            let is_imported = self.files.len() <= 200
                && others.any(|(_, file)| memchr::memmem::find(&file.content, stem).is_some());
            (
                is_named_main && drivers.contains(name),
                is_entry,
                **name == self.main,
                is_named_main,
                !is_imported,
            )
        };
        let candidates =
            self.files.keys().filter(|name| **name == self.main || language.has_extension(Path::new(name)));
        self.main =
            candidates.rev().max_by_key(rank).or(self.files.keys().next()).cloned().unwrap_or_default();
    }

    /// What `{source}` stands for in each run of the compiler.
    pub fn compiled(&self, source: &Source, language: &Language) -> Vec<Vec<&String>> {
        let is_interpreted = language.run.iter().any(|word| word == "{source}");
        let whole = (language.whole_program || is_interpreted)
            && (source.form != Form::File || source.overlays.is_some());
        let is_c_beside_cpp = |name: &str| language.name == "cpp" && name.ends_with(".c");
        let is_source =
            |name: &&String| whole && (language.has_extension(Path::new(name)) || is_c_beside_cpp(name));
        let names = self.files.keys().filter(|name| **name == self.main || is_source(name));
        // A syntax check, such as Node's, may look at its first file only.
        if language.whole_program { vec![names.collect()] } else { names.map(|name| vec![name]).collect() }
    }

    pub fn add_to(&self, key: &mut Key) {
        self.files.iter().for_each(|(name, file)| _ = key.add(name).add(&file.content));
        key.add(&self.main);
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        for (name, file) in &self.files {
            let path = folder.join(name);
            files::make_folder(files::parent(&path))?;
            std::fs::write(&path, &file.content)
                .and_then(|()| files::make_executable(&path))
                .on("write", &path)?;
        }
        Ok(())
    }
}

/// The library files that `text` names, directly or through others, each with the folder searched.
fn named_files(
    builder: &Builder,
    source: &Source,
    language: &Language,
    text: &str,
) -> Result<Vec<(PathBuf, PathBuf)>> {
    let beside = files::parent(&source.path);
    let bases: Vec<&Path> = [beside]
        .into_iter()
        .chain(source.include_dirs.iter().chain(&builder.settings.include_paths).map(PathBuf::as_path))
        .collect();
    // A rival solution called heapq.py must not stand in for the standard module.
    let among_solutions =
        builder.settings.workspace.as_ref().is_some_and(|w| beside.starts_with(&w.solutions));
    let is_rival =
        |path: &Path| among_solutions && files::parent(path) == beside && !files::name(path).starts_with('_');
    let mut library = None;
    let mut seen = HashSet::from([source.path.clone()]);
    let (mut found, mut unread) = (Vec::new(), vec![(text.to_owned(), beside.to_owned(), beside)]);
    while let Some((text, folder, own_base)) = unread.pop() {
        let searched =
            [(folder.as_path(), own_base)].into_iter().chain(bases.iter().map(|&base| (base, base)));
        for (place, base) in searched
            .filter(|(place, _)| !place.as_os_str().is_empty())
            .collect::<std::collections::BTreeSet<_>>()
        {
            for path in
                possible_names(&text, language).into_iter().flat_map(|name| resolve(name, place, language))
            {
                let path = files::absolute(&path)?;
                let library = library.get_or_insert_with(|| Library::of(builder, source));
                if !is_rival(&path) && library.allows(&path) && seen.insert(path.clone()) {
                    unread.push((files::read_text(&path)?, files::parent(&path).into(), base));
                    found.push((path, base.to_owned()));
                }
            }
        }
    }
    // Where two folders hold the same name, the first searched is copied last, and wins.
    found.sort_by_key(|(_, base)| std::cmp::Reverse(bases.iter().position(|known| known == base)));
    Ok(found)
}

fn possible_names<'a>(text: &'a str, language: &Language) -> HashSet<&'a str> {
    let imports = |line: &&str| {
        language.imports.as_ref().is_none_or(|words| words.iter().any(|word| line.contains(word)))
    };
    let words = text
        .lines()
        .filter(imports)
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)));
    let with_module =
        words.flat_map(|word| [word, word.trim_start_matches('.').split('.').next().unwrap_or(word)]);
    with_module.filter(|word| word.contains(|c: char| c.is_alphabetic()) && !word.starts_with('/')).collect()
}

/// The files that a word can mean: itself, itself with an extension, or the sources in a folder.
fn resolve(name: &str, place: &Path, language: &Language) -> Vec<PathBuf> {
    let path = place.join(name);
    let python = [String::from("py")];
    let extensions = if language.extensions.is_empty() { &python[..] } else { &language.extensions };
    let mut paths: Vec<_> =
        extensions.iter().map(|extension| place.join(format!("{name}.{extension}"))).collect();
    if path.is_dir() {
        let is_source =
            |file: &PathBuf| extensions.iter().any(|extension| extension == files::extension(file));
        paths.extend(walk::files_below(&path).unwrap_or_default().into_iter().filter(is_source));
    } else if name.contains('.') {
        paths.push(path);
    }
    paths.retain(|path| path.is_file());
    paths
}
