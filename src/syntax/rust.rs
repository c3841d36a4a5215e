//! Finds the files and crates that a Rust file names, and holds the rule by which rustc finds a module's file.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use super::Import;
use super::code::Code;
use crate::files;

/// A path may follow these, so a `::` after one of them starts a path and does not carry one on.
pub const KEYWORDS_BEFORE_PATHS: [&str; 16] = [
    "as", "break", "const", "dyn", "else", "for", "if", "impl", "in", "let", "match", "mut", "return", "use",
    "where", "while",
];
/// Reading stops at this depth of braces. rustc gives up long before.
const DEPTH_LIMIT: usize = 256;

/// The folders in which the modules that are declared at some place have their files.
#[derive(Clone)]
pub struct ModuleHome {
    /// `mod name;` looks here.
    of_names: PathBuf,
    /// `#[path]` starts from here.
    of_paths: PathBuf,
}

impl ModuleHome {
    /// Returns the home at the top of a file in `folder` that is a crate's root, a `mod.rs`, or named by its path.
    pub fn at(folder: &Path) -> Self {
        Self { of_names: folder.into(), of_paths: folder.into() }
    }

    /// Returns the home at the top of a file that `mod name;` has found.
    pub fn of_module(file: &Path) -> Self {
        let folder = files::parent(file);
        let of_names = if files::name(file) == "mod.rs" { folder.into() } else { file.with_extension("") };
        Self { of_names, of_paths: folder.into() }
    }

    pub fn folder(&self) -> &Path {
        &self.of_names
    }

    /// Returns the home within `mod name { … }`, which may have a `#[path]`.
    pub fn inside(&self, name: &str, path: Option<&str>) -> Self {
        Self::at(&path.map_or(self.of_names.join(name), |path| self.of_paths.join(path)))
    }

    /// Lists the files that `mod name;` may mean, each with the home at its top. rustc refuses it if two exist.
    pub fn files_of(&self, name: &str, path: Option<&str>) -> Vec<(PathBuf, Self)> {
        if let Some(file) = path.map(|path| self.of_paths.join(path)) {
            return vec![(file.clone(), Self::at(files::parent(&file)))];
        }
        let files = [self.of_names.join(format!("{name}.rs")), self.of_names.join(name).join("mod.rs")];
        files.map(|file| (file.clone(), Self::of_module(&file))).into()
    }
}

/// Of the two files that a module may have, returns the one that `file` is not.
pub fn other_file_of_module(file: &Path) -> PathBuf {
    let folder = ModuleHome::of_module(file).of_names;
    if files::name(file) == "mod.rs" { folder.with_extension("rs") } else { folder.join("mod.rs") }
}

#[derive(Default)]
pub struct Outline<'a> {
    pub modules: Vec<FileModule<'a>>,
    pub included: Vec<Included<'a>>,
    /// These names start a path, and so may be those of crates. Some are not, but no crate is missing.
    pub path_roots: BTreeSet<&'a str>,
}

/// A `mod name;`.
pub struct FileModule<'a> {
    /// This is None if a macro supplies the name.
    pub name: Option<&'a str>,
    /// These are the values of its `#[path]` attributes. Under `cfg_attr` there can be several.
    pub paths: Vec<&'a str>,
    /// These are the name and the `#[path]` of each inline module around it, the outermost first.
    within: Vec<(&'a str, Option<&'a str>)>,
}

/// An `include!`, `include_str!` or `include_bytes!`.
pub struct Included<'a> {
    /// This is None if another macro supplies the path.
    pub path: Option<&'a str>,
    pub is_code: bool,
}

impl FileModule<'_> {
    /// Returns the home at its declaration, given the one at the top of the file.
    pub fn home(&self, top: &ModuleHome) -> ModuleHome {
        self.within.iter().fold(top.clone(), |home, (name, path)| home.inside(name, *path))
    }
}

impl Outline<'_> {
    pub(super) fn imports(&self) -> Vec<Import> {
        let file = |path: &str| Import::File(path.into());
        let mut imports =
            Vec::from_iter(self.included.iter().map(|it| it.path.map_or(Import::Computed, file)));
        for module in &self.modules {
            imports.extend(module.paths.iter().copied().map(file));
            imports.push(module.name.map_or(Import::Computed, |name| Import::Module(name.into())));
        }
        imports
    }
}

/// An open brace, by the index of its token.
struct Block<'a> {
    start: usize,
    /// If it is an inline module's, this is the module's name and `#[path]`.
    module: Option<(&'a str, Option<&'a str>)>,
}

pub fn outline<'a>(code: &Code<'a>) -> Outline<'a> {
    let mut outline = Outline::default();
    let mut blocks: Vec<Block> = Vec::new();
    // Both hold names, each with the start of the block that it stands in.
    let (mut own_modules, mut roots) = (HashSet::new(), Vec::new());
    // Both come from the attributes since the last item.
    let (mut paths, mut is_conditional) = (Vec::new(), false);

    for at in 0..code.tokens.len() {
        let block = blocks.last().map(|block| block.start);
        let within = || blocks.iter().filter_map(|block| block.module).collect();
        match (code.at(at), code.at(at + 1), code.at(at + 2)) {
            ("path", "=", _) if ["[", ","].contains(&code.before(at)) => paths.extend(code.string(at + 2)),
            ("cfg", "(", _) => is_conditional = true,
            (name @ ("include" | "include_str" | "include_bytes"), "!", _) => {
                outline.included.push(Included { path: code.string(at + 3), is_code: name == "include" });
            }
            ("mod", "$", _) if code.at(at + 3) == ";" => {
                outline.modules.push(FileModule { name: None, paths: Vec::new(), within: within() });
            }
            ("mod", _, end @ (";" | "{")) => {
                let name = code.word(at + 1);
                own_modules.extend(name.filter(|_| !is_conditional).map(|name| (block, name)));
                if end == ";" {
                    outline.modules.push(FileModule {
                        name,
                        paths: std::mem::take(&mut paths),
                        within: within(),
                    });
                }
            }
            ("{", ..) if blocks.len() == DEPTH_LIMIT => break,
            ("{", ..) => {
                let name = code.word(at.wrapping_sub(1)).filter(|_| code.before(at - 1) == "mod");
                blocks.push(Block { start: at, module: name.map(|name| (name, paths.last().copied())) });
            }
            ("}", ..) => _ = blocks.pop(),
            _ if is_absolute_root(code, at) => outline.path_roots.extend(code.word(at)),
            _ if is_relative_root(code, at, block) => {
                let module = blocks.iter().rfind(|block| block.module.is_some()).map(|block| block.start);
                roots.extend(code.word(at).map(|name| (module, name)));
            }
            _ => {}
        }
        if [";", "{", "}"].contains(&code.at(at)) {
            paths.clear();
            is_conditional = false;
        }
    }

    // A module hides the crate of its name, but only from the module that declares it.
    roots.retain(|root| !own_modules.contains(root));
    outline.path_roots.extend(roots.into_iter().map(|(_, name)| name));
    outline
}

/// Whether the token at `at` is the `a` of `::a` or of `extern crate a`.
fn is_absolute_root(code: &Code, at: usize) -> bool {
    let earlier = code.word(at.wrapping_sub(2));
    match code.before(at) {
        "::" => earlier.is_none_or(|word| KEYWORDS_BEFORE_PATHS.contains(&word)),
        before => before == "crate" && earlier == Some("extern"),
    }
}

/// Whether the token at `at` is the `a` of `a::b`, `use a` or `use {a}`. `block` is the brace around it.
fn is_relative_root(code: &Code, at: usize, block: Option<usize>) -> bool {
    let before_block =
        block.map_or(["", ""], |start| [code.before(start.wrapping_sub(1)), code.before(start)]);
    let is_list_of_crates = matches!(before_block, [_, "use"] | ["use", "::"]);
    match code.before(at) {
        "::" | "." | "$" => false,
        // In `a::{b, c}`, no name is a crate's.
        _ if before_block[1] == "::" && !is_list_of_crates => false,
        "use" => true,
        "{" | "," if is_list_of_crates => true,
        _ => code.at(at + 1) == "::",
    }
}
