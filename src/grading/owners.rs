//! Telling which student of the roster a hand-in belongs to.
