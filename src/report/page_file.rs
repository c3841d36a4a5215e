//! The file that `--html` names. It replaces only a page that is as the judge wrote it.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::files::{self, OnPath, shown};

/// Every page starts with this, and its seal follows.
const START: &str = "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">";
/// The number is the seal's format. The hash of all that follows the seal comes between the two.
const SEAL_START: &str = "<meta name=\"generator\" content=\"judge 1 ";
const SEAL_END: &str = "\">";
/// Pages from before there were seals are known by what follows their start.
const UNSEALED: &str = "\n<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; ";

#[derive(Debug, PartialEq)]
enum Author {
    Judge,
    JudgeAndThenOther,
    Other,
}

/// Refuses to replace a file that judge did not write. It is called before the work too, so that none is wasted.
pub fn check(path: &Path) -> Result<()> {
    if !path.exists() {
        return Ok(());
    }
    let cause = match author_of_file(path)? {
        Author::Judge => return Ok(()),
        Author::JudgeAndThenOther => "has been edited since judge wrote it",
        Author::Other => "is not a page that judge wrote",
    };
    bail!("--html would replace {}, which {cause}; name another file, or remove it", shown(path))
}

pub fn write(path: &Path, page: &str) -> Result<()> {
    let staged = files::Staged::write(path, sealed(page)?.as_bytes())?;
    check(path)?;
    staged.replace()
}

fn sealed(page: &str) -> Result<String> {
    // Git may change a file's line ends, which is no edit.
    let page = page.replace('\r', "");
    let rest = page.strip_prefix(START).context("the page's template does not start as a page must")?;
    Ok(format!("{START}{SEAL_START}{}{SEAL_END}{rest}", hash_of(rest)))
}

fn hash_of(text: &str) -> String {
    blake3::hash(text.as_bytes()).to_string()
}

fn author_of_file(path: &Path) -> Result<Author> {
    if !path.is_file() {
        return Ok(Author::Other);
    }
    match files::read_head(path, 9)?.as_slice() {
        // An empty file, as `mktemp` makes, has nothing to lose.
        b"" => Ok(Author::Judge),
        b"<!doctype" => Ok(author_of(&String::from_utf8_lossy(&std::fs::read(path).on("read", path)?))),
        _ => Ok(Author::Other),
    }
}

fn author_of(page: &str) -> Author {
    let page = page.replace('\r', "");
    let Some(rest) = page.strip_prefix(START) else { return Author::Other };
    match rest.strip_prefix(SEAL_START).and_then(|rest| rest.split_once(SEAL_END)) {
        Some((hash, rest)) if hash == hash_of(rest) => Author::Judge,
        Some(_) => Author::JudgeAndThenOther,
        None if rest.starts_with(UNSEALED) => Author::Judge,
        None => Author::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_page_that_is_as_it_was_written_is_the_judges() {
        let page = sealed(&format!("{START}{UNSEALED}\">\n<p>3 tests</p>\n")).unwrap();
        assert_eq!(page, include_str!("../../tests/fixtures/page-1.html").replace('\r', ""));
        assert_eq!(author_of(&page), Author::Judge);
        assert_eq!(author_of(&page.replace('\n', "\r\n")), Author::Judge);
        assert_eq!(author_of(&page.replace("3 tests", "4 tests")), Author::JudgeAndThenOther);
        assert_eq!(author_of(&format!("{START}\n<title>My course</title>")), Author::Other);
    }
}
