//! The pictures that a statement shows.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use pulldown_cmark::{Event, Parser, Tag};

use super::DIALECT;
use crate::files;
use crate::model::Problem;
use crate::units::{MIB, show_size};

const IMAGE_LIMIT: u64 = 4 * MIB;
const IMAGE_COUNT_LIMIT: usize = 32;
/// LaTeX finds a picture by its name without these.
const IMPLIED_ENDINGS: [&str; 5] = ["", ".png", ".jpg", ".jpeg", ".pdf"];

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    File(PathBuf),
    OnTheWeb,
    /// No file inside the statement's folder has its name.
    Missing,
}

/// Returns the pictures by the names that the statement gives them.
pub fn pictures(problem: &Problem, markdown: &str) -> BTreeMap<String, Picture> {
    let folder = problem.description.statement.first().and_then(|path| files::real(files::parent(path)).ok());
    let found = Parser::new_ext(markdown, DIALECT).filter_map(|event| {
        let Event::Start(Tag::Image { dest_url: name, .. }) = event else { return None };
        let picture = match folder.as_ref().and_then(|folder| file_called(&name, folder)) {
            Some(path) => Picture::File(path),
            None if name.contains("://") => Picture::OnTheWeb,
            None => Picture::Missing,
        };
        Some((name.into_string(), picture))
    });
    found.collect()
}

fn file_called(name: &str, folder: &Path) -> Option<PathBuf> {
    let spellings = [name.to_owned(), percent_decoded(name)];
    let names =
        IMPLIED_ENDINGS.iter().flat_map(|ending| spellings.iter().map(move |name| format!("{name}{ending}")));
    let mut paths = names.filter_map(|name| files::real(&folder.join(name)).ok());
    paths.find(|path| path.starts_with(folder) && path.is_file())
}

/// `my%20pic.png` is how Markdown writes `my pic.png`.
fn percent_decoded(address: &str) -> String {
    let mut parts = address.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        match part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(byte) => bytes.extend([byte].into_iter().chain(part.bytes().skip(2))),
            None => bytes.extend([b'%'].into_iter().chain(part.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Returns the pictures that a page can hold, as data URLs.
pub fn images(problem: &Problem, markdown: &str) -> BTreeMap<String, String> {
    let as_url = |(name, picture)| match picture {
        Picture::File(path) => Some((name, data_url(&path)?)),
        Picture::OnTheWeb | Picture::Missing => None,
    };
    pictures(problem, markdown).into_iter().filter_map(as_url).take(IMAGE_COUNT_LIMIT).collect()
}

impl Picture {
    /// Says why a picture is not among the `images`, and what to do about it.
    pub fn why_left_out(&self, name: &str) -> String {
        let cause = match self {
            Self::Missing => "is not in the statement's folder; put it there, or correct its name".into(),
            Self::OnTheWeb => "is on the web, and is left out; save it beside the statement".into(),
            Self::File(_) => format!(
                "is left out of the page, which holds {IMAGE_COUNT_LIMIT} of PNG, JPEG, GIF or SVG, each up to {}",
                show_size(IMAGE_LIMIT)
            ),
        };
        format!("the picture {name} {cause}")
    }
}

fn data_url(path: &Path) -> Option<String> {
    let subtype = match files::extension(path).to_lowercase().as_str() {
        "jpg" | "jpeg" => "jpeg",
        "png" => "png",
        "gif" => "gif",
        "svg" => "svg+xml",
        _ => return None,
    };
    let content = files::read_bounded(path, IMAGE_LIMIT).ok()?;
    Some(format!("data:image/{subtype};base64,{}", BASE64_STANDARD.encode(content)))
}
