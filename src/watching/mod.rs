//! Watch mode.
