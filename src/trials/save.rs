//! Making an input and its answer one of a problem's tests. A test appears whole or not at all.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::answer::Answer;
use crate::cache::Shelf;
use crate::cancel::Cancel;
use crate::engine::data::Data;
use crate::engine::{Prepared, kept};
use crate::files::{self, OnPath, Turn, shown};
use crate::formats::native::generated::{GeneratedFiles, Origin};
use crate::formats::pairing::{text_hash, text_hash_of};

/// One file of a test, as it is to be.
pub struct TestFile {
    pub path: PathBuf,
    pub data: Data,
    /// What it was made from. A file without an origin becomes the user's own.
    pub origin: Option<Origin>,
}

/// Where a test was saved.
pub struct Saved {
    /// A problem that is never written to gets no new test, and then the files are in the cache.
    pub test_name: Option<String>,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

/// A problem's tests folder, in which no other judge changes anything while this lives.
pub struct TestsFolder {
    record: GeneratedFiles,
    _turn: Turn,
}

impl TestFile {
    pub fn of_answer(path: PathBuf, answer: &Answer, input: &Data) -> Result<Self> {
        let input = text_hash_of(input.reader()?).on("write", &path)?;
        let origin = answer.maker.as_ref().map(|maker| maker.origin(std::slice::from_ref(&input)));
        let origin = origin.map(|origin| Origin { input: Some(input), ..origin });
        Ok(Self { path, data: answer.data.clone(), origin })
    }

    /// Whether the file holds this text already.
    pub fn is_in_place(&self) -> Result<bool> {
        Ok(self.path.exists() && text_hash(&self.path)? == text_hash_of(self.data.reader()?)?)
    }
}

impl TestsFolder {
    pub fn open(folder: &Path) -> Result<Self> {
        let turn = files::take_turn(folder)?;
        Ok(Self { record: GeneratedFiles::read(folder)?, _turn: turn })
    }

    /// The first of these files that would take the place of someone's own work.
    pub fn obstacle<'a>(&self, test: &'a [TestFile]) -> Result<Option<&'a Path>> {
        for file in test {
            if file.path.exists() && !self.record.has_made(&file.path)? && !file.is_in_place()? {
                return Ok(Some(&file.path));
            }
        }
        Ok(None)
    }

    /// Each of `tests` is the files of one test, which have no [`Self::obstacle`]. Returns how many have changed.
    pub fn write(&mut self, tests: &[Vec<TestFile>], cancel: &Cancel) -> Result<usize> {
        for file in tests.iter().flatten() {
            match file.origin {
                Some(_) => self.record.announce(&file.path, file.data.reader()?)?,
                None => self.record.forget(&file.path),
            }
        }
        let mut changed = Vec::new();
        for test in tests {
            let mut files = Vec::new();
            for file in test {
                // A checkout may have changed the line ends, which a validator would see.
                let is_as_made =
                    file.path.exists() && Data::File(file.path.clone()).hash()? == file.data.hash()?;
                files.extend((!is_as_made).then_some(file));
            }
            changed.extend((!files.is_empty()).then_some(files));
        }

        if !changed.is_empty() {
            self.record.write()?;
        }
        for files in &changed {
            cancel.check()?;
            write_test(files)?;
        }
        for file in tests.iter().flatten() {
            if let Some(origin) = &file.origin {
                self.record.settle(&file.path, origin.clone());
            }
        }
        self.record.write()?;
        Ok(changed.len())
    }

    /// Deletes these files of one test, in this order.
    pub fn remove<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        for path in paths {
            std::fs::remove_file(path).on("remove", path)?;
            self.record.forget(path);
        }
        self.record.write()
    }
}

/// A new test's files appear together. Those of an old one are replaced in turn, and should the judge be killed in
/// between, the record says that the test is not known to be fresh.
fn write_test(test: &[&TestFile]) -> Result<()> {
    let mut contents = Vec::new();
    for file in test {
        contents.push((file.path.as_path(), file.data.reader()?));
    }
    if test.iter().all(|file| !file.path.exists()) {
        return files::create_together(contents);
    }
    let staged = contents.into_iter().map(|(path, content)| files::Staged::write(path, content));
    staged.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(files::Staged::replace)
}

/// The files of a new test. The answer comes first, since an input alone would look like a whole test.
fn files_of(
    input_path: &Path,
    answer_path: &Path,
    input: &Data,
    answer: Option<&Answer>,
) -> Result<Vec<TestFile>> {
    let answer = answer.map(|answer| TestFile::of_answer(answer_path.into(), answer, input)).transpose()?;
    let input = TestFile { path: input_path.into(), data: input.clone(), origin: None };
    Ok(answer.into_iter().chain([input]).collect())
}

/// Saves a test under the name that the user chose. Its input is to have the ending `ending`.
pub fn named(
    prepared: &Prepared,
    name: &str,
    ending: &str,
    input: &Data,
    answer: Option<&Answer>,
) -> Result<Saved> {
    let Some(tests) = prepared.problem().tests_folder() else { bail!("the problem is never written to") };
    let mut folder = TestsFolder::open(tests)?;
    let [input_path, answer_path] = [ending, "out"].map(|ending| tests.join(format!("{name}.{ending}")));
    if let Some(taken) = [&input_path, &answer_path].into_iter().find(|path| path.exists()) {
        bail!("{} exists already", shown(taken));
    }
    folder.write(&[files_of(&input_path, &answer_path, input, answer)?], prepared.session().cancel())?;
    Ok(Saved { test_name: Some(name.into()), input: input_path, answer: answer.map(|_| answer_path) })
}

/// Saves a test as `prefix` and the first free number, unless one of those has its input and answer already.
/// A problem that is never written to gets it in the cache.
pub fn numbered(prepared: &Prepared, prefix: &str, input: &Data, answer: Option<&Answer>) -> Result<Saved> {
    let problem = prepared.problem();
    let Some(tests) = problem.tests_folder() else {
        return in_cache(prepared, &format!("{}1", files::name(Path::new(prefix))), input, answer);
    };
    let mut folder = TestsFolder::open(tests)?;
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("{prefix}{number}");
        let [input_path, answer_path] = ["in", "out"].map(|ending| tests.join(format!("{name}.{ending}")));
        let files = files_of(&input_path, &answer_path, input, answer)?;
        let is_free = !input_path.exists()
            && !answer_path.exists()
            && problem.tests.iter().all(|test| test.name != name);
        if is_free {
            folder.write(&[files], prepared.session().cancel())?;
        } else if !files.iter().all(|file| file.is_in_place().is_ok_and(|is_in_place| is_in_place)) {
            continue;
        }
        let answer = answer_path.exists().then_some(answer_path);
        return Ok(Saved { test_name: Some(name), input: input_path, answer });
    }
}

/// Keeps a test for the user to copy. Its folder is named by its content, so nothing else is replaced.
pub fn in_cache(prepared: &Prepared, stem: &str, input: &Data, answer: Option<&Answer>) -> Result<Saved> {
    let mut folder = kept::name_for(input.reader()?)?;
    if let Some(answer) = answer {
        folder += &kept::name_for(answer.data.reader()?)?;
    }
    let keep = |ending, data: &Data| {
        prepared.session().cache().write(Shelf::Kept, &format!("{folder}/{stem}.{ending}"), data.reader()?)
    };
    let answer = answer.map(|answer| keep("ans", &answer.data)).transpose()?;
    Ok(Saved { test_name: None, input: keep("in", input)?, answer })
}
