//! Finds the folders that the user's environment adds to a toolchain's search paths.
//!
//! A confined program is always told of them. Whether it may read them is decided in `sandbox.rs`.

use std::env;
use std::path::{Path, PathBuf};

use super::probe::{ToolchainProbe, is_c_compiler};
use crate::build::{SEARCH_VARIABLES, entries};
use crate::files;

#[derive(Debug, Default)]
pub struct UserPaths {
    pub variables: Vec<(String, String)>,
    pub folders: Vec<PathBuf>,
}

impl UserPaths {
    /// Returns the paths of the dynamic loader, which concern every program.
    pub fn of_loader() -> Self {
        let mut paths = Self::default();
        paths.add_list("LD_LIBRARY_PATH");
        paths
    }

    /// `user_site` is where a Python keeps the user's packages, below their base folder.
    pub fn of_program(program: &Path, user_site: &str) -> Self {
        let mut paths = Self::default();
        if is_c_compiler(program) {
            for name in SEARCH_VARIABLES.into_iter().chain(["LIBRARY_PATH"]) {
                paths.add_list(name);
            }
        } else if ToolchainProbe::for_program(program) == Some(ToolchainProbe::Python) {
            paths.add_list("PYTHONPATH");
            paths.add_user_site(user_site);
        }
        paths
    }

    /// A program runs in another folder than the judge, so it gets absolute paths.
    fn add_list(&mut self, name: &str) {
        let Some(list) = env::var_os(name) else { return };
        let folders: Vec<_> =
            env::split_paths(&list).filter_map(|folder| files::real(&folder).ok()).collect();
        if let Ok(list) = env::join_paths(&folders)
            && !folders.is_empty()
        {
            self.variables.push((name.into(), list.to_string_lossy().into()));
            self.folders.extend(folders);
        }
    }

    fn add_user_site(&mut self, user_site: &str) {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
        if user_site.is_empty() || variable("PYTHONNOUSERSITE").is_some() {
            return;
        }
        let usual_base = || Some(dirs::home_dir()?.join(".local"));
        let Some(base) = variable("PYTHONUSERBASE").map(PathBuf::from).or_else(usual_base) else { return };
        let (Ok(site), Ok(base)) = (files::real(&base.join(user_site)), files::real(&base)) else { return };

        // A confined program has a home of its own, where Python would look in vain.
        self.variables.push(("PYTHONUSERBASE".into(), base.display().to_string()));
        self.folders.extend(named_by_pth_files(&site));
        self.folders.push(site);
    }
}

/// `pip install -e` leaves a package where it is, and names its folder in such a file.
fn named_by_pth_files(site: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for path in entries(site).filter(|path| files::extension(path) == "pth") {
        let text = files::read_text(&path).unwrap_or_default();
        folders.extend(text.lines().filter_map(|line| files::real(&site.join(line.trim_end())).ok()));
    }
    folders
}
