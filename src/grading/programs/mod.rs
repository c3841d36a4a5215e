//! Finding the programs in a hand-in, and the problem that each is for.
//!
//! `copies` keeps the latest copy of each file, and `source_file` reads what a file says. `links` follows its
//! imports, and `builds` lists the sets of files that could make a program. `matching` gives the programs to
//! problems, and `stage` lays each set out for its compiler, which chooses among them. `leftovers` says which
//! marks are in doubt for what was not used.

pub mod builds;
pub mod cargo;
pub mod copies;
pub mod leftovers;
mod links;
pub mod matching;
pub mod source_file;
pub mod stage;
#[cfg(test)]
mod tests;

/// Returns the folder of a path in a hand-in, which is empty at the top.
fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

fn name_of(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Lists a folder and those above it, up to the top of the hand-in.
fn upwards(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

/// Returns the rest of a path that lies in `folder`, or is that folder.
fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

/// Follows a relative path from a folder. It is none if the path leaves the hand-in.
fn followed(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// Returns the deepest folder that holds all these folders.
fn common_folder<'a>(mut folders: impl Iterator<Item = &'a str>) -> &'a str {
    let first = folders.next().unwrap_or_default();
    folders.fold(first, |common, folder| {
        upwards(common).find(|above| inside(folder, above).is_some()).unwrap_or_default()
    })
}
