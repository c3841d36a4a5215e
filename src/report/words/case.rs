//! Which case of an input a solution fails on.

use std::fmt::{self, Display, Formatter};

use crate::model::results::FailingCase;

impl Display for FailingCase {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "case {} of {} ", self.number, self.of)?;
        if self.fails_alone {
            return f.write_str("fails, and fails alone too");
        }
        match self.fails_after {
            Some(earlier) => write!(f, "passes alone, and fails only after others, such as case {earlier}")?,
            None => f.write_str("passes alone, and fails only after others")?,
        }
        f.write_str(": look for state that is not reset between cases, or input that is left unread")
    }
}
