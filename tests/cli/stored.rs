//! Files that users stored with earlier releases still open. Each fixture's README says how it was made.

mod release_2f82587;
mod release_fc57383;

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use crate::space::{Space, files_below};

/// The files that one release wrote, by the name of their folder in tests/fixtures.
pub struct Release(&'static str);

pub const FC57383: Release = Release("release-fc57383");
const R2F82587: Release = Release("release-2f82587");

impl Release {
    fn path(&self, name: &str) -> PathBuf {
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(self.0).join(name)
    }

    /// The text of a file in `results/`.
    pub fn result(&self, name: &str) -> String {
        fs::read_to_string(self.path("results").join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.result(name)).unwrap()
    }

    fn copy_folder(&self, name: &str, space: &Space, to: &str) {
        let folder = self.path(name);
        for path in files_below(&folder) {
            let name = Path::new(to).join(path.strip_prefix(&folder).unwrap());
            space.file(name.to_str().unwrap(), fs::read(&path).unwrap());
        }
    }

    /// Returns a copy of the workspace that the release wrote.
    pub fn workspace(&self) -> Space {
        let space = Space::bare();
        self.copy_folder("workspace", &space, "");
        space
    }

    /// Returns a folder that holds the release's results, and no workspace.
    fn results(&self) -> Space {
        let space = Space::bare();
        self.copy_folder("results", &space, "");
        space
    }
}

/// Asserts that reading `stored` lost nothing. Fields may have been added, in any order.
#[track_caller]
fn assert_kept(stored: &Value, read: &Value) {
    let losses = losses("", stored, read);
    assert!(losses.is_empty(), "{}", losses.join("\n"));
}

fn losses(place: &str, stored: &Value, read: &Value) -> Vec<String> {
    let mut found = Vec::new();
    match (stored, read) {
        (Value::Object(stored), Value::Object(read)) => {
            for (name, stored) in stored {
                match read.get(name) {
                    Some(read) => found.extend(losses(&format!("{place}/{name}"), stored, read)),
                    None => found.push(format!("{place}/{name} is gone")),
                }
            }
        }
        (Value::Array(stored), Value::Array(read)) if stored.len() == read.len() => {
            for (index, (stored, read)) in stored.iter().zip(read).enumerate() {
                found.extend(losses(&format!("{place}/{index}"), stored, read));
            }
        }
        _ if stored == read => {}
        _ => found.push(format!("{place}\n  stored {stored}\n  read   {read}")),
    }
    found
}
