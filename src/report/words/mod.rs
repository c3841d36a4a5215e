//! The words for causes: `Display` for the model's facts, and nothing else makes a sentence of them.
//!
//! Where such a fact is a `message` in JSON, it is written as these words.

pub mod class;
mod comparison;
pub mod flaw;
pub mod full_size;
pub mod growth;
pub mod harden;
pub mod marks;
mod profile;
mod program;
mod refusal;
pub mod run;
mod setting;
mod signal;
mod suggestion;
pub mod test;
pub mod timing;
pub mod values;

use serde::{Serialize, Serializer};

use crate::model::cause::{Explanation, Remark, RunCause};
use crate::timing::assess::Assessment;
use crate::timing::measure::Caveat;
use crate::timing::propose::Bounds;
use crate::verification::findings::Defect;

macro_rules! serialize_as_words {
    ($($fact:ty),*) => {$(
        impl Serialize for $fact {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }
    )*};
}

serialize_as_words!(Explanation, Remark, RunCause, Caveat, Bounds, Assessment, Defect);
