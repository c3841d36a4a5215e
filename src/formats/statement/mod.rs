//! A problem's statement as Markdown, whatever it was written in.

mod latex;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use pulldown_cmark::{Event, Options, Parser, Tag};

use crate::files::{self, shown};
use crate::model::Problem;
use crate::units::MIB;

/// The Markdown that statements are written in.
pub const DIALECT: Options =
    Options::ENABLE_MATH.union(Options::ENABLE_TABLES).union(Options::ENABLE_STRIKETHROUGH);
const IMAGE_LIMIT: u64 = 4 * MIB;
const IMAGE_COUNT_LIMIT: usize = 32;

pub fn markdown(problem: &Problem) -> Result<Option<String>> {
    let mut parts = Vec::new();
    for (index, path) in problem.description.statement.iter().enumerate() {
        if index > 0 {
            parts.push(heading(path));
        }
        parts.push(read_as_markdown(path, &problem.description.constants)?);
    }
    Ok((!parts.is_empty()).then(|| parts.join("\n\n")))
}

/// `## Input` for `input.tex`.
fn heading(path: &Path) -> String {
    let name = files::stem(path);
    format!("## {}{}", name[..1].to_uppercase(), &name[1..])
}

fn read_as_markdown(path: &Path, constants: &[(String, String)]) -> Result<String> {
    Ok(match files::extension(path) {
        "pdf" => format!("The statement is in `{}`.", shown(path)),
        "tex" => latex::to_markdown(&filled(files::read_text(path)?, constants, "\\constant{", "}")),
        // As a code block, which keeps its layout.
        "txt" => files::read_text(path)?.lines().map(|line| format!("    {line}\n")).collect(),
        _ => {
            // The samples are left to whoever shows the statement.
            let text =
                files::read_text(path)?.replace("{{nextsample}}", "").replace("{{remainingsamples}}", "");
            filled(text.split_inclusive('\n').map(with_bars_spelt_out).collect(), constants, "{{", "}}")
        }
    })
}

/// In a row of a table, Markdown would end the cell at the bar of `$|a|$`, and drop the rest.
fn with_bars_spelt_out(line: &str) -> String {
    let mut parts: Vec<_> = line.split('$').map(String::from).collect();
    if line.starts_with('|') && parts.len() % 2 == 1 {
        for formula in parts.iter_mut().skip(1).step_by(2).filter(|part| part.trim() == *part) {
            *formula = formula.replace("\\|", "|").replace('|', "\\vert{}");
        }
    }
    parts.join("$")
}

/// Puts each constant's value in place of its name between `open` and `close`.
fn filled(mut text: String, constants: &[(String, String)], open: &str, close: &str) -> String {
    for (name, value) in constants {
        text = text.replace(&format!("{open}{name}{close}"), value);
    }
    text
}

/// The files that it shows, by the names that it gives them. Only those inside the statement's folder count.
pub fn pictures(problem: &Problem, markdown: &str) -> BTreeMap<String, PathBuf> {
    let folder = problem.description.statement.first().and_then(|path| files::real(files::parent(path)).ok());
    let found = Parser::new_ext(markdown, DIALECT).filter_map(|event| {
        let Event::Start(Tag::Image { dest_url: name, .. }) = event else { return None };
        let folder = folder.as_ref()?;
        let path = files::real(&folder.join(&*name)).ok()?;
        (path.starts_with(folder) && path.is_file()).then(|| (name.into_string(), path))
    });
    found.collect()
}

/// Those as data URLs.
pub fn images(problem: &Problem, markdown: &str) -> BTreeMap<String, String> {
    let pictures = pictures(problem, markdown).into_iter();
    pictures
        .filter_map(|(name, path)| Some((name.clone(), data_url(&name, &path)?)))
        .take(IMAGE_COUNT_LIMIT)
        .collect()
}

fn data_url(name: &str, path: &Path) -> Option<String> {
    let subtype = match files::extension(Path::new(name)).to_lowercase().as_str() {
        "jpg" | "jpeg" => "jpeg",
        "png" => "png",
        "gif" => "gif",
        "svg" => "svg+xml",
        _ => return None,
    };
    let content = files::read_bounded(path, IMAGE_LIMIT).ok()?;
    Some(format!("data:image/{subtype};base64,{}", BASE64_STANDARD.encode(content)))
}
