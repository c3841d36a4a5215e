//! What a student's page explains.
