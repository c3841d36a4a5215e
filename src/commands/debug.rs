//! The `judge debug` command.
