//! Judges that read, change and write the same files take turns, so that no change is lost.

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::{OnPath, make_folder, shown};
use crate::cancel::Cancel;

/// A judge waits this long for its turn, which is far more than any other judge needs.
const PATIENCE: Duration = Duration::from_secs(60);
const PAUSE: Duration = Duration::from_millis(5);

/// A turn lasts until it is dropped.
#[must_use]
pub struct Turn {
    _lock: File,
}

/// Waits until no other judge is changing files in `folder`. Take it before reading what is to be changed,
/// run no program during it, and never take two at once.
pub fn take_turn(folder: &Path) -> Result<Turn> {
    make_folder(folder)?;
    let lock = file_to_lock(folder).on("write in", folder)?;
    let deadline = Instant::now() + PATIENCE;
    // Some network file systems have no locks, and there the judge goes on without one.
    while let Err(TryLockError::WouldBlock) = lock.try_lock() {
        Cancel::default().check()?;
        if Instant::now() > deadline {
            bail!("another program keeps {} locked; try again when it has finished", shown(folder));
        }
        std::thread::sleep(PAUSE);
    }
    Ok(Turn { _lock: lock })
}

/// The folder itself is locked, so that no lock file is left in it.
#[cfg(unix)]
fn file_to_lock(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Windows locks no folder, so one file serves for all.
#[cfg(not(unix))]
fn file_to_lock(_folder: &Path) -> io::Result<File> {
    File::options().read(true).append(true).create(true).open(std::env::temp_dir().join("judge-turn.lock"))
}
