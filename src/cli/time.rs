//! `judge time`.

use anyhow::Result;
use serde_json::json;

use super::completions::targets_completer;
use super::flags::{Filters, Judging, Output, Running};
use crate::cancel::Cancel;
use crate::files::shown;
use crate::model::results::{ProblemError, SCHEMA};
use crate::report::console::Console;
use crate::report::doc::Doc;
use crate::report::html::Note;
use crate::report::{Format, json, setting};
use crate::units::show_millis;
use crate::workflow::prepare::Prepared;
use crate::workflow::timing::{self, Timed};

#[derive(clap::Args)]
pub struct Args {
    /// Problem ids, folders, packages or source files [default: the problem you are in, else all]
    #[arg(value_name = "TARGET", add = targets_completer())]
    targets: Vec<String>,
    /// Store the proposed limit in problem.toml
    #[arg(long)]
    write: bool,
    /// How often each of the slowest tests is run
    #[arg(long, value_name = "N", default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..=1000))]
    repeat: u16,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    judging: Judging,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: &Args) -> Result<u8> {
    let console = Console::new(false);
    args.output.guard(&console, || {
        let (session, sink) = (
            args.running.session(&args.targets, Cancel::default(), &console)?,
            &|event: crate::model::results::Event| console.handle(event),
        );
        let prepared = Prepared::new(
            &session,
            session.targets(&args.targets, true)?,
            &args.judging.selection(&args.filters),
            sink,
        )?;
        let mut timed =
            timing::run(&session, &prepared, args.repeat.into(), args.output.html.is_some(), sink)?;
        console.hide_status();
        for (index, (info, times)) in
            timed.report.problems.iter().zip(&timed.problems).enumerate().filter(|_| args.output.is_human())
        {
            let mut doc = Doc::default();
            setting::times(if index == 0 { &mut doc } else { doc.end() }, info, times);
            console.print(&doc);
        }
        if args.write {
            write_limits(&prepared, &mut timed, &console);
        }
        timed.report.errors.iter().for_each(|error| console.error(error));
        deliver(args, &timed, &console)
    })
}

fn write_limits(prepared: &Prepared, timed: &mut Timed, console: &Console) {
    for times in &timed.problems {
        let problem =
            prepared.problems.iter().map(|ready| &ready.problem).find(|problem| problem.id == times.problem);
        let (Some(problem), Some(limit)) = (problem, times.suggested_time_limit_ms) else { continue };
        let written = match problem.tests_folder().is_none() {
            true => Err(anyhow::anyhow!("--write never changes a package in another format")),
            false => timing::write_limit(&problem.folder, limit),
        };
        match written {
            Ok(path) => console.note(&format!("wrote the limit to {}", shown(&path))),
            Err(error) => timed.report.errors.push(ProblemError::new(&problem.id, error)),
        }
    }
}

fn deliver(args: &Args, Timed { problems, report }: &Timed, console: &Console) -> Result<u8> {
    let note = |times: &timing::ProblemTimes| Note {
        problem: times.problem.clone(),
        kind: if times.suggested_time_limit_ms.is_some() { "proposed" } else { "warning" },
        text: times
            .suggested_time_limit_ms
            .map(|limit| format!("a limit of {}: ", show_millis(limit as f64)))
            .unwrap_or_default()
            + &times.message,
    };
    let is_settled = problems.iter().all(|times| times.suggested_time_limit_ms.is_some());
    let ok = is_settled && report.errors.is_empty();
    let mut output = Output { format: args.output.format, html: args.output.html.clone() };
    if output.format == Format::Json {
        console.print_bytes(&json(
            &json!({"schema": SCHEMA, "ok": ok, "errors": report.errors, "problems": problems}),
        )?);
        output.format = Format::Human;
    }
    output.deliver(console, report, json!({}), &problems.iter().map(note).collect::<Vec<_>>())?;
    Ok(if report.errors.is_empty() { u8::from(!ok) } else { super::TROUBLE })
}
