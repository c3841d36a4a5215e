//! Checking a machine.
