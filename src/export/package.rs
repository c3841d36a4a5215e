//! The files of a package that is being put together, and writing them out.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use super::audience::{Audience, Spec};
use crate::engine::data::Data;
use crate::files::{self, OnPath, shown};
use crate::formats::archive::has_archive_ending;
use crate::walk;

pub struct Package {
    pub audience: Audience,
    files: BTreeMap<String, Data>,
    /// The problem's files and folders that went into it.
    taken: HashSet<PathBuf>,
    pub notes: Vec<String>,
    refusals: Vec<String>,
}

/// Quotes text for YAML as JSON does, but also escapes what YAML forbids or takes for the end of a line.
pub fn quoted(text: &str) -> String {
    let is_special = |c: char| c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c);
    let json = serde_json::Value::from(text).to_string();
    json.chars().map(|c| if is_special(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() }).collect()
}

pub fn is_plain_name(name: &str) -> bool {
    plain_name(name) == name
}

/// Returns the name with only the characters that the format allows.
pub fn plain_name(name: &str) -> String {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    let name: String = name.chars().map(|c| if is_allowed(c) { c } else { '_' }).collect();
    if name.starts_with(['.', '-']) || name.is_empty() { format!("_{name}") } else { name }
}

/// Returns names that differ and that the format sorts into the given order. They are numbered if that is needed.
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

pub fn check_destination(path: &Path, force: bool) -> Result<()> {
    if has_archive_ending(path) && path.exists() && !force {
        bail!("{} exists already; --force replaces it", shown(path));
    }
    if !has_archive_ending(path) && path.exists() && !(path.is_dir() && walk::children(path)?.is_empty()) {
        bail!("{} exists already; name a new folder, or a .zip", shown(path));
    }
    Ok(())
}

impl Package {
    pub fn new(audience: Audience) -> Self {
        let (files, taken, notes, refusals) = Default::default();
        Self { audience, files, taken, notes, refusals }
    }

    pub fn spec(&self) -> Spec {
        self.audience.spec
    }

    pub fn is_legacy(&self) -> bool {
        self.spec() == Spec::Legacy
    }

    pub fn holds(&self, name: &str) -> bool {
        self.files.contains_key(name)
    }

    pub fn count_as_taken<'a>(&mut self, paths: impl IntoIterator<Item = &'a PathBuf>) {
        self.taken.extend(paths.into_iter().cloned());
    }

    pub fn has_taken(&self, path: &Path) -> bool {
        path.ancestors().any(|path| self.taken.contains(path))
    }

    /// Returns the line of YAML that gives a program these arguments, if there are any.
    pub fn flags_line(&mut self, key: &str, flags: &[String]) -> Option<String> {
        if flags.is_empty() {
            return None;
        }
        if !self.is_legacy() {
            let words: Vec<_> = flags.iter().map(|flag| quoted(flag)).collect();
            return Some(format!("{key}: [{}]", words.join(", ")));
        }
        if let Some(flag) = flags.iter().find(|flag| flag.is_empty() || flag.contains(char::is_whitespace)) {
            self.refuse(format!("the argument \"{flag}\" is not one word, which needs --spec 2025-09"));
        }
        Some(format!("{key}: {}", quoted(&flags.join(" "))))
    }

    pub fn add(&mut self, name: impl Into<String>, text: impl Into<Vec<u8>>) {
        self.add_data(name, text.into().into());
    }

    pub fn add_data(&mut self, name: impl Into<String>, data: Data) {
        let name = name.into();
        if !name.split('/').all(is_plain_name) {
            self.refuse(format!(
                "the format allows no file {name}; name it with only a-z, A-Z, 0-9, `_`, `.` and `-`"
            ));
        }
        // A checker and an interactor may share a header.
        let hash = |data: &Data| data.hash().ok();
        if self.files.insert(name.clone(), data.clone()).is_some_and(|old| hash(&old) != hash(&data)) {
            self.refuse(format!("two files would be called {name}; rename one"));
        }
    }

    pub fn copy(&mut self, name: impl Into<String>, path: &Path) -> Result<()> {
        self.add_data(name, Data::raw(path)?);
        self.taken.insert(path.into());
        Ok(())
    }

    /// Copies a file, or all files in a folder.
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

    /// Handles a lack that would be obvious on a system that takes only a part of the format. If the user has named
    /// that system, the package is refused. Otherwise it is written for the other systems, and says so.
    pub fn leave_out_narrow(&mut self, lack: &str, remedy: &str) {
        match self.audience.narrow_system() {
            Some(system) if !self.audience.is_named => {
                self.audience.leave_out(system);
                self.note(format!("this package is not for {}, which {lack}; {remedy}", system.name()));
            }
            _ => self.refuse_if_narrow(lack, remedy),
        }
    }

    /// Refuses if the package is for a system that takes only a part of the format. `lack` follows its name.
    pub fn refuse_if_narrow(&mut self, lack: &str, remedy: &str) {
        if let Some(system) = self.audience.narrow_system() {
            let options = self.audience.wide_options();
            let system = system.name();
            self.refuse(format!("{system} {lack}; {remedy}, or write it for another system with {options}"));
        }
    }

    pub fn stop_if_refused(&self, problem: &str) -> Result<()> {
        if !self.refusals.is_empty() {
            let (spec, reasons) = (self.spec().name(), self.refusals.join("\n- "));
            bail!("{problem} cannot be a {spec} ICPC package, so nothing was written:\n- {reasons}");
        }
        Ok(())
    }

    pub fn write_folder(&self, folder: &Path) -> Result<()> {
        for (name, data) in &self.files {
            let path = folder.join(name);
            files::make_folder(files::parent(&path))?;
            io::copy(&mut data.reader()?, &mut File::create(&path).on("write", &path)?).on("write", &path)?;
            if is_script(name) {
                files::make_executable(&path).on("write", &path)?;
            }
        }
        Ok(())
    }

    /// Writes the package so that it appears whole, or not at all.
    pub fn deliver(&self, path: &Path, force: bool) -> Result<()> {
        let staging = files::StagingFolder::beside(&files::absolute(path)?)?;
        let staged = staging.path().join("package");
        if has_archive_ending(path) {
            self.write_zip(File::create(&staged).on("write", path)?)?;
        } else {
            self.write_folder(&staged)?;
        }
        check_destination(path, force)?;
        std::fs::rename(&staged, path).on("write", path)
    }

    /// The zip holds no date, and nothing of this machine.
    fn write_zip(&self, file: File) -> Result<()> {
        let mut zip = ZipWriter::new(file);
        let undated = SimpleFileOptions::default().last_modified_time(DateTime::default());
        // DOMjudge finds a solution of several files by its folder's entry.
        let folders = self.files.keys().flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end]));
        for folder in folders.collect::<BTreeSet<_>>() {
            zip.add_directory(folder, undated.unix_permissions(0o755))?;
        }
        for (name, data) in &self.files {
            let mut content = data.reader()?;
            let size = content.seek(io::SeekFrom::End(0))?;
            content.rewind()?;
            let options = undated
                .compression_method(CompressionMethod::Deflated)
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
    fn yaml_gets_no_character_that_it_forbids() {
        assert_eq!(quoted("é\u{92}\u{7f}\u{2028}\"\n"), r#""é\u0092\u007f\u2028\"\n""#);
    }

    #[test]
    fn names_get_numbers_only_if_their_order_needs_them() {
        assert_eq!(in_order(["01", "02", "big one"].into_iter()), ["01", "02", "big_one"]);
        assert_eq!(in_order(["9", "10"].into_iter()), ["1-9", "2-10"]);
        assert_eq!(in_order(["a", "a-big"].into_iter()), ["1-a", "2-a-big"]);
        assert_eq!(in_order(["é", "è"].into_iter()), ["1-_", "2-_"]);
    }
}
