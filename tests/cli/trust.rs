//! What comes with a solution or a download gets no more rights than the solution itself. Every file that a
//! program aims at here is the test's own.

mod cargo;
mod settings;
