//! Having a problem's own program combine the marks of a group. It reads a line `VERDICT POINTS` for
//! each member, and prints one such line.

use anyhow::{Context, Result, bail};

use crate::engine::prepared::Prepared;
use crate::exec::Spool;
use crate::exec::pool::Slot;
use crate::model::cause::ToolError;
use crate::model::groups::{Mark, Scorer};
use crate::model::task::Role;
use crate::model::verdict::{Verdict, Verdicts};

const CODES: [(&str, Verdict); 7] = [
    ("AC", Verdict::Ac),
    ("WA", Verdict::Wa),
    ("TLE", Verdict::Tle),
    ("RTE", Verdict::Re),
    ("MLE", Verdict::Mle),
    ("OLE", Verdict::Ole),
    ("JE", Verdict::Je),
];
const STDOUT_BYTES: u64 = 1024;

pub fn ask(prepared: &Prepared, slot: &mut Slot, scorer: &Scorer, marks: &[Mark]) -> Result<Mark> {
    let mut lines = String::new();
    for mark in marks {
        let verdict = match mark.verdict {
            Verdict::Pc => Verdict::Ac,
            verdict if Verdicts::CRASHED.has(verdict) => Verdict::Re,
            verdict => verdict,
        };
        if let Some((code, _)) = CODES.iter().find(|(_, known)| *known == verdict) {
            lines += &format!("{code} {}\n", mark.points);
        }
    }

    let program = prepared.tool(&scorer.source)?;
    let time = prepared.problem().tool_time();
    let spec = super::run_spec(program, &scorer.args, time, Vec::new());
    let stdout = Spool::empty()?;
    let outcome = super::run(prepared, slot, spec, &Spool::holding(lines.as_bytes())?, &stdout)?;
    slot.tidy();
    if !outcome.succeeded() {
        bail!(ToolError::Scorer(super::failure(program, &outcome, time)));
    }

    let printed = stdout.head(STDOUT_BYTES)?;
    let printed = String::from_utf8_lossy(&printed);
    let printed = printed.trim();
    parse(printed).with_context(|| {
        format!("the {} printed \"{printed}\" in place of a verdict and a score", Role::Scorer)
    })
}

fn parse(line: &str) -> Option<Mark> {
    let (code, points) = line.split_once(char::is_whitespace)?;
    let (_, verdict) = CODES.into_iter().find(|(known, _)| *known == code)?;
    let points = points.trim().parse().ok().filter(|points: &f64| points.is_finite())?;
    Some(Mark { verdict, points })
}
