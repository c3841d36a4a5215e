//! How an output differs from the expected one.

use std::fmt::{self, Display, Formatter};

use crate::compare::diff::Difference;
use crate::compare::hints::Hint;
use crate::text::{clip, counted, visible};

fn quoted(token: &[u8]) -> String {
    if token.is_empty() { "the end of the output".into() } else { format!("`{}`", clip(&visible(token), 48)) }
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let (expected, actual) = (quoted(&self.expected), quoted(&self.actual));
        write!(f, "line {}, token {}: ", self.line, self.token)?;
        if expected != actual {
            write!(f, "expected {expected}, got {actual}")
        } else if self.in_gap {
            write!(f, "the spacing before {actual} differs")
        } else {
            write!(f, "the long token {actual} differs further on")
        }
    }
}

impl Display for Hint {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("the output ")?;
        match self {
            Self::LetterCase { .. } => f.write_str("differs only in letter case"),
            Self::Spacing => f.write_str("differs only in spacing"),
            Self::JoinedOrSplit => f.write_str("differs only in spacing: tokens are joined or split"),
            Self::Wrapped { expected, bits } => {
                write!(
                    f,
                    "is the expected {} wrapped to {bits} bits: an integer overflowed",
                    visible(expected)
                )
            }
            Self::PrintedAsList => {
                f.write_str("is right but for the brackets of a list; print the items themselves")
            }
            Self::LacksFirstLine => f.write_str("is right but lacks the first line"),
            Self::Swapped(first, second) => {
                write!(f, "has every {} and {} swapped", quoted(first), quoted(second))
            }
            Self::Unreduced { modulus, is_negative: true } => write!(
                f,
                "is right modulo {modulus}, but negative; `%` keeps the sign of a negative number, so add the modulus"
            ),
            Self::Unreduced { modulus, .. } => write!(f, "is right modulo {modulus}, but is not reduced"),
            Self::OffByOne { is_too_large } => {
                write!(f, "is 1 too {} wherever it is wrong", if *is_too_large { "large" } else { "small" })
            }
            Self::IntegerAsFloat { example } => write!(
                f,
                "has a floating-point number ({}) where an integer is expected; compute and print it as an integer",
                quoted(example)
            ),
            Self::FewerDigits => {
                f.write_str("has the expected numbers with fewer digits; print more of them")
            }
            Self::Close(exponent) => {
                write!(f, "is within 1e-{exponent} of the expected numbers, which is not close enough")
            }
            Self::SinglePrecision(exponent, name) => write!(
                f,
                "is within 1e-{exponent} of the expected numbers; the solution uses `{name}`, which holds only about 7 digits"
            ),
            Self::Tolerance(exponent) => write!(f, "would pass at tolerance 1e-{exponent}"),
            Self::DebugPrints { example } => write!(
                f,
                "is right but for extra lines that look like debug prints (`{}`); print those to stderr",
                clip(&visible(example), 40)
            ),
            Self::StopsEarly { printed: 0, .. } => f.write_str("stops early: nothing was printed"),
            Self::StopsEarly { printed, expected } => {
                write!(f, "stops early, after {printed} of {expected} tokens")
            }
            Self::GoesOn { extra } => {
                write!(f, "goes on for {} after the expected end", counted(*extra, "token"))
            }
            Self::NumberCount { printed, expected } => {
                write!(f, "has {}, and should have {expected}", counted(*printed, "number"))?;
                f.write_str(if printed > expected {
                    "; a number in a prompt or a label counts too"
                } else {
                    ""
                })
            }
            Self::LinesReordered => f.write_str("has the right lines in another order"),
            Self::TokensReordered => f.write_str("has the right tokens in another order"),
        }
    }
}
