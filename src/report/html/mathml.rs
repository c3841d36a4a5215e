//! A TeX formula as MathML.
//!
//! The converter does not escape all that it is given. So its output is parsed, and only known
//! elements and attributes are written out again.

use std::convert::Infallible;

use pulldown_latex::config::{DisplayMode, RenderConfig};
use pulldown_latex::{Parser, Storage};

use super::escaped;

/// A formula of more bytes is not converted, since the parser recurses.
const FORMULA_LIMIT: usize = 2000;
/// These words show that a formula defines a macro, which could expand without end.
const MACRO_WORDS: [&str; 4] = ["\\def", "\\let", "\\futurelet", "command"];
const ELEMENTS: &str = "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover \
    munderover mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom";
const ATTRIBUTES: &str = "display displaystyle mathvariant stretchy symmetric movablelimits largeop accent \
    accentunder linethickness lspace rspace minsize maxsize width height scriptlevel";

/// Returns none if the formula is malformed, or cannot be shown safely.
pub fn render(tex: &str, display_mode: DisplayMode) -> Option<String> {
    if tex.len() > FORMULA_LIMIT || MACRO_WORDS.iter().any(|word| tex.contains(word)) {
        return None;
    }

    let xml = convert(tex, display_mode)?;
    let document = roxmltree::Document::parse(&xml).ok()?;
    markup_of(document.root_element())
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
fn markup_of(node: roxmltree::Node) -> Option<String> {
    if node.is_text() {
        // The converter's own invisible characters would be shown as escapes.
        return Some(escaped(&node.text()?.replace(['\u{a0}', '\u{2061}'], " ")));
    }

    let name = find_in(ELEMENTS, node.tag_name().name())?;
    let attributes: String = node
        .attributes()
        .filter_map(|it| Some(format!(r#" {}="{}""#, find_in(ATTRIBUTES, it.name())?, escaped(it.value()))))
        .collect();
    let children: String = node.children().map(markup_of).collect::<Option<_>>()?;
    Some(format!("<{name}{attributes}>{children}</{name}>"))
}

fn find_in(known_names: &'static str, name: &str) -> Option<&'static str> {
    known_names.split_whitespace().find(|known| *known == name)
}
