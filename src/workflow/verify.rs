//! `judge verify`: is this problem sound? Each check is one function, named for what it asks.

use std::collections::HashMap;

use anyhow::{Context, Result};
use serde::Serialize;

use super::generate;
use super::judging::{self, Options};
use super::prepare::{Prepared, Ready, progress_only};
use super::timing::{FAIL_MARGIN, PASS_MARGIN};
use crate::build::{BuildError, Profile};
use crate::cache::content_hash;
use crate::files::{self, shown};
use crate::grade::data::Data;
use crate::grade::{Manner, Referee};
use crate::model::Test;
use crate::model::results::{Event, ProblemError, Report, Run, Sink};
use crate::model::verdict::Verdict;
use crate::schedule::Policy;
use crate::session::Session;
use crate::units::{MIB, show_millis};

/// On how many tests the checker and the validator are given bad data.
const PROBED_TESTS: usize = 3;
const JUNK: [(&str, &[u8]); 3] = [
    ("garbage text", b"%$#@! not an answer ~~~ 1x7\n"),
    ("garbage bytes", b"\xff\xfe\x00\x01\x80\x1b[2J\n\xc3\x28"),
    ("huge numbers", b"99999999999999999999999999999999 -99999999999999999999999999999999\n"),
];

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Fault,
    Warning,
    /// A check that could not be made.
    Skipped,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Fault => "fault",
            Self::Warning => "warning",
            Self::Skipped => "skipped",
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub problem: String,
    pub severity: Severity,
    /// A fixed name for the kind of finding.
    pub check: &'static str,
    pub message: String,
}

pub struct Verified {
    pub findings: Vec<Finding>,
    pub report: Report,
}

impl Verified {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }
}

struct Inspection<'a> {
    ready: &'a Ready,
    referee: &'a Referee<'a>,
    tests: Vec<&'a Test>,
    findings: Vec<Finding>,
    sink: Sink<'a>,
}

pub fn run(
    session: &Session,
    prepared: &Prepared,
    all: bool,
    statements: bool,
    sink: Sink,
) -> Result<Verified> {
    let validators: Vec<_> =
        prepared.problems.iter().flat_map(|ready| &ready.problem.authoring.validators).collect();
    sink(Event::Progress { doing: "building validators", done: 0, total: 0 });
    session.pool.map(&validators, |worker, validator| {
        _ = session.builder.build(&mut worker.tools, &validator.source, Profile::Fast)
    });
    let options = Options { statements, policy: Policy { all, ..Policy::default() }, ..Options::default() };
    let mut report = judging::judge(session, prepared, &options, &progress_only(sink))?;
    let mut findings = Vec::new();
    for (ready, referee) in judging::referees(session, prepared, &mut Vec::new(), &|_| ()) {
        let tests = ready.tests.iter().map(|&test| &ready.problem.tests[test]).collect();
        let mut inspection = Inspection { ready, referee: &referee, tests, findings: Vec::new(), sink };
        let runs: Vec<_> = report.runs.iter().filter(|run| run.problem == ready.problem.id).collect();
        let inspected = inspection.all(&runs);
        session.cancel().check()?;
        // A checker that crashes on a solution's output is a fault of the problem, and is listed as one.
        let is_fault = |error: &ProblemError| {
            error.problem == ready.problem.id
                && runs
                    .iter()
                    .any(|run| run.count(Verdict::Je) > 0 && error.message.starts_with(&run.solution))
        };
        let mut errors = std::mem::take(&mut report.errors);
        errors.retain(|error| !is_fault(error));
        errors.extend(inspected.err().map(|error| ProblemError::new(&ready.problem.id, error)));
        report.errors = errors;
        findings.extend(inspection.findings);
    }
    report.ok =
        report.errors.is_empty() && findings.iter().all(|finding| finding.severity != Severity::Fault);
    Ok(Verified { findings, report })
}

impl Inspection<'_> {
    fn note(&mut self, severity: Severity, check: &'static str, message: String) {
        self.findings.push(Finding { problem: self.ready.problem.id.clone(), severity, check, message });
    }

    fn all(&mut self, runs: &[&Run]) -> Result<()> {
        (self.sink)(Event::Progress {
            doing: &format!("inspecting {}", self.ready.problem.id),
            done: 0,
            total: 0,
        });
        if self.ready.problem.description.statement.is_empty() {
            self.note(Severity::Warning, "no-statement", "there is no statement".into());
        }
        self.are_inputs_valid()?;
        self.are_answers_accepted()?;
        self.does_the_checker_withstand_junk()?;
        self.are_probes_judged_rightly()?;
        self.are_tests_distinct()?;
        self.are_generated_tests_fresh()?;
        self.are_solutions_as_expected(runs);
        self.is_the_limit_clear_of_solutions(runs)
    }

    fn input(test: &Test) -> Result<Data> {
        Data::raw(test.input.as_deref().context("a test has no input")?)
    }

    fn are_inputs_valid(&mut self) -> Result<()> {
        let (referee, problem, pool) = (self.referee, self.referee.problem, &self.referee.session.pool);
        let mut usable = 0;
        for validator in &problem.authoring.validators {
            match pool.with_worker(|worker| {
                referee.session.builder.build(&mut worker.tools, &validator.source, Profile::Fast)
            }) {
                Err(error @ BuildError::Unavailable { .. }) if problem.tests_folder().is_none() => {
                    self.note(
                        Severity::Skipped,
                        "validator",
                        format!("the validator {}: {}", files::name(&validator.source.path), error.message()),
                    );
                }
                _ => usable += 1,
            }
        }
        if usable == 0 {
            self.note(Severity::Warning, "no-validator", "no validator has checked the inputs".into());
            return Ok(());
        }
        let objections = pool
            .map(&self.tests, |worker, test| referee.objection(&mut worker.tools, test, &Self::input(test)?));
        for (test, objection) in self.tests.clone().into_iter().zip(objections) {
            objection?.inspect(|objection| {
                self.note(
                    Severity::Fault,
                    "invalid-input",
                    format!("the input of {} is invalid: {objection}", test.name),
                )
            });
        }
        let Some(&test) = self.tests.first() else { return Ok(()) };
        let valid = Self::input(test)?.head(64 * MIB)?;
        let junk = [
            ("garbage bytes", JUNK[1].1.to_vec()),
            ("a valid input with garbage after it", [&valid, JUNK[0].1, JUNK[1].1].concat()),
            ("an empty input", Vec::new()),
        ];
        let mut accepted = Vec::new();
        for (what, input) in junk.into_iter().filter(|(_, input)| *input != valid) {
            accepted.extend(
                pool.with_worker(|worker| referee.objection(&mut worker.tools, test, &input.into()))?
                    .is_none()
                    .then_some(what),
            );
        }
        if !accepted.is_empty() {
            self.note(
                Severity::Warning,
                "lax-validator",
                format!("the validator accepts junk: {}", accepted.join("; ")),
            );
        }
        Ok(())
    }

    /// Only then is an answer file an output that the checker can be asked about.
    fn has_plain_checker(&self) -> bool {
        let problem = self.referee.problem;
        !problem.checkers.is_empty() && problem.task.yields_answer() && problem.most_passes.is_none()
    }

    fn are_answers_accepted(&mut self) -> Result<()> {
        let (referee, problem) = (self.referee, self.referee.problem);
        if !self.has_plain_checker() {
            let unchecked =
                self.tests.iter().filter(|test| test.answer.is_none() && problem.compares_outputs());
            for test in unchecked.copied().collect::<Vec<_>>() {
                self.note(
                    Severity::Fault,
                    "no-answer",
                    format!("{} has no expected output, so it checks nothing", test.name),
                );
            }
            return Ok(());
        }
        let rulings = referee.session.pool.map(&self.tests, |worker, test| {
            let case = referee.case(test)?;
            let answer = case.answer.clone().map(|answer| {
                if problem.tests_folder().is_none() {
                    Ok(answer)
                } else {
                    referee.session.cleaner.clean(answer)
                }
            });
            answer.map(|answer| referee.check(worker, &case, &answer?)).transpose()
        });
        for (test, ruling) in self.tests.clone().into_iter().zip(rulings) {
            if let Some(ruling) = ruling?.filter(|ruling| ruling.verdict != Verdict::Ac) {
                // The ICPC format lets a secret answer file be any hint to the validator.
                let severity = if problem.policies.answers == crate::model::policies::Answers::CheckerHints {
                    Severity::Warning
                } else {
                    Severity::Fault
                };
                self.note(
                    severity,
                    "rejected-answer",
                    format!("the checker rejects the answer of {}: {}", test.name, ruling.message),
                );
                if severity == Severity::Warning {
                    break;
                }
            }
        }
        Ok(())
    }

    fn does_the_checker_withstand_junk(&mut self) -> Result<()> {
        let referee = self.referee;
        let step = (self.tests.len() / PROBED_TESTS).max(1);
        let mut reported = Vec::new();
        for test in self.tests.clone().into_iter().step_by(step).take(if self.has_plain_checker() {
            PROBED_TESTS
        } else {
            0
        }) {
            let case = referee.case(test)?;
            let answer =
                case.answer.as_ref().map(|answer| answer.head(64 * MIB)).transpose()?.unwrap_or_default();
            let damaged = [("empty output", &[][..]), ("cut output", &answer[..answer.len() / 2])];
            for (what, output) in damaged.into_iter().chain(JUNK) {
                let ruling = referee
                    .session
                    .pool
                    .with_worker(|worker| referee.check(worker, &case, &output.to_vec().into()))?;
                let (check, deed) = match ruling.verdict {
                    Verdict::Je => ("fragile-checker", "crashes on"),
                    // A prefix of an answer, or a huge number, can be right.
                    _ if what.starts_with("garbage") && ruling.earns_something() => {
                        ("lax-checker", "accepts")
                    }
                    _ => continue,
                };
                if !reported.contains(&(check, what)) {
                    reported.push((check, what));
                    self.note(
                        Severity::Fault,
                        check,
                        format!("the checker {deed} {what} for {}\n{}", test.name, ruling.message)
                            .trim_end()
                            .into(),
                    );
                }
            }
        }
        Ok(())
    }

    fn are_probes_judged_rightly(&mut self) -> Result<()> {
        let referee = self.referee;
        let mistakes =
            referee.session.pool.map(&referee.problem.authoring.probes, |worker, probe| -> Result<_> {
                use crate::model::ProbeKind::*;
                let output = match &probe.kind {
                    InvalidInput => None,
                    InvalidOutput(path) => Some((path, false)),
                    ValidOutput(path) => Some((path, true)),
                };
                Ok(match output {
                    None => referee
                        .objection(&mut worker.tools, &probe.test, &Self::input(&probe.test)?)?
                        .is_none()
                        .then_some("is accepted, but is meant to be invalid"),
                    Some((output, valid)) => match (
                        referee.check(worker, &referee.case(&probe.test)?, &Data::raw(output)?)?.verdict,
                        valid,
                    ) {
                        (Verdict::Ac, true) | (Verdict::Wa, false) => None,
                        (_, true) => Some("is not accepted, but is meant to be valid"),
                        (_, false) => Some("is not rejected, but is meant to be invalid"),
                    },
                })
            });
        for (probe, mistake) in referee.problem.authoring.probes.iter().zip(mistakes) {
            mistake?.inspect(|mistake| {
                self.note(Severity::Fault, "misjudged-probe", format!("{} {mistake}", probe.test.name))
            });
        }
        Ok(())
    }

    fn are_tests_distinct(&mut self) -> Result<()> {
        let mut first_with = HashMap::new();
        for test in self.tests.clone() {
            // Scored groups reuse each other's tests on purpose, and so do samples in packages.
            let scope = (self.referee.problem.tests_folder().is_none()
                && self.referee.problem.scoring.has_points())
            .then_some(test.group);
            let mut hasher = blake3::Hasher::new();
            std::io::copy(&mut self.referee.case(test)?.input.reader()?, &mut hasher)?;
            if let Some(first) = first_with.get(&(hasher.finalize(), scope)) {
                self.note(
                    Severity::Warning,
                    "duplicate-test",
                    format!("{} is a duplicate of {first}: they have the same input", test.name),
                );
            }
            first_with.entry((hasher.finalize(), scope)).or_insert(&test.name);
        }
        Ok(())
    }

    fn are_generated_tests_fresh(&mut self) -> Result<()> {
        let problem = self.referee.problem;
        if problem.tests_folder().is_none() {
            return Ok(());
        }
        let is_on_disk = |test: &&&Test| {
            test.input
                .as_ref()
                .is_some_and(|input| input.starts_with(&problem.tests_folder().unwrap_or(&problem.folder)))
        };
        let on_disk: HashMap<_, _> =
            self.tests.iter().filter(is_on_disk).map(|&test| (&test.name, test)).collect();
        let hashes = |test: &Test| {
            test.input.iter().chain(&test.answer).map(|path| content_hash(path)).collect::<Result<Vec<_>>>()
        };
        for fresh in generate::afresh(self.referee, |test| on_disk.contains_key(&test.name), self.sink)? {
            if hashes(&fresh)? != hashes(on_disk[&fresh.name])? {
                self.note(
                    Severity::Warning,
                    "stale-test",
                    format!(
                        "{} is stale: the generator or the reference now gives other bytes; run `judge gen`",
                        fresh.name
                    ),
                );
            }
        }
        for orphan in generate::orphans(problem)? {
            self.note(
                Severity::Warning,
                "stale-test",
                format!("{} is stale: it was generated, but is no longer under [generate]", shown(&orphan)),
            );
        }
        Ok(())
    }

    fn are_solutions_as_expected(&mut self, runs: &[&Run]) {
        for run in runs {
            let name = &run.solution;
            match run.verdict {
                Verdict::Skip => self.note(Severity::Skipped, "solution", format!("{name}: {}", run.message)),
                Verdict::Ran => {}
                _ if !run.ok => self.note(
                    Severity::Fault,
                    "missed-expectation",
                    format!("{name} should get {}, but: {}", run.expected, run.message),
                ),
                _ => {}
            }
        }
        if !runs.iter().any(|run| run.verdict == Verdict::Ac) {
            self.note(Severity::Warning, "no-accepted-solution", "no solution passes every test".into());
        }
    }

    fn is_the_limit_clear_of_solutions(&mut self, runs: &[&Run]) -> Result<()> {
        let (referee, session) = (self.referee, self.referee.session);
        let jobs = session.pool.with_worker(|worker| self.ready.jobs(referee, &mut worker.tools));
        let nearness =
            session.pool.map(&jobs.iter().zip(runs).collect::<Vec<_>>(), |worker, (job, run)| -> Result<_> {
                let (expectation, limit) = (&job.solution.expectation, run.time_limit_ms as f64);
                let results = || job.tests.iter().copied().zip(&run.tests);
                let passes = results().filter(|(test, result)| {
                    result.verdict == Verdict::Ac && !expectation.permits(*test, Verdict::Tle)
                });
                let slowest = passes
                    .filter_map(|(_, result)| Some((result.time_ms()?, &result.name)))
                    .max_by(|a, b| a.0.total_cmp(&b.0));
                if let Some((time, test)) = slowest
                    .filter(|(time, _)| time * PASS_MARGIN > limit && referee.problem.derived_limit.is_none())
                {
                    return Ok(Some(format!(
                        "the limit of {} is near an AC: {} takes {} on {test}",
                        show_millis(limit),
                        run.solution,
                        show_millis(time)
                    )));
                }
                let Some(mut patient) = job.contestant.clone().ok().filter(|_| {
                    run.ok
                        && results().any(|(test, result)| {
                            result.verdict == Verdict::Tle && expectation.is_slow_on(test)
                        })
                }) else {
                    return Ok(None);
                };
                // It was stopped just past the limit; one test on which it misses widely is enough.
                patient.limits.time = patient.limits.time.mul_f64(FAIL_MARGIN);
                let mut longest = 0f64;
                for (test, _) in results().filter(|(test, result)| {
                    matches!(result.verdict, Verdict::Tle | Verdict::Skip) && expectation.is_slow_on(*test)
                }) {
                    let manner = Manner { check: false, explain: false, ..Manner::new(session.cancel()) };
                    let result = referee
                        .grade(worker, &patient, &referee.case(&referee.problem.tests[test])?, manner)?
                        .result;
                    if result.verdict == Verdict::Tle {
                        return Ok(None);
                    }
                    longest = longest.max(result.time_ms().unwrap_or(0.0));
                }
                Ok(Some(format!(
                    "the limit of {} is near an intended TLE: {} takes at most {}",
                    show_millis(limit),
                    run.solution,
                    show_millis(longest)
                )))
            });
        for warning in nearness {
            warning?.inspect(|warning| self.note(Severity::Warning, "tight-limit", warning.clone()));
        }
        Ok(())
    }
}
