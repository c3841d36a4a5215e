//! Inputs and answers that lie beside a source: `a1.in`, CP Editor's `a_1.ans`, CompetiTest's
//! `a_input0.txt`, or `in1.txt`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Suite, SuiteTest, cached_text};
use crate::cache::Cache;
use crate::files::{self, shown};
use crate::formats::programs::own_name;
use crate::model::test_names::{FileRole, SEPARATORS, file_role};

/// What may stand before a test's number.
const LEAD_INS: [&str; 5] = ["sample", "test", "case", "example", "ex"];
const UNNUMBERED: &str = "test";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct NumberedPair {
    name: String,
    /// An empty input has no file.
    input: Option<PathBuf>,
    answer: Option<PathBuf>,
}

/// The files that have one test's name.
#[derive(Default)]
struct Candidates {
    input: Option<PathBuf>,
    /// This file is called `out` or `output`, which is also what programs call the file that they write.
    output: Option<PathBuf>,
    answer: Option<PathBuf>,
}

/// Returns the pairs by their source's name. The empty name has the pairs that name no source. `near_misses` is told
/// why two files that look like a pair are none.
pub fn by_source<'s>(
    entries: &[PathBuf],
    sources: &'s [PathBuf],
    near_misses: &mut HashMap<String, String>,
) -> BTreeMap<&'s str, Vec<NumberedPair>> {
    let names: HashMap<_, _> =
        sources.iter().map(|source| (own_name(source).to_ascii_lowercase(), own_name(source))).collect();
    let mut tests = BTreeMap::<_, Candidates>::new();
    for path in entries {
        let file = files::name(path).to_ascii_lowercase();
        let Some((source, rest, role, test)) = classify(&file, &names) else { continue };
        if !path.is_file() {
            continue;
        }
        let candidates = tests.entry((source, test)).or_default();
        let place = match role {
            FileRole::Input => &mut candidates.input,
            FileRole::Answer if rest.contains("out") => &mut candidates.output,
            FileRole::Answer => &mut candidates.answer,
        };
        place.get_or_insert_with(|| path.clone());
    }

    let mut found = BTreeMap::<_, Vec<_>>::new();
    for ((source, name), Candidates { input, output, answer }) in tests {
        let stands_alone = |path: &PathBuf| is_an_editors_answer(path, source, &name);
        if input.is_none() && !answer.iter().chain(&output).any(stands_alone) {
            continue;
        }
        if name != UNNUMBERED || answer.is_some() {
            found.entry(source).or_default().push(NumberedPair { name, input, answer: answer.or(output) });
        } else if let Some(output) = output {
            let safe_name = if source.is_empty() { "answer.txt".into() } else { format!("{source}.ans") };
            let cause = format!(
                "{} is not taken for an answer, since a program may have written it; if it is one, rename it to {}",
                shown(&output),
                shown(&output.with_file_name(safe_name))
            );
            near_misses.insert(source.into(), cause);
        }
    }
    // Inputs alone are for trying things by hand.
    found.retain(|_, pairs| pairs.iter().any(|pair| pair.answer.is_some()));
    for pairs in found.values_mut() {
        pairs.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    }
    found
}

/// CompetiTest and CP Editor write no file for an empty input, so their answers are tests by themselves.
fn is_an_editors_answer(path: &Path, source: &str, test: &str) -> bool {
    let names = [format!("{source}_output{test}.txt"), format!("{source}_{test}.ans")];
    test.parse::<u64>().is_ok() && names.iter().any(|name| name == files::name(path))
}

/// The source's name, what follows that, the file's role and the test's name. The longest name that fits
/// wins, so `a12.in` is test 2 of `a1.cpp` if there is one, and else test 12 of `a.cpp`.
fn classify<'f, 's>(
    file: &'f str,
    sources: &HashMap<String, &'s str>,
) -> Option<(&'s str, &'f str, FileRole, String)> {
    for (at, _) in file.char_indices().rev() {
        let (start, rest) = file.split_at(at);
        let source = if start.is_empty() { Some(&"") } else { sources.get(start) };
        if let Some(source) = source
            && let Some((role, name)) = file_role(rest.trim_start_matches(SEPARATORS))
            && is_test_name(&name)
        {
            return Some((source, rest, role, name));
        }
    }
    None
}

/// Whether it is a name such as `1`, `sample-2` or `test03`.
fn is_test_name(name: &str) -> bool {
    let number = LEAD_INS.iter().find_map(|lead_in| name.strip_prefix(lead_in)).unwrap_or(name);
    let number = number.trim_start_matches(SEPARATORS);
    name == UNNUMBERED || (!number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit()))
}

pub fn read(cache: &Cache, pairs: &[NumberedPair]) -> Result<Suite> {
    let mut suite = Suite::default();
    for NumberedPair { name, input, answer } in pairs.iter().cloned() {
        let written_in = answer.clone().filter(|_| input.is_none());
        let input = input.map_or_else(|| cached_text(cache, "", "in"), Ok)?;
        let mut stored = SuiteTest::of_files("beside", name, input, answer);
        stored.test.written_in = written_in;
        suite.tests.push(stored);
    }
    Ok(suite)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn classified(file: &str, sources: &[&'static str]) -> Option<(&'static str, FileRole, String)> {
        let names = sources.iter().map(|name| (name.to_string(), *name)).collect();
        classify(file, &names).map(|(source, _, role, name)| (source, role, name))
    }

    #[test]
    fn a_file_belongs_to_the_longest_source_name_that_fits() {
        let sources = ["a", "a1", "sol", "in_order"];
        for (file, source, name) in [
            ("a2.in", "a", "2"),
            ("a12.in", "a1", "2"),
            ("a_3.in", "a", "3"),
            ("a.in.4", "a", "4"),
            ("sol_input0.txt", "sol", "0"),
            ("in_order_input7.txt", "in_order", "7"),
            ("in1.txt", "", "1"),
            ("sample-2.in", "", "sample-2"),
        ] {
            assert_eq!(classified(file, &sources), Some((source, FileRole::Input, name.into())), "{file}");
        }
        for other in ["b1.in", "a.cpp", "a_notes.in", "config.h.in", "a1.txt"] {
            assert_eq!(classified(other, &sources), None, "{other}");
        }
    }
}
