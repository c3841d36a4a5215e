//! Today's judge against what release fc57383 wrote and printed. The fixture's README has the method.

mod commands;
mod mask;
mod reports;
mod results;
mod transcript;
mod workspace;

use std::fs;
use std::path::{Path, PathBuf};

use crate::space::{Space, files_below};

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/release-fc57383").join(name)
}

fn recorded(name: &str) -> String {
    fs::read_to_string(fixture(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
}

/// A copy of the workspace that the release wrote.
fn old_workspace() -> Space {
    let (space, folder) = (Space::bare(), fixture("workspace"));
    for path in files_below(&folder) {
        let name = path.strip_prefix(&folder).unwrap().to_str().unwrap();
        space.file(name, fs::read(&path).unwrap());
    }
    space
}

/// Compares `text` with the file `reports/NAME`, or rewrites that file if JUDGE_TEST_RECORD is set.
#[track_caller]
fn assert_snapshot(name: &str, text: &str) {
    let name = format!("reports/{name}");
    if std::env::var_os("JUDGE_TEST_RECORD").is_some() {
        fs::write(fixture(&name), text).unwrap();
    }

    let old = recorded(&name);
    assert!(
        old == text,
        "{name} differs; if that is meant, set JUDGE_TEST_RECORD=1 to rewrite it\n{}",
        similar::TextDiff::from_lines(old.as_str(), text).unified_diff().header("recorded", "today")
    );
}
