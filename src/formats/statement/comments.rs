//! A statement without its comments, where setters keep what contestants must not read.

use pulldown_cmark::{Event, Parser, Tag};

use super::DIALECT;

/// What LaTeX prints as it is, with the text that ends each.
const LITERAL: [(&str, &str); 6] = [
    ("\\begin{verbatim}", "\\end{verbatim}"),
    ("\\begin{Verbatim}", "\\end{Verbatim}"),
    ("\\begin{lstlisting}", "\\end{lstlisting}"),
    ("\\begin{alltt}", "\\end{alltt}"),
    ("\\url{", "}"),
    ("\\href{", "}"),
];

/// A comment runs from `<!--` to `-->` wherever it starts outside code. Markdown alone would give up on one that
/// starts within a line and holds a blank line. The error is the number of a line whose comment never ends.
pub fn markdown_without_comments(text: &str) -> Result<String, usize> {
    let mut code = Parser::new_ext(text, DIALECT)
        .into_offset_iter()
        .filter(|(event, _)| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_))))
        .map(|(_, range)| range)
        .peekable();

    let (mut kept, mut done) = (String::new(), 0);
    for (start, _) in text.match_indices("<!--") {
        // What looks like code inside a comment protects nothing.
        while code.next_if(|range| range.end <= start || range.start < done).is_some() {}
        let is_escaped = text[..start].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        if start < done || code.peek().is_some_and(|range| range.contains(&start)) || is_escaped {
            continue;
        }
        kept += &text[done..start];
        let line = || 1 + text[..start].matches('\n').count();
        done = start + "<!".len() + text[start + "<!".len()..].find("-->").ok_or_else(line)? + "-->".len();
    }
    Ok(kept + &text[done..])
}

/// Drops what follows a `%`, a `comment` environment, and what `\iffalse` hides. The `%` of a line that has
/// text stays, since it joins that line to the next.
pub fn latex_without_comments(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(at) = rest.find(['\\', '%']) {
        kept += &rest[..at];
        rest = &rest[at..];
        let past = |ending: &str| rest.find(ending).map_or(rest.len(), |at| at + ending.len());

        let length = if rest.starts_with('%') {
            let indented = kept.trim_end_matches([' ', '\t']);
            if indented.is_empty() || indented.ends_with('\n') {
                kept.truncate(indented.len());
            } else {
                kept += "%\n";
            }
            past("\n")
        } else if rest.starts_with("\\begin{comment}") {
            past("\\end{comment}")
        } else if command_at(rest) == "iffalse" {
            hidden_branch(rest, &mut kept)
        } else {
            let length = match LITERAL.iter().find(|(opening, _)| rest.starts_with(opening)) {
                Some((_, ending)) => past(ending),
                None => command_length(rest),
            };
            kept += &rest[..length];
            length
        };
        rest = &rest[length..];
    }
    kept + rest
}

/// The letters after the backslash that `text` starts with.
fn command_at(text: &str) -> &str {
    text[1..].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default()
}

/// Returns the length of `\name`, of an escaped character, or of all of `\verb|…|`.
fn command_length(text: &str) -> usize {
    let name = command_at(text);
    let end = 1 + name.len();
    match (name, text[end..].chars().next()) {
        ("", Some(escaped)) => end + escaped.len_utf8(),
        ("verb", Some(fence)) => {
            let inside = end + fence.len_utf8();
            text[inside..].find(fence).map_or(end, |at| inside + at + fence.len_utf8())
        }
        _ => end,
    }
}

/// The length of `\iffalse … \fi`. Where it has an `\else`, that becomes the `\iftrue` of the part that is shown.
fn hidden_branch(text: &str, kept: &mut String) -> usize {
    let mut depth = 0;
    for (at, _) in text.match_indices('\\') {
        match command_at(&text[at..]) {
            "else" if depth == 1 => {
                *kept += "\\iftrue";
                return at + "\\else".len();
            }
            "fi" if depth == 1 => return at + "\\fi".len(),
            "fi" => depth -= 1,
            "iff" | "ifthenelse" => {}
            name if name.starts_with("if") => depth += 1,
            _ => {}
        }
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markdown_comments_go_and_code_stays() {
        for (text, kept) in [
            ("a <!-- x --> b", "a  b"),
            ("a\\\\<!-- x -->", "a\\\\"),
            ("<!-- x\n\ny -->\nb", "\nb"),
            ("a <!-- x\n\n```\ny --> b <!-- z --> c", "a  b  c"),
            ("$5 <!-- x $ --> <!-- <!-- y -->", "$5  "),
            ("| a | <!-- x | y --> |", "| a |  |"),
            ("`<!-- a -->` \\<!-- b\n```\n<!-- c\n```", "`<!-- a -->` \\<!-- b\n```\n<!-- c\n```"),
        ] {
            assert_eq!(markdown_without_comments(text).as_deref(), Ok(kept));
        }
        assert_eq!(markdown_without_comments("a\n<!-- x ->"), Err(2));
    }

    #[test]
    fn latex_comments_go_and_literal_text_stays() {
        for (text, kept) in [
            ("a % x\n  % y\nb\\\\% z", "a %\nb\\\\%\n"),
            ("5\\% \\verb|%| \\url{a%20b} \\é", "5\\% \\verb|%| \\url{a%20b} \\é"),
            ("\\begin{verbatim}a % b\\end{verbatim}", "\\begin{verbatim}a % b\\end{verbatim}"),
            ("a\\begin{comment}x\\end{comment}b", "ab"),
            ("a\\iffalse x $\\iff$ \\ifx y\\fi z\\fi b", "a b"),
            ("\\iffalse x\\else a\\fi", "\\iftrue a\\fi"),
        ] {
            assert_eq!(latex_without_comments(text), kept);
        }
    }
}
