//! The specs, checkers, interactors, managers, validators and generators that `judge new` starts a problem with.

use anyhow::Result;

use super::{NewRequest, usual_language};
use crate::config::Settings;
use crate::config::language::LanguageKind;
use crate::input::spec::FILE;
use crate::model::events::Events;
use crate::starters::texts::{self, Tool};

/// Returns the tools in `language` or the user's usual one if there are templates in that, and else in the default.
pub fn chosen(
    settings: &Settings,
    language: Option<&str>,
    NewRequest { spec, tools, .. }: &NewRequest,
    events: &Events,
) -> Result<Vec<Tool>> {
    let wanted = super::language_called(settings, language)?;
    let has_own = matches!(wanted.kind, LanguageKind::Rust | LanguageKind::Cpp) || wanted.kind.is_python();
    let (written_in, all) = match if has_own { wanted.kind } else { usual_language::default(settings) } {
        LanguageKind::Cpp => ("C++", texts::CPP_TOOLS),
        kind if kind.is_python() => ("Python", texts::PYTHON_TOOLS),
        _ => ("Rust", texts::RUST_TOOLS),
    };
    if let Some(tool) = tools.first().filter(|_| !has_own && language.is_some()) {
        events.warn(format!(
            "there is no {tool} to start from in {}, so it is in {written_in}; --lang cpp and --lang python have their own",
            wanted.name
        ));
    }
    let spec = spec.then_some(Tool { role: None, name: FILE, text: texts::SPEC });
    let programs = all.into_iter().filter(|template| template.role.is_some_and(|role| tools.contains(&role)));
    Ok(spec.into_iter().chain(programs).collect())
}
