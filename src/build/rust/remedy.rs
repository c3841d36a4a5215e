//! Finds the crate or the edition that would mend an error of rustc's. It claims only what a site's facts say,
//! or what another build has shown.

use super::edition;
use super::modules::RustFiles;
use crate::build::compile::compiles_plainly;
use crate::build::plan::BuildPlan;
use crate::exec::pool::Slot;
use crate::model::Form;
use crate::model::site::Site;

/// These are tried in turn, the likeliest first.
const EDITIONS: [&str; 3] = ["2024", "2021", "2018"];

pub fn missing_crates(plan: &BuildPlan, message: &str) -> Option<String> {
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

pub fn other_edition(plan: &BuildPlan, slot: &mut Slot) -> Option<String> {
    let used = plan.builder.rust_edition(plan.source).ok()?;
    let mut others = EDITIONS.into_iter().filter(|other| *other != used);
    let found = others.find(|other| compiles_plainly(plan, slot, &format!("--edition={other}")))?;

    let is_in_flags = edition::named_in_flags(plan.source, &plan.language).is_some();
    let site = Site::ALL.into_iter().find(|site| site.facts().rust.edition.0 == found);
    let remedy = plan.advice_on_setting("edition", found, is_in_flags, site);
    Some(format!("it builds with edition {found}, but {used} was used; {remedy}"))
}
