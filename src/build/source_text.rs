//! Sources as editors save them: with a BOM, in UTF-16, or in an encoding that the language refuses.

use std::path::Path;

use super::BuildError;
use crate::config::language::{Language, LanguageKind, is_header};
use crate::{encoding, files};

/// Code loses its BOM and becomes UTF-8. Data stays as it is.
pub fn decoded(path: &Path, content: Vec<u8>, language: &Language) -> Vec<u8> {
    if !encoding::has_bom(&content) {
        return content;
    }
    let clean = encoding::clean(content.clone());
    let is_code = language.has_extension(path)
        || is_header(path)
        || LanguageKind::of_file(path) == LanguageKind::C
        || clean.starts_with(b"#!");
    if is_code { clean } else { content }
}

/// Python finds some such files only when it runs them, and javac does not say what to do.
/// `command` is the compiler's, with its flags.
pub fn require_utf8(
    path: &Path,
    content: &[u8],
    language: &Language,
    command: &[&String],
) -> Result<(), BuildError> {
    let Err(error) = std::str::from_utf8(content) else { return Ok(()) };
    let other_remedy = match language.name.as_str() {
        "python" | "pypy" if !declares_other_encoding(content) && language.stock_compile => {
            "name its encoding in its first line, as in `# coding: cp1252`"
        }
        "java" if java_encoding(command).is_some_and(is_utf8) => {
            "name its encoding in judge.toml, as in `flags = [\"-encoding\", \"Cp1252\"]` under [languages.java]"
        }
        _ => return Ok(()),
    };

    let (before, after) = content.split_at(error.valid_up_to());
    let line = 1 + memchr::memchr_iter(b'\n', before).count();
    Err(BuildError::Rejected(format!(
        "{}:{line}: the file is not UTF-8 (byte 0x{:02X}); save it as UTF-8, or {other_remedy}",
        files::shown(path),
        after[0]
    )))
}

fn java_encoding<'a>(command: &[&'a String]) -> Option<&'a str> {
    command.windows(2).rfind(|pair| pair[0] == "-encoding").map(|pair| pair[1].as_str())
}

fn is_utf8(name: &str) -> bool {
    ["utf-8", "utf8", "utf_8"].contains(&name.to_ascii_lowercase().as_str())
}

/// Python reads `coding: NAME` in a comment on the first line, or on the second after one with no code.
fn declares_other_encoding(content: &[u8]) -> bool {
    for line in String::from_utf8_lossy(content).lines().take(2).map(str::trim_start) {
        if !line.is_empty() && !line.starts_with('#') {
            break;
        }
        for after in line.split("coding").skip(1) {
            let Some(value) = after.strip_prefix([':', '=']) else { continue };
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
            let name = value.trim_start().split(|c| !is_in_name(c)).next().unwrap_or_default();
            if !name.is_empty() {
                return !is_utf8(name);
            }
        }
    }
    false
}
