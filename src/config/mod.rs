//! Settings: the workspace's `judge.toml` over the user's own, and each problem's `problem.toml`.
//!
//! This file lays the settings files over each other. `problem_file` has a problem's keys, `language` and `site` say
//! how solutions are built, `values` checks single values, and `trust` limits what a stranger's file may set.

pub mod language;
pub mod problem_file;
pub mod site;
pub mod toml_file;
pub mod trust;
pub mod values;

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use log::debug;
use serde::Deserialize;
use toml::Spanned;

use crate::files;
use crate::model::site::Site;
use crate::units::GIB;
use language::{LanguageFile, Languages};
use problem_file::Rules;
use toml_file::{TomlFile, resolve_path};
use values::{Size, Time, TimeFactor};

pub const WORKSPACE_FILE: &str = "judge.toml";
/// The file that makes a folder a Cargo package. Both the readers and the builds look for it.
pub const MANIFEST: &str = "Cargo.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SettingsFile {
    problems: Option<PathBuf>,
    solutions: Option<PathBuf>,
    jobs: Option<NonZeroUsize>,
    language: Option<Spanned<String>>,
    site: Option<Site>,
    time_factor: Option<TimeFactor>,
    #[serde(default)]
    include_paths: Vec<Spanned<PathBuf>>,
    trusted: Option<Spanned<Vec<PathBuf>>>,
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
    /// The language of new solutions, if the user has chosen one.
    pub language: Option<String>,
    pub time_factor: TimeFactor,
    pub include_paths: Vec<PathBuf>,
    /// These include paths may have been chosen by someone else, and may therefore hold tests.
    pub foreign_include_paths: Vec<PathBuf>,
    /// The workspaces whose settings count as the user's own, wherever the judge is run.
    trusted: Vec<PathBuf>,
    pub cache_limit: u64,
    pub compile_timeout: Duration,
    pub defaults: Rules,
    /// Each file's own part of `defaults`, in the order of `files`.
    defaults_by_file: Vec<Rules>,
    pub languages: Languages,
    /// The files that these settings came from.
    pub files: Vec<PathBuf>,
}

pub fn find_workspace(start: &Path) -> Option<&Path> {
    start.ancestors().find(|folder| folder.join(WORKSPACE_FILE).exists())
}

pub fn user_file() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let folder = chosen.or_else(dirs::config_dir)?;
    Some(folder.join("judge").join(WORKSPACE_FILE))
}

impl Settings {
    /// Reads the settings that hold in `folder`, which must be absolute.
    pub fn load(folder: &Path) -> Result<Self> {
        let workspace = find_workspace(folder).map(|root| Workspace {
            root: root.into(),
            problems: root.join("problems"),
            solutions: root.join("solutions"),
        });
        let workspace_file = workspace.as_ref().map(|workspace| workspace.root.join(WORKSPACE_FILE));
        match &workspace_file {
            Some(file) => {
                debug!("The nearest judge.toml makes {} the workspace.", files::parent(file).display())
            }
            None => debug!("There is no workspace, since no judge.toml is in {} or above.", folder.display()),
        }
        let mut settings = Self {
            workspace,
            jobs: None,
            language: None,
            time_factor: TimeFactor::Stated(1.0),
            include_paths: Vec::new(),
            foreign_include_paths: Vec::new(),
            trusted: Vec::new(),
            cache_limit: 4 * GIB,
            compile_timeout: Duration::from_secs(60),
            defaults: Rules::default(),
            defaults_by_file: Vec::new(),
            languages: Languages::built_in()?,
            files: Vec::new(),
        };

        let user_file = user_file().filter(|path| path.exists());
        for path in [user_file, workspace_file].into_iter().flatten() {
            debug!("Settings are read from {}.", files::shown(&path));
            settings.apply(&TomlFile::read(&path)?)?;
            settings.files.push(path);
        }
        Ok(settings)
    }

    /// Lists what each file says under `[defaults]`, the strongest first.
    pub fn stated_defaults(&self) -> impl Iterator<Item = (&Path, Rules)> {
        self.files.iter().map(PathBuf::as_path).zip(self.defaults_by_file.iter().copied()).rev()
    }

    /// Says where a top-level key has its value from. It reads the files again, so it is only for the log.
    pub fn origin_of(&self, key: &str) -> String {
        let table = |path: &Path| TomlFile::read(path).and_then(|file| file.parse::<toml::Table>());
        let file = self.files.iter().rfind(|path| table(path).is_ok_and(|table| table.contains_key(key)));
        file.map_or("by default".into(), |path| format!("from {}", files::shown(path)))
    }

    /// Whether a path is the workspace's folder of problems, or lies in it.
    pub fn is_among_problems(&self, path: &Path) -> bool {
        self.workspace.as_ref().is_some_and(|workspace| path.starts_with(&workspace.problems))
    }

    /// Whether the user has chosen how this language is built, by a site or by the language's own keys.
    pub fn says_how_to_build(&self, language_name: &str) -> bool {
        let is_chosen = self.languages.named(language_name).is_ok_and(|language| {
            !language.stock_compile
                || !language.flags.is_empty()
                || language.edition.is_some()
                || language.standard.is_some()
        });
        is_chosen || self.defaults.site.is_some()
    }

    /// The settings file that advice should name. Outside a workspace it is the user's own, since a new
    /// judge.toml would make the folder one.
    pub fn file_to_edit(&self) -> String {
        let of_workspace = self.workspace.as_ref().map(|workspace| workspace.root.join(WORKSPACE_FILE));
        of_workspace.or_else(user_file).map_or(WORKSPACE_FILE.into(), |path| files::shown(&path))
    }

    fn apply(&mut self, file: &TomlFile) -> Result<()> {
        let layer: SettingsFile = file.parse()?;

        if let Some(workspace) = &mut self.workspace {
            // These two paths start at the workspace, even when the user's own file names them.
            let origin = workspace.root.join(WORKSPACE_FILE);
            if let Some(problems) = &layer.problems {
                workspace.problems = resolve_path(problems, &origin);
            }
            if let Some(solutions) = &layer.solutions {
                workspace.solutions = resolve_path(solutions, &origin);
            }
        }
        for written in layer.include_paths.iter().rev() {
            let path = resolve_path(written.get_ref(), &file.path);
            let path = files::real(&path).map_err(|error| file.error(written.span(), error))?;
            self.include_paths.insert(0, path);
        }

        if let Some(folders) = layer.trusted {
            if user_file().as_ref() != Some(&file.path) {
                return Err(file.error(folders.span(), "only your own judge/judge.toml takes `trusted`"));
            }
            self.trusted = folders.get_ref().iter().map(|path| resolve_path(path, &file.path)).collect();
        }
        self.jobs = layer.jobs.map(NonZeroUsize::get).or(self.jobs);
        self.time_factor = layer.time_factor.unwrap_or(self.time_factor);
        self.cache_limit = layer.cache_limit.map_or(self.cache_limit, |Size(limit)| limit);
        self.compile_timeout = layer.compile_timeout.map_or(self.compile_timeout, |Time(time)| time);
        let defaults = Rules { site: layer.site.or(layer.defaults.site), ..layer.defaults };
        self.defaults = defaults.over(&self.defaults);
        self.defaults_by_file.push(defaults);

        for (name, changes) in layer.languages {
            self.languages
                .change(name.get_ref(), changes, &file.path)
                .map_err(|cause| file.error(name.span(), cause))?;
        }
        if let Some(name) = layer.language {
            self.languages.named(name.get_ref()).map_err(|cause| file.error(name.span(), cause))?;
            self.language = Some(name.into_inner());
        }
        Ok(())
    }
}
