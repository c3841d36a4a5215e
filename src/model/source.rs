//! A program that has yet to be built.

use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Form {
    #[default]
    File,
    /// All the files of a folder.
    Folder,
    /// A folder with its own `build` or `run` script.
    Scripted,
    /// A binary of a Cargo package: the one whose source is the path, or else the only one.
    Cargo { package: PathBuf },
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    pub path: PathBuf,
    pub form: Form,
    /// None lets the extension decide.
    pub language: Option<String>,
    /// The main file or class of a folder.
    pub entry: Option<String>,
    /// Further files to compile with it.
    pub companions: Vec<PathBuf>,
    pub include_dirs: Vec<PathBuf>,
    pub flags: Vec<String>,
    /// Holds a folder for each language, whose files are laid over the program's own.
    pub overlays: Option<PathBuf>,
    /// Values for `{{name}}` in its files.
    pub constants: Arc<Vec<(String, String)>>,
    /// The folder of its problem.
    pub home: PathBuf,
    /// Part of the problem rather than a solution, and so trusted.
    pub is_tool: bool,
}

impl Source {
    pub fn solution(path: &Path, home: &Path) -> Self {
        let form = if path.is_dir() { Form::Folder } else { Form::File };
        Self { path: path.into(), form, home: home.into(), ..Self::default() }
    }

    pub fn tool(path: &Path, home: &Path) -> Self {
        let mut source = Self { is_tool: true, ..Self::solution(path, home) };
        if source.form == Form::Folder && ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            source.form = Form::Scripted;
        }
        source
    }
}
