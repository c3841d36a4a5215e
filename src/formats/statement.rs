//! A problem's statement as Markdown, whatever it was written in.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use base64::Engine;
use pulldown_cmark::{Event, Parser, Tag};

use crate::files::{self, shown};
use crate::model::Problem;
use crate::units::MIB;

const IMAGE_LIMIT: u64 = 4 * MIB;
const IMAGE_COUNT_LIMIT: usize = 32;

pub fn markdown(problem: &Problem) -> Result<Option<String>> {
    let mut parts = Vec::new();
    for (index, path) in problem.statement.iter().enumerate() {
        if index > 0 {
            let name = files::stem(path);
            parts.push(format!("## {}{}", name[..1].to_uppercase(), &name[1..]));
        }
        parts.push(match files::extension(path) {
            "pdf" => format!("The statement is in `{}`.", shown(path)),
            "tex" => from_latex(&files::read_text(path)?),
            "txt" => files::read_text(path)?.lines().map(|line| format!("    {line}\n")).collect(),
            _ => files::read_text(path)?,
        });
    }
    Ok((!parts.is_empty()).then(|| parts.join("\n\n")))
}

/// The pictures that lie beside the statement, as data URLs.
pub fn images(problem: &Problem, markdown: &str) -> BTreeMap<String, String> {
    let data_url = |name: &str| {
        let folder = files::real(files::parent(problem.statement.first()?)).ok()?;
        let path = files::real(&folder.join(name)).ok().filter(|path| path.starts_with(&folder))?;
        let kind = match files::extension(Path::new(name)).to_lowercase().as_str() {
            "jpg" | "jpeg" => "jpeg",
            "png" => "png",
            "gif" => "gif",
            "svg" => "svg+xml",
            _ => return None,
        };
        let content =
            base64::engine::general_purpose::STANDARD.encode(files::read_bounded(&path, IMAGE_LIMIT).ok()?);
        Some((name.to_owned(), format!("data:image/{kind};base64,{content}")))
    };
    let pictures = Parser::new(markdown).filter_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => data_url(&dest_url),
        _ => None,
    });
    pictures.take(IMAGE_COUNT_LIMIT).collect()
}

/// Covers the few commands that statements use. Mathematics is left as it is.
fn from_latex(latex: &str) -> String {
    let uncommented = latex.lines().filter(|line| !line.trim_start().starts_with('%')).map(str::trim);
    let latex = uncommented
        .collect::<Vec<_>>()
        .join("\n")
        .replace("$$$", "$")
        .replace("\\[", "$$")
        .replace("\\]", "$$");
    let (mut text, mut closers, mut rest) = (String::new(), Vec::new(), latex.as_str());
    while let Some(at) = rest.find(['\\', '{', '}', '$', '~', '`', '\'']) {
        text += &rest[..at];
        let (mark, after) = rest[at..].split_at(1);
        rest = after;
        match mark {
            "$" => {
                let fence = if after.starts_with('$') { "$$" } else { "$" };
                let (math, after) = after[fence.len() - 1..].split_once(fence).unwrap_or((after, ""));
                text.extend([fence, math.trim(), fence]);
                rest = after;
            }
            "{" => closers.push(""),
            "}" => text += closers.pop().unwrap_or_default(),
            "~" => text.push(' '),
            "`" | "'" if after.starts_with(mark) => {
                text.push('"');
                rest = &after[1..];
            }
            "`" | "'" => text.push('\''),
            _ => rest = command(after, &mut text, &mut closers),
        }
    }
    text + rest
}

/// Translates the command at the start of `latex`, and returns what follows it.
fn command<'a>(latex: &'a str, text: &mut String, closers: &mut Vec<&'static str>) -> &'a str {
    let (name, after) = latex.split_at(latex.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(latex.len()));
    if name.is_empty() {
        let mut characters = latex.chars();
        match characters.next() {
            Some('\\') => text.push('\n'),
            Some(sign @ ('%' | '&' | '#' | '_' | '$' | '{' | '}')) => text.extend(['\\', sign]),
            _ => text.push(' '),
        }
        return characters.as_str();
    }
    let after = after.strip_prefix('*').unwrap_or(after);
    let mut after =
        after.strip_prefix('[').and_then(|options| options.split_once(']')).map_or(after, |(_, after)| after);
    let (opening, closing) = match name {
        "problemname" => ("# ", "\n"),
        "section" | "subsection" => ("\n## ", "\n"),
        "emph" | "textit" => ("*", "*"),
        "textbf" => ("**", "**"),
        "texttt" | "t" => ("`", "`"),
        "includegraphics" => ("![](", ")"),
        "item" => ("\n- ", ""),
        "ldots" | "dots" => ("…", ""),
        "begin" | "end" | "label" | "illustration" | "vspace" => {
            while let Some((_, later)) = after.strip_prefix('{').and_then(|argument| argument.split_once('}'))
            {
                after = later;
            }
            ("\n", "")
        }
        _ => ("", ""),
    };
    text.push_str(opening);
    after.strip_prefix('{').inspect(|_| closers.push(closing)).unwrap_or(after)
}

#[cfg(test)]
mod tests {
    #[test]
    fn latex_becomes_markdown() {
        let latex = "% note\n\\section*{Input}\nAn \\emph{odd} $n \\le 10^{9}$, ``quoted'', 5\\%.";
        assert_eq!(super::from_latex(latex), "\n## Input\n\nAn *odd* $n \\le 10^{9}$, \"quoted\", 5\\%.");
    }
}
