//! Pairing the inputs and expected outputs of a tests folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::files::{self, OnPath, shown};
use crate::model::test_names::{Role, file_role, folder_role, without_txt};
use crate::{encoding, walk};

#[derive(Default)]
pub struct Pair {
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
}

/// A file's role, if its name or its folder tells, and its test's name.
fn classify(relative: &str) -> (Option<Role>, String) {
    let (folders, file) = relative.rsplit_once('/').unwrap_or(("", relative));
    let by_folder = folders.split('/').find_map(folder_role);
    let (role, name) = match file_role(file) {
        Some((role, name))
            if by_folder.is_none_or(|by_folder| by_folder == role) || file.contains(".out") =>
        {
            (Some(role), name)
        }
        _ => (by_folder, without_txt(file).into()),
    };
    let groups = folders.split('/').filter(|folder| !folder.is_empty() && folder_role(folder).is_none());
    (role, groups.chain([name.as_str()]).collect::<Vec<_>>().join("/"))
}

fn same_when_clean(first: &Path, second: &Path) -> Result<bool> {
    let digest = |path: &Path| -> Result<_> {
        let mut hasher = blake3::Hasher::new();
        encoding::copy_clean(files::open(path)?, &mut hasher).on("read", path)?;
        Ok(hasher.finalize())
    };
    Ok(digest(first)? == digest(second)?)
}

/// The tests in `folder` by name. `is_wanted` sees each file's path below the folder, and
/// `is_generated` says which tests may lack an input.
pub fn pair(
    folder: &Path,
    is_wanted: impl Fn(&str) -> bool,
    is_generated: impl Fn(&str) -> bool,
) -> Result<BTreeMap<String, Pair>> {
    let (mut pairs, mut unmarked) = (BTreeMap::<String, Pair>::new(), BTreeMap::new());
    for path in walk::files_below(folder)? {
        let Some(relative) = files::relative(&path, folder).filter(|relative| is_wanted(relative)) else {
            continue;
        };
        let (place, what) = match classify(&relative) {
            (Some(Role::Input), name) => (&mut pairs.entry(name).or_default().input, "inputs"),
            (Some(Role::Answer), name) => (&mut pairs.entry(name).or_default().answer, "expected outputs"),
            (None, name) => {
                unmarked.insert(name, path);
                continue;
            }
        };
        match place {
            None => *place = Some(path),
            Some(first) if same_when_clean(first, &path)? => {}
            Some(first) => {
                bail!("{} and {} are {what} of one test, but differ; remove one", shown(first), shown(&path))
            }
        }
    }
    let lacks_input = |(name, pair): &(&String, &Pair)| pair.input.is_none() && !is_generated(name);
    for name in pairs.iter().filter(lacks_input).map(|(name, _)| name.clone()).collect::<Vec<_>>() {
        let answer = pairs.remove(&name).and_then(|pair| pair.answer).unwrap_or_default();
        // `01` with `01.a`; `in1.txt` with `in1.out`; `input1.in` with `output1.out`.
        let twins = [classify(&name).1, name.replace("output", "input"), name.replace("out", "in")];
        let twin = twins.iter().find(|twin| pairs.get(*twin).is_some_and(|pair| pair.answer.is_none()));
        match (unmarked.remove(&name), twin) {
            (Some(input), _) => _ = pairs.insert(name, Pair { input: Some(input), answer: Some(answer) }),
            (None, Some(twin)) => pairs.entry(twin.clone()).or_default().answer = Some(answer),
            (None, None) => {
                let input = answer.with_file_name(format!("{}.in", files::name(Path::new(&name))));
                bail!(
                    "{} is an expected output with no input; add {} or remove it",
                    shown(&answer),
                    shown(&input)
                )
            }
        }
    }
    Ok(pairs)
}
