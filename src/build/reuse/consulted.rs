//! Collects the user's files that builds have read or looked for, even builds that failed. `--watch` follows them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::inputs::Inputs;
use crate::sync::lock;

/// A compiler may put one of these before the place of an error.
const LEAD_INS: [&str; 4] = ["In file included from ", "from ", "--> ", "::: "];

#[derive(Default)]
pub struct Consulted(Mutex<BTreeSet<PathBuf>>);

impl Consulted {
    pub fn add<'a>(&self, paths: impl IntoIterator<Item = &'a PathBuf>) {
        lock(&self.0).extend(paths.into_iter().cloned());
    }

    pub fn add_inputs(&self, inputs: &Inputs) {
        self.add(inputs.own.iter().chain(&inputs.looked_for));
    }

    /// A compiler that fails may report nothing but the places of its errors.
    pub fn add_named_in(&self, message: &str) {
        for line in message.lines().map(str::trim_start) {
            let place = LEAD_INS.iter().find_map(|lead_in| line.strip_prefix(lead_in)).unwrap_or(line);
            let mut before_colons = place.match_indices(':').map(|(at, _)| Path::new(&place[..at])).take(2);
            if let Some(path) = before_colons.find(|path| path.is_file()) {
                lock(&self.0).insert(path.into());
            }
        }
    }

    pub fn paths(&self) -> BTreeSet<PathBuf> {
        lock(&self.0).clone()
    }
}
