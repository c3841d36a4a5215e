//! `tests/.generated.toml`, which tells the files that a problem's programs wrote from people's own, and says
//! what each was made from.

use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use serde::{Deserialize, Serialize};

use crate::cache::content_hash;
use crate::config::toml_file::TomlFile;
use crate::files::{self, OnPath, shown};
use crate::formats::pairing::{self, text_hash, text_hash_of};
use crate::model::Test;
use crate::walk;

const FILE: &str = ".generated.toml";
const FORMAT: u32 = 1;

/// Files are known by their paths below the tests folder.
#[derive(Default, Serialize, Deserialize)]
pub struct GeneratedFiles {
    #[serde(skip)]
    folder: PathBuf,
    format: u32,
    /// The hashes of what was written to each file. A file with any other content is someone's own work.
    files: BTreeMap<String, Vec<String>>,
    /// For each file, a hash of the program that wrote it and of what that program was given.
    #[serde(default)]
    origins: BTreeMap<String, String>,
    /// For each answer, the hash of the input that it answers. By the two, a test that was moved is known again.
    #[serde(default)]
    answered: BTreeMap<String, String>,
    /// The source files of each of those programs. These paths start at the problem's folder.
    #[serde(default)]
    programs: BTreeMap<String, Vec<String>>,
}

/// What a file was made from.
#[derive(Clone, Debug)]
pub struct Origin {
    pub program: String,
    pub sources: Vec<String>,
    pub hash: String,
    /// For an answer, the hash of its input.
    pub input: Option<String>,
}

impl GeneratedFiles {
    pub fn path_in(folder: &Path) -> PathBuf {
        folder.join(FILE)
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = Self::path_in(folder);
        if !path.exists() {
            return Ok(Self { folder: folder.into(), format: FORMAT, ..Self::default() });
        }
        let record: Self = TomlFile::read(&path)?.parse().map_err(|error| {
            anyhow!("{error:#}\nget this file back from version control; after a merge, either side will do")
        })?;
        if record.format > FORMAT {
            bail!("{} was written by a newer judge", shown(&path));
        }
        let mut record = Self { folder: folder.into(), ..record };
        record.follow_moves()?;
        Ok(record)
    }

    /// Forgets the files that are gone, so that a person's later file is not taken for one of them. An answer that
    /// has moved along with its input is still the reference's.
    fn follow_moves(&mut self) -> Result<()> {
        let gone: Vec<_> = self.files.extract_if(.., |name, _| !self.folder.join(name).exists()).collect();
        let mut by_content = HashMap::new();
        for (name, hashes) in gone {
            let origin = self.origins.remove(&name);
            if let Some((input, answer)) = self.answered.remove(&name).zip(hashes.last().cloned()) {
                by_content.insert((input, answer), origin);
            }
        }
        if by_content.is_empty() {
            return Ok(());
        }

        for pair in pairing::pair(&self.folder, walk::files_below(&self.folder)?, |_| true)?.into_values() {
            let Some((input, answer)) = pair.input.zip(pair.answer) else { continue };
            let name = self.name_of(&answer);
            if !self.files.contains_key(&name)
                && let Some(((input, answer), origin)) =
                    by_content.remove_entry(&(text_hash(&input)?, text_hash(&answer)?))
            {
                self.origins.extend(origin.map(|origin| (name.clone(), origin)));
                self.answered.insert(name.clone(), input);
                self.files.insert(name, vec![answer]);
            }
        }
        Ok(())
    }

    /// Writes the record, unless the file says the same already or would be made only to say nothing.
    pub fn write(&self) -> Result<()> {
        let path = Self::path_in(&self.folder);
        let heading = "# What `judge gen` may replace, and what that was made from.";
        let text = format!("{heading}\n{}", toml::to_string(self)?);
        let is_needless = match files::read_text(&path) {
            Ok(present) => present == text,
            Err(_) => self.files.is_empty(),
        };
        if is_needless { Ok(()) } else { files::replace(&path, text.as_bytes()) }
    }

    fn name_of(&self, path: &Path) -> String {
        files::relative(path, &self.folder).unwrap_or_default()
    }

    /// Whether a program wrote this file and nobody has edited it. A checkout may have changed its line ends.
    pub fn has_made(&self, path: &Path) -> Result<bool> {
        let Some(hashes) = self.files.get(&self.name_of(path)) else { return Ok(false) };
        // A record may also have the hash of the bytes as they are.
        Ok(hashes.contains(&text_hash(path)?) || hashes.contains(&content_hash(path)?))
    }

    /// Whether programs wrote a test's input, and its answer if it has one. A person's answer makes it theirs.
    pub fn has_made_all_of(&self, test: &Test) -> Result<bool> {
        let Some(input) = &test.input else { return Ok(false) };
        Ok(self.has_made(input)?
            && test.answer.as_deref().map_or(Ok(true), |answer| self.has_made(answer))?)
    }

    pub fn origin_of(&self, path: &Path) -> Option<&str> {
        self.origins.get(&self.name_of(path)).map(String::as_str)
    }

    pub fn sources_of(&self, program: &str) -> Option<&[String]> {
        self.programs.get(program).map(Vec::as_slice)
    }

    /// Announces a file's next content. Until [`Self::settle`], the old content is a program's work too, and
    /// neither is known to be fresh, so a run that is killed in between can be repeated.
    pub fn announce(&mut self, path: &Path, content: impl Read) -> Result<()> {
        let (name, hash) = (self.name_of(path), text_hash_of(content).on("write", path)?);
        self.origins.remove(&name);
        self.files.entry(name).or_default().push(hash);
        Ok(())
    }

    /// Notes that a file has the content that was announced last.
    pub fn settle(&mut self, path: &Path, origin: Origin) {
        let name = self.name_of(path);
        self.files.entry(name.clone()).and_modify(|hashes| *hashes = hashes.pop().into_iter().collect());
        self.answered.extend(origin.input.map(|input| (name.clone(), input)));
        self.origins.insert(name, origin.hash);
        self.programs.insert(origin.program, origin.sources);
    }

    /// Makes whatever is at this path someone's own work.
    pub fn forget(&mut self, path: &Path) {
        let name = self.name_of(path);
        self.files.remove(&name);
        self.answered.remove(&name);
        self.origins.remove(&name);
    }
}
