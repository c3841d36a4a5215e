//! `judge listen`.

use anyhow::Result;

use crate::commands::listen;
use crate::model::events::Events;
use crate::report::{ExitStatus, present};

#[derive(clap::Args)]
pub struct Args {
    /// The port; the extension posts to this one unless told otherwise, and 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
    /// The language of new solutions [default: `language` in judge.toml, else the first installed of rust, cpp and python]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
    /// What goes to stdout; jsonl is for editors
    #[arg(long, default_value = "human")]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Human,
    Jsonl,
}

pub fn main(args: Args) -> Result<ExitStatus> {
    let listen = |events: &Events| listen::run(args.port, args.lang.as_deref(), events);
    let Err(error) = match args.format {
        Format::Human => present::events_of(listen),
        Format::Jsonl => present::event_stream(listen),
    };
    Err(error)
}
