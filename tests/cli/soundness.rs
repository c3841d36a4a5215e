//! A problem that is stale, half-written or misspelt gives no verdict, mark or package.
