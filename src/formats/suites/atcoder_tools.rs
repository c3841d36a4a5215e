//! atcoder-tools, which gives each problem a folder with `metadata.json`, `in_1.txt` and `out_1.txt`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use serde::Deserialize;

use super::{ATCODER_MEMORY, Suite, paired, read_json, time_limit};
use crate::compare::{Comparison, Spacing, Tolerance};
use crate::files::{self, shown};
use crate::walk;

#[derive(Deserialize)]
struct Metadata {
    problem: Option<Task>,
    sample_in_pattern: String,
    sample_out_pattern: String,
    timeout_ms: Option<f64>,
    judge: Option<Method>,
}

#[derive(Deserialize)]
struct Task {
    contest: Contest,
    problem_id: String,
}

#[derive(Deserialize)]
struct Contest {
    contest_id: String,
}

#[derive(Deserialize)]
struct Method {
    judge_type: String,
    #[serde(default)]
    error_type: ErrorType,
    diff: Option<f64>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ErrorType {
    Absolute,
    Relative,
    #[default]
    AbsoluteOrRelative,
}

/// Other programs have a `metadata.json` too.
pub fn is_metadata(path: &Path) -> bool {
    files::name(path) == "metadata.json"
        && files::read_text(path)
            .is_ok_and(|text| text.contains("\"code_filename\"") || text.contains("\"sample_in_pattern\""))
}

pub fn read(path: &Path) -> Result<Suite> {
    let metadata: Metadata = read_json(path)?;
    let mut suite = Suite::of_file(path);
    suite.limits.time_limit = time_limit(metadata.timeout_ms, path)?;
    suite.usual_memory_limit = Some(ATCODER_MEMORY);
    if let Some(Task { contest, problem_id }) = &metadata.problem {
        suite.url = Some(format!("https://atcoder.jp/contests/{}/tasks/{problem_id}", contest.contest_id));
    }
    suite.comparison = Some(Comparison { spacing: Spacing::Exact, ..Comparison::default() });
    if let Some(method) = &metadata.judge {
        apply(method, path, &mut suite)?;
    }

    let entries = walk::children(files::parent(path))?;
    let answers = BTreeMap::from_iter(matching(&metadata.sample_out_pattern, &entries, path)?);
    suite.tests = paired("atcoder-tools", matching(&metadata.sample_in_pattern, &entries, path)?, answers)?;
    Ok(suite)
}

fn apply(method: &Method, path: &Path, suite: &mut Suite) -> Result<()> {
    match method.judge_type.as_str() {
        "normal" => {}
        "interactive" => suite.is_interactive = true,
        "decimal" => {
            let Some(error) = method.diff.filter(|error| *error >= 0.0) else {
                bail!("{}: a decimal judge needs a `diff` of 0 or more", shown(path));
            };
            let tolerance = match method.error_type {
                ErrorType::Absolute => Tolerance::plain_floats(error, 0.0),
                ErrorType::Relative => Tolerance::plain_floats(0.0, error),
                ErrorType::AbsoluteOrRelative => Tolerance::plain_floats(error, error),
            };
            suite.comparison = Some(Comparison { tolerance: Some(tolerance), ..Comparison::default() });
        }
        other => bail!(
            "{}: the judge type `{other}` is not supported; set it to `normal`, and put a checker beside it if several answers are right",
            shown(path)
        ),
    }
    Ok(())
}

/// The files that a pattern such as `in_*.txt` fits, each with what its `*` stands for.
fn matching<'a>(
    pattern: &str,
    entries: &'a [PathBuf],
    metadata: &Path,
) -> Result<Vec<(&'a str, &'a PathBuf)>> {
    let Some((start, end)) =
        pattern.split_once('*').filter(|(_, end)| !end.contains('*') && !pattern.contains('/'))
    else {
        bail!("{}: the pattern \"{pattern}\" must be a file's name with one `*`", shown(metadata));
    };
    let fit = |path: &'a PathBuf| Some((files::name(path).strip_prefix(start)?.strip_suffix(end)?, path));
    Ok(entries.iter().filter_map(fit).collect())
}
