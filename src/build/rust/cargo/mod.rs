//! Builds packages with cargo, and the crates that single files may use. Cargo builds inside the sandbox, with no
//! network. Outside it, cargo only fetches crates, which runs none of their code or the package's.

mod config;
mod confinement;
mod crates;
mod fetch;
mod hand_in;
mod invocation;
pub mod manifest;
mod package;
mod stand_in;
mod stderr;
mod unlisted;

pub use crates::{Crates, WantedCrates};
pub use fetch::Fetcher;
pub use manifest::empty_package;
pub use stand_in::StandIn;
