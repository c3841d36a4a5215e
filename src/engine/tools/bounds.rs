//! Which of its variables' bounds an input reaches, as validators report that.

use crate::build::Program;
use crate::files;

pub const FILE: &str = "bounds.txt";

/// What one validator saw of one variable in one input.
#[derive(Debug, PartialEq)]
pub struct Reach {
    pub variable: String,
    /// For the minimum and then the maximum: whether it is reached, and its value if that is told.
    pub bounds: [(bool, Option<String>); 2],
}

/// The flag by which a validator is given a file to report to. Any other validator may count its arguments.
pub fn flag(program: &Program) -> Option<&'static str> {
    let knows_flag = |path| files::read_text(path).is_ok_and(|text| text.contains("constraints_file"));
    if program.is_built_on_testlib() {
        Some("--testOverviewLogFileName")
    } else {
        program.sources.iter().any(|(_, path)| knows_flag(path)).then_some("--constraints_file")
    }
}

pub fn parse(report: &str) -> Vec<Reach> {
    report.lines().filter_map(|line| of_testlib(line).or_else(|| of_bapctools(line))).collect()
}

/// Such as `"n": min-value-hit`.
fn of_testlib(line: &str) -> Option<Reach> {
    let (variable, hits) = line.strip_prefix('"')?.rsplit_once("\":")?;
    Some(Reach {
        variable: variable.into(),
        bounds: ["min-value-hit", "max-value-hit"].map(|word| (hits.contains(word), None)),
    })
}

/// A place, a name, whether each bound is reached, the least and the greatest seen, and the two bounds.
fn of_bapctools(line: &str) -> Option<Reach> {
    let words: Vec<_> = line.split_whitespace().collect();
    let [_, ref name @ .., at_least @ ("0" | "1"), at_most @ ("0" | "1"), _, _, least, most] = words[..]
    else {
        return None;
    };
    let bounds = [(at_least, least), (at_most, most)].map(|(hit, value)| (hit == "1", Some(value.into())));
    (!name.is_empty()).then(|| Reach { variable: name.join(" "), bounds })
}
