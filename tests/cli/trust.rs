//! Nothing but the user's own choice widens what a program or its build may do.
