//! What watch mode needs between its rounds of judging.
//!
//! A `Follower` watches the files that a round has used, and says when one is saved. `Rounds` remembers
//! results, so that the next round judges only the solutions that the save affects.

mod follower;
mod rounds;

pub use follower::Follower;
pub use rounds::Rounds;
