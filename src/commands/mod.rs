//! What the commands do. Each takes a request, sends events and returns a typed result; none prints.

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
pub mod harden;
pub mod listen;
pub mod merge;
pub mod run;
pub mod start;
pub mod statements;
pub mod stress;
pub mod time;
pub mod verify;
pub mod watch;
