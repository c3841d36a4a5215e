//! Files that were surely meant to have an effect, and have none. Judging without them gives wrong verdicts.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::layers::Layers;
use super::likeness::{self, Neighbours, Tool};
use super::{Place, tests_folder};

use crate::config::problem_file::PROBLEM_FILE;
use crate::files::{self, shown};
use crate::formats::programs::{own_name, package_of_test};
use crate::model::Problem;
use crate::model::test_names::{file_role, without_txt};

const HIDE: &str = "If it is none, start its name with `_`";

/// Refuses a file that is named like settings or a tool, and is not used. `problem` has all its tools by now.
pub fn refuse(layers: &Layers, problem: &Problem) -> Result<()> {
    let Layers { place, settings, .. } = layers;
    for layer in layers.all().filter(|layer| layer.file.text.is_empty() && !layer.file.path.exists()) {
        if let Some(path) = layer.entries.iter().find(|path| likeness::is_like_settings(path)) {
            bail!("{} is not read; rename it to {PROBLEM_FILE}, or start its name with `_`", shown(path));
        }
    }

    let in_workspace = settings.is_among_problems(place.folder);
    let reference = layers.value(|keys| &keys.reference).map(|name| name.into_inner());
    let has_role = |path: &Path| {
        let is_solution = !in_workspace && own_name(path) == files::name(Path::new(&problem.id));
        is_solution
            || place.own_sources.is_some_and(|own| own.iter().any(|source| source == path))
            || reference.as_ref().is_some_and(|name| path.ends_with(name) || files::stem(path) == name)
            || problem.uses_as_tool(path)
    };
    for layer in layers.all().filter(|layer| !layer.is_shared) {
        let has_solutions = layer.folder == place.folder && !in_workspace;
        let neighbours = if has_solutions { Neighbours::Solutions } else { Neighbours::Tools };
        for path in likeness::programs_among(&layer.folder, &layer.entries) {
            // A group of tests may have any name.
            if let Some(tool) = likeness::tool_like(&path, neighbours, &settings.languages)
                && !(layer.folder == place.tests && path.is_dir())
                && !has(problem, tool)
                && !has_role(&path)
            {
                bail!(advice_to_rename(&path, tool, &layer.folder));
            }
        }
    }

    let mut strays = place.round.iter().flat_map(|round| &round.strays);
    if let Some((path, tool)) = strays.find(|(_, tool)| !has(problem, *tool)) {
        bail!(advice_to_assign(path, *tool, place));
    }
    Ok(())
}

/// Refuses settings and tools that have been put one folder too deep. `paths` are the files below the tests folder.
pub fn refuse_among_tests(paths: &[PathBuf], layers: &Layers, problem: &Problem) -> Result<()> {
    let Layers { place, settings, .. } = layers;
    let home = &layers.own().folder;
    let among_tests = if home == place.tests { place.beside_tests } else { paths };
    for path in among_tests.iter().filter(|path| file_role(files::name(path)).is_none()) {
        let is_lacking_tool = package_of_test(path).is_none()
            && likeness::tool_like(path, Neighbours::Solutions, &settings.languages)
                .is_some_and(|tool| !has(problem, tool));
        if is_lacking_tool || likeness::is_like_settings(path) {
            bail!(
                "{} is not read where it lies; move it into the folder of its problem, such as {}, or start its name with `_`",
                shown(path),
                shown(home)
            );
        }
    }
    Ok(())
}

fn has(problem: &Problem, tool: Tool) -> bool {
    match tool {
        Tool::Checker => !problem.checkers.is_empty(),
        Tool::Interactor => !problem.task.tools().is_empty(),
        Tool::Validator => !problem.authoring.validators.is_empty(),
        Tool::Grader => problem.provided.graders.is_some(),
    }
}

fn advice_to_rename(path: &Path, tool: Tool, folder: &Path) -> String {
    let (word, graders) = (tool.word(), shown(&folder.join("graders")));
    let name_for = |word: &str| {
        let extension = files::extension(Path::new(without_txt(files::name(path)))).to_lowercase();
        PathBuf::from(word).with_extension(extension).display().to_string()
    };
    let remedy = if files::name(path) == "graders" {
        "call its main file grader.EXT".into()
    } else if tool == Tool::Grader {
        format!(
            "if it is built with the solutions, it belongs in {graders}/, and if it checks outputs, call it {}",
            name_for("checker")
        )
    } else if files::parent(path) == folder {
        format!("if it is one, call it {}", name_for(word))
    } else {
        let file = shown(&folder.join(PROBLEM_FILE));
        format!("if it is one, put {} into {file}", setting(path, tool, folder))
    };
    format!("{} is not used as the {word}; {remedy}. {HIDE}", shown(path))
}

fn advice_to_assign(path: &Path, tool: Tool, place: &Place) -> String {
    let own = tests_folder(place.folder).join("NAME");
    let remedy = if tool == Tool::Grader {
        format!("graders belong in {}/", shown(&own.join("graders")))
    } else {
        format!(
            "put {} into {} for each problem that it serves, or into {} for all",
            setting(path, tool, place.folder),
            shown(&own.join(PROBLEM_FILE)),
            shown(&place.folder.join(PROBLEM_FILE))
        )
    };
    let (path, tool) = (shown(path), tool.word());
    format!("{path} lies among several problems, and nothing says whose {tool} it is; {remedy}. {HIDE}")
}

fn setting(path: &Path, tool: Tool, folder: &Path) -> String {
    format!("`{} = {}`", tool.word(), toml::Value::from(files::relative(path, folder).unwrap_or_default()))
}
