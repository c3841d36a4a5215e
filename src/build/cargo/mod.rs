//! Building with cargo: packages, and the crates that single files may use. Cargo is not confined:
//! it needs the network, and its build scripts are trusted as a Makefile is.

mod crates;
mod invocation;
mod manifest;
mod package;
mod stray;
mod unlisted;

pub use crates::{Crates, WantedCrates};
pub use stray::StrayPackage;
