//! Describes a program that has yet to be built.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde::Serialize;

use super::site::Site;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub enum Form {
    #[default]
    File,
    /// The program is all the files of a folder.
    Folder,
    /// The folder has its own `build` or `run` script.
    Scripted,
    /// The program is a binary of a Cargo package: the one whose source is the path, or else the only one.
    Cargo { package: PathBuf },
    /// There is no program, but a file for each test of an output-only task. A zip is unpacked to the folder.
    Outputs { folder: PathBuf },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Source {
    pub path: PathBuf,
    pub form: Form,
    /// If this is None, the extension decides.
    pub language: Option<String>,
    /// This is the main file or class of a folder.
    pub entry: Option<String>,
    /// These are further files to compile with it.
    pub companions: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    pub flags: Vec<String>,
    /// These come from `-D`, and no name is here twice.
    pub defines: Arc<Vec<Define>>,
    /// This holds a folder for each language, whose files are laid over the program's own.
    pub overlays: Option<PathBuf>,
    pub graders: Option<Arc<Graders>>,
    /// These are values for `{{name}}` in its files.
    pub constants: Arc<Vec<(String, String)>>,
    pub rules: BuildRules,
    /// This is the folder of its problem.
    pub home: PathBuf,
    /// It is a part of the problem rather than a solution, and so is trusted.
    pub is_tool: bool,
    /// This number tells apart the mutants that lie at one path in turn. Nobody reads why one does not compile.
    pub mutant: Option<usize>,
}

impl Source {
    /// Whether it is a description of the input, which the judge reads itself where it would build a program.
    pub fn is_spec(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "spec")
    }

    /// Whether it is built together with files of the problem's.
    pub fn is_combined(&self) -> bool {
        self.overlays.is_some() || self.graders.is_some()
    }

    /// Whether a file is one of those that the problem lays beside every solution.
    pub fn is_provided(&self, file: &Path) -> bool {
        let graders = self.graders.iter().flat_map(|graders| graders.files());
        self.overlays.iter().chain(graders).any(|path| file.starts_with(path))
    }

    /// Returns the environment variables that `-D` sets for the compiler and the program, in every language.
    pub fn defined_variables(&self) -> Vec<(String, String)> {
        let variable = |define: &Define| (define.name.clone(), define.value.clone().unwrap_or("1".into()));
        self.defines.iter().map(variable).collect()
    }
}

/// The code that calls a solution's functions, for each language that the problem can be solved in.
#[derive(Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Graders {
    /// These are the files with `main`; their extensions tell their languages.
    pub mains: Vec<PathBuf>,
    /// These are headers and the like, which every solution is built beside.
    pub others: Vec<PathBuf>,
    /// A grader may import the solution by this name, or else as `solution`.
    pub task_name: String,
    /// One more grader would have this path, with its own extension.
    pub place: PathBuf,
}

impl Graders {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.mains.iter().chain(&self.others)
    }
}

/// A macro, a `cfg` or an environment variable, as the language has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Define {
    pub name: String,
    pub value: Option<String>,
}

impl FromStr for Define {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value)));
        let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_name {
            return Err(
                "write NAME or NAME=VALUE; a name has letters, digits and `_`, and starts with no digit"
                    .into(),
            );
        }
        if text.contains(['\n', '\r']) {
            return Err("a value is one line".into());
        }
        Ok(Self { name: name.into(), value: value.map(String::from) })
    }
}

impl fmt::Display for Define {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "{}={value}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// How a site, or a package's own system, builds and runs programs, where that is not our way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct BuildRules {
    /// Its standard beats `newest_cpp`.
    pub site: Option<Site>,
    /// Python means PyPy, if that is installed.
    pub pypy: bool,
    pub newest_cpp: bool,
    /// The program's own files and those laid over them are in its working folder.
    pub files_in_working_folder: bool,
    /// This is its problem's memory limit, for platforms whose linker sets the stack.
    pub stack: Option<u64>,
    /// The source is a Cargo package that is known to load no library, and so may be linked statically.
    pub is_self_contained: bool,
}

/// What a problem adds to every solution's source.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Provided {
    pub overlays: Option<PathBuf>,
    pub graders: Option<Arc<Graders>>,
    /// A source with one of these extensions gets its flags for the compiler.
    pub flags: Vec<(&'static str, Vec<String>)>,
    pub constants: Arc<Vec<(String, String)>>,
    pub rules: BuildRules,
    /// These come from `--env`. Only runs get them, so a change builds nothing anew.
    pub variables: Arc<BTreeMap<String, String>>,
}

impl Provided {
    pub fn added_to(&self, mut source: Source) -> Source {
        for (extension, flags) in &self.flags {
            if source.path.extension().is_some_and(|own| own == *extension) {
                source.flags.extend_from_slice(flags);
            }
        }
        Source {
            graders: self.graders.clone(),
            overlays: self.overlays.clone(),
            constants: self.constants.clone(),
            rules: self.rules,
            ..source
        }
    }
}
