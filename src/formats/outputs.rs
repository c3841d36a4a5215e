//! Folders and zips of outputs, which are the solutions of an output-only task.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::archive;
use super::reader::Surroundings;
use crate::cache::Cache;
use crate::model::{Form, Source};
use crate::{files, walk};

/// In a set of outputs, this file may hold a `judge: expect` line.
const EXPECT_FILE: &str = "expect.txt";
/// How many files that serve no test are named.
const NAMED_UNUSED: usize = 3;

fn folder_of(path: &Path, cache: &Cache) -> Result<PathBuf> {
    if archive::is_archive(path) { archive::unpack(path, cache) } else { Ok(path.into()) }
}

/// Whether it is a folder or a zip with outputs, and with no input that would make those answers.
pub fn is_set(path: &Path, surroundings: &Surroundings) -> bool {
    if !archive::is_folder_or_archive(path) {
        return false;
    }
    let Ok(paths) = folder_of(path, surroundings.cache).and_then(|folder| walk::files_below(&folder)) else {
        return false;
    };
    let extension = |path: &PathBuf| files::extension(path).to_lowercase();
    let outputs = paths.iter().filter(|path| match extension(path).as_str() {
        // Notepad saves a source as p.rs.txt.
        "txt" => !surroundings.is_source(&path.with_extension("")),
        other => ["out", "ans"].contains(&other),
    });
    outputs.count() * 2 > paths.len() && paths.iter().all(|path| extension(path) != "in")
}

/// A zip that cannot be unpacked stands for its own folder; `expect_text` then tells why.
pub fn source(path: &Path, home: &Path, cache: &Cache) -> Source {
    let form = Form::Outputs { folder: folder_of(path, cache).unwrap_or_else(|_| path.into()) };
    Source { path: path.into(), form, home: home.into(), ..Source::default() }
}

/// Returns the set's file that says what it should get, and that file's text in the form of a comment.
pub fn expect_text(path: &Path, cache: &Cache) -> Result<Option<(PathBuf, String)>> {
    let paths = walk::files_below(&folder_of(path, cache)?)?;
    let Some(file) = paths.into_iter().find(|path| files::name(path) == EXPECT_FILE) else { return Ok(None) };
    let text = files::read_text(&file)?;
    let words = text.trim().trim_start_matches("judge:").trim_start().trim_start_matches("expect");
    Ok(Some((file, if text.contains("judge:") { text.clone() } else { format!("judge: expect {words}") })))
}

#[derive(Clone)]
pub struct OutputFile {
    /// This is the file's path in the set.
    pub name: String,
    pub path: PathBuf,
}

/// Which files of a set are named for which test.
pub struct Assignment {
    by_test: HashMap<String, Vec<OutputFile>>,
    /// These are the first few files that serve no test. One of them may be meant for a test that has none.
    pub unused: Vec<String>,
}

impl Assignment {
    /// A file may lie in any folder. A test's group may be left out if no other test is called so.
    pub fn new<'a>(tests: impl IntoIterator<Item = &'a str>, files: &[(String, PathBuf)]) -> Self {
        let tests: Vec<_> = tests.into_iter().map(|test| (test, test.to_lowercase())).collect();
        let names: HashSet<_> = tests.iter().map(|(_, name)| name.as_str()).collect();
        let groups: HashSet<_> = names.iter().filter_map(|name| last_folder(name)).collect();
        let mut namesakes = HashMap::<_, usize>::new();
        for (_, name) in &tests {
            *namesakes.entry(last_part(name)).or_default() += 1;
        }

        let mut in_full = HashMap::<_, Vec<_>>::new();
        let mut without_group = HashMap::<_, Vec<_>>::new();
        for (index, (file, _)) in files.iter().enumerate() {
            let file = file.to_lowercase();
            // `large/1.out` is not for the test `1` if there is a test `large/1`.
            let longest = tails(&file).flat_map(tests_spelt_as).find_map(|name| names.get(name));
            if let Some(&name) = longest {
                in_full.entry(name).or_default().push(index);
            } else if last_folder(&file).is_none_or(|folder| !groups.contains(folder)) {
                for name in tests_spelt_as(last_part(&file)) {
                    without_group.entry(name.to_owned()).or_default().push(index);
                }
            }
        }

        let mut is_used = vec![false; files.len()];
        let mut by_test = HashMap::new();
        for (test, name) in &tests {
            let by_last_part = without_group.get(last_part(name)).filter(|_| namesakes[last_part(name)] == 1);
            let mut own = Vec::new();
            for &index in in_full.get(name.as_str()).or(by_last_part).into_iter().flatten() {
                is_used[index] = true;
                let (name, path) = files[index].clone();
                own.push(OutputFile { name, path });
            }
            by_test.insert(test.to_string(), own);
        }
        let rest =
            files.iter().zip(is_used).filter(|((name, _), is_used)| !is_used && !name.ends_with(EXPECT_FILE));
        Self { by_test, unused: rest.take(NAMED_UNUSED).map(|((name, _), _)| name.clone()).collect() }
    }

    pub fn files_for(&self, test: &str) -> &[OutputFile] {
        self.by_test.get(test).map_or(&[], Vec::as_slice)
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or_default()
}

fn last_folder(name: &str) -> Option<&str> {
    name.rsplit('/').nth(1)
}

/// Gives the path, and then what is left of it without each further folder.
fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

/// Gives the names of the tests whose output could have this path.
fn tests_spelt_as(path: &str) -> impl Iterator<Item = &str> {
    let plain = [".out", ".ans", ".txt", ".out.txt"].map(|ending| path.strip_suffix(ending));
    let of_cms = path.strip_prefix("output_").and_then(|rest| rest.strip_suffix(".txt"));
    plain.into_iter().chain([of_cms]).flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_serves_only_the_test_that_it_is_named_for() {
        let names =
            ["mine/1.OUT", "mine/large/1.out", "output_7.txt", "17.out", "2.out", "old/2.ans", "small/7.out"];
        let tests = ["1", "large/1", "small/1", "large/7", "2"];
        let assignment = Assignment::new(tests, &names.map(|name| (name.to_owned(), PathBuf::new())));
        let found = tests.map(|test| {
            assignment.files_for(test).iter().map(|file| file.name.as_str()).collect::<Vec<_>>().join(" ")
        });
        assert_eq!(found, ["mine/1.OUT", "mine/large/1.out", "", "output_7.txt", "2.out old/2.ans"]);
        assert_eq!(assignment.unused, ["17.out", "small/7.out"]);
    }

    #[test]
    fn a_stray_file_is_found_among_thousands() {
        let tests: Vec<_> = (0..5000).map(|number| format!("large/{number}")).collect();
        let files: Vec<_> = (1..=5000).map(|number| (format!("{number}.out"), PathBuf::new())).collect();
        let assignment = Assignment::new(tests.iter().map(String::as_str), &files);
        assert!(assignment.files_for("large/0").is_empty());
        assert_eq!(assignment.files_for("large/4999")[0].name, "4999.out");
        assert_eq!(assignment.unused, ["5000.out"]);
    }
}
