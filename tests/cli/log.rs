//! Tests of `JUDGE_LOG`.
