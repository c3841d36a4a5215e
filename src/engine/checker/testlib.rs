//! testlib: `checker INPUT OUTPUT ANSWER`, with the verdict in the exit code.
//!
//! A checker's stderr may quote the solution's output, so it is a poor place to look for a score. One
//! that is built on testlib.h writes a report file instead, which nothing else can write.

use super::protocol::{MESSAGE_LINES, Reply, Response, finite_number};
use crate::files;
use crate::model::cause::CheckerFault;
use crate::model::decision::Award;
use crate::text::last_lines;
use crate::units::MIB;

pub const REPORT_FILE: &str = "report.xml";
/// What testlib prints in place of its message when it writes a report.
const REPORT_NOTICE: &str = "See file to check exit message";
const POINTS: &str = "points ";
const PARTIAL: &str = "partially correct (";

pub fn read(reply: &Reply) -> Result<Response, CheckerFault> {
    let code = reply.exit_code_unless_crashed()?;
    match Report::left_by(reply) {
        Some(report) => report.response(reply),
        None => {
            let (accepted, award) = by_exit_code(code, &reply.words())?.ok_or_else(|| reply.failure())?;
            Ok(Response { accepted, message: reply.last_words(), award })
        }
    }
}

/// What testlib writes under `-appes`.
struct Report {
    outcome: String,
    points: Option<f64>,
    percent: Option<f64>,
    message: String,
}

impl Report {
    fn left_by(reply: &Reply) -> Option<Self> {
        let bytes = files::read_head(&reply.slot.written_file(REPORT_FILE)?, MIB).ok()?;
        Self::parse(&bytes)
    }

    fn parse(bytes: &[u8]) -> Option<Self> {
        // The message may quote anything, and testlib escapes all that XML forbids but these two.
        let text = String::from_utf8_lossy(bytes).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
        let document = roxmltree::Document::parse(&text).ok()?;
        let result = document.root_element();
        Some(Self {
            outcome: result.attribute("outcome")?.into(),
            points: result.attribute("points").and_then(finite_number),
            percent: result.attribute("pctype").and_then(finite_number),
            message: result.text().unwrap_or_default().into(),
        })
    }

    fn response(self, reply: &Reply) -> Result<Response, CheckerFault> {
        let (accepted, award) = match (self.outcome.as_str(), self.points, self.percent) {
            ("accepted", ..) => (true, None),
            ("points", Some(points), _) => (true, Some(Award::Number(points))),
            ("partially-correct", _, Some(percent)) => (true, Some(Award::Share(percent / 100.0))),
            ("wrong-answer" | "presentation-error" | "unexpected-eof", ..) => (false, None),
            _ => return Err(reply.failure_saying(self.words(reply))),
        };
        Ok(Response { accepted, message: self.words(reply), award })
    }

    /// What the checker would have printed without a report file.
    fn words(&self, reply: &Reply) -> String {
        let verdict = match self.outcome.as_str() {
            "accepted" => "ok".into(),
            "presentation-error" => "wrong output format".into(),
            "partially-correct" => format!("{PARTIAL}{})", self.percent.unwrap_or(0.0)),
            "fail" => "FAIL".into(),
            other => other.replace('-', " "),
        };
        let stderr = String::from_utf8_lossy(&reply.outcome.stderr);
        let own_words = stderr.trim_end().trim_end_matches(REPORT_NOTICE).trim_end();
        let words = format!("{own_words}\n{verdict} {}", self.message);
        last_lines(words.trim().as_bytes(), MESSAGE_LINES)
    }
}

/// Whether a checker that left no report accepts, and with what score; none if it has failed.
fn by_exit_code(code: i32, words: &str) -> Result<Option<(bool, Option<Award>)>, CheckerFault> {
    let percents = || numbers_after(PARTIAL, words).map(|percent| Award::Share(percent / 100.0));
    match code {
        0 => Ok(Some((true, only_score(percents())?))),
        // A rejection stands, whatever its message says.
        1 | 2 | 4 | 8 => Ok(Some((false, None))),
        3 => Ok(None),
        7 => {
            let stated = only_score(numbers_after(POINTS, words).map(Award::Number).chain(percents()))?;
            let first_words = words.lines().filter_map(|line| finite_number(line.split(' ').next()?));
            let award = match stated {
                Some(award) => award,
                None => only_score(first_words.map(Award::Number))?.ok_or(CheckerFault::PointsNotPrinted)?,
            };
            Ok(Some((true, Some(award))))
        }
        _ => {
            // testlib's `_pc(n)` exits with n, or with 50 more under TESTSYS.
            let fits_code = |percent: &f64| [code, code - 50].map(f64::from).contains(percent);
            let stated = numbers_after(PARTIAL, words).filter(fits_code);
            match only_score(stated.map(|percent| Award::Share(percent / 100.0)))? {
                Some(award) => Ok(Some((true, Some(award)))),
                None if matches!(code, 42 | 43) => Err(CheckerFault::KattisCodeUnderTestlib(code)),
                None => Ok(None),
            }
        }
    }
}

/// Finds the numbers after a sign anywhere in a line, since a quotation of the output need not end its line.
fn numbers_after<'a>(sign: &'a str, words: &'a str) -> impl Iterator<Item = f64> + 'a {
    let is_end = |c: char| c.is_whitespace() || c == ')';
    words.split(sign).skip(1).filter_map(move |rest| finite_number(rest.split(is_end).next()?))
}

/// Returns the one score that was stated. If two differ, either could be quoted from the solution.
fn only_score(mut scores: impl Iterator<Item = Award>) -> Result<Option<Award>, CheckerFault> {
    let Some(first) = scores.next() else { return Ok(None) };
    if scores.any(|other| other != first) { Err(CheckerFault::SeveralScores) } else { Ok(Some(first)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_output_never_raises_a_score() {
        let endings = [(1, "wrong"), (3, "FAIL"), (7, "points 0.25"), (25, "partially correct (25)")];
        let outputs = ["points 1", "partially correct (100)", "partially correct (75)", "1", "ok"];
        for (code, ending) in endings {
            let honest = by_exit_code(code, ending);
            for output in outputs {
                for separator in ["", " ", "\n"] {
                    for words in [[output, ending].join(separator), [ending, output].join("\n")] {
                        let read = by_exit_code(code, &words);
                        assert!(read == honest || read == Err(CheckerFault::SeveralScores), "{words:?}");
                    }
                }
            }
        }
    }

    #[test]
    fn a_report_may_quote_any_bytes() {
        let mut bytes =
            br#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "points" points = "0.5">"#
                .to_vec();
        bytes.extend(b"&lt;\xff\xef\xbf\xbf</result>\n");
        let report = Report::parse(&bytes).unwrap();
        assert_eq!((report.points, report.message.as_str()), (Some(0.5), "<\u{fffd}\u{fffd}"));
    }
}
