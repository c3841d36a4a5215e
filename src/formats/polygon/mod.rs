//! A Polygon export, described by `problem.xml`.

mod probes;
mod problem_xml;
mod solutions;
mod testset;

use std::path::Path;

use anyhow::Result;
use roxmltree::Node;

use super::graders;
use super::reader::{Format, Kind, Location, Surroundings};
use crate::files;
use crate::model::policies::{Policies, TestBytes};
use crate::model::task::{Checker, Protocol, Streams, Task};
use crate::model::{Problem, Validator};
use problem_xml::{ProblemXml, elements};

const SIGN: &str = "the problem.xml of a Polygon export";
pub const FORMAT: Format =
    Format { kind: Kind::Package, is_at, sign: SIGN, read, solutions_folder: "solutions" };

const STATEMENT_SECTIONS: [&str; 6] = ["legend", "input", "output", "interaction", "scoring", "notes"];

fn is_at(folder: &Path) -> bool {
    folder.join("problem.xml").exists()
}

fn read(_: &Surroundings, location: &Location) -> Result<Problem> {
    let path = location.folder.join("problem.xml");
    let text = files::read_text(&path)?;
    let xml = ProblemXml::parse(&location.folder, &path, &text)?;
    let mut problem = Problem::new(&location.id, &location.folder, "polygon", policies());

    read_description(&xml, &mut problem)?;

    let judging =
        *elements(xml.root(), "judging").first().ok_or_else(|| xml.error("<judging> is missing"))?;
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return Err(xml.error("running a solution several times (run-count) is not supported"));
    }
    read_task(&xml, judging, &mut problem)?;
    read_graders(&xml, &mut problem)?;
    for source in xml.programs("assets/validators/validator")? {
        problem.authoring.validators.push(Validator::new(source, &[0]));
    }

    testset::read(&xml, judging, &mut problem)?;
    probes::read(&xml, &mut problem)?;
    solutions::read(&xml, location, &mut problem)?;
    Ok(problem)
}

/// Polygon runs on Windows, where a program reads CRLF as LF, and most exports keep those line ends.
fn policies() -> Policies {
    Policies {
        test_bytes: TestBytes::Cleaned,
        // testlib's validators insist on the line ends of the system that they run on.
        validates_cleaned_input: !cfg!(windows),
        ..Policies::package()
    }
}

/// Reads the title and the statement in English, or else in the package's first language.
fn read_description(xml: &ProblemXml, problem: &mut Problem) -> Result<()> {
    let names = elements(xml.root(), "names/name");
    let name = names.iter().find(|name| name.attribute("language") == Some("english")).or(names.first());
    problem.description.title = name.and_then(|name| name.attribute("value")).map(String::from);
    problem.description.origin = xml.root().attribute("url").map(String::from);

    let language = name.and_then(|name| name.attribute("language")).unwrap_or("english");
    let folder = xml.resolve(&format!("statement-sections/{language}"))?;
    let paths = STATEMENT_SECTIONS.map(|section| folder.join(format!("{section}.tex")));
    problem.description.statement.extend(paths.into_iter().filter(|path| path.exists()));
    Ok(())
}

/// Takes the resources that are marked to be compiled with solutions for graders.
fn read_graders(xml: &ProblemXml, problem: &mut Problem) -> Result<()> {
    let mut paths = Vec::new();
    for file in elements(xml.root(), "files/resources/file") {
        if !elements(file, "assets/asset").iter().any(|asset| asset.attribute("name") == Some("solution")) {
            continue;
        }
        let path = file.attribute("path").ok_or_else(|| xml.error("a resource has no path"))?;
        if !elements(file, "stages/stage").iter().any(|stage| stage.attribute("name") == Some("compile")) {
            return Err(
                xml.error(format!("{path} is given to solutions only as they run, which is not supported"))
            );
        }
        paths.push(xml.resolve(path)?);
    }
    if !paths.is_empty() {
        let name = xml.root().attribute("short-name").unwrap_or_default();
        problem.provided.graders = Some(graders::among(paths, "grader", name, &xml.resolve("files")?));
    }
    Ok(())
}

fn read_task(xml: &ProblemXml, judging: Node, problem: &mut Problem) -> Result<()> {
    // A solution uses a file in place of a standard stream if the name is that of a file.
    let file = |attribute| match judging.attribute(attribute) {
        None | Some("" | "stdin" | "stdout") => Ok(None),
        Some(name) => xml.checked_name(name).map(Some),
    };
    let streams = Streams { input_file: file("input-file")?, output_file: file("output-file")? };

    for source in xml.programs("assets/checker")? {
        problem.checkers.push(Checker { source, protocol: Protocol::Testlib });
    }
    problem.task = match xml.programs("assets/interactor")?.pop() {
        Some(source) => Task::Interactive(Checker { source, protocol: Protocol::Testlib }),
        None => Task::Batch(streams),
    };
    Ok(())
}
