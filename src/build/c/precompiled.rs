//! Precompiles `bits/stdc++.h`, which is most of the work of compiling a small C++ solution.

use std::path::Path;

use crate::build::Profile;
use crate::build::family::CompilerFamily;
use crate::build::plan::BuildPlan;
use crate::build::program::Layout;
use crate::build::reuse::inputs::{CachedBuild, Inputs};
use crate::build::reuse::prebuilt;
use crate::build::reuse::recipe::Recipe;
use crate::build::reuse::reported::reported_inputs;
use crate::build::stage::StagedFile;
use crate::exec::pool::Slot;
use crate::syntax::{self, Import};
use crate::{encoding, files};

const HEADER: &str = include_str!("precompiled.hpp");
/// g++ uses a precompiled header only for the first `#include`. A later one finds this file in its place.
const FORWARDER: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

/// Returns the header, whose folder is to be searched before the system's. A build may have to go without it.
pub fn precompiled_header(plan: &BuildPlan, slot: &mut Slot) -> Option<CachedBuild> {
    if !may_use_header(plan) {
        return None;
    }

    // One with line tables serves builds without them too, so a profile needs none of its own.
    let mut with_lines = plan.clone();
    if plan.profile == Profile::Fast {
        with_lines.flags.extend(plan.family.line_table_flags().iter().map(|flag| flag.to_string()));
    }
    let mut recipe = Recipe::new("The precompiled header");
    recipe.add("its text", [HEADER, FORWARDER]);
    prebuilt::find_or_make(&with_lines, recipe, |folder| precompile(&with_lines, slot, folder))
}

fn may_use_header(plan: &BuildPlan) -> bool {
    let is_gnu = plan.family == CompilerFamily::Gcc
        && plan
            .compiler
            .as_ref()
            .is_some_and(|compiler| compiler.name().split('-').any(|part| part == "g++"));
    // Something may come before the header in another file, or by way of a flag.
    let has_more_text = !plan.source.companions.is_empty()
        || plan.words().iter().any(|word| word.contains("-include") || word.contains("-imacros"));
    is_gnu && !has_more_text && (starts_with_header(&plan.text) || all_start_with_header(plan))
}

/// Whether a solution or its grader has the header, and no file has it anywhere but first.
fn all_start_with_header(plan: &BuildPlan) -> bool {
    let Some(stage) = plan.stage.as_ref().filter(|_| plan.source.graders.is_some()) else { return false };
    let has_header = |file: &&StagedFile| memchr::memmem::find(&file.content, b"bits/stdc++.h").is_some();
    let mut with_header = stage.files.values().filter(has_header).peekable();
    with_header.peek().is_some()
        && with_header
            .all(|file| plan.language.has_extension(&file.origin) && starts_with_header(&file.content))
}

/// Makes `bits/stdc++.h.gch` in `folder`, and returns what it was made from.
fn precompile(plan: &BuildPlan, slot: &mut Slot, folder: &Path) -> Option<Inputs> {
    let header = folder.join("all.hpp");
    prebuilt::compile(plan, slot, &header, HEADER, &["-c", "-MD"].map(String::from))?;

    files::replace(&folder.join("bits/stdc++.h"), FORWARDER.as_bytes()).ok()?;
    std::fs::rename(Layout::binary(folder), folder.join("bits/stdc++.h.gch")).ok()?;
    Some(reported_inputs(plan, folder, &header, None)).filter(|inputs| !inputs.has_unknown)
}

/// The header is certain to mean what it meant when it was precompiled only if nothing comes before it.
fn starts_with_header(text: &[u8]) -> bool {
    let first = syntax::c::lines(&encoding::clean(text.into())).into_iter().find(|line| !line.is_blank());
    first.and_then(|line| line.directive()).is_some_and(|directive| {
        directive.name == "include"
            && syntax::c::file_named(&directive.rest) == Import::SystemHeader("bits/stdc++.h".into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_but_comments_may_come_before_the_header() {
        assert!(starts_with_header(b"// a\n/* b */\n#include <bits/stdc++.h>\r\n"));
        assert!(!starts_with_header(b"#define _GLIBCXX_DEBUG\n#include <bits/stdc++.h>\n"));
        assert!(!starts_with_header(b"// a \\\n#include <bits/stdc++.h>\n#define A\n"));
        assert!(!starts_with_header(b"#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n"));
    }
}
