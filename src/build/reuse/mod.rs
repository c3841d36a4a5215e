//! Decides whether an earlier build can be used again.
//!
//! A build is named in two steps. Its `recipe` (source, command, toolchain) names a note that lists its `inputs`,
//! which are the other files that the compiler `reported` reading last time. The recipe and the contents of
//! those files name the finished program. `prebuilt` keeps what many builds share in the same way, and
//! `consulted` lists the files for `--watch`.

pub mod consulted;
pub mod inputs;
pub mod prebuilt;
pub mod recipe;
pub mod reported;
