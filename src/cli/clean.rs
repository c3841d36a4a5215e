//! `judge clean`.

use anyhow::Result;

use crate::report::{ExitStatus, present};
use crate::workflow::clean;

pub fn main() -> Result<ExitStatus> {
    present::plain(|_| clean::run())
}
