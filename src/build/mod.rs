//! From a [`Source`] to a [`Program`], through the cache.

mod cargo;
mod compile;
mod inputs;
mod java;
mod library;
mod plan;
mod precompiled;
mod program;
mod stage;
mod toolchain;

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
use library::Library;
pub use program::Program;
pub use toolchain::Toolchain;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Profile {
    Fast,
    /// With overflow checks and sanitizers, where the language has them.
    Checked,
}

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source's own fault; holds the compiler's message.
    Rejected(String),
    /// Its language is not known, or not installed.
    Unavailable {
        reason: String,
        remedy: Option<&'static str>,
    },
    Failed(String),
}

impl From<anyhow::Error> for BuildError {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(format!("{error:#}"))
    }
}

impl BuildError {
    pub fn unavailable(reason: String) -> Self {
        Self::Unavailable { reason, remedy: None }
    }

    pub fn message(&self) -> String {
        match self {
            Self::Unavailable { reason, remedy: Some(remedy) } => format!("{reason}; {remedy}"),
            Self::Unavailable { reason: message, .. } | Self::Rejected(message) | Self::Failed(message) => {
                message.clone()
            }
        }
    }

    /// As the failure of a program that the problem cannot do without.
    pub fn of_tool(&self, role: &str, source: &Source) -> anyhow::Error {
        let state =
            if matches!(self, Self::Rejected(_)) { "does not compile:\n" } else { "cannot be built: " };
        anyhow::anyhow!("the {role} {} {state}{}", files::shown(&source.path), self.message())
    }
}

pub type Built = Result<Arc<Program>, BuildError>;

pub struct Builder {
    pub settings: Settings,
    pub cache: Cache,
    pub cancel: Cancel,
    pub untrusted: bool,
    built: Memo<(Source, Profile), Built>,
    tools: Memo<(String, PathBuf), Result<Arc<Toolchain>, BuildError>>,
    grants: Memo<Library, Arc<Vec<PathBuf>>>,
    crates: Memo<String, Result<Arc<cargo::Crates>, BuildError>>,
}

impl Builder {
    pub fn new(settings: Settings, cache: Cache, cancel: Cancel, untrusted: bool) -> Self {
        let (built, tools, grants, crates) = Default::default();
        Self { settings, cache, cancel, untrusted, built, tools, grants, crates }
    }

    pub fn build(&self, slot: &mut Slot, source: &Source, profile: Profile) -> Built {
        self.built.get((source.clone(), profile), || {
            self.cancel.check().map_err(anyhow::Error::from)?;
            let language = self.language_of(source)?;
            let profile = if language.debug_flags.is_empty() { Profile::Fast } else { profile };
            match &source.form {
                Form::Cargo { .. } if self.untrusted && !source.is_tool => Err(BuildError::Failed(
                    "--untrusted refuses Cargo packages, because their build scripts run unconfined".into(),
                )),
                Form::Cargo { package } => self.build_package(slot, source, package, language, profile),
                _ => self.compile(slot, source, language, profile),
            }
            .map(Arc::new)
        })
    }

    /// Builds a program that the problem cannot do without.
    pub fn build_tool(&self, slot: &mut Slot, role: &str, source: &Source) -> anyhow::Result<Arc<Program>> {
        let built = self.build(slot, source, Profile::Fast);
        self.cancel.check()?;
        built.map_err(|error| error.of_tool(role, source))
    }

    pub fn language_of(&self, source: &Source) -> Result<Arc<Language>, BuildError> {
        let languages = &self.settings.languages;
        let named = |name: &str| languages.named(name).cloned().map_err(BuildError::unavailable);
        let main_file = match (&source.form, &source.language) {
            (Form::Scripted, _) => return Ok(Arc::new(stage::script_language())),
            (Form::Cargo { .. }, _) => return named("rust"),
            (_, Some(name)) => return named(name),
            (Form::File, _) => source.path.clone(),
            (Form::Folder, _) => stage::telling_file(&source.path, languages)?,
        };
        let language = languages.of_file(&main_file).cloned().ok_or_else(|| {
            let ending = files::extension(&main_file);
            BuildError::unavailable(format!(
                "no language is known for .{ending} files; [languages] in judge.toml can add one"
            ))
        })?;
        if language.name == "python" {
            let head = files::read_head(&main_file, 100)?;
            let first_line =
                String::from_utf8_lossy(head.split(|&byte| byte == b'\n').next().unwrap_or_default());
            let asks_for = |name: &&str| first_line.starts_with("#!") && first_line.contains(*name);
            if let Some(name) = ["python2", "pypy"].into_iter().find(asks_for) {
                return named(name);
            }
        }
        Ok(language)
    }

    /// The folder whose toolchain files choose the compiler. Such a file can name any program, so
    /// only those in the user's own folders count.
    fn toolchain_folder(&self, source: &Source) -> PathBuf {
        let is_unpacked = source.path.starts_with(self.cache.root());
        match (&self.settings.workspace, self.untrusted || is_unpacked) {
            (_, false) => files::parent(&source.path).into(),
            (Some(workspace), true) => workspace.root.clone(),
            (None, true) => self.cache.root().into(),
        }
    }

    /// Finds the program that the first word of a command names, as seen from `folder`.
    pub fn toolchain(&self, names: &str, folder: &Path) -> Result<Arc<Toolchain>, BuildError> {
        self.tools.get((names.into(), folder.into()), || {
            toolchain::locate(names, folder, &self.cache).map(Arc::new)
        })
    }

    /// What no grant may cover, wherever a toolchain is installed.
    fn secrets(&self, source: &Source) -> Vec<PathBuf> {
        let workspace = self.settings.workspace.iter().flat_map(|w| [&w.root, &w.problems, &w.solutions]);
        let folders = workspace.chain([&source.home]).cloned().chain([self.cache.root().into()]);
        folders.chain(dirs::home_dir()).filter(|path| path.parent().is_some()).collect()
    }
}
