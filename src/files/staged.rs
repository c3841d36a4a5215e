//! Files and folders that are written in full before they appear.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use tempfile::TempPath;

use super::aside::{Aside, FINISHED, move_finished};
use super::{OnPath, failure, make_folder, name, parent, shown};

/// A hidden file beside its destination. Dropping it leaves the destination as it was.
pub struct Staged {
    aside: Aside,
    destination: PathBuf,
}

impl Staged {
    /// If `destination` is a link to a file, that file is meant.
    pub fn write(destination: &Path, mut content: impl Read) -> Result<Self> {
        let destination = dunce::canonicalize(destination).unwrap_or_else(|_| destination.to_owned());
        if fs::metadata(&destination).is_ok_and(|old| !old.is_file()) {
            bail!("cannot write {}: it is not a regular file", shown(&destination));
        }
        let folder = parent(&destination);
        make_folder(folder)?;

        let aside = Aside::in_folder(folder);
        let mut file = File::create_new(aside.path()).on("write", &destination)?;
        io::copy(&mut content, &mut file).on("write", &destination)?;
        Ok(Self { aside, destination })
    }

    /// Returns false, and changes nothing, if the destination exists.
    pub fn create(self) -> Result<bool> {
        let Self { aside, destination } = self;
        match TempPath::try_from_path(aside.path()).on("write", &destination)?.persist_noclobber(&destination)
        {
            Ok(()) => Ok(true),
            Err(refused) if refused.error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
            Err(refused) => Err(failure("write", &destination, &refused.error)),
        }
    }

    /// A file that is replaced hands on its permissions.
    pub fn replace(self) -> Result<()> {
        let Self { aside, destination } = self;
        if let Ok(old) = fs::metadata(&destination) {
            fs::set_permissions(aside.path(), old.permissions()).on("write", &destination)?;
        }
        fs::rename(aside.path(), &destination).on("write", &destination)
    }
}

/// Creates a few files of one folder in this order, all or none. If the judge is killed between two of them, the
/// next judge puts the rest in place before it reads anything.
pub fn create_together(files: Vec<(&Path, impl Read)>) -> Result<()> {
    let Some(&(last, _)) = files.last() else { return Ok(()) };
    let hidden = StagingFolder::beside(last)?;
    let draft = hidden.path().join("draft");
    make_folder(&draft)?;
    for (place, (path, mut content)) in files.into_iter().enumerate() {
        let mut file = File::create_new(draft.join(format!("{place}-{}", name(path)))).on("write", path)?;
        io::copy(&mut content, &mut file).on("write", path)?;
    }
    fs::rename(draft, hidden.path().join(FINISHED)).on("write", last)?;
    move_finished(hidden.path()).on("write", last)
}

/// A hidden folder, from which finished work is renamed into place. What is left in it goes with it.
pub struct StagingFolder(Aside);

impl StagingFolder {
    pub fn beside(destination: &Path) -> Result<Self> {
        let folder = parent(destination);
        make_folder(folder)?;
        let aside = Aside::in_folder(folder);
        fs::create_dir(aside.path()).on("write", destination)?;
        Ok(Self(aside))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}
