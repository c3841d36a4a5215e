//! A Library Checker problem, described by `info.toml`. Its tests are generated into the cache.

mod derived_files;
mod info;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};

use super::programs;
use super::reader::{Format, Kind, Location, Surroundings, inside_package};

use crate::config::toml_file::TomlFile;
use crate::files::{self, shown};
use crate::model::groups::Group;
use crate::model::policies::Policies;
use crate::model::task::{Checker, Protocol};
use crate::model::{Digest, Limits, Problem, Recipe, Solution, Source, Test, Validator};
use crate::units::{GIB, duration_from_seconds};
use derived_files::DerivedFiles;
use info::{InfoToml, ListedSolution};

const SIGN: &str = "the info.toml and gen/ of a Library Checker problem";
pub const FORMAT: Format = Format { kind: Kind::Package, is_at, sign: SIGN, read, solutions_folder: "sol" };

const DIGEST_FILE: &str = "hash.json";
const REFERENCE: &str = "correct.cpp";
/// One number in the file can ask for any count, and each test is a file to generate.
const TEST_LIMIT: u64 = 100_000;

struct InfoReader<'a> {
    location: &'a Location,
    /// This is the path of `info.toml`.
    path: &'a Path,
    info: &'a InfoToml,
    include_dirs: Vec<PathBuf>,
}

fn is_at(folder: &Path) -> bool {
    folder.join("info.toml").exists() && folder.join("gen").exists()
}

fn read(surroundings: &Surroundings, location: &Location) -> Result<Problem> {
    let folder = &location.folder;
    let path = folder.join("info.toml");
    let info: InfoToml = TomlFile::read(&path)?.parse()?;
    let count = info.tests.iter().map(|listed| listed.number).fold(0, u64::saturating_add);
    if count > TEST_LIMIT {
        bail!(
            "{}: {count} tests are over the limit of {TEST_LIMIT}; lower `number` under [[tests]]",
            shown(&path)
        );
    }

    let derived =
        DerivedFiles::make(folder, &info.params, surroundings.cache).with_context(|| shown(&path))?;
    let mut include_dirs = derived.include_dirs();
    include_dirs.extend(common_headers(folder)?);

    let mut problem = Problem::new(&location.id, folder, "library-checker", Policies::package());
    problem.description.title = info.title.clone();
    problem.description.origin = info.forum.clone();
    problem.description.statement.extend(derived.statement());

    let time = duration_from_seconds(info.timelimit).map_err(|cause| anyhow!("{}: {cause}", shown(&path)))?;
    problem.limits = Limits { time, memory: GIB, output: GIB };
    for key in info.unknown_keys() {
        problem.warn(format!("{}: `{key}` is not supported, and has no effect", shown(&path)));
    }

    let reader = InfoReader { location, path: &path, info: &info, include_dirs };
    reader.add_tools(&mut problem)?;
    reader.add_tests(&mut problem)?;
    reader.add_solutions(&mut problem)?;
    Ok(problem)
}

/// The repository's `common/` folder, which all its problems share.
fn common_headers(problem: &Path) -> Result<Option<PathBuf>> {
    let problem = files::real(problem)?;
    Ok(problem.ancestors().take(4).map(|above| above.join("common")).find(|common| common.is_dir()))
}

/// The SHA-256 of each generated file, by its name.
fn read_digests(folder: &Path, warnings: &mut Vec<String>) -> Result<BTreeMap<String, String>> {
    let path = folder.join(DIGEST_FILE);
    if !path.exists() {
        warnings.push(format!("there is no {DIGEST_FILE}, so the generated tests are not checked"));
        return Ok(BTreeMap::new());
    }
    serde_json::from_str(&files::read_text(&path)?).with_context(|| shown(&path))
}

impl InfoReader<'_> {
    fn program(&self, name: &str) -> Result<Source> {
        let folder = &self.location.folder;
        let path = inside_package(folder, name, self.path)?;
        let mut source = Source { include_dirs: self.include_dirs.clone(), ..programs::tool(&path, folder) };
        if files::extension(&path) == "cpp" {
            source.flags.push("-std=c++17".into());
        }
        Ok(source)
    }

    fn add_tools(&self, problem: &mut Problem) -> Result<()> {
        let checker = self.program(self.info.checker.as_deref().unwrap_or("checker.cpp"))?;
        problem.checkers.push(Checker { source: checker, protocol: Protocol::ExitCode });

        let validator = self.program(self.info.verifier.as_deref().unwrap_or("verifier.cpp"))?;
        problem.authoring.validators.push(Validator::new(validator, &[0]));
        Ok(())
    }

    fn add_tests(&self, problem: &mut Problem) -> Result<()> {
        let mut digests = read_digests(&self.location.folder, &mut problem.warnings)?;
        let mut take_digest =
            |file: String| Some(Digest { sha256: digests.remove(&file)?, listed_in: DIGEST_FILE });

        let root = problem.add_group(None, Group::default());
        for listed in &self.info.tests {
            let generator = self.program(&format!("gen/{}", listed.name))?;
            for index in 0..listed.number {
                let mut test = generated_test(&generator, index);
                test.input_digest = take_digest(format!("{}.in", test.name));
                test.answer_digest = take_digest(format!("{}.out", test.name));
                problem.add_test(root, test);
            }
        }
        Ok(())
    }

    /// The reference comes first, whether it is listed or not.
    fn add_solutions(&self, problem: &mut Problem) -> Result<()> {
        let reference = self.solution(&ListedSolution::accepted(REFERENCE))?;
        problem.authoring.reference = Some(reference.source.clone());
        problem.solutions.push(reference);

        for listed in self.info.solutions.iter().filter(|listed| listed.name != REFERENCE) {
            problem.solutions.push(self.solution(listed)?);
        }
        Ok(())
    }

    fn solution(&self, listed: &ListedSolution) -> Result<Solution> {
        let mut source = Source { is_tool: false, ..self.program(&format!("sol/{}", listed.name))? };
        if listed.function {
            source.companions.push(self.location.folder.join("grader/grader.cpp"));
            source.include_dirs.push(self.location.folder.join("grader"));
        }

        let expectation = listed.expectation().with_context(|| shown(self.path))?;
        Ok(Solution::new(self.location.label_of(&source.path), source, expectation))
    }
}

fn generated_test(generator: &Source, index: u64) -> Test {
    let name = format!("{}_{index:02}", files::stem(&generator.path));
    let mut test =
        Test { is_sample: name.starts_with("example"), name, answer_by_reference: true, ..Test::default() };
    if files::extension(&generator.path) == "in" {
        test.input = Some(generator.path.with_file_name(format!("{}.in", test.name)));
    } else {
        test.recipe = Some(Recipe::new(generator.clone(), vec![index.to_string()]));
    }
    test
}
