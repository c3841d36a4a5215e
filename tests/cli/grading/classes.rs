//! Random classes, in which no right program may lose a mark.
