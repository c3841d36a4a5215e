//! Noticing a right answer that fails only for its prompts, its labels or its exit status.
