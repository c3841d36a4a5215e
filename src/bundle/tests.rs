//! Tests the bundles of small programs.

use insta::assert_snapshot;

use super::rust::crates::Crate;
use super::{Pruning, Style, c, rust};
use crate::files;

/// Writes the files into a folder, and bundles the first.
fn bundled(texts: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in texts {
        files::create(&folder.path().join(name), text.as_bytes()).unwrap();
    }
    let (root, style) = (folder.path().join(texts[0].0), Style { pruning: Pruning::Items, compact: false });
    let bundle = if root.ends_with("a.rs") {
        let crates = vec![Crate { root, edition: 2021, ..Crate::default() }];
        rust::bundle(
            &rust::Surroundings { crates, include_paths: vec![], edition: 2021, advice: "".into() },
            style,
        )
    } else {
        c::bundle(&root, &c::Surroundings { include_paths: vec![], macros: vec![] }, style)
    };
    String::from_utf8(bundle.unwrap().text).unwrap()
}

#[test]
fn a_header_is_inlined_once_and_not_where_the_site_passes_over_it() {
    let main = "#include \"b.h\" // why\n#include \"b.h\"\n#ifdef LOCAL\n#include \"c.h\"\n#endif\n/*\n#include \"c.h\" */";
    assert_snapshot!(bundled(&[("a.c", main), ("b.h", "#pragma once\nint b;"), ("c.h", "int c;")]), @r#"
    // why
    // begin b.h
    int b;
    // end b.h
    #ifdef LOCAL
    #include "c.h"
    #endif
    /*
    #include "c.h" */
    "#);
}

#[test]
fn a_module_is_inlined_with_only_the_items_that_are_used() {
    let main = "mod kit;\nfn main() { kit::deep::used(); }";
    let deep = "pub fn used() -> &'static str { include_str!(\"text\") }\npub fn unused() {}";
    let texts = [("a.rs", main), ("kit.rs", "pub mod deep;"), ("kit/deep.rs", deep), ("kit/text", "one\n")];
    assert_snapshot!(bundled(&texts), @r#"
    mod kit {
    pub mod deep {
    pub fn used() -> &'static str { "one\n" }
    }
    }
    fn main() { kit::deep::used(); }
    "#);
}
