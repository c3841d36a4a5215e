//! The `judge export` command.
