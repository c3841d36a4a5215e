//! The names that the JVM needs: the file of a public class, and the class with `main`.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::class_file::has_main;
use crate::{files, walk};

/// Words and braces, without comments and literals.
fn code_words(source: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let end_of = |text: &str, closing: &str| text.find(closing).map_or(text.len(), |at| at + closing.len());

    let mut words = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => end_of(rest, "\n"),
            '/' if rest.starts_with("/*") => 2 + end_of(&rest[2..], "*/"),
            '"' if rest.starts_with("\"\"\"") => 3 + end_of(&rest[3..], "\"\"\""),
            '"' | '\'' => literal_length(rest, first),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if is_word(first) || "{}".contains(first) {
            words.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    words
}

/// Of the string or character literal that starts `text`, with both its quotes.
fn literal_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, c)) = characters.next() {
        if c == quote {
            return at + 1;
        }
        if c == '\\' {
            characters.next();
        }
    }
    text.len()
}

pub fn public_class(source: &str) -> Option<&str> {
    let mut depth = 0;
    let mut is_public = false;
    for pair in code_words(source).windows(2) {
        match pair[0] {
            "{" => depth += 1,
            "}" => depth -= 1,
            "public" if depth == 0 => is_public = true,
            "class" | "interface" | "enum" | "record" if is_public => return Some(pair[1]),
            _ => {}
        }
    }
    None
}

/// The compiled class to start, among those in `folder` or in its `main.jar`.
pub fn main_class(folder: &Path, preferred: &[&str]) -> Option<String> {
    let mut paths = mains_in_folder(folder)?;
    if let Ok(file) = File::open(folder.join("main.jar"))
        && let Ok(jar) = zip::ZipArchive::new(file)
    {
        paths.extend(mains_in_jar(jar)?);
    }

    let names = paths.iter().map(|path| path.trim_end_matches(".class").replace('/', "."));
    names.min_by_key(|name| {
        let is_called = |wanted: &&str| name == wanted || name.rsplit('.').next() == Some(wanted);
        let preference = preferred.iter().position(is_called).unwrap_or(usize::MAX);
        let is_nested = name.contains('$');
        (preference, is_nested)
    })
}

fn mains_in_folder(folder: &Path) -> Option<Vec<String>> {
    let mut found = Vec::new();
    for path in walk::files_below(folder).ok()? {
        if files::extension(&path) == "class"
            && let Some(name) = files::relative(&path, folder)
            && fs::read(&path).is_ok_and(|class| has_main(&class))
        {
            found.push(name);
        }
    }
    Some(found)
}

fn mains_in_jar(mut jar: zip::ZipArchive<File>) -> Option<Vec<String>> {
    let mut found = Vec::new();
    for index in 0..jar.len() {
        let mut entry = jar.by_index(index).ok()?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let is_own =
            name.ends_with(".class") && !name.starts_with("kotlin/") && !name.starts_with("META-INF/");

        let mut class = Vec::new();
        if is_own && entry.read_to_end(&mut class).is_ok() && has_main(&class) {
            found.push(name);
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_is_found_past_decoys() {
        let source = r#"// public class A
            /* public class B */ class C { public class D {} String s = "} public class E \""; char c = '}'; }
            public final class Answer {}"#;
        assert_eq!(public_class(source), Some("Answer"));
        assert_eq!(public_class("class Main { public static class Inner {} }"), None);
    }
}
