//! A TeX formula as MathML.
//!
//! The converter does not escape all that it is given. So its output is parsed, and only known
//! elements and attributes are written out again.

use std::convert::Infallible;

use askama::Template;
use pulldown_latex::config::{DisplayMode, RenderConfig};
use pulldown_latex::{Parser, Storage};

use crate::text::printable;

/// A formula of more bytes is not converted, since the parser recurses.
const FORMULA_LIMIT: usize = 2000;
/// These words show that a formula defines a macro, which could expand without end.
const MACRO_WORDS: [&str; 4] = ["\\def", "\\let", "\\futurelet", "command"];
const ELEMENTS: &str = "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover \
    munderover mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom";
const ATTRIBUTES: &str = "display displaystyle mathvariant stretchy symmetric movablelimits largeop accent \
    accentunder linethickness lspace rspace minsize maxsize width height scriptlevel";

#[derive(Template)]
#[template(path = "mathml.html")]
struct Formula {
    tokens: Vec<MathToken>,
}

enum MathToken {
    Open { name: &'static str, attributes: Vec<(&'static str, String)> },
    Text(String),
    Close(&'static str),
}

/// Returns none if the formula is malformed, or cannot be shown safely.
pub fn render(tex: &str, display_mode: DisplayMode) -> Option<String> {
    if tex.len() > FORMULA_LIMIT || MACRO_WORDS.iter().any(|word| tex.contains(word)) {
        return None;
    }

    let xml = convert(tex, display_mode)?;
    let document = roxmltree::Document::parse(&xml).ok()?;

    let mut tokens = Vec::new();
    push_tokens(document.root_element(), &mut tokens)?;
    Formula { tokens }.render().ok()
}

fn convert(tex: &str, display_mode: DisplayMode) -> Option<String> {
    let storage = Storage::new();
    let events = Parser::new(tex, &storage).collect::<Result<Vec<_>, _>>().ok()?;

    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    let mut mathml = String::new();
    pulldown_latex::push_mathml(&mut mathml, events.into_iter().map(Ok::<_, Infallible>), config).ok()?;

    // XML has no `&nbsp;`, and allows no bare `<` or `&` as an operator.
    Some(mathml.replace("&nbsp;", "\u{a0}").replace("><</", ">&lt;</").replace(">&</", ">&amp;</"))
}

/// Drops unknown attributes, and gives up at an unknown element.
fn push_tokens(node: roxmltree::Node, tokens: &mut Vec<MathToken>) -> Option<()> {
    if node.is_text() {
        // The converter's own invisible characters would be shown as escapes.
        let text = node.text()?.replace(['\u{a0}', '\u{2061}'], " ");
        tokens.push(MathToken::Text(printable(text)));
        return Some(());
    }

    let name = find_in(ELEMENTS, node.tag_name().name())?;
    let attributes = node
        .attributes()
        .filter_map(|attribute| Some((find_in(ATTRIBUTES, attribute.name())?, printable(attribute.value()))))
        .collect();

    tokens.push(MathToken::Open { name, attributes });
    for child in node.children() {
        push_tokens(child, tokens)?;
    }
    tokens.push(MathToken::Close(name));
    Some(())
}

fn find_in(known_names: &'static str, name: &str) -> Option<&'static str> {
    known_names.split_whitespace().find(|known| *known == name)
}
