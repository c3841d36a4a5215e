//! A TeX formula as MathML.
//!
//! The converter does not escape all that it is given. So its output is parsed, and only known
//! elements and attributes are written out again.

use std::convert::Infallible;

use pulldown_latex::config::{DisplayMode, RenderConfig};
use pulldown_latex::event::{Content, Event, Grouping};
use pulldown_latex::{Parser, Storage};

use super::escaped;
use crate::report::tex_text::{self, Piece};

/// A formula of more bytes is not converted, since the parser recurses.
const FORMULA_LIMIT: usize = 2000;
/// These words show that a formula defines a macro, which could expand without end.
const MACRO_WORDS: [&str; 4] = ["\\def", "\\let", "\\futurelet", "command"];
const ELEMENTS: &str = "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover \
    munderover mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom";
const ATTRIBUTES: &str = "display displaystyle mathvariant stretchy symmetric movablelimits largeop accent \
    accentunder linethickness lspace rspace minsize maxsize width height scriptlevel class";
/// The parser gives this as the text of `~` and of `\ `.
const FIXED_SPACE: &str = "&nbsp;";
/// What the converter writes, and what must stand in its place.
const REPAIRS: [(&str, &str); 6] = [
    // XML has no `&nbsp;`, and allows no bare `<` or `&` as an operator.
    ("<mtext>&amp;nbsp;</mtext>", "<mtext>\u{a0}</mtext>"),
    ("&nbsp;", "\u{a0}"),
    ("><</", ">&lt;</"),
    (">&</", ">&amp;</"),
    // No space follows the comma of `1{,}000`.
    ("<mrow><mo>,</mo></mrow>", "<mn>,</mn>"),
    // The style sheet draws this line, since few fonts can stretch it over all that it marks.
    ("<mi>‾</mi></mover>", "<mi class=\"overline\">‾</mi></mover>"),
];
/// A space that a browser keeps, and the mark that a function is applied. Elsewhere they would be shown as escapes.
const INVISIBLE: [char; 2] = ['\u{a0}', '\u{2061}'];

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
    let parse = |tex| Parser::new(tex, &storage).collect::<Result<Vec<_>, _>>().ok();
    let parsed = parse(tex)?;

    // The parser leaves the argument of `\text` as it was written, with its escapes and its formulas.
    let texts: Vec<_> = parsed.iter().map(pieces_of).collect();
    let mut events = Vec::new();
    for (event, pieces) in parsed.into_iter().zip(&texts) {
        let Some(pieces) = pieces else {
            events.push(event);
            continue;
        };
        events.push(Event::Begin(Grouping::Normal));
        for piece in pieces {
            match piece {
                Piece::Text(text) => events.push(Event::Content(Content::Text(text))),
                Piece::Formula(tex) => events.extend(parse(tex)?),
            }
        }
        events.push(Event::End);
    }

    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    let mut mathml = String::new();
    pulldown_latex::push_mathml(&mut mathml, events.into_iter().map(Ok::<_, Infallible>), config).ok()?;
    Some(REPAIRS.iter().fold(mathml, |mathml, (written, right)| mathml.replace(written, right)))
}

fn pieces_of<'a>(event: &Event<'a>) -> Option<Vec<Piece<'a>>> {
    match event {
        Event::Content(Content::Text(text)) if *text != FIXED_SPACE => Some(tex_text::pieces(text)),
        _ => None,
    }
}

/// Drops unknown attributes, and gives up at an unknown element.
fn markup_of(node: roxmltree::Node) -> Option<String> {
    if node.is_text() {
        let markup = node.text()?.split_inclusive(INVISIBLE).map(|part| {
            let text = part.trim_end_matches(INVISIBLE);
            escaped(text) + &part[text.len()..]
        });
        return Some(markup.collect());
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
