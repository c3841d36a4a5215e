//! Planning the build of a file or a folder: its toolchain, its flags, and its place in the cache.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cargo::{Crates, WantedCrates};
use super::family::CompilerFamily;
use super::flags::{add_surroundings, added_flags};
use super::inputs::Inputs;
use super::language::site_has_only_pypy;
use super::program::Layout;
use super::rust_files::RustFiles;
use super::stage::Stage;
use super::toolchain::Toolchain;
use super::{BuildError, Builder, Profile, defines, edition, platform, rust_text, standard};
use crate::cache::Key;
use crate::config::language::Language;
use crate::exec::pool::Slot;
use crate::model::{Form, Source};
use crate::{encoding, files};

/// Everything that is known of a build before the compiler runs.
#[derive(Clone)]
pub struct BuildPlan<'a> {
    pub builder: &'a Builder,
    pub source: &'a Source,
    pub language: Arc<Language>,
    pub profile: Profile,
    pub compiler: Option<Arc<Toolchain>>,
    pub interpreter: Option<Arc<Toolchain>>,
    /// Every program that compiling or running starts by name.
    pub toolchains: Vec<Arc<Toolchain>>,
    pub family: CompilerFamily,
    /// None compiles the source where it is.
    pub stage: Option<Stage>,
    /// The main file, if it is compiled where it is.
    pub text: Vec<u8>,
    /// These follow the language's command.
    pub flags: Vec<String>,
    /// These follow the flags, and have no placeholders.
    pub defines: Vec<String>,
    pub crates: Option<Arc<Crates>>,
    /// What the site has and this machine has not.
    pub caveats: Vec<String>,
    pub confined: bool,
}

impl<'a> BuildPlan<'a> {
    pub fn new(
        builder: &'a Builder,
        slot: &mut Slot,
        source: &'a Source,
        language: Arc<Language>,
        profile: Profile,
    ) -> Result<Self, BuildError> {
        let folder = builder.toolchain_folder(source);
        let compiler = toolchain_of(builder, &language.compile, &folder)?;
        let interpreter = toolchain_of(builder, &language.run, &folder)?;
        let family = compiler.as_deref().map_or(CompilerFamily::Other, CompilerFamily::of);
        let mut toolchains: Vec<_> = compiler.iter().chain(&interpreter).cloned().collect();
        if source.form == Form::Scripted {
            // Its scripts may call these.
            let scripts = ["build", "run"].map(|name| files::read_text(&source.path.join(name)));
            let scripts: String = scripts.into_iter().flatten().collect();
            let named = ["rustc", "java", "node", "go"].into_iter().filter(|name| has_word(&scripts, name));
            let names = ["python3", "g++"].into_iter().chain(named);
            toolchains.extend(names.filter_map(|name| builder.toolchain(name, &folder).ok()));
        }

        let site_has_crates = source.rules.site.is_some_and(|site| !site.facts().rust.crates.is_empty());
        let mut rust_files = RustFiles::default();
        if family == CompilerFamily::Rustc
            && source.form == Form::File
            && (site_has_crates || !builder.settings.include_paths.is_empty())
        {
            rust_files = RustFiles::of(builder, source);
            builder.consulted.add(&rust_files.looked_for);
        }
        let modules = &rust_files.from_include_paths;

        let is_altered = source.is_combined() || !source.constants.is_empty() || !modules.is_empty();
        let mut in_place = None;
        if family.reports_inputs() && source.form == Form::File && !is_altered {
            // These compilers pass over a BOM, but read no UTF-16.
            let text = files::read_bounded(&source.path, files::TEXT_LIMIT)?;
            in_place = Some(text).filter(|text| !encoding::is_utf16(text));
        }
        let stage = match in_place {
            Some(_) => None,
            None => Some(Stage::of(builder, source, &language, family, modules)?),
        };
        let text = in_place.unwrap_or_default();

        let mut caveats = Vec::from_iter(lack_of_pypy(source, &language));
        // The edition or the standard comes first, so that one in the user's flags wins.
        let mut flags = Vec::new();
        match (family, &compiler) {
            (CompilerFamily::Rustc, _) => {
                flags
                    .extend(edition::chosen(source, &language).map(|edition| format!("--edition={edition}")));
            }
            (CompilerFamily::Gcc, Some(compiler)) => {
                flags.extend(standard::flag(builder, source, &language, compiler, &mut caveats)?);
            }
            _ => {}
        }
        if let Some(compiler) = compiler.as_ref().filter(|_| language.stock_compile) {
            flags.extend(platform::stack_flags(compiler, family, source.rules.stack, &builder.cache));
        }
        flags.extend(added_flags(builder, source, &language, profile, family));
        if let Some(compiler) = &compiler {
            platform::replace_sanitizers(&mut flags, compiler);
        }

        let mut crates = None;
        if family == CompilerFamily::Rustc
            && let Some(rustc) = &compiler
        {
            let mut names = rust_files.path_roots;
            if site_has_crates && (source.form != Form::File || source.is_combined()) {
                names.extend(stage.iter().flat_map(path_roots));
            }
            let wanted = WantedCrates::new(&language.dependencies, source.rules.site, &names);
            crates = builder.crates(slot, source, rustc, &wanted, profile)?;
            flags.extend(crates.iter().flat_map(|built| built.flags.clone()));
        }

        let defines = defines::compiler_flags(source, &language, family);
        let confined = slot.is_confined();
        Ok(Self {
            builder,
            source,
            language,
            profile,
            compiler,
            interpreter,
            toolchains,
            family,
            stage,
            text,
            flags,
            defines,
            crates,
            caveats,
            confined,
        })
    }

    /// The language's command and the flags, with their placeholders.
    pub fn words(&self) -> Vec<&String> {
        self.language.compile.iter().chain(&self.flags).chain(&self.defines).collect()
    }

    /// Names the toolchain and the command, but not the source's content.
    pub fn command_key(&self) -> Key {
        let mut key = Key::default();
        key.add_all(&self.language.compile);
        key.add_all(&self.flags).add(self.language.flags_at.unwrap_or(0).to_le_bytes());
        key.add_all(&self.defines).add_all(self.source.defines.iter().map(|define| define.to_string()));
        add_surroundings(&self.words(), &mut key);
        key.add_all(self.language.env.iter().flat_map(|(name, value)| [name, value]));
        for toolchain in &self.toolchains {
            toolchain.add_identity(&mut key);
        }
        key
    }

    /// Names the whole build, but for the files that the compiler finds by itself.
    pub fn recipe(&self) -> Key {
        let mut key = self.command_key();
        // A build that could read more must not serve a run that allows less.
        key.add([u8::from(self.confined), u8::from(self.builder.untrusted)]);

        key.add_path(&self.source.path).add(&self.text);
        for path in self.builder.settings.include_paths.iter().chain(&self.source.companions) {
            key.add_path(path);
        }
        key.add(self.source.entry.as_deref().unwrap_or_default());
        key.add([u8::from(self.needs_main_class())]);

        if let Some(stage) = &self.stage {
            stage.add_to(&mut key);
        }
        if let Some(crates) = &self.crates {
            key.add(&crates.name);
        }
        key
    }

    pub fn needs_main_class(&self) -> bool {
        self.language.mentions("{main_class}")
    }

    pub fn layout(&self, folder: &Path) -> Layout {
        let source = match &self.stage {
            Some(stage) => folder.join("src").join(&stage.main),
            None => self.source.path.clone(),
        };
        Layout::new(folder, source)
    }

    /// The user's files in a build: the path that a message may know each by, and the real one.
    pub fn sources(&self, folder: &Path, inputs: &Inputs) -> Vec<(PathBuf, PathBuf)> {
        let mut sources = Vec::new();
        if let Some(stage) = &self.stage {
            for (name, file) in &stage.files {
                for root in [folder, &inputs.built_in].into_iter().filter(|root| root.is_absolute()) {
                    sources.push((root.join("src").join(name), file.origin.clone()));
                }
            }
        }

        sources.extend(inputs.own.iter().map(|path| (path.clone(), path.clone())));
        if let Some(crates) = &self.crates {
            sources.extend(crates.sources.iter().map(|path| (path.clone(), path.clone())));
        }
        if self.stage.is_none() {
            sources.push((self.source.path.clone(), self.source.path.clone()));
        }
        sources
    }
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|c: char| !c.is_alphanumeric()).any(|found| found == word)
}

fn lack_of_pypy(source: &Source, language: &Language) -> Option<String> {
    let site = source.rules.site.filter(|_| site_has_only_pypy(source, language))?;
    Some(format!(
        "{} runs Python with PyPy, which is not installed, so CPython is used and is often much slower; \
         install pypy3, or choose CPython with `--lang python`",
        site.facts().title
    ))
}

/// The names that may be those of crates, in all the Rust files of a copy.
fn path_roots(stage: &Stage) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for file in stage.files.values().filter(|file| files::extension(&file.origin) == "rs") {
        let text = String::from_utf8_lossy(&file.content);
        names.extend(rust_text::outline(&text).path_roots.into_iter().map(String::from));
    }
    names
}

/// None if the command is empty, or starts with a placeholder such as `{binary}`.
fn toolchain_of(
    builder: &Builder,
    command: &[String],
    folder: &Path,
) -> Result<Option<Arc<Toolchain>>, BuildError> {
    match command.first() {
        Some(word) if !word.starts_with('{') => builder.toolchain(word, folder).map(Some),
        _ => Ok(None),
    }
}
