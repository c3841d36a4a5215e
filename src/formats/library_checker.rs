//! A Library Checker problem, described by `info.toml`. Its tests are generated into the cache.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde::Deserialize;

use super::programs;
use super::reader::{Format, Kind, Location, Surroundings, inside_package};
use crate::cache::{Cache, Key, Shelf};
use crate::config::toml_file::TomlFile;
use crate::files::{self, shown};
use crate::model::expectation::{Expectation, Rule};
use crate::model::groups::Group;
use crate::model::policies::Policies;
use crate::model::task::{Checker, Protocol};
use crate::model::verdict::{Verdict, Verdicts};
use crate::model::{Digest, Limits, Problem, Recipe, Solution, Source, Test, Validator};
use crate::units::{GIB, duration_from_seconds};

pub const FORMAT: Format = Format { kind: Kind::Package, is_at, read, solutions_folder: "sol" };

const DIGEST_FILE: &str = "hash.json";
const REFERENCE: &str = "correct.cpp";

#[derive(Deserialize)]
struct Info {
    title: Option<String>,
    timelimit: f64,
    forum: Option<String>,
    checker: Option<String>,
    verifier: Option<String>,
    tests: Vec<TestKind>,
    #[serde(default)]
    solutions: Vec<Listed>,
    #[serde(default)]
    params: toml::Table,
    #[serde(flatten)]
    unknown: toml::Table,
}

#[derive(Deserialize)]
struct TestKind {
    name: String,
    number: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Listed {
    name: String,
    expect: Option<String>,
    allow_wa: bool,
    allow_tle: bool,
    allow_re: bool,
    function: bool,
    #[serde(flatten)]
    unknown: toml::Table,
}

fn is_at(folder: &Path) -> bool {
    folder.join("info.toml").exists() && folder.join("gen").exists()
}

fn read(surroundings: &Surroundings, location: &Location) -> Result<Problem> {
    let mut problem = Problem::new(&location.id, &location.folder, "library-checker", Policies::package());
    let (folder, file) = (&location.folder, TomlFile::read(&location.folder.join("info.toml"))?);
    let info: Info = file.parse()?;
    let made = derived_files(folder, &info, surroundings.cache).with_context(|| shown(&file.path))?;
    let common = files::real(folder)?
        .ancestors()
        .take(4)
        .map(|above| above.join("common"))
        .find(|common| common.is_dir());
    // params.h belongs in the problem's folder, which is not ours to write in. From these three
    // folders it is found as "params.h", "../params.h" and "../../params.h".
    let include_dirs: Vec<_> =
        [made.join("a/b"), made.join("a"), made.clone()].into_iter().chain(common).collect();
    let program = |name: &str| -> Result<Source> {
        let path = inside_package(folder, name, &file.path)?;
        let flags = (files::extension(&path) == "cpp").then(|| "-std=gnu++17".into()).into_iter().collect();
        Ok(Source { flags, include_dirs: include_dirs.clone(), ..programs::tool(&path, folder) })
    };

    (problem.description.title, problem.description.origin) = (info.title.clone(), info.forum.clone());
    problem.description.statement.extend(Some(made.join("statement.md")).filter(|path| path.exists()));
    let time =
        duration_from_seconds(info.timelimit).map_err(|cause| anyhow!("{}: {cause}", shown(&file.path)))?;
    problem.limits = Limits { time, memory: GIB, output: GIB };
    let checker = program(info.checker.as_deref().unwrap_or("checker.cpp"))?;
    problem.checkers.push(Checker { source: checker, protocol: Protocol::ExitCode });
    problem.authoring.validators.push(Validator {
        source: program(info.verifier.as_deref().unwrap_or("verifier.cpp"))?,
        valid: &[0],
    });
    let unknown = info.unknown.keys().chain(info.solutions.iter().flat_map(|listed| listed.unknown.keys()));
    problem.warnings.extend(
        unknown.map(|key| format!("{}: `{key}` is not supported, and has no effect", shown(&file.path))),
    );

    let hashes = folder.join(DIGEST_FILE);
    let mut digests = BTreeMap::<String, String>::new();
    match hashes.exists() {
        true => {
            digests = serde_json::from_str(&files::read_text(&hashes)?).with_context(|| shown(&hashes))?
        }
        false => {
            problem.warnings.push("there is no hash.json, so the generated tests are not checked".into())
        }
    }
    let root = problem.add_group(None, Group::default());
    for kind in &info.tests {
        let generator = program(&format!("gen/{}", kind.name))?;
        for index in 0..kind.number {
            let name = format!("{}_{index:02}", files::stem(&generator.path));
            let mut digest = |ending: &str| {
                let sha256 = digests.remove(&format!("{name}.{ending}"))?;
                Some(Digest { sha256, listed_in: DIGEST_FILE })
            };
            let mut test = Test {
                input_digest: digest("in"),
                answer_digest: digest("out"),
                answer_by_reference: true,
                ..Test::default()
            };
            match files::extension(&generator.path) {
                "in" => test.input = Some(generator.path.with_file_name(format!("{name}.in"))),
                _ => {
                    test.recipe = Some(Recipe {
                        generator: generator.clone(),
                        args: vec![index.to_string()],
                        file: None,
                    })
                }
            }
            problem.add_test(root, Test { is_sample: name.starts_with("example"), name, ..test });
        }
    }

    let reference = Listed { name: REFERENCE.into(), ..Listed::default() };
    for listed in
        [&reference].into_iter().chain(info.solutions.iter().filter(|listed| listed.name != REFERENCE))
    {
        let mut source = Source { is_tool: false, ..program(&format!("sol/{}", listed.name))? };
        if listed.function {
            source.companions.push(folder.join("grader/grader.cpp"));
            source.include_dirs.push(folder.join("grader"));
        }
        let expectation = expectation(listed).with_context(|| shown(&file.path))?;
        problem.solutions.push(Solution::new(location.label_of(&source.path), source, expectation));
    }
    problem.authoring.reference = Some(problem.solutions[0].source.clone());
    Ok(problem)
}

fn expectation(listed: &Listed) -> Result<Expectation> {
    let kinds = [
        ("WA", listed.allow_wa, Verdicts::of(&[Verdict::Wa])),
        ("TLE", listed.allow_tle, Verdicts::of(&[Verdict::Tle])),
        ("RE", listed.allow_re, Verdicts::CRASHED),
    ];
    let required = match listed.expect.as_deref() {
        None | Some("AC") => Verdicts::NONE,
        Some(code) => {
            kinds
                .iter()
                .find(|kind| kind.0 == code)
                .with_context(|| format!("expect = \"{code}\" is not supported"))?
                .2
        }
    };
    let permitted =
        kinds.iter().filter(|kind| kind.1).fold(Verdicts::AC.or(required), |all, kind| all.or(kind.2));
    let label = if required.is_empty() { permitted } else { required };
    Ok(Expectation::new(label.to_string(), vec![Rule::new(permitted, required)]))
}

/// A folder in the cache with `params.h` and the English statement.
fn derived_files(folder: &Path, info: &Info, cache: &Cache) -> Result<PathBuf> {
    let mut header = String::new();
    for (name, value) in &info.params {
        header += &match value {
            toml::Value::Integer(number) => format!("#define {name} (long long){number}\n"),
            toml::Value::Float(number) => format!("#define {name} {number:?}\n"),
            toml::Value::String(text) => format!("#define {name} \"{text}\"\n"),
            _ => bail!("the parameter {name} is neither a number nor text"),
        };
    }
    let task = Some(folder.join("task.md")).filter(|path| path.exists());
    let statement =
        task.map(|path| files::read_text(&path)).transpose()?.map(|text| english(&text, &info.params));
    let name = Key::default().add(&header).add_all(&statement).name();
    if let Some(made) = cache.find(Shelf::Data, &name) {
        return Ok(made);
    }
    let made = cache.temp_folder()?;
    files::make_folder(&made.path().join("a/b"))?;
    files::replace(&made.path().join("params.h"), header.as_bytes())?;
    statement
        .iter()
        .try_for_each(|text| files::replace(&made.path().join("statement.md"), text.as_bytes()))?;
    cache.publish(made.path(), Shelf::Data, &name)
}

/// Resolves the `@{…}` macros of `task.md`. The samples are left to whoever shows the statement.
fn english(task: &str, params: &toml::Table) -> String {
    let mut pieces = task.split("@{");
    let (mut text, mut shown) = (pieces.next().unwrap_or_default().to_owned(), true);
    for (name, rest) in pieces.map(|piece| piece.split_once('}').unwrap_or(("", piece))) {
        let value = match name.split_once('.').unwrap_or_default() {
            ("lang", language) => {
                shown = ["en", "end"].contains(&language);
                String::new()
            }
            ("keyword", word) if word != "sample" => {
                word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect()
            }
            ("param", key) => params.get(key).map(ToString::to_string).unwrap_or_default(),
            _ => String::new(),
        };
        text.extend([&value, rest].into_iter().filter(|_| shown));
    }
    text.replace("\n## \n", "\n")
}
