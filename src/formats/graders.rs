//! What the formats with graders and managers share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::language::LanguageKind::{Java, Python, Rust};
use crate::config::language::{LanguageKind, is_header};
use crate::files;
use crate::model::Graders;
use crate::model::task::Pipes;

/// How each language says "the second argument". Nothing but a pipe's path is ever passed there.
const SECOND_ARGUMENT: [(LanguageKind, &str); 4] =
    [(Python, "argv[1:3]"), (Java, "args[1]"), (Rust, "args[2]"), (Rust, "nth(2)")];

/// `paths` are the files that go with solutions, of which those with the stem `main` are graders.
pub fn among(paths: Vec<PathBuf>, main: &str, task_name: &str, folder: &Path) -> Arc<Graders> {
    let (mains, others) =
        paths.into_iter().partition(|path| files::stem(path).eq_ignore_ascii_case(main) && !is_header(path));
    Arc::new(Graders { mains, others, task_name: task_name.replace('-', "_"), place: folder.join(main) })
}

/// Few packages say how their graders take the pipes, so that is read from the graders themselves.
pub fn pipes_of(graders: Option<&Graders>) -> Pipes {
    let takes_paths = |path: &PathBuf| {
        let text = files::read_text(path).unwrap_or_default();
        let kind = LanguageKind::of_file(path);
        let second = if kind == Java { 1 } else { 2 };
        text.contains("argv[2]")
            || SECOND_ARGUMENT.iter().any(|&(language, sign)| language == kind && text.contains(sign))
            || name_of_arguments(&text).is_some_and(|name| has_element(&text, name, second))
    };
    let takes_paths = graders.is_some_and(|graders| graders.mains.iter().any(takes_paths));
    if takes_paths { Pipes::Named } else { Pipes::Stdio }
}

fn has_element(source: &str, array: &str, index: usize) -> bool {
    let is_in_a_name = |c: char| c.is_alphanumeric() || c == '_';
    source.match_indices(&format!("{array}[{index}]")).any(|(at, _)| !source[..at].ends_with(is_in_a_name))
}

/// What `main` calls its arguments, in C, C++ or Java.
fn name_of_arguments(source: &str) -> Option<&str> {
    let (_, rest) = source.rsplit_once(" main(")?;
    let (parameters, _) = rest.split_once(')')?;
    let mut words =
        parameters.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
    words.next_back()
}

#[cfg(test)]
mod tests {
    use super::name_of_arguments;

    #[test]
    fn the_arguments_of_main_may_have_any_name() {
        assert_eq!(name_of_arguments("int main(int c, char *v[]) {}"), Some("v"));
        assert_eq!(name_of_arguments("public static void main(String[] words) {}"), Some("words"));
        assert_eq!(name_of_arguments("int main() {}"), None);
    }
}
