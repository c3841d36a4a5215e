//! What the commands do. Each takes a request, sends events and returns a typed result; none prints.

pub mod accept;
pub mod add;
pub mod browse;
pub mod by_hand;
pub mod clean;
pub mod doctor;
pub mod generate;
pub mod given_file;
pub mod listen;
pub mod merge;
pub mod run;
pub mod start;
pub mod statements;
pub mod stress;
pub mod watch;
