//! Noticing a right answer that fails only for its prompts, its labels or its exit status.
//!
//! The output of a program's first failure has been kept, and is looked at first. Only if it holds the right answer
//! does the program run again, on each test that it has not passed, until one shows it to be wrong.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use crate::compare::labels::{self, Context, Vocabulary};
use crate::compare::{Comparison, Spacing, hints, numbers_only};
use crate::engine::attempt::{Attempt, Detail};
use crate::engine::checker::check_given;
use crate::engine::data::{Case, Data};
use crate::engine::fairness::run_fairly;
use crate::engine::schedule::Job;
use crate::engine::session::Session;
use crate::engine::{Prepared, Runnable};
use crate::exec::pool::Worker;
use crate::model::cause::Cause;
use crate::model::class::{Note, Student, Work};
use crate::model::events::{Activity, Events};
use crate::model::outcome::Exit;
use crate::model::results::{FileKind, RightAnswer, Run, TestResult};
use crate::model::scoring::{Score, Scoring};
use crate::model::task::Task;
use crate::model::verdict::Verdict;
use crate::sync::Memo;
use crate::units::{KIB, show_score};

/// This much of each input and answer is read for its words.
const VOCABULARY_BYTES: u64 = 16 * KIB;

/// What a problem's expected outputs are made of.
#[derive(Default)]
struct Answers {
    vocabulary: Vocabulary,
    have_words: bool,
}

impl Answers {
    fn of(prepared: &Prepared) -> Result<Self> {
        let mut answers = Self::default();
        for path in prepared.chosen_tests().filter_map(|test| test.answer.as_deref()) {
            let text = prepared.for_comparison(&Data::raw(path)?)?.head(VOCABULARY_BYTES)?;
            answers.vocabulary.add(&text);
            answers.have_words |= numbers_only::obstacle(&text).is_some();
        }
        Ok(answers)
    }
}

/// Gives a `right_answer` to each run that has one. `runs` are the results of `jobs`.
pub fn notice(session: &Session, jobs: &[Job], runs: &mut [Run], events: &Events) -> Result<()> {
    let suspects: Vec<_> = (0..runs.len()).filter(|&run| may_be_right(&jobs[run], &runs[run])).collect();
    let answers = Memo::default();
    let findings = session.pool.map(&suspects, |worker, &index| {
        events.progress(0, 0, || Activity::Diagnosing);
        let job = &jobs[index];
        let Some(runnable) = &job.runnable else { return Ok(None) };
        let read = || Answers::of(job.prepared).map(Arc::new).map_err(|error| format!("{error:#}"));
        let answers = answers.get(job.prepared.problem().id.clone(), read).map_err(anyhow::Error::msg)?;
        let found = RightAnswer {
            passes_by_numbers: job.prepared.problem().checkers.is_empty() && !answers.have_words,
            ..RightAnswer::default()
        };
        let has_bare_output = runs[index].count(Verdict::Ac) > 0;
        Lenience { prepared: job.prepared, runnable, answers: &answers, found, has_bare_output }.judge(
            worker,
            job,
            &runs[index],
        )
    });
    session.cancel().check()?;

    for (index, finding) in suspects.into_iter().zip(findings) {
        let run = &mut runs[index];
        match finding {
            Ok(found) => run.right_answer = found,
            // The mark stands, so this is no error of the grading.
            Err(error) => events.warn(format!("{} was not checked for prompts: {error:#}", run.solution)),
        }
    }
    Ok(())
}

/// Whether the program ended by itself. A crash of any kind ends by a signal, or says something on stderr.
fn has_ended_well(result: &TestResult, has_stderr: bool) -> bool {
    match result.explanation.cause {
        Some(Cause::Exited(Exit::Code(_))) => !has_stderr,
        Some(Cause::WrongOutput { .. } | Cause::Rejected { .. } | Cause::Partial { .. }) => true,
        _ => matches!(result.verdict, Verdict::Ac | Verdict::Ran),
    }
}

fn may_be_right(job: &Job, run: &Run) -> bool {
    let problem = job.prepared.problem();
    let has_stderr = |test: &TestResult| test.evidence.as_ref().is_some_and(|it| !it.stderr.is_empty());
    let mut failures = run.tests.iter().filter(|test| test.verdict.is_failure());
    matches!(&problem.task, Task::Batch(streams) if streams.output_file.is_none())
        && problem.most_passes.is_none()
        && problem.scoring != Scoring::Values
        && matches!(run.verdict, Verdict::Wa | Verdict::Re)
        && failures.all(|test| has_ended_well(test, has_stderr(test)))
}

/// Judges one program as if prompts, labels and its exit status did not matter.
struct Lenience<'a> {
    prepared: &'a Prepared<'a>,
    runnable: &'a Runnable,
    answers: &'a Answers,
    found: RightAnswer,
    /// Whether some output was accepted as it is. Text that comes only on other tests is then stray output, and no label.
    has_bare_output: bool,
}

impl Lenience<'_> {
    fn judge(mut self, worker: &mut Worker, job: &Job, run: &Run) -> Result<Option<RightAnswer>> {
        let mut results = run.tests.clone();
        let mut order: Vec<_> = (0..results.len()).filter(|&at| results[at].verdict != Verdict::Ac).collect();
        order.sort_by_key(|&at| !results[at].verdict.is_failure());
        let mut has_run_again = false;
        for position in order {
            let result = &mut results[position];
            let case = self.prepared.case(self.prepared.test_at(position))?;
            let kept = result.evidence.as_ref().and_then(|evidence| evidence.file(FileKind::Output));
            let output = match kept {
                Some(path) => {
                    self.found.has_exit_status |= result.verdict == Verdict::Re;
                    Some(Data::raw(Path::new(path))?.head(hints::SIZE_LIMIT + 1)?)
                }
                None => {
                    if !std::mem::replace(&mut has_run_again, true) {
                        log::debug!(
                            "{} runs again, since its first failure holds the right answer.",
                            run.solution
                        );
                    }
                    self.run_again(worker, &case)?
                }
            };
            let is_rejected = kept.is_some() && result.verdict == Verdict::Wa;
            let score =
                output.map(|output| self.score(worker, &case, output, is_rejected)).transpose()?.flatten();
            let Some(Score { verdict, share, points, .. }) = score else {
                log::debug!(
                    "{} fails {} for more than its prompts or its exit status.",
                    run.solution,
                    case.test.name
                );
                return Ok(None);
            };
            *result = TestResult { verdict, points, score: Some(share), ..TestResult::default() };
        }

        log::debug!("{} passes every test but for its prompts or its exit status.", run.solution);
        let earns = job.summarise(&mut worker.tools, results).score.unwrap_or(1.0);
        let found = RightAnswer { earns, ..self.found };
        // A program that behaves otherwise in its second run may have shown neither.
        Ok((found.has_labels || found.has_exit_status).then_some(found))
    }

    /// Returns the output, unless the program crashes or breaks a limit.
    fn run_again(&mut self, worker: &mut Worker, case: &Case) -> Result<Option<Vec<u8>>> {
        let runnable = self.prepared.runnable_on(case.test, self.runnable);
        let attempt = Attempt::new(self.prepared, &runnable, case).without_checking();
        let judged = run_fairly(worker, attempt.with_detail(Detail::Verdict), false)?;
        if !has_ended_well(&judged.result, !judged.outcome.stderr.is_empty()) {
            return Ok(None);
        }
        self.found.has_exit_status |= judged.result.verdict == Verdict::Re;
        Ok(Some(judged.output.head(hints::SIZE_LIMIT + 1)?))
    }

    /// Returns what the output earns, if it is accepted as it is or without its prompts and labels.
    /// `is_rejected` says that it has failed as it is.
    fn score(
        &mut self,
        worker: &mut Worker,
        case: &Case,
        output: Vec<u8>,
        is_rejected: bool,
    ) -> Result<Option<Score>> {
        if output.len() as u64 > hints::SIZE_LIMIT {
            return Ok(None);
        }
        let (prepared, problem) = (self.prepared, self.prepared.problem());
        let mut accepted = |output: Vec<u8>| {
            let decision = check_given(prepared, worker, case, &output.into())?;
            let score = problem.scoring.score(case.test, &problem.groups[case.test.group], decision);
            anyhow::Ok((score.verdict == Verdict::Ac).then_some(score))
        };
        let stripped = self.without_labels(case, &output)?;
        if !is_rejected && let Some(score) = accepted(output)? {
            self.has_bare_output = true;
            return Ok(Some(score).filter(|_| !self.found.has_labels));
        }
        self.found.has_labels = true;
        stripped.filter(|_| !self.has_bare_output).map_or(Ok(None), accepted)
    }

    fn without_labels(&mut self, case: &Case, output: &[u8]) -> Result<Option<Vec<u8>>> {
        let Some(answer) = &case.answer else { return Ok(None) };
        let expected = &self.prepared.for_comparison(answer)?.head(hints::SIZE_LIMIT)?;
        let (comparison, input) = (&case.test.options.comparison, &case.input.head(VOCABULARY_BYTES)?);
        let by_numbers = Comparison { spacing: Spacing::Numbers, ..*comparison };
        self.found.passes_by_numbers = self.found.passes_by_numbers && by_numbers.accepts(expected, output);
        Ok(labels::strip(&Context { comparison, expected, input, answers: &self.answers.vocabulary }, output))
    }
}

/// Tells the teacher of a right answer among a student's candidates, unless the work earns as much anyway.
pub fn note(student: &Student, work: &Work, run: &Run) -> Option<Note> {
    let found = run.right_answer.filter(|found| found.would_raise(work.earned()))?;
    let fault = match (found.has_labels, found.has_exit_status) {
        (true, true) => "prints prompts or labels, and ends with an exit status other than 0",
        (true, false) => "prints prompts or labels",
        (false, _) => "ends with an exit status other than 0",
    };
    let other_remedy = if found.passes_by_numbers && !found.has_exit_status {
        " (or set compare = \"numbers\" and grade again)"
    } else {
        ""
    };
    let text = format!(
        "{} has every answer of {} right, but {fault}: it would earn {}, which you can enter in \
         overrides.csv{other_remedy}",
        student.path_in(&run.solution),
        run.problem,
        show_score((found.earns * 100.0).round() / 100.0),
    );
    Some(Note::urgent(text).private())
}
