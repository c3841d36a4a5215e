//! Grading again, or in shards, loses nothing and shows students nothing hidden.

mod folder;
mod secrets;
mod shards;

use crate::space::Space;

/// What a teacher puts in place of the end of a page.
pub const COMMENT: &str = "<p>Good work</p>\n</main>";

#[track_caller]
pub fn edit(space: &Space, name: &str, old: &str, new: &str) {
    let text = space.read(name);
    assert!(text.contains(old), "{old:?} is not in {text}");
    space.file(name, text.replacen(old, new, 1));
}
