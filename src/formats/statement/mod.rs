//! A problem's statement: as Markdown, whatever it was written in, and in [`reading`] what it says of judging.

mod comments;
mod handout;
pub mod latex;
mod page;
mod pictures;
pub mod reading;
mod samples;

use std::path::Path;

use anyhow::{Result, anyhow};
use pulldown_cmark::Options;

use super::reader::with_constants;
use crate::files::{self, shown};
use crate::model::Problem;
use crate::text::capitalised;
pub use comments::latex_without_comments;
pub use handout::ShownProblem;
pub use pictures::{Picture, images, pictures};
pub use samples::{Sample, is_shown_as_it_is, stand_ins};

/// The Markdown that statements are written in.
pub const DIALECT: Options =
    Options::ENABLE_MATH.union(Options::ENABLE_TABLES).union(Options::ENABLE_STRIKETHROUGH);

/// Returns the statement as Markdown, without its comments.
pub fn markdown(problem: &Problem) -> Result<Option<String>> {
    let mut parts = Vec::new();
    for (index, path) in problem.description.statement.iter().enumerate() {
        if index > 0 {
            parts.push(format!("## {}", capitalised(files::stem(path))));
        }
        parts.push(read_as_markdown(path, &problem.description.constants)?);
    }
    Ok((!parts.is_empty()).then(|| parts.join("\n\n")))
}

fn read_as_markdown(path: &Path, constants: &[(String, String)]) -> Result<String> {
    Ok(match files::extension(path) {
        "pdf" => format!("The statement is in `{}`.", shown(path)),
        "tex" => {
            let text = latex_without_comments(&files::read_text(path)?);
            latex::to_markdown(&with_constants(text, constants, "\\constant{", "}"))
        }
        "html" | "htm" => page::Page::of_html(&files::read_text(path)?).to_markdown(),
        // Plain text becomes a code block, which keeps its layout.
        "txt" => files::read_text(path)?.lines().map(|line| format!("    {line}\n")).collect(),
        _ => {
            let text = comments::markdown_without_comments(&files::read_text(path)?).map_err(|line| {
                anyhow!("{}:{line}: this comment never ends; close it with `-->`", shown(path))
            })?;
            // The samples are left to whoever shows the statement.
            let text = text.replace("{{nextsample}}", "").replace("{{remainingsamples}}", "");
            with_constants(
                text.split_inclusive('\n').map(with_bars_spelt_out).collect(),
                constants,
                "{{",
                "}}",
            )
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
