//! What the formats with graders and managers share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::language::LanguageKind::{Java, Python, Rust};
use crate::config::language::{LanguageKind, is_header};
use crate::files;
use crate::model::Graders;
use crate::model::task::Pipes;
use crate::syntax::Code;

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

        text.contains("argv[2]")
            || SECOND_ARGUMENT.iter().any(|&(language, sign)| language == kind && text.contains(sign))
            || reads_argument(&Code::new(&text, kind), if kind == Java { "1" } else { "2" })
    };
    let takes_paths = graders.is_some_and(|graders| graders.mains.iter().any(takes_paths));
    if takes_paths { Pipes::Named } else { Pipes::Stdio }
}

/// Whether `main`, in C, C++ or Java, reads this element of its last parameter.
fn reads_argument(code: &Code, index: &str) -> bool {
    let closing = code.places_of(&["main", "("]).last().and_then(|at| code.tokens[at + 1].partner);
    let name = (0..closing.unwrap_or(0)).rev().find_map(|at| code.word(at));
    name.is_some_and(|name| code.places_of(&[name, "[", index, "]"]).next().is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_arguments_of_main_may_have_any_name() {
        let reads = |text, kind| reads_argument(&Code::new(text, kind), "2");
        assert!(reads("int main(int c, char *v[]) { open(v[2]); }", LanguageKind::C));
        assert!(reads("public static void main(String[] words) { open(words[2]); }", Java));
        assert!(!reads("int main() { return v[2]; }", LanguageKind::C));
    }
}
