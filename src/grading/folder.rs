//! The folder that a grading is written into, and what an earlier one left there.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::carry::Change;
pub use super::edits::GRADEBOOK;
use super::overrides::{self, OVERRIDES, Overrides};
use super::transaction::{self, Write};
use super::upload::UPLOAD;
use super::{edited_text, edits};
use crate::cache::Key;
use crate::files::{self, OnPath, Turn, shown};
use crate::model::class::{Class, Student};
use crate::model::events::Events;
use crate::model::overrides::Override;
use crate::model::results::{Report, SCHEMA};

pub const PAGE: &str = "report.html";
pub const RESULTS: &str = "report.json";
pub const FEEDBACK: &str = "feedback";
/// Every result starts with these bytes, even one that was cut short.
const SHARD_OPENING: &[u8] = br#"{"schema":"#;

/// The hash of each page, and of the upload, as `judge` made it, by its name below the folder.
pub type Hashes = BTreeMap<String, String>;

#[derive(Deserialize)]
struct Earlier {
    #[serde(flatten)]
    report: Report,
    #[serde(default)]
    written: Hashes,
    changes: Option<Vec<Change>>,
}

pub struct OutFolder {
    pub path: PathBuf,
    earlier: Option<Earlier>,
    /// No other grading changes the folder while this is held.
    _turn: Option<Turn>,
}

/// All that a grading writes.
pub struct Documents {
    pub results: Vec<u8>,
    pub gradebook: Vec<u8>,
    pub upload: Option<Vec<u8>>,
    /// The overrides with which the file is begun, if the folder has none.
    pub overrides: Vec<Override>,
    pub texts: Vec<Text>,
    /// The pages of the earlier grading, made again from its results.
    pub earlier_texts: HashMap<String, String>,
}

/// A page that the teacher may edit.
pub struct Text {
    /// The page's path below the folder.
    pub name: String,
    pub content: String,
    /// An edited page that lacks any of these pieces, such as its marks, must not be sent out.
    pub essentials: Vec<String>,
}

/// The copies that have been made of the teacher's work.
#[derive(Default)]
pub struct Saved {
    pub gradebook: Option<PathBuf>,
    pub edited: Vec<EditedCopy>,
}

pub struct EditedCopy {
    pub name: String,
    pub path: PathBuf,
    /// Whether the new page has the edits too.
    pub is_carried_over: bool,
}

fn hash(content: impl AsRef<[u8]>) -> String {
    Key::default().add(content).name()
}

pub fn hashes(texts: &[Text], upload: Option<&[u8]>) -> Hashes {
    let pages = texts.iter().map(|text| (text.name.clone(), hash(&text.content)));
    pages.chain(upload.map(|upload| (UPLOAD.into(), hash(upload)))).collect()
}

/// Returns the path of a student's page. Its name may come from a stored result, so folders in it are dropped.
pub fn page_of(feedback: &str) -> String {
    format!("{FEEDBACK}/{}", files::name(Path::new(feedback)))
}

/// Refuses a folder in which a grading would replace what no grading has written. Returns the students that it has.
pub fn check(path: &Path) -> Result<Vec<Student>> {
    let earlier = if transaction::is_unfinished(path) { None } else { read_earlier(path)? };
    Ok(earlier.and_then(|earlier| earlier.report.class).map(|class| class.students).unwrap_or_default())
}

/// Returns the file that a shard is written to, which may replace only an earlier shard.
pub fn shard_file(folder: &Path, index: usize) -> Result<PathBuf> {
    let path = folder.join(format!("shard-{index}.json"));
    if path.exists() && !files::read_head(&path, SHARD_OPENING.len() as u64)?.starts_with(SHARD_OPENING) {
        bail!("{} would be replaced, and it is no shard; move it away, or name another folder", shown(&path));
    }
    Ok(path)
}

fn read_earlier(path: &Path) -> Result<Option<Earlier>> {
    if path.exists() && !path.is_dir() {
        bail!("--out needs a folder, and {} is a file", shown(path));
    }
    let results = files::open(&path.join(RESULTS)).ok();
    let earlier = results.and_then(|file| serde_json::from_reader::<_, Earlier>(BufReader::new(file)).ok());
    let earlier = earlier.filter(|Earlier { report, .. }| {
        report.schema <= SCHEMA
            && report.class.as_ref().is_some_and(|class| class.is_marked && class.is_whole())
    });
    let taken = [RESULTS, GRADEBOOK, PAGE, FEEDBACK]
        .map(|name| path.join(name))
        .into_iter()
        .find(|path| path.exists());
    if let (None, Some(taken)) = (&earlier, taken) {
        bail!(
            "{} would be replaced, and no {RESULTS} there shows it to be an earlier grading's; name another folder",
            shown(&taken)
        );
    }
    Ok(earlier)
}

impl OutFolder {
    pub fn open(path: &Path, events: &Events) -> Result<Self> {
        if path.is_file() {
            check(path)?;
        }
        let turn = files::take_turn(path)?;
        for copy in transaction::undo(path)? {
            events.warn(format!(
                "an interrupted grading is undone, and what you have edited since is kept as {}",
                shown(&copy)
            ));
        }
        Ok(Self { path: path.into(), earlier: read_earlier(path)?, _turn: Some(turn) })
    }

    /// A shard writes only a file of its own, so it needs no lock and no earlier grading.
    pub fn for_shard(path: &Path) -> Self {
        Self { path: path.into(), earlier: None, _turn: None }
    }

    pub fn earlier(&self) -> Option<&Report> {
        self.earlier.as_ref().map(|earlier| &earlier.report)
    }

    /// Reads the folder's overrides. A new folder that has none takes those that a stored result has `brought`.
    pub fn overrides(&self, brought: &[Override]) -> Result<Overrides> {
        let path = self.path.join(OVERRIDES);
        match self.earlier {
            _ if path.symlink_metadata().is_ok() => Overrides::read(path),
            Some(_) => Overrides::parse(path, ""),
            None => Overrides::parse(path, &overrides::render(brought)?),
        }
    }

    /// Returns the earlier grading without its overrides, and with what the teacher has entered in its gradebook since.
    pub fn as_edited(&self, overrides: &Overrides) -> Result<Option<Report>> {
        let Some(mut report) = self.earlier().cloned() else { return Ok(None) };
        let gradebook = self.path.join(GRADEBOOK);
        if let Some((class, written)) =
            report.class.as_mut().zip(self.earlier().and_then(|it| it.class.as_ref()))
        {
            if gradebook.exists() {
                edits::read(&gradebook, class, &report.runs)
                    .context("cannot carry over your edits of the gradebook; mend it, or move it away")?;
                edits::check(class).with_context(|| shown(&gradebook))?;
                let changes = self.earlier.iter().flat_map(|earlier| earlier.changes.iter().flatten());
                refuse_older_gradebook(changes, written, class).with_context(|| shown(&gradebook))?;
                overrides.refuse_conflicts(written, class)?;
            }
            overrides::lift(class, &report.runs);
        }
        Ok(Some(report))
    }

    /// Writes all the documents or none. What the teacher has edited is copied before it changes.
    pub fn save(&self, documents: Documents) -> Result<Saved> {
        let number = self.free_number();
        let (mut writes, mut saved) = (Vec::new(), Saved::default());
        let mut write = |name: &str, content| writes.push(Write { name: name.into(), content });
        if let Some(gradebook) = self.read(GRADEBOOK)? {
            write(&numbered(GRADEBOOK, number), Some(gradebook));
            saved.gradebook = Some(self.path.join(numbered(GRADEBOOK, number)));
        }

        let texts: HashMap<_, _> = documents.texts.iter().map(|text| (&text.name, text)).collect();
        let names: BTreeSet<_> = texts.keys().copied().chain(documents.earlier_texts.keys()).collect();
        for name in names {
            let text = texts.get(name);
            let on_disk = self.read(name)?;
            let written = self.written(name);
            let remade = documents.earlier_texts.get(name).map(|page| match &on_disk {
                Some(on_disk) if written != Some(&hash(page)) => as_in_older_release(page, on_disk),
                _ => page.clone(),
            });
            let remade = remade.as_ref();
            let edited =
                on_disk.as_ref().filter(|bytes| Some(hash(bytes)) != written.cloned().or(remade.map(hash)));

            // A page that another version of `judge` wrote cannot be made again, so its edits are not known.
            let original = remade.filter(|remade| written.is_none_or(|written| *written == hash(remade)));
            let merged = edited
                .zip(original)
                .zip(text)
                .and_then(|((edited, original), text)| with_edits(text, original, edited));
            let is_carried_over = merged.is_some();
            let content = merged.or(text.map(|text| text.content.clone().into()));
            if content == on_disk {
                continue;
            }
            if let Some(edited) = edited {
                let copy = numbered(name, number);
                write(&copy, Some(edited.clone()));
                saved.edited.push(EditedCopy {
                    name: name.clone(),
                    path: self.path.join(copy),
                    is_carried_over,
                });
            }
            write(name, content);
        }

        // An upload that cannot be made again is removed, so that no stale one is imported.
        let on_disk = self.read(UPLOAD)?;
        if (documents.upload.is_some() || self.written(UPLOAD).is_some()) && documents.upload != on_disk {
            if let Some(edited) = on_disk.filter(|bytes| self.written(UPLOAD) != Some(&hash(bytes))) {
                let copy = numbered(UPLOAD, number);
                write(&copy, Some(edited));
                saved.edited.push(EditedCopy {
                    name: UPLOAD.into(),
                    path: self.path.join(copy),
                    is_carried_over: false,
                });
            }
            write(UPLOAD, documents.upload);
        }
        write(GRADEBOOK, Some(documents.gradebook));
        write(RESULTS, Some(documents.results));
        transaction::commit(&self.path, &writes)?;

        // The file is the teacher's own, so it is no part of a change that may be undone.
        let path = self.path.join(OVERRIDES);
        if path.symlink_metadata().is_err() {
            files::create(&path, overrides::render(&documents.overrides)?.as_bytes())?;
        }
        Ok(saved)
    }

    /// Returns the hash of a file as the earlier grading wrote it.
    fn written(&self, name: &str) -> Option<&String> {
        self.earlier.as_ref()?.written.get(name)
    }

    fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(name);
        path.is_file().then(|| std::fs::read(&path).on("read", &path)).transpose()
    }

    /// Finds a number that no copy has yet. All the copies that one grading makes share it.
    fn free_number(&self) -> usize {
        let is_taken = |number| {
            [GRADEBOOK, UPLOAD, PAGE, FEEDBACK]
                .iter()
                .any(|name| self.path.join(numbered(name, number)).symlink_metadata().is_ok())
        };
        (1..).find(|&number| !is_taken(number)).unwrap_or_default()
    }
}

/// A spreadsheet that was left open during the last grading saves the marks from before it, which are no edits.
fn refuse_older_gradebook<'a>(
    changes: impl Iterator<Item = &'a Change>,
    written: &Class,
    edited: &Class,
) -> Result<()> {
    let rows: HashMap<_, _> =
        written.students.iter().zip(&edited.students).map(|row| (&row.0.name, row)).collect();
    // A cell that was left empty is for the teacher to fill, with any mark.
    for Change { student, problem, old, .. } in changes.filter(|change| change.new.is_some()) {
        let place = written.problems.iter().position(|known| known.id == *problem);
        let Some(((before, now), place)) = rows.get(student).zip(place) else { continue };
        if now.work[place].mark == *old && before.work[place].mark != *old {
            bail!(
                "{student} has the mark for {problem} from before the last grading, so this may be an older copy \
                 that a spreadsheet has saved; move the file away, and put your own marks into {OVERRIDES}"
            );
        }
    }
    Ok(())
}

/// Names a copy: `gradebook-2.csv`, or `feedback-2/ann.html`, which is not among the pages that are sent out.
fn numbered(name: &str, number: usize) -> String {
    let (first, rest) = name.split_at(name.find(['.', '/']).unwrap_or(name.len()));
    format!("{first}-{number}{rest}")
}

/// Carries edits over to the new page, unless they do not fit it or would make it differ from the gradebook.
fn with_edits(text: &Text, original: &str, edited: &[u8]) -> Option<Vec<u8>> {
    let is_fit = |page: &str| text.essentials.iter().all(|piece| page.contains(piece));
    if text.content == original {
        return is_fit(&String::from_utf8_lossy(edited)).then(|| edited.into());
    }
    let merged = edited_text::merge(original, std::str::from_utf8(edited).ok()?, &text.content)?;
    is_fit(&merged).then(|| merged.into())
}

/// Makes a page as an older release wrote it: with the styles of the one on disk, and with no explaining sentences.
fn as_in_older_release(page: &str, on_disk: &[u8]) -> String {
    let on_disk = String::from_utf8_lossy(on_disk);
    let head = on_disk.split_inclusive('\n').take_while(|line| !line.starts_with("<body"));
    let body = page.split_inclusive('\n').skip_while(|line| !line.starts_with("<body"));
    head.chain(body.filter(|line| !line.starts_with("<p class=\"about"))).collect()
}
