//! A test with no expected output would make a whole class's marks wrong, and look like any other.

use anyhow::Result;

use crate::engine::Prepared;
use crate::engine::prepare::soundness::{self, Purpose};
use crate::model::events::Events;

pub fn check(prepared: &Prepared, events: &Events) -> Result<()> {
    soundness::check(prepared, Purpose::HandingOver, events)
}
