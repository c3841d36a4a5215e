//! The argument of `\text` and its like in a formula, which follows TeX's rules for text.

use crate::formats::statement::latex::SIGNS;

pub enum Piece<'a> {
    /// These characters are shown as they are.
    Text(String),
    /// This TeX stood between two `$`.
    Formula(&'a str),
}

/// Takes the name of a command whose backslash has been read: a run of letters, or else one character.
pub fn take_command_name<'a>(tex: &mut &'a str) -> &'a str {
    let letters = tex.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(tex.len());
    let length = if letters > 0 { letters } else { tex.chars().next().map_or(0, char::len_utf8) };

    let (name, rest) = tex.split_at(length);
    *tex = rest;
    name
}

pub fn pieces(mut rest: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut text) = (Vec::new(), String::new());
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        match (c, (c == '$').then(|| rest.split_once('$')).flatten()) {
            (_, Some((formula, after))) => {
                pieces.extend([Piece::Text(std::mem::take(&mut text)), Piece::Formula(formula)]);
                rest = after;
            }
            ('\\', _) => text += &command(take_command_name(&mut rest)),
            ('{' | '}', _) => {}
            ('~', _) => text.push(' '),
            _ => text.push(c),
        }
    }
    pieces.push(Piece::Text(text));
    pieces.retain(|piece| !matches!(piece, Piece::Text(text) if text.is_empty()));
    pieces
}

/// A change of font is dropped, and a command that is not known is left as it was written.
fn command(name: &str) -> String {
    match SIGNS.iter().find(|(known, _)| *known == name) {
        Some((_, sign)) => sign.to_string(),
        None => match name {
            "#" | "$" | "%" | "&" | "_" | "{" | "}" | "^" | "~" => name.into(),
            " " | "," | ":" | ";" | "\\" | "quad" | "qquad" => " ".into(),
            "textbf" | "textit" | "textrm" | "textsf" | "texttt" | "emph" | "bf" | "it" | "tt" => {
                String::new()
            }
            _ => format!("\\{name}"),
        },
    }
}
