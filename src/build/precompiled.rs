//! A precompiled `bits/stdc++.h`, which is most of the work of compiling a small C++ solution.

use std::path::{Path, PathBuf};

use super::command::confined_spec;
use super::plan::{BuildPlan, CompilerFamily};
use super::program::Layout;
use crate::cache::Shelf;
use crate::exec::pool::Slot;
use crate::files;

/// After this many failures in a row, a command goes without.
const MAX_ATTEMPTS: u32 = 3;

/// A folder to search first, if the header has been or can be precompiled for this command.
pub fn precompiled_header(plan: &BuildPlan, slot: &mut Slot) -> Option<PathBuf> {
    let is_gnu = plan.family == CompilerFamily::Gcc
        && plan.compiler.as_ref()?.name().split('-').any(|part| part == "g++");
    if !is_gnu || !starts_with_header(&plan.text) {
        return None;
    }

    let cache = &plan.builder.cache;
    let name = plan.command_key().add("bits/stdc++.h").name();
    if let Some(ready) = cache.find(Shelf::Builds, &name) {
        return Some(ready);
    }

    // The note counts the builds that found no header. Success sets it back to 1.
    let _lock = cache.work_folder(&name).ok()?;
    let misses = cache.note::<u32>(&name).unwrap_or(0);
    cache.write_note(&name, &(misses + 1)).ok()?;

    // Another build may have made it while this one waited for the lock.
    if let Some(ready) = cache.find(Shelf::Builds, &name) {
        cache.write_note(&name, &1).ok()?;
        return Some(ready);
    }
    // It costs as much as three builds, so the first build goes without.
    if misses == 0 || misses > MAX_ATTEMPTS {
        return None;
    }

    let folder = cache.temp_folder().ok()?;
    precompile(plan, slot, folder.path())?;
    cache.write_note(&name, &1).ok()?;
    cache.publish(folder.path(), Shelf::Builds, &name).ok()
}

/// Makes `bits/stdc++.h.gch` in `folder`.
fn precompile(plan: &BuildPlan, slot: &mut Slot, folder: &Path) -> Option<()> {
    let header = folder.join("all.hpp");
    files::replace(&header, &b"#include <bits/stdc++.h>\n"[..]).ok()?;

    let inputs = [header.display().to_string()];
    let spec = confined_spec(plan, &Layout::new(folder, header), &inputs, &["-c".into()]);
    let (outcome, _) = plan.builder.run_compiler(slot, spec).ok()?;
    if !outcome.succeeded() {
        return None;
    }

    files::make_folder(&folder.join("bits")).ok()?;
    std::fs::rename(Layout::binary(folder), folder.join("bits/stdc++.h.gch")).ok()
}

/// Only then is the header certain to mean what it meant when it was precompiled.
fn starts_with_header(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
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
        assert!(!starts_with_header(b"#pragma GCC optimize(\"O3\")\n#include <bits/stdc++.h>\n"));
    }
}
