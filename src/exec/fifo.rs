//! A named pipe between two programs, on which neither can be left waiting by the other's end.
//!
//! The judge keeps it open for reading. So a writer never waits to open it, never gets SIGPIPE, and
//! what it wrote stays. It is not told which of the two writes, since managers differ in that.

use std::ffi::CString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::inherited::naming_limits;
use crate::files::OnPath;

/// How much is thrown away at one look, so that an endless writer does not hold the judge up.
const DRAINED_BYTES: u64 = 1 << 24;

pub struct Fifo {
    path: PathBuf,
    reader: File,
}

impl Fifo {
    pub fn create(path: PathBuf) -> Result<Self> {
        let name = CString::new(path.as_os_str().as_bytes())?;
        // SAFETY: the name ends in a zero, and outlives the call.
        if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
            return Err(io::Error::last_os_error()).on("make the named pipe", &path);
        }
        let reader = File::options().read(true).custom_flags(libc::O_NONBLOCK).open(&path);
        Ok(Self { reader: reader.on("open", &path).map_err(naming_limits)?, path })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Waits until the other program has opened its end, or until `look` ends the wait.
    pub fn open_to_read(&self) -> Result<File> {
        File::open(&self.path).on("open", &self.path).map_err(naming_limits)
    }

    pub fn open_to_write(&self) -> Result<File> {
        File::options().write(true).open(&self.path).on("open", &self.path).map_err(naming_limits)
    }

    /// Call this every few milliseconds. Once one program has ended, it keeps the other from waiting for that one.
    pub fn look(&self, one_has_ended: bool) {
        let writers_have_left = self.writers_have_left();
        if writers_have_left || one_has_ended {
            // A reader that opens it too late would wait for a writer for ever.
            _ = File::options().write(true).custom_flags(libc::O_NONBLOCK).open(&self.path);
        }
    }

    /// Throws away what a program writes to one that has ended, so that it is not stuck on a full pipe.
    pub fn drain(&self) {
        // With no writer left, what remains is the last word of the one that has ended.
        if !self.writers_have_left() {
            _ = io::copy(&mut (&self.reader).take(DRAINED_BYTES), &mut io::sink());
        }
    }

    fn writers_have_left(&self) -> bool {
        let mut entry = libc::pollfd { fd: self.reader.as_raw_fd(), events: libc::POLLIN, revents: 0 };
        // SAFETY: it is one valid entry, and the call does not wait.
        unsafe { libc::poll(&mut entry, 1, 0) };
        entry.revents & libc::POLLHUP != 0
    }
}

impl Drop for Fifo {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
    }
}
