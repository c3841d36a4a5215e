//! `accepted.toml` in a tests folder: the outputs that the user has called right, beside the expected ones.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use toml::Spanned;

use crate::config::toml_file::TomlFile;
use crate::files::{self, shown};
use crate::model::OtherAnswer;
use crate::units::show_size;

const FILE: &str = "accepted.toml";
const FORMAT: i64 = 1;
const HEADING: &str = "# More right answers, from `judge accept`. Each holds for the input with its hash, whatever that is called.\n";

#[derive(Deserialize)]
struct Version {
    format: Spanned<i64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct AcceptedFile {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    answers: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    /// The test's name is only there for a person who reads the file.
    #[serde(rename = "test")]
    _test: Option<String>,
    input_blake3: String,
    output: String,
}

pub fn read(tests: &Path) -> Result<Vec<OtherAnswer>> {
    let path = tests.join(FILE);
    if !path.exists() {
        return Ok(Vec::new());
    }
    let file = TomlFile::read(&path)?;
    let Version { format } = file.parse()?;
    if *format.get_ref() != FORMAT {
        return Err(file.error(format.span(), "this judge does not know that format; update it"));
    }
    let answer = |entry: Entry| OtherAnswer { input_hash: entry.input_blake3, output: entry.output };
    Ok(file.parse::<AcceptedFile>()?.answers.into_iter().map(answer).collect())
}

/// Adds an answer and returns the file's path. All else in the file stays as it is.
pub fn add(tests: &Path, test: &str, answer: &OtherAnswer) -> Result<PathBuf> {
    let path = tests.join(FILE);
    let _turn = files::take_turn(tests)?;
    let text = if path.exists() { files::read_text(&path)? } else { format!("{HEADING}format = {FORMAT}\n") };
    let mut document: toml_edit::DocumentMut = text.parse().with_context(|| shown(&path))?;

    let mut entry = toml_edit::Table::new();
    entry["test"] = test.into();
    entry["input_blake3"] = answer.input_hash.as_str().into();
    entry["output"] = answer.output.as_str().into();
    let answers = document.entry("answers").or_insert_with(toml_edit::array).as_array_of_tables_mut();
    answers.with_context(|| format!("{}: write each answer under `[[answers]]`", shown(&path)))?.push(entry);

    let text = document.to_string();
    if text.len() as u64 > files::TEXT_LIMIT {
        let limit = show_size(files::TEXT_LIMIT);
        bail!("{} would pass its limit of {limit}; so many answers need a checker", shown(&path));
    }
    files::replace(&path, text.as_bytes())?;
    Ok(path)
}
