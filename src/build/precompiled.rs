//! A precompiled `bits/stdc++.h`, which is most of the work of compiling a small C++ solution.

use std::path::PathBuf;

use super::plan::{Family, Plan};
use super::program::Layout;
use crate::cache::Shelf;
use crate::exec::pool::Slot;
use crate::files;

/// Only then is the header certain to mean what it meant when it was precompiled.
fn starts_with_header(text: &[u8]) -> bool {
    let text = String::from_utf8_lossy(text);
    let mut rest = text.trim_start_matches('\u{feff}').trim_start();
    while let Some((opening, closing)) =
        [("//", "\n"), ("/*", "*/")].into_iter().find(|(opening, _)| rest.starts_with(opening))
    {
        rest = rest[opening.len()..].split_once(closing).map_or("", |(_, after)| after.trim_start());
    }
    rest.lines().next().unwrap_or_default().replace(' ', "").starts_with("#include<bits/stdc++.h>")
}

impl Plan<'_> {
    /// A folder to search first, if the header has been or can be precompiled for this command.
    pub(super) fn precompiled_header(&self, slot: &mut Slot) -> Option<PathBuf> {
        let is_gnu =
            self.family == Family::Gcc && self.compiler.as_ref()?.name().split('-').any(|part| part == "g++");
        if !is_gnu || !starts_with_header(&self.text) {
            return None;
        }
        let cache = &self.builder.cache;
        let name = self.command_key().add("bits/stdc++.h").name();
        if let Some(ready) = cache.find(Shelf::Builds, &name) {
            return Some(ready);
        }
        // It costs as much as three builds, so the first build goes without; the note counts tries.
        let _only_one_at_it = cache.work_folder(&name).ok()?;
        let tries = cache.note::<u32>(&name).unwrap_or(0);
        cache.write_note(&name, &(tries + 1)).ok()?;
        if let Some(ready) = cache.find(Shelf::Builds, &name) {
            return cache.write_note(&name, &1).ok().map(|()| ready);
        }
        if !(1..=3).contains(&tries) {
            return None;
        }
        let folder = cache.temp_folder().ok()?;
        let header = folder.path().join("all.hpp");
        files::replace(&header, &b"#include <bits/stdc++.h>\n"[..]).ok()?;
        let layout = Layout {
            folder: folder.path().into(),
            source: header.clone(),
            main_class: String::new(),
            compiler_cache: folder.path().into(),
        };
        let spec = self.spec(&layout, &[header.display().to_string()], &["-c".into()]);
        self.builder.run_compiler(slot, spec).ok().filter(|(outcome, _)| outcome.succeeded())?;
        files::make_folder(&folder.path().join("bits")).ok()?;
        std::fs::rename(Layout::binary(folder.path()), folder.path().join("bits/stdc++.h.gch")).ok()?;
        cache.write_note(&name, &1).ok()?;
        cache.publish(folder.path(), Shelf::Builds, &name).ok()
    }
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
