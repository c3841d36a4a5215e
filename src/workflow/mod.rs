//! What the commands do, with nothing printed: each workflow reports through events and its result.

pub mod companion;
pub mod generate;
pub mod judging;
pub mod prepare;
pub mod scaffold;
pub mod shard;
mod shrink;
pub mod stress;
pub mod timing;
pub mod verify;
