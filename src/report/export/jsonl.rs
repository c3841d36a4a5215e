//! The end of a stream of events. The console has written the others as they came.

use anyhow::Result;
use serde::Serialize;

use super::json;
use crate::model::events::Event;
use crate::model::results::SCHEMA;
use crate::report::console::Console;
use crate::report::result::{ExitStatus, HasRuns};

#[derive(Serialize)]
struct LastEvent<T> {
    #[serde(flatten)]
    event: Event,
    #[serde(flatten)]
    conclusion: T,
}

pub fn ending(result: &impl HasRuns, console: &mut Console) -> Result<Vec<u8>> {
    for error in &result.report().errors {
        console.stream_error(error);
    }
    let ok = matches!(result.exit(), ExitStatus::AsExpected);
    json::line(&LastEvent { event: Event::Done { schema: SCHEMA, ok }, conclusion: result.conclusion() })
}
