//! Defines what a language may add to the steps that every build shares.

use std::path::{Path, PathBuf};

use super::imports::needs::Needs;
use super::plan::BuildPlan;

/// Each default fits a language of which the judge knows only the commands.
pub trait Conventions: Sync {
    /// Tells which files a source needs beside its copy, or returns None if any word may name one.
    fn needs(&self, _text: &str) -> Option<Needs> {
        None
    }

    /// Tells which further files are needed by a file that is no source.
    fn needs_of_data(&self, _path: &Path) -> Option<Needs> {
        None
    }

    /// Finds the folder above the source's own at which its packages start.
    fn package_root(&self, _folder: &Path, _text: &str) -> Option<PathBuf> {
        None
    }

    /// Whether the other solution at `path`, such as heapq.py or Queue.java, could be taken for a standard module.
    fn may_hide_standard(&self, _path: &Path, _: &BuildPlan) -> bool {
        true
    }

    /// Returns the compiler's flags for the names that `-D` and the site define.
    fn define_flags(&self, _: &BuildPlan) -> Vec<String> {
        Vec::new()
    }

    /// If the compiler needs this file to be UTF-8, says how to name another encoding.
    fn encoding_remedy(&self, _content: &[u8], _: &BuildPlan) -> Option<&'static str> {
        None
    }
}

pub struct Plain;

impl Conventions for Plain {}

pub fn is_utf8(encoding: &str) -> bool {
    ["utf-8", "utf8", "utf_8"].contains(&encoding.to_ascii_lowercase().as_str())
}
