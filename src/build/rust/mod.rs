//! Builds Rust. `modules` finds the files of a program that rustc builds alone, `edition` chooses its edition,
//! and `remedy` explains its errors. `cargo` builds packages, and the crates that single files use.

pub mod cargo;
pub mod edition;
pub mod modules;
pub mod remedy;

use std::path::Path;

use super::conventions::Conventions;
use super::imports::needs::Needs;
use super::plan::BuildPlan;
use crate::config::language::LanguageKind;
use crate::model::{Define, Source};

pub struct Rust;

impl Conventions for Rust {
    /// Nothing is guessed, since `modules` finds exactly the files that rustc reads.
    fn needs(&self, _: &str) -> Option<Needs> {
        Some(Needs::default())
    }

    fn define_flags(&self, plan: &BuildPlan) -> Vec<String> {
        cfg_flags(plan.source, plan.language.stock_compile)
    }
}

pub fn is_rust_file(path: &Path) -> bool {
    LanguageKind::of_file(path) == LanguageKind::Rust
}

pub fn cfg_flags(source: &Source, with_the_sites: bool) -> Vec<String> {
    let mut flags = Vec::new();
    if let Some(site) = source.rules.site.filter(|_| with_the_sites) {
        flags.extend(site.facts().rust.cfgs.iter().map(|name| format!("--cfg={name}")));
    }
    for Define { name, value } in source.defines.iter() {
        // As in C, a name with a value is defined too.
        flags.push(format!("--cfg={name}"));
        flags.extend(value.iter().map(|value| format!("--cfg={name}={value:?}")));
    }
    flags
}
