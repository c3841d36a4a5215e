//! What the commands do. Each takes a request, sends events and returns a typed result; none prints.

pub mod accept;
pub mod add;
pub mod browse;
pub mod bundle;
pub mod by_hand;
pub mod clean;
mod companion;
pub mod debug;
mod diagnose;
pub mod doctor;
pub mod generate;
pub mod input;
mod judging;
pub mod listen;
pub mod merge;
mod points;
pub mod run;
pub mod scaffold;
pub mod scope;
pub mod shard;
mod shrink;
pub mod start;
pub mod stress;
pub mod time;
mod tool_templates;
pub mod verify;
pub mod watch;
