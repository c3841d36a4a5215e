//! The specs, checkers, interactors, managers, validators and generators that `judge new` starts a problem with.

use anyhow::Result;

use super::NewRequest;
use crate::config::Settings;
use crate::config::language::LanguageKind;
use crate::input::spec::FILE;
use crate::model::events::Events;
use crate::model::task::Role;

pub struct Template {
    /// A spec has no role of its own.
    role: Option<Role>,
    /// The name of the file, such as `checker.cpp`.
    pub name: &'static str,
    pub text: &'static str,
}

macro_rules! templates {
    ($ending:literal) => {
        templates!($ending: Checker "checker", Interactor "interactor", Manager "manager", Validator "validator", Generator "generator")
    };
    ($ending:literal: $($role:ident $stem:literal),*) => {
        [$(Template {
            role: Some(Role::$role),
            name: concat!($stem, ".", $ending),
            text: include_str!(concat!("templates/", $stem, ".", $ending)),
        }),*]
    };
}

/// Returns the tools in `language` or the user's usual one if there are templates in that, and else in Rust.
pub fn chosen(
    settings: &Settings,
    language: Option<&str>,
    NewRequest { spec, tools, .. }: &NewRequest,
    events: &Events,
) -> Result<Vec<Template>> {
    let wanted = super::language_called(settings, language)?;
    let all = match wanted.kind {
        LanguageKind::Cpp => templates!("cpp"),
        kind if kind.is_python() => templates!("py"),
        kind => {
            if let Some(tool) = tools.first().filter(|_| kind != LanguageKind::Rust && language.is_some()) {
                events.warn(format!(
                    "there is no {tool} to start from in {}, so it is in Rust; --lang cpp and --lang python have their own",
                    wanted.name
                ));
            }
            templates!("rs")
        }
    };
    let spec =
        spec.then_some(Template { role: None, name: FILE, text: include_str!("templates/input.spec") });
    let programs = all.into_iter().filter(|template| template.role.is_some_and(|role| tools.contains(&role)));
    Ok(spec.into_iter().chain(programs).collect())
}
