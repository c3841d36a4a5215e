//! What watch mode needs between its rounds of judging.
//!
//! A `Follower` watches the files that a round has used, and says when one is saved. `Rounds` remembers
//! results, so that the next round judges only the solutions that the save affects. `dependencies` lists the
//! files for an editor that does the watching itself.

mod dependencies;
mod follower;
mod rounds;

pub use dependencies::dependencies;
pub use follower::Follower;
pub use rounds::Rounds;
