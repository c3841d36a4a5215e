//! `judge listen`: serving the browser extension until Ctrl-C.

use std::convert::Infallible;

use std::time::Duration;

use anyhow::Result;

use crate::cancel::{self, Cancel};

use crate::model::events::{Events, Status};
use crate::{companion, discover, scaffold};

/// How soon Ctrl-C is noticed.
const POLL: Duration = Duration::from_millis(100);

pub fn run(port: u16, language: Option<&str>, events: &Events) -> Result<Infallible> {
    // What would make every request fail is refused at once.
    let settings = discover::settings(&[])?;
    scaffold::starter(&settings, language, false)?;
    scaffold::usual_language::warn_if_missing(&settings, language, events);

    let (address, connections) = companion::listen(port)?;
    cancel::catch_interrupts();
    events.status(Status::Listening { address: address.to_string() });
    loop {
        Cancel::default().check()?;
        if let Ok(stream) = connections.recv_timeout(POLL) {
            events.status(companion::serve(stream, &settings, language));
        }
    }
}
