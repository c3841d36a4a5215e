//! What was found at full size.

use std::fmt::{self, Display, Formatter};

use crate::model::full_size::FullSizeRun;
use crate::model::verdict::Verdict;
use crate::text::{counted, test_name};
use crate::units::{KIB, show_millis, show_size};

pub const INCOMPLETE_SPEC: &str =
    "the spec has a `# not understood` line, so this input may be illegal, and this fails nothing";

/// Names what was found. An output that only differs from the reference's is not called wrong.
pub fn finding(run: &FullSizeRun) -> String {
    if run.disputed { "a disagreement with the reference".into() } else { run.verdict.to_string() }
}

/// Says which input it is.
pub fn place(run: &FullSizeRun) -> String {
    match run.sizes.as_str() {
        _ if run.is_test => format!("on {}", test_name(&run.name)),
        "" => format!("at full size ({})", run.name),
        sizes => format!("at full size ({}, {sizes})", run.name),
    }
}

/// Says why something that was found fails nothing.
pub fn excuse(run: &FullSizeRun) -> &'static str {
    if run.verdict == Verdict::Ran {
        "only the checked build stops at this, and it may be meant, so it fails nothing"
    } else {
        INCOMPLETE_SPEC
    }
}

/// Says what was tried, where nothing failed.
pub fn summary(runs: &[FullSizeRun]) -> Option<String> {
    let runs: Vec<_> = runs.iter().filter(|run| !run.is_test).collect();
    let slowest = runs.iter().max_by(|a, b| a.cpu_ms.unwrap_or(0.0).total_cmp(&b.cpu_ms.unwrap_or(0.0)))?;
    let mut text =
        format!("{} ran; the slowest took {}", counted(runs.len(), "input"), show_millis(slowest.cpu_ms?));
    if let Some(kib) = runs.iter().filter_map(|run| run.memory_kib).max() {
        text += &format!(
            " {}, and none more than {}",
            place(slowest).replace("at full size ", ""),
            show_size(kib.saturating_mul(KIB))
        );
    }
    let share = |count: usize| if count == runs.len() { "all".into() } else { count.to_string() };
    text += &match runs.iter().filter_map(|run| run.answered_by.as_ref()).collect::<Vec<_>>()[..] {
        [] => "\nno output was compared".into(),
        [reference, ref others @ ..] => format!("\n{} agreed with {reference}", share(others.len() + 1)),
    };
    match runs.iter().filter(|run| run.checked_build).count() {
        0 => text += ", and none ran in a checked build",
        count => text += &format!(", and {} ran in the checked build", share(count)),
    }
    Some(text)
}

impl Display for FullSizeRun {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} {}: {}\nthe input is {}", finding(self), place(self), self.explanation, self.input)
    }
}
