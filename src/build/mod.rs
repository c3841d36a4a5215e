//! Turns a [`Source`] into a [`Program`], through the cache.
//!
//! [`Builder`] chooses the source's language (`language`) and its compiler (`toolchain`). `planning` then settles in
//! a `plan` the flags and the files to copy (`stage`, `imports`), `reuse` looks for an earlier build, and `compile`
//! makes a new one. `direct` takes a file or a folder through those steps, and `rust::cargo` takes a Cargo package.
//!
//! What is particular to a language is in its own file or folder, behind [`Conventions`].

mod c;
mod command;
mod compile;
mod compiler;
mod conventions;
mod direct;
mod error;
mod family;
pub mod first_error;
mod flags;
mod go;
mod graders;
mod imports;
mod java;
mod javascript;
mod language;
mod library;
pub mod neighbours;
mod outputs;
pub mod own_files;
mod plan;
mod planning;
mod platform;
mod program;
mod python;
mod reuse;
mod rust;
mod sandbox;
mod stage;
mod static_link;
mod toolchain;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::Cache;
use crate::cancel::Cancel;
use crate::config::Settings;
use crate::config::language::LanguageKind;
use crate::exec::pool::Slot;
use crate::files;
use crate::model::{Form, Source};
use crate::sync::Memo;
pub use c::{SEARCH_OPTIONS, SEARCH_VARIABLES};
use conventions::Conventions;
pub use error::BuildError;
use family::CompilerFamily;
use library::Library;
use plan::BuildPlan;
pub use program::Program;
use reuse::consulted::Consulted;
use rust::cargo::Batches;
pub use rust::cargo::{Fetcher, StandIn, empty_package};
pub use toolchain::{Toolchain, is_installed};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    Fast,
    /// This gives the same code as `Fast`, with the tables that tell its lines.
    Sampled,
    /// This adds overflow checks and sanitizers, where the language has them.
    Checked,
    /// This is for a debugger: it is checked, not optimised, and has full debug information.
    Debug,
}

impl Profile {
    /// What the manual and the log call such a build.
    fn name(self) -> &'static str {
        match self {
            Self::Fast => "usual",
            Self::Sampled => "profiling",
            Self::Checked => "checked",
            Self::Debug => "debugger's",
        }
    }

    fn has_checks(self) -> bool {
        matches!(self, Self::Checked | Self::Debug)
    }
}

impl BuildPlan<'_> {
    /// The compiler decides where it can, so that a language which is added with gcc or rustc is built like theirs.
    fn conventions(&self) -> &'static dyn Conventions {
        match (self.family, self.language.kind) {
            (CompilerFamily::Rustc, _) => &rust::Rust,
            (CompilerFamily::Gcc, _) => &c::C,
            (_, LanguageKind::Python | LanguageKind::PyPy) => &python::Python,
            (_, LanguageKind::Java) => &java::Java,
            (_, LanguageKind::Go) => &go::Go,
            (_, LanguageKind::JavaScript) => &javascript::JavaScript,
            _ => &conventions::Plain,
        }
    }
}

pub type Built = Result<Arc<Program>, BuildError>;

pub struct Builder {
    pub settings: Settings,
    pub cache: Cache,
    pub cancel: Cancel,
    pub untrusted: bool,
    /// Static linking takes longer to build, and pays only over many runs.
    pub links_statically: bool,
    pub consulted: Consulted,
    pub batches: Batches,
    built: Memo<(Source, Profile), Built>,
    toolchains: Memo<(String, PathBuf), Result<Arc<Toolchain>, BuildError>>,
    library_grants: Memo<Library, Arc<Vec<PathBuf>>>,
    crates: Memo<String, Result<Arc<plan::Crates>, BuildError>>,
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
            batches: Batches::default(),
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
        let (language, reason) = self.choose_language(source)?;
        log::debug!("{} is built as {}, because {reason}.", files::shown(&source.path), language.name);
        let has_no_checks = profile == Profile::Checked && language.debug_flags.is_empty();
        let profile = if has_no_checks { Profile::Fast } else { profile };

        graders::require(source, &language)?;
        let built = match &source.form {
            Form::Cargo { package } => self.build_package(slot, source, package, language.clone(), profile),
            Form::Outputs { folder } => Ok(outputs::program(folder, language.clone())?),
            _ => BuildPlan::new(self, slot, source, language.clone(), profile)
                .and_then(|plan| direct::build(plan, slot)),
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

    /// Returns the folder whose toolchain files choose the compiler. Such a file can name any program, so only those in
    /// the user's own folders count.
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
            let found = toolchain::locate(names, folder, &self.cache)?;
            log::debug!("`{names}` is {}, as seen from {}.", found.program.display(), folder.display());
            Ok(Arc::new(found))
        })
    }
}

/// Lists all that is directly in a folder, hidden or not. One that cannot be read has nothing.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
