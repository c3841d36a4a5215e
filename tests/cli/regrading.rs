//! Grading again, or in shards, loses nothing and shows students nothing hidden.
