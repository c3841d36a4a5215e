//! A scored test's result, with what shows its cause. Nothing here changes a verdict.

use std::path::Path;

use anyhow::Result;

use super::attempt::{Attempt, Detail, Execution, Judged};
use super::data::{Case, Data};
use super::{checker, crash};
use crate::build::neighbours;
use crate::compare::diff::{self, Row};
use crate::compare::hints::{self, Hint};
use crate::config::language::LanguageKind;
use crate::exec::{Exit, RunOutcome, Spool};
use crate::formats::native;
use crate::model::cause::{Cause, CheckerFault, Explanation, ProblemChange, Remark};
use crate::model::dialogue::Departure;
use crate::model::limits::NEAR_LIMIT;
use crate::model::policies::TestBytes;
use crate::model::results::{Evidence, Excerpts, TestResult};
use crate::model::scoring::Score;
use crate::model::task::{Role, Task};
use crate::model::verdict::Verdict;
use crate::syntax;
use crate::text::{Lookalike, first_lines, last_lines};
use crate::units::{KIB, MIB, millis};

const INPUT_LINES: usize = 10;
const INPUT_BYTES: u64 = 600;
const OUTPUT_LINES: usize = 20;
const OUTPUT_BYTES: u64 = 4096;
const STDERR_LINES: usize = 10;
const VERBOSE_LINES: usize = 100;
const VERBOSE_BYTES: u64 = 64 * KIB;
/// Larger tests are generated, not pasted.
const PASTED_BYTES: u64 = MIB;

pub fn explain(attempt: &Attempt, execution: Execution, score: Score) -> Result<Judged> {
    let Execution { outcome, output, dialogue, input_read, .. } = execution;
    let mut result = measured(attempt, &outcome, score);
    let problem = attempt.prepared.problem();
    if let Some(Cause::Partial { by, .. } | Cause::CheckerFault { role: by, .. }) =
        &mut result.explanation.cause
        && matches!(problem.task, Task::Communication(_))
        && problem.checkers.is_empty()
    {
        *by = Role::Manager;
    }

    if result.verdict == Verdict::Ac {
        let used = outcome.time().div_duration_f64(attempt.runnable.limits.time);
        // A heuristic is meant to use all of its time.
        if used > NEAR_LIMIT && result.value.is_none() {
            result.near_limit = true;
            result.explanation.remarks.push(Remark::NearLimit(used));
        }
    } else if attempt.detail >= Detail::Evidence {
        let diff = explain_mismatch(attempt, &output, &mut result.explanation)?;
        explain_crash(attempt, &outcome, &mut result);
        result.explanation.remarks.extend(advice_on_departure(attempt, &result.explanation));
        result.explanation.remarks.extend(other_answers(attempt, &result.explanation));
        result.explanation.remarks.extend(odd_character(attempt, result.verdict));
        if lacks_answer_for_checker(attempt, &result) {
            result.explanation.remarks.push(Remark::NoAnswerFile);
        }
        if result.verdict == Verdict::Tle && attempt.runnable.program.lacks_pypy {
            result.explanation.remarks.push(Remark::PypyMissing);
        }
        let evidence = evidence(attempt, &outcome, &output, diff)?;
        result.evidence = Some(Box::new(Evidence { dialogue, ..evidence }));
    }
    if outcome.memory.is_none() && attempt.runnable.program.outputs.is_none() && !result.verdict.is_failure()
    {
        result.explanation.remarks.push(Remark::MemoryUnknown);
    }
    if attempt.detail == Detail::Printed {
        result.printed = Some(Box::new(printed(attempt, &outcome, &output)?));
    }
    Ok(Judged { result, outcome, output, input_read })
}

fn printed(attempt: &Attempt, outcome: &RunOutcome, output: &Spool) -> Result<Excerpts> {
    let has_own_output = attempt.prepared.problem().task.yields_answer();
    let output = if has_own_output { output.head(VERBOSE_BYTES)? } else { Vec::new() };
    let stderr = attempt.runnable.program.with_real_paths(&last_lines(&outcome.stderr, VERBOSE_LINES));
    Ok(Excerpts { output: first_lines(&output, VERBOSE_LINES), stderr })
}

fn measured(attempt: &Attempt, outcome: &RunOutcome, score: Score) -> TestResult {
    let (exit_code, signal) = match outcome.exit {
        Exit::Code(code) => (Some(code), None),
        Exit::Signal(signal) => (None, Some(signal)),
    };
    TestResult {
        score: attempt.prepared.problem().scoring.has_points().then_some(score.share),
        points: score.points,
        value: score.value,
        cpu_ms: outcome.cpu.map(millis),
        wall_ms: Some(millis(outcome.wall)),
        memory_kib: outcome.memory.map(|bytes| bytes / KIB),
        exit_code,
        signal,
        stopped: outcome.ran_out_of_time(),
        ..TestResult::bare(&attempt.case.test.name, score.verdict, score.explanation)
    }
}

/// If the comparison rejected the output, adds where and perhaps why, and returns the diff.
fn explain_mismatch(attempt: &Attempt, output: &Spool, explanation: &mut Explanation) -> Result<Vec<Row>> {
    let Some(Cause::WrongOutput { at, difference }) = &mut explanation.cause else { return Ok(Vec::new()) };
    let answer = match &attempt.case.answer {
        Some(answer) => attempt.prepared.for_comparison(answer)?,
        None => {
            let accepted = checker::other_answers(attempt.prepared.problem(), attempt.case)?;
            accepted.first().copied().unwrap_or_default().as_bytes().to_vec().into()
        }
    };
    let comparison = &attempt.case.test.options.comparison;
    let (found, rows) = diff::describe(comparison, *at, answer.reader()?, output.file())?;
    *difference = Some(found);

    if output.size() > hints::SIZE_LIMIT {
        return Ok(rows);
    }
    let (expected, actual) = (answer.head(hints::SIZE_LIMIT + 1)?, output.head(hints::SIZE_LIMIT)?);
    if expected.len() as u64 <= hints::SIZE_LIMIT {
        let hint = hints::explain(comparison, &expected, &actual).map(|hint| match hint {
            Hint::Tolerance(exponent @ 4..=8) | Hint::Close(exponent @ 4..=8) => {
                single_precision_type(attempt).map_or(hint, |name| Hint::SinglePrecision(exponent, name))
            }
            hint => hint,
        });
        let change = match hint {
            Some(Hint::LetterCase { is_free: true }) => Some(ProblemChange::IgnoreCase),
            Some(Hint::Tolerance(exponent)) => Some(ProblemChange::Tolerance(exponent)),
            Some(Hint::LinesReordered | Hint::TokensReordered) => missing_checker(attempt),
            None if hints::may_be_another_construction(&expected, &actual) => missing_checker(attempt),
            // The solution can print what is expected, and a laxer comparison might only hide that it does not.
            _ => None,
        };
        let file = native::settings_file(attempt.prepared.problem());
        explanation.remarks.extend(hint.map(Remark::Hint));
        explanation.remarks.extend(change.map(|change| Remark::Suggestion { change, file }));
    }
    Ok(rows)
}

/// Returns the language's name for a 32-bit float, if the solution's code has it.
fn single_precision_type(attempt: &Attempt) -> Option<&'static str> {
    let program = &attempt.runnable.program;
    let language = program.language.kind;
    let name = match language {
        LanguageKind::C | LanguageKind::Cpp | LanguageKind::Java => "float",
        LanguageKind::Rust => "f32",
        LanguageKind::Go => "float32",
        _ => return None,
    };
    program
        .source_texts()
        .any(|text| syntax::tokens(&text, language).any(|token| token.text == name))
        .then_some(name)
}

/// A problem may lack a checker only if it is no more than its tests. A statement that was read, or a setter who
/// wrote a reference, would have told of several right outputs.
fn missing_checker(attempt: &Attempt) -> Option<ProblemChange> {
    let (problem, settings) = (attempt.prepared.problem(), attempt.prepared.session().settings());
    let is_only_tests = problem.tests_folder().is_some()
        && problem.description.read_statement.is_none()
        && problem.authoring.reference.is_none();
    is_only_tests.then(|| ProblemChange::Checker(native::advice_to_start("checker", problem, settings)))
}

/// Advises an interactor, since a query that leaves the written dialogue may be just as right.
fn advice_on_departure(attempt: &Attempt, explanation: &Explanation) -> Option<Remark> {
    let Some(Cause::LeftDialogue(Departure { said: Some(_), .. })) = explanation.cause else { return None };
    let prepared = attempt.prepared;
    let advice = native::advice_to_start("interactor", prepared.problem(), prepared.session().settings());
    Some(Remark::Suggestion { change: ProblemChange::Interactor(advice), file: None })
}

fn other_answers(attempt: &Attempt, explanation: &Explanation) -> Option<Remark> {
    let Some(Cause::WrongOutput { .. }) = explanation.cause else { return None };
    let problem = attempt.prepared.problem();
    let (statement, line) =
        (problem.description.read_statement.clone()?, problem.description.other_answers_at?);
    let advice = native::advice_to_start("checker", problem, attempt.prepared.session().settings());
    Some(Remark::OtherAnswers { statement, line, advice })
}

/// Looks for a character that only looks plain, but only in files that people edit by hand.
fn odd_character(attempt: &Attempt, verdict: Verdict) -> Option<Remark> {
    let Case { test, input, answer } = attempt.case;
    if attempt.prepared.problem().policies.test_bytes == TestBytes::Raw || !verdict.is_failure() {
        return None;
    }
    // The place to report is in the file that the user has, and not in its copy.
    let find = |data: &Data, path: &Path| match &test.written_in {
        Some(file) => find_odd_character(data, path).and(find_odd_character(&Data::raw(file).ok()?, file)),
        None => find_odd_character(data, path),
    };
    let in_answer = || {
        if !matches!(verdict, Verdict::Wa | Verdict::Je) {
            return None;
        }
        let answer = attempt.prepared.for_comparison(answer.as_ref()?).ok()?;
        find(&answer, test.answer.as_ref()?)
    };
    test.input.as_ref().and_then(|path| find(input, path)).or_else(in_answer)
}

/// Finds the first character that came with data from a web page or an old editor, and that looks like a plain one
/// or like nothing. It finds none if other text is not ASCII either, as in a problem about such text.
fn find_odd_character(data: &Data, path: &Path) -> Option<Remark> {
    let bytes = data.head(PASTED_BYTES).ok()?;
    if bytes.is_ascii() && !bytes.contains(&0x1a) {
        return None;
    }
    let text = String::from_utf8_lossy(&bytes);
    let is_odd = |character: char| Lookalike::of(character).is_some();
    if !text.chars().all(|character| character.is_ascii() || is_odd(character)) {
        return None;
    }

    let (at, character) = text.char_indices().find(|&(_, character)| is_odd(character))?;
    let line = text[..at].matches('\n').count() + 1;
    Some(Remark::OddCharacter { character, path: path.into(), line })
}

fn explain_crash(attempt: &Attempt, outcome: &RunOutcome, result: &mut TestResult) {
    let explanation = &mut result.explanation;
    if matches!(explanation.cause, Some(Cause::Exited(_) | Cause::AllocationFailed { .. }))
        && let Some(crash) = crash::find(&attempt.runnable.program, &outcome.stderr)
    {
        explanation.remarks.push(Remark::Crash(crash));
    }

    if result.verdict == Verdict::Re && attempt.prepared.session().builder.untrusted {
        let program = &attempt.runnable.program;
        let last_words = last_lines(&outcome.stderr, STDERR_LINES);
        let mut sources = program.sources.iter();
        let hidden =
            sources.find_map(|(_, source)| neighbours::hidden(source, &program.language, &last_words));
        explanation.remarks.extend(hidden.map(Remark::HiddenNeighbour));
    }

    let is_solutions_failure = result.verdict.is_failure() && result.verdict != Verdict::Je;
    if is_solutions_failure
        && attempt.prepared.session().pool.confined
        && let Some(refusal) = crash::refusal(&attempt.runnable.program, outcome)
    {
        explanation.remarks.push(Remark::Refused(refusal));
    }
}

fn lacks_answer_for_checker(attempt: &Attempt, result: &TestResult) -> bool {
    let is_unanswered = attempt.case.test.input.is_some() && attempt.case.answer.is_none();
    match result.explanation.cause {
        Some(Cause::CheckerFault { role: Role::Checker, fault: CheckerFault::NeedsAnswer }) => is_unanswered,
        Some(Cause::Rejected { by: Role::Checker, .. } | Cause::CheckerFault { role: Role::Checker, .. }) => {
            is_unanswered && attempt.prepared.problem().tests.iter().any(|test| test.answer.is_some())
        }
        _ => false,
    }
}

fn evidence(attempt: &Attempt, outcome: &RunOutcome, output: &Spool, diff: Vec<Row>) -> Result<Evidence> {
    let input = attempt.case.input.head(INPUT_BYTES + 1)?;
    let input_lines = input.trim_ascii_end().split(|&byte| byte == b'\n').count();
    let mut evidence = Evidence { diff, input: first_lines(&input, INPUT_LINES), ..Evidence::default() };
    evidence.input_is_whole = input.len() as u64 <= INPUT_BYTES && input_lines <= INPUT_LINES;

    if evidence.diff.is_empty() && attempt.prepared.problem().task.yields_answer() {
        evidence.output = first_lines(&output.head(OUTPUT_BYTES)?, OUTPUT_LINES);
    }
    evidence.stderr = attempt.runnable.program.with_real_paths(&last_lines(&outcome.stderr, STDERR_LINES));
    Ok(evidence)
}
