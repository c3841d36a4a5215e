//! Test data on its way to a program: small data in memory, large data on disk.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use crate::cache::Key;
use crate::encoding;
use crate::exec::Spool;
use crate::exec::pool::Slot;
use crate::files::{self, OnPath};
use crate::model::Test;
use crate::sync::Memo;

const SMALL: u64 = 256 * 1024;
/// What a clone without Git LFS has in place of a large file.
const LFS_POINTER: &[u8] = b"version https://git-lfs.github.com/spec/";

/// A test with its data at hand.
#[derive(Clone)]
pub struct Case<'a> {
    pub test: &'a Test,
    pub input: Data,
    pub answer: Option<Data>,
}

#[derive(Clone)]
pub enum Data {
    /// The bytes come with the file that holds the same ones, if there is such a file.
    Memory(Arc<[u8]>, Option<PathBuf>),
    File(PathBuf),
}

pub trait ReadSeek: Read + Seek {}
impl<T: Read + Seek> ReadSeek for T {}

/// A path that stays valid while this lives.
pub struct OnDisk {
    pub path: PathBuf,
    _copy: Option<Spool>,
}

impl Case<'_> {
    /// Returns the case with its input as it is on disk, if cleaning has changed that input.
    pub fn uncleaned(&self) -> Result<Option<Self>> {
        match &self.input {
            Data::Memory(_, Some(path)) | Data::File(path) if Some(path) == self.test.input.as_ref() => {
                Ok(None)
            }
            _ => Ok(Some(Self { input: Data::input_of(self.test)?, ..self.clone() })),
        }
    }
}

impl From<Vec<u8>> for Data {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Memory(bytes.into(), None)
    }
}

impl Data {
    /// Takes a file's bytes as they are.
    pub fn raw(path: &Path) -> Result<Self> {
        let (file, size) = files::open_with_size(path)?;
        if size > SMALL {
            return Ok(Self::File(path.into()));
        }
        let mut bytes = Vec::with_capacity(size as usize + 1);
        file.take(2 * SMALL).read_to_end(&mut bytes).on("read", path)?;
        if bytes.starts_with(LFS_POINTER) {
            bail!(
                "{} is only a Git LFS pointer to the test; fetch it with `git lfs pull`",
                files::shown(path)
            );
        }
        Ok(Self::Memory(bytes.into(), Some(path.into())))
    }

    /// Takes a test's input as it is on disk.
    pub fn input_of(test: &Test) -> Result<Self> {
        Self::raw(test.input.as_deref().context("its input has not been generated")?)
    }

    pub fn is_small(&self) -> bool {
        matches!(self, Self::Memory(bytes, _) if bytes.len() as u64 <= SMALL)
    }

    pub fn reader(&self) -> Result<Box<dyn ReadSeek>> {
        Ok(match self {
            Self::Memory(bytes, _) => Box::new(Cursor::new(bytes.clone())),
            Self::File(path) => Box::new(files::open(path)?),
        })
    }

    pub fn hash(&self) -> Result<String> {
        Ok(blake3::Hasher::new().update_reader(self.reader()?)?.finalize().to_hex().to_string())
    }

    /// Reads at most the first `limit` bytes.
    pub fn head(&self, limit: u64) -> Result<Vec<u8>> {
        match self {
            Self::Memory(bytes, _) => Ok(bytes[..bytes.len().min(limit as usize)].to_vec()),
            Self::File(path) => files::read_head(path, limit),
        }
    }

    pub fn as_stdin(&self) -> Result<Spool> {
        match self {
            Self::Memory(bytes, _) => Spool::holding(bytes),
            Self::File(path) => Spool::open(path),
        }
    }

    pub fn on_disk(&self, slot: &mut Slot) -> Result<OnDisk> {
        match self {
            Self::Memory(_, Some(path)) | Self::File(path) => Ok(OnDisk { path: path.clone(), _copy: None }),
            Self::Memory(bytes, None) => {
                let path = slot.new_path("data");
                let copy = Spool::create(path.clone())?;
                copy.file().write_all(bytes).on("write", &path)?;
                Ok(OnDisk { path, _copy: Some(copy) })
            }
        }
    }
}

/// Gives programs clean text, whatever an editor made of a test. The user's file is never changed.
pub struct Cleaner {
    folder: PathBuf,
    /// For each large file, this has the file itself if it is clean, or else its clean copy.
    large: Memo<PathBuf, Result<PathBuf, String>>,
}

impl Cleaner {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), large: Memo::default() }
    }

    pub fn clean(&self, data: Data) -> Result<Data> {
        let path = match data {
            Data::File(path) => path,
            Data::Memory(bytes, origin) => {
                let cleaned = encoding::clean(bytes.to_vec());
                return Ok(if *cleaned == *bytes { Data::Memory(bytes, origin) } else { cleaned.into() });
            }
        };
        let make = || -> io::Result<PathBuf> {
            if encoding::is_clean(File::open(&path)?)? {
                return Ok(path.clone());
            }
            let copy = self.folder.join(Key::default().add_path(&path).name());
            encoding::copy_clean(File::open(&path)?, File::create(&copy)?)?;
            Ok(copy)
        };
        let cleaned =
            self.large.get(path.clone(), || make().on("read", &path).map_err(|error| error.to_string()));
        cleaned.map(Data::File).map_err(|message| anyhow!(message))
    }

    /// Cleans only data with a BOM. The comparison copes with line ends, so most answers need no second reading.
    pub fn decoded(&self, data: &Data) -> Result<Data> {
        if encoding::has_bom(&data.head(3)?) { self.clean(data.clone()) } else { Ok(data.clone()) }
    }
}
