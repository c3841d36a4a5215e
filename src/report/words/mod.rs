//! The words for causes: `Display` for the model's facts, and nothing else makes a sentence of them.
//!
//! Where such a fact is a `message` in JSON, it is written as these words.

pub mod class;
mod comparison;
pub mod flaw;
pub mod full_size;
pub mod growth;
pub mod harden;
pub mod location;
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

use self::location::Located;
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

serialize_as_words!(Caveat, Bounds, Assessment, Defect);

/// These facts may blame a line, so each is two fields of the object that holds it.
macro_rules! serialize_with_location {
    ($($fact:ty),*) => {$(
        impl Serialize for $fact {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.message().serialize(serializer)
            }
        }
    )*};
}

serialize_with_location!(Explanation, Remark, RunCause);
