//! What makes a problem unfit to give a verdict. These are facts; `report/words` gives them their `Display`.

use std::path::PathBuf;

use super::cause::Explanation;

/// The error for a problem with flaws.
#[derive(Debug)]
pub struct Unsound {
    pub flaws: Vec<Flaw>,
    /// The word that names the problem on a command line. There is none if the problem is never written to.
    pub target: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Flaw {
    pub test: String,
    pub kind: FlawKind,
}

#[derive(Clone, Debug)]
pub enum FlawKind {
    /// The test's recipe gives another input now.
    StaleInput,
    /// The reference's output is wrong by the stored answer, as the explanation says.
    StaleAnswer(Explanation),
    /// A person wrote or edited this file, and the test's recipe gives something else.
    NotByRecipe(PathBuf),
    /// A recipe that is gone made this input.
    Orphan(PathBuf),
    /// This input and its answer lie outside `tests`, the folder from which the problem's tests are read.
    Unread { input: PathBuf, tests: PathBuf },
    /// Only numbers are compared, and the answer has this token, which is none. It is empty if the answer is.
    NotNumbers(String),
    NoAnswer {
        lack: Lack,
        /// Whether there is a reference with which `gen` could write the answer.
        has_reference: bool,
    },
}

/// Why a test cannot do without an answer.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Lack {
    NothingToCompareWith,
    CheckerRejectsRightOutput,
    CheckerAcceptsEmptyOutput,
}
