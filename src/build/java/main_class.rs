//! Chooses the JVM class to start.

use std::path::Path;

use super::class_file::{MainMethod, startable_classes};
use super::declares;
use crate::build::BuildError;
use crate::build::plan::BuildPlan;
use crate::build::stage::Stage;
use crate::files;
use crate::model::Form;

/// The class with the least rank is started. The fields count in their order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    cannot_start: bool,
    /// This is its place among the preferred names.
    preference: usize,
    is_library: bool,
    method: MainMethod,
    lacks_own_file: bool,
    is_nested: bool,
}

/// `folder` holds the compiled classes.
pub fn choose(plan: &BuildPlan, folder: &Path) -> Result<String, BuildError> {
    let classes = startable_classes(folder).unwrap_or_default();
    let names = preferred_names(plan);
    let rank = |(class, method): &(String, MainMethod)| {
        let simple_name = class.rsplit('.').next().unwrap_or(class);
        let outer_name = simple_name.split('$').next().unwrap_or(simple_name);
        let mut staged_names = plan.stage.iter().flat_map(|stage| stage.files.keys());
        Rank {
            cannot_start: *method == MainMethod::TooEarly,
            preference: names
                .iter()
                .position(|name| name == class || name == simple_name)
                .unwrap_or(usize::MAX),
            is_library: plan.stage.as_ref().is_some_and(|stage| is_library(plan, stage, outer_name)),
            method: *method,
            lacks_own_file: !staged_names.any(|name| files::stem(Path::new(name)) == simple_name),
            is_nested: class.contains('$'),
        }
    };

    let best = classes.iter().map(rank).min();
    let equals: Vec<_> =
        classes.iter().filter(|class| Some(rank(class)) == best).map(|(name, _)| name.as_str()).collect();
    match equals[..] {
        [] => Err(BuildError::Rejected("no class has a `main` method".into())),
        [only] => Ok(only.into()),
        _ => Err(BuildError::Rejected(format!(
            "these classes all have a `main` method: {}; call the one to start `Main`",
            equals.join(", ")
        ))),
    }
}

/// Lists the names that the class to start may have, the best first.
fn preferred_names(plan: &BuildPlan) -> Vec<String> {
    let source = plan.source;
    let mut stems: Vec<_> = source.entry.iter().map(String::as_str).collect();
    if let Some(stage) = &plan.stage {
        // Of a folder, the main file is only a guess unless something named it.
        let stem = files::stem(Path::new(&stage.main));
        let is_named = source.entry.as_ref() == Some(&stage.main) || stem.eq_ignore_ascii_case("main");
        if source.form == Form::File || is_named {
            stems.push(stem);
        }
    }
    stems.extend([files::stem(&source.path), "Main"]);
    if source.form == Form::File
        && let Some(stage) = &plan.stage
    {
        // A library's `Main` is another program.
        stems.retain(|stem| !is_library(plan, stage, stem));
    }
    // Kotlin puts a file's functions in a class of this name.
    stems.into_iter().flat_map(|stem| [stem.into(), format!("{stem}Kt")]).collect()
}

/// Whether a class is there for another file to use, and its `main` at most a test of it.
fn is_library(plan: &BuildPlan, stage: &Stage, class: &str) -> bool {
    for (name, file) in &stage.files {
        let text = String::from_utf8_lossy(&file.content);
        if plan.language.has_extension(Path::new(name)) && declares(&text, class) {
            return match plan.source.form {
                Form::File => stage.library.contains(name),
                _ => stage.is_mentioned(name, &plan.language),
            };
        }
    }
    false
}
