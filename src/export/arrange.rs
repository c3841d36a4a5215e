//! A solution's files, arranged so that every system starts the right one.
//!
//! problemtools and BAPCtools start the file called `main`, or else the first, and take a class's name from it.
//! DOMjudge starts the first unless it is told another. It and BAPCtools give all Rust files to `rustc`, which
//! takes only one, and neither has subfolders.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Result, anyhow, bail};

use super::package::{Package, plain_name};
use super::portable::content;
use crate::build::Program;
use crate::build::own_files::OwnFiles;
use crate::bundle::rust::crates::Crate;
use crate::bundle::{Pruning, Style, c, rust};
use crate::config::language::LanguageKind::{self, C, Cpp, Java, Kotlin, PyPy, Python, Rust};
use crate::engine::data::Data;
use crate::engine::session::Session;
use crate::model::{Form, Source};
use crate::syntax::{Code, Import, words};
use crate::{encoding, files};

/// All systems know these endings of C++. The first stands in for any other.
const CPP_ENDINGS: [&str; 3] = ["cpp", "cc", "cxx"];

pub struct Arranged {
    /// The files are listed by their paths in the solution's folder.
    pub files: BTreeMap<String, Data>,
    /// The file or class to start, if the files leave a choice.
    pub entry: Option<String>,
}

pub fn solution(
    session: &Session,
    source: &Source,
    program: &Program,
    package: &mut Package,
) -> Result<Arranged> {
    let own = OwnFiles::of(source, program)?;
    package.count_as_taken(own.all.values().chain([&source.path]));
    let (mut files, main) = match bundled(session, source, program, &own)? {
        Some(text) => {
            let name = files::name(Path::new(&own.main)).to_owned();
            (BTreeMap::from([(name.clone(), text.into())]), name)
        }
        None => side_by_side(&own, program)?,
    };

    let language = program.language.kind;
    let (stem, ending) = (files::stem(Path::new(&main)), files::extension(Path::new(&main)));
    let ending = match language {
        Cpp if !CPP_ENDINGS.contains(&ending) => CPP_ENDINGS[0],
        Python | PyPy => "py",
        _ => ending,
    };
    let is_alone = files.len() == 1;
    let class = program.main_class();
    let (name, entry) = match language {
        // A grader knows the solution by its file's name, so that name must stay.
        _ if source.is_combined() && (language == Java || !program.language.whole_program) => {
            return Ok(Arranged { files, entry: None });
        }
        // The judge calls a file `Main.java` if it has no public class.
        Java if is_alone && (class == stem || (stem == "Main" && !class.contains('.'))) => {
            (format!("{class}.java"), None)
        }
        Java if class == "Main" => ("Main.java".into(), Some("Main".to_owned())),
        Java => {
            if files.insert("Main.java".into(), java_main(class).into_bytes().into()).is_some() {
                bail!(
                    "it starts in the class {class}, and the systems would start its Main.java; rename that"
                );
            }
            return Ok(Arranged { files, entry: Some("Main".into()) });
        }
        Kotlin => ("Main.kt".into(), Some("MainKt".into())),
        _ if is_alone && !imports_its_own_name(&files[&main], stem, language)? => {
            (format!("{}.{ending}", plain_name(stem).replace('.', "_")), None)
        }
        _ if program.language.whole_program => (format!("{}.{ending}", plain_name(stem)), None),
        _ => (format!("main.{ending}"), Some(format!("main.{ending}"))),
    };
    let name = main.rsplit_once('/').map_or(name.clone(), |(folder, _)| format!("{folder}/{name}"));
    if let Some(text) = files.remove(&main)
        && files.insert(name.clone(), text).is_some()
    {
        bail!("it starts in {main}, and the systems would start its {name}; rename that");
    }
    Ok(Arranged { files, entry: entry.filter(|_| !is_alone) })
}

/// Returns a `Main.java` that starts another class.
pub fn java_main(class: &str) -> String {
    format!(
        "public class Main {{\n    public static void main(String[] args) throws Throwable {{\n        {class}.main(args);\n    }}\n}}\n"
    )
}

/// Returns one file in place of a Rust program's modules, or of a C or C++ file and its headers.
fn bundled(session: &Session, source: &Source, program: &Program, own: &OwnFiles) -> Result<Option<Vec<u8>>> {
    let Some(root) = own.all.get(&own.main).filter(|_| own.all.len() > 1 && !source.is_combined()) else {
        return Ok(None);
    };
    let style = Style { pruning: Pruning::Nothing, compact: false };
    let include_paths = [&source.include_dirs[..], &session.settings().include_paths].concat();
    let bundle = match program.language.kind {
        Rust => {
            let edition =
                session.builder.rust_edition(source).map_err(|error| anyhow!(error.message()))?.parse()?;
            let crates = vec![Crate { root: root.clone(), edition, ..Crate::default() }];
            let advice = "a package's solutions have no crates".into();
            rust::bundle(&rust::Surroundings { crates, include_paths, edition, advice }, style)?
        }
        C | Cpp if source.form == Form::File && source.companions.is_empty() => {
            c::bundle(root, &c::Surroundings { include_paths, macros: Default::default() }, style)?
        }
        _ => return Ok(None),
    };
    Ok(Some(bundle.text))
}

/// Returns the files, and the name of the main one. Files from a library elsewhere move beside it, but its own
/// subfolders stay, since it names them.
fn side_by_side(own: &OwnFiles, program: &Program) -> Result<(BTreeMap<String, Data>, String)> {
    let base = |path: &str| files::name(Path::new(path)).to_owned();
    let home = files::parent(Path::new(&own.main));
    let is_in_subfolder = |path: &String| {
        let folder = files::parent(Path::new(path));
        (folder != home && (folder.starts_with(home) || !own.main.contains('/')))
            || base(path) == "__init__.py"
    };
    let distinct: BTreeSet<_> = own.all.keys().map(|path| base(path)).collect();
    let keeps_folders = own.all.keys().any(is_in_subfolder) || distinct.len() < own.all.len();
    let name = |path: &str| if keeps_folders { path.to_owned() } else { base(path) };

    let files = own.all.iter().map(|(path, real)| Ok((name(path), content(real, program)?)));
    Ok((files.collect::<Result<_>>()?, name(&own.main)))
}

/// Under its own name, `bisect.py` would import itself in place of the library's module.
fn imports_its_own_name(source: &Data, stem: &str, language: LanguageKind) -> Result<bool> {
    let text = encoding::text_of(source.head(files::TEXT_LIMIT)?);
    Ok(Code::new(&text, language).imports().iter().any(|import| match import {
        Import::Module(name) | Import::Package(name) | Import::File(name) => words(name).any(|it| it == stem),
        Import::SystemHeader(_) | Import::Computed => false,
    }))
}
