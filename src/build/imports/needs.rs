//! Describes the files that one source may need, as far as its text tells.

use std::collections::BTreeSet;

use crate::syntax::{Code, Import};

/// No path in a source is longer than this.
pub const PATH_LIMIT: usize = 256;

/// Paths start at any folder that is searched: the file's own, the main file's, or an include path.
#[derive(Default)]
pub struct Needs {
    /// These are the files of code that it names.
    pub files: BTreeSet<String>,
    /// These files are looked for only from the source's own folder.
    pub beside: BTreeSet<String>,
    /// These are files that it only mentions. They are taken if they are small.
    pub mentioned: BTreeSet<String>,
    /// Each is a folder and a glob below it, for names that are computed while the program runs.
    pub trees: BTreeSet<(String, String)>,
    /// These are more folders to search, for this file and all others.
    pub folders: BTreeSet<String>,
}

impl Needs {
    pub fn add_tree(&mut self, folder: &str, glob: &str) {
        self.trees.insert((folder.into(), glob.into()));
    }
}

/// What a script says of other files, also in the code within its strings.
pub struct Clues {
    pub imports: Vec<Import>,
    /// These are its strings that could be paths, in their order.
    pub paths: Vec<String>,
}

impl Clues {
    pub fn of(code: &Code) -> Self {
        let is_path = |string: &&str| {
            string.len() < PATH_LIMIT
                && string.contains(|c: char| c.is_alphanumeric() || c == '.')
                && !string.contains(['\n', '\0', '"', ';', '=', ','])
        };
        let texts = code.embedded_code();
        let embedded: Vec<_> = texts.iter().map(|text| Code::new(text, code.language)).collect();
        let parts = || std::iter::once(code).chain(&embedded);
        Self {
            imports: parts().flat_map(Code::imports).collect(),
            paths: parts().flat_map(Code::strings).filter(is_path).map(String::from).collect(),
        }
    }

    /// Lists each path, and each two and three in a row as `join("..", "lib", "io")` would put them together.
    pub fn joined_paths(&self) -> Vec<String> {
        let names: Vec<_> = self.paths.iter().map(|path| path.trim_start_matches('/')).collect();
        (1..=3).flat_map(|count| names.windows(count)).map(|parts| parts.join("/")).collect()
    }
}
