//! The language of new programs where the user names none, on a machine that may have no Rust.

use crate::build::is_installed;
use crate::config::Settings;
use crate::config::language::{Language, LanguageKind};
use crate::model::events::Events;

/// These have a starter for every kind of program. The first that is installed is the default.
const DEFAULTS: [LanguageKind; 3] = [LanguageKind::Rust, LanguageKind::Cpp, LanguageKind::Python];

/// Returns the compiler or the interpreter that a language needs, unless it is on the PATH.
fn missing_program(language: &Language) -> Option<&str> {
    let names = language.compile.first().or(language.run.first())?;
    let is_missing = !names.contains('{') && !is_installed(names);
    names.split('|').next().filter(|_| is_missing)
}

pub fn is_usable(settings: &Settings, kind: LanguageKind) -> bool {
    settings.languages.named(kind.name()).is_ok_and(|language| missing_program(language).is_none())
}

/// Returns the language for a user who has chosen none.
pub fn default(settings: &Settings) -> LanguageKind {
    DEFAULTS.into_iter().find(|&kind| is_usable(settings, kind)).unwrap_or(LanguageKind::Rust)
}

/// Returns the name of the language that the settings choose, or else of the default.
pub fn name(settings: &Settings) -> &str {
    settings.language.as_deref().unwrap_or_else(|| default(settings).name())
}

/// Warns if programs in the `asked` or the usual language cannot be run here, or if Rust has been passed over.
pub fn warn_if_missing(settings: &Settings, asked: Option<&str>, events: &Events) {
    let Ok(language) = super::language_called(settings, asked) else { return };
    let name = &language.name;
    if let Some(program) = missing_program(language) {
        events.warn(format!(
            "`{program}` was not found, so {name} cannot be run here; install it, or choose another language with --lang"
        ));
    } else if asked.is_none() && settings.language.is_none() && language.kind != LanguageKind::Rust {
        events.warn(format!(
            "Rust is not installed, so the language is {name}; --lang, or `language` in judge.toml, chooses one"
        ));
    }
}
