//! What a command tells of its work while that goes on. `--format jsonl` writes these as they are.

use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use serde::ser::Error;
use serde::{Serialize, Serializer};

use super::cause::Remark;
use super::results::{FailingCase, ProblemError, ProblemInfo, Run, TestResult};

#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// A problem is announced before any of its tests and runs.
    Problem {
        #[serde(flatten)]
        info: ProblemInfo,
        /// The short names of the solutions that will be judged.
        #[serde(skip)]
        solutions: Vec<String>,
    },
    /// A change to one of these files, or to the names in one of these folders, may change a verdict.
    Dependencies {
        paths: Vec<String>,
    },
    /// A solution's tests come in their order, each once its verdict is final.
    Test {
        problem: String,
        solution: String,
        #[serde(flatten)]
        result: TestResult,
    },
    Run {
        #[serde(flatten, serialize_with = "without_tests")]
        run: Box<Run>,
        /// Runs end in any order. This is its place in the report, from 0.
        #[serde(skip)]
        place: usize,
    },
    /// What a checked build found, after the verdict.
    Diagnosis {
        #[serde(flatten)]
        about: TestOfRun,
        #[serde(flatten)]
        message: Remark,
    },
    /// Which case of a test's input fails, also after the verdict.
    Case {
        #[serde(flatten)]
        about: TestOfRun,
        case: FailingCase,
    },
    Error(ProblemError),
    Done {
        schema: u32,
        ok: bool,
    },
    /// A save has made this round of watch mode stale. It comes in place of `Done`.
    Cancelled,
    /// A status is for people. Only those of `judge listen` are also written as JSON, by themselves.
    #[serde(skip)]
    Status(Status),
}

/// Names the test and the run that a later finding is about.
#[derive(Debug, Serialize)]
pub struct TestOfRun {
    problem: String,
    solution: String,
    pub short_name: String,
    pub test: String,
}

impl TestOfRun {
    fn new(run: &Run, test: &str) -> Self {
        let (problem, solution) = (run.problem.clone(), run.solution.clone());
        Self { problem, solution, short_name: run.short_name.clone(), test: test.into() }
    }

    pub fn is_of(&self, run: &Run) -> bool {
        self.problem == run.problem && self.solution == run.solution
    }
}

#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Status {
    /// `total` is 0 where the work has no known end.
    #[serde(skip)]
    Progress {
        activity: Activity,
        done: usize,
        total: usize,
    },
    #[serde(skip)]
    Warning(String),
    /// Watch mode has tried the test that failed last time.
    #[serde(skip)]
    Retried {
        solution: String,
        result: Box<TestResult>,
    },
    #[serde(skip)]
    AwaitingInput,
    #[serde(skip)]
    AwaitingStatement,
    #[serde(skip)]
    AwaitingDialogue,
    /// A solution whose other side is the user has printed these bytes.
    #[serde(skip)]
    Said(Vec<u8>),
    Listening {
        address: String,
    },
    #[serde(rename = "refused")]
    RequestRefused {
        message: String,
    },
    /// A problem has come from the browser. `samples` is none if the problem was there already.
    Received {
        id: String,
        title: String,
        samples: Option<usize>,
        /// The file to write the solution in.
        solution: Option<String>,
        remarks: Vec<String>,
    },
}

#[derive(Debug)]
pub enum Activity {
    Building { file: String },
    Generating { test: String },
    Judging { solution: String },
    Diagnosing,
    Inspecting { problem: String },
    Timing { solution: String, test: String },
    Searching { cases: u64, elapsed: Duration, size: u64 },
    Shrinking { bytes: usize },
    Collecting,
    Screening,
    Exposing { inputs: usize, left: usize },
}

fn without_tests<S: Serializer>(run: &Run, serializer: S) -> Result<S::Ok, S::Error> {
    let mut fields = serde_json::to_value(run).map_err(S::Error::custom)?;
    if let Some(fields) = fields.as_object_mut() {
        fields.remove("tests");
    }
    fields.serialize(serializer)
}

/// The frequent events that a listener cares for. The others are not even made, since waking a
/// thread for each would slow down short tests.
#[derive(Clone, Copy, Default)]
pub struct Subscription {
    pub progress: bool,
    /// Runs come with the events for their problems and diagnoses.
    pub runs: bool,
    /// Tests come with the files that their verdicts rest on.
    pub tests: bool,
}

/// The sending end of a command's events. Sending never waits for the listener.
#[derive(Clone)]
pub struct Events {
    sender: Sender<Event>,
    wanted: Subscription,
}

impl Events {
    pub fn channel(wanted: Subscription) -> (Self, Receiver<Event>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, wanted }, receiver)
    }

    /// Returns a sender that leaves out runs and tests, for judging that only serves another end.
    pub fn without_results(&self) -> Self {
        let wanted = Subscription { runs: false, tests: false, ..self.wanted };
        Self { sender: self.sender.clone(), wanted }
    }

    pub fn send(&self, event: Event) {
        // Work goes on if nobody listens any more.
        _ = self.sender.send(event);
    }

    pub fn status(&self, status: Status) {
        self.send(Event::Status(status));
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.status(Status::Warning(message.into()));
    }

    pub fn progress(&self, done: usize, total: usize, activity: impl FnOnce() -> Activity) {
        if self.wanted.progress {
            self.status(Status::Progress { activity: activity(), done, total });
        }
    }

    pub fn problem<'a>(&self, info: &ProblemInfo, solutions: impl Iterator<Item = &'a str>) {
        if self.wanted.runs {
            self.send(Event::Problem {
                info: info.clone(),
                solutions: solutions.map(String::from).collect(),
            });
        }
    }

    pub fn dependencies(&self, paths: impl FnOnce() -> Vec<String>) {
        if self.wanted.tests {
            self.send(Event::Dependencies { paths: paths() });
        }
    }

    pub fn test(&self, problem: &str, solution: &str, result: &TestResult) {
        if self.wanted.tests {
            self.send(Event::Test {
                problem: problem.into(),
                solution: solution.into(),
                result: result.clone(),
            });
        }
    }

    pub fn run(&self, run: &Run, place: usize) {
        if self.wanted.runs {
            self.send(Event::Run { run: Box::new(run.clone()), place });
        }
    }

    /// Tells of a run that is whole already, as if it had just been judged.
    pub fn replay(&self, run: &Run, place: usize) {
        for result in &run.tests {
            self.test(&run.problem, &run.solution, result);
        }
        self.run(run, place);
    }

    pub fn diagnosis(&self, run: &Run, test: &str, message: Remark) {
        if self.wanted.runs {
            self.send(Event::Diagnosis { about: TestOfRun::new(run, test), message });
        }
    }

    pub fn case(&self, run: &Run, test: &str, case: &FailingCase) {
        if self.wanted.runs {
            self.send(Event::Case { about: TestOfRun::new(run, test), case: case.clone() });
        }
    }

    /// Tells of an error at once, and notes it for the report.
    pub fn error(&self, errors: &mut Vec<ProblemError>, error: ProblemError) {
        self.send(Event::Error(error.clone()));
        errors.push(error);
    }
}
