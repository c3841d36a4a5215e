//! Whether a problem is fit to give verdicts: its chosen tests are fresh, and have the answers that they need.
//!
//! What is misspelt never gets this far, since a problem's reader refuses it.

mod freshness;

use anyhow::{Result, bail};

use crate::compare::{Spacing, numbers_only};
use crate::engine::checker::unanswered_tests;
use crate::engine::data::Data;
use crate::engine::prepared::Prepared;
use crate::files::shown;
use crate::formats::native;
use crate::model::events::Events;
use crate::model::flaw::{Flaw, FlawKind, Lack, Unsound};
use crate::text::{clip, visible};

/// What a command makes of a problem, which decides how sound the problem must be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// The user sees each test's verdict, so one that is worth no points may go unchecked.
    Verdicts,
    /// The result is marks or a package, in which nobody would notice a test that checks nothing.
    HandingOver,
    /// The command lists the problem's [`flaws`] itself.
    Inspection,
}

pub(super) fn check(prepared: &Prepared, purpose: Purpose, events: &Events) -> Result<()> {
    if purpose == Purpose::Inspection {
        return Ok(());
    }
    let flaws = flaws(prepared, purpose, events)?;
    if !flaws.is_empty() {
        bail!(Unsound { flaws, target: target_to_regenerate(prepared) });
    }
    Ok(())
}

pub fn flaws(prepared: &Prepared, purpose: Purpose, events: &Events) -> Result<Vec<Flaw>> {
    let mut flaws = freshness::flaws(prepared, events)?;
    flaws.extend(answers_with_words(prepared)?);
    let problem = prepared.problem();
    if let Some((mut unanswered, lack)) = unanswered_tests(prepared)? {
        // Such a test is shown as not checked, or as JE. Only a score, or an AC that was not earned, would be wrong.
        if purpose == Purpose::Verdicts && lack != Lack::CheckerAcceptsEmptyOutput {
            unanswered.retain(|test| problem.scoring.has_points() && problem.counts_for_points(test));
        }
        let kind = FlawKind::NoAnswer { lack, has_reference: problem.authoring.reference.is_some() };
        flaws.extend(unanswered.iter().map(|test| Flaw { test: test.name.clone(), kind: kind.clone() }));
    }

    // Each verdict is still right without a test that lies unread. A score, marks or a package would lack it for good.
    let tests = problem.tests_folder().unwrap_or(&problem.folder);
    if purpose != Purpose::Verdicts || problem.scoring.has_points() {
        flaws.extend(problem.unread_inputs.iter().map(|input| Flaw {
            test: shown(input),
            kind: FlawKind::Unread { input: input.clone(), tests: tests.into() },
        }));
    } else if let Some(input) = problem.unread_inputs.first() {
        events.warn(format!(
            "{} is not run; if it is a test of {}, move it into {}/",
            shown(input),
            problem.id,
            shown(tests)
        ));
    }
    Ok(flaws)
}

/// Finds the answers that `compare = "numbers"` cannot check. Nothing tells a label from a word that matters.
fn answers_with_words(prepared: &Prepared) -> Result<Vec<Flaw>> {
    let mut flaws = Vec::new();
    for test in prepared.chosen_tests().filter(|test| test.options.comparison.spacing == Spacing::Numbers) {
        if let Some(path) = test.answer.as_deref().filter(|_| prepared.problem().compares_outputs())
            && let answer = prepared.for_comparison(&Data::raw(path)?)?.head(u64::MAX)?
            && let Some(token) = numbers_only::obstacle(&answer)
        {
            flaws.push(Flaw {
                test: test.name.clone(),
                kind: FlawKind::NotNumbers(clip(&visible(token), 30)),
            });
        }
    }
    Ok(flaws)
}

/// Returns the target with which `judge gen` repairs this problem, if it can.
pub fn target_to_regenerate(prepared: &Prepared) -> Option<String> {
    let problem = prepared.problem();
    problem.tests_folder().map(|_| native::target_word(problem, prepared.session().settings()))
}
