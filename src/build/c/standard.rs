//! Chooses the standard of C or C++ for a source, and finds out which standards a compiler knows.

use crate::build::BuildError;
use crate::build::plan::BuildPlan;
use crate::build::toolchain::Toolchain;
use crate::cache::Cache;
use crate::config::language::{Language, LanguageKind};
use crate::config::site::CFacts;
use crate::config::values::Standard;
use crate::model::Source;

/// This is the newest standard that contest systems use.
pub const NEWEST_CPP: &str = "gnu++23";
/// Older compilers know a standard only by its working name.
const WORKING_NAMES: [(&str, &str); 5] =
    [("++20", "++2a"), ("++23", "++2b"), ("++26", "++2c"), ("gnu23", "gnu2x"), ("c23", "c2x")];

/// Returns what the source's site says of its language, unless the user has a command of their own.
pub fn site_facts(source: &Source, language: &Language) -> Option<&'static CFacts> {
    let facts = source.rules.site.filter(|_| language.stock_compile)?.facts();
    facts.of_c_language(language.kind)
}

pub fn is_named_in_flags(source: &Source, language: &Language) -> bool {
    let names_one = |flag: &String| flag.starts_with("-std=") || flag.starts_with("--std") || flag == "-ansi";
    language.flags.iter().chain(&source.flags).any(names_one)
}

/// Returns the `-std=` that the settings, the site or the package ask for. If the compiler lacks the site's standard,
/// that is added to the plan's caveats.
pub fn flag(plan: &mut BuildPlan) -> Result<Option<String>, BuildError> {
    let BuildPlan { builder, source, language, compiler, caveats, .. } = plan;
    let Some(compiler) = compiler.as_ref().filter(|_| !is_named_in_flags(source, language)) else {
        return Ok(None);
    };
    let known = |standard: &str| known_flag(compiler, &builder.cache, standard);
    let (program, name) = (compiler.name(), &language.name);

    if let Some(Standard(standard)) = &language.standard {
        return known(standard).map(Some).ok_or_else(|| {
            BuildError::unavailable(format!(
                "{program} does not know the standard {standard}; install a newer one, or change `standard` \
                 under [languages.{name}] in {}",
                builder.settings.file_to_edit()
            ))
        });
    }
    if let (Some(site), Some(facts)) = (source.rules.site, site_facts(source, language)) {
        let flag = known(&facts.standard.0);
        if flag.is_none() {
            let default =
                language.compile.iter().find_map(|word| word.strip_prefix("-std=")).unwrap_or_default();
            caveats.push(format!(
                "{} builds with {}, which this {program} does not know, so {default} is used; install a newer \
                 one, or put `standard = \"{default}\"` under [languages.{name}] in {}",
                site.facts().title,
                facts.standard.0,
                builder.settings.file_to_edit()
            ));
        }
        return Ok(flag);
    }
    let wants_newest =
        source.rules.newest_cpp && language.kind == LanguageKind::Cpp && language.stock_compile;
    Ok(if wants_newest { known(NEWEST_CPP) } else { None })
}

/// Returns the flag by which the compiler knows a standard, if it does.
pub fn known_flag(compiler: &Toolchain, cache: &Cache, standard: &str) -> Option<String> {
    let mut candidates = vec![format!("-std={standard}")];
    for (name, working_name) in WORKING_NAMES {
        if let Some(dialect) = standard.strip_suffix(name) {
            candidates.push(format!("-std={dialect}{working_name}"));
        }
    }

    let note = compiler.identity().add_all(&candidates).name();
    if let Some(known) = cache.note::<String>(&note)
        && candidates.contains(&known)
    {
        return Some(known);
    }

    // A refusal is not noted, since a passing fault of the machine looks the same.
    let language = if standard.contains("++") { "-xc++" } else { "-xc" };
    let flag = candidates.into_iter().find(|flag| compiler.ask(&[flag, language, "-E", "-"]).is_ok())?;
    _ = cache.write_note(&note, &flag);
    Some(flag)
}
