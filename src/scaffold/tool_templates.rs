//! The checkers, interactors, managers, validators and generators that `judge new` starts a problem with.

use anyhow::{Result, anyhow};

use crate::config::Settings;
use crate::model::events::Events;

#[derive(Clone, Copy)]
pub struct Template {
    pub tool: &'static str,
    pub extension: &'static str,
    pub text: &'static str,
}

macro_rules! templates {
    ($extension:literal) => {
        templates!($extension: "checker", "interactor", "manager", "validator", "generator")
    };
    ($extension:literal: $($tool:literal),*) => {
        [$(Template {
            tool: $tool,
            extension: $extension,
            text: include_str!(concat!("templates/", $tool, ".", $extension)),
        }),*]
    };
}

/// In `language` or the user's usual one, if there are templates in that, and else in Rust.
pub fn chosen(
    settings: &Settings,
    language: Option<&str>,
    tools: &[&str],
    events: &Events,
) -> Result<Vec<Template>> {
    let wanted =
        settings.languages.named(language.unwrap_or(&settings.language)).map_err(|cause| anyhow!(cause))?;
    let all = match wanted.name.as_str() {
        "cpp" => templates!("cpp"),
        "python" | "pypy" => templates!("py"),
        name => {
            let first = tools.iter().find(|tool| templates!("rs").iter().any(|known| known.tool == **tool));
            if let Some(tool) = first.filter(|_| name != "rust" && language.is_some()) {
                events.warn(format!(
                    "there is no {tool} to start from in {name}, so it is in Rust; --lang cpp and --lang python have their own"
                ));
            }
            templates!("rs")
        }
    };
    Ok(all.into_iter().filter(|template| tools.contains(&template.tool)).collect())
}
