//! A Markdown statement as HTML with MathML. Any markup that it holds stays text.

use std::collections::BTreeMap;

use anyhow::Result;
use pulldown_cmark::{CowStr, Event, Parser, Tag, TagEnd};
use pulldown_latex::config::DisplayMode;

use super::{escaped, mathml};
use crate::formats::statement::DIALECT;

pub fn render(markdown: &str, images: &BTreeMap<String, String>) -> Result<String> {
    let events = Parser::new_ext(markdown, DIALECT).map(|event| make_safe(event, images));
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    Ok(html)
}

/// Replaces each event that could bring in markup, a script or a download.
fn make_safe<'a>(event: Event<'a>, images: &BTreeMap<String, String>) -> Event<'a> {
    match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::InlineMath(tex) => formula(tex, DisplayMode::Inline),
        Event::DisplayMath(tex) => formula(tex, DisplayMode::Block),
        Event::Start(Tag::Link { dest_url, .. }) => {
            let is_web = dest_url.starts_with("https://") || dest_url.starts_with("http://");
            let link = is_web.then(|| format!(r#"<a rel="noreferrer" href="{}">"#, escaped(&dest_url)));
            Event::InlineHtml(link.map_or("<a>".into(), CowStr::from))
        }
        Event::Start(Tag::Image { dest_url, .. }) => {
            let data_url = images.get(&*dest_url).filter(|url| url.starts_with("data:image/"));
            let picture = data_url.map(|url| format!(r#"<img alt="" src="{}">"#, escaped(url)));
            // The picture's description becomes its caption.
            Event::InlineHtml((picture.unwrap_or_default() + "<small>").into())
        }
        Event::End(TagEnd::Image) => Event::InlineHtml("</small>".into()),
        other => other,
    }
}

/// A formula that cannot be converted is shown as it was written.
fn formula(tex: CowStr, display_mode: DisplayMode) -> Event {
    match mathml::render(&tex, display_mode) {
        Some(html) => Event::InlineHtml(html.into()),
        None => Event::Code(tex),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_mathml() {
        let html = render(r"$a_i < 10^9$ and $\text{if } \max(x, y) > \frac12$", &BTreeMap::new()).unwrap();
        assert_eq!(html.matches("<math").count(), 2, "{html}");
        assert!(html.contains("<msup>") && html.contains("&#60;") && !html.contains("\\u{"), "{html}");
    }

    #[test]
    fn markup_stays_text() {
        let markdown = r"<script>x</script> $\text{<img src=x onerror=y>}$ $\text{<b/>}$ [a](javascript:x) ![b](http://x/y.png)";
        let html = render(&format!("{markdown}\n\ntext {markdown}"), &BTreeMap::new()).unwrap();
        assert!(!["<script", "<img", "<b/", "href"].iter().any(|markup| html.contains(markup)), "{html}");
    }

    #[test]
    fn an_address_stays_inside_its_attribute() {
        let images = BTreeMap::from([("p.png".into(), "data:image/png,\"\u{202e}".into())]);
        let html = render("[a](https://x/\"\u{202e}) ![b](p.png)", &images).unwrap();
        assert!(html.contains(r#"href="https://x/&#34;\u{202e}">a</a>"#), "{html}");
        assert!(html.contains(r#"src="data:image/png,&#34;\u{202e}"><small>b</small>"#), "{html}");
    }
}
