//! A right answer among prompts, or with a stray exit status.
