//! Carrying a person's edits from one version of a text over to the next, line by line.

use std::ops::Range;

use similar::DiffTag;
use similar::algorithms::{Capture, Replace, myers};

/// Some lines of the original, and what stands in their place.
#[derive(PartialEq)]
struct Hunk<'a> {
    replaced: Range<usize>,
    lines: &'a [&'a str],
}

fn hunks<'a>(original: &[&str], changed: &'a [&'a str]) -> Vec<Hunk<'a>> {
    let mut capture = Replace::new(Capture::new());
    let Ok(()) = myers::diff(&mut capture, original, 0..original.len(), changed, 0..changed.len());
    let changes = capture.into_inner().into_ops().into_iter().filter(|op| op.tag() != DiffTag::Equal);
    changes.map(|op| Hunk { replaced: op.old_range(), lines: &changed[op.new_range()] }).collect()
}

/// Applies both sets of changes to `original`. It returns none if they change the same lines.
pub fn merge(original: &str, edited: &str, new: &str) -> Option<String> {
    let [original, edited, new] = [original, edited, new].map(|text| text.lines().collect::<Vec<_>>());
    let mut all = hunks(&original, &new);
    all.extend(hunks(&original, &edited));
    all.sort_by_key(|hunk| (hunk.replaced.start, hunk.replaced.end));
    all.dedup();

    let (mut merged, mut done) = (Vec::new(), 0);
    for Hunk { replaced, lines } in all {
        merged.extend_from_slice(original.get(done..replaced.start)?);
        merged.extend_from_slice(lines);
        done = replaced.end;
    }
    merged.extend_from_slice(&original[done..]);
    Some(merged.join("\n") + "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_of_other_lines_are_carried_over_and_edits_of_the_same_are_not() {
        let merged = |edited| merge("a\nb\nc\n", edited, "a\nB\nc\n");
        assert_eq!(merged("a\nb\nmine\nc\nend\n").unwrap(), "a\nB\nmine\nc\nend\n");
        assert_eq!(merged("a\nB\nc\n").unwrap(), "a\nB\nc\n");
        assert_eq!(merged("a\nb, mine\nc\n"), None);
    }
}
