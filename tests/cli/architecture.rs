//! The rules that docs/architecture.md states of the code.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::space::files_below;

/// A module's path below the crate's root, such as `["engine", "task", "batch"]`.
type Module = Vec<String>;

/// Every module of the library, with its source up to its unit tests.
fn sources() -> BTreeMap<Module, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = BTreeMap::new();
    for file in files_below(&root) {
        let name = file.strip_prefix(&root).unwrap().to_str().unwrap();
        let Some(name) = name.strip_suffix("/mod.rs").or(name.strip_suffix(".rs")) else { continue };
        let module: Module = name.split('/').map(String::from).collect();
        let is_apart = |part: &String| {
            ["lib", "main", "embed_examples", "templates", "tests", "testing"].contains(&&**part)
        };
        if !module.iter().any(is_apart) {
            let text = std::fs::read_to_string(&file).unwrap();
            sources.insert(module, text.split("#[cfg(test)]\nmod tests {").next().unwrap().into());
        }
    }
    sources
}

/// The paths at the start of `text`, which may end in one list, as `a::{b, c::d}` does.
fn paths_at(text: &str) -> Vec<String> {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != ':').unwrap_or(text.len());
    let (path, rest) = text.split_at(end);
    match rest.strip_prefix('{') {
        Some(list) if path.ends_with("::") => {
            list.split('}').next().unwrap().split(',').map(|item| format!("{path}{}", item.trim())).collect()
        }
        _ => vec![path.into()],
    }
}

/// For each module, those that it names through `crate::` or `super::`.
fn imports() -> BTreeMap<Module, BTreeSet<Module>> {
    let sources = sources();
    let mut imports = BTreeMap::<_, BTreeSet<_>>::new();
    for (module, text) in &sources {
        for (start, base) in [("crate::", &module[..0]), ("super::", &module[..module.len() - 1])] {
            for path in text.match_indices(start).flat_map(|(at, _)| paths_at(&text[at..])) {
                let mut target = base.to_vec();
                target.extend(path.split("::").skip(1).map(String::from));
                while !target.is_empty() && !sources.contains_key(&target) {
                    target.pop();
                }
                if !target.is_empty() && target != *module {
                    imports.entry(module.clone()).or_default().insert(target);
                }
            }
        }
    }
    assert!(imports.len() > 100, "the sources were not understood");
    imports
}

/// For each top module, its row in the first table of the document, from the top.
fn rows() -> BTreeMap<String, usize> {
    let document = include_str!("../../docs/architecture.md");
    let table =
        document.lines().skip_while(|line| !line.starts_with("| `")).take_while(|line| line.starts_with('|'));
    let mut rows = BTreeMap::new();
    for (row, line) in table.enumerate() {
        for name in line.split('|').nth(1).unwrap().split('`').skip(1).step_by(2) {
            rows.insert(name.trim_end_matches('/').into(), row);
        }
    }
    rows
}

#[test]
fn a_module_imports_only_from_the_rows_below_its_own() {
    let rows = rows();
    let basics = rows["files"];
    for (module, targets) in imports() {
        for target in targets {
            let (own, other) = (rows[&module[0]], rows[&target[0]]);
            let is_allowed = other > own || target[0] == module[0] || (own, other) == (basics, basics);
            assert!(is_allowed, "{} imports {}", module.join("::"), target.join("::"));
        }
    }
}

#[test]
fn no_files_import_each_other() {
    let mut imports = imports();
    // A file may use what the folders around it define.
    for (module, targets) in &mut imports {
        targets.retain(|target| !module.starts_with(target));
    }
    // Whatever imports nothing that is left, or is imported by nothing, is in no cycle.
    loop {
        let left: BTreeSet<_> = imports.keys().cloned().collect();
        let imported: BTreeSet<_> = imports.values().flatten().cloned().collect();
        imports.retain(|module, targets| imported.contains(module) && !targets.is_disjoint(&left));
        if imports.len() == left.len() {
            break;
        }
    }
    let in_cycles: Vec<_> = imports.keys().map(|module| module.join("::")).collect();
    assert_eq!(in_cycles, [""; 0]);
}

#[track_caller]
fn assert_absent(is_concerned: impl Fn(&Module) -> bool, words: &[&str]) {
    for (module, text) in sources() {
        for word in words {
            assert!(!is_concerned(&module) || !text.contains(word), "{} has `{word}`", module.join("::"));
        }
    }
}

#[test]
fn the_model_touches_no_file_and_no_clock() {
    let words = [
        "std::fs",
        "std::io",
        "crate::files",
        "crate::walk",
        "Spool",
        ".exists()",
        ".is_dir()",
        ".is_file()",
        "Instant",
    ];
    assert_absent(|module| module[0] == "model", &words);
}

#[test]
fn only_reports_print_and_only_readers_know_formats() {
    // The copy of the judge that replays a dialogue talks to a solution, and to no user.
    let may_print = |module: &Module| module[0] == "report" || *module == ["exec", "own_streams"];
    assert_absent(|module| !may_print(module), &["println!", "io::stdout()", "io::stderr()"]);
    // The one writer of a format needs built programs and verdicts, which no reader may ask for.
    assert_absent(
        |module| module[0] != "formats" && module[0] != "export",
        &["\"icpc\"", "\"polygon\"", "problem.yaml", "hash.json", "submissions/"],
    );
}
