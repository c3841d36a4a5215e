//! Holds the languages as data: the built-in ones, changed or added to by `[languages.NAME]`.

mod kind;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use serde::Deserialize;

use super::toml_file::resolve_path;
use super::values::{Edition, Factor, FileName, Size, Standard};
use crate::files;
use crate::text::did_you_mean;
pub use kind::{HEADER_ENDINGS, LanguageKind, is_header};

/// A command or an environment value may hold these names between braces.
const PLACEHOLDERS: [&str; 10] = [
    "source",
    "source_dir",
    "binary",
    "dir",
    "cache",
    "main_class",
    "memory_mb",
    "heap_mb",
    "young_mb",
    "stack_kb",
];

/// This is a word of `compile` that says where the flags go, if not at the end.
const FLAGS_PLACE: &str = "{flags}";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageFile {
    extensions: Option<Vec<String>>,
    pub(super) compile: Option<Vec<String>>,
    flags: Option<Vec<String>>,
    debug_flags: Option<Vec<String>>,
    pub(super) run: Option<Vec<String>>,
    time_factor: Option<Factor>,
    pub(super) processes: Option<bool>,
    env: Option<BTreeMap<String, String>>,
    pub(super) readable: Option<Vec<PathBuf>>,
    base_memory: Option<Size>,
    out_of_memory: Option<Vec<String>>,
    crashed: Option<Vec<String>>,
    source_name: Option<FileName>,
    whole_program: Option<bool>,
    imports: Option<Vec<String>>,
    pub(super) template: Option<PathBuf>,
    pub(super) dependencies: Option<toml::Table>,
    edition: Option<Edition>,
    standard: Option<Standard>,
}

#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub kind: LanguageKind,
    pub extensions: Vec<String>,
    /// This is empty if there is nothing to compile or check.
    pub compile: Vec<String>,
    /// The flags go before this word of `compile`, or else at the end.
    pub flags_at: Option<usize>,
    /// The compile command is ours, so flags that only add speed are known to fit it.
    pub stock_compile: bool,
    /// Its site does not define `ONLINE_JUDGE`, so neither do we.
    pub hides_online_judge: bool,
    pub flags: Vec<String>,
    /// These are added for the checked build, and are empty if the language has none.
    pub debug_flags: Vec<String>,
    /// These are the built-in ones among `debug_flags`.
    pub stock_debug_flags: Vec<String>,
    pub run: Vec<String>,
    pub time_factor: f64,
    pub processes: bool,
    pub env: BTreeMap<String, String>,
    pub readable: Vec<PathBuf>,
    /// This is what a program has in memory before it has any data.
    pub base_memory: u64,
    /// On stderr, these turn a crash into MLE.
    pub out_of_memory: Vec<String>,
    /// On stderr, these tell a checker's crash from a rejection with the same exit code.
    pub crashed: Vec<String>,
    /// This is what a single file is called in the build folder.
    pub source_name: Option<String>,
    /// In a folder, `{source}` is every source file and not only the main one.
    pub whole_program: bool,
    /// Any word may name a file on a line with one of these. None means on every line, unless the
    /// judge knows how the language imports.
    pub imports: Option<Vec<String>>,
    pub template: Option<PathBuf>,
    pub dependencies: toml::Table,
    /// This is the user's choice, which beats a site's.
    pub edition: Option<Edition>,
    pub standard: Option<Standard>,
}

/// Replaces each `{name}` for which `value` has something, in one pass, so that values stay as they are.
pub fn expand(template: &str, mut value: impl FnMut(&str) -> Option<String>) -> String {
    let mut pieces = template.split('{');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some((name, rest)) = piece.split_once('}')
            && let Some(value) = value(name)
        {
            text.push_str(&value);
            text.push_str(rest);
        } else {
            text.push('{');
            text.push_str(piece);
        }
    }
    text
}

impl Language {
    /// Makes a language that has no commands yet.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), kind: LanguageKind::named(name), time_factor: 1.0, ..Self::default() }
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        self.words().any(|word| word.contains(placeholder))
    }

    fn words(&self) -> impl Iterator<Item = &String> {
        self.compile.iter().chain(&self.flags).chain(&self.run).chain(self.env.values())
    }

    pub fn has_extension(&self, path: &Path) -> bool {
        self.extensions.iter().any(|extension| extension == files::extension(path))
    }

    /// Takes over what `file` sets. `origin` is its path.
    fn apply(&mut self, file: LanguageFile, origin: &Path) {
        if let Some(extensions) = file.extensions {
            self.extensions = extensions.iter().map(|name| name.trim_start_matches('.').into()).collect();
        }
        if let Some(command) = file.compile {
            self.compile = resolve_program(command, origin);
            self.flags_at = self.compile.iter().position(|word| word == FLAGS_PLACE).filter(|&at| at > 0);
            if let Some(at) = self.flags_at {
                self.compile.remove(at);
            }
            self.stock_compile = false;
        }
        if let Some(command) = file.run {
            self.run = resolve_program(command, origin);
        }
        if let Some(path) = file.template {
            self.template = Some(resolve_path(&path, origin));
        }
        match file.debug_flags {
            Some(flags) if flags.is_empty() => self.debug_flags.clear(),
            Some(flags) => self.debug_flags = [self.stock_debug_flags.clone(), flags].concat(),
            None => {}
        }

        set_if_given(&mut self.flags, file.flags);
        set_if_given(&mut self.time_factor, file.time_factor.map(|factor| factor.0));
        set_if_given(&mut self.processes, file.processes);
        set_if_given(&mut self.base_memory, file.base_memory.map(|size| size.0));
        set_if_given(&mut self.out_of_memory, file.out_of_memory);
        set_if_given(&mut self.crashed, file.crashed);
        set_if_given(&mut self.source_name, file.source_name.map(|name| Some(name.0)));
        set_if_given(&mut self.whole_program, file.whole_program);
        set_if_given(&mut self.imports, file.imports.map(Some));
        set_if_given(&mut self.edition, file.edition.map(Some));
        set_if_given(&mut self.standard, file.standard.map(Some));

        // These add to what the language has, and do not replace it.
        self.env.extend(file.env.unwrap_or_default());
        for path in file.readable.unwrap_or_default() {
            self.readable.push(resolve_path(&path, origin));
        }
        for (name, mut dependency) in file.dependencies.unwrap_or_default() {
            if let Some(toml::Value::String(path)) = dependency.get_mut("path") {
                *path = resolve_path(Path::new(path), origin).display().to_string();
            }
            self.dependencies.insert(name, dependency);
        }
    }

    fn check(&self) -> Result<(), String> {
        if self.run.is_empty() {
            return Err("a new language needs `run`".into());
        }
        if !self.dependencies.is_empty() && self.kind != LanguageKind::Rust {
            return Err("only [languages.rust] takes `dependencies`".into());
        }
        if self.edition.is_some() && self.kind != LanguageKind::Rust {
            return Err("only [languages.rust] takes `edition`".into());
        }
        if let Some(Standard(standard)) = &self.standard {
            let owner = if standard.contains("++") { LanguageKind::Cpp } else { LanguageKind::C };
            if self.kind != owner {
                let owner = owner.name();
                return Err(format!("`standard = \"{standard}\"` belongs under [languages.{owner}]"));
            }
        }
        if self.words().any(|word| word.contains(FLAGS_PLACE) && !word.contains("${")) {
            return Err(format!("{FLAGS_PLACE} can only be one whole argument of `compile`"));
        }
        if let Some(flag) = self.repeated_output_flag() {
            return Err(format!("the judge chooses where a build goes; remove `{flag}` from the flags"));
        }
        if let Some(name) = self.last_unknown_placeholder() {
            return Err(format!("unknown placeholder {{{name}}}{}", did_you_mean(&name, PLACEHOLDERS)));
        }
        Ok(())
    }

    fn repeated_output_flag(&self) -> Option<&String> {
        let names_output = |pair: &&[String]| pair[1].starts_with("{binary}") || pair[1].starts_with("{dir}");
        let ours = &self.compile.windows(2).find(names_output)?[0];
        let is_repeated = self.flags.contains(ours) || self.debug_flags.contains(ours);
        (self.stock_compile && is_repeated).then_some(ours)
    }

    fn last_unknown_placeholder(&self) -> Option<String> {
        let mut unknown = None;
        // In a word with `${`, the braces are a shell's.
        for word in self.words().filter(|word| !word.contains("${")) {
            expand(word, |name| {
                let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_');
                if is_name && !PLACEHOLDERS.contains(&name) {
                    unknown = Some(name.to_owned());
                }
                None
            });
        }
        unknown
    }
}

fn set_if_given<T>(place: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *place = value;
    }
}

/// Resolves the command's program if it is a path such as `./cc` or `~/bin/cc`.
fn resolve_program(mut command: Vec<String>, origin: &Path) -> Vec<String> {
    if let Some(program) = command.first_mut()
        && program.starts_with(['.', '~'])
    {
        *program = resolve_path(Path::new(program), origin).display().to_string();
    }
    command
}

/// The language changed last comes first, so it is chosen when two share an extension.
#[derive(Clone, Default)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub fn built_in() -> Result<Self> {
        let mut languages = Self::default();
        let table: BTreeMap<String, LanguageFile> = toml::from_str(include_str!("../languages.toml"))?;
        for (name, file) in table.into_iter().rev() {
            languages.change(&name, file, Path::new("")).map_err(|cause| anyhow!(cause))?;
            let language = Arc::make_mut(&mut languages.0[0]);
            language.stock_compile = true;
            language.stock_debug_flags.clone_from(&language.debug_flags);
        }
        Ok(languages)
    }

    pub fn change(&mut self, name: &str, file: LanguageFile, origin: &Path) -> Result<(), String> {
        let mut language = match self.all().find(|language| language.name == name) {
            Some(known) => Language::clone(known),
            None if file.extensions.is_none() || file.run.is_none() => {
                let advice = did_you_mean(name, self.all().map(|language| language.name.as_str()));
                return Err(format!("`{name}` is not built in, so it needs `extensions` and `run`{advice}"));
            }
            None => Language::new(name),
        };

        language.apply(file, origin);
        language.check()?;
        self.replace(language);
        Ok(())
    }

    /// Puts a language in the place of the one that has its name.
    pub fn replace(&mut self, language: Language) {
        self.0.retain(|other| other.name != language.name);
        self.0.insert(0, Arc::new(language));
    }

    /// Returns a built-in language with the user's changes. Settings can change one, but never remove it.
    pub fn built_in_as(&self, kind: LanguageKind) -> &Arc<Language> {
        self.all().find(|language| language.kind == kind).expect("every built-in language is there")
    }

    pub fn all(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    /// Finds a language by its name, or else by an extension, as in `--lang py`.
    pub fn named(&self, name: &str) -> Result<&Arc<Language>, String> {
        let by_name = self.all().find(|language| language.name == name);
        let by_extension =
            || self.all().find(|language| language.extensions.iter().any(|known| known == name));
        if let Some(language) = by_name.or_else(by_extension) {
            return Ok(language);
        }

        let names: Vec<_> = self.all().map(|language| language.name.as_str()).collect();
        Err(format!(
            "the language `{name}` is not known; add [languages.{name}] to judge.toml, or use one of {}",
            names.join(", ")
        ))
    }

    pub fn of_file(&self, path: &Path) -> Option<&Arc<Language>> {
        self.all().find(|language| language.has_extension(path))
    }

    pub fn extensions(&self) -> impl Iterator<Item = &String> {
        self.all().flat_map(|language| &language.extensions)
    }
}
