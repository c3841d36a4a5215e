//! A TOML file whose errors show the file, the line and the nearest valid spelling.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::de::DeserializeOwned;
use toml_edit::{Item, Table};

use crate::encoding;
use crate::files::{self, shown};
use crate::text::{clip, did_you_mean};

pub struct TomlFile {
    pub path: PathBuf,
    pub text: String,
}

impl TomlFile {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { path: path.into(), text: files::read_text(path)? })
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text).map_err(|error| {
            let span = error.span().unwrap_or_default();
            let culprit = self.text.get(span.clone()).unwrap_or_default();
            let is_unknown_key = error.message().starts_with("unknown field");
            let cause = match self.table_that_hides::<T>(span.start).filter(|_| is_unknown_key) {
                Some(table) => {
                    format!("`{culprit}` is no key of {table}; move this line above the first table")
                }
                None => reworded(error.message(), culprit),
            };
            self.error(span, cause)
        })
    }

    /// A line that is added to a file's end falls into its last table. This returns that table's heading, if the line that
    /// starts at `start` would be right at the top of the file.
    fn table_that_hides<T: DeserializeOwned>(&self, start: usize) -> Option<&str> {
        let (before, rest) = self.text.split_at_checked(start)?;
        let line = rest.lines().next().filter(|line| line.contains('='))?;
        toml::from_str::<T>(line).ok()?;
        before.lines().map(str::trim).rfind(|line| line.starts_with('['))
    }

    pub fn error(&self, span: Range<usize>, cause: impl Display) -> anyhow::Error {
        let line_index = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let line = clip(self.text.lines().nth(line_index).unwrap_or_default(), 100);
        anyhow!("{}:{}: {cause}\n    {line}", shown(&self.path), line_index + 1)
    }
}

/// Sets keys at the top of a file, which need not exist, and keeps all else in it as it is.
pub fn set_keys(path: &Path, keys: &[(&str, toml_edit::Value)]) -> Result<()> {
    let items: Vec<_> = keys.iter().map(|(key, value)| (*key, Item::Value(value.clone()))).collect();
    set_items(path, &items)
}

/// Sets values or whole tables in that way. `Item::None` removes one.
pub fn set_items(path: &Path, items: &[(&str, Item)]) -> Result<()> {
    let _turn = files::take_turn(files::parent(path))?;
    let saved = if path.exists() { files::read_bounded(path, files::TEXT_LIMIT)? } else { Vec::new() };
    let newline = if saved.contains(&b'\r') { "\r\n" } else { "\n" };
    let text =
        String::from_utf8(encoding::clean(saved)).with_context(|| format!("{} is not UTF-8", shown(path)))?;
    let mut document: toml_edit::DocumentMut = text.parse().with_context(|| shown(path))?;

    for (key, item) in items {
        set_item(&mut document, key, item.clone());
    }
    files::replace(path, document.to_string().replace('\n', newline).as_bytes())
}

/// The comments on what is replaced stay.
fn set_item(table: &mut Table, key: &str, mut item: Item) {
    match (table.get_mut(key), &mut item) {
        (Some(Item::Value(old)), Item::Value(new)) => *new.decor_mut() = old.decor().clone(),
        (Some(Item::Table(old)), Item::Table(new)) => {
            for (key, item) in new.iter() {
                set_item(old, key, item.clone());
            }
            return;
        }
        // A table in braces takes its key's spacing along.
        (Some(Item::Value(_)), Item::Table(_)) => _ = table.remove(key),
        _ => {}
    }
    table[key] = item;
}

/// Resolves a path in the settings file `origin`. `~` is the home folder, and a relative path starts at the file.
pub(super) fn resolve_path(path: &Path, origin: &Path) -> PathBuf {
    let path = if let Ok(rest) = path.strip_prefix("~")
        && let Some(home) = dirs::home_dir()
    {
        home.join(rest)
    } else {
        files::parent(origin).join(path)
    };
    files::absolute(&path).unwrap_or(path)
}

/// Rewords serde's error, which lists every valid name where the nearest one helps more.
fn reworded(message: &str, culprit: &str) -> String {
    let kind = match message.split(" `").next() {
        Some("unknown field") => "key",
        Some("unknown variant") => "value",
        _ if message.contains("must be quoted") => {
            return format!("put the value in quotes: \"{}\"", clip(culprit, 40));
        }
        _ => return message.trim().to_owned(),
    };

    // The message has the unknown name in backticks, and then each valid one.
    let mut names = message.split('`').skip(1).step_by(2);
    let word = names.next().unwrap_or_default();
    let valid: Vec<_> = names.collect();

    let advice = did_you_mean(word, valid.iter().copied());
    if advice.is_empty() {
        format!("unknown {kind} `{word}`; the choices are {}", valid.join(", "))
    } else {
        format!("unknown {kind} `{word}`{advice}")
    }
}
