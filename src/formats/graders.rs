//! What the formats with graders and managers share.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::files;
use crate::model::Graders;
use crate::model::task::Pipes;

/// How each language says "the second argument". Nothing but a pipe's path is ever passed there.
const SECOND_ARGUMENT: [(&str, &str); 4] =
    [("", "argv[2]"), ("java", "args[1]"), ("rs", "args[2]"), ("rs", "nth(2)")];

/// `paths` are the files that go with solutions, of which those with the stem `main` are graders.
pub fn among(paths: Vec<PathBuf>, main: &str, task_name: &str, folder: &Path) -> Arc<Graders> {
    let is_header = |path: &Path| ["h", "hpp"].contains(&files::extension(path));
    let (mains, others) =
        paths.into_iter().partition(|path| files::stem(path).eq_ignore_ascii_case(main) && !is_header(path));
    Arc::new(Graders { mains, others, task_name: task_name.replace('-', "_"), place: folder.join(main) })
}

/// Few packages say how their graders take the pipes, so that is read from the graders themselves.
pub fn pipes_of(graders: Option<&Graders>) -> Pipes {
    let takes_paths = |path: &PathBuf| {
        let text = files::read_text(path).unwrap_or_default();
        let fits = |(extension, sign): &(&str, &str)| {
            (extension.is_empty() || *extension == files::extension(path)) && text.contains(sign)
        };
        SECOND_ARGUMENT.iter().any(fits)
    };
    if graders.is_some_and(|graders| graders.mains.iter().any(takes_paths)) {
        Pipes::Named
    } else {
        Pipes::Stdio
    }
}
