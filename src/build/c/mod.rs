//! Builds C and C++. `standard` chooses the standard, `precompiled` spares the work of `bits/stdc++.h`, `lookups`
//! lists where a new header would change a build, and `remedy` explains errors.

pub mod lookups;
pub mod precompiled;
pub mod remedy;
pub mod standard;

use super::conventions::Conventions;
use super::imports::needs::Needs;
use super::plan::BuildPlan;
use crate::syntax;

/// These options name a folder of headers.
pub const SEARCH_OPTIONS: [&str; 4] = ["-iquote", "-I", "-isystem", "-idirafter"];
/// These variables list folders of headers.
pub const SEARCH_VARIABLES: [&str; 3] = ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"];

pub struct C;

impl Conventions for C {
    /// Any quoted name in a directive may be a header's. The compiler searches the include paths by itself.
    fn needs(&self, text: &str) -> Option<Needs> {
        let mut needs = Needs::default();
        for directive in syntax::c::directives(text) {
            needs.beside.extend(directive.rest.split('"').skip(1).step_by(2).map(String::from));
        }
        Some(needs)
    }

    fn define_flags(&self, BuildPlan { source, language, .. }: &BuildPlan) -> Vec<String> {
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
}
