//! A precompiled `bits/stdc++.h`, which is most of the work of compiling a small C++ solution.

use std::path::Path;

use super::command::confined_spec;
use super::family::CompilerFamily;
use super::inputs::{CachedBuild, Inputs};
use super::plan::BuildPlan;
use super::program::Layout;
use super::reported::reported_inputs;
use super::stage::StagedFile;
use super::{Profile, head_start};
use crate::exec::pool::Slot;
use crate::files;

const HEADER: &str = include_str!("precompiled.hpp");
/// g++ uses a precompiled header only for the first `#include`. A later one finds this file in its place.
const FORWARDER: &str = "#pragma GCC system_header\n#include_next <bits/stdc++.h>\n";

/// Its folder is to be searched before the system's. None if this build cannot have one, or not yet.
pub fn precompiled_header(plan: &BuildPlan, slot: &mut Slot) -> Option<CachedBuild> {
    if !may_use_header(plan) {
        return None;
    }

    // One with line tables serves builds without them too, so a profile needs none of its own.
    let mut with_lines = plan.clone();
    if plan.profile == Profile::Fast {
        with_lines.flags.extend(plan.family.line_table_flags().iter().map(|flag| flag.to_string()));
    }
    let mut recipe = with_lines.command_key();
    recipe.add(HEADER).add(FORWARDER);
    head_start::find_or_make(plan, recipe, |folder| precompile(&with_lines, slot, folder))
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

/// Of a solution and its grader: some source has the header, and no file has it anywhere but first.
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
    files::replace(&header, HEADER.as_bytes()).ok()?;

    let layout = Layout::new(folder, header.clone());
    let flags = ["-c", "-MD"].map(String::from);
    let spec = confined_spec(plan, &layout, &[header.display().to_string()], &flags, false);
    let (outcome, _) = plan.builder.run_compiler(slot, spec).ok()?;
    if !outcome.succeeded() {
        return None;
    }

    files::replace(&folder.join("bits/stdc++.h"), FORWARDER.as_bytes()).ok()?;
    std::fs::rename(Layout::binary(folder), folder.join("bits/stdc++.h.gch")).ok()?;
    let (inputs, all_inputs_known) = reported_inputs(plan, folder, &header, None);
    all_inputs_known.then_some(inputs)
}

/// Only then is the header certain to mean what it meant when it was precompiled.
fn starts_with_header(text: &[u8]) -> bool {
    // A backslash at the end of a line carries a comment on to the next.
    let text = String::from_utf8_lossy(text).replace("\r\n", "\n").replace('\r', "\n").replace("\\\n", "");
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    while let Some(after) = after_comment(rest) {
        rest = after.trim_start();
    }

    let first_line = rest.lines().next().unwrap_or_default();
    first_line.replace(' ', "").starts_with("#include<bits/stdc++.h>")
}

/// What follows the comment that starts `code`, if one does.
fn after_comment(code: &str) -> Option<&str> {
    let (comment, closing) = match code.strip_prefix("//") {
        Some(comment) => (comment, "\n"),
        None => (code.strip_prefix("/*")?, "*/"),
    };
    Some(comment.split_once(closing).map_or("", |(_, after)| after))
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
