//! A solution that is a set of outputs. Nothing runs; each test's file is looked up.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;

use crate::engine::attempt::{Attempt, Execution};
use crate::engine::data::Data;
use crate::exec::pool::Slot;
use crate::exec::{Exit, RunOutcome, Spool, Stop};
use crate::formats::outputs::EXPECT_FILE;
use crate::model::cause::Cause;
use crate::model::decision::Decision;
use crate::model::verdict::Verdict;
use crate::walk;

/// `files` are the set's, each with its name in it.
pub fn execute(slot: &mut Slot, attempt: &Attempt, files: &[(String, PathBuf)]) -> Result<Execution> {
    let mut outcome = RunOutcome {
        exit: Exit::Code(0),
        stopped: None,
        cpu: Some(Duration::ZERO),
        kernel_cpu: None,
        wall: Duration::ZERO,
        memory: None,
        stderr: Vec::new(),
        denied: None,
        left_files: false,
    };
    let output = Spool::create(slot.new_path("out"))?;
    let name = &attempt.case.test.name;
    let all_tests: Vec<_> = attempt.prepared.problem().tests.iter().map(|test| test.name.as_str()).collect();

    let decision = match files_for(name, &all_tests, files)[..] {
        [] => Some(Decision::new(
            Verdict::Wa,
            Cause::MissingOutput { name: format!("{name}.out"), unused: unused(&all_tests, files) },
        )),
        [(_, path)] if walk::size(path) > attempt.runnable.limits.output => {
            outcome.stopped = Some(Stop::Output);
            attempt.failure(&outcome)
        }
        [(_, path)] => {
            // People save these in editors, whatever the package's own files are like.
            let text = attempt.prepared.session().cleaner.clean(Data::raw(path)?)?;
            std::io::copy(&mut text.reader()?, &mut output.file())?;
            None
        }
        ref several => {
            let names = several.iter().map(|(name, _)| name.clone()).collect();
            Some(Decision::new(Verdict::Wa, Cause::SeveralOutputs(names)))
        }
    };
    Ok(Execution { outcome, output, dialogue: Vec::new(), decision, input_read: None })
}

/// Those that are named for a test, in whatever folder. Its group may be left out if no other test is called so.
fn files_for<'a>(
    test: &str,
    all_tests: &[&str],
    files: &'a [(String, PathBuf)],
) -> Vec<&'a (String, PathBuf)> {
    let is_called = |file: &str, test: &str| {
        let file = format!("/{}", file.to_lowercase());
        spellings(test).iter().any(|name| file.ends_with(name))
    };
    // `large/1.out` is not for the test `1` if there is a test `large/1`.
    let longer: Vec<_> = all_tests.iter().filter(|other| other.ends_with(&format!("/{test}"))).collect();
    let in_full = files
        .iter()
        .filter(|(file, _)| is_called(file, test) && !longer.iter().any(|other| is_called(file, other)));
    let in_full: Vec<_> = in_full.collect();

    let last_part = |name: &str| name.rsplit('/').next().unwrap_or_default().to_lowercase();
    let folder = |name: &str| name.rsplit('/').nth(1).map(str::to_lowercase);
    if !in_full.is_empty()
        || all_tests.iter().any(|other| *other != test && last_part(other) == last_part(test))
    {
        return in_full;
    }
    let is_in_a_group =
        |file: &str| folder(file).is_some() && all_tests.iter().any(|other| folder(other) == folder(file));
    files.iter().filter(|(file, _)| is_called(file, &last_part(test)) && !is_in_a_group(file)).collect()
}

/// The first few that serve no test, one of which may be the missing one.
fn unused(all_tests: &[&str], files: &[(String, PathBuf)]) -> Vec<String> {
    const SEARCHED: usize = 200;
    const NAMED: usize = 3;
    if all_tests.len().max(files.len()) > SEARCHED {
        return Vec::new();
    }
    let used: Vec<_> = all_tests.iter().flat_map(|test| files_for(test, all_tests, files)).collect();
    let rest = files.iter().filter(|file| !used.contains(file) && !file.0.ends_with(EXPECT_FILE));
    rest.take(NAMED).map(|(name, _)| name.clone()).collect()
}

/// Each starts with a slash.
fn spellings(test: &str) -> Vec<String> {
    let test = test.to_lowercase();
    let mut names: Vec<_> = ["out", "ans", "txt", "out.txt"].map(|ending| format!("/{test}.{ending}")).into();
    names.push(format!("/output_{test}.txt"));
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_serves_only_the_test_that_it_is_named_for() {
        let names =
            ["mine/1.OUT", "mine/large/1.out", "output_7.txt", "17.out", "2.out", "old/2.ans", "small/7.out"];
        let files = names.map(|name| (name.to_owned(), PathBuf::new()));
        let tests = ["1", "large/1", "small/1", "large/7", "2"];
        let found = tests.map(|test| {
            let found = files_for(test, &tests, &files);
            found.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(" ")
        });
        assert_eq!(found, ["mine/1.OUT", "mine/large/1.out", "", "output_7.txt", "2.out old/2.ans"]);
    }
}
