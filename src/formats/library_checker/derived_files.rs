//! `params.h` and the English statement, which are made from a problem's parameters.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::cache::{Cache, Key};
use crate::files;
use crate::text::capitalised;

/// The files' folder is in the cache, because the problem's own is not ours to write in.
pub struct DerivedFiles(PathBuf);

impl DerivedFiles {
    pub fn make(problem: &Path, params: &toml::Table, cache: &Cache) -> Result<Self> {
        let header = params_header(params)?;
        let task = problem.join("task.md");
        let statement = if task.exists() { Some(english(&files::read_text(&task)?, params)) } else { None };

        let fill = |folder: &Path| {
            files::make_folder(&folder.join("a/b"))?;
            files::replace(&folder.join("params.h"), header.as_bytes())?;
            statement
                .iter()
                .try_for_each(|text| files::replace(&folder.join("statement.md"), text.as_bytes()))
        };
        cache.data_folder(Key::default().add(&header).add_all(&statement), fill).map(Self)
    }

    /// From these folders the header is found as "../../params.h", "../params.h" and "params.h".
    pub fn include_dirs(&self) -> Vec<PathBuf> {
        vec![self.0.join("a/b"), self.0.join("a"), self.0.clone()]
    }

    pub fn statement(&self) -> Option<PathBuf> {
        Some(self.0.join("statement.md")).filter(|path| path.exists())
    }
}

fn params_header(params: &toml::Table) -> Result<String> {
    let mut header = String::new();
    for (name, value) in params {
        let value = match value {
            toml::Value::Integer(number) => format!("(long long){number}"),
            toml::Value::Float(number) => format!("{number:?}"),
            toml::Value::String(text) => format!("\"{text}\""),
            _ => bail!("the parameter {name} is neither a number nor text"),
        };
        header += &format!("#define {name} {value}\n");
    }
    Ok(header)
}

/// Resolves the `@{…}` macros of `task.md`. The samples are left to whoever shows the statement.
fn english(task: &str, params: &toml::Table) -> String {
    let mut pieces = task.split("@{");
    let mut text = pieces.next().unwrap_or_default().to_owned();
    let mut is_english = true;
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or(("", piece));
        let value = match name.split_once('.') {
            Some(("lang", language)) => {
                is_english = matches!(language, "en" | "end");
                String::new()
            }
            Some(("keyword", word)) if word != "sample" => capitalised(word),
            Some(("param", key)) => params.get(key).map(ToString::to_string).unwrap_or_default(),
            _ => String::new(),
        };
        if is_english {
            text.push_str(&value);
            text.push_str(rest);
        }
    }

    // The heading of the samples is now empty.
    text.replace("\n## \n", "\n")
}
