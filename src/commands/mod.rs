//! The commands, with one short file for each.
//!
//! A command takes a request from `cli`, has the modules below it do the work, and returns a typed result for
//! `report` to show. Meanwhile it sends events; it never prints.

pub mod accept;
pub mod add;
pub mod browse;
pub mod bundle;
pub mod by_hand;
pub mod clean;
pub mod debug;
pub mod doctor;
pub mod export;
pub mod generate;
pub mod given_file;
pub mod grade;
pub mod harden;
pub mod history;
pub mod listen;
pub mod merge;
pub mod run;
pub mod spec;
pub mod start;
pub mod statements;
pub mod stress;
pub mod time;
pub mod verify;
pub mod watch;
