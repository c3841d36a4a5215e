//! Which files make a program, and when that is in doubt.
