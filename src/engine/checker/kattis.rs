//! Kattis: `checker INPUT ANSWER FOLDER < OUTPUT`. It exits with 42 or 43, and writes the rest into files.

use super::protocol::{Reply, Response, SEARCHED_BYTES, finite_number};
use crate::files;
use crate::model::cause::CheckerFault;
use crate::model::decision::Award;
use crate::text::first_lines;

pub fn read(reply: &Reply) -> Result<Response, CheckerFault> {
    let accepted = match reply.exit_code()? {
        42 => true,
        43 => false,
        0 => return Err(CheckerFault::ZeroUnderKattis),
        _ => return Err(reply.failure()),
    };

    let texts = ["judgemessage.txt", "teammessage.txt"].into_iter().filter_map(|name| feedback(reply, name));
    let messages: Vec<_> = texts.map(|text| reply.excerpt(&String::from_utf8_lossy(&text))).collect();
    let message = if messages.is_empty() { reply.last_words() } else { messages.join("\n") };

    let award = match (feedback(reply, "score.txt"), feedback(reply, "score_multiplier.txt")) {
        (None, None) => None,
        (Some(score), None) => Some(Award::Number(number(&score)?)),
        (None, Some(multiplier)) => Some(Award::Share(number(&multiplier)?)),
        (Some(_), Some(_)) => return Err(CheckerFault::TwoScoreFiles),
    };
    Ok(Response { accepted, message, award })
}

/// Reads one of the files that the checker may write. An empty file counts as none.
fn feedback(reply: &Reply, name: &str) -> Option<Vec<u8>> {
    let text = files::read_head(&reply.slot.written_file(name)?, SEARCHED_BYTES).ok()?;
    (!text.is_empty()).then_some(text)
}

fn number(text: &[u8]) -> Result<f64, CheckerFault> {
    finite_number(&String::from_utf8_lossy(text))
        .ok_or_else(|| CheckerFault::ScoreIsNoNumber(first_lines(text, 1)))
}
