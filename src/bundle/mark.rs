//! Writes and recognises the first line of a bundle, which tells it from a file that someone wrote.

use crate::encoding;

const OPENING: &str = "// Bundled by judge (";
const CHECKSUM_DIGITS: usize = 8;

fn line_for(body: &[u8]) -> String {
    format!("{OPENING}{})\n", &blake3::hash(body).to_hex()[..CHECKSUM_DIGITS])
}

pub fn marked(body: &[u8]) -> Vec<u8> {
    [line_for(body).as_bytes(), body].concat()
}

/// Whether this was a bundle once. It may have been edited since.
pub fn is_marked(text: &[u8]) -> bool {
    encoding::clean(text.into()).starts_with(OPENING.as_bytes())
}

/// Whether this is a bundle that nobody has edited.
pub fn is_intact(text: &[u8]) -> bool {
    let text = encoding::clean(text.into());
    let Some(end) = memchr::memchr(b'\n', &text) else { return false };
    let (line, body) = text.split_at(end + 1);
    line == line_for(body).as_bytes()
}
