//! Guesses the files that a source needs in a language whose syntax is not known: any word may name one.

use super::needs::Needs;
use crate::config::language::Language;

pub fn add_needs(text: &str, language: &Language, needs: &mut Needs) {
    let may_import = |line: &&str| match &language.imports {
        Some(keywords) => keywords.iter().any(|keyword| line.contains(keyword)),
        None => true,
    };
    let is_separator = |c: char| !c.is_alphanumeric() && !"_-./".contains(c);

    let text = text.replace("\\\n", " ");
    for word in text.lines().filter(may_import).flat_map(|line| line.split(is_separator)) {
        // `a.b` may be a file, or a part of the module `a`.
        let module = word.trim_start_matches('.').split('.').next().unwrap_or(word);
        for name in [word, module] {
            if name.contains(char::is_alphabetic) && !name.starts_with('/') {
                add_name(name, language, needs);
            }
        }
    }
}

/// A word can mean itself, itself with an extension, or the sources in a folder.
fn add_name(name: &str, language: &Language, needs: &mut Needs) {
    for extension in &language.extensions {
        needs.files.insert(format!("{name}.{extension}"));
    }
    needs.add_tree(name, &format!("**/*.{{{}}}", language.extensions.join(",")));

    if language.has_extension(name.as_ref()) {
        needs.files.insert(name.into());
    } else if name.contains('.') {
        needs.mentioned.insert(name.into());
    }
}
