//! Making an input.

use std::io::{self, Read, Write};
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::spec::{self, Unmade};
use crate::engine::prepared::Prepared;
use crate::exec::Spool;
use crate::exec::pool::Slot;
use crate::files;
use crate::input::spec::generate::Order;
use crate::model::cause::ToolError;
use crate::model::task::Role;
use crate::model::{Recipe, Test};

const TIME_LIMIT: Duration = Duration::from_secs(120);

/// Follows a recipe. The input is written to `into`, unless the generator makes a file of it.
/// A spec makes it under the constraints of the groups of `test`.
pub fn run(prepared: &Prepared, slot: &mut Slot, recipe: &Recipe, test: &Test, into: Spool) -> Result<Spool> {
    if recipe.generator.is_spec() {
        let order = Order::from_words(&recipe.args).map_err(anyhow::Error::msg)?;
        let generated = spec::generate(prepared, slot, &*prepared.spec_in(&recipe.generator)?, order, test)?;
        if generated.is_reduced && order.shape.has_fixed_sizes() {
            bail!(Unmade::TooSmall(order));
        }
        into.file().write_all(&generated.input)?;
        return Ok(into);
    }
    let input = follow(prepared, slot, recipe, into);
    slot.tidy();
    input
}

fn follow(prepared: &Prepared, slot: &mut Slot, recipe: &Recipe, into: Spool) -> Result<Spool> {
    let program = super::build(prepared, slot, Role::Generator, &recipe.generator)?;
    let run_spec = super::run_spec(&program, &recipe.args, TIME_LIMIT, Vec::new());
    let mut stdin = Spool::empty()?;
    if let Some((name, text)) = &recipe.given_file {
        slot.provide(name, text.as_bytes())?;
        stdin = Spool::holding(text.as_bytes())?;
        // AtCoder's generator expects the folder that its makers ship.
        files::make_folder(files::parent(&slot.scratch_file(recipe.file.as_deref().unwrap_or(name))?))?;
    }
    let outcome = super::run(prepared, slot, run_spec, &stdin, &into)?;
    if !outcome.succeeded() {
        let failure = super::failure(&program, &outcome, TIME_LIMIT);
        let (path, args) = (recipe.generator.path.clone(), recipe.args.clone());
        bail!(ToolError::Generator { path, args, failure });
    }

    if let Some([header, footer]) = recipe.frame.as_deref() {
        let framed = Spool::create(slot.new_path("in"))?;
        io::copy(&mut header.chain(into.rewound()?).chain(&footer[..]), &mut framed.file())?;
        return Ok(framed);
    }
    let Some(name) = &recipe.file else { return Ok(into) };
    let written =
        slot.written_file(name).with_context(|| format!("the generator did not write the file {name}"))?;
    Spool::adopt(&written, slot.new_path("in"))
}
