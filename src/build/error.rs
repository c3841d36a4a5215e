//! This error says why a build gave no program.

use crate::files;
use crate::model::Source;

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault, and this is the compiler's message.
    Rejected(String),
    /// Its language is not known, or not installed.
    Unavailable { reason: String, remedy: Option<&'static str> },
    /// The machine or the judge is at fault.
    Failed(String),
}

impl From<anyhow::Error> for BuildError {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(format!("{error:#}"))
    }
}

impl From<BuildError> for anyhow::Error {
    fn from(error: BuildError) -> Self {
        Self::msg(error.message())
    }
}

impl BuildError {
    pub fn unavailable(reason: String) -> Self {
        Self::Unavailable { reason, remedy: None }
    }

    pub fn message(&self) -> String {
        match self {
            Self::Unavailable { reason, remedy: Some(remedy) } => format!("{reason}; {remedy}"),
            Self::Unavailable { reason: message, .. } | Self::Rejected(message) | Self::Failed(message) => {
                message.clone()
            }
        }
    }

    /// Words the error as the failure of a program that the problem cannot do without.
    pub fn of_tool(&self, role: &str, source: &Source) -> anyhow::Error {
        let state =
            if matches!(self, Self::Rejected(_)) { "does not compile:\n" } else { "cannot be built: " };
        anyhow::anyhow!("the {role} {} {state}{}", files::shown(&source.path), self.message())
    }
}
