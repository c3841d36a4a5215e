//! Tests of debugging.
