//! Finds what a source imports. Nothing in a comment or a string counts.

use super::code::Code;
use super::lexer::is_word_character;
use super::{Import, c, rust, words};
use crate::config::language::LanguageKind;

/// Each of these functions of Python's takes a module's name.
const IMPORT_FUNCTIONS: [&str; 3] = ["__import__", "import_module", "run_module"];
/// Each of these finds modules by itself, or takes a path.
const SEARCH_FUNCTIONS: [&str; 4] = ["iter_modules", "walk_packages", "run_path", "spec_from_file_location"];

impl Code<'_> {
    pub fn imports(&self) -> Vec<Import> {
        match self.language {
            LanguageKind::Rust => rust::outline(self).imports(),
            LanguageKind::C | LanguageKind::Cpp => c::imports(self.text),
            LanguageKind::Python | LanguageKind::PyPy => {
                let statements = self.places_of(&["import"]).flat_map(|at| python_statement(self, at));
                statements.chain((0..self.tokens.len()).filter_map(|at| python_call(self, at))).collect()
            }
            LanguageKind::Java | LanguageKind::Kotlin => {
                self.places_of(&["import"]).map(|at| jvm_import(self, at)).collect()
            }
            LanguageKind::Go => self.places_of(&["import"]).flat_map(|at| go_imports(self, at)).collect(),
            LanguageKind::JavaScript => {
                (0..self.tokens.len()).filter_map(|at| javascript_import(self, at)).collect()
            }
            LanguageKind::Other => self.text.lines().flat_map(guessed_imports).collect(),
        }
    }

    /// Lists the parts of its strings that may be code which names a file: a hole, or what `exec` is given.
    pub fn embedded_code(&self) -> Vec<String> {
        let hole = if self.language.is_python() { "{" } else { "${" };
        let may_name_file =
            |part: &&str| ["import", "require", "'", "\""].iter().any(|sign| part.contains(sign));
        let parts = self.strings().flat_map(|string| string.split(hole)).filter(may_name_file);
        parts.map(|part| part.replace("\\n", "\n")).collect()
    }
}

/// Reads the statement whose `import` is at `keyword`. `from a import b` gives the module `a.b`.
fn python_statement(code: &Code, keyword: usize) -> Vec<Import> {
    let is_in_name =
        |&at: &usize| code.at(at).starts_with('.') || code.word(at).is_some_and(|word| word != "import");
    let from = (0..keyword).rev().take_while(is_in_name).find(|&at| code.at(at) == "from");
    let package: String = (from.unwrap_or(keyword) + 1..keyword).map(|at| code.at(at)).collect();
    if code.at(keyword + 1) == "*" {
        return vec![Import::Package(package)];
    }

    let dot = if package.is_empty() || package.ends_with('.') { "" } else { "." };
    let mut imports = Vec::new();
    let mut at = keyword + if code.at(keyword + 1) == "(" { 2 } else { 1 };
    while code.word(at).is_some_and(|word| word != "import") {
        let name = code.dotted_name(at);
        imports.push(Import::Module(format!("{package}{dot}{}", name.join("."))));
        at += 2 * name.len();
        at += if code.before(at) == "as" { 2 } else { 0 };
        if code.before(at) != "," {
            break;
        }
    }
    imports
}

fn python_call(code: &Code, at: usize) -> Option<Import> {
    if !IMPORT_FUNCTIONS.contains(&code.at(at)) {
        return SEARCH_FUNCTIONS.contains(&code.at(at)).then_some(Import::Computed);
    }
    let is_name = |name: &&str| name.chars().all(|c| is_word_character(c) || c == '.');
    let only_argument = code.string(at + 2).filter(|_| code.at(at + 1) == "(" && code.at(at + 3) == ")");
    Some(only_argument.filter(is_name).map_or(Import::Computed, |name| Import::Module(name.into())))
}

fn jvm_import(code: &Code, keyword: usize) -> Import {
    let start = keyword + if code.at(keyword + 1) == "static" { 2 } else { 1 };
    let name = if code.before(keyword) == "." { Vec::new() } else { code.dotted_name(start) };
    let import = if code.at(start + 2 * name.len()) == "*" { Import::Package } else { Import::Module };
    import(name.join("."))
}

/// Reads `import "a"`, `import name "a"` or a list of those in brackets.
fn go_imports(code: &Code, keyword: usize) -> Vec<Import> {
    let length = if code.at(keyword + 1) == "(" { code.tokens.len() } else { 2 };
    let places = (keyword + 1..code.tokens.len())
        .take(length)
        .take_while(|&at| ![")", "import"].contains(&code.at(at)));
    places.filter_map(|at| code.string(at)).map(|path| Import::Package(path.into())).collect()
}

fn javascript_import(code: &Code, at: usize) -> Option<Import> {
    let is_loader = ["require", "import"].contains(&code.at(at))
        || (at >= 2 && code.follows(at - 2, &["require", ".", "resolve"]));
    if is_loader && code.at(at + 1) == "(" {
        let path =
            code.string(at + 2).filter(|path| !path.contains("${") && [")", ","].contains(&code.at(at + 3)));
        return Some(path.map_or(Import::Computed, |path| Import::File(path.into())));
    }
    let path = code.string(at + 1).filter(|_| ["import", "from"].contains(&code.at(at)))?;
    Some(Import::File(path.into()))
}

/// In a language that is not built in, any word may be a module's name on a line that looks like an import.
fn guessed_imports(line: &str) -> Vec<Import> {
    let starts =
        ["import ", "from ", "mod ", "pub mod "].iter().any(|start| line.trim_start().starts_with(start));
    if starts || line.contains("require(") || line.contains("} from ") {
        return words(line).map(|word| Import::Module(word.into())).collect();
    }
    let quoted = line.split('"').nth(1).filter(|_| line.contains("include"));
    Vec::from_iter(quoted.map(|path| Import::File(path.into())))
}
