//! The report of `judge bundle`.
