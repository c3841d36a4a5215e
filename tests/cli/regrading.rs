//! Grading again, or in shards, loses nothing and shows students nothing hidden.

mod folder;
mod secrets;
mod shards;

use crate::space::Space;

/// Copies a file that release 2f82587 wrote for Ann, whose `sum` is right, and Bo, whose is wrong.
fn copy_old(space: &Space, name: &str, to: &str) {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/grading-2f82587");
    space.file(to, std::fs::read(fixtures.join(name)).unwrap());
}

#[track_caller]
fn edit(space: &Space, name: &str, old: &str, new: &str) {
    let text = space.read(name);
    assert!(text.contains(old), "{old:?} is not in {text}");
    space.file(name, text.replacen(old, new, 1));
}
