//! What would mend a compile error that is not a mistake in the source: a crate, an edition, a standard.
//! Nothing is claimed but what a site's facts say, or another build has shown.

use std::process::Command;

use super::compile::compiles_plainly;
use super::family::CompilerFamily;
use super::flags::values_of;
use super::lookups::is_header_installed;
use super::plan::BuildPlan;
use super::rust_files::RustFiles;
use super::{BuildError, edition, standard};
use crate::exec::capture;
use crate::exec::pool::Slot;
use crate::model::Form;
use crate::model::site::Site;

/// The likeliest first.
const EDITIONS: [&str; 3] = ["2024", "2021", "2018"];
const C_STANDARDS: [&str; 2] = ["gnu23", "gnu17"];
const OLDER_CPP: [&str; 2] = ["gnu++20", "gnu++17"];

// A build of C++ takes seconds, so another is tried only if the first error has one of these.
const SIGNS_OF_NEWER_CPP: [&str; 13] = [
    "-std=",
    "C++2",
    "is not a member of",
    "no member named",
    "in namespace",
    "has not been declared",
    "operator[]",
    "consteval",
    "constexpr",
    "byteswap",
    "to_underlying",
    "unreachable",
    "print",
];
const SIGNS_OF_OLDER_CPP: [&str; 8] = [
    "ambiguous",
    "redeclared as different kind",
    "ISO C++",
    "concept",
    "requires",
    "char8_t",
    "non-const lvalue reference",
    "operator>>",
];

/// Parts of C++20, C++23 and C23 that came to GCC after version 12.
const LATE_FEATURES: [&str; 16] = [
    "format",
    "print",
    "println",
    "generator",
    "flat_map",
    "flat_set",
    "mdspan",
    "views",
    "ranges",
    "bool",
    "true",
    "false",
    "nullptr",
    "constexpr",
    "stdbit",
    "stdckdint",
];

/// The error for the compiler's `message`.
pub fn explain(plan: &BuildPlan, slot: &mut Slot, mut message: String) -> BuildError {
    if let Some(lack) = missing_library(plan, &message) {
        return BuildError::unavailable(lack);
    }
    if message.contains("'bits/stdc++.h' file not found") {
        return BuildError::unavailable(
            "bits/stdc++.h is GCC's own header, and this compiler is clang. Install GCC, on macOS with `brew install gcc`, \
             and it will be used; or include the standard headers by their names"
                .into(),
        );
    }
    // A compiler that was stopped would only be stopped again.
    if message.starts_with("the compiler ") || plan.source.mutant.is_some() {
        return BuildError::Rejected(message);
    }
    let hint = match plan.family {
        CompilerFamily::Rustc => missing_crates(plan, &message).or_else(|| other_edition(plan, slot)),
        CompilerFamily::Gcc => {
            other_standard(plan, slot, &message).or_else(|| older_compiler(plan, &message))
        }
        CompilerFamily::Other => None,
    };
    for hint in hint.iter().chain(&plan.caveats) {
        message += &format!("\nhint: {hint}");
    }
    BuildError::Rejected(message)
}

/// A library that the site has, and this machine has not.
fn missing_library(plan: &BuildPlan, message: &str) -> Option<String> {
    let site = plan.source.rules.site?.facts();
    let error = message.lines().find(|line| line.contains("fatal error: "))?;
    let is_named =
        |folder: &str| [" ", " '"].iter().any(|before| error.contains(&format!("error:{before}{folder}/")));
    let libraries = &site.of_c_language(&plan.language.name)?.libraries;
    let (folder, library) =
        libraries.iter().find(|(folder, _)| is_named(folder) && !is_header_installed(plan, folder))?;
    Some(format!(
        "{} has {library}, but this machine has not; get it, and add the folder that holds {folder}/ to \
         `include_paths` in {}",
        site.title,
        plan.builder.settings.file_to_edit()
    ))
}

fn missing_crates(plan: &BuildPlan, message: &str) -> Option<String> {
    const SIGNS: [&str; 4] = ["unresolved", "undeclared", "can't find crate", "cannot find module or crate"];
    let is_missed = |name: &str| {
        let names_it =
            |line: &str| line.contains(&format!("`{name}`")) || line.contains(&format!("`{name}::"));
        message.lines().any(|line| names_it(line) && SIGNS.iter().any(|sign| line.contains(sign)))
    };
    if plan.source.form != Form::File {
        return None;
    }
    let mut names = RustFiles::of(plan.builder, plan.source).path_roots;
    names.retain(|name| {
        is_missed(name) && !plan.flags.iter().any(|flag| flag.starts_with(&format!("--extern={name}=")))
    });

    let file = plan.builder.settings.file_to_edit();
    for site in Site::ALL {
        let crates: Vec<_> = names.iter().filter_map(|name| site.facts().rust.crate_called(name)).collect();
        if crates.is_empty() {
            continue;
        }
        if plan.source.is_tool {
            let lines: Vec<_> = crates
                .iter()
                .map(|(package, known)| format!("`{package} = \"{}\"`", known.version))
                .collect();
            return Some(format!(
                "a problem's own programs have no site's crates; put {} under [languages.rust.dependencies] in {file}",
                lines.join(" and ")
            ));
        }
        let listed: Vec<_> =
            crates.iter().map(|(package, known)| format!("{package} {}", known.version)).collect();
        let has = format!("{} has {}", site.facts().title, listed.join(" and "));
        return Some(match plan.source.rules.site {
            Some(own) => format!(
                "{has}, but the site here is {}; if that is wrong, use `--site {}`",
                own.facts().title,
                site.name()
            ),
            None => {
                format!("{has}; use `--site {0}`, or put `site = \"{0}\"` at the top of {file}", site.name())
            }
        });
    }
    None
}

fn other_edition(plan: &BuildPlan, slot: &mut Slot) -> Option<String> {
    let used = plan.builder.rust_edition(plan.source).ok()?;
    let mut others = EDITIONS.into_iter().filter(|other| *other != used);
    let found = others.find(|other| compiles_plainly(plan, slot, &format!("--edition={other}")))?;

    let is_in_flags = edition::named_in_flags(plan.source, &plan.language).is_some();
    let site = Site::ALL.into_iter().find(|site| site.facts().rust.edition.0 == found);
    let remedy = remedy(plan, "edition", found, is_in_flags, site);
    Some(format!("it builds with edition {found}, but {used} was used; {remedy}"))
}

fn other_standard(plan: &BuildPlan, slot: &mut Slot, message: &str) -> Option<String> {
    let used = values_of(&plan.words(), "-std=").pop()?;
    let (compiler, cache) = (plan.compiler.as_ref()?, &plan.builder.cache);

    let mut others = Vec::new();
    if plan.language.name == "c" {
        others.extend(C_STANDARDS.into_iter().filter(|other| year(other) != year(used)));
    } else if plan.language.name == "cpp" {
        // With the line of source that follows it.
        let error: Vec<_> = message.lines().skip_while(|line| !line.contains("error: ")).take(2).collect();
        let has_any = |lines: &[&str], signs: &[&str]| {
            signs.iter().any(|sign| lines.iter().any(|line| line.replace("printf", "").contains(sign)))
        };
        if year(used) < 2020 || has_any(error.get(..1)?, &SIGNS_OF_NEWER_CPP) {
            others.extend([standard::NEWEST_CPP].into_iter().filter(|other| year(other) > year(used)));
        }
        if has_any(&error, &SIGNS_OF_OLDER_CPP) {
            others.extend(OLDER_CPP.into_iter().filter(|other| year(other) < year(used)));
        }
    }
    let found = others.into_iter().find(|other| {
        standard::known_flag(compiler, cache, other).is_some_and(|flag| compiles_plainly(plan, slot, &flag))
    })?;

    let is_in_flags = standard::is_named_in_flags(plan.source, &plan.language);
    let has_it = |site: &Site| {
        site.facts().of_c_language(&plan.language.name).is_some_and(|it| it.standard.0 == found)
    };
    let remedy = remedy(plan, "standard", found, is_in_flags, Site::ALL.into_iter().find(has_it));
    Some(format!("it builds with {found}, but {used} was used; {remedy}"))
}

/// An older GCC takes the flag of a standard, yet lacks parts of it.
fn older_compiler(plan: &BuildPlan, message: &str) -> Option<String> {
    let facts = standard::site_facts(plan.source, &plan.language)?;
    let (_, error) = message.lines().find_map(|line| line.split_once("error: "))?;
    let words: Vec<_> = error.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    if !LATE_FEATURES.iter().any(|name| words.contains(name)) {
        return None;
    }
    let compiler = plan.compiler.as_ref().filter(|compiler| !compiler.name().contains("clang"))?;
    let version = capture(Command::new(&compiler.program).arg("-dumpversion")).ok()?;
    let (here, there) = (version.trim().split('.').next()?.parse::<u32>().ok()?, facts.gcc?);
    let (title, name) = (&plan.source.rules.site?.facts().title, compiler.name());
    (here < there).then(|| {
        format!(
            "{title} has GCC {there}, and this {name} is version {here}, which lacks parts of {}; if this is one, \
             put a newer {name} first on the PATH",
            facts.standard.0
        )
    })
}

/// Of a standard such as `gnu++17` or `c2x`.
fn year(standard: &str) -> u32 {
    match standard.trim_start_matches(|c: char| !c.is_ascii_digit()) {
        "0x" | "1x" => 2011,
        "1y" => 2014,
        "1z" => 2017,
        "2a" => 2020,
        "2b" | "2x" => 2023,
        digits => digits.parse().map_or(2026, |year: u32| if year > 80 { 1900 + year } else { 2000 + year }),
    }
}

/// How to set `key` to `value`, which `site` also does.
fn remedy(plan: &BuildPlan, key: &str, value: &str, is_in_flags: bool, site: Option<Site>) -> String {
    let language = &plan.language;
    let place = format!("under [languages.{}] in {}", language.name, plan.builder.settings.file_to_edit());
    if is_in_flags {
        return format!("change the {key} in `flags` {place}");
    }
    let by_key = format!("put `{key} = \"{value}\"` {place}");
    let follows_sites = language.stock_compile && language.edition.is_none() && language.standard.is_none();
    match (plan.source.rules.site, site) {
        (Some(own), _) if follows_sites => format!("if {} offers that too, {by_key}", own.facts().title),
        (None, Some(site)) if follows_sites && !plan.source.is_tool => {
            format!("use `--site {}`, or {by_key}", site.name())
        }
        _ => by_key,
    }
}
