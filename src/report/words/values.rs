//! How two runs of an optimisation problem compare.

use std::fmt::{self, Display, Formatter};

use crate::model::objective::{Contrast, Objective, Standing};
use crate::units::show_change;

impl Display for Objective {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Maximize => "higher is better",
            Self::Minimize => "lower is better",
        })
    }
}

impl Display for Standing {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Better => "better",
            Self::Worse => "worse",
            Self::NotDistinguishable => "not distinguishable",
        })
    }
}

impl Display for Contrast {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Self { wins, losses, ties, change, interval, verdict } = *self;
        if wins + losses == 0 {
            return write!(f, "{verdict}; no value differs");
        }
        write!(f, "{verdict}, {}", show_change(change))?;
        if let Some((low, high)) = interval {
            write!(f, " (95%: {} to {})", show_change(low), show_change(high))?;
        }
        write!(f, "; won {wins}, lost {losses}")?;
        if ties > 0 {
            write!(f, ", tied {ties}")?;
        }
        Ok(())
    }
}

pub fn run_name(id: u64, note: Option<&str>) -> String {
    match note {
        Some(note) => format!("run {id} \"{note}\""),
        None => format!("run {id}"),
    }
}
