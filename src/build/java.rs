//! The names that the JVM needs: the file of a public class, and the class with `main`.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

use super::class_file::{MainMethod, main_method};
use crate::{files, walk};

/// Words and a few signs, without comments and literals.
pub fn code_words(source: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let end_of = |text: &str, closing: &str| text.find(closing).map_or(text.len(), |at| at + closing.len());

    let mut words = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => end_of(rest, "\n"),
            '/' if rest.starts_with("/*") => 2 + end_of(&rest[2..], "*/"),
            '"' if rest.starts_with("\"\"\"") => literal_length(rest, "\"\"\""),
            '"' | '\'' => literal_length(rest, &rest[..1]),
            _ if is_word(first) => rest.find(|c| !is_word(c)).unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if is_word(first) || "{}.*;".contains(first) {
            words.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    words
}

/// Of the string or character literal that starts `text`, with both its quotes.
fn literal_length(text: &str, quote: &str) -> usize {
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, c)) = characters.next() {
        if text[at..].starts_with(quote) {
            return at + quote.len();
        }
        if c == '\\' {
            characters.next();
        }
    }
    text.len()
}

/// Each class that is declared outside any other, and whether it is public.
pub fn top_classes(source: &str) -> Vec<(&str, bool)> {
    let mut classes = Vec::new();
    let mut depth = 0;
    let mut is_public = false;
    let mut previous = "";
    for pair in code_words(source).windows(2) {
        match pair[0] {
            "{" => depth += 1,
            "}" => depth -= 1,
            "public" if depth == 0 => is_public = true,
            // After a dot it is a value, or a part of a package's name.
            "class" | "interface" | "enum" | "record" if depth == 0 && previous != "." => {
                classes.push((pair[1], is_public));
                is_public = false;
            }
            _ => {}
        }
        previous = pair[0];
    }
    classes
}

fn public_class(source: &str) -> Option<&str> {
    top_classes(source).into_iter().find(|&(_, is_public)| is_public).map(|(name, _)| name)
}

/// The class after which the copy of a file called `stem` is named.
pub fn file_class<'a>(source: &'a str, stem: &'a str) -> &'a str {
    let declares_stem = || top_classes(source).iter().any(|&(name, _)| name == stem);
    public_class(source).unwrap_or_else(|| if declares_stem() { stem } else { "Main" })
}

/// Whether a file called `stem` is a class for others to use, as opposed to a program.
pub fn is_helper(source: &str, stem: &str) -> bool {
    let has_main = code_words(source).windows(2).any(|pair| pair == ["void", "main"]);
    !has_main && top_classes(source).iter().any(|&(name, _)| name == stem)
}

/// `a/b` for a source in the package `a.b`.
pub fn package_path(source: &str) -> Option<String> {
    let words = code_words(source);
    let name = words.strip_prefix(&["package"])?.iter().take_while(|word| **word != ";");
    Some(name.map(|word| word.replace('.', "/")).collect())
}

/// The folder at which the packages start, if the source lies where its package says.
pub fn source_root(folder: &Path, source: &str) -> Option<PathBuf> {
    let package = PathBuf::from(package_path(source)?);
    let root = folder.ancestors().nth(package.components().count())?;
    folder.ends_with(package).then(|| root.into())
}

/// The compiled classes in `folder`, or in its `main.jar`, that can be started.
pub fn startable_classes(folder: &Path) -> Option<Vec<(String, MainMethod)>> {
    let mut classes = mains_in_folder(folder)?;
    if let Ok(file) = File::open(folder.join("main.jar"))
        && let Ok(jar) = zip::ZipArchive::new(BufReader::new(file))
    {
        classes.extend(mains_in_jar(jar)?);
    }

    for (name, _) in &mut classes {
        *name = name.trim_end_matches(".class").replace('/', ".");
    }
    Some(classes)
}

fn mains_in_folder(folder: &Path) -> Option<Vec<(String, MainMethod)>> {
    let mut found = Vec::new();
    for path in walk::files_below(folder).ok()? {
        if files::extension(&path) == "class"
            && let Some(name) = files::relative(&path, folder)
            && let Some(method) = main_method(&fs::read(&path).unwrap_or_default())
        {
            found.push((name, method));
        }
    }
    Some(found)
}

fn mains_in_jar(mut jar: zip::ZipArchive<BufReader<File>>) -> Option<Vec<(String, MainMethod)>> {
    let mut found = Vec::new();
    for index in 0..jar.len() {
        let mut entry = jar.by_index(index).ok()?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        let is_own =
            name.ends_with(".class") && !name.starts_with("kotlin/") && !name.starts_with("META-INF/");

        let mut class = Vec::new();
        if is_own
            && entry.read_to_end(&mut class).is_ok()
            && let Some(method) = main_method(&class)
        {
            found.push((name, method));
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
