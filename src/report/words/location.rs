//! A cause as a `message` with its `location`.

use std::fmt::{self, Display, Formatter};

use crate::files::shown;
use crate::model::cause::{Explanation, Remark, RunCause};
use crate::model::location::{Location, Message};

pub trait Located: Display {
    fn location(&self) -> Option<Location>;

    fn message(&self) -> Message {
        Message { text: self.to_string(), location: self.location() }
    }
}

impl Located for Remark {
    fn location(&self) -> Option<Location> {
        self.source_line().map(|line| line.location(shown))
    }
}

impl Located for Explanation {
    fn location(&self) -> Option<Location> {
        let location =
            self.located_remark().and_then(Remark::location).or(self.stored_location.as_deref().cloned())?;
        Some(Location { file: self.hidden.remove_from(location.file), ..location })
    }
}

impl Located for RunCause {
    fn location(&self) -> Option<Location> {
        match self {
            Self::Test { explanation, .. } => explanation.location(),
            Self::Quoted(message) => message.location.clone(),
            Self::Nothing | Self::Shortfall(_) | Self::FailFast => None,
        }
    }
}

impl Display for Location {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        self.column.map_or(Ok(()), |column| write!(f, ":{column}"))
    }
}
