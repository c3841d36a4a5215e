//! `judge listen`: serving the browser extension until Ctrl-C.

use std::convert::Infallible;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::Result;

use crate::cancel::{self, Cancel};
use crate::companion::{self, Received};
use crate::discover;
use crate::model::events::{Events, Status};
use crate::scaffold;

/// How soon Ctrl-C is noticed.
const POLL: Duration = Duration::from_millis(100);

pub fn run(port: u16, language: Option<&str>, events: &Events) -> Result<Infallible> {
    // What would make every request fail is refused at once.
    let settings = discover::settings(&[])?;
    scaffold::starter(&settings, language, false)?;

    let listeners = companion::bind(port)?;
    cancel::catch_interrupts();
    events.status(Status::Listening { address: listeners[0].local_addr()?.to_string() });
    let (arrived, connections) = mpsc::sync_channel(0);
    for listener in listeners {
        let arrived = arrived.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if arrived.send(stream).is_err() {
                    return;
                }
            }
        });
    }

    loop {
        Cancel::default().check()?;
        let Ok(stream) = connections.recv_timeout(POLL) else { continue };
        events.status(match companion::serve(stream, &settings, language) {
            Ok(Received { id, title, samples, solution, remarks }) => {
                Status::Received { id, title, samples, solution, remarks }
            }
            Err(error) => Status::RequestRefused { message: format!("{error:#}") },
        });
    }
}
