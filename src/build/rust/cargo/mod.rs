//! Builds packages with cargo, and the crates that single files may use. Cargo builds inside the sandbox, with no
//! network. Outside it, cargo only fetches crates, which runs none of their code or the package's.

mod batch;
mod binary;
mod config;
mod confinement;
mod crates;
mod fetch;
mod hand_in;
mod invocation;
pub mod manifest;
mod package;
mod seen;
mod stand_in;
mod stderr;
mod unlisted;
mod wrapper;

use std::path::Path;
use std::sync::Arc;

use crate::build::{Builder, Profile, Toolchain};
use crate::model::Source;
pub use batch::Batches;
pub use crates::crates_for;
pub use fetch::Fetcher;
pub use manifest::empty_package;
pub use stand_in::StandIn;

/// What cargo is to build.
#[derive(Clone, Copy)]
struct CargoInvocation<'a> {
    builder: &'a Builder,
    /// This is the program that the build is for.
    source: &'a Source,
    package: &'a Path,
    /// The package is someone else's, and gives nothing but its source.
    is_hand_in: bool,
    /// This folder holds cargo's state between builds.
    work: &'a Path,
    rustc: &'a Arc<Toolchain>,
    subcommand: &'a str,
    /// These are the arguments that choose among versions of crates, which fetching gets too.
    resolving: &'a [&'a str],
    args: &'a [&'a str],
    variables: &'a [(String, String)],
    profile: Profile,
}
