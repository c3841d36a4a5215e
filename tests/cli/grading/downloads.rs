//! Whose work is whose, in the downloads of course systems.
