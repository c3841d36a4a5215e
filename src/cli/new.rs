//! `judge init` and `judge new`.

use std::path::PathBuf;

use anyhow::Result;

use crate::files::{self, shown};
use crate::report::console::Console;
use crate::report::doc::{BOLD, DIM, Doc, GOOD};
use crate::text::shell_word;
use crate::workflow::scaffold::{self, Written};

const LISTED_FILES: usize = 12;

#[derive(clap::Args)]
pub struct InitArgs {
    /// The folder
    #[arg(default_value = ".")]
    folder: PathBuf,
    /// Also write the bundled problems and solutions
    #[arg(long)]
    examples: bool,
}

#[derive(clap::Args)]
pub struct Args {
    /// The problem's id, such as sum or abc300/a
    id: String,
    /// The solution's language [default: `language` in judge.toml, else rust]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// Add a generator, for `stress` and `gen`
    #[arg(long)]
    generator: bool,
    /// Add a validator of inputs
    #[arg(long)]
    validator: bool,
    /// Add a checker, for problems with many right answers
    #[arg(long)]
    checker: bool,
    /// Add an interactor
    #[arg(long)]
    interactor: bool,
}

fn report(written: &Written, next: &str) -> Result<u8> {
    let (console, mut doc) = (Console::new(false), Doc::default());
    for (paths, style, word) in [(&written.created, GOOD, "created"), (&written.kept, DIM, "kept existing")] {
        match paths.len() > LISTED_FILES {
            true => _ = doc.add(style, word).text(format!(" {} files", paths.len())).end(),
            false => paths.iter().for_each(|path| _ = doc.add(style, word).spaces(1).text(shown(path)).end()),
        }
    }
    console.print(doc.add(DIM, "next: ").add(BOLD, next).end());
    console.finish().map(|()| 0)
}

pub fn init(args: &InitArgs) -> Result<u8> {
    let folder = files::absolute(&args.folder)?;
    let written = scaffold::init(&folder, args.examples)?;
    let change_folder =
        Some(shown(&folder)).filter(|path| path != ".").map(|path| format!("cd {} && ", shell_word(&path)));
    report(
        &written,
        &(change_folder.unwrap_or_default() + if args.examples { "judge run q58" } else { "judge new ID" }),
    )
}

pub fn main(args: &Args) -> Result<u8> {
    let tools = [
        ("generator", args.generator),
        ("validator", args.validator),
        ("checker", args.checker),
        ("interactor", args.interactor),
    ];
    let tools: Vec<_> = tools.into_iter().filter_map(|(name, wanted)| wanted.then_some(name)).collect();
    let written =
        scaffold::new_problem(&super::flags::settings(&[])?, &args.id, args.lang.as_deref(), &tools)?;
    report(&written, &format!("judge run {}", shell_word(&args.id)))
}
