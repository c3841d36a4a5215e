//! The folder that a grading is written into, and what an earlier one left there.

use std::collections::HashSet;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;

use crate::files::{self, shown};
use crate::model::class::Class;

pub const GRADEBOOK: &str = "gradebook.csv";
pub const PAGE: &str = "report.html";
pub const RESULTS: &str = "report.json";
pub const FEEDBACK: &str = "feedback";

pub struct OutFolder {
    pub path: PathBuf,
    pub earlier: Option<Class>,
}

impl OutFolder {
    /// Refuses to replace what no grading has written.
    pub fn open(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Graded {
            class: Class,
        }

        if path.exists() && !path.is_dir() {
            bail!("--out needs a folder, and {} is a file", shown(path));
        }
        let results = files::open(&path.join(RESULTS)).ok();
        let earlier =
            results.and_then(|file| serde_json::from_reader::<_, Graded>(BufReader::new(file)).ok());
        let taken = [RESULTS, GRADEBOOK, PAGE, FEEDBACK]
            .map(|name| path.join(name))
            .into_iter()
            .find(|path| path.exists());
        if let (None, Some(taken)) = (&earlier, taken) {
            bail!(
                "{} would be replaced, and no {RESULTS} there shows it to be an earlier grading's; name another folder",
                shown(&taken)
            );
        }
        Ok(Self { path: path.into(), earlier: earlier.map(|graded| graded.class) })
    }

    /// The teacher may have edited it. Returns where its copy is.
    pub fn keep_gradebook(&self) -> Result<Option<PathBuf>> {
        let gradebook = self.path.join(GRADEBOOK);
        let mut number = 1;
        while gradebook.exists() {
            let copy = self.path.join(format!("gradebook-{number}.csv"));
            if !copy.exists() && files::create(&copy, files::open(&gradebook)?)? {
                return Ok(Some(copy));
            }
            number += 1;
        }
        Ok(None)
    }

    /// A page with old marks must not be sent out with the new ones.
    pub fn remove_stale_feedback(&self, class: &Class) {
        let current: HashSet<_> = class.students.iter().map(|student| &student.feedback).collect();
        for student in self.earlier.iter().flat_map(|earlier| &earlier.students) {
            if !current.contains(&student.feedback) {
                _ = std::fs::remove_file(self.feedback(&student.feedback));
            }
        }
    }

    /// The name may come from a stored result.
    pub fn feedback(&self, name: &str) -> PathBuf {
        self.path.join(FEEDBACK).join(files::name(Path::new(name)))
    }
}
