//! Lists the crates that a solution can name, from what cargo says of them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use crate::files::{self, shown};

/// This is the solution's index in a list of crates.
pub const SOLUTION: usize = 0;

#[derive(Default)]
pub struct Crate {
    /// Other crates know it by this name, unless they rename it.
    pub name: String,
    pub root: PathBuf,
    pub edition: u16,
    pub features: BTreeSet<String>,
    /// The keys are the names by which its source knows them.
    pub dependencies: BTreeMap<String, Dependency>,
    /// Cargo would give these values to `env!`.
    pub variables: BTreeMap<String, String>,
    /// This is its version and licence, if it is not the user's own.
    pub credit: Option<String>,
    /// This says why it cannot be inlined.
    pub obstacle: Option<String>,
}

#[derive(Clone, PartialEq)]
pub enum Dependency {
    /// The crate has this index in the list of crates.
    Inlined(usize),
    /// The site has it under this name. The version is the one that cargo builds with here.
    Provided { name: String, version: String },
}

/// The output of `cargo metadata`.
#[derive(Deserialize)]
pub struct Metadata {
    packages: Vec<Package>,
    resolve: Resolve,
}

#[derive(Deserialize)]
struct Package {
    id: String,
    name: String,
    version: String,
    license: Option<String>,
    /// This is None for a package on this machine.
    source: Option<String>,
    manifest_path: PathBuf,
    targets: Vec<Target>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    edition: String,
}

#[derive(Deserialize)]
struct Resolve {
    root: Option<String>,
    nodes: Vec<Node>,
}

#[derive(Deserialize)]
struct Node {
    id: String,
    deps: Vec<Edge>,
}

#[derive(Deserialize)]
struct Edge {
    name: String,
    pkg: String,
    dep_kinds: Vec<EdgeKind>,
}

#[derive(Deserialize)]
struct EdgeKind {
    /// This is None for a normal dependency.
    kind: Option<String>,
}

/// `cargo tree` is asked for features in this format, since the metadata has only those of the whole workspace.
pub const TREE_FORMAT: &str = "{p}|{f}";

impl Package {
    fn target(&self, kinds: &[&str]) -> Option<&Target> {
        self.targets.iter().find(|target| target.kind.iter().any(|kind| kinds.contains(&kind.as_str())))
    }

    fn library(&self) -> Option<&Target> {
        self.target(&["lib", "rlib", "dylib", "proc-macro"])
    }

    /// Returns None if the solution is built without this package.
    fn features_in(&self, tree: &str) -> Option<BTreeSet<String>> {
        let title = format!("{} v{}", self.name, self.version);
        let line = tree
            .lines()
            .find(|line| line.strip_prefix(&title).is_some_and(|rest| rest.starts_with([' ', '|'])))?;
        let features = line.rsplit('|').next()?.trim_end_matches("(*)").trim();
        Some(features.split(',').filter(|feature| !feature.is_empty()).map(String::from).collect())
    }

    fn to_crate(&self, target: &Target, tree: &str) -> Crate {
        let obstacle = if target.kind.iter().any(|kind| kind == "proc-macro") {
            Some("it is a proc macro, which runs inside the compiler".into())
        } else {
            self.target(&["custom-build"]).map(|script| match self.source {
                Some(_) => "it has a build script".into(),
                None => format!("it has a build script, {}", shown(&script.src_path)),
            })
        };
        let variables = [
            ("CARGO_MANIFEST_DIR", files::parent(&self.manifest_path).display().to_string()),
            ("CARGO_PKG_NAME", self.name.clone()),
            ("CARGO_PKG_VERSION", self.version.clone()),
        ];
        let licence = self.license.as_ref().map(|licence| format!(", {licence}")).unwrap_or_default();
        Crate {
            name: target.name.replace('-', "_"),
            root: target.src_path.clone(),
            edition: target.edition.parse().unwrap_or_default(),
            features: self.features_in(tree).unwrap_or_default(),
            dependencies: BTreeMap::new(),
            variables: variables.into_iter().map(|(name, value)| (name.into(), value)).collect(),
            credit: self.source.as_ref().map(|_| format!("{} {}{licence}", self.name, self.version)),
            obstacle,
        }
    }
}

impl Metadata {
    pub fn map_paths(&mut self, map: impl Fn(&Path) -> PathBuf) {
        for package in &mut self.packages {
            package.manifest_path = map(&package.manifest_path);
            for target in &mut package.targets {
                target.src_path = map(&target.src_path);
            }
        }
    }

    fn package(&self, id: &str) -> Result<&Package> {
        self.packages
            .iter()
            .find(|package| package.id == id)
            .with_context(|| format!("cargo does not describe {id}"))
    }

    /// Returns the id of the package that cargo was asked in.
    pub fn root(&self) -> Result<&str> {
        self.resolve
            .root
            .as_deref()
            .context("its Cargo.toml has no [package]; name a member of the workspace")
    }

    /// Returns the binary with this source, or the package's only one, and then all that it may use. `is_provided`
    /// tells whether the site has a package.
    pub fn crates(
        &self,
        binary: &Path,
        tree: &str,
        is_provided: impl Fn(&str) -> bool,
    ) -> Result<Vec<Crate>> {
        let own = self.package(self.root()?)?;
        let mut crates = vec![own.to_crate(binary_of(own, binary)?, tree)];
        let mut packages = vec![own];
        let mut indices = HashMap::new();
        if let Some(library) = own.library() {
            crates.push(own.to_crate(library, tree));
            packages.push(own);
            let name = crates[1].name.clone();
            crates[SOLUTION].dependencies.insert(name, Dependency::Inlined(1));
        }

        let mut next = 0;
        while let Some(&user) = packages.get(next) {
            let edges =
                self.resolve.nodes.iter().filter(|node| node.id == user.id).flat_map(|node| &node.deps);
            for edge in edges.filter(|edge| edge.dep_kinds.iter().any(|kind| kind.kind.is_none())) {
                let package = self.package(&edge.pkg)?;
                let (Some(library), Some(_)) = (package.library(), package.features_in(tree)) else {
                    continue;
                };
                let dependency = if package.source.is_some() && is_provided(&package.name) {
                    Dependency::Provided {
                        name: library.name.replace('-', "_"),
                        version: package.version.clone(),
                    }
                } else {
                    Dependency::Inlined(*indices.entry(&package.id).or_insert_with(|| {
                        crates.push(package.to_crate(library, tree));
                        packages.push(package);
                        crates.len() - 1
                    }))
                };
                crates[next].dependencies.insert(edge.name.clone(), dependency);
            }
            next += 1;
        }
        Ok(crates)
    }
}

fn binary_of<'a>(package: &'a Package, wanted: &Path) -> Result<&'a Target> {
    let mut binaries: Vec<_> = package.targets.iter().collect();
    binaries.retain(|target| target.kind.iter().any(|kind| kind == "bin" || kind == "example"));
    let file = if wanted.is_dir() { wanted.join("src/main.rs") } else { wanted.into() };
    let is_file = |target: &&Target| files::real(&target.src_path).ok() == files::real(&file).ok();
    match (binaries.iter().copied().find(is_file), &binaries[..]) {
        (Some(binary), _) => Ok(binary),
        (None, [only]) if wanted.is_dir() => Ok(only),
        _ => bail!(
            "{} is not one binary of {}; name the source of one, or add it there as a [[bin]]",
            shown(wanted),
            shown(&package.manifest_path)
        ),
    }
}
