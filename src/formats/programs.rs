//! Telling what kind of program a file or folder is.

use std::path::Path;

pub use crate::config::MANIFEST;
use crate::config::language::LanguageKind;
use crate::files;
use crate::model::{Form, Problem, Source};
use crate::text::did_you_mean;

pub const ATCODER_TOOLS: &str = "tools";

/// Whether it is the package that an AtCoder heuristic contest hands out.
pub fn is_atcoder_tools(folder: &Path) -> bool {
    let has = |name: &str| folder.join(name).is_file();
    files::name(folder) == ATCODER_TOOLS
        && has(MANIFEST)
        && (has("src/bin/vis.rs") || has("src/bin/tester.rs"))
}

pub fn has_atcoder_tools(folder: &Path) -> bool {
    is_atcoder_tools(&folder.join(ATCODER_TOOLS))
}

/// Takes a file or a folder of files as it is.
pub fn plain(path: &Path, home: &Path) -> Source {
    let form = if path.is_dir() { Form::Folder } else { Form::File };
    Source { path: path.into(), form, home: home.into(), ..Source::default() }
}

/// One of a problem's own programs, which may bring scripts that build and run it.
pub fn tool(path: &Path, home: &Path) -> Source {
    let mut source = Source { is_tool: true, ..plain(path, home) };
    if source.form == Form::Folder && ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        source.form = Form::Scripted;
    }
    source
}

/// Finds one of a problem's generators by its file's name or stem.
pub fn generator_called<'a>(name: &str, problem: &'a Problem) -> Result<&'a Source, String> {
    let all = || {
        problem.authoring.generators.iter().chain(&problem.authoring.generator).chain(&problem.authoring.spec)
    };
    let fits = |source: &&Source| source.path.ends_with(name) || files::stem(&source.path) == name;
    match all().filter(fits).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        [first, second, ..] => Err(format!(
            "both {} and {} could be the generator `{name}`; name one in full",
            files::shown(&first.path),
            files::shown(&second.path)
        )),
        [] => {
            let advice = did_you_mean(name, all().map(|source| files::name(&source.path)));
            Err(format!("there is no generator `{name}` in generators/{advice}"))
        }
    }
}

/// Finds what `--generator` names: a file, or else one of the problem's generators.
pub fn chosen_generator(word: &Path, problem: &Problem) -> anyhow::Result<Source> {
    if !word.exists() && (!problem.authoring.generators.is_empty() || problem.authoring.spec.is_some()) {
        return generator_called(&word.to_string_lossy(), problem).cloned().map_err(anyhow::Error::msg);
    }
    Ok(tool(&files::existing(word)?, &problem.folder))
}

/// A user's solution, which may be a Cargo package or a binary of one.
pub fn solution(path: &Path, home: &Path) -> Source {
    let of_package =
        |package: &Path| Source { form: Form::Cargo { package: package.into() }, ..plain(path, home) };
    match package_of(path) {
        Some(package) if path == package.join("src/main.rs") => solution(package, home),
        Some(package) => of_package(package),
        None if path.join(MANIFEST).is_file() => of_package(path),
        None => plain(path, home),
    }
}

/// The package of which `file` is a binary: `src/main.rs`, `src/bin/NAME.rs` or `src/bin/NAME/main.rs`.
pub fn package_of(file: &Path) -> Option<&Path> {
    let package = file.ancestors().skip(2).take(3).find(|folder| folder.join(MANIFEST).is_file())?;
    let inside = files::relative(file, package)?;
    let parts: Vec<_> = inside.split('/').collect();
    let is_binary =
        matches!(parts[..], ["src", "main.rs"] | ["src", "bin", _] | ["src", "bin", _, "main.rs"]);
    (is_binary && LanguageKind::of_file(file) == LanguageKind::Rust).then_some(package)
}

/// What a source is called among the others of its folder or package.
pub fn own_name(file: &Path) -> &str {
    let folder = files::parent(file);
    let is_binarys_folder = files::name(files::parent(folder)) == "bin" && package_of(file).is_some();
    if is_binarys_folder { files::name(folder) } else { files::stem(file) }
}

/// The package of which `file` is an integration test, as `tests/NAME.rs`.
pub fn package_of_test(file: &Path) -> Option<&Path> {
    let package = file.ancestors().nth(2)?;
    let is_in_tests =
        files::name(files::parent(file)) == "tests" && LanguageKind::of_file(file) == LanguageKind::Rust;
    (is_in_tests && package.join(MANIFEST).is_file()).then_some(package)
}
