//! Other tools' files are judged as those tools judge them, or are refused.

mod contests;
mod editors;
mod olympiads;
mod packages;
