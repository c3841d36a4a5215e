//! `judge export`: writes one problem as an ICPC package.

use anyhow::{Result, bail};

use crate::discover::Tests;
use crate::engine::prepare::select;
use crate::engine::scope::Scope;
use crate::export::{self, ExportOptions, Exported};
use crate::files::{self, shown};
use crate::model::events::Events;

pub fn run(scope: &Scope, options: &ExportOptions, events: &Events) -> Result<Exported> {
    export::check_destination(&options.output, options.force)?;
    let session = scope.open(events)?;
    let problem = session.targets(&scope.targets, Tests::Required)?.warned(events).only_problem()?;
    if let Some(tests) = problem.tests_folder()
        && files::absolute(&options.output)?.starts_with(tests)
    {
        bail!("a package in {} would be read as the problem's tests; give -o another place", shown(tests));
    }
    select::warn_of(&problem, events);
    let choice = scope.selection.apply_to(&session, problem);
    if choice.solutions.is_empty() && !scope.selection.solutions.is_empty() {
        bail!("no solution matches `{}`", scope.selection.solutions.join("`, `"));
    }
    export::write(&session, choice, options, events)
}
