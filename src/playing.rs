//! Playing a dialogue by hand.
