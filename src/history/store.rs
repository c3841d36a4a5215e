//! A problem's `.history/`: a file for each run, which is never changed, and the sources by their content.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::cache::Key;
use crate::files::{self, shown};
use crate::model::Problem;
use crate::model::events::Events;
use crate::model::objective::Objective;
use crate::model::verdict::Verdict;
use crate::units::MIB;
use crate::{encoding, walk};

pub const FOLDER: &str = ".history";
pub const FORMAT: u32 = 1;
/// A run's file of this size has room for the most tests that a problem can have.
const SIZE_LIMIT: u64 = 512 * MIB;

#[derive(Serialize, Deserialize)]
pub struct StoredRun {
    pub format: u32,
    /// The id is not stored, since it is the file's name.
    #[serde(skip)]
    pub id: u64,
    pub time: String,
    /// The solution's path from the workspace, or else from the problem's folder.
    pub solution: String,
    pub note: Option<String>,
    pub env: BTreeMap<String, String>,
    pub objective: Objective,
    /// A hash of the sources of all the programs that give the values.
    pub scorer: String,
    pub time_limit_ms: u64,
    pub memory_limit_kib: u64,
    /// The main file is first.
    pub sources: Vec<StoredSource>,
    pub tests: Vec<StoredTest>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredSource {
    pub path: String,
    /// The hash of the content, which is the copy's name in `sources/`.
    pub hash: String,
}

#[derive(Serialize, Deserialize)]
pub struct StoredTest {
    pub name: String,
    /// A hash of the test's data.
    pub input: String,
    pub verdict: Verdict,
    pub value: Option<f64>,
    pub cpu_ms: Option<f64>,
}

/// Values compare with each other only if they have the same basis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Basis<'a> {
    pub objective: Objective,
    pub scorer: &'a str,
}

impl StoredRun {
    pub fn basis(&self) -> Basis<'_> {
        Basis { objective: self.objective, scorer: &self.scorer }
    }

    pub fn values_by_input(&self) -> HashMap<&str, Option<f64>> {
        self.tests.iter().map(|test| (test.input.as_str(), test.value)).collect()
    }
}

pub struct Store {
    pub folder: PathBuf,
}

impl Store {
    /// Returns none for a package, which is never written to.
    pub fn of(problem: &Problem) -> Option<Self> {
        Some(Self { folder: problem.own_folder()?.join(FOLDER) })
    }

    pub fn path(&self, id: u64) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }

    /// Lists the runs' ids in rising order. Other files are ignored, since an editor may keep its own `.history`.
    pub fn ids(&self) -> Result<Vec<u64>> {
        let id_of = |path: &PathBuf| files::stem(path).parse().ok().filter(|&id| self.path(id) == *path);
        Ok(walk::children(&self.folder)?.iter().filter_map(id_of).collect())
    }

    pub fn read(&self, id: u64) -> Result<StoredRun> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }

        let path = self.path(id);
        let bytes = encoding::clean(files::read_bounded(&path, SIZE_LIMIT)?);
        let read = serde_json::from_slice::<StoredRun>(&bytes);
        let format = match &read {
            Ok(run) => run.format,
            Err(_) => serde_json::from_slice(&bytes).map_or(FORMAT, |Versioned { format }| format),
        };
        if format != FORMAT {
            bail!("{} has format {format}, which this judge does not read", shown(&path));
        }

        let run = read.with_context(|| format!("{} is damaged", shown(&path)))?;
        if let Some(test) =
            run.tests.iter().find(|test| test.value.is_some() != (test.verdict == Verdict::Ac))
        {
            bail!("{} is damaged: the verdict and the value of {} disagree", shown(&path), test.name);
        }
        Ok(StoredRun { id, ..run })
    }

    pub fn read_or_warn(&self, id: u64, events: &Events) -> Option<StoredRun> {
        self.read(id).inspect_err(|error| events.warn(format!("{error:#}; it is passed over"))).ok()
    }

    /// Stores a run and returns its id. If two judges want the same id, the slower takes the next.
    pub fn add(&self, run: &StoredRun) -> Result<u64> {
        let bytes = serde_json::to_vec(run)?;
        let mut id = self.ids()?.last().copied().unwrap_or(0);
        loop {
            id = id.checked_add(1).with_context(|| format!("{} has the last id", shown(&self.path(id))))?;
            if files::create(&self.path(id), &bytes[..])? {
                return Ok(id);
            }
        }
    }

    pub fn add_source(&self, path: &str, content: &[u8]) -> Result<StoredSource> {
        let source = StoredSource { path: path.into(), hash: Key::default().add(content).name() };
        if self.source(&source).is_err() {
            files::replace(&self.folder.join("sources").join(&source.hash), content)?;
        }
        Ok(source)
    }

    pub fn source(&self, source: &StoredSource) -> Result<Vec<u8>> {
        let path = self.folder.join("sources").join(files::name(source.hash.as_ref()));
        let content = files::read_bounded(&path, files::TEXT_LIMIT)?;
        if Key::default().add(&content).name() != source.hash {
            bail!("{}, the copy of {}, is damaged", shown(&path), source.path);
        }
        Ok(content)
    }
}
