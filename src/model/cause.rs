//! Why a test or a solution got its verdict. These are facts; `report/words` gives them their `Display`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Deserialize;

use super::dialogue::Departure;
use super::location::{Location, Message};
use super::outcome::{Denial, Exit, TimeRange};
use super::profile::{Profile, Unprofiled};
use super::source_line::SourceLine;
use super::task::Role;
use super::verdict::{Verdict, Verdicts};
use crate::compare::Mismatch;
use crate::compare::diff::Difference;
use crate::compare::hints::Hint;

/// All that is said of one test. In JSON it is the test's `message` and `location`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Message")]
pub struct Explanation {
    /// In a problem with several passes, the one that failed.
    pub pass: Option<u32>,
    pub cause: Option<Cause>,
    pub remarks: Vec<Remark>,
    pub hidden: HiddenPaths,
    /// The location of a stored result, whose remarks are only words.
    pub stored_location: Option<Box<Location>>,
}

/// Starts of paths that a message leaves out, such as the cache folder to which a student's files were copied.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HiddenPaths(pub Vec<String>);

impl HiddenPaths {
    pub fn remove_from(&self, text: String) -> String {
        self.0.iter().fold(text, |text, start| text.replace(start, ""))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    StoppedAtCpuLimit {
        used: Duration,
        limit: Duration,
    },
    /// The program ended, but too late. Where CPU time is not known, wall time counts.
    TooSlow {
        used: Duration,
        limit: Duration,
        is_cpu_time: bool,
    },
    Idle {
        used: Duration,
        wall_limit: Duration,
    },
    StoppedAtWallLimit {
        limit: Duration,
        wall_limit: Duration,
    },
    StoppedAtMemoryLimit {
        used: u64,
        limit: u64,
    },
    TooMuchMemory {
        used: u64,
        limit: u64,
    },
    StackTooDeep {
        limit: u64,
    },
    AllocationFailed {
        limit: u64,
    },
    TooMuchOutput {
        limit: u64,
    },
    TooManyFiles {
        limit: u64,
    },
    TooManyThreads,
    TooManyProcesses,
    Exited(Exit),
    /// The solution and the interactor wait for each other.
    BothReading,
    BothWriting,
    #[cfg_attr(not(unix), allow(dead_code))]
    BothOpening,
    LeftDialogue(Departure),
    NoOutputFile(String),
    /// A set of outputs lacks the file that would have this name.
    MissingOutput {
        name: String,
        /// The files of the set that serve no test.
        unused: Vec<String>,
    },
    SeveralOutputs(Vec<String>),
    /// The comparison stopped at `at`. Explaining the test reads what stands there.
    WrongOutput {
        at: Mismatch,
        difference: Option<Difference>,
    },
    NoAnswer,
    Accepted {
        message: String,
    },
    Partial {
        by: Role,
        share: f64,
        message: String,
    },
    Rejected {
        by: Role,
        message: String,
    },
    CheckerFault {
        role: Role,
        fault: CheckerFault,
    },
    Skipped(SkipReason),
    /// The judge's own failure, such as a test that cannot be read.
    Error(String),
}

/// What is known beside the cause.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub enum Remark {
    Hint(Hint),
    /// A change to the problem that would make the solution pass, and the problem's settings file if it has one.
    Suggestion {
        change: ProblemChange,
        file: Option<PathBuf>,
    },
    /// A test's file holds a character that only looks plain.
    OddCharacter {
        character: char,
        path: PathBuf,
        line: usize,
    },
    /// The solution uses this file beside it, which `--untrusted` hides from it.
    HiddenNeighbour(PathBuf),
    /// The checker was given an empty answer on this test, unlike on the others.
    NoAnswerFile,
    /// This line of the statement allows several right outputs, and the output was compared with only one.
    OtherAnswers {
        statement: PathBuf,
        line: usize,
        advice: String,
    },
    /// The dialogue stalled before its first word.
    NothingSaid,
    /// A query may be stuck in the solution's buffer.
    FlushHint,
    /// The solution ran under CPython, where the package's own system has PyPy.
    PypyMissing,
    PartnerUsed(Role, Duration),
    /// The process that failed, counted from 0, where the solution runs as several.
    InProcess(usize),
    ManagerMustFlush,
    TimesAdded(Vec<Duration>),
    /// The manager's verdict, which the solution's own failure overrules.
    ManagerSaid(String),
    /// A manager failed, and so did the solution, with this exit.
    SolutionEnded(Exit),
    Crash(Crash),
    Refused(Refusal),
    /// The share of the time limit that an accepted run took.
    NearLimit(f64),
    /// The test was run several times, and took these times.
    Remeasured {
        range: TimeRange,
        runs: usize,
        too_close: bool,
    },
    /// The test was run again by itself, since its first run had reached the wall limit in company.
    RerunAfterWaiting,
    /// Other programs kept the machine busy even while the test ran alone.
    BusyMachine,
    /// This machine is slower by `factor` than the one that set the time limit, and the run ends within the `limit` that
    /// is longer by as much.
    SlowerMachine {
        factor: f64,
        used: Duration,
        limit: Duration,
    },
    /// The time factor is `auto`, but the problem has nothing to measure it by.
    NoStoredTiming,
    /// The checked build found a fault, or an overflow that there is evidence against.
    CheckedBuild(Crash),
    /// The checked build met an overflow, and nothing shows whether that is meant.
    UnprovenOverflow(Crash),
    /// The checked build cannot go on past an overflow that happens on a passing test too.
    HarmlessOverflow(SourceLine),
    /// The output depends on local variables that are read before they are set.
    Uninitialised {
        /// The lines that declare them, as far as the compiler knows.
        declarations: Vec<SourceLine>,
        /// The test passes if all local variables start at zero.
        passes_when_zeroed: bool,
    },
    /// The calls on this line fill the stack.
    Recursion(SourceLine),
    /// Only this reference's answer speaks against the output, and no test vouches for it on such an input.
    Disputed(String),
    HotLines(Profile),
    Unprofiled(Unprofiled),
    /// This share of the time is system calls that write.
    MuchWriting {
        share: f64,
        is_stderr: bool,
        language: String,
    },
    /// The system gave no figure, so the limit was not checked.
    MemoryUnknown,
    PassedOnRerun,
    /// A line of a stored result, which holds only words.
    Stored(String),
}

/// A change to the problem, not to the solution.
#[derive(Clone, Debug, PartialEq)]
pub enum ProblemChange {
    IgnoreCase,
    /// A tolerance of 10 to the power of minus this number.
    Tolerance(i32),
    /// The problem may need a checker, and the text says how to start one.
    Checker(String),
    Interactor(String),
    Files {
        input_file: Option<String>,
        output_file: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum SkipReason {
    /// An earlier test of its group failed.
    After {
        verdict: Verdict,
        test: String,
    },
    /// The test's group requires this group, which did not pass.
    Requires(String),
    FailFast,
}

/// A panic, exception or sanitizer report.
#[derive(Clone, Debug, PartialEq)]
pub struct Crash {
    pub kind: CrashKind,
    pub place: Option<SourceLine>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum CrashKind {
    Panic(String),
    Uncaught {
        exception: String,
        what: String,
    },
    Assertion(String),
    IndexOutOfRange,
    StackOverflow,
    /// A bad use of memory, with the address sanitizer's name for it.
    BadMemoryUse(String),
    /// Any other crash, in the runtime's own words.
    Reported(String),
}

/// What the sandbox kept a program from doing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Call(Denial),
    File,
}

/// A checker or an interactor gave no verdict that can be used.
#[derive(Clone, Debug, PartialEq)]
pub enum CheckerFault {
    Failed(Box<ToolFailure>),
    ZeroUnderKattis,
    KattisCodeUnderTestlib(i32),
    PointsNotPrinted,
    NoScoreOnStdout,
    /// The checker reports a failure of its own, in these words.
    GaveUp(String),
    /// It printed scores that differ, and one of them may be a quotation of the solution's output.
    SeveralScores,
    TwoScoreFiles,
    ScoreIsNoNumber(String),
    ScoredARejection,
    ScoreMissing,
    ValueMissing,
    /// It rejected an output only because the test has no answer.
    NeedsAnswer,
    NoScoreLine(String),
    ScoreInPassFail,
    OverWorth {
        points: f64,
        worth: f64,
    },
    ShareOutOfRange(f64),
    RejectedYetAskedForPass,
    TooManyPasses(u32),
}

/// How one of a problem's own programs failed to end as it should.
#[derive(Clone, Debug, PartialEq)]
pub struct ToolFailure {
    pub ending: ToolEnding,
    pub crash: Option<Crash>,
    /// The end of the program's stderr.
    pub last_words: String,
    pub refusal: Option<Refusal>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolEnding {
    OutOfTime(Duration),
    OutOfMemory(u64),
    OverOtherLimit,
    Exited(Exit),
}

/// A validator's reason to call an input invalid.
#[derive(Clone, Debug)]
pub struct Objection {
    pub validator: String,
    /// The group whose constraints the validator was asked about.
    pub group: Option<String>,
    pub reason: Reason,
}

#[derive(Clone, Debug)]
pub enum Reason {
    Program(ToolFailure),
    /// This says where the input breaks what in the spec.
    Spec(String),
}

/// The error of work that one of a problem's own programs brought to a halt.
#[derive(Debug)]
pub enum ToolError {
    Generator { path: PathBuf, args: Vec<String>, failure: ToolFailure },
    Validator { path: PathBuf, failure: ToolFailure },
    Scorer(ToolFailure),
    Reference { verdict: Verdict, explanation: Explanation },
}

/// What is said of a solution as a whole. In JSON it is the run's `message` and `location`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Message")]
pub enum RunCause {
    #[default]
    Nothing,
    Test {
        name: String,
        verdict: Verdict,
        explanation: Explanation,
    },
    Shortfall(Shortfall),
    FailFast,
    /// The message of a compiler, of an error, or of a stored result.
    Quoted(Message),
}

/// How results miss an expectation.
#[derive(Clone, Debug, PartialEq)]
pub enum Shortfall {
    NotPermitted { verdict: Verdict, test: String },
    NeverGot { required: Verdicts, group: Option<String> },
    NeverSaid(String),
    Overall { expected: String, verdict: Verdict },
    Score { expected: String, points: f64 },
}

impl From<Cause> for Explanation {
    fn from(cause: Cause) -> Self {
        Self { cause: Some(cause), ..Self::default() }
    }
}

impl Crash {
    /// Whether it comes from `todo!()`, `unimplemented!()` or Python's `NotImplementedError`.
    pub fn is_unwritten_code(&self) -> bool {
        const WORDS: [&str; 3] = ["not yet implemented", "not implemented", "NotImplementedError"];
        let (CrashKind::Panic(message) | CrashKind::Reported(message)) = &self.kind else { return false };
        // Any words of the author's own follow a colon.
        message.split(':').next().is_some_and(|start| WORDS.contains(&start))
    }

    /// Whether a solution may be right although only its checked build crashes in this way. A hash overflows on purpose, and code
    /// may be written for checked builds alone. A bad index is always a fault, which only luck hides.
    pub fn may_be_meant(&self) -> bool {
        match &self.kind {
            CrashKind::Panic(message) => !message.starts_with("unsafe precondition"),
            CrashKind::Reported(message) => {
                !message.contains("out of bounds") && !message.contains("insufficient space")
            }
            _ => false,
        }
    }

    /// Whether an integer wrapped around, as it does on purpose in a hash or in `i + !0`.
    pub fn is_overflow(&self) -> bool {
        match &self.kind {
            CrashKind::Panic(message) => ["add", "subtract", "multiply", "negate"]
                .iter()
                .any(|verb| *message == format!("attempt to {verb} with overflow")),
            CrashKind::Reported(message) => ["signed integer overflow", "negation of", "left shift of"]
                .iter()
                .any(|start| message.starts_with(start)),
            _ => false,
        }
    }

    /// The file and the number of its line.
    pub fn line(&self) -> Option<(&Path, usize)> {
        self.place.as_ref().map(|line| (line.path.as_path(), line.number))
    }

    pub fn is_stack_overflow(&self) -> bool {
        self.kind == CrashKind::StackOverflow
            || matches!(&self.kind, CrashKind::BadMemoryUse(name) if name == "stack-overflow")
    }
}

impl ToolFailure {
    /// Whether a validator fell over, and did not reject its input on purpose. Many do that by an assertion or an
    /// exception, so the line of a crash decides.
    pub fn is_accident(&self) -> bool {
        const SIGABRT: i32 = 6;
        const DELIBERATE: [&str; 7] = ["assert", "raise", "throw", "panic", "expect", "unwrap", "ensure"];
        match self.crash.as_ref().and_then(|crash| crash.place.as_ref()) {
            Some(line) => !DELIBERATE.iter().any(|word| line.text.contains(word)),
            None => matches!(self.ending, ToolEnding::Exited(Exit::Signal(signal)) if signal != SIGABRT),
        }
    }
}

impl Remark {
    /// Returns the line of the solution that this remark blames. An editor jumps there.
    pub fn source_line(&self) -> Option<&SourceLine> {
        match self {
            Self::Crash(crash) | Self::CheckedBuild(crash) => crash.place.as_ref(),
            Self::Uninitialised { declarations, .. } => declarations.first(),
            Self::Recursion(line) => Some(line),
            Self::HotLines(profile) => profile.lines.first().map(|hot| &hot.line),
            _ => None,
        }
    }
}

impl Explanation {
    /// Returns the first remark that blames a line. What the judged run showed comes before what reruns added.
    pub fn located_remark(&self) -> Option<&Remark> {
        self.remarks.iter().find(|remark| remark.source_line().is_some())
    }

    /// Returns what a checker or an interactor said, in its own words.
    pub fn checker_message(&self) -> &str {
        match &self.cause {
            Some(
                Cause::Accepted { message }
                | Cause::Partial { message, .. }
                | Cause::Rejected { message, .. },
            ) => message,
            _ => "",
        }
    }

    pub fn crash(&self) -> Option<&Crash> {
        self.remarks.iter().find_map(|remark| match remark {
            Remark::Crash(crash) => Some(crash),
            _ => None,
        })
    }
}
