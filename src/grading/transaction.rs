//! Changing many files of one folder, so that all change or none does.
//!
//! The new files are first written into a hidden folder, with a plan. Each old file is then moved there, and the new
//! one into its place. Until the plan is removed, all of that can be undone, also by a later `judge`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::cache::content_hash;
use crate::files::{self, OnPath, shown};

const STAGE: &str = ".regrading";
const PLAN: &str = "plan.json";
const FORMAT: u32 = 1;

pub struct Write {
    /// The file's path below the folder.
    pub name: String,
    /// With no content, the file is removed.
    pub content: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Plan {
    format: u32,
    steps: Vec<Step>,
}

#[derive(Serialize, Deserialize)]
struct Step {
    name: String,
    /// The hash of the new file, if there is one.
    hash: Option<String>,
}

/// Where one step's file is, and where its two versions wait.
struct Places {
    target: PathBuf,
    old: PathBuf,
    new: PathBuf,
}

impl Places {
    fn of(folder: &Path, index: usize, name: &str) -> Self {
        let path = folder.join(name);
        let target = fs::read_link(&path).map_or(path.clone(), |link| files::parent(&path).join(link));
        let [old, new] = ["old", "new"].map(|age| folder.join(STAGE).join(format!("{index}.{age}")));
        Self { target, old, new }
    }
}

pub fn is_unfinished(folder: &Path) -> bool {
    folder.join(STAGE).exists()
}

/// Makes all the writes or none. The caller holds the folder's lock, and has undone any unfinished change.
pub fn commit(folder: &Path, writes: &[Write]) -> Result<()> {
    let stage = folder.join(STAGE);
    let done = prepare(folder, writes).and_then(|plan| {
        plan.steps.iter().enumerate().try_for_each(|(index, step)| take(folder, index, step))?;
        fs::remove_file(stage.join(PLAN)).on("remove", &stage)
    });
    match done {
        // If the hidden folder cannot be removed, the next grading removes it.
        Ok(()) => _ = files::remove(&stage),
        Err(error) => match undo(folder) {
            Ok(_) => bail!("{error:#}; {} is as it was", shown(folder)),
            Err(_) => bail!("{error:#}; the next grading into {} first restores it", shown(folder)),
        },
    }
    Ok(())
}

fn prepare(folder: &Path, writes: &[Write]) -> Result<Plan> {
    files::make_folder(&folder.join(STAGE))?;
    let mut steps = Vec::new();
    for (index, Write { name, content }) in writes.iter().enumerate() {
        let Places { target, new, .. } = Places::of(folder, index, name);
        let existing = fs::metadata(&target).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            bail!("cannot write {}: it is not a regular file", shown(&target));
        }
        let mut hash = None;
        if let Some(content) = content {
            fs::write(&new, content).on("write", &target)?;
            hash = Some(content_hash(&new)?);
            if let Some(existing) = existing {
                fs::set_permissions(&new, existing.permissions()).on("write", &target)?;
            }
        }
        steps.push(Step { name: name.clone(), hash });
    }
    let plan = Plan { format: FORMAT, steps };
    files::replace(&folder.join(STAGE).join(PLAN), &serde_json::to_vec(&plan)?[..])?;
    Ok(plan)
}

fn take(folder: &Path, index: usize, step: &Step) -> Result<()> {
    let Places { target, old, new } = Places::of(folder, index, &step.name);
    if target.exists() {
        fs::rename(&target, old).on("replace", &target)?;
    }
    if step.hash.is_some() {
        files::make_folder(files::parent(&target))?;
        fs::rename(new, &target).on("write", &target)?;
    }
    Ok(())
}

/// Puts back what an unfinished change has moved. Returns the copies that it has made of files edited since.
pub fn undo(folder: &Path) -> Result<Vec<PathBuf>> {
    let (stage, mut copies) = (folder.join(STAGE), Vec::new());
    let path = stage.join(PLAN);
    if path.exists() {
        let plan = serde_json::from_str(&files::read_text(&path)?).ok().filter(|plan: &Plan| {
            plan.format == FORMAT && plan.steps.iter().all(|step| files::stays_below(&step.name))
        });
        let plan = plan.with_context(|| {
            format!(
                "a grading was interrupted, and this judge cannot read {}; name another folder",
                shown(&path)
            )
        })?;
        for (index, step) in plan.steps.iter().enumerate().rev() {
            copies.extend(undo_step(folder, index, step)?);
        }
        fs::remove_file(&path).on("remove", &path)?;
    }
    if stage.exists() {
        files::remove(&stage).on("remove", &stage)?;
    }
    Ok(copies)
}

/// Undoes one step. This can be interrupted and repeated, since a new file that is back in the hidden folder is
/// known to be no longer in place.
fn undo_step(folder: &Path, index: usize, step: &Step) -> Result<Option<PathBuf>> {
    let Places { target, old, new } = Places::of(folder, index, &step.name);
    let is_placed = step.hash.is_some() && !new.exists();
    let mut copy = None;
    if (is_placed || old.exists()) && target.exists() {
        if Some(content_hash(&target)?) != step.hash {
            copy = Some(keep_copy(folder, &target)?);
        }
        fs::rename(&target, &new).on("restore", &target)?;
    } else if is_placed {
        fs::write(&new, "").on("restore", &target)?;
    }
    if old.exists() {
        files::make_folder(files::parent(&target))?;
        fs::rename(&old, &target).on("restore", &target)?;
    } else if step.name.contains('/') {
        // This removes the folder only if it is empty.
        _ = fs::remove_dir(files::parent(&target));
    }
    Ok(copy)
}

fn keep_copy(folder: &Path, file: &Path) -> Result<PathBuf> {
    let mut number = 1;
    loop {
        let copy = folder.join(format!("edited-{number}-{}", files::name(file)));
        if files::create(&copy, files::open(file)?)? {
            return Ok(copy);
        }
        number += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(folder: &Path) -> Vec<String> {
        let show = |path: PathBuf| format!("{}={}", files::name(&path), fs::read_to_string(&path).unwrap());
        crate::walk::files_below(folder).unwrap().into_iter().map(show).collect()
    }

    fn folder_and_writes() -> (tempfile::TempDir, [Write; 3]) {
        let folder = tempfile::tempdir().unwrap();
        for name in ["a", "b"] {
            fs::write(folder.path().join(name), "old").unwrap();
        }
        let write =
            |name: &str, content: Option<&str>| Write { name: name.into(), content: content.map(Into::into) };
        (folder, [write("a", Some("new")), write("b", None), write("in/c", Some("new"))])
    }

    #[test]
    fn a_change_that_is_killed_after_any_step_is_undone() {
        for taken in 0..=3 {
            let (folder, writes) = folder_and_writes();
            let folder = folder.path();
            let plan = prepare(folder, &writes).unwrap();
            for (index, step) in plan.steps.iter().enumerate().take(taken) {
                take(folder, index, step).unwrap();
            }
            assert!(undo(folder).unwrap().is_empty());
            assert_eq!(contents(folder), ["a=old", "b=old"]);
            assert_eq!(fs::read_dir(folder).unwrap().count(), 2);

            commit(folder, &writes).unwrap();
            assert_eq!(contents(folder), ["a=new", "c=new"]);
        }
    }

    #[test]
    fn a_change_that_fails_at_its_last_step_is_undone() {
        let (folder, writes) = folder_and_writes();
        fs::write(folder.path().join("in"), "mine").unwrap();
        assert!(commit(folder.path(), &writes).unwrap_err().to_string().ends_with("is as it was"));
        assert_eq!(contents(folder.path()), ["a=old", "b=old", "in=mine"]);
    }

    #[test]
    fn a_stored_plan_is_undone_and_an_edit_made_since_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let plan = include_str!("../../tests/fixtures/regrading-plan-1.json");
        for (name, text) in
            [(".regrading/plan.json", plan), (".regrading/0.old", "old"), ("gradebook.csv", "mine")]
        {
            files::replace(&folder.path().join(name), text.as_bytes()).unwrap();
        }
        assert_eq!(undo(folder.path()).unwrap().len(), 1);
        assert_eq!(contents(folder.path()), ["edited-1-gradebook.csv=mine", "gradebook.csv=old"]);
    }
}
