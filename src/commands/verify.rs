//! The `judge verify` command.
