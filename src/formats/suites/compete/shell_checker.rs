//! A suite's checker, which is a line for bash that finds its files in variables.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::{Cache, Key};
use crate::files;
use crate::formats::programs;
use crate::model::task::{Checker, Protocol};
use crate::text::shell_word;

pub fn of(cache: &Cache, command: &str, package: &Path) -> Result<Checker> {
    let quoted = |path: &Path| shell_word(&path.display().to_string());
    let script = format!(
        "#!/bin/sh\n\
         export INPUT=\"$1\" ACTUAL_OUTPUT=\"$2\" HOME={}\n\
         if [ -s \"$3\" ]; then export EXPECTED_OUTPUT=\"$3\"; fi\n\
         cd {} || exit 126\n\
         exec bash -c {}\n",
        quoted(&dirs::home_dir().unwrap_or_default()),
        quoted(package),
        shell_word(command)
    );

    let write = |folder: &Path| files::replace(&folder.join("checker/run"), script.as_bytes());
    let folder = cache.data_folder(Key::default().add(&script), write)?;
    Ok(Checker { source: programs::tool(&folder.join("checker"), package), protocol: Protocol::Shell })
}

/// Lists what the sandbox must let the checker read: the package, and the files that the line names.
pub fn reads(command: &str, package: &Path) -> Vec<PathBuf> {
    let mut paths = vec![package.to_owned()];
    for word in shlex::split(command).unwrap_or_default() {
        let in_home = ["~/", "$HOME/"].iter().find_map(|start| word.strip_prefix(start));
        let path = match (in_home, dirs::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => package.join(word),
        };
        if path.is_file() {
            paths.push(path);
        }
    }
    paths
}
