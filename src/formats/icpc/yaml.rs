//! Loosely typed YAML whose errors name the file and the key.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use serde_json::Value;
use serde_saphyr::DuplicateKeyPolicy;

use super::misspelt;
use crate::encoding;
use crate::files::{self, shown};
use crate::formats::reader::with_constants;
use crate::units::MIB;

/// The parser has bounds of its own on nesting and on aliases.
const SIZE_LIMIT: u64 = 4 * MIB;

#[derive(Clone, Default)]
pub struct Yaml {
    value: Value,
    file: String,
    /// The keys that lead to the value, joined by dots.
    key: String,
}

impl Yaml {
    /// A file that does not exist is empty. `constants` stand in for each `{{name}}`.
    pub fn read(path: &Path, constants: &[(String, String)]) -> Result<Self> {
        if !path.exists() {
            return Ok(Self { file: path.display().to_string(), ..Self::default() });
        }

        let text =
            with_constants(encoding::text_of(files::read_bounded(path, SIZE_LIMIT)?), constants, "{{", "}}");

        let options = serde_saphyr::options! {
            // An argument such as `n` or `007` is to reach its program as it is written.
            strict_booleans: true,
            leading_zero_numbers_as_strings: true,
            // The format's own tools take `~` for a key, and a key that is given twice.
            null_as_string: true,
            duplicate_keys: DuplicateKeyPolicy::LastWins,
        };
        let value: Option<Value> = serde_saphyr::from_str_with_options(&text, options)
            .map_err(|error| anyhow!("{}: {error}", shown(path)))?;
        let value = value.unwrap_or_default();
        if !value.is_null() && !value.is_object() {
            bail!("{} must hold keys and values", shown(path));
        }
        Ok(Self { value, file: shown(path), key: String::new() })
    }

    fn child(&self, key: &str, value: Option<&Value>) -> Self {
        let key = if self.key.is_empty() { key.into() } else { format!("{}.{key}", self.key) };
        Self { value: value.cloned().unwrap_or_default(), file: self.file.clone(), key }
    }

    pub fn get(&self, key: &str) -> Self {
        self.child(key, self.value.get(key))
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    pub fn or(self, other: Self) -> Self {
        if self.is_set() { self } else { other }
    }

    /// The path of its file, as messages show it.
    pub fn file(&self) -> &str {
        &self.file
    }

    pub fn error(&self, cause: impl std::fmt::Display) -> anyhow::Error {
        anyhow!("{}: `{}` {cause}", self.file, self.key)
    }

    pub fn entries(&self) -> Vec<(String, Self)> {
        let Value::Object(table) = &self.value else { return Vec::new() };
        table.iter().map(|(key, value)| (key.clone(), self.child(key, Some(value)))).collect()
    }

    /// The items of a list.
    pub fn items(&self) -> Vec<Self> {
        let Value::Array(items) = &self.value else { return Vec::new() };
        items.iter().enumerate().map(|(index, item)| self.child(&index.to_string(), Some(item))).collect()
    }

    /// Warns of each key that is not among the words of `known`, and refuses one that verdicts could depend on.
    pub fn unknown_keys(&self, known: &str) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        for (key, value) in self.entries() {
            if known.split_whitespace().any(|known| known == key) {
                continue;
            }
            if let Some(objection) = misspelt::objection_to_key(&key, known).filter(|_| value.is_set()) {
                return Err(value.error(objection));
            }
            warnings.push(value.error("is not supported, and has no effect").to_string());
        }
        Ok(warnings)
    }

    /// Returns any single value as text.
    pub fn text(&self) -> Option<String> {
        match &self.value {
            Value::String(text) => Some(text.clone()),
            Value::Number(_) | Value::Bool(_) => Some(self.value.to_string()),
            _ => None,
        }
    }

    /// Returns the value if it is set, which must then be one of these words.
    pub fn choice(&self, choices: &[&'static str]) -> Result<Option<&'static str>> {
        let text = self.text();
        let chosen = choices.iter().copied().find(|&choice| Some(choice) == text.as_deref());
        if self.is_set() && chosen.is_none() {
            return Err(self.error(format!("must be one of: {}", choices.join(", "))));
        }
        Ok(chosen)
    }

    /// Reads a list of words, or one text that is split into words.
    pub fn words(&self) -> Result<Vec<String>> {
        let words = match &self.value {
            Value::Null => Some(Vec::new()),
            Value::Array(items) => items.iter().map(|item| self.child("", Some(item)).text()).collect(),
            _ => self.text().map(|text| text.split_whitespace().map(String::from).collect()),
        };
        words.ok_or_else(|| self.error("must be a list of words"))
    }

    pub fn numbers(&self) -> Result<Vec<f64>> {
        let parse = |word: &String| {
            let number = word.parse().ok().filter(|number: &f64| !number.is_nan());
            number.ok_or_else(|| self.error(format!("has \"{word}\" in place of a number")))
        };
        self.words()?.iter().map(parse).collect()
    }

    pub fn number(&self) -> Result<Option<f64>> {
        match self.numbers()?[..] {
            [] => Ok(None),
            [number] if number.is_finite() => Ok(Some(number)),
            _ => Err(self.error("must be one number")),
        }
    }

    pub fn positive(&self) -> Result<Option<f64>> {
        match self.number()? {
            Some(number) if !(number > 0.0 && number <= 1e6) => {
                Err(self.error("must be above 0 and at most a million"))
            }
            number => Ok(number),
        }
    }
}
