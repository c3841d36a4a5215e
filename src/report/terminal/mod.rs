//! Reports for people, with a file for each command that has much to show.

mod browse;
pub mod bundle;
mod by_hand;
mod case;
mod debug;
mod doctor;
mod export;
pub mod failure;
mod grade;
mod growth;
mod harden;
mod history;
mod run;
pub mod runs;
pub mod status;
mod stress;
mod time;
mod values;
mod verify;
mod written;
