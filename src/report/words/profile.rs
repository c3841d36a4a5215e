//! Where a run's time went.

use std::fmt::{self, Display, Formatter};

use crate::config::language::LanguageKind;
use crate::files::shown;
use crate::model::profile::{HotLine, Profile, Unprofiled};
use crate::text::{clip, printable, width};

const SOURCE_COLUMNS: usize = 80;

impl Display for Profile {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        if self.lines.is_empty() {
            return write!(
                f,
                "no hot lines: the run was looked at {} times, and was never in the solution's own code",
                self.samples
            );
        }
        let place = |hot: &HotLine| printable(format!("{}:{}", shown(&hot.line.path), hot.line.number));
        let widest = self.lines.iter().map(|hot| width(&place(hot))).max().unwrap_or(0);
        f.write_str("hot lines, by their share of the time:")?;
        for hot in &self.lines {
            let (place, text) = (place(hot), clip(&printable(&hot.line.text), SOURCE_COLUMNS));
            let padding = " ".repeat(widest - width(&place));
            write!(f, "\n  {:>3.0}% {place}{padding} | {text}", hot.share * 100.0)?;
        }
        Ok(())
    }
}

impl Display for Unprofiled {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("no hot lines: ")?;
        match self {
            Self::Language(name) => write!(f, "Rust, C, C++ and CPython can be sampled, but not {name}"),
            Self::TooShort => f.write_str("the run is too short to sample"),
            Self::Impossible(reason) => f.write_str(reason),
        }
    }
}

/// Gives advice to a solution that spends `share` of its time in system calls that write.
pub fn on_writing(share: f64, is_stderr: bool, language: &str) -> String {
    let start = format!("{:.0}% of the time is system calls that write", share * 100.0);
    let remedy = match LanguageKind::named(language) {
        _ if is_stderr => return format!("{start} to stderr, which has no buffer; remove the debug prints"),
        LanguageKind::Rust => "`println!` makes one for each line; write through a `BufWriter`",
        LanguageKind::Cpp => "use '\\n' for `endl`, and `cin.tie(nullptr)`",
        LanguageKind::Python => "do not flush, or join the lines and print them at once",
        _ => "do not flush after each line",
    };
    format!("{start} the output; {remedy}")
}
