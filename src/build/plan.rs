//! Planning the build of a file or a folder: its toolchain, its inputs, and its place in the cache.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::inputs::{Entry, Inputs, file_clock, prerequisites};
use super::program::{Layout, search_path};
use super::stage::Stage;
use super::{BuildError, Builder, Profile, Program, Toolchain, java};
use crate::cache::{Key, Shelf};
use crate::config::language::Language;
use crate::exec::pool::Slot;
use crate::exec::readable;
use crate::files::{self};
use crate::model::{Form, Source};

const MAIN_CLASS_FILE: &str = "main-class";

/// Compilers that report which files they read, and whose flags are known.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    Rustc,
    Gcc,
    Other,
}

impl Family {
    fn of(compiler: &Toolchain) -> Self {
        let is_one_of = |names: &[&str]| {
            compiler.name().trim_end_matches(".exe").split('-').any(|part| names.contains(&part))
        };
        match () {
            () if is_one_of(&["rustc"]) => Self::Rustc,
            () if is_one_of(&["gcc", "g++", "clang", "clang++", "cc", "c++"]) => Self::Gcc,
            () => Self::Other,
        }
    }
}

/// Everything that is known of a build before the compiler runs.
pub(super) struct Plan<'a> {
    pub builder: &'a Builder,
    pub source: &'a Source,
    pub language: Arc<Language>,
    pub profile: Profile,
    pub compiler: Option<Arc<Toolchain>>,
    /// Every program that compiling or running starts by name.
    pub tools: Vec<Arc<Toolchain>>,
    interpreter: Option<Arc<Toolchain>>,
    pub family: Family,
    /// None compiles the source where it is.
    pub stage: Option<Stage>,
    /// The main file, if it is compiled where it is.
    pub text: Vec<u8>,
    /// Follow the language's command.
    pub flags: Vec<String>,
    pub crates: Option<Arc<super::cargo::Crates>>,
    pub confined: bool,
}

impl Builder {
    pub(super) fn compile(
        &self,
        slot: &mut Slot,
        source: &Source,
        language: Arc<Language>,
        profile: Profile,
    ) -> Result<Program, BuildError> {
        let plan = Plan::new(self, slot, source, language, profile)?;
        let recipe = plan.recipe();
        let entry = match Inputs::find(&self.cache, &recipe) {
            Some(entry) => entry,
            None => plan.build(slot, &recipe)?,
        };
        Ok(plan.program(entry))
    }

    /// What a program in `language` may read, beside its own files.
    pub(super) fn system_grants(
        &self,
        source: &Source,
        language: &Language,
        tools: &[Arc<Toolchain>],
    ) -> Vec<PathBuf> {
        let matching = |pattern: &PathBuf| match files::name(pattern).strip_suffix('*') {
            None => vec![pattern.clone()],
            Some(start) => {
                let entries = fs::read_dir(files::parent(pattern)).into_iter().flatten().flatten();
                entries
                    .map(|entry| entry.path())
                    .filter(|path| files::name(path).starts_with(start))
                    .collect()
            }
        };
        let grants = readable::system().chain(tools.iter().flat_map(|tool| tool.readable()));
        readable::without(grants.chain(language.readable.iter().flat_map(matching)), &self.secrets(source))
    }
}

impl<'a> Plan<'a> {
    fn new(
        builder: &'a Builder,
        slot: &mut Slot,
        source: &'a Source,
        language: Arc<Language>,
        profile: Profile,
    ) -> Result<Self, BuildError> {
        let folder = builder.toolchain_folder(source);
        let first_word = |command: &[String]| {
            command
                .first()
                .filter(|word| !word.starts_with('{'))
                .map(|word| builder.toolchain(word, &folder))
                .transpose()
        };
        let (compiler, interpreter) = (first_word(&language.compile)?, first_word(&language.run)?);
        let family = compiler.as_deref().map_or(Family::Other, Family::of);
        let mut tools: Vec<_> = compiler.iter().chain(&interpreter).cloned().collect();
        if source.form == Form::Scripted {
            tools.extend(["python3", "g++"].iter().filter_map(|name| builder.toolchain(name, &folder).ok()));
        }
        let has_overlay = source.overlays.is_some() || !source.constants.is_empty();
        let in_place = family != Family::Other && source.form == Form::File && !has_overlay;
        let stage = (!in_place)
            .then(|| Stage::of(builder, source, &language, family == Family::Other))
            .transpose()?;
        let text = if in_place { files::read_bounded(&source.path, files::TEXT_LIMIT)? } else { Vec::new() };

        let mut flags = [&language.flags[..], &source.flags].concat();
        if profile == Profile::Checked {
            flags.extend(language.debug_flags.iter().cloned());
        }
        let mut crates = None;
        match (family, &compiler) {
            (Family::Gcc, _) => {
                let folders = source.include_dirs.iter().chain(&builder.settings.include_paths);
                flags.extend(folders.map(|folder| format!("-I{}", folder.display())));
            }
            (Family::Rustc, Some(rustc)) => {
                // The file's own name need not be a valid crate name.
                if !language.compile.iter().chain(&flags).any(|word| word.starts_with("--crate-name")) {
                    flags.push("--crate-name=main".into());
                }
                if !language.dependencies.is_empty() {
                    flags.extend(
                        crates
                            .insert(builder.crates(slot, rustc, &language.dependencies)?)
                            .flags
                            .iter()
                            .cloned(),
                    );
                }
            }
            _ => {}
        }
        let confined = slot.is_confined();
        Ok(Self {
            builder,
            source,
            language,
            profile,
            compiler,
            tools,
            interpreter,
            family,
            stage,
            text,
            flags,
            crates,
            confined,
        })
    }

    /// Names the toolchain and the command, but not the source's content.
    pub fn command_key(&self) -> Key {
        let mut key = Key::default();
        key.add_all(&self.language.compile)
            .add_all(&self.flags)
            .add_all(self.language.env.iter().flat_map(|(n, v)| [n, v]));
        self.tools.iter().for_each(|tool| tool.add_identity(&mut key));
        key
    }

    fn recipe(&self) -> Key {
        let mut key = self.command_key();
        // A build that could read more must not serve a run that allows less.
        key.add([u8::from(self.confined), u8::from(self.builder.untrusted)])
            .add_path(&self.source.path)
            .add(&self.text);
        self.builder
            .settings
            .include_paths
            .iter()
            .chain(&self.source.companions)
            .for_each(|path| _ = key.add_path(path));
        key.add(self.source.entry.as_deref().unwrap_or_default())
            .add([u8::from(self.language.mentions("{main_class}"))]);
        self.stage.iter().for_each(|stage| stage.add_to(&mut key));
        self.crates.iter().for_each(|crates| _ = key.add(&crates.name));
        key
    }

    pub fn layout(&self, folder: &Path) -> Layout {
        let source = self
            .stage
            .as_ref()
            .map_or(self.source.path.clone(), |stage| folder.join("src").join(&stage.main));
        Layout { folder: folder.into(), source, main_class: String::new(), compiler_cache: folder.into() }
    }

    pub fn sources(&self, folder: &Path, inputs: &Inputs) -> Vec<(PathBuf, PathBuf)> {
        let staged = self.stage.iter().flat_map(|stage| &stage.files);
        let folders = [folder, &inputs.built_in].into_iter().filter(|folder| folder.is_absolute());
        let staged = staged.flat_map(|(name, file)| {
            folders.clone().map(move |folder| (folder.join("src").join(name), file.origin.clone()))
        });
        let in_place = inputs.own.iter().chain(self.stage.is_none().then_some(&self.source.path));
        staged.chain(in_place.map(|path| (path.clone(), path.clone()))).collect()
    }

    fn program(self, entry: Entry) -> Program {
        let mut layout = self.layout(&entry.folder);
        if self.language.mentions("{main_class}") {
            layout.main_class = fs::read_to_string(entry.folder.join(MAIN_CLASS_FILE)).unwrap_or_default();
        }
        let mut grants = self.builder.system_grants(self.source, &self.language, &self.tools);
        grants.push(entry.folder.clone());
        Program {
            sources: self.sources(&entry.folder, &entry.inputs),
            key: Key::default().add(&entry.name).add_all(&self.language.run).name(),
            checked: self.profile == Profile::Checked,
            layout,
            interpreter: self.interpreter,
            readable: Arc::new(grants),
            search_path: self.confined.then(|| search_path(&self.tools)),
            processes: self.language.processes || self.source.is_tool,
            language: self.language,
        }
    }

    fn build(&self, slot: &mut Slot, recipe: &Key) -> Result<Entry, BuildError> {
        let cache = &self.builder.cache;
        let finished = cache.temp_folder()?;
        let started = file_clock(finished.path());
        self.stage.iter().try_for_each(|stage| stage.write(&finished.path().join("src")))?;
        if !self.language.compile.is_empty() {
            self.compile_into(slot, finished.path())?;
        }
        if self.language.mentions("{main_class}") {
            let stem = self.stage.as_ref().map_or("", |stage| files::stem(Path::new(&stage.main)));
            let preferred = [self.source.entry.as_deref().unwrap_or(stem), stem, "Main", "MainKt"];
            let class = java::main_class(finished.path(), &preferred);
            let class = class.ok_or(BuildError::Rejected("no class has a `main` method".into()))?;
            files::replace(&finished.path().join(MAIN_CLASS_FILE), class.as_bytes())?;
        }
        if self.language.run.iter().any(|word| word.contains("{binary}"))
            && !Layout::binary(finished.path()).exists()
        {
            return Err(BuildError::Rejected(
                "the compiler succeeded, but made no program; is there a `main`?".into(),
            ));
        }
        let (inputs, complete) = self.reported_inputs(finished.path());
        Ok(inputs.publish(cache, recipe, finished.path(), started, complete)?)
    }

    /// What the compiler says that it read, and whether that can be relied on.
    fn reported_inputs(&self, folder: &Path) -> (Inputs, bool) {
        if self.family == Family::Other {
            return (Inputs { built_in: folder.into(), ..Inputs::default() }, true);
        }
        let reports = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let reports = reports
            .filter(|path| files::extension(path) == "d")
            .filter_map(|path| fs::read_to_string(path).ok());
        let mut read = prerequisites(&reports.collect::<String>());
        let is_listed = !read.is_empty();
        let cache = &self.builder.cache;
        read.retain(|path| !path.starts_with(folder) && !path.starts_with(cache.path(Shelf::Work, "")));
        let is_same = self.stage.is_some() || fs::read(&self.source.path).is_ok_and(|text| text == self.text);
        let complete = is_listed && is_same && read.iter().all(|path| path.is_absolute() && path.exists());
        let system = self.builder.system_grants(self.source, &self.language, &self.tools);
        // The source itself is in the recipe already.
        read.retain(|path| *path != self.source.path);
        let (mut installed, own): (Vec<_>, Vec<_>) =
            read.into_iter().partition(|path| system.iter().any(|folder| path.starts_with(folder)));
        installed.extend(self.possible_shadows(&own));
        (Inputs { own, installed, built_in: folder.into() }, complete)
    }

    /// Where a new file would be found before a header that was read.
    fn possible_shadows(&self, headers: &[PathBuf]) -> Vec<PathBuf> {
        let searched: Vec<_> =
            self.source.include_dirs.iter().chain(&self.builder.settings.include_paths).collect();
        let names = headers
            .iter()
            .flat_map(|header| searched.iter().filter_map(|folder| header.strip_prefix(folder).ok()));
        let places: Vec<_> = searched
            .iter()
            .map(|folder| folder.as_path())
            .chain([files::parent(&self.source.path)])
            .collect();
        let shadows = names.flat_map(|name| places.iter().map(move |place| place.join(name)));
        shadows.filter(|path| self.family == Family::Gcc && !path.exists()).collect()
    }
}
