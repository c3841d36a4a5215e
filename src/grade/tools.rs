//! Running the problem's own programs: generators, validators and graders.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};

use super::data::Data;
use super::limits::how_it_ended;
use super::{Referee, crash};
use crate::build::{BuildError, Profile, Program};
use crate::exec::pool::Slot;
use crate::exec::{Attachments, Exit, RunLimits, RunOutcome, RunSpec, Spool, Stop};
use crate::files::{self, shown};
use crate::model::groups::{Mark, Scorer};
use crate::model::verdict::{Verdict, Verdicts};
use crate::model::{Recipe, Test};
use crate::text::last_lines;
use crate::units::{GIB, show_duration, show_size};

pub const OUTPUT_LIMIT: u64 = 4 * GIB;
const MEMORY_LIMIT: u64 = 4 * GIB;
const GENERATOR_TIME: Duration = Duration::from_secs(120);

/// Why a program of the problem's did not end as it should, with its last words.
pub(super) fn trouble(program: &Program, outcome: &RunOutcome, time: Duration) -> String {
    let stderr = String::from_utf8_lossy(&outcome.stderr);
    let ending = match outcome.stopped {
        Some(Stop::Cpu | Stop::Wall | Stop::Idle | Stop::Cancelled) => {
            format!("did not finish within {}", show_duration(time))
        }
        Some(Stop::Memory | Stop::Stack) => format!("needed more than {}", show_size(MEMORY_LIMIT)),
        Some(_) => "wrote too much, or started too many processes".into(),
        None => format!("ended with {}", how_it_ended(outcome.exit)),
    };
    let words = crash::finding(program, &stderr)
        .unwrap_or_else(|| program.with_real_paths(&last_lines(&outcome.stderr, 4)));
    [ending, words]
        .into_iter()
        .chain(crash::denial(outcome))
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

pub(super) fn tool_spec(program: &Program, args: &[String], time: Duration, files: Vec<PathBuf>) -> RunSpec {
    let limits = RunLimits {
        cpu: time,
        wall: time,
        patient: true,
        memory: MEMORY_LIMIT,
        stack: GIB,
        output: OUTPUT_LIMIT,
        scratch: OUTPUT_LIMIT,
    };
    let mut spec = program.spec(args, limits);
    spec.access.iter_mut().for_each(|access| access.read_now.clone_from(&files));
    spec
}

impl Referee<'_> {
    /// What a checker or a validator gets for one test. The package formats promise a minute.
    pub(super) fn tool_time(&self) -> Duration {
        Duration::from_secs(if self.problem.tests_folder().is_none() { 60 } else { 10 })
            .max(self.problem.limits.time * 2)
    }

    pub(super) fn run_tool(
        &self,
        slot: &mut Slot,
        spec: RunSpec,
        stdin: &Spool,
        stdout: &Spool,
    ) -> Result<RunOutcome> {
        slot.run_to_end(spec, &Attachments { stdin, stdout, cancel: self.session.cancel(), pid: None })
    }

    /// Follows a recipe. The input is written to `into`, unless the generator makes a file of it.
    pub fn generate(&self, slot: &mut Slot, recipe: &Recipe, into: Spool) -> Result<Spool> {
        let program = self.session.builder.build_tool(slot, "generator", &recipe.generator)?;
        let outcome = self.run_tool(
            slot,
            tool_spec(&program, &recipe.args, GENERATOR_TIME, Vec::new()),
            &Spool::empty()?,
            &into,
        );
        let generated = outcome.and_then(|outcome| match &recipe.file {
            _ if !outcome.succeeded() => {
                let call = format!("{} {}", shown(&recipe.generator.path), recipe.args.join(" "));
                Err(anyhow!(
                    "the generator `{}` {}",
                    call.trim_end(),
                    trouble(&program, &outcome, GENERATOR_TIME)
                ))
            }
            None => Ok(into),
            Some(name) => {
                let written = slot
                    .written_file(name)
                    .with_context(|| format!("the generator did not write the file {name}"))?;
                Spool::adopt(&written, slot.new_path("in"))
            }
        });
        slot.tidy();
        generated
    }

    /// The first validator's objection to an input, if any has one. Validators that cannot be run
    /// for want of a language are passed over in a foreign package.
    pub fn objection(&self, slot: &mut Slot, test: &Test, input: &Data) -> Result<Option<String>> {
        for validator in &self.problem.authoring.validators {
            let program = match self.session.builder.build(slot, &validator.source, Profile::Fast) {
                Err(BuildError::Unavailable { .. }) if self.problem.tests_folder().is_none() => continue,
                _ => self.session.builder.build_tool(slot, "validator", &validator.source)?,
            };
            let path = &validator.source.path;
            let is_for_it = |name: &str| ["", files::name(path), files::stem(path)].contains(&name);
            let args = test
                .options
                .validator_args
                .iter()
                .find(|(name, _)| is_for_it(name))
                .map_or(&[][..], |(_, args)| args);
            let printed = Spool::empty()?;
            let outcome = self.run_tool(
                slot,
                tool_spec(&program, args, self.tool_time(), Vec::new()),
                &input.as_stdin()?,
                &printed,
            );
            slot.tidy();
            match outcome? {
                outcome if outcome.stopped.is_some() => {
                    bail!("the validator {} {}", shown(path), trouble(&program, &outcome, self.tool_time()))
                }
                RunOutcome { exit: Exit::Code(code), .. } if validator.valid.contains(&code) => {}
                mut outcome => {
                    outcome.stderr.extend(printed.head(4096)?);
                    let trouble = trouble(&program, &outcome, self.tool_time());
                    return Ok(Some(format!(
                        "{}: {}",
                        files::name(path),
                        trouble.split_once('\n').map_or(&*trouble, |(_, words)| words)
                    )));
                }
            }
        }
        Ok(None)
    }

    /// Has the problem's own grader combine the marks of a group.
    pub fn ask_grader(&self, slot: &mut Slot, scorer: &Scorer, marks: &[Mark]) -> Result<Mark> {
        const CODES: [(&str, Verdict); 7] = [
            ("AC", Verdict::Ac),
            ("WA", Verdict::Wa),
            ("TLE", Verdict::Tle),
            ("RTE", Verdict::Re),
            ("MLE", Verdict::Mle),
            ("OLE", Verdict::Ole),
            ("JE", Verdict::Je),
        ];
        let source = &scorer.source;
        let program = self.session.builder.build_tool(slot, "grader", source)?;
        let line = |mark: &Mark| {
            let verdict = if Verdicts::CRASHED.has(mark.verdict) { Verdict::Re } else { mark.verdict };
            Some(format!("{} {}\n", CODES.iter().find(|(_, known)| *known == verdict)?.0, mark.points))
        };
        let (stdin, stdout) =
            (Spool::holding(marks.iter().filter_map(line).collect::<String>().as_bytes())?, Spool::empty()?);
        let outcome = self.run_tool(
            slot,
            tool_spec(&program, &scorer.args, self.tool_time(), Vec::new()),
            &stdin,
            &stdout,
        )?;
        slot.tidy();
        if !outcome.succeeded() {
            bail!("the grader {}", trouble(&program, &outcome, self.tool_time()));
        }
        let printed = String::from_utf8_lossy(&stdout.head(1024)?).into_owned();
        let mark = printed.trim().split_once(char::is_whitespace).and_then(|(code, points)| {
            let points = points.trim().parse().ok().filter(|points: &f64| points.is_finite())?;
            Some(Mark { verdict: CODES.iter().find(|(known, _)| *known == code)?.1, points })
        });
        mark.with_context(|| {
            format!("the grader printed \"{}\" in place of a verdict and a score", printed.trim())
        })
    }
}
