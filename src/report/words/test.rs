//! Why a test got its verdict.

use std::fmt::{self, Display, Formatter};

use super::{profile, program, suggestion};
use crate::build::neighbours;
use crate::exec::{PROCESS_LIMIT, SCRATCH_ENTRY_LIMIT, THREAD_LIMIT};
use crate::model::cause::{Cause, CheckerFault, Explanation, Remark};
use crate::model::dialogue::Departure;
use crate::model::outcome::TimeRange;
use crate::text::printable;
use crate::units::{show_duration, show_millis, show_score, show_size};

const HINT: &str = "hint: ";

/// One part of an explanation, of one line or more.
pub struct Paragraph {
    pub text: String,
    pub is_hint: bool,
}

pub fn paragraphs(explanation: &Explanation) -> Vec<Paragraph> {
    let mut cause = explanation.cause.as_ref().map(Cause::to_string).unwrap_or_default();
    if let Some(pass) = explanation.pass {
        cause = format!("pass {pass}: {cause}");
    }
    let all =
        (!cause.is_empty()).then(|| fact(cause)).into_iter().chain(explanation.remarks.iter().map(paragraph));
    all.map(|part| Paragraph { text: explanation.hidden.remove_from(part.text), ..part }).collect()
}

fn fact(text: impl Display) -> Paragraph {
    Paragraph { text: text.to_string(), is_hint: false }
}

fn hint(text: impl Display) -> Paragraph {
    Paragraph { text: format!("{HINT}{text}"), is_hint: true }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let texts: Vec<_> = paragraphs(self).into_iter().map(|paragraph| paragraph.text).collect();
        f.write_str(&texts.join("\n"))
    }
}

impl Display for Cause {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let time = |duration: &_| show_duration(*duration);
        let size = |bytes: &u64| show_size(*bytes);
        match self {
            Self::StoppedAtCpuLimit { used, limit } => {
                write!(f, "stopped after {} of CPU time; the limit is {}", time(used), time(limit))
            }
            Self::TooSlow { used, limit, is_cpu_time } => {
                let clock = if *is_cpu_time { "CPU" } else { "wall" };
                write!(f, "{clock} time {} is over the limit of {}", time(used), time(limit))
            }
            Self::Idle { used, wall_limit } => write!(
                f,
                "idle until the wall limit of {}: it slept or waited, and used {} of CPU time",
                time(wall_limit),
                time(used)
            ),
            Self::StoppedAtWallLimit { limit, wall_limit } => {
                write!(
                    f,
                    "still running at the wall limit of {}; the time limit is {}",
                    time(wall_limit),
                    time(limit)
                )
            }
            Self::StoppedAtMemoryLimit { used, limit } => {
                write!(f, "stopped at {} of memory; the limit is {}", size(used), size(limit))
            }
            Self::TooMuchMemory { used, limit } => {
                write!(f, "peak memory {} is over the limit of {}", size(used), size(limit))
            }
            Self::StackTooDeep { limit } => {
                write!(
                    f,
                    "its stack outgrew the memory limit of {}: recursion too deep, or endless, or too large a local array",
                    size(limit)
                )
            }
            Self::AllocationFailed { limit } => {
                write!(f, "it asked for more memory than it could get; the limit is {}", size(limit))
            }
            Self::TooMuchOutput { limit } => write!(f, "its output is over the limit of {}", size(limit)),
            Self::TooManyFiles { limit } => write!(
                f,
                "its files are over the scratch folder's limit of {} and {},000 files, or cannot be listed",
                size(limit),
                SCRATCH_ENTRY_LIMIT / 1000
            ),
            Self::TooManyThreads => write!(f, "it started more than {THREAD_LIMIT} threads"),
            Self::TooManyProcesses => write!(f, "it started more than {PROCESS_LIMIT} processes"),
            Self::Exited(exit) => exit.fmt(f),
            Self::BothReading => f.write_str("both sides wait to read, so the dialogue cannot go on"),
            Self::BothWriting => {
                f.write_str("both sides wait to write: the solution does not read the replies")
            }
            Self::BothOpening => f.write_str(
                "both sides wait to open a pipe; each must first open the one from the manager to the process",
            ),
            Self::LeftDialogue(departure) => departure.fmt(f),
            Self::NoOutputFile(name) => write!(f, "it did not write the output file {name}"),
            Self::MissingOutput { name, unused } => {
                write!(f, "there is no output for this test: {name} is missing")?;
                if !unused.is_empty() {
                    write!(f, "\nnamed for no test: {}", printable(unused.join(", ")))?;
                }
                Ok(())
            }
            Self::SeveralOutputs(names) => {
                write!(f, "{} could each be this test's output; keep one", printable(names.join(" and ")))
            }
            Self::WrongOutput { difference: Some(difference), .. } => difference.fmt(f),
            Self::WrongOutput { difference: None, .. } => f.write_str("the output is not the expected one"),
            Self::NoAnswer => f.write_str("there is no expected output to compare with"),
            Self::Accepted { message } | Self::Error(message) => f.write_str(message),
            Self::Partial { by, share, message } => {
                // A share that would be rounded to 0 or 1 is shown in full.
                let shown = Some(show_score(*share)).filter(|text| text != "0" && text != "1");
                let shown = shown.unwrap_or_else(|| share.to_string());
                f.write_str(format!("{by}: {shown} of 1\n{message}").trim_end())
            }
            Self::Rejected { by, message } if message.is_empty() => write!(f, "{by} gave no reason"),
            Self::Rejected { by, message } => write!(f, "{by}: {message}"),
            Self::CheckerFault { role, fault } => write!(f, "the {role} {fault}"),
            Self::Skipped(reason) => reason.fmt(f),
        }
    }
}

impl Display for Departure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match &self.expected {
            Some((line, text)) => write!(f, "line {line} of the dialogue: expected `{text}`, ")?,
            None => f.write_str("the dialogue is over, ")?,
        }
        match &self.said {
            Some(text) if self.expected.is_some() => write!(f, "got `{text}`"),
            Some(text) => write!(f, "but it went on with `{text}`"),
            None => f.write_str("but the output ends"),
        }
    }
}

impl Display for Remark {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&paragraph(self).text)
    }
}

fn paragraph(remark: &Remark) -> Paragraph {
    let time = |duration: &_| show_duration(*duration);
    match remark {
        Remark::Hint(about_output) => hint(about_output),
        Remark::Suggestion { change, file } => hint(suggestion::advice(change, file.as_deref())),
        Remark::OddCharacter { character, path, line } => {
            hint(suggestion::odd_character(*character, path, *line))
        }
        Remark::HiddenNeighbour(path) => hint(printable(neighbours::advice(path))),
        Remark::OtherAnswers { statement, line, advice } => hint(format!(
            "{}:{line} allows several outputs, so this one may be right too; only a checker can tell, and {advice}",
            crate::files::shown(statement)
        )),
        Remark::NoAnswerFile => hint(
            "this test has no expected output, so the checker got an empty one; add that (`judge gen` has the \
             `reference` of problem.toml write it), or delete the test",
        ),
        Remark::FlushHint => hint("flush the output after each query, and end the query's line"),
        Remark::PypyMissing => {
            hint("this package's own system runs Python with PyPy, which is often much faster; install pypy3")
        }
        Remark::ManagerMustFlush => hint("if every solution gets this, the manager does not flush"),
        Remark::MuchWriting { share, is_stderr, language } => {
            hint(profile::on_writing(*share, *is_stderr, language))
        }
        Remark::NothingSaid => {
            fact("nothing has come from either side; if the interactor is to begin, the fault is its own")
        }
        Remark::PartnerUsed(role, used) => {
            fact(format!("the {role} used {}; was the output flushed?", time(used)))
        }
        Remark::InProcess(index) => fact(format!("this was process {index}")),
        Remark::TimesAdded(times) => {
            let times: Vec<_> = times.iter().map(time).collect();
            fact(format!("the times of its processes are added: {}", times.join(" + ")))
        }
        Remark::ManagerSaid(message) => fact(format!("the manager said: {message}")),
        Remark::SolutionEnded(exit) => {
            fact(format!("the solution ended with {exit}; a manager must give a score even then"))
        }
        Remark::Crash(crash) => fact(crash),
        Remark::Refused(refusal) => fact(refusal),
        Remark::NearLimit(share) => {
            fact(format!("near the limit: it took {:.0}% of the time allowed", share * 100.0))
        }
        Remark::Remeasured { range, runs, too_close: true } => {
            fact(format!("too close to call: {runs} runs took {range}, on both sides of the limit"))
        }
        Remark::Remeasured { range, runs, .. } => fact(format!("{runs} runs took {range}")),
        Remark::RerunAfterWaiting => {
            fact("run again alone, after it reached the wall limit while sharing the machine")
        }
        Remark::BusyMachine => hint(
            "other programs kept this machine busy meanwhile, which can slow a solution; judge it again when they have ended",
        ),
        Remark::SlowerMachine { factor, used, limit } => hint(format!(
            "this machine is {factor}x as slow as the one that set the limit, which explains this TLE: the run takes {}, \
             and the limit would be {} here; `time_factor = \"auto\"` in judge.toml applies that",
            time(used),
            time(limit)
        )),
        Remark::NoStoredTiming => fact(
            "the limit is not scaled to this machine, since the problem has no timing from `judge time --write`",
        ),
        Remark::Disputed(reference) => {
            fact(format!("this is the reference {reference} against the solution, and either may be wrong"))
        }
        Remark::CheckedBuild(crash) => fact(format!("a checked build found {crash}")),
        Remark::UnprovenOverflow(crash) => fact(format!(
            "an integer overflows, but that may be meant, and nothing shows that it causes the failure\n{crash}"
        )),
        Remark::HarmlessOverflow(line) => hint(format!(
            "a checked build cannot look past {}, which overflows on a passing test too; a method such as \
             `wrapping_add` there lets it go on",
            program::place(line)
        )),
        Remark::Uninitialised { declarations, passes_when_zeroed } => {
            fact(program::uninitialised(declarations, *passes_when_zeroed))
        }
        Remark::Recursion(line) => fact(program::at_line(line, "the calls on this line fill the stack")),
        Remark::HotLines(profile) => fact(profile),
        Remark::Unprofiled(reason) => fact(reason),
        Remark::MemoryUnknown => fact("its memory is unknown on this system, so that limit was not checked"),
        Remark::PassedOnRerun => fact("it passed when run again: the solution does not always do the same"),
        // JSON holds only the words of a remark.
        Remark::Stored(line) => line.strip_prefix(HINT).map_or_else(|| fact(line), hint),
    }
}

/// These words follow "the checker" or "the interactor".
impl Display for CheckerFault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Self::Failed(failure) => failure.fmt(f),
            Self::ZeroUnderKattis => {
                f.write_str("ended with exit code 0, but the kattis protocol has 42 and 43")
            }
            Self::KattisCodeUnderTestlib(code) => {
                write!(
                    f,
                    "ended with exit code {code}; is `protocol = \"kattis\"` missing from problem.toml?"
                )
            }
            Self::PointsNotPrinted => {
                f.write_str("ended with exit code 7, but did not print `points NUMBER`")
            }
            Self::NoScoreOnStdout => f.write_str("printed no score; the cms protocol wants one from 0 to 1 on stdout"),
            Self::GaveUp(message) => write!(f, "reports a failure of its own\n{message}"),
            Self::SeveralScores => f.write_str(
                "printed scores that differ, so none can be trusted; have it print one, and not quote the output",
            ),
            Self::TwoScoreFiles => f.write_str("wrote both score.txt and score_multiplier.txt"),
            Self::ScoreIsNoNumber(text) => write!(f, "gave the score \"{text}\", which is no number"),
            Self::ScoredARejection => f.write_str("gave a score to an output that it rejected"),
            Self::ScoreMissing => f.write_str("gave no score, which a test with no maximum needs"),
            Self::NeedsAnswer => f.write_str("needs an expected output to judge by, and there is none"),
            Self::ValueMissing => f.write_str(
                "accepted the output, but gave no value, which `objective` needs; under testlib, print `points NUMBER` and exit with 7",
            ),
            Self::NoScoreLine(last_words) => {
                f.write_str(format!("printed no line `Score = NUMBER`\n{last_words}").trim_end())
            }
            Self::ScoreInPassFail => f.write_str("gave a score, but the problem or this test's group is pass-fail"),
            Self::OverWorth { points, .. } if *points < 0.0 => write!(f, "gave {points} points, which is below 0"),
            Self::OverWorth { points, worth } => {
                write!(f, "gave {points} points to a test that is worth {}", show_score(*worth))
            }
            Self::ShareOutOfRange(share) => {
                write!(
                    f,
                    "gave the score {share}, but a test's score is from 0 to 1; for a raw value, set `objective` in problem.toml"
                )
            }
            Self::RejectedYetAskedForPass => f.write_str("rejected the output, yet asked for another pass"),
            Self::TooManyPasses(most) => write!(f, "asked for more than {most} passes"),
        }
    }
}

impl Display for TimeRange {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} to {}", show_millis(self.0), show_millis(self.1))
    }
}
