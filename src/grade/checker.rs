//! Calling checkers and interactors, with one adapter for each protocol, and scoring what they say.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;

use super::data::{Data, OnDisk};
use super::tools::{tool_spec, trouble};
use super::{Case, Referee};
use crate::build::Program;
use crate::cancel::Cancel;
use crate::exec::pool::{Slot, Worker};
use crate::exec::{Attachments, Exit, RunOutcome, RunSpec, Spool};
use crate::files;
use crate::model::task::Protocol;
use crate::model::verdict::Verdict;
use crate::model::{Test, scoring::CheckerScore, task::Checker};
use crate::session::Session;
use crate::text::{first_lines, last_lines};
use crate::units::show_score;

const MESSAGE_LINES: usize = 8;
const FEEDBACK_BYTES: u64 = 64 * 1024;

/// A number that a checker gave with its verdict.
#[derive(Clone, Copy, Debug)]
pub enum Award {
    /// From 0 to 1, whatever the format.
    Share(f64),
    /// Its meaning depends on the problem.
    Number(f64),
}

#[derive(Debug)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: String,
    pub(super) award: Option<Award>,
    /// A checker or an interactor said so.
    pub(super) by_umpire: bool,
}

impl Ruling {
    pub fn plain(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), award: None, by_umpire: false }
    }

    /// Accepted, and not merely for a score of zero.
    pub fn earns_something(&self) -> bool {
        self.verdict == Verdict::Ac && !matches!(self.award, Some(Award::Share(0.0) | Award::Number(0.0)))
    }
}

/// A built checker or interactor.
pub(super) struct Umpire {
    program: Arc<Program>,
    protocol: Protocol,
    role: &'static str,
}

fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

impl Umpire {
    pub fn build(session: &Session, slot: &mut Slot, role: &'static str, tool: &Checker) -> Result<Self> {
        Ok(Self {
            program: session.builder.build_tool(slot, role, &tool.source)?,
            protocol: tool.protocol,
            role,
        })
    }

    pub fn reads_output_on_stdin(&self) -> bool {
        self.protocol == Protocol::Kattis
    }

    /// `output` is the file that a testlib checker reads, or that a testlib interactor writes.
    pub fn spec(
        &self,
        slot: &mut Slot,
        test: &Test,
        [input, answer]: &[OnDisk; 2],
        output: &Spool,
        time: Duration,
    ) -> Result<RunSpec> {
        let mut files = vec![input.path.clone(), answer.path.clone()];
        let mut args = files.clone();
        if self.reads_output_on_stdin() {
            args.push(slot.scratch_file("")?);
        } else {
            files.extend(output.path().map(Into::into));
            args.insert(1, files[files.len() - 1].clone());
        }
        let args: Vec<_> = args
            .iter()
            .map(|path| path.display().to_string())
            .chain(test.options.checker_args.iter().cloned())
            .collect();
        Ok(tool_spec(&self.program, &args, time, files))
    }

    fn fault(&self, cause: impl std::fmt::Display) -> Ruling {
        Ruling::plain(Verdict::Je, format!("the {} {cause}", self.role))
    }

    /// `printed` is what a checker wrote to stdout.
    pub fn ruling(&self, slot: &Slot, outcome: &RunOutcome, printed: &[u8], time: Duration) -> Ruling {
        let stderr = String::from_utf8_lossy(&outcome.stderr);
        let crashed = self.program.language.crashed.iter().any(|sign| stderr.contains(sign));
        let said =
            || last_lines(if stderr.trim().is_empty() { printed } else { &outcome.stderr }, MESSAGE_LINES);
        let read = match (self.protocol, outcome.exit) {
            _ if outcome.stopped.is_some() => None,
            (Protocol::Kattis, Exit::Code(code @ (42 | 43))) => {
                Some(self.read_feedback(slot, code == 42, said))
            }
            (Protocol::Kattis, Exit::Code(0)) => {
                return self.fault("ended with exit code 0, but the kattis protocol has 42 and 43");
            }
            (Protocol::Kattis, _) | (_, Exit::Signal(_)) => None,
            (_, Exit::Code(code)) if crashed && code != 0 => None,
            (Protocol::ExitCode, Exit::Code(code)) => {
                Some(Ruling::plain(if code == 0 { Verdict::Ac } else { Verdict::Wa }, said()))
            }
            (Protocol::Testlib, Exit::Code(code)) => self.read_testlib(code, said()),
        };
        let Some(mut ruling) = read else { return self.fault(trouble(&self.program, outcome, time)) };
        if ruling.verdict == Verdict::Wa {
            let words = if ruling.message.is_empty() {
                " gave no reason".into()
            } else {
                format!(": {}", ruling.message)
            };
            ruling.message = format!("{}{words}", self.role);
        }
        Ruling { by_umpire: true, ..ruling }
    }

    fn read_testlib(&self, code: i32, message: String) -> Option<Ruling> {
        let number_after = |sign: &str| {
            message.lines().find_map(|line| finite(line.strip_prefix(sign)?.split([' ', ')']).next()?))
        };
        // The exit codes of `_pc` collide with all the others, so its message comes first.
        let (verdict, award) = match (number_after("partially correct ("), code) {
            (Some(percent), _) => (Verdict::Ac, Some(Award::Share(percent / 100.0))),
            (None, 0) => (Verdict::Ac, None),
            (None, 1 | 2 | 4 | 8) => (Verdict::Wa, None),
            (None, 7) => match number_after("points ").or_else(|| number_after("")) {
                Some(points) => (Verdict::Ac, Some(Award::Number(points))),
                None => return Some(self.fault("ended with exit code 7, but did not print `points NUMBER`")),
            },
            (None, 42 | 43) => {
                return Some(self.fault(format!(
                    "ended with exit code {code}; is `protocol = \"kattis\"` missing from problem.toml?"
                )));
            }
            (None, _) => return None,
        };
        Some(Ruling { award, ..Ruling::plain(verdict, message) })
    }

    fn read_feedback(&self, slot: &Slot, accepted: bool, said: impl Fn() -> String) -> Ruling {
        let read = |name| {
            slot.written_file(name)
                .and_then(|path| files::read_head(&path, FEEDBACK_BYTES).ok())
                .filter(|text| !text.is_empty())
        };
        let messages: Vec<_> = ["judgemessage.txt", "teammessage.txt"]
            .into_iter()
            .filter_map(read)
            .map(|text| last_lines(&text, MESSAGE_LINES))
            .collect();
        let message = if messages.is_empty() { said() } else { messages.join("\n") };
        let number = |text: &[u8]| finite(&String::from_utf8_lossy(text));
        let award = match (read("score.txt"), read("score_multiplier.txt")) {
            (None, None) => None,
            (Some(_), Some(_)) => return self.fault("wrote both score.txt and score_multiplier.txt"),
            (Some(text), None) | (None, Some(text)) if number(&text).is_none() => {
                return self
                    .fault(format!("gave the score \"{}\", which is no number", first_lines(&text, 1)));
            }
            (Some(text), None) => number(&text).map(Award::Number),
            (None, Some(text)) => number(&text).map(Award::Share),
        };
        Ruling { award, ..Ruling::plain(if accepted { Verdict::Ac } else { Verdict::Wa }, message) }
    }
}

impl Referee<'_> {
    /// The input and the answer as files; a missing answer is an empty one.
    pub(super) fn files_for_umpire(&self, slot: &mut Slot, case: &Case) -> Result<[OnDisk; 2]> {
        let answer = self.for_programs(case.answer.clone().unwrap_or(Data::from(Vec::new())))?;
        Ok([case.input.on_disk(slot)?, answer.on_disk(slot)?])
    }

    pub(super) fn ask_checker(
        &self,
        worker: &mut Worker,
        checker: &Umpire,
        case: &Case,
        output: &Spool,
        cancel: &Cancel,
    ) -> Result<Ruling> {
        let (slot, time) = (&mut worker.tools, self.tool_time());
        let files = self.files_for_umpire(slot, case)?;
        let spec = checker.spec(slot, case.test, &files, output, time)?;
        // Opened anew, since the solution may have changed the flags of its own descriptor.
        let stdin = output
            .path()
            .filter(|_| checker.reads_output_on_stdin())
            .map_or_else(Spool::empty, Spool::open)?;
        let stdout = Spool::empty()?;
        let outcome =
            slot.run_to_end(spec, &Attachments { stdin: &stdin, stdout: &stdout, cancel, pid: None })?;
        Ok(checker.ruling(slot, &outcome, &stdout.head(FEEDBACK_BYTES)?, time))
    }

    /// The final ruling, the test's share from 0 to 1, and the points that it adds to its group.
    pub(super) fn score(&self, test: &Test, ruling: Ruling) -> (Ruling, f64, f64) {
        let fault = |cause: String| (Ruling::plain(Verdict::Je, format!("the checker {cause}")), 0.0, 0.0);
        let meaning = self.problem.scoring.checker_gives();
        if ruling.verdict != Verdict::Ac {
            if meaning == Some(CheckerScore::Points)
                && ruling.verdict == Verdict::Wa
                && ruling.award.is_some()
            {
                return fault("gave a score to an output that it rejected".into());
            }
            return (ruling, 0.0, test.reject_score);
        }
        let share = match (ruling.award, meaning, test.worth) {
            (None, _, None) if self.problem.scoring.has_points() => {
                return fault("gave no score, which a test with no maximum needs".into());
            }
            (None, ..) => 1.0,
            (Some(_), None, _) => {
                return fault("gave a score, but the problem is pass-fail".into());
            }
            (Some(Award::Number(points)), Some(CheckerScore::Replacement), _)
            | (Some(Award::Number(points)), Some(CheckerScore::Points), None) => {
                let most = self.problem.groups[test.group]
                    .max_points
                    .filter(|&most| most > 0.0 && meaning == Some(CheckerScore::Replacement));
                return (ruling, most.map_or(1.0, |most| (points / most).clamp(0.0, 1.0)), points);
            }
            // Samples are worth nothing, whatever is said of them.
            (Some(Award::Number(_)), Some(CheckerScore::Points), Some(0.0)) => 1.0,
            (Some(Award::Number(points)), Some(CheckerScore::Points), Some(worth))
                if (0.0..=worth + 1e-9).contains(&points) =>
            {
                (points / worth).min(1.0)
            }
            (Some(Award::Number(points)), Some(CheckerScore::Points), Some(worth)) => {
                return fault(format!("gave {points} points to a test that is worth {}", show_score(worth)));
            }
            (Some(Award::Share(share) | Award::Number(share)), ..) if (0.0..=1.0).contains(&share) => share,
            (Some(Award::Share(share) | Award::Number(share)), ..) => {
                return fault(format!("gave the score {share}, but a test's score is from 0 to 1"));
            }
        };
        let verdict = match share {
            1.0 => Verdict::Ac,
            // The ICPC format accepts whatever the validator accepts, even for no points.
            0.0 if meaning == Some(CheckerScore::Share) => Verdict::Wa,
            _ => Verdict::Pc,
        };
        let mut ruling = Ruling { verdict, ..ruling };
        if verdict != Verdict::Ac {
            ruling.message =
                format!("checker: {} of 1\n{}", show_score(share), ruling.message).trim_end().into();
        }
        (ruling, share, share * test.worth.unwrap_or(0.0))
    }
}
