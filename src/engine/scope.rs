//! What a command that judges is to work on: its targets, its filters and the options of its session.

use anyhow::Result;

use crate::discover::Tests;
use crate::engine::prepare::select::{Choice, Selection};
use crate::engine::session::{Session, SessionOptions};
use crate::model::events::Events;
use crate::model::results::ProblemError;

#[derive(Clone)]
pub struct Scope {
    pub targets: Vec<String>,
    pub selection: Selection,
    pub session: SessionOptions,
}

impl Scope {
    pub fn open(&self, events: &Events) -> Result<Session> {
        Session::open(&self.targets, &self.session, events)
    }

    pub fn choose(
        &self,
        session: &Session,
        errors: &mut Vec<ProblemError>,
        events: &Events,
    ) -> Result<Vec<Choice>> {
        self.selection.choose(session, session.targets(&self.targets, Tests::Required)?, errors, events)
    }
}
