//! From a [`Source`] to a [`Program`], through the cache.

mod cargo;
mod class_archive;
mod class_file;
mod command;
mod compile;
mod compiler;
mod consulted;
mod defines;
mod direct;
mod edition;
mod error;
mod family;
mod flags;
mod graders;
mod head_start;
mod imports;
mod inputs;
mod java;
mod language;
mod library;
mod linked;
mod lookups;
mod main_class;
pub mod neighbours;
mod outputs;
pub mod own_files;
mod plan;
mod platform;
mod precompiled;
mod probe;
mod program;
mod remedy;
mod reported;
mod rust_files;
mod rust_text;
mod sandbox;
mod source_text;
mod stage;
mod standard;
mod static_link;
mod toolchain;
mod user_paths;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::Cache;
use crate::cancel::Cancel;
use crate::config::Settings;
use crate::config::language::Language;
use crate::exec::pool::Slot;
use crate::files;
use crate::model::{Form, Source};
use crate::sync::Memo;
pub use cargo::{Fetcher, StandIn};
use consulted::Consulted;
pub use error::BuildError;
use library::Library;
pub use program::Program;
pub use toolchain::Toolchain;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    Fast,
    /// The same code, with the tables that tell its lines.
    Sampled,
    /// With overflow checks and sanitizers, where the language has them.
    Checked,
    /// For a debugger: checked, not optimised, and with full debug information.
    Debug,
}

impl Profile {
    fn has_checks(self) -> bool {
        matches!(self, Self::Checked | Self::Debug)
    }
}

pub type Built = Result<Arc<Program>, BuildError>;

pub struct Builder {
    pub settings: Settings,
    pub cache: Cache,
    pub cancel: Cancel,
    pub untrusted: bool,
    /// That takes longer to build, and pays only over many runs.
    pub links_statically: bool,
    pub consulted: Consulted,
    built: Memo<(Source, Profile), Built>,
    toolchains: Memo<(String, PathBuf), Result<Arc<Toolchain>, BuildError>>,
    library_grants: Memo<Library, Arc<Vec<PathBuf>>>,
    crates: Memo<String, Result<Arc<cargo::Crates>, BuildError>>,
}

impl Builder {
    pub fn new(settings: Settings, cache: Cache, cancel: Cancel, untrusted: bool) -> Self {
        Self {
            settings,
            cache,
            cancel,
            untrusted,
            links_statically: true,
            consulted: Consulted::default(),
            built: Memo::default(),
            toolchains: Memo::default(),
            library_grants: Memo::default(),
            crates: Memo::default(),
        }
    }

    /// Builds each source once, however often it is asked for.
    pub fn build(&self, slot: &mut Slot, source: &Source, profile: Profile) -> Built {
        self.built.get((source.clone(), profile), || {
            let built = self.build_once(slot, source, profile);
            if let Err(error) = &built {
                self.consulted.add_named_in(&error.message());
            }
            built.map(Arc::new)
        })
    }

    fn build_once(&self, slot: &mut Slot, source: &Source, profile: Profile) -> Result<Program, BuildError> {
        self.cancel.check().map_err(anyhow::Error::from)?;
        let language = self.language_of(source)?;
        let has_no_checks = profile == Profile::Checked && language.debug_flags.is_empty();
        let profile = if has_no_checks { Profile::Fast } else { profile };

        graders::require(source, &language)?;
        let built = match &source.form {
            Form::Cargo { package } => self.build_package(slot, source, package, language.clone(), profile),
            Form::Outputs { folder } => Ok(outputs::program(folder, language.clone())?),
            _ => direct::build(self, slot, source, language.clone(), profile),
        };
        if let Err(BuildError::Rejected(message)) = &built
            && let Some(advice) = graders::advice_on_stray(source, &language)
        {
            return Err(BuildError::Rejected(format!("{message}\nhint: {advice}")));
        }
        built
    }

    /// Builds a program that the problem cannot do without.
    pub fn build_tool(&self, slot: &mut Slot, role: &str, source: &Source) -> anyhow::Result<Arc<Program>> {
        let built = self.build(slot, source, Profile::Fast);
        self.cancel.check()?;
        built.map_err(|error| error.of_tool(role, source))
    }

    pub fn language_of(&self, source: &Source) -> Result<Arc<Language>, BuildError> {
        let languages = &self.settings.languages;
        let mut language = language::detect(source, languages)?;
        let package_has_pypy = source.rules.pypy && language.name == "python" && language.stock_compile;
        if (package_has_pypy || language::site_has_only_pypy(source, &language)) && self.has_pypy() {
            language = languages.named("pypy").cloned().map_err(BuildError::unavailable)?;
        }
        if let Some(site) = source.rules.site {
            language = site.facts().adapt(language);
        }
        Ok(language::with_python_extensions(language, languages))
    }

    fn has_pypy(&self) -> bool {
        let program = self.settings.languages.named("pypy").ok().and_then(|pypy| pypy.run.first());
        program.is_some_and(|name| self.toolchain(name, self.cache.root()).is_ok())
    }

    /// The folder whose toolchain files choose the compiler. Such a file can name any program, so
    /// only those in the user's own folders count.
    pub fn toolchain_folder(&self, source: &Source) -> PathBuf {
        let is_unpacked = source.path.starts_with(self.cache.root());
        if !self.untrusted && !is_unpacked {
            let is_package = matches!(&source.form, Form::Cargo { package } if *package == source.path);
            return if is_package { &source.path } else { files::parent(&source.path) }.into();
        }
        match &self.settings.workspace {
            Some(workspace) => workspace.root.clone(),
            None => self.cache.root().into(),
        }
    }

    /// Finds the program that the first word of a command names, as seen from `folder`.
    pub fn toolchain(&self, names: &str, folder: &Path) -> Result<Arc<Toolchain>, BuildError> {
        self.toolchains.get((names.into(), folder.into()), || {
            toolchain::locate(names, folder, &self.cache).map(Arc::new)
        })
    }
}
