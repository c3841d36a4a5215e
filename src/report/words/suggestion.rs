//! Words what to change in a problem, where a failure may not be the solution's fault.

use std::path::Path;

use crate::files::shown;
use crate::model::cause::ProblemChange;
use crate::text::{Lookalike, printable};

/// `file` holds the problem's settings; a package has none.
pub fn advice(change: &ProblemChange, file: Option<&Path>) -> String {
    let file = file.map(|path| printable(shown(path)));
    let (flag, key) = match change {
        ProblemChange::IgnoreCase => ("--ignore-case".into(), "ignore_case = true".into()),
        ProblemChange::Tolerance(exponent) => {
            (format!("--tolerance 1e-{exponent}"), format!("tolerance = 1e-{exponent}"))
        }
        ProblemChange::Checker(advice) => {
            return format!(
                "if the statement allows several outputs, only a checker can tell whether this is one; {advice}"
            );
        }
        ProblemChange::Interactor(advice) => {
            return format!(
                "a written dialogue allows only its own queries; for others, use --by-hand or an interactor: {advice}"
            );
        }
        ProblemChange::Files { input_file, output_file } => return for_files(input_file, output_file, file),
    };
    let or_by_key = file.map(|file| format!(", or put `{key}` at the top of {file}")).unwrap_or_default();
    format!("if the statement allows that, use `{flag}`{or_by_key}")
}

fn for_files(input_file: &Option<String>, output_file: &Option<String>, file: Option<String>) -> String {
    let (mut deeds, mut keys) = (Vec::new(), Vec::new());
    for (verb, key, name) in [("reads", "input_file", input_file), ("writes", "output_file", output_file)] {
        if let Some(name) = name {
            deeds.push(format!("{verb} the file {name}"));
            keys.push(format!("`{key} = \"{name}\"`"));
        }
    }
    let remedy = match file {
        Some(file) => {
            format!("if the problem asks for that, put {} at the top of {file}", keys.join(" and "))
        }
        None => "this package wants stdin and stdout".into(),
    };
    format!("it {}; {remedy}", deeds.join(" and "))
}

pub fn odd_character(character: char, path: &Path, line: usize) -> String {
    let Lookalike { name, plain } = Lookalike::of(character).unwrap_or_default();
    let remedy = match plain {
        "" => "delete it".into(),
        " " => "replace it with a plain space".into(),
        plain => format!("replace it with `{plain}`"),
    };
    format!("{}:{line} holds {name} (U+{:04X}); {remedy}", printable(shown(path)), u32::from(character))
}
