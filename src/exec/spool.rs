//! A file, memory file or pipe end that serves as a program's stream.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::inherited::naming_limits;
use crate::files::{self, OnPath};

pub struct Spool {
    file: File,
    path: Option<PathBuf>,
    temporary: bool,
}

impl Spool {
    /// A nameless file, in memory where the platform has those.
    pub fn empty() -> Result<Self> {
        #[cfg(target_os = "linux")]
        if let Ok(file) = rustix::fs::memfd_create(c"judge", rustix::fs::MemfdFlags::CLOEXEC) {
            return Ok(File::from(file).into());
        }
        Ok(tempfile::tempfile().context("cannot create a temporary file")?.into())
    }

    pub fn holding(bytes: &[u8]) -> Result<Self> {
        let mut spool = Self::empty()?;
        spool.file.write_all(bytes).context("cannot buffer an input").map_err(naming_limits)?;
        spool.file.rewind().context("cannot buffer an input")?;
        Ok(spool)
    }

    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self { file: files::open(path)?, path: Some(path.into()), temporary: false })
    }

    /// A new file, deleted when the spool is dropped.
    pub fn create(path: PathBuf) -> Result<Self> {
        let file = File::options().read(true).write(true).create_new(true).open(&path).on("write", &path)?;
        Ok(Self { file, path: Some(path), temporary: true })
    }

    /// Moves a file to `path`, from where it is deleted when the spool is dropped.
    pub fn adopt(written: &Path, path: PathBuf) -> Result<Self> {
        std::fs::rename(written, &path).on("move", written)?;
        // The program may have left it unreadable.
        files::make_executable(&path).on("move", written)?;
        Ok(Self { file: files::open(&path)?, path: Some(path), temporary: true })
    }

    /// A copy in a new file, which is deleted when that spool is dropped.
    pub fn copied_to(&self, path: PathBuf) -> Result<Self> {
        let mut copy = Self::create(path.clone())?;
        io::copy(&mut self.rewound()?, &mut copy.file).on("write", &path).map_err(naming_limits)?;
        Ok(copy)
    }

    /// The reading end and the writing end of a new pipe.
    pub fn pipe() -> Result<(Self, Self)> {
        #[cfg(unix)]
        use std::os::fd::OwnedFd as PipeEnd;
        #[cfg(windows)]
        use std::os::windows::io::OwnedHandle as PipeEnd;

        let (reader, writer) = io::pipe().context("cannot create a pipe").map_err(naming_limits)?;
        let reader = File::from(PipeEnd::from(reader));
        let writer = File::from(PipeEnd::from(writer));
        Ok((reader.into(), writer.into()))
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn size(&self) -> u64 {
        self.file.metadata().map_or(0, |metadata| metadata.len())
    }

    /// The file, positioned at its start.
    pub fn rewound(&self) -> io::Result<&File> {
        let mut file = &self.file;
        file.rewind()?;
        Ok(file)
    }

    /// Reads at most the first `limit` bytes.
    pub fn head(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(self.size().min(limit) as usize + 1);
        self.rewound()?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Reads the whole file, or else its start and its end, each of `limit` bytes.
    pub fn ends(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = self.head(limit)?;
        if self.size() > limit {
            let mut file = &self.file;
            file.seek(io::SeekFrom::Start(limit.max(self.size() - limit)))?;
            file.take(limit).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }
}

impl From<File> for Spool {
    fn from(file: File) -> Self {
        Self { file, path: None, temporary: false }
    }
}

impl Drop for Spool {
    fn drop(&mut self) {
        if self.temporary
            && let Some(path) = &self.path
        {
            _ = std::fs::remove_file(path);
        }
    }
}
