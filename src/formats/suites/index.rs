//! Which tests other tools keep in one folder, and for which source. No test is read for this.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::{SuiteFiles, atcoder_tools, compete, competitest, cph, pairs};
use crate::files;
use crate::formats::programs::own_name;
use crate::walk;

#[derive(Default)]
pub struct SuiteIndex {
    /// The suites are listed by the name of the source that they are for.
    pub named: HashMap<String, Vec<SuiteFiles>>,
    /// What cph has left behind of sources that were deleted or renamed, by their old names.
    pub orphans: BTreeMap<String, SuiteFiles>,
    /// These tests name no source. An example is `in1.txt`.
    pub unnamed: Option<SuiteFiles>,
    /// This maps cargo-compete's other names for a source to its own name.
    pub aliases: HashMap<String, String>,
    /// This says, by a source's name, why files that look like its tests are none. The empty name stands for any.
    pub near_misses: HashMap<String, String>,
}

impl SuiteIndex {
    /// `sources` are those of `folder`, which for a Cargo package lie further down.
    pub fn of(folder: &Path, sources: &[PathBuf]) -> Self {
        let mut index = Self::default();
        index.add_package(folder, sources);

        let of_sources = sources.iter().map(|source| files::parent(source));
        let folders: BTreeSet<_> =
            of_sources.chain([folder]).filter(|place| place.starts_with(folder)).collect();
        for place in folders {
            // What is wrong with the folder itself is told when its problem is read.
            index.add_folder(place, &walk::children(place).unwrap_or_default(), sources);
        }
        index
    }

    fn add(&mut self, name: &str, files: SuiteFiles) {
        self.named.entry(name.into()).or_default().push(files);
    }

    fn add_package(&mut self, package: &Path, sources: &[PathBuf]) {
        let binaries = match compete::binaries(package) {
            Ok(binaries) => binaries,
            Err(error) => {
                for source in sources {
                    self.add(own_name(source), SuiteFiles::Unknown(format!("{error:#}")));
                }
                return;
            }
        };
        for binary in binaries {
            let name = own_name(&binary.source).to_owned();
            self.aliases.extend([&binary.name, &binary.alias].map(|other| (other.clone(), name.clone())));
            if binary.suite.exists() {
                self.add(&name, SuiteFiles::Compete(binary));
            } else {
                let cause =
                    format!("cargo-compete's suite for it, {}, is missing", files::shown(&binary.suite));
                self.near_misses.insert(name, cause);
            }
        }
    }

    fn add_folder(&mut self, folder: &Path, entries: &[PathBuf], sources: &[PathBuf]) {
        for (source, files) in cph::files_by_source(folder) {
            let name = own_name(&source).to_owned();
            if source.is_file() {
                self.add(&name, SuiteFiles::Cph { source, files });
            } else {
                self.orphans.insert(name, SuiteFiles::Cph { source, files });
            }
        }
        for file in entries.iter().filter(|entry| files::extension(entry) == competitest::EXTENSION) {
            self.add(files::stem(file), SuiteFiles::CompetiTest(file.clone()));
        }

        for (name, pairs) in pairs::by_source(entries, sources, &mut self.near_misses) {
            match name {
                "" => self.unnamed = Some(SuiteFiles::Pairs(pairs)),
                _ => self.add(name, SuiteFiles::Pairs(pairs)),
            }
        }
        if let Some(metadata) = entries.iter().find(|entry| atcoder_tools::is_metadata(entry)) {
            self.unnamed = Some(SuiteFiles::AtcoderTools(metadata.clone()));
        }
    }
}
