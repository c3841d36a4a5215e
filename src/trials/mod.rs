//! Inputs that are none of a problem's tests yet.
//!
//! `gen`, `add`, `stress` and `harden` each come by such an input in their own way. From there on they share
//! [`answer`], which says who writes its expected output, and [`save`], which makes the two a test.

pub mod answer;
pub mod points;
pub mod save;
pub mod shrink;
