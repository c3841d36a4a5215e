//! A Markdown statement as HTML with MathML. Any markup that it holds stays text.

use std::collections::BTreeMap;

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use pulldown_latex::config::{DisplayMode, RenderConfig};

use crate::report::markdown::DIALECT;
use crate::report::markup;

/// The formula parser recurses.
const FORMULA_LIMIT: usize = 2000;
const MATH_ELEMENTS: &str = "math mrow mi mn mo ms mtext mspace mfrac msqrt mroot msub msup msubsup munder mover \
    munderover mmultiscripts mprescripts mtable mtr mtd mstyle mpadded mphantom";
const MATH_ATTRIBUTES: &str = "display displaystyle mathvariant stretchy symmetric movablelimits largeop accent \
    accentunder linethickness lspace rspace minsize maxsize width height scriptlevel";

/// Copies known MathML and nothing else: the converter does not escape all that it is given.
fn copy_math(node: roxmltree::Node, html: &mut String) -> Option<()> {
    if node.is_text() {
        *html += &markup(&node.text()?.replace(['\u{a0}', '\u{2061}'], " "));
        return Some(());
    }
    let name = MATH_ELEMENTS.split_whitespace().find(|name| *name == node.tag_name().name())?;
    *html += &format!("<{name}");
    for attribute in node
        .attributes()
        .filter(|attribute| MATH_ATTRIBUTES.split_whitespace().any(|name| name == attribute.name()))
    {
        *html += &format!(" {}=\"{}\"", attribute.name(), markup(attribute.value()));
    }
    html.push('>');
    node.children().try_for_each(|child| copy_math(child, html))?;
    *html += &format!("</{name}>");
    Some(())
}

fn formula(tex: &str, display_mode: DisplayMode) -> Option<String> {
    // Macros could expand without end.
    if tex.len() > FORMULA_LIMIT
        || ["\\def", "\\let", "\\futurelet", "command"].iter().any(|word| tex.contains(word))
    {
        return None;
    }
    let (storage, mut mathml, mut html) = (pulldown_latex::Storage::new(), String::new(), String::new());
    let events = pulldown_latex::Parser::new(tex, &storage).collect::<Result<Vec<_>, _>>().ok()?;
    let config = RenderConfig { display_mode, ..RenderConfig::default() };
    pulldown_latex::push_mathml(
        &mut mathml,
        events.into_iter().map(Ok::<_, std::convert::Infallible>),
        config,
    )
    .ok()?;
    let mathml = mathml.replace("&nbsp;", "\u{a0}").replace("><</", ">&lt;</").replace(">&</", ">&amp;</");
    copy_math(roxmltree::Document::parse(&mathml).ok()?.root_element(), &mut html).map(|()| html)
}

pub fn render(markdown: &str, images: &BTreeMap<String, String>) -> String {
    let math = |tex: &str, mode| {
        formula(tex, mode)
            .map_or_else(|| Event::Code(tex.to_owned().into()), |html| Event::InlineHtml(html.into()))
    };
    let events = Parser::new_ext(markdown, DIALECT).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::InlineMath(tex) => math(&tex, DisplayMode::Inline),
        Event::DisplayMath(tex) => math(&tex, DisplayMode::Block),
        Event::Start(Tag::Link { dest_url, .. }) => {
            let is_web = dest_url.starts_with("https://") || dest_url.starts_with("http://");
            Event::InlineHtml(
                if is_web {
                    format!("<a rel=\"noreferrer\" href=\"{}\">", markup(&dest_url))
                } else {
                    "<a>".into()
                }
                .into(),
            )
        }
        Event::Start(Tag::Image { dest_url, .. }) => {
            let picture = images.get(&*dest_url).filter(|url| url.starts_with("data:image/"));
            Event::InlineHtml(
                format!(
                    "{}<small>",
                    picture.map(|url| format!("<img alt=\"\" src=\"{}\">", markup(url))).unwrap_or_default()
                )
                .into(),
            )
        }
        Event::End(TagEnd::Image) => Event::InlineHtml("</small>".into()),
        other => other,
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_mathml() {
        let html = render(r"$a_i < 10^9$ and $\text{if } \max(x, y) > \frac12$", &BTreeMap::new());
        assert_eq!(html.matches("<math").count(), 2, "{html}");
        assert!(html.contains("<msup>") && html.contains("&lt;") && !html.contains("\\u{"), "{html}");
    }

    #[test]
    fn markup_stays_text() {
        let markdown = r"<script>x</script> $\text{<img src=x onerror=y>}$ $\text{<b/>}$ [a](javascript:x) ![b](http://x/y.png)";
        let html = render(&format!("{markdown}\n\ntext {markdown}"), &BTreeMap::new());
        assert!(!["<script", "<img", "<b/", "href"].iter().any(|markup| html.contains(markup)), "{html}");
    }
}
