//! Where the links in a package may lead.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use walkdir::WalkDir;

use crate::files::{self, OnPath};
use crate::walk::DEPTH_LIMIT;

/// These files mark the top of a repository, the surest first. A contest may have come without its history.
const REPOSITORY_MARKS: [&str; 3] = [".git", "contest.yaml", "problems.yaml"];

#[derive(Clone, Copy)]
pub enum LinkScope {
    /// In these two scopes, links must stay in the package.
    Archive,
    Untrusted,
    /// Links may lead anywhere in the repository, since problems of one contest share headers and tools that way.
    Repository,
}

pub fn refuse_escaping(package: &Path, scope: LinkScope) -> Result<()> {
    let package = files::real(package)?;
    let mut folders = vec![package.clone()];
    let mut seen = HashSet::new();
    while let Some(folder) = folders.pop() {
        for link in links_below(&folder) {
            let written = std::fs::read_link(&link).on("read", &link)?;
            // A dead link has no real path, and is judged by what it says.
            let target =
                files::real(&link).or_else(|_| files::absolute(&files::parent(&link).join(&written)))?;
            let name = files::relative(&link, &package).unwrap_or_else(|| files::shown(&link));
            // A statement in PDF is never read, and contests do keep those elsewhere.
            if target.starts_with(&package) || name == "problem.pdf" {
                continue;
            }

            if let Some(reason) = objection(&package, &target, scope) {
                bail!(
                    "the link {name} leaves the package: it points to {}, {reason}; put a copy in its place",
                    written.display()
                );
            }
            // The links in that folder are the package's too.
            if target.is_dir() && seen.insert(target.clone()) {
                folders.push(target);
            }
        }
    }
    Ok(())
}

fn links_below(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(folder).max_depth(DEPTH_LIMIT + 8).into_iter();
    let entries = walk.filter_entry(|entry| entry.depth() == 0 || entry.file_name() != ".git").flatten();
    entries.filter(|entry| entry.file_type().is_symlink()).map(|entry| entry.into_path())
}

/// Why a link may not lead to `target`, which is outside the package.
fn objection(package: &Path, target: &Path, scope: LinkScope) -> Option<&'static str> {
    match scope {
        LinkScope::Archive => return Some("and is not followed in an archive"),
        LinkScope::Untrusted => return Some("and is not followed under --untrusted"),
        LinkScope::Repository => {}
    }
    let Some(inside) = repository_of(package).and_then(|top| files::relative(target, top)) else {
        return Some("which is not in the same repository");
    };
    if package.starts_with(target) {
        return Some("which holds the package");
    }
    // Hidden files, such as `.git/config` and `.env`, are the user's and not the contest's.
    let is_hidden = inside.split('/').any(|part| part.starts_with('.'));
    is_hidden.then_some("which is hidden")
}

fn repository_of(package: &Path) -> Option<&Path> {
    // Some people keep their home folder under git, which does not make all of it a contest's.
    let home = dirs::home_dir().and_then(|home| files::real(&home).ok()).unwrap_or_default();
    let candidates =
        || package.ancestors().take_while(|top| top.parent().is_some() && !home.starts_with(top));
    REPOSITORY_MARKS.iter().find_map(|mark| candidates().find(|top| top.join(mark).exists()))
}
