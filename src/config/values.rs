//! Checked values, read alike from settings files and from flags.

use std::fmt;
use std::ops::{RangeBounds, RangeInclusive};
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use crate::{files, units};

#[derive(Clone, Copy, Debug)]
pub struct Time(pub Duration);

#[derive(Clone, Copy, Debug)]
pub struct Size(pub u64);

#[derive(Clone, Copy, Debug)]
pub struct Factor(pub f64);

/// What every time limit is multiplied by on this machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TimeFactor {
    Stated(f64),
    /// Each problem's stored timing tells.
    Auto,
}

#[derive(Clone, Copy, Debug)]
pub struct Milliseconds(pub f64);

#[derive(Clone, Copy, Debug)]
pub struct ErrorBound(pub f64);

#[derive(Clone, Copy, Debug)]
pub struct Points(pub f64);

/// A name with no folder in it.
#[derive(Clone, Debug)]
pub struct FileName(pub String);

/// An edition of Rust, such as `2024`.
#[derive(Clone, Debug, PartialEq)]
pub struct Edition(pub String);

/// A standard of C or C++ as `-std=` takes it, such as `gnu++23`.
#[derive(Clone, Debug, PartialEq)]
pub struct Standard(pub String);

/// An environment variable's name and value.
#[derive(Clone, Debug)]
pub struct Variable(pub (String, String));

#[derive(Clone, Debug)]
pub struct Seeds(pub RangeInclusive<u64>);

const MOST_SEEDS: u64 = 100_000;
const FACTORS: RangeInclusive<f64> = 0.01..=1000.0;

/// The editions of Rust, from the oldest to the newest.
pub const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];

/// A time is written exactly, so that it reads back as the same time.
impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.subsec_millis() == 0 {
            write!(f, "{}s", self.0.as_secs())
        } else {
            write!(f, "{}ms", self.0.as_millis())
        }
    }
}

/// A size is written exactly, so that it reads back as the same size.
impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.0.is_multiple_of(units::MIB) {
            write!(f, "{}MiB", self.0 / units::MIB)
        } else {
            write!(f, "{}B", self.0)
        }
    }
}

impl fmt::Display for TimeFactor {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Stated(factor) => factor.fmt(f),
            Self::Auto => f.write_str("auto"),
        }
    }
}

impl<'de> Deserialize<'de> for TimeFactor {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = number_or_text(deserializer)?;
        if text.eq_ignore_ascii_case("auto") {
            return Ok(Self::Auto);
        }
        let factor = number_in(&text, FACTORS, "a factor is from 0.01 to 1000, or \"auto\"");
        factor.map(Self::Stated).map_err(de::Error::custom)
    }
}

fn number_in(text: &str, valid: impl RangeBounds<f64>, rule: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number| valid.contains(number))
        .ok_or_else(|| format!("{rule}, not {text}"))
}

/// TOML may hold any of these as a number or as text.
fn number_or_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => Ok(text),
        toml::Value::Integer(number) => Ok(number.to_string()),
        toml::Value::Float(number) => Ok(number.to_string()),
        other => Err(de::Error::custom(format!("expected a number or text, found {}", other.type_str()))),
    }
}

/// Implements `FromStr` and `Deserialize` for each type, with its parsing function.
macro_rules! read_with {
    ($($kind:ident: $parse:expr;)*) => {$(
        impl FromStr for $kind {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                ($parse)(text).map(Self)
            }
        }

        impl<'de> Deserialize<'de> for $kind {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                number_or_text(deserializer)?.parse().map_err(de::Error::custom)
            }
        }
    )*};
}

fn file_name(text: &str) -> Result<String, String> {
    if !files::stays_below(text) || text.contains('/') {
        return Err(format!("\"{text}\" is not a plain file name"));
    }
    Ok(text.to_owned())
}

fn edition(text: &str) -> Result<String, String> {
    if !EDITIONS.contains(&text) {
        return Err(format!("an edition is one of {}, not {text}", EDITIONS.join(", ")));
    }
    Ok(text.to_owned())
}

fn standard(text: &str) -> Result<String, String> {
    let version = ["gnu++", "c++", "gnu", "c"].iter().find_map(|dialect| text.strip_prefix(dialect));
    match version.map(str::as_bytes) {
        Some([b'0'..=b'9', b'0'..=b'9' | b'a'..=b'z']) => Ok(text.to_owned()),
        _ => Err(format!("write a standard such as \"gnu++23\", \"c++17\" or, for C, \"gnu17\", not {text}")),
    }
}

fn variable(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) if !name.is_empty() => Ok((name.into(), value.into())),
        _ => Err("write NAME=VALUE".into()),
    }
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let number = |text: &str| text.trim().parse::<u64>().ok();
    let range = if let Some((first, last)) = text.split_once("..=").or(text.split_once('-')) {
        number(first).zip(number(last))
    } else if let Some((first, end)) = text.split_once("..") {
        number(first).zip(number(end).and_then(|end| end.checked_sub(1)))
    } else {
        None
    };
    match range {
        Some((first, last)) if first <= last && last - first < MOST_SEEDS => Ok(first..=last),
        Some((first, last)) if first <= last => Err(format!("one run takes at most {MOST_SEEDS} seeds")),
        _ => Err("write the first seed and the last, such as 0-99, or 7-7 for one".into()),
    }
}

read_with! {
    Variable: variable;
    Seeds: seeds;
    Edition: edition;
    Standard: standard;
    Time: units::parse_duration;
    Size: units::parse_size;
    Factor: |text| number_in(text, FACTORS, "a factor is from 0.01 to 1000");
    Milliseconds: |text| number_in(text, 0.0..=1e8, "this is a number of milliseconds from 0 to 1e8");
    ErrorBound: |text| number_in(text, 0.0..1.0, "a tolerance is at least 0 and below 1, such as 1e-6");
    Points: |text| number_in(text, 0.0..=1e12, "points are a number from 0 to 1e12");
    FileName: file_name;
}
