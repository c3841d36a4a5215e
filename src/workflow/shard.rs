//! Splitting a run over machines.

use std::path::Path;
use std::str::FromStr;

use anyhow::Result;

use crate::cache::Key;
use crate::engine::prepare::select::{Choice, Selection};
use crate::engine::session::Session;
use crate::model::Source;
use crate::model::groups::{Aggregate, Group};
use crate::model::results::Shard;
use crate::model::task::{Communication, Task};
use crate::{files, walk};

pub(super) const SHARD_LIMIT: usize = 100_000;

#[derive(Clone, Copy, Debug)]
pub struct Share {
    /// From 1.
    pub index: usize,
    pub count: usize,
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers =
            text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        match numbers {
            Some((index, count)) if (1..=count).contains(&index) && count <= SHARD_LIMIT => {
                Ok(Self { index, count })
            }
            _ => Err(format!("write K/N, with K from 1 to N and N at most {SHARD_LIMIT}")),
        }
    }
}

/// Deals the (problem, solution) pairs out in turn, and keeps this shard's.
pub(super) fn keep_share(
    session: &Session,
    choices: &mut Vec<Choice>,
    share: Share,
    selection: &Selection,
) -> Result<Shard> {
    let fingerprint = fingerprint(session, choices, selection)?;
    let mut positions = Vec::new();
    let mut position = 0;
    for choice in choices.iter_mut() {
        for solution in std::mem::take(&mut choice.solutions) {
            if position % share.count + 1 == share.index {
                choice.solutions.push(solution);
                positions.push(position);
            }
            position += 1;
        }
    }
    choices.retain(|choice| !choice.solutions.is_empty());
    Ok(Shard { index: share.index, count: share.count, fingerprint, positions })
}

/// Covers what decides verdicts and is the same on every machine: no path, date or time factor.
///
/// Shards merge only if it is equal, so a change here parts them from those of earlier releases.
fn fingerprint(session: &Session, choices: &[Choice], selection: &Selection) -> Result<String> {
    let mut key = Key::default();
    key.add([u8::from(selection.checked), u8::from(session.builder.untrusted)]).add_all(&selection.language);
    for language in session.settings().languages.all() {
        key.add_all(language.compile.iter().skip(1).chain(&language.flags));
        // What is not set adds nothing, here and below.
        if let Some(edition) = &language.edition {
            key.add(&edition.0);
        }
        if let Some(standard) = &language.standard {
            key.add(&standard.0);
        }
    }
    for define in &selection.defines {
        key.add(define.to_string());
    }
    for (name, value) in &selection.variables {
        key.add(name).add(value);
    }

    for Choice { problem, tests, solutions, .. } in choices {
        let groups: Vec<_> = problem.groups.iter().map(group_text).collect();
        key.add(&problem.id).add(format!(
            "{:?} {:?} [{}]",
            problem.limits,
            problem.derived_limit,
            groups.join(", ")
        ));
        if let Some(objective) = problem.objective {
            key.add(format!("{objective:?}"));
        }
        for &index in tests {
            let test = &problem.tests[index];
            key.add(&test.name).add(format!("{:?}", test.options.comparison));
            if let Some(limit) = test.time_limit {
                key.add(format!("{limit:?}"));
            }
            key.add_all(test.recipe.iter().flat_map(|recipe| &recipe.args));
            for path in test.input.iter().chain(&test.answer) {
                add_files(&mut key, path)?;
            }
        }
        for answer in &problem.other_answers {
            key.add(&answer.input_hash).add(&answer.output);
        }
        for (_, source) in problem.judging_tools() {
            add_files(&mut key, &source.path)?;
        }
        if let Some(generator) = &problem.authoring.generator {
            add_files(&mut key, &generator.path)?;
        }
        for path in problem.provided.graders.iter().flat_map(|graders| graders.files()) {
            add_files(&mut key, path)?;
        }
        if let Task::Communication(Communication { processes, pipes, .. }) = problem.task {
            key.add(format!("{processes} {pipes:?}"));
        }
        // One that makes no test decides nothing.
        let is_used = |source: &&Source| {
            problem.tests.iter().any(|test| test.recipe.as_ref().is_some_and(|it| it.generator == **source))
        };
        for generator in problem.authoring.generators.iter().filter(is_used) {
            add_files(&mut key, &generator.path)?;
        }
        for &index in solutions {
            let solution = &problem.solutions[index];
            add_files(key.add(&solution.label), &solution.source.path)?;
            if let Some(site) = solution.source.rules.site {
                key.add(site.name());
            }
        }
    }
    Ok(key.name())
}

/// A group without the path of its scorer, spelt as every release has spelt it.
fn group_text(group: &Group) -> String {
    let Group {
        name,
        parent,
        members,
        aggregate,
        verdict_rule,
        accept_if_any,
        stop_at_failure,
        ignored,
        requires,
        max_points,
        // These follow from the members and the points.
        included_worth: _,
        included_in: _,
        // It decides no verdict.
        is_public: _,
    } = group;
    let (aggregate, args) = match aggregate {
        Aggregate::Custom(scorer) => ("Custom".into(), &scorer.args[..]),
        built_in => (format!("{built_in:?}"), &[][..]),
    };
    format!(
        "Group {{ name: {name:?}, parent: {parent:?}, members: {members:?}, aggregate: {aggregate}, \
         verdict_rule: {verdict_rule:?}, accept_if_any: {accept_if_any}, stop_at_failure: {stop_at_failure}, \
         ignored: {ignored}, requires: {requires:?}, max_points: {max_points:?}, grader_args: {args:?} }}"
    )
}

fn add_files(key: &mut Key, path: &Path) -> Result<()> {
    let paths = if path.is_dir() { walk::files_below(path)? } else { vec![path.into()] };
    for file in paths {
        let is_written_by_cargo = files::name(&file) == "Cargo.lock" || file.starts_with(path.join("target"));
        if !is_written_by_cargo {
            // An unreadable file is reported by the shard that needs it.
            _ = key.add_content(&file);
        }
    }
    Ok(())
}
