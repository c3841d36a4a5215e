//! A TOML file whose errors show the file, the line and the nearest valid spelling.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::de::DeserializeOwned;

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
            self.error(span.clone(), reworded(error.message(), self.text.get(span).unwrap_or_default()))
        })
    }

    pub fn error(&self, span: Range<usize>, cause: impl Display) -> anyhow::Error {
        let number = self.text.bytes().take(span.start).filter(|&byte| byte == b'\n').count();
        let line = clip(self.text.lines().nth(number).unwrap_or_default(), 100);
        anyhow!("{}:{}: {cause}\n    {line}", shown(&self.path), number + 1)
    }
}

/// serde lists every valid name; the nearest is more use.
fn reworded(message: &str, culprit: &str) -> String {
    let kind = match message.split(" `").next() {
        Some("unknown field") => "key",
        Some("unknown variant") => "value",
        _ if message.contains("must be quoted") => {
            return format!("put the value in quotes: \"{}\"", clip(culprit, 40));
        }
        _ => return message.trim().to_owned(),
    };
    let mut names = message.split('`').skip(1).step_by(2);
    let (word, valid) = (names.next().unwrap_or_default(), names.collect::<Vec<_>>());
    match did_you_mean(word, valid.iter().copied()) {
        advice if advice.is_empty() => {
            format!("unknown {kind} `{word}`; the choices are {}", valid.join(", "))
        }
        advice => format!("unknown {kind} `{word}`{advice}"),
    }
}
