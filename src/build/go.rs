//! Holds what is particular to Go: embedded files, packages by a relative path, and build tags.

use super::conventions::Conventions;
use super::flags::values_of;
use super::imports::needs::Needs;
use super::plan::BuildPlan;
use crate::config::language::LanguageKind;
use crate::syntax::{self, Code, Import};

pub struct Go;

impl Conventions for Go {
    fn needs(&self, text: &str) -> Option<Needs> {
        let mut needs = Needs::default();
        for patterns in
            syntax::tokens(text, LanguageKind::Go).filter_map(|token| token.text.strip_prefix("//go:embed "))
        {
            for pattern in shlex::split(&patterns.replace('`', "\"")).unwrap_or_default() {
                let pattern = pattern.trim_start_matches("all:");
                if pattern.contains(['*', '?', '[']) {
                    needs.add_tree(".", &format!("{{{pattern},{pattern}/**}}"));
                } else {
                    needs.beside.insert(pattern.into());
                    needs.add_tree(pattern, "**");
                }
            }
        }
        for import in Code::new(text, LanguageKind::Go).imports() {
            if let Import::Package(path) = import
                && path.starts_with('.')
            {
                needs.add_tree(&path, "*.go");
            }
        }
        Some(needs)
    }

    /// Go heeds only its last list of tags.
    fn define_flags(&self, BuildPlan { source, language, .. }: &BuildPlan) -> Vec<String> {
        if source.defines.is_empty() || !language.stock_compile {
            return Vec::new();
        }
        let words: Vec<_> = language.compile.iter().chain(&language.flags).collect();
        let mut tags =
            Vec::from_iter(values_of(&words, "-tags").pop().map(|list| list.trim_start_matches('=')));
        tags.extend(source.defines.iter().map(|define| define.name.as_str()));
        vec![format!("-tags={}", tags.join(","))]
    }
}
