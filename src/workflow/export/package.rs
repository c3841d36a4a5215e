//! The files of a package that is being put together, and writing them out.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use anyhow::{Result, bail};
use serde::Serialize;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::engine::data::Data;
use crate::files::{self, OnPath, shown};
use crate::formats::archive;
use crate::walk;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, clap::ValueEnum)]
pub enum Spec {
    /// What DOMjudge, Kattis and most others read
    #[serde(rename = "legacy")]
    Legacy,
    /// The current version of the format
    #[serde(rename = "2025-09")]
    #[value(name = "2025-09")]
    Modern,
}

impl Spec {
    pub fn name(self) -> &'static str {
        if self == Self::Legacy { "legacy" } else { "2025-09" }
    }

    /// Of a name in the legacy format and one in the modern.
    pub fn pick<T>(self, legacy: T, modern: T) -> T {
        if self == Self::Legacy { legacy } else { modern }
    }
}

pub struct Package {
    pub spec: Spec,
    files: BTreeMap<String, Data>,
    pub notes: Vec<String>,
    refusals: Vec<String>,
}

/// A YAML string. JSON's are such.
pub fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// With only the characters that the format allows in a name.
pub fn plain_name(name: &str) -> String {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    let name: String = name.chars().map(|c| if is_allowed(c) { c } else { '_' }).collect();
    if name.starts_with(['.', '-']) || name.is_empty() { format!("_{name}") } else { name }
}

/// Names that differ, and that the format's order leaves in this one. Numbers are put first where that is needed.
pub fn in_order<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let names: Vec<_> = names.map(plain_name).collect();
    // The two versions of the format sort with and without the ending.
    let is_before = |a: &String, b: &String| {
        a < b && format!("{a}.in") < format!("{b}.in") && a.to_lowercase() < b.to_lowercase()
    };
    if names.windows(2).all(|pair| is_before(&pair[0], &pair[1])) {
        return names;
    }
    let width = names.len().to_string().len();
    (1..).zip(names).map(|(number, name)| format!("{number:0width$}-{name}")).collect()
}

fn is_script(name: &str) -> bool {
    name.ends_with("/build") || name.ends_with("/run")
}

fn is_zip(path: &Path) -> bool {
    archive::ENDINGS.iter().any(|ending| files::extension(path).eq_ignore_ascii_case(ending))
}

pub fn check_destination(path: &Path, force: bool) -> Result<()> {
    if is_zip(path) && path.exists() && !force {
        bail!("{} exists already; --force replaces it", shown(path));
    }
    if !is_zip(path) && path.exists() && !(path.is_dir() && walk::children(path)?.is_empty()) {
        bail!("{} exists already; name a new folder, or a .zip", shown(path));
    }
    Ok(())
}

impl Package {
    pub fn new(spec: Spec) -> Self {
        Self { spec, files: BTreeMap::new(), notes: Vec::new(), refusals: Vec::new() }
    }

    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.add_data(name, text.into().into());
    }

    pub fn add_data(&mut self, name: impl Into<String>, data: Data) {
        let name = name.into();
        // A checker and an interactor may share a header.
        let hash = |data: &Data| data.hash().ok();
        if self.files.insert(name.clone(), data.clone()).is_some_and(|old| hash(&old) != hash(&data)) {
            self.refuse(format!("two files would be called {name}; rename one"));
        }
    }

    pub fn copy(&mut self, name: impl Into<String>, path: &Path) -> Result<()> {
        self.add_data(name, Data::raw(path)?);
        Ok(())
    }

    /// A file, or all in a folder.
    pub fn copy_tree(&mut self, name: &str, path: &Path) -> Result<()> {
        if !path.is_dir() {
            return self.copy(name, path);
        }
        for file in walk::files_below(path)? {
            self.copy(format!("{name}/{}", files::relative(&file, path).unwrap_or_default()), &file)?;
        }
        Ok(())
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    pub fn refuse(&mut self, reason: impl Into<String>) {
        let reason = reason.into();
        if !self.refusals.contains(&reason) {
            self.refusals.push(reason);
        }
    }

    pub fn stop_if_refused(&self, problem: &str) -> Result<()> {
        if !self.refusals.is_empty() {
            let spec = self.spec.name();
            bail!(
                "{problem} cannot be a {spec} ICPC package, so nothing was written:\n- {}",
                self.refusals.join("\n- ")
            );
        }
        Ok(())
    }

    pub fn write_folder(&self, folder: &Path) -> Result<()> {
        for (name, data) in &self.files {
            let path = folder.join(name);
            files::make_folder(files::parent(&path))?;
            io::copy(&mut data.reader()?, &mut File::create(&path).on("write", &path)?).on("write", &path)?;
            #[cfg(unix)]
            if is_script(name) {
                let mode = std::os::unix::fs::PermissionsExt::from_mode(0o755);
                std::fs::set_permissions(&path, mode).on("write", &path)?;
            }
        }
        Ok(())
    }

    /// It appears whole, or not at all.
    pub fn deliver(&self, path: &Path, force: bool) -> Result<()> {
        let parent = files::parent(&files::absolute(path)?).to_owned();
        files::make_folder(&parent)?;
        let staging = tempfile::Builder::new().prefix(".judge-").tempdir_in(&parent).on("write", path)?;
        let staged = staging.path().join("package");
        if is_zip(path) {
            self.write_zip(File::create(&staged).on("write", path)?)?;
        } else {
            self.write_folder(&staged)?;
        }
        check_destination(path, force)?;
        std::fs::rename(&staged, path).on("write", path)
    }

    /// It holds no date, and nothing of this machine.
    fn write_zip(&self, file: File) -> Result<()> {
        let mut zip = ZipWriter::new(file);
        for (name, data) in &self.files {
            let mut content = data.reader()?;
            let size = content.seek(io::SeekFrom::End(0))?;
            content.rewind()?;
            let options = SimpleFileOptions::default()
                .compression_method(CompressionMethod::Deflated)
                .last_modified_time(DateTime::default())
                .large_file(size > u64::from(u32::MAX) / 2)
                .unix_permissions(if is_script(name) { 0o755 } else { 0o644 });
            zip.start_file(name, options)?;
            io::copy(&mut content, &mut zip)?;
        }
        zip.finish()?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_get_numbers_only_if_their_order_needs_them() {
        assert_eq!(in_order(["01", "02", "big one"].into_iter()), ["01", "02", "big_one"]);
        assert_eq!(in_order(["9", "10"].into_iter()), ["1-9", "2-10"]);
        assert_eq!(in_order(["a", "a-big"].into_iter()), ["1-a", "2-a-big"]);
        assert_eq!(in_order(["é", "è"].into_iter()), ["1-_", "2-_"]);
    }
}
