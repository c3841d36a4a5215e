//! The structure of an input.
