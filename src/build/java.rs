//! The names that the JVM needs: the file of a public class, and the class with `main`.

use std::io::Read;
use std::path::Path;

use crate::{files, walk};

/// Words and braces, without comments and literals.
fn code_words(source: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    let after = |text: &'_ str, end: &str| text.find(end).map_or(text.len(), |at| at + end.len());
    let (mut rest, mut words) = (source, Vec::new());
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => after(rest, "\n"),
            '/' if rest.starts_with("/*") => 2 + after(&rest[2..], "*/"),
            '"' if rest.starts_with("\"\"\"") => 3 + after(&rest[3..], "\"\"\""),
            '"' | '\'' => {
                let mut escaped = true;
                let closes = |c: char| {
                    !std::mem::replace(&mut escaped, false) && {
                        escaped = c == '\\';
                        c == first
                    }
                };
                rest.find(closes).map_or(rest.len(), |at| at + 1)
            }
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

pub fn public_class(source: &str) -> Option<&str> {
    let (mut depth, mut is_public) = (0, false);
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

struct ClassReader<'a>(&'a [u8]);

impl<'a> ClassReader<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |number, &byte| number << 8 | usize::from(byte)))
    }

    /// The constant pool: each entry's bytes.
    fn constants(&mut self) -> Option<Vec<&'a [u8]>> {
        let (count, mut pool) = (self.number(2)?, vec![&[][..]]);
        while pool.len() < count {
            let length = match self.number(1)? {
                1 => self.number(2)?,
                7 | 8 | 16 | 19 | 20 => 2,
                15 => 3,
                // A long or a double has two slots.
                5 | 6 => {
                    pool.push(&[]);
                    8
                }
                _ => 4,
            };
            pool.push(self.take(length)?);
        }
        Some(pool)
    }

    /// The name and the signature of each field or method, as places in the constant pool.
    fn members(&mut self) -> Option<Vec<(usize, usize)>> {
        let count = self.number(2)?;
        let mut member = || {
            let (_flags, name, signature) = (self.number(2)?, self.number(2)?, self.number(2)?);
            for _attribute in 0..self.number(2)? {
                let (_name, length) = (self.number(2)?, self.number(4)?);
                self.take(length)?;
            }
            Some((name, signature))
        };
        (0..count).map(|_| member()).collect()
    }

    fn methods(mut self) -> Option<Vec<(&'a [u8], &'a [u8])>> {
        let (_version, pool, _identity) = (self.take(8)?, self.constants()?, self.take(6)?);
        let interfaces = self.number(2)?;
        let (_interfaces, _fields) = (self.take(2 * interfaces)?, self.members()?);
        let named = |(name, signature): (usize, usize)| Some((*pool.get(name)?, *pool.get(signature)?));
        self.members()?.into_iter().map(named).collect()
    }
}

/// Since Java 25, `main` needs no parameter.
fn has_main(class: &[u8]) -> bool {
    let methods = ClassReader(class).methods().unwrap_or_default();
    methods.iter().any(|method| matches!(method, (b"main", b"([Ljava/lang/String;)V" | b"()V")))
}

/// The compiled class to start, among those in `folder` or in its `main.jar`.
pub fn main_class(folder: &Path, preferred: &[&str]) -> Option<String> {
    let mut found = Vec::new();
    for path in walk::files_below(folder).ok()?.iter().filter(|path| files::extension(path) == "class") {
        found.extend(
            files::relative(path, folder).filter(|_| std::fs::read(path).is_ok_and(|class| has_main(&class))),
        );
    }
    if let Some(mut jar) =
        std::fs::File::open(folder.join("main.jar")).ok().and_then(|jar| zip::ZipArchive::new(jar).ok())
    {
        for index in 0..jar.len() {
            let (mut entry, mut class) = (jar.by_index(index).ok()?, Vec::new());
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let is_own =
                name.ends_with(".class") && !name.starts_with("kotlin/") && !name.starts_with("META-INF/");
            found.extend(
                (is_own && entry.read_to_end(&mut class).is_ok() && has_main(&class)).then_some(name),
            );
        }
    }
    let names = found.iter().map(|path| path.trim_end_matches(".class").replace('/', "."));
    names.min_by_key(|name| {
        let is_it = |wanted: &&str| name == wanted || name.rsplit('.').next() == Some(wanted);
        (preferred.iter().position(is_it).unwrap_or(usize::MAX), name.contains('$'))
    })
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
