//! `judge clean`.

use anyhow::Result;

use crate::commands::clean;
use crate::report::{ExitStatus, present};

pub fn main() -> Result<ExitStatus> {
    present::plain(|_| clean::run())
}
