//! The `judge time` command.
