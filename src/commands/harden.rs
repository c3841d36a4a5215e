//! The `judge harden` command.
