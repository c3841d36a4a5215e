//! How much of the sandbox this machine can give.

#[derive(Default)]
pub struct Isolation {
    /// What confines programs; empty if nothing does.
    pub means: Vec<String>,
    pub missing: Vec<Missing>,
}

/// A part of the sandbox that cannot be had.
pub struct Missing {
    pub cause: String,
    /// This says what follows from the lack.
    pub effect: &'static str,
    pub remedy: &'static str,
    /// A program can do more than it should. Otherwise only a convenience is lost.
    pub is_hole: bool,
}

impl Isolation {
    pub(super) fn of_portable_runner() -> Self {
        let missing = Missing {
            cause: "the portable runner cannot isolate programs".into(),
            effect: "programs have all of your rights",
            remedy: "only the native runner on Linux can",
            is_hole: true,
        };
        Self { means: Vec::new(), missing: vec![missing] }
    }
}
