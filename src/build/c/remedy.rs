//! Finds the library, the standard or the compiler that would mend an error of gcc's. It claims only what a
//! site's facts say, or what another build has shown.

use super::lookups::is_header_installed;
use super::standard;
use crate::build::compile::compiles_plainly;
use crate::build::flags::values_of;
use crate::build::plan::BuildPlan;
use crate::config::language::LanguageKind;
use crate::exec::pool::Slot;
use crate::model::site::Site;
use crate::syntax;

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

/// These are parts of C++20, C++23 and C23 that came to GCC after version 12.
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

/// Explains an error that is due to a library which the site has and this machine lacks.
pub fn missing_library(plan: &BuildPlan, message: &str) -> Option<String> {
    if message.contains("'bits/stdc++.h' file not found") {
        return Some(
            "bits/stdc++.h is GCC's own header, and this compiler is clang. Install GCC, on macOS with `brew install gcc`, \
             and it will be used; or include the standard headers by their names"
                .into(),
        );
    }
    let site = plan.source.rules.site?.facts();
    let error = message.lines().find(|line| line.contains("fatal error: "))?;
    let is_named =
        |folder: &str| [" ", " '"].iter().any(|before| error.contains(&format!("error:{before}{folder}/")));
    let libraries = &site.of_c_language(plan.language.kind)?.libraries;
    let (folder, library) =
        libraries.iter().find(|(folder, _)| is_named(folder) && !is_header_installed(plan, folder))?;
    Some(format!(
        "{} has {library}, but this machine has not; get it, and add the folder that holds {folder}/ to \
         `include_paths` in {}",
        site.title,
        plan.builder.settings.file_to_edit()
    ))
}

pub fn other_standard(plan: &BuildPlan, slot: &mut Slot, message: &str) -> Option<String> {
    let used = values_of(&plan.words(), "-std=").pop()?;
    let (compiler, cache) = (plan.compiler.as_ref()?, &plan.builder.cache);

    let mut others = Vec::new();
    if plan.language.kind == LanguageKind::C {
        others.extend(C_STANDARDS.into_iter().filter(|other| year(other) != year(used)));
    } else if plan.language.kind == LanguageKind::Cpp {
        // The first error is taken together with the line of source that follows it.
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
    let has_it =
        |site: &Site| site.facts().of_c_language(plan.language.kind).is_some_and(|it| it.standard.0 == found);
    let remedy = plan.advice_on_setting("standard", found, is_in_flags, Site::ALL.into_iter().find(has_it));
    Some(format!("it builds with {found}, but {used} was used; {remedy}"))
}

/// An older GCC takes the flag of a standard, yet lacks parts of it.
pub fn older_compiler(plan: &BuildPlan, message: &str) -> Option<String> {
    let facts = standard::site_facts(plan.source, &plan.language)?;
    let (_, error) = message.lines().find_map(|line| line.split_once("error: "))?;
    if !syntax::words(error).any(|word| LATE_FEATURES.contains(&word)) {
        return None;
    }
    let compiler = plan.compiler.as_ref().filter(|compiler| !compiler.name().contains("clang"))?;
    let version = compiler.ask(&["-dumpversion"]).ok()?;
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

/// Returns the year of a standard such as `gnu++17` or `c2x`.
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
