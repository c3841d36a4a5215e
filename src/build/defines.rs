//! The names that `-D` and a site define, in the form that each language has for them.

use super::family::CompilerFamily;
use super::flags::values_of;
use super::standard;
use crate::config::language::Language;
use crate::model::{Define, Source};

/// For the compiler and for the program, in every language.
pub fn variables(source: &Source) -> Vec<(String, String)> {
    let variable = |define: &Define| (define.name.clone(), define.value.clone().unwrap_or("1".into()));
    source.defines.iter().map(variable).collect()
}

pub fn compiler_flags(source: &Source, language: &Language, family: CompilerFamily) -> Vec<String> {
    match family {
        CompilerFamily::Rustc => cfg_flags(source, language.stock_compile),
        CompilerFamily::Gcc => macro_flags(source, language),
        CompilerFamily::Other if language.name == "go" && language.stock_compile => {
            tag_flags(source, language)
        }
        CompilerFamily::Other => Vec::new(),
    }
}

pub fn cfg_flags(source: &Source, with_the_sites: bool) -> Vec<String> {
    let mut flags = Vec::new();
    if let Some(site) = source.rules.site.filter(|_| with_the_sites) {
        flags.extend(site.facts().rust.cfgs.iter().map(|name| format!("--cfg={name}")));
    }
    for Define { name, value } in &source.defines {
        // As in C, a name with a value is defined too.
        flags.push(format!("--cfg={name}"));
        flags.extend(value.iter().map(|value| format!("--cfg={name}={value:?}")));
    }
    flags
}

fn macro_flags(source: &Source, language: &Language) -> Vec<String> {
    let of_site = standard::site_facts(source, language).into_iter().flat_map(|facts| &facts.macros);
    let is_the_users = |name: &&String| {
        source.defines.iter().any(|define| define.name == **name)
            || language.flags.iter().any(|flag| flag.split('=').next().unwrap_or(flag).ends_with(*name))
    };
    let mut flags: Vec<_> =
        of_site.filter(|name| !is_the_users(name)).map(|name| format!("-D{name}")).collect();
    flags.extend(source.defines.iter().map(|define| format!("-D{define}")));
    flags
}

/// Go heeds only its last list of tags.
fn tag_flags(source: &Source, language: &Language) -> Vec<String> {
    if source.defines.is_empty() {
        return Vec::new();
    }
    let words: Vec<_> = language.compile.iter().chain(&language.flags).collect();
    let mut tags = Vec::from_iter(values_of(&words, "-tags").pop().map(|list| list.trim_start_matches('=')));
    tags.extend(source.defines.iter().map(|define| define.name.as_str()));
    vec![format!("-tags={}", tags.join(","))]
}

/// The words that follow `java` in the command that runs a program.
pub fn system_properties(source: &Source) -> Vec<String> {
    let property =
        |define: &Define| format!("-D{}={}", define.name, define.value.as_deref().unwrap_or("true"));
    source.defines.iter().map(property).collect()
}
