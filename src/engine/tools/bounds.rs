//! Which of its variables' bounds an input reaches, as validators report that.

use crate::build::Program;
use crate::files;

pub const FILE: &str = "bounds.txt";

/// What one validator saw of one variable in one input.
pub struct Sighting {
    /// The subtask for whose bounds the input counts.
    pub group: Option<String>,
    pub variable: String,
    /// The minimum comes first, and then the maximum.
    pub bounds: [Bound; 2],
}

#[derive(Clone)]
pub struct Bound {
    pub is_reached: bool,
    /// Not every validator tells the value.
    pub value: Option<String>,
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

pub fn parse(report: &str, group: &Option<String>) -> Vec<Sighting> {
    let variables = report.lines().filter_map(|line| of_testlib(line).or_else(|| of_bapctools(line)));
    variables.map(|(variable, bounds)| Sighting { group: group.clone(), variable, bounds }).collect()
}

/// Reads a line of testlib's, such as `"n": min-value-hit`.
fn of_testlib(line: &str) -> Option<(String, [Bound; 2])> {
    let (variable, hits) = line.strip_prefix('"')?.rsplit_once("\":")?;
    let bounds =
        ["min-value-hit", "max-value-hit"].map(|word| Bound { is_reached: hits.contains(word), value: None });
    Some((variable.into(), bounds))
}

/// BAPCtools gives a place, a name, whether each bound is reached, the least and greatest seen, and the two bounds.
fn of_bapctools(line: &str) -> Option<(String, [Bound; 2])> {
    let words: Vec<_> = line.split_whitespace().collect();
    let [_, ref name @ .., at_least @ ("0" | "1"), at_most @ ("0" | "1"), _, _, least, most] = words[..]
    else {
        return None;
    };
    let bound = |hit, value: &str| Bound { is_reached: hit == "1", value: Some(value.into()) };
    let bounds = [bound(at_least, least), bound(at_most, most)];
    (!name.is_empty()).then(|| (name.join(" "), bounds))
}
