//! Planning the build of a file or a folder: its toolchain, its flags, and its place in the cache.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::cargo::Crates;
use super::family::CompilerFamily;
use super::flags::{add_surroundings, added_flags};
use super::inputs::Inputs;
use super::program::Layout;
use super::stage::Stage;
use super::toolchain::Toolchain;
use super::{BuildError, Builder, Profile, edition, standard};
use crate::cache::Key;
use crate::config::language::Language;
use crate::exec::pool::Slot;
use crate::model::{Form, Source};
use crate::{encoding, files};

/// Everything that is known of a build before the compiler runs.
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
    pub crates: Option<Arc<Crates>>,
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
            toolchains
                .extend(["python3", "g++"].iter().filter_map(|name| builder.toolchain(name, &folder).ok()));
        }

        let is_altered = source.overlays.is_some() || !source.constants.is_empty();
        let mut in_place = None;
        if family.reports_inputs() && source.form == Form::File && !is_altered {
            // These compilers pass over a BOM, but read no UTF-16.
            let text = files::read_bounded(&source.path, files::TEXT_LIMIT)?;
            in_place = Some(text).filter(|text| !encoding::is_utf16(text));
        }
        let stage = match in_place {
            Some(_) => None,
            None => Some(Stage::of(builder, source, &language, family)?),
        };
        let text = in_place.unwrap_or_default();

        let mut flags = added_flags(builder, source, &language, profile, family);
        if source.rules.newest_cpp
            && language.name == "cpp"
            && language.stock_compile
            && let Some(compiler) = &compiler
            && let Some(standard) = standard::newest_flag(compiler, &builder.cache)
        {
            // First, so that a standard in the user's flags wins.
            flags.insert(0, standard);
        }
        if family == CompilerFamily::Rustc
            && let Some(edition) = edition::chosen(source, &language)
        {
            flags.insert(0, format!("--edition={edition}"));
        }
        let mut crates = None;
        if family == CompilerFamily::Rustc
            && !language.dependencies.is_empty()
            && let Some(rustc) = &compiler
        {
            let built = builder.crates(slot, rustc, &language.dependencies, profile)?;
            flags.extend_from_slice(&built.flags);
            crates = Some(built);
        }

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
            crates,
            confined,
        })
    }

    /// The language's command and the flags, with their placeholders.
    pub fn words(&self) -> Vec<&String> {
        self.language.compile.iter().chain(&self.flags).collect()
    }

    /// Names the toolchain and the command, but not the source's content.
    pub fn command_key(&self) -> Key {
        let mut key = Key::default();
        key.add_all(&self.language.compile);
        key.add_all(&self.flags).add(self.language.flags_at.unwrap_or(0).to_le_bytes());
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
