//! `judge listen`.

use std::sync::mpsc;

use anyhow::Result;

use crate::cancel::{self, Cancel};
use crate::report::console::Console;
use crate::report::doc::{BOLD, DIM, Doc, GOOD, WARY};
use crate::text::counted;
use crate::workflow::{companion, scaffold};

#[derive(clap::Args)]
pub struct Args {
    /// The port; the extension posts to this one unless told otherwise, and 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
    /// The language of new solutions [default: `language` in judge.toml, else rust]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
}

pub fn main(args: &Args) -> Result<u8> {
    let (console, settings) = (Console::new(false), super::flags::settings(&[])?);
    scaffold::workspace(&settings)?;
    scaffold::starter(&settings, args.lang.as_deref(), false)?;
    let listeners = companion::bind(args.port)?;
    cancel::catch_interrupts();
    console.note(&format!(
        "listening on {}; click Competitive Companion's button on a problem or a contest",
        listeners[0].local_addr()?
    ));
    let (arrived, connections) = mpsc::sync_channel(0);
    for listener in listeners {
        let arrived = arrived.clone();
        std::thread::spawn(move || listener.incoming().flatten().try_for_each(|stream| arrived.send(stream)));
    }
    loop {
        Cancel::default().check()?;
        let Ok(stream) = connections.recv_timeout(std::time::Duration::from_millis(100)) else { continue };
        let mut doc = Doc::default();
        match companion::serve(stream, &settings, args.lang.as_deref()) {
            Err(error) => console.remark(doc.labelled(0, WARY.bold(), "warning:", &format!("{error:#}"))),
            Ok(received) => {
                let (style, state) = received.samples.map_or((DIM, "is there already".into()), |count| {
                    (GOOD, format!("created with {}", counted(count, "sample")))
                });
                doc.add(BOLD, &received.id).spaces(2).text(&received.title).spaces(2).add(style, state).end();
                received.remarks.iter().for_each(|remark| _ = doc.spaces(2).add(WARY, remark).end());
                console.print(&doc);
            }
        }
    }
}
