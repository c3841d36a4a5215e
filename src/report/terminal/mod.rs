//! Reports for people. Each command's result implements `Show` in the file of its name, or in `written` if it only
//! lists files. `runs`, `failure` and `values` show judged solutions for all of them. `printer` prints those as they
//! come, and `board` keeps them for watch mode.

pub mod board;
mod browse;
pub mod bundle;
mod by_hand;
mod debug;
mod doctor;
mod doubts;
mod export;
pub mod failure;
mod findings;
mod full_size;
mod grade;
mod growth;
mod harden;
mod history;
mod new;
mod overview;
pub mod printer;
mod run;
pub mod runs;
mod spec;
pub mod status;
mod stress;
pub mod summary;
mod time;
mod upload;
mod values;
mod verify;
mod written;
