//! Finds the compiled JVM classes that can be started, by reading class files as far as their methods.

use std::fs::{self, File};
use std::io::{BufReader, Read};
use std::path::Path;

use crate::{files, walk};

const PUBLIC_STATIC: usize = 0x0001 | 0x0008;
const JAVA_25: usize = 69;

/// The better kind comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MainMethod {
    /// The method is `public static void main(String[])`.
    Classic,
    /// Since Java 25 it need not be public or static, and needs no parameter.
    Relaxed,
    /// The method is relaxed, but was compiled for an older Java, which starts it only as a preview.
    TooEarly,
}

/// Lists the classes in `folder`, or in its `main.jar`, that have a `main` method.
pub fn startable_classes(folder: &Path) -> Option<Vec<(String, MainMethod)>> {
    let mut classes = Vec::new();
    let mut add = |path: &str, class: &[u8]| {
        classes.extend(
            main_method(class).map(|method| (path.trim_end_matches(".class").replace('/', "."), method)),
        );
    };
    for path in walk::files_below(folder).ok()?.iter().filter(|path| files::extension(path) == "class") {
        add(&files::relative(path, folder)?, &fs::read(path).unwrap_or_default());
    }

    if let Ok(file) = File::open(folder.join("main.jar"))
        && let Ok(mut jar) = zip::ZipArchive::new(BufReader::new(file))
    {
        for index in 0..jar.len() {
            let mut entry = jar.by_index(index).ok()?;
            let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
            let is_own =
                name.ends_with(".class") && !name.starts_with("kotlin/") && !name.starts_with("META-INF/");
            let mut class = Vec::new();
            if is_own && entry.read_to_end(&mut class).is_ok() {
                add(&name, &class);
            }
        }
    }
    Some(classes)
}

fn main_method(class: &[u8]) -> Option<MainMethod> {
    let version = ClassReader(class.get(6..)?).number(2)?;
    let kind = |Member { flags, name, signature }| {
        let takes_arguments = signature == b"([Ljava/lang/String;)V";
        if name != b"main" || !(takes_arguments || signature == b"()V") {
            None
        } else if takes_arguments && flags & PUBLIC_STATIC == PUBLIC_STATIC {
            Some(MainMethod::Classic)
        } else if version >= JAVA_25 {
            Some(MainMethod::Relaxed)
        } else {
            Some(MainMethod::TooEarly)
        }
    };
    ClassReader(class).methods()?.into_iter().filter_map(kind).min()
}

/// A field or a method.
struct Member<'a> {
    flags: usize,
    name: &'a [u8],
    signature: &'a [u8],
}

/// Holds the bytes that have not been read yet.
struct ClassReader<'a>(&'a [u8]);

impl<'a> ClassReader<'a> {
    fn methods(mut self) -> Option<Vec<Member<'a>>> {
        let _magic_and_version = self.take(8)?;
        let pool = self.constant_pool()?;
        let _flags_class_and_superclass = self.take(6)?;
        let interface_count = self.number(2)?;
        let _interfaces = self.take(2 * interface_count)?;
        let _fields = self.members(&pool)?;
        self.members(&pool)
    }

    /// Returns each entry's bytes.
    fn constant_pool(&mut self) -> Option<Vec<&'a [u8]>> {
        let count = self.number(2)?;
        // Entries are numbered from 1.
        let mut pool: Vec<&[u8]> = vec![&[]];
        while pool.len() < count {
            let tag = self.number(1)?;
            let length = match tag {
                // Utf8.
                1 => self.number(2)?,
                // Class, String, MethodType, Module and Package.
                7 | 8 | 16 | 19 | 20 => 2,
                // MethodHandle.
                15 => 3,
                // Long and Double, which have two slots.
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

    fn members(&mut self, pool: &[&'a [u8]]) -> Option<Vec<Member<'a>>> {
        let mut members = Vec::new();
        for _ in 0..self.number(2)? {
            let flags = self.number(2)?;
            let name = pool.get(self.number(2)?)?;
            let signature = pool.get(self.number(2)?)?;
            self.skip_attributes()?;
            members.push(Member { flags, name, signature });
        }
        Some(members)
    }

    fn skip_attributes(&mut self) -> Option<()> {
        for _ in 0..self.number(2)? {
            let _name = self.take(2)?;
            let length = self.number(4)?;
            self.take(length)?;
        }
        Some(())
    }

    /// Reads a big-endian number.
    fn number(&mut self, bytes: usize) -> Option<usize> {
        Some(self.take(bytes)?.iter().fold(0, |number, &byte| (number << 8) | usize::from(byte)))
    }

    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_main_without_parameters_counts_from_java_25() {
        let pool = b"\0\x03\x01\0\x04main\x01\0\x03()V";
        let no_interfaces_or_fields = [0; 10];
        let one_method = [0, 1, 0, 0, 0, 1, 0, 2, 0, 0];
        for (version, kind) in [(61, MainMethod::TooEarly), (69, MainMethod::Relaxed)] {
            let head = [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, version];
            let class = [&head[..], pool, &no_interfaces_or_fields, &one_method].concat();
            assert_eq!(main_method(&class), Some(kind));
            assert_eq!(main_method(&class[..class.len() - 1]), None);
        }
    }
}
