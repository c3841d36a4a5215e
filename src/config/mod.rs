//! Settings: the workspace's `judge.toml` over the user's own, and each problem's `problem.toml`.

pub mod language;
pub mod problem_file;
pub mod toml_file;
pub mod values;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use toml::Spanned;

use crate::files;
use crate::units::GIB;
use language::{LanguageFile, Languages};
use problem_file::Rules;
use toml_file::TomlFile;
use values::{Factor, Size, Time};

pub const WORKSPACE_FILE: &str = "judge.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    problems: Option<PathBuf>,
    solutions: Option<PathBuf>,
    jobs: Option<NonZeroUsize>,
    language: Option<Spanned<String>>,
    time_factor: Option<Factor>,
    #[serde(default)]
    include_paths: Vec<Spanned<PathBuf>>,
    cache_limit: Option<Size>,
    compile_timeout: Option<Time>,
    #[serde(default)]
    defaults: Rules,
    #[serde(default)]
    languages: BTreeMap<Spanned<String>, LanguageFile>,
}

#[derive(Clone, Debug)]
pub struct Workspace {
    pub root: PathBuf,
    pub problems: PathBuf,
    pub solutions: PathBuf,
}

#[derive(Clone)]
pub struct Settings {
    pub workspace: Option<Workspace>,
    pub jobs: Option<usize>,
    /// Of new solutions.
    pub language: String,
    pub time_factor: f64,
    pub include_paths: Vec<PathBuf>,
    pub cache_limit: u64,
    pub compile_timeout: Duration,
    pub defaults: Rules,
    pub languages: Languages,
    /// The files that these settings came from.
    pub files: Vec<PathBuf>,
}

pub fn find_workspace(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(WORKSPACE_FILE).exists())
}

pub fn user_file() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    Some(chosen.or_else(dirs::config_dir)?.join("judge").join(WORKSPACE_FILE))
}

/// A path from a settings file: `~` is the home folder, and a relative one starts at the file.
fn resolve(path: &Path, file: &Path) -> PathBuf {
    let path = match path.strip_prefix("~").ok().and_then(|rest| Some(dirs::home_dir()?.join(rest))) {
        Some(in_home) => in_home,
        None => files::parent(file).join(path),
    };
    files::absolute(&path).unwrap_or(path)
}

impl Settings {
    /// The settings that hold in `folder`, which is absolute.
    pub fn load(folder: &Path) -> Result<Self> {
        let workspace = find_workspace(folder).map(|root| Workspace {
            root: root.into(),
            problems: root.join("problems"),
            solutions: root.join("solutions"),
        });
        let own_file = workspace.as_ref().map(|workspace| workspace.root.join(WORKSPACE_FILE));
        let mut settings = Self {
            workspace,
            jobs: None,
            language: "rust".into(),
            time_factor: 1.0,
            include_paths: Vec::new(),
            cache_limit: 4 * GIB,
            compile_timeout: Duration::from_secs(60),
            defaults: Rules::default(),
            languages: Languages::built_in()?,
            files: Vec::new(),
        };
        for path in user_file().filter(|path| path.exists()).into_iter().chain(own_file) {
            settings.apply(&TomlFile::read(&path)?)?;
            settings.files.push(path);
        }
        Ok(settings)
    }

    fn apply(&mut self, file: &TomlFile) -> Result<()> {
        let layer: SettingsFile = file.parse()?;
        if let Some(Workspace { root, problems, solutions }) = &mut self.workspace {
            for (folder, chosen) in [(problems, layer.problems), (solutions, layer.solutions)] {
                chosen.inspect(|chosen| *folder = resolve(chosen, &root.join(WORKSPACE_FILE)));
            }
        }
        for written in layer.include_paths.iter().rev() {
            let path = files::real(&resolve(written.get_ref(), &file.path));
            self.include_paths.insert(0, path.map_err(|error| file.error(written.span(), error))?);
        }
        self.jobs = layer.jobs.map(NonZeroUsize::get).or(self.jobs);
        self.time_factor = layer.time_factor.map_or(self.time_factor, |factor| factor.0);
        self.cache_limit = layer.cache_limit.map_or(self.cache_limit, |size| size.0);
        self.compile_timeout = layer.compile_timeout.map_or(self.compile_timeout, |time| time.0);
        self.defaults = layer.defaults.over(&self.defaults);
        for (name, changes) in layer.languages {
            self.languages
                .change(name.get_ref(), changes, &file.path)
                .map_err(|cause| file.error(name.span(), cause))?;
        }
        if let Some(name) = layer.language {
            self.languages.named(name.get_ref()).map_err(|cause| file.error(name.span(), cause))?;
            self.language = name.into_inner();
        }
        Ok(())
    }
}
