//! Rosters, upload.csv and overrides.csv.
