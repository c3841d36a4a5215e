//! Holds what is particular to Python: the files of its modules, its search path, and the line that names an encoding.

use std::path::Path;

use super::conventions::{Conventions, is_utf8};
use super::imports::needs::{Clues, Needs};
use super::plan::BuildPlan;
use crate::config::language::LanguageKind;
use crate::files;
use crate::syntax::{Code, Import, is_word_character};

/// A folder that is added to `sys.path` is likely to start at one of these.
const NEARBY: [&str; 5] = [".", "..", "../..", "../../..", "../../../.."];

pub struct Python;

impl Conventions for Python {
    fn needs(&self, text: &str) -> Option<Needs> {
        let code = Code::new(text, LanguageKind::Python);
        let clues = Clues::of(&code);
        let mut needs = Needs::default();
        for import in &clues.imports {
            match import {
                Import::Module(name) => add_module(name, &mut needs),
                Import::Package(name) => {
                    add_module(name, &mut needs);
                    // `__all__` may name any of its modules.
                    needs.add_tree(&module_parts(name).join("/"), "*.py");
                }
                _ => needs.add_tree(".", "**/*.py"),
            }
        }

        let knows_own_place = code.mentions("__file__");
        if knows_own_place {
            needs.mentioned.extend(clues.joined_paths());
        }
        if code.mentions("sys.path")
            || (knows_own_place && (code.mentions("path") || code.mentions("addsitedir")))
        {
            needs.folders.extend(NEARBY.map(String::from));
            needs.folders.extend(
                clues.joined_paths().iter().flat_map(|path| NEARBY.map(|start| format!("{start}/{path}"))),
            );
        }
        Some(needs)
    }

    /// The interpreter is asked whether it has such a module. If it cannot be asked, it is taken to have one.
    fn may_hide_standard(&self, path: &Path, plan: &BuildPlan) -> bool {
        let Some(python) = &plan.interpreter else { return true };
        let module = files::stem(path);
        // To find `a.b`, Python would run `a`.
        if !module.chars().all(is_word_character) {
            return false;
        }
        let script = "import importlib.util, sys; print(importlib.util.find_spec(sys.argv[1]) is not None)";
        // Without site-packages, the answer holds for as long as the interpreter is the same.
        let answer = python.ask_once(&plan.builder.cache, &["-I", "-S", "-c", script, module]);
        answer.is_none_or(|answer| answer.trim() != "False")
    }

    fn encoding_remedy(&self, content: &[u8], plan: &BuildPlan) -> Option<&'static str> {
        let needs_utf8 = plan.language.stock_compile && !declares_other_encoding(content);
        needs_utf8.then_some("name its encoding in its first line, as in `# coding: cp1252`")
    }
}

/// Adds a module, and each package above it.
fn add_module(name: &str, needs: &mut Needs) {
    let mut path = String::from(".");
    for part in module_parts(name).into_iter().take(crate::walk::DEPTH_LIMIT) {
        path = format!("{path}/{part}");
        needs.files.insert(format!("{path}.py"));
        needs.files.insert(format!("{path}/__init__.py"));
    }
}

/// Splits a module's name into the parts of a path: `..a.b` gives `..`, `a` and `b`.
fn module_parts(name: &str) -> Vec<&str> {
    let absolute = name.trim_start_matches('.');
    let levels_up = (name.len() - absolute.len()).saturating_sub(1);
    let mut parts = vec![".."; levels_up];
    parts.extend(absolute.split('.').filter(|part| !part.is_empty()));
    parts
}

/// Python reads `coding: NAME` in a comment on the first line, or on the second after one with no code.
fn declares_other_encoding(content: &[u8]) -> bool {
    for line in String::from_utf8_lossy(content).lines().take(2).map(str::trim_start) {
        if !line.is_empty() && !line.starts_with('#') {
            break;
        }
        for after in line.split("coding").skip(1) {
            let Some(value) = after.strip_prefix([':', '=']) else { continue };
            let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
            let name = value.trim_start().split(|c| !is_in_name(c)).next().unwrap_or_default();
            if !name.is_empty() {
                return !is_utf8(name);
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_needs_each_package_above_it_even_in_a_string() {
        let needs = Python.needs("from ..a import b\nexec('import c\\nimport d') # import e").unwrap();
        let modules = needs.files.iter().filter(|name| !name.ends_with("__init__.py"));
        assert_eq!(Vec::from_iter(modules), ["./...py", "./../a.py", "./../a/b.py", "./c.py", "./d.py"]);
    }

    #[test]
    fn only_a_computed_name_takes_the_whole_folder() {
        assert!(Python.needs("input = __import__('sys').stdin.readline").unwrap().trees.is_empty());
        assert!(!Python.needs("f\"{__import__('a' + b)}\"").unwrap().trees.is_empty());
    }
}
