//! The languages that judge knows by name.
