//! The tokens, imports and entry points of a source.
