//! The `judge bundle` command.
